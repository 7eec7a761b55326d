// async_function.c: async functions, and `await`.                   #sec-async-function-objects
//
// The function's own code catches what it throws and settles its promise, so all that is left to
// do here is to resume it when what it awaits has settled.

#include "builtins/function.h"
#include "builtins/generator.h"
#include "interp/instructions.h"

static Promise *activation_promise(Value activation) {
    return ((AsyncActivation *)as_cell(activation))->promise;
}

Value async_activation_new(Context *cx, Value closure) {
    Promise *promise = promise_new(cx);
    AsyncActivation *activation =
        generator_new(cx, closure, KIND_ASYNC_ACTIVATION, NULL, sizeof *activation);
    activation->promise = promise;
    return from_cell(activation);
}

// The function fails to catch an exception only if it had no stack to start on.
Value async_function_continue(Context *cx, Value activation, Value result, bool rejected) {
    ResumeMode mode = rejected ? RESUME_THROW : RESUME_NEXT;
    if (is_exception(generator_resume(cx, as_generator(activation), mode, result)))
        return promise_complete(cx, activation_promise(activation), VALUE_EXCEPTION);
    return VALUE_UNDEFINED;
}

// Nothing allocates between subscribing and the Suspend that follows, so nothing can end the call
// in between and leave the reaction a function that never suspended.
Value runtime_await(Context *cx, const Value *arguments, uint32_t count) {
    Value generator = arguments[0];
    bool is_generator = is_kind(generator, KIND_ASYNC_GENERATOR);
    TRY(promise_await(cx, arguments[1],
                      is_generator ? async_generator_continue : async_function_continue,
                      generator));
    return is_generator ? VALUE_UNDEFINED : from_cell(activation_promise(generator));
}

Value runtime_async_resolve(Context *cx, const Value *arguments, uint32_t count) {
    Promise *promise = activation_promise(arguments[0]);
    TRY(promise_resolve(cx, promise, arguments[1]));
    return from_cell(promise);
}

Value runtime_async_reject(Context *cx, const Value *arguments, uint32_t count) {
    Promise *promise = activation_promise(arguments[0]);
    promise_reject(cx, promise, arguments[1]);
    return from_cell(promise);
}

static Value async_function_construct(Context *cx, Value self, const Args *args) {
    return function_construct_dynamic(cx, args, FUNCTION_ASYNC);
}

static const Builtin async_function_prototype[] = {
    LINK("constructor", async_function, PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("AsyncFunction"),
};

static const Builtin async_function[] = {LINK_PROTOTYPE(async_function_prototype)};

const BuiltinObject builtin_async_function_prototype = {
    .parent = INTRINSIC_function_prototype,
    PROPERTIES(async_function_prototype),
};

const BuiltinObject builtin_async_function = {
    .name = "AsyncFunction",
    .native = async_function_construct,
    .length = 1,
    .is_constructor = true,
    .parent = INTRINSIC_function,
    PROPERTIES(async_function),
};
