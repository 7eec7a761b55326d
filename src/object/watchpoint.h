// watchpoint.h: a fact that holds until it is fired, and tells those who relied on it.
#pragma once

#include "object/storage.h"

enum { WATCHPOINT_FIRED = 1 };

struct Watchpoint {
    Cell cell;
    Bytes *dependents; // weak: compiled Code, and other watchpoints, which fire in turn
    uint32_t dependent_count;
};

Watchpoint *watchpoint_new(Context *cx);
static inline bool watchpoint_holds(const Watchpoint *w) {
    return !(w->cell.flags & WATCHPOINT_FIRED);
}
void watchpoint_add_dependent(Context *cx, Watchpoint *w, Cell *dependent);
void watchpoint_fire(Context *cx, Watchpoint *w); // accepts NULL

static inline bool invariant_holds(const Context *cx, Invariant id) {
    return watchpoint_holds(cx->invariants[id]);
}

// What is known of the values in a field or a binding. It only ever widens, and fires
// `watchpoint` when it does, or when the field is deleted or reconfigured.
typedef struct {
    Watchpoint *watchpoint; // made by the first to rely on the hint; reset once fired
    uint8_t seen;           // widened so that it is int32, number, string, object or any
    bool overwritten;       // some holder's first value has been replaced
} Hint;

// Call before storing `value`.
void hint_record(Context *cx, Hint *hint, Value value, bool overwrites);
void hint_forget_constancy(Context *cx, Hint *hint);
void hint_retire(Context *cx, Hint *hint);                    // it promises nothing any more
Watchpoint *hint_watch(Context *cx, Cell *owner, Hint *hint); // `owner` is the cell that holds it

// Whether an overwrite with `value` can skip `hint_record`.
static inline bool hint_admits(const Hint *hint, Value value) {
    return hint->overwritten && (hint->seen == SEEN_ANY || hint->seen & value_seen(value));
}

// Flags.
enum {
    BINDING_READ_ONLY = 1,
    // A global `var` that holds the undefined it was declared with. Its first assignment starts
    // the hint afresh (and fires it), so a variable set once counts as a constant.
    BINDING_UNSET = 2,
};

// A global or module variable. Holds the hole before its initialization, and for good once it is
// deleted, reconfigured or shadowed, which sends every cache that holds it to the slow path.
typedef struct Binding {
    Cell cell;
    Value value;
    Hint hint;
} Binding;

Binding *binding_new(Context *cx, Value value, uint8_t flags);
void binding_store(Context *cx, Binding *binding, Value value);
void binding_retire(Context *cx, Binding *binding); // leaves the hole in it
