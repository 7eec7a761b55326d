let seed = 3;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const text = (alphabet, length) =>
  Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");

function naive(haystack, needle, from) {
  for (let i = from; i + needle.length <= haystack.length; i++)
    if (haystack.slice(i, i + needle.length) === needle) return i;
  return -1;
}

function naiveLast(haystack, needle, from) {
  for (let i = from; i >= 0; i--) if (haystack.startsWith(needle, i)) return i;
  return -1;
}

// The last alphabet's units match each other when read a byte out of step.
for (const alphabet of ["ab", "a\xff", "a\u1234", "\u0100\u0001"]) {
  for (let i = 0; i < 500; i++) {
    const haystack = text(alphabet, random(70));
    const needle = text(alphabet, 1 + random(6));
    const from = random(haystack.length + 1);
    assertEqual(haystack.indexOf(needle, from), naive(haystack, needle, from));
    assertEqual(haystack.lastIndexOf(needle, from), naiveLast(haystack, needle, from));
  }
  // Nearly matching everywhere must still take linear time.
  const [a, b] = alphabet;
  const needle = a.repeat(20000) + b + a.repeat(20000);
  assertEqual((a.repeat(500000) + needle).indexOf(needle), 500000);
  const long = a.repeat(500000) + b + a.repeat(500000);
  assertEqual((long + a.repeat(8000000)).lastIndexOf(long), 0);
  // Text that is nearly periodic has many false candidates, and so reaches the linear searches.
  for (let i = 0; i < 30; i++) {
    const pieces = [a.repeat(20), a.repeat(20), (a + b).repeat(4), a + a + b];
    const haystack = text(pieces, 150);
    const start = random(haystack.length);
    const part = haystack.slice(start, start + 150) + text(alphabet, i % 2);
    assertEqual(haystack.indexOf(part), naive(haystack, part, 0));
    assertEqual(haystack.lastIndexOf(part), naiveLast(haystack, part, haystack.length));
  }
}

// Read a byte out of step, the needle matches at every unit of the long run.
{
  const needle = "\u0100".repeat(500000);
  const before = `${needle.slice(1)}x`.repeat(2) + "\u0001".repeat(4000000);
  assertEqual(before.indexOf(needle), -1);
  assertEqual(`${before}${needle}\u0100`.indexOf(needle), before.length);
}
