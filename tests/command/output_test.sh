#!/usr/bin/env bash
# Output arrives on every way out, and what cannot arrive is noticed.
# shellcheck source=tests/command/lib.sh
source "$(dirname "$0")/lib.sh"

for ending in 'throw 1' 'Promise.reject(1)' 'std.exit(1)' 'await new Promise(() => {})'; do
    run --module -e "import * as std from 'fanjet:std'; print('kept'); $ending"
    exits 1
    holds test "$(<.stdout)" = kept
done

last='both streams in one file'
"$fanjet_path" -e 'print(1); console.error(2); print(3)' >.stdout 2>&1
last_status=$?
prints 1 2 3

last='a signal'
mkfifo started
"$fanjet_path" --module -e 'import { readFile } from "fanjet:std"; print("kept"); readFile("started"); for (;;);' >.stdout &
: >started
kill -TERM $!
wait $!
last_status=$?
exits 143
holds test "$(<.stdout)" = kept

for disposition in - ''; do
    last="a closed pipe, with the trap '$disposition'"
    # shellcheck disable=SC2064
    (trap "$disposition" PIPE && exec "$fanjet_path" -e 'for (;;) try { print("line") } catch {}' 2>.stderr) | head -1 >.stdout
    last_status=$?
    exits 141
    holds test ! -s .stderr
done

last='a timer, with the other streams closed'
"$fanjet_path" -e 'setTimeout(print, 0, 1)' >.stdout <&- 2>&-
last_status=$?
prints 1

last='a timer, with the output closed'
"$fanjet_path" -e 'setTimeout(print, 0, 1)' >&- 2>.stderr
last_status=$?
exits 1 'cannot write the output: Bad file descriptor'

on_full_disk() {
    last="fanjet $* >/dev/full"
    "$fanjet_path" "$@" >/dev/full 2>.stderr
    last_status=$?
    exits 1 'cannot write the output: No space left'
}
on_full_disk -p 1
on_full_disk -e 'for (;;) try { console.log({}) } catch {}'
on_full_disk --module -e 'import { exit } from "fanjet:std"; print(1); exit(0)'
on_full_disk --help
on_full_disk --version
