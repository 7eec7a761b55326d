// collect.c: one collection from start to finish.
//
// Marks are sticky: a minor collection keeps the last one's, so it stops at old cells, and
// whatever it marks is old from then on. A full collection clears them first.
//
// Source: Demers et al., "Combining Generational and Conservative Garbage Collection", POPL 1990.
#include "heap/state.h"

enum { STRESS_FULL_PERIOD = 8, KEPT_LIST_CAPACITY = 1 << 15 };

static void clear_marks(HeapState *state) {
    for (size_t i = 0; i < state->regions.count; i++) {
        Region *region = state->regions.items[i];
        size_t blocks = region->is_huge ? HEADER_BLOCKS + 1 : REGION_BLOCKS;
        size_t size = blocks * BLOCK_MARK_WORDS * sizeof(uint64_t);
        memcpy(region->earlier_marks, region->marks, size);
        memset(region->marks, 0, size);
    }
}

static void mark_from_roots(HeapState *state) {
    Tracer *tracer = &state->tracer;
    if (tracer->collection == COLLECT_FULL) {
        barrier_forget(state);
        list_release(&state->remembered);
        clear_marks(state);
    } else {
        barrier_trace_remembered(tracer);
        if (state->verifies)
            verify_barriers(tracer);
    }
    conservative_trace_stack(tracer);
    state->client.trace_roots(tracer->heap, tracer);
    for (HeapHook *hook = state->hooks; hook; hook = hook->next)
        if (hook->trace)
            hook->trace(hook, tracer);
    mark_drain(tracer);
    if (state->verifies)
        verify_marking(tracer);
}

static void release_lists(HeapState *state) {
    Tracer *tracer = &state->tracer;
    if (tracer->stack.capacity > KEPT_LIST_CAPACITY)
        list_release(&tracer->stack);
    list_release(&tracer->ephemerons);
    list_release(&tracer->prune_tasks);
}

static void record_pause(HeapState *state, Collection collection, uint64_t nanoseconds) {
    __typeof__(state->statistics.pauses[0]) *pauses = &state->statistics.pauses[collection];
    pauses->count++;
    pauses->total_nanoseconds += nanoseconds;
    pauses->longest_nanoseconds = MAX(pauses->longest_nanoseconds, nanoseconds);
}

void heap_collect(Heap *heap, Collection collection) {
    HeapState *state = heap->state;
    if (state->pauses || !conservative_find_stack(state))
        return;
    uint64_t start = os_monotonic_nanoseconds();
    size_t live_before = state->statistics.live_bytes;
    state->is_collecting = true;
    state->collections++;
    state->tracer.collection = collection;
    state->tracer.root_bytes = state->surviving_bytes = 0;

    mark_from_roots(state);
    weak_prune(&state->tracer);
    weak_run_finalizers(heap, collection);
    allocator_refile_blocks(heap, collection);

    if (collection == COLLECT_FULL)
        release_lists(state);
    pacing_after_collection(state, collection, live_before);
    record_pause(state, collection, os_monotonic_nanoseconds() - start);
    state->is_collecting = false;
}

bool heap_is_collecting(const Heap *heap) { return heap->state->is_collecting; }

void collect_when_due(Heap *heap, size_t wanted_bytes) {
    HeapState *state = heap->state;
    if (state->stress_period && --state->stress_countdown == 0) {
        state->stress_countdown = state->stress_period;
        bool is_full = state->collections % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1;
        heap_collect(heap, is_full ? COLLECT_FULL : COLLECT_MINOR);
    } else if (state->allocated_bytes + wanted_bytes > state->budget) {
        heap_collect(heap, pacing_next_collection(state));
    }
}
