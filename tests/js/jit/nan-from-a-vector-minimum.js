// A vector minimum may give a NaN with any bits. Here an exit puts it in an array that compiled
// code never allocated, from which the interpreter boxes it as it is.
let calls = 0;
function least(list, isRare) {
  let result = 0.5;
  for (let i = 0; i < list.length; i++) result = Math.min(result, list[i]);
  const pair = [result, 0.5];
  calls++;
  return isRare ? pair.slice() : 0;
}

// The first iteration is peeled, and the vectors take all the others.
const list = Array.from({ length: 65 }, () => -1.9999999999);
for (let i = 0; i < 1000; i++) Reflect.apply(least, null, [list, false]);
list[17] = NaN;
assertEqual(Reflect.apply(least, null, [list, true])[0], NaN);
