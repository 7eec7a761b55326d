// typed_array.h: the views onto a buffer, and their elements.
#pragma once

#include "object/object.h"

typedef struct ArrayBuffer ArrayBuffer;

// A typed array or a DataView. `data` and `length` lie where an Array's do and are always safe
// to use: a buffer that is detached or resized updates its views, and one that is out of bounds has
// length zero. (A view that tracks a growing shared buffer may lag, until a miss refreshes it.)
// They change only during a call into the runtime. Code that holds `data` keeps the view alive.
typedef struct TypedArray {
    Object object;
    uint8_t *data;
    uint32_t length; // in elements, at most INT32_MAX
    bool tracks_length;
    bool out_of_bounds; // or detached
    bool listed_young;  // has joined its buffer's list since the last collection
    // NULL until asked for, in a small typed array, whose elements follow this struct.
    ArrayBuffer *buffer;
    struct TypedArray *next_view; // weak
    uint32_t byte_offset, fixed_length;
} TypedArray;

static inline TypedArray *as_typed_array(Value v) { return (TypedArray *)as_cell(v); }
static inline ElementsKind typed_array_kind(const TypedArray *array) {
    return array->object.cell.elements;
}
static inline bool elements_are_typed(ElementsKind kind) { return kind >= ELEMENTS_INT8; }
static inline bool elements_are_bigints(ElementsKind kind) { return kind >= ELEMENTS_BIGINT64; }
static inline bool elements_are_floats(ElementsKind kind) {
    return kind >= ELEMENTS_FLOAT32 && kind <= ELEMENTS_FLOAT16;
}
uint32_t typed_element_shift(ElementsKind kind); // log2 of an element's size
const char *typed_element_class_name(ElementsKind kind);

// The constructor of arrays of that kind. The next id is its prototype.
static inline IntrinsicId typed_element_intrinsic(ElementsKind kind) {
    return INTRINSIC_int8_array + 2 * (kind - ELEMENTS_INT8);
}

// ToBigInt or ToNumber, as the kind needs.
Value typed_element_convert(Context *cx, ElementsKind kind, Value value);
// At an aligned address. The value to store has been converted.
Value typed_element_load(Context *cx, ElementsKind kind, const void *address);
void typed_element_store(ElementsKind kind, void *address, Value value);
// Converts elements between ranges that do not overlap: both of numbers, or both of BigInts.
void typed_elements_copy(ElementsKind to_kind, uint8_t *to, ElementsKind from_kind,
                         const uint8_t *from, uint32_t count);
// Whether converting elements of one kind to the other leaves their bytes as they are.
bool typed_elements_share_bytes(ElementsKind to_kind, ElementsKind from_kind);

// `index` is below the length. The value to store is already a number, or a BigInt.
Value typed_array_load(Context *cx, const TypedArray *array, uint32_t index);
void typed_array_store(TypedArray *array, uint32_t index, Value value);
// TypedArraySetElement: converts any value, then stores it if the index is still valid.
Value typed_array_set_element(Context *cx, TypedArray *array, uint32_t index, Value value);

// A zeroed array with bytes of its own, or a RangeError. `prototype` may be NULL, for the usual.
Value typed_array_new(Context *cx, ElementsKind kind, Object *prototype, double length);
// A view on `buffer`: a DataView if `kind` is ELEMENTS_NONE. A negative `length` tracks the
// buffer's.
TypedArray *typed_array_new_view(Context *cx, ElementsKind kind, Object *prototype,
                                 ArrayBuffer *buffer, uint32_t byte_offset, int32_t length);
ArrayBuffer *typed_array_buffer(Context *cx, TypedArray *array);
bool typed_array_is_shared(const TypedArray *array);

// Works out `data`, `length` and `out_of_bounds` again from the buffer.
void typed_array_update(TypedArray *view);

// The length, without lag.
static inline uint32_t typed_array_length(TypedArray *view) {
    if (unlikely(view->tracks_length))
        typed_array_update(view);
    return view->length;
}
