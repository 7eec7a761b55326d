// finalization_registry.c: FinalizationRegistry.                #sec-finalization-registry-objects
#include "builtins/builtin.h"
#include "builtins/jobs.h"
#include "object/cell_methods.h"
#include "object/weak_table.h"

typedef struct Registration Registration;

typedef struct {
    Object object;
    Value callback;
    Context *context;
    Registration *all; // the head of a ring
    WeakTable *tokens; // for each unregister token, the head of a ring
} Registry;

// A registration is in two rings, so that it leaves both in constant time. The head of a ring is a
// registration with no registry, and so is one that has left.
enum { RING_ALL, RING_TOKEN, RING_COUNT };

struct Registration {
    Cleanup cleanup;
    Value target; // weak
    Value held;
    Registry *registry;
    struct {
        Registration *previous, *next;
    } rings[RING_COUNT];
};

static void prune_registration(Heap *heap, Cell *cell) {
    Registration *registration = (Registration *)cell;
    if (!registration->target || heap_is_live(as_cell(registration->target)))
        return;
    JobQueue *queue = heap_runtime(heap)->jobs;
    registration->target = 0;
    registration->cleanup.next = queue->cleanups;
    queue->cleanups = &registration->cleanup;
}

void registration_trace(Tracer *tracer, Cell *cell) {
    Registration *registration = (Registration *)cell;
    trace_cell(tracer, registration->cleanup.next);
    trace_values(tracer, &registration->held,
                 (sizeof *registration - offsetof(Registration, held)) / sizeof(Value));
    if (registration->target && !heap_is_live(as_cell(registration->target)))
        trace_then_prune(tracer, cell, prune_registration);
}

static Registration *registration_new(Context *cx) {
    Registration *registration =
        heap_allocate(heap_of(cx), KIND_REGISTRATION, sizeof *registration);
    for (int ring = 0; ring < RING_COUNT; ring++)
        registration->rings[ring].previous = registration->rings[ring].next = registration;
    return registration;
}

static void ring_link(Context *cx, int ring, Registration *first, Registration *second) {
    WRITE(cx, first, first->rings[ring].next, second);
    WRITE(cx, second, second->rings[ring].previous, first);
}

static void ring_join(Context *cx, int ring, Registration *head, Registration *registration) {
    ring_link(cx, ring, head->rings[ring].previous, registration);
    ring_link(cx, ring, registration, head);
}

static void withdraw(Context *cx, Registration *registration) {
    for (int ring = 0; ring < RING_COUNT; ring++)
        ring_link(cx, ring, registration->rings[ring].previous, registration->rings[ring].next);
    memset(registration->rings, 0, sizeof registration->rings);
    registration->target = registration->held = 0;
    registration->registry = NULL;
}

// CleanupFinalizationRegistry, for one cell                   #sec-cleanup-finalization-registry
static Value run_cleanup(Cleanup *cleanup) {
    Registration *registration = (Registration *)cleanup;
    const Registry *registry = registration->registry;
    if (!registry)
        return VALUE_UNDEFINED;
    Value held = registration->held;
    withdraw(registry->context, registration);
    return CALL(registry->context, registry->callback, VALUE_UNDEFINED, held);
}

// FinalizationRegistry ( cleanupCallback )            #sec-finalization-registry-cleanup-callback
static Value registry_constructor(Context *cx, Value self, const Args *args) {
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    if (!is_callable(arg(args, 0)))
        return throw_type_error(cx, "FinalizationRegistry: cleanup must be callable");
    Registry *registry = (Registry *)as_cell(
        TRY(create_from_constructor(cx, args->new_target, INTRINSIC_finalization_registry_prototype,
                                    KIND_FINALIZATION_REGISTRY, sizeof *registry)));
    jobs_queue(cx->runtime); // the collector cannot make it
    WRITE(cx, registry, registry->callback, arg(args, 0));
    WRITE(cx, registry, registry->context, cx);
    WRITE(cx, registry, registry->all, registration_new(cx));
    return from_cell(registry);
}

static Value throw_bad_token(Context *cx, Value token) {
    return throw_type_error(cx, "Invalid unregisterToken ('%s')", describe_value(cx, token));
}

static Registration *token_ring(Context *cx, Registry *registry, Value token) {
    Value head = weak_table_get(registry->tokens, token);
    if (is_hole(head)) {
        head = from_cell(registration_new(cx));
        weak_table_put(cx, registry, &registry->tokens, token, head);
    }
    return (Registration *)as_cell(head);
}

// FinalizationRegistry.prototype.register ( target, heldValue [ , unregisterToken ] )
static Value registry_register(Context *cx, Value self, const Args *args) {
    Registry *registry =
        (Registry *)as_cell(TRY(builtin_this(cx, self, args, KIND_FINALIZATION_REGISTRY)));
    Value target = arg(args, 0), held = arg(args, 1), token = arg(args, 2);
    if (!can_be_held_weakly(target))
        return throw_type_error(cx, "FinalizationRegistry.prototype.register: invalid target");
    if (target == held)
        return throw_type_error(
            cx, "FinalizationRegistry.prototype.register: target and holdings must not be same");
    if (!is_undefined(token) && !can_be_held_weakly(token))
        return throw_bad_token(cx, token);
    Registration *token_head = is_undefined(token) ? NULL : token_ring(cx, registry, token);
    Registration *registration = registration_new(cx);
    registration->cleanup.run = run_cleanup;
    registration->target = target;
    registration->held = held;
    registration->registry = registry;
    ring_join(cx, RING_ALL, registry->all, registration);
    if (token_head)
        ring_join(cx, RING_TOKEN, token_head, registration);
    return VALUE_UNDEFINED;
}

// FinalizationRegistry.prototype.unregister ( unregisterToken )
static Value registry_unregister(Context *cx, Value self, const Args *args) {
    Registry *registry =
        (Registry *)as_cell(TRY(builtin_this(cx, self, args, KIND_FINALIZATION_REGISTRY)));
    Value token = arg(args, 0);
    if (!can_be_held_weakly(token))
        return throw_bad_token(cx, token);
    Registration *head = (Registration *)as_cell(weak_table_get(registry->tokens, token));
    bool removes = head && head->rings[RING_TOKEN].next != head;
    while (head && head->rings[RING_TOKEN].next != head)
        withdraw(cx, head->rings[RING_TOKEN].next);
    weak_table_delete(cx, registry->tokens, token);
    return from_boolean(removes);
}

static const Builtin registry_properties[] = {LINK_PROTOTYPE(finalization_registry_prototype)};

static const Builtin registry_prototype_properties[] = {
    LINK_CONSTRUCTOR(finalization_registry),
    METHOD("register", 2, registry_register),
    METHOD("unregister", 1, registry_unregister),
    TO_STRING_TAG("FinalizationRegistry"),
};

const BuiltinObject builtin_finalization_registry = {
    .name = "FinalizationRegistry",
    .native = registry_constructor,
    .length = 1,
    .is_constructor = true,
    PROPERTIES(registry_properties),
};
const BuiltinObject builtin_finalization_registry_prototype = {
    PROPERTIES(registry_prototype_properties)};
