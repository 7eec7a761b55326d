// type_tests.c: telling what a value is, by its static type where that is enough.
#include "jit/build/builder.h"

typedef struct {
    Type type;
    uint8_t first, last;
} KindRange;

static const KindRange cell_tests[] = {
    [TEST_STRING] = {TYPE_STRING, KIND_STRING, KIND_STRING},
    [TEST_SYMBOL] = {TYPE_SYMBOL, KIND_SYMBOL, KIND_SYMBOL},
    [TEST_BIGINT] = {TYPE_BIGINT, KIND_BIGINT, KIND_BIGINT},
    [TEST_FUNCTION] = {TYPE_CALLABLE, KIND_FIRST_CALLABLE, KIND_COUNT - 1},
    [TEST_OBJECT] = {TYPE_OTHER_OBJECT, KIND_OBJECT, KIND_FIRST_CALLABLE - 1},
    [TEST_ANY_OBJECT] = {TYPE_OBJECT, KIND_OBJECT, KIND_COUNT - 1},
};

Ref load_kind(Builder *b, Ref cell) {
    Value known = known_cell(b, cell);
    return known ? int32(b, as_cell(known)->kind)
                 : load(b, cell, FIXED_FIELD(Cell, kind, UINT8, KIND), TYPE_UINT31);
}

// `is_stable` says that a guard for a shape that no object can leave comes next.
Ref load_shape(Builder *b, Ref cell, bool is_stable) {
    Access access = FIELD(Cell, shape, INT32, SHAPE);
    access.immutable = is_stable;
    return load(b, cell, access, TYPE_UINT31);
}

Ref in_range(Builder *b, Ref x, int32_t first, int32_t last) {
    if (first == last)
        return equals(b, x, first);
    return pure(b, IR_U32LessEqual, pure(b, IR_I32Sub, x, int32(b, first)), int32(b, last - first));
}

static Ref test_kind(Builder *b, Ref cell, KindRange range) {
    if (!graph_may_be(b->g, cell, range.type))
        return graph_bit(b->g, false);
    if (!graph_may_be(b->g, cell, TYPE_CELL & ~range.type))
        return graph_bit(b->g, true);
    if (range.first == KIND_STRING) // by shape, as property accesses test for one
        return equals(b, load_shape(b, cell, false), SHAPE_ID_STRING);
    Ref kind = load_kind(b, cell);
    return range.last == KIND_COUNT - 1 ? pure(b, IR_I32LessEqual, int32(b, range.first), kind)
                                        : in_range(b, kind, range.first, range.last);
}

// Two special values that differ in one bit.
static Ref test_pair(Builder *b, Ref value, Type type, Value first, Value second) {
    if (graph_is(b->g, value, type) || !graph_may_be(b->g, value, type))
        return graph_bit(b->g, graph_is(b->g, value, type));
    return pure(b, IR_WordEqual, pure(b, IR_WordOr, value, graph_word(b->g, first ^ second)),
                graph_word(b->g, first | second));
}

Ref test_nullish(Builder *b, Ref value) {
    return test_pair(b, value, TYPE_NULLISH, VALUE_NULL, VALUE_UNDEFINED);
}

Ref test_type(Builder *b, Ref value, TypeTest test) {
    switch (test) {
    case TEST_UNDEFINED: return is_value(b, value, VALUE_UNDEFINED);
    case TEST_BOOLEAN: return test_pair(b, value, TYPE_BOOLEAN, VALUE_FALSE, VALUE_TRUE);
    case TEST_NUMBER: return unary(b, IR_IsNumber, value);
    default: break;
    }
    Join done = {0};
    leave_unless(b, unary(b, IR_IsCell, value), HINT_NONE, &done,
                 test == TEST_OBJECT ? is_value(b, value, VALUE_NULL) : graph_bit(b->g, false));
    return arrive(b, &done, test_kind(b, value, cell_tests[test]));
}

void require_cell(Builder *b, Join *miss, Ref value) {
    if (!peek(b, value, FIELD(Cell, shape, INT32, SHAPE)))
        require(b, miss, unary(b, IR_IsCell, value), EXIT_WRONG_TYPE);
}

void require_type(Builder *b, Join *miss, Ref value, TypeTest test) {
    if (test < TEST_STRING) {
        require(b, miss, test_type(b, value, test), EXIT_WRONG_TYPE);
    } else if (test == TEST_STRING) {
        require_shape(b, miss, value, SHAPE_ID_STRING);
    } else if (test != TEST_ANY_OBJECT || known_cell(b, value) ||
               known_shape_id(b, value) < SHAPE_ID_FIRST_OBJECT) {
        require_cell(b, miss, value);
        require(b, miss, test_kind(b, value, cell_tests[test]), EXIT_WRONG_TYPE);
    }
}

// An own shape is replaced only once it has been observed.
static bool rely_on_stability(Builder *b, Shape *shape) {
    Watchpoint *stability = shape_observe(shape) ? shape_watch_stability(b->cx, shape) : NULL;
    if (stability)
        rely_on(b, stability);
    return stability;
}

uint32_t known_shape_id(Builder *b, Ref value) {
    if (!is_reachable(b))
        return SHAPE_ID_NONE;
    if (graph_is(b->g, value, TYPE_STRING))
        return SHAPE_ID_STRING;
    if (graph_is(b->g, value, TYPE_NUMBER))
        return SHAPE_ID_NUMBER;
    Value cell = known_cell(b, value);
    if (cell && is_object(cell) && rely_on_stability(b, object_shape(b->cx, as_object(cell))))
        return as_cell(cell)->shape;
    Ref shape = peek(b, value, FIELD(Cell, shape, INT32, SHAPE));
    return shape && graph_is_constant(b->g, shape) ? (uint32_t)graph_int32_of(b->g, shape)
                                                   : SHAPE_ID_NONE;
}

void require_shape(Builder *b, Join *miss, Ref value, uint32_t shape_id) {
    if (known_shape_id(b, value) == shape_id)
        return;
    if (shape_id == SHAPE_ID_NUMBER || shape_id == SHAPE_ID_BOOLEAN) {
        require_type(b, miss, value, shape_id == SHAPE_ID_NUMBER ? TEST_NUMBER : TEST_BOOLEAN);
        return;
    }
    bool is_stable = !miss;
    if (shape_id >= SHAPE_ID_FIRST_OBJECT) {
        Shape *shape = b->cx->runtime->shapes[shape_id];
        constant(b, from_cell(shape)); // so that its id is not reused
        is_stable = is_stable && rely_on_stability(b, shape);
    }
    require_cell(b, miss, value);
    require(b, miss, equals(b, load_shape(b, value, is_stable), (int32_t)shape_id),
            EXIT_WRONG_SHAPE);
}

static Ref test_number_truthy(Builder *b, Ref number) {
    if (graph_is(b->g, number, TYPE_INT32 | TYPE_UINT32))
        return graph_not(b->g, equals(b, number, 0));
    return pure(b, IR_F64Less, graph_float64(b->g, 0), unary(b, IR_F64Abs, number));
}

static Ref test_cell_truthy(Builder *b, Ref cell, Seen seen) {
    Join done = {0};
    leave_if(b, test_kind(b, cell, cell_tests[TEST_ANY_OBJECT]),
             seen & SEEN_STRING ? HINT_NONE : HINT_TRUE, &done, graph_bit(b->g, true));
    if (seen & SEEN_STRING) {
        Path other = branch(b, test_kind(b, cell, cell_tests[TEST_STRING]), HINT_TRUE);
        leave(b, &done, graph_not(b->g, equals(b, load_string_length(b, cell), 0)));
        b->path = other;
    }
    return arrive(b, &done,
                  CALL_LEAF(b, CALL_REMOVABLE, REP_BIT, TYPE_BOOLEAN, to_boolean, "v", cell));
}

// Booleans are not recorded, so each speculation allows for them or is dropped once it fails.
Ref test_truthy(Builder *b, Ref value, Seen seen) {
    Graph *g = b->g;
    if (graph_is(g, value, TYPE_BOOLEAN))
        return graph_convert(g, value, REP_BIT);
    if (graph_is(g, value, TYPE_NUMBER))
        return test_number_truthy(b, value);
    if (graph_is(g, value, TYPE_HOLE)) // which a guard has just turned away
        return graph_bit(g, false);
    if (graph_is_constant(g, value))
        return graph_bit(g, to_boolean(graph_node(g, value)->bits));
    if (seen == SEEN_INT32 && may_assume(b, EXIT_NOT_INT32))
        return test_number_truthy(b, checked_int32(b, value));
    bool guesses = may_assume(b, EXIT_WRONG_TYPE);
    if (!seen && guesses && graph_may_be(g, value, TYPE_BOOLEAN)) {
        require_type(b, NULL, value, TEST_BOOLEAN);
        return is_value(b, value, VALUE_TRUE);
    }
    Join done = {0};
    Path other = branch(b, unary(b, IR_IsCell, value), HINT_NONE);
    if (guesses && !(seen & ~(SEEN_OBJECT | SEEN_NULLISH | SEEN_NUMBER))) {
        require_type(b, NULL, value, TEST_ANY_OBJECT);
        leave(b, &done, graph_bit(g, true));
    } else {
        leave(b, &done, test_cell_truthy(b, value, seen));
    }
    b->path = other;
    if (guesses && !(seen & SEEN_NUMBER)) {
        guard(b, graph_not(g, unary(b, IR_IsNumber, value)), EXIT_WRONG_TYPE);
    } else {
        other = branch(b, unary(b, IR_IsNumber, value), HINT_NONE);
        leave(b, &done, test_number_truthy(b, unary(b, IR_UnboxNumber, value)));
        b->path = other;
    }
    return arrive(b, &done, is_value(b, value, VALUE_TRUE));
}
