// range.c: bounds on integer expressions, and what they allow.
//
// Arithmetic on integers is exact in doubles up to 2**53. Below that bound, its ToInt32 is the
// same arithmetic, wrapping; within an int32's range, its overflow check cannot fail.
#include "jit/graph/range.h"

#include "jit/graph/reduce.h"

enum { DEEPEST = 6 }; // an expression is searched only so far

static const Range not_an_integer = {-INFINITY, INFINITY};

static bool is_exact(Range r) { return r.low >= -0x1p53 + 1 && r.high <= 0x1p53 - 1; }
static bool fits_int32(Range r) { return r.low >= INT32_MIN && r.high <= INT32_MAX; }

IrOp ir_wrapping_form(IrOp op) {
    switch (op) {
    case IR_F64Add:
    case IR_CheckedI32Add: return IR_I32Add;
    case IR_F64Sub:
    case IR_CheckedI32Sub: return IR_I32Sub;
    case IR_F64Mul:
    case IR_CheckedI32Mul: return IR_I32Mul;
    default: return op;
    }
}

static Range combine(IrOp op, Range a, Range b) {
    if (!is_exact(a) || !is_exact(b))
        return not_an_integer;
    if (op == IR_I32Add)
        return (Range){a.low + b.low, a.high + b.high};
    if (op == IR_I32Sub)
        return (Range){a.low - b.high, a.high - b.low};
    double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (Range){MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s))};
}

static Range range_of_type(Type type) {
    if (type == TYPE_BOOLEAN)
        return (Range){0, 1};
    if (!type_within(type, TYPE_INT32 | TYPE_UINT32 | TYPE_BOOLEAN))
        return not_an_integer;
    return (Range){type & TYPE_NEGATIVE_INT32 ? INT32_MIN : 0,
                   type & TYPE_HIGH_UINT32 ? UINT32_MAX : INT32_MAX};
}

static Range range_of_load(const Graph *g, Ref ref) {
    switch (graph_node(g, ref)->access.type) {
    case MEMORY_INT8: return (Range){INT8_MIN, INT8_MAX};
    case MEMORY_UINT8: return (Range){0, UINT8_MAX};
    case MEMORY_INT16: return (Range){INT16_MIN, INT16_MAX};
    case MEMORY_UINT16: return (Range){0, UINT16_MAX};
    default: return range_of_type(graph_type(g, ref));
    }
}

static Range range_of(const Graph *g, Ref ref, int depth);

// Of 32 bits read as signed, whichever way they box.
static Range signed_range(const Graph *g, Ref ref, int depth) {
    Range r = range_of(g, ref, depth);
    return fits_int32(r) ? r : range_of_type(TYPE_INT32);
}

static Range range_of_shift(const Graph *g, Ref ref, int depth) {
    Range a = signed_range(g, graph_operand(g, ref, 0), depth + 1);
    IrOp op = graph_op(g, ref);
    if (!graph_is_constant(g, graph_operand(g, ref, 1)))
        return op == IR_I32Sar || (op == IR_I32Shr && a.low >= 0)
                   ? (Range){MIN(a.low, 0), MAX(a.high, 0)}
                   : not_an_integer;
    int count = graph_int32_of(g, graph_operand(g, ref, 1)) & 31;
    if (op == IR_I32Shl)
        return combine(IR_I32Mul, a, (Range){1U << count, 1U << count});
    if (op == IR_I32Shr && a.low < 0)
        return (Range){0, UINT32_MAX >> count};
    return (Range){(int32_t)a.low >> count, (int32_t)a.high >> count};
}

// A result needs no more bits than the operand that needs most.
static Range range_of_bitwise(const Graph *g, Ref ref, int depth) {
    Range a = signed_range(g, graph_operand(g, ref, 0), depth + 1);
    Range b = signed_range(g, graph_operand(g, ref, 1), depth + 1);
    if (graph_op(g, ref) == IR_I32And && (a.low >= 0 || b.low >= 0))
        return (Range){0, a.low < 0 ? b.high : b.low < 0 ? a.high : MIN(a.high, b.high)};
    double low = MIN(a.low, b.low), size = MAX(MAX(a.high, b.high), -1 - low);
    double ones = UINT32_MAX >> __builtin_clz((uint32_t)size | 1);
    return (Range){low < 0 ? -1 - ones : 0, ones};
}

static Range range_of_select(const Graph *g, Ref ref, int depth) {
    Range a = signed_range(g, graph_operand(g, ref, 0), depth + 1);
    Range b = signed_range(g, graph_operand(g, ref, 1), depth + 1);
    Extreme extreme = ir_compares_unsigned(graph_op(g, graph_input(g, ref, 0)))
                          ? EXTREME_NONE
                          : graph_extreme_of(g, ref);
    return (Range){extreme == EXTREME_MAX ? MAX(a.low, b.low) : MIN(a.low, b.low),
                   extreme == EXTREME_MIN ? MIN(a.high, b.high) : MAX(a.high, b.high)};
}

static Range or_else(Range r, Range otherwise) { return fits_int32(r) ? r : otherwise; }

static Range range_of_arithmetic(const Graph *g, Ref ref, IrOp op, int depth) {
    Range (*of)(const Graph *, Ref, int) =
        graph_rep(g, ref) == REP_FLOAT64 ? range_of : signed_range;
    return combine(op, of(g, graph_operand(g, ref, 0), depth + 1),
                   of(g, graph_operand(g, ref, 1), depth + 1));
}

static Range range_of(const Graph *g, Ref ref, int depth) {
    const Node *node = graph_node(g, ref);
    Range by_type = range_of_type(node->type);
    if (node->op == IR_Constant && node->rep != REP_TAGGED && node->rep != REP_WORD) {
        double k = node->rep == REP_FLOAT64 ? double_from_bits(node->bits)
                   : node->rep == REP_INT32 ? (double)(int32_t)node->bits
                                            : (double)node->bits;
        return k == floor(k) ? (Range){k, k} : not_an_integer;
    }
    if (depth > DEEPEST)
        return by_type;
    switch (node->op) {
    case IR_Load: return range_of_load(g, ref);
    case IR_AsInt32:
    case IR_I32ToF64: return signed_range(g, graph_input(g, ref, 0), depth);
    case IR_CheckedNotMinusZero: { // -0 counts as negative: see minus_zero.c
        Range r = range_of(g, graph_operand(g, ref, 0), depth);
        return (Range){MIN(r.low, -1), r.high};
    }
    case IR_Select: return node->rep == REP_INT32 ? range_of_select(g, ref, depth) : by_type;
    case IR_I32And:
    case IR_I32Or:
    case IR_I32Xor: return range_of_bitwise(g, ref, depth);
    case IR_I32Sar:
    case IR_I32Shr:
    case IR_I32Shl: return or_else(range_of_shift(g, ref, depth), by_type);
    case IR_F64Add:
    case IR_F64Sub:
    case IR_F64Mul: return range_of_arithmetic(g, ref, ir_wrapping_form(node->op), depth);
    case IR_I32Add:
    case IR_I32Sub:
    case IR_I32Mul: return or_else(range_of_arithmetic(g, ref, node->op, depth), by_type);
    default: return by_type;
    }
}

Range graph_int32_range(const Graph *g, Ref ref) { return signed_range(g, ref, 0); }

bool graph_is_integer(const Graph *g, Ref ref) { return is_exact(range_of(g, ref, 0)); }

// Truncation

// Looks through what changes neither a value's low 32 bits nor its size.
static Ref integer_within(const Graph *g, Ref ref) {
    for (;;) {
        if (graph_op(g, ref) == IR_CheckedNotMinusZero)
            ref = graph_operand(g, ref, 0);
        else if (graph_op(g, ref) == IR_I32ToF64 &&
                 graph_rep(g, graph_input(g, ref, 0)) == REP_INT32)
            ref = graph_input(g, ref, 0);
        else
            return ref;
    }
}

static Range unchecked_range(const Graph *g, Ref ref, int depth);

// Of a checked or floating add, subtract or multiply, if its operands were wrapped too.
static Range unchecked_result(const Graph *g, Ref ref, int depth) {
    IrOp op = graph_op(g, ref);
    if (ir_wrapping_form(op) == op || depth > DEEPEST)
        return not_an_integer;
    return combine(ir_wrapping_form(op), unchecked_range(g, graph_operand(g, ref, 0), depth + 1),
                   unchecked_range(g, graph_operand(g, ref, 1), depth + 1));
}

// What an expression can come to without the checks that `wrap` leaves out of it.
static Range unchecked_range(const Graph *g, Ref ref, int depth) {
    ref = integer_within(g, ref);
    Range result = unchecked_result(g, ref, depth);
    if (is_exact(result))
        return result;
    bool is_leaf = ir_converts_integer(graph_op(g, ref)) || rep_is_32_bits(graph_rep(g, ref)) ||
                   graph_is_constant(g, ref);
    return is_leaf ? range_of(g, ref, depth) : not_an_integer;
}

// The expression's low 32 bits, by wrapping operators; NO_NODE if its `unchecked_range` is inexact.
static Ref wrap(Graph *g, Ref ref, int depth) {
    ref = integer_within(g, ref);
    if (is_exact(unchecked_result(g, ref, depth))) {
        Ref a = wrap(g, graph_operand(g, ref, 0), depth + 1);
        Ref b = wrap(g, graph_operand(g, ref, 1), depth + 1);
        return graph_pure(g, ir_wrapping_form(graph_op(g, ref)), a, b);
    }
    if (ir_converts_integer(graph_op(g, ref)))
        return graph_input(g, ref, 0);
    if (rep_is_32_bits(graph_rep(g, ref))) {
        graph_rely_on(g, ref); // from here on, x and x | 0 are the same node
        return ref;
    }
    Range constant = graph_is_constant(g, ref) ? range_of(g, ref, depth) : not_an_integer;
    return is_exact(constant) ? graph_int32(g, double_to_int32(constant.low)) : NO_NODE;
}

// (x / k) | 0. A quotient of int32s is never so near an integer that rounding reaches it.
static Ref wrap_quotient(Graph *g, Ref ref) {
    Ref a = graph_operand(g, ref, 0), b = graph_operand(g, ref, 1);
    if (graph_op(g, a) != IR_I32ToF64 || !graph_is_constant(g, b))
        return NO_NODE;
    double k = double_from_bits(graph_node(g, b)->bits);
    Value divisor = from_number(graph_op(g, ref) == IR_F64Div ? k : 1 / k);
    if (!is_int32(divisor) || as_int32(divisor) <= 0 ||
        (graph_op(g, ref) == IR_F64Mul && as_int32(divisor) & (as_int32(divisor) - 1)))
        return NO_NODE;
    if (graph_op(g, ref) == IR_F64Mul && k != 1.0 / as_int32(divisor))
        return NO_NODE;
    return graph_divide_by_constant(g, graph_pure(g, IR_AsInt32, graph_input(g, a, 0), NO_NODE),
                                    as_int32(divisor));
}

Ref graph_wrapped_integer(Graph *g, Ref ref) {
    Ref wrapped = wrap(g, ref, 0);
    if (!wrapped && (graph_op(g, ref) == IR_F64Div || graph_op(g, ref) == IR_F64Mul))
        return wrap_quotient(g, ref);
    return wrapped;
}

Ref graph_truncate(Graph *g, Ref ref) {
    ref = graph_unboxed(g, ref);
    if (rep_is_32_bits(graph_rep(g, ref)))
        return graph_pure(g, IR_AsInt32, graph_wrapped_integer(g, ref), NO_NODE);
    return graph_pure(g, IR_F64Truncate, ref, NO_NODE);
}

// Checks

Ref graph_reduce_checked(Graph *g, IrOp op, Ref a, Ref b) {
    a = graph_unboxed(g, a);
    switch (op) {
    case IR_CheckedInt32:
    case IR_CheckedUnboxInt32:
    case IR_CheckedF64ToI32:
        return graph_is(g, a, TYPE_INT32) ? graph_pure(g, IR_AsInt32, a, NO_NODE) : NO_NODE;
    case IR_CheckedNumber:
        return graph_is(g, a, TYPE_NUMBER) ? graph_convert(g, a, REP_FLOAT64) : NO_NODE;
    case IR_CheckedTruncate:
    case IR_CheckedUnboxTruncate:
        // A boxed number is more likely an int32 than not, which the checked form tests first.
        return graph_is(g, a, graph_rep(g, a) == REP_TAGGED ? TYPE_INT32 : TYPE_NUMBER)
                   ? graph_truncate(g, a)
                   : NO_NODE;
    case IR_CheckedI32Add:
    case IR_CheckedI32Sub:
    case IR_CheckedI32Mul:
        if (!fits_int32(
                combine(ir_wrapping_form(op), signed_range(g, a, 1), signed_range(g, b, 1))))
            return NO_NODE;
        return graph_pure(g, ir_wrapping_form(op), a, b);
    case IR_CheckedNotMinusZero: {
        Range r = signed_range(g, a, 1);
        return r.low > 0 || r.high < 0 || signed_range(g, b, 1).low >= 0 ? a : NO_NODE;
    }
    default: return NO_NODE;
    }
}

bool graph_may_multiply_to_minus_zero(const Graph *g, Ref a, Ref b) {
    Range x = signed_range(g, a, 0), y = signed_range(g, b, 0);
    return a != b &&
           ((x.low <= 0 && x.high >= 0 && y.low < 0) || (y.low <= 0 && y.high >= 0 && x.low < 0));
}

Ref graph_overflows(Graph *g, IrOp op, Ref a, Ref b) {
    Ref result = graph_pure(g, op, a, b);
    if (fits_int32(combine(op, signed_range(g, a, 1), signed_range(g, b, 1))))
        return graph_bit(g, false);
    if (op == IR_I32Mul) // unless the top half of the product only repeats the sign
        return graph_not(g, graph_pure(g, IR_I32Equal, graph_pure(g, IR_I32MulHigh, a, b),
                                       graph_pure(g, IR_I32Sar, result, graph_int32(g, 31))));
    Range right = signed_range(g, b, 1);
    if (right.low >= 0 || right.high <= 0) { // if the result has moved the wrong way
        bool rises = (right.low >= 0) == (op == IR_I32Add);
        return graph_pure(g, IR_I32Less, rises ? result : a, rises ? a : result);
    }
    // If a sum's sign is that of neither of its terms. In a difference, `a` is the sum.
    Ref sum = op == IR_I32Add ? result : a, term = op == IR_I32Add ? a : result;
    Ref signs = graph_pure(g, IR_I32And, graph_pure(g, IR_I32Xor, sum, term),
                           graph_pure(g, IR_I32Xor, sum, b));
    return graph_pure(g, IR_I32Less, signs, graph_int32(g, 0));
}

Extreme graph_extreme_of(const Graph *g, Ref select) {
    Ref test = graph_input(g, select, 0);
    IrOp op = graph_op(g, test);
    if (!(ir_compares_integers(op) && op != IR_I32Equal) && op != IR_F64Less &&
        op != IR_F64LessEqual)
        return EXTREME_NONE;
    Ref less = graph_input(g, test, 0), greater = graph_input(g, test, 1);
    Ref a = graph_bits_of(g, graph_operand(g, select, 0)),
        b = graph_bits_of(g, graph_operand(g, select, 1));
    return a == less && b == greater   ? EXTREME_MIN
           : a == greater && b == less ? EXTREME_MAX
                                       : EXTREME_NONE;
}
