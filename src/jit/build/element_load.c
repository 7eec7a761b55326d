// element_load.c: reading an element, or asking whether it is there.
#include "jit/build/elements.h"

// Where `is_present` fails the element is missing: expected, left to the general call, or guarded.
static void require_present(Builder *b, const ElementAccess *access, Join *absent, Ref is_present,
                            uint8_t irregularity) {
    bool is_expected = access->cache->keyed & irregularity && !access->miss;
    require(b, is_expected ? absent : access->miss, is_present,
            irregularity == KEYED_HOLE ? EXIT_HOLE : EXIT_OUT_OF_BOUNDS);
}

static Ref load_typed(Builder *b, const ElementAccess *access, ElementsKind kind) {
    Access item = element_access(kind);
    bool is_float = memory_type_representation(item.type) == REP_FLOAT64;
    Type type = is_float                                                  ? TYPE_NUMBER
                : item.type == MEMORY_UINT8 || item.type == MEMORY_UINT16 ? TYPE_UINT31
                                                                          : TYPE_INT32;
    b->g->has_foreign_doubles |= is_float;
    Ref element = load_indexed(b, load_data(b, access->base, kind), access->index, item, type);
    keep_view_alive(b, access->base);
    return kind == ELEMENTS_UINT32 ? unary(b, IR_AsUint32, element) : element;
}

static Ref load_element(Builder *b, const ElementAccess *access, KindGroup group, Join *absent) {
    Ref length = load_length(b, access->base, group.first);
    require_present(b, access, absent, pure(b, IR_U32Less, access->index, length),
                    KEYED_OUT_OF_BOUNDS);
    if (elements_are_typed(group.first))
        return load_typed(b, access, group.first);

    bool is_double = elements_are_double(group.first);
    bool is_packed = group_is_packed(group);
    Type type = is_double                            ? TYPE_NUMBER
                : group.last <= ELEMENTS_INT32_HOLEY ? TYPE_INT32
                                                     : TYPE_VALUE;
    Ref element =
        load_indexed(b, load_data(b, access->base, group.first), access->index,
                     element_access(group.first), is_packed || is_double ? type : type | TYPE_HOLE);
    if (!is_packed)
        require_present(b, access, absent,
                        graph_not(b->g, is_double ? is_double_hole(b, element)
                                                  : is_value(b, element, VALUE_HOLE)),
                        KEYED_HOLE);
    return type == TYPE_INT32 && graph_is(b->g, element, TYPE_INT32 | TYPE_HOLE)
               ? unary(b, IR_WordToI32, element)
               : element;
}

static Ref load_character(Builder *b, const ElementAccess *access) {
    require(b, access->miss,
            pure(b, IR_U32Less, access->index, load_string_length(b, access->base)),
            EXIT_OUT_OF_BOUNDS);
    return build_character(b, load_code_unit(b, access->base, access->index));
}

// Adds the fast paths to `done`, with the element or, for `only_asks`, whether there is one.
static void build_fast_paths(Builder *b, ElementAccess *access, const KindGroups *groups,
                             bool only_asks, Join *done) {
    state_before(b);
    access->index = require_index(b, access->miss, access->index);
    require_cell(b, access->miss, access->base);
    if (access->cache->keyed & KEYED_STRING) {
        Path other = nowhere(b);
        if (groups->count)
            other = branch(b, test_type(b, access->base, TEST_STRING), HINT_NONE);
        else
            require_type(b, access->miss, access->base, TEST_STRING);
        leave(b, done, load_character(b, access));
        b->path = other;
    }
    Join absent = {0};
    for (uint32_t i = 0; i < groups->count; i++) {
        Path other =
            enter_group(b, access->miss, access->base, groups->items[i], i + 1 == groups->count);
        Ref element = load_element(b, access, groups->items[i], &absent);
        leave(b, done, only_asks ? graph_bit(b->g, true) : element);
        b->path = other;
    }
    merge_paths(b, &absent);
    if (is_reachable(b)) {
        require_plain_array(b, NULL, access->base);
        guard(b, pure(b, IR_I32LessEqual, int32(b, 0), access->index), EXIT_NOT_INT32);
        leave(b, done, only_asks ? graph_bit(b->g, false) : undefined(b));
    }
}

// Leaves the path at the general case, which may be unreachable.
static void try_fast_paths(Builder *b, Ref base, Ref key, const PropertyCache *cache,
                           bool only_asks, Join *done) {
    KindGroups groups = group_kinds(cache->element_kinds);
    if ((!groups.count && !(cache->keyed & KEYED_STRING)) || !graph_may_be(b->g, key, TYPE_NUMBER))
        return;
    Join miss = {0};
    ElementAccess access = {base, key, cache, needs_fallback(b, cache, &groups) ? &miss : NULL};
    build_fast_paths(b, &access, &groups, only_asks, done);
    merge_paths(b, &miss);
}

Ref build_get_element(Builder *b, Ref base, Ref key, PropertyCache *cache) {
    Ref argument = try_get_mapped_argument(b, base, key);
    if (argument)
        return argument;
    Join done = {0};
    find_enumerated(b, base, key, false, &done);
    try_fast_paths(b, base, key, cache, false, &done);
    return arrive(b, &done,
                  CALL_OUT(b, TYPE_VALUE, op_get_element, "vvw", base, key, address(b, cache)));
}

Ref build_has_element(Builder *b, Ref base, Ref key, PropertyCache *cache) {
    Join done = {0};
    try_fast_paths(b, base, key, cache, true, &done);
    return arrive(
        b, &done,
        is_value(b, CALL_OUT(b, TYPE_BOOLEAN, op_has_element, "vvw", base, key, address(b, cache)),
                 VALUE_TRUE));
}
