// select.c: x86-64 instructions for the graph's operators.
#include "jit/backend/patterns.h"
#include "jit/x64/x64.h"

// Memory operands

static void add_address(Selector *s, Draft *draft, Address address) {
    draft->instruction.mode = MODE_MEMORY | address.shift;
    uint64_t bits;
    if (address.base && selector_constant(s, address.base, &bits) &&
        fits_int32(distance_from_runtime(s->graph, bits + address.offset))) {
        address.offset = (int32_t)distance_from_runtime(s->graph, bits + address.offset);
        draft_input(draft, operand_register(RUNTIME_REGISTER));
    } else {
        draft_input(draft, address.base ? in_register(s, address.base) : (Operand){0});
    }
    draft_input(draft, address.index ? in_register(s, address.index) : (Operand){0});
    draft_input(draft, operand_immediate(address.offset));
}

// The load that an instruction can read a value from directly, `size` bytes of it; or NO_NODE.
static Ref foldable_load(const Selector *s, Ref ref, int size) {
    if (size == 4 && covers(s, ref, IR_WordToI32)) {
        ref = selector_input(s, ref, 0);
        size = 8;
    }
    if (!covers(s, ref, IR_Load))
        return NO_NODE;
    MemoryType type = loaded_type(s, ref);
    return 1 << memory_type_shift(type) == size && type != MEMORY_FLOAT32 ? ref : NO_NODE;
}

static void add_source(Selector *s, Draft *draft, Ref ref, int size) {
    Ref load = foldable_load(s, ref, size);
    if (load)
        add_address(s, draft, address_of(s, load));
    else
        draft_input(draft, anywhere(s, low_half(s, ref, size)));
}

static void select_load(Selector *s, Ref ref) {
    static const struct {
        uint8_t opcode, size, detail;
    } forms[] = {
        [MEMORY_TAGGED] = {OP_X64_INTEGER, 8, X64_MOV},
        [MEMORY_WORD] = {OP_X64_INTEGER, 8, X64_MOV},
        [MEMORY_INT8] = {OP_X64_INTEGER, 4, X64_MOVSX8},
        [MEMORY_UINT8] = {OP_X64_INTEGER, 4, X64_MOVZX8},
        [MEMORY_INT16] = {OP_X64_INTEGER, 4, X64_MOVSX16},
        [MEMORY_UINT16] = {OP_X64_INTEGER, 4, X64_MOVZX16},
        [MEMORY_INT32] = {OP_X64_INTEGER, 4, X64_MOV},
        [MEMORY_FLOAT32] = {OP_X64_SSE_CONVERT, 4, X64_CVTSS2SD},
        [MEMORY_FLOAT64] = {OP_X64_SSE, 4, X64_MOVSD},
    };
    MemoryType type = loaded_type(s, ref);
    Draft draft = draft_of(forms[type].opcode, forms[type].size, forms[type].detail);
    add_address(s, &draft, address_of(s, ref));
    emit_to_register(s, &draft);
}

static bool loads_what_is_stored(const Selector *s, Ref ref, Ref store) {
    if (!covers(s, ref, IR_Load))
        return false;
    Address from = address_of(s, ref), to = address_of(s, store);
    return from.base == to.base && from.index == to.index && from.shift == to.shift &&
           from.offset == to.offset;
}

// a[i] = a[i] op x, in one instruction.
static bool select_update(Selector *s, Ref store, Ref value, int size) {
    static const IrOp operators[] = {[X64_ADD] = IR_I32Add,
                                     [X64_OR] = IR_I32Or,
                                     [X64_AND] = IR_I32And,
                                     [X64_SUB] = IR_I32Sub,
                                     [X64_XOR] = IR_I32Xor};
    X64Arithmetic op = X64_ADD;
    while (op <= X64_XOR && !covers(s, value, operators[op]))
        op++;
    if (op > X64_XOR || size > 4)
        return false;
    Pair pair = pair_of(s, value);
    if (op != X64_SUB && loads_what_is_stored(s, pair.right, store))
        pair = swapped(pair);
    if (!loads_what_is_stored(s, pair.left, store))
        return false;
    Draft draft = draft_of(OP_X64_UPDATE, size, op);
    int32_t immediate;
    draft_input(&draft, as_immediate(s, pair.right, 4, &immediate) ? operand_immediate(immediate)
                                                                   : in_register(s, pair.right));
    add_address(s, &draft, address_of(s, store));
    selector_emit(s, &draft);
    return true;
}

static void select_store(Selector *s, Ref ref) {
    MemoryType type = graph_node(s->graph, ref)->access.type;
    int size = 1 << memory_type_shift(type);
    Ref value = selector_input(s, ref, 3);
    Draft draft = draft_of(OP_X64_STORE, size, type);
    int32_t immediate;
    if (select_update(s, ref, value, size))
        return;
    if (type == MEMORY_FLOAT32 && selector_op(s, value) == IR_F64Fround) // the store rounds
        value = selector_input(s, value, 0);
    if (type != MEMORY_FLOAT32 && as_immediate(s, value, size, &immediate))
        draft_input(&draft, operand_immediate(immediate));
    else
        draft_input(&draft, in_register(s, low_half(s, value, size)));
    add_address(s, &draft, address_of(s, ref));
    selector_emit(s, &draft);
}

static void reserve_stub_arguments(Selector *s) {
    s->list->outgoing_count = MAX(s->list->outgoing_count, STUB_ARGUMENT_WORDS);
}

static void select_write_barrier(Selector *s, Ref ref) {
    Ref value = selector_input(s, ref, 3);
    Draft draft = draft_of(OP_X64_WRITE_BARRIER, 8,
                           type_within(graph_node(s->graph, value)->type, TYPE_CELL));
    draft_input(&draft, in_register(s, selector_input(s, ref, 4)));
    draft_input(&draft, in_register(s, value));
    add_address(s, &draft, address_of(s, ref));
    reserve_stub_arguments(s);
    selector_emit(s, &draft);
}

static void select_allocate(Selector *s, Ref ref) {
    Ref header = selector_input(s, ref, 1);
    Draft draft = draft_of(OP_X64_ALLOCATE, 8, 0);
    draft_input(&draft, selector_use(s, header,
                                     is_constant(s, header) ? POLICY_ANY : POLICY_LATE_REGISTER));
    draft_input(&draft, operand_immediate(graph_node(s->graph, ref)->index));
    selector_add_temporary(s, &draft, BANK_GENERAL);
    reserve_stub_arguments(s);
    emit_to_register(s, &draft);
}

// Integer arithmetic

// Puts on the right whichever operand an instruction can take without a register.
static Pair operands_of(const Selector *s, Ref ref, int size) {
    Pair pair = pair_of(s, ref);
    if (graph_has(s->graph, ref, COMMUTES) && !is_constant(s, pair.right) &&
        foldable_load(s, pair.left, size) && !foldable_load(s, pair.right, size))
        return swapped(pair);
    return pair;
}

static void allow_commuting(const Selector *s, Draft *draft) {
    draft->instruction.commutes = graph_has(s->graph, s->node, COMMUTES) &&
                                  !draft->instruction.mode &&
                                  draft->inputs[1].kind == OPERAND_VIRTUAL;
}

static void select_unary(Selector *s, int opcode, int size, int detail, Ref input) {
    Draft draft = draft_of(opcode, size, detail);
    add_source(s, &draft, input, size);
    emit_to_register(s, &draft);
}

static void select_tied_unary(Selector *s, int opcode, int detail, Ref input) {
    Draft draft = draft_of(opcode, 4, detail);
    draft_input(&draft, anywhere(s, input));
    emit_tied(s, &draft);
}

static void select_arithmetic(Selector *s, Ref ref, X64Arithmetic op, int size) {
    Pair pair = operands_of(s, ref, size);
    Draft draft = draft_of(OP_X64_ARITHMETIC, size, op);
    int32_t immediate;
    draft_input(&draft, anywhere(s, pair.left));
    if (as_immediate(s, pair.right, size, &immediate))
        draft_input(&draft, operand_immediate(immediate));
    else
        add_source(s, &draft, pair.right, size);
    allow_commuting(s, &draft);
    emit_tied(s, &draft);
}

static void select_address(Selector *s, int size, Address address) {
    Draft draft = draft_of(OP_X64_ADDRESS, size, 0);
    add_address(s, &draft, address);
    emit_to_register(s, &draft);
}

// Whether `ref` is x << k for a k that an address can scale by.
static bool is_scaled(const Selector *s, Ref ref, int32_t *shift) {
    return covers(s, ref, IR_I32Shl) && as_immediate(s, selector_input(s, ref, 1), 4, shift) &&
           *shift >= 1 && *shift <= 3;
}

static Address sum_of(const Selector *s, Ref a, Ref b, int32_t offset) {
    int32_t shift;
    if (is_scaled(s, b, &shift))
        return (Address){a, selector_input(s, b, 0), shift, offset};
    if (is_scaled(s, a, &shift))
        return (Address){b, selector_input(s, a, 0), shift, offset};
    return (Address){a, b, 0, offset};
}

static void select_add_immediate(Selector *s, Ref left, int size, int32_t addend) {
    Address address = {low_half(s, left, size), .offset = addend};
    int32_t shift;
    if (size == 4 && covers(s, left, IR_I32Add) && !is_constant(s, selector_input(s, left, 1)))
        address = sum_of(s, selector_input(s, left, 0), selector_input(s, left, 1), addend);
    else if (size == 4 && is_scaled(s, left, &shift))
        address = (Address){NO_NODE, selector_input(s, left, 0), shift, addend};
    select_address(s, size, address);
}

static void select_add(Selector *s, Ref ref, int size) {
    Pair pair = operands_of(s, ref, size);
    int32_t immediate;
    if (as_immediate(s, pair.right, size, &immediate))
        select_add_immediate(s, pair.left, size, immediate);
    else if (foldable_load(s, pair.right, size) || is_constant(s, pair.right))
        select_arithmetic(s, ref, X64_ADD, size);
    else if (size == 4)
        select_address(s, size, sum_of(s, pair.left, pair.right, 0));
    else
        select_address(s, size, (Address){pair.left, pair.right});
}

static void select_subtract(Selector *s, Ref ref) {
    Pair pair = operands_of(s, ref, 4);
    int32_t immediate;
    if (as_immediate(s, pair.right, 4, &immediate))
        select_add_immediate(s, pair.left, 4, (int32_t)(0U - immediate));
    else if (is_immediate(s, pair.left, 4, 0))
        select_tied_unary(s, OP_X64_UNARY, X64_NEG, pair.right);
    else
        select_arithmetic(s, ref, X64_SUB, 4);
}

static void select_and_not(Selector *s, Pair pair) {
    Draft draft = draft_of(OP_X64_AND_NOT, 4, 0);
    draft_input(&draft, in_register(s, complemented(s, pair.right)));
    add_source(s, &draft, pair.left, 4);
    emit_to_register(s, &draft);
}

static void select_and(Selector *s, Ref ref) {
    Pair pair = operands_of(s, ref, 4);
    if (is_immediate(s, pair.right, 4, 0xFF))
        select_unary(s, OP_X64_INTEGER, 4, X64_MOVZX8, pair.left);
    else if (is_immediate(s, pair.right, 4, 0xFFFF))
        select_unary(s, OP_X64_INTEGER, 4, X64_MOVZX16, pair.left);
    else if ((s->features & X64_BMI2) &&
             (complemented(s, pair.left) || complemented(s, pair.right)))
        select_and_not(s, complemented(s, pair.right) ? pair : swapped(pair));
    else
        select_arithmetic(s, ref, X64_AND, 4);
}

static void select_xor(Selector *s, Ref ref) {
    Pair pair = operands_of(s, ref, 4);
    if (is_immediate(s, pair.right, 4, -1))
        select_tied_unary(s, OP_X64_UNARY, X64_NOT, pair.left);
    else
        select_arithmetic(s, ref, X64_XOR, 4);
}

// The exit can undo these, provided that the operand it needs for that is not the one overwritten.
static void select_checked_arithmetic(Selector *s, Ref ref, X64Arithmetic op) {
    Pair pair = operands_of(s, ref, 4);
    Draft draft = draft_of(OP_X64_ARITHMETIC, 4, op);
    int32_t immediate;
    draft_input(&draft, anywhere(s, pair.left));
    draft_input(&draft, as_immediate(s, pair.right, 4, &immediate) ? operand_immediate(immediate)
                                                                   : anywhere(s, pair.right));
    draft.instruction.is_undone = !operand_equals(draft.inputs[0], draft.inputs[1]);
    allow_commuting(s, &draft);
    check_overflow(s, &draft);
    emit_tied(s, &draft);
}

static void select_multiply(Selector *s, Ref ref) {
    Pair pair = operands_of(s, ref, 4);
    bool is_checked = selector_op(s, ref) == IR_CheckedI32Mul;
    Draft draft = draft_of(OP_X64_MULTIPLY, 4, 0);
    int32_t factor;
    bool has_immediate = as_immediate(s, pair.right, 4, &factor);
    if (has_immediate && !is_checked && (factor == 3 || factor == 5 || factor == 9)) {
        select_address(s, 4, (Address){pair.left, pair.left, __builtin_ctz(factor - 1)});
        return;
    }
    if (is_checked)
        check_overflow(s, &draft);
    if (has_immediate) {
        draft_input(&draft, operand_immediate(factor));
        add_source(s, &draft, pair.left, 4);
        emit_to_register(s, &draft);
    } else {
        draft_input(&draft, anywhere(s, pair.left));
        add_source(s, &draft, pair.right, 4);
        allow_commuting(s, &draft);
        emit_tied(s, &draft);
    }
}

static void select_multiply_high(Selector *s, Ref ref) {
    Pair pair = operands_of(s, ref, 4);
    Draft draft = draft_of(OP_X64_MULTIPLY_HIGH, 4, 0);
    int32_t factor;
    draft_input(&draft, in_register(s, pair.left));
    if (as_immediate(s, pair.right, 4, &factor)) {
        draft_input(&draft, operand_immediate(factor));
    } else {
        draft_input(&draft, in_register(s, pair.right));
        selector_add_temporary(s, &draft, BANK_GENERAL);
    }
    emit_to_register(s, &draft);
}

static void select_remainder(Selector *s, Ref ref) {
    Draft draft = draft_of(OP_X64_DIVIDE, 4, 0);
    draft_input(&draft, selector_use_fixed(s, selector_input(s, ref, 1), RAX));
    draft_input(&draft, anywhere(s, selector_input(s, ref, 2)));
    draft_output(&draft, selector_define(s, ref, POLICY_FIXED, RDX));
    selector_add_clobber(s, &draft, RAX);
    selector_emit(s, &draft);
}

static void select_shift_immediate(Selector *s, Ref left, X64Shift op, int count) {
    if (op == X64_SAR && (count == 16 || count == 24) && covers(s, left, IR_I32Shl) &&
        is_immediate(s, selector_input(s, left, 1), 4, count)) {
        select_unary(s, OP_X64_INTEGER, 4, count == 16 ? X64_MOVSX16 : X64_MOVSX8,
                     selector_input(s, left, 0));
    } else if (op == X64_ROR && (s->features & X64_BMI2)) {
        Draft draft = draft_of(OP_X64_ROTATE, 4, 0);
        draft_input(&draft, operand_immediate(count));
        add_source(s, &draft, left, 4);
        emit_to_register(s, &draft);
    } else if (op == X64_SHL && count == 1) {
        select_address(s, 4, (Address){left, left});
    } else {
        Draft draft = draft_of(OP_X64_SHIFT, 4, op);
        draft_input(&draft, anywhere(s, left));
        draft_input(&draft, operand_immediate(count));
        emit_tied(s, &draft);
    }
}

static void select_shift(Selector *s, Ref ref, X64Shift op) {
    Pair pair = operands_of(s, ref, 4);
    int32_t count;
    if (as_immediate(s, pair.right, 4, &count)) {
        select_shift_immediate(s, pair.left, op, count & 31);
        return;
    }
    if (selector_op(s, pair.right) == IR_I32And &&
        is_immediate(s, selector_input(s, pair.right, 1), 4, 31))
        pair.right = selector_input(s, pair.right, 0);
    if ((s->features & X64_BMI2) && op != X64_ROR) {
        Draft draft = draft_of(OP_X64_SHIFT_BY, 4, op);
        draft_input(&draft, in_register(s, pair.right));
        add_source(s, &draft, pair.left, 4);
        emit_to_register(s, &draft);
    } else {
        Draft draft = draft_of(OP_X64_SHIFT, 4, op);
        draft_input(&draft, anywhere(s, pair.left));
        draft_input(&draft, selector_use_fixed(s, pair.right, RCX));
        selector_add_clobber(s, &draft, RCX); // or the result might be given it
        emit_tied(s, &draft);
    }
}

// Floating point

// AVX names a destination apart from the sources.
static void emit_sse(Selector *s, Draft *draft) {
    if (s->features & X64_AVX)
        emit_to_register(s, draft);
    else
        emit_tied(s, draft);
}

static void select_float_binary(Selector *s, Ref ref, X64SseOp op) {
    Pair pair = operands_of(s, ref, 8);
    Draft draft = draft_of(OP_X64_SSE_BINARY, 8, op);
    draft_input(&draft, in_register(s, pair.left));
    add_source(s, &draft, pair.right, 8);
    allow_commuting(s, &draft);
    emit_sse(s, &draft);
}

static void select_float_mask(Selector *s, Ref ref, X64SseOp op) {
    Draft draft = draft_of(OP_X64_SSE_MASK, 8, op);
    draft_input(&draft, in_register(s, selector_input(s, ref, 0)));
    emit_sse(s, &draft);
}

static void select_float_extreme(Selector *s, Ref ref, X64SseOp op) {
    Draft draft = draft_of(OP_X64_FLOAT_EXTREME, 8, op);
    draft_input(&draft, in_register(s, selector_input(s, ref, 0)));
    draft_input(&draft, in_register(s, selector_input(s, ref, 1)));
    allow_commuting(s, &draft);
    emit_tied(s, &draft);
}

// Conversions

static void select_conversion_with_temporary(Selector *s, int opcode) {
    Draft draft = draft_conversion(s, opcode, 0);
    selector_add_temporary(s, &draft, BANK_GENERAL);
    emit_to_register(s, &draft);
}

static void select_box_int32(Selector *s, Ref input) {
    Draft draft = draft_of(OP_X64_ADDRESS, 8, 0);
    draft.instruction.mode = MODE_MEMORY;
    draft_input(&draft, operand_register(TAG_REGISTER));
    draft_input(&draft, in_register(s, input));
    draft_input(&draft, operand_immediate(0));
    emit_to_register(s, &draft);
}

static void select_unbox_number(Selector *s, Ref input) {
    if (!type_within(graph_node(s->graph, input)->type, TYPE_INT32)) {
        select_conversion_with_temporary(s, OP_X64_UNBOX_NUMBER);
        return;
    }
    Draft draft = draft_of(OP_X64_SSE_CONVERT, 4, X64_CVTSI2SD);
    add_source(s, &draft, input, 8);
    emit_to_register(s, &draft);
}

static void select_low_half(Selector *s, Ref input) {
    Draft draft = draft_of(OP_X64_INTEGER, 4, X64_MOV);
    add_source(s, &draft, input, 8);
    emit_to_register(s, &draft);
}

// Tests

static void emit_test(Selector *s, Draft *draft, const Continuation *continuation,
                      Condition condition) {
    Ref node = continuation->node;
    selector_continue(s, draft, continuation, condition);
    if (continuation->mode == FLAGS_SET) {
        draft_output(draft, selector_define(s, node, POLICY_REGISTER, 0));
    } else if (continuation->mode == FLAGS_SELECT) {
        draft_input(draft, anywhere(s, selector_input(s, node, 1)));
        draft_output(
            draft, selector_define(s, node, POLICY_SAME_AS_INPUT, draft->instruction.input_count));
        draft_input(draft, anywhere(s, selector_input(s, node, 2)));
    }
    selector_emit(s, draft);
}

// A comparison is made again for each of its users, wherever they are, since that costs no more
// than testing a saved result. But memory is read once, so only a lone user may fold a load.
typedef struct {
    Selector *s;
    const Continuation *continuation;
    bool folds_loads;
} Test;

static void add_compared(const Test *t, Draft *draft, Ref ref, int size) {
    if (t->folds_loads)
        add_source(t->s, draft, ref, size);
    else
        draft_input(draft, anywhere(t->s, ref));
}

static Condition as_unsigned(Condition condition) {
    bool is_signed = condition >= CONDITION_LESS && condition <= CONDITION_GREATER;
    return is_signed ? condition + (CONDITION_BELOW - CONDITION_LESS) : condition;
}

// The size of an unsigned load that can be compared with `value` without widening, or 0.
static int narrow_size(const Test *t, Ref ref, int32_t value) {
    if (!t->folds_loads || !covers(t->s, ref, IR_Load) || loaded_type(t->s, ref) != MEMORY_UINT8)
        return 0;
    return value >= 0 && value <= UINT8_MAX;
}

static void select_mask_test(const Test *t, Ref masking, int size, Condition condition) {
    Selector *s = t->s;
    Pair pair = operands_of(s, masking, size);
    Draft draft = draft_of(OP_X64_TEST, size, 0);
    int32_t mask;
    if (as_immediate(s, pair.right, size, &mask)) {
        size = narrow_size(t, pair.left, mask) ?: size;
        if (mask >= 0 && mask <= UINT8_MAX)
            draft.instruction.size = 1;
        draft_input(&draft, operand_immediate(mask));
        add_compared(t, &draft, pair.left, size);
    } else {
        draft_input(&draft, in_register(s, pair.left));
        add_compared(t, &draft, pair.right, size);
    }
    emit_test(s, &draft, t->continuation, condition);
}

static void select_compare_immediate(const Test *t, Ref left, int32_t value, int size,
                                     Condition condition) {
    if (!value && condition <= CONDITION_NOT_EQUAL &&
        covers(t->s, left, size == 4 ? IR_I32And : IR_WordAnd)) {
        select_mask_test(t, left, size, condition);
        return;
    }
    if (narrow_size(t, left, value)) {
        size = 1;
        condition = as_unsigned(condition);
    }
    Draft draft = draft_of(OP_X64_COMPARE, size, 0);
    draft_input(&draft, operand_immediate(value));
    add_compared(t, &draft, left, size);
    emit_test(t->s, &draft, t->continuation, condition);
}

static void select_compare(const Test *t, Ref ref, int size, Condition condition) {
    Selector *s = t->s;
    Pair pair = {selector_input(s, ref, 0), selector_input(s, ref, 1)};
    int32_t value;
    if (!as_immediate(s, pair.right, size, &value) &&
        (is_constant(s, pair.left) || (t->folds_loads && foldable_load(s, pair.left, size)))) {
        pair = swapped(pair);
        condition = condition_commute(condition);
    }
    if (as_immediate(s, pair.right, size, &value)) {
        select_compare_immediate(t, pair.left, value, size, condition);
        return;
    }
    Draft draft = draft_of(OP_X64_COMPARE, size, 0);
    draft_input(&draft, in_register(s, pair.left));
    add_compared(t, &draft, pair.right, size);
    emit_test(s, &draft, t->continuation, condition);
}

// minsd is exactly a < b ? a : b, and maxsd is b < a ? a : b.
static bool select_float_bound(const Test *t, Pair compared) {
    Selector *s = t->s;
    if (t->continuation->mode != FLAGS_SELECT)
        return false;
    Pair chosen = pair_of(s, t->continuation->node);
    if (t->continuation->is_negated)
        chosen = swapped(chosen);
    bool is_least = chosen.left == compared.left && chosen.right == compared.right;
    if (!is_least && (chosen.left != compared.right || chosen.right != compared.left))
        return false;
    Draft draft = draft_of(OP_X64_SSE_BINARY, 8, is_least ? X64_MINSD : X64_MAXSD);
    draft_input(&draft, in_register(s, chosen.left));
    draft_input(&draft, anywhere(s, chosen.right));
    emit_sse(s, &draft);
    return true;
}

// With the operands reversed, "above" is a test for less that fails on NaN.
static void select_float_compare(const Test *t, Ref ref, Condition condition) {
    Pair pair = {selector_input(t->s, ref, 0), selector_input(t->s, ref, 1)};
    if (condition == CONDITION_FLOAT_LESS && select_float_bound(t, pair))
        return;
    if (condition == CONDITION_FLOAT_EQUAL && pair.left == pair.right)
        condition = CONDITION_FLOAT_ORDERED;
    else if (condition == CONDITION_FLOAT_EQUAL && is_constant(t->s, pair.right))
        pair = swapped(pair);
    Draft draft = draft_of(OP_X64_FLOAT_COMPARE, 8, 0);
    draft_input(&draft, in_register(t->s, pair.right));
    add_compared(t, &draft, pair.left, 8);
    emit_test(t->s, &draft, t->continuation, condition);
}

static void select_tag_test(const Test *t, Ref ref, int opcode, Condition condition) {
    Draft draft = draft_of(opcode, 8, 0);
    draft_input(&draft, operand_register(TAG_REGISTER));
    add_compared(t, &draft, selector_input(t->s, ref, 0), 8);
    emit_test(t->s, &draft, t->continuation, condition);
}

static void select_cell_test(const Test *t, Ref ref) {
    Draft draft = draft_of(OP_X64_TEST, 8, 0);
    draft_input(&draft, in_register(t->s, selector_input(t->s, ref, 0)));
    draft_input(&draft, instructions_add_constant(t->s->list, NOT_CELL_MASK));
    emit_test(t->s, &draft, t->continuation, CONDITION_EQUAL);
}

void target_select_test(Selector *s, Ref ref, Continuation *continuation) {
    Test t = {s, continuation, ref == s->node || selector_can_cover(s, ref)};
    while (selector_op(s, ref) == IR_I32Equal && is_immediate(s, selector_input(s, ref, 1), 4, 0)) {
        bool was_alone = t.folds_loads;
        continuation->is_negated ^= true;
        ref = selector_input(s, ref, 0);
        t.folds_loads = was_alone && selector_can_cover(s, ref);
    }
    switch (selector_op(s, ref)) {
    case IR_I32Equal: select_compare(&t, ref, 4, CONDITION_EQUAL); break;
    case IR_I32Less: select_compare(&t, ref, 4, CONDITION_LESS); break;
    case IR_I32LessEqual: select_compare(&t, ref, 4, CONDITION_LESS_EQUAL); break;
    case IR_U32Less: select_compare(&t, ref, 4, CONDITION_BELOW); break;
    case IR_U32LessEqual: select_compare(&t, ref, 4, CONDITION_BELOW_EQUAL); break;
    case IR_WordEqual: select_compare(&t, ref, 8, CONDITION_EQUAL); break;
    case IR_WordBelow: select_compare(&t, ref, 8, CONDITION_BELOW); break;
    case IR_F64Equal: select_float_compare(&t, ref, CONDITION_FLOAT_EQUAL); break;
    case IR_F64Less: select_float_compare(&t, ref, CONDITION_FLOAT_LESS); break;
    case IR_F64LessEqual: select_float_compare(&t, ref, CONDITION_FLOAT_LESS_EQUAL); break;
    case IR_IsInt32: select_tag_test(&t, ref, OP_X64_COMPARE, CONDITION_BELOW_EQUAL); break;
    case IR_IsNumber: select_tag_test(&t, ref, OP_X64_TEST, CONDITION_NOT_EQUAL); break;
    case IR_IsCell: select_cell_test(&t, ref); break;
    default: select_compare_immediate(&t, ref, 0, 4, CONDITION_NOT_EQUAL);
    }
}

void target_select(Selector *s, Ref ref) {
    Ref input = selector_input(s, ref, 0);
    switch (selector_op(s, ref)) {
    case IR_Load: select_load(s, ref); break;
    case IR_Store: select_store(s, ref); break;
    case IR_WriteBarrier: select_write_barrier(s, ref); break;
    case IR_Allocate: select_allocate(s, ref); break;

    case IR_CheckedUnboxInt32: select_conversion(s, OP_X64_UNBOX_INT32, 0); break;
    case IR_CheckedUnboxTruncate: select_conversion(s, OP_X64_UNBOX_TRUNCATE, 0); break;
    case IR_CheckedF64ToI32: select_conversion_with_temporary(s, OP_X64_EXACT_INT32); break;
    case IR_CheckedI32Add: select_checked_arithmetic(s, ref, X64_ADD); break;
    case IR_CheckedI32Sub: select_checked_arithmetic(s, ref, X64_SUB); break;
    case IR_CheckedI32Mul: select_multiply(s, ref); break;
    case IR_I32Mod: select_remainder(s, ref); break;

    case IR_BoxInt32: select_box_int32(s, input); break;
    case IR_BoxBit: select_address(s, 4, (Address){input, .offset = VALUE_FALSE}); break;
    case IR_BoxDouble: select_conversion(s, OP_X64_BOX_DOUBLE, 0); break;
    case IR_BoxNumber: select_conversion_with_temporary(s, OP_X64_BOX_NUMBER); break;
    case IR_UnboxNumber: select_unbox_number(s, input); break;
    case IR_WordToI32: select_low_half(s, input); break;
    case IR_I32ToF64: select_unary(s, OP_X64_SSE_CONVERT, 4, X64_CVTSI2SD, input); break;
    case IR_U32ToF64: select_conversion(s, OP_X64_SSE_CONVERT, X64_CVTSI2SD); break;
    case IR_F64Truncate: select_conversion(s, OP_X64_TRUNCATE, 0); break;
    case IR_F64Bits: select_conversion(s, OP_X64_FLOAT_BITS, 0); break;

    case IR_I32Add: select_add(s, ref, 4); break;
    case IR_I32Sub: select_subtract(s, ref); break;
    case IR_I32Mul: select_multiply(s, ref); break;
    case IR_I32MulHigh: select_multiply_high(s, ref); break;
    case IR_I32And: select_and(s, ref); break;
    case IR_I32Or: select_arithmetic(s, ref, X64_OR, 4); break;
    case IR_I32Xor: select_xor(s, ref); break;
    case IR_I32Shl: select_shift(s, ref, X64_SHL); break;
    case IR_I32Sar: select_shift(s, ref, X64_SAR); break;
    case IR_I32Shr: select_shift(s, ref, X64_SHR); break;
    case IR_I32Ror: select_shift(s, ref, X64_ROR); break;
    case IR_I32Clz: select_unary(s, OP_X64_COUNT_LEADING_ZEROS, 4, 0, input); break;
    case IR_WordAdd: select_add(s, ref, 8); break;
    case IR_WordAnd: select_arithmetic(s, ref, X64_AND, 8); break;
    case IR_WordOr: select_arithmetic(s, ref, X64_OR, 8); break;

    case IR_F64Add: select_float_binary(s, ref, X64_ADDSD); break;
    case IR_F64Sub: select_float_binary(s, ref, X64_SUBSD); break;
    case IR_F64Mul: select_float_binary(s, ref, X64_MULSD); break;
    case IR_F64Div: select_float_binary(s, ref, X64_DIVSD); break;
    case IR_F64Min: select_float_extreme(s, ref, X64_MINSD); break;
    case IR_F64Max: select_float_extreme(s, ref, X64_MAXSD); break;
    case IR_F64Negate: select_float_mask(s, ref, X64_XORPS); break;
    case IR_F64Abs: select_float_mask(s, ref, X64_ANDPS); break;
    case IR_F64Sqrt: select_conversion(s, OP_X64_SSE_CONVERT, X64_SQRTSD); break;
    case IR_F64Fround: select_conversion(s, OP_X64_FROUND, 0); break;
    case IR_F64Floor: select_conversion(s, OP_X64_ROUND, X64_ROUND_DOWN); break;
    case IR_F64Ceil: select_conversion(s, OP_X64_ROUND, X64_ROUND_UP); break;
    case IR_F64RoundToZero: select_conversion(s, OP_X64_ROUND, X64_ROUND_TO_ZERO); break;
    case IR_F64Canonical: select_tied_unary(s, OP_X64_CANONICAL, 0, input); break;

    default: UNREACHABLE();
    }
}
