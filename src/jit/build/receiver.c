// receiver.c: `this`, as a constructor makes it and as a sloppy function coerces it.
#include "jit/build/builder.h"

static Ref build_instance(Builder *b, Ref new_target) {
    Routine *routine = b->activity->routine;
    const CallSite *site = &routine->call_sites[immediate(b, 2)];
    if (!known_cell(b, new_target) && site->state == CALLED_FUNCTION &&
        may_assume(b, EXIT_WRONG_VALUE))
        new_target = guard_identity(b, new_target, site->target);
    Value prototype = known_cell(b, new_target)
                          ? known_property(b, new_target, ATOM(b->cx, prototype))
                          : VALUE_HOLE;
    if (!prototype || !is_object(prototype))
        return CALL_OUT(b, TYPE_OTHER_OBJECT, op_create_this, "vvw",
                        constant(b, from_cell(routine)), new_target,
                        address(b, &routine->property_caches[immediate(b, 3)]));
    Shape *root = object_shape(b->cx, object_new_instance(b->cx, as_object(prototype),
                                                          routine->bytecode->expected_properties));
    if (root->cell.flags & SHAPE_SIZING)
        shape_finish_sizing(b->cx, root);
    return allocate_object(b, root);
}

void build_create_this(Builder *b) {
    Ref new_target = operand(b, 1), is_call = is_value(b, new_target, VALUE_UNDEFINED);
    uint8_t flags = site_bytes(b)[SITE_FLAGS];
    if (!graph_is_constant(b->g, is_call) && !(flags & SITE_TRUE) &&
        may_assume(b, EXIT_WRONG_TYPE)) {
        guard(b, is_call, EXIT_WRONG_TYPE);
        set_register(b, immediate(b, 1), undefined(b));
        return;
    }
    Join done = {0};
    leave_if(b, is_call, HINT_NONE, &done, operand(b, 0));
    set_result(b, arrive(b, &done, is_reachable(b) ? build_instance(b, new_target) : NO_NODE));
}

Ref build_coerce_this(Builder *b, Ref self) {
    if (graph_is(b->g, self, TYPE_NULLISH))
        return constant(b, from_cell(b->cx->global));
    if (graph_is(b->g, self, TYPE_OBJECT) ||
        (!(seen_here(b) & ~SEEN_OBJECT) && may_assume(b, EXIT_WRONG_TYPE)))
        return guard_seen(b, self, SEEN_OBJECT);
    for (ShapeId id = SHAPE_ID_STRING; id < SHAPE_ID_FIRST_OBJECT; id++)
        primitive_prototype(b->cx, id); // which the leaf must not be the first to ask for
    Join done = {0};
    leave_if(b, test_type(b, self, TEST_ANY_OBJECT), HINT_NONE, &done, self);
    return arrive(b, &done,
                  CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_OBJECT, op_coerce_this, "wv",
                            address(b, b->cx), self));
}
