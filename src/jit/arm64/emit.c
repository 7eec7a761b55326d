// emit.c: arm64 code for allocated instructions.
//
// The engine is seldom within reach of a direct branch, so a function has its own copy of the two
// ways into it that many of its instructions take: to an exit, and to a C function.
#include "jit/arm64/arm64.h"
#include "jit/backend/generator.h"

typedef struct {
    Arm64Assembler assembler;                                  // first, as vector.c expects
    Label exception_return, stack_check_failure, c_call, exit; // each made when first needed
} Target;

static Target *target_of(const CodeGenerator *g) { return g->target; }

static Arm64Assembler *assembler_of(const CodeGenerator *g) { return &target_of(g)->assembler; }

// Operands

#define RUNTIME_FIELD(field) arm64_memory(RUNTIME_REGISTER, offsetof(Runtime, field))

// Offsets reach much further up than down, so the frame is addressed from its bottom.
static Arm64Address frame_word(const CodeGenerator *g, int word) {
    return word >= -32 ? arm64_memory(ARM64_FP, word * 8)
                       : arm64_memory(ARM64_SP, (int32_t)g->frame_size + word * 8);
}

static Arm64Address place_of(const CodeGenerator *g, Operand operand) {
    ASSERT(operand.kind == OPERAND_SLOT || operand.kind == OPERAND_OUTGOING);
    return operand.kind == OPERAND_SLOT ? frame_word(g, FRAME_FIRST_SLOT - operand.index)
                                        : arm64_memory(ARM64_SP, operand.index * 8);
}

static int register_in(Operand operand) {
    ASSERT(operand.kind == OPERAND_REGISTER);
    return operand.index % FIRST_FLOAT_REGISTER;
}

static int input_register(const Instruction *in, int i) { return register_in(input(in, i)); }

static int output_register(const Instruction *in) { return register_in(in->operands[0]); }

static Arm64Operand second_operand(const CodeGenerator *g, const Instruction *in) {
    switch (input(in, 1).kind) {
    case OPERAND_IMMEDIATE: return arm64_immediate(input(in, 1).index);
    case OPERAND_CONSTANT: return arm64_immediate((int64_t)generator_constant(g, input(in, 1)));
    default: return arm64_modified(input_register(in, 1), in->mode, input(in, 2).index);
    }
}

static Arm64Address memory_operand(const Instruction *in, int i) {
    Arm64Address address =
        input(in, i + 1).kind == OPERAND_NONE
            ? arm64_memory(input_register(in, i), 0)
            : arm64_indexed(input_register(in, i), input_register(in, i + 1), ARM64_UXTW, in->mode);
    address.offset = input(in, i + 2).index;
    return address;
}

// Moves

static void load_constant(Arm64Assembler *a, int reg, uint64_t bits) {
    if (bits - NUMBER_TAG < 1 << 12)
        arm64_add_immediate(a, 8, reg, TAG_REGISTER, (int32_t)bits);
    else
        arm64_move_immediate(a, reg, bits);
}

static void move_to_general(CodeGenerator *g, int reg, Operand from) {
    Arm64Assembler *a = assembler_of(g);
    switch (from.kind) {
    case OPERAND_REGISTER: arm64_move(a, 8, reg, register_in(from)); break;
    case OPERAND_CONSTANT: load_constant(a, reg, generator_constant(g, from)); break;
    case OPERAND_INTERPRETER_SLOT:
        arm64_access(a, ARM64_LDR_X, reg, frame_word(g, FRAME_INCOMING));
        arm64_access(a, ARM64_LDR_X, reg, arm64_memory(reg, from.index));
        break;
    default: arm64_access(a, ARM64_LDR_X, reg, place_of(g, from));
    }
}

static void move_to_float(CodeGenerator *g, int reg, Operand from) {
    Arm64Assembler *a = assembler_of(g);
    if (from.kind == OPERAND_REGISTER)
        arm64_unary(a, ARM64_FMOV, 8, reg, register_in(from));
    else if (from.kind == OPERAND_CONSTANT)
        arm64_move_float_immediate(a, reg, generator_constant(g, from));
    else
        arm64_access(a, ARM64_LDR_D, reg, place_of(g, from));
}

static void move_to_memory(CodeGenerator *g, Arm64Address to, Operand from) {
    int reg = SCRATCH;
    if (from.kind == OPERAND_REGISTER)
        reg = register_in(from);
    else if (from.kind == OPERAND_CONSTANT && !generator_constant(g, from))
        reg = ARM64_ZR;
    else
        move_to_general(g, SCRATCH, from);
    arm64_access(assembler_of(g), is_float(from) ? ARM64_STR_D : ARM64_STR_X, reg, to);
}

void target_emit_move(CodeGenerator *g, Operand to, Operand from) {
    if (to.kind != OPERAND_REGISTER)
        move_to_memory(g, place_of(g, to), from);
    else if (is_float(to))
        move_to_float(g, register_in(to), from);
    else
        move_to_general(g, register_in(to), from);
}

void target_emit_vector_move(CodeGenerator *g, Operand to, Operand from) {
    Arm64Assembler *a = assembler_of(g);
    if (to.kind == OPERAND_SLOT)
        arm64_access(a, ARM64_STR_Q, register_in(from), place_of(g, to));
    else if (from.kind == OPERAND_SLOT)
        arm64_access(a, ARM64_LDR_Q, register_in(to), place_of(g, from));
    else
        arm64_vector(a, ARM64_V_ORR, 0, register_in(to), register_in(from), register_in(from));
}

void target_emit_swap(CodeGenerator *g, Operand first, Operand second) {
    bool of_floats = is_float(first) || is_float(second);
    Operand kept = operand_register(of_floats ? FIRST_FLOAT_REGISTER + FLOAT_SCRATCH : ARM64_LR);
    target_emit_move(g, kept, first);
    target_emit_move(g, first, second);
    target_emit_move(g, second, kept);
}

// Flags

// fcmp sets C and V for a NaN, so each of its conditions and their negations is one of these.
static Arm64Condition condition_code(Condition condition) {
    static const uint8_t codes[] = {
        [CONDITION_EQUAL] = ARM64_EQ,         [CONDITION_LESS] = ARM64_LT,
        [CONDITION_LESS_EQUAL] = ARM64_LE,    [CONDITION_BELOW] = ARM64_LO,
        [CONDITION_BELOW_EQUAL] = ARM64_LS,   [CONDITION_OVERFLOW] = ARM64_VS,
        [CONDITION_NEGATIVE] = ARM64_MI,      [CONDITION_FLOAT_EQUAL] = ARM64_EQ,
        [CONDITION_FLOAT_LESS] = ARM64_MI,    [CONDITION_FLOAT_LESS_EQUAL] = ARM64_LS,
        [CONDITION_FLOAT_ORDERED] = ARM64_VC,
    };
    return codes[condition & ~1] ^ (condition & 1);
}

void target_emit_jump_if(CodeGenerator *g, const Instruction *in, Condition condition,
                         Label label) {
    Arm64Assembler *a = assembler_of(g);
    Arm64Condition code = condition_code(condition);
    if (in->opcode == OP_ARM64_TEST_BIT)
        arm64_jump_on_bit(a, code, input_register(in, 0), in->detail, label);
    else if (in->opcode == OP_ARM64_TEST_ZERO)
        arm64_jump_on_register(a, code, in->size, input_register(in, 0), label);
    else
        arm64_jump_if(a, code, label);
}

static void emit_select(Arm64Assembler *a, const Instruction *in) {
    Arm64Select op = input(in, in->input_count - 3).index;
    int if_true = input_register(in, in->input_count - 2);
    int if_false = input_register(in, in->input_count - 1);
    if (is_float(in->operands[0]))
        arm64_float_select(a, output_register(in), if_true, if_false,
                           condition_code(in->condition));
    else
        arm64_select(a, op, op == ARM64_CSEL ? 8 : 4, output_register(in), if_true, if_false,
                     condition_code(in->condition));
}

// Arithmetic

static void emit_on_registers(Arm64Assembler *a, const Instruction *in) {
    int out = output_register(in), first = input_register(in, 0);
    if (in->input_count == 1)
        arm64_unary(a, in->detail, in->size, out, first);
    else if (in->input_count == 2)
        arm64_binary(a, in->detail, in->size, out, first, input_register(in, 1));
    else
        arm64_multiply_add(a, in->detail, in->size, out, first, input_register(in, 1),
                           input_register(in, 2));
}

// The product fits if it is its own low half, sign-extended.
static void emit_checked_multiply(Arm64Assembler *a, const Instruction *in) {
    arm64_binary(a, ARM64_SMULL, 8, SCRATCH, input_register(in, 0), input_register(in, 1));
    arm64_compare(a, 8, SCRATCH, arm64_modified(SCRATCH, ARM64_SXTW, 0));
    arm64_move(a, 4, output_register(in), SCRATCH);
}

static void emit_remainder(Arm64Assembler *a, const Instruction *in) {
    int dividend = input_register(in, 0), divisor = input_register(in, 1);
    arm64_binary(a, in->detail, 4, SCRATCH, dividend, divisor);
    arm64_multiply_add(a, ARM64_MSUB, 4, output_register(in), SCRATCH, divisor, dividend);
}

// Gets back whichever operand an add or a subtract has overwritten.
static void undo(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    int out = output_register(in), left = input_register(in, 0);
    Arm64Operand right = second_operand(g, in);
    bool added = in->detail == ARM64_ADDS;
    if (out == left)
        arm64_arithmetic(a, added ? ARM64_SUB : ARM64_ADD, 4, out, out, right);
    else if (!right.is_immediate && out == right.reg)
        arm64_arithmetic(a, ARM64_SUB, 4, out, added ? out : left,
                         arm64_register(added ? left : out));
}

// Memory

static void emit_load(Arm64Assembler *a, const Instruction *in) {
    static const uint8_t loads[] = {
        [MEMORY_TAGGED] = ARM64_LDR_X,  [MEMORY_WORD] = ARM64_LDR_X,
        [MEMORY_INT8] = ARM64_LDRSB,    [MEMORY_UINT8] = ARM64_LDRB,
        [MEMORY_INT16] = ARM64_LDRSH,   [MEMORY_UINT16] = ARM64_LDRH,
        [MEMORY_INT32] = ARM64_LDR_W,   [MEMORY_FLOAT32] = ARM64_LDR_S,
        [MEMORY_FLOAT64] = ARM64_LDR_D,
    };
    int out = output_register(in);
    arm64_access(a, loads[in->detail], out, memory_operand(in, 0));
    if (in->detail == MEMORY_FLOAT32)
        arm64_unary(a, ARM64_FCVT_TO_DOUBLE, 8, out, out);
}

static void emit_store(Arm64Assembler *a, const Instruction *in) {
    int value = input_register(in, 0);
    if (in->detail == ARM64_STR_S) {
        arm64_unary(a, ARM64_FCVT_TO_SINGLE, 8, FLOAT_SCRATCH, value);
        value = FLOAT_SCRATCH;
    }
    arm64_access(a, in->detail, value, memory_operand(in, 1));
}

// Boxing

// Returns where the slow path comes back to, for the caller to bind.
static Label leave_line_if(CodeGenerator *g, const Instruction *in, Arm64Condition condition) {
    Detour path = generator_slow_path(g, in);
    arm64_jump_if(assembler_of(g), condition, path.entry);
    return path.back;
}

// Subtracting the tag adds DOUBLE_OFFSET.
static void box_double(Arm64Assembler *a, int out, int number) {
    arm64_unary(a, ARM64_FMOV_TO_BITS, 8, out, number);
    arm64_arithmetic(a, ARM64_SUB, 8, out, out, arm64_register(TAG_REGISTER));
}

static void unbox_double(Arm64Assembler *a, int out, int value) {
    arm64_arithmetic(a, ARM64_ADD, 8, SCRATCH, value, arm64_register(TAG_REGISTER));
    arm64_unary(a, ARM64_FMOV_FROM_BITS, 8, out, SCRATCH);
}

// Sets the Z flag if the double is an int32, which is then in `out`. Converting back gives the same
// bits only if it is, and not for -0.
static void convert_exactly(Arm64Assembler *a, int out, int number) {
    if (a->features & ARM64_JSCVT) {
        arm64_unary(a, ARM64_FJCVTZS, 4, out, number);
        return;
    }
    arm64_unary(a, ARM64_FCVTZS, 4, out, number);
    arm64_unary(a, ARM64_FMOV_TO_BITS, 8, SCRATCH, number);
    arm64_unary(a, ARM64_SCVTF, 4, FLOAT_SCRATCH, out);
    arm64_unary(a, ARM64_FMOV_TO_BITS, 8, ARM64_IP0, FLOAT_SCRATCH);
    arm64_compare(a, 8, SCRATCH, arm64_register(ARM64_IP0));
}

// A branch, because a select would make every double wait for the conversions.
static void emit_box_number(Arm64Assembler *a, const Instruction *in) {
    int out = output_register(in);
    Label done = code_buffer_label(&a->buffer);
    convert_exactly(a, out, input_register(in, 0));
    arm64_logical(a, ARM64_ORR, 8, out, out, arm64_register(TAG_REGISTER));
    arm64_jump_if(a, ARM64_EQ, done);
    box_double(a, out, input_register(in, 0));
    code_buffer_bind(&a->buffer, done);
}

static void emit_unbox(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    bool to_double = in->opcode == OP_ARM64_UNBOX_NUMBER;
    arm64_compare(a, 8, input_register(in, 0), arm64_register(TAG_REGISTER));
    Label back = leave_line_if(g, in, to_double ? ARM64_HS : ARM64_LO);
    if (to_double)
        unbox_double(a, output_register(in), input_register(in, 0));
    else
        arm64_move(a, 4, output_register(in), input_register(in, 0));
    code_buffer_bind(g->buffer, back);
}

// What is no number unboxes to a NaN.
static void emit_unbox_int32_slowly(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    unbox_double(a, FLOAT_SCRATCH, input_register(in, 0));
    convert_exactly(a, output_register(in), FLOAT_SCRATCH);
    arm64_jump_if(a, ARM64_NE, generator_exit(g, in));
}

static void truncate_scratch(Arm64Assembler *a, int out) {
    if (a->features & ARM64_JSCVT) {
        arm64_unary(a, ARM64_FJCVTZS, 4, out, FLOAT_SCRATCH);
        return;
    }
    arm64_call_address(a, (uintptr_t)arm64_truncate_stub);
    arm64_move(a, 4, out, SCRATCH);
}

static void emit_unbox_truncate_slowly(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    arm64_logical(a, ARM64_ANDS, 8, ARM64_ZR, input_register(in, 0), arm64_register(TAG_REGISTER));
    arm64_jump_if(a, ARM64_EQ, generator_exit(g, in));
    unbox_double(a, FLOAT_SCRATCH, input_register(in, 0));
    truncate_scratch(a, output_register(in));
}

// A double out of range saturates. Doubling that overflows, as it does for little else.
static void emit_truncate(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    if (a->features & ARM64_JSCVT) {
        arm64_unary(a, ARM64_FJCVTZS, 4, output_register(in), input_register(in, 0));
        return;
    }
    arm64_unary(a, ARM64_FCVTZS, 8, SCRATCH, input_register(in, 0));
    arm64_arithmetic(a, ARM64_ADDS, 8, ARM64_ZR, SCRATCH, arm64_register(SCRATCH));
    arm64_move(a, 4, output_register(in), SCRATCH);
    code_buffer_bind(g->buffer, leave_line_if(g, in, ARM64_VS));
}

static void emit_canonical(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    if (output_register(in) != input_register(in, 0))
        move_to_float(g, output_register(in), input(in, 0));
    arm64_float_compare(a, input_register(in, 0), input_register(in, 0));
    code_buffer_bind(g->buffer, leave_line_if(g, in, ARM64_VS));
}

// The heap

static void emit_allocate(CodeGenerator *g, const Instruction *in) {
    _Static_assert(offsetof(FreeRun, cursor) == 0 && offsetof(FreeRun, limit) == 8, "one ldp");
    Arm64Assembler *a = assembler_of(g);
    int out = output_register(in), size = input(in, 1).index;
    Arm64Address run = RUNTIME_FIELD(heap.runs);
    run.offset += size / CELL_ALIGNMENT * (int)sizeof(FreeRun);
    ASSERT(size <= SMALL_CELL_LIMIT && size % CELL_ALIGNMENT == 0);
    if (!arm64_is_pair_offset(ARM64_LDR_X, run.offset)) {
        arm64_add_immediate(a, 8, ARM64_IP0, run.base, run.offset);
        run = arm64_memory(ARM64_IP0, 0);
    }
    arm64_access_pair(a, ARM64_LDR_X, out, SCRATCH, run);
    arm64_compare(a, 8, out, arm64_register(SCRATCH));
    Label back = leave_line_if(g, in, ARM64_EQ);
    arm64_add_immediate(a, 8, SCRATCH, out, size);
    arm64_access(a, ARM64_STR_X, SCRATCH, run);
    code_buffer_bind(g->buffer, back);
    arm64_access(a, ARM64_STR_X, input_register(in, 0), arm64_memory(out, 0));
}

static void load_age(Arm64Assembler *a, int cell) {
    _Static_assert(AGE_YOUNG == 0 && AGE_OLD == 1 && AGE_REMEMBERED == 2, "only one is odd");
    arm64_access(a, ARM64_LDRB, SCRATCH, arm64_memory(cell, offsetof(Cell, age)));
}

static void emit_write_barrier(CodeGenerator *g, const Instruction *in) {
    Detour path = generator_slow_path(g, in);
    load_age(assembler_of(g), input_register(in, 0));
    arm64_jump_on_bit(assembler_of(g), ARM64_NE, SCRATCH, 0, path.entry);
    code_buffer_bind(g->buffer, path.back);
}

static void emit_write_barrier_slowly(Arm64Assembler *a, const Instruction *in, Label back) {
    int value = input_register(in, 1);
    Arm64Address slot = memory_operand(in, 2);
    if (!in->detail) {
        arm64_logical(a, ARM64_ANDS, 8, ARM64_ZR, value, arm64_register(NOT_CELL_REGISTER));
        arm64_jump_if(a, ARM64_NE, back);
        arm64_jump_on_register(a, ARM64_EQ, 8, value, back);
    }
    load_age(a, value);
    arm64_jump_on_register(a, ARM64_NE, 4, SCRATCH, back);
    arm64_add_immediate(a, 8, SCRATCH, slot.base, slot.offset);
    if (slot.mode == ARM64_INDEXED)
        arm64_arithmetic(a, ARM64_ADD, 8, SCRATCH, SCRATCH,
                         arm64_modified(slot.index, slot.modifier, slot.shift));
    arm64_move(a, 8, ARM64_IP0, input_register(in, 0));
    arm64_call_address(a, (uintptr_t)arm64_remember_stub);
}

void target_emit_slow_path(CodeGenerator *g, const Instruction *in, Label back) {
    Arm64Assembler *a = assembler_of(g);
    switch (in->opcode) {
    case OP_ARM64_CANONICAL:
        arm64_move_float_immediate(a, output_register(in), VALUE_NAN - DOUBLE_OFFSET);
        break;
    case OP_ARM64_UNBOX_NUMBER:
        arm64_unary(a, ARM64_SCVTF, 4, output_register(in), input_register(in, 0));
        break;
    case OP_ARM64_UNBOX_INT32: emit_unbox_int32_slowly(g, in); break;
    case OP_ARM64_UNBOX_TRUNCATE: emit_unbox_truncate_slowly(g, in); break;
    case OP_ARM64_TRUNCATE:
        move_to_float(g, FLOAT_SCRATCH, input(in, 0));
        truncate_scratch(a, output_register(in));
        break;
    case OP_ARM64_ALLOCATE:
        arm64_move_immediate(a, SCRATCH, input(in, 1).index);
        arm64_call_address(a, (uintptr_t)arm64_allocate_stub);
        arm64_move(a, 8, output_register(in), SCRATCH);
        break;
    case OP_ARM64_WRITE_BARRIER: emit_write_barrier_slowly(a, in, back); break;
    default: UNREACHABLE();
    }
    arm64_jump(a, back);
}

// Calls and control

static void leave_if_below_limit(CodeGenerator *g, int reg) {
    Arm64Assembler *a = assembler_of(g);
    arm64_access(a, ARM64_LDR_X, SCRATCH, RUNTIME_FIELD(stack_limit));
    arm64_compare(a, 8, reg, arm64_register(SCRATCH));
    arm64_jump_if(a, ARM64_LO, shared_label(g, &target_of(g)->stack_check_failure));
}

static void finish_call(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    const Node *node = graph_node(g->graph, in->origin);
    generator_note_call(g, in);
    if (node->call->flags & CALL_PROPAGATES) {
        arm64_compare(a, 8, 0, arm64_immediate(VALUE_EXCEPTION));
        arm64_jump_if(a, ARM64_EQ, shared_label(g, &target_of(g)->exception_return));
    }
    // C leaves the rest of the register undefined.
    if (in->output_count && node->rep == REP_BIT)
        arm64_field(a, ARM64_UBFX, 4, 0, 0, 0, 8);
    else if (in->output_count && (node->rep == REP_INT32 || node->rep == REP_UINT32))
        arm64_move(a, 4, 0, 0);
}

static void emit_c_call(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    if (in->detail != NO_REGISTER)
        arm64_move(a, 8, in->detail, ARM64_SP);
    arm64_move_immediate(a, ARM64_IP0, (uintptr_t)graph_node(g->graph, in->origin)->call->function);
    arm64_call(a, shared_label(g, &target_of(g)->c_call));
    finish_call(g, in);
}

static void push_frame_record(Arm64Assembler *a) {
    arm64_access_pair(a, ARM64_STR_X, ARM64_FP, ARM64_LR, arm64_pre_index(ARM64_SP, -16));
    arm64_move(a, 8, ARM64_FP, ARM64_SP);
}

static void pop_frame_record_and_return(Arm64Assembler *a) {
    arm64_access_pair(a, ARM64_LDR_X, ARM64_FP, ARM64_LR, arm64_post_index(ARM64_SP, 16));
    arm64_return(a);
}

// Calls the function in IP0, with the return address where the stack walk can read and change it.
static void emit_way_into_c(Arm64Assembler *a) {
    push_frame_record(a);
    arm64_access(a, ARM64_LDR_X, SCRATCH, RUNTIME_FIELD(activation));
    arm64_add_immediate(a, 8, ARM64_LR, ARM64_SP, 16);
    arm64_access(a, ARM64_STR_X, ARM64_LR,
                 arm64_memory(SCRATCH, offsetof(Activation, compiled_frame)));
    arm64_call_register(a, ARM64_IP0);
    pop_frame_record_and_return(a);
}

static void emit_js_call(CodeGenerator *g, const Instruction *in) {
    arm64_access(assembler_of(g), ARM64_LDR_X, SCRATCH,
                 arm64_memory(target_convention.entry_cell, offsetof(EntryCell, direct)));
    arm64_call_register(assembler_of(g), SCRATCH);
    finish_call(g, in);
}

static void emit_stack_argument(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    Label done = code_buffer_label(g->buffer);
    int out = output_register(in), index = input(in, 1).index;
    target_emit_compare(g, input(in, 0), index);
    arm64_move_immediate(a, out, VALUE_UNDEFINED);
    arm64_jump_if(a, ARM64_LS, done);
    arm64_access(a, ARM64_LDR_X, out, frame_word(g, FRAME_ARGUMENTS + index));
    code_buffer_bind(g->buffer, done);
}

void target_emit_compare(CodeGenerator *g, Operand reg, uint32_t value) {
    arm64_compare(assembler_of(g), 4, register_in(reg), arm64_immediate(value));
}

void target_emit_table_jump(CodeGenerator *g, const Instruction *in, Label table) {
    Arm64Assembler *a = assembler_of(g);
    arm64_address_of(a, ARM64_IP0, table);
    arm64_access(a, ARM64_LDRSW, SCRATCH,
                 arm64_indexed(ARM64_IP0, input_register(in, 0), ARM64_UXTW, 2));
    arm64_arithmetic(a, ARM64_ADD, 8, ARM64_IP0, ARM64_IP0, arm64_register(SCRATCH));
    arm64_jump_register(a, ARM64_IP0);
}

void target_emit_table_entry(CodeGenerator *g, Label table, Label label) {
    arm64_table_entry(assembler_of(g), table, label);
}

static void emit_return(Arm64Assembler *a) {
    arm64_move(a, 8, ARM64_SP, ARM64_FP);
    pop_frame_record_and_return(a);
}

static void emit_stress_countdown(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    arm64_access(a, ARM64_LDR_W, SCRATCH, RUNTIME_FIELD(stress_deopt_countdown));
    arm64_arithmetic(a, ARM64_SUBS, 4, SCRATCH, SCRATCH, arm64_immediate(1));
    arm64_access(a, ARM64_STR_W, SCRATCH, RUNTIME_FIELD(stress_deopt_countdown));
    arm64_jump_if(a, ARM64_LS, generator_exit(g, in));
}

static void emit_shared_opcode(CodeGenerator *g, const Instruction *in, int out) {
    Arm64Assembler *a = assembler_of(g);
    switch (in->opcode) {
    case MACHINE_RETURN: emit_return(a); break;
    case MACHINE_STRESS_DEOPTIMIZE: emit_stress_countdown(g, in); break;
    case MACHINE_POLL: leave_if_below_limit(g, TAG_REGISTER); break;
    case MACHINE_CALL_C: emit_c_call(g, in); break;
    case MACHINE_CALL_JS: emit_js_call(g, in); break;
    case MACHINE_STACK_ARGUMENT: emit_stack_argument(g, in); break;
    case MACHINE_ARGUMENT_VECTOR:
        arm64_add_immediate(a, 8, out, ARM64_FP, FRAME_ARGUMENTS * sizeof(Value));
        break;
    case MACHINE_OSR_ARGUMENT_COUNT:
        arm64_access(a, ARM64_LDR_X, out, frame_word(g, FRAME_INCOMING));
        arm64_access(a, ARM64_LDR_W, out, arm64_memory(out, offsetof(Frame, argc)));
        break;
    default: UNREACHABLE();
    }
}

void target_emit(CodeGenerator *g, const Instruction *in) {
    Arm64Assembler *a = assembler_of(g);
    int out = in->output_count ? output_register(in) : ARM64_ZR;
    int first = in->input_count && !in->is_call ? input_register(in, 0) : ARM64_ZR;
    switch (in->opcode) {
    case OP_ARM64_REGISTERS: emit_on_registers(a, in); break;
    case OP_ARM64_MOVE: arm64_move(a, 4, out, first); break;
    case OP_ARM64_ARITHMETIC:
        arm64_arithmetic(a, in->detail, in->size, out, first, second_operand(g, in));
        break;
    case OP_ARM64_LOGICAL:
        arm64_logical(a, in->detail, in->size, out, first, second_operand(g, in));
        break;
    case OP_ARM64_SHIFT: arm64_shift(a, in->detail, 4, out, first, input(in, 1).index); break;
    case OP_ARM64_FIELD:
        arm64_field(a, in->detail, 4, out, first, input(in, 1).index, input(in, 2).index);
        break;
    case OP_ARM64_CHECKED_MULTIPLY: emit_checked_multiply(a, in); break;
    case OP_ARM64_MULTIPLY_HIGH:
        emit_on_registers(a, in);
        arm64_shift(a, ARM64_LSR, 8, out, out, 32);
        break;
    case OP_ARM64_REMAINDER: emit_remainder(a, in); break;
    case OP_ARM64_LOAD: emit_load(a, in); break;
    case OP_ARM64_STORE: emit_store(a, in); break;

    case OP_ARM64_COMPARE:
        arm64_arithmetic(a, in->detail, in->size, ARM64_ZR, first, second_operand(g, in));
        break;
    case OP_ARM64_TEST:
        arm64_logical(a, in->detail, in->size, ARM64_ZR, first, second_operand(g, in));
        break;
    case OP_ARM64_FLOAT_COMPARE:
        if (has_immediate(in, 1))
            arm64_float_compare_zero(a, first);
        else
            arm64_float_compare(a, first, input_register(in, 1));
        break;
    case OP_ARM64_TEST_ZERO:
    case OP_ARM64_TEST_BIT: break;

    case OP_ARM64_FROUND:
        arm64_unary(a, ARM64_FCVT_TO_SINGLE, 8, out, first);
        arm64_unary(a, ARM64_FCVT_TO_DOUBLE, 8, out, out);
        break;
    case OP_ARM64_CANONICAL: emit_canonical(g, in); break;
    case OP_ARM64_BOX_DOUBLE: box_double(a, out, first); break;
    case OP_ARM64_BOX_NUMBER: emit_box_number(a, in); break;
    case OP_ARM64_UNBOX_NUMBER:
    case OP_ARM64_UNBOX_INT32:
    case OP_ARM64_UNBOX_TRUNCATE: emit_unbox(g, in); break;
    case OP_ARM64_EXACT_INT32:
        convert_exactly(a, out, first);
        arm64_jump_if(a, ARM64_NE, generator_exit(g, in));
        break;
    case OP_ARM64_TRUNCATE: emit_truncate(g, in); break;
    case OP_ARM64_ALLOCATE: emit_allocate(g, in); break;
    case OP_ARM64_WRITE_BARRIER: emit_write_barrier(g, in); break;
    default: emit_shared_opcode(g, in, out);
    }
    if (in->flags_mode == FLAGS_SET)
        arm64_set(a, out, condition_code(in->condition));
    else if (in->flags_mode == FLAGS_SELECT)
        emit_select(a, in);
}

void target_emit_jump(CodeGenerator *g, Label label) { arm64_jump(assembler_of(g), label); }

void target_emit_exit(CodeGenerator *g, const Instruction *in) {
    if (in && in->is_undone)
        undo(g, in);
    arm64_call(assembler_of(g), shared_label(g, &target_of(g)->exit));
}

// The entry cell's register has served its purpose, and is free.
static void leave_unless_room(CodeGenerator *g, int32_t room) {
    int lowest = target_convention.entry_cell;
    arm64_add_immediate(assembler_of(g), 8, lowest, ARM64_SP, -room);
    leave_if_below_limit(g, lowest);
}

void target_begin(CodeGenerator *g) {
    g->target = ARENA_NEW(g->list->arena, Target);
    Arm64Assembler *a = assembler_of(g);
    const uint8_t *arguments = target_convention.arguments;
    arm64_init(a, g->list->arena, g->features);
    g->buffer = &a->buffer;
    push_frame_record(a);
    int32_t room = (int32_t)generator_room_checked_first(g);
    if (room)
        leave_unless_room(g, room);
    arm64_add_immediate(a, 8, ARM64_SP, ARM64_SP, -(int64_t)g->frame_size);
    if (g->graph->osr_offset != NOT_OSR)
        arm64_access(a, ARM64_STR_X, 0, frame_word(g, FRAME_INCOMING));
    if (!room && generator_checks_stack(g))
        leave_if_below_limit(g, ARM64_SP);
    if (g->keeps_arguments) {
        arm64_access(a, ARM64_STR_X, target_convention.argument_count,
                     frame_word(g, FRAME_INCOMING));
        for (int i = 0; i < REGISTER_ARGUMENT_COUNT; i += 2)
            arm64_access_pair(a, ARM64_STR_X, arguments[i], arguments[i + 1],
                              frame_word(g, FRAME_ARGUMENTS + i));
    }
}

void target_end(CodeGenerator *g) {
    Target *target = target_of(g);
    Arm64Assembler *a = assembler_of(g);
    if (target->c_call) {
        code_buffer_bind(g->buffer, target->c_call);
        emit_way_into_c(a);
    }
    if (target->stack_check_failure) {
        code_buffer_bind(g->buffer, target->stack_check_failure);
        arm64_move_immediate(a, 0, (uintptr_t)g->graph->context);
        arm64_jump_address(a, (uintptr_t)arm64_stack_check_stub);
    }
    if (target->exception_return) {
        code_buffer_bind(g->buffer, target->exception_return);
        emit_return(a);
    }
    code_buffer_bind(g->buffer, shared_label(g, &target->exit));
    arm64_jump_address(a, (uintptr_t)arm64_exit_stub);
}
