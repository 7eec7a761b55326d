// module.h: loading, linking and evaluating modules, with a host that finds their text.
//
// A context has at most one module for each name and type. A name is whatever string the host's
// `resolve` returns, and is also the referrer of the imports in that module.
#pragma once

#include "bytecode/bytecode.h"
#include "object/object.h"

typedef struct Module Module; // a cell

// KIND_HOST_SOURCE: code as a host hands it over. It is an object, so that it can be stored and
// promised as any value can, and it keeps what has been compiled from it, for every context.
typedef struct {
    Object object;
    Source *source;  // or NULL, in a module written in C
    Object *exports; // of such a module: a table of their values
    Bytecode *script;
    struct ModuleInfo *module;
} HostSource;

// Returns the value if it is a HostSource, and else throws.
Value host_source_require(Context *cx, Value value);
Value host_source_compile_module(Context *cx, HostSource *source);

// `Runtime.module_loader`. Without one, only defined modules can be imported.
typedef struct ModuleLoader {
    // Returns the name that `specifier` stands for, or throws. `referrer` is a string or undefined.
    Value (*resolve)(Context *cx, Value specifier, Value referrer);
    // Asks for a module's text. The host answers with `module_provide`, once, now or later; until
    // then the context keeps `module` alive. A fetch that a termination cuts short is made again by
    // the next import, so whenever an answer is sure to come, this says so with `module_await`.
    void (*fetch)(Context *cx, Module *module);
    // Adds properties to a new `import.meta`. May be NULL, and may throw.
    Value (*fill_meta)(Context *cx, Module *module, Object *meta);
} ModuleLoader;

Value module_name(const Module *module);
void module_await(Module *module, bool is_awaited);

// `source` should be a HostSource, or VALUE_EXCEPTION with the failure thrown.
// Runs no JavaScript: those who wait for the module go on in jobs.
void module_provide(Context *cx, Module *module, Value source);

// Importing exactly `name` will give that HostSource.
void module_define(Context *cx, Value name, Value source);

// Each returns a promise for the module's namespace, which is fulfilled when it has been evaluated
// and rejected by any failure, a syntax error included. They throw only VALUE_TERMINATION.
Value module_import(Context *cx, Value specifier, Value referrer);
Value module_run(Context *cx, HostSource *source); // named as its source is
