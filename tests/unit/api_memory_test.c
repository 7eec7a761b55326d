// api_memory_test.c: classes, roots and buffers: what the host shares with the collector.
#include <stdlib.h>

#include "host.h"

typedef struct {
    fj_value contents;
    int *finalized;
} Box;

static void box_trace(fj_tracer *tracer, void *box) { fj_trace(tracer, ((Box *)box)->contents); }

static void box_finalize(fj_runtime *runtime, void *state) {
    const Box *box = state;
    if (box->finalized)
        ++*box->finalized;
}

static fj_value box_set(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                        void *box) {
    ((Box *)box)->contents = fj_arg(argc, argv, 0);
    return fj_undefined();
}

static fj_value box_get(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                        void *box) {
    return ((Box *)box)->contents;
}

static fj_value box_construct(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                              void *box) {
    ((Box *)box)->finalized = fj_context_data(cx);
    return argc ? box_set(cx, self, argc, argv, box) : fj_throw_type_error(cx, "empty");
}

static const fj_member box_members[] = {
    {"contents", .get = box_get, .set = box_set}, {"open", box_get}, {NULL}};
static const fj_class box_class = {"Box",       sizeof(Box), box_construct,
                                   box_members, box_trace,   box_finalize};
static const fj_class bare_class = {"Bare"};

HOST_TEST(a_native_class_acts_as_a_class) {
    set_global(cx, "Box", fj_constructor(cx, &box_class));
    set_global(cx, "bare", fj_instance(cx, &bare_class));
    assert_evals(cx, "var box = new Box(1); box.contents += 1; [box.open(), Box.name]", "2,Box");
    assert_evals(cx,
                 "class Big extends Box { #n = 5; n() { return this.#n + this.open(); } };"
                 "new Big(3).n()",
                 "8");
    assert_evals(cx, "Object.getOwnPropertyDescriptor(Box.prototype, 'contents').get.name",
                 "get contents");
    assert_evals(cx, "box.open.call(bare)", "throws TypeError: #<Bare> is not an instance of Box");
    assert_evals(cx, "Box(1)",
                 "throws TypeError: Class constructor Box cannot be invoked without 'new'");
    assert_evals(cx, "new Box", "throws TypeError: empty");
    assert_evals(cx, "new bare.constructor", "throws TypeError: Illegal constructor");
    assert_evals(cx, "var n = 0; for (let i = 0; i < 2e4; i++) n += new Big(1).contents; n",
                 "20000");
    assert_true(fj_is_instance(eval(cx, "new Big(1)"), &box_class));
    assert_null(fj_state(cx, eval(cx, "Object.create(box)"), &box_class));
    assert_int_equal((uintptr_t)fj_state(cx, eval(cx, "box"), &box_class) % _Alignof(max_align_t),
                     0);
    assert_gives(cx, fj_instance_of(cx, fj_instance(cx, &box_class), eval(cx, "Box")), "true");
}

HOST_TEST(an_old_instance_keeps_young_values) {
    set_global(cx, "Box", fj_constructor(cx, &box_class));
    eval(cx, "var boxes = Array.from({ length: 100 }, () => new Box(0))");
    for (int round = 0; round < 2; round++) {
        fj_collect_garbage(runtime);
        assert_evals(cx,
                     "var wrong = 0;"
                     "for (let round = 0; round < 5; round++) {"
                     "  boxes.forEach((box, i) => { box.contents = [i + round]; });"
                     "  for (let i = 0; i < 1e5; i++) globalThis.garbage = [-1];"
                     "  boxes.forEach((box, i) => { wrong += box.contents[0] !== i + round; });"
                     "} wrong",
                     "0");
    }
}

static void each_instance_is_finalized_once(void **state) {
    int finalized = 0;
    fj_runtime *runtime = fj_runtime_new();
    fj_context *cx = fj_context_new(runtime);
    fj_set_context_data(cx, &finalized);
    set_global(cx, "Box", fj_constructor(cx, &box_class));
    eval(cx,
         "var kept = new Box(0); try { new Box; } catch {}"
         "for (let i = 0; i < 998; i++) { const cycle = new Box(0); cycle.contents = [cycle]; }");
    collect(runtime);
    assert_in_range(finalized, 980, 999);
    fj_runtime_free(runtime);
    assert_int_equal(finalized, 1000);
}

HOST_TEST(a_closure_keeps_its_state) {
    fj_value instance = fj_instance(cx, &box_class);
    ((Box *)fj_state(cx, instance, &box_class))->contents = eval(cx, "['held']");
    set_global(cx, "peek", fj_closure(cx, "peek", box_get, instance));
    collect(runtime);
    assert_evals(cx, "for (let i = 0; i < 1e5; i++) globalThis.garbage = [i]; peek()", "held");
    assert_true(fj_is_exception(fj_closure(cx, "peek", box_get, fj_object(cx))));
}

HOST_TEST(roots_keep_values_until_they_are_freed) {
    enum { COUNT = 1000 };
    static fj_root *roots[COUNT];
    static int finalized;
    for (int i = 0; i < COUNT; i++) {
        fj_value instance = fj_instance(cx, &box_class);
        *(Box *)fj_state(cx, instance, &box_class) = (Box){fj_number(i), &finalized};
        roots[i] = fj_root_new(cx, instance);
        eval(cx, "new Array(1000).fill(0)");
    }
    collect(runtime);
    assert_int_equal(finalized, 0);
    assert_gives(cx, fj_get(cx, fj_root_value(roots[7]), "contents"), "7");
    for (int i = 0; i < COUNT; i++)
        fj_root_free(roots[i]);
    collect(runtime);
    assert_in_range(finalized, COUNT - 20, COUNT);
}

static void count_release(void *count) { ++*(int *)count; }

HOST_TEST(a_typed_array_works_on_the_hosts_memory) {
    double samples[4] = {1, 2, 3, 4};
    int released = 0;
    fj_value buffer = fj_wrap_buffer(cx, samples, sizeof samples, count_release, &released);
    fj_value view = fj_typed_array(cx, FJ_FLOAT64, buffer, 8, 3);
    set_global(cx, "view", view);
    assert_evals(cx,
                 "function bump() { for (let i = 0; i < view.length; i++) view[i]++; }"
                 "for (let i = 0; i < 5000; i++) bump(); view",
                 "5002,5003,5004");
    assert_true(samples[0] == 1 && samples[3] == 5004);
    size_t size;
    assert_ptr_equal(fj_bytes(cx, view, &size), samples + 1);
    assert_int_equal(size, 24);
    assert_int_equal(fj_element_of(view), FJ_FLOAT64);
    assert_int_equal(fj_element_of(buffer), FJ_NOT_TYPED);
    assert_true(fj_is_exception(fj_typed_array(cx, FJ_FLOAT64, buffer, 4, 1)));
    assert_true(fj_is_exception(fj_typed_array(cx, FJ_FLOAT64, buffer, 8, 4)));
    assert_true(fj_is_exception(fj_typed_array(cx, FJ_FLOAT64, buffer, 8, SIZE_MAX / 4)));
    assert_succeeds(fj_detach_buffer(cx, buffer));
    assert_int_equal(released, 1);
    assert_evals(cx, "bump(); view.length", "0");
    assert_true(
        fj_is_exception(fj_wrap_buffer(cx, (char *)samples + 1, 1, count_release, &released)));
    assert_int_equal(released, 2);
}

HOST_TEST(a_script_cannot_carry_the_hosts_memory_off) {
    for (size_t size = 8; size <= 1 << 15; size *= 64) {
        char *bytes = calloc(size, 1);
        fj_value buffer = fj_wrap_buffer(cx, bytes, size, free, bytes);
        set_global(cx, "buffer", buffer);
        bytes[0] = 7;
        assert_evals(cx, "var moved = new Uint8Array(buffer.transfer()); moved[0]++", "7");
        assert_int_equal(bytes[0], 7);
        assert_succeeds(fj_detach_buffer(cx, buffer));
    }
}

HOST_TEST(bytes_come_from_any_buffer_or_view) {
    size_t size;
    assert_memory_equal(fj_bytes(cx, fj_buffer(cx, "abc", 3), &size), "abc", 3);
    assert_memory_equal(fj_bytes(cx, eval(cx, "Uint16Array.of(0x6261, 0x6463)"), &size), "abcd", 4);
    assert_int_equal(size, 4);
    assert_non_null(fj_bytes(cx, eval(cx, "new DataView(new SharedArrayBuffer(9), 2)"), &size));
    assert_int_equal(size, 7);
    assert_non_null(fj_bytes(cx, fj_wrap_buffer(cx, NULL, 0, NULL, NULL), &size));
    assert_null(fj_bytes(cx, eval(cx, "[1]"), &size));
}

// Each resize visits the buffer's views, the dead ones too. They are too few to fill the heap.
HOST_TEST(resizing_brings_on_the_collection_of_dead_views) {
    assert_succeeds(eval(cx, "var buffer = new ArrayBuffer(8, { maxByteLength: 16 });"
                             "for (let i = 0; i < 2000; i++) new DataView(buffer);"));
    size_t with_views = fj_memory_used(runtime);
    assert_succeeds(eval(cx, "for (let i = 0; i < 400; i++) buffer.resize(i % 16);"));
    assert_true(fj_memory_used(runtime) < with_views);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LISTED(a_native_class_acts_as_a_class),
        LISTED(an_old_instance_keeps_young_values),
        cmocka_unit_test(each_instance_is_finalized_once),
        LISTED(a_closure_keeps_its_state),
        LISTED(roots_keep_values_until_they_are_freed),
        LISTED(a_typed_array_works_on_the_hosts_memory),
        LISTED(a_script_cannot_carry_the_hosts_memory_off),
        LISTED(bytes_come_from_any_buffer_or_view),
        LISTED(resizing_brings_on_the_collection_of_dead_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
