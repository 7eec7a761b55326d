// Identities that tie the operations to each other, on values at the edges of their limbs.
const values = [0n];
for (const bits of [0n, 1n, 63n, 64n, 65n, 128n, 200n])
  for (const near of [-1n, 0n, 1n]) values.push((1n << bits) + near, -((1n << bits) + near));

for (const a of values) {
  assertEqual(~a, -a - 1n);
  assertEqual(a ** 3n, a * a * a);
  for (const count of [0n, 1n, 63n, 64n, 130n]) {
    assertEqual(a << count, a * 2n ** count);
    const low = BigInt.asUintN(Number(count), a);
    assertEqual(low, a & (2n ** count - 1n));
    assertEqual(((a >> count) << count) + low, a);
    assertEqual(a << -count, a >> count);
  }
  for (const b of values) {
    assertEqual(a + b - b, a);
    assertEqual((a & b) + (a | b), a + b);
    assertEqual((a ^ b) + 2n * (a & b), a + b);
    assertEqual(a < b, a - b < 0n);
    if (b === 0n) continue;
    assertEqual((a / b) * b + (a % b), a);
    assert((a % b) ** 2n < b * b && (a % b) * a >= 0n);
  }
}

assertEqual(0xffffffffffffffffn * 0xffffffffffffffffn, 0xfffffffffffffffe0000000000000001n);
assertEqual([(-1n) ** (2n ** 70n + 1n), 0n ** 0n, -5n >> (2n ** 70n)], [-1n, 1n, -1n]);
assertEqual([BigInt.asIntN(8, 128n), BigInt.asIntN(64, 2n ** 63n)], [-128n, -(2n ** 63n)]);
assertEqual(BigInt.asIntN(2 ** 40, -5n), -5n);
assertEqual(7n ** 20000n / 7n ** 10000n, 7n ** 10000n);
assertEqual((7n ** 20000n + 5n) % 7n ** 100n, 5n);

assertThrows(RangeError, () => 1n / 0n);
assertThrows(RangeError, () => 2n ** -1n);
assertThrows(RangeError, () => 1n << (2n ** 30n));
assertThrows(RangeError, () => 3n ** (2n ** 40n));
// Each would take many seconds to work out as far as the limit.
for (let i = 0n; i < 20n; i++) assertThrows(RangeError, () => 3n ** (700000000n + i));
assertThrows(RangeError, () => BigInt.asUintN(2 ** 40, -1n));

// Sums of two limbs, with and without a carry into a third.
assertEqual(0xffffffffffffffffffffffffffffffffn + 1n, 0x100000000000000000000000000000000n);
assertEqual(-0x1ffffffffffffffffn + -1n, -0x20000000000000000n);
assertEqual(0n - -0x10000000000000000n, 0x10000000000000000n);
assertEqual(0n + -0x10000000000000000n, -0x10000000000000000n);
