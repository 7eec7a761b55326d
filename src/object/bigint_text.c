// bigint_text.c: BigInts to and from text, and ToBigInt.
#include "object/bigint.h"

#include <gmp.h>

#include "base/number_text.h"
#include "object/operations.h"
#include "object/storage.h"
#include "unicode/unicode.h"

// `values` are digits' values, the first of them not zero.
static Value from_digit_values(Context *cx, const uint8_t *values, size_t count, int radix,
                               bool negative) {
    // mpn_set_str wants a limb more than the largest number of that many digits has.
    uint64_t length = (uint64_t)((double)count * log2(radix) / 64) + 2;
    BigInt *result = as_bigint(TRY(bigint_allocate(cx, length)));
    TRY(bigint_prepare_call(cx, length));
    result->length = count ? mpn_set_str(result->limbs, values, count, radix) : 0;
    return bigint_finish(cx, result, negative);
}

Value bigint_from_digits(Context *cx, const char *digits, size_t length, int radix) {
    uint8_t *values = bytes_new(cx, length)->data;
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        if (digits[i] != '_' && (count > 0 || digits[i] != '0'))
            values[count++] = number_digit_value(digits[i]);
    return from_digit_values(cx, values, count, radix, false);
}

Value bigint_from_string(Context *cx, String *s) {
    note_work(cx, s->length);
    string_flat(cx, s);
    uint32_t start = 0, end = s->length;
    while (start < end && unicode_is_space_or_line_end(string_at(s, start)))
        start++;
    while (start < end && unicode_is_space_or_line_end(string_at(s, end - 1)))
        end--;

    uint16_t first = end - start > 1 ? string_at(s, start) : 0;
    int radix =
        end - start > 2 && first == '0' ? number_radix_of_prefix(string_at(s, start + 1)) : 10;
    start += radix != 10 ? 2 : first == '+' || first == '-';

    uint8_t *values = bytes_new(cx, end - start)->data;
    size_t count = 0;
    for (uint32_t i = start; i < end; i++) {
        int value = number_digit_value(string_at(s, i));
        if (value >= radix)
            return VALUE_UNDEFINED;
        if (count > 0 || value != 0)
            values[count++] = value;
    }
    return from_digit_values(cx, values, count, radix, first == '-');
}

// ToBigInt ( argument )                                                             #sec-tobigint
Value to_bigint(Context *cx, Value v) {
    Value primitive = TRY(to_primitive(cx, v, PREFER_NUMBER));
    if (is_bigint(primitive))
        return primitive;
    if (is_boolean(primitive))
        return bigint_from_uint64(cx, as_boolean(primitive));
    if (!is_string(primitive))
        return throw_type_error(cx, "Cannot convert %s to a BigInt", describe_value(cx, primitive));
    Value result = bigint_from_string(cx, as_string(primitive));
    if (is_undefined(result))
        return throw_syntax_error(cx, "Cannot convert %s to a BigInt",
                                  describe_value(cx, primitive));
    return result;
}

Value bigint_to_string(Context *cx, const BigInt *a, int radix) {
    if (a->length == 0)
        return string_from_code_unit(cx, '0');
    // mpn_get_str destroys its input, and wants a byte more than the largest such number needs.
    BigInt *copy = as_bigint(TRY(bigint_allocate(cx, a->length + 1)));
    mpn_copyi(copy->limbs, a->limbs, a->length);
    size_t room = (size_t)(64.0 * a->length / log2(radix)) + 2;
    uint8_t *values = bytes_new(cx, room)->data;
    TRY(bigint_prepare_call(cx, a->length));
    size_t count = mpn_get_str(values, radix, copy->limbs, a->length);
    for (; *values == 0; values++)
        count--;

    Value result = TRY(string_allocate(cx, count + a->negative, false));
    uint8_t *out = string_latin1(as_string(result));
    if (a->negative)
        *out++ = '-';
    for (size_t i = 0; i < count; i++)
        out[i] = number_digit_name(values[i]);
    return result;
}
