// math.c: the Math object.                                                       #sec-math-object
//
// C's Annex F gives the library's functions the same special cases as the specification does.
#include "builtins/math.h"

#include <float.h>
#include <gmp.h>

#include "base/float16.h"
#include "base/number_text.h"
#include "builtins/builtin.h"

static double math_round(double number) {
    // Not floor(x + 0.5): the sum rounds, at 0.49999999999999994 and above 2**52.
    double above = ceil(number);
    return above - 0.5 > number ? above - 1 : above;
}

static double math_max(double a, double b) {
    if (a == b)
        return signbit(a) ? b : a;
    return a > b || isnan(a) ? a : b;
}

static double math_min(double a, double b) {
    if (a == b)
        return signbit(a) ? a : b;
    return a < b || isnan(a) ? a : b;
}

double math_random(Context *cx) {
    uint64_t older = cx->random_state[0], newer = cx->random_state[1];
    older ^= older << 23;
    older ^= newer ^ older >> 18 ^ newer >> 5;
    cx->random_state[0] = newer;
    cx->random_state[1] = older;
    return (double)((older + newer) >> 11) * 0x1p-53;
}

static double sign(double number) { return number > 0 ? 1 : number < 0 ? -1 : number; }
static double round_to_float32(double number) { return (float)number; }

static double round_to_float16(double number) {
    return float16_to_double(float16_from_double(number));
}

// `cbrt` itself can be an ulp out, even for a perfect cube.
static double cube_root(double number) { return (double)cbrtl(number); }

static double count_leading_zeros(double number) {
    uint32_t bits = double_to_int32(number);
    return bits ? __builtin_clz(bits) : 32;
}

static Value number_argument(Context *cx, const Args *args, uint32_t index) {
    Value value = arg(args, index);
    return likely(is_number(value)) ? value : to_number(cx, value);
}

// clang-format off
//    name     C function            for the compiler
#define UNARY_FUNCTIONS(X) \
    X(abs,      fabs,                INLINE_MATH_ABS) \
    X(acos,     acos,                INLINE_NONE) \
    X(acosh,    acosh,               INLINE_NONE) \
    X(asin,     asin,                INLINE_NONE) \
    X(asinh,    asinh,               INLINE_NONE) \
    X(atan,     atan,                INLINE_NONE) \
    X(atanh,    atanh,               INLINE_NONE) \
    X(cbrt,     cube_root,           INLINE_NONE) \
    X(ceil,     ceil,                INLINE_MATH_CEIL) \
    X(clz32,    count_leading_zeros, INLINE_MATH_CLZ32) \
    X(cos,      cos,                 INLINE_MATH_COS) \
    X(cosh,     cosh,                INLINE_NONE) \
    X(exp,      exp,                 INLINE_MATH_EXP) \
    X(expm1,    expm1,               INLINE_NONE) \
    X(f16round, round_to_float16,    INLINE_NONE) \
    X(floor,    floor,               INLINE_MATH_FLOOR) \
    X(fround,   round_to_float32,    INLINE_MATH_FROUND) \
    X(log,      log,                 INLINE_MATH_LOG) \
    X(log10,    log10,               INLINE_NONE) \
    X(log1p,    log1p,               INLINE_NONE) \
    X(log2,     log2,                INLINE_NONE) \
    X(round,    math_round,          INLINE_MATH_ROUND) \
    X(sign,     sign,                INLINE_NONE) \
    X(sin,      sin,                 INLINE_MATH_SIN) \
    X(sinh,     sinh,                INLINE_NONE) \
    X(sqrt,     sqrt,                INLINE_MATH_SQRT) \
    X(tan,      tan,                 INLINE_MATH_TAN) \
    X(tanh,     tanh,                INLINE_NONE) \
    X(trunc,    trunc,               INLINE_MATH_TRUNC)
// clang-format on

#define X(name, function, inlinable)                                                \
    static Value method_##name(Context *cx, Value self, const Args *args) {         \
        return from_number(function(as_number(TRY(number_argument(cx, args, 0))))); \
    }
UNARY_FUNCTIONS(X)
#undef X

// Math.atan2 ( y, x )                                                             #sec-math.atan2
static Value method_atan2(Context *cx, Value self, const Args *args) {
    double y = as_number(TRY(number_argument(cx, args, 0)));
    double x = as_number(TRY(number_argument(cx, args, 1)));
    return from_number(atan2(y, x));
}

// Math.hypot ( ...args )                                                          #sec-math.hypot
static Value method_hypot(Context *cx, Value self, const Args *args) {
    long double sum = 0; // its range holds the square of any double
    bool has_infinity = false;
    for (uint32_t i = 0; i < args->count; i++) {
        long double number = as_number(TRY(number_argument(cx, args, i)));
        has_infinity |= isinf(number) != 0;
        sum += number * number;
    }
    return from_number(has_infinity ? INFINITY : (double)sqrtl(sum));
}

// Math.imul ( x, y )                                                               #sec-math.imul
static Value method_imul(Context *cx, Value self, const Args *args) {
    uint32_t a = as_int32(TRY(to_int32(cx, arg(args, 0))));
    uint32_t b = as_int32(TRY(to_int32(cx, arg(args, 1))));
    return from_int32((int32_t)(a * b));
}

// Math.max ( ...args )                                                              #sec-math.max
static Value method_max(Context *cx, Value self, const Args *args) {
    if (args->count == 2 && is_int32(args->values[0]) && is_int32(args->values[1]))
        return from_int32(MAX(as_int32(args->values[0]), as_int32(args->values[1])));
    double highest = -INFINITY;
    for (uint32_t i = 0; i < args->count; i++)
        highest = math_max(highest, as_number(TRY(number_argument(cx, args, i))));
    return from_number(highest);
}

// Math.min ( ...args )                                                              #sec-math.min
static Value method_min(Context *cx, Value self, const Args *args) {
    if (args->count == 2 && is_int32(args->values[0]) && is_int32(args->values[1]))
        return from_int32(MIN(as_int32(args->values[0]), as_int32(args->values[1])));
    double lowest = INFINITY;
    for (uint32_t i = 0; i < args->count; i++)
        lowest = math_min(lowest, as_number(TRY(number_argument(cx, args, i))));
    return from_number(lowest);
}

// Math.pow ( base, exponent )                                                       #sec-math.pow
static Value method_pow(Context *cx, Value self, const Args *args) {
    double base = as_number(TRY(number_argument(cx, args, 0)));
    double exponent = as_number(TRY(number_argument(cx, args, 1)));
    return from_number(number_power(base, exponent));
}

// Math.random ( )                                                                #sec-math.random
static Value method_random(Context *cx, Value self, const Args *args) {
    return from_double(math_random(cx));
}

// Every finite double is a whole number of 2**-1074, so sums of them are exact in fixed point.
// There is room for 2**64 terms.
enum { LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };
enum { SUM_LIMBS = (DBL_MAX_EXP - LEAST_EXPONENT) / 64 + 2 };

typedef struct {
    mp_limb_t magnitudes[2][SUM_LIMBS]; // of the positive terms, and of the negative
    double rest;                        // -0 until a term is not; then 0, an infinity or NaN
} ExactSum;

static void sum_add(ExactSum *sum, double term) {
    sum->rest += isfinite(term) && term != 0 ? 0 : term;
    if (!isfinite(term) || term == 0)
        return;
    int exponent = MAX(ilogb(term) - (DBL_MANT_DIG - 1), LEAST_EXPONENT);
    int place = exponent - LEAST_EXPONENT;
    unsigned __int128 shifted = (uint64_t)ldexp(fabs(term), -exponent);
    shifted <<= place % 64;
    mp_limb_t addend[] = {(uint64_t)shifted, (uint64_t)(shifted >> 64)};
    mp_limb_t *limbs = sum->magnitudes[term < 0] + place / 64;
    mpn_add(limbs, limbs, SUM_LIMBS - place / 64, addend, COUNT_OF(addend));
}

static double sum_round(const ExactSum *sum) {
    int order = mpn_cmp(sum->magnitudes[0], sum->magnitudes[1], SUM_LIMBS);
    if (order == 0 || sum->rest != 0)
        return sum->rest;
    mp_limb_t difference[SUM_LIMBS];
    mpn_sub_n(difference, sum->magnitudes[order < 0], sum->magnitudes[order > 0], SUM_LIMBS);
    size_t count = SUM_LIMBS;
    while (difference[count - 1] == 0)
        count--;
    return copysign(number_from_limbs(difference, count, LEAST_EXPONENT), order);
}

// Math.sumPrecise ( items )                                                  #sec-math.sumprecise
static Value method_sum_precise(Context *cx, Value self, const Args *args) {
    IteratorRecord items;
    TRY(get_iterator(cx, arg(args, 0), &items));
    ExactSum sum = {.rest = -0.0};
    for (Value item; !is_hole(item = TRY(iterator_step_value(cx, &items)));) {
        if (!is_number(item))
            return iterator_close(
                cx, items.iterator,
                throw_type_error(cx, "%s is not a number", describe_value(cx, item)));
        sum_add(&sum, as_number(item));
    }
    return from_number(sum_round(&sum));
}

// clang-format off
static const Builtin math_properties[] = {
#define X(name, function, known_as) METHOD(#name, 1, method_##name, .inlinable = known_as),
    UNARY_FUNCTIONS(X)
#undef X
    METHOD("atan2",      2, method_atan2,  .inlinable = INLINE_MATH_ATAN2),
    METHOD("hypot",      2, method_hypot),
    METHOD("imul",       2, method_imul,   .inlinable = INLINE_MATH_IMUL),
    METHOD("max",        2, method_max,    .inlinable = INLINE_MATH_MAX),
    METHOD("min",        2, method_min,    .inlinable = INLINE_MATH_MIN),
    METHOD("pow",        2, method_pow,    .inlinable = INLINE_MATH_POW),
    METHOD("random",     0, method_random, .inlinable = INLINE_MATH_RANDOM),
    METHOD("sumPrecise", 1, method_sum_precise),
    NUMBER("E",       M_E),
    NUMBER("LN10",    M_LN10),
    NUMBER("LN2",     M_LN2),
    NUMBER("LOG10E",  M_LOG10E),
    NUMBER("LOG2E",   M_LOG2E),
    NUMBER("PI",      M_PI),
    NUMBER("SQRT1_2", M_SQRT1_2),
    NUMBER("SQRT2",   M_SQRT2),
    TO_STRING_TAG("Math"),
};
// clang-format on

const BuiltinObject builtin_math = {PROPERTIES(math_properties)};
