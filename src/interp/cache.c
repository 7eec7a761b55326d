// cache.c: named access through inline caches.
//
// A site remembers how it reached its property in up to four shapes. A site that meets more, or
// something that cannot be cached, is megamorphic from then on, and looks in a table that all such
// sites share, by shape and key. An entry is an access plan made compact. One that looked past the
// receiver is good while the prototype chain's watchpoint holds, and one that stores is good for
// the values that the field's hint admitted when it was made, since hints only widen.
//
// Source: Hoelzle, Chambers and Ungar, "Optimizing Dynamically-Typed Object-Oriented Languages
// With Polymorphic Inline Caches", ECOOP 1991.

#include "interp/cache.h"

#include "interp/instructions.h"
#include "interp/shared_cache.h"
#include "object/cell_methods.h"
#include "object/operations.h"

// A KIND_BYTES, traced with its cache.
typedef struct {
    Cell cell;
    Routine *routine;
    CacheEntry entries[MAX_CACHED_SHAPES - 1];
} MoreEntries;

// ---- A site's entries ----

static MoreEntries *more_entries(const PropertyCache *cache) {
    return cache->more->kind == KIND_BYTES ? (MoreEntries *)cache->more : NULL;
}

Routine *cache_routine(const PropertyCache *cache) {
    MoreEntries *more = more_entries(cache);
    return more ? more->routine : (Routine *)cache->more;
}

// The n-th entry, or NULL past the last that there is room for.
static ALWAYS_INLINE CacheEntry *entry_at(const PropertyCache *cache, uint32_t n) {
    if (n == 0)
        return (CacheEntry *)&cache->first;
    MoreEntries *more = more_entries(cache);
    return more && n < MAX_CACHED_SHAPES ? &more->entries[n - 1] : NULL;
}

static ALWAYS_INLINE CacheEntry *site_find(PropertyCache *cache, uint32_t shape) {
    if (cache->first.shape == shape)
        return &cache->first;
    MoreEntries *more = more_entries(cache);
    for (uint32_t i = 0; more && i < COUNT_OF(more->entries); i++) {
        if (more->entries[i].shape == shape)
            return &more->entries[i];
    }
    return NULL;
}

static bool entry_is_unused(const Runtime *runtime, const CacheEntry *entry) {
    return entry->kind == ENTRY_EMPTY ||
           (entry->shape >= SHAPE_ID_FIRST_OBJECT &&
            runtime->shapes[entry->shape]->cell.flags & SHAPE_RETIRED);
}

uint32_t property_cache_shapes(const PropertyCache *cache, uint32_t shape_ids[MAX_CACHED_SHAPES]) {
    if (cache->state != CACHE_SHAPES)
        return 0;
    const Runtime *runtime = cache_routine(cache)->context->runtime;
    uint32_t count = 0;
    const CacheEntry *entry;
    for (uint32_t n = 0; (entry = entry_at(cache, n)); n++) {
        if (!entry_is_unused(runtime, entry))
            shape_ids[count++] = entry->shape;
    }
    return count;
}

static CacheEntry *site_make_room(Context *cx, PropertyCache *cache) {
    CacheEntry *entry;
    for (uint32_t n = 0; (entry = entry_at(cache, n)); n++) {
        if (entry_is_unused(cx->runtime, entry))
            return entry;
    }
    if (more_entries(cache))
        return NULL;
    MoreEntries *more = heap_allocate(heap_of(cx), KIND_BYTES, sizeof(MoreEntries));
    more->routine = cache_routine(cache);
    cache->more = &more->cell;
    return &more->entries[0];
}

// Returns false if the site is megamorphic instead.
static bool site_insert(Context *cx, PropertyCache *cache, const CacheEntry *entry) {
    CacheEntry *place = NULL;
    if (entry->kind != ENTRY_GENERIC && cache->state != CACHE_MEGAMORPHIC) {
        place = site_find(cache, entry->shape);
        place = place ? place : site_make_room(cx, cache);
    }
    cache->state = place ? CACHE_SHAPES : CACHE_MEGAMORPHIC;
    if (!place)
        return false;
    *place = *entry;
    heap_barrier_all(heap_of(cx), cache_routine(cache));
    return true;
}

static void entry_trace(Tracer *tracer, const CacheEntry *entry) {
    if (entry->shape >= SHAPE_ID_FIRST_OBJECT)
        trace_cell(tracer, tracer_runtime(tracer)->shapes[entry->shape]);
    if (entry_adds(entry))
        trace_cell(tracer, entry->next);
    trace_cell(tracer, entry->chain);
}

void cache_trace(Tracer *tracer, const PropertyCache *cache) {
    trace_cell(tracer, more_entries(cache));
    trace_value(tracer, cache->key);
    const CacheEntry *entry;
    for (uint32_t n = 0; (entry = entry_at(cache, n)); n++)
        entry_trace(tracer, entry);
}

// ---- A site's entries, or else the shared ones ----

static ALWAYS_INLINE CacheEntry *find_entry(Context *cx, PropertyCache *cache, bool is_store,
                                            uint32_t shape, Key key) {
    if (cache && cache->state != CACHE_MEGAMORPHIC)
        return site_find(cache, shape);
    return shared_find(cx, is_store, shape, key);
}

// `shape` may be one that no object has any more, and must outlive any allocation here.
static void remember(Context *cx, PropertyCache *cache, bool is_store, Key key,
                     const CacheEntry *entry, const Shape *shape) {
    if (!cache || !site_insert(cx, cache, entry))
        shared_insert(cx, is_store, key, entry);
    keep_alive(shape);
}

// ---- From plans to entries ----

// `inline_kind` is the first of the three kinds for where the slot may be.
static void entry_locate(CacheEntry *entry, const AccessPlan *plan, EntryKind inline_kind) {
    uint32_t index = plan->index + (plan->is_inline ? sizeof(Object) / sizeof(Value) : 0);
    if (plan->holder) {
        entry->kind = inline_kind + (ENTRY_INHERITED - ENTRY_INLINE);
        entry->inherited =
            plan->is_inline ? (Value *)plan->holder + index : &plan->holder->slots->values[index];
    } else if (index <= UINT16_MAX) {
        entry->kind = inline_kind + !plan->is_inline;
        entry->index = index;
    }
}

static CacheEntry entry_from_plan(uint32_t shape, const AccessPlan *plan) {
    CacheEntry entry = {.shape = shape, .kind = ENTRY_GENERIC};
    switch (plan->kind) {
    case ACCESS_GENERIC: return entry;
    case ACCESS_DATA:
        if (!(plan->field->attributes & FIELD_BINDING))
            entry_locate(&entry, plan, ENTRY_INLINE);
        break;
    case ACCESS_ACCESSOR: entry_locate(&entry, plan, ENTRY_ACCESSOR_INLINE); break;
    case ACCESS_MISSING: entry.kind = ENTRY_MISSING; break;
    case ACCESS_ARRAY_LENGTH: entry.kind = ENTRY_ARRAY_LENGTH; break;
    case ACCESS_STRING_LENGTH: entry.kind = ENTRY_STRING_LENGTH; break;
    case ACCESS_ADD:
        entry_locate(&entry, plan, ENTRY_ADD_INLINE);
        entry.next = plan->next;
        if (entry.kind == ENTRY_ADD_OUTLINE && slots_capacity_for(plan->index) == plan->index)
            entry.kind = ENTRY_ADD_GROWING;
        break;
    }
    entry.chain = plan->chain;
    return entry;
}

static const Accessor *entry_accessor(const CacheEntry *entry, Value base) {
    switch (entry->kind) {
    case ENTRY_ACCESSOR_INLINE: return (Accessor *)as_cell(((Value *)as_cell(base))[entry->index]);
    case ENTRY_ACCESSOR_OUTLINE:
        return (Accessor *)as_cell(as_object(base)->slots->values[entry->index]);
    case ENTRY_ACCESSOR_INHERITED: return (Accessor *)as_cell(*entry->inherited);
    default: return NULL;
    }
}

// A lazy function's shape cannot be cached, so a site that has to wake one caches the shape that
// follows. It gets away with that once: if it goes on meeting new functions, no guard would hold.
static void wake_function(Context *cx, Value base, PropertyCache *cache) {
    object_materialize(cx, as_object(base));
    if (cache && cache->state != CACHE_EMPTY)
        cache->state = CACHE_MEGAMORPHIC;
}

static bool is_lazy(Value v) { return is_callable(v) && as_cell(v)->flags & OBJECT_LAZY; }

// Two of a closure's lazy properties can be read without waking it.
static bool is_lazy_closure_key(Context *cx, Value v, Key key) {
    return (key == ATOM(cx, length) || key == ATOM(cx, name)) && is_kind(v, KIND_CLOSURE) &&
           as_cell(v)->flags & OBJECT_LAZY;
}

static const Shape *shape_of_value(Context *cx, Value v) {
    return is_object(v) ? object_shape(cx, as_object(v)) : NULL;
}

// ---- Private names: of fields and brands, since methods are held in variables ----

static bool find_private(Context *cx, Value base, Key name, Descriptor *found) {
    return is_object(base) && as_boolean(ordinary_get_own(cx, as_object(base), name, found));
}

const char *private_name_text(Context *cx, Key name) {
    Value description = as_symbol(name)->description;
    return is_string(description) ? string_to_utf8(cx, as_string(description), NULL) : "#";
}

static Value load_private(Context *cx, Value base, Key name) {
    Descriptor found;
    if (!find_private(cx, base, name, &found))
        return throw_type_error(
            cx, "Cannot read private member %s from an object whose class did not declare it",
            private_name_text(cx, name));
    return found.value;
}

static Value store_private(Context *cx, Value base, Key name, Value value) {
    Descriptor found;
    if (!find_private(cx, base, name, &found))
        return throw_type_error(
            cx, "Cannot write private member %s to an object whose class did not declare it",
            private_name_text(cx, name));
    return ordinary_define_own(cx, as_object(base), name, &(Descriptor){.value = value});
}

static Value define_private(Context *cx, Value base, Key name, Value value) {
    Descriptor found;
    if (find_private(cx, base, name, &found))
        return throw_type_error(cx, "Cannot initialize %s twice on the same object",
                                private_name_text(cx, name));
    object_add(cx, as_object(base), name, value, PROPERTY_DEFAULT);
    return VALUE_UNDEFINED;
}

// ---- Loads ----

static Value load_uncached(Context *cx, Value base, Value receiver, Key key) {
    if (key_is_private(key))
        return load_private(cx, base, key);
    if (is_lazy_closure_key(cx, base, key)) {
        const Bytecode *bytecode = as_closure(base)->routine->bytecode;
        return key == ATOM(cx, name) ? bytecode->name : from_int32(bytecode->length);
    }
    return is_object(base) ? object_get(cx, as_object(base), key, receiver)
                           : get_property(cx, base, key);
}

static ALWAYS_INLINE Value load_through(Context *cx, const CacheEntry *entry, Value base,
                                        Value receiver, Key key) {
    Value result;
    if (entry_load(entry, base, &result))
        return result;
    if (entry->kind == ENTRY_MISSING)
        return VALUE_UNDEFINED;
    const Accessor *accessor = entry_accessor(entry, base);
    if (accessor && !is_undefined(accessor->getter))
        return call(cx, accessor->getter, receiver, 0, NULL);
    return load_uncached(cx, base, receiver, key);
}

static CacheEntry learn_load(Context *cx, Value base, Key key, PropertyCache *cache) {
    AccessPlan plan = {ACCESS_GENERIC};
    if (!is_nullish(base))
        plan = access_plan_get(cx, value_shape_id(base), key);
    if (plan.kind == ACCESS_GENERIC && is_lazy(base) && !is_lazy_closure_key(cx, base, key) &&
        (key == ATOM(cx, prototype) || key == ATOM(cx, length) || key == ATOM(cx, name))) {
        wake_function(cx, base, cache);
        plan = access_plan_get(cx, value_shape_id(base), key);
    }
    CacheEntry entry = entry_from_plan(value_shape_id(base), &plan);
    remember(cx, cache, false, key, &entry, NULL);
    return entry;
}

static Value load_from_primitive(Context *cx, Value base, Key key) {
    if (is_string(base) && key == ATOM(cx, length))
        return from_int32((int32_t)as_string(base)->length);
    return cache_load(cx, from_cell(primitive_prototype(cx, value_shape_id(base))), base, key,
                      NULL);
}

static NEVER_INLINE Value load_miss(Context *cx, Value base, Value receiver, Key key,
                                    PropertyCache *cache) {
    if (!is_object(base) && !is_nullish(base) && !key_is_private(key) &&
        (!cache || cache->state == CACHE_MEGAMORPHIC))
        return load_from_primitive(cx, base, key);
    CacheEntry entry = learn_load(cx, base, key, cache);
    return load_through(cx, &entry, base, receiver, key);
}

static NEVER_INLINE Value load_unusual(Context *cx, Value base, Value receiver, Key key,
                                       PropertyCache *cache, const CacheEntry *entry) {
    if (entry && entry->kind != ENTRY_EMPTY && entry_chain_holds(entry))
        return load_through(cx, entry, base, receiver, key);
    return load_miss(cx, base, receiver, key, cache);
}

static ALWAYS_INLINE Value load(Context *cx, Value base, Value receiver, Key key,
                                PropertyCache *cache) {
    const CacheEntry *entry = find_entry(cx, cache, false, value_shape_id(base), key);
    Value result;
    if (likely(entry && entry_load(entry, base, &result)))
        return result;
    if (entry && entry->kind == ENTRY_MISSING && entry_chain_holds(entry))
        return VALUE_UNDEFINED;
    return load_unusual(cx, base, receiver, key, cache, entry);
}

Value cache_load(Context *cx, Value base, Value receiver, Key key, PropertyCache *cache) {
    return load(cx, base, receiver, key, cache);
}

Value op_get_named(Context *cx, Value base, PropertyCache *cache) {
    return load(cx, base, base, cache->key, cache);
}

Value op_get_super(Context *cx, Value start, Value receiver, PropertyCache *cache) {
    return cache_load(cx, start, receiver, cache->key, cache);
}

Value megamorphic_get(Context *cx, Value base, Key key) { return load(cx, base, base, key, NULL); }

Value cache_has(Context *cx, Object *o, Key key, PropertyCache *cache) {
    const CacheEntry *entry = find_entry(cx, cache, false, o->cell.shape, key);
    EntryKind kind = entry && entry_chain_holds(entry)
                         ? entry->kind
                         : learn_load(cx, from_cell(o), key, cache).kind;
    return kind == ENTRY_GENERIC ? object_has(cx, o, key) : from_boolean(kind != ENTRY_MISSING);
}

// An entry that looked past the receiver shows that it lacks the key, whatever the chain does.
Value cache_has_own(Context *cx, Object *o, Key key) {
    if (key_is_index(key) || o->cell.kind != KIND_OBJECT || object_is_table(cx, o))
        return has_own_property(cx, o, key);
    const CacheEntry *entry = shared_find(cx, false, o->cell.shape, key);
    switch (entry ? entry->kind : learn_load(cx, from_cell(o), key, NULL).kind) {
    case ENTRY_INLINE:
    case ENTRY_OUTLINE: return VALUE_TRUE;
    case ENTRY_MISSING:
    case ENTRY_INHERITED: return VALUE_FALSE;
    default: return has_own_property(cx, o, key);
    }
}

// ---- Stores ----

static Value store_uncached(Context *cx, Value base, Key key, Value value, StoreMode mode) {
    if (key_is_private(key))
        return mode == STORE_DEFINE ? define_private(cx, base, key, value)
                                    : store_private(cx, base, key, value);
    if (mode == STORE_DEFINE)
        return create_data_property_or_throw(cx, as_object(base), key, value);
    return set_property(cx, base, key, value, mode == STORE_STRICT);
}

static Value store_by_call(Context *cx, const CacheEntry *entry, Value base, Key key, Value value,
                           StoreMode mode) {
    const Accessor *accessor = entry_accessor(entry, base);
    if (accessor && !is_undefined(accessor->setter))
        return CALL(cx, accessor->setter, base, value);
    return store_uncached(cx, base, key, value, mode);
}

static AccessPlan plan_store(Context *cx, Value base, Key key, StoreMode mode) {
    if (!is_object(base))
        return (AccessPlan){ACCESS_GENERIC};
    if (mode == STORE_DEFINE)
        return access_plan_define(cx, as_cell(base)->shape, key);
    return access_plan_set(cx, as_cell(base)->shape, key);
}

static Key store_key(Key key, StoreMode mode) {
    return mode == STORE_DEFINE ? key | DEFINE_TAG : key;
}

// A plain store is done before its entry is kept, so that the entry sees the widened hint.
static Value store_miss(Context *cx, Value base, Key key, Value value, PropertyCache *cache,
                        StoreMode mode) {
    if (!cache && is_kind(base, KIND_OBJECT) &&
        shape_suspects_table(cx, object_shape(cx, as_object(base)), key)) {
        object_make_table(cx, as_object(base));
        return store_uncached(cx, base, key, value, mode);
    }
    AccessPlan plan = plan_store(cx, base, key, mode);
    if (plan.kind == ACCESS_GENERIC && is_lazy(base)) {
        wake_function(cx, base, cache);
        plan = plan_store(cx, base, key, mode);
    }
    const Shape *shape = shape_of_value(cx, base);
    CacheEntry entry = entry_from_plan(value_shape_id(base), &plan);
    bool is_plain =
        entry.kind != ENTRY_GENERIC && (plan.kind == ACCESS_DATA || plan.kind == ACCESS_ADD);
    if (is_plain && plan.kind == ACCESS_ADD) {
        if (!cache)
            shape_note_computed_key(plan.next);
        object_extend(cx, as_object(base), plan.next, value);
        entry.seen = plan.field->hint.seen;
    } else if (is_plain) {
        hint_record(cx, &plan.field->hint, value, true);
        entry.seen = plan.field->hint.seen;
        WRITE(cx, as_cell(base), *object_slot(shape, as_object(base), plan.field->slot), value);
    }
    remember(cx, cache, true, store_key(key, mode), &entry, shape);
    return is_plain ? VALUE_UNDEFINED : store_by_call(cx, &entry, base, key, value, mode);
}

static NEVER_INLINE Value store_unusual(Context *cx, Value base, Key key, Value value,
                                        PropertyCache *cache, StoreMode mode) {
    const CacheEntry *found =
        find_entry(cx, cache, true, value_shape_id(base), store_key(key, mode));
    if (!found || found->kind == ENTRY_EMPTY || !entry_chain_holds(found))
        return store_miss(cx, base, key, value, cache, mode);
    if (!found->seen)
        return store_by_call(cx, found, base, key, value, mode);
    if (!seen_admits(found->seen, value))
        return store_miss(cx, base, key, value, cache, mode);
    CacheEntry growing = *found; // a collection may prune the shared cache
    ASSERT(growing.kind == ENTRY_ADD_GROWING);
    Object *o = as_object(base);
    object_reserve_slots(cx, o, growing.index + 1U);
    object_set_shape(cx, o, growing.next);
    WRITE(cx, o, o->slots->values[growing.index], value);
    return VALUE_UNDEFINED;
}

static ALWAYS_INLINE Value store(Context *cx, Value base, Key key, Value value,
                                 PropertyCache *cache, StoreMode mode) {
    const CacheEntry *entry =
        find_entry(cx, cache, true, value_shape_id(base), store_key(key, mode));
    if (likely(entry && entry_store(cx, entry, base, value)))
        return VALUE_UNDEFINED;
    return store_unusual(cx, base, key, value, cache, mode);
}

Value cache_store(Context *cx, Value base, Key key, Value value, PropertyCache *cache,
                  StoreMode mode) {
    return store(cx, base, key, value, cache, mode);
}

Value cache_set(Context *cx, Object *o, Key key, Value value) {
    if (!key_is_index(key) && !object_is_table(cx, o))
        return store(cx, from_cell(o), key, value, NULL, STORE_STRICT);
    return !key_is_index(key) && table_try_set(cx, o, key, value)
               ? VALUE_UNDEFINED
               : set_property(cx, from_cell(o), key, value, true);
}

Value cache_define(Context *cx, Object *o, Key key, Value value) {
    if (key_is_index(key) || object_is_table(cx, o))
        return create_data_property_or_throw(cx, o, key, value);
    return store(cx, from_cell(o), key, value, NULL, STORE_DEFINE);
}

Value op_set_named(Context *cx, Value base, Value value, PropertyCache *cache, Routine *routine) {
    return cache_store(cx, base, cache->key, value, cache, routine_store_mode(routine));
}

Value op_define_named(Context *cx, Value base, Value value, PropertyCache *cache) {
    return cache_store(cx, base, cache->key, value, cache, STORE_DEFINE);
}
