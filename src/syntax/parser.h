// parser.h: source text to a tree with its names resolved, or to the first early error.
#pragma once

#include "syntax/ast.h"
#include "syntax/lexer.h"
#include "syntax/outline.h"

typedef enum {
    GOAL_STATEMENTS,
    GOAL_FUNCTION, // one function expression, whose name binds nothing
    GOAL_METHOD,   // one method definition
} Goal;

typedef struct {
    Goal goal;   // for the last two, the result's body is an AST_FUNCTION
    Text source; // well-formed WTF-8, followed by a zero byte
    // For a whole source: one of TRAITS_TOP, and what it inherits. For a function: its own.
    uint32_t traits;
    uintptr_t stack_limit;
    Arena *lasting, *tree; // both hold parts of the result
    // In the text that the Function constructor assembles, the offset of the `)` that must end
    // the parameters; otherwise 0.
    uint32_t parameters_end;
} ParseRequest;

typedef struct {
    FunctionNode *function; // NULL after an error
    ModuleNode module;
    Outline outline;          // only from `parse_source`
    Ast *outer_private_names; // those that a direct eval uses and does not declare
    ParseError error;
} ParseResult;

// Checks all of a source, and keeps the tree of its top level.
ParseResult parse_source(const ParseRequest *request);

// Builds the tree of one function of a source that has passed. Only depth can make it fail.
ParseResult parse_function_again(const ParseRequest *request, Outline outline, uint32_t summary);
