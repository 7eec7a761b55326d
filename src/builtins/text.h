// text.h: what the built-ins that work on strings share, and the methods of String.prototype
// that live outside string.c.
#pragma once

#include "base/lanes.h"
#include "builtins/builtin.h"
#include "object/elements.h"
#include "unicode/unicode.h"

Value text_convert_this(Context *cx, Value self, const Args *args);

// RequireObjectCoercible and ToString, giving a flat string.
static inline Value text_this(Context *cx, Value self, const Args *args) {
    return likely(is_string(self) && as_string(self)->characters)
               ? self
               : text_convert_this(cx, self, args);
}

// RequireObjectCoercible.
Value text_require_this(Context *cx, Value self, const Args *args);

// ToString, giving a flat string.
static inline Value text_from(Context *cx, Value v) {
    return likely(is_string(v) && as_string(v)->characters) ? v : to_flat_string(cx, v);
}

// ToIntegerOrInfinity, clamped to 0..length, as an int32.
static inline Value text_position(Context *cx, Value v, uint32_t length, uint32_t if_undefined) {
    if (likely(is_int32(v)))
        return from_int32(MIN(MAX(as_int32(v), 0), (int32_t)length));
    if (is_undefined(v))
        return from_int32(if_undefined);
    double position = as_number(TRY(to_integer_or_infinity(cx, v)));
    return from_int32((int32_t)MIN(MAX(position, 0), length));
}

// CodePointAt, on a flat string.
static inline uint32_t text_code_point_at(const String *s, uint32_t i) {
    uint32_t c = string_at(s, i);
    if (unicode_is_lead_surrogate(c) && i + 1 < s->length &&
        unicode_is_trail_surrogate(string_utf16(s)[i + 1]))
        return unicode_join_surrogates(c, string_utf16(s)[i + 1]);
    return c;
}

// Returns the code point at `*i`, and moves past it.
static inline uint32_t text_next_code_point(const String *s, uint32_t *i) {
    uint32_t c = text_code_point_at(s, *i);
    *i += c > 0xFFFF ? 2 : 1;
    return c;
}

// The value of the `count` hexadecimal digits at `i`, or -1 if they are not all there.
static inline int32_t text_hex_at(const String *s, uint32_t i, uint32_t count) {
    int32_t value = 0;
    for (uint32_t end = i + count; i < end; i++) {
        int digit = i < s->length ? unicode_hex_value(string_at(s, i)) : -1;
        if (digit < 0)
            return -1;
        value = value * 16 + digit;
    }
    return value;
}

#define HEX_LOWER "0123456789abcdef"
#define HEX_UPPER "0123456789ABCDEF"

// Adds `prefix`, then `count` of the sixteen `digits`.
static inline void text_add_hex(StringBuilder *b, const char *prefix, uint32_t value, int count,
                                const char *digits) {
    builder_add_ascii(b, prefix);
    while (count-- > 0)
        builder_add_unit(b, digits[value >> (4 * count) & 15]);
}

static inline bool text_is_ascii(const String *s) {
    for (size_t i = 0; !string_is_wide(s) && i < s->length; i += VECTOR_BYTES) {
        uint64_t others = LANE_MASK(load_bytes16(string_latin1(s) + i) > 127);
        if (others)
            return i + first_lane(others) >= s->length;
    }
    return !string_is_wide(s);
}

static inline bool text_has_unit(const String *s, uint8_t unit) {
    if (!string_is_wide(s) && s->length < VECTOR_BYTES)
        return LANE_MASK(load_bytes16(s->characters) == unit) &
               ((UINT64_C(1) << s->length * 4) - 1);
    if (!string_is_wide(s))
        return memchr(s->characters, unit, s->length);
    for (uint32_t i = 0; i < s->length; i++) {
        if (string_utf16(s)[i] == unit)
            return true;
    }
    return false;
}

// An array for the parts of a string, which no script has seen yet.
static inline Array *text_list_new(Context *cx) {
    return as_array(array_new_of_kind(cx, ELEMENTS_ANY, 7));
}

static ALWAYS_INLINE Value text_list_add(Context *cx, Array *list, Value text) {
    Elements *elements = &list->elements;
    if (unlikely(elements->length >= elements->capacity))
        return array_append(cx, list, text);
    WRITE(cx, list, elements->data[elements->length++], text);
    return VALUE_UNDEFINED;
}

// A match, as a replacement template sees it.
typedef struct {
    String *subject;
    uint32_t start, end;
    uint32_t group_count; // with group 0
    // One of these gives the groups: as strings or undefined, or as pairs of positions.
    const Value *texts;
    const int32_t *spans;
    Value named_groups; // an object or undefined
} Substitution;

// Adds the subject from `copied` on, and finishes. If only a prefix went, the rest is shared, so a
// script that eats its input by replacing takes linear time.
static ALWAYS_INLINE Value text_finish_replacing(StringBuilder *result, String *subject,
                                                 uint32_t copied) {
    if (result->length == 0 && !result->overflowed)
        return string_slice(result->cx, subject, copied, subject->length);
    builder_add_slice(result, subject, copied, subject->length);
    return builder_finish(result);
}

// GetSubstitution, added to `result`.
Value text_substitute(StringBuilder *result, String *template, const Substitution *match);

// string_search.c
// What the methods do with two strings and any int32.
int32_t text_index_of(Context *cx, String *s, String *part, int32_t start);
bool text_starts_with(Context *cx, String *s, String *part, int32_t start);
bool text_ends_with(Context *cx, String *s, String *part, int32_t end);

Value string_index_of(Context *cx, Value self, const Args *args);
Value string_last_index_of(Context *cx, Value self, const Args *args);
Value string_includes(Context *cx, Value self, const Args *args);
Value string_starts_with(Context *cx, Value self, const Args *args);
Value string_ends_with(Context *cx, Value self, const Args *args);
Value string_match(Context *cx, Value self, const Args *args);
Value string_match_all(Context *cx, Value self, const Args *args);
Value string_search(Context *cx, Value self, const Args *args);
Value string_replace(Context *cx, Value self, const Args *args);
Value string_replace_all(Context *cx, Value self, const Args *args);
Value string_split(Context *cx, Value self, const Args *args);

// collation.c
Value string_locale_compare(Context *cx, Value self, const Args *args);

// string_unicode.c
Value text_decompose(Context *cx, String *s); // a flat string, to NFD
Value string_to_lower_case(Context *cx, Value self, const Args *args);
Value string_to_upper_case(Context *cx, Value self, const Args *args);
Value string_normalize(Context *cx, Value self, const Args *args);
Value string_is_well_formed(Context *cx, Value self, const Args *args);
Value string_to_well_formed(Context *cx, Value self, const Args *args);

Value string_iterator_step(Context *cx, Value self); // undefined at the end
