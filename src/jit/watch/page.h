// page.h: a compilation as data for the page of --graph-html.
#pragma once

#include "jit/watch/watch.h"

// The graph as it is now, in the graph's arena. Reads no heap.
Snapshot *page_take_snapshot(Graph *g);

// Appends the whole journal to `Options.graph_page`. `code` may be NULL.
void page_write(const Graph *g, uint32_t number, const Code *code);
