// backend_fixture.h: a runtime in which a test builds graphs by hand, and compiles them.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "api/diagnostics.h"
#include "api/host.h"
#include "jit/deopt/code.h"
#include "object/operations.h"

enum { MOST_VARIABLES = 40 };

typedef struct {
    Ref chain;
    Ref variables[MOST_VARIABLES]; // every third is a float64, and the rest are int32
} Path;

typedef struct {
    Graph *g;
    uint64_t seed;
    uint32_t variable_count;
    Ref memory;
    Path path;
} Program;

#define PURE(op, ...) GRAPH_ADD(p->g, op, 0, __VA_ARGS__)
#define CHAIN(op, bits, ...)                                                   \
    ({                                                                         \
        Ref inputs_[] = {NO_NODE, __VA_ARGS__};                                \
        inputs_[0] = p->path.chain;                                            \
        p->path.chain = graph_add(p->g, op, bits, COUNT_OF(inputs_), inputs_); \
    })

static inline Ref with_rep(Program *p, Ref ref, Representation rep) {
    graph_node(p->g, ref)->rep = rep;
    return ref;
}

static inline uint64_t access_bits(MemoryType type, int32_t offset) {
    return (Node){.access = {offset, type}}.bits;
}

typedef struct {
    fj_runtime *runtime;
    Context *cx;
    Backend *backend;
    Program program; // for building by hand
} Fixture;

static inline void note_failed_guard(Context *cx, Code *code, const ExitSite *site) {
    code_routine(code)->compilations++;
}

static inline void forget_code(Runtime *runtime, Code *code) {
    code_routine(code)->entries.entry = interp_entry;
    code_routine(code)->entries.direct = runtime->direct_fallback;
}

static inline int set_up(void **state) {
    Fixture *f = *state = calloc(1, sizeof *f);
    f->runtime = diagnostics_runtime_new(&(Options){.jit = JIT_OFF});
    f->cx = context_of(fj_context_new(f->runtime));
    f->backend = backend_new(f->cx->runtime, &(BackendClient){note_failed_guard, forget_code});
    return 0;
}

static inline int tear_down(void **state) {
    Fixture *f = *state;
    // The backend must outlive the heap, and is charged to a runtime that ends with it.
    heap_destroy(heap_of(f->cx));
    f->backend->runtime->heap = (Heap){0};
    backend_free(f->backend);
    fj_runtime_free(f->runtime);
    free(f);
    return 0;
}

static inline Value eval(Fixture *f, const char *source) {
    Value result = fj_eval((fj_context *)f->cx, source, strlen(source), "test.js");
    assert_false(is_exception(result));
    return result;
}

static inline Program *begin_graph(Fixture *f, Value closure) {
    Graph *g = graph_new(arena_open(&f->cx->runtime->memory));
    g->context = f->cx;
    g->routine = as_closure(closure)->routine;
    g->name = "test";
    g->capabilities = backend_capabilities(f->backend);
    routine_prepare(f->cx, g->routine);
    f->program = (Program){g, .path = {g->start}};
    return &f->program;
}

static inline Code *install(Fixture *f, Graph *g) {
    assert_true(backend_prepare(f->backend));
    Code *code = backend_install(f->backend, g, backend_generate(f->backend, g));
    assert_non_null(code);
    code_set_entries(code);
    WRITE(f->cx, g->routine, g->routine->code, (Cell *)code);
    arena_close(g->arena);
    return code;
}

static inline Code *finish_graph(Fixture *f, Ref result) {
    Program *p = &f->program;
    graph_append_input(p->g, p->g->end, CHAIN(IR_Return, 0, result));
    return install(f, p->g);
}

static inline Ref parameter(Program *p, uint32_t index) {
    return graph_add(p->g, IR_Parameter, REGISTER_FIRST_PARAMETER + index, 0, NULL);
}

static inline Ref state_with(Program *p, Ref value) {
    static const uint16_t registers[] = {REGISTER_FIRST_PARAMETER};
    FrameInfo *frame = ARENA_NEW(p->g->arena, FrameInfo);
    *frame = (FrameInfo){p->g->routine, 0, registers};
    return GRAPH_ADD(p->g, IR_FrameState, (uintptr_t)frame, NO_NODE, value);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
