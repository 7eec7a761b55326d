// object.h: objects, their elements, and the specification's internal methods.
#pragma once

#include "object/shape.h"

// Where an object's indexed properties are: one byte in its header picks the way to reach them.
// An array's kind only generalizes: packed to holey, int32 to double to any.
typedef enum {
    ELEMENTS_NONE,
    // Of an Array. A holey kind is its packed kind plus one.
    ELEMENTS_INT32, // boxed, so that becoming ANY moves nothing
    ELEMENTS_INT32_HOLEY,
    ELEMENTS_ANY,
    ELEMENTS_ANY_HOLEY,
    ELEMENTS_FROZEN,    // as ANY_HOLEY, but read-only
    ELEMENTS_ARGUMENTS, // of KIND_ARGUMENTS, laid out as an Array with ANY_HOLEY
    ELEMENTS_DOUBLE,    // unboxed
    ELEMENTS_DOUBLE_HOLEY,
    // Of any other ordinary object: holey Values, in its Slots.
    ELEMENTS_OBJECT,
    // A hash table with attributes. A non-extensible object's elements are none, frozen or sparse,
    // and an array with a read-only length has frozen or sparse ones.
    ELEMENTS_SPARSE,
    ELEMENTS_EXOTIC, // its class decides
    // Of a TypedArray.
    ELEMENTS_INT8,
    ELEMENTS_UINT8,
    ELEMENTS_UINT8_CLAMPED,
    ELEMENTS_INT16,
    ELEMENTS_UINT16,
    ELEMENTS_TYPED_INT32,
    ELEMENTS_UINT32,
    ELEMENTS_FLOAT32,
    ELEMENTS_FLOAT64,
    ELEMENTS_FLOAT16,
    ELEMENTS_BIGINT64,
    ELEMENTS_BIGUINT64,
    ELEMENTS_KIND_COUNT
} ElementsKind;

#define DOUBLE_HOLE_BITS 0xfff7fffffff7ffffULL // a signalling NaN, which no operation produces

// `data` points into a KIND_VALUES cell (KIND_BYTES for doubles), or is NULL with no capacity. The
// word before it is that cell's header or, after a shift, an int32: the items skipped. Items from
// `length` to `capacity` are holes, and a dense length never exceeds the capacity, nor that
// MAX_DENSE_LENGTH. With ELEMENTS_SPARSE, `data` points just inside the table.
typedef struct {
    Value *data;
    uint32_t length, capacity;
} Elements;

enum { MAX_DENSE_LENGTH = 1 << 28 };

// KIND_SLOTS: the `cell.count` named slots that are not inline. The count depends only on how many
// are in use (`slots_capacity_for`), so a cached transition knows whether it must grow them.
typedef struct Slots {
    Cell cell;
    Elements elements;
    Value values[];
} Slots;

static inline uint32_t slots_capacity_for(uint32_t used) {
    // 5, 13, 29, ...: with the header, a power of two.
    return used == 0 ? 0 : (2U << (31 - __builtin_clz(MAX(used, 2) + 2))) - 3;
}

// Flags.
enum {
    OBJECT_PROTOTYPE = 1,   // some object inherits from it, so it has an own shape
    OBJECT_CONSTRUCTOR = 2, // has [[Construct]]
    // A function whose `length`, `name` and `prototype` are made when one of them is looked up,
    // its keys are listed, or it is changed other than by a cached store.
    OBJECT_LAZY = 4,
    OBJECT_LENGTH_READ_ONLY = 8,
    OBJECT_HTML_DDA = 16, // Annex B's document.all; the compilers are off once one exists
    OBJECT_SHIFTED = 32,  // an array whose elements may not begin at the start of their cell
};

// A KIND_OBJECT's inline slots follow. Other classes begin with this, and go on with their state.
struct Object {
    Cell cell;
    Slots *slots; // or NULL
};

typedef struct Array {
    Object object;
    Elements elements;
} Array;

// What an iterator over an array or a collection gives.
typedef enum { ITERATE_KEYS, ITERATE_VALUES, ITERATE_ENTRIES } IterationKind;

// Boolean, Number, String, Symbol and BigInt objects, and Date.
typedef struct {
    Object object;
    Value value;
} Wrapper;

// A KIND_RECORD. Each half is a function or undefined.
typedef struct Accessor {
    Cell cell;
    Value getter, setter;
} Accessor;

static inline Object *as_object(Value v) { return (Object *)as_cell(v); }
static inline Array *as_array(Value v) { return (Array *)as_cell(v); }
static inline Shape *object_shape(const Context *cx, const Object *o) {
    return cx->runtime->shapes[o->cell.shape];
}
static inline Value *object_inline_slots(Object *o) { return (Value *)(o + 1); }

static inline Value *object_slot(const Shape *shape, Object *o, uint32_t slot) {
    return slot < shape->inline_capacity ? &object_inline_slots(o)[slot]
                                         : &o->slots->values[slot - shape->inline_capacity];
}

// The caller fills the shape's slots, after `object_reserve_slots` if they are not all inline.
static ALWAYS_INLINE Object *object_allocate(Context *cx, const Shape *shape, size_t class_size) {
    Object *o = heap_allocate(heap_of(cx), shape->object_kind,
                              class_size + shape->inline_capacity * sizeof(Value));
    o->cell.shape = shape->id;
    return o;
}

// Makes room for `used` out-of-line slots.
void object_reserve_slots(Context *cx, Object *o, uint32_t used);

// Gives an object a shape that describes its slots. The shape it leaves is already unstable.
static inline void object_set_shape(Context *cx, Object *o, const Shape *shape) {
    o->cell.shape = shape->id;
    heap_barrier(heap_of(cx), o, o, from_cell(shape));
}

// Call before another object inherits from it. `shape_root` does.
void object_make_prototype(Context *cx, Object *o);
// Ends OBJECT_LAZY, if the object has it.
void object_materialize(Context *cx, Object *o);

Object *object_new(Context *cx);                                   // {}
Object *object_new_with_prototype(Context *cx, Object *prototype); // which may be NULL
// The same, for a constructor that is expected to add so many properties.
Object *object_new_instance(Context *cx, Object *prototype, uint32_t expected);
void *object_new_of_kind(Context *cx, CellKind kind, Object *prototype, size_t size);
Array *array_new(Context *cx, uint32_t capacity);                           // empty
Array *array_from_values(Context *cx, const Value *values, uint32_t count); // holes allowed
Value array_with_length(Context *cx, double length);                        // ArrayCreate
Value array_append(Context *cx, Array *array,
                   Value value); // of an array that no script has altered
// Moves a dense array to a kind at least as general as both its own and `kind`.
void array_generalize(Context *cx, Array *array, ElementsKind kind);
// Gives a dense array room for `capacity` elements and some to spare; false if there is none.
bool array_reserve(Context *cx, Array *array, uint32_t capacity);

// A property descriptor. A missing value, getter or setter is the hole.
typedef struct {
    Value value, getter, setter;
    // These fill a word: gcc copies a padded struct in pieces that defeat store forwarding.
    uint32_t attributes; // PROPERTY_WRITABLE, _ENUMERABLE and _CONFIGURABLE
    uint32_t specified;  // which of those three are given
} Descriptor;

static inline Descriptor data_descriptor(Value value, uint8_t attributes) {
    return (Descriptor){.value = value, .attributes = attributes, .specified = PROPERTY_DEFAULT};
}
static inline bool descriptor_is_accessor(const Descriptor *d) { return d->getter || d->setter; }

// The internal methods. Each may return VALUE_EXCEPTION; those that answer yes or no return
// VALUE_TRUE or VALUE_FALSE.
Value object_get_prototype(Context *cx, Object *o);
Value object_set_prototype(Context *cx, Object *o, Value prototype);
Value object_is_extensible(Context *cx, Object *o);
Value object_prevent_extensions(Context *cx, Object *o);
Value object_get_own(Context *cx, Object *o, Key key, Descriptor *found);
Value object_define_own(Context *cx, Object *o, Key key, const Descriptor *descriptor);
Value object_has(Context *cx, Object *o, Key key);
Value object_get(Context *cx, Object *o, Key key, Value receiver);
Value object_set(Context *cx, Object *o, Key key, Value value, Value receiver);
Value object_delete(Context *cx, Object *o, Key key);
Value object_own_keys(Context *cx, Object *o, ValueList *keys); // appends Keys

// An exotic class's own internal methods; NULL stands for the ordinary one. A class's table is
// `const ExoticMethods <class>_methods`, listed by kind in exotic.c.
typedef struct {
    Value (*get_prototype)(Context *, Object *);
    Value (*set_prototype)(Context *, Object *, Value);
    Value (*is_extensible)(Context *, Object *);
    Value (*prevent_extensions)(Context *, Object *);
    Value (*get_own)(Context *, Object *, Key, Descriptor *);
    Value (*define_own)(Context *, Object *, Key, const Descriptor *);
    Value (*has)(Context *, Object *, Key);
    Value (*get)(Context *, Object *, Key, Value receiver);
    Value (*set)(Context *, Object *, Key, Value value, Value receiver);
    Value (*delete_own)(Context *, Object *, Key);
    Value (*own_keys)(Context *, Object *, ValueList *);
} ExoticMethods;

extern const ExoticMethods typed_array_methods, module_namespace_methods, mapped_arguments_methods,
    string_object_methods, proxy_methods;
extern const ExoticMethods *const exotic_methods[KIND_COUNT];

Value ordinary_prevent_extensions(Context *cx, Object *o);
Value ordinary_get_own(Context *cx, Object *o, Key key, Descriptor *found);
Value ordinary_define_own(Context *cx, Object *o, Key key, const Descriptor *descriptor);
Value ordinary_has(Context *cx, Object *o, Key key);
Value ordinary_get(Context *cx, Object *o, Key key, Value receiver);
Value ordinary_set(Context *cx, Object *o, Key key, Value value, Value receiver);
Value ordinary_delete(Context *cx, Object *o, Key key);
Value ordinary_own_keys(Context *cx, Object *o, ValueList *keys);

// Quick ways to [[Get]] and [[Set]] a public name, for an object that has an own shape. The second
// does nothing and returns false, unless it can overwrite or add a plain property.
Value table_get(Context *cx, Object *o, Key key);
bool table_try_set(Context *cx, Object *o, Key key, Value value);

// Adds a named property that the object lacks, whether or not it is extensible. Cannot fail.
// A KIND_GLOBAL puts a data property in a new Binding, unless `attributes` says that it is one.
void object_add(Context *cx, Object *o, Key key, Value value, uint8_t attributes);
// The same, given the transition from the object's shared shape. A lazy function stays lazy.
void object_extend(Context *cx, Object *o, Shape *next, Value value);
// Gives the object an own shape, which suits it to many names.
void object_make_table(Context *cx, Object *o);

// Sends the caches that hold a global property's Binding to the slow path.
void global_shadow(Context *cx, Object *global, Key key);

Value accessor_new(Context *cx, Value getter, Value setter);
