// Variables of every sort keep their meaning when a generator has too many for its registers.
const list = (count, item) => Array.from({ length: count }, (_, i) => item(i));
const GeneratorFunction = function* () {}.constructor;
const padding = (keyword, prefix) => `${keyword} ${list(600, (i) => `${prefix}${i} = ${i}`)};`;

const mixed = GeneratorFunction("...rest", `
  ${padding("var", "v")}
  var unset;
  try { early; } catch (error) { yield error.name; }
  let early = yield unset;
  const fixed = rest.length + arguments.length;
  try { fixed = 0; } catch (error) { yield error.name; }
  function hoisted() { return 7; }
  [v0, v599] = [v599, v0];
  for (${padding("let", "w")} w599 < 601; w599++) yield w599;
  yield [early, fixed, hoisted(), v0, v599];
`)(1, 2);
assertEqual(
  list(6, (i) => mixed.next(i).value),
  ["ReferenceError", undefined, "TypeError", 599, 600, [2, 4, 7, 599, 0]],
);
