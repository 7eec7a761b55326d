// error.c: error objects, their `stack`, and the words in their messages.
//
// Most stacks are never read, so making an error only records its call sites. As in V8, `stack` is
// an own accessor. It keeps its value under a private name, and formats it on the first read, with
// the name and message that the error has then: a subclass sets its name after it has a stack.
#include "object/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "object/bigint.h"
#include "object/named.h"
#include "object/operations.h"
#include "object/proxy.h"

enum { MAX_DESCRIBED_LENGTH = 100, MAX_DESCRIBED_LIMBS = 6 };

// `Context.error_state`: a KIND_RECORD.
typedef struct {
    Cell cell;
    Key stack_name;
    Value stack_accessor;
} ErrorState;

// A KIND_RECORD.
typedef struct {
    Cell cell;
    Value sites;
    Value text; // once it has been read
} CapturedStack;

static Value text_or(Context *cx, Value value, const char *if_undefined) {
    return is_undefined(value) ? string_from_ascii(cx, if_undefined) : to_string(cx, value);
}

// Error.prototype.toString ( )                               #sec-error.prototype.tostring
Value error_to_string(Context *cx, Value error) {
    Value name = TRY(text_or(cx, TRY(get_property(cx, error, ATOM(cx, name))), "Error"));
    Value message = TRY(text_or(cx, TRY(get_property(cx, error, ATOM(cx, message))), ""));
    if (!as_string(name)->length || !as_string(message)->length)
        return as_string(name)->length ? name : message;
    StringBuilder text = {cx};
    builder_add_string(&text, as_string(name));
    builder_add_ascii(&text, ": ");
    builder_add_string(&text, as_string(message));
    return builder_finish(&text);
}

static ErrorState *error_state(Context *cx);

// The object on the receiver's chain that has a stack, or NULL.
static Object *stack_holder(Context *cx, Value receiver) {
    while (is_proxy(receiver))
        receiver = as_proxy(receiver)->target;
    Object *o = is_object(receiver) ? as_object(receiver) : NULL;
    while (o && !shape_peek(cx, object_shape(cx, o), error_state(cx)->stack_name))
        o = object_shape(cx, o)->prototype;
    return o;
}

static void store_stack(Context *cx, Object *holder, Value stack) {
    Key name = error_state(cx)->stack_name;
    Field *field = shape_peek(cx, object_shape(cx, holder), name);
    if (field)
        field_store(cx, holder, field, stack);
    else
        object_add(cx, holder, name, stack, PROPERTY_WRITABLE);
}

// Whether reading the property, and converting it, runs no script.
static bool is_plain_text(Context *cx, Object *o, Key key) {
    Value value = peek_property(cx, o, key);
    return value && is_string(value);
}

static bool has_plain_heading(Context *cx, Object *error) {
    return is_plain_text(cx, error, ATOM(cx, name)) && is_plain_text(cx, error, ATOM(cx, message));
}

static Value get_stack(Context *cx, Value self, const Args *args) {
    Object *holder = stack_holder(cx, self);
    if (!holder)
        return VALUE_UNDEFINED;
    Value stack = ordinary_get(cx, holder, error_state(cx)->stack_name, self);
    if (!is_kind(stack, KIND_RECORD))
        return stack;
    CapturedStack *captured = (CapturedStack *)as_cell(stack);
    if (!captured->text) {
        // A getter for the name or the message may itself read the stack. Without one, nothing
        // is stored that running out of memory could leave behind.
        if (!has_plain_heading(cx, holder))
            WRITE(cx, captured, captured->text, ATOM(cx, empty));
        Value first = error_to_string(cx, from_cell(holder));
        captured->text = VALUE_HOLE;
        TRY(first);
        Value rest = TRY(cx->runtime->upcalls.format_stack(cx, captured->sites));
        WRITE(cx, captured, captured->text,
              TRY(string_concat(cx, as_string(first), as_string(rest))));
    }
    return captured->text;
}

Value error_peek_stack(Context *cx, Object *error, Value *sites) {
    Descriptor found;
    if (!as_boolean(ordinary_get_own(cx, error, ATOM(cx, stack), &found)))
        return VALUE_UNDEFINED;
    if (found.value)
        return found.value;
    const NativeFunction *getter = (NativeFunction *)as_cell(found.getter);
    if (!is_kind(found.getter, KIND_NATIVE_FUNCTION) || getter->native != get_stack)
        return VALUE_UNDEFINED;
    cx = getter->context;
    Value stack = ordinary_get(cx, error, error_state(cx)->stack_name, from_cell(error));
    if (!is_kind(stack, KIND_RECORD))
        return stack;
    const CapturedStack *captured = (CapturedStack *)as_cell(stack);
    *sites = captured->sites;
    bool is_readable = captured->text || has_plain_heading(cx, error);
    return is_readable ? get_stack(cx, from_cell(error), NULL) : VALUE_UNDEFINED;
}

// An object that only inherits a stack gets its own, as if that were a data property.
static Value set_stack(Context *cx, Value self, const Args *args) {
    if (!is_object(self))
        return VALUE_UNDEFINED;
    if (stack_holder(cx, self) == as_object(self))
        store_stack(cx, as_object(self), arg(args, 0));
    else
        TRY(create_data_property(cx, as_object(self), ATOM(cx, stack), arg(args, 0)));
    return VALUE_UNDEFINED;
}

static ErrorState *error_state(Context *cx) {
    if (cx->error_state)
        return (ErrorState *)as_cell(cx->error_state);
    Key name = symbol_new(cx, ATOM(cx, stack), SYMBOL_PRIVATE);
    Value getter = from_cell(native_function_new(cx, get_stack, ATOM(cx, empty), 0, 0));
    Value setter = from_cell(native_function_new(cx, set_stack, ATOM(cx, empty), 1, 0));
    Value accessor = accessor_new(cx, getter, setter);
    ErrorState *state = RECORD_NEW(cx, ErrorState);
    state->stack_name = name;
    state->stack_accessor = accessor;
    WRITE(cx, cx, cx->error_state, from_cell(state));
    return state;
}

uint32_t error_stack_limit(Context *cx) {
    Object *constructor = cx->intrinsics[INTRINSIC_error];
    if (!constructor)
        return DEFAULT_STACK_LIMIT;
    Value limit = peek_property(cx, constructor, ATOM(cx, stackTraceLimit));
    return is_number(limit) && as_number(limit) > 0 ? (uint32_t)MIN(as_number(limit), INT32_MAX)
                                                    : 0;
}

static void record_stack(Context *cx, Object *o, Value skip_through) {
    Value sites = cx->runtime->upcalls.capture_stack(cx, skip_through);
    CapturedStack *captured = RECORD_NEW(cx, CapturedStack);
    captured->sites = sites;
    store_stack(cx, o, from_cell(captured));
}

Value error_capture_stack(Context *cx, Object *o, Value skip_through) {
    const Accessor *accessor = (Accessor *)as_cell(error_state(cx)->stack_accessor);
    Descriptor d = {.getter = accessor->getter,
                    .setter = accessor->setter,
                    .attributes = PROPERTY_CONFIGURABLE,
                    .specified = PROPERTY_CONFIGURABLE | PROPERTY_ENUMERABLE};
    TRY(define_property_or_throw(cx, o, ATOM(cx, stack), &d));
    while (is_proxy(from_cell(o)) && is_object(as_proxy(from_cell(o))->target))
        o = as_object(as_proxy(from_cell(o))->target);
    record_stack(cx, o, skip_through);
    return VALUE_UNDEFINED;
}

void error_initialize(Context *cx, Object *error, Value message, Value skip_through) {
    object_add(cx, error, ATOM(cx, stack), error_state(cx)->stack_accessor,
               PROPERTY_ACCESSOR | PROPERTY_CONFIGURABLE);
    if (!is_undefined(message))
        object_add(cx, error, ATOM(cx, message), message, PROPERTY_HIDDEN);
    record_stack(cx, error, skip_through);
}

Object *error_new_below(Context *cx, Object *prototype, Value message, Value skip_through) {
    Object *error = object_new_of_kind(cx, KIND_ERROR, prototype, sizeof(Object));
    error_initialize(cx, error, message, skip_through);
    return error;
}

Object *error_new(Context *cx, Object *prototype, Value message) {
    return error_new_below(cx, prototype, message, VALUE_UNDEFINED);
}

// Messages.

// The text is in a cell, which the pointer keeps alive. A very long one is cut short.
PRINTF_LIKE(2, 0)
static const char *format_list(Context *cx, const char *format, va_list arguments) {
    char text[1024];
    int length = vsnprintf(text, sizeof text, format, arguments);
    size_t size = MIN((size_t)MAX(length, 0), sizeof text - 1);
    return memcpy(bytes_new(cx, size + 1)->data, text, size);
}

PRINTF_LIKE(2, 3) static const char *format_text(Context *cx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(cx, format, arguments);
    va_end(arguments);
    return text;
}

#define DEFINE_THROWER(name)                                                                    \
    Value throw_##name(Context *cx, const char *format, ...) {                                  \
        va_list arguments;                                                                      \
        va_start(arguments, format);                                                            \
        const char *text = format_list(cx, format, arguments);                                  \
        va_end(arguments);                                                                      \
        Value message = string_from_utf8(cx, text, strlen(text));                               \
        return throw_value(cx,                                                                  \
                           from_cell(error_new(cx, INTRINSIC(cx, name##_prototype), message))); \
    }

DEFINE_THROWER(type_error)
DEFINE_THROWER(range_error)
DEFINE_THROWER(reference_error)
DEFINE_THROWER(syntax_error)
DEFINE_THROWER(eval_error)
DEFINE_THROWER(uri_error)

static const char *abbreviate(Context *cx, Value string) {
    String *s = as_string(string);
    if (s->length <= MAX_DESCRIBED_LENGTH)
        return string_to_utf8(cx, s, NULL);
    s = as_string(string_slice(cx, s, 0, MAX_DESCRIBED_LENGTH));
    return format_text(cx, "%s...", string_to_utf8(cx, s, NULL));
}

// NULL unless the value is a function with a name that can be read without a script.
static const char *function_name(Context *cx, Value function) {
    if (!function || !is_callable(function))
        return NULL;
    Value name = peek_property(cx, as_object(function), ATOM(cx, name));
    return name && is_string(name) && as_string(name)->length ? abbreviate(cx, name) : NULL;
}

static const char *describe_object(Context *cx, Value object) {
    if (is_kind(object, KIND_ARRAY))
        return "[object Array]";
    if (is_callable(object)) {
        const char *name = function_name(cx, object);
        return name ? name : "(anonymous function)";
    }
    const char *name =
        function_name(cx, peek_property(cx, as_object(object), ATOM(cx, constructor)));
    return format_text(cx, "#<%s>", name ? name : "Object");
}

const char *describe_value(Context *cx, Value value) {
    if (is_object(value))
        return describe_object(cx, value);
    if (is_string(value))
        return format_text(cx, "\"%s\"", abbreviate(cx, value));
    if (is_symbol(value))
        return key_to_utf8(cx, value);
    if (is_bigint(value) && as_bigint(value)->length > MAX_DESCRIBED_LIMBS)
        return "a very large BigInt";
    Value text = to_string(cx, value);
    return is_exception(text) ? "a BigInt" : abbreviate(cx, text);
}
