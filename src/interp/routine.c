// routine.c: making routines, their room for feedback, and their closures.

#include "bytecode/compile.h"
#include "interp/cache.h"
#include "interp/frame.h"
#include "object/cell_methods.h"

static KnownShape closure_shape_for(uint16_t flags) {
    if (flags & FUNCTION_GENERATOR)
        return flags & FUNCTION_ASYNC ? SHAPE_ASYNC_GENERATOR_FUNCTION : SHAPE_GENERATOR_FUNCTION;
    return flags & FUNCTION_ASYNC ? SHAPE_ASYNC_FUNCTION : SHAPE_CLOSURE;
}

Routine *routine_new(Context *cx, Bytecode *bytecode) {
    Shape *shape = context_shape(cx, closure_shape_for(bytecode->flags));
    Routine *routine = heap_allocate(heap_of(cx), KIND_ROUTINE, sizeof *routine);
    routine->context = cx;
    routine_enter_interpreter(routine);
    routine->bytecode = bytecode;
    routine->closure_shape = shape;
    routine->closure_flags =
        OBJECT_LAZY | (bytecode->flags & FUNCTION_CONSTRUCTOR ? OBJECT_CONSTRUCTOR : 0);
    return routine;
}

static uint32_t count_of(const Values *values) { return values ? values->cell.count : 0; }

static size_t feedback_size(const Bytecode *bytecode) {
    return count_of(bytecode->property_keys) * sizeof(PropertyCache) +
           count_of(bytecode->global_names) * sizeof(GlobalCache) +
           bytecode->call_site_count * sizeof(CallSite) +
           bytecode->literal_site_count * sizeof(LiteralSite) +
           count_of(bytecode->children) * sizeof(Routine *) + bytecode->code_length +
           (bytecode->suspensions ? bytecode->suspensions->register_count : 0);
}

static void lay_out_feedback(Routine *routine, Bytes *storage) {
    const Bytecode *bytecode = routine->bytecode;
    uint32_t cache_count = count_of(bytecode->property_keys);
    routine->storage = storage;
    routine->property_caches = (PropertyCache *)storage->data;
    routine->global_caches = (GlobalCache *)(routine->property_caches + cache_count);
    routine->call_sites = (CallSite *)(routine->global_caches + count_of(bytecode->global_names));
    routine->literal_sites = (LiteralSite *)(routine->call_sites + bytecode->call_site_count);
    routine->children = (Routine **)(routine->literal_sites + bytecode->literal_site_count);
    routine->sites = (uint8_t *)(routine->children + count_of(bytecode->children));
    routine->saved_seen = routine->sites + bytecode->code_length;
    routine->site_bias = (uintptr_t)routine->sites - (uintptr_t)bytecode->code / sizeof(CodeUnit);
    for (uint32_t i = 0; i < cache_count; i++) {
        routine->property_caches[i].key = bytecode->property_keys->items[i];
        routine->property_caches[i].more = &routine->entries.cell;
    }
}

Value routine_prepare(Context *cx, Routine *routine) {
    Bytecode *bytecode = routine->bytecode;
    if (routine->storage)
        return VALUE_UNDEFINED;
    if (!bytecode->code)
        TRY(compile_function(cx, bytecode));
    bytecode_plan_suspensions(cx, bytecode);
    lay_out_feedback(routine, bytes_new(cx, feedback_size(bytecode)));
    heap_barrier_all(heap_of(cx), routine);
    routine->instructions = bytecode->code;
    routine->constants = bytecode->constants ? bytecode->constants->items : NULL;
    routine->parameter_count = bytecode->parameter_count;
    routine->frame_size = padded_frame_size(bytecode);
    routine->call_budget = routine->loop_budget = INT32_MAX;
    if (cx->runtime->tier)
        cx->runtime->tier->welcome(cx, routine);
    return VALUE_UNDEFINED;
}

Routine *routine_child(Context *cx, Routine *routine, uint32_t index) {
    if (unlikely(!routine->children[index])) {
        Bytecode *child = (Bytecode *)as_cell(routine->bytecode->children->items[index]);
        WRITE(cx, routine, routine->children[index], routine_new(cx, child));
    }
    return routine->children[index];
}

static void prune_functions(Heap *heap, Cell *cell) {
    Routine *routine = (Routine *)cell;
    if (routine->only_closure && is_cell(routine->only_closure) &&
        !heap_is_live(as_cell(routine->only_closure)))
        routine->only_closure = VALUE_NULL;
    for (uint32_t i = 0; routine->storage && i < routine->bytecode->call_site_count; i++) {
        CallSite *site = &routine->call_sites[i];
        if (site->state == CALLED_FUNCTION && !heap_is_live(as_cell(site->target))) {
            site->target = from_cell(call_site_routine(site));
            site->state = site->target ? CALLED_ROUTINE : CALLED_MANY;
        }
    }
}

// Returns whether it was left unmarked. Only a full collection is worth the second look.
static bool trace_weakly(Tracer *tracer, Value function) {
    if (tracer_collection(tracer) == COLLECT_MINOR)
        trace_value(tracer, function);
    return function && is_cell(function) && !heap_is_live(as_cell(function));
}

static bool trace_call_site(Tracer *tracer, const CallSite *site) {
    if (site->state != CALLED_FUNCTION || site->private_copy) {
        trace_value(tracer, site->target);
        trace_value(tracer, site->private_copy);
        return false;
    }
    if (!trace_weakly(tracer, site->target))
        return false;
    trace_cell(tracer, call_site_routine(site));
    return true;
}

static void trace_feedback(Tracer *tracer, const Routine *routine) {
    const Bytecode *bytecode = routine->bytecode;
    for (uint32_t i = 0; i < count_of(bytecode->property_keys); i++)
        cache_trace(tracer, &routine->property_caches[i]);
    for (uint32_t i = 0; i < count_of(bytecode->global_names); i++)
        trace_cell(tracer, routine->global_caches[i].binding);
    trace_values(tracer, (const Value *)routine->literal_sites, bytecode->literal_site_count);
    trace_values(tracer, (const Value *)routine->children, count_of(bytecode->children));
}

void routine_trace(Tracer *tracer, Cell *cell) {
    const Routine *routine = (Routine *)cell;
    trace_cell(tracer, routine->context);
    trace_cell(tracer, routine->bytecode);
    trace_cell(tracer, routine->closure_shape);
    trace_cell(tracer, routine->only_closure_watchpoint);
    trace_cell(tracer, routine->storage);
    trace_cell(tracer, routine->code);
    trace_cell(tracer, routine->osr_code);
    trace_cell(tracer, routine->osr_seen);
    if (routine->storage)
        trace_feedback(tracer, routine);
    bool needs_pruning = trace_weakly(tracer, routine->only_closure);
    for (uint32_t i = 0; routine->storage && i < routine->bytecode->call_site_count; i++)
        needs_pruning |= trace_call_site(tracer, &routine->call_sites[i]);
    if (needs_pruning)
        trace_then_prune(tracer, cell, prune_functions);
}

void scope_trace(Tracer *tracer, Cell *cell) {
    const Scope *scope = (Scope *)cell;
    trace_value(tracer, scope->parent);
    trace_values(tracer, scope->slots, cell->count);
}

static NEVER_INLINE void count_closure(Context *cx, Routine *routine, Value closure) {
    if (is_hole(routine->only_closure)) {
        WRITE(cx, routine, routine->only_closure, closure);
    } else {
        routine->only_closure = VALUE_UNDEFINED;
        watchpoint_fire(cx, routine->only_closure_watchpoint);
    }
}

Value closure_new(Context *cx, Routine *routine, Value scope) {
    Closure *closure = heap_allocate(heap_of(cx), KIND_CLOSURE, sizeof *closure);
    closure->object.cell.shape = routine->closure_shape->id;
    closure->object.cell.flags = routine->closure_flags;
    closure->routine = routine;
    closure->scope = scope;
    if (unlikely(!is_undefined(routine->only_closure)))
        count_closure(cx, routine, from_cell(closure));
    return from_cell(closure);
}

// The first value of a function's `prototype` property, or NULL if it has none.
static Object *new_prototype(Context *cx, Object *closure, uint16_t flags) {
    if (flags & FUNCTION_GENERATOR)
        return object_new_with_prototype(cx, flags & FUNCTION_ASYNC
                                                 ? INTRINSIC(cx, async_generator_prototype)
                                                 : INTRINSIC(cx, generator_prototype));
    if (!(flags & FUNCTION_CONSTRUCTOR) || flags & FUNCTION_CLASS_CONSTRUCTOR)
        return NULL;
    Object *prototype = object_new(cx);
    object_add(cx, prototype, ATOM(cx, constructor), from_cell(closure), PROPERTY_HIDDEN);
    return prototype;
}

void closure_materialize(Object *closure, Object *to) {
    const Routine *routine = ((Closure *)closure)->routine;
    const Bytecode *bytecode = routine->bytecode;
    Context *cx = routine->context;
    object_add(cx, to, ATOM(cx, length), from_int32(bytecode->length), PROPERTY_CONFIGURABLE);
    object_add(cx, to, ATOM(cx, name), bytecode->name, PROPERTY_CONFIGURABLE);
    Object *prototype = new_prototype(cx, closure, bytecode->flags);
    if (prototype)
        object_add(cx, to, ATOM(cx, prototype), from_cell(prototype), PROPERTY_WRITABLE);
}
