// print.h: the graph as text.
#pragma once

#include <stdio.h>

#include "jit/graph/graph.h"

// A line for each node, after its inputs: "n12 = I32Add n7 n9 : int32".
void graph_print(Graph *g, FILE *out);
