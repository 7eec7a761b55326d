// widen.c: vector operators for the flat body.
//
// A value is asked for in a *form*. Integers, float32s and masks fill one register. Doubles fill
// two, and so do the masks that choose between them. The float32 form of a double is that double
// rounded, and one operation on float32s gives just what it would if made in doubles and then
// rounded, since a double has more than twice their precision.
//
// Source: Figueroa, "When is Double Rounding Innocuous?", SIGNUM Newsletter 30(3), 1995.
#include "jit/opt/vectorize/vectorizer.h"

static uint64_t bits_of(VectorInfo info) { return (Node){.vector = info}.bits; }

Ref vector_node(Vectorizer *v, IrOp op, VectorInfo info, Ref a, Ref b) {
    uint32_t count = strlen(ir_op_info[op].inputs);
    return graph_number(v->g, graph_add(v->g, op, bits_of(info), count, (Ref[]){a, b}));
}

Ref vector_chained(Vectorizer *v, Ref *chain, IrOp op, VectorInfo info, Ref input) {
    return *chain = graph_add(v->g, op, bits_of(info), input ? 2 : 1, (Ref[]){*chain, input});
}

// It is put on the chain ahead of the loops once they are built.
Ref vector_splat(Vectorizer *v, MemoryType lane, Ref scalar) {
    VECTOR_FOR_EACH (splat, &v->splats)
        if (splat->scalar == scalar && splat->lane == lane)
            return splat->vector;
    Ref vector = GRAPH_ADD(v->g, IR_VectorSplat, bits_of((VectorInfo){lane}), NO_NODE, scalar);
    VECTOR_PUSH(v->g->arena, &v->splats, (Splat){scalar, vector, lane});
    return vector;
}

IrOp vector_extreme_operator(Extreme extreme, bool is_unsigned) {
    return extreme == EXTREME_NONE  ? IR_Dead
           : extreme == EXTREME_MIN ? (is_unsigned ? IR_VectorMinUnsigned : IR_VectorMin)
                                    : (is_unsigned ? IR_VectorMaxUnsigned : IR_VectorMax);
}

static Ref widen(Step *s, Ref flat, Form form);

static Ref input_as(Step *s, Ref flat, uint32_t i, Form form) {
    return widen(s, graph_input(s->v->g, flat, i), form);
}

static bool is_mask(Form form) { return form == FORM_MASK || form >= FORM_WIDE_MASK; }
static uint16_t half_of(Form form) { return form >= FORM_FLOAT64 ? (form - FORM_FLOAT64) % 2 : 0; }

static MemoryType lane_of(const Step *s, Form form) {
    return form >= FORM_WIDE_MASK ? MEMORY_WORD
           : form >= FORM_FLOAT64 ? MEMORY_FLOAT64
           : form == FORM_FLOAT32 ? MEMORY_FLOAT32
                                  : s->v->lane;
}

static Ref emit(Step *s, IrOp op, Form form, Ref a, Ref b) {
    return vector_node(s->v, op, (VectorInfo){lane_of(s, form)}, a, b);
}

static Ref bitwise(Step *s, IrOp op, Ref a, Ref b) {
    return vector_node(s->v, op, (VectorInfo){0}, a, b);
}

static Ref integers(Step *s, int32_t n) {
    return vector_splat(s->v, s->v->lane, graph_int32(s->v->g, n));
}

static Ref floats(Step *s, Form form, double number) {
    return vector_splat(s->v, lane_of(s, form), graph_float64(s->v->g, number));
}

// Each operand in the same form as the result.
static Ref lane_by_lane(Step *s, IrOp op, Ref flat, Form form) {
    Ref a = input_as(s, flat, 0, form);
    return emit(s, op, form, a,
                graph_input_count(s->v->g, flat) > 1 ? input_as(s, flat, 1, form) : NO_NODE);
}

static Ref widen_half(Step *s, Form form, MemoryType from, Ref whole) {
    return vector_node(s->v, IR_VectorWiden, (VectorInfo){lane_of(s, form), from, half_of(form)},
                       whole, NO_NODE);
}

static Ref narrow(Step *s, Ref flat, Form halves, Form form) {
    Ref low = widen(s, flat, halves), high = widen(s, flat, halves + 1);
    return vector_node(s->v, IR_VectorNarrow, (VectorInfo){lane_of(s, form), lane_of(s, halves)},
                       low, high);
}

// Masks

// A negation stays in view as an exclusive or, for its user to absorb.
static bool strip_inversion(Step *s, Ref *mask) {
    const Graph *g = s->v->g;
    if (graph_op(g, *mask) != IR_VectorXor || graph_input(g, *mask, 1) != integers(s, -1))
        return false;
    *mask = graph_input(g, *mask, 0);
    return true;
}

static Ref invert(Step *s, Ref mask) {
    return strip_inversion(s, &mask) ? mask : bitwise(s, IR_VectorXor, mask, integers(s, -1));
}

static Ref keep_where(Step *s, Ref mask, Ref vector) {
    IrOp op = strip_inversion(s, &mask) ? IR_VectorAndNot : IR_VectorAnd;
    return bitwise(s, op, vector, mask);
}

static bool is_zero(const Graph *g, Ref flat) {
    return graph_is_constant(g, flat) && graph_node(g, flat)->bits == 0;
}

static Ref widen_select(Step *s, Ref flat, Form form) {
    Graph *g = s->v->g;
    Ref mask =
        input_as(s, flat, 0, form < FORM_FLOAT64 ? FORM_MASK : FORM_WIDE_MASK + half_of(form));
    Ref if_true = graph_input(g, flat, 1), if_false = graph_input(g, flat, 2);
    if (is_zero(g, if_false))
        return keep_where(s, mask, widen(s, if_true, form));
    if (is_zero(g, if_true))
        return keep_where(s, invert(s, mask), widen(s, if_false, form));
    Ref a = widen(s, if_true, form), b = widen(s, if_false, form);
    bool is_inverted = strip_inversion(s, &mask);
    return GRAPH_ADD(g, IR_VectorSelect, 0, mask, is_inverted ? b : a, is_inverted ? a : b);
}

static Ref compare_integers(Step *s, IrOp op, Ref flat_a, Ref flat_b) {
    bool is_unsigned = lanes_compare_unsigned(s->v, flat_a, flat_b, ir_compares_unsigned(op));
    Ref a = widen(s, flat_a, FORM_INTEGER), b = widen(s, flat_b, FORM_INTEGER);
    bool is_strict = op == IR_I32Less || op == IR_U32Less;
    if (op == IR_I32Equal)
        return emit(s, IR_VectorEqual, FORM_INTEGER, a, b);
    if (!is_unsigned)
        return is_strict ? emit(s, IR_VectorLess, FORM_INTEGER, a, b)
                         : invert(s, emit(s, IR_VectorLess, FORM_INTEGER, b, a));
    Ref least = emit(s, IR_VectorMinUnsigned, FORM_INTEGER, a, b);
    return is_strict ? invert(s, emit(s, IR_VectorEqual, FORM_INTEGER, least, b))
                     : emit(s, IR_VectorEqual, FORM_INTEGER, least, a);
}

static Ref compare_floats(Step *s, Ref flat, Form form) {
    IrOp op = graph_op(s->v->g, flat);
    op = op == IR_F64Equal ? IR_VectorEqual : op == IR_F64Less ? IR_VectorLess : IR_VectorLessEqual;
    if (lanes_hold_float32(s->v, graph_input(s->v->g, flat, 0)) &&
        lanes_hold_float32(s->v, graph_input(s->v->g, flat, 1)) && form == FORM_MASK)
        return lane_by_lane(s, op, flat, FORM_FLOAT32);
    return form == FORM_MASK ? narrow(s, flat, FORM_WIDE_MASK, form)
                             : lane_by_lane(s, op, flat, FORM_FLOAT64 + half_of(form));
}

// The only words that vary are the bits of doubles.
static Ref widen_word(Step *s, Ref flat, Form form) {
    if (!vectorizer_varies(s->v, flat))
        return vector_splat(s->v, MEMORY_WORD, flat);
    return graph_op(s->v->g, flat) == IR_F64Bits
               ? input_as(s, flat, 0, FORM_FLOAT64 + half_of(form))
               : vectorizer_fail(s->v);
}

static Ref widen_mask(Step *s, Ref flat, Form form) {
    Graph *g = s->v->g;
    IrOp op = graph_op(g, flat);
    bool truth = true;
    Ref positive = graph_strip_negation(g, flat, &truth);
    if (!truth)
        return invert(s, widen(s, positive, form));
    if (op == IR_F64Equal || op == IR_F64Less || op == IR_F64LessEqual)
        return compare_floats(s, flat, form);
    if (op == IR_WordEqual && form == FORM_MASK)
        return narrow(s, flat, FORM_WIDE_MASK, form);
    if (op == IR_WordEqual) {
        Ref a = widen_word(s, graph_input(g, flat, 0), form);
        return emit(s, IR_VectorEqual, form, a, widen_word(s, graph_input(g, flat, 1), form));
    }
    if (op == IR_Select && graph_rep(g, flat) == REP_BIT)
        return widen_select(s, flat, form);
    if (form != FORM_MASK)
        return widen_half(s, form, MEMORY_INT32, widen(s, flat, FORM_MASK));
    if (graph_rep(g, flat) != REP_BIT)
        return invert(s, compare_integers(s, IR_I32Equal, flat, graph_int32(g, 0)));
    return ir_compares_integers(op)
               ? compare_integers(s, op, graph_input(g, flat, 0), graph_input(g, flat, 1))
               : vectorizer_fail(s->v);
}

// Memory and phis

// Streams that move together share the register that holds their index.
static Ref access_stream(Step *s, IrOp op, const Stream *stream, Form form, Ref value) {
    Vectorizer *v = s->v;
    Graph *g = v->g;
    const Stream *anchor = v->streams;
    while (anchor->index.symbol != stream->index.symbol || anchor->step != stream->step)
        anchor++;
    Ref index = graph_pure(g, IR_I32Add, affine_start(v, anchor->index),
                           graph_pure(g, IR_I32Mul, s->counter, stream->index.step));
    int32_t lanes = (int32_t)v->lane_count, first = (int32_t)s->copy * lanes;
    int32_t unit = (v->descends ? 1 - first - lanes : first) + half_of(form) * lanes / 2;
    int32_t element = stream->index.offset - anchor->index.offset + unit * abs(stream->step);
    uint16_t shift = memory_type_shift(stream->access.type);
    VectorInfo info = {lane_of(s, form), stream->unit, shift,
                       stream->access.offset + element * (1 << shift)};
    return s->chain = graph_add(g, op, bits_of(info), value ? 4 : 3,
                                (Ref[]){s->chain, stream->base, index, value});
}

// Lanes lie in the order of memory, so in a loop that descends the last iteration comes first.
static Ref widen_induction(Step *s, Ref phi) {
    Vectorizer *v = s->v;
    Graph *g = v->g;
    Affine affine = affine_of(v, phi);
    VectorInfo info = {v->lane};
    uint32_t in_lane_0 = s->copy * v->lane_count + (v->descends ? v->lane_count - 1 : 0);
    Ref iterations = graph_pure(g, IR_I32Add, s->counter, graph_int32(g, (int32_t)in_lane_0));
    Ref first = graph_pure(g, IR_I32Add, affine_start(v, affine),
                           graph_pure(g, IR_I32Mul, iterations, affine.step));
    v->iota = v->iota ?: GRAPH_ADD(g, IR_VectorIota, bits_of(info), NO_NODE);
    Ref spread =
        emit(s, IR_VectorMul, FORM_INTEGER, v->iota, vector_splat(v, v->lane, affine.step));
    return emit(s, v->descends ? IR_VectorSub : IR_VectorAdd, FORM_INTEGER,
                vector_chained(v, &s->chain, IR_VectorSplat, info, first), spread);
}

static Ref widen_phi(Step *s, Ref phi, Form form) {
    for (uint32_t i = 0; i < s->v->reduction_count; i++)
        if (s->v->reductions[i].phi == phi)
            return s->accumulators[i][half_of(form)];
    return widen_induction(s, phi);
}

// Integers

// A count that varies may still be 0 once it is masked, as `x & 128` is.
static Ref shift_by(Step *s, IrOp op, Ref vector, int32_t amount) {
    if (amount == 0)
        return vector;
    return vector_node(s->v, op, (VectorInfo){s->v->lane, 0, amount}, vector, NO_NODE);
}

static Ref widen_shift(Step *s, IrOp op, Ref flat) {
    Graph *g = s->v->g;
    Ref operand = graph_input(g, flat, 0), vector = widen(s, operand, FORM_INTEGER);
    Ref count = graph_pure(g, IR_I32And, graph_input(g, flat, 1), graph_int32(g, 31));
    if (op == IR_VectorSar && graph_int32_range(g, operand).low >= 0) // it may fill its lane
        op = IR_VectorShr;
    return graph_is_constant(g, count)
               ? shift_by(s, op, vector, graph_int32_of(g, count))
               : emit(s, op, FORM_INTEGER, vector, widen(s, count, FORM_INTEGER));
}

static Ref widen_rotation(Step *s, Ref flat) {
    Ref count = graph_input(s->v->g, flat, 1), vector = input_as(s, flat, 0, FORM_INTEGER);
    int32_t amount = graph_is_constant(s->v->g, count) ? graph_int32_of(s->v->g, count) & 31 : 0;
    if (!amount)
        return vectorizer_fail(s->v);
    return bitwise(s, IR_VectorOr, shift_by(s, IR_VectorShr, vector, amount),
                   shift_by(s, IR_VectorShl, vector, 32 - amount));
}

// Adding one brings the two results that may be wrong together, at the bottom of the range.
static Ref widen_truncation(Step *s, Ref number) {
    Ref result = narrow(s, number, FORM_FLOAT64, FORM_INTEGER);
    Ref above = emit(s, IR_VectorAdd, FORM_INTEGER, result, integers(s, 1));
    VECTOR_PUSH(s->v->g->arena, &s->hazards,
                emit(s, IR_VectorLess, FORM_INTEGER, above, integers(s, INT32_MIN + 2)));
    return result;
}

static Ref widen_integer_select(Step *s, Ref flat) {
    Graph *g = s->v->g;
    Extreme extreme = graph_extreme_of(g, flat);
    if (extreme == EXTREME_NONE)
        return widen_select(s, flat, FORM_INTEGER);
    Ref test = graph_input(g, flat, 0);
    bool is_unsigned =
        lanes_compare_unsigned(s->v, graph_input(g, test, 0), graph_input(g, test, 1),
                               ir_compares_unsigned(graph_op(g, test)));
    return lane_by_lane(s, vector_extreme_operator(extreme, is_unsigned), test, FORM_INTEGER);
}

static Ref widen_integer(Step *s, Ref flat) {
    Graph *g = s->v->g;
    if (graph_rep(g, flat) == REP_BIT)
        return keep_where(s, widen(s, flat, FORM_MASK), integers(s, 1));
    switch (graph_op(g, flat)) {
    case IR_I32Add: return lane_by_lane(s, IR_VectorAdd, flat, FORM_INTEGER);
    case IR_I32Sub: return lane_by_lane(s, IR_VectorSub, flat, FORM_INTEGER);
    case IR_I32Mul: return lane_by_lane(s, IR_VectorMul, flat, FORM_INTEGER);
    case IR_I32MulHigh: return lane_by_lane(s, IR_VectorMulHigh, flat, FORM_INTEGER);
    case IR_I32And: return lane_by_lane(s, IR_VectorAnd, flat, FORM_INTEGER);
    case IR_I32Or: return lane_by_lane(s, IR_VectorOr, flat, FORM_INTEGER);
    case IR_I32Xor: return lane_by_lane(s, IR_VectorXor, flat, FORM_INTEGER);
    case IR_I32Shl: return widen_shift(s, IR_VectorShl, flat);
    case IR_I32Sar: return widen_shift(s, IR_VectorSar, flat);
    case IR_I32Shr: return widen_shift(s, IR_VectorShr, flat);
    case IR_I32Ror: return widen_rotation(s, flat);
    case IR_F64Truncate: return widen_truncation(s, graph_input(g, flat, 0));
    case IR_Select: return widen_integer_select(s, flat);
    default: return vectorizer_fail(s->v);
    }
}

// Floating point

static IrOp float_operator(IrOp op) {
    switch (op) {
    case IR_F64Add: return IR_VectorAdd;
    case IR_F64Sub: return IR_VectorSub;
    case IR_F64Mul: return IR_VectorMul;
    case IR_F64Div: return IR_VectorDiv;
    case IR_F64Sqrt: return IR_VectorSqrt;
    case IR_F64Floor: return IR_VectorFloor;
    case IR_F64Ceil: return IR_VectorCeil;
    case IR_F64RoundToZero: return IR_VectorRoundToZero;
    default: return IR_Dead;
    }
}

// These commute with rounding, and so can be made in either precision.
static Ref widen_in_any_precision(Step *s, Ref flat, Form form) {
    IrOp op = graph_op(s->v->g, flat);
    switch (op) {
    case IR_F64Negate:
    case IR_F64Abs:
        return emit(s, op == IR_F64Abs ? IR_VectorAndNot : IR_VectorXor, form,
                    input_as(s, flat, 0, form), floats(s, form, -0.0));
    case IR_F64Min:
    case IR_F64Max:
        return lane_by_lane(s, op == IR_F64Min ? IR_VectorMin : IR_VectorMax, flat, form);
    case IR_Select: return widen_select(s, flat, form);
    default: return NO_NODE;
    }
}

static Ref widen_float32(Step *s, Ref flat) {
    Graph *g = s->v->g;
    IrOp op = graph_op(g, flat);
    if (op == IR_F64Fround)
        return input_as(s, flat, 0, FORM_FLOAT32);
    if (op == IR_I32ToF64)
        return emit(s, IR_VectorToFloat32, FORM_FLOAT32, input_as(s, flat, 0, FORM_INTEGER),
                    NO_NODE);
    bool takes_float32s = float_operator(op) != IR_Dead;
    for (uint32_t i = 0; i < graph_input_count(g, flat); i++)
        takes_float32s = takes_float32s && lanes_hold_float32(s->v, graph_input(g, flat, i));
    if (takes_float32s)
        return lane_by_lane(s, float_operator(op), flat, FORM_FLOAT32);
    return widen_in_any_precision(s, flat, FORM_FLOAT32)
               ?: narrow(s, flat, FORM_FLOAT64, FORM_FLOAT32);
}

static Ref widen_float64(Step *s, Ref flat, Form form) {
    IrOp op = graph_op(s->v->g, flat);
    switch (op) {
    case IR_F64Fround:
        return widen_half(s, form, MEMORY_FLOAT32, input_as(s, flat, 0, FORM_FLOAT32));
    case IR_I32ToF64: return widen_half(s, form, MEMORY_INT32, input_as(s, flat, 0, FORM_INTEGER));
    case IR_U32ToF64: {
        Ref lowered =
            bitwise(s, IR_VectorXor, input_as(s, flat, 0, FORM_INTEGER), integers(s, INT32_MIN));
        return emit(s, IR_VectorAdd, form, widen_half(s, form, MEMORY_INT32, lowered),
                    floats(s, form, 0x1p31));
    }
    default:
        if (float_operator(op) != IR_Dead)
            return lane_by_lane(s, float_operator(op), flat, form);
        return widen_in_any_precision(s, flat, form) ?: vectorizer_fail(s->v);
    }
}

// The walk

// All the lanes together must stay within half of the exact range. See reductions.c.
static void bound_partial_sum(Step *s, Ref sum, Form form) {
    uint32_t lanes = s->copies * s->v->lane_count;
    Ref is_within;
    if (form == FORM_INTEGER) {
        int32_t bound = (int32_t)((1U << 30) / lanes) - 1;
        Ref lowered = emit(s, IR_VectorAdd, form, sum, integers(s, INT32_MIN + bound));
        is_within =
            invert(s, emit(s, IR_VectorLess, form, integers(s, INT32_MIN + 2 * bound), lowered));
    } else {
        Ref size = emit(s, IR_VectorAndNot, form, sum, floats(s, form, -0.0));
        is_within = invert(s, emit(s, IR_VectorLess, form, floats(s, form, 0x1p52 / lanes), size));
    }
    VECTOR_PUSH(s->v->g->arena, &s->hazards, invert(s, is_within));
}

static Ref widen_anew(Step *s, Ref flat, Form form) {
    Vectorizer *v = s->v;
    Graph *g = v->g;
    if (!vectorizer_varies(v, flat) && is_mask(form))
        return vector_splat(v, v->lane,
                            graph_pure(g, IR_I32Add, graph_not(g, flat), graph_int32(g, -1)));
    if (!vectorizer_varies(v, flat))
        return vector_splat(v, lane_of(s, form), flat);
    if (is_mask(form))
        return widen_mask(s, flat, form);
    if (graph_op(g, flat) == IR_Load) {
        const Stream *stream = &v->streams[graph_node(g, flat)->access.offset];
        if (form != FORM_FLOAT32 || stream->unit == MEMORY_FLOAT32)
            return access_stream(s, IR_VectorLoad, stream, form, NO_NODE);
    }
    if (form == FORM_FLOAT32)
        return widen_float32(s, flat);
    if (graph_op(g, flat) == IR_Phi)
        return widen_phi(s, flat, form);
    return form == FORM_INTEGER ? widen_integer(s, flat) : widen_float64(s, flat, form);
}

static Ref widen(Step *s, Ref flat, Form form) {
    flat = graph_bits_of(s->v->g, flat);
    Note *note = vectorizer_note(s->v, flat);
    if (note->step != s->v->step_count)
        memset(note->vectors, 0, sizeof note->vectors);
    note->step = s->v->step_count;
    if (!note->vectors[form]) {
        note->vectors[form] = widen_anew(s, flat, form);
        s->size += vectorizer_varies(s->v, flat);
        if (note->is_partial_sum)
            bound_partial_sum(s, note->vectors[form], form);
    }
    return note->vectors[form];
}

// A test of doubles is left in its two halves, as nothing needs them brought together.
static void widen_hazard(Step *s, Ref flat) {
    Graph *g = s->v->g;
    Ref mask = widen(s, flat, FORM_MASK), inner = mask;
    strip_inversion(s, &inner);
    if (graph_op(g, inner) != IR_VectorNarrow) {
        VECTOR_PUSH(g->arena, &s->hazards, mask);
        return;
    }
    for (int half = 0; half < 2; half++)
        VECTOR_PUSH(g->arena, &s->hazards, widen(s, flat, FORM_WIDE_MASK + half));
}

// Returns the first of the forms that a stream is stored from, one or two.
static Form stored_form(Step *s, const Stream *stream) {
    if (!memory_type_is_float(stream->unit))
        return FORM_INTEGER;
    bool is_computed_narrow =
        stream->unit == MEMORY_FLOAT32 &&
        graph_op(s->v->g, widen(s, stream->stored, FORM_FLOAT32)) != IR_VectorNarrow;
    return is_computed_narrow ? FORM_FLOAT32 : FORM_FLOAT64;
}

static Form last_half(Form form) { return form + (form == FORM_FLOAT64); }

void widen_values(Step *s, Ref (*next)[2]) {
    Vectorizer *v = s->v;
    v->step_count++;
    VECTOR_FOR_EACH (hazard, &v->hazards)
        widen_hazard(s, *hazard);
    for (const Stream *stream = v->streams; stream < v->streams + v->stream_count; stream++) {
        if (!stream->stored)
            continue;
        Form first = stored_form(s, stream);
        for (Form form = first; form <= last_half(first); form++)
            widen(s, stream->stored, form);
    }
    for (uint32_t i = 0; i < v->reduction_count; i++) {
        Form first = reduction_is_float(v, &v->reductions[i]) ? FORM_FLOAT64 : FORM_INTEGER;
        for (Form form = first; form <= last_half(first); form++)
            next[i][half_of(form)] = widen(s, v->reductions[i].next, form);
    }
}

void widen_stores(Step *s) {
    Vectorizer *v = s->v;
    for (const Stream *stream = v->streams; stream < v->streams + v->stream_count; stream++) {
        if (!stream->stored)
            continue;
        Form first = stored_form(s, stream);
        for (Form form = first; form <= last_half(first); form++, s->size++)
            access_stream(s, IR_VectorStore, stream, form, widen(s, stream->stored, form));
    }
}
