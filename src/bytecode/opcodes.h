// opcodes.h: the instruction set, declared once.
//
// An instruction is a 16-bit opcode followed by its operands, each one or two 16-bit units.
// Every input is read before any result is written, so a result may share an input's register.
//
// Rules that the optimizing compiler relies on:
// - Only Loop jumps backward. A loop is the range from its header to its one Loop instruction;
//   loops nest, no two share a header, and none is entered except at its header.
// - A handler starts with Catch, follows the ranges that it serves, and is in no loop that does
//   not also hold them.
// - Scopes are in registers. A block that needs one makes it in a register of its own, so leaving
//   the block, by a jump or an exception, restores the outer scope with no instruction.
// - Instructions that read the actual arguments come before any that has feedback or can throw.
// - A hole is only moved, tested, or stored in a scope, a binding or a new array.
#pragma once

#include "base/basics.h"

typedef uint16_t CodeUnit;

// Operands, one unit:  d register written   r register read   m register read and written
//                      u unsigned number    b a branch's sense: jump if the test gives this
//           two units: l a list of registers read: the first, and how many
//                      i int32              k constant         j jump, in units from the opcode
//                      p PropertyCache      c CallSite         g GlobalCache     s LiteralSite
enum {
    OP_THROWS = 1, // may throw, or run JavaScript
    OP_ENDS = 2,   // never goes on to the next instruction
};

// clang-format off
#define OPCODES(X) \
    X(Nop,                  "",      0) \
    X(Move,                 "dr",    0) \
    X(LoadInt,              "di",    0) \
    X(LoadSpecial,          "du",    0)         /* the Value u: undefined, null, a boolean, the hole */ \
    X(LoadConstant,         "dk",    0)         /* any Value; strings are atoms */ \
    X(CheckInitialized,     "rk",    OP_THROWS) /* a ReferenceError for the name k, if r is the hole */ \
    \
    X(NewScope,             "dri",   0)         /* i holes, inside scope r (undefined for none) */ \
    X(CopyScope,            "dri",   0) \
    X(GetScoped,            "drui",  0)         /* slot i, u scopes out from r */ \
    X(GetFixed,             "drui",  0)         /* the same, of a slot that never changes once it is neither the hole nor undefined */ \
    X(SetScoped,            "ruir",  0) \
    X(GetBinding,           "dr",    0)         /* of the Binding r, which may hold the hole */ \
    X(SetBinding,           "rr",    0) \
    X(GetGlobal,            "dg",    OP_THROWS) \
    X(GetGlobalForTypeof,   "dg",    OP_THROWS) \
    X(SetGlobal,            "gr",    OP_THROWS) \
    \
    /* Stores follow the function's strictness. */ \
    X(GetNamed,             "drp",   OP_THROWS) \
    X(SetNamed,             "rrp",   OP_THROWS) /* object, value */ \
    X(DefineNamed,          "rrp",   OP_THROWS) /* CreateDataPropertyOrThrow */ \
    X(GetSuper,             "drrp",  OP_THROWS) /* from the first r, with the second as receiver */ \
    X(GetElement,           "drrp",  OP_THROWS) \
    X(SetElement,           "rrrp",  OP_THROWS) /* object, key, value */ \
    X(HasElement,           "drrp",  OP_THROWS) /* object, key: `key in object` */ \
    X(GetPrivate,           "drrp",  OP_THROWS) /* object, private name; throws if it is missing */ \
    X(SetPrivate,           "rrrp",  OP_THROWS) \
    X(DefinePrivate,        "rrrp",  OP_THROWS) /* throws if it is there */ \
    X(GetPrototype,         "dr",    0)         /* of an ordinary object */ \
    \
    X(NewObject,            "dlks",  0)         /* the distinct named keys in the Values k, with these values; at most MAX_INLINE_CAPACITY */ \
    X(NewArray,             "dl",    0) \
    X(CopyArray,            "dk",    0)         /* of the primitives in the Values k */ \
    X(NewClosure,           "dri",   0)         /* child i, in scope r */ \
    X(NewRegExp,            "dkks",  OP_THROWS) /* pattern, flags */ \
    X(GetTemplate,          "dks",   0)         /* the Values k: cooked strings, then raw ones */ \
    X(NewArguments,         "d",     0)         /* unmapped; a sloppy function's has `callee` unless its parameters are not simple */ \
    X(NewMappedArguments,   "drk",   0)         /* onto scope r; the Values k holds each parameter's slot, or -1 */ \
    X(NewRest,              "di",    0)         /* the arguments from the i-th on */ \
    \
    X(Add,                  "drr",   OP_THROWS) \
    X(Subtract,             "drr",   OP_THROWS) \
    X(Multiply,             "drr",   OP_THROWS) \
    X(Divide,               "drr",   OP_THROWS) \
    X(Remainder,            "drr",   OP_THROWS) \
    X(Power,                "drr",   OP_THROWS) \
    X(And,                  "drr",   OP_THROWS) \
    X(Or,                   "drr",   OP_THROWS) \
    X(Xor,                  "drr",   OP_THROWS) \
    X(ShiftLeft,            "drr",   OP_THROWS) \
    X(ShiftRight,           "drr",   OP_THROWS) \
    X(ShiftRightUnsigned,   "drr",   OP_THROWS) \
    /* The same twelve, in order, with a constant on the right. */ \
    X(AddInt,               "dri",   OP_THROWS) \
    X(SubtractInt,          "dri",   OP_THROWS) \
    X(MultiplyInt,          "dri",   OP_THROWS) \
    X(DivideInt,            "dri",   OP_THROWS) \
    X(RemainderInt,         "dri",   OP_THROWS) \
    X(PowerInt,             "dri",   OP_THROWS) \
    X(AndInt,               "dri",   OP_THROWS) \
    X(OrInt,                "dri",   OP_THROWS) \
    X(XorInt,               "dri",   OP_THROWS) \
    X(ShiftLeftInt,         "dri",   OP_THROWS) \
    X(ShiftRightInt,        "dri",   OP_THROWS) \
    X(ShiftRightUnsignedInt, "dri",  OP_THROWS) \
    X(Negate,               "dr",    OP_THROWS) \
    X(BitNot,               "dr",    OP_THROWS) \
    X(Increment,            "dr",    OP_THROWS) /* ToNumeric, plus one */ \
    X(Decrement,            "dr",    OP_THROWS) \
    X(ToNumber,             "dr",    OP_THROWS) \
    X(ToNumeric,            "dr",    OP_THROWS) \
    X(ToText,               "dr",    OP_THROWS) /* a number stays; anything else becomes a string */ \
    X(ToAddend,             "dr",    OP_THROWS) /* the same, as if it were added to a string */ \
    X(ToKey,                "dr",    OP_THROWS) /* an object becomes a string or symbol; primitives stay */ \
    X(Not,                  "dr",    0) \
    X(TypeOf,               "dr",    0) \
    X(Concat,               "dl",    OP_THROWS) /* of strings and numbers; at most MOST_CONCATENATED */ \
    X(InstanceOf,           "drrc",  OP_THROWS) /* the CallSite records the right side */ \
    \
    X(Equal,                "drr",   OP_THROWS) \
    X(StrictEqual,          "drr",   0) \
    X(Less,                 "drr",   OP_THROWS) \
    X(LessEqual,            "drr",   OP_THROWS) \
    X(Greater,              "drr",   OP_THROWS) \
    X(GreaterEqual,         "drr",   OP_THROWS) \
    /* The same six, in order, as branches, and again with a constant on the right. */ \
    X(IfEqual,              "rrbj",  OP_THROWS) \
    X(IfStrictEqual,        "rrbj",  0) \
    X(IfLess,               "rrbj",  OP_THROWS) \
    X(IfLessEqual,          "rrbj",  OP_THROWS) \
    X(IfGreater,            "rrbj",  OP_THROWS) \
    X(IfGreaterEqual,       "rrbj",  OP_THROWS) \
    X(IfEqualInt,           "ribj",  OP_THROWS) \
    X(IfStrictEqualInt,     "ribj",  0) \
    X(IfLessInt,            "ribj",  OP_THROWS) \
    X(IfLessEqualInt,       "ribj",  OP_THROWS) \
    X(IfGreaterInt,         "ribj",  OP_THROWS) \
    X(IfGreaterEqualInt,    "ribj",  OP_THROWS) \
    X(IfTruthy,             "rbj",   0) \
    X(IfSpecial,            "rubj",  0)         /* r is the Value u */ \
    X(IfNullish,            "rbj",   0)         /* for ?? and ?. */ \
    X(IfLooselyNull,        "rbj",   0)         /* r == null, which also holds of OBJECT_HTML_DDA */ \
    X(IfTypeOf,             "rubj",  0)         /* u is a TypeTest */ \
    X(Jump,                 "j",     OP_ENDS) \
    X(Loop,                 "j",     OP_ENDS)   /* back to the header; counts, and checks for interrupts */ \
    X(Switch,               "riiu",  0)         /* if r - (first i) is an integer n below u, jump by jump_tables[(second i) + n] */ \
    \
    X(Call,                 "drlc",  OP_THROWS) /* with `this` undefined */ \
    X(CallMethod,           "drrlc", OP_THROWS) /* callee, this, arguments */ \
    X(Construct,            "drrlc", OP_THROWS) /* callee, new.target, arguments */ \
    X(Runtime,              "dul",   OP_THROWS) /* see runtime_calls.h */ \
    X(CreateThis,           "mrcp",  OP_THROWS) /* if new.target r is not undefined, makes the object; p is for "prototype" */ \
    X(CoerceThis,           "m",     0)         /* for a sloppy function that uses it */ \
    X(Return,               "r",     OP_ENDS) \
    X(ReturnOrThis,         "rrr",   OP_ENDS)   /* value, this, new.target: `this` if constructing and the value is no object */ \
    X(Throw,                "r",     OP_ENDS | OP_THROWS) \
    X(Catch,                "d",     0)         /* a termination passes every handler by */ \
    \
    /* An iteration is two registers: an iterator and its `next`, which is always a function, */ \
    /* or a plain array and an int32 index, stepped by IfArrayDone, GetElement and Increment. */ \
    X(IfPlainArray,         "rbj",   0)         /* iterates_as_plain_array */ \
    X(IfIndex,              "rbj",   0)         /* r is an int32 */ \
    X(IfArrayDone,          "rrbj",  0)         /* array, index: index >= length */ \
    X(CloseIterator,        "rr",    OP_THROWS) /* IteratorClose of either sort, after a normal completion */ \
    /* An enumerator is a Values: the Shape for which every key is an own one (or the hole), then the keys. */ \
    X(ForInStart,           "dr",    OP_THROWS) /* of the object r; the first index is 1 */ \
    X(IfForInDone,          "rrbj",  0)         /* enumerator, index */ \
    X(ForInKey,             "drrr",  OP_THROWS) /* object, enumerator, index; undefined if it has gone */ \
    \
    /* A generator or async function keeps its Generator in REGISTER_NEW_TARGET, which is how a */ \
    /* resumption passes it. The function starts with ResumeState and ResumeSwitch, and so does the */ \
    /* header of each loop that holds a Suspend with ResumeSwitch. Each sends a resumption to the */ \
    /* header of the outermost loop around its Resume that is not yet entered, or to the Resume. */ \
    X(ResumeState,          "d",     0)         /* the point to resume at, or 0 on the first call */ \
    X(ResumeSwitch,         "riiu",  0)         /* as Switch */ \
    X(Suspend,              "ri",    OP_ENDS)   /* saves what is live after point i (from 1), and returns r */ \
    X(Resume,               "dddi",  0)         /* follows its Suspend; restores, then sets the value sent, the ResumeMode and the state (to 0) */
// clang-format on

#define X(name, ...) OP_##name,
typedef enum { OPCODES(X) OPCODE_COUNT } Opcode;
#undef X

typedef enum {
    TEST_UNDEFINED,
    TEST_BOOLEAN,
    TEST_NUMBER,
    TEST_STRING,
    TEST_SYMBOL,
    TEST_BIGINT,
    TEST_FUNCTION,
    TEST_OBJECT,     // typeof gives "object"
    TEST_ANY_OBJECT, // the specification's "is an Object"
} TypeTest;

// The last two reach only a `yield*` whose inner generator has been stepped for it. They send the
// result of that step, or what it threw.
typedef enum { RESUME_NEXT, RESUME_THROW, RESUME_RETURN, RESUME_STEPPED, RESUME_FAILED } ResumeMode;

// A frame's registers. Parameters that were not passed, and all later registers, start undefined.
// Nothing writes REGISTER_CALLEE or REGISTER_SCOPE, the closure's own scope.
enum {
    REGISTER_CALLEE,
    REGISTER_THIS,
    REGISTER_NEW_TARGET,
    REGISTER_SCOPE,
    REGISTER_FIRST_PARAMETER
};

typedef struct {
    const char *name, *operands;
    uint8_t length; // in units, the opcode included
    uint8_t flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

// Compilers fold these when given a row's operands.
#define OPERAND_UNITS(kind) \
    ((kind) == 'd' || (kind) == 'r' || (kind) == 'm' || (kind) == 'u' || (kind) == 'b' ? 1 : 2)
#define UNITS_AT(operands, n) \
    ((n) < sizeof(operands) - 1 ? OPERAND_UNITS((operands)[(n) % sizeof(operands)]) : 0)
#define INSTRUCTION_LENGTH(operands)                                             \
    (1 + UNITS_AT(operands, 0) + UNITS_AT(operands, 1) + UNITS_AT(operands, 2) + \
     UNITS_AT(operands, 3) + UNITS_AT(operands, 4))

// A two-unit operand has its low half first.
static inline int32_t wide_operand(const CodeUnit *unit) {
    return (int32_t)(unit[0] | (uint32_t)unit[1] << 16);
}

// An instruction with one operand to each entry, in order, but two for a list. A jump is made
// absolute.
typedef struct {
    Opcode opcode;
    uint32_t offset, next;
    int32_t operands[6];
} DecodedInstruction;

DecodedInstruction bytecode_decode(const CodeUnit *code, uint32_t offset);
