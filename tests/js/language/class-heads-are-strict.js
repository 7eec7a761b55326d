// A class's heritage and keys are strict, though they run in a function that is not.
const log = [];
Object.defineProperty(globalThis, "watched", {
  get: () => log.push("get"),
  set: (value) => log.push(`set ${value}`),
});
Object.defineProperty(globalThis, "fixed", { value: 1 });
let lexical = 0;
const constant = 0;

(() => class extends ((watched = 1), (lexical = 2), Object) {})();
assertEqual([log, lexical], [["set 1"], 2]);
assertThrows(TypeError, () => class extends ((fixed = 2), Object) {});
assertThrows(TypeError, () => class { [(undefined = 2)]() {} });
assertThrows(TypeError, () => class { [(constant = 2)]() {} });
assertThrows(ReferenceError, () => class { [(undeclared = 2)]() {} });
assertThrows(ReferenceError, () => class { [(later = 2)]() {} });
let later;

const key = { toString: () => log.push("key") };
assertThrows(TypeError, () => class { [(null[key] = 2)]() {} });
assertEqual(log, ["set 1"]);
