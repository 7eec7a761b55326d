// Were either end to move every element, this would take minutes.
const count = 200000;
const queue = [];
for (let i = 0; i < count; i++) queue.unshift(i % 1000 ? i : { i });
$262.gc();
for (let i = count - 1; i >= 0; i--) {
  const item = queue.shift();
  if ((i % 1000 ? item : item.i) !== i) assertEqual(item, i);
}
assertEqual(queue, []);

// A moved start survives a change of kind, growth and collection.
const list = Array.from({ length: 40 }, (_, i) => i);
list.splice(0, 5);
list.unshift(0.5);
list.shift();
$262.gc();
list.unshift("a", "b");
list.length = 4;
list.length = 5;
assertEqual(list, ["a", "b", 5, 6, undefined]);
assert(!(4 in list));

// Inserting just after the start moves only what comes before.
const headed = ["a", "b"];
for (let i = 0; i < 300000; i++) headed.splice(2, 0, { i });
assertEqual(headed.slice(0, 2), ["a", "b"]);
assert(headed.slice(2).every((item, k) => item.i === 299999 - k));

// Room made at one end must not take away all of the other's.
{
  const grown = [];
  for (let i = 0; i < 500000; i++) {
    grown.unshift(-i);
    grown.push(i);
  }
  assertEqual(`${grown.length} ${grown[0]} ${grown.at(-1)}`, "1000000 -499999 499999");
}
