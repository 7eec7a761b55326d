// instructions.h: machine instructions over virtual registers, for any target.
//
// The selector writes them in SSA form, with a constraint on each operand. The register allocator
// replaces the operands with locations and fills in the parallel moves. It understands an
// instruction by its operands and flags alone: opcodes belong to the target.
#pragma once

#include "jit/backend/flow.h"

typedef enum { BANK_GENERAL, BANK_FLOAT, BANK_COUNT } RegisterBank;

// General registers are numbered from 0, and floating-point ones from FIRST_FLOAT_REGISTER.
enum { FIRST_FLOAT_REGISTER = 32, REGISTER_LIMIT = 64, NO_REGISTER = 0xFF };

enum { VECTOR_WORDS = 4 }; // room for any target's vector

typedef uint64_t RegisterSet;

static inline RegisterSet register_bit(int reg) { return (RegisterSet)1 << reg; }
static inline int register_set_first(RegisterSet set) { return __builtin_ctzll(set); }

static inline RegisterSet registers_of_bank(RegisterBank bank) {
    return (RegisterSet)UINT32_MAX << (bank * FIRST_FLOAT_REGISTER);
}

#define REGISTER_SET_FOR_EACH(reg, set)                                    \
    for (RegisterSet rest_of_##reg = (set), reg;                           \
         rest_of_##reg && (reg = register_set_first(rest_of_##reg), true); \
         rest_of_##reg &= rest_of_##reg - 1)

typedef uint32_t VirtualId; // 0 is none

typedef enum {
    OPERAND_NONE,
    OPERAND_VIRTUAL,   // index: a VirtualId
    OPERAND_IMMEDIATE, // index: a value that the instruction encodes
    OPERAND_CONSTANT,  // index: in InstructionList.constants
    OPERAND_REGISTER,
    OPERAND_SLOT,             // a word of this frame
    OPERAND_OUTGOING,         // a word counted up from the stack pointer, for the next call
    OPERAND_INTERPRETER_SLOT, // index: a byte offset in the frame that OSR took over; read only
    OPERAND_HOME,             // index: a VirtualId whose place in memory is not yet chosen
} OperandKind;

typedef enum {
    POLICY_NONE,          // the operand stays as it is
    POLICY_ANY,           // input: a register, a slot or a constant
    POLICY_REGISTER,      // an output may take the register of such an input
    POLICY_LATE_REGISTER, // input: still read after the outputs are written
    POLICY_FIXED,         // detail: the register
    POLICY_OUTGOING,      // input of a call; detail: the word
    POLICY_SAME_AS_INPUT, // output; detail: which input
    POLICY_AT_HOME,       // output: it is already in its home, and is loaded when needed
} OperandPolicy;

typedef struct {
    uint8_t kind, policy;
    uint16_t detail;
    int32_t index;
} Operand;

static inline Operand operand_of(OperandKind kind, int32_t index) {
    return (Operand){.kind = kind, .index = index};
}

static inline Operand operand_immediate(int32_t value) {
    return operand_of(OPERAND_IMMEDIATE, value);
}

static inline Operand operand_register(int reg) { return operand_of(OPERAND_REGISTER, reg); }

static inline Operand operand_virtual(VirtualId id, OperandPolicy policy, int detail) {
    return (Operand){OPERAND_VIRTUAL, policy, detail, id};
}

static inline bool operand_equals(Operand a, Operand b) {
    return a.kind == b.kind && a.index == b.index;
}

typedef struct {
    Operand to, from;
    bool is_vector;
} Move;

// All the sources are read before any destination is written.
typedef VECTOR(Move) ParallelMove;

// Each condition is beside its negation. The floating-point ones say what a NaN gives.
// clang-format off
typedef enum {
    CONDITION_EQUAL,            CONDITION_NOT_EQUAL,
    CONDITION_LESS,             CONDITION_GREATER_EQUAL,
    CONDITION_LESS_EQUAL,       CONDITION_GREATER,
    CONDITION_BELOW,            CONDITION_ABOVE_EQUAL,
    CONDITION_BELOW_EQUAL,      CONDITION_ABOVE,
    CONDITION_OVERFLOW,         CONDITION_NO_OVERFLOW,
    CONDITION_NEGATIVE,         CONDITION_NOT_NEGATIVE,
    CONDITION_FLOAT_EQUAL,      CONDITION_FLOAT_NOT_EQUAL,
    CONDITION_FLOAT_LESS,       CONDITION_FLOAT_NOT_LESS,
    CONDITION_FLOAT_LESS_EQUAL, CONDITION_FLOAT_NOT_LESS_EQUAL,
    CONDITION_FLOAT_ORDERED,    CONDITION_FLOAT_UNORDERED,
} Condition;
// clang-format on

static inline Condition condition_negate(Condition condition) { return condition ^ 1; }

// The condition that means the same once the operands of an integer comparison are swapped.
Condition condition_commute(Condition condition);

// What becomes of the flags that an instruction sets.
typedef enum {
    FLAGS_NONE,
    FLAGS_BRANCH,     // to the block's first successor if the condition holds, else its second
    FLAGS_SET,        // the last output is 1 or 0
    FLAGS_SELECT,     // the last output is one of the last two inputs: the first if it holds
    FLAGS_DEOPTIMIZE, // if the condition holds
} FlagsMode;

// The values that rebuilding one interpreter frame needs. Each may be anywhere.
typedef struct StateValues {
    VECTOR(VirtualId) values;
    struct StateValues *caller;
    uint32_t description;                   // where it is in the tables
    const MachineBlock *noted_in, *live_in; // the last block in which each analysis met it
} StateValues;

typedef struct {
    uint32_t variable;
    uint8_t reg;
} HeldVariable;

typedef struct {
    StateValues *state;
    HeldVariable *held; // those that the allocator left in registers; the others are at home
    uint32_t held_count;
} StateUse;

// Every target implements these. Its own opcodes follow.
typedef enum {
    MACHINE_NOTHING, // only defines or uses values
    MACHINE_JUMP,
    MACHINE_SWITCH, // input: the case; two temporaries
    MACHINE_RETURN,
    MACHINE_DEOPTIMIZE,
    MACHINE_STRESS_DEOPTIMIZE, // counts down, and takes its exit at zero
    MACHINE_POLL,              // leaves the function if there is an interrupt
    MACHINE_CALL_C,            // detail: the register for the array's address, or NO_REGISTER
    MACHINE_CALL_JS,           // the Convention says where everything is
    MACHINE_STACK_ARGUMENT,    // inputs: the argument count, and which argument as an immediate
    MACHINE_ARGUMENT_VECTOR,   // of function code
    MACHINE_OSR_ARGUMENT_COUNT,
    MACHINE_VECTOR, // the operator of its origin, with that node's inputs; see target_emit_vector
    FIRST_TARGET_OPCODE,
} MachineOpcode;

typedef struct {
    uint16_t opcode;
    uint8_t size;   // of the operation, in bytes
    uint8_t detail; // what the opcode says it is
    uint8_t mode;   // of addressing; the target's
    uint8_t flags_mode, condition;
    uint8_t output_count, temporary_count;
    uint16_t input_count;
    bool is_call : 1;    // destroys every register
    bool is_control : 1; // ends its block, and no move may follow it
    bool commutes : 1;   // its first two inputs may be swapped
    bool is_undone : 1;  // its exit restores the input that it overwrote, so the state may use that
    Ref origin;          // the node that it was selected for
    Operand *operands;   // outputs, then inputs, then temporaries
    StateUse *exit;
    ParallelMove moves; // come before it
} Instruction;

static inline Operand *instruction_inputs(const Instruction *instruction) {
    return instruction->operands + instruction->output_count;
}

static inline Operand *instruction_temporaries(const Instruction *instruction) {
    return instruction_inputs(instruction) + instruction->input_count;
}

typedef struct {
    VirtualId output;
    Operand *inputs; // virtual or constant, one for each predecessor
} MachinePhi;

typedef struct {
    uint32_t first, end; // in InstructionList.instructions; the last one is control
    VECTOR(MachinePhi) phis;
    ParallelMove exit_moves; // just before the jump that ends it, after that jump's own moves
} BlockCode;

typedef struct {
    uint8_t bank;
    bool is_vector; // it fills its register, and its slot is the lowest-lying of VECTOR_WORDS
    // Where it is when in no register. The selector sets this for a value that need never be
    // stored, and the allocator for each other that it spills.
    Operand home;
    uint32_t variable; // its number in the tables, or 0 if no state has it
} Virtual;

typedef struct {
    Arena *arena;
    FlowGraph *flow;
    BlockCode *code;                  // by block index
    VECTOR(Instruction) instructions; // in the order of their blocks
    VECTOR(Virtual) virtuals;
    VECTOR(uint64_t) constants;
    uint32_t slot_count, outgoing_count; // in words
    bool has_calls, has_vectors;
} InstructionList;

// Much of the back end walks backward, and then turns round what it has made.
#define REVERSE(items, first, end)                                                        \
    do {                                                                                  \
        for (uint32_t low_ = (first), high_ = (end); low_ + 1 < high_; low_++, high_--) { \
            __typeof__(*(items)) swapped_ = (items)[low_];                                \
            (items)[low_] = (items)[high_ - 1];                                           \
            (items)[high_ - 1] = swapped_;                                                \
        }                                                                                 \
    } while (0)

InstructionList *instructions_new(FlowGraph *flow);
VirtualId instructions_add_virtual(InstructionList *list, RegisterBank bank);
Operand instructions_add_constant(InstructionList *list, uint64_t bits);

static inline BlockCode *instructions_of(const InstructionList *list, const MachineBlock *block) {
    return &list->code[block->index];
}
