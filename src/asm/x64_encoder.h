// x64_encoder.h: x86-64 instructions, as bytes.
//
// Most instructions are an opcode, a register and a register-or-memory operand, so they are rows
// of a table and share one function. Operands come in Intel's order, destination first, and
// `size` is the width of the operation in bytes.
//
// Source: Intel 64 and IA-32 Architectures Software Developer's Manual, volume 2, chapter 2.
#pragma once

#include "asm/code_buffer.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    X64_NO_REGISTER = 0xFF,
} X64Register;

typedef enum {
    X64_OVERFLOW, X64_NO_OVERFLOW, X64_BELOW, X64_ABOVE_EQUAL,
    X64_EQUAL, X64_NOT_EQUAL, X64_BELOW_EQUAL, X64_ABOVE,
    X64_SIGN, X64_NO_SIGN, X64_PARITY, X64_NO_PARITY,
    X64_LESS, X64_GREATER_EQUAL, X64_LESS_EQUAL, X64_GREATER,
} X64Condition; // flipping the low bit negates

// These three are numbered as the processor numbers them.
typedef enum { X64_ADD, X64_OR, X64_ADC, X64_SBB, X64_AND, X64_SUB, X64_XOR, X64_CMP } X64Arithmetic;
typedef enum { X64_ROL, X64_ROR, X64_SHL = 4, X64_SHR, X64_SAR = 7 } X64Shift;
typedef enum { X64_NOT = 2, X64_NEG, X64_MUL_WIDE, X64_IMUL_WIDE, X64_DIV, X64_IDIV } X64Unary;

// Integer instructions of the form `op register, register-or-memory`.
//    name        mnemonic  prefix map opcode  source is a byte
#define X64_INTEGER_OPS(X)                               \
    X(MOV,        "mov",    0,     0,  0x8B,   false)    \
    X(LEA,        "lea",    0,     0,  0x8D,   false)    \
    X(XCHG,       "xchg",   0,     0,  0x87,   false)    \
    X(IMUL,       "imul",   0,     1,  0xAF,   false)    \
    X(MOVZX8,     "movzx",  0,     1,  0xB6,   true)     \
    X(MOVZX16,    "movzx",  0,     1,  0xB7,   false)    \
    X(MOVSX8,     "movsx",  0,     1,  0xBE,   true)     \
    X(MOVSX16,    "movsx",  0,     1,  0xBF,   false)    \
    X(MOVSX32,    "movsxd", 0,     0,  0x63,   false)    \
    X(BSR,        "bsr",    0,     1,  0xBD,   false)    \
    X(TZCNT,      "tzcnt",  0xF3,  1,  0xBC,   false) /* without BMI1 it is bsf */ \
    X(LZCNT,      "lzcnt",  0xF3,  1,  0xBD,   false)

// SSE instructions, each of which has an AVX form. `sources` is 2 where that form names its first
// source apart from its destination.
//    name        mnemonic     prefix map opcode sources
#define X64_SSE_OPS(X)                                                                   \
    X(MOVAPS,     "movaps",    0,     1,  0x28,  1)                                      \
    X(MOVSD,      "movsd",     0xF2,  1,  0x10,  1) /* from memory only               */ \
    X(MOVSD_TO,   "movsd",     0xF2,  1,  0x11,  1) /* to memory only                 */ \
    X(MOVUPS_TO,  "movups",    0,     1,  0x11,  1)                                      \
    X(MOVSS_TO,   "movss",     0xF3,  1,  0x11,  1)                                      \
    X(MOVD,       "movd",      0x66,  1,  0x6E,  1) /* from an integer; wide is movq  */ \
    X(MOVD_TO,    "movd",      0x66,  1,  0x7E,  1) /* to an integer                  */ \
    X(ADDSD,      "addsd",     0xF2,  1,  0x58,  2)                                      \
    X(SUBSD,      "subsd",     0xF2,  1,  0x5C,  2)                                      \
    X(MULSD,      "mulsd",     0xF2,  1,  0x59,  2)                                      \
    X(DIVSD,      "divsd",     0xF2,  1,  0x5E,  2)                                      \
    X(MINSD,      "minsd",     0xF2,  1,  0x5D,  2)                                      \
    X(MAXSD,      "maxsd",     0xF2,  1,  0x5F,  2)                                      \
    X(SQRTSD,     "sqrtsd",    0xF2,  1,  0x51,  2)                                      \
    X(ROUNDSD,    "roundsd",   0x66,  3,  0x0B,  2) /* SSE4.1; takes an immediate     */ \
    X(ANDPS,      "andps",     0,     1,  0x54,  2)                                      \
    X(ORPS,       "orps",      0,     1,  0x56,  2)                                      \
    X(XORPS,      "xorps",     0,     1,  0x57,  2)                                      \
    X(UCOMISD,    "ucomisd",   0x66,  1,  0x2E,  1)                                      \
    X(CVTSI2SD,   "cvtsi2sd",  0xF2,  1,  0x2A,  2)                                      \
    X(CVTTSD2SI,  "cvttsd2si", 0xF2,  1,  0x2C,  1)                                      \
    X(MOVDQU,     "movdqu",    0xF3,  1,  0x6F,  1)                                      \
    X(PAND,       "pand",      0x66,  1,  0xDB,  2)                                      \
    X(POR,        "por",       0x66,  1,  0xEB,  2)                                      \
    X(PCMPEQB,    "pcmpeqb",   0x66,  1,  0x74,  2)                                      \
    X(PMINUB,     "pminub",    0x66,  1,  0xDA,  2)                                      \
    X(PMINUW,     "pminuw",    0x66,  2,  0x3A,  2) /* SSE4.1                         */ \
    X(PACKUSWB,   "packuswb",  0x66,  1,  0x67,  2)                                      \
    X(PSRLW,      "psrlw",     0x66,  1,  0xD1,  2) /* by the operand's low quadword  */ \
    X(PSHUFB,     "pshufb",    0x66,  2,  0x00,  2) /* SSSE3                          */ \
    X(PMOVMSKB,   "pmovmskb",  0x66,  1,  0xD7,  1) /* a register, to an integer      */ \
    X(CVTSD2SS,   "cvtsd2ss",  0xF2,  1,  0x5A,  2)                                      \
    X(CVTSS2SD,   "cvtss2sd",  0xF3,  1,  0x5A,  2)

// AVX2 instructions on whole 256-bit registers. A SHIFT's number is the rest of its opcode.
//    name          mnemonic        prefix map opcode form
#define X64_AVX_OPS(X) \
    X(VADDPS,       "vaddps",       0,     1,  0x58,  BINARY) \
    X(VADDPD,       "vaddpd",       0x66,  1,  0x58,  BINARY) \
    X(VSUBPS,       "vsubps",       0,     1,  0x5C,  BINARY) \
    X(VSUBPD,       "vsubpd",       0x66,  1,  0x5C,  BINARY) \
    X(VMULPS,       "vmulps",       0,     1,  0x59,  BINARY) \
    X(VMULPD,       "vmulpd",       0x66,  1,  0x59,  BINARY) \
    X(VDIVPS,       "vdivps",       0,     1,  0x5E,  BINARY) \
    X(VDIVPD,       "vdivpd",       0x66,  1,  0x5E,  BINARY) \
    X(VMINPS,       "vminps",       0,     1,  0x5D,  BINARY) \
    X(VMINPD,       "vminpd",       0x66,  1,  0x5D,  BINARY) \
    X(VMAXPS,       "vmaxps",       0,     1,  0x5F,  BINARY) \
    X(VMAXPD,       "vmaxpd",       0x66,  1,  0x5F,  BINARY) \
    X(VCMPPS,       "vcmpps",       0,     1,  0xC2,  BINARY_IMMEDIATE) \
    X(VCMPPD,       "vcmppd",       0x66,  1,  0xC2,  BINARY_IMMEDIATE) \
    X(VSQRTPS,      "vsqrtps",      0,     1,  0x51,  UNARY) \
    X(VSQRTPD,      "vsqrtpd",      0x66,  1,  0x51,  UNARY) \
    X(VROUNDPS,     "vroundps",     0x66,  3,  0x08,  UNARY_IMMEDIATE) \
    X(VROUNDPD,     "vroundpd",     0x66,  3,  0x09,  UNARY_IMMEDIATE) \
    X(VPADDB,       "vpaddb",       0x66,  1,  0xFC,  BINARY) \
    X(VPADDW,       "vpaddw",       0x66,  1,  0xFD,  BINARY) \
    X(VPADDD,       "vpaddd",       0x66,  1,  0xFE,  BINARY) \
    X(VPSUBB,       "vpsubb",       0x66,  1,  0xF8,  BINARY) \
    X(VPSUBW,       "vpsubw",       0x66,  1,  0xF9,  BINARY) \
    X(VPSUBD,       "vpsubd",       0x66,  1,  0xFA,  BINARY) \
    X(VPMULLW,      "vpmullw",      0x66,  1,  0xD5,  BINARY) \
    X(VPMULLD,      "vpmulld",      0x66,  2,  0x40,  BINARY) \
    X(VPMULDQ,      "vpmuldq",      0x66,  2,  0x28,  BINARY) \
    X(VPMINSB,      "vpminsb",      0x66,  2,  0x38,  BINARY) \
    X(VPMINSW,      "vpminsw",      0x66,  1,  0xEA,  BINARY) \
    X(VPMINSD,      "vpminsd",      0x66,  2,  0x39,  BINARY) \
    X(VPMAXSB,      "vpmaxsb",      0x66,  2,  0x3C,  BINARY) \
    X(VPMAXSW,      "vpmaxsw",      0x66,  1,  0xEE,  BINARY) \
    X(VPMAXSD,      "vpmaxsd",      0x66,  2,  0x3D,  BINARY) \
    X(VPMINUB,      "vpminub",      0x66,  1,  0xDA,  BINARY) \
    X(VPMINUW,      "vpminuw",      0x66,  2,  0x3A,  BINARY) \
    X(VPMINUD,      "vpminud",      0x66,  2,  0x3B,  BINARY) \
    X(VPMAXUB,      "vpmaxub",      0x66,  1,  0xDE,  BINARY) \
    X(VPMAXUW,      "vpmaxuw",      0x66,  2,  0x3E,  BINARY) \
    X(VPMAXUD,      "vpmaxud",      0x66,  2,  0x3F,  BINARY) \
    X(VPCMPEQB,     "vpcmpeqb",     0x66,  1,  0x74,  BINARY) \
    X(VPCMPEQW,     "vpcmpeqw",     0x66,  1,  0x75,  BINARY) \
    X(VPCMPEQD,     "vpcmpeqd",     0x66,  1,  0x76,  BINARY) \
    X(VPCMPEQQ,     "vpcmpeqq",     0x66,  2,  0x29,  BINARY) \
    X(VPCMPGTB,     "vpcmpgtb",     0x66,  1,  0x64,  BINARY) \
    X(VPCMPGTW,     "vpcmpgtw",     0x66,  1,  0x65,  BINARY) \
    X(VPCMPGTD,     "vpcmpgtd",     0x66,  1,  0x66,  BINARY) \
    X(VPAND,        "vpand",        0x66,  1,  0xDB,  BINARY) \
    X(VPANDN,       "vpandn",       0x66,  1,  0xDF,  BINARY) \
    X(VPOR,         "vpor",         0x66,  1,  0xEB,  BINARY) \
    X(VPXOR,        "vpxor",        0x66,  1,  0xEF,  BINARY) \
    X(VPSLLVD,      "vpsllvd",      0x66,  2,  0x47,  BINARY) \
    X(VPSRAVD,      "vpsravd",      0x66,  2,  0x46,  BINARY) \
    X(VPSRLVD,      "vpsrlvd",      0x66,  2,  0x45,  BINARY) \
    X(VPSHUFB,      "vpshufb",      0x66,  2,  0x00,  BINARY) \
    X(VPSLLW,       "vpsllw",       0x66,  1,  0x71,  SHIFT(6)) \
    X(VPSLLD,       "vpslld",       0x66,  1,  0x72,  SHIFT(6)) \
    X(VPSRAW,       "vpsraw",       0x66,  1,  0x71,  SHIFT(4)) \
    X(VPSRAD,       "vpsrad",       0x66,  1,  0x72,  SHIFT(4)) \
    X(VPSRLW,       "vpsrlw",       0x66,  1,  0x71,  SHIFT(2)) \
    X(VPSRLD,       "vpsrld",       0x66,  1,  0x72,  SHIFT(2)) \
    X(VPSRLDQ,      "vpsrldq",      0x66,  1,  0x73,  SHIFT(3)) \
    X(VPMOVSXBW,    "vpmovsxbw",    0x66,  2,  0x20,  UNARY) \
    X(VPMOVSXBD,    "vpmovsxbd",    0x66,  2,  0x21,  UNARY) \
    X(VPMOVSXWD,    "vpmovsxwd",    0x66,  2,  0x23,  UNARY) \
    X(VPMOVSXDQ,    "vpmovsxdq",    0x66,  2,  0x25,  UNARY) \
    X(VPMOVZXBW,    "vpmovzxbw",    0x66,  2,  0x30,  UNARY) \
    X(VPMOVZXBD,    "vpmovzxbd",    0x66,  2,  0x31,  UNARY) \
    X(VPMOVZXWD,    "vpmovzxwd",    0x66,  2,  0x33,  UNARY) \
    X(VPBROADCASTB, "vpbroadcastb", 0x66,  2,  0x78,  UNARY) \
    X(VPBROADCASTW, "vpbroadcastw", 0x66,  2,  0x79,  UNARY) \
    X(VPBROADCASTD, "vpbroadcastd", 0x66,  2,  0x58,  UNARY) \
    X(VPBROADCASTQ, "vpbroadcastq", 0x66,  2,  0x59,  UNARY) \
    X(VCVTDQ2PS,    "vcvtdq2ps",    0,     1,  0x5B,  UNARY) \
    X(VCVTDQ2PD,    "vcvtdq2pd",    0xF3,  1,  0xE6,  UNARY) \
    X(VCVTPS2PD,    "vcvtps2pd",    0,     1,  0x5A,  UNARY) \
    X(VCVTPD2PS,    "vcvtpd2ps",    0x66,  1,  0x5A,  UNARY) \
    X(VCVTTPD2DQ,   "vcvttpd2dq",   0x66,  1,  0xE6,  UNARY) \
    X(VMOVUPS,      "vmovups",      0,     1,  0x10,  UNARY) \
    X(VMOVUPS_TO,   "vmovups",      0,     1,  0x11,  UNARY) \
    X(VPMOVMSKB,    "vpmovmskb",    0x66,  1,  0xD7,  UNARY) \
    X(VPSHUFD,      "vpshufd",      0x66,  1,  0x70,  UNARY_IMMEDIATE) \
    X(VPERMQ,       "vpermq",       0x66,  3,  0x00,  UNARY_IMMEDIATE) \
    X(VEXTRACTI128, "vextracti128", 0x66,  3,  0x39,  UNARY_IMMEDIATE) \
    X(VINSERTI128,  "vinserti128",  0x66,  3,  0x38,  BINARY_IMMEDIATE) \
    X(VSHUFPS,      "vshufps",      0,     1,  0xC6,  BINARY_IMMEDIATE) \
    X(VPBLENDD,     "vpblendd",     0x66,  3,  0x02,  BINARY_IMMEDIATE) \
    X(VPBLENDVB,    "vpblendvb",    0x66,  3,  0x4C,  BINARY_IMMEDIATE)

#define X(name, ...) X64_##name,
typedef enum { X64_INTEGER_OPS(X) } X64IntegerOp;
typedef enum { X64_SSE_OPS(X) } X64SseOp;
typedef enum { X64_NO_AVX_OP, X64_AVX_OPS(X) } X64AvxOp;
#undef X
// clang-format on

// The immediate of roundsd.
enum { X64_ROUND_NEAREST = 8, X64_ROUND_DOWN, X64_ROUND_UP, X64_ROUND_TO_ZERO };

typedef enum {
    X64_SSE41 = 1,
    X64_AVX = 2,
    X64_BMI2 = 4,
    X64_HAS_LZCNT = 8,
    X64_AVX2 = 16
} X64Feature;

// The features of the processor that is running, or none if it is no x86-64.
uint32_t x64_detect_features(void);

// A register, or memory at base + (index << shift) + offset, or memory at a label.
typedef struct {
    bool is_memory;
    uint8_t base, index, shift;
    int32_t offset;
    Label label;
} X64Operand;

static inline X64Operand x64_register(int reg) { return (X64Operand){.base = reg}; }

static inline X64Operand x64_indexed(int base, int index, int shift, int32_t offset) {
    return (X64Operand){true, base, index, shift, offset};
}

static inline X64Operand x64_memory(int base, int32_t offset) {
    return x64_indexed(base, X64_NO_REGISTER, 0, offset);
}

static inline X64Operand x64_at_label(Label label) {
    return (X64Operand){true, X64_NO_REGISTER, X64_NO_REGISTER, .label = label};
}

static inline bool x64_is_register(X64Operand operand, int reg) {
    return !operand.is_memory && operand.base == reg;
}

static inline bool x64_fits_int32(int64_t value) { return value == (int32_t)value; }

typedef struct {
    CodeBuffer buffer;
    uint32_t features;
    uintptr_t lowest, highest; // the code will lie between these addresses
} X64Assembler;

void x64_init(X64Assembler *a, Arena *arena, uint32_t features, uintptr_t lowest, size_t span);

// Memory in the constant pool: eight bytes, or sixteen whose upper half is zero.
X64Operand x64_constant(X64Assembler *a, uint64_t bits);
X64Operand x64_wide_constant(X64Assembler *a, uint64_t bits);

// Whether an offset from the instruction pointer reaches `address`, wherever the code is put.
bool x64_reaches(const X64Assembler *a, uintptr_t address);

void x64_integer(X64Assembler *a, X64IntegerOp op, int size, int reg, X64Operand source);
void x64_store(X64Assembler *a, int size, X64Operand target, int reg);
void x64_store_immediate(X64Assembler *a, int size, X64Operand target, int32_t value);
// Takes the shortest form that leaves the flags alone.
void x64_move_immediate(X64Assembler *a, int reg, uint64_t value);
void x64_arithmetic(X64Assembler *a, X64Arithmetic op, int size, int reg, X64Operand source);
void x64_update(X64Assembler *a, X64Arithmetic op, int size, X64Operand target, int reg);
void x64_arithmetic_immediate(X64Assembler *a, X64Arithmetic op, int size, X64Operand target,
                              int32_t value);
void x64_test(X64Assembler *a, int size, X64Operand left, int reg);
void x64_test_immediate(X64Assembler *a, int size, X64Operand left, int32_t value);
void x64_multiply_immediate(X64Assembler *a, int size, int reg, X64Operand source, int32_t value);
void x64_unary(X64Assembler *a, X64Unary op, int size, X64Operand operand);
void x64_sign_extend_rax(X64Assembler *a, int size); // cdq, cqo
void x64_shift_immediate(X64Assembler *a, X64Shift op, int size, X64Operand target, int count);
void x64_shift_by_cl(X64Assembler *a, X64Shift op, int size, X64Operand target);
// shlx, shrx and sarx; rorx; andn. These need X64_BMI2, which stands for BMI1 too.
void x64_shift_by(X64Assembler *a, X64Shift op, int size, int reg, X64Operand source, int count);
void x64_rotate_right(X64Assembler *a, int size, int reg, X64Operand source, int count);
void x64_and_not(X64Assembler *a, int size, int reg, int inverted, X64Operand source);
void x64_set(X64Assembler *a, X64Condition condition, int reg);
void x64_move_if(X64Assembler *a, X64Condition condition, int size, int reg, X64Operand source);
void x64_push(X64Assembler *a, X64Operand source);
void x64_pop(X64Assembler *a, X64Operand target);

// With AVX these take its form. Without, `first` must be `reg`. `wide` selects a 64-bit integer
// operand. x64_sse is for the rows with one source.
void x64_sse(X64Assembler *a, X64SseOp op, bool wide, int reg, X64Operand operand);
void x64_sse_binary(X64Assembler *a, X64SseOp op, bool wide, int reg, int first, X64Operand second);
void x64_round(X64Assembler *a, int mode, int reg, int source);

// A unary form ignores `first`, and a form without an immediate ignores that. A shift's source is
// `second`. VMOVUPS_TO and VEXTRACTI128 write `second` and read `reg`.
void x64_avx(X64Assembler *a, X64AvxOp op, int reg, int first, X64Operand second, int immediate);
void x64_clear_upper_halves(X64Assembler *a); // vzeroupper

void x64_jump(X64Assembler *a, Label label);
void x64_jump_if(X64Assembler *a, X64Condition condition, Label label);
void x64_jump_indirect(X64Assembler *a, X64Operand target);
void x64_jump_address(X64Assembler *a, uintptr_t address);
void x64_call(X64Assembler *a, Label label);
void x64_call_indirect(X64Assembler *a, X64Operand target);
void x64_call_address(X64Assembler *a, uintptr_t address);
void x64_leave(X64Assembler *a);
void x64_return(X64Assembler *a);

// Four bytes of a jump table: the distance from `table` to `label`.
void x64_table_entry(X64Assembler *a, Label table, Label label);
