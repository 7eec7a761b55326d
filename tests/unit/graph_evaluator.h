// graph_evaluator.h: runs the graphs of random_graph.h by their definition, as the back end's
// oracle.
#pragma once

#include <math.h>

#include "jit/graph/cfg.h"
#include "random_graph.h"

typedef struct {
    Graph *g;
    const Value *arguments;
    uint64_t *values;   // by Ref
    uint32_t *computed; // by Ref: in which visit to a block
    uint32_t visit;
} Evaluator;

static uint64_t value_of(Evaluator *e, Ref ref);

static uint64_t input_value(Evaluator *e, Ref ref, uint32_t i) {
    return value_of(e, graph_input(e->g, ref, i));
}

static uint32_t integer_result(IrOp op, uint32_t a, uint32_t b) {
    switch (op) {
    case IR_I32Add: return a + b;
    case IR_I32Sub: return a - b;
    case IR_I32Mul: return a * b;
    case IR_I32MulHigh: return (int64_t)(int32_t)a * (int32_t)b >> 32;
    case IR_I32And: return a & b;
    case IR_I32Or: return a | b;
    case IR_I32Xor: return a ^ b;
    case IR_I32Shl: return a << b % 32;
    case IR_I32Sar: return (int32_t)a >> b % 32;
    case IR_I32Shr: return a >> b % 32;
    case IR_I32Ror: return a >> b % 32 | a << -b % 32;
    case IR_I32Clz: return a ? __builtin_clz(a) : 32;
    case IR_I32Equal: return a == b;
    case IR_I32Less: return (int32_t)a < (int32_t)b;
    case IR_I32LessEqual: return (int32_t)a <= (int32_t)b;
    case IR_U32Less: return a < b;
    case IR_U32LessEqual: return a <= b;
    case IR_AsInt32:
    case IR_WordToI32: return a;
    default: UNREACHABLE();
    }
}

static double float_result(IrOp op, uint64_t bits, double y) {
    double x = double_from_bits(bits);
    switch (op) {
    case IR_F64Add: return x + y;
    case IR_F64Sub: return x - y;
    case IR_F64Mul: return x * y;
    case IR_F64Div: return x / y;
    case IR_F64Min: return fminimum(x, y);
    case IR_F64Max: return fmaximum(x, y);
    case IR_F64Negate: return -x;
    case IR_F64Abs: return fabs(x);
    case IR_F64Sqrt: return sqrt(x);
    case IR_F64Fround: return (float)x;
    case IR_F64Floor: return floor(x);
    case IR_F64Ceil: return ceil(x);
    case IR_F64RoundToZero: return trunc(x);
    case IR_F64Canonical: return isnan(x) ? NAN : x;
    case IR_I32ToF64: return (int32_t)bits;
    case IR_U32ToF64: return (uint32_t)bits;
    case IR_UnboxNumber: return as_number(bits);
    default: UNREACHABLE();
    }
}

static uint64_t compute(Evaluator *e, Ref ref) {
    const Node *node = graph_node(e->g, ref);
    uint64_t a = node->input_count > 0 ? input_value(e, ref, 0) : 0;
    uint64_t b = node->input_count > 1 ? input_value(e, ref, 1) : 0;
    double x = double_from_bits(a), y = double_from_bits(b);
    switch (node->op) {
    case IR_Constant: return node->rep == REP_INT32 ? (uint32_t)node->bits : node->bits;
    case IR_Parameter: return e->arguments[node->index - REGISTER_FIRST_PARAMETER];
    case IR_Select: return a ? b : input_value(e, ref, 2);
    case IR_IsInt32: return is_int32(a);
    case IR_BoxInt32: return from_int32((int32_t)a);
    case IR_BoxDouble: return from_double(x);
    case IR_BoxNumber: return from_number(x);
    case IR_F64Truncate: return (uint32_t)double_to_int32(x);
    case IR_F64Equal: return x == y;
    case IR_F64Less: return x < y;
    case IR_F64LessEqual: return x <= y;
    default:
        return node->rep == REP_FLOAT64 ? double_to_bits(float_result(node->op, a, y))
                                        : integer_result(node->op, a, b);
    }
}

static uint64_t value_of(Evaluator *e, Ref ref) {
    bool is_pure = !graph_has(e->g, ref, IS_CHAINED) && graph_op(e->g, ref) != IR_Phi;
    if (ref && is_pure && e->computed[ref] != e->visit) {
        e->values[ref] = compute(e, ref);
        e->computed[ref] = e->visit;
    }
    return e->values[ref];
}

static void access_memory(Evaluator *e, Ref ref) {
    Access access = graph_node(e->g, ref)->access;
    size_t size = (size_t)1 << memory_type_shift(access.type);
    char *address = (char *)input_value(e, ref, 1) + access.offset + input_value(e, ref, 2) * size;
    uint64_t bits = 0;
    if (graph_op(e->g, ref) == IR_Store) {
        bits = input_value(e, ref, 3);
        memcpy(address, &bits, size);
        return;
    }
    memcpy(&bits, address, size);
    e->values[ref] = access.type == MEMORY_INT8    ? (uint32_t)(int8_t)bits
                     : access.type == MEMORY_INT16 ? (uint32_t)(int16_t)bits
                                                   : bits;
}

static bool check_is_int32(Evaluator *e, Ref ref, double number) {
    e->values[ref] = (uint32_t)double_to_int32(number);
    return is_int32(from_number(number));
}

// False if it is a guard that fails.
static bool execute(Evaluator *e, Ref ref) {
#define INT(i) ((int64_t)(int32_t)input_value(e, ref, i))
    switch (graph_op(e->g, ref)) {
    case IR_Load:
    case IR_Store: access_memory(e, ref); return true;
    case IR_I32Mod: e->values[ref] = (uint32_t)(INT(1) % INT(2)); return true;
    case IR_Call:
        e->values[ref] = note_call((ProgramMemory *)input_value(e, ref, 2), INT(3),
                                   double_from_bits(input_value(e, ref, 4)), INT(5));
        return true;
    case IR_DeoptUnless: return INT(2);
    case IR_CheckedI32Add: return check_is_int32(e, ref, INT(2) + INT(3));
    case IR_CheckedI32Sub: return check_is_int32(e, ref, INT(2) - INT(3));
    case IR_CheckedI32Mul: return check_is_int32(e, ref, INT(2) * INT(3));
    case IR_CheckedF64ToI32:
        return check_is_int32(e, ref, double_from_bits(input_value(e, ref, 2)));
    case IR_CheckedUnboxInt32: return check_is_int32(e, ref, as_number(input_value(e, ref, 2)));
    case IR_CheckedUnboxTruncate:
        check_is_int32(e, ref, as_number(input_value(e, ref, 2)));
        return true;
    default: return true;
    }
#undef INT
}

static Block *follow_edge(Evaluator *e, Block *from) {
    Ref last = VECTOR_LAST(&from->chain);
    uint32_t choice = 0, place = 0;
    if (graph_op(e->g, last) == IR_Branch)
        choice = !input_value(e, last, 1);
    else if (graph_op(e->g, last) == IR_Switch)
        choice = MIN(input_value(e, last, 1), graph_node(e->g, last)->index);
    Block *to = from->successors.items[choice];
    while (to->predecessors.items[place] != from)
        place++;
    uint64_t incoming[MOST_VARIABLES + 1];
    for (uint32_t i = 0; i < to->phis.count; i++)
        incoming[i] = input_value(e, to->phis.items[i], 1 + place);
    for (uint32_t i = 0; i < to->phis.count; i++)
        e->values[to->phis.items[i]] = incoming[i];
    e->visit++;
    return to;
}

// Returns whether the program reaches its end. If not, `state` gets the failed guard's values.
static bool evaluate(Graph *g, const Value *arguments, double state[STATE_SIZE]) {
    Evaluator e = {g, arguments, ARENA_ARRAY(g->arena, uint64_t, g->nodes.count),
                   ARENA_ARRAY(g->arena, uint32_t, g->nodes.count), 1};
    for (Block *block = cfg_build(g)->blocks.items[0];; block = follow_edge(&e, block)) {
        VECTOR_FOR_EACH (ref, &block->chain) {
            if (execute(&e, *ref))
                continue;
            for (uint32_t i = 0; i < STATE_SIZE; i++) {
                Ref value = graph_input(g, graph_input(g, *ref, 1), 1 + i);
                uint64_t bits = value_of(&e, value);
                state[i] = graph_node(g, value)->rep == REP_FLOAT64 ? double_from_bits(bits)
                                                                    : (int32_t)bits;
            }
            return false;
        }
        if (!block->successors.count)
            return true;
    }
}
