const nest = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);
const list = (count, item) => Array.from({ length: count }, (_, i) => item(i));
// Indirectly, as a direct eval in sloppy code makes each name ten times as much to compile.
const evaluate = eval;

assertEqual(evaluate(nest("(", "1", ")", 1000)), 1);
assertEqual(evaluate(nest("[", "1", "]", 1000)).flat(Infinity), [1]);
assertEqual(evaluate(nest("{", "1", "}", 1000)), 1);
assertEqual(evaluate(nest("(() => ", "1", ")()", 300)), 1);

const one = 1;
assertEqual(evaluate(list(30000, () => "one").join("+")), 30000);
assertEqual(evaluate(list(30000, () => "one").join("&&")), 1);
assertEqual(evaluate(list(10000, (i) => `if (one === ${9999 - i}) ${i};`).join("else ")), 9998);
assertEqual(evaluate(`[${list(70000, () => "one")}]`).length, 70000);
assertEqual(evaluate(`Math.max(${list(5000, (i) => `one * ${i}`)})`), 4999);
assertEqual(Object.keys(evaluate(`({${list(300, (i) => `k${i}: one`)}})`)).length, 300);
assertEqual(Function(`let ${list(70000, (i) => `v${i} = ${i}`)}; return v69999 + v1`)(), 70000);

// Arrows in each other's parameters are not parsed twice at every level.
assertEqual(evaluate(nest("(a = ", "1", ") => a", 100)).length, 0);

for (const [open, close] of [["(", ")"], ["[", "]"], ["{", "}"], ["!", ""], ["a=>", ""], ["new ", ""]])
  assertThrows(RangeError, () => evaluate(nest(open, "1", close, 300000)), open);
assertThrows(RangeError, () => evaluate(nest("class A { static {", "", "} }", 300000)));
assertThrows(RangeError, () => evaluate("one" + ".a".repeat(300000)));
