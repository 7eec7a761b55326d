// variables.c: captured, module and global variables.
#include "jit/build/builder.h"

enum { TYPE_IN_SCOPE = TYPE_VALUE | TYPE_HOLE | TYPE_INTERNAL };

Ref closure_scope(Builder *b, Ref closure) {
    Value known = known_cell(b, closure);
    return known ? constant(b, as_closure(known)->scope)
                 : load(b, closure, FIXED_FIELD(Closure, scope, TAGGED, INTERNAL),
                        TYPE_INTERNAL | TYPE_UNDEFINED);
}

static Ref outer_scope(Builder *b, Ref scope, uint32_t depth) {
    for (; depth; depth--) {
        Value known = known_cell(b, scope);
        scope = known ? constant(b, ((Scope *)as_cell(known))->parent)
                      : load(b, scope, FIXED_FIELD(Scope, parent, TAGGED, INTERNAL),
                             TYPE_INTERNAL | TYPE_UNDEFINED);
    }
    return scope;
}

static Access scope_slot(uint32_t slot) {
    return item_at(FIELD(Scope, slots, TAGGED, SCOPE), slot);
}

static Ref get_scoped(Builder *b, bool is_fixed) {
    Ref scope = outer_scope(b, operand(b, 1), immediate(b, 2));
    Value known = known_cell(b, scope);
    Value value =
        known && is_fixed ? ((Scope *)as_cell(known))->slots[immediate(b, 3)] : VALUE_HOLE;
    return is_hole(value) || is_undefined(value)
               ? load(b, scope, scope_slot(immediate(b, 3)), TYPE_IN_SCOPE)
               : constant(b, value);
}

static void check_initialized(Builder *b) {
    Ref is_missing = is_value(b, operand(b, 0), VALUE_HOLE);
    if (!has_failed_at(b, b->activity->now.offset, EXIT_HOLE) && b->activity->has_feedback) {
        guard(b, graph_not(b->g, is_missing), EXIT_HOLE);
        return;
    }
    Path present = branch(b, is_missing, HINT_FALSE);
    CALL_OUT(b, TYPE_VALUE, op_throw_uninitialized, "v", constant(b, constant_operand(b, 1)));
    build_unwinding(b);
    b->path = present;
}

static bool is_usable(const Binding *binding) { return binding && !is_hole(binding->value); }

// The hint also fires when the binding is deleted or shadowed.
static Ref watch_binding(Builder *b, Binding *binding) {
    rely_on(b, hint_watch(b->cx, &binding->cell, &binding->hint));
    return constant(b, from_cell(binding));
}

static Ref load_binding(Builder *b, Binding *binding) {
    Ref cell = watch_binding(b, binding);
    if (!binding->hint.overwritten)
        return constant(b, binding->value);
    return load(b, cell, FIELD(Binding, value, TAGGED, BINDING),
                hint_type(b, &binding->cell, &binding->hint));
}

static bool try_store_binding(Builder *b, Binding *binding, Ref value) {
    if (!is_usable(binding) || !binding->hint.overwritten || !may_speculate(b))
        return false;
    Ref cell = watch_binding(b, binding);
    store(b, cell, cell, NO_NODE, FIELD(Binding, value, TAGGED, BINDING),
          guard_seen(b, value, binding->hint.seen));
    return true;
}

static Binding *binding_of_property(Builder *b, Ref base, Key key, bool for_store) {
    bool is_global = known_cell(b, base) == from_cell(b->cx->global);
    return is_global ? global_property_binding(b->cx, key, for_store) : NULL;
}

Ref try_get_global_property(Builder *b, Ref base, Key key) {
    Binding *binding = binding_of_property(b, base, key, false);
    return is_usable(binding) ? load_binding(b, binding) : NO_NODE;
}

bool try_set_global_property(Builder *b, Ref base, Key key, Ref value) {
    return try_store_binding(b, binding_of_property(b, base, key, true), value);
}

static Value store_binding(Context *cx, Binding *binding, Value value) {
    binding_store(cx, binding, value);
    return VALUE_UNDEFINED;
}

static void build_global(Builder *b, bool is_store) {
    uint32_t index = immediate(b, !is_store);
    const GlobalCache *cache = &b->activity->routine->global_caches[index];
    Ref routine = routine_constant(b), number = int32(b, (int32_t)index);
    if (!cache->has_run && prune(b))
        return;
    if (is_store && !try_store_binding(b, cache->binding, operand(b, 1)))
        CALL_OUT(b, TYPE_VALUE, op_set_global, "viv", routine, number, operand(b, 1));
    else if (!is_store && is_usable(cache->binding))
        set_result(b, load_binding(b, cache->binding));
    else if (!is_store)
        set_result(b, CALL_OUT(b, TYPE_VALUE, op_get_global, "vii", routine, number,
                               int32(b, b->activity->now.opcode == OP_GetGlobalForTypeof)));
}

static Binding *known_binding(const Builder *b, uint32_t i) {
    return (Binding *)as_cell(known_of_type(b, operand(b, i), TYPE_INTERNAL));
}

void build_variable_instruction(Builder *b) {
    switch (b->activity->now.opcode) {
    case OP_CheckInitialized: check_initialized(b); break;
    case OP_NewScope: set_result(b, build_scope(b, operand(b, 1), immediate(b, 2), NO_NODE)); break;
    case OP_CopyScope:
        set_result(
            b, build_scope(b, outer_scope(b, operand(b, 1), 1), immediate(b, 2), operand(b, 1)));
        break;
    case OP_GetScoped: set_result(b, get_scoped(b, false)); break;
    case OP_GetFixed: set_result(b, get_scoped(b, true)); break;
    case OP_SetScoped: {
        Ref scope = outer_scope(b, operand(b, 0), immediate(b, 1));
        store(b, scope, scope, NO_NODE, scope_slot(immediate(b, 2)), operand(b, 3));
        break;
    }
    case OP_GetBinding:
        set_result(b, is_usable(known_binding(b, 1))
                          ? load_binding(b, known_binding(b, 1))
                          : load(b, operand(b, 1), FIELD(Binding, value, TAGGED, BINDING),
                                 TYPE_VALUE | TYPE_HOLE));
        break;
    case OP_SetBinding:
        if (!try_store_binding(b, known_binding(b, 0), operand(b, 1)))
            CALL_OUT(b, TYPE_VALUE, store_binding, "vv", operand(b, 0), operand(b, 1));
        break;
    default: build_global(b, b->activity->now.opcode == OP_SetGlobal);
    }
}
