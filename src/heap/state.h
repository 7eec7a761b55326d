// state.h: the heap's own structures, shared by the files of this folder alone.
//
// Memory comes in aligned regions, so a mask takes a cell to its region's header, where the mark
// bits and the block descriptors lie. A block holds cells of one size. A large cell takes a span
// of blocks, and one too large for that takes a longer region of its own.
#pragma once

#include <pthread.h>

#include "base/os.h"
#include "heap/setup.h"

enum {
    BLOCK_SIZE = 16 << 10,
    REGION_BLOCKS = REGION_SIZE / BLOCK_SIZE,
    HEADER_BLOCKS = 3,
    MAX_SPAN_BLOCKS = 32,
    MEDIUM_CELL_LIMIT = BLOCK_SIZE / 2,
    MEDIUM_CLASS_COUNT = 13,
    CLASS_COUNT = SMALL_CLASS_COUNT + MEDIUM_CLASS_COUNT,
    CARD_SIZE = 512,
    BLOCK_MARK_WORDS = BLOCK_SIZE / CELL_ALIGNMENT / 64,
};

typedef enum { BLOCK_FREE, BLOCK_CELLS, BLOCK_LARGE, BLOCK_TAIL } BlockUse;

typedef struct Block {
    struct Block *next; // in `touched`, or in one of its class's lists
    size_t cell_size;
    uint32_t promoted_at; // of a large cell: the collection that it first survived
    uint32_t card_stores; // into a large cell, which is then listed in `carded`
    uint16_t live_cells;  // as of the last collection
    uint16_t swept;       // below this offset, a cell is live, new or zeroed
    uint8_t use;          // BlockUse
    uint8_t size_class;
    uint8_t tail_index; // how many blocks back the large cell starts
    bool is_dirty;      // may hold something other than zeroes
} Block;

typedef struct Region {
    uint64_t marks[REGION_BLOCKS * BLOCK_MARK_WORDS]; // first, for `marks_near`
    size_t size;
    uint8_t *cards; // one for each CARD_SIZE bytes of the region
    uint64_t free_blocks[REGION_BLOCKS / 64];
    bool is_huge; // holds one cell
    Block blocks[REGION_BLOCKS];
    uint64_t earlier_marks[REGION_BLOCKS * BLOCK_MARK_WORDS]; // during a full collection
    uint8_t own_cards[REGION_SIZE / CARD_SIZE];
} Region;

_Static_assert(sizeof(Region) <= HEADER_BLOCKS * BLOCK_SIZE, "the header fits its blocks");

typedef LIST(Cell *) CellList;

// The collector cannot unwind, so a push may fail.
bool list_grow(void *list, size_t item_size);
void list_release(void *list);
#define LIST_PUSH(list, ...)                                                                 \
    ((likely((list)->count < (list)->capacity) || list_grow(list, sizeof *(list)->items)) && \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

// While a key is awaited, its header holds the index of the last of these that waits for it.
typedef struct {
    Cell *key;
    Value value;
    Cell displaced_header;
} Ephemeron;

typedef struct {
    void *subject;
    Prune prune; // or NULL: the subject is a weak slot
} PruneTask;

struct Tracer {
    CellList stack; // these three are its TracerHead
    Heap *heap;
    Collection collection;
    const KindMethods *kinds;
    bool overflowed; // a list could not grow, so every marked cell must be traced again
    bool prune_overflowed, prunes_at_once;
    size_t root_bytes; // scanned in this collection, apart from the cells that it marked
    LIST(Ephemeron) ephemerons;
    LIST(PruneTask) prune_tasks;
};

_Static_assert(offsetof(Tracer, heap) == offsetof(TracerHead, heap) &&
                   offsetof(Tracer, collection) == offsetof(TracerHead, collection),
               "a Tracer begins as a TracerHead");

typedef struct {
    Block *current;
    Block *roomy, *riddled; // blocks with long free runs, and with only short ones
    bool current_is_zeroed;
} SizeClass;

typedef struct {
    uintptr_t start; // of REGION_SIZE bytes
    Region *region;
} RegionEntry;

struct HeapState {
    Tracer tracer;
    HeapClient client;

    SizeClass classes[CLASS_COUNT];
    FreeRun medium_runs[MEDIUM_CLASS_COUNT];
    Block *touched; // allocated from since the last collection

    LIST(Region *) regions;
    size_t search_from[MAX_SPAN_BLOCKS + 1]; // no earlier region has this many blocks in a row
    RegionEntry *directory;                  // a hash table, to find the region of any address
    size_t directory_count, directory_capacity;
    uintptr_t lowest, highest;

    CellList remembered, carded;
    CellList finalizable;
    size_t old_finalizable_count;

    HeapHook *hooks;
    pthread_t thread;
    StackBounds stack; // of `thread`, or of a fiber
    bool is_on_fiber;

    size_t allocated_bytes; // since the last collection
    size_t riddled_bytes;   // free, in those lists
    size_t promoted_external_bytes;
    size_t allocated_since_full, full_threshold, patience, kept_bytes;
    size_t surviving_bytes;     // of the young cells, in the last collection
    size_t traced_at_this_size; // of the nursery
    size_t budget;              // bytes to allocate between this collection and the next
    size_t limit, reserve, limit_threshold, futile; // see limit.c
    uint32_t collections, pauses;
    volatile bool is_collecting;
    uint32_t stress_period, stress_countdown;
    bool verifies;
    HeapStatistics statistics;
};

// `address` is the start of a cell, or lies in a region's header.
static inline Region *region_of(const void *address) {
    return (Region *)((uintptr_t)address & -(uintptr_t)REGION_SIZE);
}
static inline Block *block_of(const void *cell) {
    return &region_of(cell)->blocks[(uintptr_t)cell % REGION_SIZE / BLOCK_SIZE];
}
static inline size_t block_index(const Block *block) { return block - region_of(block)->blocks; }
static inline char *block_start(const Block *block) {
    return (char *)region_of(block) + block_index(block) * BLOCK_SIZE;
}
static inline uint64_t *block_marks(const Block *block) {
    return &region_of(block)->marks[block_index(block) * BLOCK_MARK_WORDS];
}

// Stores into these may take their barrier on an owner.
static inline bool is_storage(const Cell *cell) {
    return cell->kind == KIND_VALUES || cell->kind == KIND_SLOTS || cell->kind == KIND_SPARSE;
}
static inline bool is_marked(const void *cell) { return heap_is_live(cell); }

// regions.c
Block *regions_take_blocks(HeapState *state, size_t count); // adjacent ones, or NULL
Block *regions_take_huge(HeapState *state, size_t size);    // zeroed, or NULL
void regions_release(HeapState *state, Block *block);
void regions_trim(HeapState *state, size_t bytes_to_keep);
void regions_destroy(HeapState *state);
Block *regions_find_block(const HeapState *state, uintptr_t address); // a span's first, or NULL
typedef void (*BlockVisitor)(HeapState *state, Block *block);
void regions_visit_blocks(HeapState *state, BlockVisitor visit); // which may release the block

// allocate.c
void allocator_abandon_runs(Heap *heap);
void allocator_refile_blocks(Heap *heap, Collection collection);

// mark.c
void mark_drain(Tracer *tracer);
typedef void (*CellVisitor)(Tracer *tracer, Cell *cell);
void mark_visit_marked(Tracer *tracer, CellVisitor visit);

// conservative.c
bool conservative_find_stack(HeapState *state);
void conservative_trace_stack(Tracer *tracer);

// barrier.c: each empties the remembered set and the cards.
void barrier_trace_remembered(Tracer *tracer);
void barrier_forget(HeapState *state);

// weak.c
void weak_wake_ephemerons(Tracer *tracer, Cell *key);
void weak_prune(Tracer *tracer);
void weak_run_finalizers(Heap *heap, Collection collection);

// collect.c
void collect_when_due(Heap *heap, size_t wanted_bytes);

// pacing.c
void pacing_start(HeapState *state);
void pacing_after_collection(HeapState *state, Collection collection, size_t live_before);
Collection pacing_next_collection(const HeapState *state);

// limit.c
bool limit_allows(const HeapState *state, size_t bytes);
bool limit_make_room(Heap *heap); // collects, unless that has stopped helping
bool limit_wants_full_collection(const HeapState *state);
void limit_after_collection(HeapState *state, Collection collection);

// verify.c
void verify_barriers(Tracer *tracer);
void verify_marking(Tracer *tracer);
void verify_poison_dead(HeapState *state, Block *block);
