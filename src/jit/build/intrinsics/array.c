// array.c: the intrinsics of Array and its prototype. A call site has no record of the kinds of
// elements, so these test the kind each time.
#include "jit/build/intrinsics/intrinsics.h"
#include "object/dense.h"

// Gives a dense array room, and a kind that can hold the value. No program can see either.
static bool prepare_push(Context *cx, Array *array, Value value) {
    ElementsKind kind = array->object.cell.elements;
    if (kind == ELEMENTS_FROZEN || !elements_are_dense(kind) ||
        !array_reserve(cx, array, array->elements.length + 1))
        return false;
    if (!is_int32(value))
        array_generalize(cx, array, is_number(value) ? ELEMENTS_DOUBLE : ELEMENTS_ANY);
    return true;
}

// The kinds that hold a value boxed come first, as the likeliest.
static void sort_by_storage(Builder *b, Ref array, Ref value, Join *boxed, Join *unboxed) {
    Ref kind = load_elements_kind(b, array);
    leave_if(b, in_range(b, kind, ELEMENTS_ANY, ELEMENTS_ANY_HOLEY),
             graph_may_be(b->g, value, TYPE_NUMBER) ? HINT_NONE : HINT_TRUE, boxed, NO_NODE);
    Join neither = {0};
    Path other = branch(b, in_range(b, kind, ELEMENTS_INT32, ELEMENTS_INT32_HOLEY), HINT_TRUE);
    leave_if(b, unary(b, IR_IsInt32, value), HINT_TRUE, boxed, NO_NODE);
    leave_if(b, unary(b, IR_IsNumber, value), HINT_FALSE, &neither, NO_NODE);
    set_kind_unseen(b, array, pure(b, IR_I32Add, kind, int32(b, ELEMENTS_ANY - ELEMENTS_INT32)));
    leave(b, boxed, NO_NODE);
    b->path = other;
    leave_unless(b, unary(b, IR_IsNumber, value), HINT_NONE, &neither, NO_NODE);
    leave_if(b, in_range(b, kind, ELEMENTS_DOUBLE, ELEMENTS_DOUBLE_HOLEY), HINT_TRUE, unboxed,
             NO_NODE);
    arrive(b, &neither, NO_NODE);
}

static void store_sorted(Builder *b, Ref array, Ref index, Ref value, Join *boxed, Join *unboxed) {
    Join done = {0};
    merge_paths(b, boxed);
    store(b, array, load_data(b, array, ELEMENTS_ANY), index, element_access(ELEMENTS_ANY), value);
    leave(b, &done, NO_NODE);
    merge_paths(b, unboxed);
    store(b, NO_NODE, load_data(b, array, ELEMENTS_DOUBLE), index, element_access(ELEMENTS_DOUBLE),
          unary(b, IR_UnboxNumber, value));
    arrive(b, &done, NO_NODE);
}

static Ref push_one(Builder *b, Ref array, Ref value) {
    state_before(b);
    Join unready = {0}, boxed = {0}, unboxed = {0};
    Ref length = load_length(b, array, ELEMENTS_ANY),
        longer = pure(b, IR_I32Add, length, int32(b, 1));
    require(b, &unready, pure(b, IR_U32Less, length, load_capacity(b, array)), EXIT_OUT_OF_BOUNDS);
    sort_by_storage(b, array, value, &boxed, &unboxed);
    arrive(b, &unready, NO_NODE);
    guard(b,
          CALL_LEAF(b, CALL_WRITES, REP_BIT, TYPE_BOOLEAN, prepare_push, "wvv", address(b, b->cx),
                    array, value),
          EXIT_WRONG_SHAPE);
    if (graph_may_be(b->g, value, TYPE_NUMBER))
        leave_if(b,
                 in_range(b, load_elements_kind(b, array), ELEMENTS_DOUBLE, ELEMENTS_DOUBLE_HOLEY),
                 HINT_NONE, &unboxed, NO_NODE);
    leave(b, &boxed, NO_NODE);
    store_sorted(b, array, length, value, &boxed, &unboxed);
    store_length(b, array, longer);
    return longer;
}

static void guard_dense(Builder *b, Ref array) {
    guard(b, in_range(b, load_elements_kind(b, array), ELEMENTS_INT32, ELEMENTS_DOUBLE_HOLEY),
          EXIT_WRONG_SHAPE);
}

static void guard_dense_and_writable(Builder *b, Ref array) {
    guard_dense(b, array);
    guard(b, graph_not(b->g, equals(b, load_elements_kind(b, array), ELEMENTS_FROZEN)),
          EXIT_WRONG_SHAPE);
}

static Value push_reserved(Context *cx, Array *array, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        elements_set_dense(cx, &array->object, array->elements.length, values[i]);
        array->elements.length++;
    }
    return from_int32((int32_t)array->elements.length);
}

static Ref push_several(Builder *b, Ref array, const Invocation *call) {
    guard_dense_and_writable(b, array);
    Ref count = int32(b, (int32_t)call->count);
    Ref longer = pure(b, IR_I32Add, load_length(b, array, ELEMENTS_ANY), count);
    Join roomy = {0};
    leave_if(b, pure(b, IR_U32LessEqual, longer, load_capacity(b, array)), HINT_TRUE, &roomy,
             NO_NODE);
    guard(b,
          CALL_LEAF(b, CALL_WRITES, REP_BIT, TYPE_BOOLEAN, array_reserve, "wvi", address(b, b->cx),
                    array, longer),
          EXIT_WRONG_SHAPE);
    arrive(b, &roomy, NO_NODE);
    CallInfo info = {push_reserved, "push_reserved",     "wvi",
                     CALL_WRITES,   .array_position = 2, .array_count = call->count};
    call_c_with_array(b, info, TYPE_UINT31, REFS(address(b, b->cx), array, count), call->arguments);
    commit(b);
    return longer;
}

// Of an array whose kind is dense, below its length. If `takes`, it leaves a hole.
static Ref read_dense(Builder *b, Ref array, Ref index, bool takes) {
    Join done = {0};
    Path doubles = branch(
        b, pure(b, IR_I32Less, load_elements_kind(b, array), int32(b, ELEMENTS_DOUBLE)), HINT_NONE);
    Ref data = load_data(b, array, ELEMENTS_ANY);
    Ref element =
        load_indexed(b, data, index, element_access(ELEMENTS_ANY), TYPE_VALUE | TYPE_HOLE);
    if (takes)
        store(b, NO_NODE, data, index, element_access(ELEMENTS_ANY),
              graph_immediate(b->g, VALUE_HOLE));
    leave_unless(b, is_value(b, element, VALUE_HOLE), HINT_TRUE, &done, element);
    leave(b, &done, undefined(b));

    b->path = doubles;
    data = load_data(b, array, ELEMENTS_DOUBLE);
    element = load_indexed(b, data, index, element_access(ELEMENTS_DOUBLE), TYPE_NUMBER);
    if (takes)
        store(b, NO_NODE, data, index, element_access(ELEMENTS_DOUBLE),
              graph_constant(b->g, REP_FLOAT64, DOUBLE_HOLE_BITS, TYPE_NUMBER));
    leave_if(b, is_double_hole(b, element), HINT_FALSE, &done, undefined(b));
    return arrive(b, &done, element);
}

static Ref build_pop(Builder *b, Ref array) {
    guard_dense_and_writable(b, array);
    Join done = {0};
    Ref length = load_length(b, array, ELEMENTS_ANY),
        last = pure(b, IR_I32Sub, length, int32(b, 1));
    leave_if(b, equals(b, length, 0), HINT_NONE, &done, undefined(b));
    Ref element = read_dense(b, array, last, true);
    store_length(b, array, last);
    return arrive(b, &done, element);
}

static Ref build_at(Builder *b, Ref array, Ref index) {
    if (!may_assume(b, EXIT_NOT_INT32))
        return NO_NODE;
    guard_dense(b, array);
    Ref length = load_length(b, array, ELEMENTS_ANY);
    index = checked_int32(b, index);
    index = graph_select(b->g, pure(b, IR_I32Less, index, int32(b, 0)),
                         pure(b, IR_I32Add, index, length), index);
    Join done = {0};
    leave_unless(b, pure(b, IR_U32Less, index, length), HINT_NONE, &done, undefined(b));
    return arrive(b, &done, read_dense(b, array, index, false));
}

static int32_t index_of(Context *cx, const Array *array, Value wanted) {
    return dense_find(cx, array, wanted, 0, (int32_t)array->elements.length);
}

// Only holes and NaN tell `includes` from `indexOf`.
static Ref build_search(Builder *b, Ref array, Ref wanted, bool only_asks) {
    guard_dense(b, array);
    if (only_asks) {
        Ref number = unary(b, IR_UnboxNumber, wanted);
        Join plain = {0};
        guard(b, graph_not(b->g, is_value(b, wanted, VALUE_UNDEFINED)), EXIT_WRONG_TYPE);
        leave_unless(b, unary(b, IR_IsNumber, wanted), HINT_NONE, &plain, NO_NODE);
        guard(b, pure(b, IR_F64Equal, number, number), EXIT_WRONG_TYPE);
        arrive(b, &plain, NO_NODE);
    }
    Ref index = CALL_LEAF(b, CALL_REMOVABLE, REP_INT32, TYPE_INT32, index_of, "wvv",
                          address(b, b->cx), array, wanted);
    return only_asks ? pure(b, IR_I32LessEqual, int32(b, 0), index) : index;
}

static Ref build_method(Builder *b, const Intrinsic *it) {
    Ref array = it->call.self, first = argument(b, it, 0);
    if (!can_require_plain_array(b) || (it->call.count > 1 && it->id != INLINE_ARRAY_PUSH))
        return NO_NODE;
    require_plain_array(b, NULL, array);
    switch (it->id) {
    case INLINE_ARRAY_AT: return build_at(b, array, first);
    case INLINE_ARRAY_POP: return build_pop(b, array);
    case INLINE_ARRAY_PUSH:
        return it->call.count == 1 ? push_one(b, array, first) : push_several(b, array, &it->call);
    default: return build_search(b, array, first, it->id == INLINE_ARRAY_INCLUDES);
    }
}

static Value new_holes(Context *cx, uint32_t length) { return array_with_length(cx, length); }

static Ref build_with_length(Builder *b, Ref length) {
    if (length == int32(b, 0))
        return build_array(b, ELEMENTS_INT32, NULL, 0);
    if (!guesses_int32(b, length))
        return NO_NODE;
    length = checked_int32(b, length);
    guard(b, pure(b, IR_I32LessEqual, int32(b, 0), length), EXIT_WRONG_TYPE);
    context_shape(b->cx, SHAPE_ARRAY); // which the leaf must not be the first to ask for
    return CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_OTHER_OBJECT, new_holes, "wi",
                     address(b, b->cx), length);
}

static Ref build_constructor(Builder *b, const Invocation *call) {
    if (call->count == 1)
        return build_with_length(b, call->arguments[0]);
    return build_array_of(b, &(RefVector){(Ref *)call->arguments, call->count});
}

static Ref build_species(Builder *b, Ref original, Ref length) {
    if (!invariant_holds(b->cx, INVARIANT_ARRAY_SPECIES) || !may_assume(b, EXIT_WRONG_SHAPE))
        return NO_NODE;
    rely_on(b, b->cx->invariants[INVARIANT_ARRAY_SPECIES]);
    require_shape(b, NULL, original, context_shape(b->cx, SHAPE_ARRAY)->id);
    return build_with_length(b, length);
}

static Ref build_is_array(Builder *b, Ref value) {
    Join done = {0};
    leave_unless(b, unary(b, IR_IsCell, value), HINT_NONE, &done, graph_bit(b->g, false));
    Ref kind = load_kind(b, value);
    guard(b, graph_not(b->g, equals(b, kind, KIND_PROXY)), EXIT_WRONG_TYPE);
    guard(b, graph_not(b->g, equals(b, kind, KIND_CALLABLE_PROXY)), EXIT_WRONG_TYPE);
    return arrive(b, &done, equals(b, kind, KIND_ARRAY));
}

// Defining an element consults no prototype, but an array that is one must be watched.
static void define_element(Builder *b, Join *miss, Ref array, Ref index, Ref value) {
    index = require_index(b, miss, index);
    require_shape(b, miss, array, context_shape(b->cx, SHAPE_ARRAY)->id);
    Ref length = load_length(b, array, ELEMENTS_ANY);
    require(b, miss, pure(b, IR_U32LessEqual, index, length), EXIT_OUT_OF_BOUNDS);
    require(b, miss, pure(b, IR_U32Less, index, load_capacity(b, array)), EXIT_OUT_OF_BOUNDS);
    Join boxed = {0}, unboxed = {0};
    sort_by_storage(b, array, value, &boxed, &unboxed);
    leave(b, miss, NO_NODE);
    store_sorted(b, array, index, value, &boxed, &unboxed);
    store_length(b, array, pure(b, IR_I32Add, length, pure(b, IR_I32Equal, index, length)));
}

static Ref build_define(Builder *b, const Intrinsic *it) {
    Join miss = {0}, done = {0};
    define_element(b, &miss, argument(b, it, 0), argument(b, it, 1), argument(b, it, 2));
    leave(b, &done, undefined(b));
    merge_paths(b, &miss);
    return arrive_or_call(b, &done, it);
}

Ref build_array_intrinsic(Builder *b, const Intrinsic *it) {
    switch (it->id) {
    case INLINE_ARRAY: return build_constructor(b, &it->call);
    case INLINE_ARRAY_IS_ARRAY: return build_is_array(b, argument(b, it, 0));
    case INLINE_ARRAY_SPECIES_CREATE:
        return build_species(b, argument(b, it, 0), argument(b, it, 1));
    case INLINE_CREATE_DATA_ELEMENT: return build_define(b, it);
    default: return build_method(b, it);
    }
}
