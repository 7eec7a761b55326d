// layout.c: skip the blocks that only jump, and rotate loops.
//
// A loop that tests at its top takes two branches for each iteration. Moving the blocks down to the
// test to the loop's end leaves one, at the price of a jump on entry.
#include "jit/backend/layout.h"

static bool only_jumps(const InstructionList *list, const MachineBlock *block) {
    const BlockCode *code = instructions_of(list, block);
    for (uint32_t i = code->first; i < code->end; i++) {
        const Instruction *instruction = &list->instructions.items[i];
        if (instruction->moves.count ||
            (instruction->opcode != MACHINE_NOTHING && instruction->opcode != MACHINE_JUMP))
            return false;
    }
    return !code->exit_moves.count;
}

// Every cycle holds a loop header, so keeping those ends each chain of jumps.
static MachineBlock **find_destinations(const InstructionList *list) {
    const FlowGraph *flow = list->flow;
    MachineBlock **destinations = ARENA_ARRAY(list->arena, MachineBlock *, flow->blocks.count);
    for (uint32_t i = flow->blocks.count; i-- > 0;) {
        MachineBlock *block = flow->flow_order[i], *destination = block;
        if (i > 0 && !flow_is_loop_header(block) && only_jumps(list, block)) {
            MachineBlock *next = block->successors.items[0];
            destination = flow_is_loop_header(next) ? next : destinations[next->index];
        }
        destinations[block->index] = destination;
    }
    return destinations;
}

// The position of the exit test that should end the loop, or `header->loop_end` if there is none.
static uint32_t choose_last_block(MachineBlock **order, const MachineBlock *header) {
    const MachineBlock *latch = order[header->loop_end - 1];
    uint32_t chosen = header->loop_end;
    if (latch->successors.count != 1 || latch->successors.items[0] != header)
        return chosen;
    for (uint32_t i = header->index; i < header->loop_end; i++) {
        const MachineBlock *block = order[i];
        if (block->loop != header || block->successors.count != 2 || !flow_dominates(block, latch))
            continue;
        VECTOR_FOR_EACH (to, &block->successors)
            if (!flow_loop_contains(header, *to) && (*to)->is_cold == header->is_cold)
                chosen = i;
    }
    return chosen;
}

static void rotate_loop(MachineBlock **order, const MachineBlock *header) {
    uint32_t last = choose_last_block(order, header);
    if (last == header->loop_end)
        return;
    REVERSE(order, header->index, last + 1);
    REVERSE(order, last + 1, header->loop_end);
    REVERSE(order, header->index, header->loop_end);
}

Layout layout_blocks(const InstructionList *list) {
    const MachineBlocks *blocks = &list->flow->blocks;
    Layout layout = {{0}, find_destinations(list), bitset_new(list->arena, blocks->count)};
    MachineBlock **order = ARENA_ARRAY(list->arena, MachineBlock *, blocks->count);
    memcpy(order, blocks->items, blocks->count * sizeof *order);
    uint32_t previous_header = blocks->count;
    for (uint32_t i = blocks->count; i-- > 0;) {
        const MachineBlock *header = blocks->items[i];
        if (!flow_is_loop_header(header))
            continue;
        rotate_loop(order, header);
        uint32_t top = i;
        while (layout.destinations[order[top]->index] != order[top])
            top++;
        if (!header->is_cold && previous_header >= header->loop_end)
            bitset_add(layout.loop_tops, order[top]->index);
        previous_header = i;
    }
    for (uint32_t i = 0; i < blocks->count; i++)
        if (layout.destinations[order[i]->index] == order[i])
            VECTOR_PUSH(list->arena, &layout.blocks, order[i]);
    return layout;
}
