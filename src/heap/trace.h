// trace.h: what trace functions and weak tables may ask of the collector.
//
// A minor collection traces the young cells that it reaches and the old ones that the barrier
// remembered, so a weak reference needs the barrier just as a strong one does. Nothing here may
// allocate a cell. A cell may be traced twice in one collection.
#pragma once

#include "heap/heap.h"

// Every cell starts in a region of this size and alignment, which begins with its mark bits.
enum { REGION_SIZE = 2 << 20 };

// A growable array in malloc memory.
#define LIST(Type)              \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

// The start of a Tracer: as much of it as marking inline needs.
typedef struct {
    LIST(Cell *) stack; // marked, and not yet traced
    Heap *heap;
    Collection collection;
} TracerHead;

static inline Heap *tracer_heap(const Tracer *tracer) { // which is also the Runtime
    return ((const TracerHead *)tracer)->heap;
}
static inline Collection tracer_collection(const Tracer *tracer) {
    return ((const TracerHead *)tracer)->collection;
}

static inline size_t mark_word(const void *cell) {
    return (uintptr_t)cell % REGION_SIZE / CELL_ALIGNMENT / 64;
}
static inline uint64_t mark_bit(const void *cell) {
    return 1ULL << ((uintptr_t)cell / CELL_ALIGNMENT % 64);
}
static inline uint64_t *marks_near(const void *cell) {
    return (uint64_t *)((uintptr_t)cell & -(uintptr_t)REGION_SIZE) + mark_word(cell);
}

// For pruning and finalizers: whether a cell survives the collection in progress. Dead cells can
// still be read.
static inline bool heap_is_live(const void *cell) { return *marks_near(cell) & mark_bit(cell); }

COLD void mark_push_after_growing(Tracer *tracer, Cell *cell);
void mark_retrace(Tracer *tracer, Cell *cell);

// These four accept NULL or the hole.
static ALWAYS_INLINE void trace_cell(Tracer *tracer, const void *cell) {
    if (!cell || heap_is_live(cell))
        return;
    *marks_near(cell) |= mark_bit(cell);
    TracerHead *head = (TracerHead *)tracer;
    if (likely(head->stack.count < head->stack.capacity))
        head->stack.items[head->stack.count++] = (Cell *)cell;
    else
        mark_push_after_growing(tracer, (Cell *)cell);
}

static ALWAYS_INLINE void trace_value(Tracer *tracer, Value value) {
    if (is_cell(value))
        trace_cell(tracer, as_cell(value));
}

static inline void trace_values(Tracer *tracer, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        trace_value(tracer, values[i]);
}

// For a cell whose stores take their barrier on the cell being traced, as slots and elements do:
// it is traced again with its owner, even when it is old.
static ALWAYS_INLINE void trace_storage(Tracer *tracer, const void *cell) {
    if (!cell || !heap_is_live(cell))
        trace_cell(tracer, cell);
    else if (tracer_collection(tracer) == COLLECT_MINOR && ((const Cell *)cell)->age != AGE_YOUNG)
        mark_retrace(tracer, (Cell *)cell);
}

// Marks whatever any word of the range might point into.
void trace_conservatively(Tracer *tracer, const void *start, size_t size);

// `slot` holds a cell, a Value or zero, and is zeroed if the cell dies.
void trace_weak(Tracer *tracer, void *slot);

// Keeps `value` alive for as long as the cell `key` is.
void trace_ephemeron(Tracer *tracer, const void *key, Value value);

// Calls `prune` when marking is over, to drop the weak references of `cell` that have died.
typedef void (*Prune)(Heap *heap, Cell *cell);
void trace_then_prune(Tracer *tracer, Cell *cell, Prune prune);

// A table outside the heap, with strong references, weak ones or both. Either function may be
// NULL. A minor collection frees only cells whose age was AGE_YOUNG when it began.
typedef struct HeapHook HeapHook;
struct HeapHook {
    void (*trace)(HeapHook *hook, Tracer *tracer);
    void (*prune)(HeapHook *hook, Collection collection); // before finalizers run
    HeapHook *next;
};

// A hook need not be removed if it outlives the heap.
void heap_add_hook(Heap *heap, HeapHook *hook);
void heap_remove_hook(Heap *heap, HeapHook *hook);
