// flatten.c: a loop's body as expressions, with no control flow and no guards.
//
// Both sides of a branch on data are computed, and a Select chooses. A branch that does not vary
// is taken one way, which is tested ahead of the loop. Whatever would leave the usual path (a
// guard, an exit, a cold block) is ruled out ahead of the loop if it can be, or else becomes a
// *hazard*. A hazard may be true more often than it need be: the scalar loop is always right.
//
// Source: Allen, Kennedy, Porterfield and Warren, "Conversion of Control Dependence to Data
//         Dependence", POPL 1983.
#include "jit/opt/vectorize/vectorizer.h"

typedef struct {
    const Block *block;
    bool is_reached;
    int next[2];   // the paths that it goes on to, for true and false; or NOWHERE
    Ref condition; // flat, if it goes on to two
    Ref elements[MOST_ELEMENTS];
    Ref value; // for `select_by_path`
} Path;

enum { NOWHERE = -1 };

typedef struct {
    Vectorizer *v;
    Graph *g;
    Path *paths; // one for each of the loop's blocks, in their order
    int current;
    RefVector unchecked; // results that only a reduction's bounds can keep from overflowing
} Flattener;

static Ref flat(Flattener *f, Ref ref) {
    Graph *g = f->g;
    if (!ref || vectorizer_is_outside(f->v, ref))
        return ref;
    Note *note = vectorizer_note(f->v, ref);
    if (note->flat)
        return note->flat;
    ASSERT(!graph_has(g, ref, IS_CHAINED) && graph_op(g, ref) != IR_Phi);
    Ref clone = graph_clone(g, ref);
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++)
        graph_set_input(g, clone, i, flat(f, graph_input(g, ref, i)));
    return note->flat = graph_simplify(g, clone);
}

static Ref flat_input(Flattener *f, Ref ref, uint32_t i) {
    return i < graph_input_count(f->g, ref) ? flat(f, graph_input(f->g, ref, i)) : NO_NODE;
}

// Paths

static int path_of(const Flattener *f, const Block *block) {
    for (uint32_t i = 0; i < f->v->blocks->count; i++)
        if (f->paths[i].block == block)
            return (int)i;
    return NOWHERE;
}

static Ref choose(Graph *g, Ref condition, Ref if_true, Ref if_false) {
    if (!if_true || !if_false)
        return if_true ?: if_false;
    if (graph_rep(g, if_true) != graph_rep(g, if_false)) { // of the three that have 32 bits
        if_true = graph_pure(g, IR_AsInt32, if_true, NO_NODE);
        if_false = graph_pure(g, IR_AsInt32, if_false, NO_NODE);
    }
    bool truth = true;
    condition = graph_strip_negation(g, condition, &truth);
    return truth ? graph_select(g, condition, if_true, if_false)
                 : graph_select(g, condition, if_false, if_true);
}

// The `value` of the path that an iteration comes to, of those before `end` that have one. It is
// `otherwise` for an iteration that passes them all by, or anything if that is NO_NODE.
static Ref select_by_path(Flattener *f, int end, Ref otherwise) {
    for (int i = end; i-- > 0;) {
        Path *path = &f->paths[i];
        if (path->value || !path->is_reached)
            continue;
        Ref sides[2] = {NO_NODE, NO_NODE};
        for (int side = 0; side < 2; side++)
            if (path->next[side] != NOWHERE)
                sides[side] = path->next[side] < end ? f->paths[path->next[side]].value : otherwise;
        path->value = choose(f->g, path->condition, sides[0], sides[1]);
    }
    Ref result = f->paths[0].value;
    for (int i = 0; i < end; i++)
        f->paths[i].value = NO_NODE;
    return result;
}

static void add_hazard(Flattener *f, Ref condition) {
    Graph *g = f->g;
    f->paths[f->current].value = graph_bit(g, true);
    Ref is_reached = select_by_path(f, f->current + 1, graph_bit(g, false));
    Ref hazard = graph_select(g, is_reached, condition, graph_bit(g, false));
    if (!graph_is_int32(g, hazard, false))
        VECTOR_PUSH(g->arena, &f->v->hazards, hazard);
}

static void ensure(Flattener *f, Ref condition, bool truth) {
    if (!vectorizer_varies(f->v, condition))
        preheader_require(f->v, truth ? condition : graph_not(f->g, condition));
    else if (!affine_keep(f->v, condition, truth))
        add_hazard(f, truth ? graph_not(f->g, condition) : condition);
}

// The first condition follows the version's low bit, and all the others its high one.
static bool choose_side(Vectorizer *v, Ref condition) {
    uint32_t i = 0;
    while (i < v->choices.count && v->choices.items[i] != condition)
        i++;
    if (i == v->choices.count)
        VECTOR_PUSH(v->g->arena, &v->choices, condition);
    return !(v->version >> MIN(i, 1) & 1);
}

// The side that the vector loop takes alone, if it does.
static bool find_only_side(Flattener *f, const Path *path, bool *truth) {
    *truth = path->next[0] != NOWHERE;
    if (path->next[0] == NOWHERE || path->next[1] == NOWHERE)
        return true;
    Ref condition = graph_strip_negation(f->g, path->condition, truth);
    if (graph_is_constant(f->g, condition)) {
        *truth ^= !graph_int32_of(f->g, condition);
        return true;
    }
    if (!vectorizer_varies(f->v, condition)) {
        *truth ^= !choose_side(f->v, condition);
        return true;
    }
    // An access that has been seen out of bounds has a branch in place of its guard.
    return graph_op(f->g, condition) == IR_U32Less &&
           affine_of(f->v, graph_input(f->g, condition, 0)).step;
}

static void leave_block(Flattener *f, Path *path) {
    const BlockVector *successors = &path->block->successors;
    for (uint32_t side = 0; side < successors->count; side++)
        path->next[side] = path_of(f, successors->items[side]);
    bool truth;
    if (path->next[0] == NOWHERE && path->next[1] == NOWHERE) {
        vectorizer_fail(f->v);
    } else if (successors->count == 2 && find_only_side(f, path, &truth)) {
        ensure(f, path->condition, truth);
        path->next[truth] = NOWHERE;
    }
    for (int side = 0; side < 2; side++)
        if (path->next[side] != NOWHERE)
            f->paths[path->next[side]].is_reached = true;
}

// The path by which a merge's input arrives, or NULL if it does not.
static Path *arrival(const Flattener *f, uint32_t input) {
    int from = path_of(f, f->paths[f->current].block->predecessors.items[input]);
    return from != NOWHERE && f->paths[from].is_reached ? &f->paths[from] : NULL;
}

static void merge_element(Flattener *f, Path *path, uint32_t element) {
    bool is_stored = false;
    for (uint32_t i = 0; i < path->block->predecessors.count; i++)
        is_stored |= arrival(f, i) && arrival(f, i)->elements[element];
    for (uint32_t i = 0; i < path->block->predecessors.count && is_stored; i++) {
        Path *from = arrival(f, i);
        if (from)
            from->value = from->elements[element] ?: streams_untouched(f->v, element);
    }
    path->elements[element] = is_stored ? select_by_path(f, f->current, NO_NODE) : NO_NODE;
}

static void enter_block(Flattener *f, Path *path) {
    const Block *block = path->block;
    if (block->predecessors.count == 1) {
        memcpy(path->elements, arrival(f, 0)->elements, sizeof path->elements);
        return;
    }
    for (uint32_t element = 0; element < f->v->element_count; element++)
        merge_element(f, path, element);
    VECTOR_FOR_EACH (phi, &block->phis) {
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            if (arrival(f, i))
                arrival(f, i)->value = flat_input(f, *phi, 1 + i);
        vectorizer_note(f->v, *phi)->flat = select_by_path(f, f->current, NO_NODE);
    }
}

// Checked operations

// With a narrow operand and one that does not vary, two tests ahead of the loop cover every case.
static bool rule_out_by_extremes(Flattener *f, IrOp op, Ref a, Ref b) {
    Graph *g = f->g;
    bool varies_on_left = vectorizer_varies(f->v, a);
    Range range = graph_int32_range(g, varies_on_left ? a : b);
    if (vectorizer_varies(f->v, varies_on_left ? b : a) || range.high - range.low > UINT16_MAX)
        return false;
    for (int end = 0; end < 2; end++) {
        Ref extreme = graph_int32(g, (int32_t)(end ? range.high : range.low));
        Ref overflows =
            graph_overflows(g, op, varies_on_left ? extreme : a, varies_on_left ? b : extreme);
        if (graph_is_int32(g, overflows, true))
            return false;
        ensure(f, overflows, false);
    }
    return true;
}

static Ref flatten_arithmetic(Flattener *f, Ref ref, Ref a, Ref b) {
    Vectorizer *v = f->v;
    IrOp checked = graph_op(f->g, ref), op = ir_wrapping_form(checked);
    Ref result = graph_pure(f->g, op, a, b);
    uint8_t depends = vectorizer_depends(v, a) | vectorizer_depends(v, b);
    for (uint32_t i = 0; i < v->reduction_count; i++)
        v->reductions[i].is_exact |= (depends & FIRST_REDUCTION_BIT << i) != 0;
    if (depends > VARIES)
        VECTOR_PUSH(f->g->arena, &f->unchecked, graph_bits_of(f->g, result));
    if (depends > VARIES || graph_reduce_checked(f->g, checked, a, b))
        return result;
    if (!depends || !(affine_keep_exact(v, op, a, b) || rule_out_by_extremes(f, op, a, b)))
        ensure(f, graph_overflows(f->g, op, a, b), false);
    return result;
}

static Ref flatten_exact_conversion(Flattener *f, Ref number) {
    Graph *g = f->g;
    Ref integer = graph_pure(g, IR_F64Truncate, number, NO_NODE);
    Ref back = graph_pure(g, IR_F64Bits, graph_pure(g, IR_I32ToF64, integer, NO_NODE), NO_NODE);
    ensure(f, graph_pure(g, IR_WordEqual, back, graph_pure(g, IR_F64Bits, number, NO_NODE)), true);
    return integer;
}

static Ref flatten_minus_zero_check(Flattener *f, Ref value, Ref sign) {
    Graph *g = f->g;
    Ref is_negative = graph_pure(g, IR_I32Less, sign, graph_int32(g, 0));
    ensure(f, graph_select(g, graph_not(g, value), is_negative, graph_bit(g, false)), false);
    return value;
}

static Ref hoist(Flattener *f, Ref ref, Ref a, Ref b) {
    if (vectorizer_varies(f->v, a) || (b && vectorizer_varies(f->v, b)))
        return vectorizer_fail(f->v);
    return preheader_hoist(f->v, ref, a, b);
}

// The loop stores only to elements, so any other load from one place gives one value.
static Ref flatten_load(Flattener *f, Path *path, Ref ref) {
    Access access = graph_node(f->g, ref)->access;
    Ref base = flat_input(f, ref, 1), index = flat_input(f, ref, 2);
    if (access.alias == ALIAS_VOLATILE || vectorizer_varies(f->v, base))
        return vectorizer_fail(f->v);
    if (index && vectorizer_varies(f->v, index))
        return streams_load(f->v, path->elements, access, base, index);
    streams_note_hoisted(f->v, access, base, index);
    return preheader_hoist(f->v, ref, base, index);
}

// Returns the node's flat value, if it has one.
static Ref flatten_chained(Flattener *f, Path *path, Ref ref) {
    switch (graph_op(f->g, ref)) {
    case IR_KeepAlive: // the scalar loop's comes later
    case IR_StackCheck: return NO_NODE;
    case IR_Branch: path->condition = flat_input(f, ref, 1); return NO_NODE;
    case IR_DeoptUnless: ensure(f, flat_input(f, ref, 2), true); return NO_NODE;
    case IR_Load: return flatten_load(f, path, ref);
    case IR_Store:
        streams_store(f->v, path->elements, graph_node(f->g, ref)->access, flat_input(f, ref, 1),
                      flat_input(f, ref, 2), flat_input(f, ref, 3));
        return NO_NODE;
    case IR_CheckedI32Add:
    case IR_CheckedI32Sub:
    case IR_CheckedI32Mul:
        return flatten_arithmetic(f, ref, flat_input(f, ref, 2), flat_input(f, ref, 3));
    case IR_CheckedF64ToI32: return flatten_exact_conversion(f, flat_input(f, ref, 2));
    case IR_CheckedNotMinusZero:
        return flatten_minus_zero_check(f, flat_input(f, ref, 2), flat_input(f, ref, 3));
    case IR_CheckedUnboxInt32:
    case IR_CheckedUnboxTruncate: return hoist(f, ref, flat_input(f, ref, 2), NO_NODE);
    case IR_I32Mod: return hoist(f, ref, flat_input(f, ref, 1), flat_input(f, ref, 2));
    default: return vectorizer_fail(f->v);
    }
}

static void flatten_block(Flattener *f) {
    Path *path = &f->paths[f->current];
    const RefVector *chain = &path->block->chain;
    if (f->current > 0)
        enter_block(f, path);
    for (uint32_t i = 1; i < chain->count && !f->v->has_failed; i++) {
        Ref value = flatten_chained(f, path, chain->items[i]);
        if (value)
            vectorizer_note(f->v, chain->items[i])->flat = value;
    }
    if (!f->v->has_failed)
        leave_block(f, path);
}

static void classify_phis(Vectorizer *v) {
    VECTOR_FOR_EACH (phi, &v->loop->header->phis) {
        if (affine_find_induction(v, *phi)) {
            VECTOR_PUSH(v->g->arena, &v->inductions, *phi);
        } else if (v->reduction_count == MOST_REDUCTIONS || graph_rep(v->g, *phi) == REP_TAGGED) {
            vectorizer_fail(v);
        } else {
            vectorizer_mark_varying(v, *phi, FIRST_REDUCTION_BIT << v->reduction_count);
            v->reductions[v->reduction_count++] = (Reduction){*phi};
        }
    }
}

void flatten_loop(Vectorizer *v) {
    int count = (int)v->blocks->count;
    Flattener f = {v, v->g, ARENA_ARRAY(v->g->arena, Path, count)};
    for (int i = 0; i < count; i++)
        f.paths[i] = (Path){v->blocks->items[i], i == 0, {NOWHERE, NOWHERE}};
    classify_phis(v);
    for (; f.current < count && !v->has_failed; f.current++)
        if (f.paths[f.current].is_reached)
            flatten_block(&f);
    if (v->has_failed)
        return;
    // Every path that is reached goes on, so the last is the one that leads back to the header.
    streams_finish(v, f.paths[count - 1].elements);
    for (uint32_t i = 0; i < v->reduction_count && !v->has_failed; i++) {
        v->reductions[i].next = flat_input(&f, v->reductions[i].phi, 2);
        reduction_recognize(v, &v->reductions[i]);
    }
    VECTOR_FOR_EACH (result, &f.unchecked)
        v->has_failed |= !vectorizer_note(v, *result)->is_partial_sum;
}
