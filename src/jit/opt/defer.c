// defer.c: leave to the exits the work that only they need done early.
//
// In `Math.imul(x, y) + a[i]`, the bounds check's frame state holds the product. So the product has
// two users, and cannot become part of the addition. If the state says "x times y" instead, it can.
// In `(x + y + a[i]) | 0` the code adds modulo 2**32, and only the state holds the exact x + y. If
// it says "x plus y", nothing is converted to a double.
//
// Source: the "recover instructions" of SpiderMonkey's IonMonkey.
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

// Deferring an operation keeps its operands alive instead, so there is a limit.
enum { DEEPEST = 2, MOST_EXACT_OPERATIONS = 5 };

typedef struct {
    uint8_t user_count;  // of those that compute with it: 0, 1, or 2 for more
    uint8_t exact_count; // of the operations on doubles that it is made by, itself included
    Ref user;            // one of them
    Ref description;     // once it is known
} Usage;

typedef struct {
    Graph *g;
    Usage *usages; // by Ref
} Deferral;

// Not a checked int32 operation as well: the same node may stand for `x + y` and `(x + y) | 0`.
static bool is_exact(IrOp op) { return op == IR_F64Add || op == IR_F64Sub || op == IR_F64Mul; }

static bool is_left_to_exits(const Usage *usage) {
    return usage->exact_count && usage->exact_count <= MOST_EXACT_OPERATIONS && !usage->user_count;
}

static bool can_be_absorbed(const Graph *g, Ref ref, const Usage *usage) {
    IrOp user = usage->user_count ? graph_op(g, usage->user) : IR_Dead;
    if (usage->user_count > 1 || user == IR_Phi)
        return false;
    switch (graph_op(g, ref)) {
    case IR_I32Mul: return user == IR_I32Add || user == IR_I32Sub;
    case IR_I32And:
    case IR_I32Xor:
    case IR_I32Shl:
    case IR_I32Sar:
    case IR_I32Shr: return graph_is_constant(g, graph_input(g, ref, 1));
    default: return false;
    }
}

static Ref add_deferred(Graph *g, IrOp op, Representation rep, Ref left, Ref right) {
    Ref result = GRAPH_ADD(g, IR_Deferred, op, left, right);
    graph_node(g, result)->rep = rep;
    return result;
}

static Ref describe(Deferral *d, Ref value, int depth);

static Ref describe_operand(Deferral *d, Ref ref, uint32_t i) {
    Graph *g = d->g;
    Ref value = graph_input(g, ref, i);
    IrOp op = graph_op(g, value);
    if (ir_converts_integer(op))
        value =
            GRAPH_ADD(g, op == IR_U32ToF64 ? IR_AsUint32 : IR_AsInt32, 0, graph_input(g, value, 0));
    return describe(d, value, 0);
}

static Ref describe(Deferral *d, Ref value, int depth) {
    Graph *g = d->g;
    Ref source = graph_bits_of(g, value);
    Usage *usage = &d->usages[source];
    if (is_left_to_exits(usage)) {
        if (!usage->description)
            usage->description =
                add_deferred(g, graph_op(g, source), REP_FLOAT64, describe_operand(d, source, 0),
                             describe_operand(d, source, 1));
        return usage->description;
    }
    if (depth < DEEPEST && can_be_absorbed(g, source, usage))
        return add_deferred(g, graph_op(g, source), graph_rep(g, value),
                            describe(d, graph_input(g, source, 0), depth + 1),
                            graph_input(g, source, 1));
    return value;
}

// If the code only unboxes an int32 that it loads, a state need not keep the box.
static Ref without_box(const Deferral *d, Ref value) {
    const Usage *usage = &d->usages[value];
    bool is_only_unboxed = usage->user_count == 1 && graph_op(d->g, usage->user) == IR_WordToI32;
    return is_only_unboxed && graph_op(d->g, value) == IR_Load && graph_is(d->g, value, TYPE_INT32)
               ? usage->user
               : value;
}

static void note_uses(Deferral *d, Ref user) {
    const Graph *g = d->g;
    for (uint32_t i = graph_has(g, user, IS_CHAINED); i < graph_input_count(g, user); i++) {
        Usage *usage = &d->usages[graph_bits_of(g, graph_input(g, user, i))];
        usage->user_count += usage->user_count < 2;
        usage->user = user;
    }
}

// Going backward, a node's users are counted before it. A phi's are not, so those come first.
static void survey(Deferral *d, const RefVector *order) {
    const Graph *g = d->g;
    VECTOR_FOR_EACH (ref, order) {
        IrOp op = graph_op(g, *ref);
        if (op == IR_Phi)
            note_uses(d, *ref);
        else if (is_exact(op))
            d->usages[*ref].exact_count = MIN(1 + d->usages[graph_input(g, *ref, 0)].exact_count +
                                                  d->usages[graph_input(g, *ref, 1)].exact_count,
                                              MOST_EXACT_OPERATIONS + 1);
    }
    for (uint32_t i = order->count; i-- > 0;) {
        Ref ref = order->items[i];
        if (graph_op(g, ref) != IR_Phi && !graph_is_description(g, ref) &&
            graph_bits_of(g, ref) == ref && !is_left_to_exits(&d->usages[ref]) &&
            (!ir_converts_integer(graph_op(g, ref)) || d->usages[ref].user_count))
            note_uses(d, ref);
    }
}

void defer_to_exits(Graph *g) {
    RefVector order = graph_order(g);
    Deferral d = {g, ARENA_ARRAY(g->arena, Usage, g->nodes.count)};
    survey(&d, &order);
    VECTOR_FOR_EACH (ref, &order) {
        bool is_frame = graph_op(g, *ref) == IR_FrameState;
        for (uint32_t i = is_frame; graph_is_description(g, *ref) && i < graph_input_count(g, *ref);
             i++) {
            Ref value = graph_input(g, *ref, i);
            graph_set_input(g, *ref, i, describe(&d, is_frame ? without_box(&d, value) : value, 0));
        }
    }
}
