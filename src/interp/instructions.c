// instructions.c: literals, construction and the other instructions that are neither operators nor
// property accesses.

#include "interp/instructions.h"

#include "interp/cache.h"
#include "interp/shared_cache.h"
#include "object/enumerate.h"
#include "object/inlinable.h"
#include "object/operations.h"

Value op_get_prototype(Context *cx, Value object) {
    const Object *prototype = object_shape(cx, as_object(object))->prototype;
    return prototype ? from_cell(prototype) : VALUE_NULL;
}

// ---- Literals ----

Shape *op_literal_shape(Context *cx, Routine *routine, uint32_t site, const Values *keys) {
    if (routine->literal_sites[site])
        return (Shape *)routine->literal_sites[site];
    Shape *shape = context_shape(cx, SHAPE_EMPTY_OBJECT);
    if (keys->cell.count > 0)
        shape = shape_root(cx, KIND_OBJECT, shape->prototype, align_up(keys->cell.count, 2));
    for (uint32_t i = 0; i < keys->cell.count; i++)
        shape = shape_add_field(cx, shape, keys->items[i], PROPERTY_DEFAULT);
    WRITE(cx, routine, routine->literal_sites[site], &shape->cell);
    return shape;
}

Value op_new_object(Context *cx, Shape *shape, const Value *values) {
    Object *o = object_allocate(cx, shape, sizeof(Object));
    for (uint32_t slot = shape->slot_count; slot-- > 0; shape = shape->parent) {
        object_inline_slots(o)[slot] = values[slot];
        if (unlikely(!seen_admits(shape->added.hint.seen, values[slot])))
            hint_record(cx, &shape->added.hint, values[slot], false);
    }
    return from_cell(o);
}

Value op_copy_array(Context *cx, const Values *items) {
    return from_cell(array_from_values(cx, items->items, items->cell.count));
}

Value op_new_regexp(Context *cx, Routine *routine, uint32_t site, Value pattern, Value flags) {
    const Upcalls *upcalls = &cx->runtime->upcalls;
    if (!routine->literal_sites[site])
        WRITE(cx, routine, routine->literal_sites[site],
              as_cell(TRY(upcalls->new_regexp(cx, pattern, flags))));
    return upcalls->copy_regexp(cx, from_cell(routine->literal_sites[site]));
}

// GetTemplateObject                                                    #sec-gettemplateobject
Value op_get_template(Context *cx, Routine *routine, uint32_t site, const Values *strings) {
    if (!routine->literal_sites[site]) {
        uint32_t count = strings->cell.count / 2;
        Object *cooked = &array_from_values(cx, strings->items, count)->object;
        Object *raw = &array_from_values(cx, strings->items + count, count)->object;
        set_integrity_level(cx, raw, true);
        object_add(cx, cooked, ATOM(cx, raw), from_cell(raw), 0);
        set_integrity_level(cx, cooked, true);
        WRITE(cx, routine, routine->literal_sites[site], &cooked->cell);
    }
    return from_cell(routine->literal_sites[site]);
}

// ---- Scopes ----

Value op_new_scope(Context *cx, Value parent, uint32_t count) {
    return from_cell(scope_new(cx, parent, count));
}

Value op_copy_scope(Context *cx, Value scope) {
    const Scope *old = (Scope *)as_cell(scope);
    Scope *copy = scope_new(cx, old->parent, old->cell.count);
    for (uint32_t i = 0; i < old->cell.count; i++)
        copy->slots[i] = old->slots[i];
    return from_cell(copy);
}

// ---- Functions ----

static bool is_default_has_instance(Value method) {
    return is_kind(method, KIND_NATIVE_FUNCTION) &&
           ((NativeFunction *)as_cell(method))->inlinable == INLINE_FUNCTION_HAS_INSTANCE;
}

static Value search_prototypes(Context *cx, Value object, Value prototype) {
    do {
        CellKind kind = as_cell(object)->kind;
        if (unlikely(kind == KIND_PROXY || kind == KIND_CALLABLE_PROXY)) {
            TRY(check_stack(cx));
            object = TRY(object_get_prototype(cx, as_object(object)));
        } else {
            object = op_get_prototype(cx, object);
        }
    } while (object != prototype && !is_null(object));
    return from_boolean(object == prototype);
}

static NEVER_INLINE Value learn_inheritance(Context *cx, Value object, Value prototype) {
    Shape *shape = object_shape(cx, as_object(object));
    // A proxy's shape has no prototype, and a chain that holds one cannot be watched.
    Watchpoint *chain = shape->prototype && !shape_is_own(shape)
                            ? prototype_watch_chain(cx, shape->prototype)
                            : NULL;
    Value answer = TRY(search_prototypes(cx, object, prototype));
    if (chain)
        shared_insert(cx, false, prototype,
                      &(CacheEntry){shape->id, as_boolean(answer) ? ENTRY_INHERITED : ENTRY_MISSING,
                                    .chain = chain});
    return answer;
}

// The last steps of OrdinaryHasInstance.
Value op_inherits_from(Context *cx, Value value, Value prototype) {
    if (!is_object(value))
        return VALUE_FALSE;
    const CacheEntry *entry = shared_find(cx, false, as_cell(value)->shape, prototype);
    if (likely(entry && watchpoint_holds(entry->chain)))
        return from_boolean(entry->kind == ENTRY_INHERITED);
    return learn_inheritance(cx, value, prototype);
}

// InstanceofOperator, with its two look-ups going through the shared cache.
Value op_instance_of(Context *cx, Value value, Value target) {
    if (!is_kind(target, KIND_CLOSURE) && !is_kind(target, KIND_NATIVE_FUNCTION))
        return instance_of(cx, value, target);
    Value method = TRY(megamorphic_get(cx, target, SYMBOL(cx, hasInstance)));
    if (unlikely(!is_default_has_instance(method) && !is_nullish(method)))
        return from_boolean(to_boolean(TRY(CALL(cx, method, target, value))));
    if (!is_object(value))
        return VALUE_FALSE;
    Value prototype = TRY(megamorphic_get(cx, target, ATOM(cx, prototype)));
    if (unlikely(!is_object(prototype)))
        return throw_type_error(cx, "Function has non-object prototype '%s' in instanceof check",
                                describe_value(cx, prototype));
    return op_inherits_from(cx, value, prototype);
}

static uint32_t expected_properties(const Routine *routine, Value new_target) {
    uint32_t count = routine->bytecode->expected_properties;
    if (is_kind(new_target, KIND_CLOSURE) && as_closure(new_target)->routine != routine)
        count += as_closure(new_target)->routine->bytecode->expected_properties;
    return count;
}

Value op_create_this(Context *cx, Routine *routine, Value new_target, PropertyCache *cache) {
    Value prototype;
    if (unlikely(!cache_try_load(cache, new_target, &prototype)))
        prototype = TRY(op_get_named(cx, new_target, cache));
    if (unlikely(!is_object(prototype))) {
        Context *realm = (Context *)as_cell(TRY(function_context(cx, new_target)));
        return from_cell(object_new(realm));
    }
    return from_cell(
        object_new_instance(cx, as_object(prototype), expected_properties(routine, new_target)));
}

Value op_coerce_this(Context *cx, Value self) {
    return is_nullish(self) ? from_cell(cx->global) : to_object(cx, self);
}

Value throw_bad_callee(Context *cx, const Bytecode *bytecode, uint32_t offset, bool constructs) {
    if (constructs)
        return throw_type_error(cx, "%s is not a constructor",
                                bytecode_describe_constructor(cx, bytecode, offset));
    return throw_type_error(cx, "%s is not a function",
                            bytecode_describe_callee(cx, bytecode, offset));
}

Value op_throw_not_callable(Context *cx, Routine *routine, uint32_t offset) {
    const Bytecode *bytecode = routine->bytecode;
    return throw_bad_callee(cx, bytecode, offset, bytecode->code[offset] == OP_Construct);
}

// ---- Keys and iteration ----

Value op_to_text(Context *cx, Value value) {
    return is_number(value) ? value : to_string(cx, value);
}

Value op_to_addend(Context *cx, Value value) {
    return op_to_text(cx, TRY(to_primitive(cx, value, PREFER_DEFAULT)));
}

Value op_to_key(Context *cx, Value value) {
    if (!is_object(value))
        return value;
    return key_to_value(cx, TRY(to_key(cx, value)));
}

// A plain array has had no iterator so far. It needs one only if the loop's body has given array
// iterators a `return` method.
Value op_close_iterator(Context *cx, Value iterator, Value next) {
    if (is_number(next)) {
        if (likely(invariant_holds(cx, INVARIANT_ARRAY_ITERATION)))
            return VALUE_UNDEFINED;
        iterator = array_iterator_new(cx, iterator, ITERATE_VALUES); // which the loop did without
        ((ArrayIterator *)as_object(iterator))->index = next;
    }
    return iterator_close(cx, iterator, VALUE_UNDEFINED);
}

Value op_for_in_start(Context *cx, Value object) {
    return for_in_enumerator(cx, as_object(object));
}

Value op_for_in_key(Context *cx, Value object, const Values *enumerator, uint32_t index) {
    Value name = enumerator->items[index];
    if (from_cell(object_shape(cx, as_object(object))) == enumerator->items[0])
        return name;
    Key key = key_from_string(cx, as_string(name));
    return as_boolean(TRY(object_has(cx, as_object(object), key))) ? name : VALUE_UNDEFINED;
}
