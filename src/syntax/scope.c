// scope.c: declarations, their conflicts, and resolving each use of a name.
//
// A declaration may follow its use, so uses wait in one list. When a scope closes it takes those
// that it declares, and leaves the rest for the scope outside. That is also when it learns which
// of its variables are captured, assigned, or used before their initialization.
//
// The dead zone is judged by position. Control enters a scope at its top and reaches a later
// statement only through the earlier ones, except in a switch, where a declaration vouches only
// for the rest of its own case.
#include "syntax/grammar.h"

bool variable_is_written_between(const Variable *variable, uint32_t start, uint32_t end) {
    uint32_t low = 0, high = variable->writes.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (variable->writes.items[middle] < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < variable->writes.count && variable->writes.items[low] < end;
}

ScopeNode *scope_open(Parser *p, ScopeNodeKind kind) {
    ScopeNode *scope = ARENA_NEW(p->tree, ScopeNode);
    scope->parent = p->scope;
    scope->kind = kind;
    scope->depth = p->scope ? p->scope->depth + 1 : 0;
    scope->start = here(p);
    scope->first_reference = p->references.count;
    scope->first_candidate = p->candidates.count;
    return p->scope = scope;
}

// Declarations

static Variable *find_in(const ScopeNode *scope, const Name *name) {
    Variable *variable = name->variable;
    while (variable && variable->scope->depth > scope->depth)
        variable = variable->shadowed;
    return variable && variable->scope == scope ? variable : NULL;
}

static Variable *add_variable(Parser *p, ScopeNode *scope, Name *name, Declared declared) {
    Variable *variable = ARENA_NEW(p->tree, Variable);
    variable->name = name;
    variable->scope = scope;
    variable->declared = declared;
    variable->safe_end = UINT32_MAX;
    variable->is_initialized = declared != DECLARED_VAR;
    variable->is_only_measured = true;
    Variable **link = &name->variable;
    while (*link && (*link)->scope->depth > scope->depth)
        link = &(*link)->shadowed;
    variable->shadowed = *link;
    *link = variable;
    *(scope->last_variable ? &scope->last_variable->next : &scope->variables) = variable;
    return scope->last_variable = variable;
}

static _Noreturn void fail_redeclared(Parser *p, const Name *name, uint32_t position) {
    PARSE_FAIL(p, position, "'%.*s' has already been declared", NAME_FORMAT(name));
}

static bool stops_var(const Variable *variable) {
    return variable->declared >= DECLARED_SLOPPY_FUNCTION;
}

static Variable *declare_var(Parser *p, Name *name, uint32_t position) {
    ScopeNode *scope = p->function.var_scope;
    for (Variable *v = name->variable; v && v->scope->depth >= scope->depth; v = v->shadowed) {
        if (stops_var(v))
            fail_redeclared(p, name, position);
    }
    Variable *variable = find_in(scope, name);
    return variable ? variable : add_variable(p, scope, name, DECLARED_VAR);
}

static Variable *declare_parameter(Parser *p, Name *name, uint32_t position) {
    Variable *variable = find_in(p->scope, name);
    if (!variable)
        return add_variable(p, p->scope, name, DECLARED_PARAMETER);
    p->function.repeated_parameter = position;
    variable->is_assigned = true;
    return variable;
}

static Variable *declare_lexical(Parser *p, Name *name, Declared declared, uint32_t position) {
    ScopeNode *scope = p->scope;
    Variable *same = find_in(scope, name);
    if (same && same->declared == DECLARED_SLOPPY_FUNCTION && declared == same->declared) {
        same->is_assigned = true;
        return same;
    }
    // A var that was declared since the scope began has passed through it.
    Variable *var = name->variable ? find_in(p->function.var_scope, name) : NULL;
    if (same || (var && var->position >= scope->start) ||
        (scope->shares_names_with_parent && find_in(scope->parent, name)))
        fail_redeclared(p, name, position);
    return add_variable(p, scope, name, declared);
}

Variable *scope_declare(Parser *p, Name *name, Declared declared, uint32_t position) {
    Variable *variable;
    if (declared == DECLARED_VAR)
        variable = declare_var(p, name, position);
    else if (declared == DECLARED_PARAMETER)
        variable = declare_parameter(p, name, position);
    else
        variable = declare_lexical(p, name, declared, position);
    variable->position = position;
    return variable;
}

Variable *scope_declare_hidden(Parser *p, Name *name) {
    Variable *variable = find_in(p->scope, name);
    if (!variable)
        variable = add_variable(p, p->scope, name, DECLARED_HIDDEN);
    variable->is_captured = true;
    return variable;
}

Variable *scope_declare_private(Parser *p, Name *name, Declared declared, bool is_static,
                                uint32_t position) {
    Variable *variable = find_in(p->scope, name);
    if (variable) {
        bool is_pair = MIN(variable->declared, declared) == DECLARED_PRIVATE_GETTER &&
                       MAX(variable->declared, declared) == DECLARED_PRIVATE_SETTER;
        if (!is_pair || variable->is_static != is_static)
            fail_redeclared(p, name, position);
        variable->declared = DECLARED_PRIVATE_ACCESSOR;
        return variable;
    }
    variable = add_variable(p, p->scope, name, declared);
    variable->is_static = is_static;
    variable->is_captured = true;
    return variable;
}

static void note_initialization(Variable *variable) {
    variable->is_assigned |= variable->is_initialized;
    variable->is_initialized = true;
}

void scope_declare_function(Parser *p, Ast *declaration, Name *name) {
    ScopeNode *scope = p->scope;
    uint32_t position = declaration->position;
    bool is_plain = !(declaration->function->traits & (TRAIT_ASYNC | TRAIT_GENERATOR));
    if (scope == p->function.var_scope && !has_trait(p, TRAIT_MODULE)) {
        declaration->binding = scope_declare(p, name, DECLARED_VAR, position);
        note_initialization(declaration->binding);
        if (declaration->binding->declared == DECLARED_VAR)
            declaration->binding->declared = DECLARED_FUNCTION;
    } else if (is_plain && !p->function.is_strict) {
        declaration->binding = scope_declare(p, name, DECLARED_SLOPPY_FUNCTION, position);
        VECTOR_PUSH(p->lasting, &p->candidates, declaration);
    } else {
        declaration->binding = scope_declare(p, name, DECLARED_LEXICAL_FUNCTION, position);
    }
    *(scope->last_function ? &scope->last_function->next_hoisted : &scope->functions) = declaration;
    scope->last_function = declaration;
}

void scope_initialize_after(Parser *p, const Variable *previous) {
    for (Variable *v = previous ? previous->next : p->scope->variables; v; v = v->next)
        v->safe_start = p->lexer.previous_end;
}

// Uses

Ast *scope_reference(Parser *p, Name *name, uint32_t position) {
    Ast *node = ast_new(p, AST_IDENTIFIER, position);
    node->name = name;
    VECTOR_PUSH(p->lasting, &p->references, (Reference){name, node, position});
    return ast_finish(p, node);
}

void scope_capture(Parser *p, Name *name, uint32_t position, bool is_written) {
    uint32_t last = name->last_capture;
    if (last >= p->scope->first_reference && last < p->references.count) {
        Reference *earlier = &p->references.items[last];
        if (earlier->name == name && !earlier->node) {
            earlier->position = MIN(earlier->position, position);
            earlier->is_written |= is_written;
            return;
        }
    }
    name->last_capture = p->references.count;
    VECTOR_PUSH(p->lasting, &p->references, (Reference){name, NULL, position, is_written});
}

void scope_note_direct_eval(Parser *p, uint32_t position) {
    p->scope->contains_eval = true;
    if (!p->function.is_strict && p->function.var_scope->kind != TOP_SCOPE)
        p->function.var_scope->receives_eval_vars = true;
    // The hidden variables exist only if something asks for them.
    scope_capture(p, p->this_name, position, false);
    if (has_trait(p, TRAIT_IN_FUNCTION))
        scope_capture(p, p->new_target_name, position, false);
    if (has_trait(p, TRAIT_IN_FUNCTION) && !has_trait(p, TRAIT_IN_INITIALIZER))
        scope_capture(p, p->arguments_name, position, false);
    if (has_trait(p, TRAIT_IN_METHOD))
        scope_capture(p, p->home_name, position, false);
    if (has_trait(p, TRAIT_IN_DERIVED_CONSTRUCTOR))
        scope_capture(p, p->callee_name, position, false);
}

// Closing

// `arguments` counts as one, in a function that has the object.
static bool is_parameter(const Parser *p, const ScopeNode *scope, const Name *name) {
    const Variable *variable = find_in(scope->kind == BODY_SCOPE ? scope->parent : scope, name);
    if (variable && variable->declared == DECLARED_PARAMETER)
        return true;
    return name == p->arguments_name && !has_trait(p, TRAIT_ARROW | TRAITS_TOP) &&
           !(variable && variable->declared == DECLARED_FUNCTION);
}

// Annex B: a plain function in a sloppy block also gets a var, unless that would be an error.
static void settle_candidates(Parser *p, ScopeNode *scope) {
    uint32_t count = scope->first_candidate;
    for (uint32_t i = count; i < p->candidates.count; i++) {
        Ast *declaration = p->candidates.items[i];
        Name *name = declaration->binding->name;
        Variable *same = find_in(scope, name);
        if (same && same != declaration->binding && stops_var(same))
            continue;
        if (scope->kind < FUNCTION_SCOPE) {
            p->candidates.items[count++] = declaration;
        } else if (!is_parameter(p, scope, name)) {
            declaration->annex_b = same ? same : add_variable(p, scope, name, DECLARED_VAR);
            declaration->annex_b->is_annex_b_only |= !same;
            declaration->annex_b->is_assigned = true;
        }
    }
    p->candidates.count = count;
}

static Variable *add_hidden(Parser *p, ScopeNode *scope, Name *name) {
    return add_variable(p, scope, name, DECLARED_HIDDEN);
}

// Declares `name` if it is one that a function has without saying so.
static Variable *declare_on_demand(Parser *p, ScopeNode *scope, Name *name) {
    const FunctionNode *function = p->function.node;
    if (function->traits & (TRAIT_ARROW | TRAIT_DIRECT_EVAL))
        return NULL;
    if (name == p->this_name)
        return scope->this_value = add_hidden(p, scope, name);
    if (scope->kind == TOP_SCOPE)
        return NULL;
    if (name == p->new_target_name)
        return scope->new_target = add_hidden(p, scope, name);
    if (name == p->callee_name)
        return scope->callee = add_hidden(p, scope, name);
    if (name == p->arguments_name) {
        scope->arguments = add_variable(p, scope, name, DECLARED_VAR);
        scope->arguments->is_initialized = true;
        return scope->arguments;
    }
    if (name == function->name && !(function->traits & TRAIT_DECLARATION))
        return scope->function_name = add_variable(p, scope, name, DECLARED_FUNCTION_NAME);
    return NULL;
}

static void resolve_capture(Variable *variable, const Reference *reference) {
    variable->is_captured = true;
    variable->is_only_measured = false;
    variable->is_assigned |= reference->is_written;
    if (reference->position < variable->safe_start || variable->safe_end != UINT32_MAX)
        variable->is_checked = variable->is_captured_early = true;
}

static void resolve_use(Parser *p, Variable *variable, Ast *node) {
    node->variable = variable;
    variable->is_only_measured &= (node->flags & AST_IS_MEASURED) != 0;
    if (node->start < variable->safe_start || node->start >= variable->safe_end) {
        node->flags |= AST_IS_CHECKED;
        variable->is_checked = true;
    }
    if (!(node->flags & AST_IS_WRITTEN))
        return;
    VECTOR_PUSH(p->tree, &variable->writes, node->start);
    if (node->flags & AST_IS_INITIALIZED)
        note_initialization(variable);
    else
        variable->is_assigned = true;
}

static void resolve_references(Parser *p, ScopeNode *scope) {
    bool declares_on_demand = scope->kind == FUNCTION_SCOPE || scope->kind == TOP_SCOPE;
    if (!scope->variables && !declares_on_demand)
        return;
    uint32_t count = scope->first_reference;
    for (uint32_t i = count; i < p->references.count; i++) {
        Reference reference = p->references.items[i];
        Variable *variable = reference.name->variable;
        if (!variable || variable->scope != scope)
            variable = declares_on_demand ? declare_on_demand(p, scope, reference.name) : NULL;
        if (!variable) {
            if (!reference.node)
                reference.name->last_capture = count;
            p->references.items[count++] = reference;
            continue;
        }
        variable->is_referenced = true;
        if (reference.node)
            resolve_use(p, variable, reference.node);
        else
            resolve_capture(variable, &reference);
    }
    p->references.count = count;
}

// A var in a separate body starts as a copy of the parameter that it shadows.
static void link_vars_to_parameters(Parser *p, const ScopeNode *body) {
    for (Variable *v = body->variables; v; v = v->next) {
        bool is_arguments = v->name == p->arguments_name && !has_trait(p, TRAIT_ARROW);
        if (v->declared != DECLARED_VAR || !(is_arguments || find_in(body->parent, v->name)))
            continue;
        v->first_value = scope_reference(p, v->name, body->start);
        note_initialization(v);
    }
}

// Parameters alias the arguments object in a sloppy function, if the program could tell.
static void map_arguments(Parser *p, ScopeNode *scope) {
    FunctionNode *function = p->function.node;
    if (!scope->arguments || scope->arguments->is_only_measured || function->parameter_count == 0 ||
        function->traits & (TRAIT_STRICT | TRAIT_COMPLEX_PARAMETERS))
        return;
    function->maps_arguments = true;
    for (Ast *parameter = function->parameters; parameter; parameter = parameter->next)
        parameter->variable->is_captured = parameter->variable->is_assigned = true;
}

static void finish_function_scope(Parser *p, ScopeNode *scope) {
    const FunctionNode *function = p->function.node;
    if (function->traits & (TRAIT_ARROW | TRAIT_INITIALIZER))
        return;
    // `var arguments` does not hide the arguments object.
    Variable *var = find_in(scope, p->arguments_name);
    if (var && var != scope->arguments && var->declared == DECLARED_VAR) {
        scope->arguments = var;
        note_initialization(var);
    }
    map_arguments(p, scope);
    if (scope->contains_eval && function->name && !find_in(scope, function->name))
        declare_on_demand(p, scope, function->name);
}

static void expose_to_eval(Variable *variable) {
    variable->is_captured = variable->is_referenced = true;
    variable->is_assigned |= variable->declared != DECLARED_HIDDEN;
    if (variable->safe_start > 0)
        variable->is_checked = variable->is_captured_early = true;
}

// What no scope takes is looked at by each on the way out, with no allocation to notice an
// interrupt.
static void note_waiting(const Parser *p, const ScopeNode *scope) {
    enum { NEGLIGIBLE_COUNT = 256 };
    size_t count = (size_t)(p->references.count - scope->first_reference) +
                   (p->candidates.count - scope->first_candidate);
    if (unlikely(count > NEGLIGIBLE_COUNT))
        memory_poll(p->tree->memory, count);
}

void scope_close(Parser *p) {
    ScopeNode *scope = p->scope;
    note_waiting(p, scope);
    settle_candidates(p, scope);
    resolve_references(p, scope);
    if (scope->kind == FUNCTION_SCOPE)
        finish_function_scope(p, scope);
    if (scope->kind == BODY_SCOPE)
        link_vars_to_parameters(p, scope);
    for (Variable *v = scope->variables; v; v = v->next) {
        v->name->variable = v->shadowed;
        if (scope->contains_eval)
            expose_to_eval(v);
    }
    p->scope = scope->parent;
    if (p->scope)
        p->scope->contains_eval |= scope->contains_eval;
}
