// The compiler may know that a value is a hole, and still build what follows the guard against one.
function warm(action) {
  for (let i = 0; i < 6; i++) Reflect.apply(action, null, [false]);
}

function early(reads) {
  if (reads) return late ? 1 : 2;
  let late = 1;
  return late;
}
warm(early);
assertThrows(ReferenceError, () => early(true));

const hasMore = (does, array) => does && (array.pop(), array[0] ? "more" : "none");
for (let i = 0; i < 2; i++) Reflect.apply(hasMore, null, [true, ["a", "b"]]);
const popOnly = (does) => hasMore(does, ["a"]);
warm(popOnly);
assertEqual(popOnly(true), "none", "the place of a popped element");
