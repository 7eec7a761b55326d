// iteration.c: for-of over a plain array, and for-in.
#include "jit/build/elements.h"
#include "object/enumerate.h"

// Where the test has gone only one way, a guard takes the place of the branch.
static void branch_as_seen(Builder *b, Ref condition) {
    uint8_t seen = site_bytes(b)[SITE_FLAGS] & (SITE_TRUE | SITE_FALSE);
    if ((seen == SITE_TRUE || seen == SITE_FALSE) && !b->seeks_osr_entry &&
        may_assume(b, EXIT_WRONG_TYPE)) {
        guard(b, seen == SITE_TRUE ? condition : graph_not(b->g, condition), EXIT_WRONG_TYPE);
        condition = graph_bit(b->g, seen == SITE_TRUE);
    }
    build_branch(b, condition, 1);
}

bool rely_on_array_iteration(Builder *b) {
    if (!invariant_holds(b->cx, INVARIANT_ARRAY_ITERATION))
        return false;
    rely_on(b, b->cx->invariants[INVARIANT_ARRAY_ITERATION]);
    return true;
}

// Saying no is always right: the general protocol follows.
static Ref test_plain_array(Builder *b, Ref value) {
    uint32_t shape = context_shape(b->cx, SHAPE_ARRAY)->id;
    uint8_t seen = site_bytes(b)[SITE_FLAGS] & (SITE_TRUE | SITE_FALSE);
    if (seen == SITE_FALSE || !rely_on_array_iteration(b))
        return graph_bit(b->g, false);
    if (seen == SITE_TRUE && may_assume(b, EXIT_WRONG_SHAPE)) {
        require_shape(b, NULL, value, shape);
        return graph_bit(b->g, true);
    }
    Join done = {0};
    leave_unless(b, unary(b, IR_IsCell, value), HINT_NONE, &done, graph_bit(b->g, false));
    return arrive(b, &done, equals(b, load_shape(b, value, false), (int32_t)shape));
}

static void close_iterator(Builder *b) {
    Join done = {0};
    if (rely_on_array_iteration(b))
        leave_if(b, unary(b, IR_IsNumber, operand(b, 1)), HINT_NONE, &done, NO_NODE);
    CALL_OUT(b, TYPE_VALUE, op_close_iterator, "vv", operand(b, 0), operand(b, 1));
    arrive(b, &done, NO_NODE);
}

// An index or a count that the bytecode itself keeps, and so an int32. With no check to fail, its
// form is chosen as if there were one.
static Ref own_int32(Builder *b, Ref value) {
    return may_speculate(b) ? checked_int32(b, value)
                            : graph_truncate(b->g, unary(b, IR_UnboxNumber, value));
}

static const Access enumerator_items = {offsetof(Values, items), MEMORY_TAGGED, .immutable = true,
                                        .alias = ALIAS_INTERNAL};

// Returns the shape.
static Ref require_listed_shape(Builder *b, Join *miss, Ref object, Ref enumerator) {
    Ref shape = load(b, enumerator, enumerator_items, TYPE_INTERNAL | TYPE_HOLE);
    require(b, miss, graph_not(b->g, is_value(b, shape, VALUE_HOLE)), EXIT_WRONG_SHAPE);
    require_cell(b, miss, object);
    Ref id = load(b, shape, FIXED_FIELD(Shape, id, INT32, INTERNAL), TYPE_UINT31);
    require(b, miss, pure(b, IR_I32Equal, id, load_shape(b, object, false)), EXIT_WRONG_SHAPE);
    return shape;
}

static Ref for_in_key(Builder *b, Ref object, Ref enumerator, Ref index) {
    Join miss = {0}, done = {0};
    bool always_matched = (site_bytes(b)[SITE_FLAGS] & (SITE_TRUE | SITE_FALSE)) == SITE_TRUE &&
                          may_assume(b, EXIT_WRONG_SHAPE);
    require_listed_shape(b, always_matched ? NULL : &miss, object, enumerator);
    leave(b, &done, load_indexed(b, enumerator, index, enumerator_items, TYPE_STRING));
    merge_paths(b, &miss);
    Ref key = arrive(
        b, &done,
        CALL_OUT(b, TYPE_STRING | TYPE_UNDEFINED, op_for_in_key, "vvi", object, enumerator, index));
    VECTOR_PUSH(b->arena, &b->enumerated, (EnumeratedKey){key, enumerator, index});
    return key;
}

static Ref load_enumerated(Builder *b, Join *miss, Ref object, Ref shape, Ref index) {
    Ref list = load(b, shape, FIELD(Shape, enumeration, WORD, VOLATILE), TYPE_INTERNAL);
    require(b, miss, graph_not(b->g, pure(b, IR_WordEqual, list, graph_word(b->g, 0))),
            EXIT_WRONG_SHAPE);
    Ref flags = load(b, list, FIELD(Cell, flags, UINT8, VOLATILE), TYPE_UINT31);
    require(b, miss, has_flag(b, flags, ENUMERATION_PLAIN_DATA), EXIT_WRONG_SHAPE);
    // An enumerator's keys start at 1.
    Ref slots = load(b, list, FIELD(Enumeration, slots, TAGGED, VOLATILE), TYPE_INTERNAL);
    Access item = FIELD(Values, items, TAGGED, VOLATILE);
    Ref slot =
        unary(b, IR_WordToI32,
              load_indexed(b, slots, pure(b, IR_I32Sub, index, int32(b, 1)), item, TYPE_UINT31));
    Ref capacity = load(b, shape, FIELD(Shape, inline_capacity, UINT8, VOLATILE), TYPE_UINT31);
    Join done = {0};
    Path outside = branch(b, pure(b, IR_U32Less, slot, capacity), HINT_NONE);
    leave(b, &done,
          load_indexed(b, object, slot,
                       (Access){sizeof(Object), MEMORY_TAGGED, .alias = ALIAS_VOLATILE},
                       TYPE_VALUE));
    b->path = outside;
    Ref storage = load_slots(b, object);
    return arrive(b, &done,
                  load_indexed(b, storage, pure(b, IR_I32Sub, slot, capacity),
                               FIELD(Slots, values, TAGGED, VOLATILE), TYPE_VALUE));
}

void find_enumerated(Builder *b, Ref object, Ref key, bool only_asks, Join *found) {
    VECTOR_FOR_EACH (item, &b->enumerated) {
        if (item->key != key || !is_reachable(b))
            continue;
        Join miss = {0};
        Ref shape = require_listed_shape(b, &miss, object, item->enumerator);
        leave(b, found,
              only_asks ? graph_bit(b->g, true)
                        : load_enumerated(b, &miss, object, shape, item->index));
        merge_paths(b, &miss);
    }
}

void build_iteration_instruction(Builder *b) {
    switch (b->activity->now.opcode) {
    case OP_IfPlainArray: build_branch(b, test_plain_array(b, operand(b, 0)), 1); break;
    case OP_IfIndex: branch_as_seen(b, unary(b, IR_IsNumber, operand(b, 0))); break;
    case OP_IfArrayDone: {
        Ref index = own_int32(b, operand(b, 1));
        build_branch(b,
                     graph_not(b->g, pure(b, IR_U32Less, index,
                                          load_length(b, operand(b, 0), ELEMENTS_ANY))),
                     2);
        break;
    }
    case OP_CloseIterator: close_iterator(b); break;
    case OP_ForInStart:
        set_result(b, CALL_OUT(b, TYPE_INTERNAL, op_for_in_start, "v", operand(b, 1)));
        break;
    case OP_IfForInDone: {
        Ref index = own_int32(b, operand(b, 1));
        build_branch(
            b,
            pure(b, IR_I32LessEqual,
                 load(b, operand(b, 0), FIXED_FIELD(Cell, count, INT32, INTERNAL), TYPE_UINT31),
                 index),
            2);
        break;
    }
    default:
        set_result(b, for_in_key(b, operand(b, 1), operand(b, 2), own_int32(b, operand(b, 3))));
    }
}
