// jit.c: when to compile, and what to do when compiled code proves wrong.
#include "jit/jit.h"

#include <stdio.h>

#include "jit/helper.h"
#include "jit/watch/filter.h"
#include "jit/watch/tally.h"

enum {
    CALLS_BEFORE_COMPILING = 400,
    ITERATIONS_BEFORE_COMPILING = 1500,
    UNINLINED_CALLS_BEFORE_RECOMPILING = 60000,
    EAGER_BUDGET = 3,
    EAGER_FULL_COMPILATIONS = 300, // enough for a test to see full inlining; the rest start frugal
    UNITS_PER_DELAY = 600,         // a long function costs more to compile, so it waits longer
    USUAL_LENGTH_LIMIT = 3600,     // but a huge one does more in a call, and most of it never runs
    MOST_DOUBLINGS = 7,            // of the wait, as its code is given up again and again
    FAILURES_PER_DOUBLING = 2,
    EAGER_FAILURES_PER_DOUBLING = 8,
    CALLS_BETWEEN_POLLS = 24,
    ITERATIONS_BETWEEN_POLLS = 97, // a prime, so as to stop at each header of a nest in turn
    OSR_PATIENCE = 40,
    NODES_WORTH_HANDING_OVER = 2500, // a smaller loop is compiled at once: it is running now
    COMPILER_STACK = 96 << 10,
    COMPILER_MEMORY = 1 << 20, // and so much for each unit: enough for most graphs
    MEMORY_PER_UNIT = 256,
    MOST_OSR_ENTRIES = 15,
    MOST_OSR_COPYING = 1 << 18, // code units and phis, each of which takes some 500 bytes
    // Values of a routine's `compilations`.
    LONGEST_WAIT = UINT16_MAX - 1,
    NEVER_AGAIN = UINT16_MAX,
};

typedef struct Jit {
    HeapHook roots;
    Backend *backend;
    Helper helper;
    Watchpoint *permit; // once the compiler may have to withdraw
    uint32_t compilations;
    bool has_no_memory; // executable memory was refused
} Jit;

static int32_t budget(const Runtime *runtime, const Routine *routine, int32_t usual) {
    if (runtime->options.jit != JIT_DEFAULT)
        return EAGER_BUDGET << MIN(routine->compilations / EAGER_FAILURES_PER_DOUBLING,
                                   MOST_DOUBLINGS);
    uint32_t length = routine->bytecode->code_length, counted = MIN(length, USUAL_LENGTH_LIMIT);
    uint64_t delays = (1 + counted / UNITS_PER_DELAY)
                      << MIN(routine->compilations / FAILURES_PER_DOUBLING, MOST_DOUBLINGS);
    return (int32_t)MIN(usual * (delays + (length - counted) / USUAL_LENGTH_LIMIT), INT32_MAX);
}

static void refill_budgets(const Runtime *runtime, Routine *routine) {
    routine->call_budget = budget(runtime, routine, CALLS_BEFORE_COMPILING);
    routine->loop_budget = budget(runtime, routine, ITERATIONS_BEFORE_COMPILING);
}

static void welcome(Context *cx, Routine *routine) {
    refill_budgets(cx->runtime, routine);
    routine->uninlined_budget = UNINLINED_CALLS_BEFORE_RECOMPILING;
    if (cx->runtime->options.jit == JIT_ALWAYS)
        routine->call_budget = 0;
}

static bool may_compile(const Runtime *runtime, const Routine *routine) {
    const Jit *jit = runtime->jit;
    bool has_stack =
        (uintptr_t)__builtin_frame_address(0) > runtime->real_stack_limit + COMPILER_STACK;
    bool has_room = heap_room(&runtime->heap) >
                    COMPILER_MEMORY + (size_t)routine->bytecode->code_length * MEMORY_PER_UNIT;
    bool is_permitted = !jit->permit || watchpoint_holds(jit->permit);
    return routine->compilations != NEVER_AGAIN && is_permitted && has_stack && has_room &&
           !jit->has_no_memory && filter_admits(routine) &&
           (!runtime->options.max_compilations ||
            jit->compilations < runtime->options.max_compilations);
}

// The place in the routine's list that holds the code for this header, or else a free one.
static Value *osr_entry_for(Context *cx, Routine *routine, uint32_t offset) {
    if (!routine->osr_code)
        WRITE(cx, routine, routine->osr_code, &values_new(cx, MOST_OSR_ENTRIES)->cell);
    Value *entries = ((Values *)routine->osr_code)->items,
          *vacant = &entries[offset % MOST_OSR_ENTRIES];
    for (uint32_t i = 0; i < MOST_OSR_ENTRIES; i++) {
        if (entries[i] && code_osr_offset((Code *)as_cell(entries[i])) == offset)
            return &entries[i];
        vacant = entries[i] ? vacant : &entries[i];
    }
    *vacant = VALUE_HOLE;
    return vacant;
}

static void count_failure(const Runtime *runtime, Routine *routine) {
    routine->compilations += routine->compilations < LONGEST_WAIT;
    refill_budgets(runtime, routine);
}

static void install(Jit *jit, Job *job) {
    Context *cx = job->graph->context;
    Routine *routine = job->graph->routine;
    uint32_t osr_offset = job->graph->osr_offset;
    bool was_generated = job->machine_code, is_frugal = job->graph->is_frugal;
    bool was_built = job->graph->is_built, may_retry;
    *(osr_offset == NOT_OSR ? &routine->awaits_code : &routine->awaits_osr_code) = false;
    Code *code = job_install(job, &may_retry);
    if (!code) {
        jit->has_no_memory |= was_generated && !may_retry;
        if (!may_retry)
            routine->compilations = was_built ? LONGEST_WAIT : NEVER_AGAIN;
        routine->has_frugal_code &= may_retry;
        count_failure(cx->runtime, routine);
    } else if (osr_offset == NOT_OSR) {
        routine->has_frugal_code = is_frugal;
        WRITE(cx, routine, routine->code, (Cell *)code);
        code_set_entries(code);
    } else {
        Value *entry = osr_entry_for(cx, routine, osr_offset);
        WRITE(cx, routine->osr_code, *entry, from_cell(code));
    }
}

static void install_finished(Jit *jit) {
    for (Job *job; (job = helper_take_finished(&jit->helper));)
        install(jit, job);
}

// What is printed must not depend on timing. A memory limit is kept by one thread's count.
static bool uses_helper(const Runtime *runtime) {
    const Options *options = &runtime->options;
    return options->jit == JIT_DEFAULT && !options->jit_sync && !options->print_graph &&
           !runtime->memory.room;
}

static void compile(Runtime *runtime, BuildRequest request) {
    Jit *jit = runtime->jit;
    if (!backend_prepare(jit->backend)) {
        jit->has_no_memory = true;
        return;
    }
    request.permit = jit->permit;
    request.capabilities = backend_capabilities(jit->backend);
    Job *job = job_build(jit->backend, &request, ++jit->compilations);
    bool is_urgent = request.frame && job->graph->nodes.count < NODES_WORTH_HANDING_OVER;
    if (is_urgent || !uses_helper(runtime) || helper_is_full(&jit->helper) ||
        !helper_submit(&jit->helper, job)) {
        runtime->phase = PHASE_COMPILING;
        job_generate(job);
        install(jit, job);
    } else if (request.frame) {
        request.routine->awaits_osr_code = true;
        request.routine->osr_patience = OSR_PATIENCE;
    } else {
        request.routine->awaits_code = true;
    }
}

// While the helper is busy, the functions that come back soonest get the next places.
static void want_function(Runtime *runtime, Routine *routine) {
    routine->inlines_in_full |= !routine->code && runtime->options.jit != JIT_DEFAULT &&
                                runtime->jit->compilations < EAGER_FULL_COMPILATIONS;
    bool lacks_code = !routine->code || (routine->has_frugal_code && routine->inlines_in_full);
    bool is_wanted = lacks_code && !routine->awaits_code && may_compile(runtime, routine);
    if (is_wanted && helper_is_full(&runtime->jit->helper))
        routine->call_budget /= 4;
    else if (is_wanted)
        compile(runtime, (BuildRequest){routine, .is_frugal = !routine->inlines_in_full});
    if (routine->awaits_code)
        routine->call_budget = CALLS_BETWEEN_POLLS;
}

static void function_is_hot(Context *cx, Routine *routine) {
    Runtime *runtime = cx->runtime;
    bool was_awaited = routine->awaits_code;
    routine->call_budget = budget(runtime, routine, CALLS_BEFORE_COMPILING);
    install_finished(runtime->jit);
    if (!was_awaited || routine->awaits_code)
        want_function(runtime, routine);
    if (routine->code)
        code_set_entries((Code *)routine->code);
}

// A register is guarded on the type that it has now, together with those that have been declined.
static void compile_loop(Context *cx, const Frame *frame) {
    Routine *routine = frame->routine;
    uint32_t count = routine->bytecode->register_count;
    if (!routine->osr_seen)
        WRITE(cx, routine, routine->osr_seen, bytes_new(cx, count));
    Bytes *seen = bytes_new(cx, count);
    // A dead register may hold a freed cell, so only its tag is looked at.
    for (uint32_t r = 0; r < count; r++)
        seen->data[r] =
            routine->osr_seen->data[r] |
            (is_cell(frame->registers[r]) ? SEEN_OTHER : value_seen(frame->registers[r]));
    compile(cx->runtime, (BuildRequest){routine, .frame = frame, .entry_seen = seen->data});
}

typedef struct {
    uint32_t count;
    uint32_t length; // of the outermost, in code units
} EnclosingLoops;

// Those that begin before the header where the frame has stopped, and end after it.
static EnclosingLoops find_enclosing_loops(const Frame *frame) {
    const Bytecode *bytecode = frame->routine->bytecode;
    const CodeUnit *end = bytecode->code + bytecode->code_length;
    EnclosingLoops loops = {0};
    for (const CodeUnit *pc = frame->pc; pc < end; pc += opcode_info[*pc].length) {
        if (*pc == OP_Loop && pc + wide_operand(pc + 1) < frame->pc)
            loops = (EnclosingLoops){loops.count + 1, -wide_operand(pc + 1)};
    }
    return loops;
}

// Entering makes a copy for each enclosing loop, and each loop may have a phi for each register.
static bool is_too_deep_to_enter(const Frame *frame) {
    EnclosingLoops loops = find_enclosing_loops(frame);
    uint64_t phis = (uint64_t)loops.count * frame->routine->bytecode->register_count;
    return loops.count * (loops.length + phis) > MOST_OSR_COPYING;
}

// Short loops in many calls need only the function compiled. A loop is worth entering once a whole
// budget has been spent within one call.
static void want_loop(Context *cx, const Frame *frame) {
    Runtime *runtime = cx->runtime;
    Routine *routine = frame->routine;
    bool is_one_call = routine->call_count == MAX(routine->calls_at_hot_loop, 1);
    routine->calls_at_hot_loop = routine->call_count;
    routine->loop_budget = budget(runtime, routine, ITERATIONS_BEFORE_COMPILING);
    if (!routine->awaits_osr_code && routine->osr_patience) {
        if (--routine->osr_patience == 0) // the code came after its loop had ended
            count_failure(runtime, routine);
    } else if (runtime->options.jit == JIT_DEFAULT && !is_one_call) {
        want_function(runtime, routine);
    } else if (!routine->awaits_osr_code && may_compile(runtime, routine) &&
               !is_too_deep_to_enter(frame)) {
        compile_loop(cx, frame);
    }
    if (routine->osr_patience)
        routine->loop_budget = ITERATIONS_BETWEEN_POLLS;
}

static Value loop_is_hot(Context *cx, Frame *frame) {
    Runtime *runtime = cx->runtime;
    Routine *routine = frame->routine;
    uint32_t offset = (uint32_t)(frame->pc - routine->bytecode->code);
    install_finished(runtime->jit);
    if (!*osr_entry_for(cx, routine, offset))
        want_loop(cx, frame);
    Value *entry = osr_entry_for(cx, routine, offset);
    if (!*entry)
        return VALUE_RESUME;
    routine->osr_patience = routine->awaits_osr_code ? OSR_PATIENCE : 0;
    // With a loop this hot, the function is worth compiling whole if it is called again.
    routine->call_budget = MIN(routine->call_budget, 2);
    routine->inlines_in_full = true;
    routine->loop_budget =
        runtime->options.jit == JIT_DEFAULT ? ITERATIONS_BETWEEN_POLLS : EAGER_BUDGET;
    if (runtime->options.trace_osr)
        fprintf(stderr, "osr %s: header %u, %u loops peeled\n",
                bytecode_label(cx, routine->bytecode), offset, find_enclosing_loops(frame).count);
    return code_enter_loop(runtime->jit->backend, (Code *)as_cell(*entry), frame);
}

static void guard_failed(Context *cx, Code *code, const ExitSite *site) {
    if (site->reason == EXIT_OSR_ENTRY) {
        uint8_t *seen = &site->routine->osr_seen->data[site->offset];
        *seen = *seen ? SEEN_ANY : SEEN_NUMBER;
    } else if (code_is_valid(code) && site->reason != EXIT_HOT) {
        record_exit(site);
        // Reaching the end of what was compiled is no failure, so the next loop waits no longer.
        site->routine->compilations -=
            site->reason == EXIT_LOOP_LEFT && site->routine->compilations;
    }
    code_retire(cx->runtime->jit->backend, code);
}

static void code_invalidated(Runtime *runtime, Code *code) {
    Routine *routine = code_routine(code);
    bool was_in_use = routine->code == (Cell *)code;
    if (was_in_use) {
        routine->code = NULL;
        routine_enter_interpreter(routine);
    }
    for (uint32_t i = 0; routine->osr_code && i < MOST_OSR_ENTRIES; i++) {
        Value *entry = &((Values *)routine->osr_code)->items[i];
        was_in_use |= *entry == from_cell(code);
        *entry = *entry == from_cell(code) ? VALUE_HOLE : *entry;
    }
    if (was_in_use)
        count_failure(runtime, routine);
}

static void invalidate_code(Runtime *runtime, Cell *code) {
    code_invalidate(runtime->jit->backend, (Code *)code);
}

static bool walk_compiled_frames(Runtime *runtime, const Activation *activation, FrameVisitor visit,
                                 void *data) {
    return backend_walk_frames(runtime->jit->backend, activation, visit, data);
}

static void trace_roots(HeapHook *hook, Tracer *tracer) {
    trace_cell(tracer, ((Jit *)hook)->permit);
    helper_trace(&((Jit *)hook)->helper, tracer);
}

void jit_attach(Runtime *runtime) {
    static const Tier tier = {welcome, function_is_hot, loop_is_hot, walk_compiled_frames};
    static const BackendClient client = {guard_failed, code_invalidated};
    runtime->jit = memory_allocate(&runtime->memory, sizeof(Jit));
    runtime->jit->backend = backend_new(runtime, &client);
    runtime->jit->roots.trace = trace_roots;
    heap_add_hook(&runtime->heap, &runtime->jit->roots);
    runtime->tier = &tier;
    runtime->upcalls.invalidate_code = invalidate_code;
}

void jit_prepare_withdrawal(Context *cx) {
    Jit *jit = cx->runtime->jit;
    if (jit && !jit->permit)
        jit->permit = watchpoint_new(cx);
}

void jit_withdraw(Context *cx) {
    if (cx->runtime->jit)
        watchpoint_fire(cx, cx->runtime->jit->permit);
}

void jit_stop(Runtime *runtime) { helper_stop(&runtime->jit->helper); }

void jit_detach(Runtime *runtime) {
    if (!runtime->jit)
        return;
    tally_free(runtime);
    if (runtime->jit->backend)
        backend_free(runtime->jit->backend);
    memory_free(&runtime->memory, runtime->jit, sizeof(Jit));
}
