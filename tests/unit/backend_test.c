// backend_test.c: hand-built and random graphs, compiled and run.
#include "jit/deopt/code.h"

#include "graph_evaluator.h"

static void assert_same_number(double actual, double expected) {
    if (!isnan(actual) || !isnan(expected))
        assert_int_equal(double_to_bits(actual), double_to_bits(expected));
}

static void assert_same_memory(const ProgramMemory *actual, const ProgramMemory *expected) {
    assert_int_equal(actual->calls, expected->calls);
    assert_memory_equal(actual->words, expected->words, sizeof actual->words);
    assert_memory_equal(actual->results, expected->results, sizeof actual->results);
    for (int i = 0; i < MEMORY_WORDS; i++)
        assert_same_number(actual->doubles[i], expected->doubles[i]);
}

// Returns whether the program ran to its end.
static bool check_program(Fixture *f, Value closure, uint64_t seed, uint32_t length) {
    ProgramMemory initial = {0}, memory;
    Value arguments[MOST_VARIABLES];
    for (uint32_t i = 0; i < MOST_VARIABLES; i++) {
        arguments[i] = from_int32((int32_t)((seed + i) * 7919 % 1000) - 300);
        initial.words[i % MEMORY_WORDS] = (seed + i) * 0x9E3779B97F4A7C15;
        initial.doubles[i % MEMORY_WORDS] = i * 1.25;
    }
    Graph *g = begin_graph(f, closure)->g;
    random_program(g, seed, length, &memory);
    double state[STATE_SIZE];
    memory = initial;
    bool finishes = evaluate(g, arguments, state);
    ProgramMemory expected = memory;

    memory = initial;
    install(f, g);
    Value result = call(f->cx, closure, VALUE_UNDEFINED, MOST_VARIABLES, arguments);
    assert_same_memory(&memory, &expected);
    assert_int_equal(result == VALUE_NULL, finishes);
    for (uint32_t i = 0; !finishes && i < STATE_SIZE; i++)
        assert_same_number(as_number(get_index(f->cx, result, i)), state[i]);
    return finishes;
}

static void check_programs(Fixture *f, uint64_t first_seed, uint32_t count) {
    Value closure = eval(f, "(function (a, b, c, d, e, f) { return [a, b, c, d, e, f]; })");
    uint32_t finished = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++)
        finished += check_program(f, closure, seed, 1 + seed % 24);
    assert_in_range(finished, count / 4, count - count / 50);
    assert_int_equal(as_closure(closure)->routine->compilations, (uint16_t)(count - finished));
}

static void random_programs_agree_with_their_definition(void **state) {
    check_programs(*state, 0, 2000);
}

static void so_they_do_without_optional_instructions(void **state) {
    Fixture *f = *state;
    f->backend->knows_features = true;
    check_programs(f, 1000000, 1000);
}

static void a_very_long_program_compiles(void **state) {
    Fixture *f = *state;
    check_program(f, eval(f, "(function (a, b, c, d, e, f) { return [a, b, c, d, e, f]; })"), 5,
                  3000);
}

enum { LIVE_VALUES = 5000, STEPS = 200000 };

static uint32_t factor_of(uint32_t step) { return step * 0x9E3779B2 + 0x12345; }
static uint32_t operand_of_step(uint32_t step) { return step * 7 % LIVE_VALUES; }

// Every kind of reference spans the steps: the back edge, a test of one bit, a guard and a
// constant.
//
//     do { if (x == 1) exit with the last value; if (x & 4) x = steps(x * 1.1) } while (--count)
static Code *compile_huge_loop(Fixture *f, Value closure, const uint32_t *values) {
    static const ExitSite site = {.reason = EXIT_WRONG_VALUE};
    Program *p = begin_graph(f, closure);
    Graph *g = p->g;
    Ref *live = ARENA_ARRAY(g->arena, Ref, LIVE_VALUES), base = graph_word(g, (uintptr_t)values);
    for (int32_t i = 0; i < LIVE_VALUES; i++)
        live[i] =
            with_rep(p, CHAIN(IR_Load, access_bits(MEMORY_INT32, 4 * i), base, NO_NODE), REP_INT32);
    Ref loop = CHAIN(IR_Loop, 0, NO_NODE);
    Ref count = add_phi(p, 0, 3, (Ref[]){loop, graph_int32(g, 6), NO_NODE});
    Ref x = add_phi(p, 0, 3, (Ref[]){loop, PURE(IR_WordToI32, parameter(p, 0)), NO_NODE});
    graph_append_input(g, g->end, loop);
    CHAIN(IR_DeoptUnless, (uintptr_t)&site, state_with(p, live[LIVE_VALUES - 1]),
          PURE(IR_I32Equal, PURE(IR_I32Equal, x, graph_int32(g, 1)), graph_int32(g, 0)));
    Ref branch = CHAIN(IR_Branch, HINT_NONE,
                       PURE(IR_I32Equal, PURE(IR_I32And, x, graph_int32(g, 4)), graph_int32(g, 4)));
    Ref y = PURE(IR_F64Truncate, PURE(IR_F64Mul, PURE(IR_U32ToF64, x), graph_float64(g, 1.1)));
    for (uint32_t i = 0; i < STEPS; i++)
        y = PURE(IR_I32Xor, PURE(IR_I32Mul, y, graph_int32(g, (int32_t)factor_of(i))),
                 live[operand_of_step(i)]);
    p->path.chain = GRAPH_ADD(g, IR_Merge, 0, GRAPH_ADD(g, IR_IfTrue, 0, branch),
                              GRAPH_ADD(g, IR_IfFalse, 0, branch));
    y = add_phi(p, 0, 3, (Ref[]){p->path.chain, y, x});
    Ref rest = PURE(IR_I32Sub, count, graph_int32(g, 1));
    branch = CHAIN(IR_Branch, HINT_NONE, PURE(IR_I32Less, graph_int32(g, 0), rest));
    graph_set_input(g, loop, 1, CHAIN(IR_IfTrue, 0));
    graph_set_input(g, count, 2, rest);
    graph_set_input(g, x, 2, y);
    p->path.chain = GRAPH_ADD(g, IR_IfFalse, 0, branch);
    return finish_graph(f, PURE(IR_BoxInt32, y));
}

static void megabytes_of_code_with_thousands_of_live_values(void **state) {
    Fixture *f = *state;
    uint32_t values[LIVE_VALUES];
    for (uint32_t i = 0; i < LIVE_VALUES; i++)
        values[i] = i * i * 31 + i / 3;
    Value closure = eval(f, "(function (a) { return -a; })");
    const Code *code = compile_huge_loop(f, closure, values);
    assert_true(code->size > 2 << 20 && code->frame_size > 32 << 10);
    for (int32_t first = 2; first < 16; first++) {
        uint32_t x = first;
        for (int count = 0; count < 6 && x & 4; count++) {
            x = (uint64_t)(x * 1.1);
            for (uint32_t i = 0; i < STEPS; i++)
                x = (x * factor_of(i)) ^ values[operand_of_step(i)];
        }
        assert_int_equal(CALL(f->cx, closure, VALUE_UNDEFINED, from_int32(first)),
                         from_int32((int32_t)x));
    }
    assert_int_equal(CALL(f->cx, closure, VALUE_UNDEFINED, from_int32(1)),
                     from_int32(-(int32_t)values[LIVE_VALUES - 1]));
}

static void missing_arguments_are_undefined(void **state) {
    Fixture *f = *state;
    Value closure = eval(f, "(function () {})"), arguments[9];
    for (int i = 0; i < 9; i++)
        arguments[i] = from_int32(i);
    for (uint32_t index = 0; index < 8; index++) {
        finish_graph(f, parameter(begin_graph(f, closure), index));
        for (uint32_t count = 0; count <= 9; count++)
            assert_int_equal(call(f->cx, closure, VALUE_UNDEFINED, count, arguments),
                             index < count ? from_int32(index) : VALUE_UNDEFINED);
    }
}

// Calls its first argument with the next six.
static void compile_caller(Fixture *f, Value closure) {
    static const CallInfo info = {.flags = CALL_REENTERS | CALL_PROPAGATES,
                                  .padded_count = UINT32_MAX};
    Program *p = begin_graph(f, closure);
    Ref callee = parameter(p, 0), undefined = graph_immediate(p->g, VALUE_UNDEFINED);
    Ref entries =
        CHAIN(IR_Load, access_bits(MEMORY_WORD, offsetof(Function, entries)), callee, NO_NODE);
    finish_graph(f, CHAIN(IR_CallJs, (uintptr_t)&info, state_with(p, callee), entries, callee,
                          undefined, undefined, parameter(p, 1), parameter(p, 2), parameter(p, 3),
                          parameter(p, 4), parameter(p, 5), parameter(p, 6)));
}

static void direct_calls_reach_every_kind_of_function(void **state) {
    Fixture *f = *state;
    compile_caller(f, eval(f, "function invoke(f) {} invoke"));
    assert_true(
        as_boolean(eval(f, "invoke((...all) => all.join(), 1, 2, 3, 4, 5) == '1,2,3,4,5,'")));
    assert_true(as_boolean(eval(f, "invoke(Math.max, 1, 2, 3, 4, 9, 6) == 9")));
    compile_caller(f, eval(f, "function again(f) {} again"));
    assert_true(as_boolean(eval(f, "invoke(again, (a, b, c, d, e) => e, 1, 2, 3, 4, 5) == 5")));
}

static void a_state_rebuilds_objects_that_refer_to_each_other(void **state) {
    static const ExitSite site = {.reason = EXIT_UNREACHED};
    static const VirtualField fields[] = {{8, MEMORY_TAGGED}, {16, MEMORY_TAGGED}};
    Fixture *f = *state;
    Value closure = eval(f, "(function (a) { return a; })");
    uint64_t header;
    memcpy(&header, &(Cell){.count = 2, .kind = KIND_VALUES}, sizeof header);
    VirtualLayout outer = {1, 32, header, fields}, inner = {2, 32, header, fields};
    Program *p = begin_graph(f, closure);
    Ref half = PURE(IR_F64Div, PURE(IR_UnboxNumber, parameter(p, 0)), graph_float64(p->g, 2));
    Ref child = GRAPH_ADD(p->g, IR_VirtualObject, (uintptr_t)&inner,
                          graph_add(p->g, IR_VirtualAlias, outer.id, 0, NULL), half);
    Ref parent = GRAPH_ADD(p->g, IR_VirtualObject, (uintptr_t)&outer, child, child);
    graph_append_input(p->g, p->g->end, CHAIN(IR_Deopt, (uintptr_t)&site, state_with(p, parent)));
    install(f, p->g);

    Values *first = (Values *)as_cell(CALL(f->cx, closure, VALUE_UNDEFINED, from_int32(3)));
    Values *second = (Values *)as_cell(first->items[0]);
    assert_int_equal(first->items[1], from_cell(second));
    assert_int_equal(second->items[0], from_cell(first));
    assert_int_equal(second->items[1], from_double(1.5));
}

static void dead_code_is_freed(void **state) {
    Fixture *f = *state;
    Value closure = eval(f, "(function () {})");
    for (int i = 0; i < 200; i++)
        finish_graph(f, parameter(begin_graph(f, closure), 0));
    heap_collect(heap_of(f->cx), COLLECT_FULL);
    assert_in_range(f->backend->space.extent_count, 1, 20);
    assert_int_equal(CALL(f->cx, closure, VALUE_UNDEFINED, VALUE_TRUE), VALUE_TRUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(missing_arguments_are_undefined),
        TEST(direct_calls_reach_every_kind_of_function),
        TEST(a_state_rebuilds_objects_that_refer_to_each_other),
        TEST(dead_code_is_freed),
        TEST(random_programs_agree_with_their_definition),
        TEST(so_they_do_without_optional_instructions),
        TEST(a_very_long_program_compiles),
        TEST(megabytes_of_code_with_thousands_of_live_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
