// function.c: native and bound functions, and the properties that a function gets late.
#include "object/function.h"

#include "object/cell_methods.h"
#include "object/error.h"
#include "object/named.h"
#include "object/proxy.h"

// The most arguments of a bound call that are put together on the stack.
enum { STACK_ARGUMENTS = 16 };

static Value native_call(Context *caller, Value callee, Value self, Value new_target, uint32_t argc,
                         const Value *argv) {
    NativeFunction *function = (NativeFunction *)as_cell(callee);
    TRY(check_stack(caller));
    return function->native(function->context, self, &(Args){argv, argc, new_target, function});
}

// [[Call]] and [[Construct]]                                 #sec-bound-function-exotic-objects
static Value bound_call(Context *cx, Value callee, Value self, Value new_target, uint32_t argc,
                        const Value *argv) {
    const BoundFunction *bound = (BoundFunction *)as_cell(callee);
    TRY(check_stack(cx));
    Value buffer[STACK_ARGUMENTS];
    if (bound->bound_arguments) {
        uint32_t count = bound->bound_arguments->cell.count;
        if (count + argc > MAX_ARGUMENTS)
            return throw_too_many_arguments(cx);
        Value *all = count + argc <= STACK_ARGUMENTS ? buffer : values_new(cx, count + argc)->items;
        for (uint32_t i = 0; i < count + argc; i++)
            all[i] = i < count ? bound->bound_arguments->items[i] : argv[i - count];
        argv = all;
        argc += count;
    }
    if (is_undefined(new_target))
        return call(cx, bound->target, bound->bound_this, argc, argv);
    return construct(cx, bound->target, new_target == callee ? bound->target : new_target, argc,
                     argv);
}

void function_entries_init(Runtime *runtime) {
    runtime->native_entry.entry = native_call;
    runtime->bound_entry.entry = bound_call;
    runtime->proxy_entry.entry = proxy_call;
}

NativeFunction *native_function_with_shape(Context *cx, const Shape *shape, Native native,
                                           Value name, uint32_t length, uint32_t data_count) {
    NativeFunction *f = (NativeFunction *)object_allocate(
        cx, shape, sizeof(NativeFunction) + data_count * sizeof(Value));
    f->function.object.cell.flags = OBJECT_LAZY;
    f->function.entries = &cx->runtime->native_entry;
    f->native = native;
    f->context = cx;
    f->name = name;
    f->length = length;
    return f;
}

NativeFunction *native_function_new(Context *cx, Native native, Value name, uint32_t length,
                                    uint32_t data_count) {
    return native_function_with_shape(cx, context_shape(cx, SHAPE_NATIVE_FUNCTION), native, name,
                                      length, data_count);
}

Value bound_function_new(Context *cx, Value target, Value self, uint32_t argc, const Value *argv) {
    Value prototype = TRY(object_get_prototype(cx, as_object(target)));
    Values *arguments = argc ? values_new(cx, argc) : NULL;
    if (argc)
        memcpy(arguments->items, argv, argc * sizeof(Value));
    BoundFunction *bound = object_new_of_kind(
        cx, KIND_BOUND_FUNCTION, is_null(prototype) ? NULL : as_object(prototype), sizeof *bound);
    bound->function.object.cell.flags = OBJECT_LAZY | (as_cell(target)->flags & OBJECT_CONSTRUCTOR);
    bound->function.entries = &cx->runtime->bound_entry;
    bound->target = target;
    bound->bound_this = self;
    bound->bound_arguments = arguments;
    return from_cell(bound);
}

static void add_length_and_name(Context *cx, Object *o, Value length, Value name) {
    object_add(cx, o, ATOM(cx, length), length, PROPERTY_CONFIGURABLE);
    object_add(cx, o, ATOM(cx, name), name, PROPERTY_CONFIGURABLE);
}

static Value bound_name(Context *cx, const BoundFunction *bound) {
    String *name = as_string(bound->target_name);
    if (name->length >= STRING_MAX_LENGTH - sizeof "bound ")
        return from_cell(name);
    return string_concat(cx, as_string(string_from_ascii(cx, "bound ")), name);
}

static void add_lazy_properties(Context *cx, Object *function, Object *to) {
    if (function->cell.kind == KIND_CLOSURE) {
        // Straight to the own shape that `prototype` would bring, leaving no shared hint spoilt.
        if (function->cell.flags & OBJECT_CONSTRUCTOR)
            object_take_own_shape(cx, to, 3);
        cx->runtime->upcalls.materialize_closure(function, to);
    } else if (function->cell.kind == KIND_BOUND_FUNCTION) {
        const BoundFunction *bound = (BoundFunction *)function;
        add_length_and_name(cx, to, bound->length, bound_name(cx, bound));
    } else {
        const NativeFunction *f = (NativeFunction *)function;
        add_length_and_name(cx, to, from_int32(f->length), f->name);
    }
}

// Any allocation may unwind, and must not leave the function with only some of its properties. So
// they are put together in a stand-in, whose shape and slots the function then takes. The lazy
// properties come first in the order of keys.
static NEVER_INLINE void materialize(Context *cx, Object *function) {
    Shape *lazy = object_shape(cx, function), *root = lazy;
    Key keys[MAX_LAZY_FIELDS];
    for (; root->parent; root = root->parent)
        keys[root->added.slot] = root->added.key;
    Object *stand_in = object_allocate(cx, root, heap_cell_size(&function->cell));
    add_lazy_properties(cx, function, stand_in);
    for (uint32_t i = 0; i < lazy->slot_count; i++)
        object_add(cx, stand_in, keys[i], *object_slot(lazy, function, i), PROPERTY_DEFAULT);

    shape_abandon(cx, lazy);
    if (function->slots)
        stand_in->slots->elements = function->slots->elements;
    function->slots = stand_in->slots;
    stand_in->slots = NULL; // a stale word may keep it alive, and storage has only one owner
    function->cell.shape = stand_in->cell.shape;
    function->cell.flags &= ~OBJECT_LAZY;
    heap_barrier_all(heap_of(cx), function);
}

void object_materialize(Context *cx, Object *o) {
    if (o->cell.flags & OBJECT_LAZY)
        materialize(cx, o);
}

Value throw_not_callable(Context *cx, Value callee) {
    return throw_type_error(cx, "%s is not a function", describe_value(cx, callee));
}

Value throw_too_many_arguments(Context *cx) {
    return throw_range_error(cx, "Too many arguments in function call");
}

Value construct(Context *cx, Value callee, Value new_target, uint32_t argc, const Value *argv) {
    if (unlikely(!is_constructor(callee)))
        return throw_type_error(cx, "%s is not a constructor", describe_value(cx, callee));
    return ((Function *)as_cell(callee))
        ->entries->entry(cx, callee, VALUE_UNDEFINED, new_target, argc, argv);
}

// GetFunctionRealm ( obj )                                   #sec-getfunctionrealm
Value function_context(Context *cx, Value function) {
    for (;;) {
        Cell *cell = as_cell(function);
        switch (cell->kind) {
        case KIND_CLOSURE:
            return from_cell(((const RoutineHead *)((Function *)cell)->entries)->context);
        case KIND_NATIVE_FUNCTION: return from_cell(((NativeFunction *)cell)->context);
        case KIND_BOUND_FUNCTION: function = ((BoundFunction *)cell)->target; break;
        case KIND_CALLABLE_PROXY:
            function = ((Proxy *)cell)->target;
            if (is_null(function))
                return throw_revoked_proxy(cx, "getFunctionRealm");
            break;
        default: return from_cell(cx);
        }
    }
}

void native_function_trace(Tracer *tracer, Cell *cell) {
    NativeFunction *f = (NativeFunction *)cell;
    trace_cell(tracer, f->context);
    trace_value(tracer, f->name);
    trace_values(tracer, f->data, (heap_cell_size(cell) - sizeof *f) / sizeof(Value));
}

void bound_function_trace(Tracer *tracer, Cell *cell) {
    BoundFunction *bound = (BoundFunction *)cell;
    trace_value(tracer, bound->target);
    trace_value(tracer, bound->bound_this);
    trace_cell(tracer, bound->bound_arguments);
    trace_value(tracer, bound->target_name);
}
