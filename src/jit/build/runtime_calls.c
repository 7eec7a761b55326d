// runtime_calls.c: the Runtime instruction, and the few of its operations that have a fast form.
#include "jit/build/builder.h"

static bool peek_plain_array(Builder *b, Ref array, RefVector *values) {
    return known_shape_id(b, array) == context_shape(b->cx, SHAPE_ARRAY)->id &&
           peek_elements(b, array, values);
}

// The array is a temporary that nothing else has seen yet, so a longer one can take its place.
static Ref append_known(Builder *b, bool spreads, uint32_t count) {
    enum { LONGEST = 32 };
    const Ref *arguments = operand_list(b, 2);
    RefVector values = {0};
    if (!peek_plain_array(b, arguments[0], &values) ||
        (spreads && !(peek_plain_array(b, arguments[1], &values) && rely_on_array_iteration(b))))
        return NO_NODE;
    for (uint32_t i = 1; i < count && !spreads; i++)
        VECTOR_PUSH(b->arena, &values, arguments[i]);
    if (values.count > LONGEST)
        return NO_NODE;
    Ref array = build_array_of(b, &values);
    set_register(b, immediate(b, 2), array);
    return array;
}

static Ref call_known_list(Builder *b, bool constructs) {
    const Ref *arguments = operand_list(b, 2);
    RefVector values = {0};
    if (!may_assume(b, EXIT_WRONG_TYPE) || !peek_plain_array(b, arguments[2], &values))
        return NO_NODE;
    // What cannot be called is left to the interpreter, for the sake of its message.
    Value known = known_cell(b, arguments[0]);
    if (constructs && !(known && is_constructor(known)))
        return NO_NODE;
    require_type(b, NULL, arguments[0], TEST_FUNCTION);
    return build_call(b,
                      (Invocation){arguments[0], constructs ? undefined(b) : arguments[1],
                                   constructs ? arguments[1] : undefined(b), values.items,
                                   values.count},
                      NULL);
}

static Ref try_fast_form(Builder *b, RuntimeCall id, uint32_t count) {
    Ref first = count ? operand(b, 2) : NO_NODE;
    switch (id) {
    case RUNTIME_require_coercible:
        if (!may_assume(b, EXIT_WRONG_TYPE))
            return NO_NODE;
        guard(b, graph_not(b->g, test_nullish(b, first)), EXIT_WRONG_TYPE);
        return first;
    case RUNTIME_to_object:
        return may_assume(b, EXIT_WRONG_TYPE) ? guard_seen(b, first, SEEN_OBJECT) : NO_NODE;
    case RUNTIME_has_private: {
        Value name = known_of_type(b, operand_list(b, 2)[1], TYPE_SYMBOL);
        return name ? try_has_named(b, first, name, NULL) : NO_NODE;
    }
    case RUNTIME_append:
    case RUNTIME_append_spread: return append_known(b, id == RUNTIME_append_spread, count);
    case RUNTIME_spread_list:
        return peek_plain_array(b, first, &(RefVector){0}) && rely_on_array_iteration(b) ? first
                                                                                         : NO_NODE;
    case RUNTIME_call_spread:
    case RUNTIME_construct_spread: return call_known_list(b, id == RUNTIME_construct_spread);
    default: return NO_NODE;
    }
}

void build_runtime_call(Builder *b) {
#define X(name) "runtime_" #name,
    static const char *const names[] = {RUNTIME_CALLS(X)};
#undef X
    RuntimeCall id = immediate(b, 1);
    uint32_t count = immediate(b, 3);
    CallInfo info = {runtime_functions[id], names[id],           "wi",
                     CALL_REENTERS,         .array_position = 1, .array_count = count};
    Ref result = try_fast_form(b, id, count);
    if (!result)
        result = call_c_with_array(b, info, TYPE_VALUE | TYPE_HOLE | TYPE_INTERNAL,
                                   REFS(address(b, b->cx), int32(b, (int32_t)count)),
                                   operand_list(b, 2));
    set_result(b, result);
}
