// regexp_test.c: what the regexp engine promises its host, beyond what a script can see.
#include "regexp/matcher.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static Memory memory;

static RegExpText widen(Arena *arena, const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, length + 1);
    for (uint32_t i = 0; i < length; i++)
        units[i] = (uint8_t)text[i];
    return (RegExpText){units, length};
}

// Returns a copy that outlives the arena, to be freed.
static RegExpProgram *compile(const char *pattern) {
    Arena *arena = arena_open(&memory);
    const char *error;
    const RegExpProgram *program = regexp_compile(arena, widen(arena, pattern), 0, 0, &error);
    assert_non_null(program);
    size_t size = regexp_program_size(program);
    RegExpProgram *copy = memcpy(malloc(size), program, size);
    memset((void *)program, 0xFF, size);
    arena_close(arena);
    return copy;
}

static bool stop_when_polls_run_out(void *polls) { return --*(int *)polls == 0; }

// A test's state says whether its matches run as machine code.
static bool interpreted = false, native = true;

enum { NEVER_STOP = -1 };

static RegExpOutcome run(Matcher *matcher, const RegExpProgram *program, RegExpSubject subject,
                         bool is_native, int32_t *registers) {
#if FANJET_JIT
    if (is_native) {
        RegExpCode code = regexp_generate(matcher, program, subject.is_wide);
        assert_non_null(code.entry);
        RegExpOutcome outcome = code.entry(matcher, subject.units, subject.length, 0, registers);
        regexp_free_code(matcher, code);
        return outcome;
    }
#endif
    return regexp_interpret(matcher, program, subject, 0, registers, false);
}

// Also checks that the match keeps no memory.
static RegExpOutcome match_subject(void **state, const char *pattern, RegExpSubject subject,
                                   int polls, int32_t *registers) {
    enum { BOOKKEEPING = 1024 };
    RegExpProgram *program = compile(pattern);
    _Atomic uintptr_t stack_limit = polls == NEVER_STOP ? 0 : UINTPTR_MAX;
    Matcher *matcher =
        regexp_matcher_new((RegExpHost){&memory, stop_when_polls_run_out, &polls, &stack_limit});
    size_t used = memory.used;
    RegExpOutcome outcome = run(matcher, program, subject, *(bool *)*state, registers);
    assert_in_range(memory.used, used, used + BOOKKEEPING);
    regexp_matcher_free(matcher);
    free(program);
    return outcome;
}

// The subject is `count` copies of `text`.
static RegExpOutcome match(void **state, const char *pattern, const char *text, size_t count,
                           int polls, int32_t *registers) {
    size_t length = strlen(text) * count;
    char *units = calloc(length + REGEXP_READS_PAST_SUBJECT, 1);
    for (size_t i = 0, period = strlen(text); i < length; i++)
        units[i] = text[i % period];
    RegExpOutcome outcome =
        match_subject(state, pattern, (RegExpSubject){units, length}, polls, registers);
    free(units);
    return outcome;
}

static void a_moved_program_still_matches(void **state) {
    int32_t registers[16];
    assert_int_equal(match(state, "(?<w>[a-c]+)(x)?\\k<w>", "--abab", 1, NEVER_STOP, registers),
                     REGEXP_MATCHED);
    int32_t expected[] = {2, 6, 2, 4, -1, -1};
    assert_memory_equal(registers, expected, sizeof expected);
}

// One for each way to run long: by backtracking, by trying many starts, and by looping.
static void a_runaway_match_can_be_stopped(void **state) {
    int32_t registers[16];
    assert_int_equal(match(state, "^a*a*a*a*a*a*ab", "a", 10000, 3, registers), REGEXP_STOPPED);
    assert_int_equal(match(state, "aa*b", "a", 100000, 3, registers), REGEXP_STOPPED);
    assert_int_equal(match(state, "^(?:(?=.*)a)*$", "a", 100000, 3, registers), REGEXP_STOPPED);
}

#define TIMES_3(text) text text text
#define TIMES_27(text) TIMES_3(TIMES_3(TIMES_3(text)))

static void so_can_one_that_reads_much_but_seldom_fails(void **state) {
    int32_t registers[64];
    assert_int_equal(match(state, "^a*?" TIMES_27("aa") "b", "a", 100000, 3, registers),
                     REGEXP_STOPPED);
    assert_int_equal(match(state, "a[^]*?x", "a", 500, 3, registers), REGEXP_STOPPED);
    assert_int_equal(match(state, "^(a{400})a*?\\1b", "a", 900, 3, registers), REGEXP_STOPPED);
    assert_int_equal(match(state, TIMES_27("(?=.*)"), "a", 100000, 3, registers), REGEXP_STOPPED);
    assert_int_equal(match(state, "^a*" TIMES_27("aa") "b", "a", 100000, 3, registers),
                     REGEXP_STOPPED);
}

static void a_long_match_returns_its_stack(void **state) {
    enum { LENGTH = 2000000 };
    int32_t registers[16];
    assert_int_equal(match(state, "(a|ab)*", "a", LENGTH, NEVER_STOP, registers), REGEXP_MATCHED);
    assert_int_equal(registers[1], LENGTH);
}

static void a_match_reads_only_where_it_may(void **state) {
    static const char *const patterns[] = {"xyz", "[x-z]{3}q", "^[^x]*$", "^.*?x", "\\bx|a\\b$"};
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    memset(pages + page, 'x', page);
    for (uint32_t size = 0; size < 40; size++) {
        char *places[] = {pages + page, pages + 2 * page - REGEXP_READS_PAST_SUBJECT - size};
        for (size_t i = 0; i < COUNT_OF(places) * COUNT_OF(patterns); i++) {
            bool is_wide = size % 4 == 2;
            RegExpSubject subject = {memset(places[i % 2], 'b', size), size >> is_wide, is_wide};
            int32_t registers[16];
            assert_int_equal(match_subject(state, patterns[i / 2], subject, NEVER_STOP, registers),
                             i / 2 == 2 ? REGEXP_MATCHED : REGEXP_FAILED);
        }
    }
    munmap(pages, 3 * page);
}

static void deep_nesting_is_reported(void **state) {
    enum { DEPTH = 50000 };
    Arena *arena = arena_open(&memory);
    RegExpText pattern = widen(arena, memset(arena_allocate(arena, DEPTH + 1), '(', DEPTH));
    uintptr_t limit = (uintptr_t)__builtin_frame_address(0) - 100000;
    assert_ptr_equal(regexp_check_syntax(arena, pattern.units, DEPTH, NULL, 0, limit),
                     regexp_too_deep);
    arena_close(arena);
}

#define IN_BOTH_TIERS(test) \
    cmocka_unit_test_prestate(test, &interpreted), cmocka_unit_test_prestate(test, &native)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH_TIERS(a_moved_program_still_matches),
        IN_BOTH_TIERS(a_runaway_match_can_be_stopped),
        IN_BOTH_TIERS(so_can_one_that_reads_much_but_seldom_fails),
        IN_BOTH_TIERS(a_long_match_returns_its_stack),
        IN_BOTH_TIERS(a_match_reads_only_where_it_may),
        cmocka_unit_test(deep_nesting_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
