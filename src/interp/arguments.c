// arguments.c: the `arguments` object, and the array of a rest parameter.
//
// An unmapped one is laid out as an array. A mapped one is exotic, and starts out with its values
// in a plain list. Most are only ever read and assigned; anything more turns the list into
// ordinary elements, after which the methods are the specification's own.

#include "interp/arguments.h"

#include "interp/instructions.h"
#include "object/descriptor.h"
#include "object/elements.h"
#include "object/operations.h"

// In a shape that has the three properties already, with hints that admit anything.
static void add_named_properties(Context *cx, Object *o, uint32_t argc, Value callee) {
    Value values = from_cell(INTRINSIC(cx, array_values));
    uint32_t capacity = slots_capacity_for(3);
    Slots *slots = heap_allocate(heap_of(cx), KIND_SLOTS, sizeof(Slots) + capacity * sizeof(Value));
    slots->cell.count = capacity;
    slots->values[0] = from_int32((int32_t)argc);
    slots->values[1] = callee;
    slots->values[2] = values;
    o->slots = slots;
    heap_barrier_all(heap_of(cx), o);
}

Values *arguments_copy(Context *cx, const Value *argv, uint32_t first, uint32_t count) {
    Values *copy = values_new(cx, count);
    if (count)
        values_copy(copy->items, argv + first, count);
    return copy;
}

Value arguments_restricted_callee(Context *cx) {
    Value thrower = from_cell(INTRINSIC(cx, throw_type_error));
    return accessor_new(cx, thrower, thrower);
}

Value op_new_arguments(Context *cx, Value callee, uint32_t argc, const Value *argv) {
    bool is_sloppy = arguments_have_callee(as_closure(callee)->routine->bytecode);
    Shape *shape = context_shape(cx, is_sloppy ? SHAPE_SLOPPY_ARGUMENTS : SHAPE_STRICT_ARGUMENTS);
    Values *items = arguments_copy(cx, argv, 0, argc);
    Array *array = (Array *)object_allocate(cx, shape, sizeof(Array));
    array->object.cell.elements = ELEMENTS_ARGUMENTS;
    array->elements = (Elements){argc ? items->items : NULL, argc, argc};
    add_named_properties(cx, &array->object, argc,
                         is_sloppy ? callee : arguments_restricted_callee(cx));
    return from_cell(array);
}

Value op_new_mapped_arguments(Context *cx, Value callee, uint32_t argc, const Value *argv,
                              Value scope, const Values *slots) {
    Shape *shape = context_shape(cx, SHAPE_MAPPED_ARGUMENTS);
    Values *list = arguments_copy(cx, argv, 0, argc);
    MappedArguments *mapped = (MappedArguments *)object_allocate(cx, shape, sizeof *mapped);
    mapped->object.cell.elements = ELEMENTS_EXOTIC;
    mapped->scope = (Scope *)as_cell(scope);
    mapped->slots = slots;
    mapped->list = list;
    add_named_properties(cx, &mapped->object, argc, callee);
    return from_cell(mapped);
}

Value op_new_rest(Context *cx, uint32_t argc, const Value *argv, uint32_t first) {
    uint32_t count = argc - MIN(first, argc);
    Values *items = arguments_copy(cx, argv, first, count);
    Array *array = (Array *)object_allocate(cx, context_shape(cx, SHAPE_ARRAY), sizeof(Array));
    array->object.cell.elements = ELEMENTS_ANY;
    array->elements = (Elements){items->items, count, count};
    return from_cell(array);
}

// ---- The internal methods                                #sec-arguments-exotic-objects ----

// The parameter that `key` is mapped to, or NULL.
static Value *find_parameter(const MappedArguments *mapped, Key key) {
    uint32_t index = key_index(key);
    if (!key_is_index(key) || index >= mapped->slots->cell.count ||
        (mapped->list && index >= mapped->list->cell.count))
        return NULL;
    int32_t slot = as_int32(mapped->slots->items[index]);
    return slot < 0 ? NULL : &mapped->scope->slots[slot];
}

static bool is_listed(const MappedArguments *mapped, Key key) {
    return mapped->list && key_is_index(key) && key_index(key) < mapped->list->cell.count;
}

// Where the value of `key` is, unless it is an ordinary property's.
static Value *find_value(const MappedArguments *mapped, Key key) {
    Value *parameter = find_parameter(mapped, key);
    return !parameter && is_listed(mapped, key) ? &mapped->list->items[key_index(key)] : parameter;
}

// The list goes last, and until then hides the elements that an attempt cut short has left.
static void make_ordinary(Context *cx, MappedArguments *mapped) {
    const Values *list = mapped->list;
    if (!list)
        return;
    uint32_t count = MIN(list->cell.count, mapped->slots->cell.count);
    WRITE(cx, mapped, mapped->slots, arguments_copy(cx, mapped->slots->items, 0, count));
    for (uint32_t i = 0; i < list->cell.count; i++) {
        Descriptor element = data_descriptor(list->items[i], PROPERTY_DEFAULT);
        ordinary_define_own(cx, &mapped->object, key_from_index(i), &element);
    }
    mapped->list = NULL;
}

static void unmap(MappedArguments *mapped, Key key) {
    ASSERT(!mapped->list);
    ((Values *)mapped->slots)->items[key_index(key)] = from_int32(-1);
}

static Value mapped_get_own(Context *cx, Object *o, Key key, Descriptor *found) {
    const MappedArguments *mapped = (MappedArguments *)o;
    if (is_listed(mapped, key))
        *found = data_descriptor(VALUE_UNDEFINED, PROPERTY_DEFAULT);
    else if (!as_boolean(ordinary_get_own(cx, o, key, found)))
        return VALUE_FALSE;
    const Value *value = find_value(mapped, key);
    if (value)
        found->value = *value;
    return VALUE_TRUE;
}

static Value mapped_define_own(Context *cx, Object *o, Key key, const Descriptor *descriptor) {
    MappedArguments *mapped = (MappedArguments *)o;
    if (key_is_index(key))
        make_ordinary(cx, mapped);
    Value *parameter = find_parameter(mapped, key);
    if (!parameter)
        return ordinary_define_own(cx, o, key, descriptor);
    bool is_accessor = descriptor_is_accessor(descriptor);
    Descriptor change = *descriptor;
    if (!is_accessor && is_hole(change.value))
        change.value = *parameter;
    if (!as_boolean(TRY(ordinary_define_own(cx, o, key, &change))))
        return VALUE_FALSE;
    if (!is_accessor)
        WRITE(cx, mapped->scope, *parameter, change.value);
    if (is_accessor || descriptor_denies(descriptor, PROPERTY_WRITABLE))
        unmap(mapped, key);
    return VALUE_TRUE;
}

static Value mapped_has(Context *cx, Object *o, Key key) {
    return is_listed((MappedArguments *)o, key) ? VALUE_TRUE : ordinary_has(cx, o, key);
}

static Value mapped_get(Context *cx, Object *o, Key key, Value receiver) {
    const Value *value = find_value((MappedArguments *)o, key);
    return value ? *value : ordinary_get(cx, o, key, receiver);
}

// A mapped element is always writable, and its ordinary value is never read.
static Value mapped_set(Context *cx, Object *o, Key key, Value value, Value receiver) {
    MappedArguments *mapped = (MappedArguments *)o;
    Value *place = receiver == from_cell(o) ? find_value(mapped, key) : NULL;
    if (place) {
        WRITE(cx, find_parameter(mapped, key) ? &mapped->scope->cell : &mapped->list->cell, *place,
              value);
        return VALUE_TRUE;
    }
    if (key_is_index(key))
        make_ordinary(cx, mapped);
    return ordinary_set(cx, o, key, value, receiver);
}

static Value mapped_delete(Context *cx, Object *o, Key key) {
    MappedArguments *mapped = (MappedArguments *)o;
    if (key_is_index(key))
        make_ordinary(cx, mapped);
    Value deleted = ordinary_delete(cx, o, key);
    if (as_boolean(deleted) && find_parameter(mapped, key))
        unmap(mapped, key);
    return deleted;
}

static Value mapped_prevent_extensions(Context *cx, Object *o) {
    make_ordinary(cx, (MappedArguments *)o);
    return ordinary_prevent_extensions(cx, o);
}

static Value mapped_own_keys(Context *cx, Object *o, ValueList *keys) {
    make_ordinary(cx, (MappedArguments *)o);
    return ordinary_own_keys(cx, o, keys);
}

const ExoticMethods mapped_arguments_methods = {
    .prevent_extensions = mapped_prevent_extensions,
    .get_own = mapped_get_own,
    .define_own = mapped_define_own,
    .has = mapped_has,
    .get = mapped_get,
    .set = mapped_set,
    .delete_own = mapped_delete,
    .own_keys = mapped_own_keys,
};
