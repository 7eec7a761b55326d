// modules.c: the host's module loader, in the terms that the engine asks in.
#include "api/host.h"
#include "builtins/promise.h"

static Value resolve(Context *cx, Value specifier, Value referrer) {
    const fj_module_loader *loader = &cx->runtime->host->module_loader;
    size_t size;
    const char *text = host_text(cx, specifier, &size);
    if (strlen(text) != size)
        return throw_type_error(cx, "A module specifier cannot contain a null character");
    if (!loader->resolve)
        return specifier;
    Value name =
        TRY(host_returned(cx, loader->resolve((fj_context *)cx, text,
                                              host_text_or_empty(cx, referrer), loader->data)));
    return is_string(name) ? name
                           : throw_type_error(cx, "The name of module '%s' is not a string", text);
}

static Value on_answer(Context *cx, Value module, Value result, bool rejected) {
    module_provide(cx, (Module *)as_cell(module), rejected ? throw_value(cx, result) : result);
    return VALUE_UNDEFINED;
}

static void fetch(Context *cx, Module *module) {
    const fj_module_loader *loader = &cx->runtime->host->module_loader;
    const char *name = host_text_or_empty(cx, module_name(module));
    module_await(module, true); // nothing unwinds through the host
    Value answer = loader->load((fj_context *)cx, name, loader->data);
    module_await(module, false);
    answer = host_returned(cx, answer);
    if (is_promise(answer)) {
        promise_then_native(cx, as_promise(answer), on_answer, from_cell(module));
        module_await(module, true);
    } else {
        module_provide(cx, module, answer);
    }
}

static Value fill_meta(Context *cx, Module *module, Object *meta) {
    const fj_module_loader *loader = &cx->runtime->host->module_loader;
    if (!loader->describe)
        return VALUE_UNDEFINED;
    const char *name = host_text_or_empty(cx, module_name(module));
    return host_returned(cx,
                         loader->describe((fj_context *)cx, name, from_cell(meta), loader->data));
}

void fj_set_module_loader(fj_runtime *runtime, const fj_module_loader *loader) {
    static const ModuleLoader through_host = {resolve, fetch, fill_meta};
    runtime_of(runtime)->module_loader = loader ? &through_host : NULL;
    if (loader)
        runtime_of(runtime)->host->module_loader = *loader;
}

static Value make_native_module(Context *cx, Value exports) {
    Object *values = object_new_with_prototype(cx, NULL);
    TRY(copy_data_properties(cx, values, TRY(to_object(cx, TRY(exports)))));
    HostSource *source = (HostSource *)as_cell(host_wrap_source(cx, NULL));
    source->exports = values;
    return from_cell(source);
}

fj_value fj_native_module(fj_context *cx, fj_value exports) {
    return GUARDED(cx, make_native_module, exports);
}

static Value define(Context *cx, const char *name, Value source) {
    TRY(host_source_require(cx, source));
    module_define(cx, TRY(host_string(cx, name)), source);
    return source;
}

fj_value fj_define_module(fj_context *cx, const char *name, fj_value source) {
    return GUARDED(cx, define, name, source);
}

static Value import(Context *cx, const char *specifier) {
    return module_import(cx, TRY(host_string(cx, specifier)), VALUE_UNDEFINED);
}

fj_value fj_import(fj_context *cx, const char *specifier) { return GUARDED(cx, import, specifier); }

static Value run(Context *cx, Value source) {
    return module_run(cx, (HostSource *)as_cell(TRY(host_source_require(cx, source))));
}

fj_value fj_run_module(fj_context *cx, fj_value source) { return GUARDED(cx, run, source); }
