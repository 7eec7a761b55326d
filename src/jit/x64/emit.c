// emit.c: x86-64 code for allocated instructions.
//
// The flags never live from one instruction to the next, so a move is free to change them.
#include "asm/code_space.h"
#include "jit/backend/generator.h"
#include "jit/x64/x64.h"

typedef struct {
    X64Assembler assembler;                      // first, as vector.c expects
    Label exception_return, stack_check_failure; // each made when first needed
} Target;

static Target *target_of(const CodeGenerator *g) { return g->target; }

static X64Assembler *assembler_of(const CodeGenerator *g) { return &target_of(g)->assembler; }

// Operands

#define RUNTIME_FIELD(field) x64_memory(RUNTIME_REGISTER, offsetof(Runtime, field))

static X64Operand frame_word(int word) { return x64_memory(RBP, word * 8); }

static X64Operand outgoing_word(int word) { return x64_memory(RSP, word * 8); }

static int register_in(Operand operand) {
    ASSERT(operand.kind == OPERAND_REGISTER || operand.kind == OPERAND_NONE);
    return operand.kind == OPERAND_NONE ? X64_NO_REGISTER : operand.index % FIRST_FLOAT_REGISTER;
}

static X64Operand place_of(CodeGenerator *g, Operand operand) {
    switch (operand.kind) {
    case OPERAND_SLOT: return frame_word(FRAME_FIRST_SLOT - operand.index);
    case OPERAND_OUTGOING: return outgoing_word(operand.index);
    case OPERAND_CONSTANT: return x64_constant(assembler_of(g), generator_constant(g, operand));
    default: return x64_register(register_in(operand));
    }
}

static int input_register(const Instruction *in, int i) { return register_in(input(in, i)); }

static int output_register(const Instruction *in) { return register_in(in->operands[0]); }

static int temporary(const Instruction *in, int i) {
    return register_in(instruction_temporaries(in)[i]);
}

static X64Operand source(CodeGenerator *g, const Instruction *in, int i) {
    if (!(in->mode & MODE_MEMORY))
        return place_of(g, input(in, i));
    return x64_indexed(input_register(in, i), input_register(in, i + 1), in->mode & MODE_SHIFT_MASK,
                       input(in, i + 2).index);
}

// Moves

static void load_constant(CodeGenerator *g, int reg, uint64_t bits) {
    X64Assembler *a = assembler_of(g);
    int64_t distance = distance_from_runtime(g->graph, bits);
    if (!bits)
        x64_arithmetic(a, X64_XOR, 4, reg, x64_register(reg));
    else if (bits - NUMBER_TAG <= INT32_MAX)
        x64_integer(a, X64_LEA, 8, reg, x64_memory(TAG_REGISTER, (int32_t)bits));
    else if (bits > UINT32_MAX && x64_fits_int32(distance))
        x64_integer(a, X64_LEA, 8, reg, x64_memory(RUNTIME_REGISTER, (int32_t)distance));
    else
        x64_move_immediate(a, reg, bits);
}

static void clear_float(X64Assembler *a, int reg) {
    x64_sse_binary(a, X64_XORPS, false, reg, reg, x64_register(reg));
}

static void load_float(X64Assembler *a, int reg, X64Operand from) {
    if (!x64_is_register(from, reg))
        x64_sse(a, from.is_memory ? X64_MOVSD : X64_MOVAPS, false, reg, from);
}

static void bits_to_float(X64Assembler *a, int xmm, int reg) {
    x64_sse(a, X64_MOVD, true, xmm, x64_register(reg));
}

static void float_to_bits(X64Assembler *a, int reg, int xmm) {
    x64_sse(a, X64_MOVD_TO, true, xmm, x64_register(reg));
}

static void move_to_general(CodeGenerator *g, int reg, Operand from) {
    X64Assembler *a = assembler_of(g);
    if (from.kind == OPERAND_CONSTANT) {
        load_constant(g, reg, generator_constant(g, from));
    } else if (from.kind == OPERAND_INTERPRETER_SLOT) {
        x64_integer(a, X64_MOV, 8, reg, frame_word(FRAME_INCOMING));
        x64_integer(a, X64_MOV, 8, reg, x64_memory(reg, from.index));
    } else {
        ASSERT(!is_float(from));
        x64_integer(a, X64_MOV, 8, reg, place_of(g, from));
    }
}

static void move_to_memory(CodeGenerator *g, X64Operand to, Operand from) {
    X64Assembler *a = assembler_of(g);
    if (is_float(from)) {
        x64_sse(a, X64_MOVSD_TO, false, register_in(from), to);
    } else if (from.kind == OPERAND_REGISTER) {
        x64_store(a, 8, to, register_in(from));
    } else if (from.kind == OPERAND_CONSTANT &&
               x64_fits_int32((int64_t)generator_constant(g, from))) {
        x64_store_immediate(a, 8, to, (int32_t)generator_constant(g, from));
    } else if (from.kind == OPERAND_INTERPRETER_SLOT) {
        bits_to_float(a, FLOAT_SCRATCH, RAX);
        move_to_general(g, RAX, from);
        x64_store(a, 8, to, RAX);
        float_to_bits(a, RAX, FLOAT_SCRATCH);
    } else {
        load_float(a, FLOAT_SCRATCH, place_of(g, from));
        x64_sse(a, X64_MOVSD_TO, false, FLOAT_SCRATCH, to);
    }
}

void target_emit_move(CodeGenerator *g, Operand to, Operand from) {
    if (to.kind != OPERAND_REGISTER)
        move_to_memory(g, place_of(g, to), from);
    else if (!is_float(to))
        move_to_general(g, register_in(to), from);
    else if (from.kind == OPERAND_CONSTANT && !generator_constant(g, from))
        clear_float(assembler_of(g), register_in(to));
    else
        load_float(assembler_of(g), register_in(to), place_of(g, from));
}

void target_emit_swap(CodeGenerator *g, Operand first, Operand second) {
    X64Assembler *a = assembler_of(g);
    Operand scratch = operand_register(FIRST_FLOAT_REGISTER + FLOAT_SCRATCH);
    Operand one = first.kind == OPERAND_REGISTER ? first : second;
    Operand other = first.kind == OPERAND_REGISTER ? second : first;
    if (is_float(one)) {
        target_emit_move(g, scratch, other);
        target_emit_move(g, other, one);
        target_emit_move(g, one, scratch);
    } else if (other.kind == OPERAND_REGISTER) {
        x64_integer(a, X64_XCHG, 8, register_in(one), place_of(g, other));
    } else if (one.kind == OPERAND_REGISTER) { // xchg with memory would lock the bus
        target_emit_move(g, scratch, other);
        target_emit_move(g, other, one);
        float_to_bits(a, register_in(one), FLOAT_SCRATCH);
    } else {
        target_emit_move(g, scratch, other);
        x64_push(a, place_of(g, one));
        x64_pop(a, place_of(g, other));
        target_emit_move(g, one, scratch);
    }
}

// Flags

// Floating-point equality needs the parity flag too.
static bool needs_two_tests(Condition condition) {
    return condition == CONDITION_FLOAT_EQUAL || condition == CONDITION_FLOAT_NOT_EQUAL;
}

static X64Condition condition_code(Condition condition) {
    static const uint8_t codes[] = {
        [CONDITION_EQUAL] = X64_EQUAL,
        [CONDITION_LESS] = X64_LESS,
        [CONDITION_LESS_EQUAL] = X64_LESS_EQUAL,
        [CONDITION_BELOW] = X64_BELOW,
        [CONDITION_BELOW_EQUAL] = X64_BELOW_EQUAL,
        [CONDITION_OVERFLOW] = X64_OVERFLOW,
        [CONDITION_NEGATIVE] = X64_SIGN,
        [CONDITION_FLOAT_EQUAL] = X64_EQUAL,
        [CONDITION_FLOAT_LESS] = X64_ABOVE,
        [CONDITION_FLOAT_LESS_EQUAL] = X64_ABOVE_EQUAL,
        [CONDITION_FLOAT_ORDERED] = X64_NO_PARITY,
    };
    return codes[condition & ~1] ^ (condition & 1);
}

static void jump_if(X64Assembler *a, Condition condition, Label label) {
    Label unordered = condition == CONDITION_FLOAT_EQUAL ? code_buffer_label(&a->buffer) : label;
    if (needs_two_tests(condition))
        x64_jump_if(a, X64_PARITY, unordered);
    x64_jump_if(a, condition_code(condition), label);
    if (unordered != label)
        code_buffer_bind(&a->buffer, unordered);
}

void target_emit_jump_if(CodeGenerator *g, const Instruction *in, Condition condition,
                         Label label) {
    jump_if(assembler_of(g), condition, label);
}

static void emit_set(X64Assembler *a, Condition condition, int reg) {
    x64_set(a, condition_code(condition), reg);
    x64_integer(a, X64_MOVZX8, 4, reg, x64_register(reg));
    if (needs_two_tests(condition))
        x64_move_if(a, X64_PARITY, 4, reg, x64_constant(a, condition == CONDITION_FLOAT_NOT_EQUAL));
}

// The output already holds the value for when the condition fails.
static void emit_select(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Operand chosen = input(in, in->input_count - 2);
    if (!is_float(in->operands[0]) && !needs_two_tests(in->condition)) {
        x64_move_if(a, condition_code(in->condition), 8, output_register(in), place_of(g, chosen));
        return;
    }
    Label done = code_buffer_label(g->buffer);
    jump_if(a, condition_negate(in->condition), done);
    target_emit_move(g, in->operands[0], chosen);
    code_buffer_bind(g->buffer, done);
}

// Integers

static void emit_arithmetic(CodeGenerator *g, const Instruction *in, X64Arithmetic op) {
    if (has_immediate(in, 1))
        x64_arithmetic_immediate(assembler_of(g), op, in->size, x64_register(output_register(in)),
                                 input(in, 1).index);
    else
        x64_arithmetic(assembler_of(g), op, in->size, output_register(in), source(g, in, 1));
}

static void emit_update(CodeGenerator *g, const Instruction *in) {
    X64Operand target = source(g, in, 1);
    if (has_immediate(in, 0))
        x64_arithmetic_immediate(assembler_of(g), in->detail, in->size, target, input(in, 0).index);
    else
        x64_update(assembler_of(g), in->detail, in->size, target, input_register(in, 0));
}

static void emit_address(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    X64Operand address = source(g, in, 0);
    int out = output_register(in);
    bool is_plain_sum = address.base != X64_NO_REGISTER && address.index != X64_NO_REGISTER &&
                        !address.shift && !address.offset;
    if (address.base == out && address.index == X64_NO_REGISTER)
        x64_arithmetic_immediate(a, X64_ADD, in->size, x64_register(out), address.offset);
    else if (is_plain_sum && (address.base == out || address.index == out))
        x64_arithmetic(a, X64_ADD, in->size, out,
                       x64_register(address.base == out ? address.index : address.base));
    else
        x64_integer(a, X64_LEA, in->size, out, address);
}

static void emit_multiply(CodeGenerator *g, const Instruction *in) {
    if (has_immediate(in, 0))
        x64_multiply_immediate(assembler_of(g), 4, output_register(in), source(g, in, 1),
                               input(in, 0).index);
    else
        x64_integer(assembler_of(g), X64_IMUL, 4, output_register(in), source(g, in, 1));
}

static void emit_multiply_high(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    int out = output_register(in);
    if (!has_immediate(in, 1))
        x64_integer(a, X64_MOVSX32, 8, temporary(in, 0), source(g, in, 1));
    x64_integer(a, X64_MOVSX32, 8, out, source(g, in, 0));
    if (has_immediate(in, 1))
        x64_multiply_immediate(a, 8, out, x64_register(out), input(in, 1).index);
    else
        x64_integer(a, X64_IMUL, 8, out, x64_register(temporary(in, 0)));
    x64_shift_immediate(a, X64_SHR, 8, x64_register(out), 32);
}

static void emit_shift(CodeGenerator *g, const Instruction *in) {
    X64Operand out = x64_register(output_register(in));
    if (has_immediate(in, 1))
        x64_shift_immediate(assembler_of(g), in->detail, 4, out, input(in, 1).index);
    else
        x64_shift_by_cl(assembler_of(g), in->detail, 4, out);
}

static void emit_count_leading_zeros(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    int out = output_register(in);
    if (g->features & X64_HAS_LZCNT) {
        x64_integer(a, X64_LZCNT, 4, out, source(g, in, 0));
        return;
    }
    x64_integer(a, X64_BSR, 4, out, source(g, in, 0));
    x64_move_if(a, X64_EQUAL, 4, out, x64_constant(a, 63)); // 63 ^ 31 is 32
    x64_arithmetic_immediate(a, X64_XOR, 4, x64_register(out), 31);
}

static void emit_compare(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    X64Operand other = source(g, in, 1);
    if (!has_immediate(in, 0))
        x64_arithmetic(a, X64_CMP, in->size, input_register(in, 0), other);
    else if (input(in, 0).index == 0 && !other.is_memory)
        x64_test(a, in->size, other, other.base);
    else
        x64_arithmetic_immediate(a, X64_CMP, in->size, other, input(in, 0).index);
}

static void emit_mask_test(CodeGenerator *g, const Instruction *in) {
    if (has_immediate(in, 0))
        x64_test_immediate(assembler_of(g), in->size, source(g, in, 1), input(in, 0).index);
    else
        x64_test(assembler_of(g), in->size, source(g, in, 1), input_register(in, 0));
}

// Floating point

// These instructions keep the upper part of their destination, and so would wait for whatever last
// wrote it. Taking that part from the source, or clearing it, cuts the false dependency.
static void convert(X64Assembler *a, X64SseOp op, bool wide, int out, X64Operand from) {
    bool from_float = !from.is_memory && op != X64_CVTSI2SD;
    if (from_float && ((a->features & X64_AVX) || from.base == out)) {
        x64_sse_binary(a, op, wide, out, from.base, from);
        return;
    }
    clear_float(a, out);
    x64_sse_binary(a, op, wide, out, out, from);
}

static void emit_store(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    X64Operand to = source(g, in, 1);
    if (has_immediate(in, 0)) {
        x64_store_immediate(a, in->size, to, input(in, 0).index);
    } else if (in->detail == MEMORY_FLOAT32) {
        convert(a, X64_CVTSD2SS, false, FLOAT_SCRATCH, x64_register(input_register(in, 0)));
        x64_sse(a, X64_MOVSS_TO, false, FLOAT_SCRATCH, to);
    } else if (in->detail == MEMORY_FLOAT64) {
        x64_sse(a, X64_MOVSD_TO, false, input_register(in, 0), to);
    } else {
        x64_store(a, in->size, to, input_register(in, 0));
    }
}

// minsd and maxsd are right unless the operands are equal (they may be zeros) or one is NaN.
static void emit_float_extreme(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Detour path = generator_slow_path(g, in);
    int out = output_register(in);
    x64_sse(a, X64_UCOMISD, false, out, source(g, in, 1));
    x64_jump_if(a, X64_EQUAL, path.entry);
    x64_sse_binary(a, in->detail, false, out, out, source(g, in, 1));
    code_buffer_bind(g->buffer, path.back);
}

static void emit_float_extreme_slowly(CodeGenerator *g, const Instruction *in, Label back) {
    X64Assembler *a = assembler_of(g);
    Label unordered = code_buffer_label(g->buffer);
    int out = output_register(in);
    x64_jump_if(a, X64_PARITY, unordered);
    x64_sse_binary(a, in->detail == X64_MINSD ? X64_ORPS : X64_ANDPS, false, out, out,
                   source(g, in, 1));
    x64_jump(a, back);
    code_buffer_bind(g->buffer, unordered);
    load_float(a, out, x64_constant(a, VALUE_NAN - DOUBLE_OFFSET));
}

// Boxing

static void branch_out_of_line(CodeGenerator *g, const Instruction *in, X64Condition condition) {
    Detour path = generator_slow_path(g, in);
    x64_jump_if(assembler_of(g), condition, path.entry);
    code_buffer_bind(g->buffer, path.back);
}

// Subtracting the tag adds DOUBLE_OFFSET.
static void box_double(X64Assembler *a, int out, int xmm) {
    float_to_bits(a, out, xmm);
    x64_arithmetic(a, X64_SUB, 8, out, x64_register(TAG_REGISTER));
}

// Truncates into the output, and leaves the zero flag set if converting back gives the same bits.
static void truncate_and_compare(X64Assembler *a, const Instruction *in) {
    int out = output_register(in), xmm = input_register(in, 0), difference = temporary(in, 0);
    x64_sse(a, X64_CVTTSD2SI, false, out, x64_register(xmm));
    convert(a, X64_CVTSI2SD, false, FLOAT_SCRATCH, x64_register(out));
    x64_sse_binary(a, X64_XORPS, false, FLOAT_SCRATCH, FLOAT_SCRATCH, x64_register(xmm));
    float_to_bits(a, difference, FLOAT_SCRATCH);
    x64_test(a, 8, x64_register(difference), difference);
}

// A branch, because a conditional move would make every double wait for both conversions.
static void emit_box_number(X64Assembler *a, const Instruction *in) {
    int out = output_register(in);
    Label done = code_buffer_label(&a->buffer);
    truncate_and_compare(a, in);
    x64_integer(a, X64_LEA, 8, out, x64_indexed(TAG_REGISTER, out, 0, 0));
    x64_jump_if(a, X64_EQUAL, done);
    box_double(a, out, input_register(in, 0));
    code_buffer_bind(&a->buffer, done);
}

static void compare_with_tag(X64Assembler *a, int reg) {
    x64_arithmetic(a, X64_CMP, 8, reg, x64_register(TAG_REGISTER));
}

static void emit_unbox_number(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Detour path = generator_slow_path(g, in);
    compare_with_tag(a, input_register(in, 0));
    x64_jump_if(a, X64_ABOVE_EQUAL, path.entry);
    x64_integer(a, X64_LEA, 8, temporary(in, 0),
                x64_indexed(TAG_REGISTER, input_register(in, 0), 0, 0));
    bits_to_float(a, output_register(in), temporary(in, 0));
    code_buffer_bind(g->buffer, path.back);
}

static void emit_unbox_int32(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Detour path = generator_slow_path(g, in);
    compare_with_tag(a, input_register(in, 0));
    x64_jump_if(a, X64_BELOW, path.entry);
    x64_integer(a, X64_MOV, 4, output_register(in), source(g, in, 0));
    code_buffer_bind(g->buffer, path.back);
}

static void emit_unbox_int32_slowly(CodeGenerator *g, const Instruction *in, void (*stub)(void)) {
    X64Assembler *a = assembler_of(g);
    bits_to_float(a, FLOAT_SCRATCH, input_register(in, 0));
    x64_call_address(a, (uintptr_t)stub);
    x64_jump_if(a, X64_NOT_EQUAL, generator_exit(g, in));
    x64_sse(a, X64_MOVD_TO, false, FLOAT_SCRATCH, x64_register(output_register(in)));
}

// A double out of range converts to INT64_MIN, the one value from which subtracting 1 overflows.
static void emit_truncate(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    int out = output_register(in);
    x64_sse(a, X64_CVTTSD2SI, true, out, source(g, in, 0));
    x64_arithmetic_immediate(a, X64_CMP, 8, x64_register(out), 1);
    branch_out_of_line(g, in, X64_OVERFLOW);
    x64_integer(a, X64_MOV, 4, out, x64_register(out));
}

// The heap

static void emit_allocate(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Detour path = generator_slow_path(g, in);
    int out = output_register(in), header = temporary(in, 0), size = input(in, 1).index;
    int32_t run = offsetof(Runtime, heap.runs) + size / CELL_ALIGNMENT * sizeof(FreeRun);
    X64Operand cursor = x64_memory(RUNTIME_REGISTER, run + offsetof(FreeRun, cursor));
    ASSERT(size <= SMALL_CELL_LIMIT && size % CELL_ALIGNMENT == 0);
    x64_integer(a, X64_MOV, 8, out, cursor);
    x64_arithmetic(a, X64_CMP, 8, out,
                   x64_memory(RUNTIME_REGISTER, run + offsetof(FreeRun, limit)));
    x64_jump_if(a, X64_EQUAL, path.entry);
    x64_integer(a, X64_LEA, 8, header, x64_memory(out, size));
    x64_store(a, 8, cursor, header);
    code_buffer_bind(g->buffer, path.back);
    if (input(in, 0).kind == OPERAND_REGISTER)
        header = input_register(in, 0);
    else
        move_to_general(g, header, input(in, 0));
    x64_store(a, 8, x64_memory(out, 0), header);
}

static void compare_age(X64Assembler *a, int cell, CellAge age) {
    x64_arithmetic_immediate(a, X64_CMP, 1, x64_memory(cell, offsetof(Cell, age)), age);
}

static void emit_write_barrier_slowly(CodeGenerator *g, const Instruction *in, Label back) {
    X64Assembler *a = assembler_of(g);
    int owner = input_register(in, 0), value = input_register(in, 1);
    if (!in->detail) {
        x64_test(a, 8, x64_constant(a, NOT_CELL_MASK), value);
        x64_jump_if(a, X64_NOT_EQUAL, back);
        x64_test(a, 8, x64_register(value), value);
        x64_jump_if(a, X64_EQUAL, back);
    }
    compare_age(a, value, AGE_YOUNG);
    x64_jump_if(a, X64_NOT_EQUAL, back);
    x64_store(a, 8, outgoing_word(0), owner);
    x64_push(a, x64_register(owner));
    x64_integer(a, X64_LEA, 8, owner, source(g, in, 2));
    x64_store(a, 8, outgoing_word(2), owner); // word 1, but for the push
    x64_pop(a, x64_register(owner));
    x64_call_address(a, (uintptr_t)x64_remember_stub);
}

void target_emit_slow_path(CodeGenerator *g, const Instruction *in, Label back) {
    X64Assembler *a = assembler_of(g);
    switch (in->opcode) {
    case OP_X64_FLOAT_EXTREME: emit_float_extreme_slowly(g, in, back); break;
    case OP_X64_CANONICAL:
        load_float(a, output_register(in), x64_constant(a, VALUE_NAN - DOUBLE_OFFSET));
        break;
    case OP_X64_UNBOX_NUMBER:
        convert(a, X64_CVTSI2SD, false, output_register(in), source(g, in, 0));
        break;
    case OP_X64_UNBOX_INT32: emit_unbox_int32_slowly(g, in, x64_unbox_int32_stub); break;
    case OP_X64_UNBOX_TRUNCATE: emit_unbox_int32_slowly(g, in, x64_unbox_truncate_stub); break;
    case OP_X64_TRUNCATE:
        load_float(a, FLOAT_SCRATCH, source(g, in, 0));
        x64_call_address(a, (uintptr_t)x64_truncate_stub);
        float_to_bits(a, output_register(in), FLOAT_SCRATCH);
        break;
    case OP_X64_ALLOCATE:
        x64_store_immediate(a, 8, outgoing_word(0), input(in, 1).index);
        x64_call_address(a, (uintptr_t)x64_allocate_stub);
        x64_integer(a, X64_MOV, 8, output_register(in), outgoing_word(0));
        break;
    case OP_X64_WRITE_BARRIER: emit_write_barrier_slowly(g, in, back); break;
    default: UNREACHABLE();
    }
    x64_jump(a, back);
}

// Calls and control

static void leave_if_below_limit(CodeGenerator *g, int reg) {
    x64_arithmetic(assembler_of(g), X64_CMP, 8, reg, RUNTIME_FIELD(stack_limit));
    x64_jump_if(assembler_of(g), X64_BELOW, shared_label(g, &target_of(g)->stack_check_failure));
}

static void finish_call(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    const Node *node = graph_node(g->graph, in->origin);
    generator_note_call(g, in);
    if (node->call->flags & CALL_PROPAGATES) {
        x64_arithmetic_immediate(a, X64_CMP, 8, x64_register(RAX), VALUE_EXCEPTION);
        x64_jump_if(a, X64_EQUAL, shared_label(g, &target_of(g)->exception_return));
    }
    // C leaves the rest of the register undefined.
    if (in->output_count && node->rep == REP_BIT)
        x64_integer(a, X64_MOVZX8, 4, RAX, x64_register(RAX));
    else if (in->output_count && (node->rep == REP_INT32 || node->rep == REP_UINT32))
        x64_integer(a, X64_MOV, 4, RAX, x64_register(RAX));
}

static void emit_c_call(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    if (in->detail != NO_REGISTER)
        x64_integer(a, X64_MOV, 8, in->detail, x64_register(RSP));
    x64_integer(a, X64_MOV, 8, RAX, RUNTIME_FIELD(activation));
    x64_store(a, 8, x64_memory(RAX, offsetof(Activation, compiled_frame)), RSP);
    x64_call_address(a, (uintptr_t)graph_node(g->graph, in->origin)->call->function);
    finish_call(g, in);
}

static void emit_stack_argument(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    Label done = code_buffer_label(g->buffer);
    int out = output_register(in), index = input(in, 1).index;
    x64_arithmetic_immediate(a, X64_CMP, 4, source(g, in, 0), index);
    x64_move_immediate(a, out, VALUE_UNDEFINED);
    x64_jump_if(a, X64_BELOW_EQUAL, done);
    x64_integer(a, X64_MOV, 8, out, frame_word(FRAME_ARGUMENTS + index));
    code_buffer_bind(g->buffer, done);
}

void target_emit_compare(CodeGenerator *g, Operand reg, uint32_t value) {
    x64_arithmetic_immediate(assembler_of(g), X64_CMP, 4, place_of(g, reg), value);
}

void target_emit_table_jump(CodeGenerator *g, const Instruction *in, Label table) {
    X64Assembler *a = assembler_of(g);
    int base = temporary(in, 0), distance = temporary(in, 1);
    x64_integer(a, X64_LEA, 8, base, x64_at_label(table));
    x64_integer(a, X64_MOVSX32, 8, distance, x64_indexed(base, input_register(in, 0), 2, 0));
    x64_arithmetic(a, X64_ADD, 8, base, x64_register(distance));
    x64_jump_indirect(a, x64_register(base));
}

void target_emit_table_entry(CodeGenerator *g, Label table, Label label) {
    x64_table_entry(assembler_of(g), table, label);
}

static void emit_return(X64Assembler *a) {
    x64_leave(a);
    x64_return(a);
}

static void emit_shared_opcode(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    switch (in->opcode) {
    case MACHINE_RETURN: emit_return(a); break;
    case MACHINE_STRESS_DEOPTIMIZE:
        x64_arithmetic_immediate(a, X64_SUB, 4, RUNTIME_FIELD(stress_deopt_countdown), 1);
        x64_jump_if(a, X64_BELOW_EQUAL, generator_exit(g, in));
        break;
    case MACHINE_POLL: leave_if_below_limit(g, TAG_REGISTER); break;
    case MACHINE_CALL_C: emit_c_call(g, in); break;
    case MACHINE_CALL_JS:
        x64_call_indirect(a, x64_memory(target_convention.entry_cell, offsetof(EntryCell, direct)));
        finish_call(g, in);
        break;
    case MACHINE_STACK_ARGUMENT: emit_stack_argument(g, in); break;
    case MACHINE_ARGUMENT_VECTOR:
        x64_integer(a, X64_LEA, 8, output_register(in), frame_word(FRAME_ARGUMENTS));
        break;
    case MACHINE_OSR_ARGUMENT_COUNT:
        x64_integer(a, X64_MOV, 8, output_register(in), frame_word(FRAME_INCOMING));
        x64_integer(a, X64_MOV, 4, output_register(in),
                    x64_memory(output_register(in), offsetof(Frame, argc)));
        break;
    default: UNREACHABLE();
    }
}

void target_emit(CodeGenerator *g, const Instruction *in) {
    X64Assembler *a = assembler_of(g);
    int out = in->output_count ? output_register(in) : X64_NO_REGISTER;
    switch (in->opcode) {
    case OP_X64_INTEGER: x64_integer(a, in->detail, in->size, out, source(g, in, 0)); break;
    case OP_X64_ADDRESS: emit_address(g, in); break;
    case OP_X64_ARITHMETIC: emit_arithmetic(g, in, in->detail); break;
    case OP_X64_UNARY: x64_unary(a, in->detail, 4, x64_register(out)); break;
    case OP_X64_MULTIPLY: emit_multiply(g, in); break;
    case OP_X64_MULTIPLY_HIGH: emit_multiply_high(g, in); break;
    case OP_X64_DIVIDE:
        x64_sign_extend_rax(a, 4);
        x64_unary(a, X64_IDIV, 4, source(g, in, 1));
        break;
    case OP_X64_SHIFT: emit_shift(g, in); break;
    case OP_X64_SHIFT_BY:
        x64_shift_by(a, in->detail, 4, out, source(g, in, 1), input_register(in, 0));
        break;
    case OP_X64_ROTATE: x64_rotate_right(a, 4, out, source(g, in, 1), input(in, 0).index); break;
    case OP_X64_AND_NOT: x64_and_not(a, 4, out, input_register(in, 0), source(g, in, 1)); break;
    case OP_X64_COUNT_LEADING_ZEROS: emit_count_leading_zeros(g, in); break;
    case OP_X64_COMPARE: emit_compare(g, in); break;
    case OP_X64_TEST: emit_mask_test(g, in); break;
    case OP_X64_STORE: emit_store(g, in); break;
    case OP_X64_UPDATE: emit_update(g, in); break;

    case OP_X64_SSE: x64_sse(a, in->detail, false, out, source(g, in, 0)); break;
    case OP_X64_SSE_BINARY:
        x64_sse_binary(a, in->detail, false, out, input_register(in, 0), source(g, in, 1));
        break;
    case OP_X64_SSE_CONVERT:
        convert(a, in->detail, in->detail == X64_CVTSI2SD && in->size == 8, out, source(g, in, 0));
        break;
    case OP_X64_SSE_MASK:
        x64_sse_binary(a, in->detail, false, out, input_register(in, 0),
                       x64_wide_constant(a, in->detail == X64_ANDPS ? INT64_MAX : INT64_MIN));
        break;
    case OP_X64_FLOAT_BITS: float_to_bits(a, out, input_register(in, 0)); break;
    case OP_X64_FLOAT_COMPARE:
        x64_sse(a, X64_UCOMISD, false, input_register(in, 0), source(g, in, 1));
        break;
    case OP_X64_FLOAT_EXTREME: emit_float_extreme(g, in); break;
    case OP_X64_ROUND: x64_round(a, in->detail, out, input_register(in, 0)); break;
    case OP_X64_FROUND:
        convert(a, X64_CVTSD2SS, false, out, source(g, in, 0));
        convert(a, X64_CVTSS2SD, false, out, x64_register(out));
        break;
    case OP_X64_CANONICAL:
        x64_sse(a, X64_UCOMISD, false, out, x64_register(out));
        branch_out_of_line(g, in, X64_PARITY);
        break;

    case OP_X64_BOX_DOUBLE: box_double(a, out, input_register(in, 0)); break;
    case OP_X64_BOX_NUMBER: emit_box_number(a, in); break;
    case OP_X64_UNBOX_NUMBER: emit_unbox_number(g, in); break;
    case OP_X64_UNBOX_INT32:
    case OP_X64_UNBOX_TRUNCATE: emit_unbox_int32(g, in); break;
    case OP_X64_EXACT_INT32:
        truncate_and_compare(a, in);
        x64_jump_if(a, X64_NOT_EQUAL, generator_exit(g, in));
        break;
    case OP_X64_TRUNCATE: emit_truncate(g, in); break;
    case OP_X64_ALLOCATE: emit_allocate(g, in); break;
    case OP_X64_WRITE_BARRIER:
        compare_age(a, input_register(in, 0), AGE_OLD);
        branch_out_of_line(g, in, X64_EQUAL);
        break;
    default: emit_shared_opcode(g, in);
    }
    if (in->flags_mode == FLAGS_SET)
        emit_set(a, in->condition, out);
    else if (in->flags_mode == FLAGS_SELECT)
        emit_select(g, in);
}

void target_emit_jump(CodeGenerator *g, Label label) { x64_jump(assembler_of(g), label); }

void target_emit_exit(CodeGenerator *g, const Instruction *in) {
    if (in && in->is_undone)
        emit_arithmetic(g, in, in->detail == X64_ADD ? X64_SUB : X64_ADD);
    x64_call_address(assembler_of(g), (uintptr_t)x64_exit_stub);
}

// The entry cell's register has served its purpose, and is free.
static void leave_unless_room(CodeGenerator *g, int32_t room) {
    int lowest = target_convention.entry_cell;
    x64_integer(assembler_of(g), X64_LEA, 8, lowest, x64_memory(RSP, -room));
    leave_if_below_limit(g, lowest);
}

void target_begin(CodeGenerator *g) {
    g->target = ARENA_NEW(g->list->arena, Target);
    X64Assembler *a = assembler_of(g);
    x64_init(a, g->list->arena, g->features, (uintptr_t)g->space, CODE_SPACE_SIZE);
    g->buffer = &a->buffer;
    x64_push(a, x64_register(RBP));
    x64_integer(a, X64_MOV, 8, RBP, x64_register(RSP));
    int32_t room = (int32_t)generator_room_checked_first(g);
    if (room)
        leave_unless_room(g, room);
    x64_arithmetic_immediate(a, X64_SUB, 8, x64_register(RSP), g->frame_size);
    if (g->graph->osr_offset != NOT_OSR)
        x64_store(a, 8, frame_word(FRAME_INCOMING), RDI);
    if (!room && generator_checks_stack(g))
        leave_if_below_limit(g, RSP);
    if (g->keeps_arguments) {
        x64_store(a, 8, frame_word(FRAME_INCOMING), target_convention.argument_count);
        for (int i = 0; i < REGISTER_ARGUMENT_COUNT; i++)
            x64_store(a, 8, frame_word(FRAME_ARGUMENTS + i), target_convention.arguments[i]);
    }
}

void target_end(CodeGenerator *g) {
    Target *target = target_of(g);
    X64Assembler *a = assembler_of(g);
    if (target->stack_check_failure) {
        code_buffer_bind(g->buffer, target->stack_check_failure);
        if (g->list->has_vectors)
            x64_clear_upper_halves(a);
        load_constant(g, RDI, (uintptr_t)g->graph->context);
        x64_jump_address(a, (uintptr_t)x64_stack_check_stub);
    }
    code_buffer_bind(g->buffer, shared_label(g, &target->exception_return));
    emit_return(a);
}
