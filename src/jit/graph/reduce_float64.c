// reduce_float64.c: algebra on doubles, little of which survives NaN, -0 and rounding.
#include "jit/graph/reduce.h"

static double number(const Graph *g, Ref constant) {
    return double_from_bits(graph_node(g, constant)->bits);
}

static Ref fold(Graph *g, IrOp op, double a, double b) {
    switch (op) {
    case IR_F64Add: return graph_float64(g, a + b);
    case IR_F64Sub: return graph_float64(g, a - b);
    case IR_F64Mul: return graph_float64(g, a * b);
    case IR_F64Div: return graph_float64(g, a / b);
    case IR_F64Negate: return graph_float64(g, -a);
    case IR_F64Abs: return graph_float64(g, fabs(a));
    case IR_F64Sqrt: return graph_float64(g, sqrt(a));
    case IR_F64Floor: return graph_float64(g, floor(a));
    case IR_F64Ceil: return graph_float64(g, ceil(a));
    case IR_F64Canonical: return graph_float64(g, a);
    case IR_F64Truncate: return graph_int32(g, double_to_int32(a));
    case IR_F64Bits: return graph_word(g, double_to_bits(a));
    case IR_F64Equal: return graph_bit(g, a == b);
    case IR_F64Less: return graph_bit(g, a < b);
    case IR_F64LessEqual: return graph_bit(g, a <= b);
    default: return NO_NODE;
    }
}

static bool is_converted(const Graph *g, Ref ref, IrOp conversion, Type type) {
    return graph_op(g, ref) == conversion || (graph_is_constant(g, ref) && graph_is(g, ref, type));
}

// Integers compare the same as integers.
static Ref reduce_comparison(Graph *g, Ref a, Ref b, IrOp as_signed, IrOp as_unsigned) {
    if (is_converted(g, a, IR_I32ToF64, TYPE_INT32) && is_converted(g, b, IR_I32ToF64, TYPE_INT32))
        return graph_pure(g, as_signed, a, b);
    if (is_converted(g, a, IR_U32ToF64, TYPE_UINT32) &&
        is_converted(g, b, IR_U32ToF64, TYPE_UINT32))
        return graph_pure(g, as_unsigned, a, b);
    return NO_NODE;
}

static bool has_exact_reciprocal(double k) {
    int exponent;
    return isnormal(k) && isnormal(1 / k) && fabs(frexp(k, &exponent)) == 0.5;
}

Ref reduce_float64(Graph *g, IrOp op, Ref a, Ref b) {
    if (graph_is_constant(g, a) && (!b || graph_is_constant(g, b)))
        return fold(g, op, number(g, a), b ? number(g, b) : 0);
    bool by_constant = b && graph_is_constant(g, b);
    switch (op) {
    // Not x + 0  =>  x: -0 + 0 is +0. Nor (x + j) + k  =>  x + (j + k): it differs at 2**53.
    case IR_F64Mul:
        if (by_constant && number(g, b) == 2) // x * 2  =>  x + x
            return graph_pure(g, IR_F64Add, a, a);
        return by_constant && number(g, b) == 1 ? a : NO_NODE;
    case IR_F64Div:
        if (by_constant && has_exact_reciprocal(number(g, b)))
            return graph_pure(g, IR_F64Mul, a, graph_float64(g, 1 / number(g, b)));
        return NO_NODE;
    case IR_F64Floor:
    case IR_F64Ceil:
    case IR_F64RoundToZero:
    case IR_F64Canonical: return ir_converts_integer(graph_op(g, a)) ? a : NO_NODE;
    case IR_F64Truncate: return graph_wrapped_integer(g, a);
    case IR_F64Equal: return reduce_comparison(g, a, b, IR_I32Equal, IR_I32Equal);
    case IR_F64Less: return reduce_comparison(g, a, b, IR_I32Less, IR_U32Less);
    case IR_F64LessEqual: return reduce_comparison(g, a, b, IR_I32LessEqual, IR_U32LessEqual);
    default: return NO_NODE;
    }
}
