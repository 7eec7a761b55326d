// string.h: strings, symbols and property keys.
//
// A string is Latin-1 or UTF-16. A flat one has `characters`, which lie after its header or in
// the cell `base` (a slice, or a flattened rope with room to grow). A rope has none yet.
#pragma once

#include "object/runtime.h"

enum { STRING_MAX_LENGTH = (1 << 30) - 1 };

// Flags. A wide string may hold only Latin-1, unless it is an atom.
enum {
    STRING_WIDE = 1,
    STRING_ATOM = 2,       // the one string with this text that keys use
    STRING_INDEX = 4,      // an atom that spells an array index
    STRING_INDIRECT = 8,   // an IndirectString
    STRING_FORWARDED = 16, // knows its atom: see `string_known_atom`
};

// The shape ids of primitives, so that one comparison checks a cell of any kind.
typedef enum {
    SHAPE_ID_NONE,
    SHAPE_ID_STRING,
    SHAPE_ID_SYMBOL,
    SHAPE_ID_BIGINT,
    SHAPE_ID_NUMBER,
    SHAPE_ID_BOOLEAN,
    SHAPE_ID_FIRST_OBJECT
} ShapeId;

struct String {
    Cell cell;
    uint32_t length;
    uint32_t hash;          // 0 until asked for
    const void *characters; // NULL in a rope
};

typedef struct {
    String string;
    union {
        String *left;
        Cell *base;
    };
    String *right;
} IndirectString;

static inline String *as_string(Value v) { return (String *)as_cell(v); }
static inline bool string_is_wide(const String *s) { return s->cell.flags & STRING_WIDE; }

// Gives a rope its characters, in place, and returns it.
String *string_flatten_rope(Context *cx, String *s);
static inline String *string_flat(Context *cx, String *s) {
    return likely(s->characters) ? s : string_flatten_rope(cx, s);
}

// These three take flat strings. A pointer to characters keeps them alive.
static inline uint8_t *string_latin1(const String *s) { return (uint8_t *)s->characters; }
static inline uint16_t *string_utf16(const String *s) { return (uint16_t *)s->characters; }
static inline uint16_t string_at(const String *s, uint32_t i) {
    return string_is_wide(s) ? string_utf16(s)[i] : string_latin1(s)[i];
}

// Those that return a Value throw a RangeError past STRING_MAX_LENGTH. Text is *padded* if
// HEAP_READABLE_SLACK bytes after it can be read, as they can after any part of a string.
Value string_allocate(Context *cx, size_t length, bool wide); // for the caller to fill
Value string_from_latin1(Context *cx, const uint8_t *text, size_t length);
Value string_from_utf16(Context *cx, const uint16_t *text, size_t length); // narrows if it can
Value string_from_padded(Context *cx, const void *units, size_t length, bool wide);
Value string_from_utf8(Context *cx, const char *text, size_t size); // WTF-8; else U+FFFD
Value string_from_ascii(Context *cx, const char *text);
Value string_from_code_unit(Context *cx, uint32_t unit);
Value string_from_number(Context *cx, double number);
Value string_from_int32(Context *cx, int32_t number);
Value string_concat(Context *cx, String *a, String *b);
// Of up to MOST_CONCATENATED strings and numbers. Past the limit, the second gives undefined.
enum { MOST_CONCATENATED = 12 };
Value string_concat_all(Context *cx, const Value *pieces, uint32_t count);
Value string_try_concat_all(Context *cx, const Value *pieces, uint32_t count);
// Of one value or more; undefined if any is not a string.
Value string_join(Context *cx, const Value *values, uint32_t count, const String *separator);
Value string_slice(Context *cx, String *s, uint32_t start, uint32_t end); // never throws

// NUL-terminated WTF-8 in a cell of its own, which the pointer keeps alive. `size` may be NULL.
const char *string_to_utf8(Context *cx, String *s, size_t *size);

bool string_equals(Context *cx, String *a, String *b);
int32_t string_compare(Context *cx, String *a, String *b); // by code units
uint32_t string_hash(Context *cx, String *s);
double string_to_number(Context *cx, String *s);
// The first match at or after `from`, or -1.
int32_t string_find(Context *cx, String *s, String *needle, uint32_t from);
// The last match at or before `from`, where there is room for the needle; or -1.
int32_t string_find_last(Context *cx, String *s, String *needle, uint32_t from);
// Takes flat strings, and a position at which there is room for the second.
bool string_has_at(const String *s, uint32_t position, const String *part);

// Builds a string in the heap, so it needs no release. It starts as `{cx}`. Past the length limit
// it takes no more and sets `overflowed`, and `finish` throws.
typedef struct {
    Context *cx;
    void *characters;
    uint32_t length, capacity;
    bool wide, overflowed, is_on_stack;
} StringBuilder;

// For a builder to start in, if it is made often and most of its strings are short.
typedef struct {
    uint16_t units[256], padding[HEAP_READABLE_SLACK / 2];
} BuilderRoom;

static inline StringBuilder builder_in(Context *cx, BuilderRoom *room) {
    return (StringBuilder){cx, room, .capacity = sizeof room->units, .is_on_stack = true};
}

bool builder_grow(StringBuilder *b, size_t extra, bool wide);
void builder_add_unit_slowly(StringBuilder *b, uint16_t unit);

// False if it has overflowed. Otherwise a vector's room follows what was asked for.
static inline bool builder_reserve(StringBuilder *b, size_t extra) {
    return likely(extra <= b->capacity - b->length) || builder_grow(b, extra, false);
}

static inline void builder_add_unit(StringBuilder *b, uint16_t unit) {
    if (likely(unit <= 0xff && !b->wide && b->length < b->capacity))
        ((uint8_t *)b->characters)[b->length++] = unit;
    else
        builder_add_unit_slowly(b, unit);
}

void builder_add_code_point(StringBuilder *b, uint32_t code_point);
void builder_add_latin1(StringBuilder *b, const uint8_t *text, size_t length);
void builder_add_ascii(StringBuilder *b, const char *text);
void builder_add_number(StringBuilder *b, Value number);
void builder_add_slice(StringBuilder *b, String *s, uint32_t start, uint32_t end);
static inline void builder_add_string(StringBuilder *b, String *s) {
    builder_add_slice(b, s, 0, s->length);
}
Value builder_finish(StringBuilder *b); // and empties the builder

// Flags. A private name is a symbol that no reflection, proxy or prototype ever sees.
enum { SYMBOL_PRIVATE = 1, SYMBOL_REGISTERED = 2 };

typedef struct Symbol {
    Cell cell;
    uint32_t padding;
    uint32_t hash;     // at the same offset as a string's, for `key_hash`
    Value description; // a string or undefined
} Symbol;

_Static_assert(offsetof(Symbol, hash) == offsetof(String, hash), "any name has one hash");

static inline Symbol *as_symbol(Value v) { return (Symbol *)as_cell(v); }
Value symbol_new(Context *cx, Value description, uint8_t flags);
Value symbol_for(Context *cx, String *name);
Value symbol_descriptive_string(Context *cx, Value key); // "Symbol(description)"

// An array index (up to 2**32 - 2) under the int32 tag, an atom that spells none, or a symbol.
// Equal keys have equal bits. A function returning a Key may return VALUE_EXCEPTION.
typedef Value Key;

static inline bool key_is_index(Key key) { return is_int32(key); }
static inline uint32_t key_index(Key key) { return (uint32_t)key; }
static inline Key key_from_index(uint32_t index) { return NUMBER_TAG | index; }
static inline bool key_is_private(Key key) {
    return is_symbol(key) && as_cell(key)->flags & SYMBOL_PRIVATE;
}
static inline uint32_t key_hash(Key name) { return as_string(name)->hash; } // not of an index

// Makes the atom table, `atoms` and `single_characters`. Destroy them after the heap.
void atoms_create(Runtime *runtime);
void atoms_destroy(Runtime *runtime);

// The string's atom if that takes no look-up, or NULL. An atom's characters follow its header.
static inline String *string_known_atom(String *s) {
    if (!(s->cell.flags & STRING_FORWARDED))
        return s->cell.flags & STRING_ATOM ? s : NULL;
    return s->cell.flags & STRING_INDIRECT ? ((IndirectString *)s)->right
                                           : (String *)s->characters - 1;
}

String *string_intern(Context *cx, String *s);
String *atom_from_latin1(Context *cx, const uint8_t *text, size_t length);
String *atom_from_utf16(Context *cx, const uint16_t *text, size_t length);
Key key_from_string(Context *cx, String *s);
Key key_from_ascii(Context *cx, const char *text);
Key key_from_uint64(Context *cx, uint64_t n);
Value key_to_value(Context *cx, Key key);      // a string or a symbol
const char *key_to_utf8(Context *cx, Key key); // for messages
