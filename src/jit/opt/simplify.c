// simplify.c: fold what is constant, and trim what can no longer be reached.
//
// Death flows forward in one sweep, but a loop learns of its back edge only in the next, so the
// sweep repeats until the loops and their phis stop changing.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

static bool replace(Graph *g, Ref ref, Ref replacement) {
    if (replacement == ref)
        return false;
    graph_replace(g, ref, replacement);
    return true;
}

static bool simplify_phi(Graph *g, Ref phi) {
    Ref merge = graph_input(g, phi, 0), only = NO_NODE, unused = NO_NODE;
    if (merge == g->dead)
        return replace(g, phi, g->dead);
    Type type = TYPE_NONE;
    bool differ = false;
    for (uint32_t i = 1; i < graph_input_count(g, phi); i++) {
        Ref input = graph_input(g, phi, i);
        if (input == phi || graph_input(g, merge, i - 1) == g->dead)
            continue;
        if (graph_op(g, input) == IR_Unused) {
            unused = input;
            continue;
        }
        type |= graph_type(g, input);
        differ |= only && input != only;
        only = input;
    }
    // Where one path brings nothing, the other's value serves only if it is there on both.
    if (differ || (only && unused && graph_input_count(g, only) > 0)) {
        if (graph_rep(g, phi) == REP_TAGGED && type_within(type, graph_type(g, phi)))
            graph_node(g, phi)->type = type;
        return false;
    }
    only = only ? only : unused;
    bool keeps_rep = graph_rep(g, phi) == REP_TAGGED || graph_rep(g, phi) == graph_rep(g, only);
    if (!keeps_rep && rep_is_32_bits(graph_rep(g, phi)) && graph_rep(g, phi) != REP_BIT)
        only =
            graph_pure(g, graph_rep(g, phi) == REP_INT32 ? IR_AsInt32 : IR_AsUint32, only, NO_NODE);
    return replace(g, phi, graph_convert(g, only, graph_rep(g, phi)));
}

static bool simplify_merge(Graph *g, Ref merge) {
    uint32_t entries = graph_op(g, merge) == IR_Loop ? 1 : graph_input_count(g, merge);
    for (uint32_t i = 0; i < entries; i++)
        if (graph_input(g, merge, i) != g->dead)
            return false;
    return replace(g, merge, g->dead);
}

bool is_case_taken(const Graph *g, Ref head, Ref constant) {
    uint32_t last = graph_node(g, graph_input(g, head, 0))->index;
    return MIN((uint32_t)graph_int32_of(g, constant), last) == graph_node(g, head)->index;
}

static bool simplify_projection(Graph *g, Ref ref) {
    Ref split = graph_input(g, ref, 0), selector = graph_input(g, split, 1);
    if (!graph_is_constant(g, selector))
        return false;
    bool taken = graph_op(g, ref) == IR_Case
                     ? is_case_taken(g, ref, selector)
                     : (graph_op(g, ref) == IR_IfTrue) == (graph_int32_of(g, selector) != 0);
    return replace(g, ref, taken ? graph_input(g, split, 0) : g->dead);
}

static bool simplify_guard(Graph *g, Ref guard) {
    Ref condition = graph_input(g, guard, 2);
    if (!graph_is_constant(g, condition))
        return false;
    if (graph_int32_of(g, condition) != 0) {
        graph_unchain(g, guard, NO_NODE);
        return true;
    }
    Ref exit = GRAPH_ADD(g, IR_Deopt, graph_node(g, guard)->bits, graph_input(g, guard, 0),
                         graph_input(g, guard, 1));
    graph_append_input(g, g->end, exit);
    return replace(g, guard, g->dead);
}

static bool simplify_checked(Graph *g, Ref ref) {
    Ref b = graph_input_count(g, ref) > 3 ? graph_input(g, ref, 3) : NO_NODE;
    Ref result = graph_reduce_checked(g, graph_op(g, ref), graph_input(g, ref, 2), b);
    if (result)
        graph_unchain(g, ref, result);
    return result;
}

static bool simplify_chained(Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    if (op == IR_Merge || op == IR_Loop)
        return simplify_merge(g, ref);
    if (op == IR_Start)
        return false;
    if (graph_input(g, ref, 0) == g->dead)
        return replace(g, ref, g->dead);
    switch (op) {
    case IR_IfTrue:
    case IR_IfFalse:
    case IR_Case: return simplify_projection(g, ref);
    case IR_DeoptUnless: return simplify_guard(g, ref);
    default:
        return graph_has(g, ref, DEOPTS) && graph_rep(g, ref) != REP_NONE &&
               simplify_checked(g, ref);
    }
}

bool simplify_node(Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    if (graph_has(g, ref, IS_CHAINED))
        return simplify_chained(g, ref);
    if (op == IR_Phi)
        return simplify_phi(g, ref);
    if (op == IR_End || graph_input_count(g, ref) == 0)
        return false;
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++)
        if (graph_input(g, ref, i) == g->dead)
            return replace(g, ref, g->dead);
    if (op == IR_LoopExitValue) {
        Ref value = graph_input(g, ref, 1);
        if (graph_input_count(g, value) == 0)
            return replace(g, ref, graph_convert(g, value, graph_rep(g, ref)));
        graph_node(g, ref)->type = graph_type(g, value);
        return false;
    }
    return op != IR_FrameState && op != IR_VirtualObject && replace(g, ref, graph_simplify(g, ref));
}

static void drop_dead_inputs(Graph *g, Ref ref, Ref merge) {
    uint32_t first = ref != merge, kept = first, count = graph_input_count(g, ref);
    for (uint32_t i = first; i < count; i++)
        if (graph_input(g, merge, i - first) != g->dead)
            graph_set_input(g, ref, kept++, graph_input(g, ref, i));
    graph_node(g, ref)->input_count = kept;
}

static bool is_exit_of_nothing(const Graph *g, Ref ref) {
    return graph_op(g, ref) == IR_LoopExit && graph_op(g, graph_input(g, ref, 1)) != IR_Loop;
}

// Phis go before their merges, whose inputs tell which of theirs are dead.
static bool trim(Graph *g, const RefVector *order) {
    bool changed = false;
    VECTOR_FOR_EACH (ref, order) {
        if (graph_op(g, *ref) != IR_Phi)
            continue;
        if (simplify_phi(g, *ref))
            changed = true;
        else
            drop_dead_inputs(g, *ref, graph_input(g, *ref, 0));
    }
    VECTOR_FOR_EACH (ref, order) {
        if (graph_op(g, *ref) != IR_Merge && graph_op(g, *ref) != IR_Loop)
            continue;
        drop_dead_inputs(g, *ref, *ref);
        if (graph_input_count(g, *ref) == 1) { // its phis have gone, having one input
            changed |= graph_op(g, *ref) == IR_Loop;
            // What named it as a loop sees Dead, while the chain goes through.
            graph_unchain(g, *ref, g->dead);
        }
    }
    VECTOR_FOR_EACH (ref, order) {
        if (graph_op(g, *ref) == IR_LoopExitValue && is_exit_of_nothing(g, graph_input(g, *ref, 0)))
            changed |=
                replace(g, *ref, graph_convert(g, graph_input(g, *ref, 1), graph_rep(g, *ref)));
    }
    VECTOR_FOR_EACH (ref, order) {
        if (is_exit_of_nothing(g, *ref))
            graph_unchain(g, *ref, NO_NODE);
    }
    return changed;
}

// End holds a Loop by name, so a loop that has become straight code leaves it.
static void trim_end(Graph *g) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph_input_count(g, g->end); i++) {
        Ref exit = g->inputs.items[graph_node(g, g->end)->first_input + i];
        if (graph_op(g, exit) != IR_Forward)
            graph_set_input(g, g->end, kept++, exit);
    }
    graph_node(g, g->end)->input_count = kept;
}

void simplify_graph(Graph *g) {
    for (bool changed = true; changed;) {
        trim_end(g);
        RefVector order = graph_order(g);
        VECTOR_FOR_EACH (ref, &order)
            simplify_node(g, *ref);
        changed = trim(g, &order);
    }
    trim_end(g);
}
