// api_running_test.c: contexts, sources, modules and jobs, and the host's control over them.
#include "host.h"

static fj_value source(fj_context *cx, const char *text) {
    return fj_source(cx, text, FJ_STRLEN, "main.js");
}

HOST_TEST(contexts_have_their_own_globals) {
    fj_context *other = fj_context_new(runtime);
    eval(other, "var who = 'other'");
    assert_evals(cx, "[typeof who, typeof print, typeof console]", "undefined,undefined,undefined");
    set_global(cx, "ask", eval(other, "() => who"));
    fj_context_free(other);
    collect(runtime);
    assert_evals(cx, "ask()", "other");
    assert_null(fj_context_new(NULL));
    assert_gives(cx, fj_eval(cx, NULL, 0, NULL), "undefined");
}

HOST_TEST(code_is_compiled_once_for_many_contexts) {
    fj_value script = fj_compile_script(
        cx, source(cx, "const tag = s => s; class A { #a = 1; static has = o => #a in o; }"
                       "let n = 0; for (let i = 0; i < 1e4; i++) n += /a/.test('a') + step;"
                       "[n, tag`` instanceof Array, [] instanceof Array, /a/ instanceof RegExp,"
                       " A.has(new A)].join()"));
    fj_value module = fj_compile_module(cx, source(cx, "export let n = 0; n += step;"));
    for (int step = 1; step <= 2; step++) {
        fj_context *other = fj_context_new(runtime);
        set_global(other, "step", fj_number(step));
        assert_gives(other, fj_run_script(other, script),
                     step == 1 ? "20000,true,true,true,true" : "30000,true,true,true,true");
        assert_gives(other, fj_get(other, awaited(other, fj_run_module(other, module)), "n"),
                     step == 1 ? "1" : "2");
        fj_context_free(other);
    }
    assert_true(fj_is_exception(fj_compile_script(cx, source(cx, "export {}"))));
    assert_throws(cx, fj_run_script(cx, fj_number(1)), "TypeError: 1 is not a source");
}

HOST_TEST(modules_are_written_in_c) {
    fj_value exports = fj_set(cx, fj_object(cx), "answer", fj_number(42));
    fj_define_module(cx, "host", fj_native_module(cx, fj_set(cx, exports, "default", fj_null())));
    fj_define_module(cx, "again", source(cx, "export * from 'host'"));
    fj_define_module(cx, "data", source(cx, "[1, 2]"));
    fj_value main =
        fj_run_module(cx, source(cx, "import nothing from 'host'; import { answer } from 'again';"
                                     "import data from 'data' with { type: 'json' };"
                                     "export default `${nothing} ${answer} ${data}`"));
    assert_gives(cx, fj_get(cx, awaited(cx, main), "default"), "null 42 1,2");
    assert_gives(cx, fj_keys(cx, awaited(cx, fj_import(cx, "host"))), "answer,default");
    assert_throws(cx, awaited(cx, eval(cx, "import('host', { with: { type: 'json' } })")),
                  "TypeError: Module 'host' is not JSON");
    assert_throws(cx, awaited(cx, fj_import(cx, "/etc/passwd")),
                  "TypeError: Cannot import '/etc/passwd': the host loads no modules");
}

static fj_value load_later(fj_context *cx, const char *name, void *requests) {
    fj_value promise = fj_promise(cx);
    fj_set(cx, *(fj_value *)requests, name, promise);
    return promise;
}

HOST_TEST(a_loader_may_answer_later) {
    fj_value requests = fj_object(cx);
    fj_set_module_loader(runtime, &(fj_module_loader){.load = load_later, .data = &requests});
    fj_value main =
        fj_run_module(cx, source(cx, "import a from 'a'; import b from 'b'; export default a + b"));
    assert_gives(cx, awaited(cx, main), "pending");
    fj_resolve(cx, fj_get(cx, requests, "b"), source(cx, "export default 'b'"));
    assert_gives(cx, awaited(cx, main), "pending");
    fj_resolve(cx, fj_get(cx, requests, "a"), source(cx, "export { default } from 'b'"));
    assert_gives(cx, fj_get(cx, awaited(cx, main), "default"), "bb");

    fj_value lost = fj_import(cx, "lost"), wrong = fj_import(cx, "wrong");
    fj_reject(cx, fj_get(cx, requests, "lost"), fj_number(404));
    fj_resolve(cx, fj_get(cx, requests, "wrong"), fj_number(1));
    assert_throws(cx, awaited(cx, lost), "404");
    assert_throws(cx, awaited(cx, wrong), "TypeError: 1 is not a source");
}

static fj_value interrupt(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                          void *data) {
    fj_interrupt(fj_context_runtime(cx));
    return fj_undefined();
}

HOST_TEST(a_module_may_finish_after_its_importer_was_interrupted) {
    add_function(cx, "interrupt", interrupt, NULL);
    fj_define_module(cx, "slow", source(cx, "await 0; export default 'done'"));
    fj_define_module(cx, "stuck", source(cx, "interrupt(); for (;;);"));
    fj_define_module(cx, "both", source(cx, "import 'slow'; import 'stuck'"));
    assert_throws(cx, awaited(cx, fj_import(cx, "both")), "interrupted");
    assert_gives(cx, fj_get(cx, awaited(cx, fj_import(cx, "slow")), "default"), "done");
    assert_throws(cx, awaited(cx, fj_import(cx, "both")),
                  "TypeError: Module 'both' was stopped before it had finished");
}

HOST_TEST(the_host_settles_a_promise_once) {
    fj_value inner = fj_promise(cx), outer = fj_resolve(cx, fj_promise(cx), inner);
    fj_value doubled = fj_then(cx, outer, eval(cx, "n => 2 * n"), fj_undefined());
    fj_reject(cx, outer, fj_null());
    assert_gives(cx, awaited(cx, doubled), "pending");
    fj_resolve(cx, fj_resolve(cx, inner, fj_number(4)), fj_number(5));
    assert_gives(cx, awaited(cx, doubled), "8");
    assert_gives(cx, awaited(cx, fj_resolve(cx, eval(cx, "new Promise(() => {})"), outer)),
                 "pending");
}

HOST_TEST(a_job_that_throws_leaves_the_rest) {
    fj_enqueue_job(cx, eval(cx, "() => { throw 'first'; }"));
    fj_enqueue_job(cx, eval(cx, "var ran = 0; () => ran++"));
    assert_throws(cx, fj_run_jobs(cx), "first");
    assert_succeeds(fj_run_jobs(cx));
    fj_enqueue_job(cx, eval(cx, "() => ran++"));
    fj_discard_jobs(runtime);
    assert_succeeds(fj_run_jobs(cx));
    assert_evals(cx, "ran", "1");
}

static fj_value note_rejection(fj_context *cx, fj_value promise, fj_value reason, void *list) {
    return fj_invoke(cx, *(fj_value *)list, "push", 1, &reason);
}

HOST_TEST(unhandled_rejections_reach_the_hook_once) {
    fj_value reasons = fj_array(cx, NULL, 0);
    fj_set_rejection_hook(runtime, note_rejection, &reasons);
    eval(cx,
         "Promise.reject('a'); (async () => { throw await 'b'; })();"
         "const late = Promise.reject('c'); Promise.resolve().then(() => late.catch(() => {}))");
    assert_succeeds(fj_run_jobs(cx));
    assert_succeeds(fj_run_jobs(cx));
    assert_gives(cx, reasons, "a,b");
}

HOST_TEST(an_asynchronous_wait_ends_in_a_later_turn) {
    fj_value wait =
        eval(cx, "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value");
    assert_true(fj_is_waiting(cx));
    while (fj_is_waiting(cx))
        assert_succeeds(fj_run_jobs(cx));
    assert_gives(cx, awaited(cx, wait), "timed-out");
}

HOST_TEST(eval_and_blocking_can_be_forbidden) {
    fj_allow_eval(cx, false);
    assert_evals(cx,
                 "[() => eval('1'), () => (0, eval)('1'), () => Function('1'),"
                 " () => (async function* () {}).constructor('1'), () => eval(1)]"
                 ".map(f => { try { return f(); } catch (e) { return e.name; } })",
                 "EvalError,EvalError,EvalError,EvalError,1");
    fj_allow_blocking(runtime, false);
    assert_evals(cx, "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
                 "throws TypeError: Atomics.wait cannot be called in this context");
}

static int64_t fixed_time(void *time) { return *(int64_t *)time; }
static int32_t india(int64_t time, void *data) { return 330 * 60 * 1000; }

HOST_TEST(the_host_supplies_time_and_chance) {
    int64_t time = 86400000;
    fj_set_clock(runtime, fixed_time, &time);
    fj_set_time_zone(runtime, india, NULL);
    assert_evals(cx, "Date.now()", "86400000");
    assert_evals(cx, "Date()", "Fri Jan 02 1970 05:30:00 GMT+0530");
    assert_evals(cx, "[+new Date(1970, 0, 1, 5, 30), Date.parse('1970-01-01T05:30')]", "0,0");
    time = INT64_MAX;
    assert_evals(cx, "new Date().getUTCFullYear()", "275760");
    fj_set_clock(runtime, NULL, NULL);
    assert_evals(cx, "Date.now() > 1e12 && Date.now() < 1e13", "true");

    const char *draws[3];
    for (int i = 0; i < 3; i++) {
        fj_set_random_seed(cx, i / 2);
        draws[i] = shown(cx, eval(cx, "[Math.random(), Math.random()]"));
    }
    assert_string_equal(draws[0], draws[1]);
    assert_string_not_equal(draws[0], draws[2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LISTED(contexts_have_their_own_globals),
        LISTED(code_is_compiled_once_for_many_contexts),
        LISTED(modules_are_written_in_c),
        LISTED(a_loader_may_answer_later),
        LISTED(a_module_may_finish_after_its_importer_was_interrupted),
        LISTED(the_host_settles_a_promise_once),
        LISTED(a_job_that_throws_leaves_the_rest),
        LISTED(unhandled_rejections_reach_the_hook_once),
        LISTED(an_asynchronous_wait_ends_in_a_later_turn),
        LISTED(eval_and_blocking_can_be_forbidden),
        LISTED(the_host_supplies_time_and_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
