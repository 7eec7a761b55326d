// exceptions.c: the public functions that throw, catch, and say where an error came from.
#include <stdarg.h>
#include <stdio.h>

#include "api/host.h"
#include "bytecode/compile.h"

bool fj_is_exception(fj_value value) { return is_exception(value); }
fj_value fj_exception(void) { return VALUE_EXCEPTION; }

fj_failure fj_failure_kind(fj_context *cx) {
    const Runtime *runtime = context_of(cx)->runtime;
    return runtime->exception == VALUE_TERMINATION ? runtime->host->terminated : FJ_THROWN;
}

fj_value fj_catch(fj_context *cx) {
    Runtime *runtime = context_of(cx)->runtime;
    Value thrown = runtime->exception;
    runtime->exception = VALUE_HOLE;
    if (thrown == VALUE_TERMINATION)
        return runtime->host->reasons[runtime->host->terminated];
    return is_hole(thrown) ? VALUE_UNDEFINED : thrown;
}

fj_value fj_throw_value(fj_context *cx, fj_value value) {
    return throw_value(context_of(cx), TRY(value));
}

PRINTF_LIKE(3, 0)
static Value throw_list(Context *cx, IntrinsicId prototype, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = MAX(length, 0);
    char *text = (char *)bytes_new(cx, size + 1)->data;
    vsnprintf(text, size + 1, format, arguments);
    Value message = TRY(string_from_utf8(cx, text, size));
    return throw_value(cx, from_cell(error_new(cx, context_intrinsic(cx, prototype), message)));
}

#define DEFINE_THROWER(name, prototype)                                    \
    fj_value name(fj_context *cx, const char *format, ...) {               \
        va_list arguments;                                                 \
        va_start(arguments, format);                                       \
        GUARDED(cx, throw_list, INTRINSIC_##prototype, format, arguments); \
        va_end(arguments);                                                 \
        return VALUE_EXCEPTION;                                            \
    }

DEFINE_THROWER(fj_throw, error_prototype)
DEFINE_THROWER(fj_throw_type_error, type_error_prototype)
DEFINE_THROWER(fj_throw_range_error, range_error_prototype)

static void locate(Context *cx, Value error, Value captured, fj_error_info *info) {
    Source *source;
    uint32_t position;
    if (!syntax_error_location(cx, error, &source, &position)) {
        const Values *sites = (Values *)as_cell(captured);
        if (!sites || sites->cell.count == 0)
            return;
        const Bytecode *bytecode = (Bytecode *)as_cell(sites->items[0]);
        source = bytecode->source;
        position = bytecode_position(bytecode, as_int32(sites->items[1]));
    }
    Location location = source_locate(cx, source, position);
    info->file = host_text(cx, source->name, NULL);
    info->line = location.line;
    info->column = location.column;
}

static Value describe(Context *cx, Value thrown, fj_error_info *info) {
    if (!is_kind(thrown, KIND_ERROR)) {
        info->message =
            is_string(thrown) ? host_text(cx, thrown, NULL) : describe_value(cx, thrown);
        return VALUE_UNDEFINED;
    }
    Object *error = as_object(thrown);
    Value captured = VALUE_HOLE;
    info->name = host_text_or_empty(cx, peek_property(cx, error, ATOM(cx, name)));
    info->message = host_text_or_empty(cx, peek_property(cx, error, ATOM(cx, message)));
    info->stack = host_text_or_empty(cx, error_peek_stack(cx, error, &captured));
    locate(cx, thrown, captured, info);
    return VALUE_UNDEFINED;
}

fj_error_info fj_describe_error(fj_context *cx, fj_value thrown) {
    fj_error_info info = {.name = "", .message = "", .stack = "", .file = ""};
    if (is_exception(thrown))
        thrown = fj_catch(cx);
    if (is_exception(GUARDED(cx, describe, thrown, &info)))
        return (fj_error_info){.name = "", .message = "out of memory", .stack = "", .file = ""};
    return info;
}
