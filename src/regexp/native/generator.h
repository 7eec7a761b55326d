// generator.h: what the files that turn a program into machine code share.
//
//   generator.c  the instructions, one after another, and the stack that they backtrack on
//   straight.c   stretches of instructions that read at fixed offsets and choose nothing
//   repeat.c     repeats of one character
//   search.c     finding where a match could start, and vector scans
//   sets.c       testing a unit against a set
#pragma once

#include "regexp/native/assembler.h"

// The operand of SET and its kin, or a guard.
typedef struct {
    NextSet kinds;            // NEXT_WIDE is in it if any wide unit is
    const WideRanges *ranges; // which wide ones; NULL if all or none
    bool by_code_point;       // a member may be a pair
} UnitSet;

// A test of a wide unit, kept out of line.
typedef struct {
    Label label, member, stranger;
    UnitSet set;
} WideTest;

// A call to make room on the stack and answer an interrupt, kept out of line.
typedef struct {
    Label label, resume;
} Detour;

// What is known of an instruction before it is reached.
typedef struct {
    Label label;       // if anything jumps here
    bool is_loop_head; // a later instruction does
    bool may_have_choices;
} Site;

typedef struct {
    Arena *arena;
    Masm *m;
    const RegExpProgram *program;
    bool is_wide;
    Site *sites;          // by reference
    Label *undos;         // by register: the code that puts an old value back
    uint32_t most_pushes; // on any path that takes no backward jump
    uint32_t looks_held;  // how many LOOK_HELDs have been generated
    // Until a choice may be on the stack, to fail is just to try the next start, and a register
    // needs no undo.
    bool may_have_choices;
    Label backtrack, next_start, no_match, exit;
    VECTOR(NextSet) tables; // eight share 256 bytes
    VECTOR(WideTest) wide_tests;
    VECTOR(Detour) detours;
} MatcherGenerator;

static inline Label new_label(MatcherGenerator *g) { return code_buffer_label(masm_buffer(g->m)); }
static inline void bind(MatcherGenerator *g, Label label) {
    code_buffer_bind(masm_buffer(g->m), label);
}

static inline Label label_here(MatcherGenerator *g) {
    Label label = new_label(g);
    bind(g, label);
    return label;
}

static inline Label failure(const MatcherGenerator *g) {
    return g->may_have_choices ? g->backtrack : g->next_start;
}

static inline const uint32_t *next_instruction(const uint32_t *pc) {
#define X(name, words) words,
    static const uint8_t words[] = {REGEXP_OPS(X)};
#undef X
    return pc + words[*pc] + (*pc == RE_TEXT ? pc[1] : 0);
}

// ---- generator.c ----

// Pushes the register's value, if a failure could need it back. Changes M_SCRATCH.
void generate_undo(MatcherGenerator *g, uint32_t slot);
// Lets the host stop the match here. With `makes_room`, also sees that `most_pushes` will fit.
void generate_poll(MatcherGenerator *g, bool makes_room);

// ---- sets.c ----

UnitSet unit_set_of_members(const MatcherGenerator *g, const uint32_t *set);
UnitSet unit_set_of_guard(const MatcherGenerator *g, const uint32_t *guard);
NextSet kinds_outside(const MatcherGenerator *g, NextSet kinds); // among units, so without the end
bool kinds_are_empty(NextSet kinds);

// Branches if whether M_UNIT is a member equals `sense`. With `by_code_point` the unit must be the
// one at M_AT, which is left on the last unit of a member. Changes M_SCRATCH.
void branch_on_unit(MatcherGenerator *g, const UnitSet *set, bool sense, Label label);
// Branches unless the guard admits what is next, which is known to be among `possible`.
void branch_unless_guard(MatcherGenerator *g, const uint32_t *guard, NextSet possible, Label label);
void branch_if_not_inside_pair(MatcherGenerator *g, Label label);
void generate_take_member(MatcherGenerator *g, const UnitSet *set, Label otherwise);
void generate_step_back(MatcherGenerator *g, bool by_code_point);

void generate_wide_tests(MatcherGenerator *g);
void generate_tables(MatcherGenerator *g);

// ---- straight.c ----

typedef struct {
    const uint32_t *start, *end;
    uint32_t width; // in units
} Straight;

// The longest stretch from `pc` that nothing jumps into, which may be empty.
Straight find_straight(const MatcherGenerator *g, const uint32_t *pc);
// Branches unless it matches at M_AT, and changes nothing that outlasts it.
void check_straight(MatcherGenerator *g, Straight straight, Label otherwise);
// Does the rest: sets its registers and takes its units. Returns its end.
const uint32_t *commit_straight(MatcherGenerator *g, Straight straight);

// Checks as much as is cheap of what follows a choice, before the choice is pushed. Returns the
// stretch that is left to commit.
Straight check_ahead(MatcherGenerator *g, const uint32_t *pc, const uint32_t *guard,
                     Label otherwise);

// ---- repeat.c ----

// Moves past every member that is next.
void generate_skip_members(MatcherGenerator *g, UnitSet set);

// Each returns the first instruction that it has not generated.
const uint32_t *generate_run(MatcherGenerator *g, const uint32_t *pc);
const uint32_t *generate_greedy(MatcherGenerator *g, const uint32_t *pc);
const uint32_t *generate_lazy(MatcherGenerator *g, const uint32_t *pc);

// ---- search.c ----

// Whether the units of ordinary text are so seldom among `kinds` that a scan for them pays.
bool is_worth_scanning_for(NextSet kinds);
// Advances M_AT over units that are not among `kinds`, and perhaps not over all of them: it returns
// whether it is exact. M_AT starts below the end, and `none` is as for masm_scan.
bool generate_scan(MatcherGenerator *g, NextSet kinds, Label none);

// From the entry, and from `next_start`, to the first instruction, which is to come next.
void generate_search(MatcherGenerator *g);
