// globals.c: one table. An object or a class starts as an accessor, which makes the value when it
// is first read and then gives way to it.
#include "globals.h"

#include "console.h"
#include "encoding.h"
#include "loop.h"
#include "scripts.h"

enum { GLOBAL_FLAGS = FJ_WRITABLE | FJ_CONFIGURABLE };

typedef struct {
    const char *name;
    fj_value (*make)(fj_context *cx);
} LazyGlobal;

static const Command *the_command;

static fj_value make_arguments(fj_context *cx) {
    return native_words(cx, the_command->arguments, the_command->argument_count);
}

static const NamedNative functions[] = {
    {"print", console_print},
    {"setTimeout", loop_set_timeout},
    {"setInterval", loop_set_interval},
    {"clearTimeout", loop_clear_timer},
    {"clearInterval", loop_clear_timer},
    {"queueMicrotask", loop_queue_microtask},
    {"structuredClone", scripts_forward, "structuredClone"},
    {"atob", scripts_forward, "atob"},
    {"btoa", scripts_forward, "btoa"},
};

static const LazyGlobal lazy_globals[] = {
    {"console", console_make},
    {"performance", console_make_performance},
    {"scriptArgs", make_arguments},
    {"TextEncoder", encoding_make_encoder},
    {"TextDecoder", encoding_make_decoder},
};

static fj_root *lazy_values[COUNT_OF(lazy_globals)];

// An object that inherits from the global one gets a property of its own, as it would from a value.
static NATIVE(set_lazy) {
    const LazyGlobal *global = data;
    bool is_global = fj_to_bool(fj_equal(cx, self, fj_global(cx)));
    unsigned flags = GLOBAL_FLAGS | (is_global ? 0 : FJ_ENUMERABLE);
    if (!fj_is_exception(fj_define(cx, self, global->name, ARG(0), flags)))
        return fj_undefined();
    if (fj_failure_kind(cx) != FJ_THROWN)
        return fj_exception();
    fj_catch(cx); // the object is frozen
    return fj_undefined();
}

// The accessor may outlive this, if it has been copied or frozen, so the value is kept.
static NATIVE(get_lazy) {
    const LazyGlobal *global = data;
    fj_root **made = &lazy_values[global - lazy_globals];
    if (!*made && !(*made = fj_root_new(cx, global->make(cx))))
        return fj_exception();
    fj_value value = fj_root_value(*made);
    if (fj_to_bool(fj_equal(cx, self, fj_global(cx))))
        CHECKED(set_lazy(cx, self, 1, &value, data));
    return value;
}

fj_value globals_define(fj_context *cx, const Command *command) {
    the_command = command;
    console_start_clock();
    fj_value global = fj_global(cx);
    for (const NamedNative *row = functions; row < functions + COUNT_OF(functions); row++) {
        fj_value function = fj_function(cx, row->name, row->native, (void *)row->data);
        global = fj_define(cx, global, row->name, function, GLOBAL_FLAGS);
    }
    for (const LazyGlobal *row = lazy_globals; row < lazy_globals + COUNT_OF(lazy_globals); row++) {
        fj_value getter = fj_function(cx, row->name, get_lazy, (void *)row);
        fj_value setter = fj_function(cx, row->name, set_lazy, (void *)row);
        global = fj_define_accessor(cx, global, row->name, getter, setter, FJ_CONFIGURABLE);
    }
    return global;
}
