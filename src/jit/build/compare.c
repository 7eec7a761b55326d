// compare.c: equality and ordering. Each gives a bit.
#include "jit/build/elements.h"

// Equal ones may differ in their bits.
enum { TYPE_BY_CONTENT = TYPE_NUMBER | TYPE_STRING | TYPE_BIGINT };

static bool has_seen_only(const Builder *b, unsigned set) {
    return seen_here(b) && !(seen_here(b) & ~set) && may_assume(b, EXIT_WRONG_TYPE);
}

static Ref compare_with(Builder *b, Opcode op, IrOp equal, Ref x, Ref y) {
    _Static_assert(IR_I32Less - IR_I32Equal == 1 && IR_I32LessEqual - IR_I32Equal == 2 &&
                       IR_F64Less - IR_F64Equal == 1 && IR_F64LessEqual - IR_F64Equal == 2,
                   "each type's comparisons are in this order");
    IrOp less = equal + 1, at_most = equal + 2;
    switch (op) {
    case OP_Less: return pure(b, less, x, y);
    case OP_LessEqual: return pure(b, at_most, x, y);
    case OP_Greater: return pure(b, less, y, x);
    case OP_GreaterEqual: return pure(b, at_most, y, x);
    default: return pure(b, equal, x, y);
    }
}

static Ref compare_numbers(Builder *b, Opcode op, Ref x, Ref y) {
    bool as_int32 = are_int32(b, x, y);
    x = as_int32 ? checked_int32(b, x) : number_operand(b, x);
    y = as_int32 ? checked_int32(b, y) : number_operand(b, y);
    return compare_with(b, op, as_int32 ? IR_I32Equal : IR_F64Equal, x, y);
}

static Ref call_strictly_equal(Builder *b, Ref x, Ref y) {
    return CALL_LEAF(b, CALL_REMOVABLE, REP_BIT, TYPE_BOOLEAN, strictly_equal, "wvv",
                     address(b, b->cx), x, y);
}

static Ref atom_flag(Builder *b, Ref string) {
    Value known = known_cell(b, string);
    Ref flags = known ? int32(b, as_cell(known)->flags)
                      : load(b, string, FIELD(Cell, flags, UINT8, VOLATILE), TYPE_UINT31);
    return pure(b, IR_I32And, flags, int32(b, STRING_ATOM));
}

// Of two different cells. Only strings and BigInts can still be equal, and two atoms cannot.
static Ref compare_cells(Builder *b, Ref x, Ref y) {
    Ref no = graph_bit(b->g, false);
    Join done = {0};
    if (graph_is(b->g, y, TYPE_STRING)) {
        leave_unless(b, test_type(b, x, TEST_STRING), HINT_NONE, &done, no);
    } else {
        Ref kind = load_kind(b, x);
        leave_unless(b, pure(b, IR_I32LessEqual, kind, int32(b, KIND_BIGINT)), HINT_NONE, &done,
                     no);
        leave_unless(b, pure(b, IR_I32Equal, kind, load_kind(b, y)), HINT_NONE, &done, no);
        Path strings = branch(b, graph_not(b->g, equals(b, kind, KIND_STRING)), HINT_FALSE);
        leave(b, &done, call_strictly_equal(b, x, y));
        b->path = strings;
    }
    leave_unless(b, equals(b, pure(b, IR_I32And, atom_flag(b, x), atom_flag(b, y)), 0), HINT_NONE,
                 &done, no);
    leave_unless(b, pure(b, IR_I32Equal, load_string_length(b, x), load_string_length(b, y)),
                 HINT_NONE, &done, no);
    return arrive(b, &done, call_strictly_equal(b, x, y));
}

static Ref compare_with_number(Builder *b, Ref x, Ref number) {
    Join done = {0};
    if (graph_is(b->g, number, TYPE_INT32))
        leave_if(b, unary(b, IR_IsInt32, x), HINT_NONE, &done,
                 pure(b, IR_I32Equal, unary(b, IR_WordToI32, x), number));
    leave_unless(b, unary(b, IR_IsNumber, x), HINT_NONE, &done, graph_bit(b->g, false));
    return arrive(b, &done, pure(b, IR_F64Equal, unary(b, IR_UnboxNumber, x), number));
}

// Right for any values, with no guard.
Ref build_strict_equality(Builder *b, Ref x, Ref y) {
    Graph *g = b->g;
    Ref same = pure(b, IR_WordEqual, x, y);
    if (!graph_may_be(g, x, TYPE_BY_CONTENT) || !graph_may_be(g, y, TYPE_BY_CONTENT))
        return same;
    if (graph_is(g, x, TYPE_NUMBER) || graph_is(g, y, TYPE_NUMBER))
        return graph_is(g, y, TYPE_NUMBER) ? compare_with_number(b, x, y)
                                           : compare_with_number(b, y, x);
    if (graph_is(g, x, TYPE_STRING) && !graph_is(g, y, TYPE_STRING))
        return build_strict_equality(b, y, x);
    Ref left_unit = known_code_unit(b, x), right_unit = known_code_unit(b, y);
    if (left_unit && right_unit)
        return pure(b, IR_I32Equal, left_unit, right_unit);

    Join done = {0};
    Path other =
        branch(b, unary(b, IR_IsCell, graph_is(g, y, TYPE_CELL) ? x : pure(b, IR_WordOr, x, y)),
               HINT_NONE);
    leave_if(b, same, HINT_NONE, &done, graph_bit(g, true));
    leave(b, &done, compare_cells(b, x, y));
    b->path = other;
    if (graph_is(g, y, TYPE_CELL))
        return arrive(b, &done, graph_bit(g, false));
    leave_unless(b, unary(b, IR_IsNumber, x), HINT_NONE, &done, same);
    leave_if(b, unary(b, IR_IsInt32, pure(b, IR_WordAnd, x, y)), HINT_NONE, &done, same);
    leave_unless(b, unary(b, IR_IsNumber, y), HINT_NONE, &done, graph_bit(g, false));
    return arrive(b, &done,
                  pure(b, IR_F64Equal, unary(b, IR_UnboxNumber, x), unary(b, IR_UnboxNumber, y)));
}

static bool is_known_atom(const Builder *b, Ref value) {
    Value known = known_cell(b, value);
    return known && is_string(known) && as_cell(known)->flags & STRING_ATOM;
}

// An atom stays one, so the flags that have passed this guard are not loaded again.
static void guard_atom_if_string(Builder *b, Ref value) {
    Access flags = FIXED_FIELD(Cell, flags, UINT8, INTERNAL);
    if (is_known_atom(b, value) || peek(b, value, flags))
        return;
    Join done = {0};
    state_before(b);
    require_type(b, seen_here(b) == SEEN_STRING ? NULL : &done, value, TEST_STRING);
    guard(b, has_flag(b, load(b, value, flags, TYPE_UINT31), STRING_ATOM), EXIT_WRONG_VALUE);
    arrive(b, &done, NO_NODE);
}

// One string that is no atom speaks for the cases of a switch that it has not yet reached.
static Ref try_compare_atoms(Builder *b, Ref x, Ref y) {
    bool are_strings = seen_here(b) == SEEN_STRING || is_known_atom(b, x) || is_known_atom(b, y);
    if (!are_strings || known_code_unit(b, known_cell(b, x) ? y : x))
        return NO_NODE;
    if (site_bytes(b)[SITE_FLAGS] & SITE_TEXT || !may_assume(b, EXIT_WRONG_VALUE) ||
        x == b->last_text) {
        b->last_text = known_cell(b, x) ? NO_NODE : x;
        return NO_NODE;
    }
    guard_atom_if_string(b, x);
    guard_atom_if_string(b, y);
    return pure(b, IR_WordEqual, x, y);
}

// The result of `typeof`, kept in a variable or switched on, against a constant.
static Ref try_compare_type_name(Builder *b, Ref name, Ref expected) {
    const Node *node = graph_node(b->g, name);
    if (node->op != IR_Call || node->call->function != type_of || !is_known_atom(b, expected))
        return NO_NODE;
    Context *cx = b->cx;
    const Value names[] = {
        [TEST_UNDEFINED] = ATOM(cx, undefined), [TEST_BOOLEAN] = ATOM(cx, boolean),
        [TEST_NUMBER] = ATOM(cx, number),       [TEST_STRING] = ATOM(cx, string),
        [TEST_SYMBOL] = ATOM(cx, symbol),       [TEST_BIGINT] = ATOM(cx, bigint),
        [TEST_FUNCTION] = ATOM(cx, function),   [TEST_OBJECT] = ATOM(cx, object)};
    for (TypeTest test = 0; test < COUNT_OF(names); test++)
        if (names[test] == known_cell(b, expected))
            return test_type(b, graph_input(b->g, name, 3), test);
    return graph_bit(b->g, false);
}

static void guard_object_or_nullish(Builder *b, Ref value) {
    Join done = {0};
    state_before(b);
    if (seen_here(b) & SEEN_NULLISH)
        leave_if(b, test_nullish(b, value), HINT_NONE, &done, NO_NODE);
    require_type(b, NULL, value, TEST_ANY_OBJECT);
    arrive(b, &done, NO_NODE);
}

static Ref strict_equality(Builder *b, Ref x, Ref y) {
    if (graph_may_be(b->g, x, TYPE_BY_CONTENT) && graph_may_be(b->g, y, TYPE_BY_CONTENT) &&
        has_seen_only(b, SEEN_OBJECT | SEEN_NULLISH)) {
        guard_object_or_nullish(b, y);
        return pure(b, IR_WordEqual, x, y);
    }
    Ref result = try_compare_atoms(b, x, y);
    return result ? result : build_strict_equality(b, x, y);
}

// A site that has met other things may still meet int32s most of the time, which ordering does not
// record.
static Ref call_comparison(Builder *b, Opcode op, const void *function, Ref x, Ref y) {
    Join other = {0}, done = {0};
    if (op == OP_Equal ? seen_here(b) & SEEN_INT32
                       : seen_here(b) && !(seen_here(b) & SEEN_BIGINT)) {
        Ref left = require_index(b, &other, x), right = require_index(b, &other, y);
        leave(b, &done, compare_with(b, op, IR_I32Equal, left, right));
    }
    arrive(b, &other, NO_NODE);
    CallInfo info = {function, opcode_info[op].name, "wvv", CALL_REENTERS};
    Ref result = call_c(b, info, REP_TAGGED, TYPE_BOOLEAN, REFS(address(b, b->cx), x, y));
    return arrive(b, &done, is_value(b, result, VALUE_TRUE));
}

static Ref loose_equality(Builder *b, Ref x, Ref y) {
    if (has_seen_only(b, SEEN_OBJECT | SEEN_NULLISH)) {
        guard_object_or_nullish(b, x);
        guard_object_or_nullish(b, y);
        if (!(seen_here(b) & SEEN_NULLISH))
            return pure(b, IR_WordEqual, x, y);
        Join done = {0};
        leave_if(b, test_nullish(b, x), HINT_NONE, &done, test_nullish(b, y));
        return arrive(b, &done, pure(b, IR_WordEqual, x, y));
    }
    if (has_seen_only(b, SEEN_STRING) || has_seen_only(b, SEEN_BOOLEAN)) {
        require_type(b, NULL, x, seen_here(b) == SEEN_STRING ? TEST_STRING : TEST_BOOLEAN);
        require_type(b, NULL, y, seen_here(b) == SEEN_STRING ? TEST_STRING : TEST_BOOLEAN);
        return seen_here(b) == SEEN_STRING ? strict_equality(b, x, y) : pure(b, IR_WordEqual, x, y);
    }
    return call_comparison(b, OP_Equal, loosely_equal, x, y);
}

static Ref order_strings(Builder *b, Opcode op, Ref x, Ref y) {
    require_type(b, NULL, x, TEST_STRING);
    require_type(b, NULL, y, TEST_STRING);
    Ref left = known_code_unit(b, x), right = known_code_unit(b, y);
    if (!left || !right) {
        left = CALL_LEAF(b, CALL_REMOVABLE, REP_INT32, TYPE_INT32, string_compare, "wvv",
                         address(b, b->cx), x, y);
        right = int32(b, 0);
    }
    return compare_numbers(b, op, left, right);
}

Ref build_comparison(Builder *b, Opcode op, Ref x, Ref y) {
    static Value (*const orderings[])(Context *, Value, Value) = {
        operator_less, operator_less_equal, operator_greater, operator_greater_equal};
    bool is_equality = op == OP_Equal || op == OP_StrictEqual;
    bool both_numbers = graph_is(b->g, x, TYPE_NUMBER) && graph_is(b->g, y, TYPE_NUMBER);
    // Unlike ordering, equality does not treat null or undefined as a number.
    bool converts = !is_equality || (seen_here(b) && !(seen_here(b) & ~SEEN_NUMBER));
    if (both_numbers || (converts && are_numeric(b, x, y)))
        return compare_numbers(b, op, x, y);
    if (is_equality && !seen_here(b) && prune(b))
        return b->g->dead;
    Ref by_type = is_equality ? try_compare_type_name(b, x, y) : NO_NODE;
    if (by_type)
        return by_type;
    if (is_equality)
        return op == OP_Equal ? loose_equality(b, x, y) : strict_equality(b, x, y);
    if (has_seen_only(b, SEEN_STRING))
        return order_strings(b, op, x, y);
    return call_comparison(b, op, orderings[op - OP_Less], x, y);
}
