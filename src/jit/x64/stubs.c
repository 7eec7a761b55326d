// stubs.c: the conventions, and the code that crosses between them.
//
// These are assembled with the engine, so they exist before any memory is executable.
#include <ucontext.h>

#include "jit/deopt/code.h"
#include "jit/x64/x64.h"

#define XMM(n) (FIRST_FLOAT_REGISTER + (n))

const Convention target_convention = {
    .allocatable = (0xFFFF & ~(1 << RSP | 1 << RBP | 1 << RUNTIME_REGISTER | 1 << TAG_REGISTER)) |
                   (RegisterSet)(0xFFFF & ~(1 << FLOAT_SCRATCH)) << FIRST_FLOAT_REGISTER,
    .results = {RAX, XMM(0)},
    .c_arguments = {{RDI, RSI, RDX, RCX, R8, R9}, {XMM(0), XMM(1), XMM(2), XMM(3), XMM(4), XMM(5)}},
    // Where the two conventions pass the same thing, they use the same register.
    .context = RDI,
    .callee = RSI,
    .self = RDX,
    .new_target = RCX,
    .argument_count = R8,
    .arguments = {RAX, RBX, R9, R10},
    .entry_cell = R11,
    .vector_scratch = XMM(FLOAT_SCRATCH),
};

uint32_t target_detect_features(void) { return x64_detect_features(); }

Capabilities target_capabilities(uint32_t features) {
    return (Capabilities){.safe_shifts = true,
                          .rounding = features & X64_SSE41,
                          .vector_size = features & X64_AVX2 ? 32 : 0};
}

// To stop a page being writable, the kernel interrupts the other processors, which serializes them.
void target_discard_fetched_instructions(void) {}

MachineState target_interrupted_state(const void *signal_context) {
    const mcontext_t *machine = &((const ucontext_t *)signal_context)->uc_mcontext;
    return (MachineState){machine->gregs[REG_RIP], machine->gregs[REG_RSP],
                          machine->gregs[REG_RBP]};
}

// clang-format off
#define STUB(name) ".p2align 4\n .globl " #name "\n .hidden " #name "\n .type " #name ", @function\n" #name ":\n"

// Saves the registers that C expects back: five words below rbp, and a sixth to align the stack.
#define SAVE_FOR_C                                                                    \
    "push %%rbp\n mov %%rsp, %%rbp\n"                                                 \
    "push %%rbx\n push %%r12\n push %%r13\n push %%r14\n push %%r15\n push %%r15\n"
// Takes the Runtime in r13. The Activation lies at -64(%rbp), and its `compiled_frame`, which the
// stub has yet to fill in, at -56(%rbp).
#define LINK_ACTIVATION                                                               \
    "movabs $0xfffe000000000000, %%r14\n"                                             \
    "push %%r14\n push %c[activation](%%r13)\n mov %%rsp, %c[activation](%%r13)\n"
#define UNLINK_AND_RETURN                                                             \
    "mov -64(%%rbp), %%rcx\n mov %%rcx, %c[activation](%%r13)\n"                      \
    "mov -8(%%rbp), %%rbx\n mov -16(%%rbp), %%r12\n mov -24(%%rbp), %%r13\n"          \
    "mov -32(%%rbp), %%r14\n mov -40(%%rbp), %%r15\n leave\n ret\n"

// Records the stack pointer of the frame whose return address is `offset` bytes up the stack.
#define RECORD_FRAME(offset, first, second)                                           \
    "mov %c[activation](%%r13), " first "\n lea " #offset "+8(%%rsp), " second "\n"   \
    "mov " second ", %c[compiled_frame](" first ")\n"

#define EACH_XMM(line) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14\n" line "\n.endr\n"

// Nine pushes and sixteen words keep the stack aligned. The collector finds the values there.
// Above those 200 bytes lie the return address, and then the caller's two outgoing words.
#define PRESERVING_STUB(name, function)                                               \
    STUB(name)                                                                        \
    ".irp r, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n push %%\\r\n .endr\n sub $128, %%rsp\n" \
    EACH_XMM("movsd %%xmm\\n, 8*\\n(%%rsp)")                                          \
    RECORD_FRAME(200, "%%rax", "%%rcx")                                               \
    "mov %%r13, %%rdi\n mov 208(%%rsp), %%rsi\n mov 216(%%rsp), %%rdx\n"              \
    "call " #function "@PLT\n mov %%rax, 208(%%rsp)\n"                                \
    EACH_XMM("movsd 8*\\n(%%rsp), %%xmm\\n")                                          \
    "add $128, %%rsp\n .irp r, r11,r10,r9,r8,rdi,rsi,rdx,rcx,rax\n pop %%\\r\n .endr\n ret\n"

// Never called: only a function can hand constants to the assembler.
__attribute__((used)) static void define_stubs(void) {
    __asm__(
        ".pushsection .text.fanjet_stubs, \"ax\", @progbits\n"

        STUB(target_enter_function)
        "mov %%r8d, %%r8d\n"
        "cmp $4, %%r8d\n ja 2f\n"
        SAVE_FOR_C
        "mov %c[runtime](%%rdi), %%r13\n"
        LINK_ACTIVATION
        "sub $32, %%rsp\n"
        "1: mov %%r9, %%r12\n"
        "mov %[undefined], %%eax\n mov %%eax, %%ebx\n mov %%eax, %%r9d\n mov %%eax, %%r10d\n"
        "cmp $1, %%r8d\n jb 4f\n mov (%%r12), %%rax\n je 4f\n mov 8(%%r12), %%rbx\n"
        "cmp $3, %%r8d\n jb 4f\n mov 16(%%r12), %%r9\n je 4f\n mov 24(%%r12), %%r10\n"
        "4: mov %%rsp, -56(%%rbp)\n"
        "mov %c[entries](%%rsi), %%r11\n call *%c[direct](%%r11)\n"
        UNLINK_AND_RETURN
        // With more arguments than registers, there must be room to copy them.
        "2: lea (,%%r8,8), %%r10\n mov %%rsp, %%rax\n sub %%r10, %%rax\n"
        "mov %c[runtime](%%rdi), %%r11\n cmp %c[stack_limit](%%r11), %%rax\n"
        "jb runtime_handle_stack_check@PLT\n"
        SAVE_FOR_C
        "mov %%r11, %%r13\n"
        LINK_ACTIVATION
        "sub %%r10, %%rsp\n and $-16, %%rsp\n"
        "3: mov -8(%%r9,%%r10), %%rax\n mov %%rax, -8(%%rsp,%%r10)\n"
        "sub $8, %%r10\n cmp $32, %%r10\n ja 3b\n jmp 1b\n"

        STUB(target_enter_loop)
        SAVE_FOR_C
        "mov %%rdi, %%r13\n"
        LINK_ACTIVATION
        "mov %%rsp, -56(%%rbp)\n mov %%rdx, %%rdi\n call *%%rsi\n"
        UNLINK_AND_RETURN

        STUB(target_direct_fallback)
        "mov %%rax, 8(%%rsp)\n mov %%rbx, 16(%%rsp)\n mov %%r9, 24(%%rsp)\n mov %%r10, 32(%%rsp)\n"
        RECORD_FRAME(0, "%%rax", "%%r9")
        "cmpb %[closure], %c[kind](%%rsi)\n jne 1f\n mov %c[context](%%r11), %%rdi\n"
        "1: jmp *%c[entry](%%r11)\n"

        STUB(x64_stack_check_stub)
        "leave\n"
        RECORD_FRAME(0, "%%rax", "%%rcx")
        "jmp runtime_handle_stack_check@PLT\n"

        // The general registers take the first 16 of 48 words, and the others the last 16. One
        // more aligns the stack.
        STUB(x64_exit_stub)
        "sub $392, %%rsp\n"
        ".set number, 0\n"
        ".irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n"
        "mov %%\\r, 8*number(%%rsp)\n .set number, number+1\n .endr\n"
        EACH_XMM("movsd %%xmm\\n, 256+8*\\n(%%rsp)")
        RECORD_FRAME(392, "%%rax", "%%rcx")
        "mov %%r13, %%rdi\n mov %%rsp, %%rsi\n call deoptimize@PLT\n"
        "leave\n ret\n"

        PRESERVING_STUB(x64_allocate_stub, heap_allocate_slow)
        PRESERVING_STUB(x64_remember_stub, heap_remember)

        // Converts back and compares the bits, which refuses -0 and NaN too. What is no number
        // unboxes to a NaN.
        STUB(x64_unbox_int32_stub)
        "push %%rax\n push %%rcx\n push %%rdx\n"
        "movq %%xmm15, %%rax\n add %%r14, %%rax\n movq %%rax, %%xmm15\n"
        "cvttsd2si %%xmm15, %%ecx\n cvtsi2sd %%ecx, %%xmm15\n movq %%xmm15, %%rdx\n"
        "movd %%ecx, %%xmm15\n cmp %%rax, %%rdx\n"
        "pop %%rdx\n pop %%rcx\n pop %%rax\n ret\n"

        STUB(x64_unbox_truncate_stub)
        "push %%rax\n movq %%xmm15, %%rax\n test %%r14, %%rax\n jz 1f\n"
        "add %%r14, %%rax\n movq %%rax, %%xmm15\n"
        "cvttsd2si %%xmm15, %%rax\n cmp $1, %%rax\n jo 2f\n"
        "movd %%eax, %%xmm15\n xor %%eax, %%eax\n pop %%rax\n ret\n"
        "1: or $1, %%eax\n pop %%rax\n ret\n"
        "2: pop %%rax\n jmp x64_truncate_stub\n"

        // From 2**63 up, the value is its significand shifted left by at least 11. A shift of 32
        // or more leaves 0, which is also right for NaN and the infinities.
        STUB(x64_truncate_stub)
        "push %%rax\n push %%rcx\n push %%rdx\n"
        "movq %%xmm15, %%rax\n mov %%rax, %%rcx\n shr $52, %%rcx\n and $0x7ff, %%ecx\n"
        "sub $1075, %%ecx\n cqo\n shl %%cl, %%eax\n cmp $32, %%ecx\n jb 1f\n xor %%eax, %%eax\n"
        "1: xor %%edx, %%eax\n sub %%edx, %%eax\n movd %%eax, %%xmm15\n xor %%eax, %%eax\n"
        "pop %%rdx\n pop %%rcx\n pop %%rax\n ret\n"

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

_Static_assert(NUMBER_TAG == 0xfffe000000000000 && offsetof(Runtime, heap) == 0, "as in the stubs");
_Static_assert(offsetof(Activation, compiled_frame) == 8 && REGISTER_ARGUMENT_COUNT == 4,
               "as in the stubs");
