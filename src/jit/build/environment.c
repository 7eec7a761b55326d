// environment.c: the registers as nodes, and how they pass along jumps, around loops and to
// handlers.
#include "jit/build/builder.h"

// A jump that waits at its target.
typedef struct Edge {
    struct Edge *next;
    Path path;
    Ref values[]; // of the registers live there, in order
} Edge;

static BitSet live_at(Activity *a, uint32_t offset) {
    return analysis_live_before(a->analysis, offset);
}

static uint32_t count_members(BitSet set) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set.word_count; i++)
        count += (uint32_t)__builtin_popcountll(set.words[i]);
    return count;
}

// Going back past this would keep the register's old value alive beside its new one.
void set_register(Builder *b, uint32_t r, Ref value) {
    if (!is_reachable(b))
        return;
    const Checkpoint *checkpoint = b->path.checkpoint;
    if (checkpoint && checkpoint->owner == b->activity && bitset_has(checkpoint->live, r))
        b->path.checkpoint = NULL;
    b->activity->registers[r] = graph_unboxed(b->g, value);
}

static Ref frame_state(Builder *b, BitSet live, uint32_t omitted) {
    Activity *a = b->activity;
    uint32_t room = count_members(live), count = 0;
    uint16_t *registers = ARENA_ARRAY(b->arena, uint16_t, room);
    FrameInfo *info = ARENA_NEW(b->arena, FrameInfo);
    *info = (FrameInfo){a->routine, a->now.offset, registers};
    Ref nothing = undefined(b),
        state = graph_add(b->g, IR_FrameState, (uintptr_t)info, 1 + room, NULL);
    graph_set_input(b->g, state, 0, a->caller_state);
    BITSET_FOR_EACH (r, live) {
        if (r == omitted || a->registers[r] == nothing ||
            graph_op(b->g, a->registers[r]) == IR_Unused)
            continue;
        registers[count++] = (uint16_t)r;
        graph_set_input(b->g, state, count, a->registers[r]);
    }
    graph_node(b->g, state)->input_count = 1 + count;
    return state;
}

Ref state_before(Builder *b) {
    if (!is_reachable(b))
        return b->g->dead;
    ASSERT(!b->path.committed);
    if (!b->path.checkpoint) {
        Checkpoint *checkpoint = ARENA_NEW(b->arena, Checkpoint);
        BitSet live = live_at(b->activity, b->activity->now.offset);
        *checkpoint = (Checkpoint){frame_state(b, live, UINT32_MAX), b->activity, live};
        b->path.checkpoint = checkpoint;
    }
    return b->path.checkpoint->state;
}

// An instruction that cannot throw may still be terminated, which no handler catches. The registers
// that a handler needs are not live there.
const Handler *current_handler(const Activity *a) {
    bool can_throw = opcode_info[a->now.opcode].flags & OP_THROWS;
    return can_throw ? bytecode_find_handler(a->bytecode, a->now.offset) : NULL;
}

// The result's register keeps its old value only for a handler.
Ref state_after(Builder *b) {
    Activity *a = b->activity;
    char first = opcode_info[a->now.opcode].operands[0];
    bool is_overwritten = first == 'd' || first == 'm';
    if (is_overwritten && current_handler(a))
        is_overwritten = !bitset_has(live_at(a, a->now.offset), immediate(b, 0));
    return frame_state(b, analysis_live_after(a->analysis, a->now.offset),
                       is_overwritten ? immediate(b, 0) : UINT32_MAX);
}

// Marks the path's way out of each loop that does not hold `target`, and the values it takes along.
static void exit_loops(Builder *b, const Activity *a, uint32_t target, Ref *values,
                       uint32_t count) {
    Graph *g = b->g;
    for (uint32_t n = a->loops.count;
         n-- && target > a->loops.items[n].info->end && is_reachable(b);) {
        Ref loop = a->loops.items[n].node, exit = EMIT(b, IR_LoopExit, 0, NO_NODE, loop);
        known_forget_since(g, &b->path.memory, loop);
        b->path.checkpoint = NULL;
        for (uint32_t i = 0; i < count; i++) {
            Ref value = values[i];
            if (value < loop || graph_input_count(g, value) == 0)
                continue;
            values[i] = GRAPH_ADD(g, IR_LoopExitValue, 0, exit, value);
            graph_node(g, values[i])->rep = graph_rep(g, value);
            graph_node(g, values[i])->type = graph_type(g, value);
        }
    }
}

static void jump_within(Builder *b, Activity *a, uint32_t target) {
    if (!is_reachable(b))
        return;
    BitSet live = live_at(a, target);
    uint32_t count = 0;
    Edge *edge = arena_reserve(b->arena, sizeof *edge + count_members(live) * sizeof(Ref));
    BITSET_FOR_EACH (r, live)
        edge->values[count++] = a->registers[r];
    exit_loops(b, a, target, edge->values, count);
    edge->path = b->path;
    edge->next = a->waiting[target];
    a->waiting[target] = edge;
    b->path = nowhere(b);
}

void jump_to(Builder *b, uint32_t target) { jump_within(b, b->activity, target); }

void jump_if(Builder *b, Ref condition, bool sense, uint32_t target) {
    Path if_false = final_branch(b, condition), if_true = b->path;
    b->path = sense ? if_true : if_false;
    jump_to(b, target);
    b->path = sense ? if_false : if_true;
}

void join_waiting_edges(Builder *b) {
    Activity *a = b->activity;
    if (!a->waiting[a->now.offset])
        return;
    jump_to(b, a->now.offset);
    VECTOR(Edge *) edges = {0};
    Join join = {0};
    for (Edge *edge = a->waiting[a->now.offset]; edge; edge = edge->next)
        VECTOR_PUSH(b->arena, &edges, edge);
    for (uint32_t i = edges.count; i--;)
        VECTOR_PUSH(b->arena, &join, (Arm){edges.items[i]->path});
    Ref merge = merge_paths(b, &join), *values = ARENA_ARRAY(b->arena, Ref, edges.count);
    uint32_t n = 0;
    BitSet live = live_at(a, a->now.offset);
    BITSET_FOR_EACH (r, live) {
        for (uint32_t i = 0; i < edges.count; i++)
            values[i] = edges.items[edges.count - 1 - i]->values[n];
        a->registers[r] = merge_values(b, merge, values, edges.count);
        n++;
    }
}

void build_loop_header(Builder *b, const BytecodeLoop *info) {
    Graph *g = b->g;
    Activity *a = b->activity;
    bool is_entered_again = encloses_osr_entry(b, info);
    b->path.checkpoint = NULL;
    if (!is_entered_again && a->has_feedback && !has_failed_at(b, info->end, EXIT_LOOP_ENTRY))
        EMIT(b, IR_LoopEntry, exit_site(b, info->end, EXIT_LOOP_ENTRY), NO_NODE, state_before(b));

    OpenLoop loop = {info, EMIT(b, IR_Loop, info->header, NO_NODE, g->dead),
                     ARENA_ARRAY(b->arena, Ref, a->bytecode->register_count)};
    graph_append_input(g, g->end, loop.node);
    b->path.checkpoint = NULL;
    known_forget_mutable(g, &b->path.memory);
    if (is_entered_again) // nothing learned on the normal path holds
        b->path.memory = (KnownMemory){0};
    BitSet live = live_at(a, info->header);
    BITSET_FOR_EACH (r, live) {
        if (r != REGISTER_CALLEE && r != REGISTER_SCOPE &&
            (is_entered_again || bitset_has(info->assigned, r)))
            a->registers[r] = loop.phis[r] =
                GRAPH_ADD(g, IR_Phi, 0, loop.node, a->registers[r], g->dead);
    }
    VECTOR_PUSH(b->arena, &a->loops, loop);
    if (is_entered_again && info->header == g->osr_offset)
        build_osr_entry(b, &VECTOR_LAST(&a->loops));
}

void build_back_edge(Builder *b) {
    Activity *a = b->activity;
    const OpenLoop *loop = &VECTOR_LAST(&a->loops);
    graph_set_input(b->g, loop->node, 1, EMIT(b, IR_StackCheck, 0, NO_NODE));
    for (uint32_t r = 0; r < a->bytecode->register_count; r++)
        if (loop->phis[r])
            graph_close_phi(b->g, loop->phis[r], a->registers[r]);
    b->path = nowhere(b);
}

void build_return(Builder *b, Ref value) {
    Activity *a = b->activity;
    exit_loops(b, a, UINT32_MAX, &value, 1);
    if (a->caller)
        leave(b, &a->returns, value);
    else
        end_path(b, IR_Return, 0, value);
}

bool has_handler(const Builder *b) {
    for (const Activity *a = b->activity; a; a = a->caller)
        if (current_handler(a))
            return true;
    return false;
}

void build_unwinding(Builder *b) {
    b->path.checkpoint = NULL;
    for (Activity *a = b->activity; a; a = a->caller) {
        const Handler *handler = current_handler(a);
        if (handler) {
            jump_within(b, a, handler->target);
            return;
        }
        exit_loops(b, a, UINT32_MAX, NULL, 0);
    }
    end_path(b, IR_Return, 0, graph_immediate(b->g, VALUE_EXCEPTION));
}
