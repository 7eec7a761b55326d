// elements.c: indexed properties, dense where that wastes little and sparse otherwise.
//
// Dense elements become sparse when fewer than one in SPARSE_RATIO would be present, and dense
// again at twice that density. So an array filled backwards, or at random, ends up dense, and
// memory stays in proportion to what was stored.
#include "object/elements.h"

#include <stdlib.h>

#include "object/access.h"
#include "object/cell_methods.h"
#include "object/element_kinds.h"
#include "object/error.h"
#include "object/own_shape.h"
#include "object/sparse.h"

enum {
    SPARSE_RATIO = 16,
    ALWAYS_DENSE_GAP = 16,            // holes that one store may leave, without a count being taken
    ALWAYS_DENSE_ARRAY = 4096,        // an index below this keeps an array dense
    ALWAYS_DENSE_OBJECT = 512,        // ... or any other object
    MAX_PREALLOCATED = 1 << 25,       // the most holes that setting a length makes room for
    MAX_SPARE_AFTER_TRUNCATION = 256, // items; more are given back, if they are most of the room
};

// Storage.

// Holes, at least `capacity` of them. Large ones may fail, leaving `data` NULL.
static ALWAYS_INLINE Elements storage_try_new(Context *cx, ElementsKind kind, uint32_t capacity) {
    size_t size = sizeof(Cell) + capacity * sizeof(Value);
    CellKind cell_kind = elements_are_double(kind) ? KIND_BYTES : KIND_VALUES;
    Cell *cell;
    if (size <= SMALL_CELL_LIMIT) {
        size = align_up(size, CELL_ALIGNMENT);
        cell = heap_allocate(heap_of(cx), cell_kind, size);
    } else {
        size = heap_good_size(size);
        cell = heap_try_allocate(heap_of(cx), cell_kind, size);
        if (!cell)
            return (Elements){0};
    }
    cell->count = MIN(size / sizeof(Value) - 1, MAX_DENSE_LENGTH);
    Elements storage = {(Value *)(cell + 1), .capacity = cell->count};
    if (elements_are_double(kind))
        fill_holes(kind, storage.data, 0, storage.capacity);
    return storage;
}

static _Noreturn void out_of_memory(Context *cx) {
    cx->runtime->memory.exhausted(&cx->runtime->memory);
    UNREACHABLE();
}

static ALWAYS_INLINE Elements storage_new(Context *cx, ElementsKind kind, uint32_t capacity) {
    Elements storage = storage_try_new(cx, kind, capacity);
    if (!storage.data)
        out_of_memory(cx);
    return storage;
}

static void install(Context *cx, Object *o, ElementsKind kind, Elements storage) {
    Elements *elements = object_elements(o);
    elements->data = storage.data;
    elements->capacity = storage.capacity;
    o->cell.elements = kind;
    heap_barrier_all(heap_of(cx), o);
}

static bool reallocate(Context *cx, Object *o, uint32_t kept, uint32_t capacity) {
    Elements storage = storage_try_new(cx, o->cell.elements, capacity);
    if (!storage.data)
        return false;
    values_copy(storage.data, object_elements(o)->data, kept);
    install(cx, o, o->cell.elements, storage);
    return true;
}

static bool reserve(Context *cx, Object *o, uint32_t capacity) {
    const Elements *elements = object_elements(o);
    if (capacity <= elements->capacity)
        return true;
    if (capacity > MAX_DENSE_LENGTH)
        return false;
    // Doubling while it is cheap, then by half.
    uint32_t length = elements->length;
    uint32_t grown = length < 1024 ? 2 * length + 5 : length + length / 2;
    return reallocate(cx, o, length, MIN(MAX(capacity, grown), MAX_DENSE_LENGTH));
}

bool array_reserve(Context *cx, Array *array, uint32_t capacity) {
    return reserve(cx, &array->object, capacity);
}

void array_generalize(Context *cx, Array *array, ElementsKind kind) {
    ElementsKind old = array->object.cell.elements;
    if (kind == old || old == ELEMENTS_ANY_HOLEY)
        return;
    kind = join_kinds(old, kind);
    const Elements *elements = &array->elements;
    if (elements_are_double(kind) == elements_are_double(old)) {
        array->object.cell.elements = kind;
        return;
    }
    Elements storage = {0};
    if (elements->capacity)
        storage = storage_new(cx, kind, elements->capacity);
    for (uint32_t i = 0; i < elements->length; i++)
        storage.data[i] = encode(kind, decode(old, elements->data[i]));
    install(cx, &array->object, kind, storage);
}

static void make_holey(Object *o) {
    if (!is_holey(o->cell.elements))
        o->cell.elements++;
}

void elements_set_dense(Context *cx, Object *o, uint32_t index, Value value) {
    ElementsKind kind = o->cell.elements;
    if (holds_only_int32(kind) ? !is_int32(value)
                               : elements_are_double(kind) && !is_number(value)) {
        array_generalize(cx, (Array *)o, kind_for_value(value));
        kind = o->cell.elements;
    }
    Value *item = &object_elements(o)->data[index];
    *item = encode(kind, value);
    heap_barrier(heap_of(cx), o, item, value);
}

// Reading the word before the elements would be a cache miss that the marker has not prefetched.
static ALWAYS_INLINE void trace_elements(Tracer *tracer, const Elements *elements,
                                         bool is_shifted) {
    if (!elements->data)
        return;
    const Cell *cell = (const Cell *)(elements->data - 1);
    if (unlikely(is_shifted))
        cell -= skipped_items(elements->data);
    if (heap_is_live(cell) && cell->kind == KIND_VALUES)
        trace_storage(tracer, cell);
    else
        trace_cell(tracer, cell);
}

void array_trace(Tracer *tracer, Cell *cell) {
    trace_elements(tracer, &((Array *)cell)->elements, cell->flags & OBJECT_SHIFTED);
}

void slots_trace(Tracer *tracer, Cell *cell) {
    Slots *slots = (Slots *)cell;
    trace_elements(tracer, &slots->elements, false);
    trace_values(tracer, slots->values, cell->count);
}

// New arrays.

static ALWAYS_INLINE Array *array_allocate(Context *cx, ElementsKind kind) {
    Array *array = (Array *)object_allocate(cx, context_shape(cx, SHAPE_ARRAY), sizeof(Array));
    array->object.cell.elements = kind;
    return array;
}

Array *array_new(Context *cx, uint32_t capacity) {
    Array *array = array_allocate(cx, ELEMENTS_INT32);
    if (capacity)
        install(cx, &array->object, ELEMENTS_INT32, storage_new(cx, ELEMENTS_INT32, capacity));
    return array;
}

Value array_new_of_kind(Context *cx, ElementsKind kind, uint32_t capacity) {
    Array *array = array_allocate(cx, kind);
    if (capacity == 0)
        return from_cell(array);
    Elements storage =
        capacity > MAX_DENSE_LENGTH ? (Elements){0} : storage_try_new(cx, kind, capacity);
    if (!storage.data)
        return throw_range_error(cx, "Invalid array length");
    install(cx, &array->object, kind, storage);
    return from_cell(array);
}

Value array_of_any(Context *cx, const Value *values, uint32_t count) {
    // The storage was allocated last, so filling it needs no barrier.
    Array *array = as_array(TRY(array_new_of_kind(cx, ELEMENTS_ANY, count)));
    values_copy(array->elements.data, values, count);
    array->elements.length = count;
    return from_cell(array);
}

Array *array_from_values(Context *cx, const Value *values, uint32_t count) {
    ElementsKind kind = kind_for_values(values, count);
    Array *array = array_allocate(cx, kind);
    if (!count)
        return array;
    if (count > MAX_DENSE_LENGTH)
        out_of_memory(cx);
    Elements storage = storage_new(cx, kind, count);
    if (elements_are_double(kind))
        for (uint32_t i = 0; i < count; i++)
            storage.data[i] = encode(ELEMENTS_DOUBLE, values[i]);
    else
        values_copy(storage.data, values, count);
    array->elements.data = storage.data;
    array->elements.length = count;
    array->elements.capacity = storage.capacity;
    heap_barrier_all(heap_of(cx), array);
    return array;
}

Value array_with_length(Context *cx, double length) {
    if (length > UINT32_MAX)
        return throw_range_error(cx, "Invalid array length");
    Array *array = array_allocate(cx, ELEMENTS_INT32);
    array_set_length(cx, array, (uint32_t)length);
    return from_cell(array);
}

Value array_append(Context *cx, Array *array, Value value) {
    uint32_t length = array->elements.length;
    if (likely(length < array->elements.capacity && value)) {
        elements_set_dense(cx, &array->object, length, value);
        array->elements.length++;
        return from_cell(array);
    }
    if (unlikely(length == UINT32_MAX))
        return throw_range_error(cx, "Invalid array length");
    if (is_hole(value))
        array_set_length(cx, array, length + 1);
    else
        elements_add(cx, &array->object, length, value, PROPERTY_DEFAULT);
    return from_cell(array);
}

// Sparse elements. An exotic object's ordinary elements are always sparse.

static Sparse *sparse_of(Object *o) {
    ASSERT(!elements_are_dense(o->cell.elements));
    const Elements *elements = object_elements(o);
    return elements && elements->data ? (Sparse *)(elements->data - 1) : NULL;
}

static void install_sparse(Context *cx, Object *o, Sparse *table) {
    Elements *elements = object_elements(o);
    elements->data = (Value *)table + 1;
    elements->capacity = 0;
    heap_barrier(heap_of(cx), o, NULL, from_cell(table));
}

static Elements *ensure_elements(Context *cx, Object *o) {
    if (!object_elements(o))
        WRITE(cx, o, o->slots, heap_allocate(heap_of(cx), KIND_SLOTS, sizeof(Slots)));
    return object_elements(o);
}

static uint32_t count_present(Object *o) {
    const Elements *elements = object_elements(o);
    if (!is_holey(o->cell.elements))
        return elements->length;
    Value hole = hole_of(o->cell.elements);
    uint32_t count = 0;
    for (uint32_t i = 0; i < elements->length; i++)
        count += elements->data[i] != hole;
    return count;
}

static uint8_t dense_attributes(ElementsKind kind) {
    return kind == ELEMENTS_FROZEN ? PROPERTY_ENUMERABLE : PROPERTY_DEFAULT;
}

void elements_make_sparse(Context *cx, Object *o) {
    ElementsKind kind = o->cell.elements;
    if (kind >= ELEMENTS_SPARSE)
        return;
    const Elements *elements = ensure_elements(cx, o);
    Sparse *table = sparse_new(cx, count_present(o));
    for (uint32_t i = 0; i < elements->length; i++)
        if (elements->data[i] != hole_of(kind))
            table =
                sparse_add(cx, table, i, decode(kind, elements->data[i]), dense_attributes(kind));
    install_sparse(cx, o, table);
    o->cell.elements = ELEMENTS_SPARSE;
}

static ElementsKind dense_kind_for(const Object *o, Sparse *table) {
    if (o->cell.kind != KIND_ARRAY)
        return o->cell.kind == KIND_ARGUMENTS ? ELEMENTS_ARGUMENTS : ELEMENTS_OBJECT;
    ElementsKind kind = ELEMENTS_INT32_HOLEY;
    SPARSE_FOR_EACH (entry, table) {
        kind = join_kinds(kind, kind_for_value(entry->value));
    }
    return kind;
}

static void make_dense_if_worthwhile(Context *cx, Object *o, Sparse *table) {
    uint32_t length = object_elements(o)->length;
    if (table->live < length / (SPARSE_RATIO / 2) || table->unusual || length > MAX_DENSE_LENGTH ||
        o->cell.elements != ELEMENTS_SPARSE || o->cell.flags & OBJECT_LENGTH_READ_ONLY)
        return;
    ElementsKind kind = dense_kind_for(o, table);
    Elements storage = storage_new(cx, kind, length);
    SPARSE_FOR_EACH (entry, table) {
        storage.data[entry->index] = encode(kind, entry->value);
    }
    install(cx, o, kind, storage);
}

static void add_sparse(Context *cx, Object *o, uint32_t index, Value value, uint8_t attributes) {
    elements_make_sparse(cx, o);
    ensure_elements(cx, o);
    Sparse *old = sparse_of(o);
    Sparse *table = sparse_add(cx, old ? old : sparse_new(cx, 1), index, value, attributes);
    if (table != old)
        install_sparse(cx, o, table);
    Elements *elements = object_elements(o);
    elements->length = MAX(elements->length, index + 1);
    make_dense_if_worthwhile(cx, o, table);
}

// Elements of any kind.

Value elements_find(Object *o, uint32_t index, uint8_t *attributes) {
    if (o->cell.elements < ELEMENTS_SPARSE) {
        *attributes = dense_attributes(o->cell.elements);
        return elements_get_dense(o, index);
    }
    Sparse *table = sparse_of(o);
    SparseEntry *entry = table ? sparse_find(table, index) : NULL;
    *attributes = entry ? entry->attributes : 0;
    return entry ? entry->value : VALUE_HOLE;
}

static bool should_grow_densely(Object *o, uint32_t index) {
    if (index >= MAX_DENSE_LENGTH)
        return false;
    uint32_t allowance = o->cell.kind == KIND_ARRAY ? ALWAYS_DENSE_ARRAY : ALWAYS_DENSE_OBJECT;
    // An object that is used as a queue of ids deletes behind itself, and so is always counted.
    if (index < allowance ||
        (o->cell.kind == KIND_ARRAY && index <= object_elements(o)->length + ALWAYS_DENSE_GAP))
        return true;
    return (index - allowance) / SPARSE_RATIO < count_present(o);
}

static bool add_dense(Context *cx, Object *o, uint32_t index, Value value) {
    Elements *elements = ensure_elements(cx, o);
    if (o->cell.elements == ELEMENTS_NONE)
        o->cell.elements = ELEMENTS_OBJECT;
    if (index >= elements->capacity) {
        if (!should_grow_densely(o, index))
            return false;
        if (o->cell.kind == KIND_ARRAY)
            array_generalize(cx, (Array *)o, kind_for_value(value));
        if (!reserve(cx, o, index + 1))
            out_of_memory(cx);
    }
    if (index > elements->length)
        make_holey(o);
    elements_set_dense(cx, o, index, value);
    elements->length = MAX(elements->length, index + 1);
    return true;
}

void elements_add(Context *cx, Object *o, uint32_t index, Value value, uint8_t attributes) {
    if (unlikely(o->cell.flags & OBJECT_PROTOTYPE) && shape_notes(object_shape(cx, o)))
        watchpoint_fire(cx, shape_notes(object_shape(cx, o))->no_elements);
    if (attributes != PROPERTY_DEFAULT || o->cell.elements >= ELEMENTS_SPARSE ||
        !add_dense(cx, o, index, value))
        add_sparse(cx, o, index, value, attributes);
}

void elements_replace(Context *cx, Object *o, uint32_t index, Value value, uint8_t attributes) {
    if (elements_are_dense(o->cell.elements) && attributes == dense_attributes(o->cell.elements)) {
        elements_set_dense(cx, o, index, value);
        return;
    }
    elements_make_sparse(cx, o);
    Sparse *table = sparse_of(o);
    sparse_update(cx, table, sparse_find(table, index), value, attributes);
}

void elements_remove(Context *cx, Object *o, uint32_t index) {
    if (elements_are_dense(o->cell.elements)) {
        make_holey(o);
        object_elements(o)->data[index] = hole_of(o->cell.elements);
        return;
    }
    Sparse *old = sparse_of(o), *table = sparse_remove(cx, old, sparse_find(old, index));
    if (table != old)
        install_sparse(cx, o, table);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const Key *)a > *(const Key *)b) - (*(const Key *)a < *(const Key *)b);
}

static void list_dense_keys(Context *cx, Object *o, ValueList *keys) {
    uint32_t length = object_elements(o)->length, first = value_list_count(keys);
    for (uint32_t i = 0; i < length; i++)
        if (elements_get_dense(o, i))
            value_list_push(cx, NULL, keys, key_from_index(i));
    // Deleting takes no count, so this is where a table of ids is found to have emptied.
    if (o->cell.elements == ELEMENTS_OBJECT && length > ALWAYS_DENSE_OBJECT &&
        value_list_count(keys) - first < length / SPARSE_RATIO)
        elements_make_sparse(cx, o);
}

void elements_list_keys(Context *cx, Object *o, ValueList *keys) {
    if (elements_are_dense(o->cell.elements)) {
        list_dense_keys(cx, o, keys);
        return;
    }
    Sparse *table = sparse_of(o);
    if (!table || !table->live)
        return;
    uint32_t first = value_list_count(keys);
    SPARSE_FOR_EACH (entry, table) {
        value_list_push(cx, NULL, keys, key_from_index(entry->index));
    }
    qsort(value_list_items(keys) + first, table->live, sizeof(Key), compare_keys);
}

static bool freezes_array(const Object *o, uint8_t removed) {
    return o->cell.kind == KIND_ARRAY && removed & PROPERTY_WRITABLE;
}

void elements_prepare_to_restrict(Context *cx, Object *o, uint8_t removed) {
    if (o->cell.elements == ELEMENTS_NONE || o->cell.elements == ELEMENTS_FROZEN)
        return;
    if (freezes_array(o, removed) && elements_are_dense(o->cell.elements))
        array_generalize(cx, (Array *)o, ELEMENTS_ANY_HOLEY);
    else
        elements_make_sparse(cx, o);
}

void elements_restrict(Context *cx, Object *o, uint8_t removed) {
    if (o->cell.elements == ELEMENTS_NONE || o->cell.elements == ELEMENTS_FROZEN)
        return;
    if (freezes_array(o, removed))
        o->cell.flags |= OBJECT_LENGTH_READ_ONLY;
    if (elements_are_dense(o->cell.elements)) {
        o->cell.elements = ELEMENTS_FROZEN;
        return;
    }
    Sparse *table = sparse_of(o);
    if (!table)
        return;
    SPARSE_FOR_EACH (entry, table) {
        sparse_update(cx, table, entry, entry->value, entry->attributes & ~removed);
    }
}

bool elements_are_empty(Object *o) {
    if (o->cell.elements == ELEMENTS_NONE)
        return true;
    if (elements_are_dense(o->cell.elements))
        return object_elements(o)->length == 0;
    bool is_empty_string =
        o->cell.kind == KIND_STRING_OBJECT && as_string(((Wrapper *)o)->value)->length == 0;
    if (o->cell.elements != ELEMENTS_SPARSE && !is_empty_string)
        return false;
    return !sparse_of(o) || !sparse_of(o)->live;
}

bool prototypes_have_elements(Context *cx, Object *first) {
    uint32_t links = 0;
    for (Object *prototype = first; prototype; prototype = object_shape(cx, prototype)->prototype) {
        if (!elements_are_empty(prototype))
            return true;
        note_link(cx, &links);
    }
    return false;
}

// Array length.

static void lengthen(Context *cx, Array *array, uint32_t length) {
    Object *o = &array->object;
    if (elements_are_dense(o->cell.elements)) {
        if ((length <= MAX_PREALLOCATED || length / 2 <= array->elements.length) &&
            reserve(cx, o, length))
            make_holey(o);
        else
            elements_make_sparse(cx, o);
    }
    array->elements.length = length;
}

static void truncate_dense(Context *cx, Array *array, uint32_t length) {
    Elements *elements = &array->elements;
    bool gives_back =
        elements->capacity / 4 > length && elements->capacity - length > MAX_SPARE_AFTER_TRUNCATION;
    if (!gives_back || !reallocate(cx, &array->object, length, 2 * length))
        fill_holes(array->object.cell.elements, elements->data, length, elements->length);
    elements->length = length;
}

// Visits the indices that go or the whole table, whichever is fewer.
static void truncate_sparse(Context *cx, Array *array, uint32_t length) {
    Sparse *table = sparse_of(&array->object);
    uint32_t *current = &array->elements.length;
    if (table && *current - length > table->cell.count) {
        SPARSE_FOR_EACH (entry, table) {
            if (entry->index >= length && !(entry->attributes & PROPERTY_CONFIGURABLE))
                length = entry->index + 1;
        }
        install_sparse(cx, &array->object, sparse_copy_below(cx, table, length));
    } else if (table) {
        for (; *current > length; --*current) {
            uint8_t attributes;
            if (!elements_find(&array->object, *current - 1, &attributes))
                continue;
            if (!(attributes & PROPERTY_CONFIGURABLE))
                return;
            elements_remove(cx, &array->object, *current - 1);
        }
    }
    *current = length;
}

bool array_set_length(Context *cx, Array *array, uint32_t length) {
    if (length > array->elements.length)
        lengthen(cx, array, length);
    else if (elements_are_dense(array->object.cell.elements))
        truncate_dense(cx, array, length);
    else
        truncate_sparse(cx, array, length);
    return array->elements.length == length;
}
