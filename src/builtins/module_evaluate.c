// module_evaluate.c: running modules in the order of their imports.        #sec-moduleevaluation
//
// A depth-first walk finds the cycles, whose members share one fate. A module with top-level
// `await` holds back the modules that need it, and no others; when it ends, those that it frees run
// in the order in which the walk left them.
//
// Source: Tarjan, "Depth-First Search and Linear Graph Algorithms", 1972.

#include <stdlib.h>

#include "builtins/module_record.h"

typedef struct {
    ValueList stack;   // of modules whose cycle is not complete yet
    Value first_index; // a module that is evaluating with a lower one was left by an earlier walk
} Walk;

static bool has_await(const Module *module) {
    return module->info->bytecode->flags & FUNCTION_ASYNC;
}

static Value execute(Context *cx, Module *module) {
    return generator_resume(cx, module->activation, RESUME_NEXT, VALUE_UNDEFINED);
}

static Value on_async_end(Context *cx, Value data, Value result, bool rejected);

static Value execute_async(Context *cx, Module *module) {
    Promise *promise = ((AsyncActivation *)module->activation)->promise;
    promise_then_native(cx, promise, on_async_end, from_cell(module));
    return async_function_continue(cx, from_cell(module->activation), VALUE_UNDEFINED, false);
}

// ---- After an await ----

static void mark_fulfilled(Context *cx, Module *module) {
    module->async_order = 0;
    module->status = from_int32(MODULE_EVALUATED);
    if (module->evaluated)
        promise_fulfill(cx, module->evaluated, VALUE_UNDEFINED);
}

// AsyncModuleExecutionRejected, with a stack of its own.
static void mark_rejected(Context *cx, Module *failed, Value error) {
    ValueList stack = {0};
    value_list_push(cx, NULL, &stack, from_cell(failed));
    while (value_list_count(&stack) > 0) {
        Module *module = as_module(value_list_pop(&stack));
        if (module_status(module) == MODULE_EVALUATED)
            continue;
        WRITE(cx, module, module->error, error);
        module->async_order = 0;
        module->status = from_int32(MODULE_EVALUATED);
        if (module->evaluated)
            promise_reject(cx, module->evaluated, error);
        for (uint32_t i = value_list_count(&module->async_parents); i-- > 0;)
            value_list_push(cx, NULL, &stack, value_list_items(&module->async_parents)[i]);
    }
}

static void release_parents(Context *cx, const Module *module, ValueList *ready) {
    for (uint32_t i = 0; i < value_list_count(&module->async_parents); i++) {
        Module *parent = as_module(value_list_items(&module->async_parents)[i]);
        const Module *root = parent->cycle_root; // NULL if its walk failed, or has not ended
        if (parent->error || (root && root->error))
            continue;
        if (counter_add(&parent->pending_dependencies, -1) == 0 && root)
            value_list_push(cx, NULL, ready, from_cell(parent));
    }
}

static int compare_async_order(const void *a, const void *b) {
    return as_int32(as_module(*(const Value *)a)->async_order) -
           as_int32(as_module(*(const Value *)b)->async_order);
}

// GatherAvailableAncestors
static ValueList gather_ready(Context *cx, const Module *module) {
    ValueList ready = {0};
    release_parents(cx, module, &ready);
    for (uint32_t i = 0; i < value_list_count(&ready); i++) {
        const Module *parent = as_module(value_list_items(&ready)[i]);
        if (!has_await(parent))
            release_parents(cx, parent, &ready);
    }
    if (ready.storage) {
        qsort(ready.storage->items, value_list_count(&ready), sizeof(Value), compare_async_order);
        heap_barrier_all(heap_of(cx), ready.storage);
    }
    return ready;
}

// AsyncModuleExecutionFulfilled
static Value on_async_end(Context *cx, Value data, Value result, bool rejected) {
    Module *module = as_module(data);
    if (rejected)
        mark_rejected(cx, module, result);
    if (module_status(module) == MODULE_EVALUATED)
        return VALUE_UNDEFINED;
    mark_fulfilled(cx, module);
    ValueList ready = gather_ready(cx, module);
    for (uint32_t i = 0; i < value_list_count(&ready); i++) {
        Module *next = as_module(value_list_items(&ready)[i]);
        if (module_status(next) == MODULE_EVALUATED)
            continue;
        if (has_await(next))
            TRY(execute_async(cx, next));
        else if (is_exception(execute(cx, next)))
            mark_rejected(cx, next, TRY(catch_exception(cx)));
        else
            mark_fulfilled(cx, next);
    }
    return VALUE_UNDEFINED;
}

// ---- The walk ----

// Takes account of a module that `module` requests, once the walk has been there.
static Value depend_on(Context *cx, Module *module, Module *required) {
    if (!required->info)
        return VALUE_UNDEFINED;
    if (module_status(required) == MODULE_EVALUATING) {
        module->ancestor_index = MIN(module->ancestor_index, required->ancestor_index);
    } else {
        required = required->cycle_root;
        if (required->error)
            return throw_value(cx, required->error);
    }
    if (required->async_order) {
        counter_add(&module->pending_dependencies, 1);
        value_list_push(cx, required, &required->async_parents, from_cell(module));
    }
    return VALUE_UNDEFINED;
}

static void close_cycle(Context *cx, Walk *walk, Module *root) {
    Module *member;
    do {
        member = as_module(value_list_pop(&walk->stack));
        member->status =
            from_int32(member->async_order ? MODULE_EVALUATING_ASYNC : MODULE_EVALUATED);
        WRITE(cx, member, member->cycle_root, root);
    } while (member != root);
}

static Value throw_abandoned(Context *cx, const Module *module) {
    return throw_type_error(cx, "Module '%s' was stopped before it had finished",
                            string_to_utf8(cx, as_string(module->name), NULL));
}

// InnerModuleEvaluation
static Value evaluate_inner(Context *cx, Walk *walk, Module *module) {
    if (module_status(module) == MODULE_EVALUATING && module->ancestor_index < walk->first_index)
        return throw_abandoned(cx, module);
    if (module_status(module) != MODULE_LINKED)
        return module->error ? throw_value(cx, module->error) : VALUE_UNDEFINED;
    Value index = module->ancestor_index = from_int32(counter_add(&module_map(cx)->visits, 1));
    module->status = from_int32(MODULE_EVALUATING);
    value_list_push(cx, NULL, &walk->stack, from_cell(module));
    for (uint32_t i = 0; i < module->targets->cell.count; i++) {
        Module *required = as_module(module->targets->items[i]);
        TRY(check_stack(cx)); // not on entry: a walk that fails must have its root on the stack
        TRY(evaluate_inner(cx, walk, required));
        TRY(depend_on(cx, module, required));
    }
    bool must_wait = as_int32(module->pending_dependencies) > 0;
    if (must_wait || has_await(module))
        module->async_order = from_int32(counter_add(&module_map(cx)->async_evaluations, 1));
    if (!must_wait)
        TRY(has_await(module) ? execute_async(cx, module) : execute(cx, module));
    if (module->ancestor_index == index)
        close_cycle(cx, walk, module);
    return VALUE_UNDEFINED;
}

static void fail_walk(Context *cx, const Walk *walk, Value error) {
    for (uint32_t i = 0; i < value_list_count(&walk->stack); i++) {
        Module *module = as_module(value_list_items(&walk->stack)[i]);
        module->status = from_int32(MODULE_EVALUATED);
        WRITE(cx, module, module->error, error);
    }
}

// A termination leaves the walk where it is, and its modules evaluating for good.
Value module_evaluate(Context *cx, Module *module) {
    if (module_status(module) == MODULE_EVALUATING)
        return throw_abandoned(cx, module);
    if (module->cycle_root)
        module = module->cycle_root;
    if (module->evaluated)
        return from_cell(module->evaluated);
    WRITE(cx, module, module->evaluated, promise_new(cx));
    promise_mark_handled(module->evaluated);
    Walk walk = {.first_index = from_int32(counter_add(&module_map(cx)->visits, 1))};
    if (is_exception(evaluate_inner(cx, &walk, module))) {
        Value error = TRY(catch_exception(cx));
        fail_walk(cx, &walk, error);
        promise_reject(cx, module->evaluated, error);
    } else if (module_status(module) == MODULE_EVALUATED) {
        promise_fulfill(cx, module->evaluated, VALUE_UNDEFINED);
    }
    return from_cell(module->evaluated);
}
