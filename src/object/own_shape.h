// own_shape.h: the fields of an object that shares its shape with no other, and what else the
// files of this layer know of shapes.
#pragma once

#include "object/object.h"

// What only prototypes and built-in objects need. A KIND_RECORD.
typedef struct {
    Cell cell;
    Object *object; // with `realm`, for resolving its FIELD_DEFERRED properties
    Context *realm;
    Watchpoint *chain;
    Watchpoint *no_elements; // fires when it gains an element or changes its prototype
    Watchpoint *no_return;   // fires when it gains "return" or changes its prototype

    // See `shape_for_instances`. The counts are int32s, or zero.
    Shape *instances;
    ValueList sizing; // that root and its descendants, while they are SHAPE_SIZING
    Value expected, created;
} ObjectNotes;

// Flags.
enum { NOTES_IMMUTABLE_PROTOTYPE = 1 };

// How often relying on something has been wasted, and how long it has been left alone since.
typedef struct {
    uint8_t changes, refusals;
} Churn;

// KIND_FIELD_TABLE: room for `cell.count` fields, and then a hash index twice that long.
// Field i has slot i, so they are in order of creation. A deleted one has the hole for its key.
typedef struct FieldTable {
    Cell cell;
    uint32_t used, live;
    Churn shape_churn, chain_churn;
    ObjectNotes *notes; // or NULL
    Field fields[];
} FieldTable;

// Names are unique cells that never move, so the address will do.
static inline uint32_t address_hash(uint64_t address) {
    return (uint32_t)(address * 0x9e3779b97f4a7c15ULL >> 32);
}

// Each entry is a slot plus one, or zero.
static inline uint32_t *table_index(FieldTable *table) {
    return (uint32_t *)&table->fields[table->cell.count];
}

static inline Field *own_shape_find(const Shape *shape, Key key) {
    FieldTable *table = shape->table;
    if (unlikely(!table))
        return NULL; // retired
    uint32_t *index = table_index(table), mask = 2 * table->cell.count - 1;
    for (uint32_t i = address_hash(key) & mask; index[i]; i = (i + 1) & mask)
        if (table->fields[index[i] - 1].key == key)
            return &table->fields[index[i] - 1];
    return NULL;
}

Shape *shape_allocate(Context *cx, CellKind kind, Object *prototype, uint32_t inline_capacity);
void shape_table_create(Runtime *runtime);
void shape_table_destroy(Runtime *runtime);
void shape_mark_unstable(Context *cx, Shape *shape);
// Tells the compiler that an object is taking its values away from this shared shape.
void shape_abandon(Context *cx, Shape *shape);
// As `shape_add_field`, for a name that may well be data: it makes long chains less readily.
Shape *shape_add_computed_field(Context *cx, Shape *shape, Key key, uint8_t attributes);
Shape *shape_without_extensions(Context *cx, Shape *shape);
// As `shape_find`, but leaves a FIELD_DEFERRED property as it is.
Field *shape_peek(Context *cx, Shape *shape, Key key);

// A transition that adds the key is the quickest proof.
static inline bool shape_lacks(Context *cx, Shape *shape, Key key) {
    return (shape->first_child && shape->first_child->added.key == key) ||
           !shape_peek(cx, shape, key);
}

// Shared shapes have at most this many fields.
enum { MAX_SHARED_FIELDS = 1000 };
// Every field by slot, the deleted ones of an own shape included.
typedef struct {
    Shape *shape;
    Field *shared[MAX_SHARED_FIELDS];
} FieldList;

void field_list_init(FieldList *list, Shape *shape);
static inline Field *field_list_at(const FieldList *list, uint32_t slot) {
    return shape_is_own(list->shape) ? &list->shape->table->fields[slot] : list->shared[slot];
}

// Gives the object an own shape, with room for `spare` more fields if it had none.
Shape *object_take_own_shape(Context *cx, Object *o, uint32_t spare);
Object *object_new_key_set(Context *cx); // an empty dictionary, which makes no shared shapes
ObjectNotes *object_notes(Context *cx, Object *o); // made if need be
static inline ObjectNotes *shape_notes(const Shape *shape) {
    return shape_is_own(shape) ? shape->table->notes : NULL;
}

// Call before any structural change to an own shape. Returns the shape to change.
Shape *own_shape_begin_change(Context *cx, Object *o);
// These store the slot's contents too.
void own_shape_add(Context *cx, Object *o, Key key, Value contents, uint8_t attributes);
void own_shape_replace(Context *cx, Object *o, Field *field, Value contents, uint8_t attributes);
void own_shape_remove(Context *cx, Object *o, Field *field);
void own_shape_resolve(Context *cx, Shape *shape, Field *field); // of FIELD_DEFERRED
