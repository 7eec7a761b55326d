// vectorizer.h: one attempt to vectorize one loop, shared by the files of the pass.
//
// The body is first *flattened*: rewritten as pure scalar expressions over the loop's phis and the
// elements that it loads, with no control flow and no guards. Those are then *widened* into vector
// operators. The flat nodes that vary are never part of the graph; they only describe the loop.
#pragma once

#include <stdlib.h>

#include "jit/graph/cfg.h"
#include "jit/graph/range.h"
#include "jit/graph/reduce.h"

enum {
    MOST_STREAMS = 16,
    MOST_ELEMENTS = 24, // over all the streams
    MOST_REDUCTIONS = 6,
    WIDEST_STEP = 1 << 12, // of what is counted on to move steadily
};

// In the vector loop's iteration t, the value is symbol + offset + t * step, modulo 2**32.
typedef struct {
    Ref symbol;
    int32_t offset;
    Ref step; // NO_NODE for a value of no such form
} Affine;

// Memory that the loop walks through, one *unit* in each iteration. A unit is one element, or for a
// step of 2 or 4 as many neighbours, which are taken together as one wider integer.
typedef struct {
    Ref base;
    Affine index; // of the unit's first element
    int32_t step; // in elements; 0 for a load that is made once, ahead of the loop
    Access access;
    MemoryType unit;
    uint32_t first_element;          // among the values that flattening tracks
    uint32_t last_load, first_store; // in the order of the body, from 1; or 0
    Ref loaded, stored; // flat: the unit before the iteration and, if it changes, after
} Stream;

// A variable that gathers values by an operation whose order does not matter.
typedef struct {
    Ref phi;
    Ref next;                  // flat
    IrOp op;                   // the vector operator
    bool is_exact;             // a sum that must not wrap or round
    bool compares, calls_math; // the two ways to find a double's extreme, which must not be mixed
    Ref result_mask;           // the constant that `next` was ANDed with, if any
} Reduction;

typedef enum {
    FORM_INTEGER,
    FORM_FLOAT32,
    FORM_MASK,
    FORM_FLOAT64, // these two take a register for each half of the lanes
    FORM_WIDE_MASK = FORM_FLOAT64 + 2,
    FORM_COUNT = FORM_WIDE_MASK + 2
} Form;

enum { VARIES = 1, FIRST_REDUCTION_BIT = 2 };

// What the attempt has found out about a node.
typedef struct {
    Ref flat;
    Affine affine;
    uint8_t depends; // VARIES, and a bit for each reduction
    bool knows_depends, knows_affine;
    bool is_required;    // a condition that has been tested ahead of the loop
    bool is_bounded;     // an index that is kept below some length
    bool never_wraps;    // an affine value that is kept within an int32's range
    bool is_partial_sum; // of an exact reduction
    bool is_reduction;   // a step of one, and found to be of the right shape
    uint8_t exact_bits;  // how many have been found right in the lanes being tried
    uint32_t step;       // the one that `vectors` belong to
    Ref vectors[FORM_COUNT];
} Note;

typedef struct {
    Ref scalar, vector;
    MemoryType lane;
} Splat;

// What lasts from one attempt to the next.
typedef struct {
    Graph *g;
    Cfg *cfg;
    uint32_t old_count; // of nodes, when the pass began
    Block **earliest;   // by old node: the deepest block that it depends on
    VECTOR(Note *) notes;
    RefVector noted;
} Survey;

typedef struct {
    Graph *g;
    Survey *survey;
    const CfgLoop *loop;
    const BlockVector *blocks; // of the loop, without the cold ones
    bool has_failed;

    uint32_t version;  // chooses the side of each branch that does not vary
    RefVector choices; // the conditions of those

    Ref preheader; // the end of the chain that runs ahead of the vector loop
    Ref skip;      // the Merge that it goes to if a test fails
    Ref last;      // the last iteration that may be run, unsigned
    RefVector limits;
    bool spares_last; // but that one is left to the scalar loop

    RefVector inductions;
    Reduction reductions[MOST_REDUCTIONS];
    Stream streams[MOST_STREAMS];
    uint32_t reduction_count, stream_count, element_count, access_count;
    bool descends;
    RefVector hazards; // flat conditions under which an iteration is left to the scalar loop

    MemoryType lane; // of every integer
    uint32_t lane_count;
    VECTOR(Splat) splats;
    Ref iota;
    RefVector new_loops;
    uint32_t step_count; // of those widened so far, in any of the loops
} Vectorizer;

// The work of `lane_count` iterations: one copy of the body in a vector loop.
typedef struct {
    Vectorizer *v;
    Ref chain;
    Ref counter;           // the iterations done before this turn of the loop
    uint32_t copy, copies; // the loop is unrolled
    Ref (*accumulators)[2];
    RefVector hazards; // masks
    uint32_t size;     // in vector operators
} Step;

static inline Ref vectorizer_fail(Vectorizer *v) {
    v->has_failed = true;
    return v->g->dead;
}

static inline Ref vectorizer_entry(const Vectorizer *v, Ref phi) {
    return graph_input(v->g, phi, 1);
}

// notes.c

Note *vectorizer_note(Vectorizer *v, Ref ref);
void survey_forget_notes(Survey *survey);
bool vectorizer_is_outside(const Vectorizer *v, Ref ref); // an old node, computed before the loop
uint8_t vectorizer_depends(Vectorizer *v, Ref flat);
static inline bool vectorizer_varies(Vectorizer *v, Ref flat) {
    return vectorizer_depends(v, flat);
}
void vectorizer_mark_varying(Vectorizer *v, Ref leaf, uint8_t depends);

// preheader.c

void preheader_require(Vectorizer *v, Ref condition);
// Runs no iteration t for which t * speed is above `room`, which is unsigned.
void preheader_limit(Vectorizer *v, Ref room, uint32_t speed);
// Makes a chained node's check or load ahead of the loop, and returns its value.
Ref preheader_hoist(Vectorizer *v, Ref ref, Ref a, Ref b);

// affine.c

bool affine_find_induction(Vectorizer *v, Ref phi);
Affine affine_of(Vectorizer *v, Ref flat);
Ref affine_start(Vectorizer *v, Affine affine);
bool affine_has_steady_step(const Vectorizer *v, Affine affine, int32_t *step);
// These run only the iterations in which a condition is as given, or a checked operation does not
// overflow. They return false if they cannot tell which those are.
bool affine_keep(Vectorizer *v, Ref condition, bool truth);
bool affine_keep_exact(Vectorizer *v, IrOp op, Ref a, Ref b);

// flatten.c

void flatten_loop(Vectorizer *v);

// streams.c. `elements` holds what a path has stored in each so far, or NO_NODE.

Ref streams_load(Vectorizer *v, const Ref *elements, Access access, Ref base, Ref index);
void streams_store(Vectorizer *v, Ref *elements, Access access, Ref base, Ref index, Ref value);
void streams_note_hoisted(Vectorizer *v, Access access, Ref base, Ref index);
Ref streams_untouched(Vectorizer *v, uint32_t element);
void streams_finish(Vectorizer *v, const Ref *elements);
// Once `lane_count` is known.
void streams_require_independence(Vectorizer *v);

// reductions.c

void reduction_recognize(Vectorizer *v, Reduction *reduction);
bool reduction_is_float(const Vectorizer *v, const Reduction *reduction);
Ref reduction_initial_vector(Vectorizer *v, const Reduction *reduction);
Ref reduction_combine(Vectorizer *v, const Reduction *reduction, Ref a, Ref b);
Ref reduction_result(Vectorizer *v, const Reduction *reduction, Ref *chain, const Ref halves[2],
                     Ref iterations);

// lanes.c

void lanes_choose(Vectorizer *v);
// How to compare two integers in the chosen lanes, given how the scalars are compared.
bool lanes_compare_unsigned(Vectorizer *v, Ref a, Ref b, bool is_unsigned);
bool lanes_hold_float32(const Vectorizer *v, Ref flat);

// widen.c

Ref vector_node(Vectorizer *v, IrOp op, VectorInfo info, Ref a, Ref b);
Ref vector_splat(Vectorizer *v, MemoryType lane, Ref scalar);
// IR_Dead for EXTREME_NONE. It agrees with a Select of doubles but for NaN and the zeros.
IrOp vector_extreme_operator(Extreme extreme, bool is_unsigned);
Ref vector_chained(Vectorizer *v, Ref *chain, IrOp op, VectorInfo info, Ref input);
// Leaves in `next` each reduction's accumulators, and in `s->hazards` what must be tested before
// the stores that `widen_stores` then makes.
void widen_values(Step *s, Ref (*next)[2]);
void widen_stores(Step *s);
