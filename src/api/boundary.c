// boundary.c: crossing from the host into the engine and back, and the limits that are set there.
//
// An interrupt is nothing but a raised stack limit, so requesting one is a single store. It stays
// raised until the host's outermost call returns, and running out of memory raises it too: whatever
// a native function does with the failure, the script that called it runs no further.
//
// Long work that makes no stack checks either allocates, as parsing does, or calls `note_work`. If
// it goes on doing so after an interrupt, it is left in the same way as if memory had run out.
#include <alloca.h>

#include "api/host.h"
#include "base/arena.h"
#include "builtins/jobs.h"
#include "jit/backend/backend.h"

enum {
    DEFAULT_STACK_USE = 8 << 20,
    // Left for what runs between checks: a large frame, a library call, making the RangeError.
    MAX_STACK_RESERVE = 256 << 10,
    UNKNOWN_STACK_USE = 64 << 10,
    WIPED_STACK = 128 << 10,
    MOST_OVERDUE_BYTES = 2 << 20,
};

static bool contains(StackBounds stack, uintptr_t address) {
    return stack.low <= address && address < stack.high;
}

static uintptr_t stack_room(const Host *host, uintptr_t here) {
    StackBounds stack = host->is_on_fiber ? host->fiber : os_stack_bounds();
    return contains(stack, here) ? here - stack.low : UNKNOWN_STACK_USE;
}

// A host that calls in a loop calls from one place, and the limit that was set there still holds.
// The place alone does not show it: a new thread may have a smaller stack at the same address.
static _Thread_local const Host *last_limited;

static NEVER_INLINE void set_stack_limit(Runtime *runtime, uintptr_t here) {
    Host *host = runtime->host;
    last_limited = host;
    host->limited_at = host->is_on_fiber ? 0 : here; // a fiber may have changed threads
    uintptr_t room =
        MIN(stack_room(host, here), host->stack_use ? host->stack_use : DEFAULT_STACK_USE);
    uintptr_t previous = runtime->real_stack_limit;
    runtime->real_stack_limit = here - room + MIN(room / 2, MAX_STACK_RESERVE);
#if FANJET_JIT
    // The runtime may have moved here from the thread that installed its code.
    if (runtime->backend && (previous != runtime->real_stack_limit || host->is_on_fiber))
        backend_enter_thread();
#endif
    // A pending interrupt keeps the limit raised.
    if (previous != runtime->real_stack_limit)
        atomic_compare_exchange_strong(&runtime->stack_limit, &previous, runtime->real_stack_limit);
}

void host_enter(Runtime *runtime, Boundary *boundary) {
    boundary->heap_pauses = heap_pause_depth(&runtime->heap);
    Host *host = runtime->host;
    boundary->outer = host->boundary;
    boundary->activation = runtime->activation;
    boundary->joins = runtime->joins;
    boundary->arenas = runtime->memory.arenas;
    host->boundary = boundary;
    if (boundary->outer)
        return;
    host->overdue_bytes = 0;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here != host->limited_at || host != last_limited)
        set_stack_limit(runtime, here);
}

static void unwind(Runtime *runtime, fj_failure reason) {
    Memory *memory = &runtime->memory;
    Host *host = runtime->host;
    Boundary *boundary = host->boundary;
    runtime->activation = boundary->activation;
    runtime->joins = boundary->joins;
    runtime->phase = PHASE_RUNNING;
    heap_unwind(&runtime->heap, boundary->heap_pauses);
    while (memory->arenas && memory->arenas != boundary->arenas)
        arena_close(memory->arenas);
    runtime->exception = VALUE_TERMINATION;
    host->is_terminating = true;
    host->terminated = reason;
    longjmp(boundary->landing, 1);
}

void host_unwind(Memory *memory) { unwind(memory_runtime(memory), FJ_OUT_OF_MEMORY); }

void host_poll(Memory *memory, size_t size) {
    Runtime *runtime = memory_runtime(memory);
    Host *host = runtime->host;
    if (atomic_load_explicit(&runtime->stack_limit, memory_order_relaxed) != STACK_LIMIT_INTERRUPT)
        return;
    host->overdue_bytes += size;
    if (host->overdue_bytes > MOST_OVERDUE_BYTES)
        unwind(runtime, host->is_terminating ? host->terminated : FJ_INTERRUPTED);
}

// Words left on the stack by the work that filled the heap would keep all of it alive.
static NEVER_INLINE void wipe_dead_stack(const Runtime *runtime) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    size_t size = MIN(here - MIN(here, runtime->real_stack_limit), (size_t)WIPED_STACK);
    explicit_bzero(alloca(size), size);
}

// The outermost call fails even if the engine dropped the failure, and then met no stack check.
static Value end_termination(Runtime *runtime) {
    Host *host = runtime->host;
    host->is_terminating = false;
    if (runtime->jobs)
        runtime->jobs->terminations++;
    atomic_store(&runtime->stack_limit, runtime->real_stack_limit);
    if (host->terminated == FJ_OUT_OF_MEMORY) {
        heap_release_reserve(&runtime->heap);
        wipe_dead_stack(runtime);
        // A table outside the heap cannot collect in order to grow, and may be full of garbage.
        heap_collect(&runtime->heap, COLLECT_FULL);
        host->has_run_out = true;
    }
    runtime->exception = VALUE_TERMINATION;
    return VALUE_EXCEPTION;
}

Value host_note_failure(Runtime *runtime, Value outcome) {
    Host *host = runtime->host;
    if (!host->is_terminating) {
        bool is_interrupted = runtime->exception == VALUE_TERMINATION &&
                              atomic_load(&runtime->stack_limit) == STACK_LIMIT_INTERRUPT;
        if (!is_interrupted)
            return outcome;
        host->terminated = FJ_INTERRUPTED;
    }
    if (!host->boundary)
        return end_termination(runtime);
    host->is_terminating = true;
    atomic_store(&runtime->stack_limit, STACK_LIMIT_INTERRUPT);
    return outcome;
}

Value host_repair_result(Context *cx, Value result) {
    if (cx->runtime->host->is_terminating)
        return throw_value(cx, VALUE_TERMINATION);
    if (!result)
        return throw_type_error(cx, "A native function returned no value");
    if (is_hole(cx->runtime->exception))
        return throw_type_error(cx, "A native function failed without throwing");
    return result;
}

// Stack ------------------------------------------------------------------------------------------

void fj_set_stack_limit(fj_runtime *runtime, size_t bytes) {
    Host *host = runtime_of(runtime)->host;
    host->stack_use = bytes;
    host->limited_at = 0;
}

void fj_set_stack(fj_runtime *runtime, void *base, size_t size) {
    Host *host = runtime_of(runtime)->host;
    host->is_on_fiber = base != NULL;
    host->limited_at = 0;
    host->fiber = (StackBounds){(uintptr_t)base, base ? (uintptr_t)base + size : 0};
    heap_set_stack(&runtime_of(runtime)->heap, host->fiber);
}

// Interrupts -------------------------------------------------------------------------------------

void fj_interrupt(fj_runtime *runtime) {
    atomic_store(&runtime_of(runtime)->stack_limit, STACK_LIMIT_INTERRUPT);
}

void fj_cancel_interrupt(fj_runtime *public_runtime) {
    Runtime *runtime = runtime_of(public_runtime);
    if (!runtime->host->is_terminating)
        atomic_store(&runtime->stack_limit, runtime->real_stack_limit);
}

fj_value fj_check_interrupt(fj_context *cx) {
    if (atomic_load(&context_of(cx)->runtime->stack_limit) != STACK_LIMIT_INTERRUPT)
        return VALUE_UNDEFINED;
    return GUARDED(cx, throw_value, VALUE_TERMINATION);
}
