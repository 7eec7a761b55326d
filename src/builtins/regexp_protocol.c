// regexp_protocol.c: the methods of RegExp.prototype that strings call through symbols.
//
// These follow the specification step by step, since `this` may be any object. Each hands a plain
// regexp to regexp_plain.c, once its arguments are converted and can run no more script.
#include "builtins/regexp.h"

Value regexp_require_object(Context *cx, Value self, const Args *args) {
    if (unlikely(!is_object(self)))
        return throw_type_error(cx, "Method RegExp.prototype.%s called on incompatible receiver %s",
                                string_to_utf8(cx, as_string(args->callee->name), NULL),
                                describe_value(cx, self));
    return self;
}

// The first two steps of each method: checks `this`, and returns the flat subject.
static Value subject_argument(Context *cx, Value self, const Args *args) {
    TRY(regexp_require_object(cx, self, args));
    return text_from(cx, arg(args, 0));
}

static Value get_text(Context *cx, Value object, Key key) {
    return text_from(cx, TRY(get_property(cx, object, key)));
}

// The flags that the algorithms here look for, among any letters.
static uint32_t flags_in(Value letters) {
    const String *s = as_string(letters);
    return (text_has_unit(s, 'g') ? REGEXP_GLOBAL : 0) |
           (text_has_unit(s, 'y') ? REGEXP_STICKY : 0) |
           (text_has_unit(s, 'u') || text_has_unit(s, 'v') ? REGEXP_UNICODE : 0);
}

static Value get_last_index(Context *cx, Value regexp) {
    return to_length(cx, TRY(get_property(cx, regexp, ATOM(cx, lastIndex))));
}

static Value set_last_index(Context *cx, Value regexp, Value index) {
    return set_property(cx, regexp, ATOM(cx, lastIndex), index, true);
}

// Returns the text of a match, and moves `lastIndex` on if that is empty.
static Value step_past_match(Context *cx, Value regexp, const String *s, Value result,
                             uint32_t flags) {
    Value text = elements_get_dense(as_object(result), 0);
    text = TRY(is_hole(text) ? get_text(cx, result, key_from_index(0)) : text_from(cx, text));
    if (as_string(text)->length == 0) {
        uint64_t index = (uint64_t)as_number(TRY(get_last_index(cx, regexp)));
        TRY(set_last_index(cx, regexp, from_int64((int64_t)regexp_advance(s, index, flags))));
    }
    return text;
}

// RegExp.prototype [ %Symbol.match% ] ( string )          #sec-regexp.prototype-%symbol.match%
Value regexp_symbol_match(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(subject_argument(cx, self, args))); // 1-3
    if (regexp_is_plain(cx, self))
        return regexp_match_plain(cx, as_regexp(self), s);
    uint32_t flags = flags_in(TRY(get_text(cx, self, ATOM(cx, flags)))); // 4
    if (!(flags & REGEXP_GLOBAL))                                        // 5
        return regexp_exec(cx, self, s);
    TRY(set_last_index(cx, self, from_int32(0))); // 6
    Array *matches = array_new(cx, 0);
    for (Value result; !is_null(result = TRY(regexp_exec(cx, self, s)));)
        TRY(array_append(cx, matches, TRY(step_past_match(cx, self, s, result, flags))));
    return matches->elements.length > 0 ? from_cell(matches) : VALUE_NULL;
}

// RegExp.prototype [ %Symbol.search% ] ( string )        #sec-regexp.prototype-%symbol.search%
Value regexp_symbol_search(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(subject_argument(cx, self, args))); // 1-3
    if (regexp_is_plain(cx, self))
        return pattern_search(cx, as_regexp(self)->pattern, s);
    Value previous = TRY(get_property(cx, self, ATOM(cx, lastIndex))); // 4
    if (!same_value(cx, previous, from_int32(0)))                      // 5
        TRY(set_last_index(cx, self, from_int32(0)));
    Value result = TRY(regexp_exec(cx, self, s));                                    // 6
    if (!same_value(cx, TRY(get_property(cx, self, ATOM(cx, lastIndex))), previous)) // 7-8
        TRY(set_last_index(cx, self, previous));
    return is_null(result) ? from_int32(-1) : get_property(cx, result, ATOM(cx, index)); // 9-10
}

// ---- matchAll ----

typedef struct {
    Object object;
    Value regexp; // the hole once it is done
    String *subject;
    Value flags; // an int32
} RegExpStringIterator;

static Value iterator_new(Context *cx, Value regexp, String *s, uint32_t flags) {
    RegExpStringIterator *iterator =
        object_new_of_kind(cx, KIND_REGEXP_STRING_ITERATOR,
                           INTRINSIC(cx, regexp_string_iterator_prototype), sizeof *iterator);
    WRITE(cx, iterator, iterator->regexp, regexp);
    WRITE(cx, iterator, iterator->subject, string_flat(cx, s));
    iterator->flags = from_int32(flags);
    return from_cell(iterator);
}

Value regexp_match_all_plain(Context *cx, RegExp *regexp, String *subject) {
    Value copy = regexp_new(cx, from_cell(regexp->pattern));
    regexp_set_plain_last_index(as_regexp(copy), MAX(as_int32(regexp->object.slots->values[0]), 0));
    return iterator_new(cx, copy, subject, regexp->pattern->flags);
}

// RegExp.prototype [ %Symbol.matchAll% ] ( string )    #sec-regexp-prototype-%symbol.matchall%
Value regexp_symbol_match_all(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(subject_argument(cx, self, args)));                            // 1-3
    Value species = TRY(species_constructor(cx, as_object(self), INTRINSIC_regexp));         // 4
    Value letters = TRY(get_text(cx, self, ATOM(cx, flags)));                                // 5
    Value matcher = TRY(construct(cx, species, species, 2, (const Value[]){self, letters})); // 6
    TRY(set_last_index(cx, matcher, TRY(get_last_index(cx, self))));                         // 7-8
    return iterator_new(cx, matcher, s, flags_in(letters));                                  // 9-13
}

// %RegExpStringIteratorPrototype%.next ( )           #sec-%regexpstringiteratorprototype%.next
static Value regexp_string_iterator_next(Context *cx, Value self, const Args *args) {
    RegExpStringIterator *iterator = (RegExpStringIterator *)as_cell(
        TRY(builtin_this(cx, self, args, KIND_REGEXP_STRING_ITERATOR)));
    Value regexp = iterator->regexp;
    uint32_t flags = as_int32(iterator->flags);
    Value result = is_hole(regexp) ? VALUE_NULL : TRY(regexp_exec(cx, regexp, iterator->subject));
    if (is_null(result) || !(flags & REGEXP_GLOBAL))
        iterator->regexp = VALUE_HOLE;
    else
        TRY(step_past_match(cx, regexp, iterator->subject, result, flags));
    return iterator_result_new(cx, is_null(result) ? VALUE_UNDEFINED : result, is_null(result));
}

// ---- replace ----

// Steps 7-12.
static Value collect_results(Context *cx, Value regexp, String *s, ValueList *results) {
    uint32_t flags = flags_in(TRY(get_text(cx, regexp, ATOM(cx, flags))));
    if (flags & REGEXP_GLOBAL)
        TRY(set_last_index(cx, regexp, from_int32(0)));
    for (Value result; !is_null(result = TRY(regexp_exec(cx, regexp, s)));) {
        value_list_push(cx, NULL, results, result);
        if (!(flags & REGEXP_GLOBAL))
            break;
        TRY(step_past_match(cx, regexp, s, result, flags));
    }
    return VALUE_UNDEFINED;
}

// Steps 15.a-j. `texts` receives the groups.
static Value read_result(Context *cx, Value result, ValueList *texts, Substitution *match) {
    double count = as_number(TRY(length_of_array_like(cx, result)));
    Value matched = TRY(get_text(cx, result, key_from_index(0)));
    Value index = TRY(get_property(cx, result, ATOM(cx, index)));
    match->start = as_int32(TRY(text_position(cx, index, match->subject->length, 0)));
    match->end = match->start + as_string(matched)->length;
    value_list_push(cx, NULL, texts, matched);
    if (count > MAX_DENSE_LENGTH)
        return throw_range_error(cx, "Too many captures");
    for (uint32_t i = 1; i < count; i++) {
        TRY(check_stack(cx));
        Value text = TRY(get_index(cx, result, i));
        value_list_push(cx, NULL, texts, is_undefined(text) ? text : TRY(to_string(cx, text)));
    }
    match->texts = value_list_items(texts);
    match->group_count = value_list_count(texts);
    match->named_groups = TRY(get_property(cx, result, ATOM(cx, groups)));
    return VALUE_UNDEFINED;
}

// Steps 15.k-l.
static Value make_replacement(Context *cx, Value replacement, ValueList *texts,
                              Substitution *match) {
    bool has_names = !is_undefined(match->named_groups);
    if (is_string(replacement)) {
        if (has_names)
            match->named_groups = TRY(to_object(cx, match->named_groups));
        StringBuilder text = {cx};
        TRY(text_substitute(&text, as_string(replacement), match));
        return builder_finish(&text);
    }
    value_list_push(cx, NULL, texts, from_int32(match->start));
    value_list_push(cx, NULL, texts, from_cell(match->subject));
    if (has_names)
        value_list_push(cx, NULL, texts, match->named_groups);
    return to_string(cx, TRY(call(cx, replacement, VALUE_UNDEFINED, value_list_count(texts),
                                  value_list_items(texts))));
}

// RegExp.prototype [ %Symbol.replace% ] ( string, replaceValue )
Value regexp_symbol_replace(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(subject_argument(cx, self, args))); // 1-3
    Value replacement = arg(args, 1);
    if (!is_callable(replacement)) // 5-6
        replacement = TRY(text_from(cx, replacement));
    if (regexp_is_plain(cx, self))
        return regexp_replace_plain(cx, as_regexp(self), s, replacement);
    ValueList results = {0};
    TRY(collect_results(cx, self, s, &results));

    StringBuilder result = {cx};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < value_list_count(&results); i++) { // 15
        ValueList texts = {0};
        Substitution match = {s};
        TRY(read_result(cx, value_list_items(&results)[i], &texts, &match));
        Value text = TRY(make_replacement(cx, replacement, &texts, &match));
        if (match.start < copied) // 15.m
            continue;
        builder_add_slice(&result, s, copied, match.start);
        builder_add_string(&result, as_string(text));
        copied = match.end;
    }
    return text_finish_replacing(&result, s, MIN(copied, s->length)); // 16-17
}

// ---- split ----

// Steps 16-21, on a string that is not empty.
static Value split_with(Context *cx, Value splitter, String *s, uint32_t flags, uint32_t limit) {
    Array *parts = array_new(cx, 0);
    uint32_t start = 0, position = 0;
    while (position < s->length) {
        TRY(set_last_index(cx, splitter, from_int32(position)));
        Value result = TRY(regexp_exec(cx, splitter, s));
        double end = is_null(result) ? start : as_number(TRY(get_last_index(cx, splitter)));
        end = MIN(end, s->length);
        if (end == start) {
            position = (uint32_t)regexp_advance(s, position, flags);
            continue;
        }
        TRY(array_append(cx, parts, string_slice(cx, s, start, position)));
        if (parts->elements.length == limit)
            return from_cell(parts);
        position = start = (uint32_t)end;
        uint64_t count = (uint64_t)as_number(TRY(length_of_array_like(cx, result)));
        for (uint64_t i = 1; i < count; i++) {
            TRY(check_stack(cx));
            TRY(array_append(cx, parts, TRY(get_index(cx, result, i))));
            if (parts->elements.length == limit)
                return from_cell(parts);
        }
    }
    TRY(array_append(cx, parts, string_slice(cx, s, start, s->length)));
    return from_cell(parts);
}

// RegExp.prototype [ %Symbol.split% ] ( string, limit )   #sec-regexp.prototype-%symbol.split%
Value regexp_symbol_split(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(subject_argument(cx, self, args))); // 1-3
    if (!is_object(arg(args, 1)) && regexp_is_plain(cx, self))
        return pattern_split(cx, as_regexp(self)->pattern, s,
                             as_int32(TRY(regexp_split_limit(cx, arg(args, 1)))));
    Value species = TRY(species_constructor(cx, as_object(self), INTRINSIC_regexp)); // 4
    Value letters = TRY(get_text(cx, self, ATOM(cx, flags)));                        // 5
    uint32_t flags = flags_in(letters);                                              // 6-7
    if (!(flags & REGEXP_STICKY))                                                    // 8-9
        letters =
            TRY(string_concat(cx, as_string(letters), as_string(string_from_code_unit(cx, 'y'))));
    Value splitter = TRY(construct(cx, species, species, 2, (const Value[]){self, letters})); // 10
    uint32_t limit = as_int32(TRY(regexp_split_limit(cx, arg(args, 1))));                     // 13
    if (limit > 0 && s->length > 0)
        return split_with(cx, splitter, s, flags, limit);
    bool is_kept = limit > 0 && is_null(TRY(regexp_exec(cx, splitter, s))); // 14-15
    return from_cell(array_from_values(cx, &(Value){from_cell(s)}, is_kept));
}

static const Builtin iterator_properties[] = {
    METHOD("next", 0, regexp_string_iterator_next),
    TO_STRING_TAG("RegExp String Iterator"),
};

const BuiltinObject builtin_regexp_string_iterator_prototype = {
    .parent = INTRINSIC_iterator_prototype,
    PROPERTIES(iterator_properties),
};
