#!/usr/bin/env bash
# --time-limit, --memory-limit and --stack-size.
# shellcheck source=tests/command/lib.sh disable=SC2016 # the templates are JavaScript's
source "$(dirname "$0")/lib.sh"

times_out() {
    run --time-limit=100ms --module -e "$1"
    exits 1 'time limit of 100ms'
}
times_out 'print("before"); for (;;) {}'
holds grep -q before .stdout
times_out '/(a+)+$/.test("a".repeat(50) + "b")'
times_out 'for (;;) try { for (;;); } catch {} finally { print("finally"); }'
holds test ! -s .stdout
times_out 'setInterval(() => {}, 1e6)'
times_out '(function again() { queueMicrotask(again); })()'
times_out 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)'
times_out 'throw { get [Symbol.toStringTag]() { for (;;); } }'
mkfifo silent
times_out 'import { stdin } from "fanjet:std"; for (;;) try { stdin.readLine(); } catch {}' <>silent
last='output that nothing reads'
"$fanjet_path" --time-limit=100ms -e 'for (;;) print("line")' 1<>silent 2>.stderr
last_status=$?
exits 1 'time limit'
run --time-limit=1h -p 1
prints 1

fills() {
    run --memory-limit=16M -e "$1"
    exits 1 'memory limit of 16M'
}
fills 'for (const list = []; ; ) try { list.push({}); } catch {}'
fills 'for (let text = ""; ; ) text += Math.random()'
fills 'for (const map = new Map(); ; ) map.set(map.size, 1)'
fills 'for (const list = []; ; ) list.push(new ArrayBuffer(1e6))'
fills 'for (;;) setTimeout(print, 1e6)'
run --memory-limit=16M /dev/zero
exits 1 'memory limit'
run --memory-limit=16M -p 'for (var i = 0; i < 1000; i++) new ArrayBuffer(1e6); i'
prints 1000
# Compiling so many live variables would take more than the limit, and interpreting them does not.
run --memory-limit=16M -p 'const names = Array.from({ length: 3001 }, (_, i) => "v" + i);
    Function("f", `var ${names.map((name) => name + " = f(1)")};
        for (var i = 0; i < 1e5; i++); return ${names.join("^")}`)(Math.sign)'
prints 1
# Entering the innermost of so many loops would take hundreds of megabytes.
run --jit-eager --trace-osr -p 'const loops = Array.from({ length: 120 }, (_, i) => `for (let i${i} = 1; i${i}--; )`);
    Function(`let n = 0; ${loops.join("")} while (n < 100) n++; return n`)()'
prints 100
holds test "$(grep -c "120 loops peeled" .stderr)" = 0
# A generator's memory grows no faster than its length.
run --no-jit --memory-limit=64M -p 'const items = Array.from({ length: 20000 }, (_, i) => "x" + i + " = c ? 1 : 2");
    eval?.("(function* (c) { const " + items + "; yield x19999; })")().next().value'
prints 2

depth='let depth = 0; try { (function f() { depth++; f(); })(); } catch {} depth'
run --no-jit --stack-size=1M -p "$depth"
shallow=$(<.stdout)
run --no-jit --stack-size=32M -p "$depth"
holds test "$(<.stdout)" -gt $((24 * shallow))
run --stack-size=1M --time-limit=100ms -e 'setTimeout(print, 1e6)'
exits 1 'time limit'

for wrong in --time-limit={2,0s,-1s,soon,1e3ms} --memory-limit={64,64Q,M} --stack-size=1K; do
    run "$wrong" -e 1
    exits 2 "${wrong%=*} takes" "'${wrong#*=}'"
done
