// iterator_helper.c: the lazy methods of Iterator.prototype.      #sec-iterator-helper-objects
//
// Each is a step function over one record. `return` needs no step of its own: at every yield,
// what a helper would do is close the iterators that it has open.
#include "builtins/iterator.h"
#include "builtins/jobs.h"
#include "builtins/number.h"

typedef enum { HELPER_FRESH, HELPER_SUSPENDED, HELPER_RUNNING, HELPER_DONE } HelperState;

Helper *helper_new(Context *cx, HelperStep step) {
    Helper *helper = object_new_of_kind(cx, KIND_ITERATOR_HELPER,
                                        INTRINSIC(cx, iterator_helper_prototype), sizeof *helper);
    helper->step = BOX_FUNCTION(step);
    helper->state = from_int32(HELPER_FRESH);
    helper->counter = from_int32(0);
    return helper;
}

void open_iterator_store(Context *cx, void *owner, OpenIterator *open,
                         const IteratorRecord *record) {
    WRITE(cx, owner, open->iterator, record->iterator);
    WRITE(cx, owner, open->next, record->next);
}

Value open_flattenable(Context *cx, void *owner, OpenIterator *open, Value iterable) {
    if (!is_object(iterable))
        return throw_type_error(cx, "%s is not an object", describe_value(cx, iterable));
    IteratorRecord record;
    TRY(get_iterator_flattenable(cx, iterable, &record));
    open_iterator_store(cx, owner, open, &record);
    return record.iterator;
}

static Value forget_if_done(OpenIterator *open, Value value) {
    if (is_hole(value) || is_exception(value))
        *open = (OpenIterator){0};
    return value;
}

Value open_iterator_step(Context *cx, OpenIterator *open) {
    if (!open->iterator)
        return VALUE_HOLE;
    IteratorRecord record = {open->iterator, open->next};
    return forget_if_done(open, iterator_step_value(cx, &record));
}

static Value skip(Context *cx, const OpenIterator *open) {
    TRY(check_stack(cx));
    Value result = TRY(call(cx, open->next, open->iterator, 0, NULL));
    if (!is_object(result))
        return throw_type_error(cx, "Iterator result %s is not an object",
                                describe_value(cx, result));
    return to_boolean(TRY(get_property(cx, result, ATOM(cx, done)))) ? VALUE_HOLE : VALUE_TRUE;
}

Value open_iterator_skip(Context *cx, OpenIterator *open) {
    return forget_if_done(open, skip(cx, open));
}

Value open_iterators_close(Context *cx, const OpenIterator *open, size_t count, Value completion) {
    while (count--)
        if (open[count].iterator)
            completion = iterator_close(cx, open[count].iterator, completion);
    return completion;
}

static Value close_all(Context *cx, const Helper *helper, Value completion) {
    if (helper->sources)
        return open_iterators_close(cx, (OpenIterator *)helper->sources->items,
                                    helper->sources->cell.count / 2, completion);
    return open_iterators_close(cx, (OpenIterator[]){helper->source, helper->inner}, 2, completion);
}

// GeneratorValidate ( generator, generatorBrand )                         #sec-generatorvalidate
static Value this_helper(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, KIND_ITERATOR_HELPER));
    if (((Helper *)as_cell(self))->state == from_int32(HELPER_RUNNING))
        return throw_type_error(cx, "Generator is already running");
    return self;
}

// A step that ends or throws leaves open what is still to be closed.
static Value helper_next(Context *cx, Value self, const Args *args) {
    Helper *helper = (Helper *)as_cell(TRY(this_helper(cx, self, args)));
    if (helper->state != from_int32(HELPER_DONE)) {
        helper->state = from_int32(HELPER_RUNNING);
        Value value = UNBOX_FUNCTION(HelperStep, helper->step)(cx, helper);
        if (!is_hole(value) && !is_exception(value)) {
            helper->state = from_int32(HELPER_SUSPENDED);
            return iterator_result_new(cx, value, false);
        }
        value = close_all(cx, helper, value);
        helper->state = from_int32(HELPER_DONE);
        TRY(value);
    }
    return iterator_result_new(cx, VALUE_UNDEFINED, true);
}

static Value helper_return(Context *cx, Value self, const Args *args) {
    Helper *helper = (Helper *)as_cell(TRY(this_helper(cx, self, args)));
    HelperState state = as_int32(helper->state);
    if (state != HELPER_DONE) {
        helper->state = from_int32(state == HELPER_FRESH ? HELPER_DONE : HELPER_RUNNING);
        Value completion = close_all(cx, helper, VALUE_UNDEFINED);
        helper->state = from_int32(HELPER_DONE);
        TRY(completion);
    }
    return iterator_result_new(cx, VALUE_UNDEFINED, true);
}

static Value helper_over(Context *cx, const IteratorRecord *record, HelperStep step,
                         Value argument) {
    Helper *helper = helper_new(cx, step);
    open_iterator_store(cx, helper, &helper->source, record);
    WRITE(cx, helper, helper->argument, argument);
    return from_cell(helper);
}

static Value helper_with_callback(Context *cx, Value self, const Args *args, HelperStep step) {
    IteratorRecord record;
    TRY(iterator_with_callback(cx, self, args, &record));
    return helper_over(cx, &record, step, arg(args, 0));
}

// `argument` is the result of checking it.
static Value helper_with_argument(Context *cx, Value self, Value argument, HelperStep step) {
    if (is_exception(argument))
        return iterator_close(cx, self, argument);
    IteratorRecord record;
    TRY(get_iterator_direct(cx, self, &record));
    return helper_over(cx, &record, step, argument);
}

static Value count_one(Helper *helper) {
    Value before = helper->counter;
    helper->counter = from_number(as_number(before) + 1);
    return before;
}

static Value map_step(Context *cx, Helper *helper) {
    Value value = TRY(open_iterator_step(cx, &helper->source));
    return is_hole(value) ? value
                          : CALL(cx, helper->argument, VALUE_UNDEFINED, value, count_one(helper));
}

// Iterator.prototype.map ( mapper )                                  #sec-iterator.prototype.map
Value iterator_map(Context *cx, Value self, const Args *args) {
    return helper_with_callback(cx, self, args, map_step);
}

static Value filter_step(Context *cx, Helper *helper) {
    Value value;
    while (!is_hole(value = TRY(open_iterator_step(cx, &helper->source))))
        if (to_boolean(TRY(CALL(cx, helper->argument, VALUE_UNDEFINED, value, count_one(helper)))))
            break;
    return value;
}

// Iterator.prototype.filter ( predicate )                         #sec-iterator.prototype.filter
Value iterator_filter(Context *cx, Value self, const Args *args) {
    return helper_with_callback(cx, self, args, filter_step);
}

static Value flat_map_step(Context *cx, Helper *helper) {
    Value value;
    while (is_hole(value = TRY(open_iterator_step(cx, &helper->inner)))) {
        Value mapped = TRY(map_step(cx, helper));
        if (is_hole(mapped))
            break;
        TRY(open_flattenable(cx, helper, &helper->inner, mapped));
    }
    return value;
}

// Iterator.prototype.flatMap ( mapper )                          #sec-iterator.prototype.flatmap
Value iterator_flat_map(Context *cx, Value self, const Args *args) {
    return helper_with_callback(cx, self, args, flat_map_step);
}

static Value to_limit(Context *cx, Value limit) {
    Value number = TRY(to_number(cx, limit));
    double n = trunc(as_number(number));
    if (!(n >= 0) || (isfinite(n) && n > MAX_SAFE_INTEGER))
        return throw_range_error(cx, "%s must be positive and a safe integer",
                                 describe_value(cx, number));
    return from_number(n);
}

static Value take_step(Context *cx, Helper *helper) {
    if (as_number(count_one(helper)) >= as_number(helper->argument))
        return VALUE_HOLE;
    return open_iterator_step(cx, &helper->source);
}

// Iterator.prototype.take ( limit )                                 #sec-iterator.prototype.take
Value iterator_take(Context *cx, Value self, const Args *args) {
    TRY(iterator_this(cx, self, args));
    return helper_with_argument(cx, self, to_limit(cx, arg(args, 0)), take_step);
}

static Value drop_step(Context *cx, Helper *helper) {
    while (as_number(count_one(helper)) < as_number(helper->argument))
        if (is_hole(TRY(open_iterator_skip(cx, &helper->source))))
            return VALUE_HOLE;
    return open_iterator_step(cx, &helper->source);
}

// Iterator.prototype.drop ( limit )                                 #sec-iterator.prototype.drop
Value iterator_drop(Context *cx, Value self, const Args *args) {
    TRY(iterator_this(cx, self, args));
    return helper_with_argument(cx, self, to_limit(cx, arg(args, 0)), drop_step);
}

static Value check_group_size(Context *cx, Value size) {
    if (!is_integral_number(size))
        return throw_type_error(cx, "%s is not an integer", describe_value(cx, size));
    if (as_number(size) < 1 || as_number(size) > UINT32_MAX)
        return throw_range_error(cx, "%s is out of range", describe_value(cx, size));
    return size;
}

// Adds values until the group has the helper's size or the source ends.
static Value fill_group(Context *cx, Helper *helper, ValueList *group) {
    while (value_list_count(group) < as_number(helper->argument)) {
        Value value = TRY(open_iterator_step(cx, &helper->source));
        if (is_hole(value))
            return VALUE_FALSE;
        value_list_push(cx, NULL, group, value);
    }
    return VALUE_TRUE;
}

static Value group_to_array(Context *cx, const ValueList *group) {
    uint32_t count = value_list_count(group);
    return count ? from_cell(array_from_values(cx, value_list_items(group), count)) : VALUE_HOLE;
}

static Value chunks_step(Context *cx, Helper *helper) {
    ValueList chunk = {0};
    TRY(fill_group(cx, helper, &chunk));
    return group_to_array(cx, &chunk);
}

// Iterator.prototype.chunks ( chunkSize )                         #sec-iterator.prototype.chunks
Value iterator_chunks(Context *cx, Value self, const Args *args) {
    TRY(iterator_this(cx, self, args));
    return helper_with_argument(cx, self, check_group_size(cx, arg(args, 0)), chunks_step);
}

static Value next_window(Context *cx, Helper *helper, bool allows_partial) {
    ValueList window = {0};
    const Values *last = helper->items;
    for (uint32_t i = 1; last && i < as_number(helper->argument); i++)
        value_list_push(cx, NULL, &window, last->items[i]);
    if (as_boolean(TRY(fill_group(cx, helper, &window))))
        WRITE(cx, helper, helper->items, window.storage);
    else if (last || !allows_partial)
        return VALUE_HOLE;
    return group_to_array(cx, &window);
}

static Value full_windows_step(Context *cx, Helper *helper) {
    return next_window(cx, helper, false);
}

static Value partial_windows_step(Context *cx, Helper *helper) {
    return next_window(cx, helper, true);
}

// Iterator.prototype.windows ( windowSize [ , undersized ] )     #sec-iterator.prototype.windows
Value iterator_windows(Context *cx, Value self, const Args *args) {
    TRY(iterator_this(cx, self, args));
    Value size = check_group_size(cx, arg(args, 0)), undersized = arg(args, 1);
    bool allows_partial = strictly_equal(cx, undersized, key_from_ascii(cx, "allow-partial"));
    if (!is_exception(size) && !allows_partial && !is_undefined(undersized) &&
        !strictly_equal(cx, undersized, key_from_ascii(cx, "only-full")))
        size = throw_type_error(cx, "undersized must be \"only-full\" or \"allow-partial\"");
    return helper_with_argument(cx, self, size,
                                allows_partial ? partial_windows_step : full_windows_step);
}

static const Builtin helper_properties[] = {
    METHOD("next", 0, helper_next),
    METHOD("return", 0, helper_return),
    TO_STRING_TAG("Iterator Helper"),
};

const BuiltinObject builtin_iterator_helper_prototype = {.parent = INTRINSIC_iterator_prototype,
                                                         PROPERTIES(helper_properties)};
