// literals.c: objects, arrays, closures and scopes, allocated inline.
//
// Each is an Allocate and plain stores, which is all that escape analysis needs to understand.
#include "jit/build/elements.h"

enum {
    MOST_INLINE_ITEMS = SMALL_CELL_LIMIT / sizeof(Value) - 2,
    EMPTY_ARRAY_ROOM = 3,
    MOST_COPIED_ITEMS = 16
};

Ref build_scope(Builder *b, Ref parent, uint32_t count, Ref original) {
    if (count > MOST_INLINE_ITEMS) {
        if (original)
            return CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_INTERNAL, op_copy_scope, "wv",
                             address(b, b->cx), original);
        return CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_INTERNAL, op_new_scope, "wvi",
                         address(b, b->cx), parent, int32(b, (int32_t)count));
    }
    Ref scope = allocate(b, (Cell){.count = count, .kind = KIND_SCOPE},
                         sizeof(Scope) + count * sizeof(Value), TYPE_INTERNAL);
    initialize(b, scope, FIXED_FIELD(Scope, parent, TAGGED, INTERNAL), parent);
    for (uint32_t i = 0; original && i < count; i++) {
        Access slot = item_at(FIELD(Scope, slots, TAGGED, SCOPE), i);
        initialize(b, scope, slot, load(b, original, slot, TYPE_VALUE | TYPE_HOLE | TYPE_INTERNAL));
    }
    return scope;
}

// Returns the address of the first item. The count is odd, to fill the cell.
Ref build_storage(Builder *b, ElementsKind kind, const Ref *values, uint32_t count,
                  uint32_t capacity) {
    bool is_double = elements_are_double(kind);
    Ref storage =
        allocate(b, (Cell){.count = capacity, .kind = is_double ? KIND_BYTES : KIND_VALUES},
                 sizeof(Values) + capacity * sizeof(Value), TYPE_INTERNAL);
    Ref data = pure(b, IR_WordAdd, storage, graph_word(b->g, sizeof(Values)));
    for (uint32_t i = 0; i < (is_double ? capacity : count); i++)
        initialize(b, data, item_at(element_access(kind), i),
                   i < count ? values[i]
                             : graph_constant(b->g, REP_FLOAT64, DOUBLE_HOLE_BITS, TYPE_NUMBER));
    return data;
}

Ref build_array_object(Builder *b, Cell header, Ref data, Ref length, Ref capacity) {
    Ref array = allocate(b, header, sizeof(Array), TYPE_OTHER_OBJECT);
    initialize(b, array, FIELD(Array, elements.data, WORD, DATA), data);
    initialize(b, array, FIELD(Array, elements.length, INT32, LENGTH), length);
    initialize(b, array, FIELD(Array, elements.capacity, INT32, CAPACITY), capacity);
    return array;
}

// An empty array is about to be filled, so it starts with a little room.
Ref build_array(Builder *b, ElementsKind kind, const Ref *values, uint32_t count) {
    const Shape *shape = context_shape(b->cx, SHAPE_ARRAY); // the leaf must not be the first to ask
    if (count > MOST_INLINE_ITEMS || kind == ELEMENTS_NONE) {
        CallInfo info = {array_from_values, "array_from_values", "wi",
                         CALL_REMOVABLE,    .array_position = 1, .array_count = count};
        return call_c_with_array(b, info, TYPE_OTHER_OBJECT,
                                 REFS(address(b, b->cx), int32(b, (int32_t)count)), values);
    }
    Ref items[MOST_INLINE_ITEMS];
    for (uint32_t i = 0; i < count; i++)
        items[i] = elements_are_double(kind) ? checked_number(b, values[i])
                   : kind == ELEMENTS_INT32  ? checked_int32(b, values[i])
                                             : values[i];
    uint32_t capacity = count ? count | 1 : EMPTY_ARRAY_ROOM;
    Cell header = {.shape = shape->id, .kind = KIND_ARRAY, .elements = kind};
    return build_array_object(b, header, build_storage(b, kind, items, count, capacity),
                              int32(b, (int32_t)count), int32(b, (int32_t)capacity));
}

// ELEMENTS_NONE leaves the choice to the runtime. A hole is always a constant here, since the
// bytecode loads it after the other elements.
static ElementsKind kind_for(const Builder *b, ElementsKind seen, const Ref *values,
                             uint32_t count) {
    Type type = TYPE_NONE;
    bool has_others = false;
    for (uint32_t i = 0; i < count; i++) {
        if (graph_is(b->g, values[i], TYPE_HOLE))
            return ELEMENTS_NONE;
        type |= graph_type(b->g, values[i]);
        has_others |= !graph_may_be(b->g, values[i], TYPE_NUMBER);
    }
    if (has_others || seen == ELEMENTS_ANY)
        return ELEMENTS_ANY;
    if (seen != ELEMENTS_DOUBLE && type_within(type, TYPE_INT32))
        return ELEMENTS_INT32;
    if ((seen != ELEMENTS_INT32 && seen != ELEMENTS_DOUBLE) || !may_speculate(b))
        return type_within(type, TYPE_NUMBER) ? ELEMENTS_DOUBLE : ELEMENTS_ANY;
    return seen;
}

Ref build_array_of(Builder *b, const RefVector *values) {
    return build_array(b, kind_for(b, ELEMENTS_NONE, values->items, values->count), values->items,
                       values->count);
}

static Ref copy_array(Builder *b) {
    const Values *items = (Values *)as_cell(constant_operand(b, 1));
    if (items->cell.count > MOST_COPIED_ITEMS)
        return CALL_OUT(b, TYPE_OTHER_OBJECT, op_copy_array, "v", constant(b, from_cell(items)));
    Ref values[MOST_COPIED_ITEMS];
    for (uint32_t i = 0; i < items->cell.count; i++)
        values[i] = constant(b, items->items[i]);
    return build_array(b, kind_for(b, ELEMENTS_NONE, values, items->cell.count), values,
                       items->cell.count);
}

Ref allocate_object(Builder *b, const Shape *shape) {
    return allocate(b, (Cell){.shape = shape->id, .kind = KIND_OBJECT},
                    sizeof(Object) + shape->inline_capacity * sizeof(Value), TYPE_OTHER_OBJECT);
}

Ref allocate_slots(Builder *b, uint32_t used) {
    uint32_t room = slots_capacity_for(used);
    return allocate(b, (Cell){.count = room, .kind = KIND_SLOTS},
                    sizeof(Slots) + room * sizeof(Value), TYPE_INTERNAL);
}

static Value new_literal(Context *cx, Routine *routine, uint32_t site, const Values *keys,
                         const Value *values) {
    return op_new_object(cx, op_literal_shape(cx, routine, site, keys), values);
}

static Ref build_object(Builder *b) {
    uint32_t count = immediate(b, 2), site = immediate(b, 4);
    const Values *keys = (Values *)as_cell(constant_operand(b, 3));
    Shape *shape = (Shape *)b->activity->routine->literal_sites[site];
    if (!shape && prune(b))
        return b->g->dead;
    if (!shape || !may_speculate(b)) {
        CallInfo info = {new_literal,   "new_literal",       "wviv",
                         CALL_REENTERS, .array_position = 4, .array_count = count};
        Ref routine = routine_constant(b);
        return call_c_with_array(b, info, TYPE_OTHER_OBJECT,
                                 REFS(address(b, b->cx), routine, int32(b, (int32_t)site),
                                      constant(b, constant_operand(b, 3))),
                                 operand_list(b, 1));
    }
    Ref values[MAX_INLINE_CAPACITY];
    for (uint32_t i = 0; i < count; i++)
        values[i] = guard_seen(b, operand_list(b, 1)[i],
                               shape_find(b->cx, shape, keys->items[i])->hint.seen);
    Ref object = allocate_object(b, shape);
    for (uint32_t i = 0; i < count; i++)
        initialize(b, object,
                   property_access(shape_find(b->cx, shape, keys->items[i]), true, i, true),
                   values[i]);
    return object;
}

// The first two closures of a function are made by the runtime, which counts them.
static Ref build_closure(Builder *b) {
    Routine *child = routine_child(b->cx, b->activity->routine, immediate(b, 2));
    Ref routine = constant(b, from_cell(child));
    if (!is_undefined(child->only_closure))
        return CALL_OUT(b, TYPE_CALLABLE, closure_new, "vv", routine, operand(b, 1));
    Ref closure = allocate(b,
                           (Cell){.shape = child->closure_shape->id,
                                  .kind = KIND_CLOSURE,
                                  .flags = child->closure_flags},
                           sizeof(Closure), TYPE_CALLABLE);
    // The scope is forgotten first, so it is never paired with a routine that feedback has guessed.
    initialize(b, closure, FIXED_FIELD(Closure, scope, TAGGED, INTERNAL), operand(b, 1));
    initialize(b, closure, FIXED_FIELD(Closure, routine, TAGGED, INTERNAL), routine);
    return closure;
}

Ref build_literal(Builder *b, Opcode op) {
    Ref routine = routine_constant(b);
    switch (op) {
    case OP_NewObject: return build_object(b);
    case OP_NewArray:
        return build_array(
            b, kind_for(b, (ElementsKind)seen_here(b), operand_list(b, 1), immediate(b, 2)),
            operand_list(b, 1), immediate(b, 2));
    case OP_CopyArray: return copy_array(b);
    case OP_NewClosure: return build_closure(b);
    case OP_NewRegExp:
        if (b->activity->routine->literal_sites[immediate(b, 3)])
            return build_regexp(b, b->activity->routine->literal_sites[immediate(b, 3)]);
        return CALL_OUT(b, TYPE_OTHER_OBJECT, op_new_regexp, "vivv", routine,
                        int32(b, (int32_t)immediate(b, 3)), constant(b, constant_operand(b, 1)),
                        constant(b, constant_operand(b, 2)));
    case OP_GetTemplate:
        return CALL_OUT(b, TYPE_OTHER_OBJECT, op_get_template, "viv", routine,
                        int32(b, (int32_t)immediate(b, 2)), constant(b, constant_operand(b, 1)));
    default: return build_from_arguments(b, op);
    }
}
