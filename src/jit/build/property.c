// property.c: named properties, by the shapes that a cache has met or that the graph knows.
#include "jit/build/builder.h"

typedef AccessPlan (*Planner)(Context *cx, uint32_t shape_id, Key key);

typedef struct {
    uint32_t count;
    uint32_t shapes[MAX_CACHED_SHAPES];
    AccessPlan plans[MAX_CACHED_SHAPES];
} Cases;

static Shape *shape_of(const Builder *b, uint32_t id) {
    return id >= SHAPE_ID_FIRST_OBJECT ? b->cx->runtime->shapes[id] : NULL;
}

static bool add_case(Builder *b, Cases *cases, Planner planner, uint32_t id, Key key) {
    Shape *shape = shape_of(b, id);
    if (shape && shape->cell.flags & SHAPE_RETIRED)
        return true;
    if (shape && shape->cell.flags & SHAPE_SIZING)
        shape_finish_sizing(b->cx, shape);
    cases->shapes[cases->count] = id;
    cases->plans[cases->count] = planner(b->cx, id, key);
    return cases->plans[cases->count++].kind != ACCESS_GENERIC;
}

// A primitive with no header comes first, as the others share one test for being a cell.
static bool find_cases(Builder *b, Cases *cases, Planner planner, Ref base, Key key,
                       const PropertyCache *cache) {
    uint32_t ids[MAX_CACHED_SHAPES] = {known_shape_id(b, base)}, count = ids[0] != SHAPE_ID_NONE;
    if (!count && known_cell(b, base) && may_assume(b, EXIT_WRONG_SHAPE))
        ids[count++] = as_cell(known_cell(b, base))->shape;
    if (!count && cache && cache->state == CACHE_SHAPES && may_speculate(b))
        count = property_cache_shapes(cache, ids);
    cases->count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < count; i++)
            if ((ids[i] == SHAPE_ID_NUMBER || ids[i] == SHAPE_ID_BOOLEAN) == (pass == 0) &&
                !add_case(b, cases, planner, ids[i], key))
                return false;
    return cases->count > 0;
}

static bool same_plan(const AccessPlan *x, const AccessPlan *y) {
    return x->kind == y->kind && x->holder == y->holder && x->next == y->next &&
           x->field == y->field;
}

static Ref test_shape(Builder *b, Ref base, uint32_t id) {
    if (id == SHAPE_ID_NUMBER || id == SHAPE_ID_BOOLEAN)
        return test_type(b, base, id == SHAPE_ID_NUMBER ? TEST_NUMBER : TEST_BOOLEAN);
    constant(b, from_cell(shape_of(b, id)));
    require_cell(b, NULL, base);
    return equals(b, load_shape(b, base, false), (int32_t)id);
}

// Gives each case the paths that match it or a later case with the same plan. The last is guarded.
static void dispatch(Builder *b, const Cases *cases, Ref base, Join arms[MAX_CACHED_SHAPES]) {
    if (cases->count > 1)
        state_before(b);
    for (uint32_t i = 0; i < cases->count; i++) {
        uint32_t first = 0;
        while (!same_plan(&cases->plans[first], &cases->plans[i]))
            first++;
        if (cases->plans[i].chain)
            rely_on(b, cases->plans[i].chain);
        if (i + 1 < cases->count) {
            leave_if(b, test_shape(b, base, cases->shapes[i]), HINT_NONE, &arms[first], NO_NODE);
        } else {
            require_shape(b, NULL, base, cases->shapes[i]);
            leave(b, &arms[first], NO_NODE);
        }
    }
}

Type hint_type(Builder *b, Cell *owner, Hint *hint) {
    if (hint->seen == SEEN_ANY || !hint->seen)
        return TYPE_VALUE;
    rely_on(b, hint_watch(b->cx, owner, hint));
    return type_of_seen(hint->seen);
}

// Properties of different names never overlap. One that no object has overwritten is immutable, for
// a load that relies on its hint; an own shape's slots are used again, so not there.
// An accessor has a class of its own, or a path that never runs could take a value for one.
Access property_access(const Field *field, bool is_inline, uint32_t index, bool is_shared) {
    size_t first = is_inline ? sizeof(Object) : offsetof(Slots, values);
    uint32_t name = key_hash(field->key) % 0xffffff;
    bool is_accessor = field->attributes & PROPERTY_ACCESSOR;
    Access access = {(int32_t)first, MEMORY_TAGGED,
                     .immutable = is_shared && !field->hint.overwritten,
                     .alias = ALIAS_FIRST_PROPERTY + 2 * name + is_accessor};
    return item_at(access, index);
}

Ref load_slots(Builder *b, Ref object) {
    return load(b, object, FIELD(Object, slots, TAGGED, SLOTS), TYPE_INTERNAL);
}

static Ref slot_base(Builder *b, Ref object, const AccessPlan *plan) {
    return plan->is_inline ? object : load_slots(b, object);
}

static Value slot_value(Object *object, const AccessPlan *plan) {
    return plan->is_inline ? object_inline_slots(object)[plan->index]
                           : object->slots->values[plan->index];
}

static Ref load_field(Builder *b, Ref base, const AccessPlan *plan, uint32_t shape_id) {
    Field *field = plan->field;
    Ref holder = plan->holder ? constant(b, from_cell(plan->holder)) : base;
    Value known = known_cell(b, holder);
    if (!field->hint.overwritten)
        rely_on(b, hint_watch(b->cx, field->owner, &field->hint));
    bool is_fixed = !field->hint.overwritten ||
                    !(field->attributes & (PROPERTY_WRITABLE | PROPERTY_CONFIGURABLE));
    if (known && is_fixed && (plan->holder || as_cell(known)->shape == shape_id))
        return constant(b, slot_value(as_object(known), plan));
    Type type =
        plan->kind == ACCESS_ACCESSOR ? TYPE_INTERNAL : hint_type(b, field->owner, &field->hint);
    bool is_shared = !plan->holder && !shape_is_own(shape_of(b, shape_id));
    return load(b, slot_base(b, holder, plan),
                property_access(field, plan->is_inline, plan->index, is_shared), type);
}

// A missing getter or setter is rare enough to leave to the interpreter.
static Ref call_accessor(Builder *b, Ref accessor, Ref receiver, const Ref *value) {
    Value known = known_cell(b, accessor);
    Ref function;
    if (known)
        function = constant(b, value ? ((Accessor *)as_cell(known))->setter
                                     : ((Accessor *)as_cell(known))->getter);
    else
        function = load(b, accessor,
                        item_at(FIXED_FIELD(Accessor, getter, TAGGED, INTERNAL), value != NULL),
                        TYPE_CALLABLE | TYPE_UNDEFINED);
    guard(b, graph_not(b->g, is_value(b, function, VALUE_UNDEFINED)), EXIT_WRONG_VALUE);
    return build_call(b, (Invocation){function, receiver, undefined(b), value, value != NULL},
                      NULL);
}

static Ref array_length(Builder *b, Ref array) {
    Ref length = load(b, array, FIELD(Array, elements.length, INT32, LENGTH), TYPE_INT32);
    if (!may_assume(b, EXIT_OVERFLOW))
        return unary(b, IR_AsUint32, length);
    guard(b, pure(b, IR_I32LessEqual, int32(b, 0), length), EXIT_OVERFLOW);
    return length;
}

static Ref get_by_plan(Builder *b, Ref base, Ref receiver, const AccessPlan *plan,
                       uint32_t shape_id) {
    switch (plan->kind) {
    case ACCESS_DATA: return load_field(b, base, plan, shape_id);
    case ACCESS_ACCESSOR:
        return call_accessor(b, load_field(b, base, plan, shape_id), receiver, NULL);
    case ACCESS_ARRAY_LENGTH: return array_length(b, base);
    case ACCESS_STRING_LENGTH: return load_string_length(b, base);
    default: return undefined(b);
    }
}

static bool accessors_are_sound(const Builder *b, const Cases *cases) {
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->plans[i].kind == ACCESS_ACCESSOR && !may_speculate(b))
            return false;
    return true;
}

// The load that `dispatch` will test, if it is to test several shapes and nothing else.
static Ref load_tested_shape(Builder *b, const Cases *cases, Ref base) {
    if (cases->count == 1 || cases->shapes[0] < SHAPE_ID_FIRST_OBJECT)
        return NO_NODE;
    require_cell(b, NULL, base);
    Ref shape = load_shape(b, base, false);
    return graph_op(b->g, shape) == IR_Load ? shape : NO_NODE;
}

Ref try_get_named(Builder *b, Ref base, Ref receiver, Key key, const PropertyCache *cache) {
    Cases cases;
    if (!find_cases(b, &cases, access_plan_get, base, key, cache) ||
        !accessors_are_sound(b, &cases))
        return NO_NODE;
    Join arms[MAX_CACHED_SHAPES] = {0}, done = {0};
    Ref shape = load_tested_shape(b, &cases, base);
    dispatch(b, &cases, base, arms);
    for (uint32_t i = 0; i < cases.count; i++) {
        merge_paths(b, &arms[i]);
        if (is_reachable(b))
            leave(b, &done, get_by_plan(b, base, receiver, &cases.plans[i], cases.shapes[i]));
    }
    Ref result = arrive(b, &done, NO_NODE);
    // Each arm knew a constant for the shape, so their merge has forgotten that it was loaded.
    if (shape && is_reachable(b) && !b->path.committed && known_shape_id(b, base) == SHAPE_ID_NONE)
        known_update(b->g, &b->path.memory, shape);
    return result;
}

Ref try_has_named(Builder *b, Ref base, Key key, const PropertyCache *cache) {
    Cases cases;
    if (!find_cases(b, &cases, access_plan_get, base, key, cache))
        return NO_NODE;
    for (uint32_t i = 0; i < cases.count; i++)
        if (cases.shapes[i] < SHAPE_ID_FIRST_OBJECT)
            return NO_NODE;
    Join arms[MAX_CACHED_SHAPES] = {0}, done = {0};
    dispatch(b, &cases, base, arms);
    for (uint32_t i = 0; i < cases.count; i++) {
        merge_paths(b, &arms[i]);
        leave(b, &done, graph_bit(b->g, cases.plans[i].kind != ACCESS_MISSING));
    }
    return arrive(b, &done, NO_NODE);
}

Value known_property(Builder *b, Ref object, Key key) {
    Cases cases;
    if (!find_cases(b, &cases, access_plan_get, object, key, NULL) ||
        cases.plans[0].kind != ACCESS_DATA)
        return VALUE_HOLE;
    const AccessPlan *plan = &cases.plans[0];
    if (as_cell(known_cell(b, object))->shape != cases.shapes[0] ||
        (plan->field->hint.overwritten && !may_assume(b, EXIT_WRONG_VALUE)))
        return VALUE_HOLE;
    Value value = slot_value(plan->holder ? plan->holder : as_object(known_cell(b, object)), plan);
    guard_identity(b, try_get_named(b, object, object, key, NULL), value);
    return value;
}

static void add_field(Builder *b, Ref object, const AccessPlan *plan, Ref value) {
    if (!plan->is_inline && slots_capacity_for(plan->index + 1) != slots_capacity_for(plan->index))
        CALL_LEAF(b, CALL_WRITES, REP_NONE, TYPE_NONE, object_reserve_slots, "wvi",
                  address(b, b->cx), object, int32(b, (int32_t)plan->index + 1));
    Access access = property_access(plan->field, plan->is_inline, plan->index, true);
    access.initializes = true; // nothing can know of the slot yet
    store(b, object, slot_base(b, object, plan), NO_NODE, access, value);
    store(b, NO_NODE, object, NO_NODE, FIELD(Cell, shape, INT32, SHAPE),
          int32(b, (int32_t)plan->next->id));
    Ref shape = constant(b, from_cell(plan->next));
    if (plan->next->cell.age == AGE_YOUNG)
        EMIT(b, IR_WriteBarrier, 0, NO_NODE, object, NO_NODE, shape, object);
}

// A hint only widens, so a store that keeps within it now need not watch it.
static void set_by_plan(Builder *b, Ref base, Ref value, const AccessPlan *plan,
                        uint32_t shape_id) {
    if (plan->kind == ACCESS_ACCESSOR) {
        call_accessor(b, load_field(b, base, plan, shape_id), base, &value);
        return;
    }
    value = guard_seen(b, value, plan->field->hint.seen);
    if (plan->kind == ACCESS_ADD)
        add_field(b, base, plan, value);
    else
        store(b, base, slot_base(b, base, plan), NO_NODE,
              property_access(plan->field, plan->is_inline, plan->index, false), value);
}

static bool hint_allows_store(const AccessPlan *plan) {
    return plan->kind == ACCESS_ACCESSOR ||
           (plan->field->hint.seen && (plan->kind == ACCESS_ADD || plan->field->hint.overwritten));
}

bool try_set_named(Builder *b, Ref base, Key key, Ref value, const PropertyCache *cache,
                   bool defines) {
    Cases cases;
    if (!may_speculate(b) ||
        !find_cases(b, &cases, defines ? access_plan_define : access_plan_set, base, key, cache))
        return false;
    for (uint32_t i = 0; i < cases.count; i++)
        if (!hint_allows_store(&cases.plans[i]))
            return false;
    Join arms[MAX_CACHED_SHAPES] = {0}, done = {0};
    dispatch(b, &cases, base, arms);
    for (uint32_t i = 0; i < cases.count; i++) {
        merge_paths(b, &arms[i]);
        if (is_reachable(b))
            set_by_plan(b, base, value, &cases.plans[i], cases.shapes[i]);
        leave(b, &done, NO_NODE);
    }
    arrive(b, &done, NO_NODE);
    return true;
}
