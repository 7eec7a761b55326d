/* fanjet.h: the Fanjet JavaScript engine.
 *
 * Lifetimes. There are no handles and no reference counts. The collector scans the C stack, so a
 * value, or text that came from one, stays alive for as long as a local variable holds it. Memory
 * from malloc and global variables are not scanned: a value kept there needs an fj_root.
 *
 * Failure. A function that fails returns a value for which fj_is_exception is true (or else NULL
 * or false, as it says), and the thrown value waits for fj_catch. Passing that value to another
 * function fails in the same way, so a chain of calls needs only one test, at its end.
 *
 * Threads. A runtime is used by one thread at a time, and may move to another between calls. Only
 * fj_interrupt may be called from elsewhere. A value may be used in any context of the runtime
 * that made it, and in no other. After fork, the child may go on with the runtimes that no other
 * thread was using.
 *
 * All text is UTF-8, and what is passed in is copied. The library never prints, exits, or installs
 * a signal handler; but GMP aborts if the system refuses it memory for a large BigInt.
 */
#ifndef FANJET_H
#define FANJET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FJ_VERSION_MAJOR 0
#define FJ_VERSION_MINOR 1
#define FJ_VERSION_PATCH 0

#ifdef __GNUC__
#pragma GCC visibility push(default)
#define FJ_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define FJ_PRINTF(index)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fj_runtime fj_runtime; /* a heap, a job queue and their limits */
typedef struct fj_context fj_context; /* a realm in a runtime: a global object and its built-ins */
typedef uint64_t fj_value;            /* its bits are private; zero is not a value */

/* In place of the size of any text: it ends at its first null character. */
#define FJ_STRLEN ((size_t)-1)

/* Of the library that is running, such as "0.1.0". */
const char *fj_version(void);

/* ---- Runtimes and contexts ------------------------------------------------------------------ */

/* Returns NULL if there is no memory. Hot code is compiled on a helper thread, which starts when it
 * is first needed. Where the system refuses a thread, the caller's does the work; where it refuses
 * executable memory, the runtime goes on in the interpreter. */
fj_runtime *fj_runtime_new(void);

enum {
    FJ_NO_JIT = 1,    /* never ask for executable memory */
    FJ_NO_THREADS = 2 /* never start a thread: compile on the caller's */
};

/* The same, with a sum of those flags. Returns NULL for a flag that this version does not know. */
fj_runtime *fj_runtime_new_with(unsigned flags);
/* Runs every finalizer, and frees the contexts and roots too. No call into the runtime may be in
 * progress. Accepts NULL. */
void fj_runtime_free(fj_runtime *runtime);

/* A context has the language's built-ins and nothing more: no files, network, process or console.
 * Returns NULL if there is no memory, or if `runtime` is NULL. */
fj_context *fj_context_new(fj_runtime *runtime);
/* Gives the context up. It is collected once nothing holds one of its objects. Accepts NULL. */
void fj_context_free(fj_context *cx);

fj_runtime *fj_context_runtime(fj_context *cx);
fj_value fj_global(fj_context *cx);

/* A pointer for the host's own use. It is NULL at first, and again after fj_context_free. */
void fj_set_context_data(fj_context *cx, void *data);
void *fj_context_data(fj_context *cx);

/* ---- Running code --------------------------------------------------------------------------- */

/* Compiles and runs a script, and returns its completion value. `name` appears in stack traces,
 * and is the referrer of what the code imports; NULL stands for "". Text that is not UTF-8 is a
 * SyntaxError. */
fj_value fj_eval(fj_context *cx, const char *text, size_t size, const char *name);

/* A source is an opaque object: a copy of some text, under a name. */
fj_value fj_source(fj_context *cx, const char *text, size_t size, const char *name);

/* Each compiles a source and returns it, or throws a SyntaxError. Nothing runs. A source keeps its
 * bytecode, so it is compiled once however many of the runtime's contexts run it. */
fj_value fj_compile_script(fj_context *cx, fj_value source);
fj_value fj_compile_module(fj_context *cx, fj_value source);

/* Each compiles the source first, if that has not been done. A module runs in jobs: the result is
 * a promise for its namespace, which settles when it and all that it imports have run. */
fj_value fj_run_script(fj_context *cx, fj_value source);
fj_value fj_run_module(fj_context *cx, fj_value source);

/* ---- Modules -------------------------------------------------------------------------------- */

/* The source of a module written in C. It exports the own enumerable properties of `exports`,
 * with the values that they have now. */
fj_value fj_native_module(fj_context *cx, fj_value exports);

/* Importing exactly `name` in this context will give that source, and ask no loader. */
fj_value fj_define_module(fj_context *cx, const char *name, fj_value source);

/* import(specifier), with "" as the referrer: a promise for the module's namespace. */
fj_value fj_import(fj_context *cx, const char *specifier);

/* How other imports are found. Each function may throw. Without a loader, they fail. */
typedef struct {
    /* Returns the module's name, a string. If this is NULL, the specifier is the name. */
    fj_value (*resolve)(fj_context *cx, const char *specifier, const char *referrer, void *data);
    /* Returns the source of that name or, to answer later, a promise for it. */
    fj_value (*load)(fj_context *cx, const char *name, void *data);
    /* Adds properties to the module's import.meta. May be NULL. */
    fj_value (*describe)(fj_context *cx, const char *name, fj_value meta, void *data);
    void *data;
} fj_module_loader;

/* Copies `loader`. NULL takes it away. */
void fj_set_module_loader(fj_runtime *runtime, const fj_module_loader *loader);

/* ---- Exceptions ----------------------------------------------------------------------------- */

bool fj_is_exception(fj_value value);
/* For a native function to pass on a failure that was reported in another way, such as NULL. */
fj_value fj_exception(void);

/* The last two end every call in progress. No script can catch them: no `finally` block runs, and
 * no promise is rejected. A native function that meets one should return, and cannot prevent it. */
typedef enum { FJ_THROWN, FJ_INTERRUPTED, FJ_OUT_OF_MEMORY } fj_failure;

/* After a failure, and before fj_catch: what kind it is. */
fj_failure fj_failure_kind(fj_context *cx);

/* After a failure: takes the thrown value, or else the string "interrupted" or "out of memory". */
fj_value fj_catch(fj_context *cx);

typedef struct {
    const char *name;      /* such as "TypeError"; "" if what was thrown is not an Error */
    const char *message;   /* of anything but an Error, a short description */
    const char *stack;     /* the `stack` property, or "" */
    const char *file;      /* where the Error was made, or the syntax is wrong; "" if unknown */
    uint32_t line, column; /* both count from 1, and are 0 if unknown */
} fj_error_info;

/* Runs no JavaScript and cannot fail. Given an exception, it catches it first. No member is NULL,
 * and the collector owns the text. */
fj_error_info fj_describe_error(fj_context *cx, fj_value thrown);

/* Each returns the exception. The first three make an error with a printf-style message. */
FJ_PRINTF(2) fj_value fj_throw(fj_context *cx, const char *format, ...);
FJ_PRINTF(2) fj_value fj_throw_type_error(fj_context *cx, const char *format, ...);
FJ_PRINTF(2) fj_value fj_throw_range_error(fj_context *cx, const char *format, ...);
fj_value fj_throw_value(fj_context *cx, fj_value value);

/* ---- Making values -------------------------------------------------------------------------- */

fj_value fj_undefined(void);
fj_value fj_null(void);
fj_value fj_bool(bool truth);
fj_value fj_number(double number);
fj_value fj_bigint(fj_context *cx, int64_t number);
fj_value fj_bigint_unsigned(fj_context *cx, uint64_t number);
/* Bytes that are not UTF-8 become U+FFFD, except that an encoded surrogate is kept (WTF-8). */
fj_value fj_string(fj_context *cx, const char *text, size_t size);
/* `description` may be NULL. */
fj_value fj_symbol(fj_context *cx, const char *description);
fj_value fj_object(fj_context *cx);
fj_value fj_array(fj_context *cx, const fj_value *items, size_t count);

/* JSON.parse(text). As in a source, a byte-order mark is ignored. */
fj_value fj_parse_json(fj_context *cx, const char *text, size_t size);
/* JSON.stringify(value, null, indent): a string, or undefined. */
fj_value fj_to_json(fj_context *cx, fj_value value, unsigned indent);

/* ---- Reading values ------------------------------------------------------------------------- */

typedef enum {
    FJ_TYPE_EXCEPTION,
    FJ_TYPE_UNDEFINED,
    FJ_TYPE_NULL,
    FJ_TYPE_BOOLEAN,
    FJ_TYPE_NUMBER,
    FJ_TYPE_BIGINT,
    FJ_TYPE_STRING,
    FJ_TYPE_SYMBOL,
    FJ_TYPE_OBJECT,
    FJ_TYPE_FUNCTION
} fj_type;

fj_type fj_type_of(fj_value value);

/* Each is false for a proxy. */
bool fj_is_array(fj_value value);
bool fj_is_error(fj_value value);
bool fj_is_promise(fj_value value);

/* Boolean(value); false for an exception. */
bool fj_to_bool(fj_value value);

/* Each returns false if it throws, and then stores zero. The first two are `+value` and
 * `value | 0`. The other two take a BigInt or an integer, and throw unless it fits exactly. */
bool fj_to_double(fj_context *cx, fj_value value, double *result);
bool fj_to_int32(fj_context *cx, fj_value value, int32_t *result);
bool fj_to_int64(fj_context *cx, fj_value value, int64_t *result);
bool fj_to_uint64(fj_context *cx, fj_value value, uint64_t *result);

/* BigInt(value). BigInts of any size go in as strings, and come out through fj_to_utf8. */
fj_value fj_to_bigint(fj_context *cx, fj_value value);

/* String(value), terminated, or NULL if that throws. `size` may be NULL. A lone surrogate becomes
 * U+FFFD. The collector owns the text. */
const char *fj_to_utf8(fj_context *cx, fj_value value, size_t *size);

/* `a === b` and `value instanceof constructor`: a boolean, or an exception. */
fj_value fj_equal(fj_context *cx, fj_value a, fj_value b);
fj_value fj_instance_of(fj_context *cx, fj_value value, fj_value constructor);

/* ---- Properties ----------------------------------------------------------------------------- */

/* These act as strict code does, and so may run getters, setters and traps. Those that set or
 * define something return `object`. A key is any value, as in `object[key]`. */
fj_value fj_get(fj_context *cx, fj_value object, const char *name);
fj_value fj_get_index(fj_context *cx, fj_value object, size_t index);
fj_value fj_get_key(fj_context *cx, fj_value object, fj_value key);
fj_value fj_set(fj_context *cx, fj_value object, const char *name, fj_value value);
fj_value fj_set_index(fj_context *cx, fj_value object, size_t index, fj_value value);
fj_value fj_set_key(fj_context *cx, fj_value object, fj_value key, fj_value value);

/* `name in object` and `delete object[name]`: a boolean, or an exception. */
fj_value fj_has(fj_context *cx, fj_value object, const char *name);
fj_value fj_delete(fj_context *cx, fj_value object, const char *name);

/* Object.keys(object). */
fj_value fj_keys(fj_context *cx, fj_value object);
/* The `length` of an array, or of anything like one. Returns false if it throws, and stores 0. */
bool fj_length(fj_context *cx, fj_value object, size_t *length);

enum { FJ_WRITABLE = 1, FJ_ENUMERABLE = 2, FJ_CONFIGURABLE = 4 };

/* Object.defineProperty, with a sum of the flags above. A getter or setter may be undefined. */
fj_value fj_define(fj_context *cx, fj_value object, const char *name, fj_value value,
                   unsigned flags);
fj_value fj_define_accessor(fj_context *cx, fj_value object, const char *name, fj_value getter,
                            fj_value setter, unsigned flags);

fj_value fj_get_prototype(fj_context *cx, fj_value object);
fj_value fj_set_prototype(fj_context *cx, fj_value object, fj_value prototype);

/* ---- Calls ---------------------------------------------------------------------------------- */

/* function.call(self, ...argv), object[name](...argv) and new constructor(...argv). */
fj_value fj_call(fj_context *cx, fj_value function, fj_value self, size_t argc,
                 const fj_value *argv);
fj_value fj_invoke(fj_context *cx, fj_value object, const char *name, size_t argc,
                   const fj_value *argv);
fj_value fj_construct(fj_context *cx, fj_value constructor, size_t argc, const fj_value *argv);

/* A function written in C. It returns a value, or an exception to throw, and must not leave by
 * longjmp or a C++ exception. `cx` is the context that it was made in. */
typedef fj_value (*fj_native)(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                              void *data);

/* argv[index], or undefined if the caller passed fewer. */
static inline fj_value fj_arg(size_t argc, const fj_value *argv, size_t index) {
    return index < argc ? argv[index] : fj_undefined();
}

fj_value fj_function(fj_context *cx, const char *name, fj_native native, void *data);

/* A function whose data is the state of `instance` (see below), which it keeps alive. So its data
 * can hold values, and is finalized. */
fj_value fj_closure(fj_context *cx, const char *name, fj_native native, fj_value instance);

/* ---- Classes -------------------------------------------------------------------------------- */

/* An instance carries some bytes of the host's, its state. They start as zeroes, are aligned for
 * any type, and never move. A pointer to them in a local variable keeps the instance alive. */

/* A method, or else an accessor, on the prototype. Each function gets the state of `self` as its
 * data, and is never called on anything but an instance. */
typedef struct {
    const char *name;
    fj_native method, get, set;
} fj_member;

typedef struct fj_tracer fj_tracer;

/* A class is known by its address, and must outlive the runtime. Only `name` is required. */
typedef struct {
    const char *name;
    size_t state_size;
    /* Fills in a new instance, `self`. Its result is ignored, unless it is an exception. Without
     * it, `new` throws. */
    fj_native construct;
    const fj_member *members; /* ends with one whose name is NULL */
    /* Calls fj_trace, and no other function here, for each value in the state. */
    void (*trace)(fj_tracer *tracer, void *state);
    /* Runs once, even if `construct` failed. It must not use the values in the state, and may call
     * only fj_root_free and fj_refund_memory. */
    void (*finalize)(fj_runtime *runtime, void *state);
} fj_class;

/* Ignores zero, so a state can be traced before it is filled in. */
void fj_trace(fj_tracer *tracer, fj_value value);

/* The class's constructor in this context, which is made on first use. Scripts can extend it. */
fj_value fj_constructor(fj_context *cx, const fj_class *type);
/* A new instance, made without calling `construct`. */
fj_value fj_instance(fj_context *cx, const fj_class *type);
bool fj_is_instance(fj_value value, const fj_class *type);
/* An instance's state. For any other value, throws a TypeError and returns NULL. */
void *fj_state(fj_context *cx, fj_value value, const fj_class *type);

/* ---- Roots ---------------------------------------------------------------------------------- */

/* Keeps a value alive that the host stores anywhere but the stack or a traced state. */
typedef struct fj_root fj_root;

/* NULL if it fails. A root belongs to the runtime, and may outlive `cx`. */
fj_root *fj_root_new(fj_context *cx, fj_value value);
/* Given NULL, passes that failure on: it returns an exception. */
fj_value fj_root_value(const fj_root *root);
/* Accepts NULL. */
void fj_root_free(fj_root *root);

/* Keeps a value alive up to this call. C compilers drop a variable after its last use, so call it
 * after using memory that the value owns, if other functions here were called in between. */
void fj_keep_alive(fj_value value);

/* ---- Binary data ---------------------------------------------------------------------------- */

/* An ArrayBuffer with a copy of the bytes, or with zeroes if `bytes` is NULL. */
fj_value fj_buffer(fj_context *cx, const void *bytes, size_t size);

/* An ArrayBuffer over the host's memory, with no copy. It must be aligned to 8 bytes. `release`,
 * which may be NULL, is called once when the engine has done with the memory, even if this fails.
 * It may call what a finalizer may. */
fj_value fj_wrap_buffer(fj_context *cx, void *bytes, size_t size, void (*release)(void *data),
                        void *data);

/* Takes an ArrayBuffer's memory away and releases it. Its views become empty. */
fj_value fj_detach_buffer(fj_context *cx, fj_value buffer);

typedef enum {
    FJ_NOT_TYPED,
    FJ_INT8,
    FJ_UINT8,
    FJ_UINT8_CLAMPED,
    FJ_INT16,
    FJ_UINT16,
    FJ_INT32,
    FJ_UINT32,
    FJ_FLOAT32,
    FJ_FLOAT64,
    FJ_FLOAT16,
    FJ_BIGINT64,
    FJ_BIGUINT64
} fj_element;

/* A view of `count` elements of a buffer. The offset is a multiple of their size. */
fj_value fj_typed_array(fj_context *cx, fj_element element, fj_value buffer, size_t byte_offset,
                        size_t count);
fj_element fj_element_of(fj_value value);

/* The bytes of a buffer, a typed array or a DataView; for any other value, throws a TypeError and
 * returns NULL. They are valid while the value is alive, until JavaScript next runs. */
void *fj_bytes(fj_context *cx, fj_value value, size_t *size);

/* ---- Promises and jobs ---------------------------------------------------------------------- */

/* A pending promise, for the host to settle. Only the first attempt to settle it has an effect. */
fj_value fj_promise(fj_context *cx);
fj_value fj_resolve(fj_context *cx, fj_value promise, fj_value value);
fj_value fj_reject(fj_context *cx, fj_value promise, fj_value reason);

/* Promise.resolve(value).then(on_fulfilled, on_rejected), whatever scripts have done to `then`. */
fj_value fj_then(fj_context *cx, fj_value value, fj_value on_fulfilled, fj_value on_rejected);

typedef enum { FJ_PENDING, FJ_FULFILLED, FJ_REJECTED } fj_promise_state;

/* Gives a promise's value or reason, or undefined while it is pending. Any other value counts as
 * fulfilled with itself, and an exception as rejected with what fj_catch takes. */
fj_promise_state fj_promise_result(fj_context *cx, fj_value promise, fj_value *result);

/* queueMicrotask(function). */
fj_value fj_enqueue_job(fj_context *cx, fj_value function);

/* Runs the runtime's jobs until none is left. If one fails, the rest stay queued. Call it after
 * running code or settling a promise, and never from a native function. */
fj_value fj_run_jobs(fj_context *cx);

/* Drops the queued jobs, so that what an interrupted script left behind never runs. */
void fj_discard_jobs(fj_runtime *runtime);

/* Whether an Atomics.waitAsync is in progress. If so, call fj_run_jobs again soon. */
bool fj_is_waiting(fj_context *cx);

/* When its queue is empty, fj_run_jobs calls the hook once for each promise that was rejected and
 * still has no handler. If the hook throws, fj_run_jobs fails. */
typedef fj_value (*fj_rejection_hook)(fj_context *cx, fj_value promise, fj_value reason,
                                      void *data);
void fj_set_rejection_hook(fj_runtime *runtime, fj_rejection_hook hook, void *data);

/* ---- Limits --------------------------------------------------------------------------------- */

/* A runtime works again after reaching any of these. */

/* Bounds all that the runtime holds: objects, buffers, source, bytecode, the compilers' memory and
 * machine code. Reaching it is FJ_OUT_OF_MEMORY. 0, the default, is no limit. Under a limit,
 * code is compiled on the caller's thread. */
void fj_set_memory_limit(fj_runtime *runtime, size_t bytes);
/* What counts against that limit now, garbage included. */
size_t fj_memory_used(fj_runtime *runtime);
void fj_collect_garbage(fj_runtime *runtime);

/* Counts memory that the host holds for a script, so that it hastens collection and meets the
 * limit. Charging returns false if it fails, and then counts nothing. Refund what was charged. */
bool fj_charge_memory(fj_context *cx, size_t bytes);
void fj_refund_memory(fj_runtime *runtime, size_t bytes);

/* Bounds the C stack that a call may use. Reaching it throws a RangeError. The end of the calling
 * thread's stack is always a bound; 0, the default, allows up to 8 MiB of it. A change takes effect
 * at the next call that is not made from a native function. */
void fj_set_stack_limit(fj_runtime *runtime, size_t bytes);

/* Ends the code that is running with FJ_INTERRUPTED or, if none is, the next that runs. Any thread
 * may call this, and so may a signal handler, until fj_runtime_free begins. */
void fj_interrupt(fj_runtime *runtime);
/* Withdraws a request that has not taken effect. */
void fj_cancel_interrupt(fj_runtime *runtime);
/* For a native function that takes long: an exception if it should stop, and else undefined. */
fj_value fj_check_interrupt(fj_context *cx);

/* BigInts stop at 2**20 bits unless this raises the limit, which goes up to 2**30. One operation
 * on BigInts cannot be interrupted, and at that size it may take minutes. */
void fj_set_bigint_limit(fj_runtime *runtime, uint32_t bits);

/* ---- Control -------------------------------------------------------------------------------- */

/* Both are allowed by default. Where they are not, `eval` and the Function constructors throw an
 * EvalError, and Atomics.wait a TypeError. */
void fj_allow_eval(fj_context *cx, bool allowed);
void fj_allow_blocking(fj_runtime *runtime, bool allowed);

/* What Date takes for the time, in milliseconds since 1970 began in UTC, and for how many
 * milliseconds the local zone is ahead of UTC at such a time. NULL restores the system's. A hook
 * must not call the functions here. */
void fj_set_clock(fj_runtime *runtime, int64_t (*now)(void *data), void *data);
void fj_set_time_zone(fj_runtime *runtime, int32_t (*offset)(int64_t time, void *data), void *data);

/* Makes Math.random repeatable. By default each context is seeded by the system. */
void fj_set_random_seed(fj_context *cx, uint64_t seed);

/* For a host on fibers or coroutines, whose stacks the system does not know. Such a host must:
 * - name the fiber's stack here before calling from it, and pass NULL to go back to a thread's;
 * - let a call return before it uses the runtime from another stack (a native function may
 *   suspend its fiber, but the runtime waits for it);
 * - keep an fj_root for each value on any other stack, since only the one in use is scanned.
 * `base` is the stack's lowest address. */
void fj_set_stack(fj_runtime *runtime, void *base, size_t size);

#ifdef __cplusplus
}
#endif

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#undef FJ_PRINTF

#endif
