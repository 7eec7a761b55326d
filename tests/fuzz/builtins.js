// Calls every built-in with arguments made from seeds, and prints a line with all that each call did.
// Some arguments meddle: when converted or called, they shrink, grow, detach or clear the others.
// It runs on any engine, after random.js: see compare-builtins.sh.
"use strict";

/* global makeRandom */

/** @type {any} */
const realm = globalThis;
const TypedArray = Object.getPrototypeOf(Int8Array);
const VIEWS = `Int8 Uint8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64`
  .split(" ")
  .map((name) => realm[`${name}Array`]);

// These wait, compile text, or take their answer from outside.
const NEVER_CALLED =
  /constructor$|\.(wait\w*|fromAsync|random|now|captureStackTrace|prepareStackTrace)$/;
// Here the standard leaves the answer or the order of the calls to the engine, or has just changed.
const NOT_COMPARED =
  /[lL]ocale|[sS]ort|\.(take|drop)$|^Date(\.parse)?$|^(Date.*|Number.*\.to)String$|^Math\.(a?(sin|cos|tan)h?|atan2|exp\w*|log\w*|pow|cbrt|hypot)$/;

let { below, pick } = makeRandom(0);
/** What the current call was given, and what those saw of it. @type {any[]} */
let given = [];
/** @type {string[]} */
let events = [];
let nested = 0; // objects that have been put in others

// Lengths lie on both sides of each size of vector.
const length = () => pick([0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 40, 70]);
/** @template T @param {() => T} make */
const several = (make) => Array.from({ length: length() }, make);

const small = () => below(12) - 3;
const ODD_NUMBERS = [
  -0,
  0.5,
  -1.5,
  NaN,
  Infinity,
  -Infinity,
  2 ** 53 - 1,
  -(2 ** 31),
  1e21,
  1e-7,
  255,
];
const numeric = () => (below(3) ? pick([small, length])() : pick(ODD_NUMBERS));
const real = () => (below(2) ? numeric() : Number(`${below(2e6) - 1e6}e${below(40) - 25}`));
const ALPHABETS = [
  ..."ab aAbB,_ 0123456789 0123abcdef+/= $&1<>`'a aéßÿµ aΣσςİ\u0301ﬃ %20C3A9".split(" "),
  " \t\n\u00a0a",
  'a"\\\n\0/',
  "a😀\ud83d,\ude00\u3000",
];
const WORDS = "x y length 0 1 g gi y u NFD NFKC 1e3 0x1f -0 2020-02-30T12:00Z __proto__".split(" ");

/** Flat, a rope, or a slice of a longer one. @returns {string} */
function string() {
  if (below(5) === 0) return pick(WORDS);
  const alphabet = [...pick(ALPHABETS)];
  const filler = below(2) ? alphabet[0] : "";
  const pieces = several(() => (filler && below(8) ? filler : pick(alphabet)));
  return (below(2) ? pieces.join("") : pieces.reduce((a, b) => a + b, "")).slice(below(3));
}

const bigint = () => BigInt(small()) ** BigInt(length()) + BigInt(small());
const primitive = () =>
  pick([numeric, numeric, string, string, () => pick([null, undefined, true])])();

/** @param {object} original @param {() => object} make */
function giveSpecies(original, make) {
  const meddle = meddler();
  const species = new Proxy(class {}, { construct: () => (meddle(), make()) });
  original.constructor = /** @type {any} */ ({ [Symbol.species]: species });
}

function array() {
  const result = several(pick([small, small, real, string, primitive, () => value(1)]));
  for (let n = below(3) ? 0 : 3; n > 0; n--) delete result[below(9)];
  for (let n = below(4) ? 0 : 3; n > 0; n--) result.shift();
  if (below(8) === 0) Object.defineProperty(result, 1, { get: meddler(), configurable: true });
  if (below(6) === 0) giveSpecies(result, () => (below(2) ? result : several(small)));
  return below(12) ? result : Object.freeze(result);
}

function object() {
  const result = Object.fromEntries(several(() => [pick([string, small])(), value(1)]).slice(-6));
  if (below(3) === 0) Object.defineProperty(result, "g", { get: meddler(), enumerable: true });
  // The standard has a built-in visit every index, so a `length` among those keys is replaced.
  const isArrayLike = below(2) === 0 || "length" in result;
  return isArrayLike ? Object.assign(result, { length: small(), value: 1 }) : result;
}

const LARGEST_BUFFER = 8192; // too large to be kept in the heap

function buffer() {
  const size = 8 * length();
  const result = Reflect.construct(ArrayBuffer, [
    size,
    below(2) ? {} : { maxByteLength: LARGEST_BUFFER },
  ]);
  new Uint8Array(result).set(Array.from({ length: size }, () => below(127)));
  return result;
}

/** @param {any} Type */
function view(Type = pick(VIEWS)) {
  const bytes = buffer();
  const result = new Type(bytes, bytes.byteLength > 8 ? 8 * below(2) : 0, below(6) ? undefined : 0);
  if (below(6) === 0) giveSpecies(result, () => new Type(below(2) ? bytes : buffer()));
  return result;
}

const PATTERNS = String.raw`a (a)(b)? (?<n>a+) \d+ [^a] . (?:) \b \s* a|ab ^a ,$ (?<=a). \W\w`;
const regexp = () => RegExp(pick(PATTERNS.split(" ")), pick(["", "g", "g", "gi", "y", "gy", "dm"]));

/** @param {any} victim */
function damage(victim) {
  if (Array.isArray(victim))
    pick([
      () => (victim.length = below(4)),
      () => victim.shift(),
      () => victim.unshift(0.5, 1.5),
      () => delete victim[below(4)],
      () => Object.defineProperty(victim, below(4), { get: () => "got", configurable: true }),
      () => Object.setPrototypeOf(victim, ["p", "q", "r"]),
      () => pick([Object.freeze, Object.seal])(victim),
      () => (victim[below(3)] = pick([0.5, "s"])),
      () => victim.length < 80 && victim.push(...several(small)),
    ])();
  else if (victim instanceof Set && victim.size < 40) several(() => victim.add(real()));
  else if (victim instanceof Map && victim.size < 40) several(() => victim.set(real(), 1));
  else if (victim instanceof Map || victim instanceof Set) victim.clear();
  else if (victim instanceof RegExp) victim.compile("(b)|.", victim.flags).lastIndex = 90;
  else if (victim instanceof Date) victim.setTime(small());
  else if (victim?.resizable) victim.resize(below(8) ? 8 * length() : LARGEST_BUFFER);
  else if (victim instanceof ArrayBuffer) Reflect.get(victim, "transfer").call(victim);
  else if (ArrayBuffer.isView(victim)) damage(victim.buffer);
  else if (below(2)) several(() => (victim[`k${small()}`] = 0.5));
  else delete victim[pick(Object.keys(victim))];
}

function meddler() {
  const make = pick([small, small, numeric, string, primitive]);
  /** @param {unknown[]} args */
  return (...args) => {
    if (events.push(`(${args.map((each) => show(each, 0))})`) > 300) throw Error();
    try {
      if (below(4) === 0) damage(pick(given));
    } catch {
      events.push("refused");
    }
    return make();
  };
}

/** @type {Record<string, () => unknown>} */
const RECEIVERS = {
  Array: array,
  ArrayBuffer: buffer,
  BigInt: bigint,
  DataView: () => view(DataView),
  Date: () => new Date(real()),
  Iterator: () => pick([array, view, RECEIVERS.Set])().values(),
  Map: () => new Map(several(() => [primitive(), small()])),
  Number: real,
  Object: object,
  RegExp: regexp,
  Set: () => new Set(several(primitive)),
  String: string,
  TypedArray: view,
  Uint8Array: () => view(Uint8Array),
  WeakMap: () => new WeakMap(),
  WeakSet: () => new WeakSet(),
};

/** @param {number} depth @returns {any} */
function value(depth = 0) {
  if (below(3) || (depth > 0 && ++nested > 8)) return primitive();
  return pick([array, object, meddler, converter, pick(Object.values(RECEIVERS))])();
}

const setLike = () => ({
  size: length(),
  has: meddler(),
  keys: () => realm.Iterator.from(array()).map(meddler()),
});
const converter = () => ({ [Symbol.toPrimitive]: meddler() });
/** @type {(() => unknown)[]} */
const JSON_ITEMS = [real, primitive, () => ({ [string()]: real() })];
const json = () => JSON.stringify(several(pick(JSON_ITEMS)));

/** @type {Record<string, () => unknown>} */
const FIRST_ARGUMENTS = {
  Atomics: view,
  JSON: () => pick([json, object, array])(),
  Math: real,
  Reflect: () => pick([object, array, view, meddler])(),
  decodeURIComponent: string,
  encodeURIComponent: string,
  escape: string,
  parseFloat: string,
  parseInt: string,
  unescape: string,
};

/** @param {any} it @param {number} depth @returns {string} */
function show(it, depth) {
  if (typeof it === "string") return JSON.stringify(it);
  if (Object(it) !== it) return Object.is(it, -0) ? "-0" : String(it);
  if (typeof it === "function" || depth === 0 || it instanceof Error) return typeof it;
  if (Object.hasOwn(it, "constructor") && it.constructor.prototype === it) return "prototype";
  /** @param {Iterable<unknown>} items */
  const all = (items) => `[${Array.from(items, (item) => show(item, depth - 1))}]`;
  if (it instanceof ArrayBuffer) return it.byteLength ? all(new Uint8Array(it)) : "no bytes";
  if (it instanceof Date) return String(it.getTime());
  if (it instanceof Map || it instanceof Set || it.next) return all(it);
  const keys = Reflect.ownKeys(it).slice(0, 200);
  const own = keys.map((key) => Reflect.getOwnPropertyDescriptor(it, key)?.value);
  return `${keys.map(String)}${all(own)}`;
}

/** @param {() => unknown} action */
function outcomeOf(action) {
  try {
    return show(action(), 3);
  } catch (/** @type {any} */ error) {
    return error?.name;
  }
}

/** @param {string} name @param {Function} method @param {() => unknown} make what it usually takes */
function tryOnce(name, method, make) {
  nested = 0;
  const usual = [small, small, numeric, string, string, meddler, converter, make, value];
  const first = name.includes(".prototype.")
    ? [array, regexp, view, setLike]
    : [make, make, make, array];
  const args = Array.from({ length: below(method.length + 3) }, (_, i) =>
    pick(i === 0 && below(2) ? first : usual)(),
  );
  const receiver = name.includes(".prototype.") ? pick([make, make, make, value])() : undefined;
  const owner = name.startsWith("TypedArray") ? pick(VIEWS) : realm[name.split(".")[0]];
  given = [receiver, ...args];
  events = [];
  const before = show(given, 3);
  const result = outcomeOf(() =>
    /^[A-Z]\w+$/.test(name) && below(2)
      ? new owner(...args)
      : method.apply(name.includes(".prototype.") ? receiver : owner, args),
  );
  return `${before} => ${result} ${events.join("")} ${outcomeOf(() => given)}`;
}

/** @returns {Generator<[string, any, () => unknown]>} */
function* builtins() {
  for (const [name, make] of Object.entries({ ...RECEIVERS, ...FIRST_ARGUMENTS })) {
    const owner = realm[name] ?? TypedArray;
    yield [name, owner, make];
    for (const key of Reflect.ownKeys(owner))
      yield [`${name}.${String(key)}`, Reflect.getOwnPropertyDescriptor(owner, key)?.value, make];
    for (const key of name in RECEIVERS ? Reflect.ownKeys(owner.prototype) : []) {
      const { value: method, get } = Reflect.getOwnPropertyDescriptor(owner.prototype, key) ?? {};
      yield [`${name}.prototype.${String(key)}`, method ?? get, make];
    }
  }
}

/** Engines have different built-ins, so each call's seed depends only on its own name. */
function main() {
  const [first, count] = (typeof process === "object" ? process.argv : scriptArgs).slice(-2);
  const all = [...builtins()];
  Date.prototype.toString = Date.prototype.toUTCString; // which has no name for the zone
  for (const [name, method, make] of all) {
    if (typeof method !== "function" || NEVER_CALLED.test(name)) continue;
    const hash = [...name].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), 0);
    for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
      ({ below, pick } = makeRandom(hash + seed));
      const line = tryOnce(name, method, make);
      if (!NOT_COMPARED.test(name)) console.log(`${name}#${seed}`, JSON.stringify(line));
    }
  }
}

main();
