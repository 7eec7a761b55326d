// path.c: extending the chain, splitting it and joining it again.
#include "jit/build/builder.h"

// Input 0 is the chain, whatever is passed for it.
Ref emit(Builder *b, IrOp op, uint64_t bits, uint32_t count, const Ref *inputs) {
    if (!is_reachable(b))
        return b->g->dead;
    Ref ref = graph_add(b->g, op, bits, count, inputs);
    graph_set_input(b->g, ref, 0, b->path.chain);
    graph_convert_inputs(b->g, ref);
    return b->path.chain = ref;
}

void end_path(Builder *b, IrOp terminator, uint64_t bits, Ref input) {
    if (is_reachable(b))
        graph_append_input(b->g, b->g->end, EMIT(b, terminator, bits, NO_NODE, input));
    b->path = nowhere(b);
}

Path fork_path(Builder *b, Ref head) {
    known_fork(&b->path.memory);
    Path path = b->path;
    path.chain = head;
    return path;
}

static BranchHint opposite(BranchHint hint) {
    return hint == HINT_NONE ? hint : hint == HINT_TRUE ? HINT_FALSE : HINT_TRUE;
}

static bool is_negation_of(const Graph *g, Ref condition, Ref bit) {
    return graph_op(g, condition) == IR_I32Equal && graph_input(g, condition, 0) == bit &&
           graph_is_int32(g, graph_input(g, condition, 1), 0);
}

static bool holds_node_since(const Graph *g, const Activity *a, BitSet live, Ref first) {
    BITSET_FOR_EACH (r, live) {
        if (a->registers[r] >= first && !graph_is_constant(g, a->registers[r]))
            return true;
    }
    return false;
}

// A branch on the phi of the merge just made can be made on each way in instead, unless something
// else has come to depend on that merge: a register that this function or a caller will read.
static bool can_skip_merge(Builder *b, Ref condition, bool ends_instruction) {
    Ref phi = b->last_join_phi, merge = b->path.chain;
    if (!phi || (condition != phi && !is_negation_of(b->g, condition, phi)) ||
        merge != graph_input(b->g, phi, 0) || b->seeks_osr_entry)
        return false;
    for (const Activity *a = b->activity; a; a = a->caller) {
        BitSet live = a == b->activity && !ends_instruction
                          ? analysis_live_before(a->analysis, a->now.offset)
                          : analysis_live_after(a->analysis, a->now.offset);
        if (holds_node_since(b->g, a, live, merge))
            return false;
    }
    return true;
}

static Path branch_each_arm(Builder *b, bool negated) {
    Join arms = b->last_join, if_true = {0}, if_false = {0};
    Path merged = b->path;
    b->last_join_phi = NO_NODE;
    VECTOR_FOR_EACH (arm, &arms) {
        b->path = arm->path;
        b->path.committed = merged.committed;
        if (b->path.checkpoint != merged.checkpoint)
            b->path.checkpoint = NULL;
        leave_if(b, negated ? graph_not(b->g, arm->value) : arm->value, HINT_NONE, &if_true,
                 NO_NODE);
        leave(b, &if_false, NO_NODE);
    }
    merge_paths(b, &if_false);
    Path other = b->path;
    merge_paths(b, &if_true);
    return other;
}

static Path split_path(Builder *b, Ref condition, BranchHint hint, bool ends_instruction) {
    Graph *g = b->g;
    if (!is_reachable(b))
        return nowhere(b);
    condition = graph_convert(g, condition, REP_BIT);
    if (graph_is_constant(g, condition) && !b->seeks_osr_entry) {
        if (graph_int32_of(g, condition))
            return nowhere(b);
        Path other = b->path;
        b->path = nowhere(b);
        return other;
    }
    if (can_skip_merge(b, condition, ends_instruction))
        return branch_each_arm(b, condition != b->last_join_phi);
    Ref split = EMIT(b, IR_Branch, hint, NO_NODE, condition);
    Path other = fork_path(b, GRAPH_ADD(g, IR_IfFalse, 0, split));
    b->path.chain = GRAPH_ADD(g, IR_IfTrue, 0, split);
    known_assume(g, &b->path.memory, condition);
    return other;
}

Path branch(Builder *b, Ref condition, BranchHint hint) {
    return split_path(b, condition, hint, false);
}

Path final_branch(Builder *b, Ref condition) { return split_path(b, condition, HINT_NONE, true); }

void leave(Builder *b, Join *join, Ref value) {
    if (is_reachable(b))
        VECTOR_PUSH(b->arena, join, (Arm){b->path, value});
    b->path = nowhere(b);
}

void leave_if(Builder *b, Ref condition, BranchHint hint, Join *join, Ref value) {
    Path other = branch(b, condition, hint);
    leave(b, join, value);
    b->path = other;
}

void leave_unless(Builder *b, Ref condition, BranchHint hint, Join *join, Ref value) {
    Path other = branch(b, condition, opposite(hint)), staying = b->path;
    b->path = other;
    leave(b, join, value);
    b->path = staying;
}

// Makes the join's arms the current path, and returns their Merge if there are several.
Ref merge_paths(Builder *b, const Join *join) {
    if (join->count > 1)
        known_fork(&join->items[0].path.memory);
    b->path = join->count ? join->items[0].path : nowhere(b);
    if (join->count < 2)
        return NO_NODE;
    Ref merge = graph_add(b->g, IR_Merge, 0, join->count, NULL);
    for (uint32_t i = 0; i < join->count; i++) {
        const Path *path = &join->items[i].path;
        graph_set_input(b->g, merge, i, path->chain);
        known_intersect(b->g, &b->path.memory, &path->memory);
        b->path.committed |= path->committed;
        if (path->checkpoint != b->path.checkpoint)
            b->path.checkpoint = NULL;
    }
    return b->path.chain = merge;
}

// A phi whose inputs differ in representation is tagged until a later pass chooses.
Ref merge_values(Builder *b, Ref merge, const Ref *values, uint32_t count) {
    Graph *g = b->g;
    Representation rep = graph_rep(g, values[0]);
    Type type = TYPE_NONE;
    bool differ = false;
    for (uint32_t i = 0; i < count; i++) {
        differ |= values[i] != values[0];
        type |= graph_op(g, values[i]) == IR_Unused ? TYPE_NONE : graph_type(g, values[i]);
        rep = graph_rep(g, values[i]) == rep ? rep : REP_TAGGED;
    }
    if (!differ)
        return values[0];
    Ref phi = graph_add(g, IR_Phi, 0, 1 + count, NULL);
    graph_set_input(g, phi, 0, merge);
    for (uint32_t i = 0; i < count; i++)
        graph_set_input(g, phi, 1 + i, values[i]);
    graph_node(g, phi)->rep = rep;
    graph_node(g, phi)->type = type;
    return phi;
}

Ref arrive(Builder *b, Join *join, Ref value) {
    leave(b, join, value);
    Ref merge = merge_paths(b, join);
    if (!join->count)
        return b->g->dead;
    if (!join->items[0].value)
        return NO_NODE;
    Ref *values = ARENA_ARRAY(b->arena, Ref, join->count);
    for (uint32_t i = 0; i < join->count; i++)
        values[i] = join->items[i].value;
    value = merge_values(b, merge, values, join->count);
    if (value != values[0] && graph_rep(b->g, value) == REP_BIT) {
        b->last_join = *join;
        b->last_join_phi = value;
    }
    return value;
}
