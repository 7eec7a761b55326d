// setup.h: creating a heap, and all that it knows of the layers above it.
#pragma once

#include "base/os.h"
#include "heap/trace.h"

struct Runtime; // begins with its Heap

typedef struct {
    const char *name;
    void (*trace)(Tracer *tracer, Cell *cell);             // or NULL
    void (*finalize)(struct Runtime *runtime, Cell *cell); // or NULL
} KindMethods;

typedef struct {
    const KindMethods *kinds; // by CellKind
    void (*trace_roots)(Heap *heap, Tracer *tracer);
    Memory *memory;
} HeapClient;

// `heap` is zeroed. Returns false if there is no memory.
bool heap_init(Heap *heap, const HeapClient *client);
// Runs every finalizer. Accepts a heap that is still zeroed.
void heap_destroy(Heap *heap);

// Collects at every `period`th allocation, or never if that is 0.
void heap_set_stress(Heap *heap, uint32_t period);
// Checks the write barriers at each collection, and overwrites what has died.
void heap_set_verify(Heap *heap, bool verify);
// Bounds cells, external memory and the client's Memory together. 0 is no limit.
void heap_set_limit(Heap *heap, size_t bytes);
size_t heap_used(const Heap *heap); // what counts against the limit
// After the limit was reached: lets cells have some of the room that was held back.
void heap_release_reserve(Heap *heap);

// The stack to scan. Empty bounds stand for that of whichever thread collects.
void heap_set_stack(Heap *heap, StackBounds stack);

// After unwinding: forgets the pauses made since the depth was taken.
uint32_t heap_pause_depth(const Heap *heap);
void heap_unwind(Heap *heap, uint32_t pause_depth);

typedef struct {
    size_t live_bytes; // after the last collection
    size_t block_bytes, external_bytes, nursery_bytes;
    struct {
        uint64_t count, total_nanoseconds, longest_nanoseconds;
    } pauses[2]; // by Collection
} HeapStatistics;

HeapStatistics heap_statistics(const Heap *heap);
