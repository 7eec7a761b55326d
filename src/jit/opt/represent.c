// represent.c: choose how each phi is held, and convert values to suit their users.
//
// A phi's type is the union of its inputs', found by an optimistic fixed point, and it is unboxed
// if that type allows. A loop often spoils this only by the value it starts with, such as a
// parameter; where the loop goes on to use the variable as a number, that value is guarded first.
//
// Ensures: every input has the representation that its operator takes.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

enum { USED_AS_INT32 = 1, USED_AS_NUMBER = 2 };

typedef struct Follower {
    struct Follower *next;
    Ref phi;
} Follower;

typedef struct {
    Graph *g;
    RefVector phis;
    Follower **followers; // by phi: the phis that it is an input of
    uint8_t *uses;        // by phi
    Ref *entry_of;        // by phi: the LoopEntry where its first value could be guarded
    bool *has_float;      // by phi: some input is an unboxed double, or too large for an int32
    bool *is_queued;      // by phi
} Choice;

// Before this pass a phi is tagged unless all its inputs agreed, and takes them as they are.
static bool is_open_phi(const Graph *g, Ref ref) {
    return graph_op(g, ref) == IR_Phi && graph_rep(g, ref) == REP_TAGGED;
}

static void follow_inputs(Choice *c, Ref phi) {
    Graph *g = c->g;
    for (uint32_t i = 1; i < graph_input_count(g, phi); i++) {
        Ref input = graph_unboxed(g, graph_input(g, phi, i));
        graph_set_input(g, phi, i, input);
        if (is_open_phi(g, input)) {
            Follower *follower = ARENA_NEW(g->arena, Follower);
            *follower = (Follower){c->followers[input], phi};
            c->followers[input] = follower;
        }
    }
}

static void survey(Choice *c, const RefVector *order) {
    Graph *g = c->g;
    VECTOR_FOR_EACH (ref, order) {
        IrOp op = graph_op(g, *ref);
        if (op == IR_CheckedInt32 || op == IR_CheckedNumber || op == IR_CheckedTruncate)
            c->uses[graph_input(g, *ref, 2)] |=
                op == IR_CheckedInt32 ? USED_AS_INT32 : USED_AS_NUMBER;
        if (is_open_phi(g, *ref)) {
            VECTOR_PUSH(g->arena, &c->phis, *ref);
            follow_inputs(c, *ref);
        }
    }
    VECTOR_FOR_EACH (phi, &c->phis) {
        Ref merge = graph_input(g, *phi, 0), before = graph_input(g, merge, 0);
        if (graph_op(g, merge) == IR_Loop && graph_op(g, before) == IR_LoopEntry && c->uses[*phi])
            c->entry_of[*phi] = before;
    }
}

static bool wants_guard(const Choice *c, Ref phi) {
    Ref first = graph_input(c->g, phi, 1);
    return c->entry_of[phi] && graph_may_be(c->g, first, TYPE_INT32) &&
           !graph_is(c->g, first, TYPE_NUMBER);
}

static bool widen(Choice *c, Ref phi) {
    Graph *g = c->g;
    Type type = graph_type(g, phi);
    bool has_float = c->has_float[phi];
    for (uint32_t i = 1; i < graph_input_count(g, phi); i++) {
        Ref input = graph_input(g, phi, i);
        if (i == 1 && wants_guard(c, phi))
            type |= TYPE_INT32;
        else if (graph_op(g, input) != IR_Unused)
            type |= graph_type(g, input);
        has_float |= is_open_phi(g, input)
                         ? c->has_float[input]
                         : graph_rep(g, input) == REP_FLOAT64 || graph_rep(g, input) == REP_UINT32;
    }
    bool changed = type != graph_type(g, phi) || has_float != c->has_float[phi];
    graph_node(g, phi)->type = type;
    c->has_float[phi] = has_float;
    return changed;
}

static void enqueue(Choice *c, RefVector *queue, Ref phi) {
    if (!c->is_queued[phi])
        VECTOR_PUSH(c->g->arena, queue, phi);
    c->is_queued[phi] = true;
}

// Not by sweeping them all: a type passes only one back edge in each sweep.
static void infer_phi_types(Choice *c) {
    RefVector queue = {0};
    VECTOR_FOR_EACH (phi, &c->phis) {
        graph_node(c->g, *phi)->type = TYPE_NONE;
        enqueue(c, &queue, *phi);
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        Ref phi = queue.items[i];
        c->is_queued[phi] = false;
        if (!widen(c, phi))
            continue;
        for (const Follower *follower = c->followers[phi]; follower; follower = follower->next)
            enqueue(c, &queue, follower->phi);
    }
}

// Returns whether the types were inferred with any guard in mind, made or not.
static bool guard_loop_entries(Choice *c) {
    Graph *g = c->g;
    bool assumed = false;
    VECTOR_FOR_EACH (phi, &c->phis) {
        assumed |= wants_guard(c, *phi);
        if (wants_guard(c, *phi) && graph_is(g, *phi, TYPE_NUMBER)) {
            Ref entry = c->entry_of[*phi];
            IrOp op = graph_is(g, *phi, TYPE_INT32) ? IR_CheckedInt32 : IR_CheckedNumber;
            Ref guard = GRAPH_ADD(g, op, graph_node(g, entry)->bits, NO_NODE,
                                  graph_input(g, entry, 1), graph_input(g, *phi, 1));
            graph_insert_before(g, entry, guard);
            graph_set_input(g, *phi, 1, guard);
        }
        c->entry_of[*phi] = NO_NODE;
    }
    return assumed;
}

static Representation representation_for(const Choice *c, Ref phi) {
    Type type = graph_type(c->g, phi);
    if (type == TYPE_NONE)
        return REP_TAGGED;
    if (type_within(type, TYPE_INT32))
        return REP_INT32;
    if (type_within(type, TYPE_UINT32))
        return REP_UINT32;
    if (type_within(type, TYPE_NUMBER) && c->has_float[phi])
        return REP_FLOAT64;
    return type_within(type, TYPE_BOOLEAN) ? REP_BIT : REP_TAGGED;
}

static void change(Graph *g, Ref ref, IrOp op, Ref operand) {
    graph_node(g, ref)->op = op;
    graph_node(g, ref)->rep = ir_op_info[op].result;
    graph_set_input(g, ref, 2, operand);
    graph_convert_inputs(g, ref);
}

static void guard_and_replace(Graph *g, Ref ref, Ref condition, Ref result) {
    graph_insert_before(g, ref,
                        GRAPH_ADD(g, IR_DeoptUnless, graph_node(g, ref)->bits, NO_NODE,
                                  graph_input(g, ref, 1), condition));
    graph_unchain(g, ref, result);
}

static void lower_check(Graph *g, Ref ref) {
    Ref value = graph_unboxed(g, graph_input(g, ref, 2));
    if (graph_op(g, ref) == IR_CheckedNumber) {
        value = graph_convert(g, value, REP_TAGGED);
        guard_and_replace(g, ref, graph_pure(g, IR_IsNumber, value, NO_NODE),
                          graph_pure(g, IR_UnboxNumber, value, NO_NODE));
    } else if (graph_op(g, ref) == IR_CheckedTruncate) {
        change(g, ref, IR_CheckedUnboxTruncate, value);
    } else if (graph_rep(g, value) == REP_UINT32) {
        guard_and_replace(g, ref,
                          graph_pure(g, IR_I32LessEqual, graph_int32(g, 0),
                                     graph_pure(g, IR_AsInt32, value, NO_NODE)),
                          graph_pure(g, IR_AsInt32, value, NO_NODE));
    } else {
        change(g, ref,
               graph_rep(g, value) == REP_FLOAT64 ? IR_CheckedF64ToI32 : IR_CheckedUnboxInt32,
               value);
    }
}

static void convert(Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    if (op == IR_LoopEntry) {
        graph_unchain(g, ref, NO_NODE);
    } else if (op == IR_CheckedInt32 || op == IR_CheckedNumber || op == IR_CheckedTruncate) {
        if (!simplify_node(g, ref))
            lower_check(g, ref);
    } else if (op != IR_Phi) {
        graph_convert_inputs(g, ref);
        if (!graph_has(g, ref, IS_CHAINED))
            simplify_node(g, ref);
    }
}

void choose_representations(Graph *g) {
    RefVector order = graph_order(g);
    uint32_t size = g->nodes.count;
    Choice c = {g,
                {0},
                ARENA_ARRAY(g->arena, Follower *, size),
                ARENA_ARRAY(g->arena, uint8_t, size),
                ARENA_ARRAY(g->arena, Ref, size),
                ARENA_ARRAY(g->arena, bool, size),
                ARENA_ARRAY(g->arena, bool, size)};
    survey(&c, &order);
    infer_phi_types(&c);
    if (guard_loop_entries(&c)) {
        infer_phi_types(&c);
        order = graph_order(g);
    }
    VECTOR_FOR_EACH (phi, &c.phis)
        graph_node(g, *phi)->rep = representation_for(&c, *phi);

    VECTOR_FOR_EACH (ref, &order)
        convert(g, *ref);
    VECTOR_FOR_EACH (ref, &order) {
        if (graph_op(g, *ref) == IR_Phi)
            graph_convert_inputs(g, *ref);
    }
    VECTOR_FOR_EACH (ref, &order) {
        if (graph_op(g, *ref) == IR_Unused)
            graph_replace(g, *ref, graph_immediate(g, VALUE_UNDEFINED));
    }
    simplify_graph(g);
}
