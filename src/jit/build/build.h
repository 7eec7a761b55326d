// build.h: from bytecode and its feedback to a graph.
#pragma once

#include "interp/frame.h"
#include "jit/graph/graph.h"

typedef struct {
    Routine *routine;
    Capabilities capabilities;
    // For OSR, else NULL: the frame, stopped at a loop header, and for each of its registers
    // the values to accept there.
    const Frame *frame;
    const uint8_t *entry_seen;
    Watchpoint *permit;      // if not NULL, the code must rely on it
    bool is_frugal;          // with inlining: see inlining.c
    struct Journal *journal; // or NULL
    size_t most_memory;      // that the arena's account may come to
} BuildRequest;

// The heap must not collect while the graph is in use. One that outgrows `most_memory` is left
// unfinished, without `is_built`.
Graph *build_graph(Arena *arena, const BuildRequest *request);

// Notes a failed guard at its instruction, so that the next graph does not repeat it.
void record_exit(const ExitSite *site);
