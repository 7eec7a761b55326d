// Runs the examples in one page of the documentation. docs/library-tests.md says how.
// usage: node check.mjs PAGE FANJET LIBRARY_FOLDER CC [C_FLAG...]
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { fileURLToPath } from "node:url";

const [page, fanjet, libraries, ...compiler] = process.argv.slice(2);
const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = fs.mkdtempSync(path.join(tmpdir(), "fanjet-docs-"));

/** @typedef {{ line: number, language: string, text: string, note: string }} Block */

/** @param {string} markdown @returns {Block[]} */
function blocksOf(markdown) {
  const fence = /^(?: *<!-- (.*) -->\n+)?( *)```(\w*)\n([^]*?)^\2```$/gm;
  return [...markdown.matchAll(fence)].map((match) => ({
    line: markdown.slice(0, match.index).split("\n").length,
    note: match[1] ?? "",
    language: match[3],
    text: match[4].replaceAll(new RegExp(`^${match[2]}`, "gm"), ""),
  }));
}

/** @param {string} name @param {string} text */
function save(name, text) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: 0o755 });
}

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

// What a reader has at hand: a checkout that is built, and the command and library installed.
/** @param {Block[]} blocks */
function furnish(blocks) {
  // The graph tests read the table of operators from src.
  for (const folder of ["bench/kernels", "bench/vector-kernels", "examples", "src", "tests"])
    if (blocks.some(({ text }) => text.includes(folder === "src" ? "tests/graph" : folder)))
      fs.cpSync(path.join(root, folder), path.join(scratch, folder), { recursive: true });
  for (const name of ["bin/fanjet", "build/fanjet", "build-debug/fanjet"])
    save(name, `#!/bin/sh\nexec ${quoted(fanjet)} "$@"\n`);
  save("dev", `#!/bin/sh\n[ "$1" = run ] && shift && exec fanjet "$@"\n`);
  save("bin/cc", `#!/bin/sh\nPATH=\${PATH#*:} exec ${compiler.map(quoted).join(" ")} "$@"\n`);
  save(
    "fanjet.pc",
    `Name: Fanjet\nDescription: as built\nVersion: 0\nCflags: -I${root}/include\n` +
      `Libs: -L${libraries} -lfanjet -Wl,-rpath,${libraries}\n`,
  );
}

/** Returns all that the commands print. @param {string} commands */
function shell(commands, mayFail = false) {
  const { status, stdout, error } = spawnSync("bash", ["-c", `exec 2>&1\n${commands}`], {
    cwd: scratch,
    env: { ...process.env, PATH: `${scratch}/bin:${process.env.PATH}`, PKG_CONFIG_PATH: scratch },
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  if (error) throw error;
  if (status !== 0 && !mayFail) throw new Error(`exit status ${status}:\n${stdout.slice(-2000)}`);
  return stdout;
}

/** @param {string} output @param {string} expected, in which `...` stands for anything */
function compare(output, expected) {
  const parts = expected.trim().split(/\s*\.\.\.\s*/);
  const pattern = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("[^]*");
  if (!new RegExp(`^${pattern}$`).test(output.trim()))
    throw new Error(`expected:\n${expected}but it printed:\n${output.slice(0, 2000)}`);
}

// A fragment's functions and tables come first, and its statements after the last of them.
/** @param {string} text */
function wholeProgram(text) {
  if (/\bmain\(/.test(text)) return text;
  const definitions = /^[^]*^(?:static|typedef)\b(?:.*[;}]$|[^]*?^}.*$)/m.exec(text)?.[0] ?? "";
  return `#include <fanjet.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
${definitions}
int main(void) {
    fj_runtime *runtime = fj_runtime_new();
    fj_context *cx = fj_context_new(runtime);
    {${text.slice(definitions.length)}}
    fj_runtime_free(fj_context_runtime(cx));
}\n`;
}

/** @type {Record<string, (text: string) => string>} */
const runners = {
  sh: (text) => shell(`set -e\n${text}`),
  js(text) {
    const name = /^(import|export)\b/m.test(text) ? "example.mjs" : "example.js";
    save(name, text);
    return shell(`fanjet ${name}`);
  },
  c(text) {
    save("example.c", wholeProgram(text));
    shell("rm -f example.gcda"); // the example before, in a build for coverage
    shell("cc -Wall -Werror -o example example.c $(pkg-config --cflags --libs fanjet)");
    // The address sanitizer greets any program that switches stacks with a warning.
    return shell("./example").replace(/^==\d+==WARNING: .*makecontext.*\n/m, "");
  },
  console(text) {
    const steps = [...text.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)];
    if (steps.length === 0) throw new Error("no line starts with `$ `");
    for (const [, command, expected] of steps) compare(shell(command, expected !== ""), expected);
    return "";
  },
};

/** @param {string} name @param {string} text */
function saveListing(name, text) {
  const original = path.join(root, name);
  if (fs.existsSync(original) && fs.readFileSync(original, "utf8") !== text)
    throw new Error(`this is not the text of ${name}`);
  save(name, text);
}

let output = "";
const blocks = blocksOf(fs.readFileSync(page, "utf8"));
furnish(blocks);
for (const { line, language, text, note } of blocks) {
  try {
    if (note === "output") compare(output, text);
    else if (note.startsWith("file: ")) saveListing(note.slice("file: ".length), text);
    else if (note.startsWith("not run: ") || language === "" || language === "text") continue;
    else if (language in runners) output = runners[language](text);
    else throw new Error(`nothing runs ${language}`);
  } catch (error) {
    console.error(`${page}:${line}: ${error instanceof Error ? error.message : error}\n`);
    process.exitCode = 1;
  }
}
fs.rmSync(scratch, { recursive: true });
