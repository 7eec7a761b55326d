// random_graph.h: seeded graphs of machine-level nodes, with loops, calls and cold paths.
//
// A program keeps more variables than there are registers. It ends by storing them all in its
// memory, or leaves by a guard whose state lists some of them as a function's parameters.
#pragma once

#include "backend_fixture.h"

enum { MEMORY_WORDS = 16, STATE_SIZE = 6 };

typedef struct {
    uint64_t words[MEMORY_WORDS];
    double doubles[MEMORY_WORDS];
    uint64_t results[MOST_VARIABLES];
    uint32_t calls; // a hash of their arguments, in order
} ProgramMemory;

static uint32_t note_call(ProgramMemory *memory, uint32_t a, double x, uint32_t b) {
    uint64_t bits = isnan(x) ? 0 : double_to_bits(x);
    return memory->calls = (memory->calls * 31 + a) * 31 + b + (uint32_t)(bits ^ bits >> 32);
}

static uint32_t below(Program *p, uint32_t limit) {
    p->seed = p->seed * 6364136223846793005 + 1442695040888963407;
    return (p->seed >> 33) % limit;
}

#define PICK(p, array) ((array)[below(p, COUNT_OF(array))])

static bool is_float_variable(uint32_t i) { return i % 3 == 2; }

static uint32_t any_variable(Program *p, bool is_float) {
    return below(p, p->variable_count / 3) * 3 + (is_float ? 2 : below(p, 2));
}

static Ref random_int(Program *p, int depth);
static Ref random_float(Program *p, int depth);

static Ref random_index(Program *p) {
    return below(p, 3) ? PURE(IR_I32And, random_int(p, 0), graph_int32(p->g, MEMORY_WORDS - 1))
                       : graph_int32(p->g, below(p, MEMORY_WORDS));
}

static Ref random_load(Program *p, MemoryType type) {
    int32_t offset = type == MEMORY_FLOAT64 ? offsetof(ProgramMemory, doubles) : 0;
    return with_rep(p, CHAIN(IR_Load, access_bits(type, offset), p->memory, random_index(p)),
                    memory_type_representation(type));
}

static Ref random_bit(Program *p, int depth) {
    static const IrOp of_ints[] = {IR_I32Equal, IR_I32Less, IR_I32LessEqual, IR_U32Less,
                                   IR_U32LessEqual};
    static const IrOp of_floats[] = {IR_F64Equal, IR_F64Less, IR_F64LessEqual};
    switch (below(p, 8)) {
    case 0: return PURE(IR_I32Equal, random_bit(p, depth), graph_int32(p->g, 0));
    case 1:
        return PURE(IR_I32Equal,
                    PURE(IR_I32And, random_int(p, depth), graph_int32(p->g, 1 << below(p, 12))),
                    graph_int32(p->g, 0));
    case 2: return PURE(IR_IsInt32, PURE(IR_BoxNumber, random_float(p, depth)));
    case 3:
    case 4: return PURE(PICK(p, of_floats), random_float(p, depth), random_float(p, depth));
    default: return PURE(PICK(p, of_ints), random_int(p, depth), random_int(p, depth));
    }
}

static Ref random_int(Program *p, int depth) {
    static const int32_t constants[] = {0,  1,   2,    3,      5,         9,         16, 24,
                                        31, 255, 1000, 0xFFFF, INT32_MAX, INT32_MIN, -1};
    static const IrOp binary[] = {IR_I32Add,     IR_I32Add, IR_I32Add, IR_I32Sub, IR_I32Mul,
                                  IR_I32MulHigh, IR_I32And, IR_I32Or,  IR_I32Xor, IR_I32Xor,
                                  IR_I32Shl,     IR_I32Sar, IR_I32Shr, IR_I32Ror};
    static const MemoryType types[] = {MEMORY_INT8,   MEMORY_UINT8, MEMORY_INT16,
                                       MEMORY_UINT16, MEMORY_INT32, MEMORY_INT32};
    if (depth <= 0 || !below(p, 4))
        return below(p, 4) ? p->path.variables[any_variable(p, false)]
                           : graph_int32(p->g, PICK(p, constants));
    depth--;
    switch (below(p, 20)) {
    case 0:
    case 1: return random_load(p, PICK(p, types));
    case 2: return PURE(IR_WordToI32, random_load(p, MEMORY_WORD));
    case 3: return PURE(IR_AsInt32, random_bit(p, depth));
    case 4: return PURE(IR_F64Truncate, random_float(p, depth));
    case 5: return PURE(IR_I32Clz, random_int(p, depth));
    case 6:
        return with_rep(
            p, PURE(IR_Select, random_bit(p, depth), random_int(p, depth), random_int(p, depth)),
            REP_INT32);
    case 7: {
        Ref divisor = PURE(IR_I32Or, PURE(IR_I32Shr, random_int(p, depth), graph_int32(p->g, 20)),
                           graph_int32(p->g, 1));
        return CHAIN(IR_I32Mod, 0, random_int(p, depth), divisor);
    }
    default: return PURE(PICK(p, binary), random_int(p, depth), random_int(p, depth));
    }
}

static Ref random_float(Program *p, int depth) {
    static const double constants[] = {0, -0.0, 1, 0.5, -3, 1e10, -0x1.8p70, NAN, INFINITY};
    static const IrOp unary[] = {IR_F64Negate,    IR_F64Abs,   IR_F64Sqrt, IR_F64Fround,
                                 IR_F64Canonical, IR_F64Floor, IR_F64Ceil, IR_F64RoundToZero};
    static const IrOp binary[] = {IR_F64Add, IR_F64Add, IR_F64Sub, IR_F64Mul,
                                  IR_F64Div, IR_F64Min, IR_F64Max};
    if (depth <= 0 || !below(p, 4))
        return below(p, 6) ? p->path.variables[any_variable(p, true)]
                           : graph_float64(p->g, PICK(p, constants));
    depth--;
    switch (below(p, 12)) {
    case 0: return random_load(p, MEMORY_FLOAT64);
    case 1:
    case 2: return PURE(below(p, 2) ? IR_I32ToF64 : IR_U32ToF64, random_int(p, depth));
    case 3:
        return PURE(IR_UnboxNumber,
                    PURE(below(p, 2) ? IR_BoxNumber : IR_BoxDouble, random_float(p, depth)));
    case 4:
        return with_rep(
            p,
            PURE(IR_Select, random_bit(p, depth), random_float(p, depth), random_float(p, depth)),
            REP_FLOAT64);
    case 5:
        return PURE(unary[below(p, COUNT_OF(unary) - (p->g->capabilities.rounding ? 0 : 3))],
                    random_float(p, depth));
    default: return PURE(PICK(p, binary), random_float(p, depth), random_float(p, depth));
    }
}

// Resumes the graph's routine at its start, with some of the variables as its arguments.
static Ref random_state(Program *p) {
    uint16_t *registers = ARENA_ARRAY(p->g->arena, uint16_t, STATE_SIZE);
    Ref inputs[1 + STATE_SIZE] = {NO_NODE};
    for (int i = 0; i < STATE_SIZE; i++) {
        registers[i] = REGISTER_FIRST_PARAMETER + i;
        inputs[1 + i] = p->path.variables[below(p, p->variable_count)];
    }
    FrameInfo *frame = ARENA_NEW(p->g->arena, FrameInfo);
    *frame = (FrameInfo){p->g->routine, 0, registers};
    return graph_add(p->g, IR_FrameState, (uintptr_t)frame, COUNT_OF(inputs), inputs);
}

static Ref random_checked(Program *p) {
    static const IrOp binary[] = {IR_CheckedI32Add, IR_CheckedI32Add, IR_CheckedI32Sub,
                                  IR_CheckedI32Mul};
    static const ExitSite site = {.reason = EXIT_OVERFLOW};
    Ref state = random_state(p);
    Ref whole = below(p, 8) ? PURE(IR_I32ToF64, random_int(p, 1)) : random_float(p, 1);
    // An operand from the state shows whether the exit undoes the operation.
    Ref left = graph_input(p->g, state, 1 + below(p, STATE_SIZE));
    if (graph_node(p->g, left)->rep == REP_FLOAT64)
        left = random_int(p, 0);
    switch (below(p, 8)) {
    case 0: return CHAIN(IR_CheckedF64ToI32, (uintptr_t)&site, state, whole);
    case 1: return CHAIN(IR_CheckedUnboxInt32, (uintptr_t)&site, state, PURE(IR_BoxDouble, whole));
    case 2:
        return CHAIN(IR_CheckedUnboxTruncate, (uintptr_t)&site, state,
                     PURE(IR_BoxNumber, random_float(p, 1)));
    case 3:
        CHAIN(IR_DeoptUnless, (uintptr_t)&site, state,
              PURE(IR_U32Less, graph_int32(p->g, 0), random_int(p, 1)));
        return left;
    default: {
        IrOp op = PICK(p, binary);
        Ref result = CHAIN(op, (uintptr_t)&site, state, left, random_int(p, 0));
        CHAIN(IR_KeepAlive, 0, result); // or it would go, guard and all, if nothing used it
        return result;
    }
    }
}

static Ref random_call(Program *p) {
    static const CallInfo info = {note_call, "note_call", "wifi"};
    return with_rep(p,
                    CHAIN(IR_Call, (uintptr_t)&info, NO_NODE, p->memory, random_int(p, 1),
                          random_float(p, 1), random_int(p, 0)),
                    REP_INT32);
}

static void random_statements(Program *p, int depth, uint32_t count);

static Ref add_phi(Program *p, uint32_t variable, uint32_t count, const Ref *inputs) {
    return with_rep(p, graph_add(p->g, IR_Phi, 0, count, inputs),
                    is_float_variable(variable) ? REP_FLOAT64 : REP_INT32);
}

enum { MOST_ARMS = 7 };

static void join(Program *p, const Path *paths, uint32_t count) {
    Ref inputs[1 + MOST_ARMS];
    for (uint32_t i = 0; i < count; i++)
        inputs[i] = paths[i].chain;
    p->path.chain = inputs[0] = graph_add(p->g, IR_Merge, 0, count, inputs);
    for (uint32_t v = 0; v < p->variable_count; v++) {
        bool differ = false;
        for (uint32_t i = 0; i < count; i++) {
            inputs[1 + i] = paths[i].variables[v];
            differ |= inputs[1 + i] != inputs[1];
        }
        p->path.variables[v] = differ ? add_phi(p, v, 1 + count, inputs) : inputs[1];
    }
}

static void random_choice(Program *p, int depth) {
    bool is_switch = !below(p, 5);
    uint32_t count = is_switch ? 2 + below(p, MOST_ARMS - 1) : 2, hint = below(p, 3);
    if (is_switch)
        CHAIN(IR_Switch, count - 1, PURE(IR_I32And, random_int(p, 1), graph_int32(p->g, 7)));
    else
        CHAIN(IR_Branch, hint, random_bit(p, 1));
    Path before = p->path, arms[MOST_ARMS];
    for (uint32_t i = 0; i < count; i++) {
        p->path = before;
        CHAIN(is_switch ? IR_Case : i ? IR_IfFalse : IR_IfTrue, is_switch ? i : 0);
        random_statements(p, depth - 1, below(p, 4));
        arms[i] = p->path;
    }
    join(p, arms, count);
}

static void random_loop(Program *p, int depth) {
    Ref loop = CHAIN(IR_Loop, 0, NO_NODE);
    Ref counter = add_phi(p, 0, 3, (Ref[]){loop, graph_int32(p->g, below(p, 4)), NO_NODE});
    graph_append_input(p->g, p->g->end, loop);
    for (uint32_t v = 0; v < p->variable_count; v++)
        if (below(p, 2))
            p->path.variables[v] = add_phi(p, v, 3, (Ref[]){loop, p->path.variables[v], NO_NODE});
    Path header = p->path;
    random_statements(p, depth - 1, below(p, 3));
    CHAIN(IR_Branch, HINT_NONE, PURE(IR_I32Less, graph_int32(p->g, 0), counter));
    Path exit = p->path;
    CHAIN(IR_IfTrue, 0);
    random_statements(p, depth - 1, below(p, 6));
    graph_set_input(p->g, loop, 1, CHAIN(IR_StackCheck, 0));
    graph_set_input(p->g, counter, 2, PURE(IR_I32Sub, counter, graph_int32(p->g, 1)));
    for (uint32_t v = 0; v < p->variable_count; v++) {
        Ref phi = header.variables[v];
        if (graph_op(p->g, phi) == IR_Phi && graph_input(p->g, phi, 0) == loop)
            graph_set_input(p->g, phi, 2, p->path.variables[v]);
    }
    p->path = exit;
    CHAIN(IR_IfFalse, 0);
}

static void random_statement(Program *p, int depth) {
    static const MemoryType types[] = {MEMORY_INT8, MEMORY_UINT16, MEMORY_INT32};
    uint32_t kind = below(p, depth > 0 ? 24 : 18), target = any_variable(p, false);
    MemoryType type = PICK(p, types);
    Ref *variables = p->path.variables;
    if (kind < 7) {
        variables[target] = random_int(p, 3);
    } else if (kind < 11) {
        target = any_variable(p, true);
        variables[target] = random_float(p, 3);
    } else if (kind < 13) { // these make cycles of moves
        bool is_float = below(p, 2);
        uint32_t a = any_variable(p, is_float), b = any_variable(p, is_float);
        Ref swapped = variables[a];
        variables[a] = variables[b];
        variables[b] = swapped;
    } else if (kind < 15) {
        CHAIN(IR_Store, access_bits(type, 0), p->memory, random_index(p), random_int(p, 2));
    } else if (kind < 16) {
        CHAIN(IR_Store, access_bits(MEMORY_FLOAT64, offsetof(ProgramMemory, doubles)), p->memory,
              random_index(p), random_float(p, 2));
    } else if (kind < 18) {
        variables[target] = kind == 16 ? random_call(p) : random_checked(p);
    } else if (kind < 22) {
        random_choice(p, depth);
    } else {
        random_loop(p, depth);
    }
}

static void random_statements(Program *p, int depth, uint32_t count) {
    while (count--)
        random_statement(p, depth);
}

// The graph's arguments are int32 values, one for each variable.
static void random_program(Graph *g, uint64_t seed, uint32_t length, ProgramMemory *memory) {
    Program *p = &(Program){g, seed, .memory = graph_word(g, (uintptr_t)memory), {g->start}};
    p->variable_count = 3 * (1 + below(p, MOST_VARIABLES / 3));
    for (uint32_t v = 0; v < p->variable_count; v++) {
        Ref argument = graph_add(g, IR_Parameter, REGISTER_FIRST_PARAMETER + v, 0, NULL);
        p->path.variables[v] = PURE(is_float_variable(v) ? IR_UnboxNumber : IR_WordToI32, argument);
    }
    random_statements(p, 3, length);
    for (uint32_t v = 0; v < p->variable_count; v++) {
        Ref boxed = is_float_variable(v)
                        ? PURE(IR_BoxNumber, PURE(IR_F64Canonical, p->path.variables[v]))
                        : PURE(IR_BoxInt32, p->path.variables[v]);
        CHAIN(IR_Store, access_bits(MEMORY_TAGGED, offsetof(ProgramMemory, results) + 8 * v),
              p->memory, NO_NODE, boxed);
    }
    graph_append_input(g, g->end, CHAIN(IR_Return, 0, graph_immediate(g, VALUE_NULL)));
}
