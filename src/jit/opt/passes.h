// passes.h: the passes between building and scheduling. None of them reads the heap.
#pragma once

#include "jit/graph/graph.h"

void deconstruct_osr(Graph *g);
void simplify_graph(Graph *g);
void peel_loops(Graph *g);
void remove_loop_exits(Graph *g);
void eliminate_redundancy(Graph *g);
void remove_allocations(Graph *g);
void choose_representations(Graph *g);
void thread_branches(Graph *g);
void remove_unused(Graph *g);
void remove_minus_zero_checks(Graph *g);
void vectorize_loops(Graph *g);
void convert_to_selects(Graph *g);
void lower_graph(Graph *g);
void defer_to_exits(Graph *g);

// One step of `simplify_graph`, for a pass that sweeps the graph anyway. Returns whether it changed
// the node, which may leave dead control for `simplify_graph` to remove.
bool simplify_node(Graph *g, Ref ref);

// Whether a Switch on this constant goes to this one of its Cases.
bool is_case_taken(const Graph *g, Ref head, Ref constant);
