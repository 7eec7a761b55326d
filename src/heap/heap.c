// heap.c: a heap's life, its settings and its roots.
#include <stdlib.h>

#include "heap/state.h"

typedef LIST(void) AnyList;

bool list_grow(void *list, size_t item_size) {
    AnyList *any = list;
    size_t capacity = any->capacity ? any->capacity * 2 : 64;
    void *items = realloc(any->items, capacity * item_size);
    if (!items)
        return false;
    any->items = items;
    any->capacity = capacity;
    return true;
}

void list_release(void *list) {
    AnyList *any = list;
    free(any->items);
    *any = (AnyList){0};
}

bool heap_init(Heap *heap, const HeapClient *client) {
    HeapState *state = heap->state = calloc(1, sizeof *state);
    if (!state)
        return false;
    state->client = *client;
    state->tracer.heap = heap;
    state->tracer.kinds = client->kinds;
    pacing_start(state);
    return true;
}

void heap_destroy(Heap *heap) {
    HeapState *state = heap->state;
    if (!state)
        return;
    for (size_t i = 0; i < state->finalizable.count; i++) {
        Cell *cell = state->finalizable.items[i];
        state->client.kinds[cell->kind].finalize((struct Runtime *)heap, cell);
    }
    regions_destroy(state);
    list_release(&state->finalizable);
    list_release(&state->remembered);
    list_release(&state->carded);
    list_release(&state->tracer.stack);
    list_release(&state->tracer.ephemerons);
    list_release(&state->tracer.prune_tasks);
    free(state);
    *heap = (Heap){0};
}

void heap_set_stress(Heap *heap, uint32_t period) {
    heap->state->stress_period = heap->state->stress_countdown = period;
    allocator_abandon_runs(heap);
}

void heap_set_verify(Heap *heap, bool verify) { heap->state->verifies = verify; }
HeapStatistics heap_statistics(const Heap *heap) { return heap->state->statistics; }

void heap_count_external(Heap *heap, ptrdiff_t bytes) {
    heap->state->statistics.external_bytes += bytes;
    if (bytes > 0)
        heap_hasten(heap, bytes);
}

void heap_hasten(Heap *heap, size_t bytes) {
    HeapState *state = heap->state;
    state->allocated_bytes += bytes;
    // The next allocation of any size then takes the slow path, and collects.
    if (state->allocated_bytes > state->budget)
        allocator_abandon_runs(heap);
}

void heap_add_hook(Heap *heap, HeapHook *hook) {
    hook->next = heap->state->hooks;
    heap->state->hooks = hook;
}

void heap_remove_hook(Heap *heap, HeapHook *hook) {
    HeapHook **link = &heap->state->hooks;
    while (*link != hook)
        link = &(*link)->next;
    *link = hook->next;
}

void heap_pause(Heap *heap) { heap->state->pauses++; }

void heap_resume(Heap *heap) {
    ASSERT(heap->state->pauses);
    heap->state->pauses--;
}

uint32_t heap_pause_depth(const Heap *heap) { return heap->state->pauses; }
void heap_unwind(Heap *heap, uint32_t pause_depth) { heap->state->pauses = pause_depth; }
