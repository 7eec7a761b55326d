// parse_class.c: classes.
//
// A class has a scope for its own name and, inside that, one for its private names and hidden
// variables; the heritage sees only the first. Its fields are gathered into two made-up methods,
// one for instances and one for the class, in which each field or static block has a function
// scope of its own.
#include "syntax/grammar.h"

#include <stdio.h>

enum { LONGEST_KEY_HOLDER = 24 };

typedef struct {
    ClassNode *node;
    AstList members, instance_elements, static_elements;
    uint32_t computed_field_count;
    bool has_computed_key;
} ClassState;

static FunctionNode *initializer_of(Parser *p, ClassState *class, bool is_static) {
    FunctionNode **initializer =
        is_static ? &class->node->static_initializer : &class->node->instance_initializer;
    if (!*initializer) {
        uint32_t traits = TRAIT_METHOD | TRAIT_INITIALIZER | TRAIT_IN_INITIALIZER;
        *initializer =
            function_node_new(p, traits | (is_static ? TRAIT_STATIC : 0), p->scope->start);
    }
    return *initializer;
}

static void leave_initializer(Parser *p, FunctionState outer) {
    FunctionNode *initializer = p->function.node;
    const ScopeNode *scope = p->scope;
    scope_close(p);
    p->function = outer;
    outline_capture_free_names(p, initializer, scope->first_reference);
}

// ClassStaticBlock : static { StatementList? }
static void parse_static_block(Parser *p, ClassState *class) {
    Ast *block = ast_new(p, AST_BLOCK, here(p));
    FunctionState outer = parser_enter_function(p, initializer_of(p, class, true));
    p->function.await_role = WORD_IS_RESERVED;
    block->scope = p->function.var_scope = scope_open(p, FUNCTION_SCOPE);
    block->body = parse_block_statements(p);
    leave_initializer(p, outer);
    ast_append(&class->static_elements, ast_finish(p, block));
}

// A computed key is evaluated with the class, and waits in a hidden variable.
static void hold_computed_key(Parser *p, ClassState *class, Ast *field) {
    char *text = arena_reserve(p->lasting, LONGEST_KEY_HOLDER);
    int length = snprintf(text, LONGEST_KEY_HOLDER, "<key %u>", class->computed_field_count++);
    field->key_holder = intern(p, (Text){text, (uint32_t)length});
    scope_declare_hidden(p, field->key_holder);
    Ast *member = ast_new(p, AST_PROPERTY, field->start);
    *member = *field;
    ast_append(&class->members, member);
}

// FieldDefinition : ClassElementName Initializer? ;
static void parse_field(Parser *p, ClassState *class, Ast *field) {
    bool is_static = field->flags & AST_IS_STATIC;
    if (property_is_named(field, TEXT("constructor")))
        PARSE_FAIL(p, field->start, "a field cannot be named 'constructor'");
    field->op = FORM_FIELD;
    if (field->flags & AST_IS_COMPUTED)
        hold_computed_key(p, class, field);
    FunctionNode *initializer = initializer_of(p, class, is_static);
    if (accept(p, TOKEN_ASSIGN)) {
        FunctionState outer = parser_enter_function(p, initializer);
        field->field_scope = p->function.var_scope = scope_open(p, FUNCTION_SCOPE);
        field->value = parse_assignment(p, ALLOW_IN);
        leave_initializer(p, outer);
    }
    ast_append(is_static ? &class->static_elements : &class->instance_elements,
               ast_finish(p, field));
    expect_semicolon(p);
}

static uint32_t constructor_traits(const ClassNode *class) {
    return TRAIT_CLASS_CONSTRUCTOR | (class->heritage ? TRAIT_IN_DERIVED_CONSTRUCTOR : 0);
}

static void parse_constructor(Parser *p, ClassNode *class, Ast *member, MethodHead head) {
    if (head.traits)
        PARSE_FAIL(p, member->start, "a constructor must be a plain method");
    if (class->constructor)
        PARSE_FAIL(p, member->start, "a class can have only one constructor");
    head.traits = constructor_traits(class);
    parse_method(p, member, head);
    class->constructor = member->value->function;
}

static Name *declare_setter_holder(Parser *p, const Name *name) {
    char *text = arena_reserve(p->lasting, name->text.length + 1);
    memcpy(text, name->text.bytes, name->text.length);
    text[name->text.length] = HIDDEN_SETTER_SUFFIX;
    return scope_declare_hidden(p, intern(p, (Text){text, name->text.length + 1}))->name;
}

static void parse_private_key(Parser *p, ClassState *class, Ast *member, MethodHead head) {
    Name *name = p->lexer.token.name;
    bool is_static = member->flags & AST_IS_STATIC;
    if (text_equals(name->text, TEXT("#constructor")))
        PARSE_FAIL(p, here(p), "a private name cannot be #constructor");
    member->key = ast_new(p, AST_IDENTIFIER, here(p));
    member->key->name = name;
    advance(p);
    Declared declared = at(p, TOKEN_LEFT_PAREN) ? DECLARED_PRIVATE_METHOD : DECLARED_PRIVATE_FIELD;
    if (head.traits & (TRAIT_GETTER | TRAIT_SETTER))
        declared = head.traits & TRAIT_GETTER ? DECLARED_PRIVATE_GETTER : DECLARED_PRIVATE_SETTER;
    scope_declare_private(p, name, declared, is_static, member->key->start);
    if (declared == DECLARED_PRIVATE_FIELD)
        return;
    member->key_holder =
        declared == DECLARED_PRIVATE_SETTER ? declare_setter_holder(p, name) : name;
    scope_declare_hidden(p, intern(p, is_static ? TEXT(HIDDEN_STATIC_BRAND) : TEXT(HIDDEN_BRAND)));
    initializer_of(p, class, is_static)->adds_brand = true;
}

static bool accept_static(Parser *p) {
    if (!at_word(p, WORD_STATIC))
        return false;
    TokenKind next = lexer_peek(&p->lexer).kind;
    return next != TOKEN_LEFT_PAREN && next != TOKEN_ASSIGN && next != TOKEN_SEMICOLON &&
           next != TOKEN_RIGHT_BRACE && accept(p, TOKEN_IDENTIFIER);
}

// ClassElement : static? (MethodDefinition | FieldDefinition) | ClassStaticBlock
static void parse_element(Parser *p, ClassState *class) {
    bool is_static = accept_static(p);
    if (is_static && at(p, TOKEN_LEFT_BRACE)) {
        parse_static_block(p, class);
        return;
    }
    Ast *member = ast_new(p, AST_PROPERTY, here(p));
    member->flags = is_static ? AST_IS_STATIC : 0;
    MethodHead head = parse_method_head(p);
    if (at(p, TOKEN_PRIVATE_NAME))
        parse_private_key(p, class, member, head);
    else
        parse_property_key(p, member);
    class->has_computed_key |= (member->flags & AST_IS_COMPUTED) != 0;
    if (is_static && property_is_named(member, TEXT("prototype")))
        PARSE_FAIL(p, member->start, "a static member cannot be named 'prototype'");
    if (!head.traits && !at(p, TOKEN_LEFT_PAREN)) {
        parse_field(p, class, member);
    } else if (!is_static && property_is_named(member, TEXT("constructor"))) {
        parse_constructor(p, class->node, member, head);
    } else {
        parse_method(p, member, head);
        ast_append(&class->members, ast_finish(p, member));
    }
}

static void finish_initializer(FunctionNode *initializer, Ast *elements, const Ast *class) {
    initializer->body = elements;
    initializer->end = class->end;
}

static void finish_class(Parser *p, const ClassState *state, const Ast *node) {
    ClassNode *class = state->node;
    class->members = state->members.first;
    if (!class->constructor) {
        uint32_t traits = TRAIT_METHOD | TRAIT_DEFAULT_CONSTRUCTOR | constructor_traits(class);
        class->constructor = function_node_new(p, traits, node->start);
    }
    class->constructor->start = node->start;
    class->constructor->end = node->end;
    if (class->static_initializer)
        finish_initializer(class->static_initializer, state->static_elements.first, node);
    if (class->instance_initializer) {
        finish_initializer(class->instance_initializer, state->instance_elements.first, node);
        class->constructor->traits |= TRAIT_CLASS_HAS_FIELDS;
        scope_declare_hidden(p, intern(p, TEXT(HIDDEN_FIELDS)));
    }
    // No method can be reached before the name is bound, so only a computed key can be early.
    if (class->binding)
        class->binding->safe_start = state->has_computed_key ? node->end : p->scope->start;
}

// class BindingIdentifier? (extends LeftHandSideExpression)? { ClassElement* }
Ast *parse_class(Parser *p, bool needs_name) {
    check_depth(p);
    Ast *node = ast_new(p, AST_CLASS, here(p));
    ClassNode *class = node->class_node = ARENA_NEW(p->tree, ClassNode);
    ClassState state = {class};
    bool was_strict = p->function.is_strict;
    p->function.is_strict = true;
    advance(p);
    node->position = here(p);
    class->name_scope = scope_open(p, BLOCK_SCOPE);
    if (needs_name || at(p, TOKEN_IDENTIFIER)) {
        class->name = parse_binding_name(p);
        class->binding = scope_declare(p, class->name, DECLARED_CONST, node->position);
    }
    if (accept(p, TOKEN_EXTENDS)) {
        CoverError outer = p->cover_error;
        p->cover_error.message = NULL;
        class->heritage = parse_left_hand_side(p);
        parser_reject_cover(p);
        p->cover_error = outer;
    }
    class->body_scope = scope_open(p, BLOCK_SCOPE);
    expect(p, TOKEN_LEFT_BRACE);
    while (!accept(p, TOKEN_RIGHT_BRACE)) {
        if (!accept(p, TOKEN_SEMICOLON))
            parse_element(p, &state);
    }
    finish_class(p, &state, ast_finish(p, node));
    scope_close(p);
    scope_close(p);
    p->function.is_strict = was_strict;
    return node;
}

// A declaration is `let Name = class Name { ... }`.
Ast *parse_class_declaration(Parser *p, bool is_default_export) {
    Ast *class = parse_class(p, !is_default_export);
    Name *name = class->class_node->name;
    if (!name)
        name = intern(p, TEXT(HIDDEN_DEFAULT));
    return ast_declaration(p, parser_bind(p, name, DECLARED_LET, class->position), class);
}
