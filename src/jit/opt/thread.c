// thread.c: branch before a merge, if the branch after it would only ask which way control came.
//
// An inlined predicate, or a comparison with several fast paths, merges its answers in a phi, and
// the next thing that happens is a branch on that. Each path can go straight to its own outcome.
// So can each path of a polymorphic look-up, when a switch on its phi chooses the method to call.
// The phi must be the merge's only one and have no other user, so that no new phi is needed.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

enum {
    MOST_STEPS = 3,          // from the phi to the condition
    MOST_SWITCHED_PATHS = 8, // each case looks at them all
};

typedef struct {
    uint8_t use_count, phi_count; // 0, 1, or 2 for more
} Counts;

typedef struct {
    Graph *g;
    const Counts *counts; // by Ref, for the nodes that there were at the start
    uint32_t counted;
    Ref steps[MOST_STEPS]; // the condition first
    uint32_t step_count;
    Representation rep; // of the phi
    RefVector arms[2];  // the paths on which it is false, and true
} Threader;

static bool is_lone_phi(const Threader *t, Ref value, Ref merge) {
    const Graph *g = t->g;
    return graph_op(g, value) == IR_Phi && graph_input(g, value, 0) == merge &&
           graph_op(g, merge) == IR_Merge && t->counts[value].use_count == 1 &&
           t->counts[merge].phi_count == 1;
}

// An operation on one value, and perhaps a constant, that a path can make for itself.
static bool is_step(const Threader *t, Ref ref) {
    const Graph *g = t->g;
    uint32_t count = graph_input_count(g, ref);
    return ref < t->counted && t->counts[ref].use_count == 1 && graph_op(g, ref) != IR_Phi &&
           !graph_has(g, ref, IS_CHAINED) &&
           (count == 1 || (count == 2 && graph_is_constant(g, graph_input(g, ref, 1))));
}

static Ref condition_on(const Threader *t, Ref value) {
    Graph *g = t->g;
    for (uint32_t i = t->step_count; i-- > 0;) {
        Ref step = t->steps[i];
        value = graph_pure(g, graph_op(g, step), value,
                           graph_input_count(g, step) == 2 ? graph_input(g, step, 1) : NO_NODE);
    }
    return value;
}

static bool has_constant_input(const Graph *g, Ref phi) {
    for (uint32_t i = 1; i < graph_input_count(g, phi); i++)
        if (graph_is_constant(g, graph_input(g, phi, i)))
            return true;
    return false;
}

static void decide_path(Threader *t, Ref chain, Ref value) {
    Graph *g = t->g;
    if (rep_is_32_bits(t->rep) && graph_rep(g, value) != t->rep)
        value = graph_pure(g, IR_AsInt32, value, NO_NODE);
    Ref condition = condition_on(t, value);
    if (graph_is_constant(g, condition)) {
        VECTOR_PUSH(g->arena, &t->arms[graph_int32_of(g, condition) != 0], chain);
        return;
    }
    Ref branch = GRAPH_ADD(g, IR_Branch, HINT_NONE, chain, condition);
    VECTOR_PUSH(g->arena, &t->arms[false], GRAPH_ADD(g, IR_IfFalse, 0, branch));
    VECTOR_PUSH(g->arena, &t->arms[true], GRAPH_ADD(g, IR_IfTrue, 0, branch));
}

// A path may itself be such a merge, as in `a && (b || c)`.
static void decide_paths(Threader *t, Ref phi) {
    Graph *g = t->g;
    RefVector pending = {0};
    VECTOR_PUSH(g->arena, &pending, phi);
    while (pending.count) {
        phi = VECTOR_POP(&pending);
        for (uint32_t i = 1; i < graph_input_count(g, phi); i++) {
            Ref chain = graph_input(g, graph_input(g, phi, 0), i - 1),
                value = graph_input(g, phi, i);
            if (is_lone_phi(t, value, chain) && graph_rep(g, value) == t->rep)
                VECTOR_PUSH(g->arena, &pending, value);
            else
                decide_path(t, chain, value);
        }
    }
}

static Ref merge_of(Graph *g, const RefVector *paths) {
    return paths->count > 1 ? graph_add(g, IR_Merge, 0, paths->count, paths->items)
           : paths->count   ? paths->items[0]
                            : g->dead;
}

// Gives what takes the place of the branch's false and true successors, if anything does.
static void thread(Threader *t, Ref branch, Ref outcomes[2]) {
    Graph *g = t->g;
    Ref merge = graph_input(g, branch, 0), value = graph_input(g, branch, 1);
    if (graph_op(g, merge) != IR_Merge || graph_node(g, branch)->index != HINT_NONE)
        return;
    for (t->step_count = 0; t->step_count < MOST_STEPS && is_step(t, value);
         value = graph_input(g, value, 0))
        t->steps[t->step_count++] = value;
    t->rep = graph_rep(g, value);
    if (!is_lone_phi(t, value, merge) || t->rep == REP_UINT32 ||
        (t->rep != REP_BIT && !has_constant_input(g, value)))
        return;
    t->arms[false].count = t->arms[true].count = 0;
    decide_paths(t, value);
    outcomes[false] = merge_of(g, &t->arms[false]);
    outcomes[true] = merge_of(g, &t->arms[true]);
}

// What takes the place of a switch's case, or NO_NODE.
static Ref thread_case(Threader *t, Ref ref) {
    Graph *g = t->g;
    Ref split = graph_input(g, ref, 0), merge = graph_input(g, split, 0);
    Ref phi = graph_input(g, split, 1);
    if (!is_lone_phi(t, phi, merge) || graph_input_count(g, merge) > MOST_SWITCHED_PATHS)
        return NO_NODE;
    RefVector paths = {0};
    for (uint32_t i = 0; i < graph_input_count(g, merge); i++) {
        Ref value = graph_input(g, phi, 1 + i);
        if (!graph_is_constant(g, value))
            return NO_NODE;
        if (is_case_taken(g, ref, value))
            VECTOR_PUSH(g->arena, &paths, graph_input(g, merge, i));
    }
    return merge_of(g, &paths);
}

// `a || b` merges a with b, and a is true on the path that brings it.
static void settle_known_bits(Graph *g, Ref phi) {
    for (uint32_t i = 1; i < graph_input_count(g, phi); i++) {
        Ref arm = graph_input(g, graph_input(g, phi, 0), i - 1);
        IrOp op = graph_op(g, arm);
        if ((op == IR_IfTrue || op == IR_IfFalse) &&
            graph_input(g, graph_input(g, arm, 0), 1) == graph_input(g, phi, i))
            graph_set_input(g, phi, i, graph_bit(g, op == IR_IfTrue));
    }
}

static Counts *count_uses(Graph *g, const RefVector *order) {
    Counts *counts = ARENA_ARRAY(g->arena, Counts, g->nodes.count);
    VECTOR_FOR_EACH (ref, order) {
        for (uint32_t i = 0; i < graph_input_count(g, *ref); i++) {
            uint8_t *count = &counts[graph_input(g, *ref, i)].use_count;
            *count += *count < 2;
        }
        if (graph_op(g, *ref) == IR_Phi) {
            uint8_t *count = &counts[graph_input(g, *ref, 0)].phi_count;
            *count += *count < 2;
        }
    }
    return counts;
}

void thread_branches(Graph *g) {
    RefVector order = graph_order(g);
    VECTOR_FOR_EACH (ref, &order)
        if (graph_op(g, *ref) == IR_Phi && graph_rep(g, *ref) == REP_BIT)
            settle_known_bits(g, *ref);
    Threader t = {g, count_uses(g, &order), g->nodes.count};
    Ref *outcomes = ARENA_ARRAY(g->arena, Ref, 2 * (size_t)g->nodes.count); // two for each Branch
    bool has_dead_paths = false;
    VECTOR_FOR_EACH (ref, &order) {
        IrOp op = graph_op(g, *ref);
        Ref outcome = NO_NODE;
        if (op == IR_Branch)
            thread(&t, *ref, &outcomes[2 * (size_t)*ref]);
        else if (op == IR_IfTrue || op == IR_IfFalse)
            outcome = outcomes[2 * graph_input(g, *ref, 0) + (op == IR_IfTrue)];
        else if (op == IR_Case)
            outcome = thread_case(&t, *ref);
        if (outcome)
            graph_replace(g, *ref, outcome);
        has_dead_paths |= outcome == g->dead;
    }
    if (has_dead_paths)
        simplify_graph(g);
}
