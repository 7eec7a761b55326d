// affine.c: values that move by the same step in every iteration.
//
// A test of such values changes its outcome at most once before one of them wraps. So it is made
// for the first iteration, ahead of the loop, and then only limits how many are run. That is how
// the loop's own test, bounds checks and the overflow checks of indices all leave the body.
#include "jit/opt/vectorize/vectorizer.h"

static const Affine not_affine = {0};

bool affine_find_induction(Vectorizer *v, Ref phi) {
    Graph *g = v->g;
    if (graph_rep(g, phi) != REP_INT32 && graph_rep(g, phi) != REP_UINT32)
        return false;
    Ref step = graph_int32(g, 0);
    for (Ref ref = graph_bits_of(g, graph_input(g, phi, 2)); ref != phi;) {
        IrOp op = ir_wrapping_form(graph_op(g, ref));
        if ((op != IR_I32Add && op != IR_I32Sub) || graph_rep(g, ref) != REP_INT32)
            return false;
        Ref a = graph_operand(g, ref, 0), b = graph_operand(g, ref, 1);
        bool is_swapped = op == IR_I32Add && vectorizer_is_outside(v, a);
        if (!vectorizer_is_outside(v, is_swapped ? a : b))
            return false;
        step = graph_pure(g, op, step, is_swapped ? a : b);
        ref = graph_bits_of(g, is_swapped ? b : a);
    }
    vectorizer_mark_varying(v, phi, 0);
    Note *note = vectorizer_note(v, phi);
    note->affine = (Affine){graph_bits_of(g, vectorizer_entry(v, phi)), 0, step};
    note->knows_affine = true;
    return true;
}

Ref affine_start(Vectorizer *v, Affine affine) {
    return graph_pure(v->g, IR_I32Add, affine.symbol, graph_int32(v->g, affine.offset));
}

bool affine_has_steady_step(const Vectorizer *v, Affine affine, int32_t *step) {
    if (!affine.step || !graph_is_constant(v->g, affine.step))
        return false;
    *step = graph_int32_of(v->g, affine.step);
    return *step >= -WIDEST_STEP && *step <= WIDEST_STEP;
}

// Runs only the iterations before a value would pass either end of the signed or unsigned range.
static void keep_from_wrapping(Vectorizer *v, Ref start, int32_t step, bool is_unsigned) {
    Graph *g = v->g;
    if (step > 0)
        preheader_limit(
            v, graph_pure(g, IR_I32Sub, graph_int32(g, is_unsigned ? -1 : INT32_MAX), start), step);
    else if (step < 0)
        preheader_limit(
            v, graph_pure(g, IR_I32Sub, start, graph_int32(g, is_unsigned ? 0 : INT32_MIN)), -step);
}

static Affine invariant(Graph *g, Ref ref) {
    Ref zero = graph_int32(g, 0);
    if (graph_is_constant(g, ref))
        return (Affine){zero, graph_int32_of(g, ref), zero};
    if (graph_op(g, ref) == IR_I32Add && graph_is_constant(g, graph_input(g, ref, 1)))
        return (Affine){graph_input(g, ref, 0), graph_int32_of(g, graph_input(g, ref, 1)), zero};
    return (Affine){ref, 0, zero};
}

static Affine sum(Graph *g, IrOp op, Affine a, Affine b) {
    if (!a.step || !b.step)
        return not_affine;
    uint32_t offset = (uint32_t)a.offset + (op == IR_I32Add ? (uint32_t)b.offset : 0U - b.offset);
    return (Affine){graph_pure(g, op, a.symbol, b.symbol), (int32_t)offset,
                    graph_pure(g, op, a.step, b.step)};
}

static Affine product(Vectorizer *v, Affine a, Ref factor) {
    Graph *g = v->g;
    if (!a.step || !graph_is_constant(g, factor))
        return not_affine;
    return (Affine){graph_pure(g, IR_I32Mul, a.symbol, factor),
                    (int32_t)((uint32_t)a.offset * graph_int32_of(g, factor)),
                    graph_pure(g, IR_I32Mul, a.step, factor)};
}

// Code that keeps byte addresses indexes its heap by `address >> 2`.
static Affine quotient(Vectorizer *v, Affine a, Ref count, bool is_unsigned) {
    Graph *g = v->g;
    int32_t step;
    if (!graph_is_constant(g, count) || !affine_has_steady_step(v, a, &step) || !step)
        return not_affine;
    int32_t shift = graph_int32_of(g, count) & 31;
    if (__builtin_ctz(step) < shift)
        return not_affine;
    keep_from_wrapping(v, affine_start(v, a), step, is_unsigned);
    Ref start = graph_pure(g, is_unsigned ? IR_I32Shr : IR_I32Sar, affine_start(v, a), count);
    return (Affine){start, 0, graph_int32(g, step >> shift)};
}

static Affine analyze(Vectorizer *v, Ref flat) {
    Graph *g = v->g;
    IrOp op = graph_op(g, flat);
    if (op != IR_I32Add && op != IR_I32Sub && op != IR_I32Mul && !ir_is_shift(op))
        return not_affine;
    Affine a = affine_of(v, graph_input(g, flat, 0));
    Ref b = graph_input(g, flat, 1);
    switch (op) {
    case IR_I32Mul: return product(v, a, b);
    case IR_I32Shl: return product(v, a, graph_pure(g, op, graph_int32(g, 1), b));
    case IR_I32Sar:
    case IR_I32Shr: return quotient(v, a, b, op == IR_I32Shr);
    default: return sum(g, op, a, affine_of(v, b));
    }
}

Affine affine_of(Vectorizer *v, Ref flat) {
    flat = graph_bits_of(v->g, flat);
    if (!vectorizer_varies(v, flat))
        return invariant(v->g, flat);
    Note *note = vectorizer_note(v, flat);
    if (!note->knows_affine)
        note->affine = analyze(v, flat);
    note->knows_affine = true;
    return note->affine;
}

typedef struct {
    Ref flat, start;
    int32_t step;
} Motion;

static bool find_motion(Vectorizer *v, Ref flat, Motion *motion) {
    Affine affine = affine_of(v, flat);
    if (!affine_has_steady_step(v, affine, &motion->step))
        return false;
    motion->flat = graph_bits_of(v->g, flat);
    motion->start = affine_start(v, affine);
    return true;
}

// The gap from x up to y closes by `speed` in each iteration, and must stay at least `least`.
static void keep_gap(Vectorizer *v, Motion x, Motion y, int32_t least, int32_t speed) {
    Ref gap = graph_pure(v->g, IR_I32Sub, y.start, x.start);
    preheader_limit(v, graph_pure(v->g, IR_I32Sub, gap, graph_int32(v->g, least)), speed);
}

static void keep_in_order(Vectorizer *v, Motion x, Motion y, bool is_strict, bool is_unsigned) {
    IrOp op = is_unsigned ? (is_strict ? IR_U32Less : IR_U32LessEqual)
                          : (is_strict ? IR_I32Less : IR_I32LessEqual);
    preheader_require(v, graph_pure(v->g, op, x.start, y.start));
    if (x.step > y.step)
        keep_gap(v, x, y, is_strict, x.step - y.step);
    keep_from_wrapping(v, x.start, MIN(x.step, 0), is_unsigned);
    keep_from_wrapping(v, y.start, MAX(y.step, 0), is_unsigned);
    if (is_strict)
        vectorizer_note(v, x.flat)->is_bounded = true;
}

static void keep_apart(Vectorizer *v, Motion x, Motion y) {
    preheader_require(v, graph_not(v->g, graph_pure(v->g, IR_I32Equal, x.start, y.start)));
    if (x.step > y.step)
        keep_gap(v, x, y, 1, x.step - y.step);
    else if (x.step < y.step)
        keep_gap(v, y, x, 1, y.step - x.step);
}

bool affine_keep(Vectorizer *v, Ref condition, bool truth) {
    Graph *g = v->g;
    condition = graph_strip_negation(g, condition, &truth);
    if (graph_rep(g, condition) != REP_BIT)
        return affine_keep(v, graph_not(g, condition), !truth);
    IrOp op = graph_op(g, condition);
    Motion x, y;
    if (!ir_compares_integers(op) || (op == IR_I32Equal && truth) ||
        !find_motion(v, graph_input(g, condition, 0), &x) ||
        !find_motion(v, graph_input(g, condition, 1), &y))
        return false;
    bool is_strict = op == IR_I32Less || op == IR_U32Less, is_unsigned = ir_compares_unsigned(op);
    if (op == IR_I32Equal)
        keep_apart(v, x, y);
    else if (truth)
        keep_in_order(v, x, y, is_strict, is_unsigned);
    else
        keep_in_order(v, y, x, !is_strict, is_unsigned);
    return true;
}

static void keep_signed(Vectorizer *v, Motion motion) {
    Note *note = vectorizer_note(v, motion.flat);
    if (!note->never_wraps)
        keep_from_wrapping(v, motion.start, motion.step, false);
    note->never_wraps = true;
}

// A product is affine only if it stands still, or one of its factors is a constant.
static int64_t exact_step_of_product(const Graph *g, Motion x, Motion y) {
    return x.step   ? (int64_t)x.step * graph_int32_of(g, y.start)
           : y.step ? (int64_t)y.step * graph_int32_of(g, x.start)
                    : 0;
}

bool affine_keep_exact(Vectorizer *v, IrOp op, Ref a, Ref b) {
    Motion x, y, result;
    if (!find_motion(v, a, &x) || !find_motion(v, b, &y) ||
        !find_motion(v, graph_pure(v->g, op, a, b), &result))
        return false;
    // Otherwise the product's step may be small only because it has wrapped.
    if (op == IR_I32Mul && exact_step_of_product(v->g, x, y) != result.step)
        return false;
    preheader_require(v, graph_not(v->g, graph_overflows(v->g, op, x.start, y.start)));
    keep_signed(v, x);
    keep_signed(v, y);
    keep_signed(v, result);
    return true;
}
