// stubs.c: the conventions, and the code that crosses between them.
//
// These are assembled with the engine, so they exist before any memory is executable. A call
// leaves its return address in a register, so each stub first pushes a frame record. That puts the
// address where target.h says that it is.
//
// Source: Procedure Call Standard for the Arm 64-bit Architecture (AAPCS64), section 6.
#include <ucontext.h>

#include "jit/arm64/arm64.h"
#include "jit/deopt/code.h"

#define D(n) (FIRST_FLOAT_REGISTER + (n))
#define RANGE(first, last) (((RegisterSet)2 << (last)) - ((RegisterSet)1 << (first)))

const Convention target_convention = {
    // Without x18, which belongs to the platform; d8 to d15, which every entry from C would have to
    // save; and d30, since the stubs save registers in pairs.
    .allocatable = RANGE(0, 15) | RANGE(19, 25) | RANGE(D(0), D(7)) | RANGE(D(16), D(29)),
    .results = {0, D(0)},
    .c_arguments = {{0, 1, 2, 3, 4, 5}, {D(0), D(1), D(2), D(3), D(4), D(5)}},
    // Where the two conventions pass the same thing, they use the same register.
    .context = 0,
    .callee = 1,
    .self = 2,
    .new_target = 3,
    .argument_count = 4,
    .arguments = {5, 6, 7, 8},
    .entry_cell = 9,
    .vector_scratch = D(FLOAT_SCRATCH),
};

uint32_t target_detect_features(void) { return arm64_detect_features(); }

Capabilities target_capabilities(uint32_t features) {
    return (Capabilities){.safe_shifts = true,
                          .safe_division = true,
                          .rounding = true,
                          .rounding_ties_away = true,
                          .vector_size = 16};
}

// Arm ARM, "Concurrent modification and execution of instructions": each processor that runs the
// new code needs a context synchronization event of its own.
void target_discard_fetched_instructions(void) { __asm__ volatile("isb" ::: "memory"); }

MachineState target_interrupted_state(const void *signal_context) {
    const mcontext_t *machine = &((const ucontext_t *)signal_context)->uc_mcontext;
    return (MachineState){machine->pc, machine->sp, machine->regs[ARM64_FP]};
}

// clang-format off
// The hint is `bti c`, for a host that checks indirect branches. Older processors ignore it.
#define STUB(name) ".p2align 4\n .globl " #name "\n .hidden " #name "\n .type " #name ", %%function\n" #name ":\n hint 34\n"

#define PUSH_FRAME "stp x29, x30, [sp, -16]!\n mov x29, sp\n"
#define POP_FRAME_AND_RETURN "mov sp, x29\n ldp x29, x30, [sp], 16\n ret\n"

// Saves the registers that C expects back, and links an Activation in the Runtime.
#define ENTER_FROM_C(runtime)                                                         \
    PUSH_FRAME "sub sp, sp, 96\n"                                                     \
    "stp x19, x20, [sp, 16]\n stp x21, x22, [sp, 32]\n stp x23, x24, [sp, 48]\n"      \
    "stp x25, x26, [sp, 64]\n stp x27, x28, [sp, 80]\n"                               \
    "mov x28, " runtime "\n mov x27, 0xfffe000000000000\n orr x26, x27, 2\n"          \
    "ldr x16, [x28, %[activation]]\n mov x17, sp\n stp x16, x17, [sp]\n"              \
    "str x17, [x28, %[activation]]\n"
#define LEAVE_TO_C                                                                    \
    "ldr x16, [x29, -96]\n str x16, [x28, %[activation]]\n"                           \
    "ldp x19, x20, [x29, -80]\n ldp x21, x22, [x29, -64]\n ldp x23, x24, [x29, -48]\n" \
    "ldp x25, x26, [x29, -32]\n ldp x27, x28, [x29, -16]\n" POP_FRAME_AND_RETURN

// Records the stack pointer of the frame that x29's record returns to.
#define RECORD_FRAME                                                                  \
    "ldr x16, [x28, %[activation]]\n add x17, x29, 16\n str x17, [x16, %[compiled_frame]]\n"

// An instruction on each pair of registers that a C function may change, and its place in an array
// at the stack pointer that is indexed by register number.
#define EACH_VOLATILE_PAIR(op)                                                        \
    op " x0, x1, [sp]\n" op " x2, x3, [sp, 16]\n" op " x4, x5, [sp, 32]\n"            \
    op " x6, x7, [sp, 48]\n" op " x8, x9, [sp, 64]\n" op " x10, x11, [sp, 80]\n"      \
    op " x12, x13, [sp, 96]\n" op " x14, x15, [sp, 112]\n"                            \
    op " d0, d1, [sp, 256]\n" op " d2, d3, [sp, 272]\n" op " d4, d5, [sp, 288]\n"     \
    op " d6, d7, [sp, 304]\n" op " d16, d17, [sp, 384]\n" op " d18, d19, [sp, 400]\n" \
    op " d20, d21, [sp, 416]\n" op " d22, d23, [sp, 432]\n" op " d24, d25, [sp, 448]\n" \
    op " d26, d27, [sp, 464]\n" op " d28, d29, [sp, 480]\n"
#define SAVE_VOLATILE PUSH_FRAME "sub sp, sp, 512\n" EACH_VOLATILE_PAIR("stp")

// The collector finds the volatile registers on the stack, and saves the others itself.
#define PRESERVING_STUB(name, function, arguments)                                    \
    STUB(name) SAVE_VOLATILE "mov x0, x28\n" arguments RECORD_FRAME                   \
    "bl " #function "\n mov x17, x0\n" EACH_VOLATILE_PAIR("ldp") POP_FRAME_AND_RETURN

// Never called: only a function can hand constants to the assembler.
__attribute__((used)) static void define_stubs(void) {
    __asm__(
        ".pushsection .text.fanjet_stubs, \"ax\", %%progbits\n"

        STUB(target_enter_function)
        "mov w4, w4\n ldr x10, [x0, %[runtime]]\n"
        "cmp w4, 4\n b.hi 2f\n"
        ENTER_FROM_C("x10")
        "sub sp, sp, 32\n"
        "1: mov x10, x5\n"
        "mov x5, %[undefined]\n mov x6, x5\n mov x7, x5\n mov x8, x5\n"
        "cmp w4, 1\n b.lo 4f\n ldr x5, [x10]\n b.eq 4f\n ldr x6, [x10, 8]\n"
        "cmp w4, 3\n b.lo 4f\n ldr x7, [x10, 16]\n b.eq 4f\n ldr x8, [x10, 24]\n"
        "4: mov x16, sp\n str x16, [x29, -88]\n"
        "ldr x9, [x1, %[entries]]\n ldr x16, [x9, %[direct]]\n blr x16\n"
        LEAVE_TO_C
        // With more arguments than registers, there must be room to copy them.
        "2: sub x11, sp, x4, lsl 3\n ldr x12, [x10, %[stack_limit]]\n cmp x11, x12\n b.hs 3f\n"
        "b runtime_handle_stack_check\n"
        "3:" ENTER_FROM_C("x10")
        "sub x11, sp, x4, lsl 3\n and sp, x11, -16\n mov x11, x4\n"
        "5: sub x11, x11, 1\n ldr x12, [x5, x11, lsl 3]\n str x12, [sp, x11, lsl 3]\n"
        "cmp x11, 4\n b.hi 5b\n b 1b\n"

        STUB(target_enter_loop)
        ENTER_FROM_C("x0")
        "mov x0, x2\n blr x1\n"
        LEAVE_TO_C

        STUB(target_direct_fallback)
        "stp x5, x6, [sp]\n stp x7, x8, [sp, 16]\n mov x5, sp\n"
        PUSH_FRAME RECORD_FRAME
        "ldrb w16, [x1, %[kind]]\n cmp w16, %[closure]\n b.ne 1f\n ldr x0, [x9, %[context]]\n"
        "1: ldr x16, [x9, %[entry]]\n blr x16\n"
        POP_FRAME_AND_RETURN

        STUB(arm64_stack_check_stub)
        "mov sp, x29\n" RECORD_FRAME
        "bl runtime_handle_stack_check\n"
        POP_FRAME_AND_RETURN

        STUB(arm64_exit_stub)
        SAVE_VOLATILE
        "stp x19, x20, [sp, 152]\n stp x21, x22, [sp, 168]\n stp x23, x24, [sp, 184]\n"
        "str x25, [sp, 200]\n"
        RECORD_FRAME
        "mov x0, x28\n mov x1, sp\n bl deoptimize\n"
        "ldr x29, [x29]\n" POP_FRAME_AND_RETURN

        PRESERVING_STUB(arm64_allocate_stub, heap_allocate_slow, "mov x1, x17\n")
        PRESERVING_STUB(arm64_remember_stub, heap_remember, "mov x1, x16\n mov x2, x17\n")

        // The conversion saturates from 2**63 up. There the value is its significand shifted left
        // by at least 11, and a shift of 32 or more leaves 0, which is also right for infinity.
        STUB(arm64_truncate_stub)
        "fmov x16, d31\n ubfx x17, x16, 52, 11\n cmp w17, 1023 + 63\n b.hs 1f\n"
        "fcvtzs x17, d31\n mov w17, w17\n ret\n"
        "1: sub w17, w17, 1075\n cmp w17, 32\n lsl w17, w16, w17\n csel w17, w17, wzr, lo\n"
        "cmp x16, 0\n cneg w17, w17, lt\n ret\n"

        ".popsection\n"
        :
        : [activation] "i"(offsetof(Runtime, activation)),
          [stack_limit] "i"(offsetof(Runtime, stack_limit)),
          [compiled_frame] "i"(offsetof(Activation, compiled_frame)),
          [runtime] "i"(offsetof(Context, runtime)),
          [entries] "i"(offsetof(Function, entries)),
          [entry] "i"(offsetof(EntryCell, entry)),
          [direct] "i"(offsetof(EntryCell, direct)),
          [context] "i"(offsetof(Routine, context)),
          [kind] "i"(offsetof(Cell, kind)),
          [closure] "i"(KIND_CLOSURE),
          [undefined] "i"(VALUE_UNDEFINED));
}
// clang-format on

_Static_assert(NUMBER_TAG == 0xfffe000000000000 && NOT_CELL_MASK == (NUMBER_TAG | 2),
               "as in the stubs");
_Static_assert(offsetof(Runtime, heap) == 0 && offsetof(Activation, compiled_frame) == 8 &&
                   sizeof(Activation) == 16 && REGISTER_ARGUMENT_COUNT == 4,
               "as in the stubs");
