// values.c: the public functions that make values and read them.
#include "api/host.h"
#include "builtins/json.h"
#include "object/bigint.h"

Value host_string(Context *cx, const char *text) {
    return string_from_utf8(cx, text, strlen(text));
}

// A plain name that is already an atom costs no allocation.
Key host_key(Context *cx, const char *name) {
    const char *end = name;
    while (*end && (uint8_t)*end < 0x80)
        end++;
    return *end ? key_from_string(cx, as_string(TRY(host_string(cx, name))))
                : key_from_ascii(cx, name);
}

const char *host_text(Context *cx, Value string, size_t *size_or_null) {
    size_t size;
    char *bytes = (char *)string_to_utf8(cx, as_string(string), &size);
    // In WTF-8 a lone surrogate is ED, A0 or above, and a third byte.
    static const char replacement[3] = "\xef\xbf\xbd";
    for (char *at = bytes; (at = memchr(at, 0xed, bytes + size - at)); at += sizeof replacement)
        if ((uint8_t)at[1] >= 0xa0)
            memcpy(at, replacement, sizeof replacement);
    if (size_or_null)
        *size_or_null = size;
    return bytes;
}

const char *host_text_or_empty(Context *cx, Value value) {
    return value && is_string(value) ? host_text(cx, value, NULL) : "";
}

const char *host_file_text(const char *text, size_t *size) {
    static const char mark[3] = "\xef\xbb\xbf";
    *size = text_size(text, *size);
    size_t skipped = *size >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
    *size -= skipped;
    return *size ? text + skipped : "";
}

// Making -----------------------------------------------------------------------------------------

fj_value fj_undefined(void) { return VALUE_UNDEFINED; }
fj_value fj_null(void) { return VALUE_NULL; }
fj_value fj_bool(bool truth) { return from_boolean(truth); }
// A NaN fails the comparison, which `from_number` makes anyway.
fj_value fj_number(double number) {
    return number >= INT32_MIN ? from_number(number) : from_foreign_double(number);
}

fj_value fj_bigint(fj_context *cx, int64_t number) {
    return GUARDED(cx, bigint_from_int64, number);
}

fj_value fj_bigint_unsigned(fj_context *cx, uint64_t number) {
    return GUARDED(cx, bigint_from_uint64, number);
}

fj_value fj_string(fj_context *cx, const char *text, size_t size) {
    return GUARDED(cx, string_from_utf8, size ? text : "", text_size(text, size));
}

static Value make_symbol(Context *cx, const char *description) {
    return symbol_new(cx, description ? TRY(host_string(cx, description)) : VALUE_UNDEFINED, 0);
}

fj_value fj_symbol(fj_context *cx, const char *description) {
    return GUARDED(cx, make_symbol, description);
}

fj_value fj_object(fj_context *cx) { return GUARD_IN(cx, from_cell(object_new(context_of(cx)))); }

static Value make_array(Context *cx, const Value *items, size_t count) {
    if (count > MAX_DENSE_LENGTH)
        return throw_range_error(cx, "Invalid array length");
    for (size_t i = 0; i < count; i++)
        TRY(items[i]);
    return from_cell(count ? array_from_values(cx, items, count) : array_new(cx, 0));
}

fj_value fj_array(fj_context *cx, const fj_value *items, size_t count) {
    return GUARDED(cx, make_array, items, count);
}

static Value parse_json(Context *cx, const char *text, size_t size) {
    text = host_file_text(text, &size);
    return json_parse(cx, as_string(TRY(string_from_utf8(cx, text, size))));
}

fj_value fj_parse_json(fj_context *cx, const char *text, size_t size) {
    return GUARDED(cx, parse_json, text, size);
}

fj_value fj_to_json(fj_context *cx, fj_value value, unsigned indent) {
    const Value arguments[] = {TRY(value), VALUE_UNDEFINED, from_int64(indent)};
    const Args args = {arguments, COUNT_OF(arguments), VALUE_UNDEFINED};
    return GUARDED(cx, json_stringify, VALUE_UNDEFINED, &args);
}

// Reading ----------------------------------------------------------------------------------------

fj_type fj_type_of(fj_value value) {
    if (is_number(value))
        return FJ_TYPE_NUMBER;
    if (is_boolean(value))
        return FJ_TYPE_BOOLEAN;
    if (is_nullish(value))
        return is_null(value) ? FJ_TYPE_NULL : FJ_TYPE_UNDEFINED;
    if (is_exception(value))
        return FJ_TYPE_EXCEPTION;
    if (is_object(value))
        return is_callable(value) ? FJ_TYPE_FUNCTION : FJ_TYPE_OBJECT;
    return is_string(value) ? FJ_TYPE_STRING : is_symbol(value) ? FJ_TYPE_SYMBOL : FJ_TYPE_BIGINT;
}

bool fj_is_array(fj_value value) { return is_kind(value, KIND_ARRAY); }
bool fj_is_error(fj_value value) { return is_kind(value, KIND_ERROR); }
bool fj_to_bool(fj_value value) { return !is_exception(value) && to_boolean(value); }

static NEVER_INLINE Value convert_to_number(fj_context *cx, Value value) {
    TRY(value);
    return GUARDED(cx, to_number, value);
}

bool fj_to_double(fj_context *cx, fj_value value, double *result) {
    Value number = likely(is_number(value)) ? value : convert_to_number(cx, value);
    *result = is_exception(number) ? 0 : as_number(number);
    return !is_exception(number);
}

bool fj_to_int32(fj_context *cx, fj_value value, int32_t *result) {
    Value number = likely(is_number(value)) ? value : convert_to_number(cx, value);
    *result = is_int32(number)       ? as_int32(number)
              : is_exception(number) ? 0
                                     : double_to_int32(as_double(number));
    return !is_exception(number);
}

static Value convert_to_bigint(Context *cx, Value value) {
    Value primitive = TRY(to_primitive(cx, TRY(value), PREFER_NUMBER));
    if (!is_number(primitive))
        return to_bigint(cx, primitive);
    double number = as_number(primitive);
    if (!isfinite(number) || number != trunc(number))
        return throw_range_error(cx, "%s is not an integer", describe_value(cx, primitive));
    return bigint_from_double(cx, number);
}

fj_value fj_to_bigint(fj_context *cx, fj_value value) {
    return GUARDED(cx, convert_to_bigint, value);
}

// Returns a BigInt from `least` up to `most`.
static Value exact_integer(Context *cx, Value value, int64_t least, uint64_t most) {
    if (!is_number(TRY(value)) && !is_bigint(value))
        return throw_type_error(cx, "%s is not a number or a BigInt", describe_value(cx, value));
    const BigInt *integer = as_bigint(TRY(convert_to_bigint(cx, value)));
    uint64_t magnitude = integer->length ? integer->limbs[0] : 0;
    if (integer->length > 1 || magnitude > (integer->negative ? -(uint64_t)least : most))
        return throw_range_error(cx, "%s does not fit in 64 %s bits", describe_value(cx, value),
                                 least ? "signed" : "unsigned");
    return from_cell(integer);
}

bool fj_to_int64(fj_context *cx, fj_value value, int64_t *result) {
    Value integer = GUARDED(cx, exact_integer, value, INT64_MIN, INT64_MAX);
    *result = is_exception(integer) ? 0 : (int64_t)bigint_low_bits(as_bigint(integer));
    return !is_exception(integer);
}

bool fj_to_uint64(fj_context *cx, fj_value value, uint64_t *result) {
    Value integer = GUARDED(cx, exact_integer, value, 0, UINT64_MAX);
    *result = is_exception(integer) ? 0 : bigint_low_bits(as_bigint(integer));
    return !is_exception(integer);
}

static Value convert_to_text(Context *cx, Value value, const char **text, size_t *size) {
    Value string =
        is_symbol(TRY(value)) ? symbol_descriptive_string(cx, value) : to_string(cx, value);
    *text = host_text(cx, TRY(string), size);
    return VALUE_UNDEFINED;
}

const char *fj_to_utf8(fj_context *cx, fj_value value, size_t *size) {
    // This one must be legible when nothing can be allocated.
    if (value == context_of(cx)->runtime->host->reasons[FJ_OUT_OF_MEMORY]) {
        if (size)
            *size = as_string(value)->length;
        return "out of memory";
    }
    const char *text = NULL;
    return is_exception(GUARDED(cx, convert_to_text, value, &text, size)) ? NULL : text;
}

fj_value fj_equal(fj_context *cx, fj_value a, fj_value b) {
    TRY(a);
    TRY(b);
    return GUARD_IN(cx, from_boolean(strictly_equal(context_of(cx), a, b)));
}

fj_value fj_instance_of(fj_context *cx, fj_value value, fj_value constructor) {
    TRY(value);
    TRY(constructor);
    return GUARDED(cx, instance_of, value, constructor);
}
