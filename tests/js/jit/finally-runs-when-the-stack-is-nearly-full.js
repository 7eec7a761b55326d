// A function that calls nothing may run a little past the stack's limit. It must then run whole.
const state = { open: 0, sum: 0 };

function leaf(turns) {
  state.open++;
  try {
    for (let i = 0; i < turns; i++) state.sum = (state.sum + i) | 0;
  } finally {
    state.open--;
  }
}

// With many callees, none is inlined.
const callees = [leaf, () => 1, () => 2, () => 3, () => 4, () => 5];
const call = (callee) => callee(5);
for (let i = 0; i < 12000; i++) call(callees[i % callees.length]);

function descend(callee) {
  call(callee);
  descend(callee);
}

// Spare arguments shift every frame below them.
for (let spare = 0; spare < 16; spare += 2)
  assertThrows(RangeError, () => descend(leaf, ...new Array(spare)));
assertEqual(state.open, 0);
