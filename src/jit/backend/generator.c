// generator.c: the walk over the laid-out blocks, and the record of exits.
#include "jit/backend/generator.h"

#include "jit/backend/moves.h"
#include "jit/graph/journal.h"

enum { LOOP_ALIGNMENT = 32 };

static Label label_of(CodeGenerator *g, const MachineBlock *block) {
    return g->labels[g->layout.destinations[block->index]->index];
}

static bool falls_into(const CodeGenerator *g, const MachineBlock *block) {
    return g->layout.destinations[block->index] == g->next_block;
}

static void go_to(CodeGenerator *g, const MachineBlock *block) {
    if (!falls_into(g, block))
        target_emit_jump(g, label_of(g, block));
}

// The limit leaves room for a small frame that calls nothing.
bool generator_checks_stack(const CodeGenerator *g) {
    enum { LARGEST_UNCHECKED_FRAME = 512 };
    return g->graph->osr_offset == NOT_OSR &&
           (g->list->has_calls || g->frame_size > LARGEST_UNCHECKED_FRAME ||
            exit_room_needed(g->graph));
}

// A signal's handler runs below the stack pointer, so only a small frame may pass the limit.
uint32_t generator_room_checked_first(const CodeGenerator *g) {
    enum { LARGEST_FRAME_MADE_FIRST = 2048 };
    uint32_t exit_room = exit_room_needed(g->graph);
    bool is_large = exit_room || g->frame_size > LARGEST_FRAME_MADE_FIRST;
    return is_large && generator_checks_stack(g) ? g->frame_size + exit_room : 0;
}

Label generator_exit(CodeGenerator *g, const Instruction *instruction) {
    if (!g->exits.count || VECTOR_LAST(&g->exits).instruction != instruction)
        VECTOR_PUSH(g->list->arena, &g->exits, (Detour){instruction, code_buffer_label(g->buffer)});
    return VECTOR_LAST(&g->exits).entry;
}

Detour generator_slow_path(CodeGenerator *g, const Instruction *instruction) {
    Detour path = {instruction, code_buffer_label(g->buffer), code_buffer_label(g->buffer)};
    VECTOR_PUSH(g->list->arena, &g->slow_paths, path);
    return path;
}

static Label label_here(CodeGenerator *g) {
    Label label = code_buffer_label(g->buffer);
    code_buffer_bind(g->buffer, label);
    return label;
}

static void record_exit(CodeGenerator *g, const Instruction *instruction, ExitKind kind) {
    const StateUse *use = instruction->exit;
    tables_begin_exit(g->tables, kind, label_here(g), use->state->description, instruction->origin);
    for (uint32_t i = 0; i < use->held_count; i++)
        tables_add_held(g->tables, use->held[i].variable, use->held[i].reg);
    tables_end_exit(g->tables);
}

static void record_homes(CodeGenerator *g) {
    VECTOR_FOR_EACH (value, &g->list->virtuals) {
        if (value->variable && value->home.kind == OPERAND_SLOT)
            tables_set_home(g->tables, value->variable, HOME_SLOT, value->home.index);
        else if (value->variable && value->home.kind == OPERAND_INTERPRETER_SLOT)
            tables_set_home(g->tables, value->variable, HOME_INTERPRETER,
                            value->home.index / sizeof(Value));
    }
}

void generator_note_call(CodeGenerator *g, const Instruction *instruction) {
    if (instruction->exit)
        record_exit(g, instruction, EXIT_KIND_CALL);
}

int generator_vector_registers(const Instruction *instruction, int in[3]) {
    int count = instruction->input_count + instruction->temporary_count;
    for (int i = 0; i < 3; i++)
        in[i] = i < count ? input(instruction, i).index % FIRST_FLOAT_REGISTER : 0;
    return instruction->output_count ? instruction->operands[0].index % FIRST_FLOAT_REGISTER : 0;
}

uint64_t generator_splat_bits(const CodeGenerator *g, Operand constant, MemoryType lane) {
    uint64_t bits = generator_constant(g, constant);
    if (lane == MEMORY_FLOAT32) {
        float single = (float)double_from_bits(bits);
        memcpy(&bits, &single, sizeof single);
    }
    uint64_t lane_mask = UINT64_MAX >> (64 - (8 << memory_type_shift(lane)));
    return (bits & lane_mask) * (UINT64_MAX / lane_mask);
}

Label generator_iota(CodeGenerator *g, MemoryType lane) {
    uint8_t bytes[VECTOR_WORDS * 8] = {0};
    uint32_t size = g->graph->capabilities.vector_size, shift = memory_type_shift(lane);
    for (uint32_t i = 0; i < size >> shift; i++)
        bytes[i << shift] = i;
    return code_buffer_constant(g->buffer, bytes, size);
}

static void emit_exit(CodeGenerator *g, const Instruction *instruction) {
    target_emit_exit(g, instruction);
    bool is_forced = instruction->opcode == MACHINE_STRESS_DEOPTIMIZE;
    record_exit(g, instruction, is_forced ? EXIT_KIND_FORCED : EXIT_KIND_GUARD);
}

static void emit_vector_step(CodeGenerator *g, const MoveStep *step) {
    Operand to = step->to, from = step->from;
    Operand scratch = operand_register(target_convention.vector_scratch);
    bool is_between_slots = to.kind == OPERAND_SLOT && from.kind == OPERAND_SLOT;
    if (is_between_slots && step->is_swap) {
        for (int word = 0; word < VECTOR_WORDS; word++, to.index--, from.index--)
            target_emit_swap(g, to, from);
    } else if (is_between_slots || step->is_swap) {
        target_emit_vector_move(g, scratch, from);
        if (step->is_swap)
            target_emit_vector_move(g, from, to);
        target_emit_vector_move(g, to, scratch);
    } else {
        target_emit_vector_move(g, to, from);
    }
}

static void emit_moves(CodeGenerator *g, MoveSequencer *sequencer, const ParallelMove *moves) {
    if (!moves->count)
        return;
    move_sequencer_run(sequencer, moves);
    VECTOR_FOR_EACH (step, &sequencer->steps) {
        if (step->is_vector)
            emit_vector_step(g, step);
        else if (step->is_swap)
            target_emit_swap(g, step->to, step->from);
        else
            target_emit_move(g, step->to, step->from);
    }
}

static void emit_branch(CodeGenerator *g, const Instruction *branch) {
    const MachineBlock *taken = g->block->successors.items[0];
    const MachineBlock *other = g->block->successors.items[1];
    Condition condition = branch->condition;
    if (falls_into(g, taken) || (!falls_into(g, other) && other->frequency > taken->frequency)) {
        condition = condition_negate(condition);
        other = taken;
        taken = g->block->successors.items[1];
    }
    target_emit_jump_if(g, branch, condition, label_of(g, taken));
    go_to(g, other);
}

static void emit_switch(CodeGenerator *g, const Instruction *in) {
    enum { FEWEST_IN_A_TABLE = 4 };
    const MachineBlocks *cases = &g->block->successors;
    uint32_t last = cases->count - 1;
    if (last < FEWEST_IN_A_TABLE) {
        for (uint32_t i = 0; i < last; i++) {
            target_emit_compare(g, input(in, 0), i);
            target_emit_jump_if(g, in, CONDITION_EQUAL, label_of(g, cases->items[i]));
        }
        go_to(g, cases->items[last]);
        return;
    }
    JumpTable table = {code_buffer_label(g->buffer), g->block};
    VECTOR_PUSH(g->list->arena, &g->jump_tables, table);
    target_emit_compare(g, input(in, 0), last);
    target_emit_jump_if(g, in, CONDITION_ABOVE_EQUAL, label_of(g, cases->items[last]));
    target_emit_table_jump(g, in, table.label);
}

static void emit_jump_tables(CodeGenerator *g) {
    VECTOR_FOR_EACH (table, &g->jump_tables) {
        const MachineBlocks *cases = &table->block->successors;
        code_buffer_align(g->buffer, 4, 4);
        code_buffer_bind(g->buffer, table->label);
        for (uint32_t i = 0; i + 1 < cases->count; i++)
            target_emit_table_entry(g, table->label, label_of(g, cases->items[i]));
    }
}

static void emit_instruction(CodeGenerator *g, const Instruction *in) {
    target_emit(g, in);
    if (in->flags_mode == FLAGS_BRANCH)
        emit_branch(g, in);
    else if (in->flags_mode == FLAGS_DEOPTIMIZE)
        target_emit_jump_if(g, in, in->condition, generator_exit(g, in));
}

static void emit_block(CodeGenerator *g, MoveSequencer *sequencer) {
    const BlockCode *code = instructions_of(g->list, g->block);
    if (bitset_has(g->layout.loop_tops, g->block->index))
        code_buffer_align(g->buffer, LOOP_ALIGNMENT, LOOP_ALIGNMENT);
    code_buffer_bind(g->buffer, g->labels[g->block->index]);
    for (uint32_t i = code->first; i < code->end; i++) {
        const Instruction *instruction = &g->list->instructions.items[i];
        journal_note_node(g->graph, g->buffer, instruction->origin);
        emit_moves(g, sequencer, &instruction->moves);
        switch (instruction->opcode) {
        case MACHINE_NOTHING: break;
        case MACHINE_JUMP:
            emit_moves(g, sequencer, &code->exit_moves);
            go_to(g, g->block->successors.items[0]);
            break;
        case MACHINE_DEOPTIMIZE: emit_exit(g, instruction); break;
        case MACHINE_SWITCH: emit_switch(g, instruction); break;
        case MACHINE_VECTOR: target_emit_vector(g, instruction); break;
        default: emit_instruction(g, instruction);
        }
    }
}

static void emit_blocks(CodeGenerator *g) {
    const MachineBlocks *blocks = &g->layout.blocks;
    MoveSequencer sequencer = move_sequencer_new(g->list);
    g->labels = ARENA_ARRAY(g->list->arena, Label, g->list->flow->blocks.count);
    VECTOR_FOR_EACH (block, blocks)
        g->labels[(*block)->index] = code_buffer_label(g->buffer);
    for (uint32_t i = 0; i < blocks->count; i++) {
        g->block = blocks->items[i];
        g->next_block = i + 1 < blocks->count ? blocks->items[i + 1] : NULL;
        emit_block(g, &sequencer);
    }
}

void generate_code(CodeGenerator *g) {
    uint32_t words = -FRAME_FIRST_SLOT - 1 + g->list->slot_count + g->list->outgoing_count;
    g->frame_size = align_up(words * sizeof(Value), 16);
    g->layout = layout_blocks(g->list);
    target_begin(g);
    emit_blocks(g);
    VECTOR_FOR_EACH (path, &g->slow_paths) {
        code_buffer_bind(g->buffer, path->entry);
        journal_note_node(g->graph, g->buffer, path->instruction->origin);
        target_emit_slow_path(g, path->instruction, path->back);
    }
    VECTOR_FOR_EACH (exit, &g->exits) {
        code_buffer_bind(g->buffer, exit->entry);
        journal_note_node(g->graph, g->buffer, exit->instruction->origin);
        emit_exit(g, exit->instruction);
    }
    journal_note_node(g->graph, g->buffer, NO_NODE);
    target_end(g);
    g->lazy_exit = label_here(g);
    target_emit_exit(g, NULL);
    g->instructions_end = label_here(g);
    emit_jump_tables(g);
    record_homes(g);
    code_buffer_lay_out(g->buffer);
}
