// api_limits_test.c: the interrupt, the memory limit and the stack limit hold, whatever a script
// does, and the runtime works again afterwards.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#include "base/poison.h"
#include "host.h"

#define FOR_EACH_TEXT(item, list) for (const char *const *item = list; *item; item++)

static bool works(fj_context *cx) {
    fj_value result = eval(cx, "[3, 1, 2].map(n => ({ n })).sort((a, b) => a.n - b.n)[0].n");
    return strcmp(shown(cx, result), "1") == 0;
}

// Runs `code` inside everything that could see it fail, and then the jobs that it leaves.
static bool ends(fj_context *cx, const char *code, fj_failure failure) {
    char text[1024];
    snprintf(text, sizeof text,
             "var seen = ''; (async () => { try { %s } catch (e) { seen += e; }"
             " finally { seen += ' finally'; } })().catch(() => seen += ' rejected')",
             code);
    bool has_failed = fj_is_exception(eval(cx, text)) || fj_is_exception(fj_run_jobs(cx));
    fj_failure kind = fj_failure_kind(cx);
    fj_catch(cx);
    fj_cancel_interrupt(fj_context_runtime(cx));
    fj_discard_jobs(fj_context_runtime(cx));
    const char *seen = shown(cx, fj_get(cx, fj_global(cx), "seen"));
    if (!has_failed || kind != failure || *seen)
        print_error("%s\n  ended as %d, and saw '%s'\n", code, has_failed ? (int)kind : -1, seen);
    else if (!works(cx))
        print_error("%s\n  left the runtime unusable\n", code);
    else
        return true;
    return false;
}

// Interrupts -------------------------------------------------------------------------------------

static fj_runtime *volatile timed_runtime;

// NOLINTNEXTLINE(bugprone-signal-handler): it is one atomic store
static void on_timer(int signal) { fj_interrupt(timed_runtime); }

// The timer counts this process's own time, so a busy machine changes nothing.
static fj_value start_timer(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                            void *data) {
    timed_runtime = fj_context_runtime(cx);
    signal(SIGPROF, on_timer);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
    return fj_undefined();
}

#define DEEP "let deep = {}; for (let i = 0; i < 3e4; i++) deep = Object.create(deep);"
#define KEYS "const keys = Array.from({ length: 1e5 }, (_, i) => 'k' + i);"

// Each would run for far longer than the timer, from where it says go().
static const char *const long_work[] = {
    "go(); for (;;) {}",
    "go(); for (;;) try { for (;;) {} } catch {} finally { continue; }",
    "go(); (function f() { try { f(); } finally { f(); } })()",
    "const f = n => n ? f(n - 1) + f(n - 1) : 1; go(); f(60)",
    "const a = new Int32Array(1e5); go(); for (;;) for (let i = 0; i < a.length; i++) a[i] += 1",
    "go(); for (const x of (function* () { for (;;) yield; })()) {}",
    "go(); for (;;) await 0",
    "go(); await new Promise(resolve => { const p = { then: f => f(p) }; resolve(p); })",
    "go(); /(a+)+b/.test('a'.repeat(60))",
    "go(); /^(?:(?=(ā*))\\1|ā|āā)*b/u.test('ā'.repeat(90) + 'cb')",
    "const s = ' '.repeat(2e6) + 'xy'; go(); s.replace(/( +)\\1y/g, '')",
    "const s = 'a'.repeat(2e6); go(); /(?<=b.*)a/.test(s)",
    "const s = 'a'.repeat(4e6), t = s.slice(2e6) + 'b'; go(); for (;;) s.lastIndexOf(t)",
    "const s = 'a'.repeat(1e6), t = '$&'.repeat(1e6); go(); s.replaceAll('', t)",
    "const t = '$<'.repeat(1e7); go(); 'a'.replace(/(?<n>a)/, t)",
    "const a = Array.from({ length: 1e6 }, (_, i) => i * 7919 % 1000003); go(); a.sort()",
    "const a = Array.from({ length: 1e6 }, (_, i) => i * 7919 % 1000003); go(); a.sort(Math.min)",
    ("const s = 'a'.repeat(2e7), a = Array.from({ length: 60 }, (_, i) => s.slice(i * 37 % 60));"
     "go(); a.sort()"),
    "const a = new Uint32Array(6e6).map((_, i) => Math.imul(i, 0x9e3779b1)); go(); a.sort()",
    "const n = 3n ** 300000n; go(); for (;;) n * n",
    "const a = Array(1e5).fill(3n ** 600000n); go(); a.sort()",
    "const a = Array(1e5).fill('a'.repeat(1e7) + 'b'); go(); a.indexOf('a'.repeat(1e7) + 'c')",
    "const a = Array(1e5).fill('a'.repeat(1e7) + 'b'); go(); a.includes('a'.repeat(1e7) + 'c')",
    "const a = Array(1e5).fill('1'.repeat(1e7)); go(); Math.max(...a)",
    "const a = Array(1e5).fill('1'.repeat(1e7)); go(); Float64Array.from(a)",
    "const a = Array(1e5).fill('1'.repeat(1e7)); go(); new Float64Array(1e5).set(a)",
    "const a = Array(1e6).fill(1n << 1000000n); go(); new Set(a)",
    "go(); [].indexOf.call({ length: 2 ** 53 }, 1)",
    "go(); [].lastIndexOf.call({ length: 2 ** 53 }, 1)",
    "go(); [].includes.call({ length: 2 ** 53 }, 1)",
    "go(); [].forEach.call({ length: 2 ** 53 }, Object)",
    "go(); [].reverse.call({ length: 2 ** 53 })",
    "go(); [].copyWithin.call({ length: 2 ** 53 }, 0, 1)",
    "go(); [].shift.call({ length: 2 ** 53 })",
    "go(); [].sort.call({ length: 2 ** 53 })",
    "go(); [].join.call({ length: 2 ** 53 }, '')",
    "go(); [].flat.call({ length: 2 ** 53 })",
    "go(); [].slice.call({ length: 2 ** 32 - 1 })",
    "go(); [].concat({ length: 2 ** 32 - 1, [Symbol.isConcatSpreadable]: true })",
    "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; go(); a.flat(Infinity)",
    "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; go(); JSON.stringify(a)",
    "go(); JSON.stringify({}, Object.assign([], { length: 2 ** 32 - 1 }))",
    "go(); String.raw({ raw: new Proxy({}, { get: (_, k) => k == 'length' ? 2 ** 53 : '' }) })",
    "go(); Array(2 ** 32 - 1).keys().drop(Infinity).next()",
    "go(); new Set(Array(2 ** 32 - 1))",
    "const p = new Proxy({}, { getPrototypeOf: () => p }); go(); p instanceof Array",
    (DEEP "deep.length = 1e6; go(); Math.max.apply(null, deep)"),
    (DEEP KEYS "go(); JSON.stringify(deep, keys)"),
    (DEEP KEYS "const all = Object.groupBy(keys, k => k); go(); Object.assign(deep, all)"),
    (DEEP "const a = Array(1e5).fill(Object.setPrototypeOf([], deep)); go(); [].concat(...a)"),
    "const a = Array(1e4).fill(Array(4e6)); go(); Object.assign({}, ...a)",
    "const a = Array(1e4).fill(' '.repeat(1e7)); go(); BigInt64Array.of(...a)",
    "const text = 'x = [x, 1];'.repeat(1e6); go(); Function(text)",
    "const text = `[${'{\"a\":1.5},'.repeat(2e6)}0]`; go(); JSON.parse(text)",
    NULL,
};

static void an_interrupt_ends_any_work(void **state) {
    int failures = 0;
    FOR_EACH_TEXT (code, long_work) {
        for (unsigned flags = 0; flags <= FJ_NO_JIT; flags += FJ_NO_JIT) {
            if (flags && !strstr(*code, "for (") && !strchr(*code, '/'))
                continue;
            fj_context *cx = fj_context_new(fj_runtime_new_with(flags));
            add_function(cx, "go", start_timer, NULL);
            failures += !ends(cx, *code, FJ_INTERRUPTED);
            fj_runtime_free(fj_context_runtime(cx));
        }
    }
    assert_int_equal(failures, 0);
}

HOST_TEST(an_interrupted_sort_loses_no_element) {
    add_function(cx, "go", start_timer, NULL);
    eval(cx,
         "var a = new Float32Array(4e6).map((_, i) => Math.imul(i, 0x9e3779b1));"
         "var sum = () => new Int32Array(a.buffer).reduce((s, n) => s + n | 0), before = sum()");
    assert_true(ends(cx, "go(); a.sort()", FJ_INTERRUPTED));
    assert_evals(cx, "sum() === before", "true");
}

HOST_TEST(an_interrupt_waits_for_the_next_code_unless_it_is_withdrawn) {
    fj_interrupt(runtime);
    assert_throws(cx, eval(cx, "1"), "interrupted");
    assert_evals(cx, "2", "2");
    fj_interrupt(runtime);
    fj_cancel_interrupt(runtime);
    assert_evals(cx, "3", "3");
}

static fj_value swallow(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                        void *data) {
    fj_call(cx, argv[0], self, 0, NULL);
    fj_catch(cx);
    fj_cancel_interrupt(fj_context_runtime(cx));
    return fj_undefined();
}

static fj_value spin(fj_context *cx, fj_value self, size_t argc, const fj_value *argv, void *data) {
    while (!fj_is_exception(fj_check_interrupt(cx))) {
    }
    return fj_exception();
}

HOST_TEST(a_native_function_cannot_hide_the_end) {
    add_function(cx, "go", start_timer, NULL);
    add_function(cx, "swallow", swallow, NULL);
    add_function(cx, "spin", spin, NULL);
    assert_true(ends(cx, "go(); swallow(spin)", FJ_INTERRUPTED));
    fj_set_memory_limit(runtime, 4 << 20);
    assert_true(ends(cx, "swallow(() => new ArrayBuffer(1e7))", FJ_OUT_OF_MEMORY));
}

HOST_TEST(an_async_generator_that_was_stopped_has_ended) {
    fj_set_memory_limit(runtime, 4 << 20);
    add_function(cx, "go", start_timer, NULL);
    eval(cx, "var wake, waiting = (async function* () { yield new Promise(f => wake = f); })();"
             "var first = waiting.next(), it");
    static const char *const stopped[] = {
        "it = (async function* () { go(); for (;;); })(); it.next()",
        "it = (async function* () { await 0; go(); for (;;); })(); it.next(); it.next()",
        "it = (async function* () { await 0; new ArrayBuffer(1e7); })(); it.next()", NULL};
    FOR_EACH_TEXT (text, stopped) {
        assert_true(fj_is_exception(eval(cx, *text)) || fj_is_exception(fj_run_jobs(cx)));
        fj_catch(cx);
        assert_gives(cx, awaited(cx, eval(cx, "it.next().then(r => r.done)")), "true");
    }
    assert_gives(cx, awaited(cx, eval(cx, "waiting.next(); wake(7); first.then(r => r.value)")),
                 "7");
}

HOST_TEST(a_module_that_was_stopped_cannot_be_imported) {
    fj_set_memory_limit(runtime, 4 << 20);
    add_function(cx, "go", start_timer, NULL);
    static const char *const modules[] = {"go(); for (;;);", "new ArrayBuffer(1e7)", NULL};
    FOR_EACH_TEXT (text, modules) {
        fj_define_module(cx, *text, fj_source(cx, *text, FJ_STRLEN, "inner"));
        fj_import(cx, *text);
        assert_true(fj_is_exception(fj_run_jobs(cx)));
        char outer[64];
        snprintf(outer, sizeof outer, "import '%s'", *text);
        fj_value again[] = {fj_run_module(cx, fj_source(cx, outer, FJ_STRLEN, "outer")),
                            fj_import(cx, *text)};
        for (int i = 0; i < 2; i++)
            assert_non_null(strstr(shown(cx, awaited(cx, again[i])), "was stopped"));
    }
}

// Memory -----------------------------------------------------------------------------------------

static const char *const endless_growth[] = {
    "for (const a = []; ; ) a.push(1.5)",
    "for (const a = []; ; ) a.push([a.length])",
    "for (let list = null; ; ) list = { list }",
    "for (let s = '', i = 0; ; ) s += i++",
    "for (let s = 'ab'; ; ) s = (s + s).toUpperCase()",
    "for (let m = new Map, i = 0; ; i++) m.set(i, i)",
    "for (let o = {}, i = 0; ; i++) o['k' + i] = i",
    "for (let a = [], i = 0; ; i++) a.push({ ['k' + i]: i })",
    "for (let a = [], i = 0; ; i++) a.push(Symbol.for(i))",
    "for (const a = []; ; ) a.push(new ArrayBuffer(1e5))",
    "for (const a = []; ; ) a.push(new SharedArrayBuffer(1e5))",
    "for (const b = new ArrayBuffer(0, { maxByteLength: 2e9 }); ; ) b.resize(b.byteLength + 1e6)",
    "for (let a = [], n = 1n << 500000n; ; ) a.push(n * n)",
    "for (let a = [], i = 0; ; i++) a.push(Function('return ' + i))",
    "for (let a = [], i = 0; ; i++) a.push(RegExp('a' + i)), a[i].test('a')",
    "for (;;) Promise.resolve().then(Object)",
    "for (;;) new WeakRef({})",
    "eval('[' + 'a.b,'.repeat(5e5) + ']')",
    "JSON.parse('[' + '[],'.repeat(1e6) + '0]')",
    "/^(?:a|(b))*c/.test('ab'.repeat(1e6) + 'xc')",
    "'x'.repeat(1e8).toUpperCase()",
    "Array(1e7).fill(0)",
    NULL,
};

HOST_TEST(growth_stops_at_the_memory_limit) {
    enum { LIMIT = 6 << 20 };
    int failures = 0;
    fj_set_memory_limit(runtime, LIMIT);
    FOR_EACH_TEXT (code, endless_growth) {
        failures += !ends(cx, *code, FJ_OUT_OF_MEMORY);
        assert_in_range(fj_memory_used(runtime), 0, LIMIT);
        collect(runtime);
    }
    assert_int_equal(failures, 0);
    assert_in_range(fj_memory_used(runtime), 0, LIMIT / 2);
}

HOST_TEST(garbage_does_not_count) {
    fj_set_memory_limit(runtime, (POISONS_MEMORY ? 6 : 4) << 20); // arenas then leave gaps
    assert_evals(cx,
                 "const live = Array.from({ length: 2e4 }, (_, i) => [i]);"
                 "for (let i = 0; i < 3e5; i++) {"
                 "  live[i % 2e4] = [i];"
                 "  if (i % 1000 == 0) new ArrayBuffer(3e5), eval(`[${'1,'.repeat(1000)}]`);"
                 "} live[0]",
                 "280000");
}

HOST_TEST(a_full_runtime_can_still_let_go) {
    fj_set_memory_limit(runtime, 4 << 20);
    assert_throws(cx, eval(cx, "for (var all = null; ; ) all = { all }"), "out of memory");
    assert_evals(cx, "all = null", "null");
    collect(runtime);
    assert_evals(cx, "Array(2e5).fill(0).length", "200000");
}

// At some of these limits it is a table of atoms or shapes that cannot grow.
static void a_new_context_works_once_a_full_one_is_given_up(void **state) {
    for (size_t limit = 2 << 20; limit <= 7 << 20; limit += 1 << 19) {
        fj_runtime *runtime = fj_runtime_new();
        fj_set_memory_limit(runtime, limit);
        for (int round = 0; round < 2; round++) {
            fj_context *cx = fj_context_new(runtime);
            assert_true(cx && works(cx));
            assert_throws(cx, eval(cx, "for (var a = [], i = 0; ; i++) a.push({ ['k' + i]: i })"),
                          "out of memory");
            fj_context_free(cx);
        }
        fj_runtime_free(runtime);
    }
}

HOST_TEST(the_hosts_own_memory_can_count) {
    fj_set_memory_limit(runtime, 4 << 20);
    assert_true(fj_charge_memory(cx, 3 << 20));
    assert_false(fj_charge_memory(cx, 1 << 20));
    assert_int_equal(fj_failure_kind(cx), FJ_OUT_OF_MEMORY);
    fj_refund_memory(runtime, 3 << 20);
    assert_true(fj_charge_memory(cx, 1 << 20));
    fj_refund_memory(runtime, 1 << 20);
}

HOST_TEST(bigints_have_a_limit_of_their_own) {
    assert_evals(cx, "1n << 1048576n", "throws RangeError: Maximum BigInt size exceeded");
    fj_set_bigint_limit(runtime, 1 << 21);
    assert_evals(cx, "(1n << 1048576n) >> 1048575n", "2");
}

// Stack ------------------------------------------------------------------------------------------

// `nest(f, x)` applies f to x many times over, and `deep(open, close)` nests text.
static const char *const deep_recursion[] = {
    "(function f() { f(); })()",
    "(function f(...a) { f(...a, ...Array(1000)); })()",
    "new (class A { x = new A; })",
    "(function* g() { yield* g(); })().next()",
    "({ get x() { return this.x; } }).x",
    "({ toString() { return `${this}`; } }) + ''",
    "(function f() { [1, 2].sort(f); })()",
    "(function f() { 'a'.replace(/a/, f); })()",
    "(function f() { eval('f()'); })()",
    ("const n = (1n << 596000n) / 7n, d = n >> 298000n;"
     "(function f() { try { f(); } catch (e) { n / d; throw e; } })()"),
    "(function f() { (0.1).toString(3); new Date().toString(); /\\p{L}/iu.test('a'); f(); })()",
    "(function f() { callBack(f); })()",
    "JSON.stringify(nest(a => [a]))",
    "JSON.stringify(nest(a => ({ a })))",
    "JSON.stringify({ toJSON() { return [this]; } })",
    "JSON.parse(deep('[', ']'))",
    "JSON.parse(deep('{\"a\":', '}'))",
    "JSON.parse('[1, 2]', function (k, v) { if (k == 0) this[1] = nest(a => [a]); return v; })",
    "nest(a => [a]).flat(Infinity)",
    "nest(a => [a]).join()",
    "nest(a => [a]).toLocaleString()",
    "const e = Error(); e.name = e; e.toString()",
    "nest(f => Object.defineProperty(f.bind(), 'name', { value: '' }), Object)()",
    "new (nest(f => Object.defineProperty(f.bind(), 'name', { value: '' }), Object))",
    "nest(i => i.map(Object), [1].values()).next()",
    "nest(i => i.take(1), [1].values()).return()",
    "nest(i => Iterator.concat(i), [1].values()).next()",
    "const f = Function.call; f.apply(f, Array(5e4).fill(f))",
    "const a = [Reflect.apply, null]; a[2] = a; Reflect.apply(...a)",
    "proxies({}).x",
    "proxies({}).x = 1",
    "'x' in proxies({})",
    "delete proxies({}).x",
    "Object.keys(proxies({}))",
    "Object.getPrototypeOf(proxies({}))",
    "Object.setPrototypeOf(proxies({}), null)",
    "Object.isExtensible(proxies({}))",
    "Object.preventExtensions(proxies({}))",
    "Object.defineProperty(proxies({}), 'x', {})",
    "Object.getOwnPropertyDescriptor(proxies({}), 'x')",
    "proxies(Object)()",
    "new (proxies(Object))",
    "nest(handler => new Proxy({}, handler), {}).x",
    "const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); o.x",
    "const r = /a/; r.exec = r.test; r.test('a')",
    "const o = { [Symbol.split]: s => s.split(o) }; ''.split(o)",
    "RegExp(deep('(', ')'))",
    "RegExp(deep('(?<=', ')'))",
    "RegExp(deep('[', ']'), 'v')",
    "eval(deep('(', ')'))",
    "eval(deep('[', ']') + ' = 0')",
    "eval(deep('{', '}'))",
    "eval(deep('-', ' ').replaceAll('-', '- '))",
    "eval(deep('x => ', ''))",
    "eval(deep('new ', ''))",
    "eval(deep('x = ', ''))",
    "eval(deep('x ? 0 : ', ''))",
    "eval(deep('if (x) ', ''))",
    "eval(deep('`${', '}`'))",
    "eval(deep('function f() {', '}'))",
    "eval(deep('(class extends ', ' {})'))",
    "eval('let ' + deep('{ a: ', '}').replace('0', 'b') + ' = 0')",
    NULL,
};

// These go as deep, and may either work or overflow.
static const char *const long_chains[] = {
    "nest(s => 'a' + s + 'b', '').indexOf('c')",
    "nest(Object.create, {}).x",
    "for (const key in nest(Object.create, {}));",
    "Array.isArray(proxies([]))",
    "({}) instanceof nest(f => Object.defineProperty(f.bind(), 'name', { value: '' }), Object)",
    "eval('var o = { f() { return o; } }; ' + deep('', '.f()').replace('0', 'o'))",
    "eval(deep('', ' + 1'))",
    "eval(deep('', ' || 1'))",
    "eval(deep('', '?.a').replace('0', 'null'))",
    "eval(deep('if (0); else ', ''))",
    "RegExp(deep('a|', '')).test('b')",
    "RegExp(deep('(?:', ')*').replace(/.{400}(.*).{200}/, '0')).test('00')",
    "nest(p => p.then(), Promise.resolve())",
    NULL,
};

static fj_value call_back(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                          void *data) {
    return fj_call(cx, argv[0], self, 0, NULL);
}

static void recurse_every_way(fj_context *cx) {
    add_function(cx, "callBack", call_back, NULL);
    eval(cx, "var nest = (f, x) => { for (let i = 0; i < 8000; i++) x = f(x); return x; };"
             "var deep = (open, close) => open.repeat(8000) + 0 + close.repeat(8000);"
             "var proxies = target => nest(p => new Proxy(p, {}), target);");
    FOR_EACH_TEXT (code, deep_recursion) {
        char text[512];
        snprintf(text, sizeof text, "try { %s; 'finished' } catch (e) { `${e}` }", *code);
        const char *outcome = shown(cx, eval(cx, text));
        if (!strstr(outcome, "Maximum call stack") && !strstr(outcome, "too deep"))
            fail_msg("%s\n%s", *code, outcome);
    }
    FOR_EACH_TEXT (code, long_chains) {
        const char *outcome = fj_is_exception(eval(cx, *code)) ? shown(cx, fj_catch(cx)) : NULL;
        if (outcome && !strstr(outcome, "Maximum call stack") && !strstr(outcome, "too deep"))
            fail_msg("%s\n%s", *code, outcome);
    }
    assert_succeeds(fj_run_jobs(cx));
    assert_true(works(cx));
}

HOST_TEST(the_stack_limit_bounds_the_depth) {
    static const char depth[] = "(function f() { try { return f() + 1; } catch { return 0; } })()";
    int32_t shallow, deep;
    fj_set_stack_limit(runtime, 128 << 10);
    fj_to_int32(cx, eval(cx, depth), &shallow);
    fj_set_stack_limit(runtime, 2 << 20);
    fj_to_int32(cx, eval(cx, depth), &deep);
    assert_in_range(shallow, 50, deep / 8);
}

static fj_context *fiber_cx;

static void run_fiber(void) {
    fj_value held = eval(fiber_cx, "['on the fiber']");
    recurse_every_way(fiber_cx);
    fj_collect_garbage(fj_context_runtime(fiber_cx));
    assert_gives(fiber_cx, held, "on the fiber");
}

// The fiber's stack lies above pages that cannot be touched, so going past its end is a crash.
HOST_TEST(no_recursion_passes_the_end_of_a_small_stack) {
    enum { GUARD = 1 << 20, SIZE = 192 << 10 };
    if (POISONS_MEMORY) // AddressSanitizer cannot follow a longjmp on a stack that it does not know
        skip();
    char *pages = mmap(NULL, GUARD + SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + GUARD, SIZE, PROT_READ | PROT_WRITE), 0);
    ucontext_t here, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = pages + GUARD, .ss_size = SIZE};
    fiber.uc_link = &here;
    makecontext(&fiber, run_fiber, 0);
    fiber_cx = cx;
    fj_set_stack(runtime, pages + GUARD, SIZE);
    swapcontext(&here, &fiber);
    fj_set_stack(runtime, NULL, 0);
    munmap(pages, GUARD + SIZE);
    assert_true(works(cx));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_ends_any_work),
        LISTED(an_interrupted_sort_loses_no_element),
        LISTED(an_interrupt_waits_for_the_next_code_unless_it_is_withdrawn),
        LISTED(a_native_function_cannot_hide_the_end),
        LISTED(an_async_generator_that_was_stopped_has_ended),
        LISTED(a_module_that_was_stopped_cannot_be_imported),
        LISTED(growth_stops_at_the_memory_limit),
        LISTED(garbage_does_not_count),
        LISTED(a_full_runtime_can_still_let_go),
        cmocka_unit_test(a_new_context_works_once_a_full_one_is_given_up),
        LISTED(the_hosts_own_memory_can_count),
        LISTED(bigints_have_a_limit_of_their_own),
        LISTED(the_stack_limit_bounds_the_depth),
        LISTED(no_recursion_passes_the_end_of_a_small_stack),
    };
    cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
