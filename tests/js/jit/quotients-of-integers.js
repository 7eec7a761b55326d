// A truncated quotient of two integers, which some targets make with one instruction.

const signed = (a, b) => ((a | 0) / (b | 0)) | 0;
const unsigned = (a, b) => ((a >>> 0) / (b >>> 0)) >>> 0;

for (let i = 0; i < 20; i++) {
  assertEqual(signed(23, 5), 4);
  assertEqual(signed(-23, 5), -4);
  assertEqual(signed(23, -5), -4);
  assertEqual(signed(23, 0), 0);
  assertEqual(signed(-0x80000000, -1), -0x80000000);
  assertEqual(unsigned(23, 5), 4);
  assertEqual(unsigned(-1, 2), 0x7fffffff);
  assertEqual(unsigned(23, 0), 0);
}
