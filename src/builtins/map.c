// map.c: Map.                                                                   #sec-map-objects
#include "builtins/keyed.h"

static Value map_constructor(Context *cx, Value self, const Args *args) {
    return keyed_construct(cx, args, KIND_MAP, INTRINSIC_map_prototype);
}

static Value add_to_group(Context *cx, HashCollection *groups, Value callback, Value item,
                          int64_t index) {
    Value key = TRY(CALL(cx, callback, VALUE_UNDEFINED, item, from_int64(index)));
    const Value *entry = collection_find(cx, groups, key);
    if (entry)
        return array_append(cx, as_array(entry[1]), item);
    return collection_put(cx, groups, key, from_cell(array_from_values(cx, &item, 1)));
}

// Map.groupBy ( items, callback )                                               #sec-map.groupby
static Value map_group_by(Context *cx, Value self, const Args *args) {
    Value callback = TRY(require_callable(cx, arg(args, 1))), item;
    HashCollection *groups = keyed_new(cx, KIND_MAP);
    IteratorRecord record;
    TRY(get_iterator(cx, arg(args, 0), &record));
    for (int64_t i = 0; !is_hole(item = TRY(iterator_step_value(cx, &record))); i++)
        if (is_exception(add_to_group(cx, groups, callback, item, i)))
            return iterator_close(cx, record.iterator, VALUE_EXCEPTION);
    return from_cell(groups);
}

// Map.prototype.get ( key )                                               #sec-map.prototype.get
static Value map_prototype_get(Context *cx, Value self, const Args *args) {
    return map_get(cx, as_object(TRY(builtin_this(cx, self, args, KIND_MAP))), arg(args, 0));
}

// Map.prototype.set ( key, value )                                        #sec-map.prototype.set
Value map_set(Context *cx, Value self, const Args *args) {
    HashCollection *map = as_collection(TRY(builtin_this(cx, self, args, KIND_MAP)));
    return collection_put(cx, map, arg(args, 0), arg(args, 1));
}

// Map.prototype.getOrInsert ( key, value )                        #sec-map.prototype.getorinsert
static Value map_get_or_insert(Context *cx, Value self, const Args *args) {
    HashCollection *map = as_collection(TRY(builtin_this(cx, self, args, KIND_MAP)));
    const Value *entry = collection_find(cx, map, arg(args, 0));
    if (entry)
        return entry[1];
    TRY(collection_put(cx, map, arg(args, 0), arg(args, 1)));
    return arg(args, 1);
}

// Map.prototype.getOrInsertComputed ( key, callback )     #sec-map.prototype.getorinsertcomputed
static Value map_get_or_insert_computed(Context *cx, Value self, const Args *args) {
    HashCollection *map = as_collection(TRY(builtin_this(cx, self, args, KIND_MAP)));
    Value callback = TRY(require_callable(cx, arg(args, 1))), key = collection_key(arg(args, 0));
    const Value *entry = collection_find(cx, map, key);
    if (entry)
        return entry[1];
    Value value = TRY(CALL(cx, callback, VALUE_UNDEFINED, key));
    TRY(collection_put(cx, map, key, value));
    return value;
}

static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(map_prototype),
    METHOD("groupBy", 2, map_group_by),
    SPECIES,
};

static const Builtin prototype_properties[] = {
    LINK_CONSTRUCTOR(map),
    METHOD("get", 1, map_prototype_get, .inlinable = INLINE_MAP_GET),
    METHOD("set", 2, map_set),
    METHOD("has", 1, keyed_has, .magic = KIND_MAP, .inlinable = INLINE_MAP_HAS),
    METHOD("delete", 1, keyed_delete, .magic = KIND_MAP),
    METHOD("clear", 0, keyed_clear, .magic = KIND_MAP),
    METHOD("entries", 0, keyed_iterate, .magic = KIND_MAP | KEYED_ITERATION(ITERATE_ENTRIES),
           .inlinable = INLINE_KEYED_ITERATE),
    METHOD("forEach", 1, keyed_for_each, .magic = KIND_MAP),
    METHOD("keys", 0, keyed_iterate, .magic = KIND_MAP | KEYED_ITERATION(ITERATE_KEYS),
           .inlinable = INLINE_KEYED_ITERATE),
    GETTER("size", keyed_size, .magic = KIND_MAP, .inlinable = INLINE_KEYED_SIZE),
    METHOD("values", 0, keyed_iterate, .magic = KIND_MAP | KEYED_ITERATION(ITERATE_VALUES),
           .inlinable = INLINE_KEYED_ITERATE),
    METHOD("getOrInsert", 2, map_get_or_insert),
    METHOD("getOrInsertComputed", 2, map_get_or_insert_computed),
    TO_STRING_TAG("Map"),
    ALIAS("@@iterator", "entries"),
};

const BuiltinObject builtin_map = {
    .name = "Map",
    .native = map_constructor,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};
const BuiltinObject builtin_map_prototype = {PROPERTIES(prototype_properties)};
