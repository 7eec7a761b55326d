// A small function's feedback comes from all of its callers. Inlined where an object has just been
// made, it leads down a path that never runs, on which that object passes for another sort.
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

// The argument is zero, or with `alternates` zero and one in turn.
function warm(action, alternates) {
  for (let i = 0; i < 6; i++) Reflect.apply(action, null, [alternates ? i & 1 : 0]);
}

{
  const opaque = new Proxy(() => {}, {});
  const read = (object) => object.x;
  const withGetter = {
    get x() {
      return 1;
    },
  };
  warm(() => read(withGetter) + read({ x: "" }));
  const field = () => {
    const object = { x: 123n };
    opaque();
    return read(object);
  };
  warm(() => assertEqual(field(), 123n, "a field taken for an accessor"));
}

for (let slot = 0; slot < 8; slot++) {
  const [callIf, makeReader, regexp] = Function(`
    const callIf = (does, callee) => does && callee();
    function makeReader() {
      ${lines(slot + 1, (i) => `const v${i} = {};`)}
      () => [${lines(slot, (i) => `v${i},`)}];
      return () => v${slot}.x;
    }
    return [callIf, makeReader, (does) => callIf(does, /a/)];`)();
  warm((does) => callIf(does, makeReader()), true);
  warm((does) => assertEqual(regexp(does), 0, "a regexp taken for a closure"));
}

// The compiler remembers only so many loads and stores, and may forget a part of an object.
const data = Array.from({ length: 96 }, () => 1);
function forgetInPart(setup, make, use, note) {
  const loads = (from, to) => lines(to - from, (i) => `data[${from + i}];`);
  for (let before = 12; before < 20; before++) {
    const action = Function("warm", "data", `${setup}
      return (does, data) => {
        ${loads(0, before)}
        const made = ${make};
        ${loads(before, data.length)}
        return ${use}(does, made);
      };`)(warm, data);
    warm((does) => assertEqual(action(does, data), 0, note));
  }
}

forgetInPart(
  `const symbol = Symbol();
   var callIf = (does, callee) => does && callee();
   warm((does) => callIf(does, { method() { return super.x; } }.method), true);`,
  "() => symbol",
  "callIf",
  "one closure's scope taken for another's",
);
forgetInPart(
  `const applyIf = (does, list) => does && (list.x, Math.max.apply(null, list));
   function gather(first) { return arguments; }
   warm((does) => applyIf(does, { x: 1 }), true);`,
  "gather(1)",
  "applyIf",
  "an arguments object taken for one with no length",
);
