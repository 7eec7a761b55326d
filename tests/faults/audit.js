// A workload hands `keep` the things that it is about to change. After a fault has cut one change
// short, `audit` requires each to be whole: in a state that a script could have given it. It also
// runs each test that the workload has handed to `expect`.

var kept = [];
var expected = [];
var modules = {}; // the loader's texts, by name
var round = 0;

function keep(thing) {
  kept[kept.length] = thing;
  return thing;
}

function expect(test, what) {
  expected[expected.length] = [test, what];
}

function ensure(condition, what) {
  if (!condition) throw new Error(what);
}

function auditProperties(object) {
  const keys = Reflect.ownKeys(object);
  ensure(new Set(keys).size === keys.length, "a key is listed twice");
  for (const key of keys) {
    const { value } = Reflect.getOwnPropertyDescriptor(object, key);
    if (typeof value === "string") ensure(JSON.parse(JSON.stringify(value)) === value, "bad text");
    else if (value !== undefined) ensure(Object.is(object[key], value), `${String(key)} differs`);
  }
  if (Reflect.isExtensible(object)) {
    ensure(Reflect.defineProperty(object, "added", { value: 7, configurable: true }), "cannot add");
    ensure(object.added === 7 && delete object.added, "lost a property");
  }
}

function auditCollection(collection) {
  let count = 0;
  for (const key of collection.keys()) count += collection.has(key);
  ensure(count === collection.size, "a collection miscounts");
  for (let i = 0; i < 20; i++) (collection.set ?? collection.add).call(collection, {}, i);
  ensure(collection.size === count + 20, "a collection cannot grow");
}

function auditArray(array) {
  const { length } = array;
  // Freezing takes steps, and may have been cut short between them.
  if (!Object.isExtensible(array) || !Object.getOwnPropertyDescriptor(array, "length").writable)
    return ensure(!Reflect.set(array, length, 0.5), "a closed array grew");
  array.push(0.5);
  ensure(array.length === length + 1 && array.pop() === 0.5, "an array cannot grow");
}

// What was running when the fault came may refuse to go on.
function attempt(action) {
  try {
    action()?.catch?.(() => {});
  } catch (error) {
    ensure(error instanceof Error, "threw something else");
  }
}

function audit() {
  for (const [test, what] of expected) ensure(test(), what);
  for (const thing of kept) {
    auditProperties(thing);
    if (thing instanceof Map || thing instanceof Set) auditCollection(thing);
    else if (Array.isArray(thing)) auditArray(thing);
    else if (thing instanceof ArrayBuffer) attempt(() => new Uint8Array(thing).fill(1));
    else if (thing instanceof RegExp) thing.test("ab12");
    else if (thing instanceof Promise) thing.catch(() => {});
    else if (typeof thing === "function") attempt(thing);
    else if (thing.next) for (let i = 0; i < 3; i++) attempt(() => thing.next());
  }
  for (const name in modules) import(name).then(auditProperties, () => {});
  round++;
}
