// named.c: adding, changing and removing named properties.
//
// An object keeps a shared shape when it can. Freezing it, reconfiguring a property or changing
// its prototype replays its fields from another root, which keeps every slot where it is, so
// objects that are treated alike still look alike to caches.
#include "object/named.h"

#include "object/elements.h"

enum { MAX_REPLAYED_FIELDS = 64 };

static Value contents_for(Context *cx, const Object *o, Value value, uint8_t *attributes) {
    if (o->cell.kind != KIND_GLOBAL ||
        *attributes & (PROPERTY_ACCESSOR | FIELD_BINDING | FIELD_DEFERRED))
        return value;
    *attributes |= FIELD_BINDING;
    return from_cell(
        binding_new(cx, value, *attributes & PROPERTY_WRITABLE ? 0 : BINDING_READ_ONLY));
}

void object_extend(Context *cx, Object *o, Shape *next, Value value) {
    if (next->slot_count > next->inline_capacity)
        object_reserve_slots(cx, o, next->slot_count - next->inline_capacity);
    if (!(next->added.hint.seen & value_seen(value)))
        hint_record(cx, &next->added.hint, value, false);
    WRITE(cx, o, *object_slot(next, o, next->added.slot), value);
    object_set_shape(cx, o, next);
}

void object_make_table(Context *cx, Object *o) {
    object_materialize(cx, o);
    object_take_own_shape(cx, o, 1);
}

void object_add(Context *cx, Object *o, Key key, Value value, uint8_t attributes) {
    ASSERT(!key_is_index(key));
    if (unlikely(o->cell.flags & OBJECT_LAZY))
        object_materialize(cx, o);
    Shape *shape = object_shape(cx, o);
    Shape *next = shape_is_own(shape) ? NULL : shape_add_computed_field(cx, shape, key, attributes);
    if (unlikely(!next)) {
        object_take_own_shape(cx, o, 1);
        Value contents = contents_for(cx, o, value, &attributes);
        own_shape_add(cx, o, key, contents, attributes);
        return;
    }
    object_extend(cx, o, next, value);
}

void field_store(Context *cx, Object *o, Field *field, Value value) {
    Shape *shape = object_shape(cx, o);
    Value *slot = object_slot(shape, o, field->slot);
    if (unlikely(field->attributes & FIELD_BINDING)) {
        binding_store(cx, (Binding *)as_cell(*slot), value);
        return;
    }
    if (!hint_admits(&field->hint, value)) {
        // `F.prototype = ...` is part of defining F. Until somebody relies on the first value, the
        // second may as well be taken for the first.
        bool is_defining =
            field->key == ATOM(cx, prototype) && shape_is_own(shape) && !field->hint.watchpoint;
        hint_record(cx, &field->hint, value, !is_defining);
    }
    WRITE(cx, o, *slot, value);
}

// How a replayed shape differs from the one that the object has.
typedef struct {
    Object *prototype;
    uint8_t removed; // from every property but the private ones
    bool forbids_extensions;
    Key changed; // or the hole
    Value changed_contents;
    uint8_t changed_attributes;
} Revision;

static uint8_t revised_attributes(const Revision *revision, const Field *field) {
    if (field->key == revision->changed)
        return revision->changed_attributes;
    return key_is_private(field->key) ? field->attributes : field->attributes & ~revision->removed;
}

// False if the object needs an own shape. If not, the caller stores the changed contents.
// A field that may have been overwritten says so in its new shape too, since compiled code takes
// one that has not been to hold whatever the object was made with.
static bool replay(Context *cx, Object *o, const Revision *revision) {
    Shape *old = object_shape(cx, o);
    if (shape_is_own(old) || old->slot_count > MAX_REPLAYED_FIELDS)
        return false;
    FieldList list;
    field_list_init(&list, old);
    Shape *shape = shape_root(cx, old->object_kind, revision->prototype, old->inline_capacity);
    for (uint32_t i = 0; i < old->slot_count; i++) {
        const Field *field = list.shared[i];
        shape = shape_add_field(cx, shape, field->key, revised_attributes(revision, field));
        bool is_changed = field->key == revision->changed;
        hint_record(cx, &shape->added.hint,
                    is_changed ? revision->changed_contents : *object_slot(old, o, i),
                    is_changed || field->hint.overwritten);
    }
    if (revision->forbids_extensions || !shape_is_extensible(old))
        shape = shape_without_extensions(cx, shape);
    if (shape != old) {
        shape_abandon(cx, old);
        object_set_shape(cx, o, shape);
    }
    return true;
}

// The slot is written last: if making a shape unwinds, the old one must still describe it.
static bool redefine_shared(Context *cx, Object *o, Field *field, Value value, uint8_t attributes) {
    Revision revision = {object_shape(cx, o)->prototype, .changed = field->key,
                         .changed_contents = value, .changed_attributes = attributes};
    if (attributes == field->attributes)
        hint_record(cx, &field->hint, value, true);
    else if (!replay(cx, o, &revision))
        return false;
    WRITE(cx, o, *object_slot(object_shape(cx, o), o, field->slot), value);
    return true;
}

void field_redefine(Context *cx, Object *o, Field *field, Value value, uint8_t attributes) {
    Shape *shape = object_shape(cx, o);
    if (attributes == (field->attributes & PROPERTY_ATTRIBUTES)) {
        if (attributes & PROPERTY_WRITABLE) {
            field_store(cx, o, field, value);
            return;
        }
        if (value == field_load(shape, o, field))
            return;
    }
    Key key = field->key;
    if (!shape_is_own(shape) && redefine_shared(cx, o, field, value, attributes))
        return;
    field = own_shape_find(object_take_own_shape(cx, o, 0), key);
    Value contents = contents_for(cx, o, value, &attributes);
    own_shape_replace(cx, o, field, contents, attributes);
}

void field_remove(Context *cx, Object *o, Key key) {
    own_shape_remove(cx, o, own_shape_find(object_take_own_shape(cx, o, 0), key));
}

static void rebind(Context *cx, Object *o, Field *field, uint8_t attributes) {
    Value value = field_load(object_shape(cx, o), o, field);
    Value contents = contents_for(cx, o, value, &attributes);
    own_shape_replace(cx, o, field, contents, attributes);
}

void global_shadow(Context *cx, Object *global, Key key) {
    Field *field = shape_peek(cx, object_shape(cx, global), key);
    if (field && field->attributes & FIELD_BINDING)
        rebind(cx, global, field, field->attributes & PROPERTY_ATTRIBUTES);
}

// The values stay, and so do their hints: freezing Array.prototype breaks no invariant.
static void restrict_own_fields(Context *cx, Object *o, const Revision *revision) {
    FieldTable *table = object_take_own_shape(cx, o, 0)->table;
    own_shape_begin_change(cx, o)->cell.flags |= SHAPE_NOT_EXTENSIBLE;
    for (Field *field = table->fields; field < table->fields + table->used; field++) {
        if (!field->key)
            continue;
        uint8_t attributes = revised_attributes(revision, field);
        if (field->attributes & FIELD_BINDING &&
            (field->attributes ^ attributes) & PROPERTY_WRITABLE)
            rebind(cx, o, field, attributes & PROPERTY_ATTRIBUTES);
        else
            field->attributes = attributes;
    }
}

void object_restrict(Context *cx, Object *o, uint8_t removed) {
    object_materialize(cx, o);
    elements_prepare_to_restrict(cx, o, removed);
    Shape *shape = object_shape(cx, o);
    Revision revision = {shape->prototype, removed, .forbids_extensions = true};
    if (!removed && !shape_is_own(shape))
        object_set_shape(cx, o, shape_without_extensions(cx, shape));
    else if (!replay(cx, o, &revision))
        restrict_own_fields(cx, o, &revision);
    elements_restrict(cx, o, removed);
}

void object_change_prototype(Context *cx, Object *o, Object *prototype) {
    object_materialize(cx, o);
    if (prototype)
        object_make_prototype(cx, prototype);
    if (replay(cx, o, &(Revision){prototype}))
        return;
    ObjectNotes *notes = shape_notes(object_take_own_shape(cx, o, 0));
    if (notes) {
        watchpoint_fire(cx, notes->no_elements);
        watchpoint_fire(cx, notes->no_return);
    }
    Shape *shape = own_shape_begin_change(cx, o);
    WRITE(cx, shape, shape->prototype, prototype);
}
