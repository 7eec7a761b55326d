// iterator.c: the built-in iterators. Each result is allocated inline, for escape analysis to
// remove.
#include "builtins/array.h"
#include "builtins/keyed.h"
#include "builtins/text.h"
#include "jit/build/intrinsics/intrinsics.h"

#define ARRAY_ITERATOR(member) FIELD(ArrayIterator, member, TAGGED, INTERNAL)

// Whether the call is a step of a loop or a pattern, whose result no script sees, and whose value
// goes unread once it is done. Only those test that a result is an object and then read `done`.
static bool is_protocol_step(const Builder *b) {
    const Activity *a = b->activity;
    if (a->now.opcode != OP_CallMethod || immediate(b, 4) != 0)
        return false;
    const DecodedInstruction *test = analysis_instruction(a->analysis, a->now.next);
    if (test->opcode != OP_IfTypeOf || test->operands[1] != TEST_ANY_OBJECT)
        return false;
    const DecodedInstruction *read = analysis_instruction(a->analysis, (uint32_t)test->operands[3]);
    return read->opcode == OP_GetNamed && read->operands[1] == a->now.operands[0] &&
           a->routine->property_caches[read->operands[2]].key == ATOM(b->cx, done);
}

static void initialize_result(Builder *b, Ref result, Key key, Ref value) {
    const Field *field = shape_find(b->cx, context_shape(b->cx, SHAPE_ITERATOR_RESULT), key);
    initialize(b, result, property_access(field, true, field->slot, true), value);
}

static Ref build_result(Builder *b, Ref value, Ref is_done) {
    Join done = {0};
    if (!is_protocol_step(b))
        leave_if(b, is_done, HINT_FALSE, &done, undefined(b));
    value = arrive(b, &done, value);
    Ref result = allocate_object(b, context_shape(b->cx, SHAPE_ITERATOR_RESULT));
    initialize_result(b, result, ATOM(b->cx, value), value);
    initialize_result(b, result, ATOM(b->cx, done), is_done);
    return result;
}

// Where the sort of iteration is known, so is whether there is a pair, which can then go too.
static Ref choose_value(Builder *b, Ref iteration, Ref key, Ref value) {
    Join done = {0};
    iteration = unary(b, IR_WordToI32, iteration);
    leave_if(b, equals(b, iteration, ITERATE_KEYS), HINT_NONE, &done, key);
    leave_if(b, equals(b, iteration, ITERATE_VALUES), HINT_NONE, &done, value);
    return arrive(b, &done, build_array(b, ELEMENTS_ANY, (Ref[]){key, value}, 2));
}

static Ref build_array_iterator(Builder *b, const Intrinsic *it) {
    Ref target = guard_seen(b, it->call.self, SEEN_OBJECT);
    const Shape *shape =
        shape_root(b->cx, KIND_ARRAY_ITERATOR, INTRINSIC(b->cx, array_iterator_prototype), 0);
    Ref iterator = allocate(b, (Cell){.shape = shape->id, .kind = KIND_ARRAY_ITERATOR},
                            sizeof(ArrayIterator), TYPE_OTHER_OBJECT);
    initialize(b, iterator, ARRAY_ITERATOR(target), target);
    initialize(b, iterator, ARRAY_ITERATOR(index), int32(b, 0));
    initialize(b, iterator, FIXED_FIELD(ArrayIterator, iteration, TAGGED, INTERNAL),
               int32(b, it->native->magic));
    return iterator;
}

// The element; the hole past the end; or VALUE_EXCEPTION if only the built-in itself can tell.
static Value peek_element(Context *cx, Value target, uint32_t index) {
    if (is_hole(target))
        return VALUE_HOLE;
    if (is_kind(target, KIND_TYPED_ARRAY)) {
        const TypedArray *array = as_typed_array(target);
        return index < array->length                          ? typed_array_load(cx, array, index)
               : array->out_of_bounds || array->tracks_length ? VALUE_EXCEPTION
                                                              : VALUE_HOLE;
    }
    if (is_kind(target, KIND_ARRAY) && index >= as_array(target)->elements.length)
        return VALUE_HOLE;
    Value element =
        is_kind(target, KIND_ARRAY) ? elements_get_dense(as_object(target), index) : VALUE_HOLE;
    return is_hole(element) ? VALUE_EXCEPTION : element;
}

static Ref step_array(Builder *b, Ref iterator) {
    if (!may_assume(b, EXIT_NOT_INT32))
        return NO_NODE;
    guard_kind(b, iterator, KIND_ARRAY_ITERATOR);
    Ref target = load(b, iterator, ARRAY_ITERATOR(target), TYPE_OBJECT | TYPE_HOLE);
    Ref index = checked_int32(b, load(b, iterator, ARRAY_ITERATOR(index), TYPE_NUMBER));
    Ref element = CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_VALUE | TYPE_HOLE | TYPE_SENTINEL,
                            peek_element, "wvi", address(b, b->cx), target, index);
    guard(b, graph_not(b->g, is_value(b, element, VALUE_EXCEPTION)), EXIT_WRONG_TYPE);
    Ref is_done = is_value(b, element, VALUE_HOLE);
    Join stepped = {0};
    Path ended = branch(b, graph_not(b->g, is_done), HINT_TRUE);
    store(b, NO_NODE, iterator, NO_NODE, ARRAY_ITERATOR(index),
          pure(b, IR_I32Add, index, int32(b, 1)));
    leave(b, &stepped, element);
    b->path = ended;
    store(b, NO_NODE, iterator, NO_NODE, ARRAY_ITERATOR(target), graph_immediate(b->g, VALUE_HOLE));
    element = arrive(b, &stepped, undefined(b));
    Ref iteration =
        load(b, iterator, FIXED_FIELD(ArrayIterator, iteration, TAGGED, INTERNAL), TYPE_UINT31);
    return build_result(b, choose_value(b, iteration, index, element), is_done);
}

static Ref build_keyed_iterator(Builder *b, const Intrinsic *it) {
    CellKind kind = it->native->magic & 0xff;
    guard_kind(b, it->call.self, kind);
    // The leaf must not be the first to ask for it.
    context_intrinsic(b->cx, kind == KIND_MAP ? INTRINSIC_map_iterator_prototype
                                              : INTRINSIC_set_iterator_prototype);
    Ref iteration = int32(b, it->native->magic >> 8);
    Ref iterator = CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_OTHER_OBJECT, keyed_iterator_new,
                             "wvi", address(b, b->cx), it->call.self, iteration);
    // It holds this already. The store tells the graph.
    initialize(b, iterator, FIXED_FIELD(KeyedIterator, iteration, TAGGED, INTERNAL), iteration);
    return iterator;
}

static Ref step_keyed(Builder *b, Ref iterator, CellKind kind) {
    guard_kind(b, iterator, kind);
    Ref entry = CALL_LEAF(b, 0, REP_WORD, TYPE_INTERNAL, keyed_iterator_step, "wv",
                          address(b, b->cx), iterator);
    commit(b);
    static const Value nothing[] = {VALUE_UNDEFINED, VALUE_UNDEFINED};
    Ref is_done = pure(b, IR_WordEqual, entry, graph_word(b->g, 0));
    entry = graph_select(b->g, is_done, address(b, nothing), entry);
    Access first = {0, MEMORY_TAGGED, .alias = ALIAS_VOLATILE};
    Ref key = load(b, entry, first, TYPE_VALUE);
    Ref value = kind == KIND_MAP_ITERATOR ? load(b, entry, item_at(first, 1), TYPE_VALUE) : key;
    Ref iteration =
        load(b, iterator, FIXED_FIELD(KeyedIterator, iteration, TAGGED, INTERNAL), TYPE_UINT31);
    return build_result(b, choose_value(b, iteration, key, value), is_done);
}

static Ref step_string(Builder *b, Ref iterator) {
    guard_kind(b, iterator, KIND_STRING_ITERATOR);
    Ref value = CALL_LEAF(b, 0, REP_TAGGED, TYPE_STRING | TYPE_UNDEFINED, string_iterator_step,
                          "wv", address(b, b->cx), iterator);
    commit(b);
    return build_result(b, value, is_value(b, value, VALUE_UNDEFINED));
}

Ref build_iterator_intrinsic(Builder *b, const Intrinsic *it) {
    switch (it->id) {
    case INLINE_ARRAY_ITERATE: return build_array_iterator(b, it);
    case INLINE_ARRAY_NEXT: return step_array(b, it->call.self);
    case INLINE_KEYED_ITERATE: return build_keyed_iterator(b, it);
    case INLINE_KEYED_NEXT: return step_keyed(b, it->call.self, it->native->magic);
    default: return step_string(b, it->call.self);
    }
}
