// atomics.c: the Atomics object.                                             #sec-atomics-object
#include "builtins/atomics.h"

#include "builtins/number.h"
#include "builtins/typed_array.h"
#include "object/bigint.h"

typedef enum {
    OPERATION_ADD,
    OPERATION_AND,
    OPERATION_COMPARE_EXCHANGE,
    OPERATION_EXCHANGE,
    OPERATION_LOAD,
    OPERATION_OR,
    OPERATION_SUBTRACT,
    OPERATION_XOR,
} Operation;

Value atomics_validate_array(Context *cx, Value v, bool waitable) {
    Value length = TRY(typed_array_validate(cx, v));
    ElementsKind kind = as_cell(v)->elements;
    if (waitable && kind != ELEMENTS_TYPED_INT32 && kind != ELEMENTS_BIGINT64)
        return throw_type_error(cx, "%s is not an Int32Array or a BigInt64Array",
                                describe_value(cx, v));
    if (elements_are_floats(kind) || kind == ELEMENTS_UINT8_CLAMPED)
        return throw_type_error(cx, "%s is not an integer typed array", describe_value(cx, v));
    return length;
}

Value atomics_validate_access(Context *cx, Value length, Value requested) {
    Value index = TRY(to_index(cx, requested));
    if (as_number(index) >= as_number(length))
        return throw_range_error(cx, "Invalid atomic access index");
    return index;
}

void *atomics_address(Value array, Value index) {
    return as_typed_array(array)->data +
           (as_int32(index) << typed_element_shift(as_cell(array)->elements));
}

// Returns the old contents. `expected` is for OPERATION_COMPARE_EXCHANGE.
#define DEFINE_APPLY(name, Type)                                                               \
    static Type name(Operation operation, Type *address, Type value, Type expected) {          \
        switch (operation) {                                                                   \
        case OPERATION_ADD: return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);       \
        case OPERATION_AND: return __atomic_fetch_and(address, value, __ATOMIC_SEQ_CST);       \
        case OPERATION_EXCHANGE: return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST); \
        case OPERATION_LOAD: return __atomic_load_n(address, __ATOMIC_SEQ_CST);                \
        case OPERATION_OR: return __atomic_fetch_or(address, value, __ATOMIC_SEQ_CST);         \
        case OPERATION_SUBTRACT: return __atomic_fetch_sub(address, value, __ATOMIC_SEQ_CST);  \
        case OPERATION_XOR: return __atomic_fetch_xor(address, value, __ATOMIC_SEQ_CST);       \
        default:                                                                               \
            __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST,    \
                                        __ATOMIC_SEQ_CST);                                     \
            return expected;                                                                   \
        }                                                                                      \
    }
DEFINE_APPLY(apply_8, uint8_t)
DEFINE_APPLY(apply_16, uint16_t)
DEFINE_APPLY(apply_32, uint32_t)
DEFINE_APPLY(apply_64, uint64_t)

uint64_t atomics_bits(Value v) {
    return is_bigint(v) ? bigint_low_bits(as_bigint(v)) : (uint64_t)double_to_int32(as_number(v));
}

// The operands have been converted, which may have detached or shrunk the buffer.
static Value apply(Context *cx, Operation operation, Value array, Value index, Value value,
                   Value expected) {
    TRY(atomics_validate_access(cx, TRY(typed_array_validate(cx, array)), index));
    ElementsKind kind = as_cell(array)->elements;
    void *address = atomics_address(array, index);
    uint64_t old;
    switch (typed_element_shift(kind)) {
    case 0: old = apply_8(operation, address, atomics_bits(value), atomics_bits(expected)); break;
    case 1: old = apply_16(operation, address, atomics_bits(value), atomics_bits(expected)); break;
    case 2: old = apply_32(operation, address, atomics_bits(value), atomics_bits(expected)); break;
    default: old = apply_64(operation, address, atomics_bits(value), atomics_bits(expected)); break;
    }
    return typed_element_load(cx, kind, &old);
}

static Value index_argument(Context *cx, const Args *args) {
    return atomics_validate_access(cx, TRY(atomics_validate_array(cx, arg(args, 0), false)),
                                   arg(args, 1));
}

Value atomics_operand(Context *cx, Value array, Value value) {
    return elements_are_bigints(as_cell(array)->elements) ? to_bigint(cx, value)
                                                          : to_integer_or_infinity(cx, value);
}

// AtomicReadModifyWrite                                               #sec-atomicreadmodifywrite
static Value atomics_modify(Context *cx, Value self, const Args *args) {
    Value index = TRY(index_argument(cx, args));
    Value value = TRY(atomics_operand(cx, arg(args, 0), arg(args, 2)));
    return apply(cx, args->callee->magic, arg(args, 0), index, value, value);
}

static Value atomics_compare_exchange(Context *cx, Value self, const Args *args) {
    Value index = TRY(index_argument(cx, args));
    Value expected = TRY(atomics_operand(cx, arg(args, 0), arg(args, 2)));
    Value value = TRY(atomics_operand(cx, arg(args, 0), arg(args, 3)));
    return apply(cx, OPERATION_COMPARE_EXCHANGE, arg(args, 0), index, value, expected);
}

static Value atomics_load(Context *cx, Value self, const Args *args) {
    Value index = TRY(index_argument(cx, args));
    return apply(cx, OPERATION_LOAD, arg(args, 0), index, from_int32(0), from_int32(0));
}

static Value atomics_store(Context *cx, Value self, const Args *args) {
    Value index = TRY(index_argument(cx, args));
    Value value = TRY(atomics_operand(cx, arg(args, 0), arg(args, 2)));
    TRY(apply(cx, OPERATION_EXCHANGE, arg(args, 0), index, value, value));
    return value;
}

static Value atomics_is_lock_free(Context *cx, Value self, const Args *args) {
    double size = as_number(TRY(to_integer_or_infinity(cx, arg(args, 0))));
    return from_boolean(size == 1 || size == 2 || size == 4 || size == 8);
}

static Value atomics_pause(Context *cx, Value self, const Args *args) {
    Value n = arg(args, 0);
    if (!is_undefined(n) && !is_integral_number(n))
        return throw_type_error(cx, "Atomics.pause takes undefined or an integer");
    __asm__ volatile(SPIN_HINT); // the target's instruction, if there is a target
    return VALUE_UNDEFINED;
}

// clang-format off
static const Builtin functions[] = {
    METHOD("add",             3, atomics_modify, .magic = OPERATION_ADD),
    METHOD("and",             3, atomics_modify, .magic = OPERATION_AND),
    METHOD("compareExchange", 4, atomics_compare_exchange),
    METHOD("exchange",        3, atomics_modify, .magic = OPERATION_EXCHANGE),
    METHOD("isLockFree",      1, atomics_is_lock_free),
    METHOD("load",            2, atomics_load),
    METHOD("notify",          3, atomics_notify),
    METHOD("or",              3, atomics_modify, .magic = OPERATION_OR),
    METHOD("pause",           0, atomics_pause),
    METHOD("store",           3, atomics_store),
    METHOD("sub",             3, atomics_modify, .magic = OPERATION_SUBTRACT),
    METHOD("wait",            4, atomics_wait),
    METHOD("waitAsync",       4, atomics_wait_async),
    METHOD("xor",             3, atomics_modify, .magic = OPERATION_XOR),
    TO_STRING_TAG("Atomics"),
};
// clang-format on

const BuiltinObject builtin_atomics = {PROPERTIES(functions)};
