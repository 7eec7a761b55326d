// analysis.c: which registers are live where, and how loops nest.
//
// Liveness is solved backward over basic blocks, which keep one set each. The sets of a block's
// instructions are worked out when one of them is first asked for.

#include "bytecode/analysis.h"

typedef struct Block {
    uint32_t first, end; // instruction numbers
    struct Block *handler;
    BitSet live_in;
} Block;

typedef struct {
    DecodedInstruction decoded;
    uint8_t result_count, operand_count;
    bool jumps;
    Block *block;
    const BytecodeLoop *loop;
    BitSet before, after; // without words until its block is asked about
} Instruction;

struct BytecodeAnalysis {
    Arena *arena;
    const Bytecode *bytecode;
    uint32_t *numbers; // for each code unit, the instruction that it is part of
    Instruction *instructions;
    Block *blocks;
    uint32_t instruction_count, block_count;
    bool has_loops;
    BitSet live, scratch;
};

static Instruction *instruction_at(const BytecodeAnalysis *analysis, uint32_t offset) {
    return &analysis->instructions[analysis->numbers[offset]];
}

static BitSet new_register_set(const BytecodeAnalysis *analysis) {
    return bitset_new(analysis->arena, analysis->bytecode->register_count);
}

static bool is_switch(const Instruction *instruction) {
    return instruction->decoded.opcode == OP_Switch ||
           instruction->decoded.opcode == OP_ResumeSwitch;
}

// How many places the instruction can jump to, and the n-th of them.
static uint32_t target_count(const Instruction *instruction) {
    return is_switch(instruction) ? instruction->decoded.operands[3] : instruction->jumps;
}

static uint32_t target_at(const Bytecode *bytecode, const Instruction *instruction, uint32_t n) {
    const DecodedInstruction *decoded = &instruction->decoded;
    return is_switch(instruction)
               ? decoded->offset + bytecode->jump_tables[decoded->operands[2] + n]
               : (uint32_t)decoded->operands[instruction->operand_count - 1];
}

// Results come before any list, and no jump follows one, so for those an operand's letter and its
// entry have the same index.
static void decode(BytecodeAnalysis *analysis, Instruction *instruction, uint32_t offset) {
    instruction->decoded = bytecode_decode(analysis->bytecode->code, offset);
    for (const char *kind = opcode_info[instruction->decoded.opcode].operands; *kind; kind++) {
        instruction->operand_count++;
        instruction->result_count += *kind == 'd' || *kind == 'm';
        instruction->jumps = *kind == 'j';
    }
    analysis->has_loops |= instruction->decoded.opcode == OP_Loop;
}

static void number_instructions(BytecodeAnalysis *analysis) {
    const Bytecode *bytecode = analysis->bytecode;
    uint32_t count = 0;
    analysis->numbers = ARENA_ARRAY(analysis->arena, uint32_t, bytecode->code_length + 1);
    for (uint32_t offset = 0; offset < bytecode->code_length; count++) {
        uint32_t end = offset + opcode_info[bytecode->code[offset]].length;
        while (offset < end)
            analysis->numbers[offset++] = count;
    }
    analysis->numbers[bytecode->code_length] = count;
    analysis->instruction_count = count;
    analysis->instructions = ARENA_ARRAY(analysis->arena, Instruction, count + 1);
    for (uint32_t i = 0, offset = 0; i < count; offset = analysis->instructions[i++].decoded.next)
        decode(analysis, &analysis->instructions[i], offset);
}

// A block lies under one handler, and a Resume has a block to itself.
static BitSet find_block_starts(const BytecodeAnalysis *analysis) {
    const Bytecode *bytecode = analysis->bytecode;
    BitSet starts = bitset_new(analysis->arena, analysis->instruction_count + 1);
    bitset_add(starts, 0);
    bitset_add(starts, analysis->instruction_count);
    for (uint32_t i = 0; i < analysis->instruction_count; i++) {
        const Instruction *instruction = &analysis->instructions[i];
        Opcode opcode = instruction->decoded.opcode;
        uint32_t targets = target_count(instruction);
        for (uint32_t n = 0; n < targets; n++)
            bitset_add(starts, analysis->numbers[target_at(bytecode, instruction, n)]);
        if (targets || opcode == OP_Resume || opcode_info[opcode].flags & OP_ENDS)
            bitset_add(starts, i + 1);
    }
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        bitset_add(starts, analysis->numbers[bytecode->handlers[i].start]);
        bitset_add(starts, analysis->numbers[bytecode->handlers[i].end]);
        bitset_add(starts, analysis->numbers[bytecode->handlers[i].target]);
    }
    return starts;
}

// The last block is empty, and stands for the end of the code.
static void find_blocks(BytecodeAnalysis *analysis) {
    BitSet starts = find_block_starts(analysis);
    BITSET_FOR_EACH (start, starts)
        analysis->block_count++;
    analysis->blocks = ARENA_ARRAY(analysis->arena, Block, analysis->block_count);
    Block *next = analysis->blocks, *block = next;
    for (uint32_t i = 0; i <= analysis->instruction_count; i++) {
        if (bitset_has(starts, i)) {
            block = next++;
            *block = (Block){.first = i, .live_in = new_register_set(analysis)};
        }
        block->end = MIN(i + 1, analysis->instruction_count);
        analysis->instructions[i].block = block;
    }
    for (uint32_t i = analysis->bytecode->handler_count; i-- > 0;) {
        const Handler *handler = &analysis->bytecode->handlers[i];
        Block *end = instruction_at(analysis, handler->end)->block;
        for (block = instruction_at(analysis, handler->start)->block; block < end; block++)
            block->handler = instruction_at(analysis, handler->target)->block;
    }
}

static void remove_results(BitSet live, const Instruction *instruction) {
    for (uint32_t i = 0; i < instruction->result_count; i++)
        bitset_remove(live, instruction->decoded.operands[i]);
}

static void add_inputs(BitSet live, const DecodedInstruction *instruction) {
    const int32_t *operand = instruction->operands;
    for (const char *kind = opcode_info[instruction->opcode].operands; *kind; kind++, operand++) {
        if (*kind == 'r' || *kind == 'm') {
            bitset_add(live, *operand);
        } else if (*kind == 'l') {
            for (int32_t i = 0; i < operand[1]; i++)
                bitset_add(live, operand[0] + i);
            operand++;
        }
    }
    switch (instruction->opcode) {
    case OP_NewArguments:
    case OP_NewMappedArguments: bitset_add(live, REGISTER_CALLEE); break;
    case OP_ResumeState:
    case OP_Suspend:
    case OP_Resume: bitset_add(live, REGISTER_NEW_TARGET); break;
    default: break;
    }
}

// The registers that a resumption's own call supplies.
#define SUPPLIED_REGISTERS \
    (1ULL << REGISTER_CALLEE | 1ULL << REGISTER_NEW_TARGET | 1ULL << REGISTER_SCOPE)

void analysis_saved_registers(const BytecodeAnalysis *analysis, uint32_t offset, BitSet saved) {
    const Instruction *resume = instruction_at(analysis, offset) + 1;
    ASSERT(resume->decoded.opcode == OP_Resume);
    bitset_assign(saved, resume[1].block->live_in);
    remove_results(saved, resume);
    saved.words[0] &= ~SUPPLIED_REGISTERS;
}

static void find_live_out(const BytecodeAnalysis *analysis, const Block *block, BitSet live) {
    const Instruction *last = &analysis->instructions[block->end - 1];
    if (opcode_info[last->decoded.opcode].flags & OP_ENDS)
        bitset_clear(live);
    else
        bitset_assign(live, block[1].live_in);
    for (uint32_t n = target_count(last); n-- > 0;) {
        uint32_t target = target_at(analysis->bytecode, last, n);
        bitset_add_all(live, instruction_at(analysis, target)->block->live_in);
    }
}

static void add_handler_needs(const Block *block, Opcode opcode, BitSet live) {
    if (block->handler && opcode_info[opcode].flags & OP_THROWS)
        bitset_add_all(live, block->handler->live_in);
}

// Turns what is live after an instruction into what is live before it.
static void step_back(const BytecodeAnalysis *analysis, uint32_t number, BitSet live) {
    const Instruction *instruction = &analysis->instructions[number];
    Opcode opcode = instruction->decoded.opcode;
    if (opcode == OP_Suspend) {
        analysis_saved_registers(analysis, instruction->decoded.offset, live);
    } else if (opcode == OP_Resume) {
        uint64_t supplied = live.words[0] & SUPPLIED_REGISTERS;
        bitset_clear(live);
        live.words[0] = supplied;
    }
    remove_results(live, instruction);
    add_inputs(live, &instruction->decoded);
    add_handler_needs(instruction->block, opcode, live);
}

// Only a loop jumps backward, so without one a single sweep is enough.
static void solve_liveness(BytecodeAnalysis *analysis) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t b = analysis->block_count - 1; b-- > 0;) {
            Block *block = &analysis->blocks[b];
            find_live_out(analysis, block, analysis->live);
            for (uint32_t i = block->end; i-- > block->first;)
                step_back(analysis, i, analysis->live);
            changed |= bitset_add_all(block->live_in, analysis->live) && analysis->has_loops;
        }
    }
}

static void note_assignments(const Bytecode *bytecode, const Instruction *instruction,
                             BitSet assigned) {
    for (uint32_t i = 0; i < instruction->result_count; i++)
        bitset_add(assigned, instruction->decoded.operands[i]);
    if (instruction->decoded.opcode == OP_Resume) {
        for (uint32_t r = 0; r < bytecode->register_count; r++)
            bitset_add(assigned, r);
    }
}

// Walking backward meets a loop's end, which names its header, first.
static void find_loops(BytecodeAnalysis *analysis) {
    BytecodeLoop *loop = NULL;
    for (uint32_t i = analysis->instruction_count; i-- > 0;) {
        DecodedInstruction instruction = analysis->instructions[i].decoded;
        if (instruction.opcode == OP_Loop) {
            BytecodeLoop *inner = ARENA_NEW(analysis->arena, BytecodeLoop);
            *inner = (BytecodeLoop){instruction.operands[0], instruction.offset, loop,
                                    loop ? loop->depth + 1 : 1, new_register_set(analysis)};
            ASSERT(inner->header <= inner->end && (!loop || loop->header < inner->header));
            loop = inner;
        }
        analysis->instructions[i].loop = loop;
        if (!loop)
            continue;
        note_assignments(analysis->bytecode, &analysis->instructions[i], loop->assigned);
        if (instruction.offset == loop->header) {
            if (loop->parent)
                bitset_add_all(loop->parent->assigned, loop->assigned);
            loop = loop->parent;
        }
    }
}

BytecodeAnalysis *bytecode_analyze(Arena *arena, const Bytecode *bytecode) {
    BytecodeAnalysis *analysis = ARENA_NEW(arena, BytecodeAnalysis);
    analysis->arena = arena;
    analysis->bytecode = bytecode;
    analysis->live = new_register_set(analysis);
    analysis->scratch = new_register_set(analysis);
    number_instructions(analysis);
    find_blocks(analysis);
    solve_liveness(analysis);
    if (analysis->has_loops)
        find_loops(analysis);
    return analysis;
}

// A lasting copy of `set`, which is `neighbour` itself if they are equal.
static BitSet keep_set(const BytecodeAnalysis *analysis, BitSet set, BitSet neighbour) {
    if (memcmp(set.words, neighbour.words, set.word_count * sizeof(uint64_t)) == 0)
        return neighbour;
    BitSet copy = new_register_set(analysis);
    bitset_assign(copy, set);
    return copy;
}

static const Instruction *detail_instruction(BytecodeAnalysis *analysis, uint32_t offset) {
    const Instruction *wanted = instruction_at(analysis, offset);
    if (wanted->before.words)
        return wanted;
    const Block *block = wanted->block;
    BitSet kept = block[1].live_in;
    find_live_out(analysis, block, analysis->live);
    for (uint32_t i = block->end; i-- > block->first;) {
        Instruction *instruction = &analysis->instructions[i];
        bitset_assign(analysis->scratch, analysis->live);
        add_handler_needs(block, instruction->decoded.opcode, analysis->scratch);
        kept = instruction->after = keep_set(analysis, analysis->scratch, kept);
        step_back(analysis, i, analysis->live);
        kept = instruction->before = keep_set(analysis, analysis->live, kept);
    }
    return wanted;
}

BitSet analysis_live_before(BytecodeAnalysis *analysis, uint32_t offset) {
    const Instruction *instruction = instruction_at(analysis, offset);
    if (instruction->block->first == analysis->numbers[offset])
        return instruction->block->live_in;
    return detail_instruction(analysis, offset)->before;
}

BitSet analysis_live_after(BytecodeAnalysis *analysis, uint32_t offset) {
    return detail_instruction(analysis, offset)->after;
}

const BytecodeLoop *analysis_loop_at(const BytecodeAnalysis *analysis, uint32_t offset) {
    return instruction_at(analysis, offset)->loop;
}

const DecodedInstruction *analysis_instruction(const BytecodeAnalysis *analysis, uint32_t offset) {
    return &instruction_at(analysis, offset)->decoded;
}
