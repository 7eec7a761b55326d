// Each product is 2**32 above the last, so modulo 2**32 they are all the same, and the first fits.
for (const product of ["factor * i", "i * factor"]) {
  const fill = Function("out, wanted, count", `
    const factor = 1 << 30;
    for (let j = 0, i = -3; j < count; j++, i += 4) out[j] = wanted[j] ? ${product} : 0;`);
  const out = new Float64Array(64), wanted = new Uint8Array(64).fill(1, 1, 2);
  for (let round = 0; round < 20; round++) Reflect.apply(fill, null, [out, wanted, 3]);
  Reflect.apply(fill, null, [out, wanted.fill(1, 1), 64]);
  assertEqual([...out], Array.from(out, (_, j) => (j ? 2 ** 30 * (4 * j - 3) : 0)), product);
}
