// runtime.c: runtimes and contexts: where the layers are tied together, and taken apart.
#include <stdlib.h>

#include "api/cell_kinds.h"
#include "api/diagnostics.h"
#include "api/host.h"
#include "api/test262.h"
#include "base/os.h"
#include "builtins/builtin.h"
#include "builtins/jobs.h"
#include "builtins/private_names.h"
#include "builtins/regexp.h"
#include "interp/frame.h"
#include "interp/instructions.h"
#include "jit/jit.h"
#include "jit/pipeline.h"

typedef struct {
    Runtime runtime;
    Host host;
} HostedRuntime;

#define SPELL(major, minor, patch) #major "." #minor "." #patch
#define SPELL_VERSION(major, minor, patch) SPELL(major, minor, patch)

const char *fj_version(void) {
    return SPELL_VERSION(FJ_VERSION_MAJOR, FJ_VERSION_MINOR, FJ_VERSION_PATCH);
}

// Runtimes ---------------------------------------------------------------------------------------

static const Upcalls upcalls = {
    .create_intrinsic = builtin_create_intrinsic,
    .materialize_closure = closure_materialize,
    .capture_stack = stack_capture,
    .format_stack = stack_format,
    .get_named = megamorphic_get,
    .private_name = builtin_private_name,
    .new_regexp = regexp_pattern_for_literal,
    .copy_regexp = regexp_new,
    .trace_roots = host_trace_roots,
};

static Value create_layers(Runtime *runtime) {
    object_layer_init(runtime);
#if FANJET_JIT
    if (runtime->options.jit != JIT_OFF)
        jit_attach(runtime);
#endif
    return VALUE_UNDEFINED;
}

fj_runtime *diagnostics_runtime_new(const Options *options) {
    // Among the mappings, compiled code can reach most cells and large buffers from its address.
    HostedRuntime *hosted = os_map(align_up(sizeof *hosted, os_page_size()), os_page_size());
    if (!hosted)
        return NULL;
    Runtime *runtime = &hosted->runtime;
    runtime->host = &hosted->host;
    runtime->host->roots.previous = runtime->host->roots.next = &runtime->host->roots;
    runtime->memory.poll = host_poll;
    runtime->memory.exhausted = host_unwind;
    runtime->options = *options;
    runtime->upcalls = upcalls;
    fj_set_bigint_limit((fj_runtime *)runtime, 0);
    if (!runtime_create_heap(runtime) || is_exception(GUARD(runtime, create_layers(runtime)))) {
        fj_runtime_free((fj_runtime *)runtime);
        return NULL;
    }
    return (fj_runtime *)runtime;
}

const char *diagnostics_optional_pass(uint32_t index) {
#if FANJET_JIT
    return pipeline_optional_pass(index);
#else
    return NULL;
#endif
}

fj_runtime *fj_runtime_new_with(unsigned flags) {
    if (flags & ~(unsigned)(FJ_NO_JIT | FJ_NO_THREADS))
        return NULL;
    return diagnostics_runtime_new(&(Options){.jit = flags & FJ_NO_JIT ? JIT_OFF : JIT_DEFAULT,
                                              .jit_sync = flags & FJ_NO_THREADS});
}

fj_runtime *fj_runtime_new(void) { return fj_runtime_new_with(0); }

void fj_runtime_free(fj_runtime *public_runtime) {
    Runtime *runtime = runtime_of(public_runtime);
    if (!runtime)
        return;
#if FANJET_JIT
    if (runtime->jit)
        jit_stop(runtime);
#endif
    heap_destroy(&runtime->heap);
#if FANJET_JIT
    if (runtime->jit)
        jit_detach(runtime);
#endif
    host_free_roots(runtime);
    regexp_matcher_free(runtime->matcher);
    jobs_destroy(runtime);
    object_layer_free(runtime);
    agents_leave(runtime->host->agent);
    ASSERT(!runtime->memory.arenas);
    os_unmap(runtime, align_up(sizeof(HostedRuntime), os_page_size()));
}

void fj_allow_blocking(fj_runtime *runtime, bool allowed) {
    runtime_of(runtime)->options.cannot_block = !allowed;
}

void fj_set_clock(fj_runtime *runtime, int64_t (*now)(void *data), void *data) {
    runtime_of(runtime)->clock.now = now;
    runtime_of(runtime)->clock.now_data = data;
}

void fj_set_time_zone(fj_runtime *runtime, int32_t (*offset)(int64_t time, void *data),
                      void *data) {
    runtime_of(runtime)->clock.offset = offset;
    runtime_of(runtime)->clock.offset_data = data;
}

// Contexts ---------------------------------------------------------------------------------------

// A bijection that spreads each bit over the word, so that seeds 1 and 2 start far apart.
// Source: Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", OOPSLA 2014.
static uint64_t mix(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void fj_set_random_seed(fj_context *cx, uint64_t seed) {
    context_of(cx)->random_state[0] = mix(seed);
    context_of(cx)->random_state[1] = mix(mix(seed)) | 1;
}

Context *host_new_context(Runtime *runtime) {
    Context *cx = context_new(runtime);
    fj_set_random_seed((fj_context *)cx, os_random_seed());
    builtin_create_global(cx);
    return cx;
}

static Value add_context(Runtime *runtime) {
    Value *reasons = runtime->host->reasons;
    if (runtime->host->has_run_out) // the context that filled the tables may have been given up
        heap_collect(&runtime->heap, COLLECT_FULL);
    runtime->host->has_run_out = false;
    Context *cx = host_new_context(runtime);
    if (!reasons[FJ_OUT_OF_MEMORY]) {
        reasons[FJ_INTERRUPTED] = key_from_ascii(cx, "interrupted");
        reasons[FJ_OUT_OF_MEMORY] = key_from_ascii(cx, "out of memory");
    }
    cx->host_root = host_add_root(runtime, from_cell(cx));
    return from_cell(cx);
}

fj_context *fj_context_new(fj_runtime *runtime) {
    if (!runtime)
        return NULL;
    Value cx = GUARD(runtime_of(runtime), add_context(runtime_of(runtime)));
    return is_exception(cx) ? NULL : (fj_context *)as_cell(cx);
}

void fj_context_free(fj_context *public_cx) {
    Context *cx = context_of(public_cx);
    if (!cx)
        return;
    fj_root_free(cx->host_root);
    cx->host_root = NULL;
    cx->host_data = NULL;
}

fj_runtime *fj_context_runtime(fj_context *cx) { return (fj_runtime *)context_of(cx)->runtime; }
fj_value fj_global(fj_context *cx) { return from_cell(context_of(cx)->global); }
void fj_set_context_data(fj_context *cx, void *data) { context_of(cx)->host_data = data; }
void *fj_context_data(fj_context *cx) { return context_of(cx)->host_data; }
void fj_allow_eval(fj_context *cx, bool allowed) { context_of(cx)->forbids_eval = !allowed; }
