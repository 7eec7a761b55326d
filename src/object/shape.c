// shape.c: shape ids, and the tree of shared shapes.
//
// A shape keeps its parent alive, and nothing but objects and caches keeps a child alive. A parent
// points at its first child. Its other children, and the roots, are in one table outside the heap,
// which each shape leaves as it dies.
#include "object/cell_methods.h"
#include "object/growth.h"
#include "object/own_shape.h"

struct ShapeTable {
    uint32_t id_count, id_capacity, ids_due;
    uint32_t *free_ids; // as long as `Runtime.shapes`
    uint32_t free_count;
    Shape **transitions; // open addressing
    uint32_t transition_count, transition_capacity, transitions_due;
};
typedef struct ShapeTable ShapeTable;

enum {
    INITIAL_CAPACITY = 256,
    MAX_COMPUTED_FIELDS = 64,
    MAX_UNTRODDEN_FIELDS = 16,
    SIZING_SLACK = 8, // inline slots beyond those expected, until the tree is trimmed
};

void shape_table_create(Runtime *runtime) {
    Memory *memory = &runtime->memory;
    ShapeTable *table = runtime->shape_table = memory_allocate(memory, sizeof(ShapeTable));
    table->id_count = SHAPE_ID_FIRST_OBJECT;
    table->transitions = memory_allocate(memory, INITIAL_CAPACITY * sizeof(Shape *));
    table->transition_capacity = INITIAL_CAPACITY;
    runtime->shapes = memory_allocate(memory, INITIAL_CAPACITY * (sizeof(Shape *) + 4));
    table->free_ids = (uint32_t *)(runtime->shapes + INITIAL_CAPACITY);
    table->id_capacity = INITIAL_CAPACITY;
    table->ids_due = INITIAL_CAPACITY / 8 * 7;
    table->transitions_due = INITIAL_CAPACITY / 2;
}

void shape_table_destroy(Runtime *runtime) {
    ShapeTable *table = runtime->shape_table;
    if (!table)
        return;
    Memory *memory = &runtime->memory;
    memory_free(memory, runtime->shapes, table->id_capacity * (sizeof(Shape *) + 4));
    memory_free(memory, table->transitions, table->transition_capacity * sizeof(Shape *));
    memory_free(memory, table, sizeof(ShapeTable));
}

// Ids.

// The free ids share a block with `shapes`. There are none when it grows.
static void grow_ids(Runtime *runtime) {
    ShapeTable *table = runtime->shape_table;
    size_t size = table->id_capacity * (sizeof(Shape *) + 4);
    runtime->shapes = memory_resize(&runtime->memory, runtime->shapes, size, 2 * size);
    table->id_capacity *= 2;
    table->ids_due = table->id_capacity / 8 * 7;
    table->free_ids = (uint32_t *)(runtime->shapes + table->id_capacity);
}

Shape *shape_allocate(Context *cx, CellKind kind, Object *prototype, uint32_t inline_capacity) {
    Runtime *runtime = cx->runtime;
    ShapeTable *table = runtime->shape_table;
    if (!table->free_count && is_due_to_grow(table->id_count, &table->ids_due, table->id_capacity))
        grow_ids(runtime);
    Shape *shape = heap_allocate(&runtime->heap, KIND_SHAPE, sizeof(Shape));
    heap_needs_finalizer(&runtime->heap, &shape->cell);
    shape->id = table->free_count ? table->free_ids[--table->free_count] : table->id_count++;
    shape->object_kind = kind;
    shape->inline_capacity = inline_capacity;
    shape->prototype = prototype;
    runtime->shapes[shape->id] = shape;
    return shape;
}

// Transitions.

// What tells one shared shape from another: its parent and field, or a root's prototype and layout.
typedef struct {
    const void *origin;
    uint64_t step;
} Edge;

static Edge field_edge(const Shape *parent, Key key, uint8_t attributes) {
    return (Edge){parent, key | (uint64_t)attributes << 56};
}
static Edge root_edge(const Object *prototype, CellKind kind, uint32_t inline_capacity) {
    return (Edge){prototype, inline_capacity << 8 | kind};
}
static Edge edge_to(const Shape *shape) {
    return shape->parent ? field_edge(shape->parent, shape->added.key, shape->added.attributes)
                         : root_edge(shape->prototype, shape->object_kind, shape->inline_capacity);
}
static uint32_t edge_hash(Edge edge) {
    return address_hash((uintptr_t)edge.origin * 31 + edge.step);
}

// The entry that holds the edge's shape, or the empty one where it belongs.
static Shape **probe(const ShapeTable *table, Edge edge) {
    uint32_t mask = table->transition_capacity - 1;
    for (uint32_t i = edge_hash(edge) & mask;; i = (i + 1) & mask) {
        if (!table->transitions[i])
            return &table->transitions[i];
        Edge other = edge_to(table->transitions[i]);
        if (other.origin == edge.origin && other.step == edge.step)
            return &table->transitions[i];
    }
}

static void grow_transitions(Runtime *runtime) {
    ShapeTable *table = runtime->shape_table;
    Shape **old = table->transitions;
    size_t old_capacity = table->transition_capacity;
    table->transitions = memory_allocate(&runtime->memory, 2 * old_capacity * sizeof(Shape *));
    table->transition_capacity *= 2;
    table->transitions_due = table->transition_capacity / 2;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *probe(table, edge_to(old[i])) = old[i];
    memory_free(&runtime->memory, old, old_capacity * sizeof(Shape *));
}

static void list_transition(Runtime *runtime, Shape *shape) {
    ShapeTable *table = runtime->shape_table;
    if (is_due_to_grow(table->transition_count, &table->transitions_due,
                       table->transition_capacity / 4 * 3))
        grow_transitions(runtime);
    *probe(table, edge_to(shape)) = shape;
    table->transition_count++;
    shape->cell.flags |= SHAPE_LISTED;
}

// Later entries of the cluster move back into the gap, so the table needs no tombstones.
static void unlist_transition(ShapeTable *table, const Shape *shape) {
    uint32_t mask = table->transition_capacity - 1;
    uint32_t gap = probe(table, edge_to(shape)) - table->transitions;
    ASSERT(table->transitions[gap] == shape);
    for (uint32_t i = (gap + 1) & mask; table->transitions[i]; i = (i + 1) & mask) {
        uint32_t home = edge_hash(edge_to(table->transitions[i]));
        if (((i - home) & mask) >= ((i - gap) & mask)) {
            table->transitions[gap] = table->transitions[i];
            gap = i;
        }
    }
    table->transitions[gap] = NULL;
    table->transition_count--;
}

Shape *shape_root(Context *cx, CellKind kind, Object *prototype, uint32_t inline_capacity) {
    inline_capacity = align_up(inline_capacity, 2);
    ASSERT(inline_capacity <= (kind == KIND_OBJECT ? MAX_INLINE_CAPACITY : 0));
    Shape *root = *probe(cx->runtime->shape_table, root_edge(prototype, kind, inline_capacity));
    if (root)
        return root;
    if (prototype && !(prototype->cell.flags & OBJECT_PROTOTYPE)) {
        // That may materialize a function, which asks for roots in its turn.
        object_make_prototype(cx, prototype);
        return shape_root(cx, kind, prototype, inline_capacity);
    }
    root = shape_allocate(cx, kind, prototype, inline_capacity);
    root->cell.flags = kind > KIND_CALLABLE_PROXY ? SHAPE_LAZY : 0;
    list_transition(cx->runtime, root);
    return root;
}

static ObjectNotes *prototype_notes(Context *cx, const Shape *shape) {
    return object_shape(cx, shape->prototype)->table->notes;
}

// A child with the hole for its key adds no field, and forbids extensions.
static NEVER_INLINE Shape *add_child(Context *cx, Shape *parent, Key key, uint8_t attributes) {
    shape_mark_unstable(cx, parent);
    Shape *child =
        shape_allocate(cx, parent->object_kind, parent->prototype, parent->inline_capacity);
    child->cell.flags = (parent->cell.flags & (SHAPE_NOT_EXTENSIBLE | SHAPE_SIZING)) |
                        (key ? 0 : SHAPE_NOT_EXTENSIBLE);
    if (key != ATOM(cx, length)) // which is the first that materializing adds
        child->cell.flags |= parent->cell.flags & SHAPE_LAZY;
    child->parent = parent;
    child->slot_count = parent->slot_count + (key != VALUE_HOLE);
    child->added = (Field){
        .key = key, .owner = &child->cell, .slot = parent->slot_count, .attributes = attributes};
    // Before it can be found: if this unwinds, the child will not be trimmed with its parent.
    if (child->cell.flags & SHAPE_SIZING) {
        ObjectNotes *notes = prototype_notes(cx, child);
        value_list_push(cx, notes, &notes->sizing, from_cell(child));
    }
    if (parent->first_child)
        list_transition(cx->runtime, child);
    else
        parent->first_child = child;
    return child;
}

static Shape *follow(Context *cx, Shape *shape, Key key, uint8_t attributes, uint32_t limit) {
    ASSERT(!shape_is_own(shape));
    Shape *child = shape->first_child;
    if (child && child->added.key == key && child->added.attributes == attributes)
        return child;
    child = *probe(cx->runtime->shape_table, field_edge(shape, key, attributes));
    if (child)
        return child;
    return shape->slot_count < limit ? add_child(cx, shape, key, attributes) : NULL;
}

// A constructor is one of a kind, and the compiler wants its `prototype` for a constant. A shared
// hint would be spoilt by the first function to have that property assigned.
static bool wants_own_shape(Context *cx, const Shape *shape, Key key) {
    return shape->object_kind == KIND_GLOBAL ||
           (shape->object_kind >= KIND_FIRST_CALLABLE && key == ATOM(cx, prototype));
}

Shape *shape_add_field(Context *cx, Shape *shape, Key key, uint8_t attributes) {
    if (wants_own_shape(cx, shape, key))
        return NULL;
    return follow(cx, shape, key, attributes, MAX_SHARED_FIELDS);
}

Shape *shape_add_computed_field(Context *cx, Shape *shape, Key key, uint8_t attributes) {
    if (wants_own_shape(cx, shape, key))
        return NULL;
    return follow(cx, shape, key, attributes, MAX_COMPUTED_FIELDS);
}

// Records repeat their keys, and tables seldom do. So the first object to go far down a new path is
// turned away, and the next one that gets there may go as far again.
bool shape_suspects_table(Context *cx, Shape *shape, Key key) {
    bool is_far =
        shape->slot_count >= MAX_COMPUTED_FIELDS ||
        (shape->untrodden >= MAX_UNTRODDEN_FIELDS && 2 * shape->untrodden >= shape->slot_count);
    if (!is_far || shape_is_own(shape) || follow(cx, shape, key, PROPERTY_DEFAULT, 0) ||
        shape_peek(cx, shape, key))
        return false;
    shape->untrodden = 0;
    return true;
}

Shape *shape_without_extensions(Context *cx, Shape *shape) {
    return shape_is_extensible(shape) ? follow(cx, shape, VALUE_HOLE, 0, UINT32_MAX) : shape;
}

// Sizing.

Shape *shape_for_instances(Context *cx, Object *prototype, uint32_t expected) {
    if (!prototype)
        return shape_root(cx, KIND_OBJECT, NULL, MIN(expected + 4, MAX_INLINE_CAPACITY));
    object_make_prototype(cx, prototype);
    ObjectNotes *notes = object_notes(cx, prototype);
    // `Object.create(Base.prototype)` often comes before the first `new Base`, which knows better.
    if (notes->instances && expected <= (uint32_t)as_int32(notes->expected))
        return notes->instances;
    if (notes->instances)
        shape_finish_sizing(cx, notes->instances);
    uint32_t capacity = MIN(align_up(expected + SIZING_SLACK, 2), MAX_INLINE_CAPACITY);
    Shape *root = shape_allocate(cx, KIND_OBJECT, prototype, capacity);
    root->cell.flags = SHAPE_SIZING;
    value_list_push(cx, notes, &notes->sizing, from_cell(root));
    notes->expected = from_int32(expected);
    notes->created = from_int32(0);
    WRITE(cx, notes, notes->instances, root);
    return root;
}

void shape_finish_sizing(Context *cx, Shape *any_in_tree) {
    if (!(any_in_tree->cell.flags & SHAPE_SIZING))
        return;
    ObjectNotes *notes = prototype_notes(cx, any_in_tree);
    Shape **tree = (Shape **)value_list_items(&notes->sizing);
    uint32_t count = value_list_count(&notes->sizing), used = 0;
    for (uint32_t i = 0; i < count; i++)
        used = MAX(used, tree[i]->slot_count);
    for (uint32_t i = 0; i < count; i++) {
        tree[i]->inline_capacity = MIN(tree[i]->inline_capacity, align_up(used, 2));
        tree[i]->cell.flags &= ~SHAPE_SIZING;
    }
    notes->sizing = (ValueList){0};
}

// Finding a field.
//
// An index is a hash set of the shapes along one chain, after a first item that counts them. The
// shapes of that chain all use it: each ignores the fields beyond its own. It is built once walking
// the chain has cost as much, so neither time nor memory is quadratic.

static Shape **index_probe(Values *index, Key key) {
    Shape **entries = (Shape **)&index->items[1];
    uint32_t mask = index->cell.count - 2;
    uint32_t i = address_hash(key) & mask;
    while (entries[i] && entries[i]->added.key != key)
        i = (i + 1) & mask;
    return &entries[i];
}

static NEVER_INLINE void build_index(Context *cx, Shape *shape) {
    Shape *base = shape;
    while (base && !base->index)
        base = base->parent;
    Values *index = base ? base->index : NULL;
    if (!index || index->items[0] != from_int32(base->slot_count) ||
        2 * shape->slot_count >= index->cell.count) {
        index = values_new(cx, 1 + (4U << (31 - __builtin_clz(shape->slot_count))));
        base = NULL;
    }
    for (Shape *s = shape; s != base; s = s->parent) {
        if (s->added.key)
            *index_probe(index, s->added.key) = s;
        if (!s->index)
            WRITE(cx, s, s->index, index);
    }
    index->items[0] = from_int32(shape->slot_count);
    heap_barrier_all(heap_of(cx), index);
}

static Field *find_shared(Context *cx, Shape *shape, Key key) {
    Shape *s = shape;
    while (s->slot_count && !s->index && s->added.key != key)
        s = s->parent;
    uint32_t steps = shape->slot_count - s->slot_count;
    if (steps > 2 && (shape->steps_walked += steps) > 8 * shape->slot_count + 64)
        build_index(cx, shape);
    if (s->added.key == key)
        return &s->added;
    if (!s->slot_count)
        return NULL;
    Shape *adder = *index_probe(s->index, key);
    return adder && adder->slot_count <= s->slot_count ? &adder->added : NULL;
}

Field *shape_peek(Context *cx, Shape *shape, Key key) {
    return shape_is_own(shape) ? own_shape_find(shape, key) : find_shared(cx, shape, key);
}

Field *shape_find(Context *cx, Shape *shape, Key key) {
    if (!shape_is_own(shape))
        return find_shared(cx, shape, key);
    Field *field = own_shape_find(shape, key);
    if (field && unlikely(field->attributes & FIELD_DEFERRED))
        own_shape_resolve(cx, shape, field);
    return field;
}

void field_list_init(FieldList *list, Shape *shape) {
    list->shape = shape;
    if (!shape_is_own(shape))
        for (Shape *s = shape; s->slot_count; s = s->parent)
            if (s->added.key)
                list->shared[s->added.slot] = &s->added;
}

// Stability.

void shape_mark_unstable(Context *cx, Shape *shape) {
    shape->cell.flags |= SHAPE_UNSTABLE;
    watchpoint_fire(cx, shape->stability);
    shape->stability = NULL;
}

void shape_abandon(Context *cx, Shape *shape) {
    shape_mark_unstable(cx, shape);
    for (Shape *s = shape; s->slot_count; s = s->parent)
        hint_forget_constancy(cx, &s->added.hint);
}

Watchpoint *shape_watch_stability(Context *cx, Shape *shape) {
    if (shape->cell.flags & SHAPE_UNSTABLE || !shape_observe(shape))
        return NULL;
    if (!shape->stability)
        WRITE(cx, shape, shape->stability, watchpoint_new(cx));
    return shape->stability;
}

// The collector.

void shape_trace(Tracer *tracer, Cell *cell) {
    Shape *shape = (Shape *)cell;
    trace_cell(tracer, shape->prototype);
    trace_cell(tracer, shape->parent);
    trace_value(tracer, shape->added.key);
    trace_cell(tracer, shape->added.hint.watchpoint);
    trace_cell(tracer, shape->stability);
    trace_cell(tracer, shape->table);
    trace_cell(tracer, shape->enumeration);
}

void shape_finalize(Runtime *runtime, Cell *cell) {
    Shape *shape = (Shape *)cell;
    ShapeTable *table = runtime->shape_table;
    if (shape->cell.flags & SHAPE_LISTED)
        unlist_transition(table, shape);
    else if (shape->parent && shape->parent->first_child == shape)
        shape->parent->first_child = NULL;
    if (shape->id == SHAPE_ID_NONE)
        return;
    runtime->shapes[shape->id] = NULL;
    table->free_ids[table->free_count++] = shape->id;
}
