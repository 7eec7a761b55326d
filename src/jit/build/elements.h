// elements.h: what loads and stores of elements have in common.
#pragma once

#include "jit/build/builder.h"
#include "object/elements.h"
#include "object/typed_array.h"

// Consecutive kinds that are reached by the same instructions.
typedef struct {
    ElementsKind first, last;
} KindGroup;

static inline bool group_is_packed(KindGroup group) {
    return group.first == group.last && elements_are_packed(group.first);
}

enum { MOST_KIND_GROUPS = 4 };

typedef struct {
    KindGroup items[MOST_KIND_GROUPS];
    uint32_t count;
    bool is_partial; // some kind is in none of them
} KindGroups;

KindGroups group_kinds(uint32_t kinds);

// An access by an int32 index, with `miss` to leave by if its feedback is irregular.
typedef struct {
    Ref base, index;
    const PropertyCache *cache;
    Join *miss;
} ElementAccess;

// Whether the fast path must be able to fall back on the general call.
bool needs_fallback(Builder *b, const PropertyCache *cache, const KindGroups *groups);
Ref require_index(Builder *b, Join *miss, Ref key);
// Goes on where the kind is in the group, and returns the path where it is not, unless `is_last`.
Path enter_group(Builder *b, Join *miss, Ref base, KindGroup group, bool is_last);

Ref load_elements_kind(Builder *b, Ref cell);
// For a more general kind with the same storage: no effect that a program can see.
void set_kind_unseen(Builder *b, Ref array, Ref kind);
Ref load_length(Builder *b, Ref base, ElementsKind kind);
void store_length(Builder *b, Ref array, Ref length);
Ref load_capacity(Builder *b, Ref array);
void keep_view_alive(Builder *b, Ref view); // after the last use of its data
Ref load_data(Builder *b, Ref base, ElementsKind kind);
Access element_access(ElementsKind kind);
Ref is_double_hole(Builder *b, Ref element);

// A plain array inherits no elements, so its holes read as undefined and can be filled.
bool can_require_plain_array(Builder *b);
void require_plain_array(Builder *b, Join *miss, Ref array);
