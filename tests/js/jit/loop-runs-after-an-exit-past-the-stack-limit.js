// An exit builds the interpreter's frame below the compiled one, and so perhaps past the stack's
// limit. A loop there takes no more stack, and has not kept what its handler would need.
function spin(from, to) {
  const overflowed = () => "overflowed";
  try {
    while (from !== to) from = to;
  } catch {
    return overflowed();
  }
  return "done";
}

// With many callees, none is inlined.
const callees = [spin, () => 1, () => 2, () => 3, () => 4, () => 5];
const call = (callee, from) => callee(from, 0);
for (let i = 0; i < 6000; i++) call(callees[i % callees.length], 1);

function descend() {
  try {
    return descend();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return call(spin, "a string");
  }
}
assertEqual(descend(), "done");
