// string_search.c: finding one string in another.
//
// Sixteen bytes at a time are compared with the needle's first and last units, and only where
// both agree is the rest looked at. If that happens too often, a linear search takes over:
// libc's where it serves, and otherwise Knuth, Morris and Pratt's.
//
// Source: Muła, "SIMD-friendly algorithms for substring searching", 2016.
#include "object/storage.h"
#include "object/string_internal.h"

bool string_has_at(const String *s, uint32_t position, const String *part) {
    bool wide = string_is_wide(s);
    if (likely(wide == string_is_wide(part)))
        return bytes_equal(string_address(s, position), part->characters,
                           part->length * unit_size(wide));
    return units_equal(string_address(s, position), wide, part->characters, !wide, part->length);
}

// A bit for each position in the vector at `at` where the needle's two ends both agree.
static ALWAYS_INLINE uint64_t find_candidates(const char *at, const String *needle, bool wide) {
    uint16_t first = string_at(needle, 0), last = string_at(needle, needle->length - 1);
    const char *end = at + (needle->length - 1) * unit_size(wide);
    if (wide)
        return LANE_MASK((load_units8(at) == first) & (load_units8(end) == last)) &
               0x0101010101010101;
    return LANE_MASK((load_bytes16(at) == (uint8_t)first) & (load_bytes16(end) == (uint8_t)last)) &
           0x1111111111111111;
}

typedef enum { BACKWARD = -1, FORWARD = 1 } Direction;

// The needle's unit after `count` others, in the order of the search.
static ALWAYS_INLINE uint16_t unit_after(const String *needle, uint32_t count,
                                         Direction direction) {
    return string_at(needle, direction == FORWARD ? count : needle->length - 1 - count);
}

// How many of the needle's units match, once `unit` has followed `matched` that did.
// `fallbacks[n]` is the most, short of n, that still match when n have.
static ALWAYS_INLINE uint32_t extend_match(const String *needle, const uint32_t *fallbacks,
                                           uint32_t matched, uint16_t unit, Direction direction) {
    while (unit_after(needle, matched, direction) != unit) {
        if (matched == 0)
            return 0;
        matched = fallbacks[matched];
    }
    return matched + 1;
}

// Reads `s` from the unit at `first`, and returns where the match starts, or -1.
static ALWAYS_INLINE int32_t find_by_fallbacks(Context *cx, const String *s, const String *needle,
                                               uint32_t first, Direction direction) {
    uint32_t length = needle->length;
    uint32_t *fallbacks = (uint32_t *)bytes_new(cx, length * sizeof(uint32_t))->data;
    for (uint32_t n = 2; n < length; n++)
        fallbacks[n] = extend_match(needle, fallbacks, fallbacks[n - 1],
                                    unit_after(needle, n - 1, direction), direction);
    for (uint32_t i = first, matched = 0; i < s->length; i += direction) {
        matched = extend_match(needle, fallbacks, matched, string_at(s, i), direction);
        if (matched == length)
            return (int32_t)(direction == FORWARD ? i + 1 - length : i);
    }
    return -1;
}

// The needle's units in the given width, which they fit.
static const char *units_in_width(Context *cx, const String *needle, bool wide) {
    if (string_is_wide(needle) == wide)
        return needle->characters;
    String *copy = string_new(heap_of(cx), needle->length, wide);
    units_copy(copy + 1, wide, needle->characters, !wide, needle->length);
    return copy->characters;
}

static NEVER_INLINE int32_t find_linearly(Context *cx, const String *s, const String *needle,
                                          size_t from) {
    bool wide = string_is_wide(s);
    const char *units = units_in_width(cx, needle, wide);
    const char *at = string_address(s, from), *end = string_address(s, s->length);
    at = memmem(at, end - at, units, needle->length * unit_size(wide));
    if (!at)
        return -1;
    uint32_t position = (at - string_address(s, 0)) / unit_size(wide);
    // A match of wide units at an odd address straddles them, and there may be one at every unit.
    return wide && (uintptr_t)at % 2 ? find_by_fallbacks(cx, s, needle, position, FORWARD)
                                     : (int32_t)position;
}

// Whether false candidates have cost more than a linear search would have.
static ALWAYS_INLINE bool is_wasteful(size_t units_compared, size_t positions_passed) {
    return units_compared > 1024 + 4 * positions_passed;
}

static ALWAYS_INLINE int32_t find(Context *cx, const String *s, const String *needle, size_t from,
                                  bool wide) {
    const char *units = s->characters;
    size_t last = s->length - needle->length, compared = 0;
    for (size_t i = from; i <= last; i += VECTOR_BYTES / unit_size(wide)) {
        uint64_t hits = find_candidates(units + i * unit_size(wide), needle, wide);
        for (; hits; hits &= hits - 1) {
            size_t position = i + first_lane(hits) / unit_size(wide);
            if (position > last)
                return -1;
            if (needle->length <= 2 || string_has_at(s, position, needle))
                return (int32_t)position;
            compared += needle->length;
            if (is_wasteful(compared, position - from))
                return find_linearly(cx, s, needle, position);
        }
    }
    return -1;
}

static NEVER_INLINE int32_t find_text(Context *cx, const String *s, const String *needle,
                                      uint32_t from) {
    if (string_is_wide(s))
        return find(cx, s, needle, from, true);
    if (string_is_wide(needle) && !units_fit_latin1(needle->characters, needle->length))
        return -1;
    return find(cx, s, needle, from, false);
}

// The C library's search is the quicker only once it is under way.
static int32_t find_byte(const String *s, uint8_t byte, uint32_t from) {
    const uint8_t *units = string_latin1(s);
    uint64_t hits = LANE_MASK(load_bytes16(units + from) == byte);
    size_t position = from + (hits ? first_lane(hits) : VECTOR_BYTES);
    if (position >= s->length)
        return -1;
    if (hits)
        return (int32_t)position;
    const uint8_t *found = memchr(units + position, byte, s->length - position);
    return found ? (int32_t)(found - units) : -1;
}

int32_t string_find(Context *cx, String *s, String *needle, uint32_t from) {
    if (from > s->length || needle->length > s->length - from)
        return -1;
    if (!needle->length)
        return (int32_t)from;
    string_flat(cx, s);
    string_flat(cx, needle);
    if (needle->length == 1 && !string_is_wide(s) && !string_is_wide(needle))
        return find_byte(s, string_latin1(needle)[0], from);
    return find_text(cx, s, needle, from);
}

// The last position up to `from` where the needle's two ends both agree, or -1.
static int32_t find_last_candidate(const String *s, const String *needle, uint32_t from) {
    bool wide = string_is_wide(s);
    size_t lanes = VECTOR_BYTES / unit_size(wide);
    for (size_t end = from + (size_t)1, count; end > 0; end -= count) {
        count = MIN(end, lanes);
        uint64_t hits = find_candidates(string_address(s, end - count), needle, wide);
        hits <<= (lanes - count) * unit_size(wide) * 4;
        if (hits)
            return (int32_t)(end - 1 - (size_t)__builtin_clzll(hits) / 4 / unit_size(wide));
    }
    return -1;
}

static NEVER_INLINE int32_t find_last_linearly(Context *cx, const String *s, const String *needle,
                                               uint32_t from) {
    return find_by_fallbacks(cx, s, needle, from + needle->length - 1, BACKWARD);
}

int32_t string_find_last(Context *cx, String *s, String *needle, uint32_t from) {
    ASSERT(from + needle->length <= s->length);
    if (!needle->length)
        return (int32_t)from;
    string_flat(cx, s);
    string_flat(cx, needle);
    size_t compared = 0;
    for (int32_t i = (int32_t)from; i >= 0; i--) {
        i = find_last_candidate(s, needle, i);
        if (i < 0 || string_has_at(s, i, needle))
            return i;
        compared += needle->length;
        if (is_wasteful(compared, from - i))
            return find_last_linearly(cx, s, needle, i);
    }
    return -1;
}
