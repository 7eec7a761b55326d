assertEqual(["12px", " \n-0x1F", "-0", "", "0x", "1_0"].map((s) => parseInt(s)), [12, -31, -0, NaN, NaN, 1]);
assertEqual([parseInt("z", 36), parseInt("12", 2), parseInt("1", 37)], [35, 1, NaN]);
assertEqual([parseInt(17, 8), parseInt(1e21), parseInt("0x10", 10)], [15, 1, 0]);
assertEqual(parseInt("9007199254740993000000000000000000001"), 9.007199254740993e36);
assertEqual(parseInt("9".repeat(400)), Infinity);
assertEqual(parseInt("\u2003\ufeff42\u0131"), 42, "a wide character is no digit");

assertEqual(["1.5e", ".5.5", "-.e1", "1e+2x", "-Infinityx"].map(parseFloat), [1.5, 0.5, NaN, 100, -Infinity]);
assertEqual(parseFloat("\u2028-1.25e1\u0130"), -12.5);
assert(Number.parseFloat === parseFloat && Number.parseInt === parseInt);

assertEqual([Number(), Number(undefined), Number(2n ** 64n), +new Number("0b11")], [0, NaN, 2 ** 64, 3]);
assertEqual([2 ** 53 - 1, 2 ** 53, 0.5, "1"].map(Number.isSafeInteger), [true, false, false, false]);
assertEqual([isNaN("x"), Number.isNaN("x"), isFinite("1"), Number.isFinite("1")], [true, false, true, false]);

// A wide string reads as a narrow one does.
const long = "123456789012345678901234567890";
for (const text of ["-Infinity", `-${long}.${long}e-10`, "-0xabcdefabcdefab", "zyxwvutsrqponm", long]) {
  assertEqual(parseFloat(`${text}\u20ac`), parseFloat(text), text);
  for (const radix of [0, 2, 10, 16, 36])
    assertEqual(parseInt(`${text}\u20ac`, radix), parseInt(text, radix), text);
}

// Were each call to read on to the end, this would take minutes.
const path = `${"1l-".repeat(2e6)}\u20ac`;
let sum = 0;
for (let i = 0; i < 3e4; i += 3) sum += parseFloat(path.slice(i)) + parseInt(path.slice(i));
assertEqual(sum, 2e4);
