// access.h: how a named property is reached from every object of one shape.
// Inline caches and the optimizing compiler both work from these plans.
#pragma once

#include "object/object.h"

typedef enum {
    ACCESS_GENERIC,  // cannot be cached
    ACCESS_DATA,     // the slot of `field`
    ACCESS_ACCESSOR, // that slot holds the Accessor
    ACCESS_MISSING,
    ACCESS_ADD, // a store that moves the object to `next`, whose `added` is `field`
    ACCESS_ARRAY_LENGTH,
    ACCESS_STRING_LENGTH,
} AccessKind;

typedef struct {
    AccessKind kind;
    Field *field;
    Object *holder; // the prototype that has the property, or NULL for the receiver itself
    Shape *next;
    Watchpoint *chain; // must hold, if the plan looked past the receiver
    bool is_inline;    // else `index` is into the holder's Slots
    uint32_t index;
} AccessPlan;

// `shape_id` may be a primitive's. These run no JavaScript, and observe the shape. A plan to store
// is ACCESS_DATA only for a writable property of the receiver. A private key is found only there.
AccessPlan access_plan_get(Context *cx, uint32_t shape_id, Key key);
AccessPlan access_plan_set(Context *cx, uint32_t shape_id, Key key);
// As a literal or a class field defines a property: ACCESS_ADD, ACCESS_GENERIC, or ACCESS_DATA for
// a public property that has the default attributes already.
AccessPlan access_plan_define(Context *cx, uint32_t shape_id, Key key);

Object *primitive_prototype(Context *cx, ShapeId id);

// SHAPE_ID_NONE for null and undefined.
static inline uint32_t value_shape_id(Value v) {
    return is_cell(v)      ? as_cell(v)->shape
           : is_number(v)  ? SHAPE_ID_NUMBER
           : is_boolean(v) ? SHAPE_ID_BOOLEAN
                           : SHAPE_ID_NONE;
}

// For each step up a prototype chain, which a script can make long and then have a built-in walk
// once for every item of a list. `links` starts at zero.
static inline void note_link(Context *cx, uint32_t *links) {
    enum { LINKS_BETWEEN_NOTES = 32 };
    if (unlikely(++*links % LINKS_BETWEEN_NOTES == 0))
        note_work(cx, LINKS_BETWEEN_NOTES * sizeof(Object));
}
