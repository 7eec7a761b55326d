// An array with an elision is holey, even if the function suspends between that and its making.
function* literal() {
  return [, yield, "a"];
}

function* appended() {
  return [...[], , yield, "a"];
}

for (let i = 0; i < 1500; i++) {
  for (const make of [literal, appended]) {
    const generator = make();
    generator.next();
    const array = generator.next(5).value;
    assertEqual(Object.keys(array), ["1", "2"]);
    assertEqual(Object.keys([...array]), ["0", "1", "2"]);
  }
}
