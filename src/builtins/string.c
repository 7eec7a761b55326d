// string.c: the String constructor, its iterator, and the methods that cut and join strings.
//
// Those that search are in string_search.c, and those that need Unicode data in string_unicode.c.
#include "builtins/text.h"

Value text_require_this(Context *cx, Value self, const Args *args) {
    if (unlikely(is_nullish(self)))
        return throw_type_error(cx, "String.prototype.%s called on null or undefined",
                                string_to_utf8(cx, as_string(args->callee->name), NULL));
    return self;
}

Value text_convert_this(Context *cx, Value self, const Args *args) {
    return to_flat_string(cx, TRY(text_require_this(cx, self, args)));
}

// ---- The constructor ----

// StringCreate
static Object *wrap_string(Context *cx, Value string, Object *prototype) {
    Wrapper *wrapper = object_new_of_kind(cx, KIND_STRING_OBJECT, prototype, sizeof(Wrapper));
    WRITE(cx, wrapper, wrapper->value, string);
    return &wrapper->object;
}

// String ( value )                                       #sec-string-constructor-string-value
static Value string_constructor(Context *cx, Value self, const Args *args) {
    Value value = args->count == 0 ? ATOM(cx, empty) : args->values[0]; // 1
    if (is_undefined(args->new_target))                                 // 2-3
        return is_symbol(value) ? symbol_descriptive_string(cx, value) : to_string(cx, value);
    value = TRY(text_from(cx, value));
    Value prototype =
        TRY(prototype_from_constructor(cx, args->new_target, INTRINSIC_string_prototype));
    return from_cell(wrap_string(cx, value, as_object(prototype))); // 4
}

static inline Value to_code_unit(Context *cx, Value v) {
    return from_int32(as_int32(likely(is_int32(v)) ? v : TRY(to_int32(cx, v))) & 0xFFFF);
}

// String.fromCharCode ( ...codeUnits )                               #sec-string.fromcharcode
static Value string_from_char_code(Context *cx, Value self, const Args *args) {
    if (args->count == 1)
        return string_from_code_unit(cx, as_int32(TRY(to_code_unit(cx, args->values[0]))));
    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    for (uint32_t i = 0; i < args->count; i++)
        builder_add_unit(&result, as_int32(TRY(to_code_unit(cx, args->values[i]))));
    return builder_finish(&result);
}

// String.fromCodePoint ( ...codePoints )                            #sec-string.fromcodepoint
static Value string_from_code_point(Context *cx, Value self, const Args *args) {
    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    for (uint32_t i = 0; i < args->count; i++) {
        Value number = TRY(to_number(cx, args->values[i]));
        double c = as_number(number);
        if (!(c >= 0 && c <= UNICODE_MAX && c == (uint32_t)c))
            return throw_range_error(cx, "Invalid code point %s", describe_value(cx, number));
        if (args->count == 1 && c <= 0xFFFF)
            return string_from_code_unit(cx, (uint32_t)c);
        builder_add_code_point(&result, (uint32_t)c);
    }
    return builder_finish(&result);
}

// String.raw ( template, ...substitutions )                                   #sec-string.raw
static Value string_raw(Context *cx, Value self, const Args *args) {
    Value cooked = TRY(to_object(cx, arg(args, 0)));                                   // 2
    Value literals = TRY(to_object(cx, TRY(get_property(cx, cooked, ATOM(cx, raw))))); // 3
    uint64_t count = (uint64_t)as_number(TRY(length_of_array_like(cx, literals)));     // 4
    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    for (uint64_t i = 0; i < count && !result.overflowed; i++) { // 8
        TRY(check_stack(cx));
        Value literal = TRY(get_index(cx, literals, i));
        builder_add_string(&result, as_string(TRY(to_string(cx, literal))));
        if (i + 1 < count && i + 1 < args->count)
            builder_add_string(&result, as_string(TRY(to_string(cx, args->values[i + 1]))));
    }
    return builder_finish(&result);
}

// ---- Single characters ----

// ToIntegerOrInfinity as an int32. What does not fit is out of every string's range either way.
static inline Value to_saturated_int32(Context *cx, Value v) {
    if (likely(is_int32(v)))
        return v;
    double n = as_number(TRY(to_integer_or_infinity(cx, v)));
    return from_int32((int32_t)MIN(MAX(n, INT32_MIN), INT32_MAX));
}

// String.prototype.at ( index )                                      #sec-string.prototype.at
static Value string_at_method(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    int32_t index = as_int32(TRY(to_saturated_int32(cx, arg(args, 0))));
    uint32_t i = index < 0 ? s->length + index : (uint32_t)index;
    return i < s->length ? string_from_code_unit(cx, string_at(s, i)) : VALUE_UNDEFINED;
}

// String.prototype.charAt ( pos )                                #sec-string.prototype.charat
static Value string_char_at(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    uint32_t i = as_int32(TRY(to_saturated_int32(cx, arg(args, 0))));
    return i < s->length ? string_from_code_unit(cx, string_at(s, i)) : ATOM(cx, empty);
}

// String.prototype.charCodeAt ( pos )                        #sec-string.prototype.charcodeat
static Value string_char_code_at(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    uint32_t i = as_int32(TRY(to_saturated_int32(cx, arg(args, 0))));
    return i < s->length ? from_int32(string_at(s, i)) : VALUE_NAN;
}

// String.prototype.codePointAt ( pos )                      #sec-string.prototype.codepointat
static Value string_code_point_at(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    uint32_t i = as_int32(TRY(to_saturated_int32(cx, arg(args, 0))));
    return i < s->length ? from_int32(text_code_point_at(s, i)) : VALUE_UNDEFINED;
}

// ---- Parts ----

// A position from the start or, if negative, from the end, as an int32.
static inline Value relative_position(Context *cx, Value v, int32_t length, int32_t if_undefined) {
    if (is_undefined(v))
        return from_int32(if_undefined);
    int32_t n = as_int32(TRY(to_saturated_int32(cx, v)));
    return from_int32(n < 0 ? MAX(length + n, 0) : MIN(n, length));
}

// `string_slice` may have no need to flatten it.
static inline Value this_to_slice(Context *cx, Value self, const Args *args) {
    return likely(is_string(self)) ? self : text_this(cx, self, args);
}

// String.prototype.slice ( start, end )                           #sec-string.prototype.slice
static Value string_slice_method(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(this_to_slice(cx, self, args)));                             // 1-2
    int32_t from = as_int32(TRY(relative_position(cx, arg(args, 0), s->length, 0)));       // 4-7
    int32_t to = as_int32(TRY(relative_position(cx, arg(args, 1), s->length, s->length))); // 8-11
    return string_slice(cx, s, from, MAX(from, to));
}

// String.prototype.substring ( start, end )                   #sec-string.prototype.substring
static Value string_substring(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(this_to_slice(cx, self, args)));                          // 1-2
    int32_t start = as_int32(TRY(text_position(cx, arg(args, 0), s->length, 0)));       // 4, 6
    int32_t end = as_int32(TRY(text_position(cx, arg(args, 1), s->length, s->length))); // 5, 7
    return string_slice(cx, s, MIN(start, end), MAX(start, end));                       // 8-10
}

// String.prototype.substr ( start, length )                      #sec-string.prototype.substr
static Value string_substr(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(this_to_slice(cx, self, args)));                         // 1-2
    uint32_t start = as_int32(TRY(relative_position(cx, arg(args, 0), s->length, 0))); // 4-7
    uint32_t rest = s->length - start;
    uint32_t length = as_int32(TRY(text_position(cx, arg(args, 1), rest, rest))); // 8-10
    return string_slice(cx, s, start, start + length);
}

enum { AT_START = 1, AT_END = 2 };

static bool is_space_at(const String *s, uint32_t i) {
    return unicode_is_space_or_line_end(string_at(s, i));
}

// TrimString ( string, where )                                                #sec-trimstring
static Value string_trim(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    uint32_t start = 0, end = s->length;
    while (args->callee->magic & AT_START && start < end && is_space_at(s, start))
        start++;
    while (args->callee->magic & AT_END && start < end && is_space_at(s, end - 1))
        end--;
    return string_slice(cx, s, start, end);
}

// ---- Joining ----

// String.prototype.concat ( ...args )                            #sec-string.prototype.concat
static Value string_concat_method(Context *cx, Value self, const Args *args) {
    Value result = TRY(to_string(cx, TRY(text_require_this(cx, self, args))));
    for (uint32_t i = 0; i < args->count; i++) {
        String *next = as_string(TRY(to_string(cx, args->values[i])));
        result = TRY(string_concat(cx, as_string(result), next));
    }
    return result;
}

// The first `length` units of endless copies of a flat string, which is not empty.
static Value repeat_to_length(Context *cx, const String *s, double length) {
    if (length == 0)
        return ATOM(cx, empty);
    size_t count = (size_t)MIN(length, STRING_MAX_LENGTH + 1.0);
    String *result = as_string(TRY(string_allocate(cx, count, string_is_wide(s))));
    size_t unit_size = string_is_wide(s) ? 2 : 1, size = count * unit_size;
    uint8_t *bytes = string_latin1(result);
    size_t filled = MIN(s->length * unit_size, size);
    memcpy(bytes, s->characters, filled);
    for (; filled < size; filled *= 2)
        memcpy(bytes + filled, bytes, MIN(filled, size - filled));
    return from_cell(result);
}

// String.prototype.repeat ( count )                              #sec-string.prototype.repeat
static Value string_repeat(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));       // 1-2
    Value count = TRY(to_integer_or_infinity(cx, arg(args, 0))); // 3
    if (as_number(count) < 0 || isinf(as_number(count)))         // 4
        return throw_range_error(cx, "Invalid count value: %s", describe_value(cx, count));
    return repeat_to_length(cx, s, s->length * as_number(count)); // 5-6
}

// StringPaddingBuiltinsImpl ( O, maxLength, fillString, placement )
static Value string_pad(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));       // 1
    double length = as_number(TRY(to_length(cx, arg(args, 0)))); // 2
    if (length <= s->length)                                     // 4
        return from_cell(s);
    Value fill = arg(args, 1); // 5-6
    fill = is_undefined(fill) ? string_from_code_unit(cx, ' ') : TRY(text_from(cx, fill));
    if (as_string(fill)->length == 0)
        return from_cell(s);
    String *padding = as_string(TRY(repeat_to_length(cx, as_string(fill), length - s->length)));
    return args->callee->magic == AT_START ? string_concat(cx, padding, s)
                                           : string_concat(cx, s, padding);
}

// ThisStringValue ( value )                                              #sec-thisstringvalue
static Value string_value_of(Context *cx, Value self, const Args *args) {
    if (is_string(self))
        return self;
    return ((Wrapper *)as_cell(TRY(builtin_this(cx, self, args, KIND_STRING_OBJECT))))->value;
}

// ---- Annex B's HTML methods ----

// clang-format off
//    method     tag       attribute
#define HTML_METHODS(X)           \
    X(anchor,    "a",      "name")  \
    X(big,       "big",    "")      \
    X(blink,     "blink",  "")      \
    X(bold,      "b",      "")      \
    X(fixed,     "tt",     "")      \
    X(fontcolor, "font",   "color") \
    X(fontsize,  "font",   "size")  \
    X(italics,   "i",      "")      \
    X(link,      "a",      "href")  \
    X(small,     "small",  "")      \
    X(strike,    "strike", "")      \
    X(sub,       "sub",    "")      \
    X(sup,       "sup",    "")
// clang-format on

#define X(method, ...) HTML_##method,
enum { HTML_METHODS(X) };
#undef X

#define X(method, tag, attribute) {tag, attribute},
static const struct { const char *tag, *attribute; } html_elements[] = {HTML_METHODS(X)};
#undef X

static void add_html_attribute(StringBuilder *html, const char *name, const String *value) {
    builder_add_unit(html, ' ');
    builder_add_ascii(html, name);
    builder_add_ascii(html, "=\"");
    for (uint32_t i = 0; i < value->length; i++) {
        if (string_at(value, i) == '"')
            builder_add_ascii(html, "&quot;");
        else
            builder_add_unit(html, string_at(value, i));
    }
    builder_add_unit(html, '"');
}

// CreateHTML ( string, tag, attribute, value )                                #sec-createhtml
static Value string_html(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    const char *tag = html_elements[args->callee->magic].tag;
    const char *attribute = html_elements[args->callee->magic].attribute;
    StringBuilder html = {cx};
    builder_add_unit(&html, '<');
    builder_add_ascii(&html, tag);
    if (*attribute)
        add_html_attribute(&html, attribute, as_string(TRY(text_from(cx, arg(args, 0)))));
    builder_add_unit(&html, '>');
    builder_add_string(&html, s);
    builder_add_ascii(&html, "</");
    builder_add_ascii(&html, tag);
    builder_add_unit(&html, '>');
    return builder_finish(&html);
}

// ---- The iterator ----

typedef struct {
    Object object;
    String *string;
    Value position; // an int32
} StringIterator;

// String.prototype [ %Symbol.iterator% ] ( )           #sec-string.prototype-%symbol.iterator%
static Value string_iterator(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));
    StringIterator *iterator = object_new_of_kind(
        cx, KIND_STRING_ITERATOR, INTRINSIC(cx, string_iterator_prototype), sizeof(StringIterator));
    WRITE(cx, iterator, iterator->string, s);
    iterator->position = from_int32(0);
    return from_cell(iterator);
}

Value string_iterator_step(Context *cx, Value self) {
    StringIterator *iterator = (StringIterator *)as_cell(self);
    uint32_t start = as_int32(iterator->position), end = start;
    if (start == iterator->string->length)
        return VALUE_UNDEFINED;
    text_next_code_point(iterator->string, &end);
    iterator->position = from_int32(end);
    return end == start + 1 ? string_from_code_unit(cx, string_at(iterator->string, start))
                            : string_slice(cx, iterator->string, start, end);
}

// %StringIteratorPrototype%.next ( )                      #sec-%stringiteratorprototype%.next
static Value string_iterator_next(Context *cx, Value self, const Args *args) {
    Value value = string_iterator_step(cx, TRY(builtin_this(cx, self, args, KIND_STRING_ITERATOR)));
    return iterator_result_new(cx, value, is_undefined(value));
}

// ---- Tables ----

static Object *allocate_prototype(Context *cx, Object *parent) {
    return wrap_string(cx, ATOM(cx, empty), parent);
}

// clang-format off
static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(string_prototype),
    //     name             length  function
    METHOD("fromCharCode",  1,      string_from_char_code, .inlinable = INLINE_STRING_FROM_CHAR_CODE),
    METHOD("fromCodePoint", 1,      string_from_code_point),
    METHOD("raw",           1,      string_raw),
};

static const Builtin prototype_properties[] = {
    LINK_CONSTRUCTOR(string),
    //     name                 length  function
    METHOD("at",                1,      string_at_method),
    METHOD("charAt",            1,      string_char_at,      .inlinable = INLINE_STRING_CHAR_AT),
    METHOD("charCodeAt",        1,      string_char_code_at, .inlinable = INLINE_STRING_CHAR_CODE_AT),
    METHOD("codePointAt",       1,      string_code_point_at, .inlinable = INLINE_STRING_CODE_POINT_AT),
    METHOD("concat",            1,      string_concat_method),
    METHOD("endsWith",          1,      string_ends_with,    .inlinable = INLINE_STRING_ENDS_WITH),
    METHOD("includes",          1,      string_includes,     .inlinable = INLINE_STRING_INCLUDES),
    METHOD("indexOf",           1,      string_index_of,     .inlinable = INLINE_STRING_INDEX_OF),
    METHOD("isWellFormed",      0,      string_is_well_formed),
    METHOD("lastIndexOf",       1,      string_last_index_of),
    METHOD("localeCompare",     1,      string_locale_compare),
    METHOD("match",             1,      string_match,        .inlinable = INLINE_STRING_MATCH),
    METHOD("matchAll",          1,      string_match_all),
    METHOD("normalize",         0,      string_normalize),
    METHOD("padEnd",            1,      string_pad,          .magic = AT_END),
    METHOD("padStart",          1,      string_pad,          .magic = AT_START),
    METHOD("repeat",            1,      string_repeat),
    METHOD("replace",           2,      string_replace,      .inlinable = INLINE_STRING_REPLACE),
    METHOD("replaceAll",        2,      string_replace_all),
    METHOD("search",            1,      string_search,       .inlinable = INLINE_STRING_SEARCH),
    METHOD("slice",             2,      string_slice_method, .inlinable = INLINE_STRING_SLICE),
    METHOD("split",             2,      string_split,        .inlinable = INLINE_STRING_SPLIT),
    METHOD("startsWith",        1,      string_starts_with,  .inlinable = INLINE_STRING_STARTS_WITH),
    METHOD("substr",            2,      string_substr,       .inlinable = INLINE_STRING_SUBSTR),
    METHOD("substring",         2,      string_substring, .inlinable = INLINE_STRING_SUBSTRING),
    METHOD("toLocaleLowerCase", 0,      string_to_lower_case),
    METHOD("toLocaleUpperCase", 0,      string_to_upper_case),
    METHOD("toLowerCase",       0,      string_to_lower_case),
    METHOD("toString",          0,      string_value_of),
    METHOD("toUpperCase",       0,      string_to_upper_case),
    METHOD("toWellFormed",      0,      string_to_well_formed),
    METHOD("trim",              0,      string_trim,         .magic = AT_START | AT_END),
    METHOD("trimEnd",           0,      string_trim,         .magic = AT_END),
    METHOD("trimStart",         0,      string_trim,         .magic = AT_START),
    METHOD("valueOf",           0,      string_value_of),
    METHOD("@@iterator",        0,      string_iterator),
    ALIAS("trimLeft", "trimStart"),
    ALIAS("trimRight", "trimEnd"),
#define X(method, tag, attribute) METHOD(#method, sizeof(attribute) > 1, string_html, .magic = HTML_##method),
    HTML_METHODS(X)
#undef X
};

static const Builtin iterator_properties[] = {
    METHOD("next", 0, string_iterator_next, .inlinable = INLINE_STRING_NEXT),
    TO_STRING_TAG("String Iterator"),
};
// clang-format on

const BuiltinObject builtin_string = {
    .name = "String",
    .native = string_constructor,
    .inlinable = INLINE_STRING,
    .length = 1,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};

const BuiltinObject builtin_string_prototype = {
    .allocate = allocate_prototype,
    PROPERTIES(prototype_properties),
};

const BuiltinObject builtin_string_iterator_prototype = {
    .parent = INTRINSIC_iterator_prototype,
    PROPERTIES(iterator_properties),
};
