// bigint.c: arithmetic on BigInts.
//
// A result is allocated at the most limbs it can need, filled by one `mpn` call, and trimmed. It
// never overlaps an operand. GMP cannot be interrupted and aborts if its scratch memory is
// refused, so a call that is worse than linear follows `bigint_prepare_call`.
#include "object/bigint.h"

#include <gmp.h>

#include "base/number_text.h"
#include "object/error.h"

enum {
    DOUBLE_LIMBS = 1024 / 64,
    // Up to this many limbs GMP's scratch is a few kilobytes, and a call is over in microseconds.
    SHORT_CALL_LIMBS = 256,
    // Measured in GMP 6.2: at most 6.3 limbs of heap for each, and 140 KB of stack.
    SCRATCH_PER_LIMB = 10 * sizeof(mp_limb_t),
    MOST_STACK_SCRATCH = 160 << 10,
};

static Value throw_too_big(Context *cx) {
    return throw_range_error(cx, "Maximum BigInt size exceeded");
}

static uint64_t max_bits(const Context *cx) { return cx->runtime->max_bigint_bits; }

uint64_t bigint_bit_length(const BigInt *a) {
    return a->length ? UINT64_C(64) * a->length - __builtin_clzll(a->limbs[a->length - 1]) : 0;
}

static ALWAYS_INLINE Value allocate(Context *cx, uint64_t length) {
    size_t size = sizeof(BigInt) + length * sizeof(mp_limb_t);
    BigInt *result = NULL;
    if (likely(length <= SHORT_CALL_LIMBS))
        result = heap_allocate(heap_of(cx), KIND_BIGINT, size);
    else if (length <= max_bits(cx) / 64 + 2) // estimates run over, and `finish` is exact
        result = heap_try_allocate(heap_of(cx), KIND_BIGINT, size);
    if (unlikely(!result))
        return throw_too_big(cx);
    result->cell.shape = SHAPE_ID_BIGINT;
    result->length = (uint32_t)length;
    return from_cell(result);
}

static ALWAYS_INLINE Value finish(Context *cx, BigInt *result, bool negative) {
    uint32_t length = result->length;
    while (length > 0 && result->limbs[length - 1] == 0)
        length--;
    result->length = length;
    result->negative = negative && length > 0;
    return unlikely(length > max_bits(cx) / 64) ? throw_too_big(cx) : from_cell(result);
}

Value bigint_allocate(Context *cx, uint64_t length) { return allocate(cx, length); }
Value bigint_finish(Context *cx, BigInt *result, bool negative) {
    return finish(cx, result, negative);
}

Value bigint_prepare_call(Context *cx, uint64_t length) {
    if (likely(length <= SHORT_CALL_LIMBS))
        return VALUE_UNDEFINED;
    size_t on_stack = MIN(length * SCRATCH_PER_LIMB, (uint64_t)MOST_STACK_SCRATCH);
    if ((uintptr_t)__builtin_frame_address(0) - on_stack < cx->runtime->real_stack_limit)
        return runtime_handle_stack_check(cx);
    Memory *memory = &cx->runtime->memory;
    heap_expect(heap_of(cx), length * SCRATCH_PER_LIMB);
    void *scratch = memory_try_resize(memory, NULL, 0, length * SCRATCH_PER_LIMB);
    if (!scratch) {
        memory_give_up(memory);
        return throw_too_big(cx);
    }
    memory_free(memory, scratch, length * SCRATCH_PER_LIMB);
    return check_stack(cx);
}

// Most BigInts have one limb or none, and arithmetic on those needs no call.
typedef unsigned __int128 TwoLimbs;

static bool are_small(const BigInt *a, const BigInt *b) { return (a->length | b->length) <= 1; }
static uint64_t low_limb(const BigInt *a) { return a->length ? a->limbs[0] : 0; }

static TwoLimbs low_limbs(const BigInt *a) {
    return (TwoLimbs)(a->length > 1 ? a->limbs[1] : 0) << 64 | low_limb(a);
}

static ALWAYS_INLINE Value from_magnitude(Context *cx, TwoLimbs magnitude, bool negative) {
    BigInt *result = as_bigint(allocate(cx, 2));
    result->limbs[0] = (uint64_t)magnitude;
    result->limbs[1] = (uint64_t)(magnitude >> 64);
    return finish(cx, result, negative);
}

Value bigint_from_uint64(Context *cx, uint64_t n) { return from_magnitude(cx, n, false); }

Value bigint_from_int64(Context *cx, int64_t n) {
    return from_magnitude(cx, n < 0 ? -(uint64_t)n : (uint64_t)n, n < 0);
}

// Writes the magnitude of a finite double's whole part, and returns how many limbs that took.
static uint32_t limbs_from_double(mp_limb_t limbs[DOUBLE_LIMBS], double number) {
    double rest = fabs(number);
    uint32_t length = rest < 1 ? 0 : ilogb(rest) / 64 + 1;
    for (int i = (int)length - 1; i >= 0; i--) {
        limbs[i] = (mp_limb_t)ldexp(rest, -64 * i);
        rest -= ldexp((double)limbs[i], 64 * i);
    }
    return length;
}

Value bigint_from_double(Context *cx, double integer) {
    if (fabs(integer) < 0x1p63)
        return bigint_from_int64(cx, (int64_t)integer);
    BigInt *result = as_bigint(TRY(allocate(cx, DOUBLE_LIMBS)));
    limbs_from_double(result->limbs, integer);
    return finish(cx, result, integer < 0);
}

double bigint_to_double(const BigInt *a) {
    double magnitude =
        a->length <= 1 ? (double)low_limb(a) : number_from_limbs(a->limbs, a->length, 0);
    return a->negative ? -magnitude : magnitude;
}

uint64_t bigint_low_bits(const BigInt *a) { return a->negative ? -low_limb(a) : low_limb(a); }

uint32_t bigint_hash(Context *cx, const BigInt *a) {
    note_work(cx, a->length * sizeof(mp_limb_t));
    uint64_t hash = a->negative;
    for (uint32_t i = 0; i < a->length; i++) {
        hash = (hash ^ a->limbs[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (uint32_t)((hash * 0x9e3779b97f4a7c15) >> 32);
}

// Comparison -------------------------------------------------------------------------------------

static int compare_magnitude(const BigInt *a, const mp_limb_t *limbs, uint32_t length) {
    if (a->length != length)
        return a->length < length ? -1 : 1;
    return length ? mpn_cmp(a->limbs, limbs, length) : 0;
}

int bigint_compare(Context *cx, const BigInt *a, const BigInt *b) {
    note_work(cx, MIN(a->length, b->length) * sizeof(mp_limb_t));
    int order = a->negative != b->negative ? 1 : compare_magnitude(a, b->limbs, b->length);
    return a->negative ? -order : order;
}

int bigint_compare_double(const BigInt *a, double b) {
    int order = 1;
    if (a->negative == (b < 0)) {
        mp_limb_t limbs[DOUBLE_LIMBS];
        order = isinf(b) ? -1 : compare_magnitude(a, limbs, limbs_from_double(limbs, b));
        if (order == 0 && b != trunc(b))
            order = -1;
    }
    return a->negative ? -order : order;
}

// Sums and products ------------------------------------------------------------------------------

static Value copy_with_sign(Context *cx, const BigInt *a, bool negative) {
    if (a->negative == negative)
        return from_cell(a);
    BigInt *result = as_bigint(TRY(allocate(cx, a->length)));
    memcpy(result->limbs, a->limbs, a->length * sizeof(mp_limb_t));
    return finish(cx, result, negative);
}

Value bigint_negate(Context *cx, const BigInt *a) { return copy_with_sign(cx, a, !a->negative); }

static Value add_signed(Context *cx, const BigInt *a, const BigInt *b, bool b_negative) {
    bool adds = a->negative == b_negative;
    if (are_small(a, b)) {
        uint64_t x = low_limb(a), y = low_limb(b);
        return from_magnitude(cx,
                              adds     ? (TwoLimbs)x + y
                              : x >= y ? x - y
                                       : y - x,
                              x >= y ? a->negative : b_negative);
    }
    // A product plus a word is the step of many a hash function.
    TwoLimbs sum;
    if (adds && MAX(a->length, b->length) == 2 &&
        !__builtin_add_overflow(low_limbs(a), low_limbs(b), &sum))
        return from_magnitude(cx, sum, a->negative);
    bool a_leads = adds ? a->length >= b->length : compare_magnitude(a, b->limbs, b->length) >= 0;
    const BigInt *large = a_leads ? a : b, *small = a_leads ? b : a;
    bool negative = a_leads ? a->negative : b_negative;
    if (small->length == 0)
        return copy_with_sign(cx, large, negative);
    BigInt *result = as_bigint(TRY(allocate(cx, large->length + adds)));
    if (adds)
        result->limbs[large->length] =
            mpn_add(result->limbs, large->limbs, large->length, small->limbs, small->length);
    else
        mpn_sub(result->limbs, large->limbs, large->length, small->limbs, small->length);
    return finish(cx, result, negative);
}

Value bigint_add(Context *cx, const BigInt *a, const BigInt *b) {
    return add_signed(cx, a, b, b->negative);
}

Value bigint_subtract(Context *cx, const BigInt *a, const BigInt *b) {
    return add_signed(cx, a, b, !b->negative);
}

Value bigint_multiply(Context *cx, const BigInt *a, const BigInt *b) {
    if (are_small(a, b))
        return from_magnitude(cx, (TwoLimbs)low_limb(a) * low_limb(b), a->negative != b->negative);
    const BigInt *large = a->length >= b->length ? a : b, *small = large == a ? b : a;
    if (small->length == 0)
        return from_cell(small);
    BigInt *result = as_bigint(TRY(allocate(cx, a->length + b->length)));
    if (small->length == 1) {
        result->limbs[large->length] =
            mpn_mul_1(result->limbs, large->limbs, large->length, small->limbs[0]);
    } else {
        TRY(bigint_prepare_call(cx, result->length));
        if (a == b)
            mpn_sqr(result->limbs, a->limbs, a->length);
        else
            mpn_mul(result->limbs, large->limbs, large->length, small->limbs, small->length);
    }
    return finish(cx, result, a->negative != b->negative);
}

// Room for the half of a division's result that is not wanted.
static Value spare_limbs(Context *cx, uint32_t length, mp_limb_t **limbs) {
    if (length > SHORT_CALL_LIMBS)
        *limbs = as_bigint(TRY(allocate(cx, length)))->limbs;
    return VALUE_UNDEFINED;
}

Value bigint_divide(Context *cx, const BigInt *a, const BigInt *b) {
    if (b->length == 0)
        return throw_range_error(cx, "Division by zero");
    if (a->length < b->length)
        return bigint_from_uint64(cx, 0);
    if (are_small(a, b))
        return from_magnitude(cx, a->limbs[0] / b->limbs[0], a->negative != b->negative);
    if (a == b) // mpn_tdiv_qr's operands must not overlap
        return bigint_from_uint64(cx, 1);
    BigInt *quotient = as_bigint(TRY(allocate(cx, a->length - b->length + 1)));
    mp_limb_t on_stack[SHORT_CALL_LIMBS], *remainder = on_stack;
    TRY(spare_limbs(cx, b->length, &remainder));
    TRY(bigint_prepare_call(cx, a->length));
    mpn_tdiv_qr(quotient->limbs, remainder, 0, a->limbs, a->length, b->limbs, b->length);
    return finish(cx, quotient, a->negative != b->negative);
}

Value bigint_remainder(Context *cx, const BigInt *a, const BigInt *b) {
    if (b->length == 0)
        return throw_range_error(cx, "Division by zero");
    if (a->length < b->length)
        return from_cell(a);
    if (are_small(a, b))
        return from_magnitude(cx, a->limbs[0] % b->limbs[0], a->negative);
    if (a == b)
        return bigint_from_uint64(cx, 0);
    if (b->length == 1)
        return from_magnitude(cx, mpn_mod_1(a->limbs, a->length, b->limbs[0]), a->negative);
    BigInt *remainder = as_bigint(TRY(allocate(cx, b->length)));
    mp_limb_t on_stack[SHORT_CALL_LIMBS], *quotient = on_stack;
    TRY(spare_limbs(cx, a->length - b->length + 1, &quotient));
    TRY(bigint_prepare_call(cx, a->length));
    mpn_tdiv_qr(quotient, remainder->limbs, 0, a->limbs, a->length, b->limbs, b->length);
    return finish(cx, remainder, a->negative);
}

// Shifts and powers ------------------------------------------------------------------------------

// A magnitude as a count of bits. Any that is past the limit will do for a larger one.
static uint64_t as_count(const BigInt *a) {
    const uint64_t huge = UINT64_C(1) << 32;
    return a->length == 0 ? 0 : a->length > 1 ? huge : MIN(a->limbs[0], huge);
}

static Value shift_up(Context *cx, const BigInt *a, uint64_t count) {
    if (a->length == 0 || count == 0)
        return from_cell(a);
    if (a->length == 1 && count <= 64)
        return from_magnitude(cx, (TwoLimbs)a->limbs[0] << count, a->negative);
    BigInt *result = as_bigint(TRY(allocate(cx, a->length + count / 64 + 1)));
    mp_limb_t *limbs = result->limbs + count / 64;
    if (count % 64)
        limbs[a->length] = mpn_lshift(limbs, a->limbs, a->length, count % 64);
    else
        mpn_copyi(limbs, a->limbs, a->length);
    return finish(cx, result, a->negative);
}

// Rounds toward minus infinity, as a shift in two's complement does.
static Value shift_down(Context *cx, const BigInt *a, uint64_t count) {
    if (count >= bigint_bit_length(a))
        return from_magnitude(cx, a->negative, a->negative);
    if (a->length == 1 && !a->negative)
        return from_magnitude(cx, a->limbs[0] >> count, false);
    uint32_t length = a->length - count / 64;
    BigInt *result = as_bigint(TRY(allocate(cx, length + a->negative)));
    if (count % 64)
        mpn_rshift(result->limbs, a->limbs + count / 64, length, count % 64);
    else
        mpn_copyi(result->limbs, a->limbs + count / 64, length);
    if (a->negative && mpn_scan1(a->limbs, 0) < count)
        result->limbs[length] = mpn_add_1(result->limbs, result->limbs, length, 1);
    return finish(cx, result, a->negative);
}

Value bigint_shift_left(Context *cx, const BigInt *a, const BigInt *b) {
    return b->negative ? shift_down(cx, a, as_count(b)) : shift_up(cx, a, as_count(b));
}

Value bigint_shift_right(Context *cx, const BigInt *a, const BigInt *b) {
    return b->negative ? shift_up(cx, a, as_count(b)) : shift_down(cx, a, as_count(b));
}

// Of the magnitude, which is not zero. It may be a trifle too low.
static double log2_of(const BigInt *a) {
    uint32_t ignored = a->length - MIN(a->length, 2U);
    return log2(number_from_limbs(a->limbs + ignored, a->length - ignored, 0)) + 64.0 * ignored;
}

Value bigint_power(Context *cx, const BigInt *a, const BigInt *b) {
    if (b->negative)
        return throw_range_error(cx, "Exponent must be non-negative");
    if (b->length == 0)
        return bigint_from_uint64(cx, 1);
    if (bigint_bit_length(a) <= 1)
        return copy_with_sign(cx, a, a->negative && b->limbs[0] & 1);
    uint64_t exponent = as_count(b);
    // So that the refusal comes before the work. `finish` makes the exact test.
    if (bigint_bit_length(a) * exponent > max_bits(cx) &&
        log2_of(a) * (double)exponent > (double)max_bits(cx) + 1)
        return throw_too_big(cx);
    // The base's factors of two become one shift at the end.
    uint64_t twos = mpn_scan1(a->limbs, 0);
    const BigInt *odd = as_bigint(TRY(shift_down(cx, a, twos))), *power = odd;
    for (int bit = 62 - __builtin_clzll(exponent); bit >= 0; bit--) {
        power = as_bigint(TRY(bigint_multiply(cx, power, power)));
        if (exponent >> bit & 1)
            power = as_bigint(TRY(bigint_multiply(cx, power, odd)));
    }
    return shift_up(cx, power, twos * exponent);
}

// Two's complement -------------------------------------------------------------------------------

// Reads the limbs of a value in two's complement, from the lowest up and without end.
typedef struct {
    const BigInt *value;
    uint32_t index;
    bool carry;
} LimbReader;

static LimbReader read_limbs(const BigInt *value) { return (LimbReader){value, 0, true}; }

static ALWAYS_INLINE mp_limb_t next_limb(LimbReader *reader) {
    const BigInt *value = reader->value;
    mp_limb_t limb = reader->index < value->length ? value->limbs[reader->index++] : 0;
    if (!value->negative)
        return limb;
    mp_limb_t negated = ~limb + reader->carry;
    reader->carry &= limb == 0;
    return negated;
}

static Value finish_complement(Context *cx, BigInt *result, bool negative) {
    if (negative)
        mpn_neg(result->limbs, result->limbs, result->length);
    return finish(cx, result, negative);
}

static mp_limb_t and_limbs(mp_limb_t a, mp_limb_t b) { return a & b; }
static mp_limb_t or_limbs(mp_limb_t a, mp_limb_t b) { return a | b; }
static mp_limb_t xor_limbs(mp_limb_t a, mp_limb_t b) { return a ^ b; }

// Above `length` limbs, the result is all sign.
static ALWAYS_INLINE Value combine(Context *cx, const BigInt *a, const BigInt *b, uint32_t length,
                                   mp_limb_t (*operation)(mp_limb_t, mp_limb_t)) {
    if (length <= 1 && !a->negative && !b->negative)
        return from_magnitude(cx, operation(low_limb(a), low_limb(b)), false);
    bool negative = operation(a->negative, b->negative);
    BigInt *result = as_bigint(TRY(allocate(cx, length + negative)));
    LimbReader left = read_limbs(a), right = read_limbs(b);
    for (uint32_t i = 0; i < length + negative; i++)
        result->limbs[i] = operation(next_limb(&left), next_limb(&right));
    return finish_complement(cx, result, negative);
}

Value bigint_and(Context *cx, const BigInt *a, const BigInt *b) {
    uint32_t length = MAX(a->length, b->length);
    length = a->negative ? length : MIN(length, a->length); // a mask costs only its own size
    length = b->negative ? length : MIN(length, b->length);
    return combine(cx, a, b, length, and_limbs);
}

Value bigint_or(Context *cx, const BigInt *a, const BigInt *b) {
    return combine(cx, a, b, MAX(a->length, b->length), or_limbs);
}

Value bigint_xor(Context *cx, const BigInt *a, const BigInt *b) {
    return combine(cx, a, b, MAX(a->length, b->length), xor_limbs);
}

Value bigint_bit_not(Context *cx, const BigInt *a) {
    return bigint_subtract(cx, as_bigint(TRY(bigint_from_int64(cx, -1))), a);
}

Value bigint_wrap(Context *cx, const BigInt *a, uint64_t bits, bool is_signed) {
    if (bits == 0)
        return bigint_from_uint64(cx, 0);
    if (bigint_bit_length(a) < bits && (is_signed || !a->negative))
        return from_cell(a);
    if (bits <= 64) {
        uint64_t raised = bigint_low_bits(a) << (64 - bits);
        return is_signed ? bigint_from_int64(cx, (int64_t)raised >> (64 - bits))
                         : bigint_from_uint64(cx, raised >> (64 - bits));
    }
    BigInt *result = as_bigint(TRY(allocate(cx, (bits + 63) / 64)));
    LimbReader reader = read_limbs(a);
    for (uint32_t i = 0; i < result->length; i++)
        result->limbs[i] = next_limb(&reader);
    unsigned unused = -bits % 64;
    mp_limb_t *top = &result->limbs[result->length - 1], raised = *top << unused;
    *top = is_signed ? (mp_limb_t)((int64_t)raised >> unused) : raised >> unused;
    return finish_complement(cx, result, is_signed && raised >> 63);
}
