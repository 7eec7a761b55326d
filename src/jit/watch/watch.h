// watch.h: showing a compilation to the instruments that the options have turned on.
#pragma once

#include "jit/backend/backend.h"
#include "jit/graph/journal.h"

// NULL unless some option watches compilations. Without a journal, the others do nothing.
Journal *watch_begin(Arena *arena, const Routine *routine);

// A pass has just ended. This touches no runtime, so any thread may call it.
void watch_pass(Graph *g, const char *pass);

// Hands the journal to each instrument. Without `code`, `failure` says why there is none.
void watch_end(const Graph *g, uint32_t number, const Code *code, const char *failure);
