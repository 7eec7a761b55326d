// select.c: replace a branch that only chooses between values by Selects.
//
// A mispredicted branch costs as much as a dozen instructions, and branches on data are the ones
// mispredicted. But a Select computes both its values and waits for its condition, so only short
// arms qualify, and tests of a value's type, which seldom change their minds, do not.
//
// Source: Allen, Kennedy, Porterfield and Warren, "Conversion of Control Dependence to Data
//         Dependence", POPL 1983.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

// A cost is a count of simple instructions.
enum { SELECT_COST = 2, HIGHEST_COST = 5, WIDEST_MERGE = 8 };

typedef struct {
    Graph *g;
    uint32_t *use_counts; // by Ref, for the nodes that there were at the start
    uint32_t counted;
    RefVector *phis; // by Ref of their Merge
} Chooser;

static bool is_simple(IrOp op) {
    switch (op) {
    case IR_BoxInt32:
    case IR_WordToI32:
    case IR_I32Add:
    case IR_I32Sub:
    case IR_I32And:
    case IR_I32Or:
    case IR_I32Xor:
    case IR_I32Shl:
    case IR_I32Sar:
    case IR_I32Shr:
    case IR_I32Ror:
    case IR_F64Negate: return true;
    default: return false;
    }
}

// Of the work that would have been done on one arm only. A node with other users is taken as paid.
static int cost_of(const Chooser *c, Ref ref, int depth) {
    const Graph *g = c->g;
    IrOp op = graph_op(g, ref);
    if (depth > HIGHEST_COST)
        return depth;
    if (ref >= c->counted) // a Select of this pass, with the arms that it has taken in
        return op == IR_Select ? SELECT_COST : 1;
    if (c->use_counts[ref] > 1 || graph_has(g, ref, IS_CHAINED) || op == IR_Phi ||
        !graph_input_count(g, ref))
        return 0;
    int cost = op == IR_AsInt32 || op == IR_AsUint32 ? 0 : is_simple(op) ? 1 : HIGHEST_COST;
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++)
        cost += cost_of(c, graph_input(g, ref, i), depth + 1);
    return cost;
}

static bool tests_data(const Graph *g, Ref condition) {
    while (graph_op(g, condition) == IR_I32Equal &&
           graph_is_int32(g, graph_input(g, condition, 1), 0))
        condition = graph_input(g, condition, 0);
    IrOp op = graph_op(g, condition);
    return op != IR_IsInt32 && op != IR_IsNumber && op != IR_IsCell && op != IR_WordEqual;
}

// A running minimum seldom changes, and a Select of doubles would make each step wait for the last.
static int cost_of_choice(const Chooser *c, Representation rep, Ref a, Ref b) {
    const Graph *g = c->g;
    if (a == b)
        return 0;
    if (rep == REP_FLOAT64 && (graph_op(g, a) == IR_Phi || graph_op(g, b) == IR_Phi))
        return HIGHEST_COST + 1;
    return SELECT_COST + cost_of(c, a, 0) + cost_of(c, b, 0);
}

static bool is_worth(const Graph *g, Ref branch, int cost) {
    return !cost || (cost <= HIGHEST_COST && graph_node(g, branch)->index == HINT_NONE &&
                     tests_data(g, graph_input(g, branch, 1)));
}

// `yes` and `no` number the merge's inputs.
static bool is_worth_joining(const Chooser *c, Ref merge, uint32_t yes, uint32_t no) {
    const Graph *g = c->g;
    int cost = 0;
    VECTOR_FOR_EACH (phi, &c->phis[merge])
        cost += cost_of_choice(c, graph_rep(g, *phi), graph_input(g, *phi, 1 + yes),
                               graph_input(g, *phi, 1 + no));
    return is_worth(g, graph_input(g, graph_input(g, merge, yes), 0), cost);
}

static Ref choose(Graph *g, Representation rep, Ref condition, Ref a, Ref b) {
    if (a == b)
        return a;
    if (rep == REP_INT32 || rep == REP_BIT) { // c ? 1 : 0  =>  c
        if (graph_is_int32(g, a, 1) && graph_is_int32(g, b, 0))
            return rep == REP_BIT ? condition : graph_pure(g, IR_AsInt32, condition, NO_NODE);
        if (graph_is_int32(g, a, 0) && graph_is_int32(g, b, 1))
            return choose(g, rep, graph_not(g, condition), b, a);
    }
    if (graph_op(g, a) == IR_BoxInt32 && graph_op(g, b) == IR_BoxInt32) // box once, afterward
        return graph_pure(
            g, IR_BoxInt32,
            choose(g, REP_INT32, condition, graph_input(g, a, 0), graph_input(g, b, 0)), NO_NODE);
    Ref select = GRAPH_ADD(g, IR_Select, 0, condition, a, b);
    graph_set_rep(g, select, rep);
    if (rep != REP_INT32 && rep != REP_UINT32) // whose arms may mean their bits otherwise
        graph_node(g, select)->type = graph_type(g, a) | graph_type(g, b);
    return select;
}

static void join_arms(Chooser *c, Ref merge, uint32_t yes, uint32_t no) {
    Graph *g = c->g;
    Ref branch = graph_input(g, graph_input(g, merge, yes), 0);
    VECTOR_FOR_EACH (phi, &c->phis[merge]) {
        graph_set_input(g, *phi, 1 + yes,
                        choose(g, graph_rep(g, *phi), graph_input(g, branch, 1),
                               graph_input(g, *phi, 1 + yes), graph_input(g, *phi, 1 + no)));
        graph_remove_input(g, *phi, 1 + no);
    }
    graph_set_input(g, merge, yes, graph_input(g, branch, 0));
    graph_remove_input(g, merge, no);
}

// Finds the two successors of one branch among a merge's inputs, and joins them if it pays.
static bool join_some_arms(Chooser *c, Ref merge) {
    const Graph *g = c->g;
    uint32_t count = graph_input_count(g, merge);
    for (uint32_t i = 0; count <= WIDEST_MERGE && i < count * count; i++) {
        Ref yes = graph_input(g, merge, i / count), no = graph_input(g, merge, i % count);
        if (graph_op(g, yes) == IR_IfTrue && graph_op(g, no) == IR_IfFalse &&
            graph_input(g, yes, 0) == graph_input(g, no, 0) &&
            is_worth_joining(c, merge, i / count, i % count)) {
            join_arms(c, merge, i / count, i % count);
            return true;
        }
    }
    return false;
}

// if (c) return a; else return b  =>  return c ? a : b
static void join_returns(Chooser *c) {
    Graph *g = c->g;
    Ref *if_true = ARENA_ARRAY(g->arena, Ref, c->counted); // by Branch: the Return on that side
    uint32_t count = graph_input_count(g, g->end), kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Ref exit = graph_input(g, g->end, i), arm = graph_input(g, exit, 0);
        if (graph_op(g, exit) == IR_Return && graph_op(g, arm) == IR_IfTrue)
            if_true[graph_input(g, arm, 0)] = exit;
    }
    for (uint32_t i = 0; i < count; i++) {
        Ref exit = graph_input(g, g->end, i), arm = graph_input(g, exit, 0);
        bool is_plain = graph_op(g, exit) == IR_Return && graph_op(g, arm) == IR_IfFalse;
        Ref branch = is_plain ? graph_input(g, arm, 0) : NO_NODE, other = if_true[branch];
        Ref a = other ? graph_input(g, other, 1) : NO_NODE;
        Ref b = other ? graph_input(g, exit, 1) : NO_NODE;
        if (!other || !is_worth(g, branch, cost_of_choice(c, REP_TAGGED, a, b))) {
            graph_set_input(g, g->end, kept++, exit);
            continue;
        }
        graph_set_input(g, other, 0, graph_input(g, branch, 0));
        graph_set_input(g, other, 1, choose(g, REP_TAGGED, graph_input(g, branch, 1), a, b));
    }
    graph_node(g, g->end)->input_count = kept;
}

void convert_to_selects(Graph *g) {
    RefVector order = graph_order(g);
    Chooser c = {g, ARENA_ARRAY(g->arena, uint32_t, g->nodes.count), g->nodes.count,
                 ARENA_ARRAY(g->arena, RefVector, g->nodes.count)};
    VECTOR_FOR_EACH (ref, &order) {
        for (uint32_t i = 0; i < graph_input_count(g, *ref); i++)
            c.use_counts[graph_input(g, *ref, i)]++;
        if (graph_op(g, *ref) == IR_Phi)
            VECTOR_PUSH(g->arena, &c.phis[graph_input(g, *ref, 0)], *ref);
    }
    VECTOR_FOR_EACH (merge, &order) {
        if (graph_op(g, *merge) != IR_Merge)
            continue;
        while (join_some_arms(&c, *merge)) {
        }
        if (graph_input_count(g, *merge) > 1)
            continue;
        VECTOR_FOR_EACH (phi, &c.phis[*merge])
            graph_replace(g, *phi, graph_input(g, *phi, 1));
        graph_unchain(g, *merge, g->dead);
    }
    join_returns(&c);
}
