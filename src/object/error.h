// error.h: making, throwing and catching errors. Each `throw_` returns VALUE_EXCEPTION.
#pragma once

#include "object/object.h"

static inline Value throw_value(Context *cx, Value value) {
    cx->runtime->exception = value;
    return VALUE_EXCEPTION;
}

// Messages are printf formats, in UTF-8, worded as V8's are where it has one.
COLD Value throw_type_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
COLD Value throw_range_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
COLD Value throw_reference_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
COLD Value throw_syntax_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
COLD Value throw_eval_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
COLD Value throw_uri_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);

// With a captured stack. `message` is a string or undefined.
Object *error_new(Context *cx, Object *prototype, Value message);
// The same, leaving out the frames down to `skip_through` if that is a function.
Object *error_new_below(Context *cx, Object *prototype, Value message, Value skip_through);
// The same, for a KIND_ERROR that the caller has made with room for more.
void error_initialize(Context *cx, Object *error, Value message, Value skip_through);

enum { DEFAULT_STACK_LIMIT = 10 };

// Gives any object the `stack` property, leaving out the frames down to `skip_through`, if that is
// a function.
Value error_capture_stack(Context *cx, Object *o, Value skip_through);
// Its `stack`, or undefined if only a script could tell. Gives the captured sites, if it has any.
Value error_peek_stack(Context *cx, Object *error, Value *sites);
uint32_t error_stack_limit(Context *cx); // Error.stackTraceLimit, for `Upcalls.capture_stack`
Value error_to_string(Context *cx, Value error); // Error.prototype.toString, of an object

// A short description of any value, for a message. Runs no JavaScript.
const char *describe_value(Context *cx, Value value);

// After VALUE_EXCEPTION: takes the thrown value, or returns VALUE_EXCEPTION again if it is
// VALUE_TERMINATION. So C code catches with `Value error = TRY(catch_exception(cx));`.
static inline Value catch_exception(Context *cx) {
    Value thrown = cx->runtime->exception;
    if (unlikely(thrown == VALUE_TERMINATION))
        return VALUE_EXCEPTION;
    cx->runtime->exception = VALUE_HOLE;
    return thrown;
}
