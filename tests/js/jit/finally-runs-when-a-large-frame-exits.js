// The compiled frame is small, and the interpreter's, which an exit rebuilds, is not.
const names = Array.from({ length: 5000 }, (_, i) => `v${i}`);
const state = { open: 0 };
const large = new Proxy(Function("x, state", `
  state.open++;
  try {
    if (x === "never") { let ${names}; return [${names}]; }
    return x + 1;
  } finally {
    state.open--;
  }`), {});
for (let i = 0; i < 10000; i++) large(i, state);

function descend() {
  try {
    descend();
  } catch {
    large(0.5, state);
  }
}
descend();
assertEqual(state.open, 0);
