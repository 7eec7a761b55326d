// graph.c: making, numbering and ordering nodes.
#include "jit/graph/graph.h"

#define X(name, inputs, result, properties) {#name, inputs, result, properties},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(X)};
#undef X

#define X(name, text) text,
const char *const exit_reason_text[EXIT_REASON_COUNT] = {EXIT_REASONS(X)};
#undef X

uint32_t memory_type_shift(MemoryType type) {
    switch (type) {
    case MEMORY_INT8:
    case MEMORY_UINT8: return 0;
    case MEMORY_INT16:
    case MEMORY_UINT16: return 1;
    case MEMORY_INT32:
    case MEMORY_FLOAT32: return 2;
    default: return 3;
    }
}

Representation memory_type_representation(MemoryType type) {
    switch (type) {
    case MEMORY_TAGGED: return REP_TAGGED;
    case MEMORY_WORD: return REP_WORD;
    case MEMORY_FLOAT32:
    case MEMORY_FLOAT64: return REP_FLOAT64;
    default: return REP_INT32;
    }
}

static const Type widest_type[] = {
    [REP_NONE] = TYPE_NONE,      [REP_TAGGED] = TYPE_ANY,      [REP_WORD] = TYPE_INTERNAL,
    [REP_INT32] = TYPE_INT32,    [REP_UINT32] = TYPE_UINT32,   [REP_BIT] = TYPE_BOOLEAN,
    [REP_FLOAT64] = TYPE_NUMBER, [REP_VECTOR] = TYPE_INTERNAL,
};

void graph_set_rep(Graph *g, Ref ref, Representation rep) {
    graph_node(g, ref)->rep = rep;
    graph_node(g, ref)->type = widest_type[rep];
}

// An input list with room for a power of two can grow in place until it is full.
static uint32_t room_for(IrOp op, uint32_t count) {
    bool grows = op == IR_End || op == IR_Merge || op == IR_Loop || op == IR_Phi;
    return !grows ? count : count <= 4 ? 4 : 2U << (31 - __builtin_clz(count - 1));
}

static uint32_t reserve_inputs(Graph *g, uint32_t room) {
    while (g->inputs.count + room > g->inputs.capacity)
        g->inputs.items = vector_grow(g->arena, g->inputs.items, &g->inputs.capacity, sizeof(Ref));
    g->inputs.count += room;
    return g->inputs.count - room;
}

Ref graph_add(Graph *g, IrOp op, uint64_t bits, uint32_t count, const Ref *inputs) {
    uint32_t first = reserve_inputs(g, room_for(op, count));
    for (uint32_t i = 0; i < count; i++)
        g->inputs.items[first + i] = inputs ? inputs[i] : NO_NODE;
    Representation rep = ir_op_info[op].result;
    VECTOR_PUSH(g->arena, &g->nodes,
                (Node){op, rep, widest_type[rep], false, 0, g->origin, count, first, {bits}});
    return g->nodes.count - 1;
}

Graph *graph_new(Arena *arena) {
    Graph *g = ARENA_NEW(arena, Graph);
    g->arena = arena;
    g->osr_offset = NOT_OSR;
    g->numbering_mask = 255;
    g->numbering = ARENA_ARRAY(arena, Numbered, g->numbering_mask + 1);
    g->inputs = (RefVector){ARENA_ARRAY(arena, Ref, 512), 0, 512};
    graph_add(g, IR_Unused, 0, 0, NULL); // takes the place of NO_NODE
    g->dead = graph_add(g, IR_Dead, 0, 0, NULL);
    g->start = graph_add(g, IR_Start, 0, 0, NULL);
    g->end = graph_add(g, IR_End, 0, 0, NULL);
    return g;
}

// An arena never frees what it outgrows, so the old inputs can be read while new ones are added.
Ref graph_clone(Graph *g, Ref ref) {
    Node node = *graph_node(g, ref);
    Ref clone =
        graph_add(g, node.op, node.bits, node.input_count, &g->inputs.items[node.first_input]);
    node.first_input = graph_node(g, clone)->first_input;
    *graph_node(g, clone) = node;
    return clone;
}

void graph_append_input(Graph *g, Ref ref, Ref input) {
    Node *node = graph_node(g, ref);
    if (node->input_count == room_for(node->op, node->input_count)) {
        uint32_t first = reserve_inputs(g, room_for(node->op, node->input_count + 1));
        memcpy(&g->inputs.items[first], &g->inputs.items[node->first_input],
               node->input_count * sizeof(Ref));
        node->first_input = first;
    }
    graph_set_input(g, ref, node->input_count++, input);
}

void graph_remove_input(Graph *g, Ref ref, uint32_t i) {
    Node *node = graph_node(g, ref);
    Ref *inputs = &g->inputs.items[node->first_input];
    memmove(&inputs[i], &inputs[i + 1], (--node->input_count - i) * sizeof(Ref));
}

void graph_replace(Graph *g, Ref ref, Ref replacement) {
    replacement = graph_resolve(g, replacement);
    ASSERT(ref != replacement);
    *graph_node(g, ref) =
        (Node){.op = IR_Forward, .index = replacement, .first_input = replacement};
}

void graph_unchain(Graph *g, Ref ref, Ref value) {
    Ref chain = graph_input(g, ref, 0);
    if (graph_node(g, ref)->is_relied_on)
        graph_rely_on(g, value);
    *graph_node(g, ref) = (Node){.op = IR_Forward, .index = value, .first_input = chain};
}

void graph_rely_on(Graph *g, Ref value) {
    RefVector pending = {0};
    for (Ref ref = graph_resolve(g, value); ref;
         ref = pending.count ? VECTOR_POP(&pending) : NO_NODE) {
        if (graph_node(g, ref)->is_relied_on)
            continue;
        graph_node(g, ref)->is_relied_on = true;
        for (uint32_t i = 0; !graph_has(g, ref, IS_CHAINED) && i < graph_input_count(g, ref); i++) {
            Ref input = graph_input(g, ref, i);
            if (graph_input_count(g, input) && !graph_node(g, input)->is_relied_on)
                VECTOR_PUSH(g->arena, &pending, input);
        }
    }
}

void graph_close_phi(Graph *g, Ref phi, Ref next) {
    graph_set_input(g, phi, 2, next);
    if (graph_node(g, phi)->is_relied_on)
        graph_rely_on(g, next);
}

void graph_insert_before(Graph *g, Ref ref, Ref inserted) {
    graph_set_input(g, inserted, 0, graph_input(g, ref, 0));
    graph_set_input(g, ref, 0, inserted);
}

Ref graph_follow_input(const Graph *g, Ref ref, uint32_t i) {
    Ref *input = &g->inputs.items[graph_node(g, ref)->first_input + i];
    bool on_chain = graph_input_kind(g, ref, i) == 'c';
    return *input = on_chain ? graph_resolve_chain(g, *input) : graph_resolve(g, *input);
}

static uint32_t hash_node(const Graph *g, Ref ref) {
    const Node *node = graph_node(g, ref);
    uint64_t hash = node->bits + node->op + ((uint64_t)node->rep << 8);
    for (uint32_t i = 0; i < node->input_count; i++)
        hash = hash * 0x9e3779b97f4a7c15 + graph_input(g, ref, i);
    hash ^= hash >> 32;
    return (uint32_t)(hash * 0x9e3779b97f4a7c15 >> 32);
}

static bool same_node(const Graph *g, Ref a, Ref b) {
    const Node *x = graph_node(g, a), *y = graph_node(g, b);
    if (x->op != y->op || x->rep != y->rep || x->bits != y->bits ||
        x->input_count != y->input_count)
        return false;
    for (uint32_t i = 0; i < x->input_count; i++)
        if (graph_input(g, a, i) != graph_input(g, b, i))
            return false;
    return true;
}

static void grow_numbering(Graph *g) {
    const Numbered *old = g->numbering;
    uint32_t old_size = g->numbering_mask + 1;
    g->numbering_mask = old_size * 4 - 1;
    g->numbering = ARENA_ARRAY(g->arena, Numbered, (size_t)old_size * 4);
    for (const Numbered *entry = old; entry < old + old_size; entry++) {
        uint32_t i = entry->hash & g->numbering_mask;
        while (entry->ref && g->numbering[i].ref)
            i = (i + 1) & g->numbering_mask;
        if (entry->ref)
            g->numbering[i] = *entry;
    }
}

// An entry whose inputs have since changed is merely in the wrong place.
Ref graph_number(Graph *g, Ref ref) {
    if (g->numbering_count * 2 > g->numbering_mask)
        grow_numbering(g);
    uint32_t hash = hash_node(g, ref), i = hash & g->numbering_mask;
    for (Numbered entry; (entry = g->numbering[i]).ref; i = (i + 1) & g->numbering_mask)
        if (entry.hash == hash && (entry.ref == ref || same_node(g, entry.ref, ref)))
            return entry.ref;
    g->numbering_count++;
    g->numbering[i] = (Numbered){ref, hash};
    return ref;
}

void graph_discard_if_last(Graph *g, Ref ref) {
    if (ref + 1 != g->nodes.count)
        return;
    const Node *node = &g->nodes.items[--g->nodes.count];
    if (node->first_input + node->input_count == g->inputs.count)
        g->inputs.count = node->first_input;
}

Ref graph_constant(Graph *g, Representation rep, uint64_t bits, Type type) {
    VECTOR_PUSH(g->arena, &g->nodes, (Node){IR_Constant, rep, type, .bits = bits});
    Ref ref = g->nodes.count - 1, found = graph_number(g, ref);
    g->nodes.count -= found != ref;
    return found;
}

Ref graph_int32(Graph *g, int32_t n) {
    return graph_constant(g, REP_INT32, (uint32_t)n, n < 0 ? TYPE_NEGATIVE_INT32 : TYPE_UINT31);
}
Ref graph_bit(Graph *g, bool bit) { return graph_constant(g, REP_BIT, bit, TYPE_BOOLEAN); }
Ref graph_word(Graph *g, uint64_t bits) { return graph_constant(g, REP_WORD, bits, TYPE_INTERNAL); }

Ref graph_float64(Graph *g, double number) {
    return graph_constant(g, REP_FLOAT64,
                          double_to_bits(isnan(number) ? as_double(VALUE_NAN) : number),
                          type_of_number(number));
}

Ref graph_immediate(Graph *g, Value value) {
    ASSERT(!is_cell(value) || is_hole(value));
    value = is_double(value) ? from_number(as_double(value)) : value;
    return graph_constant(g, REP_TAGGED, value, type_of_value(value));
}

bool graph_may_contain(const Graph *g, IrOp op) {
    VECTOR_FOR_EACH (node, &g->nodes)
        if (node->op == op)
            return true;
    return false;
}

bool graph_has_loops(const Graph *g) {
    for (uint32_t i = 0; i < graph_input_count(g, g->end); i++)
        if (graph_op(g, graph_input(g, g->end, i)) == IR_Loop)
            return true;
    return false;
}

typedef struct {
    Ref ref;
    uint32_t next_input;
} Visit;

// The first input from `*position` on that must come before the node. A Forward is never seen.
static ALWAYS_INLINE Ref next_unseen(const Graph *g, Ref ref, uint32_t *position, const bool *seen,
                                     RefVector *roots) {
    const Node *node = graph_node(g, ref);
    const Ref *inputs = &g->inputs.items[node->first_input];
    for (uint32_t i = *position; i < node->input_count; i++) {
        Ref input = inputs[i];
        if (seen[input] ||
            (graph_op(g, input) == IR_Forward && seen[input = graph_follow_input(g, ref, i)]))
            continue;
        if (graph_is_back_edge(g, ref, i)) {
            roots->items[roots->count++] = input;
            continue;
        }
        *position = i + 1;
        return input;
    }
    return NO_NODE;
}

// Depth first, with a stack of our own: a chain is as long as its function.
RefVector graph_order(Graph *g) {
    uint32_t size = g->nodes.count;
    RefVector order = {arena_reserve(g->arena, size * sizeof(Ref)), 0, size};
    if (g->scratch_size < size) {
        g->scratch_size = size + size / 2;
        g->scratch = arena_reserve(g->arena, g->scratch_size * (sizeof(Visit) + sizeof(Ref) + 1));
    }
    Visit *bottom = g->scratch, *top = bottom;
    RefVector roots = {(Ref *)(bottom + size)};
    bool *seen = memset(roots.items + size, 0, size);
    seen[NO_NODE] = true;
    roots.items[roots.count++] = g->end;
    while (roots.count) {
        Visit now = {VECTOR_POP(&roots)};
        if (seen[now.ref])
            continue;
        seen[now.ref] = true;
        for (;;) {
            Ref input = next_unseen(g, now.ref, &now.next_input, seen, &roots);
            if (input) {
                seen[input] = true;
                *top++ = now;
                now = (Visit){input};
                continue;
            }
            order.items[order.count++] = now.ref;
            if (top == bottom)
                break;
            now = *--top;
        }
    }
    return order;
}

static char kind_of(Representation rep) { return "xvwiibfy"[rep]; }

static char call_input_kind(const Node *call, uint32_t argument) {
    return (char)(argument < strlen(call->call->signature) ? call->call->signature[argument] : 'v');
}

char graph_input_kind(const Graph *g, Ref ref, uint32_t i) {
    const Node *node = graph_node(g, ref);
    const char *letter = ir_op_info[node->op].inputs;
    for (uint32_t n = 0; n < i && letter[1] != '*'; n++)
        letter++;
    if (*letter != 'x')
        return (char)(*letter | 0x20);
    switch (node->op) {
    case IR_Phi:
    case IR_Select: return kind_of(node->rep);
    case IR_Store: return kind_of(memory_type_representation(node->access.type));
    case IR_Call: return call_input_kind(node, i - 2);
    default: return 'x';
    }
}
