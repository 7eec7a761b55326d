// Changes that take several steps, and must happen whole or not at all.
(() => {
  const cut = Array(400).fill("old");
  expect(() => {
    const { length } = cut;
    cut.length = 400;
    return !(length in cut);
  }, "what was cut off an array came back");
  cut.length = 1;

  const holey = [1, , 3];
  expect(() => !Reflect.set(holey, 1, 2) || Reflect.set(holey, 1, 4), "an array is half frozen");
  Object.freeze(holey);

  const mapped = (function (a) { return arguments; })(..."abcdefgh");
  expect(() => Object.values(mapped).join("") === "abcdefgh", "`arguments` lost an element");
  Object.keys(mapped);

  const error = new Error("message");
  expect(() => error.stack.startsWith("Error: message"), "an error lost its stack");
  error.stack;
  return "done";
})();
