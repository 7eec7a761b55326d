// regexp_plain.c: match, replace, search and split for a plain regexp (see regexp_is_plain).
//
// Every property that the specification would read is then known, and the only one it writes is
// `lastIndex`, whose values on the way no script can see. So these make no result arrays and no
// second regexp, and work from the matcher's positions.
#include "builtins/regexp.h"

// Where a global regexp looks after the match in `run`.
static ALWAYS_INLINE uint32_t next_start(const RegExpRun *run) {
    uint32_t end = run->spans[1];
    return run->spans[0] < run->spans[1]
               ? end
               : (uint32_t)regexp_advance(run->subject, end, run->pattern->flags);
}

static ALWAYS_INLINE Value run_first(Context *cx, RegExpRun *run, RegExpPattern *pattern,
                                     String *subject) {
    regexp_start_run(cx, run, pattern, subject);
    return regexp_run_from(cx, run, 0);
}

static ALWAYS_INLINE Value find_another(Context *cx, RegExpRun *run) {
    if (!(run->pattern->flags & REGEXP_GLOBAL))
        return VALUE_FALSE;
    TRY(check_stack(cx));
    return regexp_run_from(cx, run, next_start(run));
}

Value pattern_test(Context *cx, RegExpPattern *pattern, String *subject) {
    RegExpRun run;
    return run_first(cx, &run, pattern, subject);
}

Value pattern_exec(Context *cx, RegExpPattern *pattern, String *subject) {
    RegExpRun run;
    return as_boolean(TRY(run_first(cx, &run, pattern, subject))) ? regexp_make_result(cx, &run)
                                                                  : VALUE_NULL;
}

Value pattern_search(Context *cx, RegExpPattern *pattern, String *subject) {
    RegExpRun run;
    return from_int32(as_boolean(TRY(run_first(cx, &run, pattern, subject))) ? run.spans[0] : -1);
}

Value pattern_match_all(Context *cx, RegExpPattern *pattern, String *subject) {
    RegExpRun run;
    if (!as_boolean(TRY(run_first(cx, &run, pattern, subject))))
        return VALUE_NULL;
    Array *matches = text_list_new(cx);
    do
        TRY(text_list_add(cx, matches, string_slice(cx, subject, run.spans[0], run.spans[1])));
    while (as_boolean(TRY(find_another(cx, &run))));
    return from_cell(matches);
}

Value regexp_match_plain(Context *cx, RegExp *regexp, String *subject) {
    if (!(regexp->pattern->flags & REGEXP_GLOBAL))
        return regexp_builtin_exec(cx, regexp, subject);
    regexp_set_plain_last_index(regexp, 0);
    return pattern_match_all(cx, regexp->pattern, subject);
}

// ---- Splitting ----

// Finds a separator that starts before the end and does not end at `part_start`. Trying a sticky
// regexp at each position in turn, as the specification does, is the same as searching.
static ALWAYS_INLINE Value find_separator(Context *cx, RegExpRun *run, uint32_t part_start) {
    uint32_t length = run->subject->length;
    for (uint32_t start = part_start; start < length; start = next_start(run)) {
        TRY(check_stack(cx));
        if (!as_boolean(TRY(regexp_run_from(cx, run, start))) || (uint32_t)run->spans[0] == length)
            break;
        if ((uint32_t)run->spans[1] != part_start)
            return VALUE_TRUE;
    }
    return VALUE_FALSE;
}

Value pattern_split(Context *cx, RegExpPattern *pattern, String *subject, uint32_t limit) {
    if (pattern->flags & REGEXP_STICKY)
        pattern = (RegExpPattern *)as_cell(
            TRY(regexp_pattern_for(cx, pattern->source, pattern->flags & ~REGEXP_STICKY)));
    RegExpRun run;
    regexp_start_run(cx, &run, pattern, subject);
    Array *parts = text_list_new(cx);
    if (limit == 0 || (subject->length == 0 && as_boolean(TRY(regexp_run_from(cx, &run, 0)))))
        return from_cell(parts);

    uint32_t start = 0;
    while (as_boolean(TRY(find_separator(cx, &run, start)))) {
        for (uint32_t i = 0; i < run.group_count; i++) {
            Value part = i == 0 ? string_slice(cx, subject, start, run.spans[0])
                                : regexp_group_text(cx, subject, run.spans, i);
            TRY(text_list_add(cx, parts, part));
            if (parts->elements.length == limit)
                return from_cell(parts);
        }
        start = run.spans[1];
    }
    TRY(text_list_add(cx, parts, string_slice(cx, subject, start, subject->length)));
    return from_cell(parts);
}

// ---- Replacing ----
//
// Each of the two ways starts with the first match in `run`.

static Value groups_if_any(Context *cx, const RegExpRun *run, const int32_t *spans) {
    return run->pattern->group_names ? regexp_named_groups(cx, run, spans) : VALUE_UNDEFINED;
}

static NEVER_INLINE Value replace_by_template(Context *cx, RegExpRun *run, String *template) {
    String *subject = run->subject;
    bool is_literal = !text_has_unit(template, '$');
    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    uint32_t copied = 0;
    do {
        builder_add_slice(&result, subject, copied, run->spans[0]);
        copied = run->spans[1];
        if (is_literal) {
            builder_add_string(&result, template);
            continue;
        }
        Value groups = TRY(groups_if_any(cx, run, run->spans));
        Substitution match = {subject, run->spans[0], copied, run->group_count,
                              NULL,    run->spans,    groups};
        TRY(text_substitute(&result, template, &match));
    } while (as_boolean(TRY(find_another(cx, run))));
    return text_finish_replacing(&result, subject, copied);
}

// The spans of many matches, end to end.
typedef struct {
    int32_t *items;
    size_t count, capacity;
    int32_t room[64];
} SpanList;

static Value collect_matches(Context *cx, RegExpRun *run, SpanList *list) {
    size_t width = (size_t)run->group_count * 2;
    do {
        if (list->count + width > list->capacity) {
            list->capacity = (list->count + width) * 2;
            Bytes *grown = heap_try_allocate(heap_of(cx), KIND_BYTES,
                                             sizeof(Bytes) + list->capacity * sizeof(int32_t));
            if (!grown)
                return throw_range_error(cx, "Regular expression has too many matches");
            list->items = memcpy(grown->data, list->items, list->count * sizeof(int32_t));
        }
        copy_bytes(list->items + list->count, run->spans, width * sizeof(int32_t));
        list->count += width;
    } while (as_boolean(TRY(find_another(cx, run))));
    return VALUE_UNDEFINED;
}

static Value call_replacer(Context *cx, const RegExpRun *run, const int32_t *spans,
                           Value function) {
    Value room[16];
    uint32_t count = run->group_count;
    Values *storage = count + 3 > COUNT_OF(room) ? values_new(cx, count + 3) : NULL;
    Value *argv = storage ? storage->items : room;
    Value groups = TRY(groups_if_any(cx, run, spans));
    for (uint32_t i = 0; i < count; i++) {
        argv[i] = regexp_group_text(cx, run->subject, spans, i);
        if (storage)
            heap_barrier(heap_of(cx), storage, &argv[i], argv[i]);
    }
    argv[count] = from_int32(spans[0]);
    argv[count + 1] = from_cell(run->subject);
    argv[count + 2] = groups;
    if (storage)
        heap_barrier_all(heap_of(cx), storage);
    return call(cx, function, VALUE_UNDEFINED, count + 2 + !is_undefined(groups), argv);
}

// All the matching comes before the first call, as RegExp.lastMatch would show.
static NEVER_INLINE Value replace_by_function(Context *cx, RegExpRun *run, Value function) {
    SpanList matches; // field by field, to leave the room alone
    matches.items = matches.room;
    matches.count = 0;
    matches.capacity = COUNT_OF(matches.room);
    TRY(collect_matches(cx, run, &matches));

    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    uint32_t copied = 0;
    for (size_t i = 0; i < matches.count; i += (size_t)run->group_count * 2) {
        const int32_t *spans = matches.items + i;
        Value text = TRY(text_from(cx, TRY(call_replacer(cx, run, spans, function))));
        builder_add_slice(&result, run->subject, copied, spans[0]);
        builder_add_string(&result, as_string(text));
        copied = spans[1];
    }
    return text_finish_replacing(&result, run->subject, copied);
}

static ALWAYS_INLINE Value replace_if(Context *cx, Value matched, RegExpRun *run,
                                      Value replacement) {
    if (!as_boolean(TRY(matched)))
        return from_cell(run->subject);
    if (is_string(replacement))
        return replace_by_template(cx, run, string_flat(cx, as_string(replacement)));
    return replace_by_function(cx, run, replacement);
}

Value pattern_replace(Context *cx, RegExpPattern *pattern, String *subject, Value replacement) {
    RegExpRun run;
    return replace_if(cx, run_first(cx, &run, pattern, subject), &run, replacement);
}

Value regexp_replace_plain(Context *cx, RegExp *regexp, String *subject, Value replacement) {
    uint32_t flags = regexp->pattern->flags;
    if (flags & REGEXP_GLOBAL)
        regexp_set_plain_last_index(regexp, 0);
    if (likely(flags & REGEXP_GLOBAL || !(flags & REGEXP_STICKY)))
        return pattern_replace(cx, regexp->pattern, subject, replacement);
    RegExpRun run;
    return replace_if(cx, regexp_run_plain(cx, &run, regexp, subject), &run, replacement);
}
