// set.c: Set.                                                                   #sec-set-objects
#include "builtins/keyed.h"

static Value set_constructor(Context *cx, Value self, const Args *args) {
    return keyed_construct(cx, args, KIND_SET, INTRINSIC_set_prototype);
}

static Value add(Context *cx, HashCollection *set, Value key) {
    return collection_put(cx, set, key, VALUE_UNDEFINED);
}

// Set.prototype.add ( value )                                             #sec-set.prototype.add
Value set_add(Context *cx, Value self, const Args *args) {
    return add(cx, as_collection(TRY(builtin_this(cx, self, args, KIND_SET))), arg(args, 0));
}

// The receiver, and the Set Record of the argument.
typedef struct {
    HashCollection *set;
    Value other, has, keys;
    double other_size;
} Operands;

// GetSetRecord ( obj )                                                         #sec-getsetrecord
static Value get_operands(Context *cx, Value self, const Args *args, Operands *operands) {
    operands->set = as_collection(TRY(builtin_this(cx, self, args, KIND_SET)));
    Value other = operands->other = arg(args, 0);
    if (!is_object(other))
        return throw_type_error(cx, "%s is not a set-like object", describe_value(cx, other));
    Value raw_size = TRY(get_property(cx, other, ATOM(cx, size)));
    double size = as_number(TRY(to_number(cx, raw_size)));
    if (isnan(size))
        return throw_type_error(cx, "The 'size' property must be a number");
    operands->other_size = trunc(size);
    if (operands->other_size < 0)
        return throw_range_error(cx, "The 'size' property must not be negative");
    operands->has = TRY(get_property(cx, other, ATOM(cx, has)));
    TRY(require_callable(cx, operands->has));
    operands->keys = TRY(get_property(cx, other, ATOM(cx, keys)));
    TRY(require_callable(cx, operands->keys));
    return other;
}

static bool is_no_larger(const Operands *operands) {
    return collection_size(operands->set) <= operands->other_size;
}

static Value other_has(Context *cx, const Operands *operands, Value key) {
    TRY(check_stack(cx));
    return from_boolean(to_boolean(TRY(CALL(cx, operands->has, operands->other, key))));
}

static Value other_keys(Context *cx, const Operands *operands, IteratorRecord *record) {
    return get_iterator_from_method(cx, operands->other, operands->keys, record);
}

static HashCollection *copy_of(Context *cx, const HashCollection *set) {
    HashCollection *copy = keyed_new(cx, KIND_SET);
    collection_copy(cx, copy, set);
    return copy;
}

// Whether the other's answer is `expected` for every key of the receiver.
static Value other_always_answers(Context *cx, const Operands *operands, Value expected) {
    CollectionCursor cursor = {0};
    for (const Value *entry; (entry = collection_next(operands->set, &cursor));)
        if (TRY(other_has(cx, operands, *entry)) != expected)
            return VALUE_FALSE;
    return VALUE_TRUE;
}

// Whether the receiver's answer is `expected` for every key of the other.
static Value receiver_always_answers(Context *cx, const Operands *operands, Value expected) {
    IteratorRecord record;
    TRY(other_keys(cx, operands, &record));
    for (Value key; !is_hole(key = TRY(iterator_step_value(cx, &record)));)
        if (set_has(cx, &operands->set->object, key) != expected)
            return iterator_close(cx, record.iterator, VALUE_FALSE);
    return VALUE_TRUE;
}

// Set.prototype.union ( other )                                         #sec-set.prototype.union
static Value set_union(Context *cx, Value self, const Args *args) {
    Operands operands;
    IteratorRecord record;
    TRY(get_operands(cx, self, args, &operands));
    TRY(other_keys(cx, &operands, &record));
    HashCollection *result = copy_of(cx, operands.set);
    for (Value key; !is_hole(key = TRY(iterator_step_value(cx, &record)));)
        TRY(add(cx, result, key));
    return from_cell(result);
}

// Set.prototype.intersection ( other )                           #sec-set.prototype.intersection
static Value set_intersection(Context *cx, Value self, const Args *args) {
    Operands operands;
    TRY(get_operands(cx, self, args, &operands));
    HashCollection *result = keyed_new(cx, KIND_SET);
    if (is_no_larger(&operands)) {
        CollectionCursor cursor = {0};
        for (const Value *entry; (entry = collection_next(operands.set, &cursor));) {
            Value key = *entry;
            if (as_boolean(TRY(other_has(cx, &operands, key))))
                TRY(add(cx, result, key));
        }
        return from_cell(result);
    }
    IteratorRecord record;
    TRY(other_keys(cx, &operands, &record));
    for (Value key; !is_hole(key = TRY(iterator_step_value(cx, &record)));)
        if (collection_find(cx, operands.set, key))
            TRY(add(cx, result, key));
    return from_cell(result);
}

// Set.prototype.difference ( other )                               #sec-set.prototype.difference
static Value set_difference(Context *cx, Value self, const Args *args) {
    Operands operands;
    TRY(get_operands(cx, self, args, &operands));
    HashCollection *result = copy_of(cx, operands.set);
    if (is_no_larger(&operands)) {
        CollectionCursor cursor = {0};
        for (const Value *entry; (entry = collection_next(result, &cursor));) {
            Value key = *entry;
            if (as_boolean(TRY(other_has(cx, &operands, key))))
                collection_delete(cx, result, key);
        }
        return from_cell(result);
    }
    IteratorRecord record;
    TRY(other_keys(cx, &operands, &record));
    for (Value key; !is_hole(key = TRY(iterator_step_value(cx, &record)));)
        collection_delete(cx, result, key);
    return from_cell(result);
}

// Set.prototype.symmetricDifference ( other )             #sec-set.prototype.symmetricdifference
static Value set_symmetric_difference(Context *cx, Value self, const Args *args) {
    Operands operands;
    IteratorRecord record;
    TRY(get_operands(cx, self, args, &operands));
    TRY(other_keys(cx, &operands, &record));
    HashCollection *result = copy_of(cx, operands.set);
    for (Value key; !is_hole(key = TRY(iterator_step_value(cx, &record)));) {
        if (collection_find(cx, operands.set, key))
            collection_delete(cx, result, key);
        else
            TRY(add(cx, result, key));
    }
    return from_cell(result);
}

// Set.prototype.isSubsetOf ( other )                               #sec-set.prototype.issubsetof
static Value set_is_subset_of(Context *cx, Value self, const Args *args) {
    Operands operands;
    TRY(get_operands(cx, self, args, &operands));
    return is_no_larger(&operands) ? other_always_answers(cx, &operands, VALUE_TRUE) : VALUE_FALSE;
}

// Set.prototype.isSupersetOf ( other )                           #sec-set.prototype.issupersetof
static Value set_is_superset_of(Context *cx, Value self, const Args *args) {
    Operands operands;
    TRY(get_operands(cx, self, args, &operands));
    if (collection_size(operands.set) < operands.other_size)
        return VALUE_FALSE;
    return receiver_always_answers(cx, &operands, VALUE_TRUE);
}

// Set.prototype.isDisjointFrom ( other )                       #sec-set.prototype.isdisjointfrom
static Value set_is_disjoint_from(Context *cx, Value self, const Args *args) {
    Operands operands;
    TRY(get_operands(cx, self, args, &operands));
    return is_no_larger(&operands) ? other_always_answers(cx, &operands, VALUE_FALSE)
                                   : receiver_always_answers(cx, &operands, VALUE_FALSE);
}

static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(set_prototype),
    SPECIES,
};

static const Builtin prototype_properties[] = {
    LINK_CONSTRUCTOR(set),
    METHOD("has", 1, keyed_has, .magic = KIND_SET, .inlinable = INLINE_SET_HAS),
    METHOD("add", 1, set_add),
    METHOD("delete", 1, keyed_delete, .magic = KIND_SET),
    METHOD("clear", 0, keyed_clear, .magic = KIND_SET),
    METHOD("entries", 0, keyed_iterate, .magic = KIND_SET | KEYED_ITERATION(ITERATE_ENTRIES),
           .inlinable = INLINE_KEYED_ITERATE),
    METHOD("forEach", 1, keyed_for_each, .magic = KIND_SET),
    GETTER("size", keyed_size, .magic = KIND_SET, .inlinable = INLINE_KEYED_SIZE),
    METHOD("values", 0, keyed_iterate, .magic = KIND_SET | KEYED_ITERATION(ITERATE_VALUES),
           .inlinable = INLINE_KEYED_ITERATE),
    ALIAS("keys", "values"),
    METHOD("union", 1, set_union),
    METHOD("intersection", 1, set_intersection),
    METHOD("difference", 1, set_difference),
    METHOD("symmetricDifference", 1, set_symmetric_difference),
    METHOD("isSubsetOf", 1, set_is_subset_of),
    METHOD("isSupersetOf", 1, set_is_superset_of),
    METHOD("isDisjointFrom", 1, set_is_disjoint_from),
    TO_STRING_TAG("Set"),
    ALIAS("@@iterator", "values"),
};

const BuiltinObject builtin_set = {
    .name = "Set",
    .native = set_constructor,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};
const BuiltinObject builtin_set_prototype = {PROPERTIES(prototype_properties)};
