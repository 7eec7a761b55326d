// async_generator.c: async generators.                              #sec-asyncgenerator-objects
//
// Each call of `next`, `return` or `throw` joins a queue. The generator is busy from when it takes
// up the first request until the queue is empty, whether it is running, awaiting or has ended.
// A termination can leave it at any point while it runs, so the next call looks for that.

#include "builtins/function.h"
#include "builtins/generator.h"
#include "interp/instructions.h"

// A KIND_RECORD.
typedef struct Request {
    Cell cell;
    Value mode, value;
    Promise *promise;
    struct Request *next;
} Request;

typedef struct {
    Generator generator;
    Request *first, *last;
    Value activity; // IDLE, AWAITING, or what `running_now` gave
} AsyncGenerator;

#define IDLE VALUE_HOLE
#define AWAITING VALUE_TRUE

static Value running_now(const Context *cx) { return from_int32(cx->runtime->jobs->terminations); }

static AsyncGenerator *as_async_generator(Value v) { return (AsyncGenerator *)as_cell(v); }

Value async_generator_new(Context *cx, Value closure) {
    jobs_queue(cx->runtime); // for `running_now`
    Object *prototype = generator_prototype_for(cx, closure, INTRINSIC_async_generator_prototype);
    return from_cell(
        generator_new(cx, closure, KIND_ASYNC_GENERATOR, prototype, sizeof(AsyncGenerator)));
}

Value runtime_async_yield(Context *cx, const Value *arguments, uint32_t count) {
    return signal_new(cx, arguments[1]);
}

// AsyncGeneratorCompleteStep
static Value answer_request(Context *cx, AsyncGenerator *self, Value completion, bool done) {
    Promise *promise = self->first->promise;
    WRITE(cx, self, self->first, self->first->next);
    if (!self->first)
        self->last = NULL;
    if (!is_exception(completion))
        completion = iterator_result_new(cx, completion, done);
    return promise_complete(cx, promise, completion);
}

static Value begin_waiting(AsyncGenerator *self) {
    self->activity = AWAITING;
    return VALUE_FALSE;
}

// Runs the function. Returns false if it awaits, and true if it has answered the first request.
static Value step(Context *cx, AsyncGenerator *self, ResumeMode mode, Value sent) {
    Value result = generator_resume(cx, &self->generator, mode, sent);
    if (!generator_is_suspended(&self->generator))
        TRY(answer_request(cx, self, result, true));
    else if (is_signal(result))
        TRY(answer_request(cx, self, signal_value(result), false));
    else
        return begin_waiting(self);
    return VALUE_TRUE;
}

static Value serve_requests(Context *cx, AsyncGenerator *self);

static Value finish_return(Context *cx, Value generator, Value result, bool rejected) {
    AsyncGenerator *self = as_async_generator(generator);
    self->activity = running_now(cx);
    TRY(answer_request(cx, self, rejected ? throw_value(cx, result) : result, true));
    return serve_requests(cx, self);
}

// The same as `step`, for a function that has ended.
static Value step_after_end(Context *cx, AsyncGenerator *self, ResumeMode mode, Value sent) {
    Value completion = mode == RESUME_THROW ? throw_value(cx, sent) : VALUE_UNDEFINED;
    if (mode == RESUME_RETURN) {
        completion = promise_await(cx, sent, finish_return, from_cell(self));
        if (!is_exception(completion))
            return begin_waiting(self);
    }
    TRY(answer_request(cx, self, completion, true));
    return VALUE_TRUE;
}

static Value serve_requests(Context *cx, AsyncGenerator *self) {
    while (self->first) {
        ResumeMode mode = as_int32(self->first->mode);
        if (mode != RESUME_NEXT && !generator_has_started(&self->generator))
            generator_finish(&self->generator);
        Value answered = generator_is_suspended(&self->generator)
                             ? step(cx, self, mode, self->first->value)
                             : step_after_end(cx, self, mode, self->first->value);
        if (!as_boolean(answered))
            return answered;
    }
    self->activity = IDLE;
    return VALUE_UNDEFINED;
}

Value async_generator_continue(Context *cx, Value generator, Value result, bool rejected) {
    AsyncGenerator *self = as_async_generator(generator);
    self->activity = running_now(cx);
    Value answered = step(cx, self, rejected ? RESUME_THROW : RESUME_NEXT, result);
    return as_boolean(answered) ? serve_requests(cx, self) : answered;
}

static void enqueue(Context *cx, AsyncGenerator *self, ResumeMode mode, Value value,
                    Promise *promise) {
    Request *request = RECORD_NEW(cx, Request);
    request->mode = from_int32(mode);
    request->value = value;
    request->promise = promise;
    if (self->last)
        WRITE(cx, self->last, self->last->next, request);
    else
        WRITE(cx, self, self->first, request);
    WRITE(cx, self, self->last, request);
}

// Like a stopped async function, it leaves unsettled the promises that it had made.
static void finish_stopped(AsyncGenerator *self) {
    generator_finish(&self->generator);
    self->first = self->last = NULL;
    self->activity = IDLE;
}

// `next`, `return` and `throw`; `magic` is the ResumeMode.
static Value async_generator_method(Context *cx, Value self, const Args *args) {
    Promise *promise = promise_new(cx);
    if (is_exception(builtin_this(cx, self, args, KIND_ASYNC_GENERATOR))) {
        TRY(promise_complete(cx, promise, VALUE_EXCEPTION));
        return from_cell(promise);
    }
    AsyncGenerator *generator = as_async_generator(self);
    if (unlikely(is_int32(generator->activity)) && generator->activity != running_now(cx))
        finish_stopped(generator);
    enqueue(cx, generator, args->callee->magic, arg(args, 0), promise);
    if (generator->activity == IDLE) {
        generator->activity = running_now(cx);
        TRY(serve_requests(cx, generator));
    }
    return from_cell(promise);
}

static Value async_generator_function_construct(Context *cx, Value self, const Args *args) {
    return function_construct_dynamic(cx, args, FUNCTION_GENERATOR | FUNCTION_ASYNC);
}

// clang-format off
static const Builtin async_generator_prototype[] = {
    LINK("constructor", async_generator_function_prototype, PROPERTY_CONFIGURABLE),
    METHOD("next",   1, async_generator_method, .magic = RESUME_NEXT),
    METHOD("return", 1, async_generator_method, .magic = RESUME_RETURN),
    METHOD("throw",  1, async_generator_method, .magic = RESUME_THROW),
    TO_STRING_TAG("AsyncGenerator"),
};

static const Builtin async_generator_function_prototype[] = {
    LINK("prototype",   async_generator_prototype, PROPERTY_CONFIGURABLE),
    LINK("constructor", async_generator_function,  PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("AsyncGeneratorFunction"),
};

static const Builtin async_generator_function[] = {LINK_PROTOTYPE(async_generator_function_prototype)};
// clang-format on

const BuiltinObject builtin_async_generator_prototype = {
    .parent = INTRINSIC_async_iterator_prototype,
    PROPERTIES(async_generator_prototype),
};

const BuiltinObject builtin_async_generator_function_prototype = {
    .parent = INTRINSIC_function_prototype,
    PROPERTIES(async_generator_function_prototype),
};

const BuiltinObject builtin_async_generator_function = {
    .name = "AsyncGeneratorFunction",
    .native = async_generator_function_construct,
    .length = 1,
    .is_constructor = true,
    .parent = INTRINSIC_function,
    PROPERTIES(async_generator_function),
};
