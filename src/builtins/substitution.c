// substitution.c: expand the `$` references of a replacement template.     #sec-getsubstitution
#include "builtins/text.h"

static void add_group(StringBuilder *result, const Substitution *match, uint32_t group) {
    if (match->texts) {
        if (!is_undefined(match->texts[group]))
            builder_add_string(result, as_string(match->texts[group]));
    } else if (match->spans[group * 2] >= 0) {
        builder_add_slice(result, match->subject, match->spans[group * 2],
                          match->spans[group * 2 + 1]);
    }
}

// The digit at `i`, or something above 9.
static uint32_t digit_at(const String *s, uint32_t i) {
    return i < s->length ? (uint32_t)(string_at(s, i) - '0') : 10;
}

// Each of these three takes the position just after a `$`, and returns how many units from there
// it has used, or 0 if the `$` stands for itself.

static uint32_t add_numbered(StringBuilder *result, const String *template, uint32_t i,
                             const Substitution *match) {
    uint32_t group = digit_at(template, i), second = digit_at(template, i + 1), used = 1;
    if (group > 9)
        return 0;
    if (second <= 9 && group * 10 + second < match->group_count) {
        group = group * 10 + second;
        used = 2;
    }
    if (group == 0 || group >= match->group_count)
        return 0;
    add_group(result, match, group);
    return used;
}

static Value add_named(StringBuilder *result, String *template, uint32_t i,
                       const Substitution *match) {
    Context *cx = result->cx;
    if (is_undefined(match->named_groups))
        return from_int32(0);
    int32_t end = string_find(cx, template, as_string(string_from_code_unit(cx, '>')), i);
    if (end < 0) {
        TRY(check_stack(cx)); // each unclosed name searches the rest of the template
        return from_int32(0);
    }
    Key name = key_from_string(cx, as_string(TRY(string_slice(cx, template, i + 1, end))));
    Value text = TRY(get_property(cx, match->named_groups, name));
    if (!is_undefined(text))
        builder_add_string(result, as_string(TRY(to_string(cx, text))));
    return from_int32(end + 1 - i);
}

static Value add_reference(StringBuilder *result, String *template, uint32_t i,
                           const Substitution *match) {
    String *subject = match->subject;
    switch (string_at(template, i)) {
    case '$': builder_add_unit(result, '$'); break;
    case '&': add_group(result, match, 0); break;
    case '`': builder_add_slice(result, subject, 0, match->start); break;
    case '\'':
        builder_add_slice(result, subject, MIN(match->end, subject->length), subject->length);
        break;
    case '<': return add_named(result, template, i, match);
    default: return from_int32(add_numbered(result, template, i, match));
    }
    return from_int32(1);
}

Value text_substitute(StringBuilder *result, String *template, const Substitution *match) {
    uint32_t copied = 0;
    for (uint32_t i = 0; i + 1 < template->length; i++) {
        if (string_at(template, i) != '$')
            continue;
        builder_add_slice(result, template, copied, i);
        uint32_t used = as_int32(TRY(add_reference(result, template, i + 1, match)));
        copied = used ? i + 1 + used : i;
        i += used;
    }
    builder_add_slice(result, template, copied, template->length);
    return VALUE_UNDEFINED;
}
