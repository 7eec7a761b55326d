// arguments.c: arguments objects and rest arrays.
//
// They are allocated inline, so that escape analysis can remove them. In an inlined function their
// storage is too; in the outermost one its size is not known, and a call copies it.
#include "interp/arguments.h"

#include "jit/build/elements.h"

typedef struct {
    Ref storage, data, count; // the storage is a Values
} Actuals;

static const Access mapped_scope = FIXED_FIELD(MappedArguments, scope, TAGGED, INTERNAL),
                    mapped_slots = FIELD(MappedArguments, slots, TAGGED, DATA),
                    mapped_list = FIELD(MappedArguments, list, TAGGED, DATA);

static Actuals gather(Builder *b, uint32_t first) {
    Graph *g = b->g;
    if (b->activity->caller) {
        const Invocation *call = &b->activity->invocation;
        first = MIN(first, call->count);
        uint32_t count = call->count - first;
        Ref data = build_storage(b, ELEMENTS_ANY, call->arguments + first, count, count);
        return (Actuals){graph_input(g, data, 0), data, int32(b, (int32_t)count)};
    }
    Ref count = graph_add(g, IR_ArgumentCount, 0, 0, NULL), skipped = int32(b, (int32_t)first);
    graph_node(g, count)->type = TYPE_UINT31;
    if (first)
        count = graph_select(g, pure(b, IR_I32Less, skipped, count),
                             pure(b, IR_I32Sub, count, skipped), int32(b, 0));
    Ref storage =
        CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_INTERNAL, arguments_copy, "wwii",
                  address(b, b->cx), graph_add(g, IR_ArgumentVector, 0, 0, NULL), skipped, count);
    return (Actuals){storage, pure(b, IR_WordAdd, storage, graph_word(g, sizeof(Values))), count};
}

static Access named_property(Builder *b, Shape *shape, Key key) {
    const Field *field = shape_find(b->cx, shape, key);
    return property_access(field, false, field->slot, true);
}

static Ref build_named_properties(Builder *b, Shape *shape, Ref count, Ref callee) {
    Context *cx = b->cx;
    Ref slots = allocate_slots(b, shape->slot_count);
    initialize(b, slots, named_property(b, shape, ATOM(cx, length)), count);
    initialize(b, slots, named_property(b, shape, ATOM(cx, callee)), callee);
    initialize(b, slots, named_property(b, shape, SYMBOL(cx, iterator)),
               constant(b, from_cell(INTRINSIC(cx, array_values))));
    return slots;
}

static Ref build_unmapped(Builder *b) {
    bool is_sloppy = arguments_have_callee(b->activity->bytecode);
    Shape *shape =
        context_shape(b->cx, is_sloppy ? SHAPE_SLOPPY_ARGUMENTS : SHAPE_STRICT_ARGUMENTS);
    Ref callee = is_sloppy ? get_register(b, REGISTER_CALLEE)
                           : constant(b, arguments_restricted_callee(b->cx));
    Actuals actuals = gather(b, 0);
    Ref slots = build_named_properties(b, shape, actuals.count, callee);
    Cell header = {.shape = shape->id, .kind = KIND_ARGUMENTS, .elements = ELEMENTS_ARGUMENTS};
    Ref object = build_array_object(b, header, actuals.data, actuals.count, actuals.count);
    initialize(b, object, FIELD(Object, slots, TAGGED, SLOTS), slots);
    return object;
}

static Ref build_mapped(Builder *b) {
    Shape *shape = context_shape(b->cx, SHAPE_MAPPED_ARGUMENTS);
    Actuals actuals = gather(b, 0);
    Ref slots = build_named_properties(b, shape, actuals.count, get_register(b, REGISTER_CALLEE));
    Cell header = {.shape = shape->id, .kind = KIND_MAPPED_ARGUMENTS, .elements = ELEMENTS_EXOTIC};
    Ref object = allocate(b, header, sizeof(MappedArguments), TYPE_OTHER_OBJECT);
    initialize(b, object, FIELD(Object, slots, TAGGED, SLOTS), slots);
    initialize(b, object, mapped_scope, operand(b, 1));
    initialize(b, object, mapped_slots, constant(b, constant_operand(b, 2)));
    initialize(b, object, mapped_list, actuals.storage);
    return object;
}

static Ref build_rest(Builder *b) {
    Actuals actuals = gather(b, immediate(b, 1));
    Cell header = {.shape = context_shape(b->cx, SHAPE_ARRAY)->id,
                   .kind = KIND_ARRAY,
                   .elements = ELEMENTS_ANY};
    return build_array_object(b, header, actuals.data, actuals.count, actuals.count);
}

Ref build_from_arguments(Builder *b, Opcode op) {
    return op == OP_NewRest        ? build_rest(b)
           : op == OP_NewArguments ? build_unmapped(b)
                                   : build_mapped(b);
}

static CellKind allocated_kind(Builder *b, Ref ref) {
    return graph_op(b->g, ref) == IR_Allocate ? graph_int32_of(b->g, load_kind(b, ref))
                                              : KIND_COUNT;
}

static Ref count_of(Builder *b, Ref values) {
    Value known = known_cell(b, values);
    Access count = FIXED_FIELD(Cell, count, INT32, INTERNAL);
    if (graph_op(b->g, values) == IR_Allocate)
        return header_field(b->g, values, count);
    return known ? int32(b, (int32_t)as_cell(known)->count) : load(b, values, count, TYPE_UINT31);
}

static Ref load_item(Builder *b, Ref values, Ref index, Type type) {
    Value known = known_cell(b, values);
    if (known && graph_is_constant(b->g, index) && is_reachable(b))
        return constant(b, ((Values *)as_cell(known))->items[graph_int32_of(b->g, index)]);
    return load_indexed(b, values, index, FIELD(Values, items, TAGGED, ELEMENT), type);
}

// While the object has its list, an element is a parameter's variable or else is in that list.
static Ref load_mapped(Builder *b, Ref object, Ref list, Ref index) {
    Ref slots = load(b, object, mapped_slots, TYPE_INTERNAL);
    Join unmapped = {0}, done = {0};
    require(b, &unmapped, pure(b, IR_U32Less, index, count_of(b, slots)), EXIT_OUT_OF_BOUNDS);
    Ref slot = graph_convert(b->g, load_item(b, slots, index, TYPE_INT32), REP_INT32);
    require(b, &unmapped, pure(b, IR_I32LessEqual, int32(b, 0), slot), EXIT_OUT_OF_BOUNDS);
    leave(b, &done,
          load_indexed(b, load(b, object, mapped_scope, TYPE_INTERNAL), slot,
                       FIELD(Scope, slots, TAGGED, SCOPE), TYPE_VALUE));
    merge_paths(b, &unmapped);
    return arrive(b, &done, load_item(b, list, index, TYPE_VALUE));
}

// Only a guard can turn away what is not listed: a call would let the object escape.
Ref try_get_mapped_argument(Builder *b, Ref base, Ref key) {
    if (!is_reachable(b) || allocated_kind(b, base) != KIND_MAPPED_ARGUMENTS ||
        !may_assume(b, EXIT_NOT_INT32) || !may_assume(b, EXIT_OUT_OF_BOUNDS) || b->seeks_osr_entry)
        return NO_NODE;
    Ref index = checked_int32(b, key), list = load(b, base, mapped_list, TYPE_INTERNAL | TYPE_HOLE);
    guard(b, graph_not(b->g, is_value(b, list, VALUE_HOLE)), EXIT_OUT_OF_BOUNDS);
    guard(b, pure(b, IR_U32Less, index, count_of(b, list)), EXIT_OUT_OF_BOUNDS);
    return load_mapped(b, base, list, index);
}

// By the shape that it was made with: one that a guard has asked for since may lack the property.
static Ref peek_length_property(Builder *b, Ref object) {
    Ref id = header_field(b->g, object, FIELD(Cell, shape, INT32, SHAPE));
    Ref slots = peek(b, object, FIELD(Object, slots, TAGGED, SLOTS));
    Shape *shape = b->cx->runtime->shapes[graph_int32_of(b->g, id)];
    Ref length = slots ? peek(b, slots, named_property(b, shape, ATOM(b->cx, length))) : NO_NODE;
    return length ? graph_unboxed(b->g, length) : NO_NODE;
}

static bool peek_mapped(Builder *b, Ref object, RefVector *values) {
    Ref list = peek(b, object, mapped_list);
    if (!list || graph_op(b->g, list) != IR_Allocate || b->seeks_osr_entry ||
        peek_length_property(b, object) != count_of(b, list))
        return false;
    for (int32_t i = 0; i < graph_int32_of(b->g, count_of(b, list)); i++)
        VECTOR_PUSH(b->arena, values,
                    graph_unboxed(b->g, load_mapped(b, object, list, int32(b, i))));
    return true;
}

bool peek_elements(Builder *b, Ref list, RefVector *values) {
    Graph *g = b->g;
    CellKind cell_kind = is_reachable(b) ? allocated_kind(b, list) : KIND_COUNT;
    if (cell_kind == KIND_MAPPED_ARGUMENTS)
        return peek_mapped(b, list, values);
    if ((cell_kind != KIND_ARRAY && cell_kind != KIND_ARGUMENTS) || !known_shape_id(b, list))
        return false;
    Ref kind = peek(b, list, FIELD(Cell, elements, UINT8, ELEMENTS_KIND)),
        data = peek(b, list, FIELD(Array, elements.data, WORD, DATA));
    Ref length = peek(b, list, FIELD(Array, elements.length, INT32, LENGTH));
    // Storage that had to be loaded again has been in the runtime's hands, and may have holes.
    if (!kind || !data || !length || graph_op(g, data) == IR_Load || !graph_is_constant(g, kind) ||
        !graph_is_constant(g, length) ||
        (cell_kind == KIND_ARGUMENTS && peek_length_property(b, list) != length))
        return false;
    for (uint32_t i = 0; i < (uint32_t)graph_int32_of(g, length); i++) {
        Ref item = peek(b, data, item_at(element_access(graph_int32_of(g, kind)), i));
        if (!item || graph_is(g, item, TYPE_HOLE) || graph_op(g, item) == IR_Dead)
            return false;
        VECTOR_PUSH(b->arena, values, graph_unboxed(g, item));
    }
    return true;
}
