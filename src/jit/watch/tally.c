// tally.c: adding up journals, and writing the totals.
#include "jit/watch/tally.h"

#include "jit/deopt/code.h"
#include "jit/graph/journal.h"

enum { MOST_STEPS = 64 };

typedef struct Tally {
    uint32_t functions, loops, abandoned;
    size_t units, nodes, code_bytes;
    Step steps[MOST_STEPS]; // in the order that they were first taken
    uint32_t step_count;
} Tally;

static Tally *tally_of(Runtime *runtime) {
    if (runtime->options.stats && !runtime->tally)
        runtime->tally = memory_allocate(&runtime->memory, sizeof(Tally));
    return runtime->tally;
}

void tally_free(Runtime *runtime) {
    if (runtime->tally)
        memory_free(&runtime->memory, runtime->tally, sizeof(Tally));
}

static void add_step(Tally *tally, Step step) {
    uint32_t i = 0;
    while (i < tally->step_count && strcmp(tally->steps[i].name, step.name) != 0)
        i++;
    ASSERT(i < MOST_STEPS);
    tally->step_count = MAX(tally->step_count, i + 1);
    tally->steps[i] = (Step){step.name, tally->steps[i].nanoseconds + step.nanoseconds};
}

void tally_compilation(const Graph *g, const Code *code) {
    Tally *tally = tally_of(g->context->runtime);
    if (!tally)
        return;
    ++*(!code ? &tally->abandoned : g->osr_offset == NOT_OSR ? &tally->functions : &tally->loops);
    tally->units += g->routine->bytecode->code_length;
    tally->nodes += g->nodes.count;
    tally->code_bytes += code ? code->size : 0;
    VECTOR_FOR_EACH (step, &g->journal->steps)
        add_step(tally, *step);
}

static void write_exits(const Backend *backend, FILE *out) {
    uint64_t exits = 0;
    for (int reason = 0; reason < EXIT_REASON_COUNT; reason++)
        exits += backend->exits[reason];
    fprintf(out, "\nDeoptimizations: %llu\n", (unsigned long long)exits);
    for (int reason = 0; reason < EXIT_REASON_COUNT; reason++)
        if (backend->exits[reason])
            fprintf(out, "  %-38s %9llu\n", exit_reason_text[reason],
                    (unsigned long long)backend->exits[reason]);
}

void tally_write(const Runtime *runtime, FILE *out) {
    const Tally *tally = runtime->tally;
    if (!tally)
        return;
    fprintf(out, "\nCompilations: %u of functions, %u of loops, %u abandoned\n", tally->functions,
            tally->loops, tally->abandoned);
    fprintf(out, "  %zu units of bytecode, %zu nodes, %zu bytes of code\n", tally->units,
            tally->nodes, tally->code_bytes);
    uint64_t total = 0;
    for (uint32_t i = 0; i < tally->step_count; i++)
        total += tally->steps[i].nanoseconds;
    for (const Step *step = tally->steps; step < tally->steps + tally->step_count; step++)
        fprintf(out, "  %-38s %9.2f ms %5.1f%%\n", step->name, (double)step->nanoseconds / 1e6,
                100 * (double)step->nanoseconds / (double)MAX(total, 1));
    write_exits(runtime->backend, out);
}
