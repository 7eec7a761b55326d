// element_store.c: writing an element, with the change of kind or the growth that it may need.
//
// Making an array more general, or roomier, is no effect that a program can see, so a guard may
// still follow it.
#include "jit/build/elements.h"

#define KINDS(first) (3U << (first)) // a packed kind and its holey one

static Ref require_int32(Builder *b, Join *miss, Ref value) {
    if (!miss || graph_is(b->g, value, TYPE_INT32))
        return checked_int32(b, value);
    require(b, miss, unary(b, IR_IsInt32, value), EXIT_NOT_INT32);
    return unary(b, IR_WordToI32, value);
}

static Ref require_number(Builder *b, Join *miss, Ref value) {
    if (!miss || graph_is(b->g, value, TYPE_NUMBER))
        return checked_number(b, value);
    require(b, miss, unary(b, IR_IsNumber, value), EXIT_NOT_NUMBER);
    return unary(b, IR_UnboxNumber, value);
}

static Ref clamp_to_byte(Builder *b, Join *miss, Ref value, Seen stored) {
    Graph *g = b->g;
    if (stored == SEEN_INT32 && graph_rep(g, value) != REP_FLOAT64) {
        Ref n = require_int32(b, miss, value);
        Ref bound =
            graph_select(g, pure(b, IR_I32Less, n, int32(b, 0)), int32(b, 0), int32(b, 255));
        return graph_select(g, pure(b, IR_U32LessEqual, n, int32(b, 255)), n, bound);
    }
    // Adding and taking away 2**52 rounds ties to even. NaN gets through, and truncates to 0.
    Ref x =
        pure(b, IR_F64Min, pure(b, IR_F64Max, require_number(b, miss, value), graph_float64(g, 0)),
             graph_float64(g, 255));
    return unary(b, IR_F64Truncate,
                 pure(b, IR_F64Sub, pure(b, IR_F64Add, x, graph_float64(g, 0x1p52)),
                      graph_float64(g, 0x1p52)));
}

static void store_typed(Builder *b, const ElementAccess *access, ElementsKind kind, Ref value) {
    Access item = element_access(kind);
    if (kind == ELEMENTS_UINT8_CLAMPED)
        value = clamp_to_byte(b, access->miss, value, access->cache->stored);
    else if (memory_type_representation(item.type) == REP_FLOAT64)
        value = require_number(b, access->miss, value);
    else
        value = access->miss ? graph_truncate(b->g, graph_is(b->g, value, TYPE_NUMBER)
                                                        ? value
                                                        : require_number(b, access->miss, value))
                             : checked_truncate(b, value);
    require(b, access->miss, pure(b, IR_U32Less, access->index, load_length(b, access->base, kind)),
            EXIT_OUT_OF_BOUNDS);
    store(b, NO_NODE, load_data(b, access->base, kind), access->index, item, value);
    keep_view_alive(b, access->base);
}

static void append_room(Builder *b, const ElementAccess *access, Ref length) {
    Join roomy = {0};
    require(b, access->miss, pure(b, IR_I32Equal, access->index, length), EXIT_OUT_OF_BOUNDS);
    Ref longer = pure(b, IR_I32Add, length, int32(b, 1));
    leave_if(b, pure(b, IR_U32Less, length, load_capacity(b, access->base)), HINT_TRUE, &roomy,
             NO_NODE);
    Ref has_grown = CALL_LEAF(b, CALL_WRITES, REP_BIT, TYPE_BOOLEAN, array_reserve, "wvi",
                              address(b, b->cx), access->base, longer);
    require(b, access->miss, has_grown, EXIT_OUT_OF_BOUNDS);
    arrive(b, &roomy, NO_NODE);
    store_length(b, access->base, longer);
}

static void store_dense(Builder *b, const ElementAccess *access, KindGroup group, Ref value) {
    bool is_array = group.last < ELEMENTS_FROZEN || elements_are_double(group.first);
    bool adds = is_array && access->cache->keyed & (KEYED_HOLE | KEYED_OUT_OF_BOUNDS);
    Access item = element_access(group.first);
    if (adds)
        require_plain_array(b, access->miss, access->base);
    Ref length = load_length(b, access->base, group.first),
        is_inside = pure(b, IR_U32Less, access->index, length);
    if (adds && access->cache->keyed & KEYED_OUT_OF_BOUNDS) {
        Join ready = {0};
        leave_if(b, is_inside, HINT_NONE, &ready, NO_NODE);
        append_room(b, access, length);
        arrive(b, &ready, NO_NODE);
    } else {
        require(b, access->miss, is_inside, EXIT_OUT_OF_BOUNDS);
    }
    Ref data = load_data(b, access->base, group.first);
    if (!adds && !group_is_packed(group)) {
        bool is_double = item.type == MEMORY_FLOAT64;
        Ref old = load_indexed(b, data, access->index, item,
                               is_double ? TYPE_NUMBER : TYPE_VALUE | TYPE_HOLE);
        require(b, access->miss,
                graph_not(b->g, is_double ? is_double_hole(b, old) : is_value(b, old, VALUE_HOLE)),
                EXIT_HOLE);
    }
    store(b, access->base, data, access->index, item, value);
}

static void store_in_group(Builder *b, const ElementAccess *access, KindGroup group, Ref value) {
    if (elements_are_typed(group.first))
        store_typed(b, access, group.first, value);
    else if (elements_are_double(group.first))
        store_dense(b, access, group, require_number(b, access->miss, value));
    else
        store_dense(b, access, group,
                    group.first <= ELEMENTS_INT32_HOLEY ? require_int32(b, access->miss, value)
                                                        : value);
}

// Moves arrays of the family `from` to the family `to`, if the site has seen both. Returns the
// kinds left.
static uint32_t generalize(Builder *b, Ref array, uint32_t kinds, ElementsKind from,
                           ElementsKind to) {
    if (!(kinds & KINDS(from)) || !(kinds & KINDS(to)))
        return kinds;
    Join done = {0};
    Ref kind = load_elements_kind(b, array);
    leave_unless(b, in_range(b, kind, from, from + 1), HINT_TRUE, &done, NO_NODE);
    if (from == ELEMENTS_INT32 && to == ELEMENTS_ANY) {
        set_kind_unseen(b, array, pure(b, IR_I32Add, kind, int32(b, (int32_t)(to - from))));
    } else {
        CALL_LEAF(b, CALL_WRITES, REP_NONE, TYPE_NONE, array_generalize, "wvi", address(b, b->cx),
                  array, int32(b, to));
    }
    arrive(b, &done, NO_NODE);
    return (kinds & ~KINDS(from)) | (kinds >> from & 3) << to;
}

static uint32_t generalize_for(Builder *b, Ref array, uint32_t kinds, Seen stored) {
    if (stored & ~SEEN_NUMBER)
        kinds = generalize(b, array, kinds, ELEMENTS_DOUBLE, ELEMENTS_ANY);
    else if (stored & SEEN_DOUBLE)
        kinds = generalize(b, array, kinds, ELEMENTS_INT32, ELEMENTS_DOUBLE);
    return stored & ~SEEN_INT32 ? generalize(b, array, kinds, ELEMENTS_INT32, ELEMENTS_ANY) : kinds;
}

void build_set_element(Builder *b, Ref base, Ref key, Ref value, PropertyCache *cache) {
    uint32_t writable = cache->element_kinds & ~(1U << ELEMENTS_FROZEN | 1U << ELEMENTS_ARGUMENTS);
    KindGroups groups = group_kinds(writable);
    Join miss = {0}, done = {0};
    if (groups.count && graph_may_be(b->g, key, TYPE_NUMBER)) {
        bool converts = writable >> ELEMENTS_INT8 && cache->stored & ~SEEN_NUMBER;
        bool falls_back =
            needs_fallback(b, cache, &groups) || converts || writable != cache->element_kinds;
        ElementAccess access = {base, NO_NODE, cache, falls_back ? &miss : NULL};
        state_before(b);
        access.index = require_index(b, access.miss, key);
        require_cell(b, access.miss, base);
        groups = group_kinds(generalize_for(b, base, writable, cache->stored));
        for (uint32_t i = 0; i < groups.count; i++) {
            Path other = enter_group(b, access.miss, base, groups.items[i], i + 1 == groups.count);
            store_in_group(b, &access, groups.items[i], value);
            leave(b, &done, NO_NODE);
            b->path = other;
        }
        merge_paths(b, &miss);
    }
    CALL_OUT(b, TYPE_VALUE, op_set_element, "vvvwv", base, key, value, address(b, cache),
             routine_constant(b));
    arrive(b, &done, NO_NODE);
}
