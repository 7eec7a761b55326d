// routine.h: a Bytecode as it runs in one context, and the closures that share it.
#pragma once

#include "bytecode/bytecode.h"
#include "interp/feedback.h"
#include "object/function.h"

// KIND_SCOPE: `cell.count` captured variables.
typedef struct Scope {
    Cell cell;
    Value parent; // a Scope or undefined
    Value slots[];
} Scope;

static ALWAYS_INLINE Scope *scope_new(Context *cx, Value parent, uint32_t count) {
    Scope *scope = heap_allocate(heap_of(cx), KIND_SCOPE, sizeof(Scope) + count * sizeof(Value));
    scope->cell.count = count;
    scope->parent = parent;
    return scope;
}

typedef struct Routine Routine;

struct Routine {
    EntryCell entries; // `interp_entry` and `direct_fallback`, until it is compiled
    Context *context;

    // What the interpreter reads all the time lies together. It is zero until `routine_prepare`.
    const CodeUnit *instructions; // these three are the bytecode's
    const Value *constants;
    uint32_t parameter_count;
    uint32_t frame_size; // with padding
    uint32_t call_count; // saturates
    // Calls and loop iterations spend these; at zero the interpreter asks its Tier, which refills
    // them.
    int32_t call_budget, loop_budget;
    uint8_t closure_flags; // the header flags of a new closure; set from the start
    uintptr_t site_bias;   // `sites`, less the address of the code in units
    PropertyCache *property_caches;
    CallSite *call_sites;
    GlobalCache *global_caches;

    Bytecode *bytecode;
    Shape *closure_shape;

    // The first closure, for as long as it is the only one; then undefined. It is weak, and null
    // once it has died. Compiled code that takes its scope for a constant depends on the
    // watchpoint, which is made on demand.
    Value only_closure;
    Watchpoint *only_closure_watchpoint;

    // Zero until `routine_prepare` too. All the feedback lies in `storage`.
    Bytes *storage;
    uint8_t *sites;
    LiteralSite *literal_sites;
    Routine **children;  // each made by `routine_child`
    uint8_t *saved_seen; // what Resume has restored to each register of the SuspensionPlan

    // The Tier's own.
    Cell *code, *osr_code;
    Bytes *osr_seen;
    uint32_t calls_at_hot_loop; // `call_count` when the loop budget last ran out
    int32_t uninlined_budget;   // the calls that frugal code makes before it asks for full code
    uint16_t compilations;
    uint8_t osr_patience; // hot headers to pass by, in the hope of one that has code
    bool awaits_code, awaits_osr_code;
    bool has_frugal_code, inlines_in_full;
};

typedef struct Closure {
    Object object;
    Routine *routine; // as Function's `entries`
    Value scope;
} Closure;

static inline Closure *as_closure(Value v) { return (Closure *)as_cell(v); }

// The Routine of every function that a site has called, or NULL.
static inline Routine *call_site_routine(const CallSite *site) {
    if (site->state == CALLED_ROUTINE)
        return (Routine *)as_cell(site->target);
    return site->state == CALLED_FUNCTION && is_kind(site->target, KIND_CLOSURE)
               ? as_closure(site->target)->routine
               : NULL;
}

Routine *routine_new(Context *cx, Bytecode *bytecode);
// Compiles the bytecode if need be, and makes room for feedback.
Value routine_prepare(Context *cx, Routine *routine);
Routine *routine_child(Context *cx, Routine *routine, uint32_t index);
Value closure_new(Context *cx, Routine *routine, Value scope);

// Closures are lazy: this is `Upcalls.materialize_closure`.
void closure_materialize(Object *closure, Object *to);

// The state of a generator, an async generator or an async function; the last two have more after
// it. Every member is a Value or a cell.
typedef struct Generator {
    Object object;
    Value closure;
    Value point; // an int32: where Suspend left it. Resume sets it to 0, which means running.
    Value sent;
    Value mode;    // a ResumeMode; or while it waits in a `yield*`, perhaps the inner Generator
    Values *saved; // room for the function's `most_saved`; stores take this cell's own barrier
} Generator;
