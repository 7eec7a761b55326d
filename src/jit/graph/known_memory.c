// known_memory.c: a short list of places and their values, and the rules of aliasing.
#include "jit/graph/known_memory.h"

#include "jit/graph/reduce.h"

enum { MOST_KNOWN = 96 }; // past this the oldest are forgotten, which keeps compilation linear

Place place_normalize(const Graph *g, Place place) {
    if (place.index && graph_is_constant(g, place.index) &&
        (uint32_t)graph_int32_of(g, place.index) < 1 << 24) {
        place.access.offset += graph_int32_of(g, place.index)
                               << memory_type_shift(place.access.type);
        place.index = NO_NODE;
    }
    if (graph_op(g, place.base) == IR_WordAdd &&
        graph_is_constant(g, graph_input(g, place.base, 1))) {
        place.access.offset += graph_int32_of(g, graph_input(g, place.base, 1));
        place.base = graph_input(g, place.base, 0);
    }
    return place;
}

Place place_of(const Graph *g, Ref load_or_store) {
    return (Place){graph_input(g, load_or_store, 1), graph_input(g, load_or_store, 2),
                   graph_node(g, load_or_store)->access};
}

static bool same_place(Place a, Place b) {
    return a.base == b.base && a.index == b.index && a.access.offset == b.access.offset &&
           a.access.alias == b.access.alias && a.access.type == b.access.type;
}

static bool predates_allocations(const Graph *g, Ref ref) {
    IrOp op = graph_op(g, ref);
    return op == IR_Constant || op == IR_Parameter || op == IR_OsrValue;
}

static bool are_distinct_cells(const Graph *g, Ref a, Ref b) {
    if (graph_op(g, a) == IR_Allocate)
        return graph_op(g, b) == IR_Allocate || predates_allocations(g, b);
    if (graph_op(g, b) == IR_Allocate)
        return predates_allocations(g, a);
    return graph_is_constant(g, a) && graph_is_constant(g, b) && graph_rep(g, a) == REP_TAGGED &&
           graph_rep(g, b) == REP_TAGGED;
}

static bool is_element(Access access) {
    return access.alias == ALIAS_ELEMENT || access.alias == ALIAS_DOUBLE_ELEMENT ||
           access.alias == ALIAS_TYPED_ELEMENT;
}

static bool may_overlap(const Graph *g, Place a, Place b) {
    if (a.access.alias != b.access.alias ||
        (a.base != b.base && are_distinct_cells(g, a.base, b.base)))
        return false;
    // Different pointers to elements may point into the same storage.
    if (a.index || b.index || (is_element(a.access) && a.base != b.base))
        return true;
    return a.access.offset < b.access.offset + (1 << memory_type_shift(b.access.type)) &&
           b.access.offset < a.access.offset + (1 << memory_type_shift(a.access.type));
}

static void own(Graph *g, KnownMemory *known, uint32_t extra) {
    if (known->capacity && known->count + extra <= known->capacity)
        return;
    known->capacity = (uint16_t)(known->count + MAX(extra * 12, 1));
    KnownValue *items = arena_reserve(g->arena, known->capacity * sizeof *items);
    if (known->count)
        memcpy(items, known->items, known->count * sizeof *items);
    known->items = items;
}

#define FORGET_IF(g, known, item, condition)                \
    do {                                                    \
        uint16_t kept_ = 0;                                 \
        for (uint16_t i_ = 0; i_ < (known)->count; i_++) {  \
            const KnownValue *(item) = &(known)->items[i_]; \
            if (condition)                                  \
                continue;                                   \
            if (kept_ != i_) {                              \
                own(g, known, 0);                           \
                (known)->items[kept_] = (known)->items[i_]; \
            }                                               \
            kept_++;                                        \
        }                                                   \
        (known)->count = kept_;                             \
    } while (0)

static void remember(Graph *g, KnownMemory *known, Place place, Ref value) {
    if (known->count == MOST_KNOWN) {
        known->items += MOST_KNOWN / 4;
        known->count -= MOST_KNOWN / 4;
        known->capacity = 0;
    }
    own(g, known, 1);
    known->items[known->count++] = (KnownValue){place, value};
}

Ref header_field(Graph *g, Ref allocate, Access access) {
    uint64_t header = graph_node(g, graph_input(g, allocate, 1))->bits >> access.offset * 8;
    return graph_int32(g, access.type == MEMORY_UINT8 ? (uint8_t)header : (int32_t)header);
}

Ref known_find(Graph *g, KnownMemory *known, Place place) {
    if (place.access.alias == ALIAS_KIND && graph_op(g, place.base) == IR_Allocate)
        return header_field(g, place.base, place.access);
    for (uint32_t i = known->count; i--;) {
        KnownValue item = known->items[i];
        if (!same_place(item.place, place))
            continue;
        // A property is constant only under one shape: under another, the same slot may have
        // changed.
        if (item.place.access.immutable && !place.access.immutable &&
            place.access.alias >= ALIAS_FIRST_PROPERTY)
            continue;
        if (place.access.immutable && !item.place.access.immutable) {
            own(g, known, 0);
            known->items[i].place.access.immutable = true;
        }
        return item.value;
    }
    return NO_NODE;
}

void known_forget_mutable(Graph *g, KnownMemory *known) {
    FORGET_IF(g, known, item, !item->place.access.immutable);
}

void known_forget_since(Graph *g, KnownMemory *known, Ref first) {
    FORGET_IF(g, known, item,
              MAX(item->place.base, item->place.index) >= first ||
                  (item->value >= first && !graph_is_constant(g, item->value)));
}

static bool is_storage(Access access) {
    return access.alias == ALIAS_SLOTS || access.alias == ALIAS_DATA ||
           access.alias == ALIAS_CAPACITY || access.alias == ALIAS_LENGTH ||
           access.alias == ALIAS_ELEMENTS_KIND || is_element(access);
}

void known_forget_effect(Graph *g, KnownMemory *known, Ref ref) {
    const Node *node = graph_node(g, ref);
    if (node->op == IR_Store && !node->access.initializes) {
        Place place = place_of(g, ref);
        FORGET_IF(g, known, item,
                  may_overlap(g, item->place, place) &&
                      (!item->place.access.immutable || item->place.base == place.base));
    } else if (node->op == IR_VectorStore) {
        FORGET_IF(g, known, item, is_element(item->place.access));
    } else if (node->op == IR_Call || node->op == IR_CallJs) {
        if (node->call->flags & CALL_REENTERS)
            known_forget_mutable(g, known);
        else if (node->call->flags & CALL_WRITES)
            FORGET_IF(g, known, item,
                      is_storage(item->place.access) && !item->place.access.immutable);
    }
}

bool may_look_like_hole(const Graph *g, Ref number) {
    switch (graph_op(g, number)) {
    case IR_Constant:
    case IR_I32ToF64:
    case IR_F64Add:
    case IR_F64Sub: return false;
    case IR_F64Mul:
    case IR_F64Div:
        if (graph_is_constant(g, graph_input(g, number, 1))) // or it may yet prove to be 1, and go
            return false;
        FALLTHROUGH;
    default: return g->has_foreign_doubles || !g->is_built;
    }
}

// A narrow store changes the value, unless it is one of the header's bytes.
static bool reads_back(const Graph *g, Place place, Ref value) {
    if (place.access.alias == ALIAS_DOUBLE_ELEMENT)
        return !may_look_like_hole(g, value);
    if (place.access.type == MEMORY_INT32)
        return graph_rep(g, value) == REP_INT32;
    return memory_type_shift(place.access.type) == 3 || place.access.alias == ALIAS_ELEMENTS_KIND;
}

static void remember_header(Graph *g, KnownMemory *known, Ref allocate, Access access) {
    remember(g, known, (Place){allocate, NO_NODE, access}, header_field(g, allocate, access));
}

void known_update(Graph *g, KnownMemory *known, Ref ref) {
    known_forget_effect(g, known, ref);
    IrOp op = graph_op(g, ref);
    if (op == IR_Load && graph_node(g, ref)->access.alias != ALIAS_VOLATILE) {
        remember(g, known, place_of(g, ref), ref);
    } else if (op == IR_Store && reads_back(g, place_of(g, ref), graph_input(g, ref, 3))) {
        remember(g, known, place_of(g, ref), graph_input(g, ref, 3));
    } else if (op == IR_Allocate && graph_is(g, ref, TYPE_OBJECT)) {
        remember_header(g, known, ref,
                        (Access){offsetof(Cell, shape), MEMORY_INT32, .alias = ALIAS_SHAPE});
        remember_header(
            g, known, ref,
            (Access){offsetof(Cell, elements), MEMORY_UINT8, .alias = ALIAS_ELEMENTS_KIND});
    }
}

void known_assume(Graph *g, KnownMemory *known, Ref condition) {
    if (graph_op(g, condition) != IR_I32Equal && graph_op(g, condition) != IR_WordEqual)
        return;
    Ref value = graph_input(g, condition, 0), constant = graph_input(g, condition, 1);
    if (graph_op(g, value) != IR_Load || !graph_is_constant(g, constant) ||
        graph_rep(g, value) != graph_rep(g, constant))
        return;
    for (uint32_t i = 0; i < known->count; i++) {
        if (known->items[i].value == value) {
            own(g, known, 0);
            known->items[i].value = constant;
        }
    }
}

// Both lists usually keep the order of a common ancestor, so the search starts where it left off.
static bool also_knows(const KnownMemory *known, const KnownValue *wanted, uint32_t *cursor) {
    for (uint32_t n = 0, i = *cursor; n < known->count; n++, i++) {
        i = i < known->count ? i : 0;
        const KnownValue *item = &known->items[i];
        if (item->value == wanted->value && same_place(item->place, wanted->place) &&
            item->place.access.immutable >= wanted->place.access.immutable) {
            *cursor = i + 1;
            return true;
        }
    }
    return false;
}

void known_intersect(Graph *g, KnownMemory *known, const KnownMemory *other) {
    if (known->items == other->items && known->count <= other->count)
        return;
    uint32_t cursor = 0;
    FORGET_IF(g, known, item, !also_knows(other, item, &cursor));
}
