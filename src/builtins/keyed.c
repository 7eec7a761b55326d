// keyed.c: the shared steps of the keyed collections, and their iterators.  #sec-keyed-collections
#include "builtins/keyed.h"

#include "object/elements.h"

static Value add_entry(Context *cx, Value target, Value adder, Value entry) {
    if (!is_object(entry))
        return throw_type_error(cx, "Iterator value %s is not an entry object",
                                describe_value(cx, entry));
    Value key = TRY(get_index(cx, entry, 0));
    Value value = TRY(get_index(cx, entry, 1));
    return CALL(cx, adder, target, key, value);
}

static bool is_native(Value function, Native native) {
    return is_kind(function, KIND_NATIVE_FUNCTION) &&
           ((NativeFunction *)as_cell(function))->native == native;
}

static Value keyed_iterator_next(Context *cx, Value self, const Args *args);

// Whether the steps would only put the entries of another collection of the same class, from the
// first, into an empty one. No script would run meanwhile.
static bool only_copies(const HashCollection *target, Value adder, const IteratorRecord *record) {
    bool is_map = target->object.cell.kind == KIND_MAP;
    CellKind kind = is_map ? KIND_MAP_ITERATOR : KIND_SET_ITERATOR;
    if (!is_native(adder, is_map ? map_set : set_add) || target->table ||
        !is_kind(record->iterator, kind) || !is_native(record->next, keyed_iterator_next) ||
        ((NativeFunction *)as_cell(record->next))->magic != (int)kind)
        return false;
    const KeyedIterator *iterator = (KeyedIterator *)as_cell(record->iterator);
    return iterator->collection && !iterator->cursor.position &&
           as_int32(iterator->iteration) == (is_map ? ITERATE_ENTRIES : ITERATE_VALUES);
}

static Value copy_entries(Context *cx, HashCollection *target, KeyedIterator *iterator) {
    collection_copy(cx, target, iterator->collection);
    iterator->collection = NULL;
    return from_cell(target);
}

// Then no script runs while the set is filled.
static bool adds_array_plainly(Context *cx, Value adder, Value iterable) {
    return is_native(adder, set_add) && iterates_as_plain_array(cx, iterable) &&
           elements_are_packed(as_cell(iterable)->elements);
}

static Value add_elements(Context *cx, HashCollection *set, Array *array) {
    for (uint32_t i = 0; i < array->elements.length; i++) {
        TRY(check_stack(cx));
        TRY(collection_put(cx, set, elements_get_dense(&array->object, i), VALUE_UNDEFINED));
    }
    return from_cell(set);
}

// Map ( [ iterable ] ) and its like                                            #sec-map-iterable
Value keyed_construct(Context *cx, const Args *args, CellKind kind, IntrinsicId prototype) {
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    Value target = args->new_target == from_cell(args->callee)
                       ? from_cell(object_new_of_kind(cx, kind, context_intrinsic(cx, prototype),
                                                      sizeof(HashCollection)))
                       : TRY(create_from_constructor(cx, args->new_target, prototype, kind,
                                                     sizeof(HashCollection)));
    if (is_nullish(arg(args, 0)))
        return target;
    bool is_map = kind == KIND_MAP || kind == KIND_WEAK_MAP;
    Value adder = TRY(get_property(cx, target, is_map ? ATOM(cx, set) : ATOM(cx, add)));
    TRY(require_callable(cx, adder));
    if (kind == KIND_SET && adds_array_plainly(cx, adder, arg(args, 0)))
        return add_elements(cx, as_collection(target), as_array(arg(args, 0)));
    IteratorRecord record;
    TRY(get_iterator(cx, arg(args, 0), &record));
    if ((kind == KIND_MAP || kind == KIND_SET) &&
        only_copies(as_collection(target), adder, &record))
        return copy_entries(cx, as_collection(target), (KeyedIterator *)as_cell(record.iterator));
    for (Value item; !is_hole(item = TRY(iterator_step_value(cx, &record)));)
        if (is_exception(is_map ? add_entry(cx, target, adder, item)
                                : CALL(cx, adder, target, item)))
            return iterator_close(cx, record.iterator, VALUE_EXCEPTION);
    return target;
}

HashCollection *keyed_new(Context *cx, CellKind kind) {
    Object *prototype =
        kind == KIND_MAP ? INTRINSIC(cx, map_prototype) : INTRINSIC(cx, set_prototype);
    return object_new_of_kind(cx, kind, prototype, sizeof(HashCollection));
}

static Value this_collection(Context *cx, Value self, const Args *args) {
    return builtin_this(cx, self, args, args->callee->magic & 0xff);
}

Value keyed_clear(Context *cx, Value self, const Args *args) {
    collection_clear(as_collection(TRY(this_collection(cx, self, args))));
    return VALUE_UNDEFINED;
}

Value keyed_delete(Context *cx, Value self, const Args *args) {
    HashCollection *c = as_collection(TRY(this_collection(cx, self, args)));
    return from_boolean(collection_delete(cx, c, arg(args, 0)));
}

Value keyed_has(Context *cx, Value self, const Args *args) {
    HashCollection *c = as_collection(TRY(this_collection(cx, self, args)));
    return from_boolean(collection_find(cx, c, arg(args, 0)));
}

Value keyed_size(Context *cx, Value self, const Args *args) {
    return from_int32(collection_size(as_collection(TRY(this_collection(cx, self, args)))));
}

// Map.prototype.forEach ( callback [ , thisArg ] )                    #sec-map.prototype.foreach
Value keyed_for_each(Context *cx, Value self, const Args *args) {
    HashCollection *c = as_collection(TRY(this_collection(cx, self, args)));
    Value callback = TRY(require_callable(cx, arg(args, 0)));
    CollectionCursor cursor = {0};
    for (const Value *entry; (entry = collection_next(c, &cursor));) {
        TRY(CALL(cx, callback, arg(args, 1), collection_entry_value(c, entry), entry[0], self));
        TRY(check_stack(cx));
    }
    return VALUE_UNDEFINED;
}

// CreateMapIterator ( map, kind )                                         #sec-createmapiterator
Value keyed_iterator_new(Context *cx, HashCollection *c, IterationKind iteration) {
    bool is_map = c->object.cell.kind == KIND_MAP;
    KeyedIterator *iterator = object_new_of_kind(cx, is_map ? KIND_MAP_ITERATOR : KIND_SET_ITERATOR,
                                                 is_map ? INTRINSIC(cx, map_iterator_prototype)
                                                        : INTRINSIC(cx, set_iterator_prototype),
                                                 sizeof *iterator);
    WRITE(cx, iterator, iterator->collection, c);
    iterator->iteration = from_int32(iteration);
    return from_cell(iterator);
}

Value keyed_iterate(Context *cx, Value self, const Args *args) {
    HashCollection *c = as_collection(TRY(this_collection(cx, self, args)));
    return keyed_iterator_new(cx, c, args->callee->magic >> 8);
}

// %MapIteratorPrototype%.next ( )                              #sec-%mapiteratorprototype%.next
static Value keyed_iterator_next(Context *cx, Value self, const Args *args) {
    KeyedIterator *iterator = (KeyedIterator *)as_cell(TRY(this_collection(cx, self, args)));
    Value value = keyed_iterator_next_value(cx, iterator);
    return iterator_result_new(cx, is_hole(value) ? VALUE_UNDEFINED : value, is_hole(value));
}

static const Builtin map_iterator_properties[] = {
    METHOD("next", 0, keyed_iterator_next, .magic = KIND_MAP_ITERATOR,
           .inlinable = INLINE_KEYED_NEXT),
    TO_STRING_TAG("Map Iterator"),
};

static const Builtin set_iterator_properties[] = {
    METHOD("next", 0, keyed_iterator_next, .magic = KIND_SET_ITERATOR,
           .inlinable = INLINE_KEYED_NEXT),
    TO_STRING_TAG("Set Iterator"),
};

const BuiltinObject builtin_map_iterator_prototype = {.parent = INTRINSIC_iterator_prototype,
                                                      PROPERTIES(map_iterator_properties)};
const BuiltinObject builtin_set_iterator_prototype = {.parent = INTRINSIC_iterator_prototype,
                                                      PROPERTIES(set_iterator_properties)};
