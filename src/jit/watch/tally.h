// tally.h: a runtime's totals over its compilations and exits, for --stats.
#pragma once

#include <stdio.h>

#include "jit/backend/backend.h"

// Counts only under `Options.stats`.
void tally_compilation(const Graph *g, const Code *code);

void tally_write(const Runtime *runtime, FILE *out);
void tally_free(Runtime *runtime);
