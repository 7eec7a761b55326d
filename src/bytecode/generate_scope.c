// generate_scope.c: where variables live, and reading and writing them there.
//
// A variable that nothing captures has a register for as long as its scope is open. The others
// have slots in a Scope, which is made only if there are any. A name that the function does not
// declare is looked up in the ScopeInfo chain, and is a global if it is not there.
#include "bytecode/generate.h"

// Past this, variables go to the heap, so that a frame can always name its temporaries.
enum { MOST_VARIABLE_REGISTERS = 40000 };

// So do those of one scope past this, in a function that suspends. Its liveness is worked out
// before it runs, at a cost of its registers times its length.
enum { MOST_SUSPENDED_REGISTERS_PER_SCOPE = 512 };

ScopeMark scope_mark(const Generation *g) {
    return (ScopeMark){E->top, g->variable_top, g->scope_info, g->scope_registers.count};
}

void scope_restore(Generation *g, ScopeMark mark) {
    E->top = mark.top;
    g->variable_top = mark.variable_top;
    g->scope_info = mark.info;
    g->scope_registers.count = mark.scope_count;
}

Register current_scope(const Generation *g) {
    return g->scope_registers.count ? VECTOR_LAST(&g->scope_registers) : REGISTER_SCOPE;
}

static Register push_scope(Generation *g, ScopeFlags flags, uint32_t name_count) {
    uint32_t slot_count = name_count + ((flags & SCOPE_IS_DYNAMIC) != 0);
    if (slot_count >= SCOPE_SLOT_LIMIT || scope_info_depth(g->scope_info) >= UINT16_MAX)
        generate_fail_too_large(g, "too many variables");
    Register scope = new_register(E);
    EMIT(E, NewScope, scope, current_scope(g), (int32_t)slot_count);
    VECTOR_PUSH(E->arena, &g->scope_registers, scope);
    g->scope_info = scope_info_new(g->cx, g->scope_info, flags, name_count);
    return scope;
}

// A script's declarations are globals, and a sloppy eval's vars belong to the code around it.
bool is_outer_var(const Generation *g, const Variable *variable) {
    if (variable->scope->kind != TOP_SCOPE || variable->declared == DECLARED_HIDDEN)
        return false;
    return function_is(g, TRAIT_SCRIPT) ||
           (function_is(g, TRAIT_EVAL) && !function_is(g, TRAIT_STRICT) &&
            variable->declared <= DECLARED_FUNCTION);
}

static bool is_constant(Declared declared) {
    return declared == DECLARED_CONST || declared == DECLARED_IMPORT ||
           declared == DECLARED_FUNCTION_NAME;
}

static SlotInfo slot_info(const Variable *variable, bool is_checked) {
    return (SlotInfo){
        .slot = (uint32_t)variable->index,
        .declared = variable->declared,
        .is_static = variable->is_static,
        .is_fixed = !variable->is_assigned || is_constant(variable->declared) ||
                    variable->declared >= DECLARED_PRIVATE_FIELD || variable->is_linked,
        .is_checked = is_checked || variable->declared == DECLARED_IMPORT,
        .is_linked = variable->is_linked,
    };
}

static ScopeFlags flags_of(const Generation *g, const ScopeNode *scope) {
    bool has_separate_body = scope == g->function->scope && scope != g->function->body_scope;
    return (scope->kind == WITH_SCOPE ? SCOPE_IS_WITH : 0) |
           (scope->receives_eval_vars ? SCOPE_RECEIVES_EVAL_VARS : 0) |
           (has_separate_body ? SCOPE_IS_PARAMETERS_ONLY : 0);
}

// Returns how many variables need slots.
static uint32_t assign_registers(Generation *g, const ScopeNode *scope) {
    uint32_t captured_count = 0;
    Register limit = MOST_VARIABLE_REGISTERS;
    if (function_is(g, TRAITS_RESUMABLE))
        limit = MIN(limit, E->top + MOST_SUSPENDED_REGISTERS_PER_SCOPE);
    for (Variable *v = scope->variables; v; v = v->next) {
        if (is_outer_var(g, v) || v->is_placed)
            continue;
        v->is_captured |= E->top >= limit;
        if (v->is_captured) {
            captured_count++;
            continue;
        }
        bool is_untouched = E->top == E->register_count; // and so still undefined
        v->index = new_register(E);
        if (v->is_checked)
            emit_load(E, v->index, VALUE_HOLE);
        else if (v->declared == DECLARED_VAR && !is_untouched)
            emit_load(E, v->index, VALUE_UNDEFINED);
    }
    return captured_count;
}

// A module's Bindings come first, so that a Binding's number is its slot.
static void assign_slots(Generation *g, const ScopeNode *scope, int32_t slot) {
    for (int linked = 1; linked >= 0; linked--) {
        for (Variable *v = scope->variables; v; v = v->next) {
            if (!v->is_captured || v->is_linked != linked || is_outer_var(g, v))
                continue;
            v->index = slot++;
            scope_info_add(g->scope_info, atom_of_name(g->compilation, v->name),
                           slot_info(v, v->is_captured_early));
        }
    }
}

static void clear_captured_vars(Generation *g, const ScopeNode *scope) {
    Register top = E->top, undefined = NO_REGISTER;
    for (const Variable *v = scope->variables; v; v = v->next) {
        if (!v->is_captured || v->declared != DECLARED_VAR || v->is_linked || is_outer_var(g, v))
            continue;
        if (undefined == NO_REGISTER)
            undefined = load_temporary(g, VALUE_UNDEFINED);
        EMIT(E, SetScoped, scope->scope_register, 0, v->index, undefined);
    }
    E->top = top;
}

void scope_allocate(Generation *g, ScopeNode *scope) {
    uint32_t captured_count = assign_registers(g, scope);
    ScopeFlags flags = flags_of(g, scope);
    scope->scope_register = NO_REGISTER;
    if (captured_count > 0 || flags & SCOPE_IS_DYNAMIC) {
        scope->scope_register = push_scope(g, flags, captured_count);
        assign_slots(g, scope, (flags & SCOPE_IS_DYNAMIC) != 0);
        clear_captured_vars(g, scope);
    }
    scope->dynamic_count = scope_info_dynamic_count(g->scope_info);
    g->variable_top = E->top;
}

void scope_make_functions(Generation *g, const ScopeNode *scope) {
    for (const Ast *node = scope->functions; node; node = node->next_hoisted) {
        const Variable *binding = node->binding;
        if (is_outer_var(g, binding) ||
            !(binding->is_referenced || binding->is_captured || node->annex_b))
            continue;
        Place place = place_of_variable(g, binding);
        Register top = E->top;
        Register closure = place.kind == PLACE_REGISTER ? place.base : new_register(E);
        // Only a default export can lack a name of its own.
        generate_closure(g, node->function, closure, ATOM(g->cx, default));
        place_initialize(g, &place, closure);
        E->top = top;
    }
}

ScopeMark scope_enter(Generation *g, ScopeNode *scope) {
    ScopeMark mark = scope_mark(g);
    if (scope->variables || scope->kind == WITH_SCOPE) {
        scope_allocate(g, scope);
        scope_make_functions(g, scope);
    }
    return mark;
}

// The scope around a method that uses `super`. The caller puts the home object in slot 0.
Register scope_enter_home(Generation *g) {
    Register scope = push_scope(g, 0, 1);
    scope_info_add(g->scope_info, atom_of_text(g->compilation, TEXT(HIDDEN_HOME)),
                   (SlotInfo){.declared = DECLARED_HIDDEN, .is_fixed = true});
    return scope;
}

// Closures can tell the iterations of a `for (let` apart only by a variable that changes.
void scope_copy_for_iteration(Generation *g, const ScopeNode *scope) {
    bool is_observable = false;
    int32_t slot_count = 0;
    for (const Variable *v = scope->variables; v; v = v->next) {
        slot_count += v->is_captured;
        is_observable |= v->is_captured && v->is_assigned && v->declared == DECLARED_LET;
    }
    if (is_observable)
        EMIT(E, CopyScope, scope->scope_register, scope->scope_register, slot_count);
}

// Finding a name

static Place place_in(const Generation *g, const ScopeInfo *scope, SlotInfo info) {
    uint32_t depth = scope_info_depth(scope), outer_depth = scope_info_depth(g->outer_info);
    Place place = {PLACE_SLOT, .base = REGISTER_SCOPE, .info = info, .found_in = scope};
    if (depth > outer_depth)
        place.base = g->scope_registers.items[depth - outer_depth - 1];
    else
        place.hops = outer_depth - depth;
    return place;
}

Place place_of_scope_object(const Generation *g, const ScopeInfo *scope) {
    return place_in(g, scope, (SlotInfo){.is_fixed = true});
}

// How many dynamic scopes lie between here and a declaration. An eval's var hides the name of
// the function that it is in.
static uint32_t dynamic_scopes_inside(const Generation *g, Declared declared, uint32_t outside,
                                      bool is_in_dynamic_scope) {
    if (declared == DECLARED_HIDDEN || declared >= DECLARED_PRIVATE_FIELD)
        return 0;
    return scope_info_dynamic_count(g->scope_info) - outside +
           (declared == DECLARED_FUNCTION_NAME && is_in_dynamic_scope);
}

Place place_by_name(Generation *g, const ScopeInfo *from, Value name) {
    SlotInfo info;
    const ScopeInfo *scope = scope_info_resolve(from, name, &info);
    if (!scope)
        return (Place){PLACE_GLOBAL, name, .dynamic_count = scope_info_dynamic_count(from)};
    Place place = place_in(g, scope, info);
    place.name = name;
    place.dynamic_count = dynamic_scopes_inside(g, info.declared, scope_info_dynamic_count(scope),
                                                scope_info_is(scope, SCOPE_IS_DYNAMIC));
    return place;
}

Place place_of_hidden(Generation *g, const ScopeInfo *from, Text name) {
    Place place = place_by_name(g, from, atom_of_text(g->compilation, name));
    ASSERT(place.kind == PLACE_SLOT);
    return place;
}

Place place_of_variable(Generation *g, const Variable *variable) {
    const ScopeNode *scope = variable->scope;
    Place place = {PLACE_REGISTER, atom_of_name(g->compilation, variable->name), variable->index,
                   .info = slot_info(variable, false)};
    if (is_outer_var(g, variable))
        return place_by_name(g, g->scope_info, place.name);
    if (variable->is_captured) {
        place.kind = PLACE_SLOT;
        place.base = scope->scope_register;
    }
    place.dynamic_count = dynamic_scopes_inside(g, variable->declared, scope->dynamic_count,
                                                scope->receives_eval_vars);
    return place;
}

Place place_of_identifier(Generation *g, const Ast *identifier) {
    // A private name leads to its scope, where its brand and its setter are.
    if (!identifier->variable || name_is_private(identifier->name))
        return place_by_name(g, g->scope_info, atom_of_name(g->compilation, identifier->name));
    Place place = place_of_variable(g, identifier->variable);
    place.info.is_checked |= (identifier->flags & AST_IS_CHECKED) != 0;
    return place;
}

const Variable *register_variable(const Generation *g, const Ast *identifier) {
    const Variable *variable = identifier->kind == AST_IDENTIFIER ? identifier->variable : NULL;
    if (!variable || variable->is_captured || identifier->flags & AST_IS_CHECKED ||
        is_outer_var(g, variable))
        return NULL;
    uint32_t dynamic_count = dynamic_scopes_inside(
        g, variable->declared, variable->scope->dynamic_count, variable->scope->receives_eval_vars);
    return dynamic_count == 0 ? variable : NULL;
}

bool is_global_named(Generation *g, const Ast *node, Word word) {
    if (node->kind != AST_IDENTIFIER || node->name->word != word)
        return false;
    Place place = place_of_identifier(g, node);
    return place.kind == PLACE_GLOBAL && place.dynamic_count == 0;
}

// Reading and writing

static void load_slot(Generation *g, const Place *place, Register to) {
    EMIT_OPCODE(E, place->info.is_fixed ? OP_GetFixed : OP_GetScoped, to, place->base,
                (int32_t)place->hops, place->info.slot);
}

// No script can change or shadow these three.
static void load_global(Generation *g, Value name, Register to) {
    if (name == ATOM(g->cx, undefined))
        emit_load(E, to, VALUE_UNDEFINED);
    else if (name == ATOM(g->cx, NaN))
        emit_load(E, to, VALUE_NAN);
    else if (name == ATOM(g->cx, Infinity))
        emit_load(E, to, from_double(INFINITY));
    else
        EMIT(E, GetGlobal, to, add_global_cache(E, name));
}

void place_load_unchecked(Generation *g, const Place *place, Register to) {
    switch (place->kind) {
    case PLACE_REGISTER: emit_move(E, to, place->base); break;
    case PLACE_GLOBAL: load_global(g, place->name, to); break;
    case PLACE_SLOT:
        load_slot(g, place, to);
        if (place->info.is_linked)
            EMIT(E, GetBinding, to, to);
        break;
    }
}

void place_load(Generation *g, const Place *place, Register to) {
    if (!place->info.is_checked) {
        place_load_unchecked(g, place, to);
        return;
    }
    Register top = E->top;
    Register value = place->kind == PLACE_REGISTER ? place->base : scratch_for(g, to);
    place_load_unchecked(g, place, value);
    EMIT(E, CheckInitialized, value, add_constant(E, place->name));
    emit_move(E, to, value);
    E->top = top;
}

Register place_value(Generation *g, const Place *place) {
    Register value = place->kind == PLACE_REGISTER ? place->base : new_register(E);
    place_load(g, place, value);
    return value;
}

void place_initialize(Generation *g, const Place *place, Register value) {
    if (place->kind == PLACE_REGISTER) {
        emit_move(E, place->base, value);
    } else if (place->kind == PLACE_GLOBAL) {
        RUNTIME(g, NO_REGISTER, initialize_global, CONSTANT(place->name), IN(value));
    } else if (place->info.is_linked) {
        Register binding = new_register(E);
        load_slot(g, place, binding);
        EMIT(E, SetBinding, binding, value);
        E->top = binding;
    } else {
        EMIT(E, SetScoped, place->base, (int32_t)place->hops, place->info.slot, value);
    }
}

static void assign_global(Generation *g, Value name, Register value) {
    // A class's heritage and keys are strict, but SetGlobal follows the function.
    if (g->is_strict == function_is(g, TRAIT_STRICT))
        EMIT(E, SetGlobal, add_global_cache(E, name), value);
    else
        RUNTIME(g, NO_REGISTER, set_global_strictly, CONSTANT(name), IN(value));
}

void place_assign(Generation *g, const Place *place, Register value) {
    Register top = E->top;
    Declared declared = place->info.declared;
    if (place->info.is_checked && declared != DECLARED_IMPORT)
        place_value(g, place);
    if (place->kind == PLACE_GLOBAL)
        assign_global(g, place->name, value);
    else if (!is_constant(declared))
        place_initialize(g, place, value);
    else if (declared != DECLARED_FUNCTION_NAME || g->is_strict)
        emit_throw(g, INTRINSIC_type_error_prototype,
                   atom_printf(g, "Assignment to constant variable."));
    E->top = top;
}
