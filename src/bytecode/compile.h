// compile.h: from source text to bytecode.
//
// Each function returns a Bytecode, or throws a SyntaxError (a RangeError, for nesting too deep).
// Top-level code runs as a closure of no parameters, whose result is the completion value.
#pragma once

#include "bytecode/bytecode.h"

// Called with the global object as `this`.
Value compile_script(Context *cx, Source *source);

// A script that may use `await`. If it does, it is FUNCTION_ASYNC and its result is a promise.
Value compile_prompt_entry(Context *cx, Source *source);

// `site` is the constant passed to call_maybe_eval, or NULL for an indirect eval. The closure's
// scope is the one passed there, and it is called with the global object as `this`.
Value compile_eval(Context *cx, Source *source, Cell *site);

// For the Function constructors: `source` is the whole text, and its parameters must end just at
// `parameters_end`. Returns the function's own Bytecode.
Value compile_dynamic_function(Context *cx, Source *source, uint32_t parameters_end);

// Fills in the rest of a function that has only been parsed, or of a FUNCTION_BUILTIN that has not.
// A built-in's source is one strict method, "name(a, b) { ... }", in which a free name is one of
// the engine's private intrinsics, never a global.
Value compile_function(Context *cx, Bytecode *bytecode);

// A module's variables that are imported or exported are Bindings, numbered from 0.
// A KIND_RECORD of lists, each of which holds its entries' members one after another. A name is a
// string, a number is an int32, and an import name is the hole for a namespace.
typedef struct ModuleInfo {
    Cell cell;
    // A generator (with FUNCTION_ASYNC, an async function, if it has top-level await) called with
    // the module as `this`. It fetches its Bindings, creates its functions and does a Suspend that
    // returns the Generator; resuming that evaluates the module.
    Bytecode *bytecode;
    Value binding_count;
    ValueList requests;         // specifier, a Values of attribute keys and values
    ValueList imports;          // request, import name, binding
    ValueList local_exports;    // export name, binding
    ValueList indirect_exports; // export name, request, import name
    ValueList star_exports;     // request
} ModuleInfo;

Value compile_module(Context *cx, Source *source); // a ModuleInfo

// Where a SyntaxError thrown by these functions points. False for any other value.
bool syntax_error_location(Context *cx, Value error, Source **source, uint32_t *position);
