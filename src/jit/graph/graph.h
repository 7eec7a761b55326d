// graph.h: a sea of nodes in flat arrays.
//
// Nodes keep no lists of their users. Replacing one leaves a Forward in its place, which
// `graph_input` follows, and a pass is a sweep over `graph_order`. Adding a node may move the
// arrays, so hold Refs and not pointers.
#pragma once

#include "base/vector.h"
#include "interp/routine.h"
#include "jit/graph/operators.h"
#include "jit/graph/types.h"

typedef uint32_t Ref;
enum { NO_NODE = 0 };
typedef VECTOR(Ref) RefVector;

// Narrow integers load as REP_INT32, and a float32 as REP_FLOAT64; a store narrows.
typedef enum {
    MEMORY_TAGGED,
    MEMORY_WORD,
    MEMORY_INT8,
    MEMORY_UINT8,
    MEMORY_INT16,
    MEMORY_UINT16,
    MEMORY_INT32,
    MEMORY_FLOAT32,
    MEMORY_FLOAT64
} MemoryType;

uint32_t memory_type_shift(MemoryType type); // log2 of its size
Representation memory_type_representation(MemoryType type);
static inline bool memory_type_is_float(MemoryType type) { return type >= MEMORY_FLOAT32; }

// Accesses of different classes never overlap.
typedef struct {
    int32_t offset;
    uint32_t type : 4;        // MemoryType
    uint32_t immutable : 1;   // once loaded, it stays as it is
    uint32_t initializes : 1; // a store into a cell that nothing else refers to yet
    uint32_t alias : 26;      // an AliasClass, or a number beyond them for a property's name
} Access;

typedef enum {
    ALIAS_SHAPE,
    ALIAS_KIND,
    ALIAS_ELEMENTS_KIND,
    ALIAS_FLAGS,
    ALIAS_SLOTS,
    ALIAS_DATA,
    ALIAS_LENGTH,
    ALIAS_CAPACITY,
    ALIAS_ELEMENT,
    ALIAS_DOUBLE_ELEMENT,
    ALIAS_TYPED_ELEMENT,
    ALIAS_VIEW,
    ALIAS_VOLATILE, // may change without a store that the graph shows, so is never remembered
    ALIAS_SCOPE,
    ALIAS_BINDING,
    ALIAS_INTERNAL,
    ALIAS_FIRST_PROPERTY,
} AliasClass;

// What a vector operator works on. Which fields count is in its row of IR_OPS.
typedef struct {
    uint8_t lane, other; // MemoryTypes; a lane's is signed, and not MEMORY_TAGGED
    uint16_t amount;
    int32_t offset;
} VectorInfo;

// The speculation that a guard makes, which may come later than the state that it leaves in.
typedef struct {
    Routine *routine;
    uint32_t offset; // for EXIT_OSR_ENTRY, the register
    ExitReason reason;
} ExitSite;

// An interpreter frame; registers that it does not list are undefined. A guard's innermost frame
// resumes by running the instruction at `offset`. A call's, and every caller's frame, resumes by
// `interp_complete` with the result. A value in a state may have any representation.
typedef struct {
    Routine *routine;
    uint32_t offset;
    const uint16_t *registers; // one for each input after the first
} FrameInfo;

// To rebuild a cell: allocate `size` zeroed bytes, and store each input as its field's type (boxing
// it for MEMORY_TAGGED), plus `addend`. Cells may refer to each other in cycles.
typedef struct {
    uint16_t offset;
    uint8_t type, addend;
} VirtualField;

typedef struct {
    uint32_t id, size;
    uint64_t header;
    const VirtualField *fields;
} VirtualLayout;

enum {
    // May throw, run JavaScript or fire watchpoints, and has a state. It is recorded for the stack
    // walk, and if the code is invalidated meanwhile, it leaves in that state with its result.
    CALL_REENTERS = 1,
    CALL_PROPAGATES = 2, // if it returns VALUE_EXCEPTION, so does this function, at once
    CALL_WRITES = 4,     // does not reenter, but moves or changes an object's slots or elements
    CALL_REMOVABLE = 8,  // of no effect if its result is unused
};

// A Call's inputs after the state are the C arguments, at most six of each register class, passed
// as their representations say. Its last `array_count` inputs are instead stored side by side on
// the stack, and their address is inserted as C argument number `array_position`. A REP_BIT result
// is a C bool. Any call may collect. A CallJs uses only `flags` and `padded_count`.
typedef struct {
    const void *function;
    const char *name;
    const char *signature; // a letter for each input that is a C argument, as in IR_OPS
    uint8_t flags;
    bool has_array;
    uint8_t array_position;
    uint32_t array_count;
    uint32_t padded_count; // the callee's parameter count if it is known, else UINT32_MAX
} CallInfo;

typedef struct {
    uint8_t op;  // IrOp
    uint8_t rep; // Representation
    Type type;
    uint16_t is_relied_on : 1; // see graph_rely_on
    uint16_t copy : 15; // which copy made by OSR deconstruction it belongs to, for the printers
    uint16_t origin;    // likewise, which of the journal's origins it was built for, or 0
    uint32_t input_count;
    uint32_t first_input; // in Graph.inputs
    union {
        uint64_t bits;
        uint32_t index;
        Access access;
        VectorInfo vector;
        const ExitSite *exit;
        const FrameInfo *frame;
        const VirtualLayout *layout;
        const CallInfo *call;
    };
} Node;

enum { NOT_OSR = UINT32_MAX };

typedef struct {
    Ref ref;
    uint32_t hash;
} Numbered;

typedef struct Graph {
    Arena *arena;
    VECTOR(Node) nodes;
    RefVector inputs;
    Ref start, end, dead;
    Numbered *numbering; // a hash table of pure nodes
    uint32_t numbering_count, numbering_mask;

    void *scratch; // for graph_order, with room for this many nodes
    size_t scratch_size;

    Context *context;
    Routine *routine;
    const char *name;
    struct Journal *journal; // or NULL
    uint16_t origin;         // for new nodes
    uint32_t exit_stack;     // the most bytes of interpreter frames that an exit rebuilds
    Capabilities capabilities;
    uint32_t osr_offset; // the loop header that it is entered at, or NOT_OSR
    RefVector osr_loops; // that header's Loop, then those around it, innermost first

    bool allocates;
    bool is_built;            // until it is, loops lack their back edges
    bool is_frugal;           // it counts calls that are worth inlining
    bool has_foreign_doubles; // it loads doubles from buffers, whose NaNs may have any bits

    VECTOR(const void *) cells;       // all that the code must keep alive
    VECTOR(Watchpoint *) watchpoints; // all that it relies on
} Graph;

Graph *graph_new(Arena *arena);

// Also gives the node the widest type that the representation can hold.
void graph_set_rep(Graph *g, Ref ref, Representation rep);

static inline Node *graph_node(const Graph *g, Ref ref) { return &g->nodes.items[ref]; }
static inline IrOp graph_op(const Graph *g, Ref ref) { return g->nodes.items[ref].op; }
static inline uint32_t graph_input_count(const Graph *g, Ref ref) {
    return g->nodes.items[ref].input_count;
}
static inline bool graph_has(const Graph *g, Ref ref, uint32_t properties) {
    return ir_op_info[graph_op(g, ref)].properties & properties;
}

static inline bool graph_is_removable(const Graph *g, Ref ref) {
    return graph_has(g, ref, REMOVABLE) &&
           !(graph_has(g, ref, DEOPTS) && graph_node(g, ref)->is_relied_on);
}

// These describe values to the exits that use them, and compute nothing.
static inline bool graph_is_description(const Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    return op == IR_FrameState || op == IR_VirtualObject || op == IR_VirtualAlias ||
           op == IR_Deferred;
}

// What has taken the place of `ref` as a value, and on the chain.
static inline Ref graph_resolve(const Graph *g, Ref ref) {
    while (graph_op(g, ref) == IR_Forward)
        ref = g->nodes.items[ref].index;
    return ref;
}

static inline Ref graph_resolve_chain(const Graph *g, Ref ref) {
    while (graph_op(g, ref) == IR_Forward)
        ref = g->nodes.items[ref].first_input;
    return ref;
}

Ref graph_follow_input(const Graph *g, Ref ref, uint32_t i);

static inline Ref graph_input(const Graph *g, Ref ref, uint32_t i) {
    ASSERT(i < graph_input_count(g, ref));
    Ref input = g->inputs.items[g->nodes.items[ref].first_input + i];
    return likely(graph_op(g, input) != IR_Forward) ? input : graph_follow_input(g, ref, i);
}

static inline Type graph_type(const Graph *g, Ref ref) { return g->nodes.items[ref].type; }
static inline Representation graph_rep(const Graph *g, Ref ref) { return g->nodes.items[ref].rep; }
static inline bool graph_is(const Graph *g, Ref ref, Type bound) {
    return type_within(graph_type(g, ref), bound);
}
static inline bool graph_may_be(const Graph *g, Ref ref, Type type) {
    return graph_type(g, ref) & type;
}

// The node that really computes a value: some operators only say how its bits are meant.
static inline Ref graph_bits_of(const Graph *g, Ref ref) {
    while (graph_op(g, ref) == IR_AsInt32 || graph_op(g, ref) == IR_AsUint32)
        ref = graph_input(g, ref, 0);
    return ref;
}

static inline void graph_set_input(Graph *g, Ref ref, uint32_t i, Ref input) {
    g->inputs.items[g->nodes.items[ref].first_input + i] = input;
}

// Adds a node as it is, with its operator's representation. `inputs` may be NULL, to set later.
Ref graph_add(Graph *g, IrOp op, uint64_t bits, uint32_t count, const Ref *inputs);
#define GRAPH_ADD(g, op, bits, ...) \
    graph_add(g, op, bits, COUNT_OF(((Ref[]){__VA_ARGS__})), (Ref[]){__VA_ARGS__})

Ref graph_clone(Graph *g, Ref ref);
void graph_append_input(Graph *g, Ref ref, Ref input);
void graph_remove_input(Graph *g, Ref ref, uint32_t i);

// Every user of `ref` now sees `replacement`.
void graph_replace(Graph *g, Ref ref, Ref replacement);
// Takes a node off the chain. The users of its result, if any, now see `value`.
void graph_unchain(Graph *g, Ref ref, Ref value);
// Puts a new node on the chain, before `ref`. The node's input 0 is set here.
void graph_insert_before(Graph *g, Ref ref, Ref inserted);

// A use of this value is about to vanish, its answer taken from the value's type or identity. The
// overflow checks behind the value must then stay, even if nothing is left to use their results.
void graph_rely_on(Graph *g, Ref value);
// Gives a loop's phi the value that its back edge brings, which is relied on if the phi is.
void graph_close_phi(Graph *g, Ref phi, Ref next);

// An earlier pure node equal to this one, or else this one, which is remembered.
Ref graph_number(Graph *g, Ref ref);

// Takes back a node that nothing refers to, if no other has been added since.
void graph_discard_if_last(Graph *g, Ref ref);

Ref graph_constant(Graph *g, Representation rep, uint64_t bits, Type type);
Ref graph_int32(Graph *g, int32_t n);
Ref graph_bit(Graph *g, bool bit);
Ref graph_word(Graph *g, uint64_t bits);
Ref graph_float64(Graph *g, double number);
Ref graph_immediate(Graph *g, Value value); // tagged; any Value but a cell

bool graph_has_loops(const Graph *g);
bool graph_may_contain(const Graph *g, IrOp op); // dead nodes count

// The nodes that End reaches, each after its inputs, back edges aside.
RefVector graph_order(Graph *g);

static inline bool graph_is_back_edge(const Graph *g, Ref ref, uint32_t i) {
    return graph_op(g, ref) == IR_Loop ? i == 1
                                       : i == 2 && graph_op(g, ref) == IR_Phi &&
                                             graph_op(g, graph_input(g, ref, 0)) == IR_Loop;
}

// The letter of IR_OPS for that input, in lower case, with `x` made exact where the node decides
// it.
char graph_input_kind(const Graph *g, Ref ref, uint32_t i);
