// job.c: the steps of a compilation, and the memory that it takes along from thread to thread.
#include "jit/job.h"

#include "jit/pipeline.h"
#include "jit/watch/watch.h"

static bool assumptions_hold(const Graph *g) {
    VECTOR_FOR_EACH (watchpoint, &g->watchpoints) {
        if (!watchpoint_holds(*watchpoint))
            return false;
    }
    return true;
}

// Exhausting a limit while building would end the script, so it stops well short: a vector's next
// step may be as large as all its earlier ones. Without a limit, memory stays linear in length.
static size_t building_allowance(const Routine *routine) {
    enum { BASE = 128 << 20, PER_UNIT = 1024 };
    return MIN(heap_room(heap_of(routine->context)) / 3,
               BASE + (size_t)routine->bytecode->code_length * PER_UNIT);
}

// Building can itself end an assumption that it made earlier, by adding a transition to a shape.
// Each such event happens once, so a few more attempts are enough.
static Graph *build(Arena *arena, BuildRequest request) {
    request.journal = watch_begin(arena, request.routine);
    request.most_memory = arena->memory->used + building_allowance(request.routine);
    Graph *g = build_graph(arena, &request);
    for (int attempts = 8; attempts && g->is_built && !assumptions_hold(g); attempts--)
        g = build_graph(arena, &request);
    return g;
}

static void give_up(Memory *memory) { longjmp(((Job *)memory)->on_exhaustion, 1); }

static size_t room(Memory *memory) { return ((Job *)memory)->allowance - memory->used; }

// An interrupt does not wait for a long compilation.
static void notice_interrupt(Memory *memory, size_t size) {
    Job *job = (Job *)memory;
    if (job->graph->context->runtime->stack_limit != STACK_LIMIT_INTERRUPT)
        return;
    job->is_stale = true;
    give_up(memory);
}

Job *job_build(Backend *backend, const BuildRequest *request, uint32_t number) {
    Context *cx = request->routine->context;
    Runtime *runtime = cx->runtime;
    heap_pause(&runtime->heap);
    runtime->phase = PHASE_COMPILING;
    Arena *arena = arena_open(&runtime->memory);
    Graph *g = build(arena, *request);
    const char *name = bytecode_label(cx, request->routine->bytecode);
    g->name = memcpy(arena_reserve(arena, strlen(name) + 1), name, strlen(name) + 1);
    if (g->is_built)
        watch_pass(g, "build");

    Job *job = ARENA_NEW(arena, Job);
    *job = (Job){{.exhausted = give_up},  .backend = backend, .graph = g,
                 .cells = g->cells.items, .number = number,   .cell_count = g->cells.count};
    job->failure = g->is_built ? NULL : "its graph is too large";
    job->memory.room = runtime->memory.room ? room : NULL;
    job->memory.poll = notice_interrupt;
    job->allowance = heap_room(&runtime->heap);
    arena_move(arena, &job->memory);
    runtime->phase = PHASE_RUNNING;
    heap_resume(&runtime->heap);
    return job;
}

void job_generate(Job *job) {
    if (job->failure)
        return;
    if (setjmp(job->on_exhaustion)) {
        job->failure = "there was no memory for it";
        job->graph->journal = NULL;
        return;
    }
    run_pipeline(job->graph, &job->graph->context->runtime->options);
    job->machine_code = backend_generate(job->backend, job->graph);
}

static Arena *reclaim_arena(Job *job) {
    Memory *memory = &job->graph->context->runtime->memory;
    memory->used += job->memory.used;
    arena_move(job->graph->arena, memory);
    return job->graph->arena;
}

Code *job_install(Job *job, bool *may_retry) {
    Graph *g = job->graph;
    Runtime *runtime = g->context->runtime;
    Arena *arena = reclaim_arena(job);
    Code *code = NULL;
    heap_pause(&runtime->heap);
    runtime->phase = PHASE_COMPILING;
    *may_retry = job->is_stale || (!job->failure && !assumptions_hold(g));
    if (!job->failure && !*may_retry)
        code = backend_install(job->backend, g, job->machine_code);
    if (!*may_retry)
        watch_end(g, job->number, code,
                  job->failure ? job->failure : "executable memory was refused");
    runtime->phase = PHASE_RUNNING;
    arena_close(arena);
    heap_resume(&runtime->heap);
    return code;
}

void job_abandon(Job *job) { arena_close(reclaim_arena(job)); }
