// string_search.c: the methods of String.prototype that look for a string or a pattern.
#include "builtins/regexp.h"

static uint32_t clamp_to(const String *s, int32_t position) {
    return MIN((uint32_t)MAX(position, 0), s->length);
}

int32_t text_index_of(Context *cx, String *s, String *part, int32_t start) {
    return string_find(cx, s, part, clamp_to(s, start));
}

bool text_starts_with(Context *cx, String *s, String *part, int32_t start) {
    return part->length <= s->length - clamp_to(s, start) &&
           string_has_at(string_flat(cx, s), clamp_to(s, start), string_flat(cx, part));
}

bool text_ends_with(Context *cx, String *s, String *part, int32_t end) {
    return part->length <= clamp_to(s, end) &&
           string_has_at(string_flat(cx, s), clamp_to(s, end) - part->length,
                         string_flat(cx, part));
}

// String.prototype.indexOf ( searchString [ , position ] )      #sec-string.prototype.indexof
Value string_index_of(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));                         // 1-2
    String *part = as_string(TRY(text_from(cx, arg(args, 0))));                    // 3
    uint32_t start = as_int32(TRY(text_position(cx, arg(args, 1), s->length, 0))); // 4-7
    return from_int32(string_find(cx, s, part, start));                            // 8-10
}

// String.prototype.lastIndexOf ( searchString [ , position ] )
Value string_last_index_of(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));         // 1-2
    String *part = as_string(TRY(text_from(cx, arg(args, 0))));    // 3
    double position = as_number(TRY(to_number(cx, arg(args, 1)))); // 4
    if (part->length > s->length)
        return from_int32(-1);
    uint32_t last = s->length - part->length;
    uint32_t start =
        (uint32_t)(position < last ? MAX(position, 0) : last); // 6, 9: NaN gives `last`
    return from_int32(string_find_last(cx, s, part, start));
}

// The first argument as a flat string, if it is not a regular expression.
static inline Value search_text(Context *cx, const Args *args) {
    if (is_object(arg(args, 0)) && as_boolean(TRY(is_regexp(cx, arg(args, 0)))))
        return throw_type_error(
            cx, "First argument to String.prototype.%s must not be a regular expression",
            string_to_utf8(cx, as_string(args->callee->name), NULL));
    return text_from(cx, arg(args, 0));
}

// String.prototype.includes ( searchString [ , position ] )    #sec-string.prototype.includes
Value string_includes(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));                         // 1-2
    String *part = as_string(TRY(search_text(cx, args)));                          // 3-5
    uint32_t start = as_int32(TRY(text_position(cx, arg(args, 1), s->length, 0))); // 6-9
    return from_boolean(string_find(cx, s, part, start) >= 0);                     // 10-12
}

// String.prototype.startsWith ( searchString [ , position ] )
Value string_starts_with(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));                         // 1-2
    String *part = as_string(TRY(search_text(cx, args)));                          // 3-5
    uint32_t start = as_int32(TRY(text_position(cx, arg(args, 1), s->length, 0))); // 6-8
    return from_boolean(text_starts_with(cx, s, part, (int32_t)start));
}

// String.prototype.endsWith ( searchString [ , endPosition ] ) #sec-string.prototype.endswith
Value string_ends_with(Context *cx, Value self, const Args *args) {
    String *s = as_string(TRY(text_this(cx, self, args)));                               // 1-2
    String *part = as_string(TRY(search_text(cx, args)));                                // 3-5
    uint32_t end = as_int32(TRY(text_position(cx, arg(args, 1), s->length, s->length))); // 6-8
    return from_boolean(text_ends_with(cx, s, part, (int32_t)end));
}

// ---- Methods that defer to their pattern ----

// The pattern's own way to do the job, or undefined.
static Value pattern_method(Context *cx, Value pattern, Key symbol) {
    return is_object(pattern) ? get_method(cx, pattern, symbol) : VALUE_UNDEFINED;
}

static bool is_plain_and_global(Context *cx, Value pattern) {
    return regexp_is_plain(cx, pattern) && as_regexp(pattern)->pattern->flags & REGEXP_GLOBAL;
}

static Value require_global_flag(Context *cx, Value pattern, const Args *args) {
    if (!as_boolean(TRY(is_regexp(cx, pattern))))
        return VALUE_UNDEFINED;
    Value flags = TRY(get_property(cx, pattern, ATOM(cx, flags)));
    if (is_nullish(flags) || !text_has_unit(as_string(TRY(text_from(cx, flags))), 'g'))
        return throw_type_error(cx, "String.prototype.%s called with a non-global RegExp argument",
                                string_to_utf8(cx, as_string(args->callee->name), NULL));
    return VALUE_UNDEFINED;
}

// What match, matchAll and search do once `this` is checked.
static Value invoke_pattern(Context *cx, Value self, Value pattern, Key symbol, uint32_t flags) {
    Value method = TRY(pattern_method(cx, pattern, symbol));
    if (!is_undefined(method))
        return CALL(cx, method, pattern, self);
    Value s = TRY(to_string(cx, self));
    return invoke(cx, TRY(regexp_create(cx, pattern, flags)), symbol, 1, &s);
}

// String.prototype.match ( regexp )                               #sec-string.prototype.match
Value string_match(Context *cx, Value self, const Args *args) {
    if (is_string(self) && regexp_is_plain(cx, arg(args, 0)))
        return regexp_match_plain(cx, as_regexp(arg(args, 0)), as_string(self));
    TRY(text_require_this(cx, self, args));
    return invoke_pattern(cx, self, arg(args, 0), SYMBOL(cx, match), 0);
}

// String.prototype.matchAll ( regexp )                         #sec-string.prototype.matchall
Value string_match_all(Context *cx, Value self, const Args *args) {
    if (is_string(self) && is_plain_and_global(cx, arg(args, 0)))
        return regexp_match_all_plain(cx, as_regexp(arg(args, 0)), as_string(self));
    TRY(text_require_this(cx, self, args));
    TRY(require_global_flag(cx, arg(args, 0), args));
    return invoke_pattern(cx, self, arg(args, 0), SYMBOL(cx, matchAll), REGEXP_GLOBAL);
}

// String.prototype.search ( regexp )                             #sec-string.prototype.search
Value string_search(Context *cx, Value self, const Args *args) {
    if (is_string(self) && regexp_is_plain(cx, arg(args, 0)))
        return pattern_search(cx, as_regexp(arg(args, 0))->pattern, as_string(self));
    TRY(text_require_this(cx, self, args));
    return invoke_pattern(cx, self, arg(args, 0), SYMBOL(cx, search), 0);
}

// ---- Replacing ----

// `replacement` is a function or a flat string.
static Value add_replacement(StringBuilder *result, String *s, String *part, int32_t position,
                             Value replacement) {
    Context *cx = result->cx;
    if (is_string(replacement)) {
        int32_t span[] = {position, position + (int32_t)part->length};
        Substitution match = {s, span[0], span[1], 1, NULL, span, VALUE_UNDEFINED};
        return text_substitute(result, as_string(replacement), &match);
    }
    Value text = TRY(CALL(cx, replacement, VALUE_UNDEFINED, from_cell(part), from_int32(position),
                          from_cell(s)));
    builder_add_string(result, as_string(TRY(to_string(cx, text))));
    return VALUE_UNDEFINED;
}

// What replace and replaceAll do once `this` and the flags are checked, for up to `limit` matches.
static NEVER_INLINE Value replace_matches(Context *cx, Value self, const Args *args,
                                          uint32_t limit) {
    Value pattern = arg(args, 0), replacement = arg(args, 1);
    Value method = TRY(pattern_method(cx, pattern, SYMBOL(cx, replace)));
    if (!is_undefined(method))
        return CALL(cx, method, pattern, self, replacement);
    String *s = as_string(TRY(text_from(cx, self)));
    String *part = as_string(TRY(text_from(cx, pattern)));
    if (!is_callable(replacement))
        replacement = TRY(text_from(cx, replacement));

    int32_t position = string_find(cx, s, part, 0);
    if (position < 0)
        return from_cell(s);
    BuilderRoom room;
    StringBuilder result = builder_in(cx, &room);
    uint32_t copied = 0;
    while (position >= 0) {
        builder_add_slice(&result, s, copied, position);
        TRY(add_replacement(&result, s, part, position, replacement));
        copied = position + part->length;
        uint32_t next = position + MAX(part->length, 1);
        if (--limit == 0 || next > s->length)
            break;
        TRY(check_stack(cx)); // a long template can expand to nothing
        position = string_find(cx, s, part, next);
    }
    return text_finish_replacing(&result, s, copied);
}

// String.prototype.replace ( searchValue, replaceValue )        #sec-string.prototype.replace
Value string_replace(Context *cx, Value self, const Args *args) {
    Value replacement = arg(args, 1);
    if (is_string(self) && (is_string(replacement) || is_callable(replacement)) &&
        regexp_is_plain(cx, arg(args, 0)))
        return regexp_replace_plain(cx, as_regexp(arg(args, 0)), as_string(self), replacement);
    return replace_matches(cx, TRY(text_require_this(cx, self, args)), args, 1);
}

// String.prototype.replaceAll ( searchValue, replaceValue )  #sec-string.prototype.replaceall
Value string_replace_all(Context *cx, Value self, const Args *args) {
    if (is_plain_and_global(cx, arg(args, 0)) && !is_nullish(self))
        return string_replace(cx, self, args);
    TRY(text_require_this(cx, self, args));
    TRY(require_global_flag(cx, arg(args, 0), args));
    return replace_matches(cx, self, args, UINT32_MAX);
}

// ---- Splitting ----

static Value split_into_units(Context *cx, const String *s, uint32_t count) {
    Array *units = as_array(TRY(array_new_of_kind(cx, ELEMENTS_ANY, count)));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t unit = string_at(s, i);
        WRITE(cx, units, units->elements.data[i],
              unit <= 0xFF ? cx->runtime->single_characters[unit]
                           : string_from_code_unit(cx, unit));
        units->elements.length = i + 1;
    }
    return from_cell(units);
}

// String.prototype.split ( separator, limit )                     #sec-string.prototype.split
Value string_split(Context *cx, Value self, const Args *args) {
    if (is_string(self) && args->count == 1 && regexp_is_plain(cx, arg(args, 0)))
        return pattern_split(cx, as_regexp(arg(args, 0))->pattern, as_string(self), UINT32_MAX);
    TRY(text_require_this(cx, self, args));                                  // 1
    Value method = TRY(pattern_method(cx, arg(args, 0), SYMBOL(cx, split))); // 2
    if (!is_undefined(method))
        return CALL(cx, method, arg(args, 0), self, arg(args, 1));
    String *s = as_string(TRY(text_from(cx, self)));                      // 3
    uint32_t limit = as_int32(TRY(regexp_split_limit(cx, arg(args, 1)))); // 4
    String *separator = as_string(TRY(text_from(cx, arg(args, 0))));      // 5
    if (is_undefined(arg(args, 0)))                                       // 6-7
        return from_cell(array_from_values(cx, &(Value){from_cell(s)}, limit > 0));
    if (separator->length == 0) // 9
        return split_into_units(cx, s, MIN(limit, s->length));

    Array *parts = text_list_new(cx);
    for (uint32_t start = 0; limit > 0; limit--) { // 11-16
        int32_t found = string_find(cx, s, separator, start);
        uint32_t end = found < 0 ? s->length : (uint32_t)found;
        TRY(text_list_add(cx, parts, string_slice(cx, s, start, end)));
        if (found < 0)
            break;
        start = end + separator->length;
    }
    return from_cell(parts);
}
