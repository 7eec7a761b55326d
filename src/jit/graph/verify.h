// verify.h: what must be true of the graph between passes.
#pragma once

#include "jit/graph/graph.h"

typedef enum {
    STAGE_BUILT, // may have an OSR entry
    STAGE_REDUCIBLE,
    STAGE_LOWERED, // no high-level operator, and every input in its representation
} GraphStage;

// Returns NULL, or what is wrong and at which node.
const char *graph_verify(Graph *g, GraphStage stage, Ref *culprit);
