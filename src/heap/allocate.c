// allocate.c: size classes, lazy sweeping and large cells.
//
// Sweeping touches no dead cell until it is about to be reused: the gap between two mark bits is
// a free run, and is zeroed a piece at a time as the allocator reaches it.
//
// Starting a run costs as much as allocating ten cells, and the same gaps would come round again
// after each minor collection. So a block that is riddled with survivors rests, until the heap has
// used the room that it may grow into before the next full collection.
#include "base/poison.h"
#include "heap/state.h"

// Small enough that the runs in use stay in the first-level cache between zeroing and filling.
enum { RUN_LIMIT = 4096 };
// Of a block's free runs, on average, if it is not to count as riddled.
enum { SHORTEST_GOOD_RUN = 768 };

// No string or collection needs more. It also keeps the capacity of every list and table below
// 2**31, so that none overflows its 32 bits when it grows.
#define MAX_CELL_SIZE ((size_t)1 << 34)

// The sizes that waste least of a block.
#define FITTING(count) (BLOCK_SIZE / (count) / CELL_ALIGNMENT * CELL_ALIGNMENT)
static const uint16_t medium_sizes[MEDIUM_CLASS_COUNT] = {
    FITTING(25), FITTING(21), FITTING(18), FITTING(16), FITTING(12), FITTING(10), FITTING(9),
    FITTING(8),  FITTING(6),  FITTING(5),  FITTING(4),  FITTING(3),  FITTING(2),
};

static size_t class_for(size_t size) {
    if (size <= SMALL_CELL_LIMIT)
        return (size + CELL_ALIGNMENT - 1) / CELL_ALIGNMENT;
    size_t i = 0;
    while (medium_sizes[i] < size)
        i++;
    return SMALL_CLASS_COUNT + i;
}

static size_t class_size(size_t size_class) {
    return size_class < SMALL_CLASS_COUNT ? size_class * CELL_ALIGNMENT
                                          : medium_sizes[size_class - SMALL_CLASS_COUNT];
}

static FreeRun *class_run(Heap *heap, size_t size_class) {
    return size_class < SMALL_CLASS_COUNT
               ? &heap->runs[size_class]
               : &heap->state->medium_runs[size_class - SMALL_CLASS_COUNT];
}

size_t heap_good_size(size_t size) {
    return size <= MEDIUM_CELL_LIMIT ? class_size(class_for(size)) : align_up(size, BLOCK_SIZE);
}

size_t heap_cell_size(const Cell *cell) { return block_of(cell)->cell_size; }

static void touch(HeapState *state, Block *block) {
    block->next = state->touched;
    state->touched = block;
}

// The offset of the first marked cell at or after `offset`, or BLOCK_SIZE.
static size_t next_marked(const uint64_t *marks, size_t offset) {
    size_t bit = offset / CELL_ALIGNMENT, word = bit / 64;
    uint64_t bits = marks[word] & ~0ULL << bit % 64;
    while (!bits) {
        if (++word == BLOCK_MARK_WORDS)
            return BLOCK_SIZE;
        bits = marks[word];
    }
    return (word * 64 + __builtin_ctzll(bits)) * CELL_ALIGNMENT;
}

static bool sweep_next_run(Block *block, uint32_t limit, FreeRun *run) {
    uint32_t size = block->cell_size, start = block->swept, end = BLOCK_SIZE;
    char *base = block_start(block);
    while (block->live_cells && start + size <= BLOCK_SIZE && is_marked(base + start))
        start += size;
    if (start + size > BLOCK_SIZE) {
        block->swept = BLOCK_SIZE;
        return false;
    }
    if (block->live_cells)
        end = next_marked(block_marks(block), start);
    if (end == BLOCK_SIZE || end - start > limit)
        end = start + MIN(end - start, limit) / size * size;
    block->swept = end;
    *run = (FreeRun){base + start, base + end};
    return true;
}

static size_t free_bytes(const Block *block) {
    return BLOCK_SIZE - block->live_cells * block->cell_size;
}

static Block *take_used_block(HeapState *state, SizeClass *blocks) {
    Block *block = blocks->roomy;
    if (block) {
        blocks->roomy = block->next;
        return block;
    }
    block = blocks->riddled;
    if (!block || (state->statistics.live_bytes + state->riddled_bytes < state->full_threshold &&
                   !state->limit && !state->stress_period))
        return NULL;
    blocks->riddled = block->next;
    state->riddled_bytes -= free_bytes(block);
    return block;
}

static NEVER_INLINE bool advance_block(HeapState *state, size_t size_class) {
    SizeClass *blocks = &state->classes[size_class];
    Block *block = take_used_block(state, blocks);
    if (!block) {
        block = limit_allows(state, BLOCK_SIZE) ? regions_take_blocks(state, 1) : NULL;
        if (!block)
            return false;
        block->use = BLOCK_CELLS;
        block->size_class = size_class;
        block->cell_size = class_size(size_class);
    }
    blocks->current = block;
    blocks->current_is_zeroed = !block->is_dirty;
    block->is_dirty = true;
    touch(state, block);
    return true;
}

static bool refill(HeapState *state, size_t size_class, FreeRun *run) {
    SizeClass *blocks = &state->classes[size_class];
    // Under stress a run is one cell, so that inline allocations come here too.
    uint32_t limit = MAX(class_size(size_class), state->stress_period ? 0 : RUN_LIMIT);
    while (!blocks->current || !sweep_next_run(blocks->current, limit, run))
        if (!advance_block(state, size_class))
            return false;
    unpoison_memory(run->cursor, run->limit - run->cursor);
    if (!blocks->current_is_zeroed)
        memset(run->cursor, 0, run->limit - run->cursor);
    state->allocated_bytes += run->limit - run->cursor;
    return true;
}

static void *allocate_in_class(Heap *heap, size_t size) {
    size_t size_class = class_for(size);
    FreeRun *run = class_run(heap, size_class);
    if (run->cursor == run->limit && !refill(heap->state, size_class, run))
        return NULL;
    void *cell = run->cursor;
    run->cursor += class_size(size_class);
    return cell;
}

static NEVER_INLINE void *allocate_large(HeapState *state, size_t size) {
    size = align_up(size, BLOCK_SIZE);
    size_t count = size / BLOCK_SIZE;
    if (!limit_allows(state, size))
        return NULL;
    bool is_span = count <= MAX_SPAN_BLOCKS;
    Block *block = is_span ? regions_take_blocks(state, count) : regions_take_huge(state, size);
    if (!block)
        return NULL;
    unpoison_memory(block_start(block), size);
    for (size_t i = 0; is_span && i < count; i++)
        if (block[i].is_dirty)
            memset(block_start(&block[i]), 0, BLOCK_SIZE);
    block->use = BLOCK_LARGE;
    block->cell_size = size;
    touch(state, block);
    state->allocated_bytes += size;
    return block_start(block);
}

static void *allocate_now(Heap *heap, size_t size) {
    return size <= MEDIUM_CELL_LIMIT ? allocate_in_class(heap, size)
                                     : allocate_large(heap->state, size);
}

static ALWAYS_INLINE void *allocate_or_null(Heap *heap, size_t size) {
    if (size > MAX_CELL_SIZE)
        return NULL;
    HeapState *state = heap->state;
    memory_poll(state->client.memory, MAX(size, (size_t)RUN_LIMIT));
    if (unlikely(state->allocated_bytes + size > state->budget || state->stress_period))
        collect_when_due(heap, size);
    void *cell = allocate_now(heap, size);
    if (likely(cell))
        return cell;
    cell = limit_make_room(heap) ? allocate_now(heap, size) : NULL;
    if (!cell)
        memory_give_up(state->client.memory);
    return cell;
}

void *heap_allocate_slow(Heap *heap, size_t size) {
    void *cell = allocate_or_null(heap, size);
    if (unlikely(!cell))
        heap->state->client.memory->exhausted(heap->state->client.memory);
    return cell;
}

void *heap_try_allocate(Heap *heap, CellKind kind, size_t size) {
    Cell *cell;
    if (size <= SMALL_CELL_LIMIT &&
        heap->runs[class_for(size)].cursor != heap->runs[class_for(size)].limit)
        return heap_allocate(heap, kind, size);
    cell = allocate_or_null(heap, size);
    if (cell)
        cell->kind = kind;
    return cell;
}

void allocator_abandon_runs(Heap *heap) {
    memset(heap->runs, 0, sizeof heap->runs);
    memset(heap->state->medium_runs, 0, sizeof heap->state->medium_runs);
}

// Baseline x86-64 has no instruction for this, and the built-in is then a call. Where there is
// one, compilers recognize the idiom.
static ALWAYS_INLINE size_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

static bool has_marks(const Block *block) {
    uint64_t any = 0;
    for (size_t i = 0; i < BLOCK_MARK_WORDS; i++)
        any |= block_marks(block)[i];
    return any;
}

static size_t count_marks(const Block *block) {
    const uint64_t *marks = block_marks(block);
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_MARK_WORDS; i++)
        count += count_bits(marks[i]);
    return count;
}

// Of the cells that a full collection has marked.
static size_t count_young_marks(const Block *block) {
    const uint64_t *marks = block_marks(block);
    const uint64_t *earlier = &region_of(block)->earlier_marks[marks - region_of(block)->marks];
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_MARK_WORDS; i++)
        count += count_bits(marks[i] & ~earlier[i]);
    return count;
}

// How many stretches of adjacent survivors a block of small cells has.
static size_t count_stretches(const Block *block) {
    const uint64_t *marks = block_marks(block);
    size_t stride = block->cell_size / CELL_ALIGNMENT, count = 0;
    for (size_t i = 0; i < BLOCK_MARK_WORDS; i++) {
        uint64_t followers = marks[i] << stride | (i ? marks[i - 1] >> (64 - stride) : 0);
        count += count_bits(marks[i] & ~followers);
    }
    return count;
}

static void offer(HeapState *state, Block *block) {
    SizeClass *blocks = &state->classes[block->size_class];
    bool is_riddled = block->cell_size <= SMALL_CELL_LIMIT / 2 &&
                      free_bytes(block) < count_stretches(block) * SHORTEST_GOOD_RUN;
    Block **list = is_riddled ? &blocks->riddled : &blocks->roomy;
    block->next = *list;
    *list = block;
    state->riddled_bytes += is_riddled ? free_bytes(block) : 0;
}

// Releases an empty block, and offers one with enough room to its class.
static void refile(HeapState *state, Block *block) {
    if (unlikely(state->verifies) || POISONS_MEMORY)
        verify_poison_dead(state, block);
    size_t live = has_marks(block) ? count_marks(block) : 0;
    if (live && !block->live_cells)
        block->promoted_at = state->collections;
    state->statistics.live_bytes += (live - block->live_cells) * block->cell_size;
    block->live_cells = live;
    block->swept = 0;
    if (!live)
        regions_release(state, block);
    else if (block->use == BLOCK_CELLS && free_bytes(block) >= BLOCK_SIZE / 4)
        offer(state, block);
}

void allocator_refile_blocks(Heap *heap, Collection collection) {
    HeapState *state = heap->state;
    allocator_abandon_runs(heap);
    if (collection == COLLECT_FULL) {
        for (const Block *block = state->touched; block; block = block->next)
            state->surviving_bytes += count_young_marks(block) * block->cell_size;
        memset(state->classes, 0, sizeof state->classes);
        state->riddled_bytes = 0;
        regions_visit_blocks(state, refile);
    } else {
        bool has_huge = false;
        size_t live_before = state->statistics.live_bytes;
        for (size_t i = 0; i < CLASS_COUNT; i++)
            state->classes[i].current = NULL;
        for (Block *block = state->touched, *next; block; block = next) {
            next = block->next;
            has_huge |= region_of(block)->is_huge;
            refile(state, block);
        }
        state->surviving_bytes = state->statistics.live_bytes - live_before;
        if (has_huge)
            regions_trim(state, SIZE_MAX);
    }
    state->touched = NULL;
    memset(state->search_from, 0, sizeof state->search_from);
}
