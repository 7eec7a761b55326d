// object.c: the Object constructor and its functions.                      #sec-object-constructor
#include "builtins/object.h"

#include "builtins/builtin.h"
#include "interp/cache.h"
#include "object/descriptor.h"
#include "object/elements.h"
#include "object/enumerate.h"

// Object ( [ value ] )                                       #sec-object-value
static Value object_constructor(Context *cx, Value self, const Args *args) {
    if (!is_undefined(args->new_target) && args->new_target != from_cell(args->callee)) // 1
        return create_from_constructor(cx, args->new_target, INTRINSIC_object_prototype,
                                       KIND_OBJECT, sizeof(Object));
    return is_nullish(arg(args, 0)) ? from_cell(object_new(cx))
                                    : to_object(cx, arg(args, 0)); // 2-3
}

// Object.assign ( target, ...sources )                       #sec-object.assign
static Value object_assign(Context *cx, Value self, const Args *args) {
    Value target = TRY(to_object(cx, arg(args, 0)));
    PropertyWalk walk = {cache_set, as_object(target), .includes_symbols = true,
                         .runs_scripts = true};
    for (uint32_t i = 1; i < args->count; i++) {
        if (i > 1) // a large source can be given many times, and need not allocate
            TRY(check_stack(cx));
        if (!is_nullish(args->values[i]))
            TRY(walk_enumerable_properties(cx, as_object(to_object(cx, args->values[i])), &walk));
    }
    return target;
}

// A KIND_RECORD: a property that is yet to be defined.
typedef struct {
    Cell cell;
    Value value, getter, setter;
    Value attributes, specified; // int32s
} SavedDescriptor;

// Appends the key, as a value, and its descriptor to an array that no script sees.
static Value save_descriptor(Context *cx, Object *list, Key key, Value object) {
    Descriptor d;
    TRY(descriptor_from_object(cx, object, &d));
    SavedDescriptor *saved = RECORD_NEW(cx, SavedDescriptor);
    *saved = (SavedDescriptor){saved->cell,
                               d.value,
                               d.getter,
                               d.setter,
                               from_int32(d.attributes),
                               from_int32(d.specified)};
    TRY(array_append(cx, (Array *)list, key_to_value(cx, key)));
    return array_append(cx, (Array *)list, from_cell(saved));
}

// ObjectDefineProperties ( O, Properties )                   #sec-objectdefineproperties
static Value define_properties(Context *cx, Object *o, Value properties) {
    Object *source = as_object(TRY(to_object(cx, properties)));
    Array *list = array_new(cx, 0);
    PropertyWalk walk = {save_descriptor, &list->object, .includes_symbols = true,
                         .runs_scripts = true};
    TRY(walk_enumerable_properties(cx, source, &walk));
    for (uint32_t i = 0; i < list->elements.length; i += 2) {
        const SavedDescriptor *saved = (SavedDescriptor *)as_cell(list->elements.data[i + 1]);
        Descriptor d = {saved->value, saved->getter, saved->setter, as_int32(saved->attributes),
                        as_int32(saved->specified)};
        TRY(define_property_or_throw(cx, o, to_key(cx, list->elements.data[i]), &d));
    }
    return from_cell(o);
}

// Object.create ( O, Properties )                            #sec-object.create
static Value object_create(Context *cx, Value self, const Args *args) {
    Value prototype = TRY(require_prototype(cx, arg(args, 0)));
    Object *o = object_new_with_prototype(cx, is_null(prototype) ? NULL : as_object(prototype));
    return is_undefined(arg(args, 1)) ? from_cell(o) : define_properties(cx, o, arg(args, 1));
}

// Object.defineProperties ( O, Properties )                  #sec-object.defineproperties
static Value object_define_properties(Context *cx, Value self, const Args *args) {
    if (!is_object(arg(args, 0)))
        return throw_type_error(cx, "Object.defineProperties called on non-object");
    return define_properties(cx, as_object(arg(args, 0)), arg(args, 1));
}

// Object.defineProperty ( O, P, Attributes )                 #sec-object.defineproperty
static Value object_define_property(Context *cx, Value self, const Args *args) {
    if (!is_object(arg(args, 0))) // 1
        return throw_type_error(cx, "Object.defineProperty called on non-object");
    Key key = TRY(to_key(cx, arg(args, 1))); // 2
    Descriptor d;
    TRY(descriptor_from_object(cx, arg(args, 2), &d));                   // 3
    TRY(define_property_or_throw(cx, as_object(arg(args, 0)), key, &d)); // 4
    return arg(args, 0);
}

// The keys, as strings and symbols, of one kind.
static Value keys_to_array(Context *cx, const ValueList *keys, bool symbols) {
    Array *array = array_new(cx, symbols ? 0 : value_list_count(keys));
    for (uint32_t i = 0; i < value_list_count(keys); i++)
        if (is_symbol(value_list_items(keys)[i]) == symbols)
            TRY(array_append(cx, array, key_to_value(cx, value_list_items(keys)[i])));
    return from_cell(array);
}

// Object.keys ( O )                                          #sec-object.keys
static Value object_keys(Context *cx, Value self, const Args *args) {
    Object *o = as_object(TRY(to_object(cx, arg(args, 0))));
    const Enumeration *listed = object_enumeration(cx, o);
    if (listed)
        return array_of_any(cx, listed->keys->items, listed->keys->cell.count);
    ValueList keys = {0};
    TRY(enumerable_own_keys(cx, o, &keys));
    return keys_to_array(cx, &keys, false);
}

static Value append_value(Context *cx, Object *array, Key key, Value value) {
    return array_append(cx, (Array *)array, value);
}

static Value append_entry(Context *cx, Object *array, Key key, Value value) {
    const Value entry[] = {key_to_value(cx, key), value};
    return array_append(cx, (Array *)array, TRY(array_of_any(cx, entry, 2)));
}

// EnumerableOwnProperties ( O, kind )                        #sec-enumerableownproperties
static Value collect(Context *cx, Value object, PropertyVisitor append) {
    Object *o = as_object(TRY(to_object(cx, object)));
    const Enumeration *listed = object_enumeration(cx, o);
    Array *array = array_new(cx, listed ? listed->keys->cell.count : 0);
    TRY(walk_enumerable_properties(cx, o, &(PropertyWalk){append, &array->object}));
    return from_cell(array);
}

static Value object_values(Context *cx, Value self, const Args *args) {
    return collect(cx, arg(args, 0), append_value);
}

static Value object_entries(Context *cx, Value self, const Args *args) {
    return collect(cx, arg(args, 0), append_entry);
}

// GetOwnPropertyKeys ( O, type ); `magic` is true for symbols.   #sec-getownpropertykeys
static Value object_get_own_property_keys(Context *cx, Value self, const Args *args) {
    Object *o = as_object(TRY(to_object(cx, arg(args, 0))));
    ValueList keys = {0};
    TRY(object_own_keys(cx, o, &keys));
    return keys_to_array(cx, &keys, args->callee->magic);
}

// Object.getOwnPropertyDescriptor ( O, P )                   #sec-object.getownpropertydescriptor
static Value object_get_own_property_descriptor(Context *cx, Value self, const Args *args) {
    Object *o = as_object(TRY(to_object(cx, arg(args, 0))));
    return describe_own_property(cx, o, TRY(to_key(cx, arg(args, 1))));
}

// Object.getOwnPropertyDescriptors ( O )                     #sec-object.getownpropertydescriptors
static Value object_get_own_property_descriptors(Context *cx, Value self, const Args *args) {
    Object *o = as_object(TRY(to_object(cx, arg(args, 0))));
    ValueList keys = {0};
    TRY(object_own_keys(cx, o, &keys));
    Object *result = object_new(cx);
    for (uint32_t i = 0; i < value_list_count(&keys); i++) {
        Key key = value_list_items(&keys)[i];
        Value descriptor = TRY(describe_own_property(cx, o, key));
        if (!is_undefined(descriptor))
            create_data_property(cx, result, key, descriptor);
    }
    return from_cell(result);
}

static Value add_entry(Context *cx, Object *o, Value entry) {
    if (!is_object(entry))
        return throw_type_error(cx, "Iterator value %s is not an entry object",
                                describe_value(cx, entry));
    Value key = TRY(get_index(cx, entry, 0)), value = TRY(get_index(cx, entry, 1));
    return cache_define(cx, o, TRY(to_key(cx, key)), value);
}

// Object.fromEntries ( iterable )                            #sec-object.fromentries
static Value object_from_entries(Context *cx, Value self, const Args *args) {
    IteratorRecord entries;
    TRY(get_iterator(cx, arg(args, 0), &entries));
    Object *o = object_new(cx);
    for (Value entry; (entry = TRY(iterator_step_value(cx, &entries)));)
        if (is_exception(add_entry(cx, o, entry)))
            return iterator_close(cx, entries.iterator, VALUE_EXCEPTION);
    return from_cell(o);
}

static Value add_to_group(Context *cx, Object *groups, Value callback, Value item, int64_t index) {
    Value name = TRY(CALL(cx, callback, VALUE_UNDEFINED, item, from_int64(index)));
    Key key = TRY(to_key(cx, name));
    Value group = object_get(cx, groups, key, from_cell(groups));
    if (is_undefined(group))
        return create_data_property(cx, groups, key, from_cell(array_from_values(cx, &item, 1)));
    return array_append(cx, as_array(group), item);
}

// Object.groupBy ( items, callback )                         #sec-object.groupby
static Value object_group_by(Context *cx, Value self, const Args *args) {
    if (is_nullish(arg(args, 0)))
        return throw_type_error(cx, "Object.groupBy called on null or undefined");
    if (!is_callable(arg(args, 1)))
        return throw_not_callable(cx, arg(args, 1));
    IteratorRecord items;
    TRY(get_iterator(cx, arg(args, 0), &items));
    Object *groups = object_new_with_prototype(cx, NULL);
    int64_t index = 0;
    for (Value item; (item = TRY(iterator_step_value(cx, &items)));)
        if (is_exception(add_to_group(cx, groups, arg(args, 1), item, index++)))
            return iterator_close(cx, items.iterator, VALUE_EXCEPTION);
    return from_cell(groups);
}

// Object.freeze and Object.seal; `magic` is true for the first.  #sec-object.freeze
static Value object_set_integrity(Context *cx, Value self, const Args *args) {
    Value o = arg(args, 0);
    if (is_object(o) &&
        !as_boolean(TRY(set_integrity_level(cx, as_object(o), args->callee->magic))))
        return throw_type_error(cx, args->callee->magic ? "Cannot freeze" : "Cannot seal");
    return o;
}

// Object.isFrozen and Object.isSealed, likewise.             #sec-testintegritylevel
static Value object_test_integrity(Context *cx, Value self, const Args *args) {
    if (!is_object(arg(args, 0)))
        return VALUE_TRUE;
    Object *o = as_object(arg(args, 0));
    if (as_boolean(TRY(object_is_extensible(cx, o))))
        return VALUE_FALSE;
    uint8_t forbidden = PROPERTY_CONFIGURABLE | (args->callee->magic ? PROPERTY_WRITABLE : 0);
    if (o->cell.elements == ELEMENTS_NONE || o->cell.elements == ELEMENTS_FROZEN)
        return from_boolean(!object_has_field_with(cx, o, forbidden));
    ValueList keys = {0};
    TRY(object_own_keys(cx, o, &keys));
    for (uint32_t i = 0; i < value_list_count(&keys); i++) {
        Descriptor d;
        if (as_boolean(TRY(object_get_own(cx, o, value_list_items(&keys)[i], &d))) &&
            d.attributes & forbidden)
            return VALUE_FALSE;
    }
    return VALUE_TRUE;
}

static Value object_is_extensible_method(Context *cx, Value self, const Args *args) {
    return is_object(arg(args, 0)) ? object_is_extensible(cx, as_object(arg(args, 0)))
                                   : VALUE_FALSE;
}

static Value object_prevent_extensions_method(Context *cx, Value self, const Args *args) {
    Value o = arg(args, 0);
    if (is_object(o) && !as_boolean(TRY(object_prevent_extensions(cx, as_object(o)))))
        return throw_type_error(cx, "Cannot prevent extensions of %s", describe_value(cx, o));
    return o;
}

static Value object_get_prototype_of(Context *cx, Value self, const Args *args) {
    return object_get_prototype(cx, as_object(TRY(to_object(cx, arg(args, 0)))));
}

Value object_set_prototype_or_throw(Context *cx, Value o, Value prototype) {
    if (!is_object(o) || as_boolean(TRY(object_set_prototype(cx, as_object(o), prototype))))
        return VALUE_UNDEFINED;
    if (!shape_is_extensible(object_shape(cx, as_object(o))))
        return throw_type_error(cx, "%s is not extensible", describe_value(cx, o));
    return throw_type_error(cx, "Cannot set the prototype of %s: it is fixed, or would be cyclic",
                            describe_value(cx, o));
}

// Object.setPrototypeOf ( O, proto )                         #sec-object.setprototypeof
static Value object_set_prototype_of(Context *cx, Value self, const Args *args) {
    if (is_nullish(arg(args, 0)))
        return throw_type_error(cx, "Object.setPrototypeOf called on null or undefined");
    TRY(require_prototype(cx, arg(args, 1)));
    TRY(object_set_prototype_or_throw(cx, arg(args, 0), arg(args, 1)));
    return arg(args, 0);
}

static Value object_has_own(Context *cx, Value self, const Args *args) {
    Object *o = as_object(TRY(to_object(cx, arg(args, 0))));
    return cache_has_own(cx, o, TRY(to_key(cx, arg(args, 1))));
}

static Value object_is(Context *cx, Value self, const Args *args) {
    return from_boolean(same_value(cx, arg(args, 0), arg(args, 1)));
}

// clang-format off
static const Builtin object_properties[] = {
    LINK_PROTOTYPE(object_prototype),
    METHOD("assign",                    2, object_assign),
    METHOD("create",                    2, object_create),
    METHOD("defineProperties",          2, object_define_properties),
    METHOD("defineProperty",            3, object_define_property),
    METHOD("entries",                   1, object_entries),
    METHOD("freeze",                    1, object_set_integrity, .magic = true),
    METHOD("fromEntries",               1, object_from_entries),
    METHOD("getOwnPropertyDescriptor",  2, object_get_own_property_descriptor),
    METHOD("getOwnPropertyDescriptors", 1, object_get_own_property_descriptors),
    METHOD("getOwnPropertyNames",       1, object_get_own_property_keys),
    METHOD("getOwnPropertySymbols",     1, object_get_own_property_keys, .magic = true),
    METHOD("getPrototypeOf",            1, object_get_prototype_of),
    METHOD("groupBy",                   2, object_group_by),
    METHOD("hasOwn",                    2, object_has_own, .inlinable = INLINE_OBJECT_HAS_OWN),
    METHOD("is",                        2, object_is, .inlinable = INLINE_OBJECT_IS),
    METHOD("isExtensible",              1, object_is_extensible_method),
    METHOD("isFrozen",                  1, object_test_integrity, .magic = true),
    METHOD("isSealed",                  1, object_test_integrity),
    METHOD("keys",                      1, object_keys),
    METHOD("preventExtensions",         1, object_prevent_extensions_method),
    METHOD("seal",                      1, object_set_integrity),
    METHOD("setPrototypeOf",            2, object_set_prototype_of),
    METHOD("values",                    1, object_values),
};

const BuiltinObject builtin_object = {"Object", object_constructor, 1, .is_constructor = true, PROPERTIES(object_properties)};
// clang-format on
