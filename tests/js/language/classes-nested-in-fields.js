// Just below the parser's limit, it is the bytecode generator that runs out of stack.
const evaluate = eval;
const nest = (depth) => evaluate(`(${"class { a = ".repeat(depth)}1${"}".repeat(depth)})`);

nest(100);
assertThrows(RangeError, () => nest(100000));
for (let depth = 4000; depth < 16000; depth += 400) {
  try {
    nest(depth);
  } catch (error) {
    assert(error instanceof RangeError);
  }
}
