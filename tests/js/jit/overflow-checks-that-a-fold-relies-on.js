// A question about a sum or a product is answered from its being an int32, and nothing else uses it.
// The check for overflow must stay all the same.

function holds(source, usual, unusual, expected) {
  const f = Function(`return ${source}`)();
  for (let i = 0; i < 20; i++) f(...usual[i % usual.length]);
  assertEqual(f(...unusual), expected, source);
}

const small = [[3, 4, true], [5, 6, false]], large = [0x7fffffff, 0x7fffffff, true];
for (const value of ["a * a", "a * b", "c ? a * a : b * b", "({ x: a * a }).x", "[a * a][c ? 0 : 0]"]) {
  holds(`(a, b, c) => Number.isSafeInteger(${value})`, small, large, false);
  holds(`(a, b, c) => { const s = ${value}; return s === (s | 0); }`, small, large, false);
  holds(`(a, b, c) => { const s = ${value}; return s <= ~~s; }`, small, large, false);
}
holds("(a, b, c) => { const s = c ? a + b : a - b; return s !== (s | 0); }", small, large, true);
holds("(a, b) => { const s = a * a; return (s - (s | 0)) | 0; }", small, [0x7fff1234], 0);
holds("(a, b) => { a * b; return Number.isSafeInteger(a * b); }", small, large, false);
holds("(n) => { let f = 1; for (let i = 1; i <= n; i++) f *= i; return isFinite(f); }", [[5]], [200], false);
holds(
  `(a, b, c) => {
    const box = { x: 0 };
    for (let i = 0; i < 3; i++) if (c) box.x = a * a;
    return Number.isSafeInteger(box.x);
  }`,
  small, large, false);
holds(
  `(a) => {
    let s = 0, i = 0;
    for (; i < a.length; i++) if (!Number.isSafeInteger((s += a[i]) * s * s * s)) break;
    return i;
  }`,
  [[new Int32Array(100).fill(1)]], [new Int32Array(100).fill(200)], 48);

// A comparison of doubles turns out to be one of integers, and must take the checked result.
for (const [value, a] of [["a * a", 0x10000], ["a + a", 0x40000000], ["Math.abs(a)", -0x80000000]]) {
  for (const [test, expected] of [["<", 2], ["<=", 2], [">", 1], ["!==", 1]]) {
    holds(
      `(a, first) => {
        let limit = first ? 0.5 : 0, answer = 0;
        for (let i = 0; i < 8; i++) answer = ${value} ${test} limit ? 1 : 2;
        return answer;
      }`,
      [[3, true], [5, false]], [a, false], expected);
    holds(
      `(() => {
        const compare = (x, y) => (x ${test} y ? 1 : 2);
        for (let i = 0; i < 5; i++) compare(i + 0.5, 2.5);
        return (a) => { let limit = 0; for (let i = 0; i < 2; i++) limit &= i; return compare(${value}, limit); };
      })()`,
      [[3], [5]], [a], expected);
  }
}

// A signed or an unsigned integer is tested by its 32 bits, and then turns out to be the sum.
holds(
  `(a, b) => {
    let isZero;
    for (let i = 0; i < 2; i++) {
      const either = i ? ~a >>> 0 : (a ^ i) + b;
      if (i === 0) isZero = !either;
    }
    return isZero;
  }`,
  [[1, 2]], [-0x80000000, -0x80000000], false);

// The first fold comes before the loop has its back edge, and the one that matters after.
holds(
  `(n) => {
    let power = 1, isSafe;
    for (let i = 1; i < n; i++) {
      isSafe = Number.isSafeInteger(i & 1 ? power : 1);
      if (isSafe === undefined) return;
      power += power;
    }
    return isSafe;
  }`,
  [[6]], [200], false);

// A test of the product settles the same test of its low bits, and then chooses nothing.
holds(
  `(a) => {
    a |= 0;
    const square = a * a;
    let answer = 1;
    if (square > 10) answer = (square | 0) > 10 ? 1 : 2;
    return answer;
  }`,
  [[1], [5]], [0x10000], 2);

// In a vector loop, a value made from a sum is covered by the sum's bounds only if it is part of it.
for (const [value, expected] of [["s * 1000", 10], ["s + 0x7ff00000", 5]]) {
  holds(
    `(a) => {
      let i = 0;
      for (let s = 0; i < a.length; s += a[i++]) {
        const value = ${value};
        if (value !== (value | 0)) break;
      }
      return i;
    }`,
    [[new Int32Array(100).fill(1)]], [new Int32Array(100).fill(230000)], expected);
}

// The sum of the elements stays small, but the mask makes the variable large.
holds(
  `(a) => {
    let i = 0;
    for (let s = 0; i < a.length; i++) {
      const sum = s + a[i];
      if (sum !== (sum | 0)) break;
      s = sum & 0x7fffffff;
    }
    return i;
  }`,
  [[new Int32Array(100).fill(1)]], [new Int32Array(100).fill(-1, 20, 21).fill(1, 21)], 21);
