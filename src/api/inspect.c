// inspect.c: what a console or a prompt needs to know of a value, and no script could find out.
#include "api/diagnostics.h"
#include "api/host.h"
#include "builtins/keyed.h"
#include "builtins/promise.h"
#include "object/enumerate.h"
#include "object/proxy.h"

const char *diagnostics_kind_of(fj_value value) {
#define X(name, ...) [KIND_##name] = #name,
    static const char *const names[] = {OBJECT_CELL_KINDS(X)};
#undef X
    return is_object(value) ? names[as_cell(value)->kind] : "";
}

static Value make_pair(Context *cx, Value first, Value second) {
    return from_cell(array_from_values(cx, (Value[]){first, second}, 2));
}

static Value make_array(Context *cx, const ValueList *list) {
    return from_cell(array_from_values(cx, value_list_items(list), value_list_count(list)));
}

static Value peek_promise(Context *cx, const Promise *promise) {
    static const char *const states[] = {"pending", "fulfilled", "rejected"};
    PromiseState state = promise_state(promise);
    return make_pair(cx, TRY(string_from_ascii(cx, states[state])),
                     state == PROMISE_PENDING ? VALUE_UNDEFINED : promise->result);
}

static Value peek_iterator(Context *cx, const KeyedIterator *iterator) {
    const HashCollection *collection = iterator->collection;
    IterationKind iteration = as_int32(iterator->iteration);
    CollectionCursor cursor = iterator->cursor;
    ValueList rest = {0};
    for (const Value *entry; collection && (entry = collection_next(collection, &cursor));) {
        Value parts[] = {entry[0], entry[collection->object.cell.kind == KIND_MAP]};
        value_list_push(cx, NULL, &rest,
                        iteration == ITERATE_ENTRIES ? make_pair(cx, parts[0], parts[1])
                                                     : parts[iteration]);
    }
    return make_pair(cx, from_boolean(iteration == ITERATE_ENTRIES), make_array(cx, &rest));
}

static Value peek(Context *cx, Value object) {
    switch (is_object(object) ? as_cell(object)->kind : KIND_OBJECT) {
    case KIND_BOOLEAN_OBJECT:
    case KIND_NUMBER_OBJECT:
    case KIND_STRING_OBJECT:
    case KIND_SYMBOL_OBJECT:
    case KIND_BIGINT_OBJECT:
    case KIND_DATE: return ((const Wrapper *)as_cell(object))->value;
    case KIND_PROXY:
    case KIND_CALLABLE_PROXY: return as_proxy(object)->target;
    case KIND_PROMISE: return peek_promise(cx, as_promise(object));
    case KIND_MAP_ITERATOR:
    case KIND_SET_ITERATOR: return peek_iterator(cx, (const KeyedIterator *)as_cell(object));
    default: return VALUE_UNDEFINED;
    }
}

fj_value diagnostics_peek(fj_context *cx, fj_value object) { return GUARDED(cx, peek, object); }

static Value list_named_keys(Context *cx, Value object) {
    ValueList keys = {0};
    if (is_kind(object, KIND_MODULE_NAMESPACE))
        TRY(object_own_keys(cx, as_object(object), &keys));
    else if (is_object(object))
        ordinary_named_keys(cx, as_object(object), &keys);
    ValueList names = {0};
    for (uint32_t i = 0; i < value_list_count(&keys); i++)
        value_list_push(cx, NULL, &names, key_to_value(cx, value_list_items(&keys)[i]));
    return make_array(cx, &names);
}

fj_value diagnostics_named_keys(fj_context *cx, fj_value object) {
    return GUARDED(cx, list_named_keys, object);
}

fj_value diagnostics_lexical_names(fj_context *cx) {
    return GUARDED(cx, list_named_keys, from_cell(context_of(cx)->global_lexicals));
}

static Value find_builtin(Context *cx, const char *name) {
#define X(id, global) [INTRINSIC_##id] = (global),
    static const char *const names[INTRINSIC_COUNT] = {INTRINSICS(X)};
#undef X
    for (IntrinsicId id = 0; id < INTRINSIC_COUNT; id++)
        if (names[id] && strcmp(names[id], name) == 0)
            return from_cell(context_intrinsic(cx, id));
    return VALUE_UNDEFINED;
}

fj_value diagnostics_builtin(fj_context *cx, const char *name) {
    return GUARDED(cx, find_builtin, name);
}
