// inlining.c: which calls to inline, and walking the callee in its caller's graph.
//
// Most compiled functions never run long enough to repay much inlining. So a function's first code
// is frugal: it inlines only small callees, and counts the calls that it has left. When those have
// run often enough, the function is compiled again in full.
#include "jit/build/builder.h"

// Sizes are in code units. A function this small costs no more inlined than called.
enum {
    SMALL_FUNCTION = 80,
    LARGEST_INLINED = 1100,
    DEEPEST_INLINING = 7,
    BUDGET = 6000,
    OVERDRAFT = 40, // a small function may overdraw the budget by so many times its size
    FRUGAL_BUDGET = 800,
    CALLS_BETWEEN_REQUESTS = 5000,
};
static const double least_frequency = 0.12;

static double frequency_of(const Builder *b, const CallSite *site) {
    const Activity *a = b->activity;
    return site ? a->frequency * site->count / MAX(a->routine->call_count, 1) : a->frequency;
}

static uint32_t cost_of(const Builder *b, const Routine *routine) {
    return routine->bytecode->code_length * b->osr_depth;
}

static bool is_worth_inlining(Builder *b, const Routine *routine, const Invocation *call,
                              double frequency) {
    const Bytecode *bytecode = routine->bytecode;
    if (!routine->storage || !routine->call_count || routine->context != b->cx ||
        bytecode->flags & (FUNCTION_GENERATOR | FUNCTION_ASYNC | FUNCTION_TOP_LEVEL))
        return false;
    if (call->count > MOST_INLINED_ARGUMENTS || b->activity->depth == DEEPEST_INLINING)
        return false;
    // Before the outermost loop around an OSR entry, the code is only built to be thrown away.
    const Activity *outermost = b->activity;
    uint32_t recursions = routine == outermost->routine;
    while (outermost->caller) {
        outermost = outermost->caller;
        recursions += routine == outermost->routine;
    }
    if (b->seeks_osr_entry &&
        (!outermost->loops.count || outermost->loops.items[0].info->end < b->g->osr_offset))
        return false;
    uint32_t cost = cost_of(b, routine);
    if (bytecode->code_length <= SMALL_FUNCTION)
        return recursions <= 1 && b->inlined_size < BUDGET + cost * OVERDRAFT;
    return !recursions && bytecode->code_length <= LARGEST_INLINED &&
           b->inlined_size + cost <= BUDGET && frequency >= least_frequency;
}

// Compiling may fire watchpoints, so it waits for the function's next call, which this sends by way
// of the interpreter. Returns false if there has been no call since the last request.
static bool request_full_code(Routine *routine) {
    routine->uninlined_budget = CALLS_BETWEEN_REQUESTS;
    routine->inlines_in_full = true;
    if (routine->entries.entry == interp_entry)
        return false;
    routine_enter_interpreter(routine);
    routine->call_budget = 0;
    return true;
}

// A long loop that never lets the function be called again leaves, to be entered by OSR.
static void count_uninlined_call(Builder *b) {
    Ref routine = constant(b, from_cell(b->g->routine));
    Access budget = FIELD(Routine, uninlined_budget, INT32, VOLATILE);
    Ref left = pure(b, IR_I32Sub, load(b, routine, budget, TYPE_INT32), int32(b, 1));
    store_unseen(b, routine, budget, left);
    Join done = {0};
    leave_if(b, pure(b, IR_I32Less, int32(b, 0), left), HINT_TRUE, &done, NO_NODE);
    guard(b, CALL_LEAF(b, 0, REP_BIT, TYPE_BOOLEAN, request_full_code, "v", routine), EXIT_HOT);
    arrive(b, &done, NO_NODE);
    b->g->is_frugal = true;
}

static bool can_afford(const Builder *b, const Routine *routine) {
    return !b->request->is_frugal || b->path.committed ||
           (routine->bytecode->code_length <= SMALL_FUNCTION && b->inlined_size < FRUGAL_BUDGET);
}

static Ref inline_call(Builder *b, Routine *routine, Invocation call, double frequency) {
    Activity *caller = b->activity, *a = activity_new(b, routine);
    b->inlined_size += cost_of(b, routine);
    a->caller = caller;
    a->caller_state = state_after(b);
    a->invocation = call;
    a->frequency = frequency;
    a->depth = caller->depth + 1;
    a->registers[REGISTER_CALLEE] = call.callee;
    a->registers[REGISTER_THIS] = call.self;
    a->registers[REGISTER_NEW_TARGET] = call.new_target;
    a->registers[REGISTER_SCOPE] = closure_scope(b, call.callee);
    for (uint32_t i = 0; i < MIN(call.count, a->bytecode->parameter_count); i++)
        a->registers[REGISTER_FIRST_PARAMETER + i] = call.arguments[i];
    if (b->seeks_osr_entry) // the path must go on even if the callee now always throws
        leave_if(b, graph_bit(b->g, false), HINT_FALSE, &a->returns, undefined(b));

    b->activity = a;
    walk_function(b);
    b->activity = caller;
    Ref result = arrive(b, &a->returns, NO_NODE);
    if (b->path.checkpoint && b->path.checkpoint->owner->depth > caller->depth)
        b->path.checkpoint = NULL;
    b->path.committed = true;
    return result;
}

Ref try_inline(Builder *b, Routine *routine, Invocation call, const CallSite *site) {
    double frequency = frequency_of(b, site);
    if (!is_worth_inlining(b, routine, &call, frequency))
        return NO_NODE;
    if (can_afford(b, routine))
        return inline_call(b, routine, call, frequency);
    count_uninlined_call(b);
    return NO_NODE;
}
