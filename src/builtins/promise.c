// promise.c: Promise.                                                       #sec-promise-objects
//
// The specification settles every promise through a pair of resolving functions. They are made
// here only when a script could see them: `then` on a plain promise, and `await`, settle directly.
#include "builtins/promise.h"

#include "builtins/builtin.h"

// A KIND_RECORD. Its flags say that it is native.
typedef struct Reaction {
    Cell cell;
    struct Reaction *next;
    Context *context;
    union {
        struct {
            Value on_fulfilled, on_rejected;
            Value derived; // a Promise, a CapabilityRecord or zero
        };
        struct {
            Value handler, data;
        };
    };
} Reaction;

enum { REACTION_NATIVE = 1 };

typedef struct {
    Cell cell;
    Capability capability;
} CapabilityRecord;

static Value plain_constructor(Context *cx) { return from_cell(INTRINSIC(cx, promise)); }

Promise *promise_new(Context *cx) {
    return (Promise *)object_allocate(cx, context_shape(cx, SHAPE_PROMISE), sizeof(Promise));
}

// Whether asking for its `constructor`, and that for its species, would just give %Promise%.
static bool is_plain(Context *cx, Value promise) {
    return as_cell(promise)->shape == context_shape(cx, SHAPE_PROMISE)->id &&
           invariant_holds(cx, INVARIANT_PROMISE_SPECIES);
}

static Value species_of(Context *cx, Value promise) {
    return is_plain(cx, promise) ? plain_constructor(cx)
                                 : species_constructor(cx, as_object(promise), INTRINSIC_promise);
}

void promise_mark_handled(Promise *promise) { promise->status |= from_int32(PROMISE_HANDLED); }

static bool is_handled(Value promise) { return as_promise(promise)->status & PROMISE_HANDLED; }

// Most rejections are handled a moment later, and are dropped before the list would grow.
static void track_rejection(Context *cx, Promise *promise) {
    JobQueue *queue = jobs_queue(cx->runtime);
    ValueList old = queue->rejected;
    if (old.storage && value_list_count(&old) == old.storage->cell.count) {
        uint32_t waiting = 0;
        for (uint32_t i = queue->rejected_taken; i < value_list_count(&old); i++)
            waiting += !is_handled(old.storage->items[i]);
        if (waiting <= value_list_count(&old) / 2) {
            ValueList kept = {0};
            for (uint32_t i = queue->rejected_taken; i < value_list_count(&old); i++)
                if (!is_handled(old.storage->items[i]))
                    value_list_push(cx, NULL, &kept, old.storage->items[i]);
            queue->rejected = kept;
            queue->rejected_taken = 0;
        }
    }
    value_list_push(cx, NULL, &queue->rejected, from_cell(promise));
}

Promise *promise_take_unhandled(Runtime *runtime) {
    JobQueue *queue = runtime->jobs;
    if (!queue)
        return NULL;
    while (queue->rejected_taken < value_list_count(&queue->rejected)) {
        Value promise = value_list_items(&queue->rejected)[queue->rejected_taken++];
        if (!is_handled(promise))
            return as_promise(promise);
    }
    queue->rejected = (ValueList){0};
    queue->rejected_taken = 0;
    return NULL;
}

static Value native_fulfilled_job(Context *cx, Value handler, Value data, Value result) {
    return UNBOX_FUNCTION(PromiseHandler, handler)(cx, data, result, false);
}

static Value native_rejected_job(Context *cx, Value handler, Value data, Value result) {
    return UNBOX_FUNCTION(PromiseHandler, handler)(cx, data, result, true);
}

static Value complete_derived(Context *cx, Value derived, Value completion) {
    if (!derived)
        return completion;
    if (is_promise(derived))
        return promise_complete(cx, as_promise(derived), completion);
    return capability_complete(cx, &((CapabilityRecord *)as_cell(derived))->capability, completion);
}

// NewPromiseReactionJob ( reaction, argument )                        #sec-newpromisereactionjob
static Value fulfilled_job(Context *cx, Value handler, Value derived, Value result) {
    if (is_callable(handler))
        result = CALL(cx, handler, VALUE_UNDEFINED, result);
    return complete_derived(cx, derived, result);
}

static Value rejected_job(Context *cx, Value handler, Value derived, Value reason) {
    if (is_callable(handler))
        return fulfilled_job(cx, handler, derived, reason);
    return derived ? complete_derived(cx, derived, throw_value(cx, reason)) : VALUE_UNDEFINED;
}

static void enqueue_reaction(const Reaction *reaction, const Promise *promise) {
    bool rejected = promise_state(promise) == PROMISE_REJECTED;
    if (reaction->cell.flags & REACTION_NATIVE)
        jobs_enqueue(reaction->context, rejected ? native_rejected_job : native_fulfilled_job,
                     reaction->handler, reaction->data, promise->result);
    else
        jobs_enqueue(reaction->context, rejected ? rejected_job : fulfilled_job,
                     rejected ? reaction->on_rejected : reaction->on_fulfilled, reaction->derived,
                     promise->result);
}

static void settle(Context *cx, Promise *promise, PromiseState state, Value result) {
    ASSERT(promise_state(promise) == PROMISE_PENDING);
    Reaction *oldest = NULL;
    for (Reaction *reaction = (Reaction *)as_cell(promise->result), *next; reaction;
         reaction = next) {
        next = reaction->next;
        WRITE(cx, reaction, reaction->next, oldest);
        oldest = reaction;
    }
    promise->status |= from_int32(state);
    WRITE(cx, promise, promise->result, result);
    for (; oldest; oldest = oldest->next)
        enqueue_reaction(oldest, promise);
}

void promise_fulfill(Context *cx, Promise *promise, Value value) {
    settle(cx, promise, PROMISE_FULFILLED, value);
}

void promise_reject(Context *cx, Promise *promise, Value reason) {
    settle(cx, promise, PROMISE_REJECTED, reason);
    if (!is_handled(from_cell(promise)))
        track_rejection(cx, promise);
}

static void add_reaction(Context *cx, Promise *promise, const Reaction *model) {
    promise_mark_handled(promise);
    if (promise_state(promise) != PROMISE_PENDING) {
        enqueue_reaction(model, promise);
        return;
    }
    Reaction *reaction = RECORD_NEW(cx, Reaction);
    reaction->cell.flags = model->cell.flags;
    reaction->next = (Reaction *)as_cell(promise->result);
    reaction->context = cx;
    reaction->on_fulfilled = model->on_fulfilled;
    reaction->on_rejected = model->on_rejected;
    reaction->derived = model->derived;
    WRITE(cx, promise, promise->result, from_cell(reaction));
}

static void perform_then(Context *cx, Promise *promise, Value on_fulfilled, Value on_rejected,
                         Value derived) {
    Reaction model = {.context = cx,
                      .on_fulfilled = on_fulfilled,
                      .on_rejected = on_rejected,
                      .derived = derived};
    add_reaction(cx, promise, &model);
}

void promise_then(Context *cx, Promise *promise, Value on_fulfilled, Value on_rejected,
                  Promise *derived) {
    perform_then(cx, promise, on_fulfilled, on_rejected, from_cell(derived));
}

void promise_then_native(Context *cx, Promise *promise, PromiseHandler handler, Value data) {
    Reaction model = {.cell.flags = REACTION_NATIVE, .context = cx};
    model.handler = BOX_FUNCTION(handler);
    model.data = data;
    add_reaction(cx, promise, &model);
}

// Each resolving function holds the promise and its twin, until either is called.
enum { RESOLVER_PROMISE, RESOLVER_TWIN, RESOLVER_DATA_COUNT };

static Value resolving_function(Context *cx, Value self, const Args *args) {
    Value *data = args->callee->data, promise = data[RESOLVER_PROMISE];
    if (!promise)
        return VALUE_UNDEFINED;
    ((NativeFunction *)as_cell(data[RESOLVER_TWIN]))->data[RESOLVER_PROMISE] = 0;
    data[RESOLVER_PROMISE] = 0;
    if (args->callee->magic == PROMISE_FULFILLED)
        return promise_resolve(cx, as_promise(promise), arg(args, 0));
    promise_reject(cx, as_promise(promise), arg(args, 0));
    return VALUE_UNDEFINED;
}

static NativeFunction *resolver_new(Context *cx, Value promise, PromiseState state) {
    NativeFunction *resolver =
        native_function_new(cx, resolving_function, ATOM(cx, empty), 1, RESOLVER_DATA_COUNT);
    resolver->magic = state;
    WRITE(cx, resolver, resolver->data[RESOLVER_PROMISE], promise);
    return resolver;
}

// CreateResolvingFunctions ( promise )                             #sec-createresolvingfunctions
void capability_make_functions(Context *cx, Capability *capability) {
    if (capability->resolve)
        return;
    NativeFunction *resolve = resolver_new(cx, capability->promise, PROMISE_FULFILLED);
    NativeFunction *reject = resolver_new(cx, capability->promise, PROMISE_REJECTED);
    WRITE(cx, resolve, resolve->data[RESOLVER_TWIN], capability->reject = from_cell(reject));
    WRITE(cx, reject, reject->data[RESOLVER_TWIN], capability->resolve = from_cell(resolve));
}

// Calls `function` with a fresh pair of resolving functions, and rejects if it throws.
static Value run_executor(Context *cx, Value promise, Value function, Value self) {
    Capability capability = {promise};
    capability_make_functions(cx, &capability);
    if (is_exception(CALL(cx, function, self, capability.resolve, capability.reject)))
        return capability_complete(cx, &capability, VALUE_EXCEPTION);
    return promise;
}

static Value promise_prototype_then(Context *cx, Value self, const Args *args);
static Value then_with(Context *cx, Value promise, Value constructor, Value on_fulfilled,
                       Value on_rejected);

// The built-in `then` would hand its derived promise only to the species constructor. If that is
// the plain one, neither that promise nor the resolving functions can be seen.
static Value adopt(Context *cx, Value promise, Value source) {
    Value constructor = species_of(cx, source);
    if (is_exception(constructor))
        return promise_complete(cx, as_promise(promise), constructor);
    if (constructor == plain_constructor(cx)) {
        perform_then(cx, as_promise(source), VALUE_UNDEFINED, VALUE_UNDEFINED, promise);
        return VALUE_UNDEFINED;
    }
    Capability own = {promise};
    capability_make_functions(cx, &own);
    if (is_exception(then_with(cx, source, constructor, own.resolve, own.reject)))
        return capability_complete(cx, &own, VALUE_EXCEPTION);
    return VALUE_UNDEFINED;
}

// NewPromiseResolveThenableJob ( promiseToResolve, thenable, then )
static Value thenable_job(Context *cx, Value promise, Value thenable, Value then) {
    const NativeFunction *native = (const NativeFunction *)as_cell(then);
    if (is_promise(thenable) && is_kind(then, KIND_NATIVE_FUNCTION) &&
        native->native == promise_prototype_then && native->context == cx)
        return adopt(cx, promise, thenable);
    return run_executor(cx, promise, then, thenable);
}

// Promise Resolve Functions                                       #sec-promise-resolve-functions
Value promise_resolve(Context *cx, Promise *promise, Value resolution) {
    Value then = VALUE_UNDEFINED;
    if (resolution == from_cell(promise))
        then = throw_type_error(cx, "Chaining cycle detected for promise #<Promise>");
    else if (is_object(resolution))
        then = get_property(cx, resolution, ATOM(cx, then));
    if (is_exception(then))
        promise_reject(cx, promise, TRY(catch_exception(cx)));
    else if (is_callable(then))
        jobs_enqueue(cx, thenable_job, from_cell(promise), resolution, then);
    else
        promise_fulfill(cx, promise, resolution);
    return VALUE_UNDEFINED;
}

Value promise_complete(Context *cx, Promise *promise, Value completion) {
    if (!is_exception(completion))
        return promise_resolve(cx, promise, completion);
    promise_reject(cx, promise, TRY(catch_exception(cx)));
    return VALUE_UNDEFINED;
}

// GetCapabilitiesExecutor Functions
static Value capability_executor(Context *cx, Value self, const Args *args) {
    Value *data = args->callee->data;
    if (!is_undefined(data[0]) || !is_undefined(data[1]))
        return throw_type_error(
            cx, "Promise executor has already been invoked with non-undefined arguments");
    WRITE(cx, args->callee, data[0], arg(args, 0));
    WRITE(cx, args->callee, data[1], arg(args, 1));
    return VALUE_UNDEFINED;
}

// NewPromiseCapability ( C )                                           #sec-newpromisecapability
Value capability_new(Context *cx, Value constructor, Capability *capability) {
    if (constructor == plain_constructor(cx)) {
        *capability = (Capability){from_cell(promise_new(cx))};
        return capability->promise;
    }
    if (!is_constructor(constructor))
        return throw_type_error(cx, "%s is not a constructor", describe_value(cx, constructor));
    NativeFunction *executor = native_function_new(cx, capability_executor, ATOM(cx, empty), 2, 2);
    executor->data[0] = executor->data[1] = VALUE_UNDEFINED;
    Value promise = TRY(construct(cx, constructor, constructor, 1, &(Value){from_cell(executor)}));
    if (!is_callable(executor->data[0]) || !is_callable(executor->data[1]))
        return throw_type_error(cx, "Promise resolve or reject function is not callable");
    *capability = (Capability){promise, executor->data[0], executor->data[1]};
    return promise;
}

Value capability_complete(Context *cx, const Capability *capability, Value completion) {
    if (!capability->resolve) {
        TRY(promise_complete(cx, as_promise(capability->promise), completion));
    } else if (is_exception(completion)) {
        Value reason = TRY(catch_exception(cx));
        TRY(CALL(cx, capability->reject, VALUE_UNDEFINED, reason));
    } else {
        TRY(CALL(cx, capability->resolve, VALUE_UNDEFINED, completion));
    }
    return capability->promise;
}

// PromiseResolve ( C, x )                                                   #sec-promise-resolve
static Value resolve_with(Context *cx, Value constructor, Value value) {
    if (is_promise(value)) {
        Value own = is_plain(cx, value) ? plain_constructor(cx)
                                        : TRY(get_property(cx, value, ATOM(cx, constructor)));
        if (own == constructor)
            return value;
    }
    Capability capability;
    TRY(capability_new(cx, constructor, &capability));
    return capability_complete(cx, &capability, value);
}

Value promise_from(Context *cx, Value value) {
    return resolve_with(cx, plain_constructor(cx), value);
}

Value promise_await(Context *cx, Value value, PromiseHandler handler, Value data) {
    if (is_object(value))
        promise_then_native(cx, as_promise(TRY(promise_from(cx, value))), handler, data);
    else
        jobs_enqueue(cx, native_fulfilled_job, BOX_FUNCTION(handler), data, value);
    return VALUE_UNDEFINED;
}

// Promise ( executor )                                                     #sec-promise-executor
static Value promise_constructor(Context *cx, Value self, const Args *args) {
    if (is_undefined(args->new_target))
        return throw_type_error(cx, "Promise constructor cannot be invoked without 'new'");
    if (!is_callable(arg(args, 0)))
        return throw_type_error(cx, "Promise resolver %s is not a function",
                                describe_value(cx, arg(args, 0)));
    Value promise =
        args->new_target == from_cell(args->callee)
            ? from_cell(promise_new(cx))
            : TRY(create_from_constructor(cx, args->new_target, INTRINSIC_promise_prototype,
                                          KIND_PROMISE, sizeof(Promise)));
    return run_executor(cx, promise, arg(args, 0), VALUE_UNDEFINED);
}

static Value require_object(Context *cx, Value self, const char *method) {
    return is_object(self) ? self : throw_type_error(cx, "%s called on non-object", method);
}

// Promise.resolve ( x )                                                     #sec-promise.resolve
static Value promise_static_resolve(Context *cx, Value self, const Args *args) {
    return resolve_with(cx, TRY(require_object(cx, self, "Promise.resolve")), arg(args, 0));
}

// Promise.reject ( r )                                                       #sec-promise.reject
static Value promise_static_reject(Context *cx, Value self, const Args *args) {
    Capability capability;
    TRY(capability_new(cx, self, &capability));
    return capability_complete(cx, &capability, throw_value(cx, arg(args, 0)));
}

// Promise.try ( callback, ...args )                                             #sec-promise.try
static Value promise_try(Context *cx, Value self, const Args *args) {
    Capability capability;
    TRY(capability_new(cx, self, &capability));
    uint32_t count = args->count ? args->count - 1 : 0;
    Value result = call(cx, arg(args, 0), VALUE_UNDEFINED, count, count ? args->values + 1 : NULL);
    return capability_complete(cx, &capability, result);
}

// Promise.withResolvers ( )                                           #sec-promise.withResolvers
static Value promise_with_resolvers(Context *cx, Value self, const Args *args) {
    Capability capability;
    TRY(capability_new(cx, self, &capability));
    capability_make_functions(cx, &capability);
    Object *result = object_new(cx);
    object_add(cx, result, key_from_ascii(cx, "promise"), capability.promise, PROPERTY_DEFAULT);
    object_add(cx, result, ATOM(cx, resolve), capability.resolve, PROPERTY_DEFAULT);
    object_add(cx, result, ATOM(cx, reject), capability.reject, PROPERTY_DEFAULT);
    return from_cell(result);
}

static Value promise_static_combine(Context *cx, Value self, const Args *args) {
    return promise_combine(cx, self, arg(args, 0), args->callee->magic);
}

static Value then_with(Context *cx, Value promise, Value constructor, Value on_fulfilled,
                       Value on_rejected) {
    Capability capability;
    Value derived = TRY(capability_new(cx, constructor, &capability));
    if (capability.resolve) {
        CapabilityRecord *record = RECORD_NEW(cx, CapabilityRecord);
        record->capability = capability;
        derived = from_cell(record);
    }
    perform_then(cx, as_promise(promise), on_fulfilled, on_rejected, derived);
    return capability.promise;
}

// Promise.prototype.then ( onFulfilled, onRejected )                 #sec-promise.prototype.then
static Value promise_prototype_then(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, KIND_PROMISE));
    Value constructor = TRY(species_of(cx, self));
    return then_with(cx, self, constructor, arg(args, 0), arg(args, 1));
}

// Promise.prototype.catch ( onRejected )                            #sec-promise.prototype.catch
static Value promise_catch(Context *cx, Value self, const Args *args) {
    return invoke(cx, self, ATOM(cx, then), 2, (Value[]){VALUE_UNDEFINED, arg(args, 0)});
}

static Value closure_over(Context *cx, Native native, uint32_t length, PromiseState state, Value a,
                          Value b) {
    NativeFunction *function = native_function_new(cx, native, ATOM(cx, empty), length, 2);
    function->magic = state;
    WRITE(cx, function, function->data[0], a);
    WRITE(cx, function, function->data[1], b);
    return from_cell(function);
}

static Value repeat_outcome(Context *cx, Value self, const Args *args) {
    Value result = args->callee->data[0];
    return args->callee->magic == PROMISE_FULFILLED ? result : throw_value(cx, result);
}

static Value run_finally(Context *cx, Value self, const Args *args) {
    Value on_finally = args->callee->data[0], constructor = args->callee->data[1];
    Value result = TRY(call(cx, on_finally, VALUE_UNDEFINED, 0, NULL));
    Value promise = TRY(resolve_with(cx, constructor, result));
    Value repeat = closure_over(cx, repeat_outcome, 0, args->callee->magic, arg(args, 0), 0);
    return invoke(cx, promise, ATOM(cx, then), 1, &repeat);
}

// Promise.prototype.finally ( onFinally )                         #sec-promise.prototype.finally
static Value promise_finally(Context *cx, Value self, const Args *args) {
    TRY(require_object(cx, self, "Promise.prototype.finally"));
    Value constructor = TRY(species_of(cx, self));
    Value on_finally = arg(args, 0), handlers[] = {on_finally, on_finally};
    if (is_callable(on_finally)) {
        handlers[0] = closure_over(cx, run_finally, 1, PROMISE_FULFILLED, on_finally, constructor);
        handlers[1] = closure_over(cx, run_finally, 1, PROMISE_REJECTED, on_finally, constructor);
    }
    return invoke(cx, self, ATOM(cx, then), 2, handlers);
}

static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(promise_prototype),
    METHOD("all", 1, promise_static_combine, .magic = COMBINE_ALL),
    METHOD("allSettled", 1, promise_static_combine, .magic = COMBINE_ALL_SETTLED),
    METHOD("any", 1, promise_static_combine, .magic = COMBINE_ANY),
    METHOD("race", 1, promise_static_combine, .magic = COMBINE_RACE),
    METHOD("reject", 1, promise_static_reject),
    METHOD("resolve", 1, promise_static_resolve),
    METHOD("try", 1, promise_try),
    METHOD("withResolvers", 0, promise_with_resolvers),
    SPECIES,
};

// clang-format off
static const Builtin prototype_properties[] = {
    LINK_CONSTRUCTOR(promise),
    METHOD("then", 2, promise_prototype_then),
    METHOD("catch", 1, promise_catch),
    METHOD("finally", 1, promise_finally),
    TO_STRING_TAG("Promise"),
};
// clang-format on

const BuiltinObject builtin_promise = {
    .name = "Promise",
    .native = promise_constructor,
    .length = 1,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};
const BuiltinObject builtin_promise_prototype = {PROPERTIES(prototype_properties)};
