// convert.c: the same value in another representation.
#include "jit/graph/reduce.h"

Ref graph_unboxed(Graph *g, Ref ref) {
    const Node *node = graph_node(g, ref);
    switch (node->op) {
    case IR_BoxInt32: return graph_pure(g, IR_AsInt32, graph_input(g, ref, 0), NO_NODE);
    case IR_BoxBit: return graph_input(g, ref, 0);
    case IR_BoxDouble:
    case IR_BoxNumber: return graph_unboxed(g, graph_input(g, ref, 0));
    case IR_I32ToF64: return graph_pure(g, IR_AsInt32, graph_input(g, ref, 0), NO_NODE);
    case IR_U32ToF64: return graph_pure(g, IR_AsUint32, graph_input(g, ref, 0), NO_NODE);
    case IR_Constant:
        if (node->rep != REP_TAGGED || !(is_number(node->bits) || is_boolean(node->bits)))
            return ref;
        if (is_boolean(node->bits))
            return graph_bit(g, as_boolean(node->bits));
        return is_int32(node->bits) ? graph_int32(g, as_int32(node->bits))
                                    : graph_float64(g, as_double(node->bits));
    default: return ref;
    }
}

// An integer boxed as a double is still right, but takes its later users down their slow paths.
// So only what the interpreter would also leave a double skips the test for being an int32.
static bool boxes_as_double(const Graph *g, Ref ref) {
    switch (graph_op(g, ref)) {
    case IR_F64Add:
    case IR_F64Sub:
    case IR_F64Mul:
    case IR_F64Div:
        return !graph_is_integer(g, graph_input(g, ref, 0)) ||
               (!graph_is_integer(g, graph_input(g, ref, 1)) &&
                !graph_is_constant(g, graph_input(g, ref, 1)));
    case IR_F64Sqrt: return true;
    default: return false;
    }
}

static Ref to_tagged(Graph *g, Ref ref) {
    switch (graph_rep(g, ref)) {
    case REP_INT32: return graph_pure(g, IR_BoxInt32, ref, NO_NODE);
    case REP_BIT: return graph_pure(g, IR_BoxBit, ref, NO_NODE);
    case REP_UINT32: return graph_pure(g, IR_BoxNumber, ref, NO_NODE);
    case REP_FLOAT64:
        return graph_pure(g, boxes_as_double(g, ref) ? IR_BoxDouble : IR_BoxNumber, ref, NO_NODE);
    default: return ref;
    }
}

static Ref to_float64(Graph *g, Ref ref) {
    Representation rep = graph_rep(g, ref);
    return graph_pure(g,
                      rep == REP_TAGGED   ? IR_UnboxNumber
                      : rep == REP_UINT32 ? IR_U32ToF64
                                          : IR_I32ToF64,
                      ref, NO_NODE);
}

static Ref to_32_bits(Graph *g, Ref ref, Representation rep) {
    if (rep_is_32_bits(graph_rep(g, ref)))
        return ref;
    if (rep == REP_BIT || graph_is(g, ref, TYPE_BOOLEAN))
        return graph_pure(g, IR_WordEqual, ref, graph_immediate(g, VALUE_TRUE));
    if (graph_rep(g, ref) == REP_TAGGED && graph_is(g, ref, TYPE_INT32))
        return graph_pure(g, IR_WordToI32, ref, NO_NODE);
    // Truncation would shed the overflow checks that make it an integer of 32 bits, now or once a
    // phi has proved to be one of its inputs.
    if (graph_op(g, ref) == IR_I32ToF64)
        return graph_unboxed(g, ref);
    graph_rely_on(g, ref);
    return graph_pure(g, IR_F64Truncate, ref, NO_NODE);
}

Ref graph_convert(Graph *g, Ref ref, Representation rep) {
    if (graph_rep(g, ref) == rep || ref == g->dead)
        return ref;
    if (graph_op(g, ref) == IR_Unused)
        return rep == REP_FLOAT64 ? graph_float64(g, 0)
               : rep == REP_WORD  ? graph_word(g, 0)
                                  : graph_int32(g, 0);
    return rep == REP_FLOAT64    ? to_float64(g, ref)
           : rep_is_32_bits(rep) ? to_32_bits(g, ref, rep)
                                 : to_tagged(g, ref);
}

void graph_convert_inputs(Graph *g, Ref ref) {
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++) {
        Representation rep;
        switch (graph_input_kind(g, ref, i)) {
        case 'v':
        case 'w': rep = REP_TAGGED; break;
        case 'i': rep = REP_INT32; break;
        case 'b': rep = REP_BIT; break;
        case 'f': rep = REP_FLOAT64; break;
        default: continue;
        }
        Ref input = graph_input(g, ref, i);
        if (input)
            graph_set_input(g, ref, i, graph_convert(g, input, rep));
    }
}
