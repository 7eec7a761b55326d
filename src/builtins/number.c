// number.c: Number, and the global functions that read and test numbers.      #sec-number-objects
#include "builtins/number.h"

#include <float.h>

#include "base/number_text.h"
#include "builtins/builtin.h"
#include "object/bigint.h"
#include "unicode/unicode.h"

static Value string_from_text(Context *cx, const char *text, size_t length) {
    return string_from_latin1(cx, (const uint8_t *)text, length);
}

// Number ( value )                                           #sec-number-constructor-number-value
static Value number_constructor(Context *cx, Value self, const Args *args) {
    Value number = args->count ? TRY(to_numeric(cx, arg(args, 0))) : from_int32(0); // 1-2
    if (is_bigint(number))
        number = from_number(bigint_to_double(as_bigint(number)));
    if (is_undefined(args->new_target)) // 3
        return number;
    Value object = TRY(create_from_constructor(cx, args->new_target, INTRINSIC_number_prototype,
                                               KIND_NUMBER_OBJECT, sizeof(Wrapper))); // 4
    ((Wrapper *)as_cell(object))->value = number;                                     // 5
    return object;
}

static Value number_is_finite(Context *cx, Value self, const Args *args) {
    return from_boolean(is_number(arg(args, 0)) && isfinite(as_number(arg(args, 0))));
}

static Value number_is_integer(Context *cx, Value self, const Args *args) {
    return from_boolean(is_integral_number(arg(args, 0)));
}

static Value number_is_nan(Context *cx, Value self, const Args *args) {
    return from_boolean(is_number(arg(args, 0)) && isnan(as_number(arg(args, 0))));
}

static Value number_is_safe_integer(Context *cx, Value self, const Args *args) {
    Value v = arg(args, 0);
    return from_boolean(is_integral_number(v) && fabs(as_number(v)) <= MAX_SAFE_INTEGER);
}

// Number.prototype.valueOf ( ), which is ThisNumberValue                     #sec-thisnumbervalue
static Value number_value_of(Context *cx, Value self, const Args *args) {
    if (is_number(self))
        return self;
    return ((Wrapper *)as_cell(TRY(builtin_this(cx, self, args, KIND_NUMBER_OBJECT))))->value;
}

// Number.prototype.toExponential ( fractionDigits )           #sec-number.prototype.toexponential
static Value number_to_exponential(Context *cx, Value self, const Args *args) {
    double number = as_number(TRY(number_value_of(cx, self, args)));          // 1
    double digits = as_number(TRY(to_integer_or_infinity(cx, arg(args, 0)))); // 2
    if (!isfinite(number))                                                    // 4
        return string_from_number(cx, number);
    if (digits < 0 || digits > NUMBER_MAX_PRECISION) // 5
        return throw_range_error(cx, "toExponential() argument must be between 0 and 100");
    char text[NUMBER_PRECISE_TEXT_SIZE];
    int wanted = is_undefined(arg(args, 0)) ? -1 : (int)digits;
    return string_from_text(cx, text, number_format_exponential(number, wanted, text));
}

// Number.prototype.toFixed ( fractionDigits )                       #sec-number.prototype.tofixed
static Value number_to_fixed(Context *cx, Value self, const Args *args) {
    double number = as_number(TRY(number_value_of(cx, self, args)));          // 1
    double digits = as_number(TRY(to_integer_or_infinity(cx, arg(args, 0)))); // 2
    if (digits < 0 || digits > NUMBER_MAX_PRECISION)                          // 4-5
        return throw_range_error(cx, "toFixed() digits argument must be between 0 and 100");
    char text[NUMBER_PRECISE_TEXT_SIZE];
    return string_from_text(cx, text, number_format_fixed(number, (int)digits, text));
}

// Number.prototype.toPrecision ( precision )                    #sec-number.prototype.toprecision
static Value number_to_precision(Context *cx, Value self, const Args *args) {
    double number = as_number(TRY(number_value_of(cx, self, args)));          // 1
    double digits = as_number(TRY(to_integer_or_infinity(cx, arg(args, 0)))); // 3
    if (is_undefined(arg(args, 0)) || !isfinite(number))                      // 2, 4
        return string_from_number(cx, number);
    if (digits < 1 || digits > NUMBER_MAX_PRECISION) // 5
        return throw_range_error(cx, "toPrecision() argument must be between 1 and 100");
    char text[NUMBER_PRECISE_TEXT_SIZE];
    return string_from_text(cx, text, number_format_precision(number, (int)digits, text));
}

Value number_to_radix(Context *cx, Value radix) {
    if (is_undefined(radix))
        return from_int32(10);
    double number = as_number(TRY(to_integer_or_infinity(cx, radix)));
    if (number < 2 || number > 36)
        return throw_range_error(cx, "toString() radix must be between 2 and 36");
    return from_int32((int32_t)number);
}

// Number.prototype.toString ( [ radix ] )                          #sec-number.prototype.tostring
static Value number_to_string(Context *cx, Value self, const Args *args) {
    Value number = TRY(number_value_of(cx, self, args));          // 1
    int radix = as_int32(TRY(number_to_radix(cx, arg(args, 0)))); // 2-4
    if (radix == 10)
        return to_string(cx, number);
    char text[NUMBER_RADIX_TEXT_SIZE];
    return string_from_text(cx, text, number_format_radix(as_number(number), radix, text));
}

// Number.prototype.toLocaleString ( [ locales [ , options ] ] )
//                                                            #sec-number.prototype.tolocalestring
static Value number_to_locale_string(Context *cx, Value self, const Args *args) {
    return number_to_locale_text(cx, TRY(number_value_of(cx, self, args)), arg(args, 1));
}

// isFinite ( number )                                                        #sec-isfinite-number
static Value global_is_finite(Context *cx, Value self, const Args *args) {
    return from_boolean(isfinite(as_number(TRY(to_number(cx, arg(args, 0))))));
}

// isNaN ( number )                                                              #sec-isnan-number
static Value global_is_nan(Context *cx, Value self, const Args *args) {
    return from_boolean(isnan(as_number(TRY(to_number(cx, arg(args, 0))))));
}

typedef struct {
    const char *start, *end;
} Text;

// At least as many units as a number in that radix could take up, and seldom many more.
static uint32_t longest_number(const uint16_t *units, uint32_t count, int radix) {
    enum { MOST_NON_DIGITS = sizeof "-Infinity" - 1 };
    uint32_t length = 0;
    for (int others = 0; length < count && others < MOST_NON_DIGITS; length++) {
        if (units[length] >= 128)
            break;
        if ((units[length] | 0x20) == 'x') // of "0x", perhaps
            radix = MAX(radix, 16);
        others += number_digit_value(units[length]) >= radix;
    }
    return length;
}

// What follows the leading white space, as bytes. Of a wide string, it is only the start.
static Text text_after_space(Context *cx, const String *s, int radix) {
    uint32_t start = 0;
    while (start < s->length && unicode_is_space_or_line_end(string_at(s, start)))
        start++;
    if (!string_is_wide(s))
        return (Text){(char *)string_latin1(s) + start, (char *)string_latin1(s) + s->length};
    const uint16_t *units = string_utf16(s) + start;
    uint32_t length = longest_number(units, s->length - start, radix);
    char *bytes = (char *)bytes_new(cx, length)->data;
    for (uint32_t i = 0; i < length; i++)
        bytes[i] = (char)units[i];
    return (Text){bytes, bytes + length};
}

// parseFloat ( string )                                                    #sec-parsefloat-string
static Value global_parse_float(Context *cx, Value self, const Args *args) {
    Text text = text_after_space(cx, as_string(TRY(to_flat_string(cx, arg(args, 0)))), 10); // 1-3
    double number;
    number_parse_prefix(text.start, text.end - text.start, &number); // 4-7
    return from_number(number);
}

// parseInt ( string, radix )                                           #sec-parseint-string-radix
static Value global_parse_int(Context *cx, Value self, const Args *args) {
    if (is_int32(arg(args, 0)) && (args->count == 1 || arg(args, 1) == from_int32(10)))
        return arg(args, 0);
    const String *s = as_string(TRY(to_flat_string(cx, arg(args, 0)))); // 1
    int radix = as_int32(TRY(to_int32(cx, arg(args, 1))));              // 6
    if (radix != 0 && (radix < 2 || radix > 36))                        // 8
        return VALUE_NAN;
    Text text = text_after_space(cx, s, radix ? radix : 10); // 2
    const char *at = text.start;
    bool negative = at < text.end && *at == '-'; // 3-5
    at += negative || (at < text.end && *at == '+');
    if ((radix == 0 || radix == 16) && text.end - at >= 2 && at[0] == '0' &&
        (at[1] | 0x20) == 'x') { // 10
        at += 2;
        radix = 16;
    }
    radix = radix ? radix : 10;
    const char *end = at; // 11-13
    while (end < text.end && number_digit_value((uint8_t)*end) < radix)
        end++;
    if (end == at)
        return VALUE_NAN;
    double magnitude = number_parse_radix(at, end - at, radix); // 14-16
    return from_number(negative ? -magnitude : magnitude);
}

static Object *allocate_prototype(Context *cx, Object *parent) {
    Wrapper *prototype = object_new_of_kind(cx, KIND_NUMBER_OBJECT, parent, sizeof(Wrapper));
    prototype->value = from_int32(0);
    return &prototype->object;
}

// clang-format off
static const Builtin number_properties[] = {
    LINK_PROTOTYPE(number_prototype),
    METHOD("isFinite",      1, number_is_finite, .inlinable = INLINE_IS_FINITE),
    METHOD("isInteger",     1, number_is_integer, .inlinable = INLINE_IS_INTEGER),
    METHOD("isNaN",         1, number_is_nan, .inlinable = INLINE_IS_NAN),
    METHOD("isSafeInteger", 1, number_is_safe_integer, .inlinable = INLINE_IS_SAFE_INTEGER),
    LINK("parseFloat", parse_float, PROPERTY_HIDDEN),
    LINK("parseInt",   parse_int,   PROPERTY_HIDDEN),
    NUMBER("EPSILON",           DBL_EPSILON),
    NUMBER("MAX_SAFE_INTEGER",  MAX_SAFE_INTEGER),
    NUMBER("MAX_VALUE",         DBL_MAX),
    NUMBER("MIN_SAFE_INTEGER",  -MAX_SAFE_INTEGER),
    NUMBER("MIN_VALUE",         DBL_TRUE_MIN),
    NUMBER("NaN",               NAN),
    NUMBER("NEGATIVE_INFINITY", -INFINITY),
    NUMBER("POSITIVE_INFINITY", INFINITY),
};

static const Builtin number_prototype_properties[] = {
    LINK_CONSTRUCTOR(number),
    METHOD("toExponential",  1, number_to_exponential),
    METHOD("toFixed",        1, number_to_fixed),
    METHOD("toLocaleString", 0, number_to_locale_string),
    METHOD("toPrecision",    1, number_to_precision),
    METHOD("toString",       1, number_to_string),
    METHOD("valueOf",        0, number_value_of),
};

const BuiltinObject builtin_number = {"Number", number_constructor, 1, .is_constructor = true, .inlinable = INLINE_NUMBER, PROPERTIES(number_properties)};
const BuiltinObject builtin_number_prototype = {.allocate = allocate_prototype, PROPERTIES(number_prototype_properties)};
const BuiltinObject builtin_is_finite = {"isFinite", global_is_finite, 1, .inlinable = INLINE_IS_FINITE, .magic = true};
const BuiltinObject builtin_is_nan = {"isNaN", global_is_nan, 1, .inlinable = INLINE_IS_NAN, .magic = true};
const BuiltinObject builtin_parse_float = {"parseFloat", global_parse_float, 1};
const BuiltinObject builtin_parse_int = {"parseInt", global_parse_int, 2, .inlinable = INLINE_PARSE_INT};
// clang-format on
