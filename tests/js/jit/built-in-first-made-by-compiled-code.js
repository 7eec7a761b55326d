// Making a built-in object takes it out of a shape that it briefly shares with a script's object,
// while code that trusts no object to leave that shape is running. Each case needs a new realm.
const cases = {
  "a map's iterator": `
    class Empty {}
    for (let i = 0; i < 20; i++) new Empty();
    const object = Object.setPrototypeOf(new Empty(), Iterator.prototype);
    const keys = Map.prototype.keys, map = new Map();
    const callIf = (does, method) => does && method.call(map);
    for (let i = 0; i < 20; i++) callIf(i & 1, () => {});
    const make = (does) => callIf(does, keys);`,
  "a primitive receiver": `
    const object = Reflect.construct(Number, [1], Object);
    function self() { return this; }
    for (let i = 0; i < 20; i++) self();
    const make = (does) => self.call(does || null);`,
  "an array with holes": `
    const object = Reflect.construct(ForeignArray, ForeignArray(), Object);
    const make = (does) => does && [1, , does];`,
  "an array of some length": `
    const object = Reflect.construct(ForeignArray, ForeignArray(), Object);
    const callIf = (does, maker) => does && maker(does);
    for (let i = 0; i < 20; i++) callIf(i & 1, () => {});
    const make = (does) => callIf(does, Array);`,
};
for (const [name, setup] of Object.entries(cases)) {
  const realm = $262.createRealm();
  realm.global.ForeignArray = Array;
  const result = realm.evalScript(`${setup}
    let made;
    const change = new Proxy((does) => does && (object.field = 1), {});
    function read(does) {
      object.field;
      made = make(does);
      change(does);
      return object.field;
    }
    made = {};
    for (let i = 0; i < 20; i++) read(0);
    read(1);`);
  assertEqual(result, 1, name);
}
