// arm64_encoder.h: A64 instructions, as words.
//
// Instructions of one format are rows of a table and share a function. Operands come in the
// assembler's order, destination first, and `size` is the width of the integer registers in bytes.
// Floating-point registers are numbered from 0 too, and hold doubles.
//
// A function asserts that its operands encode, so ask first with a predicate. Those under
// "Sequences" take any value instead, and may use ARM64_IP0 for it.
//
// Source: Arm Architecture Reference Manual for A-profile, chapter C4, "A64 Instruction Set
//         Encoding".
#pragma once

#include "asm/code_buffer.h"

// The others are known by their numbers. An instruction reads 31 as one of the last two.
enum {
    ARM64_IP0 = 16,
    ARM64_IP1 = 17,
    ARM64_FP = 29,
    ARM64_LR = 30,
    ARM64_ZR = 31,
    ARM64_SP = 63,
};

// clang-format off
typedef enum {
    ARM64_EQ, ARM64_NE, ARM64_HS, ARM64_LO, ARM64_MI, ARM64_PL, ARM64_VS, ARM64_VC,
    ARM64_HI, ARM64_LS, ARM64_GE, ARM64_LT, ARM64_GT, ARM64_LE,
} Arm64Condition; // flipping the low bit negates

// What is done to a register as it is read: a shift, or an extension and then a left shift.
typedef enum {
    ARM64_LSL, ARM64_LSR, ARM64_ASR, ARM64_ROR,
    ARM64_UXTB = 8, ARM64_UXTH, ARM64_UXTW, ARM64_UXTX,
    ARM64_SXTB, ARM64_SXTH, ARM64_SXTW, ARM64_SXTX,
} Arm64Modifier;

// These are numbered by their bits in the instruction. Flipping ARM64_INVERTS makes a logical
// operation complement its second operand, and flipping ARM64_NEGATES swaps add and subtract.
typedef enum { ARM64_ADD, ARM64_ADDS, ARM64_SUB, ARM64_SUBS } Arm64Arithmetic;
typedef enum {
    ARM64_AND, ARM64_BIC, ARM64_ORR, ARM64_ORN, ARM64_EOR, ARM64_EON, ARM64_ANDS, ARM64_BICS,
} Arm64Logical;
enum { ARM64_INVERTS = 1, ARM64_NEGATES = 2 };
typedef enum { ARM64_MOVN, ARM64_MOVZ = 2, ARM64_MOVK } Arm64MoveWide;
typedef enum { ARM64_CSEL, ARM64_CSINC, ARM64_CSINV, ARM64_CSNEG } Arm64Select;

// The extractions move the field at `lowest` down to bit 0, and the insertions move it up.
typedef enum { ARM64_SBFX, ARM64_SBFIZ, ARM64_BFXIL, ARM64_BFI, ARM64_UBFX, ARM64_UBFIZ } Arm64Field;

// Instructions on registers alone. Each letter is an operand: r an integer register of the given
// size, w and x one of a fixed size, s and d a floating-point one.
//    name             mnemonic   operands  bits
#define ARM64_REGISTER_OPS(X)                                                                   \
    X(CLZ,             "clz",     "rr",     0x5AC01000)                                         \
    X(RBIT,            "rbit",    "rr",     0x5AC00000)                                         \
    X(SDIV,            "sdiv",    "rrr",    0x1AC00C00) /* by zero gives zero                */ \
    X(UDIV,            "udiv",    "rrr",    0x1AC00800)                                         \
    X(LSLV,            "lsl",     "rrr",    0x1AC02000) /* in the order of Arm64Modifier     */ \
    X(LSRV,            "lsr",     "rrr",    0x1AC02400)                                         \
    X(ASRV,            "asr",     "rrr",    0x1AC02800)                                         \
    X(RORV,            "ror",     "rrr",    0x1AC02C00)                                         \
    X(MADD,            "madd",    "rrrr",   0x1B000000) /* the last operand is the addend    */ \
    X(MSUB,            "msub",    "rrrr",   0x1B008000)                                         \
    X(SMULL,           "smull",   "xww",    0x9B207C00)                                         \
    X(FADD,            "fadd",    "ddd",    0x1E602800)                                         \
    X(FSUB,            "fsub",    "ddd",    0x1E603800)                                         \
    X(FMUL,            "fmul",    "ddd",    0x1E600800)                                         \
    X(FDIV,            "fdiv",    "ddd",    0x1E601800)                                         \
    X(FMAX,            "fmax",    "ddd",    0x1E604800) /* NaN wins, and -0 is below 0       */ \
    X(FMIN,            "fmin",    "ddd",    0x1E605800)                                         \
    X(FMOV,            "fmov",    "dd",     0x1E604000)                                         \
    X(FABS,            "fabs",    "dd",     0x1E60C000)                                         \
    X(FNEG,            "fneg",    "dd",     0x1E614000)                                         \
    X(FSQRT,           "fsqrt",   "dd",     0x1E61C000)                                         \
    X(FRINTP,          "frintp",  "dd",     0x1E64C000)                                         \
    X(FRINTM,          "frintm",  "dd",     0x1E654000)                                         \
    X(FRINTZ,          "frintz",  "dd",     0x1E65C000)                                         \
    X(FRINTA,          "frinta",  "dd",     0x1E664000)                                         \
    X(FCVT_TO_SINGLE,  "fcvt",    "sd",     0x1E624000)                                         \
    X(FCVT_TO_DOUBLE,  "fcvt",    "ds",     0x1E22C000)                                         \
    X(FMOV_TO_BITS,    "fmov",    "xd",     0x9E660000)                                         \
    X(FMOV_FROM_BITS,  "fmov",    "dx",     0x9E670000)                                         \
    X(SCVTF,           "scvtf",   "dr",     0x1E620000)                                         \
    X(UCVTF,           "ucvtf",   "dr",     0x1E630000)                                         \
    X(FCVTZS,          "fcvtzs",  "rd",     0x1E780000) /* saturates; NaN gives zero         */ \
    X(FJCVTZS,         "fjcvtzs", "wd",     0x1E7E0000) /* ToInt32; sets Z if that is exact  */

// Loads and stores. `shift` is the log2 of the size in memory; the bits are the unscaled form's.
//    name      mnemonic  register  shift  bits
#define ARM64_ACCESS_OPS(X)                            \
    X(STRB,     "strb",   'w',      0,     0x38000000) \
    X(LDRB,     "ldrb",   'w',      0,     0x38400000) \
    X(LDRSB,    "ldrsb",  'w',      0,     0x38C00000) \
    X(STRH,     "strh",   'w',      1,     0x78000000) \
    X(LDRH,     "ldrh",   'w',      1,     0x78400000) \
    X(LDRSH,    "ldrsh",  'w',      1,     0x78C00000) \
    X(STR_W,    "str",    'w',      2,     0xB8000000) \
    X(LDR_W,    "ldr",    'w',      2,     0xB8400000) \
    X(LDRSW,    "ldrsw",  'x',      2,     0xB8800000) \
    X(STR_X,    "str",    'x',      3,     0xF8000000) \
    X(LDR_X,    "ldr",    'x',      3,     0xF8400000) \
    X(STR_S,    "str",    's',      2,     0xBC000000) \
    X(LDR_S,    "ldr",    's',      2,     0xBC400000) \
    X(STR_D,    "str",    'd',      3,     0xFC000000) \
    X(LDR_D,    "ldr",    'd',      3,     0xFC400000) \
    X(STR_Q,    "str",    'q',      4,     0x3C800000) \
    X(LDR_Q,    "ldr",    'q',      4,     0x3CC00000)

// Advanced SIMD instructions on 128-bit registers. The form says where a lane's size is encoded.
//    name      mnemonic   form      bits
#define ARM64_VECTOR_OPS(X) \
    X(ADD,      "add",     INTEGERS, 0x4E208400) \
    X(SUB,      "sub",     INTEGERS, 0x6E208400) \
    X(MUL,      "mul",     INTEGERS, 0x4E209C00) \
    X(SMIN,     "smin",    INTEGERS, 0x4E206C00) \
    X(SMAX,     "smax",    INTEGERS, 0x4E206400) \
    X(UMIN,     "umin",    INTEGERS, 0x6E206C00) \
    X(UMAX,     "umax",    INTEGERS, 0x6E206400) \
    X(CMEQ,     "cmeq",    INTEGERS, 0x6E208C00) \
    X(CMGT,     "cmgt",    INTEGERS, 0x4E203400) \
    X(CMTST,    "cmtst",   INTEGERS, 0x4E208C00) \
    X(SSHL,     "sshl",    INTEGERS, 0x4E204400) \
    X(USHL,     "ushl",    INTEGERS, 0x6E204400) \
    X(UZP1,     "uzp1",    INTEGERS, 0x4E001800) \
    X(UZP2,     "uzp2",    INTEGERS, 0x4E005800) \
    X(UMAXP,    "umaxp",   INTEGERS, 0x6E20A400) \
    X(SMULL,    "smull",   INTEGERS, 0x0E20C000) \
    X(SMULL2,   "smull2",  INTEGERS, 0x4E20C000) \
    X(NEG,      "neg",     INTEGERS, 0x6E20B800) \
    X(XTN,      "xtn",     INTEGERS, 0x0E212800) \
    X(UQXTN,    "uqxtn",   INTEGERS, 0x2E214800) \
    X(SQXTN,    "sqxtn",   INTEGERS, 0x0E214800) \
    X(SQXTN2,   "sqxtn2",  INTEGERS, 0x4E214800) \
    X(AND,      "and",     BITS,     0x4E201C00) \
    X(BIC,      "bic",     BITS,     0x4E601C00) \
    X(ORR,      "orr",     BITS,     0x4EA01C00) \
    X(EOR,      "eor",     BITS,     0x6E201C00) \
    X(BSL,      "bsl",     BITS,     0x6E601C00) \
    X(BIT,      "bit",     BITS,     0x6EA01C00) \
    X(BIF,      "bif",     BITS,     0x6EE01C00) \
    X(TBL,      "tbl",     BITS,     0x4E000000) \
    X(FADD,     "fadd",    FLOATS,   0x4E20D400) \
    X(FSUB,     "fsub",    FLOATS,   0x4EA0D400) \
    X(FMUL,     "fmul",    FLOATS,   0x6E20DC00) \
    X(FDIV,     "fdiv",    FLOATS,   0x6E20FC00) \
    X(FMIN,     "fmin",    FLOATS,   0x4EA0F400) \
    X(FMAX,     "fmax",    FLOATS,   0x4E20F400) \
    X(FCMEQ,    "fcmeq",   FLOATS,   0x4E20E400) \
    X(FCMGT,    "fcmgt",   FLOATS,   0x6EA0E400) \
    X(FCMGE,    "fcmge",   FLOATS,   0x6E20E400) \
    X(FSQRT,    "fsqrt",   FLOATS,   0x6EA1F800) \
    X(FRINTM,   "frintm",  FLOATS,   0x4E219800) \
    X(FRINTP,   "frintp",  FLOATS,   0x4EA18800) \
    X(FRINTZ,   "frintz",  FLOATS,   0x4EA19800) \
    X(SCVTF,    "scvtf",   FLOATS,   0x4E21D800) \
    X(FCVTZS,   "fcvtzs",  FLOATS,   0x4EA1B800) \
    X(FCVTL,    "fcvtl",   FLOATS,   0x0E217800) \
    X(FCVTL2,   "fcvtl2",  FLOATS,   0x4E217800) \
    X(FCVTN,    "fcvtn",   FLOATS,   0x0E216800) \
    X(FCVTN2,   "fcvtn2",  FLOATS,   0x4E216800) \
    X(SHL,      "shl",     LEFT,     0x4F005400) \
    X(SSHLL,    "sshll",   LEFT,     0x0F00A400) \
    X(SSHLL2,   "sshll2",  LEFT,     0x4F00A400) \
    X(USHLL,    "ushll",   LEFT,     0x2F00A400) \
    X(SSHR,     "sshr",    RIGHT,    0x4F000400) \
    X(USHR,     "ushr",    RIGHT,    0x6F000400) \
    X(SHRN,     "shrn",    RIGHT,    0x0F008400) \
    X(DUP,      "dup",     LANE,     0x4E000C00) \
    X(DUP_LANE, "dup",     LANE,     0x4E000400) \
    X(UMOV,     "mov",     LANE,     0x0E003C00) \
    X(EXT,      "ext",     ROTATION, 0x6E000000)

#define X(name, ...) ARM64_V_##name,
typedef enum { ARM64_NO_VECTOR_OP, ARM64_VECTOR_OPS(X) } Arm64VectorOp;
#undef X

#define X(name, ...) ARM64_##name,
typedef enum { ARM64_REGISTER_OPS(X) } Arm64RegisterOp;
typedef enum { ARM64_ACCESS_OPS(X) } Arm64Access;
#undef X
// clang-format on

typedef enum { ARM64_JSCVT = 1 } Arm64Feature; // beyond ARMv8.0

// The features of the processor that is running, which must be an arm64.
uint32_t arm64_detect_features(void);

// The second operand of an arithmetic or logical instruction.
typedef struct {
    bool is_immediate;
    uint8_t reg, modifier, amount;
    int64_t value;
} Arm64Operand;

static inline Arm64Operand arm64_immediate(int64_t value) {
    return (Arm64Operand){true, .value = value};
}

static inline Arm64Operand arm64_modified(int reg, Arm64Modifier modifier, int amount) {
    return (Arm64Operand){false, reg, modifier, amount};
}

static inline Arm64Operand arm64_register(int reg) { return arm64_modified(reg, ARM64_LSL, 0); }

// The middle two write the sum back to the base: after the access, and before it.
typedef enum { ARM64_OFFSET, ARM64_POST_INDEX, ARM64_PRE_INDEX, ARM64_INDEXED } Arm64AddressMode;

typedef struct {
    uint8_t mode, base;
    uint8_t index, modifier, shift; // LSL, UXTW or SXTW, by 0 or by the access's own shift
    int32_t offset;
} Arm64Address;

static inline Arm64Address arm64_memory(int base, int32_t offset) {
    return (Arm64Address){ARM64_OFFSET, base, .offset = offset};
}

static inline Arm64Address arm64_post_index(int base, int32_t offset) {
    return (Arm64Address){ARM64_POST_INDEX, base, .offset = offset};
}

static inline Arm64Address arm64_pre_index(int base, int32_t offset) {
    return (Arm64Address){ARM64_PRE_INDEX, base, .offset = offset};
}

static inline Arm64Address arm64_indexed(int base, int index, Arm64Modifier modifier, int shift) {
    return (Arm64Address){ARM64_INDEXED, base, index, modifier, shift};
}

// Twelve bits, shifted by 0 or 12; or the negative of that, which swaps add and subtract.
bool arm64_is_arithmetic_immediate(int64_t value);
// A run of ones, rotated and repeated. Of a 4-byte one, only the low half counts.
bool arm64_is_logical_immediate(uint64_t value, int size);
// ±n/16 × 2**e, for n from 16 to 31 and e from -3 to 4.
bool arm64_is_float_immediate(uint64_t bits);
// Twelve bits scaled by the size, or nine signed ones that are not.
bool arm64_is_offset(Arm64Access op, int64_t offset);
// Seven signed bits, scaled.
bool arm64_is_pair_offset(Arm64Access op, int64_t offset);

typedef struct {
    CodeBuffer buffer;
    uint32_t features;
} Arm64Assembler;

void arm64_init(Arm64Assembler *a, Arena *arena, uint32_t features);

static inline void arm64_word(Arm64Assembler *a, uint32_t word) {
    code_buffer_integer(&a->buffer, word, 4);
}

// Single instructions

void arm64_unary(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int from);
void arm64_binary(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int left, int right);
void arm64_multiply_add(Arm64Assembler *a, Arm64RegisterOp op, int size, int to, int left,
                        int right, int addend);
void arm64_arithmetic(Arm64Assembler *a, Arm64Arithmetic op, int size, int to, int left,
                      Arm64Operand right);
void arm64_logical(Arm64Assembler *a, Arm64Logical op, int size, int to, int left,
                   Arm64Operand right);
void arm64_move(Arm64Assembler *a, int size, int to, int from);
void arm64_move_wide(Arm64Assembler *a, Arm64MoveWide op, int size, int to, uint16_t value,
                     int shift);
void arm64_field(Arm64Assembler *a, Arm64Field op, int size, int to, int from, int lowest,
                 int width);
void arm64_shift(Arm64Assembler *a, Arm64Modifier shift, int size, int to, int from, int count);
void arm64_select(Arm64Assembler *a, Arm64Select op, int size, int to, int if_true, int if_false,
                  Arm64Condition condition);
void arm64_set(Arm64Assembler *a, int to, Arm64Condition condition);

void arm64_float_compare(Arm64Assembler *a, int left, int right);
void arm64_float_compare_zero(Arm64Assembler *a, int left);
void arm64_float_select(Arm64Assembler *a, int to, int if_true, int if_false,
                        Arm64Condition condition);

// `shift` is the log2 of a lane's size: the narrower lane of an integer instruction that has two,
// and the wider of a floating-point one. `right` is a register, or 0 where there is none; a count
// for a shift or a rotation; and for a LANE, which lane.
void arm64_vector(Arm64Assembler *a, Arm64VectorOp op, int shift, int to, int left, int right);

// ldp or stp, by the W, X, D or Q access that it does twice.
void arm64_access_pair(Arm64Assembler *a, Arm64Access op, int first, int second,
                       Arm64Address address);

void arm64_jump_register(Arm64Assembler *a, int reg);
void arm64_call_register(Arm64Assembler *a, int reg);
void arm64_return(Arm64Assembler *a);

// References to labels. Each reaches 128 MB, by a second instruction if it must.

void arm64_jump(Arm64Assembler *a, Label label);
void arm64_call(Arm64Assembler *a, Label label);
void arm64_jump_if(Arm64Assembler *a, Arm64Condition condition, Label label);
// These two take ARM64_EQ to jump on zero, or ARM64_NE, and leave the flags alone.
void arm64_jump_on_register(Arm64Assembler *a, Arm64Condition condition, int size, int reg,
                            Label label);
void arm64_jump_on_bit(Arm64Assembler *a, Arm64Condition condition, int reg, int bit, Label label);
void arm64_address_of(Arm64Assembler *a, int to, Label label);
// By LDR_X, or by LDR_D or LDR_Q, which may use ARM64_IP0.
void arm64_load_literal(Arm64Assembler *a, Arm64Access op, int to, Label label);
// Four bytes of a jump table: the distance from `table` to `label`.
void arm64_table_entry(Arm64Assembler *a, Label table, Label label);

// Sequences. None but the comparison changes the flags.

void arm64_move_immediate(Arm64Assembler *a, int to, uint64_t value);
void arm64_move_float_immediate(Arm64Assembler *a, int to, uint64_t bits);
void arm64_add_immediate(Arm64Assembler *a, int size, int to, int from, int64_t value);
void arm64_compare(Arm64Assembler *a, int size, int left, Arm64Operand right);
// One instruction if the address encodes. An ARM64_OFFSET or ARM64_INDEXED one takes any offset.
void arm64_access(Arm64Assembler *a, Arm64Access op, int reg, Arm64Address address);
// To code anywhere in memory. The call uses only ARM64_LR.
void arm64_jump_address(Arm64Assembler *a, uintptr_t address);
void arm64_call_address(Arm64Assembler *a, uintptr_t address);
