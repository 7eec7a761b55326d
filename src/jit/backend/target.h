// target.h: all that the back end asks of a processor. One folder of src/jit defines it.
//
// A compiled frame, from high addresses to low:
//
//     the arguments       in the caller's frame; room for at least the register ones
//     return address
//     frame pointer       <- the frame pointer
//     pending exit        which call it was in, once its code is invalidated
//     incoming            the Frame that OSR code took over, or function code's argument count
//     spill slots
//     outgoing words      <- the stack pointer, which is fixed and aligned to 16 bytes
//
// Entering compiled code from C links one Activation. Before compiled code calls C, it stores its
// stack pointer there, and the return address is then in the word below that.
#pragma once

#include "asm/code_buffer.h"
#include "interp/frame.h"
#include "jit/backend/instructions.h"

// In words, from the frame pointer.
enum {
    FRAME_ARGUMENTS = 2,
    FRAME_PENDING_EXIT = -1,
    FRAME_INCOMING = -2,
    FRAME_FIRST_SLOT = -3, // and downward
};

// A MACHINE_POLL compares the stack's limit with the number tag, which every target keeps in a
// register. The stack pointer would not do: a small frame may lie past the limit, and an overflow
// thrown from the middle of its function would pass that function's handlers by.
_Static_assert(NUMBER_TAG < STACK_LIMIT_INTERRUPT, "only an interrupt's limit is above the tag");

enum { REGISTER_ARGUMENT_COUNT = 4, C_ARGUMENT_LIMIT = 6 };

typedef struct {
    RegisterSet allocatable;
    uint8_t results[BANK_COUNT]; // of both conventions
    uint8_t c_arguments[BANK_COUNT][C_ARGUMENT_LIMIT];

    // The direct convention. A closure has no need of the caller's context, so it may be left out.
    uint8_t entry_cell, context, callee, self, new_target, argument_count;
    uint8_t arguments[REGISTER_ARGUMENT_COUNT];

    uint8_t vector_scratch; // a register that no vector move needs, unless it names it
} Convention;

extern const Convention target_convention;

// The optional instructions of the processor that is running; the bits are the target's own.
uint32_t target_detect_features(void);
Capabilities target_capabilities(uint32_t features);

// Installing code flushes every processor's cache, but the pipeline of only the one that does it.
void target_discard_fetched_instructions(void);

typedef struct {
    uintptr_t pc, stack_pointer, frame_pointer;
} MachineState;

// From a signal handler's third argument.
MachineState target_interrupted_state(const void *signal_context);

// Selection: see selector.h.

typedef struct Selector Selector;
typedef struct Continuation Continuation;

// For every operator but those of control, calls, parameters and tests.
void target_select(Selector *s, Ref ref);
// Sets the flags by a value that is true if it is not zero.
void target_select_test(Selector *s, Ref ref, Continuation *continuation);

// Emission: see generator.h.

typedef struct CodeGenerator CodeGenerator;

// Sets the generator's `buffer` and `target`, and emits the prologue.
void target_begin(CodeGenerator *g);
// Leaves a branch or an exit on its flags to the generator.
void target_emit(CodeGenerator *g, const Instruction *instruction);
void target_emit_move(CodeGenerator *g, Operand to, Operand from);
void target_emit_swap(CodeGenerator *g, Operand first, Operand second);
// A MACHINE_VECTOR. Its inputs are in registers, but for a splat's constant, and its output may
// be any of them. A VectorMulHigh has a temporary.
void target_emit_vector(CodeGenerator *g, const Instruction *instruction);
// Between registers, or a register and a slot.
void target_emit_vector_move(CodeGenerator *g, Operand to, Operand from);
void target_emit_jump(CodeGenerator *g, Label label);
// On the outcome of the instruction just emitted.
void target_emit_jump_if(CodeGenerator *g, const Instruction *instruction, Condition condition,
                         Label label);
// The parts of a MACHINE_SWITCH. An entry is four bytes.
void target_emit_compare(CodeGenerator *g, Operand reg, uint32_t value);
void target_emit_table_jump(CodeGenerator *g, const Instruction *instruction, Label table);
void target_emit_table_entry(CodeGenerator *g, Label table, Label label);
void target_emit_slow_path(CodeGenerator *g, const Instruction *instruction, Label back);
// Undoes the instruction, if there is one and it asks for that, then calls `deoptimize` with all
// the registers saved, and returns its result from the frame. That call comes last.
void target_emit_exit(CodeGenerator *g, const Instruction *instruction);
// Emits what the whole function shares: at least one instruction, and no call at the end.
void target_end(CodeGenerator *g);

// Stubs

// The Entry of a closure whose Routine has code: calls `direct`.
Value target_enter_function(Context *cx, Value callee, Value self, Value new_target, uint32_t argc,
                            const Value *argv);
Value target_enter_loop(Runtime *runtime, const void *code, Frame *frame);
// `Runtime.direct_fallback`.
void target_direct_fallback(void);
