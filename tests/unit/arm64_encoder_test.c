// arm64_encoder_test.c: what the encoder writes, as Capstone reads it.
#include "asm/arm64_encoder.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <capstone/capstone.h>
#include <cmocka.h>

enum { ORIGIN = 0x10000 };

static Memory memory;
static Arm64Assembler assembler, *const a = &assembler;
static csh capstone;

static const char *const conditions[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                         "vc", "hi", "ls", "ge", "lt", "gt", "le"};
static const char *const modifiers[] = {"lsl",  "lsr",  "asr",  "ror",  [8] = "uxtb", "uxth",
                                        "uxtw", "uxtx", "sxtb", "sxth", "sxtw",       "sxtx"};

static void begin(void) { arm64_init(a, arena_open(&memory), 0); }

// Ends the assembly, and gives up to `most` instructions from `start` on, joined by "; ".
static const char *text_from(Label start, size_t most) {
    static char text[512];
    Label end = code_buffer_label(&a->buffer);
    code_buffer_bind(&a->buffer, end);
    code_buffer_lay_out(&a->buffer);
    uint32_t first = start ? code_buffer_position(&a->buffer, start) : 0;
    size_t size = MIN(most * 4, code_buffer_position(&a->buffer, end) - first), length = 0;
    cs_insn *list;
    assert_int_equal(cs_disasm(capstone, code_buffer_link(&a->buffer, ORIGIN) + first, size,
                               ORIGIN + first, 0, &list),
                     size / 4);
    for (size_t i = 0; i < size / 4; i++)
        length += snprintf(text + length, sizeof text - length, "%s%s%s%s", i ? "; " : "",
                           list[i].mnemonic, *list[i].op_str ? " " : "", list[i].op_str);
    cs_free(list, size / 4);
    arena_close(a->buffer.arena);
    return text;
}

#define EXPECT(emission, ...)                             \
    do {                                                  \
        char expected[256];                               \
        snprintf(expected, sizeof expected, __VA_ARGS__); \
        begin();                                          \
        emission;                                         \
        assert_string_equal(text_from(0, 8), expected);   \
    } while (0)

static char letter(int size) { return size == 8 ? 'x' : 'w'; }

static void expect_register_op(Arm64RegisterOp op, const char *mnemonic, const char *operands,
                               int size, int first) {
    char text[64];
    int regs[4], length = snprintf(text, sizeof text, "%s", mnemonic);
    for (int i = 0; operands[i]; i++) {
        regs[i] = (first + 7 * i) % 29;
        length += snprintf(text + length, sizeof text - length, "%s %c%d", i ? "," : "",
                           operands[i] == 'r' ? letter(size) : operands[i], regs[i]);
    }
    if (strlen(operands) == 2)
        EXPECT(arm64_unary(a, op, size, regs[0], regs[1]), "%s", text);
    else if (strlen(operands) == 3)
        EXPECT(arm64_binary(a, op, size, regs[0], regs[1], regs[2]), "%s", text);
    else
        EXPECT(arm64_multiply_add(a, op, size, regs[0], regs[1], regs[2], regs[3]), "%s", text);
}

static void every_register_op(void **state) {
#define X(name, mnemonic, operands, bits) {mnemonic, operands},
    static const char *const rows[][2] = {ARM64_REGISTER_OPS(X)};
#undef X
    for (size_t op = 0; op < COUNT_OF(rows); op++)
        for (int i = 0; i < 58 && op != ARM64_FJCVTZS; i++)
            expect_register_op(op, rows[op][0], rows[op][1], i % 2 ? 8 : 4, i / 2);
    // Capstone 4 does not know this one. The word is what GNU as makes of `fjcvtzs w5, d17`.
    begin();
    arm64_unary(a, ARM64_FJCVTZS, 4, 5, 17);
    assert_memory_equal(a->buffer.bytes.items, "\x25\x02\x7e\x1e", 4);
    arena_close(a->buffer.arena);
}

static void arithmetic_forms(void **state) {
    static const char *const names[] = {"add", "adds", "sub", "subs"};
    for (int i = 0; i < 8; i++) {
        int op = i / 2, size = i % 2 ? 8 : 4;
        char r = letter(size);
        EXPECT(arm64_arithmetic(a, op, size, 1, 22, arm64_register(13)), "%s %c1, %c22, %c13",
               names[op], r, r, r);
        EXPECT(arm64_arithmetic(a, op, size, 1, 2, arm64_immediate(0xFFF)), "%s %c1, %c2, #0xfff",
               names[op], r, r);
        EXPECT(arm64_arithmetic(a, op, size, 1, 2, arm64_immediate(-0xABC000)),
               "%s %c1, %c2, #0xabc, lsl #12", names[op ^ ARM64_NEGATES], r, r);
        for (int shift = ARM64_LSL; shift <= ARM64_ASR; shift++)
            EXPECT(arm64_arithmetic(a, op, size, 1, 2, arm64_modified(3, shift, size * 8 - 1)),
                   "%s %c1, %c2, %c3, %s #%d", names[op], r, r, r, modifiers[shift], size * 8 - 1);
        for (int extension = ARM64_UXTB; extension <= ARM64_SXTX; extension++)
            EXPECT(arm64_arithmetic(a, op, size, 1, 2, arm64_modified(3, extension, 4)),
                   "%s %c1, %c2, %c3, %s #4", names[op], r, r, extension % 4 == 3 ? r : 'w',
                   modifiers[extension]);
    }
    EXPECT(arm64_arithmetic(a, ARM64_SUB, 4, 1, ARM64_ZR, arm64_register(2)), "neg w1, w2");
    EXPECT(arm64_arithmetic(a, ARM64_SUB, 8, ARM64_SP, ARM64_SP, arm64_register(2)),
           "sub sp, sp, x2");
    EXPECT(arm64_compare(a, 8, ARM64_SP, arm64_register(16)), "cmp sp, x16");
    EXPECT(arm64_compare(a, 4, 3, arm64_immediate(-5)), "cmn w3, #5");
    EXPECT(arm64_compare(a, 4, 3, arm64_immediate(0x1001)), "movz w16, #0x1001; cmp w3, w16");
    EXPECT(arm64_move(a, 8, ARM64_FP, ARM64_SP), "mov x29, sp");
    EXPECT(arm64_move(a, 4, 7, 8), "mov w7, w8");
    EXPECT(arm64_add_immediate(a, 8, ARM64_SP, ARM64_SP, -0x12340),
           "sub sp, sp, #0x12, lsl #12; sub sp, sp, #0x340");
    EXPECT(arm64_add_immediate(a, 8, 1, 2, 0x1000000),
           "movz w16, #0x100, lsl #16; add x1, x2, x16");
}

static void logical_forms(void **state) {
    static const char *const names[] = {"and", "bic", "orr", "orn", "eor", "eon", "ands", "bics"};
    for (int i = 0; i < 16; i++) {
        int op = i / 2, size = i % 2 ? 8 : 4;
        char r = letter(size);
        for (int shift = ARM64_LSL; shift <= ARM64_ROR; shift++)
            EXPECT(arm64_logical(a, op, size, 1, 2, arm64_modified(3, shift, 17)),
                   "%s %c1, %c2, %c3, %s #17", names[op], r, r, r, modifiers[shift]);
        EXPECT(arm64_logical(a, op, size, 1, 2, arm64_immediate(op & ARM64_INVERTS ? ~0xF0 : 0xF0)),
               "%s %c1, %c2, #0xf0", names[op & ~ARM64_INVERTS], r, r);
    }
    EXPECT(arm64_logical(a, ARM64_ANDS, 4, ARM64_ZR, 2, arm64_immediate(0x30)), "tst w2, #0x30");
    EXPECT(arm64_logical(a, ARM64_ORN, 4, 1, ARM64_ZR, arm64_register(2)), "mvn w1, w2");
}

static int compare_words(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) -
           (*(const uint64_t *)left < *(const uint64_t *)right);
}

// By the definition: each run of ones, at each rotation, in each size of element.
static size_t list_logical_immediates(uint64_t *values, int bits) {
    size_t count = 0;
    for (int element = 2; element <= bits; element *= 2) {
        for (int i = element; i < element * element; i++, count++) {
            int ones = i / element, rotation = i % element;
            values[count] = 0;
            for (int bit = 0; bit < bits; bit++)
                values[count] |= (uint64_t)((bit + rotation) % element < ones) << bit;
        }
    }
    qsort(values, count, sizeof *values, compare_words);
    return count;
}

static void check_logical_immediates(int size, size_t expected_count) {
    static uint64_t values[5334];
    uint64_t all = UINT64_MAX >> (64 - size * 8);
    assert_int_equal(list_logical_immediates(values, size * 8), expected_count);
    for (size_t i = 0; i < expected_count; i++) {
        begin();
        arm64_logical(a, ARM64_EOR, size, 1, 2, arm64_immediate((int64_t)values[i]));
        assert_int_equal(strtoull(strchr(text_from(0, 1), '#') + 1, NULL, 0) & all, values[i]);
        for (int bit = 0; bit < size * 8; bit++) {
            uint64_t near = values[i] ^ (uint64_t)1 << bit;
            assert_int_equal(arm64_is_logical_immediate(near, size),
                             bsearch(&near, values, expected_count, sizeof near, compare_words) !=
                                 NULL);
        }
    }
}

static void every_logical_immediate(void **state) {
    check_logical_immediates(8, 5334);
    check_logical_immediates(4, 1302);
}

static void every_float_immediate(void **state) {
    int count = 0;
    for (uint64_t top = 0; top <= 0xFFFF; top++) {
        assert_false(arm64_is_float_immediate(top << 48 | (uint64_t)1 << top % 48));
        if (!arm64_is_float_immediate(top << 48))
            continue;
        EXPECT(arm64_move_float_immediate(a, 9, top << 48), "fmov d9, #%.8f",
               double_from_bits(top << 48));
        count++;
    }
    assert_int_equal(count, 256);
    EXPECT(arm64_move_float_immediate(a, 9, 0), "movi v9.2d, #0000000000000000");
    EXPECT(arm64_move_float_immediate(a, 9, double_to_bits(-0.0)), "ldr d9, #0x10008");
}

static void what_does_not_encode_is_refused(void **state) {
    static const int64_t sums[] = {0x1001, -0x1001, 0x1000000, 0xFFF001, INT32_MIN, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        assert_false(arm64_is_arithmetic_immediate(sums[i]));
    assert_false(arm64_is_offset(ARM64_LDR_X, 32768));
    assert_false(arm64_is_offset(ARM64_LDR_X, 260));
    assert_false(arm64_is_offset(ARM64_LDRB, 4096));
    assert_false(arm64_is_offset(ARM64_LDRB, -257));
    assert_false(arm64_is_pair_offset(ARM64_LDR_X, 512));
    assert_false(arm64_is_pair_offset(ARM64_LDR_X, -520));
    assert_false(arm64_is_pair_offset(ARM64_LDR_X, 4));
}

static void constants_take_the_fewest_instructions(void **state) {
    EXPECT(arm64_move_immediate(a, 1, 0), "movz w1, #0");
    EXPECT(arm64_move_immediate(a, 1, 0xFFFFFFFF), "movn w1, #0");
    EXPECT(arm64_move_immediate(a, 1, 0xFFFF1234), "movn w1, #0xedcb");
    EXPECT(arm64_move_immediate(a, 1, 0x00FFFF00), "orr w1, wzr, #0xffff00");
    EXPECT(arm64_move_immediate(a, 1, 0x12345678), "movz w1, #0x5678; movk w1, #0x1234, lsl #16");
    EXPECT(arm64_move_immediate(a, 1, 0xFFFE000000000055),
           "movz x1, #0x55; movk x1, #0xfffe, lsl #48");
    EXPECT(arm64_move_immediate(a, 1, 0xFFFF1234FFFF5678),
           "movn x1, #0xa987; movk x1, #0x1234, lsl #32");
    EXPECT(arm64_move_immediate(a, 1, 0x123456789ABC), "ldr x1, #0x10008");
}

static void fields_and_conditions(void **state) {
    static const char *const fields[] = {"sbfx", "sbfiz", "bfxil", "bfi", "ubfx", "ubfiz"};
    static const char *const selects[] = {"csel", "csinc", "csinv", "csneg"};
    for (int size = 4; size <= 8; size += 4) {
        char r = letter(size);
        for (int op = 0; op <= ARM64_UBFIZ; op++)
            EXPECT(arm64_field(a, op, size, 1, 2, 5, 7), "%s %c1, %c2, #5, #7", fields[op], r, r);
        for (int shift = ARM64_LSL; shift <= ARM64_ROR; shift++)
            EXPECT(arm64_shift(a, shift, size, 1, 2, size * 8 - 3), "%s %c1, %c2, #0x%x",
                   modifiers[shift], r, r, size * 8 - 3);
        for (int c = 0; c <= ARM64_LE; c++) {
            EXPECT(arm64_select(a, c % 4, size, 1, 2, 3, c), "%s %c1, %c2, %c3, %s", selects[c % 4],
                   r, r, r, conditions[c]);
            EXPECT(arm64_set(a, 4, c), "cset w4, %s", conditions[c]);
            EXPECT(arm64_float_select(a, 1, 2, 31, c), "fcsel d1, d2, d31, %s", conditions[c]);
        }
    }
    EXPECT(arm64_float_compare(a, 1, 31), "fcmp d1, d31");
    EXPECT(arm64_float_compare_zero(a, 7), "fcmp d7, #0.0");
}

static void expect_pairs(Arm64Access op, const char *name, char r, int shift) {
    EXPECT(arm64_access_pair(a, op, 1, 2, arm64_memory(3, 63 << shift)),
           "%.2sp %c1, %c2, [x3, #0x%x]", name, r, r, 63 << shift);
    EXPECT(arm64_access_pair(a, op, 1, 2, arm64_pre_index(ARM64_SP, -(64 << shift))),
           "%.2sp %c1, %c2, [sp, #-0x%x]!", name, r, r, 64 << shift);
    EXPECT(arm64_access_pair(a, op, 1, 2, arm64_post_index(3, 16)), "%.2sp %c1, %c2, [x3], #0x10",
           name, r, r);
}

static void expect_accesses(Arm64Access op, const char *name, char r, int shift) {
    EXPECT(arm64_access(a, op, 1, arm64_memory(ARM64_SP, 0xFFF << shift)), "%s %c1, [sp, #0x%x]",
           name, r, 0xFFF << shift);
    EXPECT(arm64_access(a, op, 1, arm64_memory(2, -256)), "%.2su%s %c1, [x2, #-0x100]", name,
           name + 2, r);
    EXPECT(arm64_access(a, op, 1, arm64_pre_index(2, 255)), "%s %c1, [x2, #0xff]!", name, r);
    EXPECT(arm64_access(a, op, 1, arm64_post_index(2, 16)), "%s %c1, [x2], #0x10", name, r);
    EXPECT(arm64_access(a, op, 1, arm64_indexed(2, 3, ARM64_LSL, 0)), "%s %c1, [x2, x3]", name, r);
    EXPECT(arm64_access(a, op, 1, arm64_indexed(2, 3, ARM64_SXTW, 0)), "%s %c1, [x2, w3, sxtw]",
           name, r);
    if (shift)
        EXPECT(arm64_access(a, op, 1, arm64_indexed(2, 3, ARM64_UXTW, shift)),
               "%s %c1, [x2, w3, uxtw #%d]", name, r, shift);
    EXPECT(arm64_access(a, op, 1, arm64_memory(2, 0x123450)),
           "add x16, x2, #0x123, lsl #12; %s %c1, [x16, #0x450]", name, r);
    if (shift >= 2 && op != ARM64_LDRSW)
        expect_pairs(op, name, r, shift);
}

static void every_access(void **state) {
#define X(name, mnemonic, reg, shift, bits) expect_accesses(ARM64_##name, mnemonic, reg, shift);
    ARM64_ACCESS_OPS(X)
#undef X
    Arm64Address element = arm64_indexed(2, 3, ARM64_UXTW, 3);
    element.offset = 16;
    EXPECT(arm64_access(a, ARM64_LDR_X, 1, element),
           "add x16, x2, w3, uxtw #3; ldr x1, [x16, #0x10]");
    element.offset = -0x1000;
    EXPECT(arm64_access(a, ARM64_LDR_X, 1, element),
           "sub x16, x2, #1, lsl #12; ldr x1, [x16, w3, uxtw #3]");
}

static void fill(uint32_t size) {
    for (uint32_t i = 0; i < size; i += 4)
        arm64_return(a);
}

// `emission` refers to `label`, which lies `gap` bytes after its end, or before its start.
#define EXPECT_REFERENCE(emission, gap, count, expected)                                    \
    do {                                                                                    \
        begin();                                                                            \
        Label label = code_buffer_label(&a->buffer), start = code_buffer_label(&a->buffer); \
        code_buffer_bind(&a->buffer, (gap) < 0 ? label : start);                            \
        if ((gap) >= 0)                                                                     \
            emission;                                                                       \
        fill(abs(gap));                                                                     \
        code_buffer_bind(&a->buffer, (gap) < 0 ? start : label);                            \
        if ((gap) < 0)                                                                      \
            emission;                                                                       \
        assert_string_equal(text_from(start, count), expected);                             \
    } while (0)

static void references_reach_as_far_as_they_must(void **state) {
    enum { KB = 1 << 10, MB = 1 << 20 };
    EXPECT_REFERENCE(arm64_jump(a, label), 2 * MB, 1, "b #0x210004");
    EXPECT_REFERENCE(arm64_call(a, label), -8, 1, "bl #0x10000");
    EXPECT_REFERENCE(arm64_jump_on_bit(a, ARM64_EQ, 1, 13, label), 32 * KB - 8, 1,
                     "tbz w1, #0xd, #0x17ffc");
    EXPECT_REFERENCE(arm64_jump_on_bit(a, ARM64_EQ, 1, 45, label), 32 * KB - 4, 2,
                     "tbnz x1, #0x2d, #0x10008; b #0x18004");
    EXPECT_REFERENCE(arm64_jump_on_bit(a, ARM64_NE, 1, 0, label), -32 * KB, 2,
                     "tbnz w1, #0, #0x10000");
    EXPECT_REFERENCE(arm64_jump_on_bit(a, ARM64_NE, 1, 0, label), -32 * KB - 4, 2,
                     "tbz w1, #0, #0x1800c; b #0x10000");
    EXPECT_REFERENCE(arm64_jump_if(a, ARM64_MI, label), MB - 8, 1, "b.mi #0x10fffc");
    EXPECT_REFERENCE(arm64_jump_if(a, ARM64_MI, label), MB - 4, 2, "b.pl #0x10008; b #0x110004");
    EXPECT_REFERENCE(arm64_jump_on_register(a, ARM64_EQ, 4, 2, label), -MB, 2, "cbz w2, #0x10000");
    EXPECT_REFERENCE(arm64_jump_on_register(a, ARM64_EQ, 8, 2, label), -MB - 4, 2,
                     "cbnz x2, #0x11000c; b #0x10000");
    EXPECT_REFERENCE(arm64_address_of(a, 3, label), 64, 1, "adr x3, #0x10044");
    EXPECT_REFERENCE(arm64_address_of(a, 3, label), MB + 64, 2,
                     "adrp x3, #0x110000; add x3, x3, #0x48");
    EXPECT_REFERENCE(arm64_load_literal(a, ARM64_LDR_Q, 3, label), 12, 1, "ldr q3, #0x10010");
    EXPECT_REFERENCE(arm64_load_literal(a, ARM64_LDR_X, 3, label), MB + 64, 2,
                     "adrp x3, #0x110000; ldr x3, [x3, #0x48]");
    EXPECT_REFERENCE(arm64_load_literal(a, ARM64_LDR_D, 3, label), MB + 64, 2,
                     "adrp x16, #0x110000; ldr d3, [x16, #0x48]");
    EXPECT(arm64_jump_address(a, 0x1234), "movz w16, #0x1234; br x16");
    EXPECT(arm64_call_address(a, 0x1234), "movz w30, #0x1234; blr x30");
    EXPECT((arm64_return(a), code_buffer_align(&a->buffer, 16, 16), arm64_return(a)),
           "ret; nop; nop; nop; ret");
}

static void every_vector_op(void **state) {
#define X(name, mnemonic, form, bits) mnemonic,
    static const char *const mnemonics[] = {NULL, ARM64_VECTOR_OPS(X)};
#undef X
    // A row serves the instructions after the row before, up to `last`.
    static const struct {
        Arm64VectorOp last;
        int shift, right;
        const char *operands;
    } rows[] = {
        {ARM64_V_UMAXP, 2, 31, "v1.4s, v20.4s, v31.4s"},
        {ARM64_V_SMULL, 2, 31, "v1.2d, v20.2s, v31.2s"},
        {ARM64_V_SMULL2, 2, 31, "v1.2d, v20.4s, v31.4s"},
        {ARM64_V_NEG, 2, 0, "v1.4s, v20.4s"},
        {ARM64_V_SQXTN, 2, 0, "v1.2s, v20.2d"},
        {ARM64_V_SQXTN2, 2, 0, "v1.4s, v20.2d"},
        {ARM64_V_BIF, 2, 31, "v1.16b, v20.16b, v31.16b"},
        {ARM64_V_TBL, 0, 31, "v1.16b, {v20.16b}, v31.16b"},
        {ARM64_V_FCMGE, 2, 31, "v1.4s, v20.4s, v31.4s"},
        {ARM64_V_FCVTZS, 3, 0, "v1.2d, v20.2d"},
        {ARM64_V_FCVTL, 3, 0, "v1.2d, v20.2s"},
        {ARM64_V_FCVTL2, 3, 0, "v1.2d, v20.4s"},
        {ARM64_V_FCVTN, 3, 0, "v1.2s, v20.2d"},
        {ARM64_V_FCVTN2, 3, 0, "v1.4s, v20.2d"},
        {ARM64_V_SHL, 2, 5, "v1.4s, v20.4s, #5"},
        {ARM64_V_SSHLL, 2, 5, "v1.2d, v20.2s, #5"},
        {ARM64_V_SSHLL2, 1, 5, "v1.4s, v20.8h, #5"},
        {ARM64_V_USHLL, 0, 5, "v1.8h, v20.8b, #5"},
        {ARM64_V_USHR, 2, 5, "v1.4s, v20.4s, #5"},
        {ARM64_V_SHRN, 0, 4, "v1.8b, v20.8h, #4"},
        {ARM64_V_DUP, 0, 0, "v1.16b, w20"},
        {ARM64_V_DUP_LANE, 3, 1, "v1.2d, v20.d[1]"},
        {ARM64_V_UMOV, 2, 3, "w1, v20.s[3]"},
        {ARM64_V_EXT, 0, 8, "v1.16b, v20.16b, v20.16b, #8"},
    };
    for (size_t op = 1, i = 0; op < COUNT_OF(mnemonics); i += op++ == rows[i].last) {
        assert_true(i < COUNT_OF(rows));
        EXPECT(arm64_vector(a, op, rows[i].shift, 1, 20, rows[i].right), "%s %s", mnemonics[op],
               rows[i].operands);
    }
    EXPECT(arm64_vector(a, ARM64_V_ADD, 1, 1, 20, 31), "add v1.8h, v20.8h, v31.8h");
    EXPECT(arm64_vector(a, ARM64_V_FSUB, 3, 1, 2, 3), "fsub v1.2d, v2.2d, v3.2d");
    EXPECT(arm64_vector(a, ARM64_V_XTN, 0, 1, 2, 0), "xtn v1.8b, v2.8h");
    EXPECT(arm64_vector(a, ARM64_V_SHL, 1, 1, 2, 5), "shl v1.8h, v2.8h, #5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_register_op),
        cmocka_unit_test(arithmetic_forms),
        cmocka_unit_test(logical_forms),
        cmocka_unit_test(every_logical_immediate),
        cmocka_unit_test(every_float_immediate),
        cmocka_unit_test(what_does_not_encode_is_refused),
        cmocka_unit_test(constants_take_the_fewest_instructions),
        cmocka_unit_test(fields_and_conditions),
        cmocka_unit_test(every_access),
        cmocka_unit_test(every_vector_op),
        cmocka_unit_test(references_reach_as_far_as_they_must),
    };
    cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &capstone);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
