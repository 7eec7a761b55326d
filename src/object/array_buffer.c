// array_buffer.c: where a buffer's bytes live, and how its views hear that they have moved.
//
// A buffer lists its views weakly. That makes detaching and resizing pay, so that an element
// access needs only a view's own `data` and `length`.
#include "object/array_buffer.h"

#include <stdlib.h>

#include "object/cell_methods.h"
#include "object/error.h"
#include "object/watchpoint.h"

static Value throw_allocation_failed(Context *cx) {
    return throw_range_error(cx, "Array buffer allocation failed");
}

static Value throw_no_memory(Context *cx) {
    memory_give_up(&cx->runtime->memory);
    return throw_allocation_failed(cx);
}

static bool is_external(const ArrayBuffer *buffer) {
    return !buffer->storage && !buffer->shared && !buffer->detached;
}

static void need_finalizer(Context *cx, ArrayBuffer *buffer) {
    if (!buffer->has_finalizer)
        heap_needs_finalizer(heap_of(cx), &buffer->object.cell);
    buffer->has_finalizer = true;
}

// Most new views are soon garbage, but stay listed until a collection. So that a loop which resizes
// and makes a view does not visit more of them each time, each visit brings that collection nearer.
static void update_views(Context *cx, const ArrayBuffer *buffer) {
    watchpoint_fire(cx, buffer->unmoved);
    size_t young = 0;
    for (TypedArray *view = buffer->views; view; view = view->next_view) {
        typed_array_update(view);
        young += view->listed_young;
    }
    heap_hasten(heap_of(cx), young * sizeof(TypedArray));
}

static void set_storage(Context *cx, ArrayBuffer *buffer, Cell *storage, uint8_t *data) {
    WRITE(cx, buffer, buffer->storage, storage);
    buffer->data = data;
}

// An empty buffer is its own storage, so that `data` is never NULL.
static ArrayBuffer *new_empty(Context *cx, CellKind kind, Object *prototype) {
    ArrayBuffer *buffer = object_new_of_kind(cx, kind, prototype, sizeof(ArrayBuffer));
    set_storage(cx, buffer, &buffer->object.cell, (uint8_t *)buffer);
    return buffer;
}

static void release_bytes(Heap *heap, const ArrayBuffer *buffer) {
    if (!is_external(buffer))
        return;
    free(buffer->data);
    heap_count_external(heap, -(ptrdiff_t)buffer->byte_length);
}

static bool resize_external(Context *cx, ArrayBuffer *buffer, uint32_t length) {
    bool was_external = is_external(buffer);
    uint32_t old_length = buffer->byte_length;
    ptrdiff_t growth = (ptrdiff_t)length - (was_external ? old_length : 0);
    if (growth > 0 && !heap_has_room(heap_of(cx), growth))
        return false;
    need_finalizer(cx, buffer);
    uint8_t *data = was_external ? realloc(buffer->data, length) : calloc(length, 1);
    if (!data)
        return false;
    if (!was_external)
        memcpy(data, buffer->data, MIN(old_length, length));
    else if (length > old_length)
        memset(data + old_length, 0, length - old_length);
    set_storage(cx, buffer, NULL, data);
    heap_count_external(heap_of(cx), growth);
    return true;
}

static void resize_in_heap(Context *cx, ArrayBuffer *buffer, uint32_t length) {
    Bytes *bytes = bytes_new(cx, length);
    memcpy(bytes->data, buffer->data, MIN(length, buffer->byte_length));
    release_bytes(heap_of(cx), buffer);
    set_storage(cx, buffer, &bytes->cell, bytes->data);
}

Value array_buffer_resize(Context *cx, ArrayBuffer *buffer, uint32_t byte_length) {
    // A transfer copies the host's bytes, so that detaching this buffer still takes them away.
    if (byte_length == buffer->byte_length && !array_buffer_is_borrowed(buffer))
        return from_cell(buffer);
    if (byte_length <= MAX_HEAP_BYTE_LENGTH)
        resize_in_heap(cx, buffer, byte_length);
    else if (!resize_external(cx, buffer, byte_length))
        return throw_no_memory(cx);
    buffer->byte_length = byte_length;
    update_views(cx, buffer);
    return from_cell(buffer);
}

Value array_buffer_new(Context *cx, Object *prototype, double byte_length, double max_byte_length) {
    if (MAX(byte_length, max_byte_length) > MAX_BYTE_LENGTH)
        return throw_allocation_failed(cx);
    ArrayBuffer *buffer = new_empty(cx, KIND_ARRAY_BUFFER, prototype);
    buffer->resizable = max_byte_length >= 0;
    buffer->max_byte_length = (uint32_t)MAX(byte_length, max_byte_length);
    return array_buffer_resize(cx, buffer, (uint32_t)byte_length);
}

ArrayBuffer *array_buffer_from_cell(Context *cx, Cell *storage, uint8_t *data, uint32_t length) {
    ArrayBuffer *buffer = new_empty(cx, KIND_ARRAY_BUFFER, INTRINSIC(cx, array_buffer_prototype));
    set_storage(cx, buffer, storage, data);
    buffer->byte_length = buffer->max_byte_length = length;
    return buffer;
}

static ArrayBuffer *new_empty_shared(Context *cx, Object *prototype) {
    ArrayBuffer *buffer = new_empty(cx, KIND_SHARED_ARRAY_BUFFER, prototype);
    need_finalizer(cx, buffer);
    return buffer;
}

// Takes over one reference to the memory.
static void hold_shared(Context *cx, ArrayBuffer *buffer, SharedMemory *memory) {
    buffer->shared = memory;
    cx->runtime->shares_memory = true;
    buffer->data = memory->data;
    buffer->max_byte_length = memory->max_byte_length;
    buffer->resizable = memory->growable;
    heap_count_external(heap_of(cx), memory->max_byte_length);
}

Value shared_array_buffer_new(Context *cx, Object *prototype, double byte_length,
                              double max_byte_length) {
    double room = MAX(byte_length, max_byte_length);
    if (room > MAX_BYTE_LENGTH)
        return throw_allocation_failed(cx);
    if (!heap_has_room(heap_of(cx), (size_t)room))
        return throw_no_memory(cx);
    ArrayBuffer *buffer = new_empty_shared(cx, prototype);
    SharedMemory *memory =
        shared_memory_new((uint32_t)byte_length, (uint32_t)room, max_byte_length >= 0);
    if (!memory)
        return throw_no_memory(cx);
    hold_shared(cx, buffer, memory);
    return from_cell(buffer);
}

ArrayBuffer *shared_array_buffer_from(Context *cx, SharedMemory *memory) {
    ArrayBuffer *buffer = new_empty_shared(cx, INTRINSIC(cx, shared_array_buffer_prototype));
    shared_memory_retain(memory);
    hold_shared(cx, buffer, memory);
    return buffer;
}

static void forget_bytes(Context *cx, ArrayBuffer *buffer) {
    set_storage(cx, buffer, NULL, (uint8_t *)buffer);
    buffer->detached = true;
    buffer->byte_length = buffer->max_byte_length = 0;
    update_views(cx, buffer);
    buffer->views = NULL;
}

Value array_buffer_detach(Context *cx, Value buffer) {
    if (!is_kind(buffer, KIND_ARRAY_BUFFER))
        return throw_type_error(cx, "%s is not an ArrayBuffer", describe_value(cx, buffer));
    release_bytes(heap_of(cx), as_array_buffer(buffer));
    forget_bytes(cx, as_array_buffer(buffer));
    return VALUE_UNDEFINED;
}

Value array_buffer_transfer(Context *cx, ArrayBuffer *buffer, double byte_length, bool resizable) {
    if (byte_length > (resizable ? buffer->max_byte_length : MAX_BYTE_LENGTH))
        return throw_allocation_failed(cx);
    ArrayBuffer *result = new_empty(cx, KIND_ARRAY_BUFFER, INTRINSIC(cx, array_buffer_prototype));
    if (byte_length > MAX_HEAP_BYTE_LENGTH)
        need_finalizer(cx, result);
    TRY(array_buffer_resize(cx, buffer, (uint32_t)byte_length));
    if (buffer->storage != &buffer->object.cell)
        set_storage(cx, result, buffer->storage, buffer->data);
    result->byte_length = buffer->byte_length;
    result->resizable = resizable;
    result->max_byte_length = resizable ? buffer->max_byte_length : buffer->byte_length;
    forget_bytes(cx, buffer);
    return from_cell(result);
}

void array_buffer_add_view(Context *cx, ArrayBuffer *buffer, TypedArray *view) {
    WRITE(cx, view, view->buffer, buffer);
    if (!buffer->shared) {
        view->next_view = buffer->views;
        view->listed_young = true;
        buffer->views = view;
        heap_barrier_all(heap_of(cx), buffer);
    }
    typed_array_update(view);
}

Watchpoint *array_buffer_watch_view(Context *cx, TypedArray *view) {
    ArrayBuffer *buffer = typed_array_buffer(cx, view);
    if (buffer->resizable || buffer->detached)
        return NULL;
    if (!buffer->unmoved)
        WRITE(cx, buffer, buffer->unmoved, watchpoint_new(cx));
    return watchpoint_holds(buffer->unmoved) ? buffer->unmoved : NULL;
}

// A minor collection can stop at the first view that an earlier one has seen.
static void prune_views(Cell *cell, bool all) {
    TypedArray **link = &((ArrayBuffer *)cell)->views;
    while (*link && (all || (*link)->listed_young)) {
        TypedArray *view = *link;
        view->listed_young = false;
        if (heap_is_live(view))
            link = &view->next_view;
        else
            *link = view->next_view;
    }
}

static void prune_young_views(Heap *heap, Cell *cell) { prune_views(cell, false); }
static void prune_all_views(Heap *heap, Cell *cell) { prune_views(cell, true); }

void array_buffer_trace(Tracer *tracer, Cell *cell) {
    const ArrayBuffer *buffer = (ArrayBuffer *)cell;
    trace_cell(tracer, buffer->storage);
    trace_cell(tracer, buffer->unmoved);
    if (buffer->views)
        trace_then_prune(tracer, cell,
                         tracer_collection(tracer) == COLLECT_FULL ? prune_all_views
                                                                   : prune_young_views);
}

void array_buffer_finalize(Runtime *runtime, Cell *cell) {
    const ArrayBuffer *buffer = (ArrayBuffer *)cell;
    release_bytes(&runtime->heap, buffer);
    if (!buffer->shared)
        return;
    heap_count_external(&runtime->heap, -(ptrdiff_t)buffer->max_byte_length);
    shared_memory_release(buffer->shared);
}
