// A branch on a comparison's result may be made on each of the comparison's own paths, but not
// while something else still needs that result.
const values = [1, "a", {}, 2.5, 1n, null];

function check(subject, expect) {
  for (let i = 0; i < 1500; i++) {
    const x = i % 6, y = ((i / 6) | 0) % 6;
    assertEqual(Reflect.apply(subject, null, [values[x], values[y]]), expect(x === y));
  }
}

const choose = (same) => (same ? 1 : 2);
const passOn = (same) => choose(same);

check(
  (x, y) => {
    const same = x === y;
    const chosen = choose(same);
    return [chosen, same];
  },
  (same) => [same ? 1 : 2, same],
);

check(
  (x, y) => {
    const same = x === y;
    const chosen = passOn(same);
    return [chosen, same];
  },
  (same) => [same ? 1 : 2, same],
);

// Here it is another operand of the instruction that branches.
const view = new DataView(new ArrayBuffer(2));
check(
  (x, y) => {
    const same = x === y;
    view.setInt16(0, same | 0, same);
    return view.getInt16(0);
  },
  (same) => (same ? 256 : 0),
);
