// regexp_state.c: what a context keeps so that its regexps are cheap to make and to use.
//
// Patterns are cached by source and flags, so `new RegExp` in a loop compiles once. And one
// watchpoint stands for all that the specification's algorithms would look up on a regexp.
#include "builtins/regexp.h"

enum { PATTERN_CACHE_SIZE = 256 };

RegExpState *regexp_create_state(Context *cx) {
    if (!cx->runtime->matcher)
        regexp_create_matcher(cx->runtime);
    Shape *regexp = shape_root(cx, KIND_REGEXP, INTRINSIC(cx, regexp_prototype), 0);
    regexp = shape_add_field(cx, regexp, ATOM(cx, lastIndex), PROPERTY_WRITABLE);
    hint_record(cx, &regexp->added.hint, from_int32(0), false);
    hint_record(cx, &regexp->added.hint, from_int32(1), true);

    // The hints are told now of everything that a result will be made with.
    Shape *result = context_shape(cx, SHAPE_ARRAY);
    result = shape_add_field(cx, result, ATOM(cx, index), PROPERTY_DEFAULT);
    hint_record(cx, &result->added.hint, from_int32(0), false);
    result = shape_add_field(cx, result, ATOM(cx, input), PROPERTY_DEFAULT);
    hint_record(cx, &result->added.hint, ATOM(cx, empty), false);
    result = shape_add_field(cx, result, ATOM(cx, groups), PROPERTY_DEFAULT);
    hint_record(cx, &result->added.hint, VALUE_UNDEFINED, false);
    hint_record(cx, &result->added.hint, from_cell(regexp->prototype), false);

    Values *cache = values_new(cx, PATTERN_CACHE_SIZE);
    RegExpState *state = RECORD_NEW(cx, RegExpState);
    state->regexp_shape = regexp;
    state->result_shape = result;
    state->cache = cache;
    WRITE(cx, cx, cx->regexp_state, from_cell(state));
    return state;
}

// ---- Patterns ----

static RegExpText widen(Arena *arena, const String *s) {
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, s->length + 1);
    for (uint32_t i = 0; i < s->length; i++)
        units[i] = string_at(s, i);
    return (RegExpText){units, s->length};
}

static Values *intern_group_names(Context *cx, const RegExpProgram *program) {
    if (!regexp_has_group_names(program))
        return NULL;
    Values *names = values_new(cx, regexp_group_count(program));
    for (uint32_t group = 1; group < regexp_group_count(program); group++) {
        RegExpText name = regexp_group_name(program, group);
        if (name.length > 0)
            WRITE(cx, names, names->items[group],
                  from_cell(atom_from_utf16(cx, name.units, name.length)));
    }
    return names;
}

static Shape *shape_for_groups(Context *cx, const Values *names) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < names->cell.count; i++)
        count += !is_hole(names->items[i]);
    if (count > MAX_INLINE_CAPACITY)
        return NULL;
    Shape *shape = shape_root(cx, KIND_OBJECT, NULL, align_up(count, 2));
    for (uint32_t i = 0; i < names->cell.count; i++) {
        Key name = names->items[i];
        if (is_hole(name))
            continue;
        if (shape_find(cx, shape, name) ||
            !(shape = shape_add_field(cx, shape, name, PROPERTY_DEFAULT)))
            return NULL;
        hint_record(cx, &shape->added.hint, name, false);
        hint_record(cx, &shape->added.hint, VALUE_UNDEFINED, false);
    }
    return shape;
}

static Value compile_pattern(Context *cx, Arena *arena, String *source, uint32_t flags) {
    const char *error;
    const RegExpProgram *program =
        regexp_compile(arena, widen(arena, source), flags, cx->runtime->real_stack_limit, &error);
    if (error == regexp_too_deep)
        return throw_range_error(cx, "Invalid regular expression: %s", error);
    if (error)
        return throw_syntax_error(cx, "Invalid regular expression: /%.200s/: %s",
                                  string_to_utf8(cx, source, NULL), error);
    Bytes *bytes = bytes_new(cx, regexp_program_size(program));
    memcpy(bytes->data, program, regexp_program_size(program));
    Values *names = intern_group_names(cx, program);
    Shape *groups_shape = names ? shape_for_groups(cx, names) : NULL;
    RegExpPattern *pattern = heap_allocate(heap_of(cx), KIND_REGEXP_PATTERN, sizeof *pattern);
    pattern->flags = flags;
    pattern->group_count = regexp_group_count(program);
    pattern->register_count = regexp_register_count(program);
    pattern->source = source;
    pattern->program = bytes;
    pattern->group_names = names;
    pattern->groups_shape = groups_shape;
    return from_cell(pattern);
}

static bool is_pattern_of(Context *cx, Value entry, String *source, uint32_t flags) {
    const RegExpPattern *pattern = (RegExpPattern *)as_cell(entry);
    return pattern && pattern->flags == flags && string_equals(cx, pattern->source, source);
}

// The cache has two entries to a hash, the newer first.
Value regexp_pattern_for(Context *cx, String *source, uint32_t flags) {
    Values *cache = regexp_state(cx)->cache;
    source = string_flat(cx, source);
    Value *pair = &cache->items[(string_hash(cx, source) + flags) * 2 % PATTERN_CACHE_SIZE];
    for (int i = 0; i < 2; i++) {
        if (is_pattern_of(cx, pair[i], source, flags))
            return pair[i];
    }
    Arena *arena = arena_open(&cx->runtime->memory);
    Value pattern = compile_pattern(cx, arena, source, flags);
    arena_close(arena);
    TRY(pattern);
    WRITE(cx, cache, pair[1], pair[0]);
    WRITE(cx, cache, pair[0], pattern);
    return pattern;
}

Value regexp_pattern_for_literal(Context *cx, Value source, Value flags) {
    String *text = string_flat(cx, as_string(flags));
    uint16_t letters[REGEXP_FLAG_COUNT];
    for (uint32_t i = 0; i < MIN(text->length, REGEXP_FLAG_COUNT); i++)
        letters[i] = string_at(text, i);
    uint32_t bits;
    if (text->length > REGEXP_FLAG_COUNT || !regexp_parse_flags(letters, text->length, &bits))
        return throw_syntax_error(cx, "Invalid flags supplied to RegExp constructor '%.20s'",
                                  string_to_utf8(cx, text, NULL));
    return regexp_pattern_for(cx, as_string(source), bits);
}

Value regexp_new(Context *cx, Value pattern) {
    const Shape *shape = regexp_state(cx)->regexp_shape;
    Slots *slots = regexp_new_slots(cx, 1);
    slots->values[0] = from_int32(0);
    RegExp *regexp = heap_allocate(heap_of(cx), KIND_REGEXP, sizeof *regexp);
    regexp->object.cell.shape = shape->id;
    regexp->object.slots = slots;
    regexp->pattern = (RegExpPattern *)as_cell(pattern);
    regexp->legacy_home = cx;
    return from_cell(regexp);
}

Value regexp_create(Context *cx, Value source, uint32_t flags) {
    source = is_undefined(source) ? ATOM(cx, empty) : TRY(to_string(cx, source));
    return regexp_new(cx, TRY(regexp_pattern_for(cx, as_string(source), flags)));
}

// ---- Pristine built-ins ----

// Watches a property that a built-in object was made with, unless it may have been changed.
static bool watch_original(Context *cx, Watchpoint *pristine, Object *holder, const Builtin *row) {
    Key key = builtin_key(cx, row->name);
    Descriptor found;
    if (ordinary_get_own(cx, holder, key, &found) != VALUE_TRUE)
        return false;
    Value value = row->kind == BUILTIN_ACCESSOR ? found.getter : found.value;
    if (is_hole(value) || !is_kind(value, KIND_NATIVE_FUNCTION))
        return false;
    const NativeFunction *function = (NativeFunction *)as_cell(value);
    if (row->kind == BUILTIN_INTRINSIC
            ? value != from_cell(context_intrinsic(cx, row->intrinsic))
            : function->native != row->native || function->magic != row->magic ||
                  function->context != cx)
        return false;
    Field *field = shape_find(cx, object_shape(cx, holder), key);
    if (field->hint.overwritten)
        return false;
    watchpoint_add_dependent(cx, hint_watch(cx, field->owner, &field->hint), &pristine->cell);
    return true;
}

void regexp_watch_builtins(Context *cx, RegExpState *state) {
    static const Builtin species = SPECIES;
    Watchpoint *pristine = watchpoint_new(cx);
    bool holds = watch_original(cx, pristine, INTRINSIC(cx, regexp), &species);
    for (uint32_t i = 0; holds && i < REGEXP_CONSULTED_PROPERTY_COUNT; i++)
        holds = watch_original(cx, pristine, INTRINSIC(cx, regexp_prototype),
                               &builtin_regexp_prototype.properties[i]);
    if (!holds)
        watchpoint_fire(cx, pristine);
    WRITE(cx, state, state->pristine, pristine); // last, since memory may run out halfway
}
