// host.h: what a runtime keeps for the program that embeds it, and the boundary between the two.
//
// Every public function that may allocate does its work inside GUARD. That sets the stack limit,
// and is where exhausted memory unwinds to; so the unwinding never crosses a frame of the host's.
#pragma once

#include <setjmp.h>

#include "base/os.h"
#include "builtins/module.h"
#include "fanjet.h"
#include "heap/setup.h"
#include "object/operations.h"

typedef struct Boundary {
    jmp_buf landing;
    struct Boundary *outer;
    // The runtime's stacks, as they were at the call.
    Activation *activation;
    struct Join *joins;
    Arena *arenas;
    uint32_t heap_pauses;
} Boundary;

// A link in a ring. Those that no collection has seen yet come first.
struct fj_root {
    fj_root *previous, *next;
    Value value;
    Runtime *runtime;
    bool is_old;
};

typedef struct Host {
    Boundary *boundary;   // the innermost
    StackBounds fiber;    // its stack
    size_t stack_use;     // the most that a call may use of any stack
    uintptr_t limited_at; // the frame for which the stack limit was set, or 0
    size_t overdue_bytes; // allocated in this call since an interrupt was requested
    bool is_on_fiber;
    bool has_run_out;                    // of memory, since a context was last made
    bool is_terminating;                 // until the outermost call returns
    fj_failure terminated;               // why the last VALUE_TERMINATION was thrown
    Value reasons[FJ_OUT_OF_MEMORY + 1]; // for fj_catch: made while there was still room
    fj_root roots;
    fj_module_loader module_loader;
    fj_rejection_hook rejection_hook;
    void *rejection_data;
    struct Agent *agent;
} Host;

static inline Runtime *runtime_of(fj_runtime *runtime) { return (Runtime *)runtime; }
static inline Context *context_of(fj_context *cx) { return (Context *)cx; }
static inline Runtime *memory_runtime(Memory *memory) {
    return (Runtime *)((char *)memory - offsetof(Runtime, memory));
}
static inline size_t text_size(const char *text, size_t size) {
    return size == FJ_STRLEN ? strlen(text) : size;
}

// boundary.c
void host_enter(Runtime *runtime, Boundary *boundary);
Value host_note_failure(Runtime *runtime, Value outcome);
void host_poll(Memory *memory, size_t size); // `Memory.poll`
void host_unwind(Memory *memory);            // `Memory.exhausted`

static inline Value host_leave(Runtime *runtime, const Boundary *boundary, Value outcome) {
    runtime->host->boundary = boundary->outer;
    if (unlikely(is_exception(outcome) || runtime->host->is_terminating))
        return host_note_failure(runtime, outcome);
    return outcome;
}

// gcc warns of every variable that is live across a setjmp. Only those that `work` changes are
// lost, and after a failure no caller reads one.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// Evaluates to `work`, a Value, or to VALUE_EXCEPTION if memory runs out meanwhile.
#define GUARD(runtime, work)                        \
    ({                                              \
        Runtime *const guarded_ = (runtime);        \
        Boundary boundary_;                         \
        volatile Value outcome_ = VALUE_EXCEPTION;  \
        host_enter(guarded_, &boundary_);           \
        if (setjmp(boundary_.landing) == 0)         \
            outcome_ = (work);                      \
        host_leave(guarded_, &boundary_, outcome_); \
    })

#define GUARD_IN(cx, work) GUARD(context_of(cx)->runtime, work)

// GUARDED(cx, f, a, b) is f(context, a, b), inside GUARD.
#define GUARDED(cx, function, ...) GUARD_IN(cx, function(context_of(cx), ##__VA_ARGS__))

// What a function of the host's has returned passes through here, on its way back to a script.
Value host_repair_result(Context *cx, Value result);
static inline Value host_returned(Context *cx, Value result) {
    bool is_plain = result && !is_exception(result) && !cx->runtime->host->is_terminating;
    return likely(is_plain) ? result : host_repair_result(cx, result);
}

// roots.c
fj_root *host_add_root(Runtime *runtime, Value value);
void host_trace_roots(Runtime *runtime, Tracer *tracer);
void host_free_roots(Runtime *runtime);

// runtime.c: a context with its global object, which lives as long as something refers to it.
Context *host_new_context(Runtime *runtime);

// run.c
Value host_wrap_source(Context *cx, Source *source); // a HostSource; `source` may be NULL
Value host_source(Context *cx, Value value);         // the Source in one, or an exception

// values.c: from text that ends with a null character.
Value host_string(Context *cx, const char *text);
Key host_key(Context *cx, const char *name);
// A string as terminated UTF-8, with U+FFFD for each lone surrogate.
const char *host_text(Context *cx, Value string, size_t *size);
// The same, but "" for any other value, or for the hole.
const char *host_text_or_empty(Context *cx, Value value);
// What may be a file's text, less any byte-order mark. `*size` may be FJ_STRLEN at first.
const char *host_file_text(const char *text, size_t *size);

// calls.c. The function's `data` has room for one more value, after what `host_function` reads.
typedef struct {
    fj_native native;
    void *data;
} HostFunction;

NativeFunction *host_function_new(Context *cx, Native entry, Value name, HostFunction host);
static inline const HostFunction *host_function(const NativeFunction *function) {
    return (const HostFunction *)((Bytes *)as_cell(function->data[0]))->data;
}

// classes.c
typedef struct {
    Object object; // a KIND_HOST_INSTANCE
    const fj_class *type;
    _Alignas(max_align_t) uint8_t state[];
} Instance;

static inline Instance *as_instance(Value v) { return (Instance *)as_cell(v); }
Instance *instance_new(Context *cx, const fj_class *type, Object *prototype);
