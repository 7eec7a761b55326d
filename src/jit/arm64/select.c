// select.c: arm64 instructions for the graph's operators.
//
// Nothing takes a memory operand or overwrites its input, so the choices are all in what an
// instruction can absorb: a constant, a shift, an extension, a complement, a product.
#include "jit/arm64/arm64.h"
#include "jit/backend/patterns.h"

// Operands

static bool is_zero(const Selector *s, Ref ref) {
    uint64_t bits;
    return selector_constant(s, ref, &bits) && !bits;
}

static Operand narrow_register(Selector *s, Ref ref, int size) {
    return in_register(s, low_half(s, ref, size));
}

// Only where the instruction does not read register 31 as the stack pointer.
static Operand register_or_zero(Selector *s, Ref ref, int size) {
    return is_zero(s, ref) ? operand_register(ARM64_ZR) : narrow_register(s, ref, size);
}

// Whether `ref` is a covered op(x, k) for a constant k.
static bool covers_with_constant(const Selector *s, Ref ref, IrOp op, Ref *x, int32_t *k) {
    if (!covers(s, ref, op) || !as_immediate(s, pair_of(s, ref).right, 4, k))
        return false;
    *x = pair_of(s, ref).left;
    return true;
}

static Ref negated(const Selector *s, Ref ref) {
    return covers(s, ref, IR_I32Sub) && is_zero(s, pair_of(s, ref).left) ? pair_of(s, ref).right
                                                                         : NO_NODE;
}

// A value as an instruction reads it: another, modified on the way.
typedef struct {
    Ref ref;
    Arm64Modifier modifier;
    int amount;
} Modified;

static Modified as_shifted(const Selector *s, Ref ref, Arm64Modifier last) {
    static const IrOp shifts[] = {IR_I32Shl, IR_I32Shr, IR_I32Sar, IR_I32Ror};
    Ref x;
    int32_t count;
    for (Arm64Modifier shift = ARM64_LSL; shift <= last; shift++)
        if (covers_with_constant(s, ref, shifts[shift], &x, &count))
            return (Modified){x, shift, count & 31};
    return (Modified){ref};
}

static Modified as_extended(const Selector *s, Ref ref) {
    for (int halfword = 0; halfword <= 1; halfword++) {
        int rest = halfword ? 16 : 24;
        Ref x = covered_operand(s, ref, IR_I32And, UINT32_MAX >> rest);
        if (x)
            return (Modified){x, ARM64_UXTB + halfword};
        if ((x = covered_operand(s, ref, IR_I32Sar, rest)) &&
            (x = covered_operand(s, x, IR_I32Shl, rest)))
            return (Modified){x, ARM64_SXTB + halfword};
    }
    return (Modified){ref};
}

// An add, a subtract or a comparison can extend and then shift a little, or shift but not rotate.
static Modified as_addend(const Selector *s, Ref ref) {
    Modified extended = as_extended(s, ref), shifted = as_shifted(s, ref, ARM64_ASR);
    if (extended.ref != ref || shifted.modifier != ARM64_LSL || shifted.amount > 4)
        return extended.ref != ref ? extended : shifted;
    extended = as_extended(s, shifted.ref);
    extended.amount = shifted.amount;
    return extended;
}

static void add_modified(Selector *s, Draft *draft, Modified operand) {
    draft->instruction.mode = operand.modifier;
    draft_input(draft, narrow_register(s, operand.ref, draft->instruction.size));
    draft_input(draft, operand_immediate(operand.amount));
}

static void add_plain(Draft *draft, Operand operand) {
    draft_input(draft, operand);
    draft_input(draft, operand_immediate(0));
}

static bool as_arithmetic_immediate(const Selector *s, Ref ref, int size, int32_t *value) {
    return as_immediate(s, ref, size, value) && arm64_is_arithmetic_immediate(*value);
}

// Whether swapping the operands lets an add or a comparison absorb more.
static bool is_better_swapped(const Selector *s, Pair pair) {
    return !is_constant(s, pair.right) &&
           (is_constant(s, pair.left) || (as_addend(s, pair.right).ref == pair.right &&
                                          as_addend(s, pair.left).ref != pair.left));
}

static Draft draft_arithmetic(Selector *s, int opcode, Arm64Arithmetic op, int size, Pair pair) {
    Draft draft = draft_of(opcode, size, op);
    int32_t value;
    if (as_arithmetic_immediate(s, pair.right, size, &value)) {
        draft_input(&draft, narrow_register(s, pair.left, size));
        add_plain(&draft, operand_immediate(value));
    } else if (is_zero(s, pair.left)) {
        draft_input(&draft, operand_register(ARM64_ZR));
        add_modified(s, &draft, as_shifted(s, pair.right, ARM64_ASR));
    } else {
        draft_input(&draft, narrow_register(s, pair.left, size));
        add_modified(s, &draft, as_addend(s, pair.right));
    }
    return draft;
}

static bool logical_absorbs(const Selector *s, Ref ref) {
    return is_constant(s, ref) || complemented(s, ref) || as_shifted(s, ref, ARM64_ROR).ref != ref;
}

static Draft draft_logical(Selector *s, int opcode, Arm64Logical op, int size, Pair pair) {
    if (!logical_absorbs(s, pair.right) && logical_absorbs(s, pair.left))
        pair = swapped(pair);
    Draft draft = draft_of(opcode, size, op);
    uint64_t bits;
    draft_input(&draft, narrow_register(s, pair.left, size));
    if (selector_constant(s, pair.right, &bits) && arm64_is_logical_immediate(bits, size)) {
        add_plain(&draft, instructions_add_constant(s->list, bits));
        return draft;
    }
    Ref inverse = complemented(s, pair.right);
    draft.instruction.detail ^= inverse ? ARM64_INVERTS : 0;
    add_modified(s, &draft, as_shifted(s, inverse ?: pair.right, ARM64_ROR));
    return draft;
}

// Memory

static void add_address(Selector *s, Draft *draft, Address address) {
    draft->instruction.mode = address.shift;
    draft_input(draft, in_register(s, address.base));
    draft_input(draft, address.index ? narrow_register(s, address.index, 4) : (Operand){0});
    draft_input(draft, operand_immediate(address.offset));
}

static void select_load(Selector *s, Ref load, MemoryType type) {
    Draft draft = draft_of(OP_ARM64_LOAD, 8, type);
    add_address(s, &draft, address_of(s, load));
    emit_to_register(s, &draft);
}

static void select_store(Selector *s, Ref ref) {
    static const uint8_t integer_stores[] = {ARM64_STRB, ARM64_STRH, ARM64_STR_W, ARM64_STR_X};
    MemoryType type = graph_node(s->graph, ref)->access.type;
    int shift = memory_type_shift(type), size = 1 << shift;
    Ref value = selector_input(s, ref, 3);
    Draft draft = draft_of(OP_ARM64_STORE, size, integer_stores[shift]);
    if (type == MEMORY_FLOAT32 && selector_op(s, value) == IR_F64Fround) // the store rounds
        value = selector_input(s, value, 0);
    if (size < 4) // and truncates
        value = covered_operand(s, value, IR_I32And, (1 << size * 8) - 1) ?: value;
    if (memory_type_representation(type) == REP_FLOAT64 && !is_zero(s, value))
        draft.instruction.detail = type == MEMORY_FLOAT32 ? ARM64_STR_S : ARM64_STR_D;
    draft_input(&draft, register_or_zero(s, value, size));
    add_address(s, &draft, address_of(s, ref));
    selector_emit(s, &draft);
}

static void select_write_barrier(Selector *s, Ref ref) {
    Ref value = selector_input(s, ref, 3);
    Draft draft = draft_of(OP_ARM64_WRITE_BARRIER, 8, graph_is(s->graph, value, TYPE_CELL));
    draft_input(&draft, in_register(s, selector_input(s, ref, 4)));
    draft_input(&draft, in_register(s, value));
    add_address(s, &draft, address_of(s, ref));
    selector_emit(s, &draft);
}

static void select_allocate(Selector *s, Ref ref) {
    Draft draft = draft_of(OP_ARM64_ALLOCATE, 8, 0);
    draft_input(&draft, selector_use(s, selector_input(s, ref, 1), POLICY_LATE_REGISTER));
    draft_input(&draft, operand_immediate(graph_node(s->graph, ref)->index));
    emit_to_register(s, &draft);
}

// Integer arithmetic

static void select_unary(Selector *s, Arm64RegisterOp op, int size, Ref input) {
    Draft draft = draft_of(OP_ARM64_REGISTERS, size, op);
    draft_input(&draft, narrow_register(s, input, size));
    emit_to_register(s, &draft);
}

static Draft draft_binary(Selector *s, int opcode, int detail, Pair pair) {
    Draft draft = draft_of(opcode, 4, detail);
    draft_input(&draft, narrow_register(s, pair.left, 4));
    draft_input(&draft, narrow_register(s, pair.right, 4));
    return draft;
}

static void select_binary(Selector *s, int opcode, int detail) {
    Draft draft = draft_binary(s, opcode, detail, pair_of(s, s->node));
    emit_to_register(s, &draft);
}

static void select_arithmetic(Selector *s, Arm64Arithmetic op, int size, Pair pair) {
    Draft draft = draft_arithmetic(s, OP_ARM64_ARITHMETIC, op, size, pair);
    emit_to_register(s, &draft);
}

// x * (2**k + 1)  =>  x + (x << k), and x * (1 - 2**k)  =>  x - (x << k). Gives k, or 0.
static int shift_for_factor(const Selector *s, Ref factor, Arm64Arithmetic *op) {
    int32_t value;
    if (!as_immediate(s, factor, 4, &value))
        return 0;
    uint32_t power = value > 0 ? value - 1U : 1U - value;
    *op = value > 0 ? ARM64_ADD : ARM64_SUB;
    return __builtin_popcount(power) == 1 ? __builtin_ctz(power) : 0;
}

// addend ± x * y, where NO_NODE is an addend of zero.
static void select_multiply_add(Selector *s, Arm64RegisterOp op, Pair factors, Ref addend) {
    Ref opposite = negated(s, factors.left);
    if (opposite)
        factors.left = opposite;
    else if ((opposite = negated(s, factors.right)))
        factors.right = opposite;
    if (opposite)
        op = op == ARM64_MADD ? ARM64_MSUB : ARM64_MADD;
    Draft draft = draft_binary(s, OP_ARM64_REGISTERS, op, factors);
    draft_input(&draft, addend ? register_or_zero(s, addend, 4) : operand_register(ARM64_ZR));
    emit_to_register(s, &draft);
}

static void select_multiply(Selector *s, Pair pair) {
    Arm64Arithmetic op;
    int shift = shift_for_factor(s, pair.right, &op);
    if (!shift) {
        select_multiply_add(s, ARM64_MADD, pair, NO_NODE);
        return;
    }
    Draft draft = draft_of(OP_ARM64_ARITHMETIC, 4, op);
    draft_input(&draft, narrow_register(s, pair.left, 4));
    add_modified(s, &draft, (Modified){pair.left, ARM64_LSL, shift});
    emit_to_register(s, &draft);
}

// Two additions are quicker than a multiplication, so those products are left alone.
static bool covers_product(const Selector *s, Ref ref) {
    Arm64Arithmetic op;
    return covers(s, ref, IR_I32Mul) && !shift_for_factor(s, pair_of(s, ref).right, &op);
}

static void select_add(Selector *s, Pair pair) {
    if (covers_product(s, pair.right))
        select_multiply_add(s, ARM64_MADD, pair_of(s, pair.right), pair.left);
    else if (covers_product(s, pair.left))
        select_multiply_add(s, ARM64_MADD, pair_of(s, pair.left), pair.right);
    else
        select_arithmetic(s, ARM64_ADD, 4, is_better_swapped(s, pair) ? swapped(pair) : pair);
}

static void select_subtract(Selector *s, Pair pair) {
    if (covers_product(s, pair.right))
        select_multiply_add(s, ARM64_MSUB, pair_of(s, pair.right), pair.left);
    else
        select_arithmetic(s, ARM64_SUB, 4, pair);
}

// The result may take the place of either operand, since the exit can get that back from the other.
// So nothing is absorbed, and the two must differ.
static void select_checked_arithmetic(Selector *s, Arm64Arithmetic op, Pair pair) {
    Draft draft = draft_of(OP_ARM64_ARITHMETIC, 4, op);
    int32_t value;
    if (as_arithmetic_immediate(s, pair.right, 4, &value)) {
        draft_input(&draft, in_register(s, pair.left));
        add_plain(&draft, operand_immediate(value));
    } else {
        draft_input(&draft,
                    is_zero(s, pair.left) ? operand_register(ARM64_ZR) : in_register(s, pair.left));
        add_plain(&draft, in_register(s, pair.right));
    }
    draft.instruction.is_undone = !operand_equals(draft.inputs[0], draft.inputs[1]);
    check_overflow(s, &draft);
    emit_to_register(s, &draft);
}

static void select_checked_multiply(Selector *s, Pair pair) {
    if (is_immediate(s, pair.right, 4, 2)) {
        select_checked_arithmetic(s, ARM64_ADDS, (Pair){pair.left, pair.left});
        return;
    }
    Draft draft = draft_binary(s, OP_ARM64_CHECKED_MULTIPLY, 0, pair);
    selector_continue(s, &draft, &(Continuation){FLAGS_DEOPTIMIZE, false, s->node},
                      CONDITION_NOT_EQUAL);
    emit_to_register(s, &draft);
}

// Bits

static void select_logical(Selector *s, Arm64Logical op, int size, Pair pair) {
    Draft draft = draft_logical(s, OP_ARM64_LOGICAL, op, size, pair);
    emit_to_register(s, &draft);
}

static void select_field(Selector *s, Arm64Field op, Ref value, int lowest, int width) {
    Draft draft = draft_of(OP_ARM64_FIELD, 4, op);
    draft_input(&draft, narrow_register(s, value, 4));
    draft_input(&draft, operand_immediate(lowest));
    draft_input(&draft, operand_immediate(MIN(width, 32 - lowest)));
    emit_to_register(s, &draft);
}

// The n of a mask that is 2**n - 1, or 0.
static int mask_width(uint32_t mask) { return mask & (mask + 1) ? 0 : __builtin_popcount(mask); }

static void select_and(Selector *s, Pair pair) {
    Modified x = as_shifted(s, pair.left, ARM64_ASR);
    int32_t mask;
    bool is_field = x.ref != pair.left && as_immediate(s, pair.right, 4, &mask);
    // Not (x >> k) & mask  =>  ubfx, if the mask reaches the copies of the sign.
    if (is_field && x.modifier != ARM64_LSL && mask_width(mask) &&
        (x.modifier == ARM64_LSR || x.amount + mask_width(mask) <= 32))
        select_field(s, ARM64_UBFX, x.ref, x.amount, mask_width(mask));
    else if (is_field && x.modifier == ARM64_LSL && mask_width((uint32_t)mask >> x.amount))
        select_field(s, ARM64_UBFIZ, x.ref, x.amount, mask_width((uint32_t)mask >> x.amount));
    else
        select_logical(s, ARM64_AND, 4, pair);
}

static void select_xor(Selector *s, Pair pair) {
    if (!is_immediate(s, pair.right, 4, -1)) {
        select_logical(s, ARM64_EOR, 4, pair);
    } else if (covers(s, pair.left, IR_I32Xor) && !is_constant(s, pair_of(s, pair.left).right)) {
        select_logical(s, ARM64_EON, 4, pair_of(s, pair.left)); // ~(x ^ y)  =>  x ^ ~y
    } else {
        Draft draft = draft_of(OP_ARM64_LOGICAL, 4, ARM64_ORN);
        draft_input(&draft, operand_register(ARM64_ZR));
        add_modified(s, &draft, as_shifted(s, pair.left, ARM64_ROR));
        emit_to_register(s, &draft);
    }
}

static bool select_shifted_field(Selector *s, Arm64Modifier shift, Ref value, int count) {
    Ref x;
    int32_t k;
    if (shift == ARM64_ROR)
        return false;
    if (shift != ARM64_LSL && covers_with_constant(s, value, IR_I32Shl, &x, &k)) { // x << k >> n
        k &= 31;
        if (count >= k)
            select_field(s, shift == ARM64_ASR ? ARM64_SBFX : ARM64_UBFX, x, count - k, 32 - count);
        else
            select_field(s, shift == ARM64_ASR ? ARM64_SBFIZ : ARM64_UBFIZ, x, k - count, 32 - k);
        return true;
    }
    if (!covers_with_constant(s, value, IR_I32And, &x, &k) || (shift == ARM64_ASR && k < 0))
        return false;
    int width = mask_width(shift == ARM64_LSL ? (uint32_t)k : (uint32_t)k >> count);
    if (width)
        select_field(s, shift == ARM64_LSL ? ARM64_UBFIZ : ARM64_UBFX, x, count, width);
    return width;
}

static void select_shift(Selector *s, Arm64Modifier shift, Pair pair) {
    int32_t count;
    if (!as_immediate(s, pair.right, 4, &count)) {
        select_binary(s, OP_ARM64_REGISTERS, ARM64_LSLV + shift);
    } else if (!select_shifted_field(s, shift, pair.left, count & 31)) {
        Draft draft = draft_of(OP_ARM64_SHIFT, 4, shift);
        draft_input(&draft, narrow_register(s, pair.left, 4));
        draft_input(&draft, operand_immediate(count & 31));
        emit_to_register(s, &draft);
    }
}

// Conversions

static void select_box_int32(Selector *s, Ref input) {
    Draft draft = draft_of(OP_ARM64_LOGICAL, 8, ARM64_ORR);
    draft_input(&draft, in_register(s, input));
    add_plain(&draft, operand_register(TAG_REGISTER));
    emit_to_register(s, &draft);
}

static void select_box_bit(Selector *s, Ref input) {
    Draft draft = draft_of(OP_ARM64_ARITHMETIC, 4, ARM64_ADD);
    draft_input(&draft, in_register(s, input));
    add_plain(&draft, operand_immediate(VALUE_FALSE));
    emit_to_register(s, &draft);
}

static void select_unbox_number(Selector *s, Ref input) {
    if (graph_is(s->graph, input, TYPE_INT32))
        select_unary(s, ARM64_SCVTF, 4, input);
    else
        select_conversion(s, OP_ARM64_UNBOX_NUMBER, 0);
}

// An index is scaled by the size that is read, so only a load without one can be narrowed.
static void select_low_half(Selector *s, Ref input) {
    if (covers(s, input, IR_Load) && memory_type_shift(loaded_type(s, input)) == 3 &&
        !address_of(s, input).index)
        select_load(s, input, MEMORY_INT32);
    else
        select_conversion(s, OP_ARM64_MOVE, 0);
}

// Tests

// The instruction that can choose `*ref` as its second value by changing another, now in `*ref`.
static Arm64Select absorb_in_select(const Selector *s, Ref *ref) {
    Ref inputs[] = {[ARM64_CSINC] = covered_operand(s, *ref, IR_I32Add, 1),
                    [ARM64_CSINV] = complemented(s, *ref),
                    [ARM64_CSNEG] = negated(s, *ref)};
    for (Arm64Select op = ARM64_CSINC; op <= ARM64_CSNEG; op++) {
        if (inputs[op]) {
            *ref = inputs[op];
            return op;
        }
    }
    return ARM64_CSEL;
}

static void add_choices(Selector *s, Draft *draft, Ref node) {
    Pair pair = pair_of(s, node);
    Arm64Select op = absorb_in_select(s, &pair.right);
    if (op == ARM64_CSEL && (op = absorb_in_select(s, &pair.left)) != ARM64_CSEL) {
        pair = swapped(pair);
        draft->instruction.condition = condition_negate(draft->instruction.condition);
    }
    bool is_float = graph_rep(s->graph, node) == REP_FLOAT64;
    draft_input(draft, operand_immediate(op));
    draft_input(draft, is_float ? in_register(s, pair.left) : register_or_zero(s, pair.left, 8));
    draft_input(draft, is_float ? in_register(s, pair.right) : register_or_zero(s, pair.right, 8));
}

typedef struct {
    Selector *s;
    const Continuation *continuation;
} Test;

static bool jumps(const Test *t) {
    return t->continuation->mode == FLAGS_BRANCH || t->continuation->mode == FLAGS_DEOPTIMIZE;
}

static void emit_test(const Test *t, Draft draft, Condition condition) {
    selector_continue(t->s, &draft, t->continuation, condition);
    if (t->continuation->mode == FLAGS_SELECT)
        add_choices(t->s, &draft, t->continuation->node);
    if (!jumps(t))
        draft_output(&draft, selector_define(t->s, t->continuation->node, POLICY_REGISTER, 0));
    selector_emit(t->s, &draft);
}

static void select_bit_test(const Test *t, Ref value, int bit, Condition condition) {
    Modified x = as_shifted(t->s, value, ARM64_ASR);
    if (x.modifier != ARM64_LSL && x.amount + bit < 32) { // (x >> k) & 1 is bit k of x
        value = x.ref;
        bit += x.amount;
    }
    Draft draft = draft_of(OP_ARM64_TEST_BIT, 8, bit);
    draft_input(&draft, narrow_register(t->s, value, bit < 32 ? 4 : 8));
    emit_test(t, draft, condition);
}

// The one bit that a covered `x & mask` keeps, or 0.
static uint64_t only_bit(const Selector *s, Ref ref, int size) {
    uint64_t mask;
    return covers(s, ref, size == 4 ? IR_I32And : IR_WordAnd) &&
                   selector_constant(s, pair_of(s, ref).right, &mask) && !(mask & (mask - 1))
               ? mask
               : 0;
}

// For CONDITION_EQUAL or CONDITION_NEGATIVE, or the negation of one. These read only the Z and N
// flags, so an operation may set them by its wrapped result. CONDITION_LESS would read V too.
static void select_zero_test(const Test *t, Ref ref, int size, Condition condition) {
    Selector *s = t->s;
    bool by_sign = condition >= CONDITION_NEGATIVE;
    if (jumps(t) && !by_sign && only_bit(s, ref, size)) {
        select_bit_test(t, pair_of(s, ref).left, __builtin_ctzll(only_bit(s, ref, size)),
                        condition);
    } else if (covers(s, ref, size == 4 ? IR_I32And : IR_WordAnd)) {
        emit_test(t, draft_logical(s, OP_ARM64_TEST, ARM64_ANDS, size, pair_of(s, ref)), condition);
    } else if (size == 4 && (covers(s, ref, IR_I32Add) || covers(s, ref, IR_I32Sub))) {
        Arm64Arithmetic op = selector_op(s, ref) == IR_I32Add ? ARM64_ADDS : ARM64_SUBS;
        emit_test(t, draft_arithmetic(s, OP_ARM64_COMPARE, op, 4, pair_of(s, ref)), condition);
    } else if (jumps(t) && by_sign) {
        select_bit_test(t, ref, 31,
                        condition == CONDITION_NEGATIVE ? CONDITION_NOT_EQUAL : CONDITION_EQUAL);
    } else {
        Draft draft = draft_of(jumps(t) ? OP_ARM64_TEST_ZERO : OP_ARM64_COMPARE, size, ARM64_SUBS);
        draft_input(&draft, narrow_register(s, ref, size));
        add_plain(&draft, operand_immediate(0));
        emit_test(t, draft, condition);
    }
}

// What a comparison with `value` asks of the sign or of being zero, if that is all that it asks.
static bool as_zero_test(Condition *condition, int32_t value) {
    static const struct {
        Condition given;
        int32_t value;
        Condition same;
    } rules[] = {
        {CONDITION_EQUAL, 0, CONDITION_EQUAL},          {CONDITION_BELOW_EQUAL, 0, CONDITION_EQUAL},
        {CONDITION_BELOW, 1, CONDITION_EQUAL},          {CONDITION_LESS, 0, CONDITION_NEGATIVE},
        {CONDITION_LESS_EQUAL, -1, CONDITION_NEGATIVE},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].given == (*condition & ~1U) && rules[i].value == value) {
            *condition = rules[i].same ^ (*condition & 1);
            return true;
        }
    }
    return false;
}

static void select_compare(const Test *t, Ref ref, int size, Condition condition) {
    Selector *s = t->s;
    Pair pair = pair_of(s, ref);
    int32_t value;
    uint64_t bits;
    if (is_better_swapped(s, pair)) {
        pair = swapped(pair);
        condition = condition_commute(condition);
    }
    if (as_immediate(s, pair.right, size, &value) && as_zero_test(&condition, value))
        select_zero_test(t, pair.left, size, condition);
    else if (condition == CONDITION_EQUAL && selector_constant(s, pair.right, &bits) &&
             only_bit(s, pair.left, size) == bits) // (x & bit) == bit
        select_zero_test(t, pair.left, size, CONDITION_NOT_EQUAL);
    else
        emit_test(t, draft_arithmetic(s, OP_ARM64_COMPARE, ARM64_SUBS, size, pair), condition);
}

// After fcmp, the signed "greater" conditions fail on NaN as the floating-point "less" ones do.
static void select_float_compare(const Test *t, Ref ref, Condition condition) {
    Pair pair = pair_of(t->s, ref);
    if (is_zero(t->s, pair.left) && condition != CONDITION_FLOAT_EQUAL) {
        pair = swapped(pair);
        condition = condition == CONDITION_FLOAT_LESS ? CONDITION_GREATER : CONDITION_GREATER_EQUAL;
    }
    Draft draft = draft_of(OP_ARM64_FLOAT_COMPARE, 8, 0);
    draft_input(&draft, in_register(t->s, pair.left));
    draft_input(&draft,
                is_zero(t->s, pair.right) ? operand_immediate(0) : in_register(t->s, pair.right));
    emit_test(t, draft, condition);
}

static void select_tag_test(const Test *t, Ref ref, int opcode, int tag, Condition condition) {
    Draft draft = draft_of(opcode, 8, opcode == OP_ARM64_TEST ? ARM64_ANDS : ARM64_SUBS);
    draft_input(&draft, in_register(t->s, selector_input(t->s, ref, 0)));
    add_plain(&draft, operand_register(tag));
    emit_test(t, draft, condition);
}

void target_select_test(Selector *s, Ref ref, Continuation *continuation) {
    const Test *t = &(Test){s, continuation};
    while (selector_op(s, ref) == IR_I32Equal && is_zero(s, selector_input(s, ref, 1))) {
        continuation->is_negated ^= true;
        ref = selector_input(s, ref, 0);
    }
    switch (selector_op(s, ref)) {
    case IR_I32Equal: select_compare(t, ref, 4, CONDITION_EQUAL); break;
    case IR_I32Less: select_compare(t, ref, 4, CONDITION_LESS); break;
    case IR_I32LessEqual: select_compare(t, ref, 4, CONDITION_LESS_EQUAL); break;
    case IR_U32Less: select_compare(t, ref, 4, CONDITION_BELOW); break;
    case IR_U32LessEqual: select_compare(t, ref, 4, CONDITION_BELOW_EQUAL); break;
    case IR_WordEqual: select_compare(t, ref, 8, CONDITION_EQUAL); break;
    case IR_WordBelow: select_compare(t, ref, 8, CONDITION_BELOW); break;
    case IR_F64Equal: select_float_compare(t, ref, CONDITION_FLOAT_EQUAL); break;
    case IR_F64Less: select_float_compare(t, ref, CONDITION_FLOAT_LESS); break;
    case IR_F64LessEqual: select_float_compare(t, ref, CONDITION_FLOAT_LESS_EQUAL); break;
    case IR_IsInt32:
        select_tag_test(t, ref, OP_ARM64_COMPARE, TAG_REGISTER, CONDITION_ABOVE_EQUAL);
        break;
    case IR_IsNumber:
        select_tag_test(t, ref, OP_ARM64_TEST, TAG_REGISTER, CONDITION_NOT_EQUAL);
        break;
    case IR_IsCell:
        select_tag_test(t, ref, OP_ARM64_TEST, NOT_CELL_REGISTER, CONDITION_EQUAL);
        break;
    default: select_zero_test(t, ref, 4, CONDITION_NOT_EQUAL);
    }
}

static void select_on_pair(Selector *s, Ref ref, Pair pair) {
    switch (selector_op(s, ref)) {
    case IR_CheckedI32Add: select_checked_arithmetic(s, ARM64_ADDS, pair); break;
    case IR_CheckedI32Sub: select_checked_arithmetic(s, ARM64_SUBS, pair); break;
    case IR_CheckedI32Mul: select_checked_multiply(s, pair); break;
    case IR_U32Quotient: select_binary(s, OP_ARM64_REGISTERS, ARM64_UDIV); break;
    case IR_I32Quotient: select_binary(s, OP_ARM64_REGISTERS, ARM64_SDIV); break;
    case IR_I32Mod: select_binary(s, OP_ARM64_REMAINDER, ARM64_SDIV); break;

    case IR_I32Add: select_add(s, pair); break;
    case IR_I32Sub: select_subtract(s, pair); break;
    case IR_I32Mul: select_multiply(s, pair); break;
    case IR_I32MulHigh: select_binary(s, OP_ARM64_MULTIPLY_HIGH, ARM64_SMULL); break;
    case IR_I32And: select_and(s, pair); break;
    case IR_I32Or: select_logical(s, ARM64_ORR, 4, pair); break;
    case IR_I32Xor: select_xor(s, pair); break;
    case IR_I32Shl: select_shift(s, ARM64_LSL, pair); break;
    case IR_I32Sar: select_shift(s, ARM64_ASR, pair); break;
    case IR_I32Shr: select_shift(s, ARM64_LSR, pair); break;
    case IR_I32Ror: select_shift(s, ARM64_ROR, pair); break;
    case IR_WordAdd: select_arithmetic(s, ARM64_ADD, 8, pair); break;
    case IR_WordAnd: select_logical(s, ARM64_AND, 8, pair); break;
    case IR_WordOr: select_logical(s, ARM64_ORR, 8, pair); break;

    // Not a + x * y  =>  fmadd: that rounds once, and JavaScript twice.
    case IR_F64Add: select_binary(s, OP_ARM64_REGISTERS, ARM64_FADD); break;
    case IR_F64Sub: select_binary(s, OP_ARM64_REGISTERS, ARM64_FSUB); break;
    case IR_F64Mul: select_binary(s, OP_ARM64_REGISTERS, ARM64_FMUL); break;
    case IR_F64Div: select_binary(s, OP_ARM64_REGISTERS, ARM64_FDIV); break;
    case IR_F64Min: select_binary(s, OP_ARM64_REGISTERS, ARM64_FMIN); break;
    case IR_F64Max: select_binary(s, OP_ARM64_REGISTERS, ARM64_FMAX); break;
    default: UNREACHABLE();
    }
}

void target_select(Selector *s, Ref ref) {
    Ref input = selector_input(s, ref, 0);
    switch (selector_op(s, ref)) {
    case IR_Load: select_load(s, ref, loaded_type(s, ref)); break;
    case IR_Store: select_store(s, ref); break;
    case IR_WriteBarrier: select_write_barrier(s, ref); break;
    case IR_Allocate: select_allocate(s, ref); break;

    case IR_CheckedUnboxInt32: select_conversion(s, OP_ARM64_UNBOX_INT32, 0); break;
    case IR_CheckedUnboxTruncate: select_conversion(s, OP_ARM64_UNBOX_TRUNCATE, 0); break;
    case IR_CheckedF64ToI32: select_conversion(s, OP_ARM64_EXACT_INT32, 0); break;
    case IR_BoxInt32: select_box_int32(s, input); break;
    case IR_BoxBit: select_box_bit(s, input); break;
    case IR_BoxDouble: select_conversion(s, OP_ARM64_BOX_DOUBLE, 0); break;
    case IR_BoxNumber: select_conversion(s, OP_ARM64_BOX_NUMBER, 0); break;
    case IR_UnboxNumber: select_unbox_number(s, input); break;
    case IR_WordToI32: select_low_half(s, input); break;
    case IR_I32ToF64: select_unary(s, ARM64_SCVTF, 4, input); break;
    case IR_U32ToF64: select_unary(s, ARM64_UCVTF, 4, input); break;
    case IR_F64Truncate: select_conversion(s, OP_ARM64_TRUNCATE, 0); break;
    case IR_F64Bits: select_unary(s, ARM64_FMOV_TO_BITS, 8, input); break;

    case IR_I32Clz: select_unary(s, ARM64_CLZ, 4, input); break;
    case IR_F64Negate: select_unary(s, ARM64_FNEG, 8, input); break;
    case IR_F64Abs: select_unary(s, ARM64_FABS, 8, input); break;
    case IR_F64Sqrt: select_unary(s, ARM64_FSQRT, 8, input); break;
    case IR_F64Fround: select_conversion(s, OP_ARM64_FROUND, 0); break;
    case IR_F64Floor: select_unary(s, ARM64_FRINTM, 8, input); break;
    case IR_F64Ceil: select_unary(s, ARM64_FRINTP, 8, input); break;
    case IR_F64RoundToZero: select_unary(s, ARM64_FRINTZ, 8, input); break;
    case IR_F64RoundTiesAway: select_unary(s, ARM64_FRINTA, 8, input); break;
    case IR_F64Canonical: select_conversion(s, OP_ARM64_CANONICAL, 0); break;
    default: select_on_pair(s, ref, pair_of(s, ref));
    }
}
