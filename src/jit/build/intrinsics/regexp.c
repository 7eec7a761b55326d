// regexp.c: regexp literals, and the methods that are handed one as soon as it is made.
//
// While nothing can have changed a literal's object, such a method needs only its pattern. The
// object is then seldom used at all, and escape analysis removes it.
#include "builtins/regexp.h"

#include "jit/build/intrinsics/intrinsics.h"

static Access last_index_access(const Shape *shape) {
    return property_access(&shape->added, false, 0, true);
}

Ref build_regexp(Builder *b, Cell *pattern) {
    const Shape *shape = regexp_state(b->cx)->regexp_shape;
    Ref slots = allocate_slots(b, 1);
    initialize(b, slots, last_index_access(shape), int32(b, 0));
    Ref regexp = allocate(b, (Cell){.shape = shape->id, .kind = KIND_REGEXP}, sizeof(RegExp),
                          TYPE_OTHER_OBJECT);
    initialize(b, regexp, FIELD(Object, slots, TAGGED, SLOTS), slots);
    initialize(b, regexp, FIELD(RegExp, pattern, TAGGED, INTERNAL),
               constant(b, from_cell(pattern)));
    initialize(b, regexp, FIELD(RegExp, legacy_home, TAGGED, INTERNAL),
               constant(b, from_cell(b->cx)));
    return regexp;
}

// The pattern of a regexp that is as `build_regexp` left it, or NULL.
static const RegExpPattern *fresh_pattern(Builder *b, Ref regexp) {
    if (!is_reachable(b) || graph_op(b->g, regexp) != IR_Allocate || !b->cx->regexp_state)
        return NULL;
    const Shape *shape = regexp_state(b->cx)->regexp_shape;
    // The shape alone may come from a guard that cannot pass.
    if (known_shape_id(b, regexp) != shape->id || load_kind(b, regexp) != int32(b, KIND_REGEXP))
        return NULL;
    Ref slots = peek(b, regexp, FIELD(Object, slots, TAGGED, SLOTS));
    Ref last_index = slots ? peek(b, slots, last_index_access(shape)) : NO_NODE;
    Ref pattern = peek(b, regexp, FIELD(RegExp, pattern, TAGGED, INTERNAL));
    bool is_fresh = pattern && last_index == graph_immediate(b->g, from_int32(0));
    return is_fresh ? (RegExpPattern *)as_cell(known_cell(b, pattern)) : NULL;
}

static bool leaves_last_index_at_zero(Inlinable id, uint32_t flags) {
    if (id == INLINE_STRING_SEARCH || id == INLINE_STRING_SPLIT)
        return true;
    return flags & REGEXP_GLOBAL ? id == INLINE_STRING_MATCH || id == INLINE_STRING_REPLACE
                                 : !(flags & REGEXP_STICKY);
}

Ref build_regexp_intrinsic(Builder *b, const Intrinsic *it) {
    bool is_on_regexp = it->id < INLINE_STRING_MATCH;
    Ref s = is_on_regexp ? argument(b, it, 0) : it->call.self, second = argument(b, it, 1);
    const RegExpPattern *known =
        fresh_pattern(b, is_on_regexp ? it->call.self : argument(b, it, 0));
    if (!known || !leaves_last_index_at_zero(it->id, known->flags) ||
        (it->id == INLINE_STRING_SPLIT && second != undefined(b)))
        return NO_NODE;
    if (it->id != INLINE_REGEXP_EXEC) { // which looks nothing up
        Watchpoint *pristine = regexp_state(b->cx)->pristine;
        if (!pristine || !watchpoint_holds(pristine))
            return NO_NODE;
        rely_on(b, pristine);
    }
    require_type(b, NULL, s, TEST_STRING);

    Ref pattern = constant(b, from_cell(known));
    Type result = TYPE_OTHER_OBJECT | TYPE_NULL;
    switch (it->id) {
    case INLINE_REGEXP_TEST: return CALL_OUT(b, TYPE_BOOLEAN, pattern_test, "vv", pattern, s);
    case INLINE_STRING_SEARCH: return CALL_OUT(b, TYPE_INT32, pattern_search, "vv", pattern, s);
    case INLINE_STRING_SPLIT:
        return CALL_OUT(b, TYPE_OTHER_OBJECT, pattern_split, "vvi", pattern, s, int32(b, -1));
    case INLINE_STRING_REPLACE: {
        // Converting any other replacement could run a script before the match.
        Join done = {0};
        leave_if(b, test_type(b, second, TEST_STRING), HINT_NONE, &done, NO_NODE);
        require_type(b, NULL, second, TEST_FUNCTION);
        arrive(b, &done, NO_NODE);
        return CALL_OUT(b, TYPE_STRING, pattern_replace, "vvv", pattern, s, second);
    }
    default:
        return known->flags & REGEXP_GLOBAL
                   ? CALL_OUT(b, result, pattern_match_all, "vv", pattern, s)
                   : CALL_OUT(b, result, pattern_exec, "vv", pattern, s);
    }
}
