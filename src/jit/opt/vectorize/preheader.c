// preheader.c: the tests that decide whether the vector loop runs, and for how long.
//
// Nothing here deoptimizes. A check that the body makes only on some path may well fail, and then
// the scalar loop does all the work.
#include "jit/opt/vectorize/vectorizer.h"

void preheader_require(Vectorizer *v, Ref condition) {
    Graph *g = v->g;
    if (graph_is_constant(g, condition)) {
        v->has_failed |= graph_int32_of(g, condition) == 0;
        return;
    }
    Note *note = vectorizer_note(v, condition);
    if (note->is_required)
        return;
    note->is_required = true;
    // The first tests turn short loops away, and fail as often as not.
    BranchHint hint = graph_input_count(g, v->skip) < 2 ? HINT_NONE : HINT_TRUE;
    Ref branch = GRAPH_ADD(g, IR_Branch, hint, v->preheader, condition);
    graph_append_input(g, v->skip, GRAPH_ADD(g, IR_IfFalse, 0, branch));
    v->preheader = GRAPH_ADD(g, IR_IfTrue, 0, branch);
}

static Ref unsigned_minimum(Graph *g, Ref a, Ref b) {
    return graph_select(g, graph_pure(g, IR_U32Less, a, b), a, b);
}

static Ref divide_unsigned(Graph *g, Ref dividend, uint32_t divisor) {
    if (!(divisor & (divisor - 1)))
        return graph_pure(g, IR_I32Shr, dividend, graph_int32(g, __builtin_ctz(divisor)));
    return graph_divide_by_constant(g, unsigned_minimum(g, dividend, graph_int32(g, INT32_MAX)),
                                    (int32_t)divisor);
}

void preheader_limit(Vectorizer *v, Ref room, uint32_t speed) {
    Graph *g = v->g;
    Ref last = divide_unsigned(g, room, speed);
    VECTOR_FOR_EACH (limit, &v->limits)
        if (*limit == last)
            return;
    if (!v->limits.count) {
        int32_t fewest_lanes = g->capabilities.vector_size / sizeof(int32_t);
        preheader_require(v,
                          graph_pure(g, IR_U32LessEqual, graph_int32(g, fewest_lanes - 1), last));
    }
    VECTOR_PUSH(g->arena, &v->limits, last);
    v->last = unsigned_minimum(g, last, v->last);
}

static Ref hoist_as_it_is(Vectorizer *v, Ref ref, Ref a, Ref b) {
    Ref clone = graph_clone(v->g, ref);
    graph_set_input(v->g, clone, 0, v->preheader);
    graph_set_input(v->g, clone, 1, a);
    graph_set_input(v->g, clone, 2, b);
    return v->preheader = clone;
}

// A boxed double that happens to be an integer passes the check, but is too rare to wait for.
static Ref hoist_unboxing(Vectorizer *v, Ref boxed) {
    preheader_require(v, graph_pure(v->g, IR_IsInt32, boxed, NO_NODE));
    return graph_pure(v->g, IR_WordToI32, boxed, NO_NODE);
}

Ref preheader_hoist(Vectorizer *v, Ref ref, Ref a, Ref b) {
    Graph *g = v->g;
    switch (graph_op(g, ref)) {
    case IR_CheckedUnboxInt32: return hoist_unboxing(v, a);
    case IR_CheckedUnboxTruncate:
        preheader_require(v, graph_pure(g, IR_IsNumber, a, NO_NODE));
        return graph_pure(g, IR_F64Truncate, a, NO_NODE);
    case IR_I32Mod: preheader_require(v, graph_pure(g, IR_I32Less, graph_int32(g, 0), b)); break;
    default: ASSERT(graph_op(g, ref) == IR_Load);
    }
    return hoist_as_it_is(v, ref, a, b);
}
