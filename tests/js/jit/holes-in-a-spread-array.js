// The compiler has seen the array made and has read every element, but one of them is a hole.
const describe = (x, y) => [typeof x, y];

function applied() {
  const list = ["p", "q"];
  delete list[0];
  if (list.length === 2) return [list[0], list[1], describe.apply(null, list)];
}

function spread() {
  const list = [1.5, 2.5];
  delete list[0];
  if (list.length === 2) return [list[0], list[1], describe(...list)];
}

for (let i = 0; i < 1500; i++) {
  assertEqual(Reflect.apply(applied, null, []), [undefined, "q", ["undefined", "q"]]);
  assertEqual(Reflect.apply(spread, null, []), [undefined, 2.5, ["undefined", 2.5]]);
}
