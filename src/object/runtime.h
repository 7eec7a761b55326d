// runtime.h: a runtime owns a heap and runs on one thread at a time; a context is a realm in it.
#pragma once

#include <stdatomic.h>

#include "base/clock.h"
#include "base/options.h"
#include "heap/trace.h"
#include "object/atoms.h"
#include "object/intrinsics.h"

typedef struct Runtime Runtime;
typedef struct Context Context;
typedef struct Object Object;
typedef struct String String;
typedef struct Shape Shape;
typedef struct Watchpoint Watchpoint;
typedef struct Activation Activation;

// How every function is called. `new_target` is undefined for a plain call. `cx` is the caller's
// context. The callee must not write to `argv`.
typedef Value (*Entry)(Context *cx, Value callee, Value self, Value new_target, uint32_t argc,
                       const Value *argv);

// Where a function's entries are found. It is the head of a Routine, or one of the runtime's own.
typedef struct EntryCell {
    Cell cell;
    Entry entry;
    const void *direct; // for compiled callers: optimized code, or `Runtime.direct_fallback`
} EntryCell;

// What the lower layers ask of the upper ones. `api` fills it in.
typedef struct {
    Object *(*create_intrinsic)(Context *cx, IntrinsicId id);
    void (*materialize_closure)(Object *closure, Object *to);  // adds its lazy properties to `to`
    Value (*capture_stack)(Context *cx, Value skip_through);   // a Values of call sites
    Value (*format_stack)(Context *cx, Value captured);        // "\n    at f (file:1:2)" for each
    Value (*get_named)(Context *cx, Value object, Value name); // through the shared cache
    Value (*private_name)(Context *cx, Value name); // a free name in FUNCTION_BUILTIN code
    Value (*new_regexp)(Context *cx, Value pattern, Value flags); // a compiled pattern, as a cell
    Value (*copy_regexp)(Context *cx, Value pattern);             // a new RegExp with that pattern
    void (*trace_roots)(Runtime *runtime, Tracer *tracer);
    void (*invalidate_code)(Runtime *runtime, Cell *code); // a watchpoint it depends on has fired
} Upcalls;

// What a sampling profiler cannot tell from the stack.
typedef enum { PHASE_RUNNING, PHASE_PARSING, PHASE_COMPILING } Phase;

#define STACK_LIMIT_INTERRUPT UINTPTR_MAX

struct Runtime {
    Heap heap;

    // Compiled code and the interpreter compare the stack pointer with `stack_limit`. An interrupt
    // raises it to STACK_LIMIT_INTERRUPT, so one check serves both.
    _Atomic uintptr_t stack_limit;
    uintptr_t real_stack_limit;
    Activation *activation; // the innermost; see interp/frame.h
    Value exception;        // the value being thrown
    uint32_t stress_deopt_countdown;
    bool shares_memory; // it has had a SharedArrayBuffer

    Shape **shapes;                       // by id; weak
    struct MegamorphicCache *megamorphic; // or NULL
    uint32_t misses_without_table;
    const void *direct_fallback; // calls `entry`, from the direct convention
    EntryCell native_entry, bound_entry, proxy_entry;

    Value atoms[ATOM_COUNT];
    Value single_characters[256]; // atoms, all made with the runtime

    Memory memory;
    uint32_t max_bigint_bits; // a multiple of 64
    volatile Phase phase;
    Clock clock;
    Options options;
    Upcalls upcalls;

    struct ShapeTable *shape_table;
    struct AtomTable *atom_table;
    struct JobQueue *jobs;
    struct Join *joins; // the arrays now being joined; on the C stack, innermost first
    struct Jit *jit;    // NULL where the interpreter runs alone
    struct Backend *backend;
    struct Matcher *matcher; // of regexps; made with the first
    struct Tally *tally;
    const struct Tier *tier;
    const struct ModuleLoader *module_loader;
    struct Host *host;
};

// Things that hold in a context until a script breaks them, once and for all.
typedef enum {
    // Array.prototype and Object.prototype have no elements and their own prototypes: a hole in
    // an array whose prototype is Array.prototype reads as undefined and can be filled freely.
    INVARIANT_NO_INHERITED_ELEMENTS,
    // Array.prototype[Symbol.iterator] and its iterator's `next` are the built-in ones, and that
    // iterator inherits no `return`.
    INVARIANT_ARRAY_ITERATION,
    // Array.prototype.constructor and Array[Symbol.species] are the built-in ones.
    INVARIANT_ARRAY_SPECIES,
    // Promise.prototype.constructor and Promise[Symbol.species] are the built-in ones.
    INVARIANT_PROMISE_SPECIES,
    INVARIANT_COUNT
} Invariant;

// Shapes that the engine makes objects with directly. Each is made on first use.
typedef enum {
    SHAPE_EMPTY_OBJECT, // {}
    SHAPE_ARRAY,
    SHAPE_PROMISE,
    SHAPE_ITERATOR_RESULT,  // {value, done}, in inline slots 0 and 1
    SHAPE_STRICT_ARGUMENTS, // all three have length, callee and Symbol.iterator, in slots 0 to 2
    SHAPE_SLOPPY_ARGUMENTS,
    SHAPE_MAPPED_ARGUMENTS,
    SHAPE_NATIVE_FUNCTION, // lazy, as are the next four
    SHAPE_CLOSURE,
    SHAPE_GENERATOR_FUNCTION,
    SHAPE_ASYNC_FUNCTION,
    SHAPE_ASYNC_GENERATOR_FUNCTION,
    KNOWN_SHAPE_COUNT
} KnownShape;

struct Context {
    Cell cell;
    Runtime *runtime;
    void *host_data;
    struct fj_root *host_root; // until the host gives the context up
    uint64_t random_state[2];
    bool forbids_eval;
    // Every word from here on is a Value, a cell or zero.
    Object *global;
    Object *global_lexicals; // top-level let, const and class, as FIELD_BINDING properties
    Watchpoint *invariants[INVARIANT_COUNT];
    Shape *known_shapes[KNOWN_SHAPE_COUNT];
    Shape *last_roots[KIND_COUNT - KIND_FIRST_OBJECT];        // that `object_new_of_kind` used
    Value class_descriptions[KIND_COUNT - KIND_FIRST_OBJECT]; // "[object Array]", once asked for
    Object *intrinsics[INTRINSIC_COUNT];
    Value regexp_state, json_state, module_map, error_state; // each kept by the module of that name
    struct AsyncWait *async_waits;                           // of Atomics.waitAsync, newest first
    struct HostClasses *host_classes;
};

// For a runtime whose heap and memory account are ready; `object_layer_free` follows the heap's
// end.
void object_layer_init(Runtime *runtime);
void object_layer_free(Runtime *runtime);

// A context with no global object yet: see `builtin_create_global`.
Context *context_new(Runtime *runtime);

static inline Heap *heap_of(const Context *cx) { return &cx->runtime->heap; }

static inline Object *context_intrinsic(Context *cx, IntrinsicId id) {
    Object *object = cx->intrinsics[id];
    return likely(object) ? object : cx->runtime->upcalls.create_intrinsic(cx, id);
}
#define INTRINSIC(cx, name) context_intrinsic(cx, INTRINSIC_##name)

Shape *context_create_shape(Context *cx, KnownShape id);
static inline Shape *context_shape(Context *cx, KnownShape id) {
    return likely(cx->known_shapes[id]) ? cx->known_shapes[id] : context_create_shape(cx, id);
}

// Stores a Value or a cell pointer in `place`, a member of `owner`, with the write barrier.
#define WRITE(cx, owner, place, value)                                  \
    do {                                                                \
        __typeof__(place) written_ = (value);                           \
        __typeof__(place) *written_at_ = &(place);                      \
        *written_at_ = written_;                                        \
        heap_barrier(heap_of(cx), owner, written_at_, (Value)written_); \
    } while (0)

// Throws a RangeError if the stack has overflowed, or VALUE_TERMINATION after an interrupt.
// Runs no JavaScript.
Value runtime_handle_stack_check(Context *cx);

// For a step that cannot throw, and whose time grows with its operands' size. After an interrupt it
// may unwind, as an allocation may, so that no series of such steps can outlast one.
static inline void note_work(Context *cx, size_t bytes) {
    enum { NEGLIGIBLE_BYTES = 256 };
    if (unlikely(bytes > NEGLIGIBLE_BYTES))
        memory_poll(&cx->runtime->memory, bytes);
}

// For recursion and for loops that a script can make long: TRY(check_stack(cx)).
static inline Value check_stack(Context *cx) {
    uintptr_t limit = atomic_load_explicit(&cx->runtime->stack_limit, memory_order_relaxed);
    return unlikely((uintptr_t)__builtin_frame_address(0) < limit) ? runtime_handle_stack_check(cx)
                                                                   : VALUE_UNDEFINED;
}
