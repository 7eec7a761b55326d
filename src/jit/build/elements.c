// elements.c: telling kinds of elements apart, and finding their storage.
#include "jit/build/elements.h"

#include "object/array_buffer.h"

static uint32_t kinds_between(ElementsKind first, ElementsKind last) {
    return (2U << last) - (1U << first);
}

static void add_group(KindGroups *groups, uint32_t *kinds, ElementsKind first, ElementsKind last) {
    uint32_t members = *kinds & kinds_between(first, last);
    if (!members || groups->count == MOST_KIND_GROUPS)
        return;
    groups->items[groups->count++] =
        (KindGroup){__builtin_ctz(members), 31 - __builtin_clz(members)};
    *kinds &= ~members;
}

KindGroups group_kinds(uint32_t kinds) {
    KindGroups groups = {0};
    add_group(&groups, &kinds, ELEMENTS_INT32, ELEMENTS_ARGUMENTS);
    add_group(&groups, &kinds, ELEMENTS_DOUBLE, ELEMENTS_DOUBLE_HOLEY);
    for (ElementsKind kind = ELEMENTS_OBJECT; kind <= ELEMENTS_FLOAT64; kind++)
        if (kind == ELEMENTS_OBJECT || elements_are_typed(kind))
            add_group(&groups, &kinds, kind, kind);
    groups.is_partial = kinds != 0;
    return groups;
}

bool needs_fallback(Builder *b, const PropertyCache *cache, const KindGroups *groups) {
    if (groups->is_partial || cache->keyed & (KEYED_OTHER | KEYED_NAME) ||
        !may_assume(b, EXIT_NOT_INT32) || !may_speculate(b))
        return true;
    if (!(cache->keyed & (KEYED_HOLE | KEYED_OUT_OF_BOUNDS)))
        return false;
    uint32_t arrays = kinds_between(ELEMENTS_INT32, ELEMENTS_FROZEN) |
                      kinds_between(ELEMENTS_DOUBLE, ELEMENTS_DOUBLE_HOLEY);
    return cache->keyed & KEYED_STRING || cache->element_kinds & ~arrays ||
           !can_require_plain_array(b);
}

Ref require_index(Builder *b, Join *miss, Ref key) {
    if (!miss || graph_is(b->g, key, TYPE_INT32))
        return checked_int32(b, key);
    if (graph_rep(b->g, key) != REP_TAGGED && graph_is(b->g, key, TYPE_NUMBER)) {
        Ref index = graph_truncate(b->g, key);
        require(b, miss, pure(b, IR_F64Equal, index, key), EXIT_NOT_INT32);
        return index;
    }
    require(b, miss, unary(b, IR_IsInt32, key), EXIT_NOT_INT32);
    return unary(b, IR_WordToI32, key);
}

Ref load_elements_kind(Builder *b, Ref cell) {
    return load(b, cell, FIELD(Cell, elements, UINT8, ELEMENTS_KIND), TYPE_UINT31);
}

void set_kind_unseen(Builder *b, Ref array, Ref kind) {
    store_unseen(b, array, FIELD(Cell, elements, UINT8, ELEMENTS_KIND), kind);
}

Path enter_group(Builder *b, Join *miss, Ref base, KindGroup group, bool is_last) {
    bool is_typed = elements_are_typed(group.first);
    Value known = known_cell(b, base);
    Ref kind;
    if (known && elements_are_typed(as_cell(known)->elements))
        kind = int32(b, as_cell(known)->elements);
    else if (is_typed && is_last && !miss) // a typed array never changes its kind
        kind = load(b, base, FIXED_FIELD(Cell, elements, UINT8, ELEMENTS_KIND), TYPE_UINT31);
    else
        kind = load_elements_kind(b, base);
    Ref matches = in_range(b, kind, group.first, group.last);
    if (!is_last)
        return branch(b, matches, HINT_NONE);
    require(b, miss, matches, EXIT_WRONG_ELEMENTS);
    return nowhere(b);
}

// The view that a node is known to be, if the code may rely on its data and length; or NULL.
static const TypedArray *fixed_view(Builder *b, Ref ref) {
    Value view = known_cell(b, ref);
    if (!view || !(is_kind(view, KIND_TYPED_ARRAY) || is_kind(view, KIND_DATA_VIEW)))
        return NULL;
    Watchpoint *unmoved = array_buffer_watch_view(b->cx, as_typed_array(view));
    if (!unmoved)
        return NULL;
    rely_on(b, unmoved);
    return as_typed_array(view);
}

void keep_view_alive(Builder *b, Ref view) {
    if (!known_cell(b, view))
        EMIT(b, IR_KeepAlive, 0, NO_NODE, view);
}

Ref load_length(Builder *b, Ref base, ElementsKind kind) {
    if (elements_are_typed(kind)) {
        const TypedArray *view = fixed_view(b, base);
        return view ? int32(b, (int32_t)view->length)
                    : load(b, base, FIELD(TypedArray, length, INT32, VIEW), TYPE_UINT31);
    }
    if (kind == ELEMENTS_OBJECT)
        return load(b, load_slots(b, base), FIELD(Slots, elements.length, INT32, LENGTH),
                    TYPE_INT32);
    return load(b, base, FIELD(Array, elements.length, INT32, LENGTH), TYPE_INT32);
}

void store_length(Builder *b, Ref array, Ref length) {
    store(b, NO_NODE, array, NO_NODE, FIELD(Array, elements.length, INT32, LENGTH), length);
}

Ref load_capacity(Builder *b, Ref array) {
    return load(b, array, FIELD(Array, elements.capacity, INT32, CAPACITY), TYPE_UINT31);
}

Ref load_data(Builder *b, Ref base, ElementsKind kind) {
    if (elements_are_typed(kind)) {
        const TypedArray *view = fixed_view(b, base);
        return view ? address(b, view->data)
                    : load(b, base, FIELD(TypedArray, data, WORD, VIEW), TYPE_INTERNAL);
    }
    if (kind == ELEMENTS_OBJECT)
        return load(b, load_slots(b, base), FIELD(Slots, elements.data, WORD, DATA), TYPE_INTERNAL);
    return load(b, base, FIELD(Array, elements.data, WORD, DATA), TYPE_INTERNAL);
}

Access element_access(ElementsKind kind) {
    static const MemoryType typed[] = {MEMORY_INT8,  MEMORY_UINT8,   MEMORY_UINT8,
                                       MEMORY_INT16, MEMORY_UINT16,  MEMORY_INT32,
                                       MEMORY_INT32, MEMORY_FLOAT32, MEMORY_FLOAT64};
    if (elements_are_typed(kind))
        return (Access){0, typed[kind - ELEMENTS_INT8], .alias = ALIAS_TYPED_ELEMENT};
    return elements_are_double(kind) ? (Access){0, MEMORY_FLOAT64, .alias = ALIAS_DOUBLE_ELEMENT}
                                     : (Access){0, MEMORY_TAGGED, .alias = ALIAS_ELEMENT};
}

Ref is_double_hole(Builder *b, Ref element) {
    return pure(b, IR_WordEqual, unary(b, IR_F64Bits, element), graph_word(b->g, DOUBLE_HOLE_BITS));
}

bool can_require_plain_array(Builder *b) {
    return invariant_holds(b->cx, INVARIANT_NO_INHERITED_ELEMENTS) &&
           may_assume(b, EXIT_WRONG_SHAPE);
}

void require_plain_array(Builder *b, Join *miss, Ref array) {
    if (invariant_holds(b->cx, INVARIANT_NO_INHERITED_ELEMENTS)) {
        rely_on(b, b->cx->invariants[INVARIANT_NO_INHERITED_ELEMENTS]);
        require_shape(b, miss, array, context_shape(b->cx, SHAPE_ARRAY)->id);
    } else {
        require(b, miss, graph_bit(b->g, false), EXIT_WRONG_SHAPE);
    }
}
