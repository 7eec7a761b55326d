// weak_ref.c: WeakRef.                                                       #sec-weak-ref-objects
#include "builtins/builtin.h"
#include "builtins/jobs.h"
#include "object/cell_methods.h"
#include "object/weak_table.h"

typedef struct {
    Object object;
    Value target;        // weak
    uint64_t kept_until; // the job queue's `times_emptied` at which it lets the target go
} WeakRef;

void weak_ref_trace(Tracer *tracer, Cell *cell) { trace_weak(tracer, &((WeakRef *)cell)->target); }

// AddToKeptObjects ( value )                                               #sec-addtokeptobjects
static void keep_target(Context *cx, WeakRef *ref, Value target) {
    JobQueue *queue = jobs_queue(cx->runtime);
    if (ref->kept_until <= queue->times_emptied)
        value_list_push(cx, NULL, &queue->kept_alive, target);
    ref->kept_until = queue->times_emptied + 1;
}

// WeakRef ( target )                                                        #sec-weak-ref-target
static Value weak_ref_constructor(Context *cx, Value self, const Args *args) {
    Value target = arg(args, 0);
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    if (!can_be_held_weakly(target))
        return throw_type_error(cx, "Invalid WeakRef constructor: target must be an object or a "
                                    "symbol that is not registered");
    WeakRef *ref = (WeakRef *)as_cell(TRY(create_from_constructor(
        cx, args->new_target, INTRINSIC_weak_ref_prototype, KIND_WEAK_REF, sizeof *ref)));
    keep_target(cx, ref, target);
    WRITE(cx, ref, ref->target, target);
    return from_cell(ref);
}

// WeakRef.prototype.deref ( )                                      #sec-weak-ref.prototype.deref
static Value weak_ref_deref(Context *cx, Value self, const Args *args) {
    WeakRef *ref = (WeakRef *)as_cell(TRY(builtin_this(cx, self, args, KIND_WEAK_REF)));
    Value target = ref->target;
    if (!target)
        return VALUE_UNDEFINED;
    keep_target(cx, ref, target);
    return target;
}

static const Builtin weak_ref_properties[] = {LINK_PROTOTYPE(weak_ref_prototype)};

static const Builtin weak_ref_prototype_properties[] = {
    LINK_CONSTRUCTOR(weak_ref),
    METHOD("deref", 0, weak_ref_deref),
    TO_STRING_TAG("WeakRef"),
};

const BuiltinObject builtin_weak_ref = {
    .name = "WeakRef",
    .native = weak_ref_constructor,
    .length = 1,
    .is_constructor = true,
    PROPERTIES(weak_ref_properties),
};
const BuiltinObject builtin_weak_ref_prototype = {PROPERTIES(weak_ref_prototype_properties)};
