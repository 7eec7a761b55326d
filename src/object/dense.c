// dense.c: operations on whole ranges of an array's dense elements.
#include "object/dense.h"

#include "object/bigint.h"
#include "object/element_kinds.h"
#include "object/operations.h"

// Moving this many items costs less than the room that moving the start would use up.
enum { CHEAP_MOVE = 8 };

static ElementsKind kind_of(const Array *array) { return array->object.cell.elements; }

// The kind of a new array that can hold this one's elements.
static ElementsKind kind_for_copy(const Array *array) {
    ElementsKind kind = kind_of(array);
    return kind == ELEMENTS_FROZEN || kind == ELEMENTS_ARGUMENTS ? ELEMENTS_ANY_HOLEY : kind;
}

static void note_moved(Context *cx, Array *array) {
    if (!holds_only_numbers(kind_of(array)))
        heap_barrier_all(heap_of(cx), array);
}

static void move_items(Context *cx, Array *array, Value *to, const Value *from, uint32_t count) {
    if (count == 0)
        return;
    memmove(to, from, count * sizeof(Value));
    note_moved(cx, array);
}

static Value reserve(Context *cx, Array *array, uint64_t capacity) {
    if (capacity <= MAX_DENSE_LENGTH && array_reserve(cx, array, (uint32_t)capacity))
        return VALUE_UNDEFINED;
    return throw_range_error(cx, "Invalid array length");
}

Value dense_slice(Context *cx, const Array *array, uint32_t start, uint32_t end) {
    // The storage was allocated last, so filling it needs no barrier.
    Array *result = as_array(TRY(array_new_of_kind(cx, kind_for_copy(array), end - start)));
    if (start < end)
        values_copy(result->elements.data, array->elements.data + start, end - start);
    result->elements.length = end - start;
    return from_cell(result);
}

Value dense_new_for_concat(Context *cx, Value first, const Value *rest, uint32_t count) {
    ElementsKind kind = ELEMENTS_INT32;
    uint64_t length = 0;
    for (uint32_t i = 0; i <= count; i++) {
        Value item = i == 0 ? first : rest[i - 1];
        if (!is_kind(item, KIND_ARRAY)) {
            kind = join_kinds(kind, kind_for_value(item));
            length++;
        } else if (elements_are_dense(as_cell(item)->elements)) {
            kind = join_kinds(kind, kind_for_copy(as_array(item)));
            length += as_array(item)->elements.length;
        }
    }
    return array_new_of_kind(cx, kind, (uint32_t)MIN(length, UINT32_MAX));
}

Value dense_append_all(Context *cx, Array *array, Array *source) {
    uint32_t start = array->elements.length, count = source->elements.length;
    if (count == 0)
        return VALUE_UNDEFINED;
    array_generalize(cx, array, kind_for_copy(source));
    TRY(reserve(cx, array, (uint64_t)start + count));
    Value *to = array->elements.data + start;
    const Value *from = source->elements.data;
    if (elements_are_double(kind_of(array)) == elements_are_double(kind_of(source))) {
        values_copy(to, from, count);
        note_moved(cx, array);
    } else {
        for (uint32_t i = 0; i < count; i++)
            to[i] = encode(kind_of(array), decode(kind_of(source), from[i]));
    }
    array->elements.length += count;
    return VALUE_UNDEFINED;
}

// Items that are skipped are cleared, so that they keep nothing alive.
static void move_start(Array *array, int32_t distance) {
    Elements *elements = &array->elements;
    array->object.cell.flags |= OBJECT_SHIFTED;
    int32_t skipped = (int32_t)skipped_items(elements->data) + distance;
    for (int32_t i = 0; i < distance; i++)
        elements->data[i] = VALUE_HOLE;
    elements->data += distance;
    elements->capacity -= distance;
    if (skipped > 0)
        elements->data[-1] = from_int32(skipped);
}

// Takes `count` items out at `index`, moving whichever side is shorter.
static void close_gap(Context *cx, Array *array, uint32_t index, uint32_t count) {
    Elements *elements = &array->elements;
    Value *data = elements->data;
    uint32_t after = elements->length - index - count;
    if (after > index + CHEAP_MOVE) {
        move_items(cx, array, data + count, data, index);
        move_start(array, (int32_t)count);
    } else {
        move_items(cx, array, data + index, data + index + count, after);
        fill_holes(kind_of(array), data, index + after, elements->length);
    }
    elements->length -= count;
}

// Leaves room for `count` items before the start and, so that this is seldom needed, half as many
// more as there are. Growing at the end gives that room up, so some is left there too. Does nothing
// if that is too much.
static void make_room_in_front(Context *cx, Array *array, uint32_t count) {
    Elements *elements = &array->elements;
    uint32_t room = count + elements->length / 2;
    if (!array_reserve(cx, array, elements->length + room + elements->length / 4))
        return;
    move_items(cx, array, elements->data + room, elements->data, elements->length);
    move_start(array, (int32_t)room);
}

// Puts `count` items in at `index`, for the caller to fill.
static Value open_gap(Context *cx, Array *array, uint32_t index, uint32_t count) {
    Elements *elements = &array->elements;
    uint32_t after = elements->length - index;
    if (elements->length + count > MAX_DENSE_LENGTH)
        return throw_range_error(cx, "Invalid array length");
    if (after > 4 * index + CHEAP_MOVE && skipped_items(elements->data) < count)
        make_room_in_front(cx, array, count);
    if (after > index && skipped_items(elements->data) >= count) {
        move_start(array, -(int32_t)count);
        move_items(cx, array, elements->data, elements->data + count, index);
    } else {
        TRY(reserve(cx, array, elements->length + count));
        move_items(cx, array, elements->data + index + count, elements->data + index, after);
    }
    elements->length += count;
    return VALUE_UNDEFINED;
}

Value dense_splice(Context *cx, Array *array, uint32_t start, uint32_t removed, const Value *values,
                   uint32_t count) {
    if (count > 0)
        array_generalize(cx, array, kind_for_values(values, count));
    if (count < removed)
        close_gap(cx, array, start + count, removed - count);
    else if (count > removed)
        TRY(open_gap(cx, array, start + removed, count - removed));
    for (uint32_t i = 0; i < count; i++) {
        Value *item = &array->elements.data[start + i];
        *item = encode(kind_of(array), values[i]);
        heap_barrier(heap_of(cx), array, item, values[i]);
    }
    return from_int64(array->elements.length);
}

Value dense_pop(Array *array) {
    Value *last = &array->elements.data[--array->elements.length];
    Value value = decode(kind_of(array), *last);
    *last = hole_of(kind_of(array));
    return value;
}

void dense_fill(Context *cx, Array *array, uint32_t start, uint32_t end, Value value) {
    array_generalize(cx, array, kind_for_value(value));
    Value item = encode(kind_of(array), value), *data = array->elements.data;
    for (uint32_t i = start; i < end; i++)
        data[i] = item;
    if (is_cell(value) && as_cell(value)->age == AGE_YOUNG)
        note_moved(cx, array);
}

void dense_reverse(Context *cx, Array *array) {
    Value *data = array->elements.data;
    for (uint32_t low = 0, high = array->elements.length; low + 1 < high; low++) {
        Value saved = data[--high];
        data[high] = data[low];
        data[low] = saved;
    }
    note_moved(cx, array);
}

void dense_copy_within(Context *cx, Array *array, uint32_t to, uint32_t from, uint32_t count) {
    move_items(cx, array, array->elements.data + to, array->elements.data + from, count);
}

// Returns the first index whose `item` meets the condition.
#define FIND_ITEM(condition)                                                        \
    do {                                                                            \
        for (int32_t i = from, step = from < stop ? 1 : -1; i != stop; i += step) { \
            Value item = data[i];                                                   \
            if (condition)                                                          \
                return i;                                                           \
        }                                                                           \
        return -1;                                                                  \
    } while (0)

static int32_t find_number(const Array *array, double wanted, int32_t from, int32_t stop) {
    const Value *data = array->elements.data;
    Value boxed = from_number(wanted + 0.0); // -0 + 0 is +0
    if (holds_only_int32(kind_of(array)))
        FIND_ITEM(item == boxed);
    if (elements_are_double(kind_of(array)))
        FIND_ITEM(double_from_bits(item) == wanted);
    FIND_ITEM(is_number(item) && as_number(item) == wanted);
}

int32_t dense_find(Context *cx, const Array *array, Value wanted, int32_t from, int32_t stop) {
    const Value *data = array->elements.data;
    if (is_number(wanted))
        return find_number(array, as_number(wanted), from, stop);
    if (holds_only_numbers(kind_of(array)))
        return -1;
    if (is_string(wanted))
        FIND_ITEM(item == wanted || (item && is_string(item) &&
                                     as_string(item)->length == as_string(wanted)->length &&
                                     string_equals(cx, as_string(item), as_string(wanted))));
    if (is_bigint(wanted))
        FIND_ITEM(item && is_bigint(item) &&
                  !bigint_compare(cx, as_bigint(item), as_bigint(wanted)));
    FIND_ITEM(item == wanted);
}
