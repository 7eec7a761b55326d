// generate_function.c: how a function starts and ends, and closures of the functions in it.
#include "bytecode/generate.h"

static bool has_construct(uint32_t traits) {
    return traits & TRAIT_CLASS_CONSTRUCTOR ||
           !(traits & (TRAIT_ARROW | TRAIT_METHOD | TRAIT_GENERATOR | TRAIT_ASYNC | TRAITS_TOP));
}

static bool is_derived_constructor(const Generation *g) {
    return function_is(g, TRAIT_CLASS_CONSTRUCTOR) && function_is(g, TRAIT_IN_DERIVED_CONSTRUCTOR);
}

// An async function settles its own promise. An async generator's caller does that for it.
static bool has_promise(const Generation *g) {
    return function_is(g, TRAIT_ASYNC) && !function_is(g, TRAIT_GENERATOR);
}

static uint16_t flags_of(uint32_t traits) {
    bool is_sync_module = (traits & (TRAIT_MODULE | TRAIT_ASYNC)) == TRAIT_MODULE;
    return (traits & TRAIT_STRICT ? FUNCTION_STRICT : 0) |
           (traits & TRAIT_ARROW ? FUNCTION_ARROW : 0) |
           (traits & TRAIT_GENERATOR || is_sync_module ? FUNCTION_GENERATOR : 0) |
           (traits & TRAIT_ASYNC ? FUNCTION_ASYNC : 0) |
           (has_construct(traits) ? FUNCTION_CONSTRUCTOR : 0) |
           (traits & TRAIT_CLASS_CONSTRUCTOR ? FUNCTION_CLASS_CONSTRUCTOR : 0) |
           (traits & TRAITS_TOP ? FUNCTION_TOP_LEVEL : 0) |
           (traits & TRAIT_COMPLEX_PARAMETERS ? 0 : FUNCTION_SIMPLE_PARAMETERS);
}

void bytecode_describe(Compilation *compilation, Bytecode *bytecode, const FunctionNode *function,
                       ScopeInfo *scope) {
    bytecode->source = compilation->source;
    bytecode->start = function->start;
    bytecode->end = function->end;
    bytecode->flags = flags_of(function->traits) | (compilation->is_builtin ? FUNCTION_BUILTIN : 0);
    if (!(function->traits & (TRAITS_TOP | TRAITS_SYNTHETIC))) {
        Surroundings *surroundings = RECORD_NEW(compilation->cx, Surroundings);
        surroundings->scope = scope;
        surroundings->traits = from_int32((int32_t)function->traits);
        surroundings->outline = compilation->outline;
        surroundings->summary = from_int32((int32_t)function->summary);
        bytecode->summary = &surroundings->cell;
    }
}

Bytecode *bytecode_declare(Compilation *compilation, const FunctionNode *function, Value name,
                           ScopeInfo *scope) {
    Bytecode *bytecode = heap_allocate(heap_of(compilation->cx), KIND_BYTECODE, sizeof *bytecode);
    bytecode->name = function->name ? atom_of_name(compilation, function->name) : name;
    bytecode->length = (uint16_t)function->length;
    bytecode_describe(compilation, bytecode, function, scope);
    return bytecode;
}

Bytecode *generate_closure(Generation *g, FunctionNode *function, Register to, Value name) {
    if (function->traits & TRAIT_ARROW)
        function->traits |= g->function->traits & TRAIT_CLASS_HAS_FIELDS;
    Bytecode *child = bytecode_declare(g->compilation, function, name, g->scope_info);
    if (function->traits & TRAITS_SYNTHETIC)
        generate_function(g->compilation, function, child, g->scope_info);
    EMIT(E, NewClosure, to, current_scope(g), add_child(E, child));
    return child;
}

// Entry

// A variable that stays in a register can have the one that its value arrives in.
static void place_in_register(Variable *variable, Register r) {
    if (variable && !variable->is_captured) {
        variable->is_placed = true;
        variable->index = r;
    }
}

static void store_if_captured(Generation *g, const Variable *variable, Register r) {
    if (variable && variable->is_captured)
        EMIT(E, SetScoped, variable->scope->scope_register, 0, variable->index, r);
}

// In a function that suspends, new.target is undefined and its register has another use.
void place_received_values(Generation *g, const ScopeNode *scope) {
    place_in_register(scope->this_value, REGISTER_THIS);
    place_in_register(scope->callee, REGISTER_CALLEE);
    place_in_register(scope->function_name, REGISTER_CALLEE);
    if (!function_is(g, TRAITS_RESUMABLE))
        place_in_register(scope->new_target, REGISTER_NEW_TARGET);
}

void store_received_values(Generation *g, const ScopeNode *scope) {
    if (!is_derived_constructor(g))
        store_if_captured(g, scope->this_value, REGISTER_THIS);
    store_if_captured(g, scope->callee, REGISTER_CALLEE);
    store_if_captured(g, scope->function_name, REGISTER_CALLEE);
    if (scope->new_target && !scope->new_target->is_placed) {
        Place place = place_of_variable(g, scope->new_target);
        place_initialize(g, &place, REGISTER_NEW_TARGET);
    }
}

static void place_parameters(const FunctionNode *function) {
    Register r = REGISTER_FIRST_PARAMETER;
    for (Ast *parameter = function->parameters; parameter; parameter = parameter->next, r++) {
        const Ast *target = parameter->kind == AST_ASSIGN ? parameter->left : parameter;
        if (target->kind == AST_IDENTIFIER && !target->variable->is_checked)
            place_in_register(target->variable, r);
    }
}

// Of parameters with the same name, only the last is mapped.
static Value parameter_slots(Generation *g) {
    Values *slots = values_new(g->cx, g->function->parameter_count);
    Value *slot = slots->items;
    for (const Ast *parameter = g->function->parameters; parameter; parameter = parameter->next) {
        const Variable *variable = parameter->variable;
        bool is_repeated = false;
        if (variable->position != parameter->start) {
            for (const Ast *later = parameter->next; later && !is_repeated; later = later->next)
                is_repeated = later->variable == variable;
        }
        *slot++ = from_int32(is_repeated ? -1 : variable->index);
    }
    return from_cell(slots);
}

static void make_arguments_object(Generation *g, const ScopeNode *scope) {
    Place place = place_of_variable(g, scope->arguments);
    Register top = E->top, object = place.kind == PLACE_REGISTER ? place.base : new_register(E);
    if (g->function->maps_arguments)
        EMIT(E, NewMappedArguments, object, scope->scope_register,
             add_constant(E, parameter_slots(g)));
    else
        EMIT(E, NewArguments, object);
    place_initialize(g, &place, object);
    E->top = top;
}

// Returns the array for a rest parameter, if there is one.
static Register read_actual_arguments(Generation *g) {
    const FunctionNode *function = g->function;
    if (function->scope->arguments)
        make_arguments_object(g, function->scope);
    for (const Ast *parameter = function->parameters; parameter; parameter = parameter->next) {
        if (parameter->kind != AST_SPREAD)
            continue;
        const Variable *variable = register_variable(g, parameter->operand);
        Register rest = variable && !variable->is_checked ? variable->index : new_register(E);
        EMIT(E, NewRest, rest, (int32_t)function->parameter_count);
        return rest;
    }
    return NO_REGISTER;
}

static void refuse_plain_call(Generation *g) {
    Label is_constructing = {0};
    BRANCH(E, &is_constructing, IfSpecial, REGISTER_NEW_TARGET, VALUE_UNDEFINED, false);
    const char *name = string_to_utf8(g->cx, as_string(g->bytecode->name), NULL);
    emit_throw(g, INTRINSIC_type_error_prototype,
               atom_printf(g, "Class constructor %s%scannot be invoked without 'new'", name,
                           *name ? " " : ""));
    bind_label(E, &is_constructing);
}

static void prepare_this(Generation *g, bool is_used) {
    if (function_is(g, TRAIT_CLASS_CONSTRUCTOR))
        refuse_plain_call(g);
    if (is_derived_constructor(g))
        emit_load(E, REGISTER_THIS, VALUE_HOLE);
    else if (has_construct(g->function->traits))
        EMIT(E, CreateThis, REGISTER_THIS, REGISTER_NEW_TARGET, add_call_site(E),
             add_property_cache(E, ATOM(g->cx, prototype)));
    if (is_used && !g->is_strict)
        EMIT(E, CoerceThis, REGISTER_THIS);
}

static void make_variable_object(Generation *g, const ScopeNode *scope) {
    if (!scope->receives_eval_vars)
        return;
    Register object = new_register(E);
    emit_runtime(g, object, RUNTIME_new_variable_object, NULL, 0);
    EMIT(E, SetScoped, scope->scope_register, 0, 0, object);
    E->top = object;
}

static void bind_parameters(Generation *g, Register rest) {
    Register r = REGISTER_FIRST_PARAMETER;
    for (Ast *parameter = g->function->parameters; parameter; parameter = parameter->next, r++) {
        if (parameter->kind == AST_SPREAD)
            generate_bind_element(g, parameter->operand, rest, BIND_INITIALIZE);
        else if (parameter->kind != AST_IDENTIFIER || !parameter->variable->is_placed)
            generate_bind_element(g, parameter, r, BIND_INITIALIZE);
    }
}

static void enter_separate_body(Generation *g, ScopeNode *body) {
    scope_allocate(g, body);
    make_variable_object(g, body);
    Register top = E->top;
    for (const Variable *v = body->variables; v; v = v->next, E->top = top) {
        if (!v->first_value)
            continue;
        Place from = place_of_variable(g, v->first_value->variable), to = place_of_variable(g, v);
        place_initialize(g, &to, place_value(g, &from));
    }
}

// Exit

void emit_return(Generation *g, Register value) {
    Register top = E->top;
    if (is_derived_constructor(g)) {
        emit_move(E, g->result, value);
        emit_jump(E, &g->epilogue);
    } else if (has_promise(g)) {
        Register promise = new_register(E);
        RUNTIME(g, promise, async_resolve, IN(REGISTER_NEW_TARGET), IN(value));
        EMIT(E, Return, promise);
    } else if (has_construct(g->function->traits)) {
        EMIT(E, ReturnOrThis, value, REGISTER_THIS, REGISTER_NEW_TARGET);
    } else {
        EMIT(E, Return, value);
    }
    E->top = top;
}

static void return_this_of_derived(Generation *g) {
    Label is_bound = {0};
    Place place = place_of_variable(g, g->function->scope->this_value);
    place.info.is_checked = false;
    Register self = place_value(g, &place);
    BRANCH(E, &is_bound, IfSpecial, self, VALUE_HOLE, false);
    RUNTIME(g, NO_REGISTER, refuse_derived_result, CONSTANT(VALUE_FALSE));
    EMIT(E, Throw, E->top);
    bind_label(E, &is_bound);
    EMIT(E, Return, self);
}

// It comes last, where no handler of the constructor's can catch what it throws.
static void generate_derived_epilogue(Generation *g) {
    Label is_object = {0}, is_undefined = {0};
    E->position = g->function->end - 1;
    return_this_of_derived(g);
    bind_label(E, &g->epilogue);
    BRANCH(E, &is_object, IfTypeOf, g->result, TEST_ANY_OBJECT, true);
    BRANCH(E, &is_undefined, IfSpecial, g->result, VALUE_UNDEFINED, true);
    RUNTIME(g, NO_REGISTER, refuse_derived_result, CONSTANT(VALUE_TRUE));
    EMIT(E, Throw, E->top);
    bind_label(E, &is_undefined);
    return_this_of_derived(g);
    bind_label(E, &is_object);
    EMIT(E, Return, g->result);
}

void make_generator(Generation *g) {
    RUNTIME(g, REGISTER_NEW_TARGET, new_generator, IN(REGISTER_CALLEE));
}

void finish_body(Generation *g, uint32_t start) {
    Register value = load_temporary(g, VALUE_UNDEFINED);
    emit_return(g, value);
    if (has_promise(g)) {
        emit_catch(E, start, mark_offset(E), value);
        RUNTIME(g, value, async_reject, IN(REGISTER_NEW_TARGET), IN(value));
        EMIT(E, Return, value);
    }
}

// Whole functions

static void generate_default_constructor(Generation *g) {
    Register arguments = new_register(E);
    if (is_derived_constructor(g)) {
        Register parent = new_register(E);
        EMIT(E, NewRest, arguments, 0);
        refuse_plain_call(g);
        EMIT(E, GetPrototype, parent, REGISTER_CALLEE);
        RUNTIME(g, REGISTER_THIS, construct_spread, IN(parent), IN(REGISTER_NEW_TARGET),
                IN(arguments));
    } else {
        prepare_this(g, false);
    }
    generate_field_initialization(g, g->outer_info, REGISTER_THIS);
    EMIT(E, Return, REGISTER_THIS);
}

// Returns the array for a rest parameter, if there is one.
static Register enter_function_scope(Generation *g) {
    ScopeNode *scope = g->function->scope;
    place_received_values(g, scope);
    place_parameters(g->function);
    scope_allocate(g, scope);
    Register rest = read_actual_arguments(g);
    prepare_this(g, scope->this_value != NULL);
    store_received_values(g, scope);
    make_variable_object(g, scope);
    if (function_is(g, TRAIT_CLASS_CONSTRUCTOR) && !is_derived_constructor(g))
        generate_field_initialization(g, g->outer_info, REGISTER_THIS);
    return rest;
}

// An error in an async function's parameters rejects its promise; a generator's is thrown.
static void generate_ordinary(Generation *g) {
    const FunctionNode *function = g->function;
    if (is_derived_constructor(g))
        g->result = new_register(E);
    Register rest = enter_function_scope(g);
    if (has_promise(g))
        make_generator(g);
    uint32_t start = mark_offset(E);
    bind_parameters(g, rest);
    if (function->body_scope != function->scope)
        enter_separate_body(g, function->body_scope);
    scope_make_functions(g, function->body_scope);
    if (function_is(g, TRAIT_GENERATOR)) {
        make_generator(g);
        generate_yield_point(g, REGISTER_NEW_TARGET, new_register(E));
    }
    generate_scope_body(g, function->body_scope, function->body);
    if (is_derived_constructor(g))
        generate_derived_epilogue(g);
    else
        finish_body(g, start);
}

static void generate_by_kind(Generation *g) {
    g->variable_top = E->top;
    if (function_is(g, TRAITS_TOP)) {
        generate_top_level(g);
    } else if (function_is(g, TRAIT_DEFAULT_CONSTRUCTOR)) {
        generate_default_constructor(g);
    } else if (function_is(g, TRAIT_INITIALIZER)) {
        generate_initializer_body(g);
        finish_body(g, 0);
    } else {
        generate_ordinary(g);
    }
}

void generate_function(Compilation *compilation, const FunctionNode *function, Bytecode *bytecode,
                       ScopeInfo *outer) {
    Generation *g = ARENA_NEW(compilation->arena, Generation);
    emitter_init(E, compilation->cx, compilation->arena, function->parameter_count);
    g->compilation = compilation;
    g->cx = compilation->cx;
    g->function = function;
    g->bytecode = bytecode;
    g->is_strict = function->traits & TRAIT_STRICT;
    g->scope_info = g->outer_info = outer;
    g->initializing = g->completion = NO_REGISTER;
    E->position = function->start;
    if (function_is(g, TRAITS_RESUMABLE)) {
        OpenLoop whole = begin_resumable(E);
        generate_by_kind(g);
        end_resumable(E, whole);
    } else {
        generate_by_kind(g);
    }
    if (E->register_count > REGISTER_LIMIT || E->resume_targets.count > UINT16_MAX)
        generate_fail_too_large(g, "the function is too large");
    bytecode->parameter_count = function->parameter_count;
    emitter_finish(E, bytecode);
    if (g->cx->runtime->options.print_bytecode && !compilation->is_builtin &&
        bytecode_is_shown(g->cx, bytecode))
        bytecode_print(g->cx, bytecode, stderr);
}
