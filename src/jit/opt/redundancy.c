// redundancy.c: remove loads whose value is known, and checks and branches already decided.
//
// One walk in block order carries KnownMemory along each path. A loop is entered knowing what no
// store or call in it can change. Checks are guards on numbered conditions, so once a repeated load
// has gone, its check is the same node as the first, and holds wherever that one dominates.
#include "jit/graph/cfg.h"
#include "jit/graph/known_memory.h"
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

// Something established in a block, and so in all that it dominates.
typedef struct Fact {
    struct Fact *next;
    const Block *block;
    IrOp op;    // the checked operation made on this node, or IR_Branch if this is a condition
    Ref other;  // that operation's second operand
    Ref result; // its result, or the condition's truth
} Fact;

typedef struct {
    Graph *g;
    Cfg *cfg;
    KnownMemory *memory;  // by block, at its end
    RefVector *effects;   // by a loop's header: its stores and calls
    VECTOR(Fact *) facts; // by node
} Walk;

enum { MOST_FACTS_SEARCHED = 16 };

static const Fact *find_fact(const Walk *w, const Block *block, Ref subject, IrOp op, Ref other) {
    const Fact *fact = subject < w->facts.count ? w->facts.items[subject] : NULL;
    for (int n = 0; fact && n < MOST_FACTS_SEARCHED; fact = fact->next, n++)
        if (fact->op == op && fact->other == other && cfg_dominates(fact->block, block))
            return fact;
    return NULL;
}

static void add_fact(Walk *w, const Block *block, Ref subject, IrOp op, Ref other, Ref result) {
    while (w->facts.count <= subject)
        VECTOR_PUSH(w->g->arena, &w->facts, NULL);
    Fact *fact = ARENA_NEW(w->g->arena, Fact);
    *fact = (Fact){w->facts.items[subject], block, op, other, result};
    w->facts.items[subject] = fact;
}

static void assume(Walk *w, const Block *block, Ref condition, bool truth) {
    condition = graph_strip_negation(w->g, condition, &truth);
    add_fact(w, block, condition, IR_Branch, NO_NODE, truth);
    if (truth)
        known_assume(w->g, &w->memory[block->index], condition);
    // x < y leaves room for x + 1.
    if (truth && graph_op(w->g, condition) == IR_I32Less) {
        Ref x = graph_input(w->g, condition, 0), one = graph_int32(w->g, 1);
        add_fact(w, block, x, IR_CheckedI32Add, one, graph_pure(w->g, IR_I32Add, x, one));
    }
}

static void decide(Walk *w, const Block *block, Ref ref, uint32_t input) {
    bool truth = true;
    Ref condition = graph_strip_negation(w->g, graph_input(w->g, ref, input), &truth);
    const Fact *fact = find_fact(w, block, condition, IR_Branch, NO_NODE);
    if (fact)
        graph_set_input(w->g, ref, input, graph_bit(w->g, fact->result == truth));
}

// A value known to be an int32 needs no other check for being a number.
static Ref find_checked(Walk *w, const Block *block, IrOp op, Ref a, Ref b) {
    const Fact *fact = find_fact(w, block, a, op, b);
    if (fact)
        return fact->result;
    if (op != IR_CheckedNumber && op != IR_CheckedTruncate)
        return NO_NODE;
    fact = find_fact(w, block, a, IR_CheckedInt32, NO_NODE);
    return fact ? graph_convert(w->g, fact->result, ir_op_info[op].result) : NO_NODE;
}

static void visit_checked(Walk *w, const Block *block, Ref ref) {
    Graph *g = w->g;
    Ref a = graph_input(g, ref, 2),
        b = graph_input_count(g, ref) > 3 ? graph_input(g, ref, 3) : NO_NODE;
    Ref earlier = find_checked(w, block, graph_op(g, ref), a, b);
    if (earlier)
        graph_unchain(g, ref, earlier);
    else
        add_fact(w, block, a, graph_op(g, ref), b, ref);
}

static void visit_access(Walk *w, const Block *block, Ref ref) {
    Graph *g = w->g;
    Place place = place_normalize(g, place_of(g, ref));
    graph_set_input(g, ref, 1, place.base);
    graph_set_input(g, ref, 2, place.index);
    graph_node(g, ref)->access = place.access;
    Ref value =
        graph_op(g, ref) == IR_Load ? known_find(g, &w->memory[block->index], place) : NO_NODE;
    // Users of the load may count on its type, which the value stored need not show.
    if (value && (graph_is(g, value, graph_type(g, ref)) || graph_rep(g, ref) != REP_TAGGED ||
                  !graph_is(g, ref, TYPE_INT32)))
        graph_unchain(g, ref, value);
    else
        known_update(g, &w->memory[block->index], ref);
}

static void enter(Walk *w, const Block *block, Ref head) {
    Graph *g = w->g;
    IrOp op = graph_op(g, head);
    KnownMemory *memory = &w->memory[block->index];
    if (op == IR_Start)
        return;
    *memory = known_fork(&w->memory[block->predecessors.items[0]->index]);
    if (op == IR_Loop) {
        VECTOR_FOR_EACH (effect, &w->effects[block->index])
            known_forget_effect(g, memory, *effect);
    } else if (op == IR_Merge) {
        VECTOR_FOR_EACH (from, &block->predecessors)
            known_intersect(g, memory, &w->memory[(*from)->index]);
    } else if (op != IR_Case) {
        assume(w, block, graph_input(g, graph_input(g, head, 0), 1), op == IR_IfTrue);
    }
}

// The blocks must stay as they are until the walk ends, so control is only given constants here.
static void visit(Walk *w, Ref ref) {
    Graph *g = w->g;
    const Block *block = w->cfg->block_of[ref];
    IrOp op = graph_op(g, ref);
    if (graph_has(g, ref, IS_HEAD)) {
        enter(w, block, ref);
    } else if (op == IR_Branch) {
        decide(w, block, ref, 1);
    } else if (op == IR_DeoptUnless) {
        decide(w, block, ref, 2);
        assume(w, block, graph_input(g, ref, 2), true);
    } else if (op == IR_Load || op == IR_Store) {
        visit_access(w, block, ref);
    } else if (!graph_has(g, ref, IS_CHAINED)) {
        simplify_node(g, ref);
    } else if (graph_has(g, ref, DEOPTS) && graph_rep(g, ref) != REP_NONE) {
        if (!simplify_node(g, ref))
            visit_checked(w, block, ref);
    } else {
        known_update(g, &w->memory[block->index], ref);
    }
}

static void collect_loop_effects(Walk *w) {
    VECTOR_FOR_EACH (block, &w->cfg->blocks) {
        VECTOR_FOR_EACH (ref, &(*block)->chain) {
            IrOp op = graph_op(w->g, *ref);
            if (op != IR_Call && op != IR_CallJs && op != IR_VectorStore &&
                (op != IR_Store || graph_node(w->g, *ref)->access.initializes))
                continue;
            for (const CfgLoop *loop = (*block)->loop; loop; loop = loop->parent)
                VECTOR_PUSH(w->g->arena, &w->effects[loop->header->index], *ref);
        }
    }
}

void eliminate_redundancy(Graph *g) {
    Walk w = {g, cfg_build(g)};
    w.memory = ARENA_ARRAY(g->arena, KnownMemory, w.cfg->blocks.count);
    w.effects = ARENA_ARRAY(g->arena, RefVector, w.cfg->blocks.count);
    collect_loop_effects(&w);
    // A block's successors come after its last node in this order, and its dominators before it.
    VECTOR_FOR_EACH (ref, &w.cfg->order)
        visit(&w, *ref);
    simplify_graph(g);
}
