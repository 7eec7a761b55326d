// heap.h: a generational, non-moving collector with sticky mark bits.
//
// The heap is traced exactly, and stacks and registers conservatively, so C code needs no
// handles. Any allocation may collect and make every live cell old, so a store of a reference
// needs `heap_barrier`, unless nothing was allocated since its owner was.
#pragma once

#include "base/memory.h"
#include "heap/value.h"

enum {
    CELL_ALIGNMENT = 16,
    SMALL_CELL_LIMIT = 512, // up to here, there is a size class every CELL_ALIGNMENT bytes
    SMALL_CLASS_COUNT = SMALL_CELL_LIMIT / CELL_ALIGNMENT + 1,
};

// So many bytes before and after any cell can be read, whatever they hold. Text is read in whole
// vectors.
enum { HEAP_READABLE_SLACK = 64 };

// A run of free, zeroed cells of one size.
typedef struct {
    char *cursor, *limit;
} FreeRun;

typedef struct HeapState HeapState;
typedef struct Tracer Tracer;

// The first member of Runtime. Compiled code bumps `runs` inline.
typedef struct Heap {
    FreeRun runs[SMALL_CLASS_COUNT]; // by size / CELL_ALIGNMENT
    HeapState *state;
} Heap;

// Returns zeroed memory, collecting if it is time to. If the system has none, it unwinds through
// Memory's `exhausted`.
void *heap_allocate_slow(Heap *heap, size_t size);

// Returns a cell that is zero but for its kind.
static ALWAYS_INLINE void *heap_allocate(Heap *heap, CellKind kind, size_t size) {
    size = align_up(size, CELL_ALIGNMENT);
    Cell *cell;
    if (size <= SMALL_CELL_LIMIT && likely(heap->runs[size / CELL_ALIGNMENT].cursor !=
                                           heap->runs[size / CELL_ALIGNMENT].limit)) {
        cell = (Cell *)heap->runs[size / CELL_ALIGNMENT].cursor;
        heap->runs[size / CELL_ALIGNMENT].cursor += size;
    } else {
        cell = heap_allocate_slow(heap, size);
    }
    cell->kind = kind;
    return cell;
}

// For sizes that a script chooses: returns NULL if the system refuses. Under a limit it unwinds.
void *heap_try_allocate(Heap *heap, CellKind kind, size_t size);

// The bytes that a request for `size` really gets, and that a cell really has.
size_t heap_good_size(size_t size);
size_t heap_cell_size(const Cell *cell);

// A cell whose kind has a finalizer is registered once, after it is allocated.
void heap_needs_finalizer(Heap *heap, Cell *cell);

// Memory that cells own outside the heap hastens collection.
void heap_count_external(Heap *heap, ptrdiff_t bytes);
// For garbage that costs time until it is collected: counts as allocating so much.
void heap_hasten(Heap *heap, size_t bytes);
// Whether that much more would stay within the heap's limit. May collect.
bool heap_has_room(Heap *heap, size_t bytes);
// Before a pause that may need that much: collects, if garbage could be in the way.
void heap_expect(Heap *heap, size_t bytes);
// How much more is within the limit, for a job that cannot collect. SIZE_MAX without one.
size_t heap_room(const Heap *heap);

// `slot` is the word that was written, or NULL for "anywhere". It picks a card in a large array.
void heap_remember(Heap *heap, Cell *owner, const void *slot);

// The owner of a slot or an element is the object, not the cell that stores it.
static inline void heap_barrier(Heap *heap, void *owner, const void *slot, Value value) {
    if (((Cell *)owner)->age == AGE_OLD && is_cell(value) && value &&
        as_cell(value)->age == AGE_YOUNG)
        heap_remember(heap, owner, slot);
}

// After any number of stores into `owner`, with no allocation between them. Moving values within
// an array counts, since they change cards.
static inline void heap_barrier_all(Heap *heap, void *owner) {
    if (((Cell *)owner)->age == AGE_OLD)
        heap_remember(heap, owner, NULL);
}

// Keeps a cell alive up to here, for code that holds only memory that the cell owns.
static inline void keep_alive(const void *owner) { __asm__ volatile("" : : "r"(owner) : "memory"); }

// While paused (calls nest), allocation only grows the heap. For the parser and the compilers,
// which keep cells in arenas.
void heap_pause(Heap *heap);
void heap_resume(Heap *heap);

typedef enum { COLLECT_MINOR, COLLECT_FULL } Collection;
void heap_collect(Heap *heap, Collection collection);
bool heap_is_collecting(const Heap *heap); // for a signal handler
