// iterator.c: Iterator, and the methods that consume one.                  #sec-iterator-objects
#include "builtins/iterator.h"

// Iterator ( )                                                                     #sec-iterator
static Value iterator_constructor(Context *cx, Value self, const Args *args) {
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    if (args->new_target == from_cell(args->callee))
        return throw_type_error(cx, "Abstract class Iterator not directly constructable");
    return create_from_constructor(cx, args->new_target, INTRINSIC_iterator_prototype, KIND_OBJECT,
                                   sizeof(Object));
}

// GetIteratorFlattenable ( obj, primitiveHandling )                  #sec-getiteratorflattenable
Value get_iterator_flattenable(Context *cx, Value iterable, IteratorRecord *record) {
    Value method = TRY(get_method(cx, iterable, SYMBOL(cx, iterator)));
    if (!is_undefined(method))
        return get_iterator_from_method(cx, iterable, method, record);
    if (!is_object(iterable))
        return throw_type_error(cx, "%s is not iterable", describe_value(cx, iterable));
    return get_iterator_direct(cx, iterable, record);
}

typedef struct {
    Object object;
    OpenIterator wrapped;
} IteratorWrapper;

// Iterator.from ( O )                                                         #sec-iterator.from
static Value iterator_from(Context *cx, Value self, const Args *args) {
    if (!is_object(arg(args, 0)) && !is_string(arg(args, 0)))
        return throw_type_error(cx, "Iterator.from called on non-object");
    IteratorRecord record;
    TRY(get_iterator_flattenable(cx, arg(args, 0), &record));
    Value constructor = from_cell(INTRINSIC(cx, iterator));
    if (as_boolean(TRY(ordinary_has_instance(cx, constructor, record.iterator))))
        return record.iterator;
    IteratorWrapper *wrapper = object_new_of_kind(
        cx, KIND_ITERATOR_WRAPPER, INTRINSIC(cx, iterator_wrapper_prototype), sizeof *wrapper);
    open_iterator_store(cx, wrapper, &wrapper->wrapped, &record);
    return from_cell(wrapper);
}

static Value wrapper_next(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, KIND_ITERATOR_WRAPPER));
    const OpenIterator *wrapped = &((IteratorWrapper *)as_cell(self))->wrapped;
    return call(cx, wrapped->next, wrapped->iterator, 0, NULL);
}

static Value wrapper_return(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, KIND_ITERATOR_WRAPPER));
    Value iterator = ((IteratorWrapper *)as_cell(self))->wrapped.iterator;
    Value method = TRY(get_method(cx, iterator, ATOM(cx, return )));
    return is_undefined(method) ? iterator_result_new(cx, VALUE_UNDEFINED, true)
                                : call(cx, method, iterator, 0, NULL);
}

Value iterator_this(Context *cx, Value self, const Args *args) {
    if (is_object(self))
        return self;
    return throw_type_error(cx, "Iterator.prototype.%s called on non-object",
                            key_to_utf8(cx, args->callee->name));
}

Value iterator_with_callback(Context *cx, Value self, const Args *args, IteratorRecord *record) {
    TRY(iterator_this(cx, self, args));
    if (is_callable(arg(args, 0)))
        return get_iterator_direct(cx, self, record);
    iterator_close(cx, self, throw_not_callable(cx, arg(args, 0)));
    return VALUE_EXCEPTION;
}

// Returns the first value for which the callback's result is `wanted`, having closed the
// iterator, or the hole. A `wanted` of undefined matches nothing.
static Value search(Context *cx, Value self, const Args *args, Value wanted) {
    IteratorRecord record;
    TRY(iterator_with_callback(cx, self, args, &record));
    Value value;
    for (int64_t i = 0; !is_hole(value = TRY(iterator_step_value(cx, &record))); i++) {
        Value result = CALL(cx, arg(args, 0), VALUE_UNDEFINED, value, from_int64(i));
        if (is_exception(result))
            return iterator_close(cx, self, result);
        if (from_boolean(to_boolean(result)) == wanted)
            return iterator_close(cx, self, value);
    }
    return VALUE_HOLE;
}

// Iterator.prototype.every ( predicate )                           #sec-iterator.prototype.every
static Value iterator_every(Context *cx, Value self, const Args *args) {
    return from_boolean(is_hole(TRY(search(cx, self, args, VALUE_FALSE))));
}

// Iterator.prototype.some ( predicate )                             #sec-iterator.prototype.some
static Value iterator_some(Context *cx, Value self, const Args *args) {
    return from_boolean(!is_hole(TRY(search(cx, self, args, VALUE_TRUE))));
}

// Iterator.prototype.find ( predicate )                             #sec-iterator.prototype.find
static Value iterator_find(Context *cx, Value self, const Args *args) {
    Value found = search(cx, self, args, VALUE_TRUE);
    return is_hole(found) ? VALUE_UNDEFINED : found;
}

// Iterator.prototype.forEach ( procedure )                       #sec-iterator.prototype.foreach
static Value iterator_for_each(Context *cx, Value self, const Args *args) {
    TRY(search(cx, self, args, VALUE_UNDEFINED));
    return VALUE_UNDEFINED;
}

static Value check_skip_count(Context *cx, Value count) {
    if (!is_number(count) || trunc(as_number(count)) != as_number(count))
        return throw_type_error(cx, "%s is not an integer", describe_value(cx, count));
    double n = as_number(count);
    if (n < 0 || (isfinite(n) && n > MAX_SAFE_INTEGER))
        return throw_range_error(cx, "%s is out of range", describe_value(cx, count));
    return count;
}

// Iterator.prototype.includes ( searchElement [ , skippedElements ] )
static Value iterator_includes(Context *cx, Value self, const Args *args) {
    TRY(iterator_this(cx, self, args));
    Value count = is_undefined(arg(args, 1)) ? from_int32(0) : check_skip_count(cx, arg(args, 1));
    if (is_exception(count))
        return iterator_close(cx, self, count);
    IteratorRecord record;
    TRY(get_iterator_direct(cx, self, &record));
    Value value;
    for (int64_t i = 0; !is_hole(value = TRY(iterator_step_value(cx, &record))); i++)
        if ((double)i >= as_number(count) && same_value_zero(cx, value, arg(args, 0)))
            return iterator_close(cx, self, VALUE_TRUE);
    return VALUE_FALSE;
}

// Iterator.prototype.reduce ( reducer [ , initialValue ] )        #sec-iterator.prototype.reduce
static Value iterator_reduce(Context *cx, Value self, const Args *args) {
    IteratorRecord record;
    TRY(iterator_with_callback(cx, self, args, &record));
    Value accumulator = args->count > 1 ? args->values[1] : TRY(iterator_step_value(cx, &record));
    if (is_hole(accumulator))
        return throw_type_error(cx, "Reduce of a done iterator with no initial value");
    Value value;
    for (int64_t i = args->count <= 1; !is_hole(value = TRY(iterator_step_value(cx, &record)));
         i++) {
        accumulator = CALL(cx, arg(args, 0), VALUE_UNDEFINED, accumulator, value, from_int64(i));
        if (is_exception(accumulator))
            return iterator_close(cx, self, accumulator);
    }
    return accumulator;
}

// Iterator.prototype.toArray ( )                                 #sec-iterator.prototype.toarray
static Value iterator_to_array(Context *cx, Value self, const Args *args) {
    IteratorRecord record;
    TRY(iterator_this(cx, self, args));
    TRY(get_iterator_direct(cx, self, &record));
    Array *array = array_new(cx, 0);
    for (Value value; !is_hole(value = TRY(iterator_step_value(cx, &record)));)
        TRY(array_append(cx, array, value));
    return from_cell(array);
}

// Iterator.prototype [ %Symbol.dispose% ] ( )
static Value iterator_dispose(Context *cx, Value self, const Args *args) {
    Value method = TRY(get_method(cx, self, ATOM(cx, return )));
    if (!is_undefined(method))
        TRY(call(cx, method, self, 0, NULL));
    return VALUE_UNDEFINED;
}

// SetterThatIgnoresPrototypeProperties ( thisValue, home, p, v )
static Value set_unless_on_prototype(Context *cx, Value self, Key key, Value value) {
    if (!is_object(self) || as_object(self) == INTRINSIC(cx, iterator_prototype))
        return throw_type_error(cx, "Cannot assign to read only property '%s' of %s",
                                key_to_utf8(cx, key), describe_value(cx, self));
    if (as_boolean(TRY(has_own_property(cx, as_object(self), key))))
        TRY(set_property(cx, self, key, value, true));
    else
        TRY(create_data_property_or_throw(cx, as_object(self), key, value));
    return VALUE_UNDEFINED;
}

static Value get_constructor(Context *cx, Value self, const Args *args) {
    return from_cell(INTRINSIC(cx, iterator));
}

static Value set_constructor(Context *cx, Value self, const Args *args) {
    return set_unless_on_prototype(cx, self, ATOM(cx, constructor), arg(args, 0));
}

static Value get_tag(Context *cx, Value self, const Args *args) {
    return string_from_ascii(cx, "Iterator");
}

static Value set_tag(Context *cx, Value self, const Args *args) {
    return set_unless_on_prototype(cx, self, SYMBOL(cx, toStringTag), arg(args, 0));
}

// clang-format off
static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(iterator_prototype),
    METHOD("concat", 0, iterator_concat),
    METHOD("from", 1, iterator_from),
    METHOD("zip", 1, iterator_zip),
    METHOD("zipKeyed", 1, iterator_zip_keyed),
};
// clang-format on

static const Builtin prototype_properties[] = {
    ACCESSOR("constructor", get_constructor, set_constructor),
    METHOD("chunks", 1, iterator_chunks),
    METHOD("drop", 1, iterator_drop),
    METHOD("every", 1, iterator_every),
    METHOD("filter", 1, iterator_filter),
    METHOD("find", 1, iterator_find),
    METHOD("flatMap", 1, iterator_flat_map),
    METHOD("forEach", 1, iterator_for_each),
    METHOD("includes", 1, iterator_includes),
    METHOD("map", 1, iterator_map),
    METHOD("reduce", 1, iterator_reduce),
    METHOD("some", 1, iterator_some),
    METHOD("take", 1, iterator_take),
    METHOD("toArray", 0, iterator_to_array),
    METHOD("windows", 1, iterator_windows),
    METHOD("@@dispose", 0, iterator_dispose),
    METHOD("@@iterator", 0, builtin_return_this),
    ACCESSOR("@@toStringTag", get_tag, set_tag),
};

static const Builtin wrapper_properties[] = {
    METHOD("next", 0, wrapper_next),
    METHOD("return", 0, wrapper_return),
};

const BuiltinObject builtin_iterator = {
    .name = "Iterator",
    .native = iterator_constructor,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};
const BuiltinObject builtin_iterator_prototype = {PROPERTIES(prototype_properties)};
const BuiltinObject builtin_iterator_wrapper_prototype = {.parent = INTRINSIC_iterator_prototype,
                                                          PROPERTIES(wrapper_properties)};
