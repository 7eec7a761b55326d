// pipeline.c: one loop runs, prints and verifies every pass.
#include "jit/pipeline.h"

#include <stdio.h>
#include <stdlib.h>

#include "jit/graph/verify.h"
#include "jit/opt/passes.h"
#include "jit/watch/watch.h"

typedef struct {
    const char *name;
    void (*run)(Graph *g);
    bool is_required;
    GraphStage leaves;
    bool is_for_loops; // without any, the builder has done its work
} Pass;

enum { OPTIONAL, REQUIRED, FOR_LOOPS = true };

// clang-format off
static const Pass pipeline[] = {
    {"osr",        deconstruct_osr,        REQUIRED, STAGE_REDUCIBLE, FOR_LOOPS}, // later passes need reducible loops
    {"peel",       peel_loops,             OPTIONAL, STAGE_REDUCIBLE, FOR_LOOPS},
    {"exits",      remove_loop_exits,      REQUIRED, STAGE_REDUCIBLE, FOR_LOOPS},
    {"redundancy", eliminate_redundancy,   OPTIONAL, STAGE_REDUCIBLE, FOR_LOOPS}, // finds invariants in the peeled iteration
    {"escape",     remove_allocations,     OPTIONAL, STAGE_REDUCIBLE}, // most loads from new cells are gone
    {"represent",  choose_representations, REQUIRED, STAGE_LOWERED},   // every phi now exists
    {"thread",     thread_branches,        OPTIONAL, STAGE_LOWERED},   // what a path knew is no longer lost in a merge
    {"checks",     eliminate_redundancy,   OPTIONAL, STAGE_LOWERED},   // checks have become comparisons
    {"unused",     remove_unused,          OPTIONAL, STAGE_LOWERED},
    {"zeros",      remove_minus_zero_checks, OPTIONAL, STAGE_LOWERED}, // what is unused observes nothing
    {"vectorize",  vectorize_loops,        OPTIONAL, STAGE_LOWERED, FOR_LOOPS},
    {"select",     convert_to_selects,     OPTIONAL, STAGE_LOWERED},   // unused phis would count as work
    {"lower",      lower_graph,            REQUIRED, STAGE_LOWERED},
    {"defer",      defer_to_exits,         OPTIONAL, STAGE_LOWERED},
};
// clang-format on

static void verify(Graph *g, const char *pass, GraphStage stage) {
#ifndef NDEBUG
    Ref culprit;
    const char *fault = graph_verify(g, stage, &culprit);
    if (fault) {
        fprintf(stderr, "graph of %s after %s: %s, at n%u\n", g->name, pass, fault, culprit);
        abort();
    }
    journal_note(g, "verify");
#endif
}

void run_pipeline(Graph *g, const Options *options) {
    journal_resume(g);
    verify(g, "build", STAGE_BUILT);
    for (const Pass *pass = pipeline; pass < pipeline + COUNT_OF(pipeline); pass++) {
        if (!pass->is_required && options->disabled_passes &&
            options_list_has(options->disabled_passes, pass->name))
            continue;
        if (!pass->is_for_loops || graph_has_loops(g))
            pass->run(g);
        watch_pass(g, pass->name);
        verify(g, pass->name, pass->leaves);
    }
}

const char *pipeline_optional_pass(uint32_t index) {
    for (const Pass *pass = pipeline; pass < pipeline + COUNT_OF(pipeline); pass++)
        if (!pass->is_required && index-- == 0)
            return pass->name;
    return NULL;
}
