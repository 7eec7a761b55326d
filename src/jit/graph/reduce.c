// reduce.c: the path every pure node takes, and the rules for boxes, tags and words.
//
// A rule returns a replacement or NO_NODE. A lone constant is already on the right.
#include "jit/graph/reduce.h"

static Ref operand(const Graph *g, Ref ref) { return graph_input(g, ref, 0); }
static uint64_t bits(const Graph *g, Ref constant) { return graph_node(g, constant)->bits; }

static Ref test_by_type(Graph *g, Ref value, Type type) {
    if (graph_is(g, value, type))
        return graph_bit(g, true);
    return graph_may_be(g, value, type) ? NO_NODE : graph_bit(g, false);
}

static Ref reduce_word_equal(Graph *g, Ref a, Ref b) {
    if (a == b || (graph_is_constant(g, a) && graph_is_constant(g, b)))
        return graph_bit(g, a == b || bits(g, a) == bits(g, b));
    if (graph_rep(g, a) != REP_TAGGED || graph_rep(g, b) != REP_TAGGED)
        return NO_NODE;
    if (!graph_may_be(g, a, graph_type(g, b)))
        return graph_bit(g, false);
    if (graph_is(g, a, TYPE_INT32) && graph_is(g, b, TYPE_INT32))
        return graph_pure(g, IR_I32Equal, a, b);
    if (graph_op(g, a) == IR_BoxBit && graph_is_constant(g, b)) // box(x) == true  =>  x
        return bits(g, b) == VALUE_TRUE ? operand(g, a) : graph_not(g, operand(g, a));
    if (graph_op(g, a) == IR_Allocate && (graph_is_constant(g, b) || graph_op(g, b) == IR_Allocate))
        return graph_bit(g, false);
    return NO_NODE;
}

static Ref reduce_box_double(Graph *g, Ref a) {
    if (graph_is_constant(g, a))
        return graph_immediate(g, from_double(double_from_bits(bits(g, a))));
    if (graph_op(g, a) == IR_I32ToF64)
        return graph_pure(g, IR_BoxInt32, operand(g, a), NO_NODE);
    return NO_NODE;
}

static Ref reduce_unbox_number(Graph *g, Ref a) {
    if (graph_is_constant(g, a) && is_number(bits(g, a)))
        return graph_float64(g, as_number(bits(g, a)));
    if (graph_op(g, a) == IR_BoxDouble || graph_op(g, a) == IR_BoxNumber)
        return operand(g, a);
    return graph_is(g, a, TYPE_INT32) ? graph_pure(g, IR_I32ToF64, a, NO_NODE) : NO_NODE;
}

static Ref reduce_word(Graph *g, IrOp op, Ref a, Ref b) {
    bool known = graph_is_constant(g, a) && (!b || graph_is_constant(g, b));
    switch (op) {
    case IR_IsInt32:
        if (graph_op(g, a) == IR_BoxDouble)
            return graph_bit(g, false);
        return graph_rep(g, a) == REP_TAGGED ? test_by_type(g, a, TYPE_INT32) : NO_NODE;
    case IR_IsNumber:
        return graph_rep(g, a) == REP_TAGGED ? test_by_type(g, a, TYPE_NUMBER) : NO_NODE;
    case IR_IsCell:
        return graph_rep(g, a) == REP_TAGGED ? test_by_type(g, a, TYPE_CELL | TYPE_HOLE) : NO_NODE;
    case IR_BoxInt32:
        if (known)
            return graph_immediate(g, from_int32(graph_int32_of(g, a)));
        return graph_op(g, a) == IR_WordToI32 && graph_is(g, operand(g, a), TYPE_INT32)
                   ? operand(g, a)
                   : NO_NODE;
    case IR_BoxBit: return known ? graph_immediate(g, from_boolean(bits(g, a))) : NO_NODE;
    case IR_BoxDouble:
    case IR_BoxNumber: return reduce_box_double(g, a);
    case IR_UnboxNumber: return reduce_unbox_number(g, a);
    case IR_WordToI32:
        if (known)
            return graph_int32(g, graph_int32_of(g, a));
        return graph_op(g, a) == IR_BoxInt32 ? operand(g, a) : NO_NODE;
    case IR_WordAdd: return known ? graph_word(g, bits(g, a) + bits(g, b)) : NO_NODE;
    case IR_WordAnd: return known ? graph_word(g, bits(g, a) & bits(g, b)) : NO_NODE;
    case IR_WordOr: return known ? graph_word(g, bits(g, a) | bits(g, b)) : NO_NODE;
    case IR_WordBelow: return known ? graph_bit(g, bits(g, a) < bits(g, b)) : NO_NODE;
    case IR_WordEqual: return reduce_word_equal(g, a, b);
    default: return NO_NODE;
    }
}

static Ref reduce_select(Graph *g, Ref ref) {
    Ref condition = graph_input(g, ref, 0), a = graph_input(g, ref, 1), b = graph_input(g, ref, 2);
    if (graph_is_constant(g, condition))
        return bits(g, condition) ? a : b;
    if (graph_rep(g, ref) == REP_BIT && graph_rep(g, condition) == REP_BIT &&
        graph_is_constant(g, a) && graph_is_constant(g, b) && a != b) // c ? true : false  =>  c
        return bits(g, a) ? condition : graph_not(g, condition);
    return a == b ? a : NO_NODE;
}

// The bits are right, but `result` may box them differently.
static Ref as_representation(Graph *g, Ref result, Representation rep) {
    if (!rep_is_32_bits(rep) || graph_rep(g, result) == rep)
        return result;
    if (graph_is_constant(g, result) && rep == REP_BIT)
        return graph_bit(g, bits(g, result));
    return rep == REP_BIT
               ? NO_NODE
               : graph_pure(g, rep == REP_INT32 ? IR_AsInt32 : IR_AsUint32, result, NO_NODE);
}

static Ref reduce(Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    if (op == IR_Select)
        return reduce_select(g, ref);
    Ref a = graph_input(g, ref, 0),
        b = graph_input_count(g, ref) > 1 ? graph_input(g, ref, 1) : NO_NODE;
    switch (ir_op_info[op].inputs[0]) {
    case 'i': return op == IR_BoxInt32 ? reduce_word(g, op, a, b) : reduce_int32(g, op, a, b);
    case 'f':
        return op == IR_BoxDouble || op == IR_BoxNumber ? reduce_word(g, op, a, b)
                                                        : reduce_float64(g, op, a, b);
    default: return reduce_word(g, op, a, b);
    }
}

static void canonicalize_inputs(Graph *g, Ref ref) {
    for (uint32_t i = 0; i < graph_input_count(g, ref) && graph_op(g, ref) != IR_Select; i++) {
        Ref input = graph_input(g, ref, i);
        if (graph_op(g, input) == IR_AsInt32 || graph_op(g, input) == IR_AsUint32)
            graph_set_input(g, ref, i, operand(g, input));
    }
    if (graph_has(g, ref, COMMUTES)) {
        Ref a = graph_input(g, ref, 0), b = graph_input(g, ref, 1);
        if (graph_is_constant(g, a) && !graph_is_constant(g, b)) {
            graph_set_input(g, ref, 0, b);
            graph_set_input(g, ref, 1, a);
        }
    }
}

// A rule may have used an input's range, and kept no use of it. Only a truncation means to do
// without the overflow checks behind its input.
static void rely_on_replaced_inputs(Graph *g, Ref ref, Ref replacement) {
    if (graph_op(g, ref) == IR_F64Truncate && !graph_is_constant(g, replacement))
        return;
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++)
        if (graph_input(g, ref, i) != graph_bits_of(g, replacement))
            graph_rely_on(g, graph_input(g, ref, i));
}

Ref graph_simplify(Graph *g, Ref ref) {
    canonicalize_inputs(g, ref);
    Ref result = reduce(g, ref);
    if (result) {
        result = as_representation(g, result, graph_rep(g, ref));
        rely_on_replaced_inputs(g, ref, result);
        return result;
    }
    Type type = graph_infer_type(g, ref);
    graph_node(g, ref)->type = type;
    return graph_number(g, ref);
}

Ref graph_pure(Graph *g, IrOp op, Ref a, Ref b) {
    if (a == g->dead || b == g->dead)
        return g->dead;
    Ref ref = graph_add(g, op, 0, b ? 2 : 1, (Ref[]){a, b});
    graph_convert_inputs(g, ref);
    Ref result = graph_simplify(g, ref);
    if (result != ref)
        graph_discard_if_last(g, ref);
    return result;
}

Ref graph_select(Graph *g, Ref condition, Ref if_true, Ref if_false) {
    Ref ref = GRAPH_ADD(g, IR_Select, 0, condition, if_true, if_false);
    graph_node(g, ref)->rep = graph_rep(g, if_true);
    graph_convert_inputs(g, ref);
    return graph_simplify(g, ref);
}

Ref graph_strip_negation(const Graph *g, Ref condition, bool *truth) {
    if (graph_op(g, condition) != IR_I32Equal ||
        !graph_is_int32(g, graph_input(g, condition, 1), 0) ||
        graph_rep(g, graph_input(g, condition, 0)) != REP_BIT)
        return condition;
    *truth = !*truth;
    return graph_input(g, condition, 0);
}
