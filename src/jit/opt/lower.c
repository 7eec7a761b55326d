// lower.c: the last decisions before scheduling, which earlier passes would only have to undo.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

// A cell is young until something else is allocated, so stores into it need no barrier till then.
static Ref youngest_after(const Graph *g, Ref ref, const Ref *youngest) {
    switch (graph_op(g, ref)) {
    case IR_Allocate: return ref;
    case IR_Start:
    case IR_Loop:
    case IR_Call:
    case IR_CallJs:
    case IR_StackCheck: return NO_NODE;
    case IR_Merge:
        for (uint32_t i = 1; i < graph_input_count(g, ref); i++)
            if (youngest[graph_input(g, ref, i)] != youngest[graph_input(g, ref, 0)])
                return NO_NODE;
        FALLTHROUGH;
    default: return youngest[graph_input(g, ref, 0)];
    }
}

static bool barrier_is_needed(const Graph *g, Ref barrier, Ref youngest) {
    return graph_may_be(g, graph_input(g, barrier, 3), TYPE_CELL) &&
           graph_input(g, barrier, 4) != youngest;
}

static bool stores_shape(const Graph *g, Ref ref) {
    return graph_op(g, ref) == IR_Store && graph_node(g, ref)->access.alias == ALIAS_SHAPE;
}

static bool is_blind_to_shapes(const Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    return op == IR_WriteBarrier ||
           ((op == IR_Store || op == IR_Load) && graph_node(g, ref)->access.alias != ALIAS_SHAPE);
}

// A constructor changes its object's shape for each field. Where nothing can see one of those
// shapes, only the next is stored; and if the object is new, that goes into its header.
static void merge_shape_stores(Graph *g, Ref store) {
    enum { FURTHEST = 32 };
    Ref object = graph_input(g, store, 1), shape = graph_input(g, store, 3),
        earlier = graph_input(g, store, 0);
    for (int steps = 0; steps < FURTHEST && is_blind_to_shapes(g, earlier); steps++)
        earlier = graph_input(g, earlier, 0);
    if (stores_shape(g, earlier) && graph_input(g, earlier, 1) == object) {
        graph_unchain(g, earlier, NO_NODE);
    } else if (earlier == object && graph_op(g, object) == IR_Allocate &&
               graph_is_constant(g, shape)) {
        Cell header;
        uint64_t bits = graph_node(g, graph_input(g, object, 1))->bits;
        memcpy(&header, &bits, sizeof header);
        header.shape = graph_int32_of(g, shape);
        memcpy(&bits, &header, sizeof header);
        graph_set_input(g, object, 1, graph_word(g, bits));
        graph_unchain(g, store, NO_NODE);
    }
}

static void make_canonical(Graph *g, Ref ref, uint32_t i) {
    if (!graph_is_constant(g, graph_input(g, ref, i))) // a constant may be the hole
        graph_set_input(g, ref, i, graph_pure(g, IR_F64Canonical, graph_input(g, ref, i), NO_NODE));
}

// A NaN from a buffer keeps its bits through arithmetic, and could pass for a pointer or a hole.
// It is made canonical only where it would: loops over typed arrays seldom box anything.
static void canonicalize_nans(Graph *g, Ref ref) {
    const Node *node = graph_node(g, ref);
    if (node->op == IR_BoxDouble || node->op == IR_BoxNumber) {
        make_canonical(g, ref, 0);
    } else if (node->op == IR_Store && node->access.alias == ALIAS_DOUBLE_ELEMENT &&
               node->access.type == MEMORY_FLOAT64) {
        make_canonical(g, ref, 3);
    }
}

static void mask_shift_count(Graph *g, Ref ref) {
    if (ir_is_shift(graph_op(g, ref)))
        graph_set_input(g, ref, 1,
                        graph_pure(g, IR_I32And, graph_input(g, ref, 1), graph_int32(g, 31)));
}

// x << (n & 31)  =>  x << n, where the instruction does as much.
static void unmask_shift_count(Graph *g, Ref ref) {
    if (!ir_is_shift(graph_op(g, ref)))
        return;
    Ref count = graph_input(g, ref, 1);
    if (graph_op(g, count) == IR_I32And && graph_is_int32(g, graph_input(g, count, 1), 31))
        graph_set_input(g, ref, 1, graph_input(g, count, 0));
}

// The 32 bits of a double that is known to be an integer converted in this way, or NO_NODE.
static Ref integer_behind(Graph *g, Ref number, IrOp conversion) {
    Type range = conversion == IR_I32ToF64 ? TYPE_INT32 : TYPE_UINT32;
    if (graph_is_constant(g, number))
        return graph_is(g, number, range) ? graph_pure(g, IR_F64Truncate, number, NO_NODE)
                                          : NO_NODE;
    IrOp op = graph_op(g, number);
    return op == conversion || (op == IR_I32ToF64 && graph_is(g, number, TYPE_UINT31))
               ? graph_input(g, number, 0)
               : NO_NODE;
}

// (x / y) | 0  =>  an integer division, where that gives the same for x / 0 and INT32_MIN / -1.
static void divide_as_integers(Graph *g, Ref ref) {
    if (graph_op(g, ref) != IR_F64Truncate || graph_op(g, graph_input(g, ref, 0)) != IR_F64Div)
        return;
    Ref quotient = graph_input(g, ref, 0);
    for (int is_unsigned = 0; is_unsigned <= 1; is_unsigned++) {
        IrOp conversion = is_unsigned ? IR_U32ToF64 : IR_I32ToF64;
        Ref x = integer_behind(g, graph_input(g, quotient, 0), conversion);
        Ref y = integer_behind(g, graph_input(g, quotient, 1), conversion);
        if (x && y) {
            graph_replace(g, ref,
                          graph_pure(g, is_unsigned ? IR_U32Quotient : IR_I32Quotient, x, y));
            return;
        }
    }
}

// The sign is looked at only if the result is 0, and so is computed only there.
static void expand_minus_zero_check(Graph *g, Ref check) {
    Ref result = graph_input(g, check, 2), zero = graph_int32(g, 0);
    Ref branch =
        GRAPH_ADD(g, IR_Branch, HINT_FALSE, graph_input(g, check, 0), graph_not(g, result));
    Ref guard = GRAPH_ADD(g, IR_DeoptUnless, graph_node(g, check)->bits,
                          GRAPH_ADD(g, IR_IfTrue, 0, branch), graph_input(g, check, 1),
                          graph_pure(g, IR_I32LessEqual, zero, graph_input(g, check, 3)));
    graph_set_input(g, check, 0,
                    GRAPH_ADD(g, IR_Merge, 0, GRAPH_ADD(g, IR_IfFalse, 0, branch), guard));
    graph_unchain(g, check, result);
}

void lower_graph(Graph *g) {
    RefVector order = graph_order(g);
    Ref *youngest = ARENA_ARRAY(g->arena, Ref, g->nodes.count);
    VECTOR_FOR_EACH (ref, &order) {
        if (graph_has(g, *ref, IS_CHAINED))
            youngest[*ref] = youngest_after(g, *ref, youngest);
        if (graph_op(g, *ref) == IR_WriteBarrier && !barrier_is_needed(g, *ref, youngest[*ref]))
            graph_unchain(g, *ref, NO_NODE);
        if (stores_shape(g, *ref))
            merge_shape_stores(g, *ref);
        if (g->has_foreign_doubles)
            canonicalize_nans(g, *ref);
        if (g->capabilities.safe_division)
            divide_as_integers(g, *ref);
        if (g->capabilities.safe_shifts)
            unmask_shift_count(g, *ref);
        else
            mask_shift_count(g, *ref);
    }
    VECTOR_FOR_EACH (ref, &order) {
        if (graph_op(g, *ref) == IR_CheckedNotMinusZero)
            expand_minus_zero_check(g, *ref);
    }
}
