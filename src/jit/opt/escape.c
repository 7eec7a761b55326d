// escape.c: never allocate a cell that only this code can see.
//
// A cell escapes if anything uses it but its own loads and stores, frame states, and stores into
// cells that do not escape. The fields of the others become values: a walk in block order tracks
// them, makes phis where paths differ, and gives each frame state a VirtualObject, from which the
// deoptimizer rebuilds the cell. The walk is first made without changing anything, since a cell
// that a phi or a load would yield has to escape after all.
#include "jit/graph/cfg.h"
#include "jit/graph/known_memory.h"
#include "jit/graph/reduce.h"
#include "jit/opt/passes.h"

enum { MOST_FIELDS = 1024, MIXED = UINT32_MAX }; // MIXED stands for a phi in a trial walk

typedef struct {
    Access access;
    uint32_t variable;
} TrackedField;

typedef struct {
    Ref ref;
    bool escapes;
    VECTOR(TrackedField) fields;
    RefVector contents;    // the cells stored in it
    uint32_t described_in; // the last exit that has its VirtualObject
} Candidate;

typedef struct {
    Ref phi;
    uint32_t variable;
} LoopPhi;

typedef struct {
    Graph *g;
    Cfg *cfg;
    uint32_t size; // the nodes that there were at first
    Candidate **candidate_of;
    VECTOR(Candidate *) candidates;
    VECTOR(Access) variables;
    bool *holds_candidate; // by state or VirtualObject
    Ref **values;          // by block, then variable; NO_NODE before the cell exists
    bool *owns_values;
    RefVector *loop_stores; // by header
    VECTOR(LoopPhi) loop_phis;
    uint32_t exit_count;
    bool is_trial, found_escape;
} Escape;

// The cell that a pointer is to or into, if it may yet be removed.
static Candidate *candidate(const Escape *e, Ref ref) {
    if (ref < e->size && graph_op(e->g, ref) == IR_WordAdd)
        ref = graph_input(e->g, ref, 0);
    Candidate *c = ref < e->size ? e->candidate_of[ref] : NULL;
    return c && !c->escapes ? c : NULL;
}

static void let_escape(Escape *e, Ref ref) {
    RefVector pending = {0};
    for (Candidate *c = candidate(e, ref); c || pending.count;
         c = pending.count ? candidate(e, VECTOR_POP(&pending)) : NULL) {
        if (!c)
            continue;
        c->escapes = e->found_escape = true;
        VECTOR_FOR_EACH (content, &c->contents)
            VECTOR_PUSH(e->g->arena, &pending, *content);
    }
}

static const TrackedField *field_at(const Candidate *c, int32_t offset) {
    VECTOR_FOR_EACH (field, &c->fields) {
        if (field->access.offset == offset)
            return field;
    }
    return NULL;
}

static void note_access(Escape *e, Ref ref) {
    Graph *g = e->g;
    Place place = place_of(g, ref);
    Candidate *c = candidate(e, place.base);
    if (!c)
        return;
    const TrackedField *field = field_at(c, place.access.offset);
    bool is_inside =
        place.access.offset >= 0 && (uint32_t)place.access.offset < graph_node(g, c->ref)->index;
    if (place.index || place.base != c->ref || !is_inside ||
        (field && field->access.type != place.access.type))
        let_escape(e, c->ref);
    else if (!field)
        VECTOR_PUSH(g->arena, &c->fields, (TrackedField){place.access});
}

static void escape_with(Escape *e, Ref holder, Ref content) {
    if (candidate(e, holder))
        VECTOR_PUSH(e->g->arena, &candidate(e, holder)->contents, content);
    else
        let_escape(e, content);
}

static void note_uses(Escape *e, Ref ref) {
    Graph *g = e->g;
    IrOp op = graph_op(g, ref);
    if (op == IR_KeepAlive || op == IR_WordAdd || graph_has(g, ref, IS_HEAD))
        return;
    if (op == IR_Load || op == IR_Store)
        note_access(e, ref);
    // Storage that is really allocated needs its owner, whose barrier it shares.
    if (op == IR_Store || op == IR_WriteBarrier)
        escape_with(e, graph_input(g, ref, 1), graph_input(g, ref, op == IR_Store ? 3 : 4));
    if (op == IR_Load || op == IR_Store || op == IR_WriteBarrier)
        return;
    for (uint32_t i = graph_has(g, ref, IS_CHAINED); i < graph_input_count(g, ref); i++) {
        Ref input = graph_input(g, ref, i);
        if (op == IR_FrameState || op == IR_VirtualObject)
            e->holds_candidate[ref] |= e->holds_candidate[input] || candidate(e, input);
        else
            let_escape(e, input);
    }
}

static bool find_candidates(Escape *e) {
    Graph *g = e->g;
    VECTOR_FOR_EACH (ref, &e->cfg->order) {
        if (graph_op(g, *ref) == IR_Allocate) {
            Candidate *c = e->candidate_of[*ref] = ARENA_NEW(g->arena, Candidate);
            c->ref = *ref;
            VECTOR_PUSH(g->arena, &e->candidates, c);
        }
    }
    VECTOR_FOR_EACH (ref, &e->cfg->order)
        note_uses(e, *ref);
    VECTOR_FOR_EACH (c, &e->candidates) {
        if (!(*c)->escapes && e->variables.count + (*c)->fields.count > MOST_FIELDS)
            let_escape(e, (*c)->ref);
        VECTOR_FOR_EACH (field, &(*c)->fields) {
            field->variable = e->variables.count;
            if (!(*c)->escapes)
                VECTOR_PUSH(g->arena, &e->variables, field->access);
        }
    }
    VECTOR_FOR_EACH (c, &e->candidates) {
        if (!(*c)->escapes)
            return true;
    }
    return false;
}

static void set_value(Escape *e, const Block *block, uint32_t variable, Ref value) {
    if (!e->owns_values[block->index]) {
        size_t size = e->variables.count * sizeof(Ref);
        e->values[block->index] =
            memcpy(arena_reserve(e->g->arena, size), e->values[block->index], size);
        e->owns_values[block->index] = true;
    }
    e->values[block->index][variable] = value;
}

static Ref initial_value(Graph *g, Ref allocate, Access access) {
    if (access.offset < (int32_t)sizeof(Cell))
        return header_field(g, allocate, access);
    Representation rep = memory_type_representation(access.type);
    return rep == REP_TAGGED ? graph_immediate(g, VALUE_HOLE)
           : rep == REP_WORD ? graph_word(g, 0)
                             : graph_convert(g, graph_int32(g, 0), rep);
}

static Ref new_phi(Escape *e, const Block *block, uint32_t variable) {
    Graph *g = e->g;
    Ref phi = e->is_trial ? MIXED : graph_add(g, IR_Phi, 0, 1 + block->predecessors.count, NULL);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        if (graph_is_back_edge(g, block->chain.items[0], i))
            continue;
        Ref value = e->values[block->predecessors.items[i]->index][variable];
        if (e->is_trial)
            let_escape(e, value);
        else
            graph_set_input(g, phi, 1 + i, value);
    }
    if (!e->is_trial) {
        graph_set_input(g, phi, 0, block->chain.items[0]);
        graph_set_rep(g, phi, memory_type_representation(e->variables.items[variable].type));
    }
    return phi;
}

static void enter_merge(Escape *e, const Block *block) {
    for (uint32_t variable = 0; variable < e->variables.count; variable++) {
        Ref first = e->values[block->index][variable];
        bool exists = true, differs = false;
        VECTOR_FOR_EACH (from, &block->predecessors) {
            exists &= e->values[(*from)->index][variable] != NO_NODE;
            differs |= e->values[(*from)->index][variable] != first;
        }
        if (differs)
            set_value(e, block, variable, exists ? new_phi(e, block, variable) : NO_NODE);
    }
}

// Only the fields of cells made before the loop, and stored to in it, vary around it.
static void enter_loop(Escape *e, const Block *block) {
    Graph *g = e->g;
    const Ref *before = e->values[block->index];
    VECTOR_FOR_EACH (store, &e->loop_stores[block->index]) {
        Candidate *c = candidate(e, graph_input(g, *store, 1));
        uint32_t variable = c ? field_at(c, graph_node(g, *store)->access.offset)->variable : 0;
        if (!c || !before[variable])
            continue;
        if (e->is_trial)
            let_escape(e, graph_input(g, *store, 3));
        if (e->values[block->index][variable] != before[variable])
            continue;
        Ref phi = new_phi(e, block, variable);
        set_value(e, block, variable, phi);
        if (!e->is_trial)
            VECTOR_PUSH(g->arena, &e->loop_phis, (LoopPhi){phi, variable});
    }
}

static Ref describe(Escape *e, const Block *block, Ref ref);

static Ref describe_cell(Escape *e, const Block *block, Candidate *c) {
    Graph *g = e->g;
    if (c->described_in == e->exit_count)
        return graph_add(g, IR_VirtualAlias, c->ref, 0, NULL);
    c->described_in = e->exit_count;
    VirtualField *fields = ARENA_ARRAY(g->arena, VirtualField, c->fields.count);
    Ref *inputs = ARENA_ARRAY(g->arena, Ref, c->fields.count);
    uint32_t count = 0;
    VECTOR_FOR_EACH (field, &c->fields) {
        Ref value = graph_resolve(g, e->values[block->index][field->variable]);
        if (value == initial_value(g, c->ref, field->access))
            continue;
        bool is_interior = candidate(e, value) && graph_op(g, value) == IR_WordAdd;
        uint8_t addend = is_interior ? (uint8_t)graph_int32_of(g, graph_input(g, value, 1)) : 0;
        fields[count] = (VirtualField){(uint16_t)field->access.offset, field->access.type, addend};
        inputs[count++] = describe(e, block, value);
    }
    VirtualLayout *layout = ARENA_NEW(g->arena, VirtualLayout);
    *layout = (VirtualLayout){c->ref, graph_node(g, c->ref)->index,
                              graph_node(g, graph_input(g, c->ref, 1))->bits, fields};
    return graph_add(g, IR_VirtualObject, (uintptr_t)layout, count, inputs);
}

// What a frame state should have in place of `ref` here.
static Ref describe(Escape *e, const Block *block, Ref ref) {
    Graph *g = e->g;
    Candidate *c = candidate(e, ref);
    if (c)
        return describe_cell(e, block, c);
    if (ref >= e->size || !e->holds_candidate[ref])
        return ref;
    Ref copy = graph_clone(g, ref);
    for (uint32_t i = 0; i < graph_input_count(g, ref); i++)
        graph_set_input(g, copy, i, describe(e, block, graph_input(g, ref, i)));
    return copy;
}

// As a real store does, this makes a NaN canonical. It cannot wait, since a phi of the field may
// also bring a hole, which is a constant.
static Ref as_stored(Escape *e, Ref store) {
    Graph *g = e->g;
    Ref value = graph_input(g, store, 3);
    bool is_foreign = g->has_foreign_doubles && !graph_is_constant(g, value) &&
                      graph_node(g, store)->access.type == MEMORY_FLOAT64;
    return is_foreign && !e->is_trial ? graph_pure(g, IR_F64Canonical, value, NO_NODE) : value;
}

static Ref as_loaded(const Graph *g, Ref value) {
    bool needs_no_care =
        graph_op(g, value) == IR_F64Canonical && !may_look_like_hole(g, graph_input(g, value, 0));
    return needs_no_care ? graph_input(g, value, 0) : value;
}

static void visit(Escape *e, const Block *block, Ref ref) {
    Graph *g = e->g;
    IrOp op = graph_op(g, ref);
    if (op == IR_Allocate && candidate(e, ref)) {
        VECTOR_FOR_EACH (field, &candidate(e, ref)->fields)
            set_value(e, block, field->variable, initial_value(g, ref, field->access));
    } else if ((op == IR_Load || op == IR_Store) && candidate(e, graph_input(g, ref, 1))) {
        uint32_t variable =
            field_at(candidate(e, graph_input(g, ref, 1)), graph_node(g, ref)->access.offset)
                ->variable;
        Ref value = e->values[block->index][variable];
        if (op == IR_Store)
            set_value(e, block, variable, as_stored(e, ref));
        else if (e->is_trial)
            let_escape(e, value);
        else
            graph_unchain(g, ref, as_loaded(g, value));
    } else if (!e->is_trial && graph_input_count(g, ref) > 1 &&
               graph_input_kind(g, ref, 1) == 's') {
        e->exit_count++;
        graph_set_input(g, ref, 1, describe(e, block, graph_input(g, ref, 1)));
    }
}

static void walk(Escape *e) {
    VECTOR_FOR_EACH (item, &e->cfg->blocks) {
        const Block *block = *item;
        IrOp head = graph_op(e->g, block->chain.items[0]);
        e->owns_values[block->index] = false;
        e->values[block->index] = head == IR_Start
                                      ? ARENA_ARRAY(e->g->arena, Ref, e->variables.count)
                                      : e->values[block->predecessors.items[0]->index];
        if (head == IR_Merge)
            enter_merge(e, block);
        else if (head == IR_Loop)
            enter_loop(e, block);
        VECTOR_FOR_EACH (ref, &block->chain)
            visit(e, block, *ref);
    }
}

static bool concerns_removed_cell(const Escape *e, Ref ref) {
    IrOp op = graph_op(e->g, ref);
    return (op == IR_Store || op == IR_WriteBarrier || op == IR_KeepAlive) &&
           candidate(e, graph_input(e->g, ref, 1));
}

void remove_allocations(Graph *g) {
    if (!g->allocates)
        return;
    Escape e = {g, cfg_build(g), g->nodes.count,
                ARENA_ARRAY(g->arena, Candidate *, g->nodes.count)};
    e.holds_candidate = ARENA_ARRAY(g->arena, bool, e.size);
    if (!find_candidates(&e))
        return;
    e.values = ARENA_ARRAY(g->arena, Ref *, e.cfg->blocks.count);
    e.owns_values = ARENA_ARRAY(g->arena, bool, e.cfg->blocks.count);
    e.loop_stores = ARENA_ARRAY(g->arena, RefVector, e.cfg->blocks.count);
    VECTOR_FOR_EACH (ref, &e.cfg->order) {
        if (graph_op(g, *ref) == IR_Store && concerns_removed_cell(&e, *ref))
            for (const CfgLoop *loop = e.cfg->block_of[*ref]->loop; loop; loop = loop->parent)
                VECTOR_PUSH(g->arena, &e.loop_stores[loop->header->index], *ref);
    }
    for (e.is_trial = e.found_escape = true; e.found_escape;) {
        e.found_escape = false;
        walk(&e);
    }
    e.is_trial = false;
    walk(&e);

    VECTOR_FOR_EACH (item, &e.loop_phis) {
        const Block *header = e.cfg->block_of[graph_input(g, item->phi, 0)];
        graph_close_phi(g, item->phi,
                        e.values[header->predecessors.items[1]->index][item->variable]);
    }
    VECTOR_FOR_EACH (ref, &e.cfg->order) {
        if (concerns_removed_cell(&e, *ref))
            graph_unchain(g, *ref, NO_NODE);
    }
    VECTOR_FOR_EACH (c, &e.candidates) {
        if (!(*c)->escapes)
            graph_unchain(g, (*c)->ref, g->dead);
    }
    if (graph_has_loops(g)) // for the sake of their phis
        eliminate_redundancy(g);
}
