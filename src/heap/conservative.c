// conservative.c: words that may or may not be pointers: stacks, registers and cards.
//
// A word counts only if it points into, or just past, a cell that survived the last collection or
// was allocated since. A dead cell that is not yet swept may refer to memory that has been reused.
#include "heap/state.h"

// A host built with AddressSanitizer keeps its locals in frames outside the stack.
__attribute__((weak)) void *__asan_get_current_fake_stack(void);
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address,
                                                         void **start, void **end);

#define READS_ANY_MEMORY __attribute__((no_sanitize_address))

static bool survived_last_collection(const Tracer *tracer, const void *cell) {
    const Region *region = region_of(cell);
    const uint64_t *marks =
        tracer->collection == COLLECT_FULL ? region->earlier_marks : region->marks;
    return marks[mark_word(cell)] & mark_bit(cell);
}

static Cell *find_cell(const Tracer *tracer, uintptr_t address) {
    const Block *block = regions_find_block(tracer->heap->state, address);
    if (!block)
        return NULL;
    if (block->use == BLOCK_LARGE)
        return (Cell *)block_start(block);
    uint32_t size = block->cell_size, offset = (uint32_t)(address % BLOCK_SIZE) / size * size;
    if (offset + size > BLOCK_SIZE)
        return NULL;
    Cell *cell = (Cell *)(block_start(block) + offset);
    bool is_real = offset < block->swept || survived_last_collection(tracer, cell);
    return is_real && cell->kind != KIND_FREE ? cell : NULL;
}

// Storage can grow old before its owner is allocated. Stores into it then pass the young owner's
// barrier unnoticed, and if the compiler has dropped the owner, nothing else traces it again.
// A large cell is spared this once its owner, too, must have grown old.
static bool may_have_young_owner(const Tracer *tracer, const Cell *cell) {
    const Block *block = block_of(cell);
    return tracer->collection == COLLECT_MINOR &&
           (block->use != BLOCK_LARGE ||
            block->promoted_at + 1 == tracer->heap->state->collections);
}

static bool may_be_in_heap(const HeapState *state, uintptr_t address) {
    return address - state->lowest <= state->highest - state->lowest;
}

static void trace_hit(Tracer *tracer, Cell *cell);

// Old storage keeps its mark when its owner dies or outgrows it, but the young cells that it held
// then do not live on. So where no owner vouches for it, its words are as doubtful as the stack's.
static void trace_old_storage(Tracer *tracer, Cell *cell) {
    if (is_marked(cell) && !may_have_young_owner(tracer, cell))
        return;
    region_of(cell)->marks[mark_word(cell)] |= mark_bit(cell);
    cell->age = AGE_OLD;
    size_t size = block_of(cell)->cell_size;
    tracer->root_bytes += size;
    const uintptr_t *words = (const uintptr_t *)cell;
    for (size_t i = 1; i < size / sizeof *words; i++) {
        if (!may_be_in_heap(tracer->heap->state, words[i]))
            continue;
        // Slots also lead to the elements, by a pointer that is past their header.
        Cell *inner = cell->kind == KIND_SLOTS ? find_cell(tracer, words[i] - 1) : NULL;
        if (inner && inner->kind != KIND_SLOTS)
            trace_hit(tracer, inner);
        if ((uintptr_t)find_cell(tracer, words[i]) == words[i])
            trace_cell(tracer, (const Cell *)words[i]);
    }
}

static void trace_hit(Tracer *tracer, Cell *cell) {
    if (cell && is_storage(cell) && cell->age != AGE_YOUNG)
        trace_old_storage(tracer, cell);
    else
        trace_cell(tracer, cell);
}

READS_ANY_MEMORY void trace_conservatively(Tracer *tracer, const void *start, size_t size) {
    const HeapState *state = tracer->heap->state;
    const uintptr_t *word = (const uintptr_t *)align_up((uintptr_t)start, sizeof *word);
    tracer->root_bytes += size;
    for (; (uintptr_t)(word + 1) <= (uintptr_t)start + size; word++) {
        uintptr_t address = *word;
        if (!may_be_in_heap(state, address))
            continue;
        Cell *cell = find_cell(tracer, address);
        trace_hit(tracer, cell);
        if (address % CELL_ALIGNMENT == 0 && (!cell || (uintptr_t)cell == address))
            trace_hit(tracer, find_cell(tracer, address - 1));
    }
}

static READS_ANY_MEMORY void trace_fake_frames(Tracer *tracer, void **word, void **end) {
    void *fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
    for (; fake_stack && word < end; word++) {
        void *frame, *frame_end;
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &frame, &frame_end))
            trace_conservatively(tracer, frame, (char *)frame_end - (char *)frame);
    }
}

static NEVER_INLINE READS_ANY_MEMORY void trace_callers(Tracer *tracer) {
    void **bottom = __builtin_frame_address(0), **top = (void **)tracer->heap->state->stack.high;
    trace_conservatively(tracer, bottom, (uintptr_t)top - (uintptr_t)bottom);
    trace_fake_frames(tracer, bottom, top);
}

// The compiler saves here every register that a callee must preserve, unscrambled. Whether above
// the locals or below them depends on the processor, so the scan starts a whole frame further down.
NEVER_INLINE void conservative_trace_stack(Tracer *tracer) {
    __builtin_unwind_init();
    trace_callers(tracer);
    keep_alive(tracer); // a tail call would give this frame up
}

static bool is_on_stack(const HeapState *state, uintptr_t address) {
    return state->stack.low <= address && address < state->stack.high;
}

void heap_set_stack(Heap *heap, StackBounds stack) {
    heap->state->stack = stack;
    heap->state->is_on_fiber = stack.low != stack.high;
}

// False on a stack whose extent neither the system nor the host has told.
bool conservative_find_stack(HeapState *state) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (state->is_on_fiber)
        return is_on_stack(state, here);
    if (is_on_stack(state, here) && pthread_equal(state->thread, pthread_self()))
        return true;
    state->thread = pthread_self();
    state->stack = os_stack_bounds();
    return is_on_stack(state, here);
}
