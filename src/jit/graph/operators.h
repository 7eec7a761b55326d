// operators.h: the graph's operators, declared once.
//
// One chain orders control, effects and guards: a node on it names its predecessor as input 0.
// Every other node is pure and floats. A pure node never traps, so it may run ahead of the guard
// that makes its result meaningful.
#pragma once

#include "base/basics.h"

// How a value is held. The three of 32 bits differ only in what they mean when boxed, so any of
// them may feed an `i` input; they are zero-extended in their registers.
typedef enum {
    REP_NONE,
    REP_TAGGED,
    REP_WORD,
    REP_INT32,
    REP_UINT32,
    REP_BIT,
    REP_FLOAT64,
    REP_VECTOR
} Representation;

enum {
    IS_CHAINED = 1,
    IS_HEAD = 2,       // begins a block
    IS_TERMINATOR = 4, // ends one
    COMMUTES = 8,
    DEOPTS = 16,     // input 1 is the state to leave in, and `exit` says why
    REMOVABLE = 32,  // chained, but of no effect if its result is unused
    HIGH_LEVEL = 64, // gone before scheduling
};

// Inputs: c chain   s frame state   v tagged   w 64-bit word (or tagged)   i 32-bit   b bit
//         f float64   y vector   x any representation   m the merge or loop it belongs to
//         * the one before, any number of times.  Upper case: may be absent (NO_NODE).
// clang-format off
//    name               inputs    result       properties
#define IR_OPS(X) \
    X(Dead,              "",       REP_NONE,    HIGH_LEVEL)              /* unreachable control, or a value from there */ \
    X(Forward,           "",       REP_NONE,    HIGH_LEVEL)              /* replaced: see graph_resolve */ \
    X(Start,             "",       REP_NONE,    IS_CHAINED | IS_HEAD) \
    X(End,               "c*",     REP_NONE,    0)                       /* every Return and Deopt, and every Loop */ \
    X(Merge,             "c*",     REP_NONE,    IS_CHAINED | IS_HEAD) \
    X(Loop,              "c*",     REP_NONE,    IS_CHAINED | IS_HEAD)    /* entry, back edge (and an OsrLoopEntry, until deconstruction) */ \
    X(Phi,               "mx*",    REP_TAGGED,  0) \
    X(Branch,            "cb",     REP_NONE,    IS_CHAINED | IS_TERMINATOR) /* `index` is a BranchHint */ \
    X(IfTrue,            "c",      REP_NONE,    IS_CHAINED | IS_HEAD) \
    X(IfFalse,           "c",      REP_NONE,    IS_CHAINED | IS_HEAD) \
    X(Switch,            "ci",     REP_NONE,    IS_CHAINED | IS_TERMINATOR) /* to Case min(unsigned input, `index`) */ \
    X(Case,              "c",      REP_NONE,    IS_CHAINED | IS_HEAD)    /* number `index`; all of them exist */ \
    X(Return,            "cv",     REP_NONE,    IS_CHAINED | IS_TERMINATOR) /* a result, or VALUE_EXCEPTION */ \
    X(Deopt,             "cs",     REP_NONE,    IS_CHAINED | IS_TERMINATOR | DEOPTS) \
    X(LoopExit,          "cm",     REP_NONE,    IS_CHAINED | HIGH_LEVEL) \
    X(LoopExitValue,     "mx",     REP_TAGGED,  HIGH_LEVEL)              /* a value as it leaves by that LoopExit */ \
    X(LoopEntry,         "cs",     REP_NONE,    IS_CHAINED | DEOPTS | HIGH_LEVEL) /* before a Loop: a place to guard what enters it */ \
    X(OsrNormalEntry,    "c",      REP_NONE,    IS_CHAINED | HIGH_LEVEL) \
    X(OsrLoopEntry,      "c",      REP_NONE,    IS_CHAINED | HIGH_LEVEL) \
    \
    X(Parameter,         "",       REP_TAGGED,  0)  /* register `index` on entry: callee, this, new.target or an argument */ \
    X(OsrValue,          "",       REP_TAGGED,  0)  /* register `index` of the interpreter's frame */ \
    X(ArgumentCount,     "",       REP_INT32,   0) \
    X(ArgumentVector,    "",       REP_WORD,    0)  /* the address of all the actual arguments, side by side */ \
    X(Constant,          "",       REP_TAGGED,  0)  /* `bits`, in the node's own representation */ \
    X(Unused,            "",       REP_TAGGED,  HIGH_LEVEL) /* a register that is written before it is read */ \
    X(FrameState,        "Sx*",    REP_NONE,    0)  /* the caller's state, then the registers that `frame` lists */ \
    X(VirtualObject,     "x*",     REP_TAGGED,  0)  /* in a state: a cell never allocated, with the fields that `layout` lists */ \
    X(VirtualAlias,      "",       REP_TAGGED,  0)  /* in a state: the cell whose `layout->id` is `index`, described elsewhere in the same exit */ \
    X(Deferred,          "xx",     REP_INT32,   0)  /* in a state: the result of operator `index`, which the exit computes */ \
    \
    X(DeoptUnless,       "csb",    REP_NONE,    IS_CHAINED | DEOPTS) \
    X(StackCheck,        "c",      REP_NONE,    IS_CHAINED) /* on a back edge; leaves the function if it is to end */ \
    X(Load,              "cwI",    REP_TAGGED,  IS_CHAINED | REMOVABLE) /* `access`, at base + offset + (unsigned index) * size */ \
    X(Store,             "cwIx",   REP_NONE,    IS_CHAINED) \
    X(WriteBarrier,      "cwIvw",  REP_NONE,    IS_CHAINED) /* after that Store: heap_barrier for the last input, its owner */ \
    X(Allocate,          "cw",     REP_TAGGED,  IS_CHAINED | REMOVABLE) /* `index` zeroed bytes (a small, aligned size), with this header */ \
    X(KeepAlive,         "cw",     REP_NONE,    IS_CHAINED) \
    X(Call,              "cSx*",   REP_TAGGED,  IS_CHAINED) /* a C function: see CallInfo */ \
    X(CallJs,            "cswvvvv*", REP_TAGGED, IS_CHAINED) /* EntryCell, callee, this, new.target, arguments; by the direct convention */ \
    \
    /* Speculations on a value of any representation. */ \
    X(CheckedInt32,      "csx",    REP_INT32,   IS_CHAINED | DEOPTS | HIGH_LEVEL) \
    X(CheckedNumber,     "csx",    REP_FLOAT64, IS_CHAINED | DEOPTS | HIGH_LEVEL) \
    X(CheckedTruncate,   "csx",    REP_INT32,   IS_CHAINED | DEOPTS | HIGH_LEVEL) /* ToInt32 of a number */ \
    \
    X(CheckedUnboxInt32, "csv",    REP_INT32,   IS_CHAINED | DEOPTS) /* an int32 or, out of line, a double that is one (not -0) */ \
    X(CheckedUnboxTruncate, "csv", REP_INT32,   IS_CHAINED | DEOPTS) /* an int32 or, out of line, ToInt32 of a double */ \
    X(CheckedF64ToI32,   "csf",    REP_INT32,   IS_CHAINED | DEOPTS) /* if it is one (not -0) */ \
    X(CheckedI32Add,     "csii",   REP_INT32,   IS_CHAINED | DEOPTS | REMOVABLE | COMMUTES) /* if it fits */ \
    X(CheckedI32Sub,     "csii",   REP_INT32,   IS_CHAINED | DEOPTS | REMOVABLE) \
    X(CheckedI32Mul,     "csii",   REP_INT32,   IS_CHAINED | DEOPTS | REMOVABLE | COMMUTES) /* says nothing of -0 */ \
    X(CheckedNotMinusZero, "csii", REP_INT32,   IS_CHAINED | DEOPTS | REMOVABLE) /* a, unless it is 0 and b is negative; `lower` expands it */ \
    /* Without `safe_division`, the divisor is not 0, nor -1 with a dividend of INT32_MIN. */ \
    X(I32Mod,            "cii",    REP_INT32,   IS_CHAINED | REMOVABLE) \
    \
    X(IsInt32,           "v",      REP_BIT,     0) \
    X(IsNumber,          "v",      REP_BIT,     0) \
    X(IsCell,            "v",      REP_BIT,     0) \
    X(BoxInt32,          "i",      REP_TAGGED,  0) \
    X(BoxBit,            "b",      REP_TAGGED,  0) \
    X(BoxDouble,         "f",      REP_TAGGED,  0) /* from_double */ \
    X(BoxNumber,         "f",      REP_TAGGED,  0) /* from_number */ \
    X(UnboxNumber,       "v",      REP_FLOAT64, 0) /* as_number */ \
    X(WordToI32,         "w",      REP_INT32,   0) /* the low half, which also unboxes an int32 */ \
    X(I32ToF64,          "i",      REP_FLOAT64, 0) \
    X(U32ToF64,          "i",      REP_FLOAT64, 0) \
    X(F64Truncate,       "f",      REP_INT32,   0) /* double_to_int32 */ \
    X(F64Bits,           "f",      REP_WORD,    0) \
    X(AsUint32,          "i",      REP_UINT32,  0) /* the same bits */ \
    X(AsInt32,           "i",      REP_INT32,   0) /* the same bits */ \
    \
    X(I32Add,            "ii",     REP_INT32,   COMMUTES) \
    X(I32Sub,            "ii",     REP_INT32,   0) \
    X(I32Mul,            "ii",     REP_INT32,   COMMUTES) \
    X(I32MulHigh,        "ii",     REP_INT32,   COMMUTES) /* the top half of the signed product */ \
    X(I32Quotient,       "ii",     REP_INT32,   0) /* truncated; these two need `safe_division` */ \
    X(U32Quotient,       "ii",     REP_INT32,   0) \
    X(I32And,            "ii",     REP_INT32,   COMMUTES) \
    X(I32Or,             "ii",     REP_INT32,   COMMUTES) \
    X(I32Xor,            "ii",     REP_INT32,   COMMUTES) \
    X(I32Shl,            "ii",     REP_INT32,   0) /* without `safe_shifts`, the count is below 32 */ \
    X(I32Sar,            "ii",     REP_INT32,   0) \
    X(I32Shr,            "ii",     REP_INT32,   0) \
    X(I32Ror,            "ii",     REP_INT32,   0) \
    X(I32Clz,            "i",      REP_INT32,   0) \
    X(I32Equal,          "ii",     REP_BIT,     COMMUTES) /* of a bit and 0: its negation */ \
    X(I32Less,           "ii",     REP_BIT,     0) \
    X(I32LessEqual,      "ii",     REP_BIT,     0) \
    X(U32Less,           "ii",     REP_BIT,     0) \
    X(U32LessEqual,      "ii",     REP_BIT,     0) \
    X(WordAdd,           "ww",     REP_WORD,    COMMUTES) \
    X(WordAnd,           "ww",     REP_WORD,    COMMUTES) \
    X(WordOr,            "ww",     REP_WORD,    COMMUTES) \
    X(WordEqual,         "ww",     REP_BIT,     COMMUTES) \
    X(WordBelow,         "ww",     REP_BIT,     0) /* unsigned */ \
    X(Select,            "bxx",    REP_TAGGED,  0) /* in the node's own representation */ \
    \
    X(F64Add,            "ff",     REP_FLOAT64, COMMUTES) \
    X(F64Sub,            "ff",     REP_FLOAT64, 0) \
    X(F64Mul,            "ff",     REP_FLOAT64, COMMUTES) \
    X(F64Div,            "ff",     REP_FLOAT64, 0) \
    X(F64Min,            "ff",     REP_FLOAT64, COMMUTES) /* Math.min: NaN wins, and -0 is below 0 */ \
    X(F64Max,            "ff",     REP_FLOAT64, COMMUTES) \
    X(F64Negate,         "f",      REP_FLOAT64, 0) \
    X(F64Abs,            "f",      REP_FLOAT64, 0) \
    X(F64Sqrt,           "f",      REP_FLOAT64, 0) \
    X(F64Fround,         "f",      REP_FLOAT64, 0) \
    X(F64Floor,          "f",      REP_FLOAT64, 0) /* these three need `rounding` */ \
    X(F64Ceil,           "f",      REP_FLOAT64, 0) \
    X(F64RoundToZero,    "f",      REP_FLOAT64, 0) \
    X(F64RoundTiesAway,  "f",      REP_FLOAT64, 0) /* needs `rounding_ties_away` */ \
    X(F64Canonical,      "f",      REP_FLOAT64, 0) /* any NaN becomes the usual one */ \
    X(F64Equal,          "ff",     REP_BIT,     COMMUTES) \
    X(F64Less,           "ff",     REP_BIT,     0) \
    X(F64LessEqual,      "ff",     REP_BIT,     0) \
    \
    /* Each of these has a `vector`, and works on lanes of its `lane` type. A mask's lanes are all ones or all zeros. */ \
    /* Vectors begin and end in chained nodes, so none outlives a VectorsEnd, or is in a frame state. */ \
    X(VectorLoad,        "cwi",    REP_VECTOR,  IS_CHAINED | REMOVABLE) /* of `other`s, widened, at base + offset + (index << amount) */ \
    X(VectorStore,       "cwiy",   REP_NONE,    IS_CHAINED)             /* the same, narrowed */ \
    X(VectorSplat,       "cx",     REP_VECTOR,  IS_CHAINED | REMOVABLE) /* the scalar, narrowed, in every lane */ \
    X(VectorIota,        "c",      REP_VECTOR,  IS_CHAINED | REMOVABLE) /* 0, 1, 2, ... */ \
    X(VectorFirst,       "cy",     REP_INT32,   IS_CHAINED | REMOVABLE) /* lane 0, an int32 or a float64 */ \
    X(VectorAny,         "cy",     REP_INT32,   IS_CHAINED | REMOVABLE) /* not 0, if some lane of the mask is set */ \
    X(VectorsEnd,        "c",      REP_NONE,    IS_CHAINED) \
    X(VectorAdd,         "yy",     REP_VECTOR,  0) \
    X(VectorSub,         "yy",     REP_VECTOR,  0) \
    X(VectorMul,         "yy",     REP_VECTOR,  0) /* this and the shifts: not of bytes */ \
    X(VectorMulHigh,     "yy",     REP_VECTOR,  0) /* of int32s */ \
    X(VectorDiv,         "yy",     REP_VECTOR,  0) /* of floats */ \
    X(VectorMin,         "yy",     REP_VECTOR,  0) /* of floats, as F64Min, but a NaN may have any bits */ \
    X(VectorMax,         "yy",     REP_VECTOR,  0) \
    X(VectorMinUnsigned, "yy",     REP_VECTOR,  0) \
    X(VectorMaxUnsigned, "yy",     REP_VECTOR,  0) \
    X(VectorAnd,         "yy",     REP_VECTOR,  0) \
    X(VectorAndNot,      "yy",     REP_VECTOR,  0) /* a & ~b */ \
    X(VectorOr,          "yy",     REP_VECTOR,  0) \
    X(VectorXor,         "yy",     REP_VECTOR,  0) \
    X(VectorShl,         "yY",     REP_VECTOR,  0) /* by `amount`, or int32s by b; less than a lane's width, and `amount` not 0 */ \
    X(VectorSar,         "yY",     REP_VECTOR,  0) \
    X(VectorShr,         "yY",     REP_VECTOR,  0) \
    X(VectorEqual,       "yy",     REP_VECTOR,  0) /* these three give masks */ \
    X(VectorLess,        "yy",     REP_VECTOR,  0) \
    X(VectorLessEqual,   "yy",     REP_VECTOR,  0) /* of floats */ \
    X(VectorSelect,      "yyy",    REP_VECTOR,  0) /* by a mask */ \
    X(VectorSqrt,        "y",      REP_VECTOR,  0) \
    X(VectorFloor,       "y",      REP_VECTOR,  0) \
    X(VectorCeil,        "y",      REP_VECTOR,  0) \
    X(VectorRoundToZero, "y",      REP_VECTOR,  0) \
    X(VectorToFloat32,   "y",      REP_VECTOR,  0) /* from int32s */ \
    X(VectorWiden,       "y",      REP_VECTOR,  0) /* half number `amount` of the `other`s: int32 or float32 to float64, int32 to word */ \
    X(VectorNarrow,      "yy",     REP_VECTOR,  0) /* a's `other`s, then b's: word to int32, float64 to float32, or truncated to int32, where what does not fit gives INT32_MIN or INT32_MAX, and NaN one of those or 0 */ \
    X(VectorRotate,      "y",      REP_VECTOR,  0) /* brings the `amount` bytes that follow the first `amount` to the front; the rest is undefined */

//    name            what failed
#define EXIT_REASONS(X) \
    X(UNREACHED,      "this had never run") \
    X(LOOP_LEFT,      "the code after the loop had never run") \
    X(OSR_ENTRY,      "a value's type at the loop's entry") \
    X(NOT_INT32,      "not an int32") \
    X(NOT_NUMBER,     "not a number") \
    X(LOOP_ENTRY,     "a variable's type before a loop") \
    X(WRONG_TYPE,     "a value of another type") \
    X(OVERFLOW,       "the result is not an int32") \
    X(WRONG_SHAPE,    "an object of another shape") \
    X(WRONG_ELEMENTS, "elements of another kind") \
    X(WRONG_VALUE,    "another function or value") \
    X(OUT_OF_BOUNDS,  "an index out of bounds") \
    X(HOLE,           "a hole") \
    X(HOT,            "a loop whose calls are worth inlining") \
    X(INVALIDATED,    "an assumption no longer holds")
// clang-format on

#define X(name, ...) IR_##name,
typedef enum { IR_OPS(X) IR_OP_COUNT } IrOp;
#undef X

#define X(name, ...) EXIT_##name,
typedef enum { EXIT_REASONS(X) EXIT_REASON_COUNT } ExitReason;
#undef X

typedef struct {
    const char *name, *inputs;
    uint8_t result, properties;
} IrOpInfo;

static inline bool ir_compares_integers(IrOp op) {
    return op >= IR_I32Equal && op <= IR_U32LessEqual;
}
static inline bool ir_compares_unsigned(IrOp op) {
    return op == IR_U32Less || op == IR_U32LessEqual;
}
static inline bool ir_is_shift(IrOp op) {
    return op == IR_I32Shl || op == IR_I32Sar || op == IR_I32Shr;
}
static inline bool ir_converts_integer(IrOp op) { return op == IR_I32ToF64 || op == IR_U32ToF64; }
static inline bool ir_is_vector(IrOp op) { return op >= IR_VectorLoad && op <= IR_VectorRotate; }

extern const IrOpInfo ir_op_info[IR_OP_COUNT];
extern const char *const exit_reason_text[EXIT_REASON_COUNT];

// An unlikely successor is cold.
typedef enum { HINT_NONE, HINT_TRUE, HINT_FALSE } BranchHint;

// What a target's instructions do beyond the operators' minimum.
typedef struct {
    bool safe_shifts;   // a 32-bit shift takes its count modulo 32
    bool safe_division; // x / 0 is 0, and INT32_MIN / -1 wraps
    bool rounding, rounding_ties_away;
    uint8_t vector_size; // in bytes, or 0 without the vector operators
} Capabilities;
