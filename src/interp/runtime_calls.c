// runtime_calls.c: the operations behind the Runtime instruction that need only objects.
// See bytecode/runtime_calls.h for the arguments of each.

#include "bytecode/case_table.h"
#include "interp/cache.h"
#include "interp/frame.h"
#include "interp/instructions.h"
#include "object/dense.h"
#include "object/descriptor.h"
#include "object/enumerate.h"
#include "object/operations.h"

const RuntimeFunction runtime_functions[RUNTIME_CALL_COUNT] = {
#define X(name) runtime_##name,
    RUNTIME_CALLS(X)
#undef X
};

Value runtime_throw_error(Context *cx, const Value *arguments, uint32_t count) {
    Object *prototype = context_intrinsic(cx, as_int32(arguments[0]));
    return throw_value(cx, from_cell(error_new(cx, prototype, arguments[1])));
}

typedef struct {
    Routine *routine;
    uint32_t offset;
    uint32_t frames_to_skip;
} Whereabouts;

static bool visit_frame(void *data, Routine *routine, uint32_t offset) {
    Whereabouts *found = data;
    found->routine = routine;
    found->offset = offset;
    return found->frames_to_skip-- > 0;
}

// Where the frame `depth` out from the running one is, or else the outermost.
static Whereabouts find_frame(Context *cx, uint32_t depth) {
    Whereabouts found = {.frames_to_skip = depth};
    stack_walk(cx->runtime, visit_frame, &found);
    return found;
}

// [[Construct]] makes these checks once the constructor is off the stack, so its errors are of the
// caller's realm.
Value runtime_refuse_derived_result(Context *cx, const Value *arguments, uint32_t count) {
    Context *caller = find_frame(cx, 1).routine->context;
    if (as_boolean(arguments[0]))
        return throw_type_error(caller, "Derived constructors may only return object or undefined");
    return op_throw_uninitialized(caller, string_from_ascii(cx, "this"));
}

Value runtime_find_case(Context *cx, const Value *arguments, uint32_t count) {
    return from_int32(case_table_find(cx, (const Values *)as_cell(arguments[1]), arguments[0]));
}

Value runtime_to_object(Context *cx, const Value *arguments, uint32_t count) {
    return to_object(cx, arguments[0]);
}

Value runtime_require_coercible(Context *cx, const Value *arguments, uint32_t count) {
    if (!is_nullish(arguments[0]))
        return arguments[0];
    const char *text = describe_value(cx, arguments[0]);
    if (!is_undefined(arguments[1]))
        return throw_type_error(cx, "Cannot destructure property '%s' of '%s' as it is %s.",
                                key_to_utf8(cx, arguments[1]), text, text);
    return throw_type_error(cx, "Cannot destructure '%s' as it is %s.", text, text);
}

// ---- Properties ----

Value runtime_delete_property(Context *cx, const Value *arguments, uint32_t count) {
    Object *o = as_object(TRY(to_object(cx, arguments[0])));
    Key key = TRY(to_key(cx, arguments[1]));
    if (!as_boolean(arguments[2]))
        return object_delete(cx, o, key);
    TRY(delete_property_or_throw(cx, o, key));
    return VALUE_TRUE;
}

Value runtime_set_property(Context *cx, const Value *arguments, uint32_t count) {
    if (is_nullish(arguments[0]))
        return throw_nullish_base(cx, arguments[0], arguments[1], true);
    Key key = TRY(to_key(cx, arguments[1]));
    return set_property(cx, arguments[0], key, arguments[2], as_boolean(arguments[3]));
}

Value runtime_get_super_element(Context *cx, const Value *arguments, uint32_t count) {
    Object *start = as_object(TRY(to_object(cx, arguments[0])));
    return object_get(cx, start, TRY(to_key(cx, arguments[1])), arguments[2]);
}

Value runtime_set_super(Context *cx, const Value *arguments, uint32_t count) {
    Object *start = as_object(TRY(to_object(cx, arguments[0])));
    Key key = TRY(to_key(cx, arguments[1]));
    if (as_boolean(TRY(object_set(cx, start, key, arguments[2], arguments[3]))) ||
        !as_boolean(arguments[4]))
        return VALUE_UNDEFINED;
    return throw_type_error(cx, "Cannot assign to read only property '%s' of object",
                            key_to_utf8(cx, key));
}

Value runtime_has_private(Context *cx, const Value *arguments, uint32_t count) {
    if (!is_object(arguments[0]))
        return throw_type_error(cx, "Cannot use 'in' operator to search for '%s' in %s",
                                private_name_text(cx, arguments[1]),
                                describe_value(cx, arguments[0]));
    Descriptor found;
    return ordinary_get_own(cx, as_object(arguments[0]), arguments[1], &found);
}

Value runtime_new_private_name(Context *cx, const Value *arguments, uint32_t count) {
    return symbol_new(cx, arguments[0], SYMBOL_PRIVATE);
}

Value runtime_has_with_binding(Context *cx, const Value *arguments, uint32_t count) {
    if (!as_boolean(TRY(object_has(cx, as_object(arguments[0]), arguments[1]))))
        return VALUE_FALSE;
    Value unscopables = TRY(get_property(cx, arguments[0], SYMBOL(cx, unscopables)));
    if (!is_object(unscopables))
        return VALUE_TRUE;
    return from_boolean(!to_boolean(TRY(get_property(cx, unscopables, arguments[1]))));
}

Value runtime_new_variable_object(Context *cx, const Value *arguments, uint32_t count) {
    return from_cell(object_new_with_prototype(cx, NULL));
}

// ---- Literals and classes ----

Value runtime_define_element(Context *cx, const Value *arguments, uint32_t count) {
    Key key = TRY(to_key(cx, arguments[1]));
    return cache_define(cx, as_object(arguments[0]), key, arguments[2]);
}

static Value define_member(Context *cx, const Value *arguments, Descriptor member) {
    Key key = TRY(to_key(cx, arguments[1]));
    member.specified =
        descriptor_is_accessor(&member) ? PROPERTY_DEFAULT & ~PROPERTY_WRITABLE : PROPERTY_DEFAULT;
    member.attributes = as_int32(arguments[3]) & member.specified;
    return define_property_or_throw(cx, as_object(arguments[0]), key, &member);
}

Value runtime_define_method(Context *cx, const Value *arguments, uint32_t count) {
    return define_member(cx, arguments, (Descriptor){.value = arguments[2]});
}

Value runtime_define_getter(Context *cx, const Value *arguments, uint32_t count) {
    return define_member(cx, arguments, (Descriptor){.getter = arguments[2]});
}

Value runtime_define_setter(Context *cx, const Value *arguments, uint32_t count) {
    return define_member(cx, arguments, (Descriptor){.setter = arguments[2]});
}

Value runtime_set_function_name(Context *cx, const Value *arguments, uint32_t count) {
    const char *prefix =
        is_undefined(arguments[2]) ? NULL : string_to_utf8(cx, as_string(arguments[2]), NULL);
    set_function_name(cx, as_object(arguments[0]), TRY(to_key(cx, arguments[1])), prefix);
    return arguments[0];
}

Value runtime_set_literal_prototype(Context *cx, const Value *arguments, uint32_t count) {
    if (!is_object(arguments[1]) && !is_null(arguments[1]))
        return VALUE_UNDEFINED;
    return object_set_prototype(cx, as_object(arguments[0]), arguments[1]);
}

Value runtime_spread_object(Context *cx, const Value *arguments, uint32_t count) {
    Object *copy = is_object(arguments[0]) ? object_try_clone(cx, as_object(arguments[0])) : NULL;
    if (!copy) {
        copy = object_new(cx);
        TRY(copy_properties_with(cx, cache_define, copy, arguments[0], NULL, 0));
    }
    return from_cell(copy);
}

Value runtime_copy_data_properties(Context *cx, const Value *arguments, uint32_t count) {
    Values *excluded = count > 2 ? values_new(cx, count - 2) : NULL;
    for (uint32_t i = 2; i < count; i++)
        WRITE(cx, excluded, excluded->items[i - 2], TRY(to_key(cx, arguments[i])));
    return copy_properties_with(cx, cache_define, as_object(arguments[0]), arguments[1],
                                excluded ? excluded->items : NULL, count - 2);
}

// The object that a class's prototype inherits from, or null.
static Value prototype_parent(Context *cx, Value heritage) {
    if (is_hole(heritage))
        return from_cell(INTRINSIC(cx, object_prototype));
    if (is_null(heritage))
        return VALUE_NULL;
    if (!is_constructor(heritage))
        return throw_type_error(cx, "Class extends value %s is not a constructor or null",
                                describe_value(cx, heritage));
    Value parent = TRY(get_property(cx, heritage, ATOM(cx, prototype)));
    if (!is_object(parent) && !is_null(parent))
        return throw_type_error(cx, "Class extends value does not have valid prototype property %s",
                                describe_value(cx, parent));
    return parent;
}

// The prototype is made as one from the start, so its methods leave no trail of shared shapes.
Value runtime_make_class(Context *cx, const Value *arguments, uint32_t count) {
    Object *constructor = as_object(arguments[0]);
    Value heritage = arguments[1], parent = TRY(prototype_parent(cx, heritage));
    Shape *root = shape_root(cx, KIND_OBJECT, is_null(parent) ? NULL : as_object(parent), 0);
    Object *prototype = object_allocate(cx, root, sizeof(Object));
    object_make_prototype(cx, prototype);
    object_add(cx, prototype, ATOM(cx, constructor), arguments[0], PROPERTY_HIDDEN);
    if (!is_hole(arguments[2]))
        set_function_name(cx, constructor, TRY(to_key(cx, arguments[2])), NULL);
    object_add(cx, constructor, ATOM(cx, prototype), from_cell(prototype), 0);
    if (!is_hole(heritage) && !is_null(heritage))
        TRY(object_set_prototype(cx, constructor, heritage));
    return from_cell(prototype);
}

// ---- Spreading ----

Value runtime_append(Context *cx, const Value *arguments, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        TRY(array_append(cx, as_array(arguments[0]), arguments[i]));
    return arguments[0];
}

static Value append_elements(Context *cx, Array *array, Array *source, uint32_t start) {
    if (start == 0 && elements_are_packed(source->object.cell.elements) &&
        elements_are_dense(array->object.cell.elements)) {
        TRY(dense_append_all(cx, array, source));
        return from_cell(array);
    }
    if (source->elements.length > (uint64_t)start + MAX_DENSE_LENGTH)
        return throw_range_error(cx, "Invalid array length");
    for (uint32_t i = start; i < source->elements.length; i++) {
        Value element = elements_get_dense(&source->object, i);
        if (unlikely(is_hole(element))) {
            TRY(check_stack(cx));
            element = TRY(get_index(cx, from_cell(source), i));
        }
        TRY(array_append(cx, array, element));
    }
    return from_cell(array);
}

static Value append_steps(Context *cx, Array *array, IteratorRecord *record) {
    for (Value value; !is_hole(value = TRY(iterator_step_value(cx, record)));)
        TRY(array_append(cx, array, value));
    return from_cell(array);
}

Value runtime_append_spread(Context *cx, const Value *arguments, uint32_t count) {
    if (iterates_as_plain_array(cx, arguments[1]))
        return append_elements(cx, as_array(arguments[0]), as_array(arguments[1]), 0);
    Value method = VALUE_UNDEFINED;
    if (!is_nullish(arguments[1]))
        method = TRY(get_property(cx, arguments[1], SYMBOL(cx, iterator)));
    if (!is_callable(method))
        return throw_type_error(cx, "%s", string_to_utf8(cx, as_string(arguments[2]), NULL));
    IteratorRecord record;
    TRY(get_iterator_from_method(cx, arguments[1], method, &record));
    return append_steps(cx, as_array(arguments[0]), &record);
}

Value runtime_append_rest(Context *cx, const Value *arguments, uint32_t count) {
    if (is_number(arguments[2]))
        return append_elements(cx, as_array(arguments[0]), as_array(arguments[1]),
                               (uint32_t)as_number(arguments[2]));
    return append_steps(cx, as_array(arguments[0]), &(IteratorRecord){arguments[1], arguments[2]});
}

Value runtime_spread_list(Context *cx, const Value *arguments, uint32_t count) {
    if (iterates_as_plain_array(cx, arguments[0]) &&
        elements_are_packed(as_cell(arguments[0])->elements))
        return arguments[0];
    return runtime_append_spread(
        cx, (Value[]){from_cell(array_new(cx, 0)), arguments[0], arguments[1]}, 3);
}

static NEVER_INLINE Value throw_bad_callee_here(Context *cx, bool constructs) {
    Whereabouts here = find_frame(cx, 0);
    return throw_bad_callee(cx, here.routine->bytecode, here.offset, constructs);
}

Value runtime_call_spread(Context *cx, const Value *arguments, uint32_t count) {
    if (unlikely(!is_callable(arguments[0])))
        return throw_bad_callee_here(cx, false);
    return call_with_array_like(cx, arguments[0], arguments[1], arguments[2]);
}

Value runtime_construct_spread(Context *cx, const Value *arguments, uint32_t count) {
    if (unlikely(!is_constructor(arguments[0])))
        return throw_bad_callee_here(cx, true);
    const Values *list = (Values *)as_cell(TRY(list_from_array_like(cx, arguments[2])));
    return construct(cx, arguments[0], arguments[1], list->cell.count, list->items);
}

static Value complain_of_next(Context *cx, Value self, const Args *args) {
    return throw_type_error(cx, "The iterator does not provide a 'next' method");
}

Value runtime_missing_next(Context *cx, const Value *arguments, uint32_t count) {
    return from_cell(native_function_new(cx, complain_of_next, ATOM(cx, empty), 0, 0));
}

Value runtime_close_iterator_quietly(Context *cx, const Value *arguments, uint32_t count) {
    if (is_exception(op_close_iterator(cx, arguments[0], arguments[1])))
        TRY(catch_exception(cx));
    return VALUE_UNDEFINED;
}
