// weak_collections.c: WeakMap and WeakSet.                                  #sec-weakmap-objects
#include "builtins/keyed.h"
#include "object/weak_table.h"

typedef struct {
    Object object;
    WeakTable *table;
} WeakCollection;

_Static_assert(sizeof(WeakCollection) == sizeof(HashCollection), "one constructor makes both");

static WeakCollection *as_weak(Value v) { return (WeakCollection *)as_cell(v); }

static Value weak_map_constructor(Context *cx, Value self, const Args *args) {
    return keyed_construct(cx, args, KIND_WEAK_MAP, INTRINSIC_weak_map_prototype);
}

static Value weak_set_constructor(Context *cx, Value self, const Args *args) {
    return keyed_construct(cx, args, KIND_WEAK_SET, INTRINSIC_weak_set_prototype);
}

// Checks the receiver and the key of a method that inserts, and returns the key.
static Value key_to_insert(Context *cx, Value self, const Args *args, CellKind kind) {
    TRY(builtin_this(cx, self, args, kind));
    if (can_be_held_weakly(arg(args, 0)))
        return arg(args, 0);
    return throw_type_error(cx, "Invalid value used %s",
                            kind == KIND_WEAK_MAP ? "as weak map key" : "in weak set");
}

static Value put(Context *cx, Value self, Value key, Value value) {
    weak_table_put(cx, as_weak(self), &as_weak(self)->table, key, value);
    return value;
}

static Value weak_has(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, args->callee->magic));
    return from_boolean(!is_hole(weak_table_get(as_weak(self)->table, arg(args, 0))));
}

static Value weak_delete(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, args->callee->magic));
    return from_boolean(weak_table_delete(cx, as_weak(self)->table, arg(args, 0)));
}

// WeakMap.prototype.get ( key )                                       #sec-weakmap.prototype.get
static Value weak_map_get(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, KIND_WEAK_MAP));
    Value value = weak_table_get(as_weak(self)->table, arg(args, 0));
    return is_hole(value) ? VALUE_UNDEFINED : value;
}

// WeakMap.prototype.set ( key, value )                                #sec-weakmap.prototype.set
static Value weak_map_set(Context *cx, Value self, const Args *args) {
    put(cx, self, TRY(key_to_insert(cx, self, args, KIND_WEAK_MAP)), arg(args, 1));
    return self;
}

// WeakMap.prototype.getOrInsert ( key, value )                #sec-weakmap.prototype.getorinsert
static Value weak_map_get_or_insert(Context *cx, Value self, const Args *args) {
    Value key = TRY(key_to_insert(cx, self, args, KIND_WEAK_MAP));
    Value value = weak_table_get(as_weak(self)->table, key);
    return is_hole(value) ? put(cx, self, key, arg(args, 1)) : value;
}

// WeakMap.prototype.getOrInsertComputed ( key, callback )
static Value weak_map_get_or_insert_computed(Context *cx, Value self, const Args *args) {
    Value key = TRY(key_to_insert(cx, self, args, KIND_WEAK_MAP));
    Value callback = TRY(require_callable(cx, arg(args, 1)));
    Value value = weak_table_get(as_weak(self)->table, key);
    return is_hole(value) ? put(cx, self, key, TRY(CALL(cx, callback, VALUE_UNDEFINED, key)))
                          : value;
}

// WeakSet.prototype.add ( value )                                     #sec-weakset.prototype.add
static Value weak_set_add(Context *cx, Value self, const Args *args) {
    put(cx, self, TRY(key_to_insert(cx, self, args, KIND_WEAK_SET)), VALUE_TRUE);
    return self;
}

static const Builtin weak_map_properties[] = {LINK_PROTOTYPE(weak_map_prototype)};
static const Builtin weak_set_properties[] = {LINK_PROTOTYPE(weak_set_prototype)};

static const Builtin weak_map_prototype_properties[] = {
    LINK_CONSTRUCTOR(weak_map),
    METHOD("delete", 1, weak_delete, .magic = KIND_WEAK_MAP),
    METHOD("get", 1, weak_map_get),
    METHOD("set", 2, weak_map_set),
    METHOD("has", 1, weak_has, .magic = KIND_WEAK_MAP),
    METHOD("getOrInsert", 2, weak_map_get_or_insert),
    METHOD("getOrInsertComputed", 2, weak_map_get_or_insert_computed),
    TO_STRING_TAG("WeakMap"),
};

static const Builtin weak_set_prototype_properties[] = {
    LINK_CONSTRUCTOR(weak_set),
    METHOD("delete", 1, weak_delete, .magic = KIND_WEAK_SET),
    METHOD("has", 1, weak_has, .magic = KIND_WEAK_SET),
    METHOD("add", 1, weak_set_add),
    TO_STRING_TAG("WeakSet"),
};

const BuiltinObject builtin_weak_map = {
    .name = "WeakMap",
    .native = weak_map_constructor,
    .is_constructor = true,
    PROPERTIES(weak_map_properties),
};
const BuiltinObject builtin_weak_map_prototype = {PROPERTIES(weak_map_prototype_properties)};
const BuiltinObject builtin_weak_set = {
    .name = "WeakSet",
    .native = weak_set_constructor,
    .is_constructor = true,
    PROPERTIES(weak_set_properties),
};
const BuiltinObject builtin_weak_set_prototype = {PROPERTIES(weak_set_prototype_properties)};
