// Between the heap and outside memory, in both directions, with dead views in the list.
const buffer = new ArrayBuffer(8, { maxByteLength: 1 << 20 });
const tracking = new Uint16Array(buffer, 2);
for (let i = 0; i < 20000; i++) new Uint8Array(buffer);
const fixed = new Uint8Array(buffer, 0, 8);
$262.gc();
tracking[0] = 0x0102;
for (const size of [1 << 20, 10000, 16, 5000]) {
  buffer.resize(size);
  assertEqual(
    [tracking.length, tracking[0], fixed[2], tracking.at(-1)],
    [size / 2 - 1, 0x0102, 2, 0],
  );
}
fixed[7] = 9;
buffer.resize(4);
assertEqual([fixed.length, fixed[0], tracking.length], [0, undefined, 1]);
assertThrows(TypeError, () => fixed.fill(0));
buffer.resize(8);
assertEqual([fixed.length, fixed[7]], [8, 0]);
assertThrows(RangeError, () => buffer.resize(1 << 21));

// A small array's bytes lie in the array itself, and outlive it.
for (const length of [3, 30000]) {
  let array = new Int32Array(length).fill(7);
  const old = array.buffer;
  const moved = old.transfer();
  assertEqual([array.length, array[0], old.detached], [0, undefined, true]);
  array = null;
  $262.gc();
  const longer = new Int32Array(moved.transfer(4 * length + 4));
  assertEqual([longer.at(-2), longer.at(-1)], [7, 0]);
  assertThrows(TypeError, () => moved.slice());
}

const shared = new SharedArrayBuffer(2, { maxByteLength: 8 });
const growing = new Uint8Array(shared);
shared.grow(8);
growing[7] = 5;
assertEqual([growing[7], growing.length], [5, 8]);
assertThrows(RangeError, () => shared.grow(4));

// Collections take the dead views out of the list between one resize and the next.
const log = new ArrayBuffer(0, { maxByteLength: 1 << 20 });
const whole = new Uint8Array(log);
for (let i = 0; i < 10000; i++) {
  log.resize(i + 1);
  new DataView(log, i).setUint8(0, i);
}
assert(whole.length === 10000 && whole.every((byte, i) => byte === (i & 255)));
