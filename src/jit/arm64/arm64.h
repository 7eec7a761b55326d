// arm64.h: what the files of the arm64 target share.
#pragma once

#include "asm/arm64_encoder.h"
#include "jit/backend/target.h"

enum {
    NOT_CELL_REGISTER = 26, // holds NOT_CELL_MASK, which no instruction can encode
    TAG_REGISTER = 27,      // holds NUMBER_TAG
    RUNTIME_REGISTER = 28,

    // Free within any one move or instruction, as is the link register. So is IP0, but the
    // encoder's sequences may take that.
    SCRATCH = ARM64_IP1,
    FLOAT_SCRATCH = 31,
};

// A "register" may be the zero register. An "operand" is two inputs: an immediate or a constant and
// then nothing, or a register and then how far `mode`, an Arm64Modifier, shifts it. "Memory" is
// three: a base, an index that may be absent and that `mode` scales, and an immediate offset.
//
//     opcode                   inputs
typedef enum {
    OP_ARM64_REGISTERS = FIRST_TARGET_OPCODE, // one to three registers; detail: an Arm64RegisterOp
    OP_ARM64_MOVE,                            // register
    OP_ARM64_ARITHMETIC,                      // register, operand; detail: an Arm64Arithmetic
    OP_ARM64_LOGICAL,                         // register, operand; detail: an Arm64Logical
    OP_ARM64_SHIFT,                           // register, immediate; detail: an Arm64Modifier
    OP_ARM64_FIELD,                           // register, lowest bit, width; detail: an Arm64Field
    OP_ARM64_CHECKED_MULTIPLY,                // these three take two registers
    OP_ARM64_MULTIPLY_HIGH,
    OP_ARM64_REMAINDER,
    OP_ARM64_LOAD,  // memory; detail: a MemoryType
    OP_ARM64_STORE, // register, memory; detail: an Arm64Access

    // These only set the flags. A select has an Arm64Select, as an immediate, before its values.
    OP_ARM64_COMPARE,       // register, operand; detail: ARM64_SUBS or ARM64_ADDS
    OP_ARM64_TEST,          // register, operand; detail: ARM64_ANDS or ARM64_BICS
    OP_ARM64_FLOAT_COMPARE, // register, and another or the immediate 0
    // These are their own branch, for CONDITION_EQUAL or its negation.
    OP_ARM64_TEST_ZERO, // register
    OP_ARM64_TEST_BIT,  // register; detail: which bit

    OP_ARM64_FROUND, // these take one register
    OP_ARM64_CANONICAL,
    OP_ARM64_BOX_DOUBLE,
    OP_ARM64_BOX_NUMBER,
    OP_ARM64_UNBOX_NUMBER,
    OP_ARM64_UNBOX_INT32,
    OP_ARM64_UNBOX_TRUNCATE,
    OP_ARM64_EXACT_INT32,
    OP_ARM64_TRUNCATE,
    OP_ARM64_ALLOCATE,      // header, immediate size
    OP_ARM64_WRITE_BARRIER, // owner, value, memory; detail: whether the value is surely a cell
} Arm64Opcode;

// stubs.c. None of these is a C function, and each preserves all but the scratch registers.

// Take their arguments in SCRATCH and IP0, and leave a result in SCRATCH.
void arm64_allocate_stub(void); // size
void arm64_remember_stub(void); // slot, owner
void arm64_truncate_stub(void); // of the double in FLOAT_SCRATCH

void arm64_exit_stub(void);
// Jumped to, with the context in x0: drops the frame, and throws in its caller's place.
void arm64_stack_check_stub(void);
