// reductions.c: variables that gather a value from every iteration.
//
// Each lane gathers its own, and the lanes are combined after the loop, so the operation must
// commute and associate. Those on wrapping integers do, and so do minimum and maximum. A sum of
// integers that JavaScript keeps exact does while it is small enough: `widen.c` bounds every lane
// so that no order of adding could overflow an int32 or round a double. Other sums of doubles
// do not, and stay scalar.
#include "jit/opt/vectorize/vectorizer.h"

bool reduction_is_float(const Vectorizer *v, const Reduction *reduction) {
    return graph_rep(v->g, reduction->phi) == REP_FLOAT64;
}

static MemoryType lane_of(const Vectorizer *v, const Reduction *reduction) {
    return reduction_is_float(v, reduction) ? MEMORY_FLOAT64 : MEMORY_INT32;
}

static IrOp gathering_operator(IrOp op) {
    switch (op) {
    case IR_I32Add:
    case IR_I32Sub:
    case IR_F64Add:
    case IR_F64Sub: return IR_VectorAdd;
    case IR_I32Mul: return IR_VectorMul;
    case IR_I32And: return IR_VectorAnd;
    case IR_I32Or: return IR_VectorOr;
    case IR_I32Xor: return IR_VectorXor;
    case IR_F64Min: return IR_VectorMin;
    case IR_F64Max: return IR_VectorMax;
    default: return IR_Dead;
    }
}

static Ref is_nan_or_minus_zero(Graph *g, Ref number) {
    Ref bits = graph_pure(g, IR_F64Bits, number, NO_NODE);
    return graph_select(g, graph_pure(g, IR_F64Equal, number, number),
                        graph_pure(g, IR_WordEqual, bits, graph_word(g, double_to_bits(-0.0))),
                        graph_bit(g, true));
}

// Choosing by a comparison is Math.min or Math.max, but for NaN and the order of the zeros.
static void rule_out_unordered(Vectorizer *v, const Reduction *reduction, Ref gathered) {
    Graph *g = v->g;
    preheader_require(v,
                      graph_not(g, is_nan_or_minus_zero(g, vectorizer_entry(v, reduction->phi))));
    if (!ir_converts_integer(graph_op(g, gathered)))
        VECTOR_PUSH(g->arena, &v->hazards, is_nan_or_minus_zero(g, gathered));
}

static bool gathers(Vectorizer *v, Reduction *reduction, Ref flat);

static bool gathers_by(Vectorizer *v, Reduction *reduction, Ref flat, IrOp op, Ref a, Ref b) {
    Graph *g = v->g;
    bool is_swapped = vectorizer_depends(v, b) > VARIES, is_choice = graph_op(g, flat) == IR_Select;
    Ref gathered = is_swapped ? a : b;
    if (op == IR_Dead || (reduction->op && reduction->op != op) ||
        vectorizer_depends(v, gathered) > VARIES ||
        (is_swapped && !is_choice && !graph_has(g, flat, COMMUTES)))
        return false;
    reduction->op = op;
    if (reduction_is_float(v, reduction) && op == IR_VectorAdd) {
        reduction->is_exact = true;
        if (!graph_is_integer(g, gathered))
            return false;
    } else if (reduction_is_float(v, reduction) && is_choice) {
        rule_out_unordered(v, reduction, gathered);
        reduction->compares = true;
    } else {
        reduction->calls_math |= reduction_is_float(v, reduction);
    }
    vectorizer_note(v, flat)->is_partial_sum = reduction->is_exact;
    return gathers(v, reduction, is_swapped ? b : a);
}

static bool gathers_by_select(Vectorizer *v, Reduction *reduction, Ref flat) {
    Graph *g = v->g;
    Ref test = graph_input(g, flat, 0), a = graph_input(g, flat, 1), b = graph_input(g, flat, 2);
    if (vectorizer_depends(v, test) <= VARIES)
        return gathers(v, reduction, a) && gathers(v, reduction, b);
    IrOp op =
        vector_extreme_operator(graph_extreme_of(g, flat), ir_compares_unsigned(graph_op(g, test)));
    return gathers_by(v, reduction, flat, op, a, b);
}

// Whether a value is the reduction's variable with some others gathered into it.
static bool gathers(Vectorizer *v, Reduction *reduction, Ref flat) {
    Graph *g = v->g;
    flat = graph_bits_of(g, flat);
    if (vectorizer_depends(v, flat) != vectorizer_depends(v, reduction->phi))
        return false;
    Note *note = vectorizer_note(v, flat);
    if (flat == reduction->phi || note->is_reduction)
        return true;
    if (graph_op(g, flat) == IR_Select)
        return note->is_reduction = gathers_by_select(v, reduction, flat);
    return note->is_reduction =
               graph_input_count(g, flat) == 2 &&
               gathers_by(v, reduction, flat, gathering_operator(graph_op(g, flat)),
                          graph_input(g, flat, 0), graph_input(g, flat, 1));
}

// A sum that is masked in every iteration can be masked once, at the end. The lanes' bounds then
// say nothing of the variable, so one that must not overflow needs a mask that keeps it small.
static void strip_mask(Graph *g, Reduction *reduction) {
    Ref next = graph_bits_of(g, reduction->next);
    if (graph_op(g, next) != IR_I32And || !graph_is_constant(g, graph_input(g, next, 1)))
        return;
    uint32_t mask = graph_int32_of(g, graph_input(g, next, 1));
    IrOp op = graph_op(g, graph_input(g, next, 0));
    if ((mask & (mask + 1)) || (op != IR_I32Add && op != IR_I32Sub) ||
        (reduction->is_exact && mask >= 1 << 30))
        return;
    reduction->result_mask = graph_input(g, next, 1);
    reduction->next = graph_input(g, next, 0);
}

// Half of the range is left for the lanes.
static void require_small_start(Vectorizer *v, const Reduction *reduction) {
    Graph *g = v->g;
    Ref start = vectorizer_entry(v, reduction->phi);
    if (reduction_is_float(v, reduction)) {
        Ref size = graph_pure(g, IR_F64Abs, start, NO_NODE);
        preheader_require(v, graph_pure(g, IR_F64Less, size, graph_float64(g, 0x1p52)));
        preheader_require(
            v, graph_pure(g, IR_F64Equal, size, graph_pure(g, IR_F64Floor, size, NO_NODE)));
    } else {
        Ref biased = graph_pure(g, IR_I32Add, start, graph_int32(g, 1 << 30));
        preheader_require(v, graph_pure(g, IR_I32LessEqual, graph_int32(g, 0), biased));
    }
}

void reduction_recognize(Vectorizer *v, Reduction *reduction) {
    strip_mask(v->g, reduction);
    if (graph_rep(v->g, reduction->phi) == REP_BIT || !gathers(v, reduction, reduction->next) ||
        !reduction->op || (reduction->is_exact && reduction->op != IR_VectorAdd) ||
        (reduction->compares && reduction->calls_math))
        vectorizer_fail(v);
    else if (reduction->is_exact)
        require_small_start(v, reduction);
}

// For the others, gathering a value twice changes nothing, so every lane starts from the variable.
static bool counts_each_value(const Reduction *reduction) {
    return reduction->op == IR_VectorAdd || reduction->op == IR_VectorMul ||
           reduction->op == IR_VectorXor;
}

Ref reduction_initial_vector(Vectorizer *v, const Reduction *reduction) {
    Ref identity = reduction_is_float(v, reduction)
                       ? graph_float64(v->g, -0.0)
                       : graph_int32(v->g, reduction->op == IR_VectorMul);
    return vector_splat(v, lane_of(v, reduction),
                        counts_each_value(reduction) ? identity
                                                     : vectorizer_entry(v, reduction->phi));
}

Ref reduction_combine(Vectorizer *v, const Reduction *reduction, Ref a, Ref b) {
    return vector_node(v, reduction->op, (VectorInfo){lane_of(v, reduction)}, a, b);
}

Ref reduction_result(Vectorizer *v, const Reduction *reduction, Ref *chain, const Ref halves[2],
                     Ref iterations) {
    Graph *g = v->g;
    bool is_float = reduction_is_float(v, reduction);
    MemoryType lane = lane_of(v, reduction);
    Ref all = is_float ? reduction_combine(v, reduction, halves[0], halves[1]) : halves[0];
    for (uint16_t bytes = g->capabilities.vector_size / 2; bytes >> memory_type_shift(lane);
         bytes /= 2)
        all = reduction_combine(
            v, reduction, all,
            vector_node(v, IR_VectorRotate, (VectorInfo){lane, 0, bytes}, all, NO_NODE));
    Ref result = vector_chained(v, chain, IR_VectorFirst, (VectorInfo){lane}, all);
    graph_set_rep(g, result, memory_type_representation(lane));
    if (!counts_each_value(reduction)) // the NaN of a vector extreme may have any bits
        return is_float ? graph_pure(g, IR_F64Canonical, result, NO_NODE) : result;
    IrOp op = is_float                        ? IR_F64Add
              : reduction->op == IR_VectorAdd ? IR_I32Add
              : reduction->op == IR_VectorMul ? IR_I32Mul
                                              : IR_I32Xor;
    Ref start = vectorizer_entry(v, reduction->phi);
    result = graph_pure(g, op, start, result);
    return reduction->result_mask
               ? graph_select(g, iterations,
                              graph_pure(g, IR_I32And, result, reduction->result_mask), start)
               : result;
}
