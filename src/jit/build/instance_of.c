// instance_of.c: `instanceof`, as a short walk up the prototype chain where the right side is
// known.
#include "jit/build/builder.h"
#include "object/inlinable.h"

static Ref load_prototype(Builder *b, Ref object) {
    Ref id = load_shape(b, object, false);
    if (graph_is_constant(b->g, id) && graph_int32_of(b->g, id) >= SHAPE_ID_FIRST_OBJECT)
        return constant(b, from_cell(b->cx->runtime->shapes[graph_int32_of(b->g, id)]->prototype));
    Ref table =
        load(b, address(b, b->cx->runtime), FIELD(Runtime, shapes, WORD, VOLATILE), TYPE_INTERNAL);
    Ref shape = load_indexed(b, table, id, (Access){0, MEMORY_WORD, .alias = ALIAS_VOLATILE},
                             TYPE_INTERNAL);
    return load(b, shape, FIELD(Shape, prototype, TAGGED, VOLATILE), TYPE_OBJECT | TYPE_HOLE);
}

// Chains are short, and nearly all end in Object.prototype, whose own prototype cannot change.
// A proxy's shape has no prototype, so it fails the guard as a longer chain does.
static Ref search_prototypes(Builder *b, Ref value, Value wanted) {
    enum { LINKS_FOLLOWED = 4 };
    Graph *g = b->g;
    Join done = {0};
    state_before(b);
    leave_unless(b, test_type(b, value, TEST_ANY_OBJECT), HINT_NONE, &done, graph_bit(g, false));
    for (int link = 1;; link++) {
        value = load_prototype(b, value);
        leave_if(b, pure(b, IR_WordEqual, value, constant(b, wanted)), HINT_NONE, &done,
                 graph_bit(g, true));
        Ref is_last = pure(b, IR_WordEqual, value,
                           constant(b, from_cell(INTRINSIC(b->cx, object_prototype))));
        if (link == LINKS_FOLLOWED) {
            guard(b, is_last, EXIT_OUT_OF_BOUNDS);
            return arrive(b, &done, graph_bit(g, false));
        }
        leave_if(b, is_last, link == 1 ? HINT_NONE : HINT_TRUE, &done, graph_bit(g, false));
        guard(b, graph_not(g, is_value(b, value, VALUE_HOLE)), EXIT_OUT_OF_BOUNDS);
    }
}

static bool has_default_instance_test(Builder *b, Ref target) {
    Value method = known_property(b, target, SYMBOL(b->cx, hasInstance));
    return method && is_kind(method, KIND_NATIVE_FUNCTION) &&
           ((NativeFunction *)as_cell(method))->inlinable == INLINE_FUNCTION_HAS_INSTANCE;
}

Ref build_instance_of(Builder *b, Ref value, Ref target, const CallSite *site) {
    if (site->state == CALLED_NOTHING && prune(b))
        return b->g->dead;
    if (!known_cell(b, target) && site->state == CALLED_FUNCTION && may_assume(b, EXIT_WRONG_VALUE))
        target = guard_identity(b, target, site->target);
    Value function = known_cell(b, target);
    bool is_plain =
        function && (is_kind(function, KIND_CLOSURE) || is_kind(function, KIND_NATIVE_FUNCTION));
    if (is_plain && has_default_instance_test(b, target)) {
        Value prototype = known_property(b, target, ATOM(b->cx, prototype));
        if (prototype && is_object(prototype))
            return may_assume(b, EXIT_OUT_OF_BOUNDS)
                       ? search_prototypes(b, value, prototype)
                       : CALL_OUT(b, TYPE_BOOLEAN, op_inherits_from, "vv", value,
                                  constant(b, prototype));
    }
    return CALL_OUT(b, TYPE_BOOLEAN, op_instance_of, "vv", value, target);
}
