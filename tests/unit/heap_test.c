// heap_test.c: the collector alone, under a table of kinds that exists only here.
//
// A stale word on the stack may keep any one cell alive, so tests of what is freed count cells.
#include "heap/setup.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { MANY = 1000, STRAYS = 50 };

typedef struct {
    Cell cell;
    Value items[];
} Vector;

static Heap heap;
static Memory memory;
static Value root;
static const uintptr_t *doubtful_words; // MANY of them, scanned as a stack is; or NULL
static size_t finalized, traced_items;

static void vector_trace(Tracer *tracer, Cell *cell) {
    traced_items += cell->count;
    trace_values(tracer, ((Vector *)cell)->items, cell->count);
}

static void owner_trace(Tracer *tracer, Cell *cell) {
    trace_storage(tracer, as_cell(((Vector *)cell)->items[0]));
}

static void weak_trace(Tracer *tracer, Cell *cell) { trace_weak(tracer, ((Vector *)cell)->items); }

static void pairs_trace(Tracer *tracer, Cell *cell) {
    const Value *items = ((Vector *)cell)->items;
    for (uint32_t i = 0; i < cell->count; i += 2)
        trace_ephemeron(tracer, as_cell(items[i]), items[i + 1]);
}

static void count_finalized(struct Runtime *runtime, Cell *cell) { finalized++; }
static void exhausted(Memory *account) { fail_msg("out of memory"); }

static void trace_root(Heap *traced, Tracer *tracer) {
    trace_value(tracer, root);
    if (doubtful_words)
        trace_conservatively(tracer, doubtful_words, MANY * sizeof *doubtful_words);
}

static const KindMethods kinds[KIND_COUNT] = {
    [KIND_VALUES] = {"vector", vector_trace},        [KIND_RECORD] = {"record", vector_trace},
    [KIND_ARRAY] = {"owner", owner_trace},           [KIND_WEAK_REF] = {"weak", weak_trace},
    [KIND_WEAK_TABLE] = {"pairs", pairs_trace},      [KIND_BYTES] = {"bytes"},
    [KIND_CODE] = {"mortal", NULL, count_finalized},
};

static int set_up(void **state) {
    memory.exhausted = exhausted;
    root = finalized = 0;
    return !heap_init(&heap, &(HeapClient){kinds, trace_root, &memory});
}

static int tear_down(void **state) {
    heap_destroy(&heap);
    return 0;
}

static Vector *make(CellKind kind, uint32_t count) {
    Vector *vector = heap_allocate(&heap, kind, sizeof *vector + count * sizeof(Value));
    vector->cell.count = count;
    return vector;
}

static Vector *make_mortal(void) {
    Vector *mortal = make(KIND_CODE, 3);
    heap_needs_finalizer(&heap, &mortal->cell);
    return mortal;
}

static void store(void *owner, Vector *vector, size_t i, const void *cell) {
    vector->items[i] = from_cell(cell);
    heap_barrier(&heap, owner, &vector->items[i], from_cell(cell));
}

static Vector *make_old_root(CellKind kind, uint32_t count) {
    Vector *vector = make(kind, count);
    root = from_cell(vector);
    heap_collect(&heap, COLLECT_MINOR);
    return vector;
}

static void reused_cells_are_zeroed(void **state) {
    for (int round = 0; round < 4; round++) {
        for (size_t size = 16; size < 3000000; size += size / 7) {
            uint8_t *bytes = heap_allocate(&heap, KIND_BYTES, size);
            assert_int_equal(heap_cell_size((Cell *)bytes), heap_good_size(size));
            uint8_t all = 0;
            for (size_t i = sizeof(Cell); i < heap_good_size(size); i++)
                all |= bytes[i];
            assert_int_equal(all, 0);
            memset(bytes + sizeof(Cell), 0xff, heap_good_size(size) - sizeof(Cell));
        }
    }
    assert_true(heap_statistics(&heap).pauses[COLLECT_MINOR].count > 0);
}

static void old_garbage_waits_for_a_full_collection(void **state) {
    Vector *vector = make_old_root(KIND_VALUES, MANY);
    for (size_t i = 0; i < MANY; i++)
        store(vector, vector, i, make_mortal());
    heap_collect(&heap, COLLECT_MINOR);
    memset(vector->items, 0, MANY * sizeof(Value));
    heap_collect(&heap, COLLECT_MINOR);
    assert_int_equal(finalized, 0);
    heap_collect(&heap, COLLECT_FULL);
    assert_in_range(finalized, MANY - STRAYS, MANY);
}

static void a_remembered_owner_retraces_its_storage(void **state) {
    Vector *storage = make(KIND_VALUES, 500), *owner = make_old_root(KIND_ARRAY, 1);
    store(owner, owner, 0, storage);
    heap_collect(&heap, COLLECT_MINOR);
    for (size_t i = 0; i < 500; i++)
        store(owner, storage, i, make_mortal());
    heap_collect(&heap, COLLECT_MINOR);
    assert_int_equal(finalized, 0);
}

static void old_storage_is_traced_without_its_young_owner(void **state) {
    Vector *storage = make(KIND_VALUES, 500);
    heap_collect(&heap, COLLECT_MINOR);
    for (size_t i = 0; i < 500; i++)
        storage->items[i] = from_cell(make_mortal());
    heap_collect(&heap, COLLECT_MINOR);
    assert_int_equal(finalized, 0);
    keep_alive(storage);
}

static void a_store_into_a_large_array_scans_one_card(void **state) {
    Vector *vector = make_old_root(KIND_VALUES, MANY * MANY);
    heap_collect(&heap, COLLECT_MINOR);
    for (size_t i = 1; i <= MANY; i++)
        store(vector, vector, i * MANY - 1, make_mortal());
    traced_items = 0;
    heap_collect(&heap, COLLECT_MINOR);
    assert_int_equal(finalized, 0);
    assert_int_equal(traced_items, 0);
}

// The cells stand apart, so that no address is also that of a neighbour in the list.
static void interior_and_end_pointers_keep_cells(void **state) {
    uintptr_t *words = calloc(MANY, sizeof *words);
    doubtful_words = words;
    for (size_t i = 0; i < MANY; i++) {
        words[i] = (uintptr_t)make_mortal() + (i % 2 ? 13 : 32);
        make(KIND_BYTES, 3);
    }
    heap_collect(&heap, COLLECT_MINOR);
    heap_collect(&heap, COLLECT_FULL);
    assert_int_equal(finalized, 0);
    doubtful_words = NULL;
    heap_collect(&heap, COLLECT_FULL);
    assert_in_range(finalized, MANY - STRAYS, MANY);
    free(words);
}

static void a_stale_word_revives_nothing(void **state) {
    uintptr_t *words = calloc(MANY, sizeof *words);
    Vector *survivors = make_old_root(KIND_VALUES, MANY);
    for (size_t i = 0; i < MANY; i++) {
        words[i] = (uintptr_t)make(KIND_RECORD, 3) + 8;
        store(survivors, survivors, i, make(KIND_BYTES, 3));
    }
    heap_collect(&heap, COLLECT_FULL);
    size_t live = heap_statistics(&heap).live_bytes;
    doubtful_words = words;
    heap_collect(&heap, COLLECT_MINOR);
    heap_collect(&heap, COLLECT_FULL);
    assert_true(heap_statistics(&heap).live_bytes <= live);
    doubtful_words = NULL;
    free(words);
}

// Each vector grows old, is given a young cell behind an owner that dies, and is then hit again.
static void abandoned_storage_revives_nothing(void **state) {
    uintptr_t *words = calloc(MANY, sizeof *words);
    doubtful_words = words;
    for (size_t i = 0; i < MANY; i++)
        words[i] = (uintptr_t)make(KIND_VALUES, 1) + 8;
    heap_collect(&heap, COLLECT_MINOR);
    doubtful_words = NULL;
    for (size_t i = 0; i < MANY; i++)
        *(Value *)words[i] = from_cell(make(KIND_RECORD, 101));
    heap_collect(&heap, COLLECT_MINOR);

    doubtful_words = words;
    traced_items = 0;
    heap_collect(&heap, COLLECT_FULL);
    assert_in_range(traced_items, 0, STRAYS * 101);
    doubtful_words = NULL;
    free(words);
}

static void weak_slots_are_cleared_only_when_dead(void **state) {
    Vector *all = make_old_root(KIND_VALUES, 2 * MANY);
    for (size_t i = 0; i < MANY; i++) {
        Vector *weak = make(KIND_WEAK_REF, 1), *target = make(KIND_BYTES, 9);
        store(weak, weak, 0, target);
        store(all, all, i, weak);
        store(all, all, MANY + i, i % 2 ? target : NULL);
    }
    heap_collect(&heap, COLLECT_FULL);
    size_t strays = 0;
    for (size_t i = 0; i < MANY; i++) {
        Value target = ((Vector *)as_cell(all->items[i]))->items[0];
        if (i % 2)
            assert_int_equal(target, all->items[MANY + i]);
        else
            strays += target != 0;
    }
    assert_true(strays < STRAYS);
}

// Listed last link first, the chain would take a pass for each link if passes were repeated.
static void a_chain_of_ephemerons_lives_by_its_head(void **state) {
    enum { LINKS = 200000 };
    heap_pause(&heap);
    Vector *both = make_old_root(KIND_VALUES, 2), *pairs = make(KIND_WEAK_TABLE, 2 * LINKS);
    Vector *key = make_mortal();
    for (size_t i = 0; i < LINKS; i++) {
        pairs->items[2 * i + 1] = from_cell(key);
        pairs->items[2 * i] = from_cell(key = make_mortal());
    }
    Vector *holder = make(KIND_RECORD, 1);
    holder->items[0] = from_cell(key);
    both->items[0] = from_cell(holder);
    both->items[1] = from_cell(pairs);
    heap_resume(&heap);
    heap_collect(&heap, COLLECT_FULL);
    assert_int_equal(finalized, 0);
    for (size_t i = 0; i < LINKS; i++)
        assert_int_equal(as_cell(pairs->items[2 * i])->count, 3);
}

static void a_long_list_is_marked_and_its_memory_returned(void **state) {
    enum { LISTS = 200, NODES = 20000 };
    Vector *lists = make_old_root(KIND_VALUES, LISTS);
    for (size_t i = 0; i < (size_t)LISTS * NODES; i++) {
        Vector *node = make(KIND_RECORD, 1);
        node->items[0] = lists->items[i / NODES];
        store(lists, lists, i / NODES, node);
    }
    heap_collect(&heap, COLLECT_FULL);
    size_t peak = heap_statistics(&heap).block_bytes;
    assert_true(heap_statistics(&heap).live_bytes >= (size_t)LISTS * NODES * 16);
    memset(lists->items, 0, LISTS * sizeof(Value));
    heap_collect(&heap, COLLECT_FULL);
    assert_true(heap_statistics(&heap).block_bytes < peak / 4);
}

static void a_peak_is_given_back_unasked(void **state) {
    enum { PIECES = 800, PIECE_ITEMS = 32 << 10, MOST_GARBAGE = 10 * PIECES };
    Vector *pieces = make_old_root(KIND_VALUES, PIECES);
    for (size_t i = 0; i < PIECES; i++)
        store(pieces, pieces, i, make(KIND_BYTES, PIECE_ITEMS));
    heap_collect(&heap, COLLECT_MINOR);
    size_t peak = heap_statistics(&heap).block_bytes, garbage = 0;
    memset(pieces->items, 0, PIECES * sizeof(Value));
    for (; heap_statistics(&heap).block_bytes > peak / 4 && garbage < MOST_GARBAGE; garbage++)
        make(KIND_BYTES, PIECE_ITEMS);
    assert_true(garbage < MOST_GARBAGE);
}

static void external_memory_brings_on_collection(void **state) {
    for (size_t i = 0; i < 20; i++) {
        make_mortal();
        heap_count_external(&heap, 64 << 20);
    }
    HeapStatistics statistics = heap_statistics(&heap);
    assert_int_equal(statistics.pauses[0].count + statistics.pauses[1].count, 19);
}

static void the_limit_refuses_only_what_is_too_much(void **state) {
    heap_set_limit(&heap, 8 << 20);
    assert_null(heap_try_allocate(&heap, KIND_BYTES, 9 << 20));
    assert_null(heap_try_allocate(&heap, KIND_BYTES, SIZE_MAX - 8));
    for (size_t i = 0; i < MANY; i++)
        assert_non_null(heap_try_allocate(&heap, KIND_BYTES, 100 << 10));
}

static void stress_counts_inline_allocations(void **state) {
    heap_set_stress(&heap, 3);
    for (size_t i = 0; i < 300; i++)
        make(KIND_BYTES, 1);
    HeapStatistics statistics = heap_statistics(&heap);
    assert_int_equal(statistics.pauses[0].count + statistics.pauses[1].count, 100);
    assert_in_range(statistics.pauses[COLLECT_FULL].count, 1, 99);
}

static void the_verifier_names_a_missing_barrier(void **state) {
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        heap_set_verify(&heap, true);
        Vector *record = make_old_root(KIND_RECORD, 1);
        record->items[0] = from_cell(make(KIND_BYTES, 1));
        heap_collect(&heap, COLLECT_MINOR);
        _exit(0);
    }
    close(ends[1]);
    char report[200] = "";
    assert_true(read(ends[0], report, sizeof report - 1) > 0);
    waitpid(child, &status, 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_true(strstr(report, "old record") && strstr(report, "young bytes"));
}

static void large_doubles_wrap_to_int32(void **state) {
    assert_int_equal(double_to_int32(0x1p63 + 0x1p11), 2048);
    assert_int_equal(double_to_int32(-0x1p64 - 0x1p12), -4096);
    assert_int_equal(double_to_int32(0x1p83 + 0x1p31), INT32_MIN);
    assert_int_equal(double_to_int32(0x1p84 + 0x1p32), 0);
    assert_int_equal(double_to_int32(NAN), 0);
    assert_int_equal(double_wrap_to_int32(-3.75), -3);
}

#define HEAP_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(reused_cells_are_zeroed),
        HEAP_TEST(old_garbage_waits_for_a_full_collection),
        HEAP_TEST(a_remembered_owner_retraces_its_storage),
        HEAP_TEST(old_storage_is_traced_without_its_young_owner),
        HEAP_TEST(a_store_into_a_large_array_scans_one_card),
        HEAP_TEST(interior_and_end_pointers_keep_cells),
        HEAP_TEST(a_stale_word_revives_nothing),
        HEAP_TEST(abandoned_storage_revives_nothing),
        HEAP_TEST(weak_slots_are_cleared_only_when_dead),
        HEAP_TEST(a_chain_of_ephemerons_lives_by_its_head),
        HEAP_TEST(a_long_list_is_marked_and_its_memory_returned),
        HEAP_TEST(a_peak_is_given_back_unasked),
        HEAP_TEST(external_memory_brings_on_collection),
        HEAP_TEST(the_limit_refuses_only_what_is_too_much),
        HEAP_TEST(stress_counts_inline_allocations),
        HEAP_TEST(the_verifier_names_a_missing_barrier),
        cmocka_unit_test(large_doubles_wrap_to_int32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
