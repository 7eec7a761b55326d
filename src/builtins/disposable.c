// disposable.c: DisposableStack and AsyncDisposableStack.             #sec-disposablestack-objects
//
// The methods that the two share tell them apart by `magic`, which is the class's CellKind.
#include "builtins/builtin.h"
#include "builtins/promise.h"
#include "interp/instructions.h"

// A KIND_RECORD. A null or undefined resource of an async stack has no method.
typedef struct Resource {
    Cell cell;
    struct Resource *earlier;
    Value method, self;
    Value argument; // or the hole
} Resource;

typedef struct {
    Object object;
    Resource *latest;
    Value is_disposed; // zero or true
    // While it is being disposed of:
    Value error; // or the hole
    Promise *promise;
    Value awaits; // zero or an int32: NEEDS_AWAIT and HAS_AWAITED
} DisposableStack;

enum { NEEDS_AWAIT = 1, HAS_AWAITED = 2 };

static DisposableStack *as_stack(Value v) { return (DisposableStack *)as_cell(v); }

static Value dispose_in_promise(Context *cx, Value self, const Args *args) {
    Promise *promise = promise_new(cx);
    Value result = call(cx, args->callee->data[0], self, 0, NULL);
    TRY(promise_complete(cx, promise, is_exception(result) ? result : VALUE_UNDEFINED));
    return from_cell(promise);
}

// GetDisposeMethod ( V, hint )                                            #sec-getdisposemethod
static Value get_dispose_method(Context *cx, Value resource, bool is_async) {
    if (!is_object(resource))
        return throw_type_error(cx, "%s is not disposable", describe_value(cx, resource));
    Value method =
        is_async ? TRY(get_method(cx, resource, SYMBOL(cx, asyncDispose))) : VALUE_UNDEFINED;
    if (!is_undefined(method))
        return method;
    method = TRY(get_method(cx, resource, SYMBOL(cx, dispose)));
    if (is_undefined(method))
        return throw_type_error(cx, "%s is not disposable", describe_value(cx, resource));
    if (!is_async)
        return method;
    NativeFunction *wrapper = native_function_new(cx, dispose_in_promise, ATOM(cx, empty), 0, 1);
    WRITE(cx, wrapper, wrapper->data[0], method);
    return from_cell(wrapper);
}

// AddDisposableResource, for a `using` declaration.
Value runtime_add_resource(Context *cx, const Value *arguments, uint32_t count) {
    Value resource = arguments[1], is_async = arguments[2], method = VALUE_UNDEFINED;
    if (!is_nullish(resource))
        method = TRY(get_dispose_method(cx, resource, as_boolean(is_async)));
    else if (!as_boolean(is_async))
        return VALUE_UNDEFINED;
    return runtime_append(cx, (Value[]){arguments[0], resource, method, is_async}, 4);
}

static Value suppressed_error_new(Context *cx, Value error, Value suppressed) {
    Object *both = error_new(cx, INTRINSIC(cx, suppressed_error_prototype), VALUE_UNDEFINED);
    object_add(cx, both, key_from_ascii(cx, "error"), error, PROPERTY_HIDDEN);
    object_add(cx, both, key_from_ascii(cx, "suppressed"), suppressed, PROPERTY_HIDDEN);
    return from_cell(both);
}

Value runtime_suppress_error(Context *cx, const Value *arguments, uint32_t count) {
    return suppressed_error_new(cx, arguments[0], arguments[1]);
}

static IntrinsicId prototype_for(CellKind kind) {
    return kind == KIND_DISPOSABLE_STACK ? INTRINSIC_disposable_stack_prototype
                                         : INTRINSIC_async_disposable_stack_prototype;
}

static Value stack_constructor(Context *cx, Value self, const Args *args) {
    CellKind kind = args->callee->magic;
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    return create_from_constructor(cx, args->new_target, prototype_for(kind), kind,
                                   sizeof(DisposableStack));
}

static Value this_pending_stack(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, args->callee->magic));
    if (as_stack(self)->is_disposed)
        return throw_reference_error(cx, "Cannot call %s on a stack that is already disposed",
                                     key_to_utf8(cx, args->callee->name));
    return self;
}

static void push(Context *cx, DisposableStack *stack, Value method, Value self, Value argument) {
    Resource *resource = RECORD_NEW(cx, Resource);
    *resource = (Resource){resource->cell, stack->latest, method, self, argument};
    WRITE(cx, stack, stack->latest, resource);
}

// DisposableStack.prototype.use ( value )                     #sec-disposablestack.prototype.use
static Value stack_use(Context *cx, Value self, const Args *args) {
    DisposableStack *stack = as_stack(TRY(this_pending_stack(cx, self, args)));
    bool is_async = args->callee->magic == KIND_ASYNC_DISPOSABLE_STACK;
    Value value = arg(args, 0);
    if (!is_nullish(value))
        push(cx, stack, TRY(get_dispose_method(cx, value, is_async)), value, VALUE_HOLE);
    else if (is_async)
        push(cx, stack, VALUE_HOLE, VALUE_HOLE, VALUE_HOLE);
    return value;
}

// DisposableStack.prototype.adopt ( value, onDispose )      #sec-disposablestack.prototype.adopt
static Value stack_adopt(Context *cx, Value self, const Args *args) {
    DisposableStack *stack = as_stack(TRY(this_pending_stack(cx, self, args)));
    push(cx, stack, TRY(require_callable(cx, arg(args, 1))), VALUE_UNDEFINED, arg(args, 0));
    return arg(args, 0);
}

// DisposableStack.prototype.defer ( onDispose )             #sec-disposablestack.prototype.defer
static Value stack_defer(Context *cx, Value self, const Args *args) {
    DisposableStack *stack = as_stack(TRY(this_pending_stack(cx, self, args)));
    push(cx, stack, TRY(require_callable(cx, arg(args, 0))), VALUE_UNDEFINED, VALUE_HOLE);
    return VALUE_UNDEFINED;
}

// DisposableStack.prototype.move ( )                         #sec-disposablestack.prototype.move
static Value stack_move(Context *cx, Value self, const Args *args) {
    DisposableStack *stack = as_stack(TRY(this_pending_stack(cx, self, args)));
    CellKind kind = args->callee->magic;
    DisposableStack *moved =
        object_new_of_kind(cx, kind, context_intrinsic(cx, prototype_for(kind)), sizeof *moved);
    WRITE(cx, moved, moved->latest, stack->latest);
    stack->latest = NULL;
    stack->is_disposed = VALUE_TRUE;
    return from_cell(moved);
}

static Value stack_disposed(Context *cx, Value self, const Args *args) {
    TRY(builtin_this(cx, self, args, args->callee->magic));
    return from_boolean(as_stack(self)->is_disposed);
}

static Value dispose_latest(Context *cx, DisposableStack *stack) {
    const Resource *resource = stack->latest;
    WRITE(cx, stack, stack->latest, resource->earlier);
    Value argument = resource->argument;
    return call(cx, resource->method, resource->self, !is_hole(argument), &argument);
}

static void record_error(Context *cx, DisposableStack *stack, Value error) {
    WRITE(cx, stack, stack->error,
          is_hole(stack->error) ? error : suppressed_error_new(cx, error, stack->error));
}

static Value outcome(Context *cx, const DisposableStack *stack) {
    return is_hole(stack->error) ? VALUE_UNDEFINED : throw_value(cx, stack->error);
}

// DisposableStack.prototype.dispose ( )                   #sec-disposablestack.prototype.dispose
static Value stack_dispose(Context *cx, Value self, const Args *args) {
    DisposableStack *stack = as_stack(TRY(builtin_this(cx, self, args, KIND_DISPOSABLE_STACK)));
    if (stack->is_disposed)
        return VALUE_UNDEFINED;
    stack->is_disposed = VALUE_TRUE;
    while (stack->latest)
        if (is_exception(dispose_latest(cx, stack)))
            record_error(cx, stack, TRY(catch_exception(cx)));
    return outcome(cx, stack);
}

// DisposeResources, from its start or from an await                        #sec-disposeresources
static Value continue_disposal(Context *cx, Value self, Value result, bool rejected) {
    DisposableStack *stack = as_stack(self);
    if (rejected)
        record_error(cx, stack, result);
    while (stack->latest) {
        if (is_hole(stack->latest->method)) {
            stack->awaits |= from_int32(NEEDS_AWAIT);
            WRITE(cx, stack, stack->latest, stack->latest->earlier);
            continue;
        }
        result = dispose_latest(cx, stack);
        if (!is_exception(result)) {
            stack->awaits |= from_int32(HAS_AWAITED);
            if (!is_exception(promise_await(cx, result, continue_disposal, self)))
                return VALUE_UNDEFINED;
        }
        record_error(cx, stack, TRY(catch_exception(cx)));
    }
    if (as_int32(stack->awaits) != NEEDS_AWAIT)
        return promise_complete(cx, stack->promise, outcome(cx, stack));
    stack->awaits |= from_int32(HAS_AWAITED);
    return promise_await(cx, VALUE_UNDEFINED, continue_disposal, self);
}

// AsyncDisposableStack.prototype.disposeAsync ( )
static Value stack_dispose_async(Context *cx, Value self, const Args *args) {
    Promise *promise = promise_new(cx);
    if (is_exception(builtin_this(cx, self, args, KIND_ASYNC_DISPOSABLE_STACK))) {
        TRY(promise_complete(cx, promise, VALUE_EXCEPTION));
    } else if (as_stack(self)->is_disposed) {
        promise_fulfill(cx, promise, VALUE_UNDEFINED);
    } else {
        as_stack(self)->is_disposed = VALUE_TRUE;
        WRITE(cx, as_stack(self), as_stack(self)->promise, promise);
        TRY(continue_disposal(cx, self, VALUE_UNDEFINED, false));
    }
    return from_cell(promise);
}

// clang-format off
#define SHARED_METHODS(kind) \
    METHOD("adopt", 2, stack_adopt, .magic = (kind)), \
    METHOD("defer", 1, stack_defer, .magic = (kind)), \
    GETTER("disposed", stack_disposed, .magic = (kind)), \
    METHOD("move", 0, stack_move, .magic = (kind)), \
    METHOD("use", 1, stack_use, .magic = (kind))
// clang-format on

static const Builtin stack_properties[] = {LINK_PROTOTYPE(disposable_stack_prototype)};
static const Builtin async_stack_properties[] = {LINK_PROTOTYPE(async_disposable_stack_prototype)};

// clang-format off
static const Builtin stack_prototype_properties[] = {
    LINK_CONSTRUCTOR(disposable_stack),
    SHARED_METHODS(KIND_DISPOSABLE_STACK),
    METHOD("dispose", 0, stack_dispose),
    ALIAS("@@dispose", "dispose"),
    TO_STRING_TAG("DisposableStack"),
};

static const Builtin async_stack_prototype_properties[] = {
    LINK_CONSTRUCTOR(async_disposable_stack),
    SHARED_METHODS(KIND_ASYNC_DISPOSABLE_STACK),
    METHOD("disposeAsync", 0, stack_dispose_async),
    ALIAS("@@asyncDispose", "disposeAsync"),
    TO_STRING_TAG("AsyncDisposableStack"),
};
// clang-format on

const BuiltinObject builtin_disposable_stack = {
    .name = "DisposableStack",
    .native = stack_constructor,
    .is_constructor = true,
    .magic = KIND_DISPOSABLE_STACK,
    PROPERTIES(stack_properties),
};
const BuiltinObject builtin_disposable_stack_prototype = {PROPERTIES(stack_prototype_properties)};
const BuiltinObject builtin_async_disposable_stack = {
    .name = "AsyncDisposableStack",
    .native = stack_constructor,
    .is_constructor = true,
    .magic = KIND_ASYNC_DISPOSABLE_STACK,
    PROPERTIES(async_stack_properties),
};
const BuiltinObject builtin_async_disposable_stack_prototype = {
    PROPERTIES(async_stack_prototype_properties)};
