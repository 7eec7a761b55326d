// arm64_encoder.c: the bits of A64 instructions, and the long forms of those that may not reach.
#include "asm/arm64_encoder.h"

#include "base/os.h"

uint32_t arm64_detect_features(void) {
    enum { HAS_JSCVT = 1 << 13 }; // HWCAP_JSCVT, in Linux's arch/arm64/include/uapi/asm/hwcap.h
    return os_hardware_capabilities() & HAS_JSCVT ? ARM64_JSCVT : 0;
}

#define X(name, mnemonic, operands, bits) {bits, operands},
static const struct {
    uint32_t bits;
    char operands[5];
} register_ops[] = {ARM64_REGISTER_OPS(X)};
#undef X

#define X(name, mnemonic, reg, shift, bits) {bits, shift},
static const struct {
    uint32_t bits;
    uint8_t shift;
} accesses[] = {ARM64_ACCESS_OPS(X)};
#undef X

// Fields

static uint32_t wide(int size) { return size == 8 ? 1U << 31 : 0; }

static uint32_t or_zero(int reg) {
    ASSERT(reg >= 0 && reg <= ARM64_ZR);
    return reg;
}

static uint32_t or_stack(int reg) {
    ASSERT((reg >= 0 && reg < ARM64_ZR) || reg == ARM64_SP);
    return reg & 31;
}

static uint32_t three(int to, int left, int right) {
    return or_zero(right) << 16 | or_zero(left) << 5 | or_zero(to);
}

static bool fits_signed(int64_t value, int bits) {
    return value >= -((int64_t)1 << (bits - 1)) && value < (int64_t)1 << (bits - 1);
}

static uint32_t signed_field(int64_t value, int bits) {
    ASSERT(fits_signed(value, bits));
    return (uint32_t)value & ((1U << bits) - 1);
}

// Immediates

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

bool arm64_is_arithmetic_immediate(int64_t value) {
    return !(magnitude(value) & ~0xFFFULL) || !(magnitude(value) & ~0xFFF000ULL);
}

static uint64_t rotate_right(uint64_t value, int count) {
    return value >> (count & 63) | value << (-count & 63);
}

// The fields N, immr and imms, or -1. Rotated so that a run of ones starts at bit 0, the value has
// that run at the bottom of its lowest element and a run of zeros at the top of its highest one.
// Their lengths add up to the size of an element, if the value repeats at that distance.
static int logical_fields(uint64_t value, int size) {
    if (size == 4)
        value = (uint32_t)value * 0x100000001ULL;
    if (value == 0 || value == UINT64_MAX)
        return -1;
    int start = __builtin_ctzll(value & ~rotate_right(value, 63));
    uint64_t aligned = rotate_right(value, start);
    int ones = __builtin_ctzll(~aligned), element = ones + __builtin_clzll(aligned);
    if (rotate_right(value, element) != value)
        return -1;
    return (element == 64) << 12 | (-start & (element - 1)) << 6 |
           ((-2 * element | (ones - 1)) & 63);
}

bool arm64_is_logical_immediate(uint64_t value, int size) {
    return logical_fields(value, size) >= 0;
}

bool arm64_is_float_immediate(uint64_t bits) {
    uint32_t exponent_top = bits >> 54 & 0x1FF;
    return !(bits << 16) && (exponent_top == 0x100 || exponent_top == 0xFF);
}

static bool is_scaled_offset(Arm64Access op, int64_t offset) {
    return !(offset & ~((int64_t)0xFFF << accesses[op].shift));
}

bool arm64_is_offset(Arm64Access op, int64_t offset) {
    return is_scaled_offset(op, offset) || fits_signed(offset, 9);
}

bool arm64_is_pair_offset(Arm64Access op, int64_t offset) {
    int shift = accesses[op].shift;
    return !(offset & ((1 << shift) - 1)) && fits_signed(offset >> shift, 7);
}

// Data processing

static uint32_t register_op(Arm64RegisterOp op, int size, size_t operand_count) {
    const char *operands = register_ops[op].operands;
    ASSERT(strlen(operands) == operand_count);
    return register_ops[op].bits | (operands[0] == 'r' || operands[1] == 'r' ? wide(size) : 0);
}

void arm64_unary(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int from) {
    arm64_word(a, register_op(op, size, 2) | three(to, from, 0));
}

void arm64_binary(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int left, int right) {
    arm64_word(a, register_op(op, size, 3) | three(to, left, right));
}

void arm64_multiply_add(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int left,
                        int right, int addend) {
    arm64_word(a, register_op(op, size, 4) | or_zero(addend) << 10 | three(to, left, right));
}

static uint32_t shifted_register(int size, int to, int left, Arm64Operand right) {
    ASSERT(right.modifier <= ARM64_ROR && right.amount < size * 8);
    return right.modifier << 22 | right.amount << 10 | three(to, left, right.reg);
}

// Adding a negative sets the same flags as subtracting its magnitude.
void arm64_arithmetic(Arm64Assembler *a, Arm64Arithmetic op, int size, int to, int left,
                      Arm64Operand right) {
    bool sets_flags = op == ARM64_ADDS || op == ARM64_SUBS;
    if (right.is_immediate && right.value < 0)
        op ^= ARM64_NEGATES;
    // Only the extended form can name the stack pointer.
    if (right.modifier == ARM64_LSL && (to == ARM64_SP || left == ARM64_SP))
        right.modifier = size == 8 ? ARM64_UXTX : ARM64_UXTW;
    uint32_t word = wide(size) | op << 29;
    if (!right.is_immediate && right.modifier < ARM64_UXTB) {
        ASSERT(right.modifier != ARM64_ROR);
        arm64_word(a, word | 0x0B000000 | shifted_register(size, to, left, right));
        return;
    }
    word |= or_stack(left) << 5 | (sets_flags ? or_zero(to) : or_stack(to));
    if (right.is_immediate) {
        uint32_t value = magnitude(right.value);
        ASSERT(arm64_is_arithmetic_immediate(right.value));
        arm64_word(a, word | 0x11000000 | (value > 0xFFF ? 1 << 22 | value >> 2 : value << 10));
    } else {
        ASSERT(right.amount <= 4);
        arm64_word(a, word | 0x0B200000 | or_zero(right.reg) << 16 | (right.modifier & 7) << 13 |
                          right.amount << 10);
    }
}

void arm64_logical(Arm64Assembler *a, Arm64Logical op, int size, int to, int left,
                   Arm64Operand right) {
    uint32_t word = wide(size) | (op >> 1) << 29, inverts = op & ARM64_INVERTS;
    if (!right.is_immediate) {
        arm64_word(a, word | 0x0A000000 | inverts << 21 | shifted_register(size, to, left, right));
        return;
    }
    int fields = logical_fields(inverts ? ~right.value : right.value, size);
    ASSERT(fields >= 0);
    arm64_word(a, word | 0x12000000 | fields << 10 | or_zero(left) << 5 |
                      (op >= ARM64_ANDS ? or_zero(to) : or_stack(to)));
}

void arm64_move(Arm64Assembler *a, int size, int to, int from) {
    if (to == ARM64_SP || from == ARM64_SP)
        arm64_arithmetic(a, ARM64_ADD, size, to, from, arm64_immediate(0));
    else
        arm64_logical(a, ARM64_ORR, size, to, ARM64_ZR, arm64_register(from));
}

void arm64_move_wide(Arm64Assembler *a, Arm64MoveWide op, int size, int to, uint16_t value,
                     int shift) {
    ASSERT(shift % 16 == 0 && shift < size * 8);
    arm64_word(a, wide(size) | op << 29 | 0x12800000 | shift / 16 << 21 | value << 5 | or_zero(to));
}

// Bit fields and rotations repeat the size in bit 22.
static uint32_t doubly_wide(int size) { return wide(size) | wide(size) >> 9; }

void arm64_field(Arm64Assembler *a, Arm64Field op, int size, int to, int from, int lowest,
                 int width) {
    ASSERT(lowest >= 0 && width > 0 && lowest + width <= size * 8);
    bool inserts = op & 1;
    uint32_t rotation = inserts ? -lowest & (size * 8 - 1) : lowest;
    uint32_t highest = inserts ? width - 1 : lowest + width - 1;
    arm64_word(a, doubly_wide(size) | (op >> 1) << 29 | 0x13000000 | rotation << 16 |
                      highest << 10 | three(to, from, 0));
}

void arm64_shift(Arm64Assembler *a, Arm64Modifier shift, int size, int to, int from, int count) {
    static const uint8_t fields[] = {ARM64_UBFIZ, ARM64_UBFX, ARM64_SBFX};
    ASSERT(shift <= ARM64_ROR && count >= 0 && count < size * 8);
    if (shift == ARM64_ROR)
        arm64_word(a, doubly_wide(size) | 0x13800000 | count << 10 | three(to, from, from));
    else
        arm64_field(a, fields[shift], size, to, from, count, size * 8 - count);
}

void arm64_select(Arm64Assembler *a, Arm64Select op, int size, int to, int if_true, int if_false,
                  Arm64Condition condition) {
    arm64_word(a, wide(size) | (op >> 1) << 30 | 0x1A800000 | condition << 12 | (op & 1) << 10 |
                      three(to, if_true, if_false));
}

void arm64_set(Arm64Assembler *a, int to, Arm64Condition condition) {
    arm64_select(a, ARM64_CSINC, 4, to, ARM64_ZR, ARM64_ZR, condition ^ 1);
}

void arm64_float_compare(Arm64Assembler *a, int left, int right) {
    arm64_word(a, 0x1E602000 | three(0, left, right));
}

void arm64_float_compare_zero(Arm64Assembler *a, int left) {
    arm64_word(a, 0x1E602008 | three(0, left, 0));
}

void arm64_float_select(Arm64Assembler *a, int to, int if_true, int if_false,
                        Arm64Condition condition) {
    arm64_word(a, 0x1E600C00 | condition << 12 | three(to, if_true, if_false));
}

// Memory

static uint32_t access_word(Arm64Access op, int reg, Arm64Address address) {
    int shift = accesses[op].shift;
    uint32_t word = accesses[op].bits | or_stack(address.base) << 5 | or_zero(reg);
    if (address.mode == ARM64_INDEXED) {
        uint32_t option = (address.modifier == ARM64_LSL ? ARM64_UXTX : address.modifier) & 7;
        ASSERT((option & 2) && (!address.shift || address.shift == shift));
        return word | 0x00200800 | or_zero(address.index) << 16 | option << 13 |
               (address.shift != 0) << 12;
    }
    if (address.mode == ARM64_OFFSET && is_scaled_offset(op, address.offset))
        return word | 0x01000000 | address.offset >> shift << 10;
    static const uint32_t modes[] = {[ARM64_POST_INDEX] = 0x400, [ARM64_PRE_INDEX] = 0xC00};
    return word | signed_field(address.offset, 9) << 12 | modes[address.mode];
}

// A pair and a literal state their size and register bank in the same way.
static uint32_t size_and_bank(Arm64Access op) {
    return (uint32_t)(accesses[op].shift - 2) << 30 | (accesses[op].bits & 1 << 26);
}

void arm64_vector(Arm64Assembler *a, Arm64VectorOp op, int shift, int to, int left, int right) {
    enum { INTEGERS, BITS, FLOATS, LEFT, RIGHT, LANE, ROTATION };
#define X(name, mnemonic, form, bits) {form, bits},
    static const struct { uint32_t form, bits; } rows[] = {{0}, ARM64_VECTOR_OPS(X)};
#undef X
    ASSERT(op != ARM64_NO_VECTOR_OP);
    uint32_t word = rows[op].bits | left << 5 | to, lane_bits = 8U << shift;
    switch (rows[op].form) {
    case INTEGERS: word |= shift << 22 | right << 16; break;
    case BITS: word |= right << 16; break;
    case FLOATS: word |= (shift == 3) << 22 | right << 16; break;
    case LEFT: word |= (lane_bits + right) << 16; break;
    case RIGHT: word |= (2 * lane_bits - right) << 16; break;
    case LANE: word |= (2 * right + 1) << shift << 16; break;
    default: word |= left << 16 | right << 11;
    }
    arm64_word(a, word);
}

void arm64_access_pair(Arm64Assembler *a, Arm64Access op, int first, int second,
                       Arm64Address address) {
    static const uint32_t modes[] = {
        [ARM64_POST_INDEX] = 1, [ARM64_OFFSET] = 2, [ARM64_PRE_INDEX] = 3};
    ASSERT(op >= ARM64_STR_W && op != ARM64_LDRSW && address.mode != ARM64_INDEXED);
    ASSERT(arm64_is_pair_offset(op, address.offset));
    uint32_t kind = op == ARM64_STR_X || op == ARM64_LDR_X ? wide(8) : size_and_bank(op);
    arm64_word(a, kind | 0x28000000 | modes[address.mode] << 23 | (accesses[op].bits & 1 << 22) |
                      signed_field(address.offset >> accesses[op].shift, 7) << 15 |
                      or_zero(second) << 10 | or_stack(address.base) << 5 | or_zero(first));
}

// Control

void arm64_jump_register(Arm64Assembler *a, int reg) { arm64_word(a, 0xD61F0000 | reg << 5); }
void arm64_call_register(Arm64Assembler *a, int reg) { arm64_word(a, 0xD63F0000 | reg << 5); }
void arm64_return(Arm64Assembler *a) { arm64_word(a, 0xD65F03C0); }

// Patches. In most, `operand` is the short form without its distance.

typedef enum {
    PATCH_PADDING,
    PATCH_JUMP,        // 26 bits of distance, in words
    PATCH_CONDITIONAL, // 19 bits; `detail` is the bit that negates it
    PATCH_ON_BIT,      // 14 bits; likewise
    PATCH_ADDRESS,     // 21 bits, in bytes
    PATCH_LITERAL,     // 19 bits; `detail` is the Arm64Access
    PATCH_TABLE_ENTRY, // `operand` is the table's label
} PatchKind;

#define JUMP 0x14000000U
#define ADR 0x10000000U
#define ADRP 0x90000000U
#define NOP 0xD503201FU

static int distance_bits(const Patch *patch) { return patch->kind == PATCH_ON_BIT ? 14 : 19; }

static int64_t distance_of(const CodeBuffer *buffer, const Patch *patch) {
    return (int64_t)code_buffer_position(buffer, patch->label) - patch->position;
}

static uint32_t measure_patch(const CodeBuffer *buffer, const Patch *patch) {
    if (patch->kind == PATCH_PADDING || patch->kind == PATCH_JUMP ||
        patch->kind == PATCH_TABLE_ENTRY)
        return patch->size;
    return fits_signed(distance_of(buffer, patch) >> 2, distance_bits(patch)) ? 4 : 8;
}

static uint32_t address_field(int64_t distance) {
    return (uint32_t)(distance & 3) << 29 | signed_field(distance >> 2, 19) << 5;
}

static uint32_t short_form(const CodeBuffer *buffer, const Patch *patch) {
    int64_t distance = distance_of(buffer, patch);
    switch (patch->kind) {
    case PATCH_JUMP: return patch->operand | signed_field(distance >> 2, 26);
    case PATCH_ADDRESS: return patch->operand | address_field(distance);
    case PATCH_TABLE_ENTRY:
        return code_buffer_position(buffer, patch->label) -
               code_buffer_position(buffer, patch->operand);
    default: return patch->operand | signed_field(distance >> 2, distance_bits(patch)) << 5;
    }
}

// A far branch is its opposite, over a jump. A far address is its page, then its place there.
static void long_form(const CodeBuffer *buffer, const Patch *patch, uintptr_t here,
                      uint32_t words[2]) {
    int64_t distance = distance_of(buffer, patch);
    if (patch->kind == PATCH_CONDITIONAL || patch->kind == PATCH_ON_BIT) {
        words[0] = (patch->operand ^ 1U << patch->detail) | 2 << 5;
        words[1] = JUMP | signed_field((distance >> 2) - 1, 26);
        return;
    }
    uintptr_t there = here + distance;
    int reg = patch->operand & 31;
    int page = patch->kind == PATCH_ADDRESS || patch->detail == ARM64_LDR_X ? reg : ARM64_IP0;
    words[0] = ADRP | address_field((int64_t)(there >> 12) - (int64_t)(here >> 12)) | page;
    words[1] = patch->kind == PATCH_ADDRESS
                   ? 0x91000000 | (there & 0xFFF) << 10 | three(reg, reg, 0)
                   : access_word(patch->detail, reg, arm64_memory(page, there & 0xFFF));
}

static void write_patch(const CodeBuffer *buffer, const Patch *patch, uint8_t *out,
                        uintptr_t address) {
    uint32_t words[2] = {NOP, NOP};
    if (patch->kind != PATCH_PADDING && patch->size == 4)
        words[0] = short_form(buffer, patch);
    else if (patch->kind != PATCH_PADDING)
        long_form(buffer, patch, address + patch->position, words);
    for (uint32_t i = 0; i < patch->size; i++)
        out[i] = words[i / 4 % 2] >> i % 4 * 8;
}

void arm64_init(Arm64Assembler *a, Arena *arena, uint32_t features) {
    static const PatchFormat format = {measure_patch, write_patch, PATCH_PADDING};
    code_buffer_init(&a->buffer, arena, &format);
    a->features = features;
}

static void refer(Arm64Assembler *a, PatchKind kind, int detail, uint32_t operand, Label label) {
    code_buffer_patch(
        &a->buffer,
        (Patch){.label = label, .kind = kind, .size = 4, .detail = detail, .operand = operand});
}

void arm64_jump(Arm64Assembler *a, Label label) { refer(a, PATCH_JUMP, 0, JUMP, label); }

void arm64_call(Arm64Assembler *a, Label label) { refer(a, PATCH_JUMP, 0, 0x94000000, label); }

void arm64_jump_if(Arm64Assembler *a, Arm64Condition condition, Label label) {
    refer(a, PATCH_CONDITIONAL, 0, 0x54000000 | condition, label);
}

void arm64_jump_on_register(Arm64Assembler *a, Arm64Condition condition, int size, int reg,
                            Label label) {
    ASSERT(condition <= ARM64_NE);
    refer(a, PATCH_CONDITIONAL, 24, wide(size) | 0x34000000 | condition << 24 | or_zero(reg),
          label);
}

void arm64_jump_on_bit(Arm64Assembler *a, Arm64Condition condition, int reg, int bit, Label label) {
    ASSERT(condition <= ARM64_NE && bit >= 0 && bit < 64);
    refer(a, PATCH_ON_BIT, 24,
          wide(bit < 32 ? 4 : 8) | 0x36000000 | condition << 24 | (bit & 31) << 19 | or_zero(reg),
          label);
}

void arm64_address_of(Arm64Assembler *a, int to, Label label) {
    refer(a, PATCH_ADDRESS, 0, ADR | or_zero(to), label);
}

void arm64_load_literal(Arm64Assembler *a, Arm64Access op, int to, Label label) {
    ASSERT(op == ARM64_LDR_X || op == ARM64_LDR_D || op == ARM64_LDR_Q);
    refer(a, PATCH_LITERAL, op, size_and_bank(op) | 0x18000000 | or_zero(to), label);
}

void arm64_table_entry(Arm64Assembler *a, Label table, Label label) {
    refer(a, PATCH_TABLE_ENTRY, 0, table, label);
}

// Sequences

static void load_from_pool(Arm64Assembler *a, Arm64Access op, int to, uint64_t value) {
    arm64_load_literal(a, op, to, code_buffer_constant(&a->buffer, &value, sizeof value));
}

static int halfwords_other_than(uint16_t filler, uint64_t value, int size) {
    int count = 0;
    for (int shift = 0; shift < size * 8; shift += 16)
        count += (uint16_t)(value >> shift) != filler;
    return count;
}

// The first halfword that differs from the filler sets all the others to it.
static void move_halfwords(Arm64Assembler *a, int size, int to, uint64_t value, uint16_t filler) {
    Arm64MoveWide op = filler ? ARM64_MOVN : ARM64_MOVZ;
    for (int shift = 0; shift < size * 8; shift += 16) {
        uint16_t half = value >> shift;
        if (half == filler)
            continue;
        arm64_move_wide(a, op, size, to, op == ARM64_MOVN ? ~half : half, shift);
        op = ARM64_MOVK;
    }
    if (op != ARM64_MOVK)
        arm64_move_wide(a, op, size, to, 0, 0);
}

// What would take three instructions or four, as most pointers do, is one load from the pool.
void arm64_move_immediate(Arm64Assembler *a, int to, uint64_t value) {
    int size = value > UINT32_MAX ? 8 : 4;
    int over_zeros = halfwords_other_than(0, value, size);
    int over_ones = halfwords_other_than(0xFFFF, value, size);
    if (MIN(over_zeros, over_ones) > 1 && arm64_is_logical_immediate(value, size))
        arm64_logical(a, ARM64_ORR, size, to, ARM64_ZR, arm64_immediate((int64_t)value));
    else if (MIN(over_zeros, over_ones) > 2)
        load_from_pool(a, ARM64_LDR_X, to, value);
    else
        move_halfwords(a, size, to, value, over_ones < over_zeros ? 0xFFFF : 0);
}

void arm64_move_float_immediate(Arm64Assembler *a, int to, uint64_t bits) {
    if (!bits)
        arm64_word(a, 0x6F00E400 | to); // movi v.2d, which processors know to depend on nothing
    else if (arm64_is_float_immediate(bits))
        arm64_word(a, 0x1E601000 | (bits >> 63 << 7 | (bits >> 48 & 0x7F)) << 13 | to);
    else
        load_from_pool(a, ARM64_LDR_D, to, bits);
}

static Arm64Operand in_scratch(Arm64Assembler *a, int size, int other, int64_t value) {
    ASSERT(other != ARM64_IP0);
    arm64_move_immediate(a, ARM64_IP0, size == 4 ? (uint32_t)value : (uint64_t)value);
    return arm64_register(ARM64_IP0);
}

void arm64_add_immediate(Arm64Assembler *a, int size, int to, int from, int64_t value) {
    if (arm64_is_arithmetic_immediate(value)) {
        arm64_arithmetic(a, ARM64_ADD, size, to, from, arm64_immediate(value));
    } else if (magnitude(value) >> 24) {
        arm64_arithmetic(a, ARM64_ADD, size, to, from, in_scratch(a, size, from, value));
    } else {
        arm64_arithmetic(a, ARM64_ADD, size, to, from, arm64_immediate(value - value % 0x1000));
        arm64_arithmetic(a, ARM64_ADD, size, to, to, arm64_immediate(value % 0x1000));
    }
}

void arm64_compare(Arm64Assembler *a, int size, int left, Arm64Operand right) {
    if (right.is_immediate && !arm64_is_arithmetic_immediate(right.value))
        right = in_scratch(a, size, left, right.value);
    arm64_arithmetic(a, ARM64_SUBS, size, ARM64_ZR, left, right);
}

// Moves into IP0 the part of an address that does not encode.
static Arm64Address reduce_address(Arm64Assembler *a, Arm64Access op, Arm64Address address) {
    if (address.mode == ARM64_INDEXED && arm64_is_offset(op, address.offset)) {
        arm64_arithmetic(a, ARM64_ADD, 8, ARM64_IP0, address.base,
                         arm64_modified(address.index, address.modifier, address.shift));
        return arm64_memory(ARM64_IP0, address.offset);
    }
    int32_t kept = address.offset & 0xFFF;
    if (address.mode == ARM64_INDEXED || !is_scaled_offset(op, kept))
        kept = 0;
    ASSERT(address.mode != ARM64_INDEXED || address.index != ARM64_IP0);
    arm64_add_immediate(a, 8, ARM64_IP0, address.base, (int64_t)address.offset - kept);
    address.base = ARM64_IP0;
    address.offset = kept;
    return address;
}

void arm64_access(Arm64Assembler *a, Arm64Access op, int reg, Arm64Address address) {
    if (address.mode == ARM64_INDEXED
            ? address.offset != 0
            : address.mode == ARM64_OFFSET && !arm64_is_offset(op, address.offset))
        address = reduce_address(a, op, address);
    arm64_word(a, access_word(op, reg, address));
}

// Through IP0, so that a function that checks how it is entered (BTI) takes this for a call.
void arm64_jump_address(Arm64Assembler *a, uintptr_t address) {
    arm64_move_immediate(a, ARM64_IP0, address);
    arm64_jump_register(a, ARM64_IP0);
}

void arm64_call_address(Arm64Assembler *a, uintptr_t address) {
    arm64_move_immediate(a, ARM64_LR, address);
    arm64_call_register(a, ARM64_LR);
}
