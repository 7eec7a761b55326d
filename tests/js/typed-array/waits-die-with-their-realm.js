// A stale word on the stack may keep a few realms alive, so this counts them.
const COUNT = 40;
const words = new Int32Array(new SharedArrayBuffer(4));
(function waitInPassingRealms() {
  for (let i = 0; i < COUNT; i++) $262.createRealm().global.Atomics.waitAsync(words, 0, 0);
})();
$262.gc();

// Whatever takes the waiters' place in the heap must not be mistaken for them.
const others = Array.from({ length: 1e5 }, (_, i) => ({ a: i, b: i, c: i, d: i, e: i, f: i }));
assert(Atomics.notify(words, 0) < COUNT / 2);
assert(others.every((other, i) => Object.values(other).every((value) => value === i)));
