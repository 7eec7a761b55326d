// elements.h: an object's indexed properties, whichever way they are stored.
#pragma once

#include "object/object.h"

static inline bool elements_are_dense(ElementsKind kind) {
    return kind >= ELEMENTS_INT32 && kind <= ELEMENTS_OBJECT;
}
static inline bool elements_are_packed(ElementsKind kind) {
    return kind == ELEMENTS_INT32 || kind == ELEMENTS_ANY || kind == ELEMENTS_DOUBLE;
}
static inline bool elements_are_double(ElementsKind kind) {
    return kind == ELEMENTS_DOUBLE || kind == ELEMENTS_DOUBLE_HOLEY;
}

static inline bool object_has_array_layout(const Object *o) {
    return o->cell.kind == KIND_ARRAY || o->cell.kind == KIND_ARGUMENTS;
}

// NULL for an object that has never had any.
static inline Elements *object_elements(Object *o) {
    if (object_has_array_layout(o))
        return &((Array *)o)->elements;
    return o->slots ? &o->slots->elements : NULL;
}

// The hole, unless the object has this element and its elements are dense.
static inline Value elements_get_dense(Object *o, uint32_t index) {
    if (!elements_are_dense(o->cell.elements))
        return VALUE_HOLE;
    const Elements *elements =
        o->cell.elements == ELEMENTS_OBJECT ? &o->slots->elements : &((Array *)o)->elements;
    if (index >= elements->length)
        return VALUE_HOLE;
    Value item = elements->data[index];
    if (!elements_are_double(o->cell.elements))
        return item;
    return item == DOUBLE_HOLE_BITS ? VALUE_HOLE : from_double(double_from_bits(item));
}

// Stores below the capacity of dense elements, generalizing their kind to suit the value.
void elements_set_dense(Context *cx, Object *o, uint32_t index, Value value);

// The functions below work on elements of any kind, and on the ordinary elements of an exotic
// object. They check no attributes. With PROPERTY_ACCESSOR, the value is an Accessor.

// Returns the hole if there is no such element.
Value elements_find(Object *o, uint32_t index, uint8_t *attributes);
// An array's length follows.
void elements_add(Context *cx, Object *o, uint32_t index, Value value, uint8_t attributes);
void elements_replace(Context *cx, Object *o, uint32_t index, Value value, uint8_t attributes);
void elements_remove(Context *cx, Object *o, uint32_t index);
void elements_list_keys(Context *cx, Object *o, ValueList *keys); // in ascending order

void elements_make_sparse(Context *cx, Object *o);
// Takes these attributes from every element, and leaves a kind that cannot grow unnoticed. The
// first step makes all the allocations and changes nothing that shows; the second must follow it.
void elements_prepare_to_restrict(Context *cx, Object *o, uint8_t removed);
void elements_restrict(Context *cx, Object *o, uint8_t removed);

// Whether the object is sure to have no indexed property.
bool elements_are_empty(Object *o);
// Whether some prototype may have an indexed property, or intercept one.
bool prototypes_have_elements(Context *cx, Object *first);

// A quick test, which may say no when the answer is yes.
static inline bool prototype_has_no_elements(const Context *cx, const Object *prototype) {
    return (prototype == cx->intrinsics[INTRINSIC_array_prototype] ||
            prototype == cx->intrinsics[INTRINSIC_object_prototype]) &&
           invariant_holds(cx, INVARIANT_NO_INHERITED_ELEMENTS);
}

static inline bool object_inherits_elements(Context *cx, Object *o) {
    Object *prototype = object_shape(cx, o)->prototype;
    return !prototype_has_no_elements(cx, prototype) && prototypes_have_elements(cx, prototype);
}

// An empty array with room for `capacity` elements, or a RangeError.
Value array_new_of_kind(Context *cx, ElementsKind kind, uint32_t capacity);

// A packed array of ELEMENTS_ANY.
Value array_of_any(Context *cx, const Value *values, uint32_t count);

// For a writable length. False if a non-configurable element kept the array longer.
bool array_set_length(Context *cx, Array *array, uint32_t length);
