// generate_call.c: calls, `new` and super().
#include "bytecode/generate.h"

// More arguments than this go through an array, to keep frames small.
enum { MOST_REGISTER_ARGUMENTS = 1024 };

typedef struct {
    Register first;
    int32_t count; // or -1, and `first` is an array of them
} ArgumentList;

typedef struct {
    Register function, self;
} Callee;

// Variables that already lie side by side are an argument list as they stand.
static bool are_in_place(const Generation *g, const Ast *arguments) {
    Register expected = NO_REGISTER;
    for (const Ast *item = arguments; item; item = item->next) {
        const Variable *variable = register_variable(g, item);
        if (!variable || (item != arguments && variable->index != expected))
            return false;
        expected = variable->index + 1;
    }
    return arguments != NULL;
}

static ArgumentList generate_arguments(Generation *g, const Ast *node) {
    ArgumentList list = {E->top, 0};
    for (const Ast *item = node->arguments; item; item = item->next)
        list.count++;
    if (list.count == 1 && node->arguments->kind == AST_SPREAD &&
        !(node->flags & AST_IS_DIRECT_EVAL)) {
        generate_spread_operand(g, node->arguments);
        EMIT(E, Runtime, list.first, RUNTIME_spread_list, list.first, 2);
        E->top = list.first + 1;
        list.count = -1;
    } else if (node->flags & (AST_HAS_SPREAD | AST_IS_DIRECT_EVAL) ||
               list.count > MOST_REGISTER_ARGUMENTS) {
        generate_array(g, node->arguments, new_register(E));
        list.count = -1;
    } else if (are_in_place(g, node->arguments)) {
        list.first = node->arguments->variable->index;
    } else {
        for (Ast *item = node->arguments; item; item = item->next)
            generate_into(g, item, new_register(E));
    }
    set_position(g, node);
    return list;
}

static bool is_property(const Ast *node) {
    return node->kind == AST_MEMBER || node->kind == AST_INDEX || node->kind == AST_PRIVATE_MEMBER;
}

static NEVER_INLINE Callee evaluate_reference(Generation *g, Ast *node, uint32_t end,
                                              Register hint) {
    Target target = target_evaluate(g, node, end, hint);
    bool can_reuse_key = target.key != NO_REGISTER && is_temporary(g, target.key);
    Register function = can_reuse_key ? target.key : new_register(E);
    target_load(g, &target, function);
    return (Callee){function, target.self};
}

// (a?.b)() still passes a as `this`.
static Callee evaluate_chain(Generation *g, Ast *chain, uint32_t end) {
    Callee callee = {new_register(E), load_temporary(g, VALUE_UNDEFINED)};
    Label exit = {0}, *outer = g->chain_exit;
    g->chain_exit = &exit;
    Callee found = evaluate_reference(g, chain->operand, end, NO_REGISTER);
    g->chain_exit = outer;
    emit_move(E, callee.self, found.self);
    emit_move(E, callee.function, found.function);
    finish_optional_chain(g, &exit, callee.function, VALUE_UNDEFINED);
    return callee;
}

static Callee evaluate_callee(Generation *g, const Ast *node, Register hint) {
    Ast *callee = node->callee;
    if (is_property(callee))
        return evaluate_reference(g, callee, node->end, hint);
    if (callee->kind == AST_OPTIONAL_CHAIN && is_property(callee->operand))
        return evaluate_chain(g, callee, node->end);
    if (callee->kind == AST_IDENTIFIER && scope_info_dynamic_count(g->scope_info) > 0)
        return evaluate_reference(g, callee, node->end, hint);
    return (Callee){generate_operand(g, callee, callee->end, node->end, hint), NO_REGISTER};
}

static Value eval_site(Generation *g) {
    Surroundings *site = RECORD_NEW(g->cx, Surroundings);
    uint32_t traits = (g->function->traits & TRAITS_LEXICAL) | (g->is_strict ? TRAIT_STRICT : 0);
    site->scope = g->scope_info;
    site->traits = from_int32((int32_t)traits);
    return from_cell(site);
}

static NEVER_INLINE void call_with_array(Generation *g, const Ast *node, Callee callee,
                                         Register array, Register to) {
    Argument self = callee.self == NO_REGISTER ? CONSTANT(VALUE_UNDEFINED) : IN(callee.self);
    if (node->flags & AST_IS_DIRECT_EVAL)
        RUNTIME(g, to, call_maybe_eval, IN(callee.function), self, IN(array), IN(current_scope(g)),
                CONSTANT(eval_site(g)));
    else
        RUNTIME(g, to, call_spread, IN(callee.function), self, IN(array));
}

void generate_call(Generation *g, Ast *node, Register to) {
    Callee callee = evaluate_callee(g, node, to);
    generate_optional_test(g, node, callee.function);
    ArgumentList list = generate_arguments(g, node);
    if (list.count < 0)
        call_with_array(g, node, callee, list.first, to);
    else if (callee.self == NO_REGISTER)
        EMIT(E, Call, to, callee.function, list.first, list.count, add_call_site(E));
    else
        EMIT(E, CallMethod, to, callee.function, callee.self, list.first, list.count,
             add_call_site(E));
}

static void generate_construct(Generation *g, const Ast *node, Register constructor,
                               Register new_target, Register to) {
    ArgumentList list = generate_arguments(g, node);
    if (list.count < 0)
        RUNTIME(g, to, construct_spread, IN(constructor), IN(new_target), IN(list.first));
    else
        EMIT(E, Construct, to, constructor, new_target, list.first, list.count, add_call_site(E));
}

void generate_new(Generation *g, Ast *node, Register to) {
    Register constructor = generate_operand(g, node->callee, node->callee->end, node->end, to);
    generate_construct(g, node, constructor, constructor, to);
}

static void bind_this(Generation *g, const Place *place, Register value) {
    Label unbound = {0};
    Register old = place->kind == PLACE_REGISTER ? place->base : new_register(E);
    place_load_unchecked(g, place, old);
    BRANCH(E, &unbound, IfSpecial, old, VALUE_HOLE, true);
    emit_throw(g, INTRINSIC_reference_error_prototype,
               atom_printf(g, "Super constructor may only be called once"));
    bind_label(E, &unbound);
    place_initialize(g, place, value);
}

void generate_super_call(Generation *g, Ast *node, Register to) {
    Register instance = scratch_for(g, to);
    EMIT(E, GetPrototype, instance, generate_value(g, node->callee));
    generate_construct(g, node, instance, generate_value(g, node->new_target), instance);
    Place place = place_of_identifier(g, node->bound_this);
    bind_this(g, &place, instance);
    // The class is the nearest one outside the constructor, which is where `this` is declared.
    generate_field_initialization(g, place.found_in ? place.found_in : g->outer_info, instance);
    emit_move(E, to, instance);
}
