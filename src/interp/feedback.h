// feedback.h: what the interpreter learns as it runs, which is also how it runs fast.
#pragma once

#include "object/access.h"

// A Routine has a byte for each code unit. An instruction uses the bytes at its own offset:
enum {
    SITE_EXITS, // the optimizing compiler's record of speculations that failed here
    // The Seen of its register operands, together. Arithmetic, conversions and ordering record
    // nothing when all are int32; equality always records, and IfTruthy and Not do unless given a
    // boolean. CoerceThis and CloseIterator record their last operand. NewArray has the most
    // general ElementsKind that it made.
    SITE_SEEN,
    SITE_FLAGS,
};

enum {
    SITE_OVERFLOWED = 1, // operands that were all int32 gave a result that was not
    SITE_TRUE = 2, // IfPlainArray or IfIndex held; CreateThis constructed; ForInKey's shape matched
    SITE_FALSE = 4, // ... or not
    SITE_TEXT = 8,  // equality met two strings that were not both atoms
};

typedef enum { CACHE_EMPTY, CACHE_SHAPES, CACHE_MEGAMORPHIC } CacheState;

enum { MAX_CACHED_SHAPES = 4 };

// How a keyed access has gone.
enum {
    KEYED_NAME = 1, // the key was a name: `key`, unless there were several
    KEYED_MANY_NAMES = 2,
    KEYED_STRING = 4,        // an index into a string
    KEYED_OUT_OF_BOUNDS = 8, // for a store into an array, at its length exactly
    KEYED_HOLE = 16,         // read a hole, or filled one
    KEYED_DOUBLE_INDEX = 32, // an index was boxed as a double
    KEYED_OTHER = 64, // anything that none of these describes, such as a store that left a gap
};

typedef struct {
    uint32_t shape;
    uint8_t kind; // the interpreter's own, as is the rest
    uint8_t seen;
    uint16_t index;
    union {
        Value *inherited; // the slot in a prototype, which stays put while `chain` holds
        Shape *next;
    };
    Watchpoint *chain;
} CacheEntry;

// Keeps its shapes alive.
typedef struct {
    CacheEntry first;
    Cell *more; // its Routine, or a cell that names the Routine and holds the other entries
    Key key;
    uint32_t element_kinds; // a bit for each ElementsKind indexed, or left behind by a store
    uint8_t state;          // CacheState, of named access; one that cannot be cached is megamorphic
    uint8_t keyed;
    uint8_t stored; // the Seen of the elements stored
} PropertyCache;

// Returns how many there are.
uint32_t property_cache_shapes(const PropertyCache *cache, uint32_t shape_ids[MAX_CACHED_SHAPES]);

typedef struct {
    Binding *binding; // or NULL; of no use if it holds the hole. SetGlobal's is never read-only.
    bool has_run;
} GlobalCache;

typedef enum {
    CALLED_NOTHING,
    CALLED_FUNCTION, // always `target`, which is weak: it may hold any amount of data
    CALLED_ROUTINE,  // closures of the Routine `target`
    CALLED_MANY,
} CallState;

typedef struct {
    Value target;
    Value private_copy; // called in place of a FUNCTION_BUILTIN target; has its own Routine
    uint32_t count;     // saturates
    uint8_t state;
} CallSite;

// NewObject keeps its Shape here, which has a slot for each key, in order, and all inline.
typedef Cell *LiteralSite;
