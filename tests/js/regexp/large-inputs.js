// Size is no trouble, and depth is an error that can be caught.
const text = "ab".repeat(200000);
assertEqual(/^(?:a|ab)*$/.test(text), true);
assertEqual(/^(a|b)*?$/.exec(text)[1], "b");
assertEqual(text.replace(/b/g, () => "").length, 200000);

const groups = new RegExp("(a)".repeat(1000));
assertEqual(
  "a".repeat(1000).replace(groups, (...parts) => parts.length),
  "1003",
);
assertEqual(new RegExp("(".repeat(1000) + "a" + ")".repeat(1000)).exec("a").length, 1001);
assertThrows(RangeError, () => new RegExp("(?:".repeat(1e6) + ")".repeat(1e6)));
assertThrows(RangeError, () => new RegExp("[".repeat(1e6) + "]".repeat(1e6), "v"));

// Were each step to copy what is left, this would take minutes.
class Subclass extends RegExp {}
for (const token of [/^ab/, new Subclass("^ab")]) {
  let rest = "ab".repeat(1e7);
  for (let i = 0; i < 2e4; i++) rest = rest.replace(token, () => "");
  assertEqual(rest.length, 2e7 - 4e4);
}
