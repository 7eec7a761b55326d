// generator.h: from allocated instructions to machine code.
//
// The code is the blocks, then the slow paths of single instructions, then the exits, then data.
#pragma once

#include "jit/backend/layout.h"
#include "jit/backend/target.h"
#include "jit/deopt/tables.h"

// Code that is emitted after the blocks, on behalf of an instruction.
typedef struct {
    const Instruction *instruction;
    Label entry, back;
} Detour;

typedef struct {
    Label label;
    const MachineBlock *block;
} JumpTable;

struct CodeGenerator {
    const Graph *graph;
    const InstructionList *list;
    TableBuilder *tables;
    uint32_t features;
    const uint8_t *space; // the code will lie in the CodeSpace that starts here
    bool keeps_arguments; // the prologue lays them side by side, and saves their count

    uint32_t frame_size; // in bytes, below the frame pointer
    CodeBuffer *buffer;
    void *target;

    Layout layout;
    Label *labels; // by block index
    const MachineBlock *block, *next_block;
    VECTOR(Detour) slow_paths, exits;
    VECTOR(JumpTable) jump_tables;
    Label lazy_exit, instructions_end;
};

// Given the fields before `frame_size`, leaves the code laid out in `buffer`.
void generate_code(CodeGenerator *g);

// Whether the prologue must check the stack's limit.
bool generator_checks_stack(const CodeGenerator *g);
// The room that it must find before it moves the stack pointer, or 0 if it checks afterwards.
uint32_t generator_room_checked_first(const CodeGenerator *g);

// The label to jump to in order to take an instruction's exit.
Label generator_exit(CodeGenerator *g, const Instruction *instruction);

// Asks for a later target_emit_slow_path. The caller binds `back`.
Detour generator_slow_path(CodeGenerator *g, const Instruction *instruction);

// To be called just after the call itself is emitted.
void generator_note_call(CodeGenerator *g, const Instruction *instruction);

// Numbers a MACHINE_VECTOR's registers within their banks, with 0 for those it lacks. Returns its
// output's, and fills `in` with those of its inputs and then its temporary.
int generator_vector_registers(const Instruction *instruction, int in[3]);
// Eight bytes of a vector that has the constant in every lane.
uint64_t generator_splat_bits(const CodeGenerator *g, Operand constant, MemoryType lane);
// A VectorIota's value, in the constant pool.
Label generator_iota(CodeGenerator *g, MemoryType lane);

static inline uint64_t generator_constant(const CodeGenerator *g, Operand operand) {
    return g->list->constants.items[operand.index];
}

// For code that is emitted only if something asks for its label.
static inline Label shared_label(CodeGenerator *g, Label *label) {
    return *label ? *label : (*label = code_buffer_label(g->buffer));
}

static inline bool is_float(Operand operand) {
    return operand.kind == OPERAND_REGISTER && operand.index >= FIRST_FLOAT_REGISTER;
}

static inline Operand input(const Instruction *in, int i) { return instruction_inputs(in)[i]; }

static inline bool has_immediate(const Instruction *in, int i) {
    return input(in, i).kind == OPERAND_IMMEDIATE;
}
