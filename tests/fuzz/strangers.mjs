// Warms two operations, each on a value that suits it, then inlines them in turn into a caller that
// passes a stranger: a literal, a constant or a value that only the first operation tells about. What
// the compiler knows then contradicts the feedback, on a path that has never run.
//
// fanjet --jit-eager -I random.js strangers.mjs FIRST COUNT  tries that many seeds.

/* global makeRandom */
export {};

/** @param {TemplateStringsArray} text */
const choices = (text) => text.raw[0].split(/ ;\s+/);

const OPERATIONS = choices`o ; o.x ; o.length ; o?.x ; o[0] ; o[1] ; o[2] ; o[-1] ; o[p] ; p[o] ; o[1.5] ; o["x"] ;
  o.x = p, o ; o.z = "abc" ; o[0] = p, o ; p[0] = o, p ; p.x = o, p ; p[o] = 1, p ; o[o.length] = p, o ; o.length = 1, o ;
  o.x++ ; o[0]++ ; o.lastIndex = 0 ; o.callee ; o.prototype ; o.pop(), o[0] ; o.pop(), o[1] ; o.x === p && o.x ;
  o.length === 3 && list(...o) ; delete o.x ; "x" in o ; 0 in o ; o in p ; o instanceof Point ; p instanceof o ;
  o instanceof Object ; typeof o ; typeof o === p ; typeof o === "object" ;
  o + p ; p + o ; o + "s" ; "s" + o + 1 ; o - p ; o * p ; o / p ; p % o ; o % 4 ; o ** 2 ; p ** o ; o | p ; p << o ;
  o >>> 0 ; -o ; +o ; ~o ; !o ; o++ ; --o ; o < p ; o >= p ; o == p ; o === p ; o === "a" ; o == null ; o ?? 1 ;
  o ? 1 : 2 ; o || p ; o() ; o(p) ; new o(p) ; new o(...[p]) ; o(...[p]) ; o.call(p, 1) ; o.apply(p, [1]) ;
  list.apply(0, o) ; Math.max.apply(0, o) ; list(...o) ; [...o] ; [1, ...o, p] ; [o, p] ; [o, 0.5] ; [o, , p] ; ({ x: o }) ; ({ ...o }) ;
  ({ [o]: 1 }) ; () => o ; [p, o] = o ; ({ x: p } = o), p ; new Point(o) ; Point.read(o) ; Point.write(o) ; Point.has(o) ;
  new Stamp(o) ; self.call(o) ; mapped(o, p) ; (() => { for (p of o) return p; })() ;
  (() => { for (p in o) return o[p]; })() ; (() => { for (const key in p) return o[key]; })() ;
  (() => { for (const key in p) return Object.hasOwn(o, key); })() ;
  (() => { for (let i = 0; i < 2; i++) p += o[i]; return p; })() ; (() => { try { throw o; } catch (e) { return e; } })() ;
  (() => { switch (o) { case 0: case 1: case 2: case 3: return 1; case "a": return 2; } })() ; o.toString() ;
  o.push(p), o ; p.push(o), p ; p.push(o, o), p ; o.pop() ; o.at(0) ; p.at(o) ; o.indexOf(p) ; p.includes(o) ; Array(o) ;
  Array(o, p) ; [].push.call(o, p) ; [].pop.call(o) ; [].at.call(o, -1) ; [].includes.call(o, p) ; [].values.call(o) ;
  o.map(list) ; p.map(o) ; o.filter(list) ; o.slice(1) ; p.slice(o) ; p.substr(1, o) ; p.substring(o) ; o.charCodeAt(0) ;
  p.charAt(o) ; p.codePointAt(o) ; p.startsWith(o) ; o.endsWith(p) ; "".charAt.call(o, 0) ; "".slice.call(o, 1) ;
  o.values().next() ; o.entries() ; o.next() ; nextItem.call(o) ; nextEntry.call(o) ; nextCharacter.call(o) ;
  Map.prototype.keys.call(o) ; Map.prototype.get.call(o, p) ; o.size ; o.get(p) ; p.has(o) ;
  o.test(p) ; /a/.exec(o) ; RegExp.prototype.exec.call(o, "a") ; p.replace(/a/, o) ; p.replace(o, "b") ; p.split(o) ;
  p.match(o) ; p.search(o) ; o.getInt16(0) ; p.getFloat64(o) ; p.getUint32(0, o) ; p.setInt8(0, o), p.getInt8(0) ;
  p.setFloat32(0, o), p.getInt8(0) ; DataView.prototype.getInt32.call(o, 0) ; typedLength.call(o) ;
  Math.abs(o) ; Math.round(o) ; Math.floor(o) ; Math.max(o, p) ; Math.imul(o, 3) ; Math.pow(p, o) ; Math.fround(o) ;
  Math.clz32(o) ; Math.sqrt(o) ; Math.atan2(o, p) ; Number(o) ; String(o) ; Boolean(o) ; parseInt(o) ; isNaN(o) ;
  isFinite(o) ; Number.isInteger(o) ; String.fromCharCode(o) ; Array.isArray(o) ; Object.is(o, p) ; Object.hasOwn(o, p) ;
  o.hasOwnProperty("x")`;

const USUAL = choices`1 ; 0.5 ; "abc" ; "x" ; true ; null ; ({ x: 1 }) ; ({ get x() { return 1; }, set x(v) {} }) ;
  [1, 2] ; [0.5, 1.5] ; ["a"] ; [, 1] ; [, 0.5] ; ({ 0: 1, length: 1 }) ; new Point(1) ; list ; Point ; /a/ ;
  Int8Array.of(1, 2) ; Uint8ClampedArray.of(1) ; Float64Array.of(0.5) ; new Map([[1, 2]]) ;
  new DataView(new ArrayBuffer(16)) ; mapped(1, 2) ; unmapped(1, 2) ; [1].values() ; new Map([[1, 2]]).entries() ;
  "ab"[Symbol.iterator]() ; count() ; list.bind(0, 1) ; ((v) => () => (v = "abc"))() ; ((v) => () => (v = 1n))() ;
  ((v) => () => (v = list))() ; ((v) => () => (v ? v.x : 0))(1) ; ({ m() { return super.x; } }).m ;
  (class { #z; static m() { return #z in list; } }).m ; (class extends Point {})`;

const STRANGERS = [
  ...USUAL,
  ...choices`0 ; false ; -0 ; -7 ; NaN ; 2147483648 ; -1 >>> 0 ; "" ; "1" ; "\u0100" ; undefined ; 1n ; Symbol.iterator ;
  opaque(() => 1) | 0 ; opaque(() => -1) >>> 0 ; opaque(() => 3) / 2 ; !opaque(list) ; opaque(() => "ab")[0] ; typeof opaque(list) ;
  opaque(list) ? 1 : "a" ; opaque(list) ? list : Point ; opaque(list) ? [1] : [0.5] ; ({ y: 2, x: 0.5 }) ; ({ x: list }) ;
  Object.create(null) ; [] ; [1] ; [0.5] ; [[1], list] ; list(1, 0.5) ; Array(2) ; Object.freeze([1]) ; mapped() ; unmapped() ;
  (() => 2) ; (function () {}) ; (async () => {}) ; count ; Math.abs ; Array ; /a/g ; /a/y ; [0.5].entries() ; [1].values().next() ;
  new Set([1]) ; new Set([1]).values() ; Uint32Array.of(-1) ; new Int8Array(0) ; BigInt64Array.of(1n) ; Object("ab") ;
  new Proxy([1], {}) ; opaque ; ({ valueOf: () => 3 })`,
];

// How the stranger reaches the first operation, and what that one hands to the second.
const ARRIVALS = choices`$ ; $ ; known ; opaque(() => ($)) ; ((o) => (opaque(list), o))($)`;
const LINKS = choices`$ ; $ ; ($, o) ; ($, o) ; ($, opaque(list), o)`;

// Before the inner loop that is entered, the compiler folds no branch.
const CALLERS = choices`return $ ; return $ ; try { return $; } catch (error) { return String(error); } ;
  let last; for (let i = 0; i < 2; i++) last = $; return last ;
  let last; for (let i = 0; i < 2; i++) { last = $; for (let j = 0; j < 4; j++); } return last`;

// Each trial has its own, so that none learns from another.
const WORLD = `const list = (...all) => all, opaque = new Proxy((action) => action(), {}),
    nextItem = [].values().next, nextEntry = new Map().keys().next, nextCharacter = ""[Symbol.iterator]().next,
    typedLength = Int8Array.prototype.__lookupGetter__("length");
  function self() { return typeof this; }
  function mapped(a) { return arguments; }
  function unmapped() { "use strict"; return arguments; }
  function* count() { yield 1; }
  class Point { #y = 1; constructor(x) { this.x = x; }
    static read(o) { return o.#y; } static write(o) { return (o.#y = 2); } static has(o) { return #y in o; } }
  class Stamp extends function (o) { return o; } { #y = 1; x = 2; }`;

/** @param {any} it @returns {string} */
function describe(it, depth = 2) {
  if (Object(it) !== it) return `${typeof it} ${Object.is(it, -0) ? "-0" : String(it)}`;
  if (depth === 0 || typeof it === "function") return typeof it;
  return `{${Object.entries(it).map(([key, value]) => `${key}: ${describe(value, depth - 1)}`)}}`;
}

/** @type {(callee: Function, ...args: unknown[]) => string} */
const outcomeOf = new Proxy((callee, ...args) => {
  try {
    return describe(Reflect.apply(callee, null, args));
  } catch (error) {
    return String(error);
  }
}, {});

const [makers, probes] = Function(`${WORLD} return [[${USUAL.map((value) => `() => (${value})`)}],
  [${OPERATIONS.map((operation) => `(o, p) => (${operation})`)}]];`)();

/** @typedef {{ operation: string, o: string, p: string }} Step */

/** An operation, with values that most likely suit it. @param {Random} random @returns {Step} */
function chooseStep(random) {
  const n = random.below(OPERATIONS.length);
  for (;;) {
    const [o, p] = [random.below(USUAL.length), random.below(USUAL.length)];
    const outcome = outcomeOf(probes[n], makers[o](), makers[p]());
    const odds = /^\w+Error/.test(outcome)
      ? 256
      : /NaN|^undefined|object Object/.test(outcome)
        ? 16
        : 1;
    if (random.below(odds) === 0) return { operation: OPERATIONS[n], o: USUAL[o], p: USUAL[p] };
  }
}

/** The body of a function that makes the caller. @param {Random} random */
function writeTrial(random) {
  const [first, second] = [chooseStep(random), chooseStep(random)];
  const stranger = random.pick([first.o, second.o, random.pick(STRANGERS), random.pick(STRANGERS)]);
  const link = random.pick(LINKS).replace("$", `(${first.operation})`);
  const arrival = random.pick(ARRIVALS).replace("$", stranger);
  const others = [first.p, second.p].map((p) => (random.below(4) ? p : random.pick(STRANGERS)));
  const call = `both(does, first, second, ${arrival}, ${others})`;
  // The oracle warms twins instead, so that its world changes alike and its own functions stay cold.
  return `
    const first = (o, p) => ${link}, second = (o, p) => (${second.operation});
    const twins = isOracle ? [(o, p) => ${link}, (o, p) => (${second.operation})] : [first, second];
    const both = (does, f, g, o, p, q) => does && g(f(o, p), q), known = (${stranger});
    for (const other of [list, self]) {
      outcomeOf(twins[0], ${first.o}, ${first.p});
      outcomeOf(twins[1], ${second.o}, ${second.p});
      if (!isOracle) outcomeOf(both, true, other, other);
    }
    return (does) => { ${random.pick(CALLERS).replace("$", call)} };`;
}

/** @param {number} seed */
function check(seed) {
  const trial = writeTrial(makeRandom(seed));
  const makeCaller = () => Function("isOracle", "outcomeOf", WORLD + trial);
  const expected = outcomeOf(makeCaller()(true, outcomeOf), true);
  const caller = makeCaller()(false, outcomeOf);
  for (let i = 0; i < 6; i++) outcomeOf(caller, false);
  const actual = outcomeOf(caller, true);
  if (actual !== expected) throw Error(`seed ${seed}: ${actual}, not ${expected}, from${trial}`);
}

const [first, count] = scriptArgs.slice(-2).map(Number);
for (let seed = first; seed < first + count; seed++) check(seed);
console.log(`${count} trials agree`);
