// Makes a program from a seed, by expanding the rules of grammar.mjs.
//
// Each program draws its own weight for every line of the grammar, and most often that is zero. A
// program that uses few features uses them together, which is where optimizations go wrong.
//
// Source: Groce and others, "Swarm Testing", ISSTA 2012.
import { EXPRESSIONS, STATEMENTS, TOKENS } from "./grammar.mjs";
import { asExpression, asStatement } from "./marks.mjs";
import { typedLoops } from "./typed-loops.mjs";

const HOLE = /(?:\$([a-zA-Z]+)(?:<([^>]*)>)?|(@@?)([a-z]+))(?:=([a-z])\b)?|~([a-z])\b/g;
const WEIGHTS = [1, 1, 1, 2, 8];
// Expansions in one function before blocks stop nesting, and how many more before expressions do.
const ROOMS = [15, 15, 25, 25, 25, 40, 40, 150];
const SPARE_ROOM = 40;
const RAMP_STEPS = [1, -1, 7, 0.5, -0.25, 37.75, 4099, 1e8, -134217729, 1e307];
const PARAMETER_KINDS = ["int", "int", "int", "num", "num", "obj", "arr", "typed", "str", "any", "fn"]; // prettier-ignore
/** The rule that makes a first value for a variable of each kind. @type {Record<string, string>} */
const INITIALIZERS = { obj: "fresh", arr: "list", any: "value", fn: "closure", str: "short" };
const OF_ONE_FUNCTION = ["loop", "label", "generator", "async", "caught", "arguments", "this"];

/** A line of the grammar, taken apart once. @param {string} line */
function parseLine(line) {
  const [, condition, text = ""] = /^(?:\?(\w+) )?(.*)/s.exec(line) ?? [];
  const template = text.replaceAll("'", "`").replaceAll("$\\{", "${");
  let end = 0;
  const holes = Array.from(template.matchAll(HOLE), (match) => {
    const [whole, rule, changes, at, kind, alias, letter] = match;
    const before = template.slice(end, match.index);
    end += before.length + whole.length;
    return { before, rule, changes: changes?.split(" "), at, kind, alias, letter };
  });
  return {
    condition,
    holes,
    tail: template.slice(end),
    repeats: Number(/ \*(\d+)>/.exec(text)?.[1] ?? 0),
    nests: /\$(body|loop|binding)\b/.test(text),
    standsFor: /^\$(\w+)$/.exec(text)?.[1],
  };
}

const RULES = new Map(
  Object.entries({ ...EXPRESSIONS, ...STATEMENTS }).map(([rule, all]) => [
    rule,
    all.map(parseLine),
  ]),
);
const PLAIN_STATEMENT = parseLine(STATEMENTS.statement[0]);
/** The generator's own lines. @type {Map<string, Line>} */
const parsed = new Map();

/**
 * @typedef {ReturnType<typeof parseLine>} Line
 * @typedef {{name: string, kind: string, isConstant?: boolean}} Variable
 * @typedef {{name: string, kinds: string[], cost: number}} Callee
 * @typedef {object} Manner
 * @property {boolean} isPortable  leave out what engines may disagree on
 * @property {boolean} isLong      run long enough to be compiled with no flags
 * @typedef {object} Place
 * @property {Variable[]} variables
 * @property {string[]} traits   what a `?condition` may ask for
 * @property {string[]} loops    labels that it may continue
 * @property {string[]} labels   labels that it may only break
 * @property {number} runs       times that it may run in one call
 * @property {number} depth      expansions left before only first lines are taken
 * @property {number} nesting    blocks around it
 */

/** @type {Variable[]} */
const GLOBALS = [
  ...["gInt:int", "lexInt:int", "loose:int", "gNum:num", "gAny:any", "gStr:str", "gObj:obj"],
  ...["gArr:arr", "gList::arr", "gTyped:typed", "gOther::typed", "gFn::fn", "gMap::map"],
  ...["gSet::set", "gKey::key", "gMixed::mixed", "gBit:bit", "phase::count", "fixed::int"],
].map((text) => variableOf(text, (name) => name));

/** @param {string} text @param {(name: string) => string} rename */
function variableOf(text, rename) {
  const [name, kind] = text.split(/:+/);
  return { name: rename(name), kind, isConstant: text.includes("::") };
}

class Generator {
  #state;
  #names = 0;
  #cost = 0;
  /** @type {Map<string, number[]>} */
  #drawn = new Map();
  /** @type {Record<string, Callee[]>} */
  #callees = { plain: [], generator: [], async: [] };
  #traits;
  #rounds;
  #budget;
  #rarity;
  #room = 0;

  /** @param {number} seed @param {Manner} manner */
  constructor(seed, { isPortable, isLong }) {
    this.#state = Math.imul(seed, 0x9e3779b1);
    this.#traits = isPortable ? [] : ["inexact", "modern"];
    this.#rounds = isLong ? 640 : 20;
    this.#budget = isLong ? 120 : 1500;
    this.#rarity = this.#pick([2, 2, 3, 6]);
  }

  /** @param {number} limit */
  #below(limit) {
    let bits = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  /** @template T @param {T[]} choices */
  #pick(choices) {
    return choices[this.#below(choices.length)];
  }

  /** @param {number} most @param {() => string} make */
  #several(most, make) {
    return Array.from({ length: 1 + this.#below(most) }, make).join("\n");
  }

  /** @param {Line} line @param {Place} place */
  #fits({ condition, nests, repeats }, place) {
    if (condition && !place.traits.includes(condition)) return false;
    if (nests && (place.nesting > 3 || this.#room <= 0)) return false;
    return place.runs * repeats * 8 <= this.#budget;
  }

  /** One of a rule's lines, by this program's weights. @template T @param {string} rule @param {T[]} lines */
  #favourite(rule, lines) {
    let drawn = this.#drawn.get(rule);
    if (!drawn) {
      const rarity = lines.length > 12 ? this.#rarity : 2;
      this.#drawn.set(rule, (drawn = [0]));
      for (let i = 0; i < lines.length; i++)
        for (let n = this.#below(rarity) ? 0 : this.#pick(WEIGHTS); n > 0; n--) drawn.push(i);
    }
    return lines[this.#pick(drawn)];
  }

  /** @param {string} rule @param {Place} place */
  #chooseLine(rule, place) {
    const lines = RULES.get(rule) ?? [];
    if (rule in EXPRESSIONS && (place.depth <= 0 || this.#room < -SPARE_ROOM)) return lines[0];
    for (let tries = 0; tries < 8; tries++) {
      const line = this.#favourite(rule, lines);
      if (this.#fits(line, place)) return line;
    }
    return rule in STATEMENTS && rule !== "hazard" ? PLAIN_STATEMENT : lines[0];
  }

  /** Locals are likelier than globals. @param {string} kind @param {boolean} isAssigned @param {Place} place */
  #variable(kind, isAssigned, place) {
    /** @param {Variable} variable */
    const suits = (variable) => variable.kind === kind && !(isAssigned && variable.isConstant);
    const locals = place.variables.filter(suits);
    const globals = GLOBALS.filter(suits);
    const isLocal = locals.length > 0 && (globals.length === 0 || this.#below(8) > 0);
    return this.#pick(isLocal ? locals.slice(-4) : globals).name;
  }

  /** @param {Place} outer @param {string[]} changes @param {(letter: string) => string} nameOf */
  #enter(outer, changes, nameOf) {
    const place = { ...outer };
    for (const change of changes) {
      const [word, letter] = change.split("=");
      if (word === "function") {
        place.traits = [...place.traits.filter((t) => !OF_ONE_FUNCTION.includes(t)), word];
        place.loops = place.labels = [];
      } else if (letter) {
        const list = word === "loop" ? "loops" : "labels";
        place[list] = [...place[list], nameOf(letter)];
        place.traits = [...place.traits, word];
      } else if (word.startsWith("+")) place.traits = [...place.traits, word.slice(1)];
      else if (word.startsWith("*")) place.runs *= Number(word.slice(1));
      else place.variables = [...place.variables, variableOf(word, nameOf)];
    }
    return place;
  }

  /** @param {Line} line @param {Place} place @returns {string} */
  #fillLine({ holes, tail }, place) {
    /** @type {Record<string, string>} */
    const names = {};
    /** @param {string} letter */
    const nameOf = (letter) => (names[letter] ??= letter + this.#names++);
    let result = "";
    for (const { before, rule, changes, at, kind, alias, letter } of holes) {
      const text = letter
        ? nameOf(letter)
        : at
          ? this.#variable(kind, at === "@@", place)
          : this.#expand(rule, changes ? this.#enter(place, changes, nameOf) : place);
      if (alias) names[alias] = text;
      result += before + text;
    }
    return result + tail;
  }

  /** @param {string} text @param {Place} place */
  #fill(text, place) {
    if (parsed.size > 1000) parsed.clear();
    const line = parsed.get(text) ?? parseLine(text);
    parsed.set(text, line);
    return this.#fillLine(line, place);
  }

  /** @param {Callee[]} callees @param {Place} place @param {string} otherwise */
  #call(callees, place, otherwise) {
    const callee = this.#pick(callees.filter(({ cost }) => cost * place.runs <= this.#budget));
    if (!callee) return this.#fill(otherwise, place);
    this.#cost += callee.cost * place.runs;
    const args = callee.kinds.map((kind) => (kind === "any" ? "$value" : `$${kind}`));
    if (this.#below(12) === 0) args.push("$int");
    const depth = Math.min(place.depth - 1, 2);
    return this.#fill(`${callee.name}(${args.join(", ")})`, { ...place, depth });
  }

  /** @param {string} rule @param {Place} place @returns {string} */
  #expand(rule, place) {
    switch (rule) {
      case "late":
        return String(this.#rounds - 2 - this.#below(this.#rounds >> 1));
      case "ramp": {
        const [step, start] = [this.#pick(RAMP_STEPS), this.#below(16) - 8];
        return `[${Array.from({ length: 32 }, (_, i) => i * step + start)}]`;
      }
      case "loopLabel":
        return this.#pick(place.loops);
      case "blockLabel":
        return this.#pick(place.labels);
      case "call":
        return asExpression(this.#call(this.#callees.plain, place, "gFn($int)"));
      case "generator":
        return this.#call(this.#callees.generator, place, "[$int].values().take(2)");
      case "body": {
        const inner = { ...place, nesting: place.nesting + 1 };
        return this.#several(4 - Math.min(place.nesting, 3), () =>
          this.#expand("statement", inner),
        );
      }
    }
    if (rule in TOKENS) {
      const token = this.#favourite(rule, TOKENS[/** @type {keyof TOKENS} */ (rule)]);
      return /^-\w/.test(token) ? `(${token})` : token;
    }
    const line = this.#chooseLine(rule, place);
    const { standsFor } = line;
    this.#cost += place.runs / 2;
    if (!standsFor) this.#room--;
    if (rule in STATEMENTS) {
      const text = this.#fillLine(line, { ...place, depth: 2 + this.#below(3) });
      return standsFor ? text : asStatement(text);
    }
    const text = this.#fillLine(line, { ...place, depth: place.depth - (standsFor ? 0.25 : 1) });
    return standsFor && !(standsFor in TOKENS) ? text : asExpression(text);
  }

  /** @param {string[]} traits @param {Variable[]} variables @returns {Place} */
  #place(traits, variables = []) {
    const all = [...this.#traits, ...traits];
    if (this.#callees.generator.length > 0) all.push("generators");
    return { variables, traits: all, loops: [], labels: [], runs: 1, depth: 2, nesting: 0 };
  }

  /** @param {string} prefix @returns {Variable} */
  #newVariable(prefix) {
    const kind = this.#pick(PARAMETER_KINDS);
    return { name: prefix + this.#names++, kind, isConstant: kind === "fn" };
  }

  /** @param {string} flavour */
  #function(flavour) {
    const name = `f${this.#names++}`;
    const parameters = Array.from({ length: this.#below(5) }, () => this.#newVariable("p"));
    const isSloppy = this.#below(2) === 0;
    const traits = ["function", "methods", "arguments", flavour, isSloppy ? "sloppy" : "strict"];
    const place = this.#place(traits, [...parameters]);
    this.#cost = 0;
    this.#room = 0;
    const locals = this.#several(4, () => {
      const local = this.#newVariable("v");
      const value = this.#expand(INITIALIZERS[local.kind] ?? local.kind, place);
      place.variables.push(local);
      return asStatement(`${this.#pick(["var", "let"])} ${local.name} = ${value};`);
    });
    this.#room = this.#pick(ROOMS);
    const body = this.#expand("body", place);
    this.#room = 0;
    const kept = place.variables.filter(({ kind }) => ["int", "num", "str"].includes(kind));
    const endings = kept.filter(() => this.#below(2)).map((v) => asStatement(`see(${v.name});`));
    const result = this.#expand(this.#pick(["int", "num"]), place);
    const keyword = { generator: "function*", async: "async function" }[flavour] ?? "function";
    this.#callees[flavour].push({ name, kinds: parameters.map((p) => p.kind), cost: this.#cost });
    return asStatement(`${keyword} ${name}(${parameters.map((p) => p.name).join(", ")}) {
      ${isSloppy ? "" : '"use strict";'} ${locals}\n${body}\n${endings.join(" ")} return ${result}; }`);
  }

  /** The globals, and the classes, whose methods call no method and so cannot recur. */
  #world() {
    const method = "$num<function +this a:num>";
    return [
      'var gInt = $whole, gNum = $real, gAny, gStr = $text, gKey = "x", gBit = true;',
      "const gMixed = $literal;",
      "let lexInt = $small; const fixed = $whole, symbol = Symbol(); globalThis.loose = 2;",
      "var gFn = (a, b) => a ^ b, gMap = new Map(), gSet = new Set(), bigs = new BigInt64Array(2);",
      "var buffer = new ArrayBuffer(256), view = new DataView(buffer);",
      "var [elastic, reals] = [192, 256].map((n) => new ArrayBuffer(n, { maxByteLength: 512 }));",
      "new Float64Array(reals).set($ramp); new Int32Array(buffer).set([...$ramp, -1, -1, 1, -2]);",
      "var gTyped = $newTyped; const gOther = $newTyped;",
      "const views = [gTyped, gOther, $newTyped, $newTyped];",
      "var gArr = [3, 1, 4, 1, 5, 9]; const gList = [$real, $small, $whole, $real, 2];",
      // Their feedback comes from one caller, and they are inlined into another.
      "const plus = (a, b) => a + b, times = (a, b) => a * b, less = (a, b) => a < b;",
      "const same = (a, b) => a === b, alike = (a, b) => a == b;",
      "const choose = (c, a, b) => (c ? a : b), either = (a, b) => a || b;",
      "const pick = (o, k) => o[k], place = (o, k, v) => (o[k] = v);",
      "function Point(x, y) { this.x = x; this.y = y; }",
      `Point.prototype.method = function (~a) { return ${method}; };`,
      `class Base { #secret = $whole; z = $small;
        constructor(x, y = 1) { this.x = x; if (x !== $small) this.y = y; }
        method(~a) { this.#secret ^= ~a; return ${method}; }
        get total() { return this.x - this.#secret; }
        get #half() { return this.#secret / 2; } #bump(n) { return this.#secret += n & 3; }
        static pry(o, how) { return how & 1 ? o.#secret : how & 2 ? o.#half : how & 4 ? o.#bump(how) : 0; }
        static secretOf(o) { return #secret in o ? o.#secret++ : 0; } }`,
      `class Derived extends Base { constructor(~a, b) { super(b, ~a); this.w = $int<function a:int>; }
        method(~a) { return super.method(~a) - ${method}; } }`,
      "var gObj = new Point(1, 2);",
      "const objects = [gObj, new Base(3, 0.5), new Point($small, $real), { x: 5, y: 6 }];",
      'Object.defineProperty(Object.prototype, "method", { value: (a) => a, writable: true });',
    ].map((line) => asStatement(this.#fill(line, this.#place([]))));
  }

  /** An argument that is of one kind while the code warms, and may then change. @param {string} kind */
  #argument(kind) {
    /** @type {Record<string, string[]>} */
    const forms = {
      int: ["round", "phase", "round * $whole", "[$whole, $small, $whole][round % 3]", "$int"],
      num: ["round / 4", "[$real, $real, $whole][round % 3]", "round * $real", "$num"],
      any: ["$value", "[$surprise, $surprise, 1][round % 3]"],
      obj: ["$obj", "$fresh", "objects[phase & 3]"],
      arr: ["$arr", "$list"],
    };
    const usual = this.#pick(forms[kind] ?? [`$${kind}`]);
    const other = ["int", "num", "str"].includes(kind)
      ? "$surprise"
      : `$${INITIALIZERS[kind] ?? "newTyped"}`;
    const when = this.#pick(["round === $late", "round > $late", "round % 16 === 15"]);
    return this.#below(3) ? usual : `${when} ? ${other} : ${usual}`;
  }

  /** What is done in each round. @param {Place} place */
  #steps(place) {
    /** @param {Callee} callee */
    const call = ({ name, kinds }) => {
      const args = kinds.map((kind) => this.#argument(kind)).join(", ");
      return this.#below(3) ? `callApart(${name}, undefined, ${args})` : `${name}(${args})`;
    };
    return [
      ...this.#callees.plain.slice(-2).map((callee) => `see(${call(callee)});`),
      ...this.#callees.generator.map((callee) => `for (const v of ${call(callee)}) see(v);`),
      ...this.#callees.async.map((callee) => `once(${call(callee)});`),
      ...(this.#below(4) ? [] : ["$body"]),
    ].map((line) => ((this.#room = 15), this.#fill(line, place)));
  }

  /** Each is a round, and what happens before it. @param {Place} place */
  #hazards(place) {
    return Array.from({ length: this.#below(4) }, () => {
      const line = this.#pick([
        "const victim = $victim; $hazard",
        `later(${1 + this.#below(6)}, (victim) => { $hazard });`,
      ]);
      this.#room = 0;
      return [this.#expand("late", place), this.#fill(line, place)];
    });
  }

  /** Most programs leave the loop to the prelude: a script is costly to compile again and again. */
  #allRounds() {
    const place = this.#place(["methods", "sloppy"]);
    const [hazards, steps] = [this.#hazards(place), this.#steps(place)];
    if (this.#below(10) > 0)
      return [
        ...steps.map((text) => asStatement(`each(() => { ${text} });`)),
        ...hazards.map(([when, text]) => asStatement(`before(${when}, () => { ${text} });`)),
        `play(${this.#rounds});`,
      ].join("\n");
    const body = [
      ...hazards.map(([when, text]) => `if (round === ${when}) { ${text} }`),
      ...steps,
      "see(kept[phase & 3]?.());",
    ].map((text) => asStatement(`try { ${text} } catch (e) { see(tame(e)); }`));
    return `for (; round < ${this.#rounds}; phase = ++round % 6) {\n${body.join("\n")}\n}`;
  }

  typedLoops() {
    return typedLoops((limit) => this.#below(limit));
  }

  program() {
    const world = this.#world();
    const flavours = [...Array(8).fill("plain"), "generator", "async"];
    const functions = this.#several(3, () => this.#function(this.#pick(flavours)));
    const endings = GLOBALS.map(({ name }) => asStatement(`see(${name});`));
    return `${world.join("\n")}\n${functions}\n${this.#allRounds()}
      ${endings.join(" ")} ${asStatement("see(objects);")} report();\n`;
  }
}

/**
 * The program of a seed, with its marks. Every seventh is of loops over typed arrays.
 * @param {number} seed @param {Manner} manner
 */
export function generate(seed, manner) {
  const generator = new Generator(seed, manner);
  return seed % 7 === 6 ? generator.typedLoops() : generator.program();
}
