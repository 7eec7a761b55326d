// A branch on an inlined predicate is taken on each of the predicate's own paths.

const log = new Int32Array(2);
const isLetter = (c) => (c >= 97 && c <= 122) || (c >= 65 && c <= 90);
const codes = [32, 70, 95, 100, 125];

function count(c) {
  if (isLetter(c)) log[0]++;
  else log[1]--;
}
for (let i = 0; i < 3000; i++) new Proxy(count, {})(codes[i % 5]);
assertEqual(`${log}`, "1200,-1800");
expectGraph(count, "thread", (g) => g.has("Branch").lacks("Phi"));

// The near miss: the answer is also a value.
function countAndTell(c) {
  const answer = isLetter(c);
  if (answer) log[0]++;
  else log[1]--;
  return answer;
}
for (let i = 0; i < 3000; i++) assertEqual(new Proxy(countAndTell, {})(codes[i % 5]), i % 5 === 1 || i % 5 === 3);
expectGraph(countAndTell, "thread", (g) => g.has("Phi"));

// A polymorphic call tests its receiver's shape once, and each method knows what it found.
class Shape {
  constructor(size) { this.size = size; }
  twice() { return 2 * this.size; }
}
class Square extends Shape { area() { return this.size * this.size; } }
class Strip extends Shape { area() { return this.twice(); } }
class Dot extends Shape { area() { return 0; } }
const shapes = [new Square(3), new Strip(4), new Dot(5)];

const areaOf = (shape) => shape.area();
for (let i = 0; i < 3000; i++) assertEqual(new Proxy(areaOf, {})(shapes[i % 3]), [9, 8, 0][i % 3]);
expectGraph(areaOf, "thread", (g) => g.count("Load[shape", 1).count("Branch", 2).lacks("Switch", "CallJs"));

// The near miss: working out the argument changes the receiver, after its method has been found.
const regrow = new Proxy((shape) => { delete shape.size; shape.extra = 7; shape.size = 10; }, {});
const areaAfter = (shape) => shape.area(regrow(shape));
for (let i = 0; i < 3000; i++)
  assertEqual(new Proxy(areaAfter, {})(new [Square, Strip, Dot][i % 3](3)), [100, 20, 0][i % 3]);
expectGraph(areaAfter, "thread", (g) => g.has("Switch"));
