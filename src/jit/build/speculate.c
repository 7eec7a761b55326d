// speculate.c: guards, and the record of those that failed.
//
// After most failures the interpreter's feedback tells what changed. For the rest, an instruction's
// SITE_EXITS byte has a bit for each sort of guard, and a count that ends speculation there.
#include "jit/build/builder.h"

enum {
    FAILED_OVERFLOW = 1,
    FAILED_INT32 = 2,
    FAILED_PRESENCE = 4, // out of bounds, or a hole
    FAILED_FLOW = 8,     // what runs, or what enters a loop
    FAILED_OTHER = 16,   // so one wrong type, shape or value ends the guessing at all three
    COUNT_SHIFT = 5,
    MOST_EXITS = 6,
};

static uint8_t reason_bit(ExitReason reason) {
    switch (reason) {
    case EXIT_OVERFLOW: return FAILED_OVERFLOW;
    case EXIT_NOT_INT32: return FAILED_INT32;
    case EXIT_WRONG_ELEMENTS: return 0; // the feedback always tells
    case EXIT_OUT_OF_BOUNDS:
    case EXIT_HOLE: return FAILED_PRESENCE;
    case EXIT_UNREACHED:
    case EXIT_LOOP_LEFT:
    case EXIT_LOOP_ENTRY: return FAILED_FLOW;
    default: return FAILED_OTHER;
    }
}

void record_exit(const ExitSite *site) {
    uint8_t *record = &site->routine->sites[site->offset + SITE_EXITS];
    *record |= reason_bit(site->reason);
    if (*record >> COUNT_SHIFT < MOST_EXITS)
        *record += 1 << COUNT_SHIFT;
}

bool has_failed_at(const Builder *b, uint32_t offset, ExitReason reason) {
    return b->activity->routine->sites[offset + SITE_EXITS] & reason_bit(reason);
}

bool may_speculate(const Builder *b) {
    return b->activity->has_feedback && site_bytes(b)[SITE_EXITS] >> COUNT_SHIFT < MOST_EXITS;
}

bool may_assume(const Builder *b, ExitReason reason) {
    return may_speculate(b) && !has_failed_at(b, b->activity->now.offset, reason);
}

uint64_t exit_site(Builder *b, uint32_t offset, ExitReason reason) {
    ExitSite *site = ARENA_NEW(b->arena, ExitSite);
    *site = (ExitSite){b->activity->routine, offset, reason};
    return (uintptr_t)site;
}

static uint64_t exit_here(Builder *b, ExitReason reason) {
    return exit_site(b, b->activity->now.offset, reason);
}

bool prune(Builder *b) {
    if (b->seeks_osr_entry || !may_assume(b, EXIT_UNREACHED) ||
        b->cx->runtime->options.jit == JIT_ALWAYS)
        return false;
    bool follows_loop = b->request->frame && !b->activity->caller && !b->activity->loops.count;
    end_path(b, IR_Deopt, exit_here(b, follows_loop ? EXIT_LOOP_LEFT : EXIT_UNREACHED),
             state_before(b));
    return true;
}

void guard(Builder *b, Ref condition, ExitReason reason) {
    if (!is_reachable(b) || graph_is_int32(b->g, condition, true))
        return;
    EMIT(b, IR_DeoptUnless, exit_here(b, reason), NO_NODE, state_before(b), condition);
    known_assume(b->g, &b->path.memory, condition);
}

void require(Builder *b, Join *miss, Ref condition, ExitReason reason) {
    if (miss)
        leave_unless(b, condition, HINT_FALSE, miss, NO_NODE);
    else
        guard(b, condition, reason);
}

Ref checked(Builder *b, IrOp op, ExitReason reason, Ref x, Ref y) {
    if (!is_reachable(b))
        return b->g->dead;
    Ref result = graph_reduce_checked(b->g, op, x, y);
    return result ? result
                  : emit(b, op, exit_here(b, reason), y ? 4 : 3,
                         (Ref[]){NO_NODE, state_before(b), x, y});
}

Ref checked_int32(Builder *b, Ref value) {
    return checked(b, IR_CheckedInt32, EXIT_NOT_INT32, value, NO_NODE);
}
Ref checked_number(Builder *b, Ref value) {
    return checked(b, IR_CheckedNumber, EXIT_NOT_NUMBER, value, NO_NODE);
}
Ref checked_truncate(Builder *b, Ref value) {
    return checked(b, IR_CheckedTruncate, EXIT_NOT_NUMBER, value, NO_NODE);
}

Ref guard_identity(Builder *b, Ref value, Value expected) {
    Ref known = constant(b, expected);
    guard(b, pure(b, IR_WordEqual, value, known), EXIT_WRONG_VALUE);
    return known;
}

Ref guard_seen(Builder *b, Ref value, Seen seen) {
    switch (seen) {
    case SEEN_INT32: return checked_int32(b, value);
    case SEEN_NUMBER: guard(b, unary(b, IR_IsNumber, value), EXIT_NOT_NUMBER); break;
    case SEEN_STRING: require_type(b, NULL, value, TEST_STRING); break;
    case SEEN_OBJECT: require_type(b, NULL, value, TEST_ANY_OBJECT); break;
    default: ASSERT(seen == SEEN_ANY);
    }
    return value;
}
