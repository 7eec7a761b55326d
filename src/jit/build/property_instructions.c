// property_instructions.c: each instruction that reaches a property: its fast form, or its call.
#include "jit/build/builder.h"

// The one name that a keyed access has had, guarded; or the hole.
static Key guard_only_name(Builder *b, Ref key, const PropertyCache *cache) {
    if (cache->keyed != KEYED_NAME || cache->element_kinds || cache->state != CACHE_SHAPES ||
        !may_assume(b, EXIT_WRONG_VALUE))
        return VALUE_HOLE;
    guard_identity(b, key, cache->key);
    return cache->key;
}

static Ref build_get_named(Builder *b, Ref base, PropertyCache *cache) {
    Ref result = try_get_global_property(b, base, cache->key);
    result = result ? result : try_get_named(b, base, base, cache->key, cache);
    if (result)
        return result;
    if (cache->state == CACHE_MEGAMORPHIC)
        return CALL_OUT(b, TYPE_VALUE, megamorphic_get, "vv", base, constant(b, cache->key));
    return CALL_OUT(b, TYPE_VALUE, op_get_named, "vw", base, address(b, cache));
}

static Ref build_get_keyed(Builder *b, Ref base, Ref key, PropertyCache *cache) {
    Key name = guard_only_name(b, key, cache);
    Ref result = name ? try_get_named(b, base, base, name, cache) : NO_NODE;
    if (result)
        return result;
    if (b->activity->now.opcode == OP_GetElement)
        return build_get_element(b, base, key, cache);
    return CALL_OUT(b, TYPE_VALUE, op_get_private, "vvw", base, key, address(b, cache));
}

static Ref build_has_keyed(Builder *b, Ref base, Ref key, PropertyCache *cache) {
    Key name = guard_only_name(b, key, cache);
    Ref result = name ? try_has_named(b, base, name, cache) : NO_NODE;
    return result ? result : build_has_element(b, base, key, cache);
}

static void build_set_keyed(Builder *b, Ref base, Ref key, Ref value, PropertyCache *cache) {
    Opcode op = b->activity->now.opcode;
    Key name = guard_only_name(b, key, cache);
    if (name && try_set_named(b, base, name, value, cache, op == OP_DefinePrivate))
        return;
    if (op == OP_SetElement)
        build_set_element(b, base, key, value, cache);
    else if (op == OP_SetPrivate)
        CALL_OUT(b, TYPE_VALUE, op_set_private, "vvvw", base, key, value, address(b, cache));
    else
        CALL_OUT(b, TYPE_VALUE, op_define_private, "vvvw", base, key, value, address(b, cache));
}

static Ref build_get_prototype(Builder *b, Ref object) {
    uint32_t id = known_shape_id(b, object);
    Value known = known_of_type(b, object, TYPE_OBJECT);
    if (id == SHAPE_ID_NONE && known && may_assume(b, EXIT_WRONG_SHAPE) &&
        shape_observe(object_shape(b->cx, as_object(known)))) {
        id = as_cell(known)->shape;
        require_shape(b, NULL, object, id);
    }
    if (id < SHAPE_ID_FIRST_OBJECT)
        return CALL_LEAF(b, CALL_REMOVABLE, REP_TAGGED, TYPE_OBJECT | TYPE_NULL, op_get_prototype,
                         "wv", address(b, b->cx), object);
    const Object *prototype = b->cx->runtime->shapes[id]->prototype;
    return constant(b, prototype ? from_cell(prototype) : VALUE_NULL);
}

void build_property_instruction(Builder *b) {
    Opcode op = b->activity->now.opcode;
    if (op == OP_GetPrototype) {
        set_result(b, build_get_prototype(b, operand(b, 1)));
        return;
    }
    PropertyCache *cache =
        &b->activity->routine
             ->property_caches[immediate(b, (uint32_t)strlen(opcode_info[op].operands) - 1)];
    if (cache->state == CACHE_EMPTY && !cache->element_kinds && !cache->keyed && prune(b))
        return;
    switch (op) {
    case OP_GetNamed: set_result(b, build_get_named(b, operand(b, 1), cache)); break;
    case OP_SetNamed:
        if (!try_set_global_property(b, operand(b, 0), cache->key, operand(b, 1)) &&
            !try_set_named(b, operand(b, 0), cache->key, operand(b, 1), cache, false))
            CALL_OUT(b, TYPE_VALUE, op_set_named, "vvwv", operand(b, 0), operand(b, 1),
                     address(b, cache), routine_constant(b));
        break;
    case OP_DefineNamed:
        if (!try_set_named(b, operand(b, 0), cache->key, operand(b, 1), cache, true))
            CALL_OUT(b, TYPE_VALUE, op_define_named, "vvw", operand(b, 0), operand(b, 1),
                     address(b, cache));
        break;
    case OP_GetSuper: {
        Ref result = try_get_named(b, operand(b, 1), operand(b, 2), cache->key, cache);
        set_result(b, result ? result
                             : CALL_OUT(b, TYPE_VALUE, op_get_super, "vvw", operand(b, 1),
                                        operand(b, 2), address(b, cache)));
        break;
    }
    case OP_GetElement:
    case OP_GetPrivate:
        set_result(b, build_get_keyed(b, operand(b, 1), operand(b, 2), cache));
        break;
    case OP_HasElement:
        set_result(b, build_has_keyed(b, operand(b, 1), operand(b, 2), cache));
        break;
    default: build_set_keyed(b, operand(b, 0), operand(b, 1), operand(b, 2), cache);
    }
}
