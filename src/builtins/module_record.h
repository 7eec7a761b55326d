// module_record.h: a module, as the files that load, link and evaluate it see it.
#pragma once

#include "builtins/generator.h"
#include "builtins/module.h"
#include "bytecode/compile.h"

typedef enum {
    MODULE_UNLINKED,
    MODULE_LINKED,
    MODULE_EVALUATING,
    MODULE_EVALUATING_ASYNC,
    MODULE_EVALUATED,
} ModuleStatus;

// A KIND_RECORD. Its numbers are int32s, or zero at first.
struct Module {
    Cell cell;
    Context *context;
    Value name;
    Value is_json;    // true, or the hole
    Value is_awaited; // true while the host is working on its answer, or the hole
    Promise *fetched; // fulfilled with the module once the next four are filled in
    ModuleInfo *info; // NULL for JSON, and for a module written in C
    Values *targets;  // the Module for each request, once it is known
    Values *bindings;
    Object *exports; // a table of local and indirect exports: a Binding, or an index into `info`'s
    Value status;
    Object *namespace, *meta;

    // Linking.
    Value visit;             // the last walk that came here
    ValueList visited_names; // those that it asked for
    Generator *activation;

    // Evaluation: the specification's fields of a Cyclic Module Record.
    Value error; // or the hole
    Value ancestor_index;
    Value async_order; // zero unless it waits, or is waited for
    Value pending_dependencies;
    Module *cycle_root;
    Promise *evaluated;
    ValueList async_parents;
};

// The KIND_RECORD at `cx->module_map`.
typedef struct {
    Cell cell;
    Object *scripts, *json;          // tables of Modules
    Object *defined;                 // a table of HostSources
    Value visits, async_evaluations; // how many there have been
} ModuleMap;

static inline Module *as_module(Value v) { return (Module *)as_cell(v); }
static inline ModuleMap *module_map(const Context *cx) {
    return (ModuleMap *)as_cell(cx->module_map);
}
static inline ModuleStatus module_status(const Module *module) { return as_int32(module->status); }

static inline int32_t counter_add(Value *counter, int32_t n) {
    *counter = from_int32(as_int32(*counter) + n);
    return as_int32(*counter);
}

// A table is an object without a prototype, from strings to anything but the hole.
static inline Object *table_new(Context *cx) { return object_new_with_prototype(cx, NULL); }

static inline Value table_find(Context *cx, Object *table, Key key) {
    Descriptor found;
    return as_boolean(ordinary_get_own(cx, table, key, &found)) ? found.value : VALUE_HOLE;
}

static inline void table_put(Context *cx, Object *table, Key key, Value value) {
    create_data_property(cx, table, key, value);
}

static inline Key name_key(Context *cx, Value name) { return key_from_string(cx, as_string(name)); }

// module_link.c. Every module that these reach has been fetched.
void module_list_exports(Context *cx, Module *module);
Value module_link(Context *cx, Module *module);
// A Binding, or a Module for its namespace; null if there is none, and false if it is ambiguous.
Value module_resolve_export(Context *cx, Module *module, Value name);
// Adds every name that the module may export, as a key of `names`.
Value module_exported_names(Context *cx, Module *module, Object *names);

// module_evaluate.c. Returns a promise.
Value module_evaluate(Context *cx, Module *module);

// module_namespace.c
Value module_namespace(Context *cx, Module *module);
