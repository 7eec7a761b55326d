// A switch with many literals finds the case that comparing them in order would.
const literals = ['""', '"7"', "7", "-0", "0", "1.5", "2e9", "-3e9", '"é"', '"\\u4e00"', '"7"'];
for (let i = 0; i < 200; i++) literals.push(`"key${i}"`, `${i * 1000}`);
const cases = literals.map((literal, i) => `case ${literal}: return fell + ${i};`);
cases.splice(5, 0, "default: fell = -100;");
const find = Function("subject", `let fell = 0; switch (subject) { ${cases.join("")} }`);

const values = literals.map((literal) => (0, eval)(literal));
const subjects = [
  ...values,
  ...[NaN, undefined, null, true, 7n, Symbol(), Object("7"), [7], "key200", 1001, 7.5 - 0.5],
  ...["key".concat(199), "\u4e00key3".slice(1), "key".repeat(20) + "key".repeat(30)],
];
for (let round = 0; round < 10; round++) {
  for (const subject of subjects) {
    const index = values.indexOf(subject);
    assertEqual(find(subject), index < 0 ? -95 : index, describeValue(subject));
  }
}
