// verify.c: each node's inputs, then the chain, then dominance.
#include "jit/graph/verify.h"

#include "jit/graph/cfg.h"
#include "jit/graph/reduce.h"

static bool fits(const Graph *g, char kind, Ref input, bool is_converted) {
    Representation rep = graph_rep(g, input);
    switch (kind) {
    case 'c':
    case 'm': return graph_has(g, input, IS_CHAINED);
    case 's': return graph_op(g, input) == IR_FrameState;
    case 'x': return rep != REP_NONE && rep != REP_VECTOR;
    case 'y': return rep == REP_VECTOR;
    default: break;
    }
    if (!is_converted)
        return rep != REP_NONE;
    return kind == 'f'                  ? rep == REP_FLOAT64
           : kind == 'i' || kind == 'b' ? rep_is_32_bits(rep)
                                        : rep == REP_TAGGED || rep == REP_WORD;
}

static const char *verify_node(const Graph *g, Ref ref, GraphStage stage, uint32_t *successors) {
    IrOp op = graph_op(g, ref);
    if (stage == STAGE_LOWERED && graph_has(g, ref, HIGH_LEVEL))
        return "a high-level operator is left";
    if (op == IR_Phi &&
        graph_input_count(g, ref) != graph_input_count(g, graph_input(g, ref, 0)) + 1)
        return "a phi does not match its merge";
    if (op == IR_Loop && stage != STAGE_BUILT && graph_input_count(g, ref) != 2)
        return "a loop has a second entry";
    // A pure node may be folded at any time, and its rule trusts its inputs' representations.
    bool is_converted = stage == STAGE_LOWERED || (op != IR_Phi && !graph_has(g, ref, IS_CHAINED));
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++) {
        Ref input = graph_input(g, ref, i);
        char kind = graph_input_kind(g, ref, i);
        if (!input || (input == g->dead && stage == STAGE_BUILT))
            continue;
        if (!fits(g, kind, input, is_converted))
            return "an input is of the wrong sort";
        if (kind == 'c' && op != IR_End)
            successors[input]++;
    }
    return NULL;
}

static uint32_t expected_successors(const Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    return op == IR_Branch   ? 2
           : op == IR_Switch ? graph_node(g, ref)->index + 1
                             : !graph_has(g, ref, IS_TERMINATOR);
}

// The deepest block that a node's inputs are defined in must dominate each place that uses it.
static const char *verify_dominance(Graph *g, Ref *culprit) {
    Cfg *cfg = cfg_build(g);
    Block **earliest = cfg_earliest_blocks(g, cfg);
    VECTOR_FOR_EACH (item, &cfg->order) {
        Ref ref = *culprit = *item;
        if (graph_op(g, ref) == IR_Loop &&
            !cfg_dominates(earliest[ref], earliest[ref]->predecessors.items[1]))
            return "a loop is irreducible";
        if (ref == g->end || graph_has(g, ref, IS_HEAD))
            continue;
        for (uint32_t i = 0; i < graph_input_count(g, ref); i++) {
            Block *use = graph_op(g, ref) == IR_Phi && i ? earliest[ref]->predecessors.items[i - 1]
                                                         : earliest[ref];
            Ref input = graph_input(g, ref, i);
            if (input && !cfg_dominates(earliest[input], use))
                return "a definition does not dominate its use";
        }
    }
    return NULL;
}

const char *graph_verify(Graph *g, GraphStage stage, Ref *culprit) {
    RefVector order = graph_order(g);
    uint32_t *successors = ARENA_ARRAY(g->arena, uint32_t, g->nodes.count);
    VECTOR_FOR_EACH (item, &order) {
        const char *fault = verify_node(g, *culprit = *item, stage, successors);
        if (fault)
            return fault;
    }
    if (stage == STAGE_BUILT)
        return NULL;
    VECTOR_FOR_EACH (item, &order) {
        if (graph_has(g, *culprit = *item, IS_CHAINED) &&
            successors[*item] != expected_successors(g, *item))
            return "the chain forks or stops";
    }
    return verify_dominance(g, culprit);
}
