const bytes = new Int8Array(1);
assertEqual(
  [Atomics.store(bytes, 0, 383.5), Atomics.add(bytes, 0, 1), Atomics.load(bytes, 0)],
  [383, 127, -128],
);
assertEqual(
  [Atomics.compareExchange(bytes, 0, 128, 6), Atomics.xor(bytes, 0, 3), bytes[0]],
  [-128, 6, 5],
);
assertEqual(Atomics.sub(new BigUint64Array([5n]), 0, 6n), 5n);
assertThrows(TypeError, () => Atomics.load(new Float32Array(1), 0));
assertThrows(TypeError, () => Atomics.wait(new Int32Array(1), 0, 0, 0));

const words = new Int32Array(new SharedArrayBuffer(8));
assertEqual([Atomics.wait(words, 0, 1), Atomics.wait(words, 0, 0, 1)], ["not-equal", "timed-out"]);
assertEqual(Object.values(Atomics.waitAsync(words, 0, 0, 0)), [false, "timed-out"]);

// The oldest waiter on that word is woken.
const waits = [1, 0, 0].map((index) => Atomics.waitAsync(words, index, 0, 30).value);
$262.gc();
assertEqual(Atomics.notify(words, 0, 1), 1);
assertEqual(await Promise.all(waits), ["timed-out", "ok", "timed-out"]);
assertEqual(Atomics.notify(words, 0), 0);

// Waits end in any order, and those that are notified together in the order in which they began.
const order = [];
for (const [n, index] of [1, 0, 1, 0, 1].entries())
  Atomics.waitAsync(words, index, 0).value.then(() => order.push(n));
assertEqual([Atomics.notify(words, 0), Atomics.notify(words, 1, 2)], [2, 2]);
$262.gc();
assertEqual(Atomics.notify(words, 1), 1);
await null;
assertEqual(order, [1, 3, 0, 2, 4]);
