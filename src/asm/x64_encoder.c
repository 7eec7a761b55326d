// x64_encoder.c: prefixes, opcodes, ModRM and SIB bytes, and the patches that jumps become.
#include "asm/x64_encoder.h"

#ifdef __x86_64__
#include <cpuid.h>

// The processor may have AVX while the system does not save its registers.
static bool system_saves_avx_state(void) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & 6) == 6;
}

uint32_t x64_detect_features(void) {
    uint32_t eax, ebx, ecx, edx, features = 0;
    __cpuid(1, eax, ebx, ecx, edx);
    if (ecx & bit_SSE4_1)
        features |= X64_SSE41;
    if ((ecx & bit_AVX) && (ecx & bit_OSXSAVE) && system_saves_avx_state())
        features |= X64_AVX;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        features |= (ebx & bit_BMI) && (ebx & bit_BMI2) ? X64_BMI2 : 0;
        features |= (ebx & bit_AVX2) && (features & X64_AVX) ? X64_AVX2 : 0;
    }
    if (__get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (ecx & bit_LZCNT))
        features |= X64_HAS_LZCNT;
    return features;
}
#else
uint32_t x64_detect_features(void) { return 0; }
#endif

// Patches

enum {
    PATCH_PADDING,
    PATCH_JUMP,
    PATCH_JUMP_IF,     // detail: the condition
    PATCH_RELATIVE,    // a 32-bit field; detail: the bytes of the instruction that follow it
    PATCH_TABLE_ENTRY, // operand: the table's label
};

enum { SHORT_JUMP_SIZE = 2 };

static bool fits_int8(int64_t value) { return value == (int8_t)value; }

static int64_t distance_to_label(const CodeBuffer *buffer, const Patch *patch) {
    return (int64_t)code_buffer_position(buffer, patch->label) - (patch->position + patch->size);
}

static uint32_t measure_patch(const CodeBuffer *buffer, const Patch *patch) {
    bool is_jump = patch->kind == PATCH_JUMP || patch->kind == PATCH_JUMP_IF;
    if (!is_jump || patch->size > SHORT_JUMP_SIZE || fits_int8(distance_to_label(buffer, patch)))
        return patch->size;
    return patch->kind == PATCH_JUMP ? 5 : 6;
}

static void write_int32(uint8_t *out, int64_t value) {
    ASSERT(x64_fits_int32(value));
    for (int i = 0; i < 4; i++)
        out[i] = (uint64_t)value >> 8 * i;
}

static void write_padding(uint8_t *out, uint32_t size) {
    static const uint8_t nops[][9] = {
        {0x90},
        {0x66, 0x90},
        {0x0F, 0x1F, 0x00},
        {0x0F, 0x1F, 0x40},
        {0x0F, 0x1F, 0x44},
        {0x66, 0x0F, 0x1F, 0x44},
        {0x0F, 0x1F, 0x80},
        {0x0F, 0x1F, 0x84},
        {0x66, 0x0F, 0x1F, 0x84},
    };
    while (size) {
        uint32_t length = MIN(size, COUNT_OF(nops));
        memcpy(out, nops[length - 1], length);
        out += length;
        size -= length;
    }
}

static void write_jump(const Patch *patch, uint8_t *out, int64_t distance) {
    if (patch->size == SHORT_JUMP_SIZE) {
        out[0] = patch->kind == PATCH_JUMP ? 0xEB : 0x70 | patch->detail;
        out[1] = distance;
        return;
    }
    if (patch->kind == PATCH_JUMP) {
        out[0] = 0xE9;
    } else {
        out[0] = 0x0F;
        out[1] = 0x80 | patch->detail;
    }
    write_int32(out + patch->size - 4, distance);
}

static void write_patch(const CodeBuffer *buffer, const Patch *patch, uint8_t *out,
                        uintptr_t address) {
    switch (patch->kind) {
    case PATCH_PADDING: write_padding(out, patch->size); break;
    case PATCH_JUMP:
    case PATCH_JUMP_IF: write_jump(patch, out, distance_to_label(buffer, patch)); break;
    case PATCH_RELATIVE: {
        int64_t distance = patch->label ? distance_to_label(buffer, patch)
                                        : (int64_t)(patch->operand - address - patch->position - 4);
        write_int32(out, distance - patch->detail);
        break;
    }
    case PATCH_TABLE_ENTRY:
        write_int32(out, (int64_t)code_buffer_position(buffer, patch->label) -
                             code_buffer_position(buffer, patch->operand));
        break;
    default: UNREACHABLE();
    }
}

static const PatchFormat patch_format = {measure_patch, write_patch, PATCH_PADDING};

void x64_init(X64Assembler *a, Arena *arena, uint32_t features, uintptr_t lowest, size_t span) {
    *a = (X64Assembler){.features = features, .lowest = lowest, .highest = lowest + span};
    code_buffer_init(&a->buffer, arena, &patch_format);
}

X64Operand x64_constant(X64Assembler *a, uint64_t bits) {
    return x64_at_label(code_buffer_constant(&a->buffer, &bits, sizeof bits));
}

X64Operand x64_wide_constant(X64Assembler *a, uint64_t bits) {
    uint64_t halves[2] = {bits, 0};
    return x64_at_label(code_buffer_constant(&a->buffer, halves, sizeof halves));
}

bool x64_reaches(const X64Assembler *a, uintptr_t address) {
    return x64_fits_int32((int64_t)(address - a->lowest)) &&
           x64_fits_int32((int64_t)(address - a->highest));
}

// The common form

typedef struct {
    uint8_t prefix; // 0x66, 0xF2, 0xF3 or none
    uint8_t map;    // 1 for 0F, 2 for 0F 38, 3 for 0F 3A
    uint8_t opcode;
    bool wide;
    bool byte_reg, byte_operand; // which registers are named by their low byte
    uint8_t immediate_size;
    int32_t immediate;
    bool is_256_bits;
} Encoding;

static void emit(X64Assembler *a, uint8_t byte) { code_buffer_byte(&a->buffer, byte); }

static bool is_extended(int reg) { return reg != X64_NO_REGISTER && reg >= R8; }

// The R, X and B bits, as they lie in a REX prefix.
static uint8_t extension_bits(int reg, X64Operand operand) {
    return is_extended(reg) << 2 | (operand.is_memory && is_extended(operand.index)) << 1 |
           is_extended(operand.base);
}

static void emit_address(X64Assembler *a, int field, X64Operand memory) {
    enum { USES_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    ASSERT(memory.index != RSP);
    bool has_index = memory.index != X64_NO_REGISTER;
    int scaled_index = has_index ? memory.shift << 6 | (memory.index & 7) << 3 : NO_INDEX << 3;
    if (memory.base == X64_NO_REGISTER) {
        emit(a, field | USES_SIB);
        emit(a, scaled_index | NO_BASE);
        code_buffer_integer(&a->buffer, memory.offset, 4);
        return;
    }
    // The codes of rbp and r13 with no offset, and of rsp and r12, mean something else.
    int base = memory.base & 7;
    int offset_size = !memory.offset && base != NO_BASE ? 0 : fits_int8(memory.offset) ? 1 : 4;
    int mode = MIN(offset_size, 2) << 6;
    if (has_index || base == USES_SIB) {
        emit(a, mode | field | USES_SIB);
        emit(a, scaled_index | base);
    } else {
        emit(a, mode | field | base);
    }
    code_buffer_integer(&a->buffer, memory.offset, offset_size);
}

static void emit_operands(X64Assembler *a, Encoding encoding, int reg, X64Operand operand) {
    int field = (reg & 7) << 3;
    emit(a, encoding.opcode);
    if (!operand.is_memory) {
        emit(a, 0xC0 | field | (operand.base & 7));
    } else if (operand.label) {
        emit(a, field | 5);
        code_buffer_patch(&a->buffer, (Patch){.kind = PATCH_RELATIVE,
                                              .size = 4,
                                              .label = operand.label,
                                              .detail = encoding.immediate_size});
    } else {
        emit_address(a, field, operand);
    }
    code_buffer_integer(&a->buffer, encoding.immediate, encoding.immediate_size);
}

static void emit_legacy(X64Assembler *a, Encoding encoding, int reg, X64Operand operand) {
    if (encoding.prefix)
        emit(a, encoding.prefix);
    uint8_t rex = encoding.wide << 3 | extension_bits(reg, operand);
    // Without a REX prefix, byte registers 4 to 7 are ah, ch, dh and bh.
    bool names_low_byte = (encoding.byte_reg && reg >= RSP) ||
                          (encoding.byte_operand && !operand.is_memory && operand.base >= RSP);
    if (rex || names_low_byte)
        emit(a, 0x40 | rex);
    if (encoding.map)
        emit(a, 0x0F);
    if (encoding.map > 1)
        emit(a, encoding.map == 2 ? 0x38 : 0x3A);
    emit_operands(a, encoding, reg, operand);
}

static void emit_vex(X64Assembler *a, Encoding encoding, int reg, int extra, X64Operand operand) {
    int prefix = encoding.prefix == 0x66   ? 1
                 : encoding.prefix == 0xF3 ? 2
                 : encoding.prefix         ? 3
                                           : 0;
    int extensions = extension_bits(reg, operand);
    int tail = (~extra & 15) << 3 | encoding.is_256_bits << 2 | prefix;
    if (encoding.map == 1 && !encoding.wide && !(extensions & 3)) {
        emit(a, 0xC5);
        emit(a, (~extensions & 4) << 5 | tail);
    } else {
        emit(a, 0xC4);
        emit(a, (~extensions & 7) << 5 | encoding.map);
        emit(a, encoding.wide << 7 | tail);
    }
    emit_operands(a, encoding, reg, operand);
}

// An instruction whose opcode for bytes is one less than for the other sizes.
static Encoding sized(uint8_t opcode, int size) {
    return (Encoding){.prefix = size == 2 ? 0x66 : 0,
                      .opcode = opcode - (size == 1),
                      .wide = size == 8,
                      .byte_reg = size == 1,
                      .byte_operand = size == 1};
}

// An instruction that keeps part of its opcode where a register would be named.
static void emit_group(X64Assembler *a, Encoding encoding, int member, X64Operand operand) {
    encoding.byte_reg = false;
    emit_legacy(a, encoding, member, operand);
}

static Encoding with_immediate(Encoding encoding, int size, int32_t value) {
    encoding.immediate_size = MIN(size, 4);
    encoding.immediate = value;
    return encoding;
}

// An instruction that names its register in the low bits of its last opcode byte.
static void emit_short_prefix(X64Assembler *a, bool wide, int reg) {
    if (wide || is_extended(reg))
        emit(a, 0x40 | wide << 3 | is_extended(reg));
}

// Integers

void x64_integer(X64Assembler *a, X64IntegerOp op, int size, int reg, X64Operand source) {
#define X(name, mnemonic, prefix, map, opcode, from_byte) \
    {prefix, map, opcode, .byte_operand = from_byte},
    static const Encoding encodings[] = {X64_INTEGER_OPS(X)};
#undef X
    ASSERT(size >= 4);
    Encoding encoding = encodings[op];
    encoding.wide = size == 8;
    emit_legacy(a, encoding, reg, source);
}

void x64_store(X64Assembler *a, int size, X64Operand target, int reg) {
    emit_legacy(a, sized(0x89, size), reg, target);
}

void x64_store_immediate(X64Assembler *a, int size, X64Operand target, int32_t value) {
    emit_group(a, with_immediate(sized(0xC7, size), size, value), 0, target);
}

void x64_move_immediate(X64Assembler *a, int reg, uint64_t value) {
    bool wide = value > UINT32_MAX;
    if (wide && x64_fits_int32((int64_t)value)) {
        x64_store_immediate(a, 8, x64_register(reg), (int32_t)value);
        return;
    }
    emit_short_prefix(a, wide, reg);
    emit(a, 0xB8 | (reg & 7));
    code_buffer_integer(&a->buffer, value, wide ? 8 : 4);
}

void x64_arithmetic(X64Assembler *a, X64Arithmetic op, int size, int reg, X64Operand source) {
    emit_legacy(a, sized(op << 3 | 3, size), reg, source);
}

void x64_update(X64Assembler *a, X64Arithmetic op, int size, X64Operand target, int reg) {
    emit_legacy(a, sized(op << 3 | 1, size), reg, target);
}

void x64_arithmetic_immediate(X64Assembler *a, X64Arithmetic op, int size, X64Operand target,
                              int32_t value) {
    if (size > 1 && fits_int8(value))
        emit_group(a, with_immediate(sized(0x83, size), 1, value), op, target);
    else
        emit_group(a, with_immediate(sized(0x81, size), size, value), op, target);
}

void x64_test(X64Assembler *a, int size, X64Operand left, int reg) {
    emit_legacy(a, sized(0x85, size), reg, left);
}

void x64_test_immediate(X64Assembler *a, int size, X64Operand left, int32_t value) {
    emit_group(a, with_immediate(sized(0xF7, size), size, value), 0, left);
}

void x64_multiply_immediate(X64Assembler *a, int size, int reg, X64Operand source, int32_t value) {
    bool small = fits_int8(value);
    emit_legacy(a, with_immediate(sized(small ? 0x6B : 0x69, size), small ? 1 : 4, value), reg,
                source);
}

void x64_unary(X64Assembler *a, X64Unary op, int size, X64Operand operand) {
    emit_group(a, sized(0xF7, size), op, operand);
}

void x64_sign_extend_rax(X64Assembler *a, int size) {
    emit_short_prefix(a, size == 8, RAX);
    emit(a, 0x99);
}

void x64_shift_immediate(X64Assembler *a, X64Shift op, int size, X64Operand target, int count) {
    if (count == 1)
        emit_group(a, sized(0xD1, size), op, target);
    else
        emit_group(a, with_immediate(sized(0xC1, size), 1, count), op, target);
}

void x64_shift_by_cl(X64Assembler *a, X64Shift op, int size, X64Operand target) {
    emit_group(a, sized(0xD3, size), op, target);
}

void x64_shift_by(X64Assembler *a, X64Shift op, int size, int reg, X64Operand source, int count) {
    ASSERT((a->features & X64_BMI2) && op >= X64_SHL);
    uint8_t prefix = op == X64_SHL ? 0x66 : op == X64_SHR ? 0xF2 : 0xF3;
    emit_vex(a, (Encoding){prefix, 2, 0xF7, size == 8}, reg, count, source);
}

void x64_rotate_right(X64Assembler *a, int size, int reg, X64Operand source, int count) {
    ASSERT(a->features & X64_BMI2);
    emit_vex(a, with_immediate((Encoding){0xF2, 3, 0xF0, size == 8}, 1, count), reg, 0, source);
}

void x64_and_not(X64Assembler *a, int size, int reg, int inverted, X64Operand source) {
    ASSERT(a->features & X64_BMI2);
    emit_vex(a, (Encoding){0, 2, 0xF2, size == 8}, reg, inverted, source);
}

void x64_set(X64Assembler *a, X64Condition condition, int reg) {
    Encoding encoding = {.map = 1, .opcode = 0x90 | condition, .byte_operand = true};
    emit_group(a, encoding, 0, x64_register(reg));
}

void x64_move_if(X64Assembler *a, X64Condition condition, int size, int reg, X64Operand source) {
    emit_legacy(a, (Encoding){0, 1, 0x40 | condition, size == 8}, reg, source);
}

void x64_push(X64Assembler *a, X64Operand source) {
    if (source.is_memory) {
        emit_group(a, sized(0xFF, 4), 6, source);
        return;
    }
    emit_short_prefix(a, false, source.base);
    emit(a, 0x50 | (source.base & 7));
}

void x64_pop(X64Assembler *a, X64Operand target) {
    if (target.is_memory) {
        emit_group(a, sized(0x8F, 4), 0, target);
        return;
    }
    emit_short_prefix(a, false, target.base);
    emit(a, 0x58 | (target.base & 7));
}

// Floating point

#define X(name, mnemonic, prefix, map, opcode, sources) {{prefix, map, opcode}, sources},
static const struct {
    Encoding encoding;
    uint8_t sources;
} sse_ops[] = {X64_SSE_OPS(X)};
#undef X

void x64_sse(X64Assembler *a, X64SseOp op, bool wide, int reg, X64Operand operand) {
    ASSERT(sse_ops[op].sources == 1);
    Encoding encoding = sse_ops[op].encoding;
    encoding.wide = wide;
    if (a->features & X64_AVX)
        emit_vex(a, encoding, reg, 0, operand);
    else
        emit_legacy(a, encoding, reg, operand);
}

void x64_sse_binary(X64Assembler *a, X64SseOp op, bool wide, int reg, int first,
                    X64Operand second) {
    ASSERT(sse_ops[op].sources == 2 && (first == reg || (a->features & X64_AVX)));
    Encoding encoding = sse_ops[op].encoding;
    encoding.wide = wide;
    if (a->features & X64_AVX)
        emit_vex(a, encoding, reg, first, second);
    else
        emit_legacy(a, encoding, reg, second);
}

void x64_round(X64Assembler *a, int mode, int reg, int source) {
    ASSERT(a->features & X64_SSE41);
    Encoding encoding = with_immediate(sse_ops[X64_ROUNDSD].encoding, 1, mode);
    if (a->features & X64_AVX)
        emit_vex(a, encoding, reg, source, x64_register(source));
    else
        emit_legacy(a, encoding, reg, x64_register(source));
}

// Vectors

typedef struct {
    bool has_first, has_immediate;
    uint8_t member; // of a group of shifts, whose destination is named where `first` would be
} AvxForm;

void x64_avx(X64Assembler *a, X64AvxOp op, int reg, int first, X64Operand second, int immediate) {
#define UNARY false, false
#define UNARY_IMMEDIATE false, true
#define BINARY true, false
#define BINARY_IMMEDIATE true, true
#define SHIFT(member) false, true, member
#define X(name, mnemonic, prefix, map, opcode, form) {prefix, map, opcode, {form}},
    static const struct {
        uint8_t prefix, map, opcode;
        AvxForm form;
    } rows[] = {{0}, X64_AVX_OPS(X)};
#undef X
    ASSERT(op != X64_NO_AVX_OP && (a->features & X64_AVX2));
    AvxForm form = rows[op].form;
    Encoding encoding = {rows[op].prefix, rows[op].map, rows[op].opcode, .wide = op == X64_VPERMQ,
                         .is_256_bits = true};
    encoding = with_immediate(encoding, form.has_immediate, immediate);
    if (form.member)
        emit_vex(a, encoding, form.member, reg, second);
    else
        emit_vex(a, encoding, reg, form.has_first ? first : 0, second);
}

void x64_clear_upper_halves(X64Assembler *a) { code_buffer_integer(&a->buffer, 0x77F8C5, 3); }

// Control

void x64_jump(X64Assembler *a, Label label) {
    code_buffer_patch(&a->buffer,
                      (Patch){.kind = PATCH_JUMP, .size = SHORT_JUMP_SIZE, .label = label});
}

void x64_jump_if(X64Assembler *a, X64Condition condition, Label label) {
    code_buffer_patch(&a->buffer, (Patch){.kind = PATCH_JUMP_IF,
                                          .size = SHORT_JUMP_SIZE,
                                          .label = label,
                                          .detail = condition});
}

static void emit_relative(X64Assembler *a, uint8_t opcode, Label label, uintptr_t address) {
    emit(a, opcode);
    code_buffer_patch(
        &a->buffer, (Patch){.kind = PATCH_RELATIVE, .size = 4, .label = label, .operand = address});
}

void x64_jump_indirect(X64Assembler *a, X64Operand target) {
    emit_group(a, sized(0xFF, 4), 4, target);
}

void x64_jump_address(X64Assembler *a, uintptr_t address) {
    if (x64_reaches(a, address))
        emit_relative(a, 0xE9, 0, address);
    else
        x64_jump_indirect(a, x64_constant(a, address));
}

void x64_call(X64Assembler *a, Label label) { emit_relative(a, 0xE8, label, 0); }

void x64_call_indirect(X64Assembler *a, X64Operand target) {
    emit_group(a, sized(0xFF, 4), 2, target);
}

void x64_call_address(X64Assembler *a, uintptr_t address) {
    if (x64_reaches(a, address))
        emit_relative(a, 0xE8, 0, address);
    else
        x64_call_indirect(a, x64_constant(a, address));
}

void x64_leave(X64Assembler *a) { emit(a, 0xC9); }

void x64_return(X64Assembler *a) { emit(a, 0xC3); }

void x64_table_entry(X64Assembler *a, Label table, Label label) {
    code_buffer_patch(
        &a->buffer,
        (Patch){.kind = PATCH_TABLE_ENTRY, .size = 4, .label = label, .operand = table});
}
