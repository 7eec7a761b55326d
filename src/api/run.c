// run.c: the public functions that take source text in, compile it and run it.
#include <utf8proc.h>

#include "api/diagnostics.h"
#include "api/host.h"
#include "builtins/eval.h"
#include "bytecode/compile.h"
#include "interp/routine.h"

static Source *as_source(Value v) { return (Source *)as_cell(v); }
static HostSource *as_host_source(Value v) { return (HostSource *)as_cell(v); }

Value host_wrap_source(Context *cx, Source *source) {
    HostSource *wrapper = object_new_of_kind(cx, KIND_HOST_SOURCE, NULL, sizeof *wrapper);
    wrapper->source = source;
    return from_cell(wrapper);
}

Value host_source(Context *cx, Value value) {
    const Source *source = as_host_source(TRY(host_source_require(cx, value)))->source;
    return source ? from_cell(source) : throw_type_error(cx, "A native module has no text");
}

size_t diagnostics_utf8_size(const char *bytes, size_t size) {
    const uint8_t *text = (const uint8_t *)bytes;
    size_t at = 0;
    while (at < size) {
        uint64_t word;
        if (size - at >= sizeof word) {
            memcpy(&word, text + at, sizeof word);
            if ((word & 0x8080808080808080) == 0) {
                at += sizeof word;
                continue;
            }
        }
        utf8proc_int32_t code_point;
        utf8proc_ssize_t length = utf8proc_iterate(text + at, (ssize_t)(size - at), &code_point);
        if (length < 0)
            break;
        at += length;
    }
    return at;
}

static Value make_source(Context *cx, const char *text, size_t size, const char *name) {
    text = host_file_text(text, &size);
    name = name ? name : "";
    if (size > STRING_MAX_LENGTH)
        return throw_range_error(cx, "%s is too long", name);
    size_t valid = diagnostics_utf8_size(text, size);
    Source *source = source_new(cx, text, valid, TRY(host_string(cx, name)));
    if (valid < size) {
        Location location = source_locate(cx, source, valid);
        return throw_syntax_error(cx, "%s:%u:%u: the source is not UTF-8 (byte 0x%02X)", name,
                                  location.line, location.column, (uint8_t)text[valid]);
    }
    source->referrer = source->name;
    return from_cell(source);
}

static Value make_wrapped_source(Context *cx, const char *text, size_t size, const char *name) {
    return host_wrap_source(cx, as_source(TRY(make_source(cx, text, size, name))));
}

fj_value fj_source(fj_context *cx, const char *text, size_t size, const char *name) {
    return GUARDED(cx, make_wrapped_source, text, size, name);
}

static Value make_strict(Context *cx, Value value) {
    const Source *source = as_source(TRY(host_source(cx, value)));
    static const char directive[] = "\"use strict\";";
    size_t size = strlen(directive) + source->text->cell.count;
    char *text = (char *)bytes_new(cx, size + 1)->data, *body = stpcpy(text, directive);
    memcpy(body, source->text->data, source->text->cell.count);
    if (strncmp(body, "#!", 2) == 0) // a comment only at the very start
        body[0] = body[1] = '/';
    Source *strict = source_new(cx, text, size, source->name);
    WRITE(cx, strict, strict->referrer, source->referrer);
    return host_wrap_source(cx, strict);
}

fj_value diagnostics_make_strict(fj_context *cx, fj_value source) {
    return GUARDED(cx, make_strict, source);
}

static Value keep_script(Context *cx, Value value) {
    Source *source = as_source(TRY(host_source(cx, value)));
    HostSource *wrapper = as_host_source(value);
    if (!wrapper->script)
        WRITE(cx, wrapper, wrapper->script, (Bytecode *)as_cell(TRY(compile_script(cx, source))));
    return value;
}

fj_value fj_compile_script(fj_context *cx, fj_value source) {
    return GUARDED(cx, keep_script, source);
}

static Value keep_entry(Context *cx, Value value, bool *awaits) {
    Source *source = as_source(TRY(host_source(cx, value)));
    HostSource *wrapper = as_host_source(value);
    WRITE(cx, wrapper, wrapper->script, (Bytecode *)as_cell(TRY(compile_prompt_entry(cx, source))));
    *awaits = wrapper->script->flags & FUNCTION_ASYNC;
    return value;
}

fj_value diagnostics_compile_entry(fj_context *cx, fj_value source, bool *awaits) {
    return GUARDED(cx, keep_entry, source, awaits);
}

static Value keep_module(Context *cx, Value value) {
    return host_source_compile_module(cx, as_host_source(TRY(host_source_require(cx, value))));
}

fj_value fj_compile_module(fj_context *cx, fj_value source) {
    return GUARDED(cx, keep_module, source);
}

static Value run_script(Context *cx, Value source) {
    Routine *routine = routine_new(cx, as_host_source(TRY(keep_script(cx, source)))->script);
    return call(cx, closure_new(cx, routine, VALUE_UNDEFINED), from_cell(cx->global), 0, NULL);
}

fj_value fj_run_script(fj_context *cx, fj_value source) { return GUARDED(cx, run_script, source); }

static Value evaluate(Context *cx, const char *text, size_t size, const char *name) {
    return script_run(cx, as_source(TRY(make_source(cx, text, size, name))));
}

fj_value fj_eval(fj_context *cx, const char *text, size_t size, const char *name) {
    return GUARDED(cx, evaluate, text, size, name);
}
