// generator.c: resuming a suspended function, and generator objects.     #sec-generator-objects

#include "builtins/generator.h"

#include "builtins/function.h"
#include "interp/frame.h"
#include "interp/instructions.h"

void *generator_new(Context *cx, Value closure, CellKind kind, Object *prototype, size_t size) {
    Values *saved = values_new(cx, as_closure(closure)->routine->bytecode->suspensions->most_saved);
    Generator *generator = object_new_of_kind(cx, kind, prototype, size);
    generator->closure = closure;
    generator->point = from_int32(0);
    generator->saved = saved;
    return generator;
}

void generator_finish(Generator *generator) {
    generator->closure = generator->sent = VALUE_UNDEFINED;
    generator->point = generator->mode = from_int32(0);
    generator->saved = NULL;
}

Value generator_resume(Context *cx, Generator *generator, ResumeMode mode, Value sent) {
    ASSERT(generator_is_suspended(generator));
    WRITE(cx, generator, generator->sent, sent);
    generator->mode = from_int32(mode);
    Value closure = generator->closure;
    Value result = as_closure(closure)->routine->entries.entry(cx, closure, VALUE_UNDEFINED,
                                                               from_cell(generator), 0, NULL);
    if (is_exception(result) || !generator_is_suspended(generator))
        generator_finish(generator);
    return result;
}

Value signal_new(Context *cx, Value value) {
    Signal *signal = RECORD_NEW(cx, Signal);
    signal->value = value;
    return from_cell(signal);
}

// The property cannot be reconfigured, so reading it cannot throw.
Object *generator_prototype_for(Context *cx, Value closure, IntrinsicId fallback) {
    Value prototype = megamorphic_get(cx, closure, ATOM(cx, prototype));
    return is_object(prototype) ? as_object(prototype) : context_intrinsic(cx, fallback);
}

Value runtime_new_generator(Context *cx, const Value *arguments, uint32_t count) {
    Value closure = arguments[0];
    uint16_t flags = as_closure(closure)->routine->bytecode->flags;
    if (flags & FUNCTION_ASYNC)
        return flags & FUNCTION_GENERATOR && !(flags & FUNCTION_TOP_LEVEL)
                   ? async_generator_new(cx, closure)
                   : async_activation_new(cx, closure);
    Object *prototype = flags & FUNCTION_TOP_LEVEL
                            ? NULL
                            : generator_prototype_for(cx, closure, INTRINSIC_generator_prototype);
    return from_cell(generator_new(cx, closure, KIND_GENERATOR, prototype, sizeof(Generator)));
}

static Value generator_method(Context *cx, Value self, const Args *args);

static bool is_builtin_next(const Context *cx, Value next) {
    const NativeFunction *function = (NativeFunction *)as_cell(next);
    return is_kind(next, KIND_NATIVE_FUNCTION) && function->native == generator_method &&
           function->magic == RESUME_NEXT && function->context == cx;
}

// `yield*` passes on the inner iterator's result as it is.
Value runtime_delegate_result(Context *cx, const Value *arguments, uint32_t count) {
    Generator *outer = as_generator(arguments[0]);
    if (is_kind(arguments[1], KIND_GENERATOR) && is_builtin_next(cx, arguments[2]))
        WRITE(cx, outer, outer->mode, arguments[1]);
    return signal_new(cx, arguments[3]);
}

// What `next` returns, given what the function did.
static Value to_iterator_result(Context *cx, const Generator *generator, Value result) {
    return is_signal(result) ? signal_value(result)
                             : iterator_result_new(cx, result, !generator_is_suspended(generator));
}

// Whether a `yield*` would yield this in turn, and run no script to find that out.
static bool is_passed_on(const Context *cx, const Generator *inner, Value result) {
    if (!is_signal(result))
        return generator_is_suspended(inner);
    const Shape *known = cx->known_shapes[SHAPE_ITERATOR_RESULT];
    Object *object = as_object(signal_value(result));
    return known && object->cell.shape == known->id &&
           object_inline_slots(object)[1] == VALUE_FALSE;
}

static Value step(Context *cx, Generator *generator, Value sent);

// Meanwhile the outer generator counts as running, and has its line in a stack trace.
static Value step_inner(Context *cx, Generator *outer, Generator *inner, Value sent) {
    TRY(check_stack(cx));
    Value point = outer->point;
    Routine *routine = as_closure(outer->closure)->routine;
    uint32_t offset = routine->bytecode->suspensions->points[as_int32(point)].offset;
    Frame frame = {{cx->runtime->activation}, routine, routine->instructions + offset};
    atomic_signal_fence(memory_order_release); // a profiler may read it as soon as it is linked
    cx->runtime->activation = &frame.activation;
    outer->point = from_int32(0);
    Value result = step(cx, inner, sent);
    outer->point = point;
    cx->runtime->activation = frame.activation.previous;
    return result;
}

// Resumes for `next`. A recursive generator yields through many levels of `yield*`, so a level is
// itself resumed only when its inner generator does something other than yield.
static Value step(Context *cx, Generator *generator, Value sent) {
    Generator *inner = as_generator(generator->mode);
    if (!inner || is_int32(generator->mode) || !generator_is_suspended(inner) ||
        as_closure(generator->closure)->routine->context != cx)
        return generator_resume(cx, generator, RESUME_NEXT, sent);
    Value result = step_inner(cx, generator, inner, sent);
    if (!is_exception(result))
        return is_passed_on(cx, inner, result)
                   ? result
                   : generator_resume(cx, generator, RESUME_STEPPED,
                                      to_iterator_result(cx, inner, result));
    Value thrown = catch_exception(cx);
    if (!is_exception(thrown))
        return generator_resume(cx, generator, RESUME_FAILED, thrown);
    generator_finish(generator);
    return VALUE_EXCEPTION;
}

// GeneratorResume and GeneratorResumeAbrupt; `magic` is the ResumeMode.
static Value generator_method(Context *cx, Value self, const Args *args) {
    if (unlikely(!is_kind(self, KIND_GENERATOR)))
        return throw_incompatible_receiver(cx, self, args);
    Generator *generator = as_generator(self);
    ResumeMode mode = args->callee->magic;
    Value sent = arg(args, 0);
    if (mode != RESUME_NEXT && !generator_has_started(generator))
        generator_finish(generator);
    if (unlikely(!generator_is_suspended(generator))) {
        if (!is_undefined(generator->closure))
            return throw_type_error(cx, "Generator is already running");
        if (mode == RESUME_THROW)
            return throw_value(cx, sent);
        return iterator_result_new(cx, mode == RESUME_RETURN ? sent : VALUE_UNDEFINED, true);
    }
    Value result = TRY(mode == RESUME_NEXT ? step(cx, generator, sent)
                                           : generator_resume(cx, generator, mode, sent));
    return to_iterator_result(cx, generator, result);
}

static Value generator_function_construct(Context *cx, Value self, const Args *args) {
    return function_construct_dynamic(cx, args, FUNCTION_GENERATOR);
}

// clang-format off
static const Builtin generator_prototype[] = {
    LINK("constructor", generator_function_prototype, PROPERTY_CONFIGURABLE),
    METHOD("next",   1, generator_method, .magic = RESUME_NEXT),
    METHOD("return", 1, generator_method, .magic = RESUME_RETURN),
    METHOD("throw",  1, generator_method, .magic = RESUME_THROW),
    TO_STRING_TAG("Generator"),
};

static const Builtin generator_function_prototype[] = {
    LINK("prototype",   generator_prototype, PROPERTY_CONFIGURABLE),
    LINK("constructor", generator_function,  PROPERTY_CONFIGURABLE),
    TO_STRING_TAG("GeneratorFunction"),
};

static const Builtin generator_function[] = {LINK_PROTOTYPE(generator_function_prototype)};
// clang-format on

const BuiltinObject builtin_generator_prototype = {
    .parent = INTRINSIC_iterator_prototype,
    PROPERTIES(generator_prototype),
};

const BuiltinObject builtin_generator_function_prototype = {
    .parent = INTRINSIC_function_prototype,
    PROPERTIES(generator_function_prototype),
};

const BuiltinObject builtin_generator_function = {
    .name = "GeneratorFunction",
    .native = generator_function_construct,
    .length = 1,
    .is_constructor = true,
    .parent = INTRINSIC_function,
    PROPERTIES(generator_function),
};
