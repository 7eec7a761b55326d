#!/usr/bin/env bash
# compare-nests.sh FANJET FIRST_SEED COUNT
# Runs generated loop nests in the interpreter and in each compiling mode, and fails if they differ,
# if a compilation is abandoned, or if the programs are not in fact entered by OSR.
set -euo pipefail

fanjet=$1 first=$2 end=$(($2 + $3))
here=$(dirname "$0")
batch=100
modes=("" "--jit-eager" "--jit-always" "--jit-eager --stress-deopt=17")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

run_nests() {
    "$fanjet" "$@" -I "$here/loop-nests.js" "$here/run-nests.js" "$seed" "$count"
}

fail() {
    echo "with flags '$mode', seeds $seed to $((seed + count - 1)): $1" >&2
    echo "to see a program: $fanjet -I $here/loop-nests.js $here/run-nests.js SEED" >&2
    exit 1
}

entries=0
for ((seed = first; seed < end; seed += batch)); do
    count=$((end - seed < batch ? end - seed : batch))
    mode=--no-jit
    run_nests --no-jit >"$scratch/expected" || fail "exit status $?"
    for mode in "${modes[@]}"; do
        read -ra flags <<<"$mode"
        run_nests --trace-osr --trace-deopt "${flags[@]}" >"$scratch/actual" 2>"$scratch/trace" ||
            fail "exit status $? after $(tail -n 1 "$scratch/actual"): $(tail -n 5 "$scratch/trace")"
        diff "$scratch/expected" "$scratch/actual" || fail "the results differ"
        if grep '^abandoned' "$scratch/trace"; then fail "a compilation was abandoned"; fi
        entries=$((entries + $(grep -c '^osr ' "$scratch/trace" || true)))
    done
done
((entries >= end - first)) || fail "only $entries entries by OSR"
echo "$((end - first)) programs agree in ${#modes[@]} modes, with $entries entries by OSR"
