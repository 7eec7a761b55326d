// atomics_wait.c: Atomics.wait, waitAsync and notify.                                  #sec-dowait
#include "base/os.h"
#include "builtins/atomics.h"
#include "builtins/promise.h"
#include "builtins/typed_array.h"
#include "object/cell_methods.h"

// A KIND_ASYNC_WAITER. Cells do not move, so the memory's list can point into it. The memory may
// outlive the context that waits, so the finalizer takes it out of that list.
typedef struct {
    Cell cell;
    Waiter waiter;
    SharedMemory *memory; // a counted reference, until the wait has ended
    double deadline;
    struct AsyncWait *wait; // not traced: it lives as long as the waiter's owner, the context
} AsyncWaiter;

// A KIND_RECORD.
typedef struct AsyncWait {
    Cell cell;
    struct AsyncWait *newer, *older;
    ArrayBuffer *buffer; // which keeps the memory charged to this runtime
    Promise *promise;
    AsyncWaiter *timed;
} AsyncWait;

enum { INTERRUPT_POLL_MILLISECONDS = 20 };

static double now_in_milliseconds(void) { return (double)os_monotonic_nanoseconds() / 1e6; }

typedef struct {
    ArrayBuffer *buffer;
    void *address;
    int64_t expected;
    size_t size;
    double timeout; // in milliseconds
} WaitRequest;

// DoWait, steps 1 to 9                                                               #sec-dowait
static Value read_wait_request(Context *cx, const Args *args, WaitRequest *request) {
    Value array = arg(args, 0);
    Value length = TRY(atomics_validate_array(cx, array, true));
    if (!typed_array_is_shared(as_typed_array(array)))
        return throw_type_error(cx, "%s is not a shared typed array", describe_value(cx, array));
    Value index = TRY(atomics_validate_access(cx, length, arg(args, 1)));
    Value expected = TRY(atomics_operand(cx, arg(args, 0), arg(args, 2)));
    double timeout = as_number(TRY(to_number(cx, arg(args, 3))));
    *request = (WaitRequest){
        .buffer = as_typed_array(array)->buffer,
        .address = atomics_address(array, index),
        .expected = (int64_t)atomics_bits(expected),
        .size = is_bigint(expected) ? 8 : 4,
        .timeout = isnan(timeout) ? INFINITY : MAX(timeout, 0),
    };
    return VALUE_UNDEFINED;
}

static bool begin_wait(const WaitRequest *request, Waiter *waiter) {
    waiter->address = request->address;
    return shared_memory_add_waiter(request->buffer->shared, waiter, request->expected,
                                    request->size);
}

static Value outcome_text(Context *cx, bool was_notified) {
    return key_from_ascii(cx, was_notified ? "ok" : "timed-out");
}

// Sleeps in short spells, so that the host can interrupt. The waiter is listed and lies on the
// stack, so this must not make an error, or anything else that could unwind.
static Value block(Context *cx, const WaitRequest *request, Waiter *waiter) {
    double deadline = now_in_milliseconds() + request->timeout;
    double left = request->timeout;
    while (left > 0 && !waiter->notified) {
        shared_memory_sleep(request->buffer->shared, waiter,
                            (long)(MIN(left, INTERRUPT_POLL_MILLISECONDS) * 1e6));
        if (cx->runtime->stack_limit == STACK_LIMIT_INTERRUPT)
            return throw_value(cx, VALUE_TERMINATION);
        left = deadline - now_in_milliseconds();
    }
    return VALUE_UNDEFINED;
}

Value atomics_wait(Context *cx, Value self, const Args *args) {
    WaitRequest request;
    TRY(read_wait_request(cx, args, &request));
    if (cx->runtime->options.cannot_block)
        return throw_type_error(cx, "Atomics.wait cannot be called in this context");
    pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
    Waiter waiter = {.wake = &wake};
    if (!begin_wait(&request, &waiter))
        return key_from_ascii(cx, "not-equal");
    Value slept = block(cx, &request, &waiter);
    bool was_notified = shared_memory_remove_waiter(request.buffer->shared, &waiter);
    pthread_cond_destroy(&wake);
    return is_exception(slept) ? slept : outcome_text(cx, was_notified);
}

// Returns whether it was notified first.
static bool end_async_wait(AsyncWaiter *timed) {
    bool was_notified = shared_memory_remove_waiter(timed->memory, &timed->waiter);
    shared_memory_release(timed->memory);
    timed->memory = NULL;
    return was_notified;
}

void async_waiter_finalize(Runtime *runtime, Cell *cell) {
    AsyncWaiter *timed = (AsyncWaiter *)cell;
    if (timed->memory)
        end_async_wait(timed);
}

static Value async_result(Context *cx, Value value) {
    Object *result = object_new(cx);
    object_add(cx, result, key_from_ascii(cx, "async"), from_boolean(is_object(value)),
               PROPERTY_DEFAULT);
    object_add(cx, result, ATOM(cx, value), value, PROPERTY_DEFAULT);
    return from_cell(result);
}

Value atomics_wait_async(Context *cx, Value self, const Args *args) {
    WaitRequest request;
    TRY(read_wait_request(cx, args, &request));
    Promise *promise = promise_new(cx);
    AsyncWaiter *timed = heap_allocate(heap_of(cx), KIND_ASYNC_WAITER, sizeof *timed);
    heap_needs_finalizer(heap_of(cx), &timed->cell);
    AsyncWait *wait = RECORD_NEW(cx, AsyncWait);
    timed->waiter.owner = cx;
    if (!begin_wait(&request, &timed->waiter))
        return async_result(cx, key_from_ascii(cx, "not-equal"));
    timed->memory = request.buffer->shared;
    shared_memory_retain(timed->memory);
    if (request.timeout == 0)
        return async_result(cx, outcome_text(cx, end_async_wait(timed)));
    timed->deadline = now_in_milliseconds() + request.timeout;
    timed->wait = wait;
    *wait = (AsyncWait){wait->cell, NULL, cx->async_waits, request.buffer, promise, timed};
    if (wait->older)
        WRITE(cx, wait->older, wait->older->newer, wait);
    WRITE(cx, cx, cx->async_waits, wait);
    return async_result(cx, from_cell(promise));
}

static void settle_wait(Context *cx, const AsyncWait *wait) {
    // Before the wait ends: if these unwind, it is still there for the next attempt.
    Value ok = outcome_text(cx, true), timed_out = outcome_text(cx, false);
    if (wait->older)
        WRITE(cx, wait->older, wait->older->newer, wait->newer);
    if (wait->newer)
        WRITE(cx, wait->newer, wait->newer->older, wait->older);
    else
        WRITE(cx, cx, cx->async_waits, wait->older);
    promise_fulfill(cx, wait->promise, end_async_wait(wait->timed) ? ok : timed_out);
}

bool atomics_settle_waits(Context *cx) {
    double now = now_in_milliseconds();
    const AsyncWait *wait = cx->async_waits;
    while (wait && wait->older)
        wait = wait->older;
    for (; wait; wait = wait->newer)
        if (wait->timed->waiter.notified || wait->timed->deadline <= now)
            settle_wait(cx, wait);
    return cx->async_waits != NULL;
}

// Atomics.notify ( typedArray, index, count )                                #sec-atomics.notify
Value atomics_notify(Context *cx, Value self, const Args *args) {
    Value array = arg(args, 0);
    Value index = TRY(
        atomics_validate_access(cx, TRY(atomics_validate_array(cx, array, true)), arg(args, 1)));
    double count = INFINITY;
    if (!is_undefined(arg(args, 2)))
        count = as_number(TRY(to_integer_or_infinity(cx, arg(args, 2))));
    if (!typed_array_is_shared(as_typed_array(array)))
        return from_int32(0);
    Waiter *own;
    uint32_t woken = shared_memory_notify(as_typed_array(array)->buffer->shared,
                                          atomics_address(array, index), count, cx, &own);
    for (; own; own = own->next) // this agent's own hear of it at once
        settle_wait(cx, ((AsyncWaiter *)((char *)own - offsetof(AsyncWaiter, waiter)))->wait);
    return from_int64(woken);
}
