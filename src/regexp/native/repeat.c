// repeat.c: repeats of one character.
//
// However many members a repeat takes, it leaves one choice on the stack. A repeat of nearly
// anything, such as [^"]* or .*?, moves by vector scans for what could end it.
#include "regexp/native/generator.h"

// The kinds of unit that are not always members.
static NextSet possible_strangers(const MatcherGenerator *g, const UnitSet *set) {
    NextSet kinds = kinds_outside(g, set->kinds);
    if (set->ranges)
        next_set_add(&kinds, NEXT_WIDE, NEXT_WIDE);
    return kinds;
}

static void skip_one_by_one(MatcherGenerator *g, const UnitSet *set, MasmRegister limit) {
    Label test = new_label(g), done = new_label(g);
    masm_jump(g->m, test);
    Label member = label_here(g);
    masm_add(g->m, M_AT, M_AT, 1);
    bind(g, test);
    masm_branch(g->m, M_AT, IF_NOT_BELOW, limit, done);
    masm_load_units(g->m, M_UNIT, M_AT, 0, 1);
    branch_on_unit(g, set, true, member);
    bind(g, done);
}

static void skip_by_scanning(MatcherGenerator *g, const UnitSet *set, NextSet strangers) {
    Label scan = label_here(g), none = new_label(g), done = new_label(g);
    masm_branch(g->m, M_AT, IF_NOT_BELOW, M_LENGTH, done);
    if (generate_scan(g, strangers, none) && !set->ranges) {
        masm_jump(g->m, done);
    } else {
        // Wide units tend to come together, and the scan may stop at every one.
        Label take = label_here(g);
        generate_take_member(g, set, done);
        masm_branch_on_value(g->m, M_UNIT, IF_NOT_BELOW, NEXT_WIDE, take);
        masm_jump(g->m, scan);
    }
    bind(g, none);
    masm_add(g->m, M_AT, M_LENGTH, 0);
    bind(g, done);
}

void generate_skip_members(MatcherGenerator *g, UnitSet set) {
    set.by_code_point &= set.ranges != NULL; // or else both halves of a pair are members
    NextSet strangers = possible_strangers(g, &set);
    if (kinds_are_empty(strangers))
        masm_add(g->m, M_AT, M_LENGTH, 0);
    else if (is_worth_scanning_for(strangers))
        skip_by_scanning(g, &set, strangers);
    else
        skip_one_by_one(g, &set, M_LENGTH);
}

// Takes `count` members, or jumps to `fewer` after as many as there are.
static void take_counted(MatcherGenerator *g, const UnitSet *set, uint32_t count, Label fewer) {
    if (count == 1) {
        generate_take_member(g, set, fewer);
    } else if (count > 1) {
        masm_set(g->m, M_LIMIT, count);
        Label again = label_here(g);
        generate_take_member(g, set, fewer);
        masm_add(g->m, M_LIMIT, M_LIMIT, -1);
        masm_branch_on_value(g->m, M_LIMIT, IF_NOT_EQUAL, 0, again);
    }
}

// For RUN and GREEDY.
static void take_members(MatcherGenerator *g, const uint32_t *pc) {
    UnitSet set = unit_set_of_members(g, pc + 1);
    uint32_t min = pc[1 + SET_WORDS], max = pc[1 + SET_WORDS + 1];
    take_counted(g, &set, min, failure(g));
    if (*pc == RE_GREEDY)
        masm_add(g->m, M_FLOOR, M_AT, 0);
    if (max > REGEXP_MAX_SUBJECT) {
        generate_skip_members(g, set);
        return;
    }
    Label done = new_label(g);
    take_counted(g, &set, max - min, done);
    bind(g, done);
}

const uint32_t *generate_run(MatcherGenerator *g, const uint32_t *pc) {
    take_members(g, pc);
    return next_instruction(pc);
}

// What follows a repeat may be checked at every position that it passes, with no backtracking.
static void poll_before_long_check(MatcherGenerator *g, const uint32_t *pc) {
    enum { WIDEST_WITHOUT_POLL = 32 };
    if (find_straight(g, pc).width > WIDEST_WITHOUT_POLL)
        generate_poll(g, false);
}

// Under the choice lies the floor, in an entry that is never backtracked to.
const uint32_t *generate_greedy(MatcherGenerator *g, const uint32_t *pc) {
    const uint32_t *give_back = next_instruction(pc);
    Label settle = new_label(g), settled = new_label(g);
    take_members(g, pc);
    masm_jump(g->m, settle);

    Label resume = label_here(g);
    masm_pop(g->m, M_FLOOR);
    Label retry = label_here(g);
    poll_before_long_check(g, next_instruction(give_back));
    masm_branch(g->m, M_AT, IF_NOT_ABOVE, M_FLOOR, failure(g));
    generate_step_back(g, unit_set_of_members(g, pc + 1).by_code_point);

    bind(g, settle);
    Straight ahead = check_ahead(g, next_instruction(give_back), give_back + 1, retry);
    masm_branch(g->m, M_AT, IF_NOT_ABOVE, M_FLOOR, settled);
    masm_push(g->m, resume, M_FLOOR);
    masm_push(g->m, resume, M_AT);
    bind(g, settled);
    g->may_have_choices = true;
    return commit_straight(g, ahead);
}

// Moves past the members at which the guard cannot hold, if they are likely to be many.
static void skip_to_guard(MatcherGenerator *g, const UnitSet *set, const uint32_t *guard) {
    NextSet stops = next_set_union(possible_strangers(g, set), unit_set_of_guard(g, guard).kinds);
    if (!is_worth_scanning_for(stops))
        return;
    Label none = new_label(g), done = new_label(g);
    masm_branch(g->m, M_AT, IF_NOT_BELOW, M_LENGTH, done);
    generate_scan(g, stops, none);
    masm_jump(g->m, done);
    bind(g, none);
    masm_add(g->m, M_AT, M_LENGTH, 0);
    bind(g, done);
}

const uint32_t *generate_lazy(MatcherGenerator *g, const uint32_t *pc) {
    const uint32_t *take_more = next_instruction(pc);
    UnitSet set = unit_set_of_members(g, pc + 1);
    Label settle = new_label(g);
    masm_jump(g->m, settle);

    Label retry = label_here(g);
    poll_before_long_check(g, next_instruction(take_more));
    generate_take_member(g, &set, failure(g));

    bind(g, settle);
    skip_to_guard(g, &set, take_more + 1);
    Straight ahead = check_ahead(g, next_instruction(take_more), take_more + 1, retry);
    masm_push(g->m, retry, M_AT);
    g->may_have_choices = true;
    return commit_straight(g, ahead);
}
