// ordinary.c: the internal methods of ordinary objects and of arrays.
//
// Get, Set and HasProperty walk the prototype chain in a loop, and hand over to the first exotic
// object on it.                     #sec-ordinary-object-internal-methods-and-internal-slots
#include "object/access.h"
#include "object/descriptor.h"
#include "object/elements.h"
#include "object/enumerate.h"
#include "object/named.h"
#include "object/operations.h"

// An own property, as it is stored.
typedef struct {
    Value contents; // a value or an Accessor; the hole if there is no such property
    uint8_t attributes;
    Field *field; // NULL for an element or an array's length
} Property;

static bool is_array_length(Context *cx, const Object *o, Key key) {
    return o->cell.kind == KIND_ARRAY && key == ATOM(cx, length);
}

static ALWAYS_INLINE Property find_stored(Context *cx, Object *o, Key key) {
    Property found = {0};
    if (key_is_index(key)) {
        found.contents = elements_find(o, key_index(key), &found.attributes);
    } else if (is_array_length(cx, o, key)) {
        found.contents = from_int64(((Array *)o)->elements.length);
        found.attributes = o->cell.flags & OBJECT_LENGTH_READ_ONLY ? 0 : PROPERTY_WRITABLE;
    } else if ((found.field = object_find_field(cx, o, key))) {
        found.contents = field_load(object_shape(cx, o), o, found.field);
        found.attributes = found.field->attributes & PROPERTY_ATTRIBUTES;
    }
    return found;
}

static Accessor *accessor_of(const Property *property) {
    return (Accessor *)as_cell(property->contents);
}

static Descriptor describe(const Property *property) {
    if (!(property->attributes & PROPERTY_ACCESSOR))
        return data_descriptor(property->contents, property->attributes);
    return (Descriptor){.getter = accessor_of(property)->getter,
                        .setter = accessor_of(property)->setter,
                        .attributes = property->attributes & ~PROPERTY_ACCESSOR,
                        .specified = PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE};
}

static Property as_stored(Context *cx, const Descriptor *complete) {
    if (!descriptor_is_accessor(complete))
        return (Property){complete->value, complete->attributes};
    return (Property){accessor_new(cx, complete->getter, complete->setter),
                      complete->attributes | PROPERTY_ACCESSOR};
}

// O.[[GetOwnProperty]], whatever the class. `contents` may be VALUE_EXCEPTION.
static ALWAYS_INLINE Property find_own(Context *cx, Object *o, Key key) {
    if (likely(!exotic_methods[o->cell.kind]))
        return find_stored(cx, o, key);
    Descriptor d;
    Value found = object_get_own(cx, o, key, &d);
    if (is_exception(found))
        return (Property){VALUE_EXCEPTION};
    return as_boolean(found) ? as_stored(cx, &d) : (Property){0};
}

// Where the search for a key goes on from this object, or NULL.
static Object *next_to_search(Context *cx, const Object *o, Key key, uint32_t *links) {
    note_link(cx, links);
    return key_is_private(key) ? NULL : object_shape(cx, o)->prototype;
}

Value ordinary_prevent_extensions(Context *cx, Object *o) {
    if (shape_is_extensible(object_shape(cx, o)))
        object_restrict(cx, o, 0);
    return VALUE_TRUE;
}

Value ordinary_get_own(Context *cx, Object *o, Key key, Descriptor *found) {
    Property property = find_stored(cx, o, key);
    if (!property.contents)
        return VALUE_FALSE;
    *found = describe(&property);
    return VALUE_TRUE;
}

// Defining.

// False if the object takes no such property.
static bool add_own(Context *cx, Object *o, Key key, Value contents, uint8_t attributes) {
    if (!shape_is_extensible(object_shape(cx, o)) && !key_is_private(key))
        return false;
    if (!key_is_index(key)) {
        object_add(cx, o, key, contents, attributes);
        return true;
    }
    if (o->cell.flags & OBJECT_LENGTH_READ_ONLY && key_index(key) >= ((Array *)o)->elements.length)
        return false;
    elements_add(cx, o, key_index(key), contents, attributes);
    return true;
}

// ArraySetLength ( A, Desc )                                 #sec-arraysetlength
static Value define_array_length(Context *cx, Object *o, Descriptor change) {
    uint32_t length = ((Array *)o)->elements.length;
    if (change.value) {
        length = as_int32(TRY(to_int32(cx, change.value)));        // 3
        if (length != as_number(TRY(to_number(cx, change.value)))) // 4-5
            return throw_range_error(cx, "Invalid array length");
        change.value = from_int64(length);
    }
    Property property = find_stored(cx, o, ATOM(cx, length));
    Descriptor current = describe(&property);
    if (!descriptor_is_compatible(cx, &change, &current))
        return VALUE_FALSE;
    if (!(current.attributes & PROPERTY_WRITABLE))
        return VALUE_TRUE;
    bool reached = array_set_length(cx, (Array *)o, length);
    if (descriptor_denies(&change, PROPERTY_WRITABLE)) {
        elements_make_sparse(cx, o);
        o->cell.flags |= OBJECT_LENGTH_READ_ONLY;
    }
    return from_boolean(reached);
}

Value ordinary_define_own(Context *cx, Object *o, Key key, const Descriptor *descriptor) {
    if (is_array_length(cx, o, key))
        return define_array_length(cx, o, *descriptor);
    Property old = find_stored(cx, o, key);
    if (!old.contents) {
        Descriptor complete = descriptor_merge(descriptor, NULL);
        Property added = as_stored(cx, &complete);
        return from_boolean(add_own(cx, o, key, added.contents, added.attributes));
    }
    Descriptor current = describe(&old);
    if (!descriptor_is_compatible(cx, descriptor, &current))
        return VALUE_FALSE;
    // Nothing about such a property can change, though an equal value may have other bits.
    if (!(old.attributes & PROPERTY_HIDDEN))
        return VALUE_TRUE;
    Descriptor complete = descriptor_merge(descriptor, &current);
    Property changed = as_stored(cx, &complete);
    if (old.field)
        field_redefine(cx, o, old.field, changed.contents, changed.attributes);
    else
        elements_replace(cx, o, key_index(key), changed.contents, changed.attributes);
    return VALUE_TRUE;
}

// Along the chain.

Value ordinary_has(Context *cx, Object *o, Key key) {
    for (uint32_t links = 0; !TRY(find_own(cx, o, key).contents);) {
        o = next_to_search(cx, o, key, &links);
        if (!o)
            return VALUE_FALSE;
        if (exotic_methods[o->cell.kind] && exotic_methods[o->cell.kind]->has) {
            TRY(check_stack(cx));
            return object_has(cx, o, key);
        }
    }
    return VALUE_TRUE;
}

Value ordinary_get(Context *cx, Object *o, Key key, Value receiver) {
    for (uint32_t links = 0;;) {
        Property property = find_own(cx, o, key);
        if (property.contents) {
            if (likely(!(property.attributes & PROPERTY_ACCESSOR)))
                return property.contents;
            Value getter = accessor_of(&property)->getter;
            return is_undefined(getter) ? getter : call(cx, getter, receiver, 0, NULL);
        }
        o = next_to_search(cx, o, key, &links);
        if (!o)
            return VALUE_UNDEFINED;
        if (exotic_methods[o->cell.kind] && exotic_methods[o->cell.kind]->get) {
            TRY(check_stack(cx));
            return object_get(cx, o, key, receiver);
        }
    }
}

// Steps 2.b to 2.e of OrdinarySetWithOwnDescriptor.          #sec-ordinarysetwithowndescriptor
static Value set_on_receiver(Context *cx, Value receiver, Key key, Value value) {
    if (!is_object(receiver))
        return VALUE_FALSE;
    Descriptor existing;
    if (!as_boolean(TRY(object_get_own(cx, as_object(receiver), key, &existing))))
        return create_data_property(cx, as_object(receiver), key, value);
    if (!(existing.attributes & PROPERTY_WRITABLE))
        return VALUE_FALSE;
    return object_define_own(cx, as_object(receiver), key, &(Descriptor){.value = value});
}

// Of a writable data property that an ordinary object has.
static Value overwrite(Context *cx, Object *o, Key key, const Property *property, Value value) {
    if (property->field)
        field_store(cx, o, property->field, value);
    else if (key_is_index(key))
        elements_replace(cx, o, key_index(key), value, property->attributes);
    else
        return define_array_length(cx, o, (Descriptor){.value = value});
    return VALUE_TRUE;
}

Value ordinary_set(Context *cx, Object *o, Key key, Value value, Value receiver) {
    // Then the first look at the receiver's own properties can stand for the second.
    bool is_direct = receiver == from_cell(o) && !exotic_methods[o->cell.kind];
    uint32_t links = 0;
    for (Object *holder = o; holder;) {
        Property property = find_own(cx, holder, key);
        if (TRY(property.contents)) {
            if (property.attributes & PROPERTY_ACCESSOR) {
                Value setter = accessor_of(&property)->setter;
                if (is_undefined(setter))
                    return VALUE_FALSE;
                TRY(CALL(cx, setter, receiver, value));
                return VALUE_TRUE;
            }
            if (!(property.attributes & PROPERTY_WRITABLE))
                return VALUE_FALSE;
            if (is_direct && holder == o)
                return overwrite(cx, o, key, &property, value);
            break;
        }
        holder = next_to_search(cx, holder, key, &links);
        if (holder && exotic_methods[holder->cell.kind] && exotic_methods[holder->cell.kind]->set) {
            TRY(check_stack(cx));
            return object_set(cx, holder, key, value, receiver);
        }
    }
    if (is_direct)
        return from_boolean(add_own(cx, o, key, value, PROPERTY_DEFAULT));
    return set_on_receiver(cx, receiver, key, value);
}

Value ordinary_delete(Context *cx, Object *o, Key key) {
    Property property = find_stored(cx, o, key);
    if (!property.contents)
        return VALUE_TRUE;
    if (!(property.attributes & PROPERTY_CONFIGURABLE))
        return VALUE_FALSE;
    if (property.field)
        field_remove(cx, o, key);
    else
        elements_remove(cx, o, key_index(key));
    return VALUE_TRUE;
}

static void list_names(Context *cx, const FieldList *list, CellKind kind, ValueList *keys) {
    for (uint32_t i = 0; i < list->shape->slot_count; i++) {
        Key key = field_list_at(list, i)->key;
        if (key && as_cell(key)->kind == kind && !key_is_private(key))
            value_list_push(cx, NULL, keys, key);
    }
}

void ordinary_named_keys(Context *cx, Object *o, ValueList *keys) {
    object_materialize(cx, o);
    if (o->cell.kind == KIND_ARRAY || o->cell.kind == KIND_STRING_OBJECT)
        value_list_push(cx, NULL, keys, ATOM(cx, length));
    FieldList list;
    field_list_init(&list, object_shape(cx, o));
    list_names(cx, &list, KIND_STRING, keys);
    list_names(cx, &list, KIND_SYMBOL, keys);
}

Value ordinary_own_keys(Context *cx, Object *o, ValueList *keys) {
    object_materialize(cx, o);
    elements_list_keys(cx, o, keys);
    ordinary_named_keys(cx, o, keys);
    return VALUE_UNDEFINED;
}
