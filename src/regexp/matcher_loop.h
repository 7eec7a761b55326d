// matcher_loop.h: the interpreter of program.h's instructions.
//
// It is compiled once for each width of subject: the includer defines MATCHER_UNIT, and
// MATCHER_NAME to give each function its suffix. The Latin-1 copy has no surrogates and no ranges
// left in it, only bitmaps.
#pragma once

#include "regexp/matcher_internal.h"

typedef MATCHER_UNIT Unit;

enum {
    IS_WIDE = sizeof(Unit) == 2,
    STEPS_PER_POLL = 1024, // a step is a failure, a jump, a look, or reading UNITS_PER_STEP
    UNITS_PER_STEP = 16,
};

typedef struct {
    const Unit *begin, *end;
    const uint32_t *code;
} Input;

static ALWAYS_INLINE uint32_t kind_of_unit(uint32_t unit) {
    return IS_WIDE ? MIN(unit, NEXT_WIDE) : unit;
}

static ALWAYS_INLINE uint32_t kind_of_next(Input input, const Unit *at) {
    return likely(at < input.end) ? kind_of_unit(*at) : NEXT_END;
}

static ALWAYS_INLINE bool is_inside_pair(Input input, const Unit *at) {
    return IS_WIDE && at < input.end && unicode_is_trail_surrogate(at[0]) && at > input.begin &&
           unicode_is_lead_surrogate(at[-1]);
}

// ---- Sets ----

static ALWAYS_INLINE bool is_by_code_point(Input input, const uint32_t *set) {
    return IS_WIDE && set_wide_ranges(input.code, set)->by_code_point;
}

// How many units a member of the set takes at `at`, or 0 if none is there.
static ALWAYS_INLINE int member_length(Input input, const uint32_t *set, const Unit *at) {
    if (unlikely(at == input.end))
        return 0;
    uint32_t c = *at;
    if (!IS_WIDE || likely(c < NEXT_WIDE))
        return next_set_has(set, c);
    if (is_by_code_point(input, set) && is_inside_pair(input, at + 1))
        return 2 * wide_ranges_have(set_wide_ranges(input.code, set),
                                    unicode_join_surrogates(c, at[1]));
    return wide_ranges_have(set_wide_ranges(input.code, set), c);
}

// The start of the character that ends at `at`.
static ALWAYS_INLINE const Unit *step_back(Input input, const uint32_t *set, const Unit *at) {
    return is_inside_pair(input, at - 1) && is_by_code_point(input, set) ? at - 2 : at - 1;
}

// Moves past as many members as are there, up to `max`, and says whether there were `min`. `floor`
// is the position after `min` of them.
static ALWAYS_INLINE bool take_members(Input input, const uint32_t *set, const Unit **position,
                                       const Unit **floor) {
    uint32_t min = set[SET_WORDS], max = set[SET_WORDS + 1];
    const Unit *start = *position, *at = start;
    if (unlikely(is_by_code_point(input, set))) {
        uint32_t count = 0;
        *floor = at;
        for (int length; count < max && (length = member_length(input, set, at)); count++) {
            at += length;
            if (count < min)
                *floor = at;
        }
        *position = at;
        return count >= min;
    }
    const Unit *limit = at + MIN((size_t)(input.end - at), max);
    while (at < limit && member_length(input, set, at))
        at++;
    *position = at;
    *floor = start + MIN((size_t)(at - start), min);
    return (size_t)(at - start) >= min;
}

// Moves past one member, and then as many as it takes for the guard to hold. Says whether it does.
static ALWAYS_INLINE bool take_until_guard(Input input, const uint32_t *set, const uint32_t *guard,
                                           const Unit **at) {
    do {
        int taken = member_length(input, set, *at);
        if (!taken)
            return false;
        *at += IS_WIDE ? taken : 1;
    } while (!next_set_has(guard, kind_of_next(input, *at)));
    return true;
}

// ---- Assertions and references ----

static ALWAYS_INLINE bool is_word_unit(uint32_t c, CaseRule rule) {
    if (!IS_WIDE || c < NEXT_WIDE)
        return unicode_is_ascii_alphanumeric(c) || c == '_';
    return rule == CASE_RULE_FOLDING && (c == LONG_S || c == KELVIN_SIGN);
}

static ALWAYS_INLINE bool is_boundary(Input input, const Unit *at, CaseRule rule) {
    return (at > input.begin && is_word_unit(at[-1], rule)) !=
           (at < input.end && is_word_unit(at[0], rule));
}

// Variants are never of different lengths, so both texts advance together.
static bool texts_are_variants(const Unit *a, const Unit *b, size_t length, CaseRule rule) {
    for (size_t i = 0; i < length; i++) {
        uint32_t x = a[i], y = b[i];
        if (x == y)
            continue;
        if (IS_WIDE && rule == CASE_RULE_FOLDING && i > 0 && unicode_is_lead_surrogate(a[i - 1]) &&
            unicode_is_trail_surrogate(x) && unicode_is_trail_surrogate(y)) {
            x = unicode_join_surrogates(a[i - 1], x); // variants share their lead surrogate
            y = unicode_join_surrogates(b[i - 1], y);
        }
        if (unicode_least_case_variant(rule, x) != unicode_least_case_variant(rule, y))
            return false;
    }
    return true;
}

int32_t MATCHER_NAME(matcher_take_reference)(const uint32_t *pc, const void *units, uint32_t size,
                                             const int32_t *registers, int32_t position) {
    Input input = {units, (const Unit *)units + size};
    const int32_t *group = &registers[(size_t)pc[1] * 2];
    if (group[0] < 0 || group[1] < 0)
        return position;
    int32_t length = group[1] - group[0];
    int32_t next = pc[3] & REFERENCE_BACKWARD ? position - length : position + length;
    if ((uint32_t)next > size ||
        (pc[3] & REFERENCE_BY_CODE_POINT && is_inside_pair(input, input.begin + next)))
        return -1;
    const Unit *text = input.begin + MIN(position, next);
    return texts_are_variants(input.begin + group[0], text, length, pc[2]) ? next : -1;
}

// ---- Finding where to start ----

// Reads the window at `at` from its end, keeping the offsets at which all that it has read could
// stand. Returns 0 if a match could start here, or else how many starts are ruled out.
// Source: Navarro and Raffinot, "A Bit-parallel Approach to Suffix Automata", CPM 1998.
static ALWAYS_INLINE size_t rule_out_starts(const RegExpWindow *window, const Unit *at) {
    size_t i = window->length - 1;
    uint32_t offsets = window->offsets[kind_of_unit(at[i])];
    while (offsets) {
        if (i == 0)
            return 0;
        offsets = offsets >> 1 & window->offsets[kind_of_unit(at[--i])];
    }
    return i + 1;
}

// The first position from `at` on at which a match could start, or NULL.
static ALWAYS_INLINE const Unit *find_start(const RegExpProgram *program, Input input,
                                            const Unit *at) {
    const RegExpWindow *window = &program->window;
    if ((size_t)(input.end - at) < program->min_length)
        return NULL;
    if (at == input.end || (at == input.begin && window->omits_input_start))
        return at;
    const Unit *last = input.end - MAX(program->min_length, 1);
    if (!IS_WIDE && window->first_unit >= 0) {
        for (size_t skip = 1; at <= last && skip; at += skip) {
            const Unit *found = memchr(at, window->first_unit, last - at + 1);
            at = found ? found : last + 1;
            skip = found ? rule_out_starts(window, at) : 0;
        }
    } else if (window->length == 1) {
        while (at <= last && !(window->offsets[kind_of_unit(*at)] & 1))
            at++;
    } else {
        for (size_t skip = 1; at <= last && skip; at += skip)
            skip = rule_out_starts(window, at);
    }
    return at <= last || program->min_length == 0 ? at : NULL;
}

// ---- The loop ----

#define DISPATCH() goto *handlers[*pc]
#define ADVANCE(op)            \
    do {                       \
        pc += RE_##op##_WORDS; \
        DISPATCH();            \
    } while (0)
#define REQUIRE(condition) \
    do {                   \
        if (!(condition))  \
            goto fail;     \
    } while (0)
#define PUSH(entry_tag, entry_value)                                                          \
    do {                                                                                      \
        if (unlikely(top == matcher->stack_end) && !(top = matcher_grow_stack(matcher, top))) \
            return REGEXP_OVERFLOW;                                                           \
        *top++ = (Backtrack){(entry_tag), (entry_value)};                                     \
    } while (0)
#define COUNT_STEP()                                           \
    do {                                                       \
        if (unlikely(--steps_to_poll <= 0)) {                  \
            if (matcher->host.should_stop(matcher->host.data)) \
                return REGEXP_STOPPED;                         \
            if (may_give_up)                                   \
                return REGEXP_GAVE_UP;                         \
            steps_to_poll = STEPS_PER_POLL;                    \
        }                                                      \
    } while (0)
#define COUNT_UNITS(count) (steps_to_poll -= (int64_t)((size_t)(count) / UNITS_PER_STEP))
// Fails unless `move`, which advances `at`, gives true.
#define REQUIRE_MOVE(move)      \
    do {                        \
        const Unit *from = at;  \
        bool holds = (move);    \
        COUNT_UNITS(at - from); \
        REQUIRE(holds);         \
    } while (0)
#define POSITION(pointer) ((int32_t)((pointer)-begin))
#define PUSH_CHOICE(target) PUSH((uint32_t)((target)-input.code) * 2, POSITION(at))
#define ASSIGN(number, new_value)                \
    do {                                         \
        PUSH((number)*2 + 1, registers[number]); \
        registers[number] = (new_value);         \
    } while (0)

// Under the choice that GREEDY makes lies how far it may give back. That entry passes for an undo
// of register 1, the end of the match, which nothing reads before MATCH writes it.
enum { FLOOR_TAG = 1 * 2 + 1 };

// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity)
RegExpOutcome MATCHER_NAME(matcher_interpret)(Matcher *matcher, const RegExpProgram *program,
                                              const Unit *begin, uint32_t length, uint32_t start,
                                              int32_t *registers, bool may_give_up) {
#define X(name, words) &&op_##name,
    static const void *const handlers[] = {REGEXP_OPS(X)};
#undef X
    const Input input = {begin, begin + length, program->code};
    const bool is_unicode = program->flags & REGEXP_EITHER_UNICODE;
    const Unit *at = begin + start, *floor;
    const uint32_t *pc;
    Backtrack *top;
    int64_t steps_to_poll = STEPS_PER_POLL;

    if (length - start > program->reach && !program->has_one_start)
        at = input.end - program->reach;
    if (is_unicode && is_inside_pair(input, at))
        at--;
    if (program->has_one_start) {
        if (!next_set_has(program->first.words, kind_of_next(input, at)))
            return REGEXP_FAILED;
        goto attempt;
    }

search:
    at = find_start(program, input, at);
    if (!at)
        return REGEXP_FAILED;
    if (is_unicode && is_inside_pair(input, at)) {
        at++;
        goto search;
    }
attempt:
    registers[0] = POSITION(at);
    top = matcher->stack;
    *top++ = (Backtrack){0, POSITION(at)};
    pc = input.code;
    ADVANCE(NEXT_START);

op_NEXT_START:
    if (program->has_one_start)
        return REGEXP_FAILED;
    for (int taken = (int)program->opening_set; taken; at += taken)
        taken = member_length(input, input.code + program->opening_set, at);
    if (at++ == input.end)
        return REGEXP_FAILED;
    goto search;

fail:
    while ((--top)->tag & 1)
        registers[top->tag / 2] = top->value;
    pc = input.code + top->tag / 2;
    at = begin + top->value;
    COUNT_STEP();
    DISPATCH();

op_MATCH:
    registers[1] = POSITION(at);
    return REGEXP_MATCHED;

op_CHAR:
    REQUIRE(at < input.end && *at == pc[1]);
    at++;
    ADVANCE(CHAR);

op_TEXT : {
    size_t count = pc[1];
    REQUIRE(count <= (size_t)(input.end - at));
    for (size_t i = 0; i < count; i++)
        REQUIRE(at[i] == pc[2 + i]);
    at += count;
    pc += count;
    ADVANCE(TEXT);
}

op_SET : {
    int taken = member_length(input, pc + 1, at);
    REQUIRE(taken);
    at += IS_WIDE ? taken : 1;
    ADVANCE(SET);
}

op_SET_BACK:
    REQUIRE(at > begin);
    at = step_back(input, pc + 1, at);
    REQUIRE(member_length(input, pc + 1, at));
    ADVANCE(SET_BACK);

op_NOT_SET:
    REQUIRE(!member_length(input, pc + 1, at));
    ADVANCE(NOT_SET);

op_RUN:
    REQUIRE_MOVE(take_members(input, pc + 1, &at, &floor));
    ADVANCE(RUN);

op_GREEDY:
    REQUIRE_MOVE(take_members(input, pc + 1, &at, &floor));
    pc += RE_GREEDY_WORDS;
    goto settle;

op_GIVE_BACK:
    floor = begin + (--top)->value;
    at = step_back(input, pc - RE_GREEDY_WORDS + 1, at);
settle:
    while (!next_set_has(pc + 1, kind_of_next(input, at))) {
        REQUIRE(at > floor);
        at = step_back(input, pc - RE_GREEDY_WORDS + 1, at);
    }
    if (at > floor) {
        PUSH(FLOOR_TAG, POSITION(floor));
        PUSH_CHOICE(pc);
    }
    ADVANCE(GIVE_BACK);

op_LAZY:
    pc += RE_LAZY_WORDS;
    if (next_set_has(pc + 1, kind_of_next(input, at)))
        goto pause;
op_TAKE_MORE:
    REQUIRE_MOVE(take_until_guard(input, pc - SET_WORDS, pc + 1, &at));
pause:
    PUSH_CHOICE(pc);
    ADVANCE(TAKE_MORE);

op_CHOOSE : {
    uint32_t next = kind_of_next(input, at);
    const uint32_t *target = input.code + pc[1 + 2 * NEXT_WORDS];
    bool target_suits = next_set_has(pc + 1 + NEXT_WORDS, next);
    if (!next_set_has(pc + 1, next)) {
        REQUIRE(target_suits);
        pc = target;
        DISPATCH();
    }
    if (target_suits)
        PUSH_CHOICE(target);
    ADVANCE(CHOOSE);
}

op_JUMP:
    COUNT_STEP();
    pc = input.code + pc[1];
    DISPATCH();

op_MARK:
    registers[pc[1]] = POSITION(at);
    ADVANCE(MARK);

op_SAVE:
    ASSIGN(pc[1], POSITION(at));
    ADVANCE(SAVE);

op_CLEAR:
    for (uint32_t number = pc[1]; number < pc[2]; number++) {
        if (registers[number] >= 0)
            ASSIGN(number, -1);
    }
    ADVANCE(CLEAR);

op_KEEP:
    for (uint32_t number = pc[1]; number < pc[2]; number++)
        ASSIGN(number, registers[number]);
    ADVANCE(KEEP);

op_COUNT_START:
    ASSIGN(pc[1], 0);
    ADVANCE(COUNT_START);

op_COUNT_UP:
    ASSIGN(pc[1], registers[pc[1]] + 1);
    ADVANCE(COUNT_UP);

op_JUMP_IF_FEWER:
    if ((uint32_t)registers[pc[1]] >= pc[2])
        ADVANCE(JUMP_IF_FEWER);
    pc = input.code + pc[3];
    DISPATCH();

op_JUMP_IF_COUNT:
    if ((uint32_t)registers[pc[1]] != pc[2])
        ADVANCE(JUMP_IF_COUNT);
    pc = input.code + pc[3];
    DISPATCH();

op_MOVED:
    REQUIRE(registers[pc[1]] != POSITION(at));
    ADVANCE(MOVED);

op_INPUT_START:
    REQUIRE(at == begin);
    ADVANCE(INPUT_START);

op_INPUT_END:
    REQUIRE(at == input.end);
    ADVANCE(INPUT_END);

op_LINE_START:
    REQUIRE(at == begin || unicode_is_line_terminator(at[-1]));
    ADVANCE(LINE_START);

op_LINE_END:
    REQUIRE(at == input.end || unicode_is_line_terminator(*at));
    ADVANCE(LINE_END);

op_BOUNDARY:
    REQUIRE(is_boundary(input, at, pc[2]) == pc[1]);
    ADVANCE(BOUNDARY);

op_REFERENCE : {
    int32_t next = MATCHER_NAME(matcher_take_reference)(pc, begin, length, registers, POSITION(at));
    const int32_t *group = &registers[(size_t)pc[1] * 2];
    COUNT_UNITS(MAX(group[1] - group[0], 0));
    REQUIRE(next >= 0);
    at = begin + next;
    ADVANCE(REFERENCE);
}

    // Nothing backtracks into a look that has ended, so its registers need no undo.
op_LOOK:
    registers[pc[1]] = POSITION(at);
    registers[pc[1] + 1] = (int32_t)(top - matcher->stack);
    ADVANCE(LOOK);

op_LOOK_HELD:
    COUNT_STEP();
    top = matcher->stack + registers[pc[1] + 1];
    at = begin + registers[pc[1]];
    ADVANCE(LOOK_HELD);

op_LOOK_REFUTED:
    top = matcher->stack + registers[pc[1] + 1];
    goto fail;
}
