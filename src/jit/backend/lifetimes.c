// lifetimes.c: live ranges and use positions.
//
// One backward walk builds the ranges. Between two blocks it touches only the values whose liveness
// differs.
//
// Source: Wimmer and Franz, "Linear Scan Register Allocation on SSA Form", CGO 2010.
#include "jit/backend/lifetimes.h"

uint32_t positions_find(const Position *positions, uint32_t count, Position position) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (positions[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    Lifetimes *l;
    Position *ends; // by VirtualId: the end of the range being built, or 0
    uint32_t live_counts[BANK_COUNT];
} RangeBuilder;

// A constant that stays in its block is defined at the top, but takes no register until it is used.
static inline void count_live(RangeBuilder *b, VirtualId id, int change) {
    const Virtual *virtual = &b->l->list->virtuals.items[id];
    if (virtual->home.kind != OPERAND_CONSTANT || b->l->values[id].global)
        b->live_counts[virtual->bank] += change;
}

static inline void open_range(RangeBuilder *b, VirtualId id, Position end) {
    if (!b->ends[id]) {
        b->ends[id] = end;
        count_live(b, id, 1);
    }
}

static void close_range(RangeBuilder *b, VirtualId id, Position start) {
    open_range(b, id, start + 1); // a definition that nothing uses still takes a place
    LiveRanges *ranges = &b->l->values[id].ranges;
    if (ranges->count && VECTOR_LAST(ranges).from == b->ends[id])
        VECTOR_LAST(ranges).from = start;
    else
        VECTOR_PUSH(b->l->list->arena, ranges, (LiveRange){start, b->ends[id]});
    b->ends[id] = 0;
    count_live(b, id, -1);
}

static inline void add_use(RangeBuilder *b, VirtualId id, Position position) {
    open_range(b, id, position + 1);
    VECTOR_PUSH(b->l->list->arena, &b->l->values[id].uses, position);
}

static inline void note_pressure(RangeBuilder *b, BlockLiveness *block,
                                 const Instruction *instruction) {
    uint32_t counts[BANK_COUNT] = {b->live_counts[BANK_GENERAL], b->live_counts[BANK_FLOAT]};
    for (uint32_t i = 0; i < instruction->temporary_count; i++)
        counts[b->l->list->virtuals.items[instruction_temporaries(instruction)[i].index].bank]++;
    for (int bank = 0; bank < BANK_COUNT; bank++)
        block->pressure[bank] = MAX(block->pressure[bank], counts[bank]);
}

// A state that a later instruction of the block has is live already.
static void add_state_uses(RangeBuilder *b, StateValues *state, Position position) {
    const MachineBlock *block = b->l->block_of[position / 2];
    for (; state && state->live_in != block; state = state->caller) {
        state->live_in = block;
        VECTOR_FOR_EACH (id, &state->values)
            open_range(b, *id, position + 1);
    }
}

static void walk_instruction(RangeBuilder *b, BlockLiveness *block, uint32_t index) {
    const Instruction *instruction = &b->l->list->instructions.items[index];
    const Operand *inputs = instruction_inputs(instruction);
    StateValues *state = instruction->exit ? instruction->exit->state : NULL;
    Position early = position_early(index), late = position_late(index);

    if (state && !instruction->is_undone)
        add_state_uses(b, state, late);
    for (uint32_t i = 0; i < instruction->input_count; i++)
        if (inputs[i].policy == POLICY_LATE_REGISTER)
            open_range(b, inputs[i].index, late + 1);
    note_pressure(b, block, instruction);
    for (uint32_t i = 0; i < instruction->output_count; i++)
        close_range(b, instruction->operands[i].index, late);

    if (state && instruction->is_undone)
        add_state_uses(b, state, early);
    for (uint32_t i = 0; i < instruction->input_count; i++) {
        if (inputs[i].kind != OPERAND_VIRTUAL)
            continue;
        add_use(b, inputs[i].index, early);
        Lifetime *value = &b->l->values[inputs[i].index];
        if (inputs[i].policy == POLICY_FIXED &&
            b->l->block_of[index]->is_cold == value->block->is_cold)
            value->hint = inputs[i].detail;
    }
    note_pressure(b, block, instruction);
    if (instruction->is_call) {
        block->has_call = true;
        block->next_call = early;
    }
}

// A phi's input is used at the very end of the predecessor that it comes from.
static void add_phi_uses(RangeBuilder *b, const MachineBlock *block) {
    uint32_t place = block->place_in_successor;
    Position position = position_late(instructions_of(b->l->list, block)->end - 1);
    VECTOR_FOR_EACH (phi, &instructions_of(b->l->list, block->successors.items[0])->phis)
        if (phi->inputs[place].kind == OPERAND_VIRTUAL)
            add_use(b, phi->inputs[place].index, position);
}

static Position next_call_after(const Lifetimes *l, const MachineBlock *block) {
    Position next_call = POSITION_NEVER;
    float best = 0;
    VECTOR_FOR_EACH (item, &block->successors) {
        const MachineBlock *to = *item;
        Position call = to->index > block->index ? l->blocks[to->index].next_call : POSITION_NEVER;
        if (to->frequency > best || (to->frequency == best && call > next_call)) {
            best = to->frequency;
            next_call = call;
        }
    }
    return next_call;
}

// Crosses from the start of one block, where `after` is live, to the end of the block before it.
static void cross_boundary(RangeBuilder *b, const SparseSet *before, const SparseSet *after,
                           Position boundary) {
    for (uint32_t i = 0, j = 0; i < before->count || j < after->count;) {
        uint32_t mine = i < before->count ? before->items[i].first : UINT32_MAX;
        uint32_t theirs = j < after->count ? after->items[j].first : UINT32_MAX;
        uint64_t live = mine <= theirs ? before->items[i++].bits : 0;
        uint64_t was_live = theirs <= mine ? after->items[j++].bits : 0;
        const VirtualId *ids = b->l->globals + MIN(mine, theirs);
        for (uint64_t rest = live & ~was_live; rest; rest &= rest - 1)
            open_range(b, ids[__builtin_ctzll(rest)], boundary);
        for (uint64_t rest = was_live & ~live; rest; rest &= rest - 1)
            close_range(b, ids[__builtin_ctzll(rest)], boundary);
    }
}

static const SparseSet *live_out(const Lifetimes *l, const MachineBlock *block, SparseSet *room) {
    if (block->successors.count == 1)
        return &l->blocks[block->successors.items[0]->index].live_in;
    room->count = 0;
    VECTOR_FOR_EACH (to, &block->successors)
        sparse_set_add_below(l->list->arena, room, &l->blocks[(*to)->index].live_in, UINT32_MAX);
    return room;
}

static void walk_block(RangeBuilder *b, const MachineBlock *block) {
    const BlockCode *code = instructions_of(b->l->list, block);
    BlockLiveness *liveness = &b->l->blocks[block->index];
    liveness->next_call = next_call_after(b->l, block);
    for (uint32_t i = code->end; i-- > code->first;)
        walk_instruction(b, liveness, i);
    VECTOR_FOR_EACH (phi, &code->phis)
        close_range(b, phi->output, position_early(code->first));
}

static void build_ranges(Lifetimes *l) {
    Arena *arena = l->list->arena;
    const MachineBlocks *blocks = &l->list->flow->blocks;
    RangeBuilder b = {l, ARENA_ARRAY(arena, Position, l->list->virtuals.count)};
    SparseSet room = {0}, after = {0};
    for (uint32_t i = blocks->count; i-- > 0;) {
        const MachineBlock *block = blocks->items[i];
        cross_boundary(&b, live_out(l, block, &room), &after, position_early(l->list->code[i].end));
        if (block->successors.count == 1)
            add_phi_uses(&b, block);
        walk_block(&b, block);
        after = l->blocks[i].live_in;
    }
    for (VirtualId id = 1; id < l->list->virtuals.count; id++) {
        Lifetime *value = &l->values[id];
        REVERSE(value->ranges.items, 0, value->ranges.count);
        REVERSE(value->uses.items, 0, value->uses.count);
    }
}

Lifetimes *lifetimes_analyze(InstructionList *list) {
    Lifetimes *l = ARENA_NEW(list->arena, Lifetimes);
    l->list = list;
    l->values = ARENA_ARRAY(list->arena, Lifetime, list->virtuals.count);
    l->blocks = ARENA_ARRAY(list->arena, BlockLiveness, list->flow->blocks.count);
    l->block_of = ARENA_ARRAY(list->arena, MachineBlock *, list->instructions.count);
    for (VirtualId id = 0; id < list->virtuals.count; id++)
        l->values[id].hint = l->values[id].reg = l->values[id].first_reg = NO_REGISTER;
    liveness_solve(l);
    build_ranges(l);
    return l;
}
