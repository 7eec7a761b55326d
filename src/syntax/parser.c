// parser.c: the two ways into the parser, and its general errors.
#include "syntax/grammar.h"

enum { LONGEST_QUOTED_TOKEN = 40 };

// Where `await` is no operator, the error shows at its operand.
static void explain_misplaced_await(Parser *p) {
    Text word = TEXT("await");
    uint32_t end = p->lexer.previous_end, start = end - word.length;
    const char *source = p->request->source.bytes;
    if (p->function.await_role != WORD_IS_OPERATOR && end >= word.length &&
        text_equals((Text){source + start, word.length}, word) &&
        (start == 0 || strchr(" \t\r\n=(", source[start - 1])))
        PARSE_FAIL(p, start, "'await' belongs in an async function or at the top of a module");
}

void parser_fail_unexpected(Parser *p) {
    const Token *token = &p->lexer.token;
    if (token->kind >= TOKEN_IDENTIFIER ||
        (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_STRING))
        explain_misplaced_await(p);
    switch (token->kind) {
    case TOKEN_END: PARSE_FAIL(p, token->start, "unexpected end of input");
    case TOKEN_STRING: PARSE_FAIL(p, token->start, "unexpected string");
    case TOKEN_TEMPLATE: PARSE_FAIL(p, token->start, "unexpected template");
    case TOKEN_ESCAPED_KEYWORD: PARSE_FAIL(p, token->start, "a keyword cannot contain escapes");
    default:
        PARSE_FAIL(p, token->start, "unexpected token '%.*s'",
                   (int)MIN(token->end - token->start, LONGEST_QUOTED_TOKEN),
                   p->request->source.bytes + token->start);
    }
}

void parser_fail_too_deep(Parser *p) {
    p->lexer.error.is_too_deep = true;
    PARSE_FAIL(p, here(p), "the source is nested too deeply");
}

static Parser *parser_new(const ParseRequest *request) {
    Parser *p = ARENA_NEW(request->lasting, Parser);
    p->request = request;
    p->lexer.lasting = p->lasting = request->lasting;
    p->lexer.tree = p->tree = request->tree;
    p->lexer.source = (const uint8_t *)request->source.bytes;
    p->lexer.end = p->lexer.source + request->source.length;
    p->lexer.is_module = request->traits & TRAIT_IN_MODULE;
    name_table_init(&p->lexer.names, p->lasting);
    p->this_name = intern(p, TEXT(HIDDEN_THIS));
    p->new_target_name = intern(p, TEXT(HIDDEN_NEW_TARGET));
    p->callee_name = intern(p, TEXT(HIDDEN_CALLEE));
    p->home_name = intern(p, TEXT(HIDDEN_HOME));
    p->arguments_name = intern(p, TEXT("arguments"));
    return p;
}

// Script : StatementList?
static Ast *parse_script_items(Parser *p) {
    AstList body = {0};
    parse_directives(p, &body);
    while (!at(p, TOKEN_END))
        ast_append(&body, parse_statement_list_item(p));
    return body.first;
}

// Only the code around a direct eval can declare a private name that is still pending.
static Ast *collect_outer_private_names(Parser *p) {
    AstList names = {0};
    VECTOR_FOR_EACH (reference, &p->references) {
        if (!name_is_private(reference->name))
            continue;
        if (!has_trait(p, TRAIT_DIRECT_EVAL))
            PARSE_FAIL(p, reference->position, "no enclosing class declares %.*s",
                       NAME_FORMAT(reference->name));
        Ast *node = ast_new(p, AST_IDENTIFIER, reference->position);
        node->name = reference->name;
        ast_append(&names, node);
    }
    return names.first;
}

static Ast *parse_lone_function(Parser *p) {
    Ast *node = parse_function_expression(p, TRAIT_DECLARATION);
    expect(p, TOKEN_END);
    return node;
}

static Ast *parse_lone_method(Parser *p) {
    Ast *property = ast_new(p, AST_PROPERTY, here(p));
    MethodHead head = parse_method_head(p);
    parse_property_key(p, property);
    parse_method(p, property, head);
    expect(p, TOKEN_END);
    property->value->function->name = intern(p, property->key->text);
    return property->value;
}

static Ast *parse_goal(Parser *p) {
    switch (p->request->goal) {
    case GOAL_FUNCTION: return parse_lone_function(p);
    case GOAL_METHOD: return parse_lone_method(p);
    default: return has_trait(p, TRAIT_MODULE) ? parse_module_items(p) : parse_script_items(p);
    }
}

static NEVER_INLINE ParseResult parse_top(Parser *p) {
    FunctionNode *top = ARENA_NEW(p->tree, FunctionNode);
    top->traits = p->request->traits;
    top->end = p->request->source.length;
    parser_enter_function(p, top);
    top->scope = top->body_scope = p->function.var_scope = scope_open(p, TOP_SCOPE);
    lexer_seek(&p->lexer, 0);
    top->body = parse_goal(p);
    scope_close(p);
    Ast *outer_private_names = collect_outer_private_names(p);
    Outline outline = {p->summaries.items, p->captures.items, p->outline_names.items,
                       p->summaries.count, p->captures.count, p->outline_names.count};
    return (ParseResult){top, p->module, outline, outer_private_names};
}

ParseResult parse_source(const ParseRequest *request) {
    Parser *volatile p = parser_new(request);
    if (setjmp(p->lexer.on_error))
        return (ParseResult){.error = p->lexer.error};
    return parse_top(p);
}

static NEVER_INLINE ParseResult parse_summarized(Parser *p, uint32_t summary) {
    FunctionNode *function = ARENA_NEW(p->tree, FunctionNode);
    outline_read(p, function, summary);
    function->traits = p->request->traits;
    function->start = p->outline.summaries[summary].start;
    p->next_summary = summary + 1;
    lexer_seek(&p->lexer, function->start);
    parse_parameters_and_body(p, function);
    return (ParseResult){.function = function};
}

ParseResult parse_function_again(const ParseRequest *request, Outline outline, uint32_t summary) {
    Parser *volatile p = parser_new(request);
    p->outline = outline;
    p->has_outline = true;
    if (setjmp(p->lexer.on_error))
        return (ParseResult){.error = p->lexer.error};
    return parse_summarized(p, summary);
}
