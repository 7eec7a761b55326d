// module.c: finding modules, and loading all that one needs.            #sec-LoadRequestedModules
//
// Each module is fetched once, and has a promise that says when. A load follows those promises
// through the graph, counting the ones still awaited, and then links and evaluates. So any number
// of loads can overlap, and the host can answer in any order.

#include "builtins/json.h"
#include "builtins/module_record.h"
#include "interp/instructions.h"

// A KIND_RECORD.
typedef struct {
    Cell cell;
    Module *root;
    Promise *promise; // NULL once the load has failed
    Object *visited;  // a table of the names of modules that can have requests
    Value pending;
    Value is_import; // true or false
} Load;

Value module_name(const Module *module) { return module->name; }

void module_await(Module *module, bool is_awaited) {
    module->is_awaited = is_awaited ? VALUE_TRUE : VALUE_HOLE;
}

// Whether it is new, or its fetch was cut short.
static bool needs_fetch(const Module *module) {
    return promise_state(module->fetched) == PROMISE_PENDING && !module->is_awaited;
}

static ModuleMap *map_of(Context *cx) {
    if (!cx->module_map) {
        Object *scripts = table_new(cx), *json = table_new(cx), *defined = table_new(cx);
        ModuleMap *map = RECORD_NEW(cx, ModuleMap);
        map->scripts = scripts;
        map->json = json;
        map->defined = defined;
        WRITE(cx, cx, cx->module_map, from_cell(map));
    }
    return module_map(cx);
}

static Object *table_for(Context *cx, bool is_json) {
    return is_json ? map_of(cx)->json : map_of(cx)->scripts;
}

void module_define(Context *cx, Value name, Value source) {
    table_put(cx, map_of(cx)->defined, name_key(cx, name), source);
}

static Module *module_new(Context *cx, Value name, bool is_json) {
    Promise *fetched = promise_new(cx);
    promise_mark_handled(fetched);
    Module *module = RECORD_NEW(cx, Module);
    module->context = cx;
    module->name = name;
    module->is_json = is_json ? VALUE_TRUE : VALUE_HOLE;
    module->fetched = fetched;
    table_put(cx, table_for(cx, is_json), name_key(cx, name), from_cell(module));
    return module;
}

// ---- Fetching ----

Value host_source_require(Context *cx, Value value) {
    return is_kind(TRY(value), KIND_HOST_SOURCE)
               ? value
               : throw_type_error(cx, "%s is not a source", describe_value(cx, value));
}

Value host_source_compile_module(Context *cx, HostSource *source) {
    if (source->source && !source->module)
        WRITE(cx, source, source->module,
              (ModuleInfo *)as_cell(TRY(compile_module(cx, source->source))));
    return from_cell(source);
}

// A module without code is born evaluated.
static Value export_constants(Context *cx, Module *module, Object *values) {
    ValueList names = {0};
    TRY(enumerable_own_keys(cx, values, &names));
    WRITE(cx, module, module->exports, table_new(cx));
    for (uint32_t i = 0; i < value_list_count(&names); i++) {
        Key name = value_list_items(&names)[i];
        Binding *binding = binding_new(cx, table_find(cx, values, name), BINDING_READ_ONLY);
        table_put(cx, module->exports, name, from_cell(binding));
    }
    module->status = from_int32(MODULE_EVALUATED);
    return VALUE_UNDEFINED;
}

static Value parse_json(Context *cx, Module *module, const Source *source) {
    if (!source)
        return throw_type_error(cx, "Module '%s' is not JSON",
                                string_to_utf8(cx, as_string(module->name), NULL));
    Value text = TRY(string_from_utf8(cx, (char *)source->text->data, source->text->cell.count));
    Value parsed = json_parse(cx, as_string(text));
    if (is_exception(parsed)) {
        Value problem = TRY(get_property(cx, TRY(catch_exception(cx)), ATOM(cx, message)));
        return throw_syntax_error(cx, "%s: %s", string_to_utf8(cx, as_string(module->name), NULL),
                                  string_to_utf8(cx, as_string(problem), NULL));
    }
    Object *values = table_new(cx);
    table_put(cx, values, ATOM(cx, default), parsed);
    return export_constants(cx, module, values);
}

static Value parse_script(Context *cx, Module *module, HostSource *source) {
    WRITE(cx, source->source, source->source->referrer, module->name);
    TRY(host_source_compile_module(cx, source));
    ModuleInfo *info = source->module;
    WRITE(cx, module, module->info, info);
    WRITE(cx, module, module->targets, values_new(cx, value_list_count(&info->requests) / 2));
    Values *bindings = values_new(cx, as_int32(info->binding_count));
    for (uint32_t i = 0; i < bindings->cell.count; i++)
        WRITE(cx, bindings, bindings->items[i], from_cell(binding_new(cx, VALUE_HOLE, 0)));
    WRITE(cx, module, module->bindings, bindings);
    module_list_exports(cx, module);
    return VALUE_UNDEFINED;
}

static Value fill_in(Context *cx, Module *module, Value value) {
    HostSource *source = (HostSource *)as_cell(TRY(host_source_require(cx, value)));
    if (module->is_json)
        return parse_json(cx, module, source->source);
    return source->source ? parse_script(cx, module, source)
                          : export_constants(cx, module, source->exports);
}

void module_provide(Context *cx, Module *module, Value source) {
    cx = module->context;
    module_await(module, false);
    Value outcome = fill_in(cx, module, source);
    if (is_exception(outcome))
        promise_complete(cx, module->fetched, outcome);
    else
        promise_fulfill(cx, module->fetched, from_cell(module));
}

static Value find_module(Context *cx, Value specifier, Value referrer, bool is_json) {
    const ModuleLoader *loader = cx->runtime->module_loader;
    Value defined = table_find(cx, map_of(cx)->defined, name_key(cx, specifier));
    if (!loader && !defined)
        return throw_type_error(cx, "Cannot import '%s': the host loads no modules",
                                string_to_utf8(cx, as_string(specifier), NULL));
    Value name = defined ? specifier : TRY(loader->resolve(cx, specifier, referrer));
    Value known = table_find(cx, table_for(cx, is_json), name_key(cx, name));
    Module *module = is_hole(known) ? module_new(cx, name, is_json) : as_module(known);
    if (!needs_fetch(module))
        return from_cell(module);
    if (defined)
        module_provide(cx, module, defined);
    else
        loader->fetch(cx, module);
    return from_cell(module);
}

static bool spells(Context *cx, Value string, const char *text) {
    return name_key(cx, string) == key_from_ascii(cx, text);
}

typedef Value (*Thrower)(Context *cx, const char *format, ...);

// `attributes` holds keys and values in turn. Returns whether they ask for JSON.
static Value read_attributes(Context *cx, const Value *attributes, uint32_t count,
                             Thrower refuse_key) {
    for (uint32_t i = 0; i < count; i += 2) {
        if (!spells(cx, attributes[i], "type"))
            return refuse_key(cx, "Import attribute \"%s\" is not supported",
                              string_to_utf8(cx, as_string(attributes[i]), NULL));
    }
    if (count > 0 && !spells(cx, attributes[1], "json"))
        return throw_type_error(cx, "Import attribute type \"%s\" is not supported",
                                string_to_utf8(cx, as_string(attributes[1]), NULL));
    return from_boolean(count > 0);
}

static Value find_target(Context *cx, Module *module, uint32_t request) {
    Values *targets = module->targets;
    if (is_hole(targets->items[request]) || needs_fetch(as_module(targets->items[request]))) {
        const Value *entry = value_list_items(&module->info->requests) + 2 * request;
        const Values *attributes = (Values *)as_cell(entry[1]);
        Value is_json =
            TRY(read_attributes(cx, attributes->items, attributes->cell.count, throw_syntax_error));
        WRITE(cx, targets, targets->items[request],
              TRY(find_module(cx, entry[0], module->name, as_boolean(is_json))));
    }
    return targets->items[request];
}

// ---- Loading ----

// With an exception thrown.
static Value load_fail(Context *cx, Load *load) {
    Promise *promise = load->promise;
    load->promise = NULL;
    return promise_complete(cx, promise, VALUE_EXCEPTION);
}

// `import()` resolves its promise, so a namespace that exports `then` stands for what that gives.
static Value on_evaluated(Context *cx, Value data, Value result, bool rejected) {
    const Load *load = (Load *)as_cell(data);
    Value outcome = rejected ? throw_value(cx, result) : module_namespace(cx, load->root);
    if (is_exception(outcome) || as_boolean(load->is_import))
        return promise_complete(cx, load->promise, outcome);
    promise_fulfill(cx, load->promise, outcome);
    return VALUE_UNDEFINED;
}

static Value on_fetched(Context *cx, Value data, Value result, bool rejected);

static void load_visit(Context *cx, Load *load, Module *module) {
    if (!module->is_json) {
        Key key = name_key(cx, module->name);
        if (table_find(cx, load->visited, key) == from_cell(module))
            return;
        table_put(cx, load->visited, key, from_cell(module));
    }
    counter_add(&load->pending, 1);
    promise_then_native(cx, module->fetched, on_fetched, from_cell(load));
}

static Value load_continue(Context *cx, Load *load, Module *module) {
    if (module_status(module) == MODULE_UNLINKED) {
        for (uint32_t i = 0; i < module->targets->cell.count; i++)
            load_visit(cx, load, as_module(TRY(find_target(cx, module, i))));
    }
    if (counter_add(&load->pending, -1) > 0)
        return VALUE_UNDEFINED;
    TRY(module_link(cx, load->root));
    Promise *evaluated = as_promise(TRY(module_evaluate(cx, load->root)));
    promise_then_native(cx, evaluated, on_evaluated, from_cell(load));
    return VALUE_UNDEFINED;
}

static Value on_fetched(Context *cx, Value data, Value result, bool rejected) {
    Load *load = (Load *)as_cell(data);
    if (!load->promise)
        return VALUE_UNDEFINED;
    Value outcome = rejected ? throw_value(cx, result) : load_continue(cx, load, as_module(result));
    return is_exception(outcome) ? load_fail(cx, load) : VALUE_UNDEFINED;
}

// `root` is a Module, or an exception to reject the promise with.
static Value load_start(Context *cx, Value root, bool is_import) {
    Promise *promise = promise_new(cx);
    if (is_exception(root)) {
        TRY(promise_complete(cx, promise, root));
        return from_cell(promise);
    }
    Object *visited = table_new(cx);
    Load *load = RECORD_NEW(cx, Load);
    load->root = as_module(root);
    load->promise = promise;
    load->visited = visited;
    load->is_import = from_boolean(is_import);
    load_visit(cx, load, load->root);
    return from_cell(promise);
}

Value module_import(Context *cx, Value specifier, Value referrer) {
    return load_start(cx, find_module(cx, specifier, referrer, false), false);
}

Value module_run(Context *cx, HostSource *source) {
    Module *module = module_new(cx, source->source ? source->source->name : ATOM(cx, empty), false);
    module_provide(cx, module, from_cell(source));
    return load_start(cx, from_cell(module), false);
}

// ---- What a module's code asks for ----

static Value list_attributes(Context *cx, Value options, ValueList *attributes) {
    if (is_undefined(options))
        return VALUE_UNDEFINED;
    if (!is_object(options))
        return throw_type_error(cx, "The second argument of import() must be an object");
    Value with = TRY(get_property(cx, options, key_from_ascii(cx, "with")));
    if (is_undefined(with))
        return VALUE_UNDEFINED;
    if (!is_object(with))
        return throw_type_error(cx, "The 'with' option must be an object");
    ValueList keys = {0};
    TRY(enumerable_own_keys(cx, as_object(with), &keys));
    for (uint32_t i = 0; i < value_list_count(&keys); i++) {
        Key key = value_list_items(&keys)[i];
        Value value = TRY(get_property(cx, with, key));
        if (!is_string(value))
            return throw_type_error(cx, "Import attribute values must be strings");
        value_list_push(cx, NULL, attributes, key_to_value(cx, key));
        value_list_push(cx, NULL, attributes, value);
    }
    return VALUE_UNDEFINED;
}

// EvaluateImportCall                                                  #sec-evaluate-import-call
static Value find_imported(Context *cx, Value specifier, Value options, Value referrer) {
    specifier = TRY(to_string(cx, specifier));
    ValueList attributes = {0};
    TRY(list_attributes(cx, options, &attributes));
    Value is_json = TRY(read_attributes(cx, value_list_items(&attributes),
                                        value_list_count(&attributes), throw_type_error));
    return find_module(cx, specifier, referrer, as_boolean(is_json));
}

Value runtime_import_dynamic(Context *cx, const Value *arguments, uint32_t count) {
    Value referrer = as_closure(arguments[0])->routine->bytecode->source->referrer;
    return load_start(cx, find_imported(cx, arguments[1], arguments[2], referrer), true);
}

Value runtime_import_meta(Context *cx, const Value *arguments, uint32_t count) {
    Module *module = as_module(arguments[0]);
    const ModuleLoader *loader = cx->runtime->module_loader;
    if (!module->meta) {
        Object *meta = object_new_with_prototype(cx, NULL);
        if (loader && loader->fill_meta)
            TRY(loader->fill_meta(cx, module, meta));
        WRITE(cx, module, module->meta, meta);
    }
    return from_cell(module->meta);
}

Value runtime_module_binding(Context *cx, const Value *arguments, uint32_t count) {
    return as_module(arguments[0])->bindings->items[as_int32(arguments[1])];
}
