// Programs of loops over typed arrays, of the kinds that are vectorized and their near misses.
// typed-trial.js, which such a program begins with, gives each loop its arrays and numbers.
import fs from "node:fs";
import { asExpression, asStatement } from "./marks.mjs";

const TRIAL = fs.readFileSync(new URL("typed-trial.js", import.meta.url), "utf8");
const LOOPS = 6; // in a program

// prettier-ignore
const INTEGER_TYPES = [
  "Int8Array", "Uint8Array", "Uint8ClampedArray", "Int16Array", "Uint16Array", "Int32Array", "Uint32Array",
];
const FLOAT_TYPES = ["Float32Array", "Float64Array", "Array"];
const ARRAYS = ["a", "b", "c"];

/**
 * @typedef {object} Dice
 * @property {(limit: number) => number} below
 * @property {(n: number) => boolean} oneIn
 * @property {<T>(items: T[]) => T} pick
 */

// In a template, I is an integer, F any number, C a condition and K an integer constant.
// prettier-ignore
const TEMPLATES = {
  I: [
    "(I + I)", "(I - I)", "(I * I)", "(I * K)", "(I & I)", "(I | I)", "(I ^ I)", "(I & K)", "(~I)",
    "(I << K)", "(I >> K)", "(I >>> K)", "(I >> I)", "(I << p)", "(I >>> I)", "((I + I) >> 1)",
    "((I * p + I * q) >> 8)", "((I + I) | 0)", "Math.imul(I, I)", "Math.min(I, I)", "Math.abs(I)",
    "Math.max(I, K)", "Math.min(255, Math.max(0, I))", "(C ? I : I)", "(C ? I : K)", "(+C)",
    "((I / 3) | 0)", "(I % 7)", "(I % 16)", "(I << 24 >> 24)", "(K * I)",
    "(C ? 1073741824 * j4 : I)",
  ],
  F: [
    "(F + F)", "(F - F)", "(F * F)", "(F / F)", "(F * u)", "(F * 0.25)", "(-F)", "Math.abs(F)",
    "Math.sqrt(F)", "Math.fround(F)", "Math.fround(F * F)", "Math.min(F, F)", "Math.max(F, F)",
    "Math.floor(F)", "Math.ceil(F)", "Math.trunc(F)", "Math.round(F)", "(C ? F : F)",
    "(C ? F : 0)", "(F | 0)", "(I * u)",
  ],
  C: [
    "(I < I)", "(I <= p)", "(I > K)", "(I >= I)", "(I === I)", "(I !== p)", "!I", "(C && C)",
    "(C || C)", "(i < q)", "((I >>> 0) < (I >>> 0))",
  ],
  floatConditions: ["(F < F)", "(F >= u)", "(F > 0)", "(F === F)", "(F !== F)", "!(F <= 0.5)"],
  integerReductions: [
    "R = (R + I) | 0;", "R += I;", "R -= I;", "R ^= I;", "R |= I;", "R &= I;", "if (C) R++;",
    "R = Math.imul(R, I);", "R = Math.min(R, I);", "if (I > R) R = last;", "R = (R + I) >>> 0;",
    "R = (R + I) & 0xffff;", "R += C ? I : 0;", "R = (R * 31 + I) | 0;", "R = I;", "R += I + I;",
    "R = (Math.imul(R, K) + I) | 0;", "R = ((R << 5) - R + I) | 0;",
  ],
  floatReductions: [
    "R = Math.max(R, F);", "R = Math.min(F, R);", "if (F < R) R = last;", "R += F;",
    "R = R > F ? R : last;",
  ],
  headers: [
    "for (let i = from; i < to; i++)", "for (let i = 0; i < to; i++)",
    "for (let i = from; i <= to - 1; i += 1)", "for (let i = to - 1; i >= from; i--)",
    "for (let i = from; i < a.length - 20; i++)", "for (let i = to; i-- > from;)",
    "for (let i = from; i !== to; i++)", "for (let i = from; i < to; i += 4)",
    "for (let i = from; i < to; i += 2)",
  ],
};

class LoopWriter {
  /** @param {Dice} dice */
  constructor(dice) {
    this.dice = dice;
    this.hasFloats = dice.oneIn(2);
    const types = this.hasFloats
      ? [...FLOAT_TYPES, ...FLOAT_TYPES, dice.pick(INTEGER_TYPES)]
      : INTEGER_TYPES.slice(0, dice.pick([3, 5, 7]));
    const usual = dice.pick(types);
    this.types = ARRAYS.map(() => (dice.oneIn(2) ? usual : dice.pick(types)));
    this.indices = ARRAYS.map(() =>
      dice.oneIn(3) ? dice.pick(["i + shift", "j", "2 * i", "i * 4", "j4 >> 2", "300 - i"]) : "i",
    );
    this.last = "0";
  }

  /** @param {number} which */
  element(which) {
    const offset = this.dice.oneIn(5)
      ? this.dice.pick([" + 1", " + 2", " + 3", " - 1", " + 9"])
      : "";
    return `${ARRAYS[which]}[${this.dice.oneIn(40) ? "shift" : `(${this.indices[which]})`}${offset}]`;
  }

  /** @param {string} kind */
  leaf(kind) {
    const which = this.dice.below(ARRAYS.length);
    if (this.dice.oneIn(5))
      return this.dice.pick(kind === "I" ? ["p", "q", "i", this.constant()] : ["u", "i", "1.5"]);
    const isFloat = FLOAT_TYPES.includes(this.types[which]);
    return kind === "I" && isFloat ? `(${this.element(which)} | 0)` : this.element(which);
  }

  constant() {
    return String(this.dice.pick([1, 2, 3, 4, 7, 8, 15, 16, 31, 100, 128, 255, 256, 65535, -5]));
  }

  /** @param {string} kind @param {number} depth @returns {string} */
  expression(kind, depth) {
    if (kind === "K") return `(${this.constant()})`;
    if (kind === "C") {
      const floats = this.hasFloats && !this.dice.oneIn(3);
      return this.fill(this.dice.pick(floats ? TEMPLATES.floatConditions : TEMPLATES.C), depth - 1);
    }
    if (depth <= 0 || this.dice.oneIn(4)) return this.leaf(kind);
    const template = this.dice.pick(kind === "I" ? TEMPLATES.I : TEMPLATES.F);
    return asExpression(this.fill(template, depth - 1));
  }

  /** @param {string} template @param {number} depth */
  fill(template, depth) {
    return template.replace(/\b([IFCK]|last)\b/g, (kind) =>
      kind === "last" ? this.last : (this.last = this.expression(kind, depth)),
    );
  }

  store() {
    const which = this.dice.pick([0, 0, 0, 1, 2]);
    const operator = this.dice.pick(["=", "=", "=", "+=", "-="]);
    const value = this.expression(this.hasFloats ? "F" : "I", this.dice.below(4));
    return `${this.element(which)} ${operator} ${value};`;
  }

  reduction() {
    const floats = this.hasFloats && this.dice.oneIn(2);
    const template = this.dice.pick(
      floats ? TEMPLATES.floatReductions : TEMPLATES.integerReductions,
    );
    return this.fill(template, this.dice.below(3)).replace(/\bR\b/g, this.dice.pick(["r", "s"]));
  }

  /** @returns {string} */
  statement() {
    const choice = this.dice.below(14);
    if (choice < 7) return this.store();
    if (choice < 10) return this.reduction();
    const condition = this.expression("C", 1);
    if (choice === 10) return `if (${condition}) { ${this.statement()} }`;
    if (choice === 11)
      return `if (${condition}) { ${this.statement()} } else { ${this.statement()} }`;
    if (choice === 12) return `if (p & 1) { ${this.statement()} }`;
    return `if (${this.leaf("F")} === q) ${this.dice.pick(["break;", "continue;", "return [i, r];"])}`;
  }

  // A loop that ran to the end of an ordinary array could go on lengthening it.
  header() {
    const header = this.dice.pick(TEMPLATES.headers);
    return this.types[0] === "Array" ? header.replace("a.length", "200") : header;
  }

  source() {
    const body = Array.from({ length: this.dice.pick([1, 1, 1, 2, 2, 3, 5]) }, () =>
      asStatement(this.statement()),
    );
    return `function loop(a, b, c, from, to, shift, p, q, u, r, s) {
let j = shift - 1, j4 = shift * 4;
${this.header()} {
  j++, j4 += 4;
  ${body.join("\n  ")}
}
return [j, r, s];
}`;
  }
}

/** @param {(limit: number) => number} below */
export function typedLoops(below) {
  /** @type {Dice} */
  const dice = { below, oneIn: (n) => below(n) === 0, pick: (items) => items[below(items.length)] };
  const trials = Array.from({ length: LOOPS }, () => {
    const writer = new LoopWriter(dice);
    return asStatement(
      `tryLoop(${below(2 ** 30)}, [${writer.types.join(", ")}], ${writer.source()});`,
    );
  });
  return `${TRIAL}\n${trials.join("\n")}\nreport();\n`;
}
