// keyed.c: access by a key that is an operand: an index, a name or a private name.
//
// An index leaves a record of the kinds of elements and of every irregularity met. A name makes
// the site a named cache for as long as it is always the same one.

#include "interp/keyed.h"

#include "interp/cache.h"
#include "interp/instructions.h"
#include "object/elements.h"
#include "object/operations.h"

// Whether `key` is a number from 0 to INT32_MAX.
static ALWAYS_INLINE bool note_index(PropertyCache *cache, Value key, uint32_t *index) {
    if (is_double(key)) {
        key = from_number(as_double(key) + 0.0); // -0 names element 0
        if (is_int32(key))
            cache->keyed |= KEYED_DOUBLE_INDEX;
    }
    *index = (uint32_t)key;
    return is_int32(key) && as_int32(key) >= 0;
}

// Returns the cache to use for `name`: NULL, for the shared one, unless it is the site's only name.
// A string that is not the atom itself counts as another name, since guards compare addresses.
static ALWAYS_INLINE PropertyCache *note_name(Context *cx, PropertyCache *cache, Value operand,
                                              Key name) {
    if (operand == cache->key)
        return cache;
    if (!(cache->keyed & KEYED_NAME) && operand == name) {
        cache->keyed |= KEYED_NAME;
        WRITE(cx, cache_routine(cache), cache->key, name);
        return cache;
    }
    cache->keyed |= KEYED_NAME | KEYED_MANY_NAMES;
    cache->state = CACHE_MEGAMORPHIC;
    return NULL;
}

static bool is_table(Context *cx, const PropertyCache *cache, Value base) {
    return !cache && is_object(base) && object_is_table(cx, as_object(base));
}

// Whether the site has nothing more to learn from this access, whose operand is a Key as it is.
static ALWAYS_INLINE bool is_another_name(const PropertyCache *cache, Value base, Value operand) {
    return cache->keyed & KEYED_MANY_NAMES && is_string(operand) &&
           (as_cell(operand)->flags & (STRING_ATOM | STRING_INDEX)) == STRING_ATOM &&
           is_object(base);
}

// Converts a key that `note_index` refused.
static ALWAYS_INLINE Key note_key(Context *cx, PropertyCache *cache, Value operand) {
    const String *atom = is_string(operand) ? string_known_atom(as_string(operand)) : NULL;
    if (likely(atom && !(atom->cell.flags & STRING_INDEX)))
        return from_cell(atom);
    if (is_symbol(operand))
        return operand;
    if (!is_string(operand))
        cache->keyed |= KEYED_OTHER;
    Key key = TRY(to_key(cx, operand));
    if (key_is_index(key))
        cache->keyed |= KEYED_OTHER;
    return key;
}

static const Elements *dense_elements(Object *o) {
    static const Elements none;
    if (elements_are_dense(o->cell.elements))
        return object_elements(o);
    return o->cell.elements == ELEMENTS_NONE ? &none : NULL;
}

// Whether an element that the object lacks is sure to be missing from its prototypes too.
static bool holes_are_plain(Context *cx, Object *o) {
    Object *prototype = object_shape(cx, o)->prototype;
    return !prototype || prototype_has_no_elements(cx, prototype);
}

// Returns the element, the hole if it is plainly missing, or VALUE_EXCEPTION if only the long way
// can tell. Nothing is thrown.
static Value probe_element(Context *cx, PropertyCache *cache, Object *o, uint32_t index) {
    cache->element_kinds |= 1U << o->cell.elements;
    if (elements_are_typed(o->cell.elements)) {
        if (index < TYPED_LENGTH(o))
            return typed_array_load(cx, (TypedArray *)o, index);
        cache->keyed |= KEYED_OUT_OF_BOUNDS;
        return VALUE_EXCEPTION; // a shared buffer may have grown
    }
    const Elements *elements = dense_elements(o);
    if (elements) {
        Value element = elements_get_dense(o, index);
        if (!is_hole(element))
            return element;
        cache->keyed |= index < elements->length ? KEYED_HOLE : KEYED_OUT_OF_BOUNDS;
        if (holes_are_plain(cx, o))
            return VALUE_HOLE;
    }
    cache->keyed |= KEYED_OTHER;
    return VALUE_EXCEPTION;
}

static Value get_by_index(Context *cx, PropertyCache *cache, Value base, uint32_t index) {
    if (is_kind(base, KIND_MAPPED_ARGUMENTS)) {
        cache->element_kinds |= 1U << ELEMENTS_EXOTIC;
        cache->keyed |= KEYED_OTHER;
        return mapped_arguments_methods.get(cx, as_object(base), key_from_index(index), base);
    }
    if (is_object(base)) {
        Value element = probe_element(cx, cache, as_object(base), index);
        if (!is_exception(element))
            return is_hole(element) ? VALUE_UNDEFINED : element;
    } else if (is_string(base)) {
        cache->keyed |= KEYED_STRING;
        if (index < as_string(base)->length)
            return string_from_code_unit(cx, string_at(string_flat(cx, as_string(base)), index));
        cache->keyed |= KEYED_OUT_OF_BOUNDS;
    } else {
        cache->keyed |= KEYED_OTHER;
    }
    return get_property(cx, base, key_from_index(index));
}

// The base is checked before the key is converted, so the message cannot run its `toString`.
Value throw_nullish_base(Context *cx, Value base, Value key, bool is_store) {
    const char *name =
        is_object(key) ? describe_value(cx, key) : key_to_utf8(cx, TRY(to_key(cx, key)));
    return throw_type_error(cx, "Cannot %s properties of %s (%s '%s')", is_store ? "set" : "read",
                            is_null(base) ? "null" : "undefined", is_store ? "setting" : "reading",
                            name);
}

static NEVER_INLINE Value get_element(Context *cx, Value base, Value key, PropertyCache *cache) {
    uint32_t index;
    if (note_index(cache, key, &index))
        return get_by_index(cx, cache, base, index);
    if (unlikely(is_nullish(base))) {
        cache->keyed |= KEYED_OTHER;
        return throw_nullish_base(cx, base, key, false);
    }
    Key name = TRY(note_key(cx, cache, key));
    if (key_is_index(name))
        return get_property(cx, base, name);
    cache = note_name(cx, cache, key, name);
    if (is_table(cx, cache, base))
        return object_get(cx, as_object(base), name, base);
    return cache_load(cx, base, base, name, cache);
}

Value op_get_element(Context *cx, Value base, Value key, PropertyCache *cache) {
    if (!is_another_name(cache, base, key))
        return get_element(cx, base, key, cache);
    return object_is_table(cx, as_object(base)) ? table_get(cx, as_object(base), key)
                                                : megamorphic_get(cx, base, key);
}

Value op_has_element(Context *cx, Value base, Value key, PropertyCache *cache) {
    if (unlikely(!is_object(base))) {
        cache->keyed |= KEYED_OTHER;
        return operator_in(cx, key, base);
    }
    Object *o = as_object(base);
    uint32_t index;
    if (note_index(cache, key, &index)) {
        Value element = probe_element(cx, cache, o, index);
        return is_exception(element) ? object_has(cx, o, key_from_index(index))
                                     : from_boolean(!is_hole(element));
    }
    Key name = TRY(note_key(cx, cache, key));
    if (key_is_index(name))
        return object_has(cx, o, name);
    cache = note_name(cx, cache, key, name);
    return is_table(cx, cache, base) ? object_has(cx, o, name) : cache_has(cx, o, name, cache);
}

// These two return false if only the long way can do the store.
static bool store_typed(PropertyCache *cache, TypedArray *array, uint32_t index, Value value) {
    bool holds_bigints = array->object.cell.elements >= ELEMENTS_BIGINT64;
    if (index >= array->length) {
        cache->keyed |= KEYED_OUT_OF_BOUNDS;
        return false;
    }
    if (holds_bigints ? !is_bigint(value) : !is_number(value))
        return false;
    typed_array_store(array, index, value);
    return true;
}

static bool store_dense(Context *cx, PropertyCache *cache, Object *o, uint32_t index, Value value) {
    const Elements *elements = dense_elements(o);
    if (!elements || o->cell.elements == ELEMENTS_FROZEN) {
        cache->keyed |= KEYED_OTHER;
        return false;
    }
    if (!is_hole(elements_get_dense(o, index))) {
        elements_set_dense(cx, o, index, value);
        return true;
    }
    cache->keyed |= index < elements->length    ? KEYED_HOLE
                    : index == elements->length ? KEYED_OUT_OF_BOUNDS
                                                : KEYED_OTHER;
    if (o->cell.elements == ELEMENTS_NONE || !holes_are_plain(cx, o) ||
        o->cell.flags & OBJECT_PROTOTYPE) {
        cache->keyed |= KEYED_OTHER;
        return false;
    }
    elements_add(cx, o, index, value, PROPERTY_DEFAULT);
    return true;
}

static Value set_by_index(Context *cx, PropertyCache *cache, Value base, uint32_t index,
                          Value value, bool strict) {
    cache->stored |= value_seen(value);
    if (!is_object(base)) {
        cache->keyed |= KEYED_OTHER;
        return set_property(cx, base, key_from_index(index), value, strict);
    }
    Object *o = as_object(base);
    Value result = VALUE_UNDEFINED;
    cache->element_kinds |= 1U << o->cell.elements;
    bool is_done = elements_are_typed(o->cell.elements)
                       ? store_typed(cache, (TypedArray *)o, index, value)
                       : store_dense(cx, cache, o, index, value);
    if (!is_done)
        result = set_property(cx, base, key_from_index(index), value, strict);
    cache->element_kinds |= 1U << o->cell.elements;
    return result;
}

static NEVER_INLINE Value set_element(Context *cx, Value base, Value key, Value value,
                                      PropertyCache *cache, StoreMode mode) {
    uint32_t index;
    if (note_index(cache, key, &index))
        return set_by_index(cx, cache, base, index, value, mode == STORE_STRICT);
    if (unlikely(is_nullish(base))) {
        cache->keyed |= KEYED_OTHER;
        return throw_nullish_base(cx, base, key, true);
    }
    Key name = TRY(note_key(cx, cache, key));
    if (!key_is_index(name)) {
        cache = note_name(cx, cache, key, name);
        if (!is_table(cx, cache, base))
            return cache_store(cx, base, name, value, cache, mode);
    }
    return set_property(cx, base, name, value, mode == STORE_STRICT);
}

Value op_set_element(Context *cx, Value base, Value key, Value value, PropertyCache *cache,
                     Routine *routine) {
    StoreMode mode = routine_store_mode(routine);
    if (!is_another_name(cache, base, key))
        return set_element(cx, base, key, value, cache, mode);
    if (!object_is_table(cx, as_object(base)))
        return cache_store(cx, base, key, value, NULL, mode);
    return table_try_set(cx, as_object(base), key, value)
               ? VALUE_UNDEFINED
               : set_property(cx, base, key, value, mode == STORE_STRICT);
}

Value op_get_private(Context *cx, Value base, Value name, PropertyCache *cache) {
    return cache_load(cx, base, base, name, note_name(cx, cache, name, name));
}

Value op_set_private(Context *cx, Value base, Value name, Value value, PropertyCache *cache) {
    return cache_store(cx, base, name, value, note_name(cx, cache, name, name), STORE_STRICT);
}

Value op_define_private(Context *cx, Value base, Value name, Value value, PropertyCache *cache) {
    return cache_store(cx, base, name, value, note_name(cx, cache, name, name), STORE_DEFINE);
}
