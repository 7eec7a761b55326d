// generator.c: from a program to machine code, an instruction at a time.
//
// The code keeps the interpreter's registers and its kind of stack, but every entry names code: a
// choice where to go on, an undo a few instructions that restore its register and fail again.
//
// Between two backward jumps the code only moves forward, so one check for room at each of them
// covers all the pushes. Those jumps, backtracking and moving on to another start each poll for an
// interrupt. So do the other two ways to read a subject many times over: a series of looks, and a
// long stretch that a repeat tries at every position.
#include "regexp/native/generator.h"

enum { MAX_PROGRAM_SIZE = 1 << 20 };

static Site *site_at(const MatcherGenerator *g, const uint32_t *pc) {
    return &g->sites[pc - g->program->code];
}

// The instruction's last operand is a reference to code.
static const uint32_t *target_of(const MatcherGenerator *g, const uint32_t *pc) {
    return g->program->code + next_instruction(pc)[-1];
}

static bool guards_overlap(const MatcherGenerator *g, const uint32_t *choose) {
    return next_sets_overlap(unit_set_of_guard(g, choose + 1).kinds,
                             unit_set_of_guard(g, choose + 1 + NEXT_WORDS).kinds);
}

// ---- Looking the program over ----

static uint32_t most_pushes_by(const uint32_t *pc) {
    switch (*pc) {
    case RE_GREEDY: return 2;
    case RE_CLEAR:
    case RE_KEEP: return pc[2] - pc[1];
    case RE_LAZY:
    case RE_CHOOSE:
    case RE_SAVE:
    case RE_COUNT_START:
    case RE_COUNT_UP: return 1;
    default: return 0;
    }
}

// Labels the targets of jumps, and finds the loops that may come round with choices on the stack.
static void survey(MatcherGenerator *g) {
    const uint32_t *code = g->program->code, *last_choice = code;
    for (const uint32_t *pc = code; *pc != RE_MATCH; pc = next_instruction(pc)) {
        g->most_pushes = MIN(g->most_pushes + most_pushes_by(pc), MASM_MAX_CODE_SIZE);
        if (*pc == RE_GREEDY || *pc == RE_LAZY || *pc == RE_KEEP ||
            (*pc == RE_CHOOSE && guards_overlap(g, pc)))
            last_choice = pc;
        if (*pc != RE_CHOOSE && *pc != RE_JUMP && *pc != RE_JUMP_IF_FEWER &&
            *pc != RE_JUMP_IF_COUNT)
            continue;
        const uint32_t *target = target_of(g, pc);
        Site *site = site_at(g, target);
        site->label = site->label ? site->label : new_label(g);
        if (target <= pc) {
            site->is_loop_head = true;
            site->may_have_choices |= last_choice >= target;
        }
    }
}

// ---- The stack ----

static void push_undo(MatcherGenerator *g, uint32_t slot, MasmRegister value) {
    if (!g->undos[slot])
        g->undos[slot] = new_label(g);
    masm_push(g->m, g->undos[slot], value);
}

void generate_undo(MatcherGenerator *g, uint32_t slot) {
    if (!g->may_have_choices)
        return;
    masm_load_slot(g->m, M_SCRATCH, slot);
    push_undo(g, slot, M_SCRATCH);
}

// Returns 0, or the outcome that ends the match.
static uint32_t make_room_and_poll(Matcher *matcher, uintptr_t entries) {
    SavedState *state = &matcher->saved;
    while ((uintptr_t)(matcher->stack_end - state->top) < entries) {
        state->top = matcher_grow_stack(matcher, state->top);
        if (!state->top)
            return REGEXP_OVERFLOW;
    }
    return matcher->host.should_stop(matcher->host.data) ? REGEXP_STOPPED : 0;
}

static uint32_t reset_stack(Matcher *matcher, uintptr_t unused) {
    matcher_reset_stack(matcher);
    return 0;
}

void generate_poll(MatcherGenerator *g, bool makes_room) {
    Detour detour = {new_label(g), new_label(g)};
    if (makes_room)
        masm_branch_if_no_room(g->m, g->most_pushes, detour.label);
    masm_branch_if_interrupted(g->m, detour.label);
    bind(g, detour.resume);
    VECTOR_PUSH(g->arena, &g->detours, detour);
}

// ---- Instructions ----

static Label label_of_target(MatcherGenerator *g, const uint32_t *pc) {
    Site *site = site_at(g, target_of(g, pc));
    site->may_have_choices |= g->may_have_choices;
    return site->label;
}

static const uint32_t *generate_choose(MatcherGenerator *g, const uint32_t *pc) {
    Label target = label_of_target(g, pc);
    Straight ahead = check_ahead(g, next_instruction(pc), pc + 1, target);
    if (guards_overlap(g, pc)) {
        Label chosen = new_label(g);
        branch_unless_guard(g, pc + 1 + NEXT_WORDS, unit_set_of_guard(g, pc + 1).kinds, chosen);
        masm_push(g->m, target, M_AT);
        bind(g, chosen);
        g->may_have_choices = true;
    }
    return commit_straight(g, ahead);
}

static void generate_jump(MatcherGenerator *g, const uint32_t *pc) {
    if (target_of(g, pc) <= pc)
        generate_poll(g, g->may_have_choices);
    masm_jump(g->m, label_of_target(g, pc));
}

// SET, SET_BACK and NOT_SET, where they are not straight.
static void generate_set(MatcherGenerator *g, const uint32_t *pc) {
    UnitSet set = unit_set_of_members(g, pc + 1);
    if (*pc == RE_SET) {
        generate_take_member(g, &set, failure(g));
    } else if (*pc == RE_SET_BACK) {
        masm_branch_on_value(g->m, M_AT, IF_EQUAL, 0, failure(g));
        generate_step_back(g, set.by_code_point);
        masm_add(g->m, M_FLOOR, M_AT, 0);
        generate_take_member(g, &set, failure(g));
        masm_add(g->m, M_AT, M_FLOOR, 0);
    } else {
        Label stranger = new_label(g);
        generate_take_member(g, &set, stranger);
        masm_jump(g->m, failure(g));
        bind(g, stranger);
    }
}

// The two registers of a group are unset together whenever a turn begins.
static void generate_clear(MatcherGenerator *g, const uint32_t *pc) {
    for (uint32_t slot = pc[1]; slot < pc[2]; slot += 2) {
        Label cleared = new_label(g);
        if (g->may_have_choices) {
            masm_load_slot(g->m, M_SCRATCH, slot);
            masm_branch_on_value(g->m, M_SCRATCH, IF_EQUAL, UINT32_MAX, cleared);
            push_undo(g, slot, M_SCRATCH);
            generate_undo(g, slot + 1);
        }
        masm_unset_pair(g->m, slot);
        bind(g, cleared);
    }
}

static void generate_count(MatcherGenerator *g, const uint32_t *pc) {
    generate_undo(g, pc[1]);
    if (*pc == RE_COUNT_START) {
        masm_set(g->m, M_SCRATCH, 0);
    } else {
        masm_load_slot(g->m, M_SCRATCH, pc[1]);
        masm_add(g->m, M_SCRATCH, M_SCRATCH, 1);
    }
    masm_store_slot(g->m, pc[1], M_SCRATCH);
}

static uint32_t take_reference_latin1(Matcher *matcher, uintptr_t pc) {
    const SavedState *state = &matcher->saved;
    return matcher_take_reference_latin1((const uint32_t *)pc, state->units, state->length,
                                         state->registers, (int32_t)state->at);
}

static uint32_t take_reference_utf16(Matcher *matcher, uintptr_t pc) {
    const SavedState *state = &matcher->saved;
    return matcher_take_reference_utf16((const uint32_t *)pc, state->units, state->length,
                                        state->registers, (int32_t)state->at);
}

static void generate_reference(MatcherGenerator *g, const uint32_t *pc) {
    Masm *m = g->m;
    if (pc[2] != CASE_RULE_EXACT || pc[3] & REFERENCE_BACKWARD ||
        (g->is_wide && pc[3] & REFERENCE_BY_CODE_POINT)) {
        masm_call(m, g->is_wide ? take_reference_utf16 : take_reference_latin1, (uintptr_t)pc);
        masm_branch_on_value(m, M_SCRATCH, IF_EQUAL, UINT32_MAX, failure(g));
        masm_add(m, M_AT, M_SCRATCH, 0);
        return;
    }
    Label done = new_label(g);
    masm_load_slot(m, M_FLOOR, pc[1] * 2);
    masm_load_slot(m, M_LIMIT, pc[1] * 2 + 1);
    masm_branch_on_value(m, M_LIMIT, IF_EQUAL, UINT32_MAX, done);
    Label again = label_here(g);
    masm_branch(m, M_FLOOR, IF_NOT_BELOW, M_LIMIT, done); // as an unset start is
    masm_branch(m, M_AT, IF_NOT_BELOW, M_LENGTH, failure(g));
    masm_load_units(m, M_UNIT, M_AT, 0, 1);
    masm_load_units(m, M_SCRATCH, M_FLOOR, 0, 1);
    masm_branch(m, M_UNIT, IF_NOT_EQUAL, M_SCRATCH, failure(g));
    masm_add(m, M_AT, M_AT, 1);
    masm_add(m, M_FLOOR, M_FLOOR, 1);
    masm_jump(m, again);
    bind(g, done);
}

static void generate_look(MatcherGenerator *g, const uint32_t *pc) {
    enum { LOOKS_PER_POLL = 8 };
    if (*pc == RE_LOOK) {
        masm_store_slot(g->m, pc[1], M_AT);
        masm_get_height(g->m, M_SCRATCH);
        masm_store_slot(g->m, pc[1] + 1, M_SCRATCH);
        return;
    }
    masm_load_slot(g->m, M_SCRATCH, pc[1] + 1);
    masm_set_height(g->m, M_SCRATCH);
    if (*pc == RE_LOOK_REFUTED) {
        masm_jump(g->m, g->backtrack);
        return;
    }
    masm_load_slot(g->m, M_AT, pc[1]);
    if (++g->looks_held % LOOKS_PER_POLL == 0)
        generate_poll(g, false);
}

// Returns the first instruction that it has not generated.
static const uint32_t *generate_instruction(MatcherGenerator *g, const uint32_t *pc) {
    Straight straight = find_straight(g, pc);
    if (straight.end > pc) {
        check_straight(g, straight, failure(g));
        return commit_straight(g, straight);
    }
    switch (*pc) {
    case RE_RUN: return generate_run(g, pc);
    case RE_GREEDY: return generate_greedy(g, pc);
    case RE_LAZY: return generate_lazy(g, pc);
    case RE_CHOOSE: return generate_choose(g, pc);
    case RE_JUMP: generate_jump(g, pc); break;
    case RE_SET:
    case RE_SET_BACK:
    case RE_NOT_SET: generate_set(g, pc); break;
    case RE_CLEAR: generate_clear(g, pc); break;
    case RE_KEEP:
        g->may_have_choices = true; // a negative look goes on after it has set captures
        for (uint32_t slot = pc[1]; slot < pc[2]; slot++)
            generate_undo(g, slot);
        break;
    case RE_COUNT_START:
    case RE_COUNT_UP: generate_count(g, pc); break;
    case RE_JUMP_IF_FEWER:
    case RE_JUMP_IF_COUNT:
        masm_load_slot(g->m, M_SCRATCH, pc[1]);
        masm_branch_on_value(g->m, M_SCRATCH, *pc == RE_JUMP_IF_FEWER ? IF_BELOW : IF_EQUAL, pc[2],
                             label_of_target(g, pc));
        break;
    case RE_MOVED:
        masm_load_slot(g->m, M_SCRATCH, pc[1]);
        masm_branch(g->m, M_SCRATCH, IF_EQUAL, M_AT, failure(g));
        break;
    case RE_REFERENCE: generate_reference(g, pc); break;
    case RE_LOOK:
    case RE_LOOK_HELD:
    case RE_LOOK_REFUTED: generate_look(g, pc); break;
    default: UNREACHABLE();
    }
    return next_instruction(pc);
}

// Room is left for the longest form of every branch.
static bool is_small_enough(MatcherGenerator *g) {
    const CodeBuffer *buffer = masm_buffer(g->m);
    return buffer->bytes.count + (buffer->patches.count + buffer->pool.count * 2) * 8 <
           MASM_MAX_CODE_SIZE;
}

static bool generate_instructions(MatcherGenerator *g) {
    bool follows_jump = false;
    for (const uint32_t *pc = next_instruction(g->program->code); is_small_enough(g);) {
        const Site *site = site_at(g, pc);
        if (site->label) {
            // A loop may be entered by a jump into its middle.
            g->may_have_choices &= !follows_jump || site->is_loop_head;
            g->may_have_choices |= site->may_have_choices;
            bind(g, site->label);
        }
        if (*pc == RE_MATCH)
            return true;
        follows_jump = *pc == RE_JUMP || *pc == RE_LOOK_REFUTED;
        pc = generate_instruction(g, pc);
    }
    return false;
}

// ---- The whole function ----

static void generate_attempt(MatcherGenerator *g) {
    masm_store_slot(g->m, 0, M_AT);
    for (uint32_t group = 1; group < g->program->group_count; group++)
        masm_unset_pair(g->m, group * 2);
}

// Returns the outcome in M_SCRATCH.
static void generate_exit(MatcherGenerator *g) {
    Label grown = new_label(g);
    bind(g, g->exit);
    masm_branch_if_grown(g->m, grown);
    masm_return(g->m, M_SCRATCH);

    bind(g, grown);
    masm_add(g->m, M_FLOOR, M_SCRATCH, 0);
    masm_call(g->m, reset_stack, 0);
    masm_return(g->m, M_FLOOR);
}

static void generate_backtracking(MatcherGenerator *g, Label foot) {
    bind(g, g->backtrack);
    generate_poll(g, false);
    masm_backtrack(g->m);

    bind(g, foot);
    masm_push(g->m, foot, M_AT);
    masm_jump(g->m, g->next_start);

    for (uint32_t slot = 0; slot < g->program->register_count; slot++) {
        if (!g->undos[slot])
            continue;
        bind(g, g->undos[slot]);
        masm_store_slot(g->m, slot, M_AT);
        masm_backtrack(g->m);
    }
}

static void generate_detours(MatcherGenerator *g) {
    VECTOR_FOR_EACH (detour, &g->detours) {
        bind(g, detour->label);
        masm_call(g->m, make_room_and_poll, g->most_pushes);
        masm_branch_on_value(g->m, M_SCRATCH, IF_EQUAL, 0, detour->resume);
        masm_jump(g->m, g->exit);
    }
}

// Returns where the instructions end, or 0 if there are too many.
static Label generate_matcher(MatcherGenerator *g) {
    g->backtrack = new_label(g);
    g->next_start = new_label(g);
    g->no_match = new_label(g);
    g->exit = new_label(g);
    Label foot = new_label(g); // of the stack: a choice that is put back whenever it is taken
    survey(g);
    masm_push(g->m, foot, M_AT);
    if (g->most_pushes >= FIRST_BACKTRACK_ENTRIES)
        generate_poll(g, true);
    generate_search(g);
    generate_attempt(g);
    if (!generate_instructions(g))
        return 0;
    masm_store_slot(g->m, 1, M_AT);
    masm_set(g->m, M_SCRATCH, REGEXP_MATCHED);
    generate_exit(g);
    bind(g, g->no_match);
    masm_set(g->m, M_SCRATCH, REGEXP_FAILED);
    masm_jump(g->m, g->exit);

    generate_backtracking(g, foot);
    generate_detours(g);
    generate_wide_tests(g);
    masm_end(g->m);
    Label end = label_here(g);
    generate_tables(g);
    return is_small_enough(g) ? end : 0;
}

static RegExpCode generate_in(Arena *arena, Matcher *matcher, const RegExpProgram *program,
                              bool is_wide) {
    MatcherGenerator g = {arena, masm_begin(arena, matcher, is_wide), program, is_wide};
    g.sites = ARENA_ARRAY(arena, Site, program->size / sizeof(uint32_t));
    g.undos = ARENA_ARRAY(arena, Label, program->register_count);
    Label end = g.m ? generate_matcher(&g) : 0;
    if (!end)
        return (RegExpCode){0};

    CodeBuffer *buffer = masm_buffer(g.m);
    uint32_t size = code_buffer_lay_out(buffer);
    uint8_t *start = code_space_allocate(&matcher->space, size, matcher);
    if (start &&
        code_space_write(&matcher->space, start, code_buffer_link(buffer, (uintptr_t)start), size))
        return (RegExpCode){(RegExpEntry)start, size, code_buffer_position(buffer, end)};
    if (start)
        code_space_free(&matcher->space, start);
    return (RegExpCode){0};
}

RegExpCode regexp_generate(Matcher *matcher, const RegExpProgram *program, bool is_wide) {
    // Asking the processor is slow in a virtual machine.
    if (!matcher->space.base && code_space_reserve(&matcher->space))
        matcher->features = masm_detect_features();
    if (!matcher->space.base || program->size > MAX_PROGRAM_SIZE)
        return (RegExpCode){0};
    Arena *arena = arena_open(matcher->host.memory);
    RegExpCode code = generate_in(arena, matcher, program, is_wide);
    arena_close(arena);
    return code;
}
