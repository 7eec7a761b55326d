// generate_statement.c: statements.
//
// Every loop tests at its top or just before its one Loop instruction, and `continue` jumps
// forward to that, so each has a single header and a single back edge.
#include "bytecode/generate.h"

// Most statements that hold others are worth undefined unless one of those gives a value.
static void clear_completion(Generation *g) {
    if (g->completion != NO_REGISTER)
        emit_load(E, g->completion, VALUE_UNDEFINED);
}

void generate_statements(Generation *g, Ast *list) {
    for (; list; list = list->next)
        generate_statement(g, list);
}

static NEVER_INLINE void generate_disposing(Generation *g, const ScopeNode *scope, Ast *list) {
    Disposal disposal;
    begin_disposal(g, &disposal, scope);
    generate_statements(g, list);
    end_disposal(g, &disposal);
}

void generate_scope_body(Generation *g, const ScopeNode *scope, Ast *list) {
    if (scope->has_using)
        generate_disposing(g, scope, list);
    else
        generate_statements(g, list);
}

// Declarations

static BindMode mode_of(const Ast *head) {
    return head->kind == AST_DECLARATION && head->op != FORM_VAR ? BIND_INITIALIZE : BIND_ASSIGN;
}

static void bind_declared(Generation *g, const Ast *declaration, Ast *target, Register value) {
    if (declaration->op >= FORM_USING) {
        set_position(g, target);
        RUNTIME(g, NO_REGISTER, add_resource, IN(g->resources), IN(value),
                CONSTANT(from_boolean(declaration->op == FORM_AWAIT_USING)));
    }
    generate_bind_element(g, target, value, mode_of(declaration));
}

// The register of a variable that may take its first value directly, or else a new one.
static Register register_to_initialize(Generation *g, const Ast *declaration) {
    const Variable *variable = register_variable(g, declaration->list->left);
    return variable && declaration->op < FORM_USING ? variable->index : new_register(E);
}

static void generate_declaration(Generation *g, Ast *node) {
    Register top = E->top;
    for (Ast *item = node->list; item; item = item->next, E->top = top) {
        if (node->op >= FORM_USING) {
            Register value = new_register(E);
            generate_named(g, item->right, value, atom_of_name(g->compilation, item->left->name));
            bind_declared(g, node, item->left, value);
        } else if (item->right) {
            generate_binding(g, item->left, item->right, mode_of(node));
        } else if (node->op == FORM_LET) {
            const Variable *variable = register_variable(g, item->left);
            Register value = variable ? variable->index : new_register(E);
            emit_load(E, value, VALUE_UNDEFINED);
            bind_declared(g, node, item->left, value);
        }
    }
}

// Conditions

static void generate_if(Generation *g, Ast *node) {
    Label end = {0};
    clear_completion(g);
    for (; node && node->kind == AST_IF; node = node->otherwise) {
        Label otherwise = {0}, *destination = direct_destination(g, node->body);
        if (destination) {
            generate_branch(g, node->test, true, destination);
            continue;
        }
        generate_branch(g, node->test, false, &otherwise);
        generate_statement(g, node->body);
        if (node->otherwise)
            emit_jump(E, &end);
        bind_label(E, &otherwise);
    }
    if (node)
        generate_statement(g, node);
    bind_label(E, &end);
}

static NEVER_INLINE void generate_switch(Generation *g, Ast *node) {
    bool has_constant_tests = true;
    for (const Ast *item = node->body; item; item = item->next)
        has_constant_tests &= !item->test || item->test->kind <= AST_FALSE;
    Register subject = generate_operand(g, node->subject, node->subject->end,
                                        has_constant_tests ? 0 : node->end, NO_REGISTER);
    clear_completion(g);
    scope_enter(g, node->scope);
    Control exit;
    begin_destination(g, &exit, EXIT_BREAK, node);
    generate_cases(g, node->body, subject);
    end_destination(g, &exit);
}

// Loops

static void generate_loop_body(Generation *g, Ast *loop) {
    Control next;
    begin_destination(g, &next, EXIT_CONTINUE, loop);
    generate_statement(g, loop->body);
    end_destination(g, &next);
}

static void finish_loop(Generation *g, const Ast *node, OpenLoop loop) {
    E->position = node->start;
    end_loop(E, loop);
}

// while, do-while, and a `for` after its head.
static NEVER_INLINE void generate_loop(Generation *g, Ast *node) {
    Control exit;
    clear_completion(g);
    begin_destination(g, &exit, EXIT_BREAK, node);
    OpenLoop loop = begin_loop(E, node->flags & AST_MAY_SUSPEND);
    if (node->test && node->kind != AST_DO_WHILE)
        generate_branch(g, node->test, false, &exit.destination.label);
    generate_loop_body(g, node);
    if (node->kind == AST_DO_WHILE)
        generate_branch(g, node->test, false, &exit.destination.label);
    if (node->scope)
        scope_copy_for_iteration(g, node->scope);
    if (node->update)
        generate_effect(g, node->update);
    finish_loop(g, node, loop);
    end_destination(g, &exit);
}

static NEVER_INLINE void generate_for(Generation *g, Ast *node) {
    Disposal disposal;
    scope_enter(g, node->scope);
    begin_disposal(g, &disposal, node->scope);
    uint32_t children = E->children.count;
    if (node->head && node->head->kind == AST_DECLARATION)
        generate_declaration(g, node->head);
    else if (node->head)
        generate_effect(g, node->head);
    // Only a closure or an eval in the head can hold the scope that the head initialized.
    if (E->children.count > children || node->scope->contains_eval)
        scope_copy_for_iteration(g, node->scope);
    generate_loop(g, node);
    end_disposal(g, &disposal);
}

// The subject sees the loop's variables, and finds them uninitialized.
static void generate_subject(Generation *g, Ast *node, Register to) {
    if (node->head->kind == AST_DECLARATION && node->head->list->right)
        generate_declaration(g, node->head);
    bool is_seen = false;
    for (const Variable *v = node->scope->variables; v; v = v->next)
        is_seen |= v->is_checked;
    ScopeMark mark = is_seen ? scope_enter(g, node->scope) : scope_mark(g);
    generate_into(g, node->subject, to);
    scope_restore(g, mark);
    clear_completion(g);
    set_position(g, node);
}

// Call this with the loop's scope entered.
static Register register_for_item(Generation *g, const Ast *head) {
    return head->kind == AST_DECLARATION ? register_to_initialize(g, head) : new_register(E);
}

static void generate_iteration_body(Generation *g, Ast *node, Register item) {
    Control next;
    Disposal disposal;
    begin_destination(g, &next, EXIT_CONTINUE, node);
    begin_disposal(g, &disposal, node->scope);
    if (node->head->kind == AST_DECLARATION)
        bind_declared(g, node->head, node->head->list->left, item);
    else
        generate_bind_element(g, node->head, item, BIND_ASSIGN);
    generate_statement(g, node->body);
    end_disposal(g, &disposal);
    end_destination(g, &next);
}

static NEVER_INLINE void generate_for_in(Generation *g, Ast *node) {
    Register object = new_register(E), keys = new_register(E), index = new_register(E);
    Control exit;
    Label is_object = {0}, next = {0};
    generate_subject(g, node, object);
    begin_destination(g, &exit, EXIT_BREAK, node);
    BRANCH(E, &is_object, IfTypeOf, object, TEST_ANY_OBJECT, true);
    BRANCH(E, &exit.destination.label, IfNullish, object, true);
    RUNTIME(g, object, to_object, IN(object));
    bind_label(E, &is_object);
    EMIT(E, ForInStart, keys, object);
    emit_load(E, index, from_int32(1));

    OpenLoop loop = begin_loop(E, node->flags & AST_MAY_SUSPEND);
    BRANCH(E, &exit.destination.label, IfForInDone, keys, index, true);
    scope_enter(g, node->scope);
    // A key that has gone must leave a var as it was.
    Register key =
        mode_of(node->head) == BIND_INITIALIZE ? register_for_item(g, node->head) : new_register(E);
    EMIT(E, ForInKey, key, object, keys, index);
    BRANCH(E, &next, IfSpecial, key, VALUE_UNDEFINED, true);
    generate_iteration_body(g, node, key);
    bind_label(E, &next);
    EMIT(E, Increment, index, index);
    finish_loop(g, node, loop);
    end_destination(g, &exit);
}

static NEVER_INLINE void generate_for_of(Generation *g, Ast *node) {
    Iteration iteration = iteration_new(g, node->flags & AST_IS_AWAITED);
    Register iterable = new_register(E);
    Control exit, region;
    generate_subject(g, node, iterable);
    iteration_open(g, &iteration, iterable, node->subject);
    E->top = iterable;
    begin_destination(g, &exit, EXIT_BREAK, node);

    OpenLoop loop = begin_loop(E, node->flags & AST_MAY_SUSPEND);
    scope_enter(g, node->scope);
    Register item = register_for_item(g, node->head);
    iteration_step(g, &iteration, item, &exit.destination.label);
    begin_region(g, &region);
    generate_iteration_body(g, node, item);
    end_region(g, &region);
    finish_loop(g, node, loop);

    iteration_close_on_exits(g, &iteration, &region);
    end_destination(g, &exit);
}

// Exceptions

static void generate_try_catch(Generation *g, Ast *node) {
    uint32_t start = mark_offset(E);
    generate_statement(g, node->body);
    if (!node->handler)
        return;
    uint32_t end = mark_offset(E);
    Label after = {0};
    emit_jump(E, &after);
    ScopeMark mark = scope_mark(g);
    Register exception = new_register(E);
    emit_catch(E, start, end, exception);
    clear_completion(g);
    scope_enter(g, node->scope);
    if (node->head)
        generate_bind_element(g, node->head, exception, BIND_INITIALIZE);
    generate_statement(g, node->handler);
    scope_restore(g, mark);
    bind_label(E, &after);
}

// A finalizer's own value counts only if it jumps out.
static void generate_finalizer(Generation *g, Ast *block) {
    Register saved = g->completion == NO_REGISTER ? NO_REGISTER : new_register(E);
    emit_move(E, saved, g->completion);
    clear_completion(g);
    generate_statement(g, block);
    emit_move(E, g->completion, saved);
}

static NEVER_INLINE void generate_try(Generation *g, Ast *node) {
    clear_completion(g);
    if (!node->finalizer) {
        generate_try_catch(g, node);
        return;
    }
    Control region;
    begin_region(g, &region);
    generate_try_catch(g, node);
    begin_finalizer(g, &region);
    generate_finalizer(g, node->finalizer);
    E->position = node->finalizer->end - 1;
    end_finalizer(g, &region);
}

// The rest

static NEVER_INLINE void generate_with(Generation *g, Ast *node) {
    Register object = new_register(E);
    generate_into(g, node->subject, object);
    set_position(g, node);
    RUNTIME(g, object, to_object, IN(object));
    clear_completion(g);
    scope_enter(g, node->scope);
    EMIT(E, SetScoped, node->scope->scope_register, 0, 0, object);
    generate_statement(g, node->body);
}

static NEVER_INLINE void generate_labelled(Generation *g, Ast *node) {
    Control exit;
    begin_destination(g, &exit, EXIT_BREAK, node);
    generate_statement(g, node->body);
    end_destination(g, &exit);
}

// Each branch of a conditional returns by itself.
static void generate_return(Generation *g, Ast *operand) {
    generate_check_depth(g);
    Register top = E->top;
    for (; operand && operand->kind == AST_CONDITIONAL; operand = operand->otherwise) {
        Label otherwise = {0};
        generate_branch(g, operand->test, false, &otherwise);
        generate_return(g, operand->body);
        bind_label(E, &otherwise);
    }
    Register value = operand ? generate_value(g, operand) : load_temporary(g, VALUE_UNDEFINED);
    if (operand && function_is(g, TRAIT_ASYNC) && function_is(g, TRAIT_GENERATOR)) {
        Register awaited = new_register(E);
        generate_await(g, value, awaited);
        value = awaited;
    }
    generate_exit(g, EXIT_RETURN, NULL, value);
    E->top = top;
}

static void generate_throw(Generation *g, Ast *node) {
    Register value = generate_value(g, node->operand);
    set_position(g, node);
    EMIT(E, Throw, value);
}

static void generate_expression_statement(Generation *g, Ast *node) {
    if (g->completion == NO_REGISTER)
        generate_effect(g, node->operand);
    else
        generate_into(g, node->operand, g->completion);
}

void generate_statement(Generation *g, Ast *node) {
    if (!E->is_reachable)
        return;
    generate_check_depth(g);
    ScopeMark mark = scope_mark(g);
    E->position = node->start;
    switch (node->kind) {
    case AST_EMPTY: break;
    case AST_EXPRESSION: generate_expression_statement(g, node); break;
    case AST_DECLARATION: generate_declaration(g, node); break;
    case AST_FUNCTION_DECLARATION: generate_annex_b_assignment(g, node); break;
    case AST_BLOCK:
        scope_enter(g, node->scope);
        generate_scope_body(g, node->scope, node->body);
        break;
    case AST_IF: generate_if(g, node); break;
    case AST_WHILE:
    case AST_DO_WHILE: generate_loop(g, node); break;
    case AST_FOR: generate_for(g, node); break;
    case AST_FOR_IN: generate_for_in(g, node); break;
    case AST_FOR_OF: generate_for_of(g, node); break;
    case AST_SWITCH: generate_switch(g, node); break;
    case AST_LABELLED: generate_labelled(g, node); break;
    case AST_BREAK: generate_exit(g, EXIT_BREAK, node->target, NO_REGISTER); break;
    case AST_CONTINUE: generate_exit(g, EXIT_CONTINUE, node->target, NO_REGISTER); break;
    case AST_RETURN: generate_return(g, node->operand); break;
    case AST_THROW: generate_throw(g, node); break;
    case AST_TRY: generate_try(g, node); break;
    case AST_WITH: generate_with(g, node); break;
    default: UNREACHABLE();
    }
    scope_restore(g, mark);
}
