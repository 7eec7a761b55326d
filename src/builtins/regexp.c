// regexp.c: the RegExp constructor, with its legacy statics, and RegExp.prototype.
#include "builtins/regexp.h"

// IsRegExp ( argument )                                                         #sec-isregexp
Value is_regexp(Context *cx, Value v) {
    if (!is_object(v))
        return VALUE_FALSE;
    Value matcher = TRY(get_property(cx, v, SYMBOL(cx, match)));
    return from_boolean(is_undefined(matcher) ? is_kind(v, KIND_REGEXP) : to_boolean(matcher));
}

// ---- The constructor ----

// RegExpInitialize ( obj, pattern, flags ), as far as the RegExpPattern.
static Value pattern_from_values(Context *cx, Value source, Value flags) {
    source = is_undefined(source) ? ATOM(cx, empty) : TRY(to_string(cx, source));
    flags = is_undefined(flags) ? ATOM(cx, empty) : TRY(to_string(cx, flags));
    return regexp_pattern_for_literal(cx, source, flags);
}

static Value new_of_subclass(Context *cx, Object *prototype, RegExpPattern *pattern) {
    RegExp *regexp = object_new_of_kind(cx, KIND_REGEXP, prototype, sizeof(RegExp));
    WRITE(cx, regexp, regexp->pattern, pattern);
    object_add(cx, &regexp->object, ATOM(cx, lastIndex), from_int32(0), PROPERTY_WRITABLE);
    return from_cell(regexp);
}

// RegExp ( pattern, flags )                                         #sec-regexp-pattern-flags
static Value regexp_constructor(Context *cx, Value self, const Args *args) {
    Value source = arg(args, 0), flags = arg(args, 1), callee = from_cell(args->callee);
    bool source_is_regexp = as_boolean(TRY(is_regexp(cx, source))); // 1
    Value new_target = is_undefined(args->new_target) ? callee : args->new_target;
    if (is_undefined(args->new_target) && source_is_regexp && is_undefined(flags) && // 2
        TRY(get_property(cx, source, ATOM(cx, constructor))) == callee)
        return source;

    RegExpPattern *pattern = NULL;
    if (is_kind(source, KIND_REGEXP)) { // 4
        pattern = is_undefined(flags) ? as_regexp(source)->pattern : NULL;
        source = from_cell(as_regexp(source)->pattern->source);
    } else if (source_is_regexp) { // 5
        source = TRY(get_property(cx, arg(args, 0), ATOM(cx, source)));
        if (is_undefined(flags))
            flags = TRY(get_property(cx, arg(args, 0), ATOM(cx, flags)));
    }
    Value prototype = // 7
        new_target == callee
            ? VALUE_HOLE
            : TRY(prototype_from_constructor(cx, new_target, INTRINSIC_regexp_prototype));
    if (!pattern) // 8
        pattern = (RegExpPattern *)as_cell(TRY(pattern_from_values(cx, source, flags)));
    return is_hole(prototype) ? regexp_new(cx, from_cell(pattern))
                              : new_of_subclass(cx, as_object(prototype), pattern);
}

// EncodeForRegExpEscape ( c )                                      #sec-encodeforregexpescape
static void add_escaped(StringBuilder *result, uint32_t c, bool is_first) {
    if (unicode_is_one_of(c, "^$\\.*+?()[]{}|/") || (c >= '\t' && c <= '\r')) {
        builder_add_unit(result, '\\');
        builder_add_unit(result, c <= '\r' ? (uint32_t) "tnvfr"[c - '\t'] : c);
    } else if ((is_first && unicode_is_ascii_alphanumeric(c)) ||
               unicode_is_one_of(c, ",-=<>#&!%:;@~'`\"") || unicode_is_space_or_line_end(c) ||
               unicode_is_surrogate(c)) {
        text_add_hex(result, c <= 0xFF ? "\\x" : "\\u", c, c <= 0xFF ? 2 : 4, HEX_LOWER);
    } else {
        builder_add_code_point(result, c);
    }
}

// RegExp.escape ( S )                                                      #sec-regexp.escape
static Value regexp_escape(Context *cx, Value self, const Args *args) {
    if (!is_string(arg(args, 0)))
        return throw_type_error(cx, "RegExp.escape requires a string");
    String *s = string_flat(cx, as_string(arg(args, 0)));
    StringBuilder result = {cx};
    for (uint32_t i = 0; i < s->length;)
        add_escaped(&result, text_next_code_point(s, &i), result.length == 0);
    return builder_finish(&result);
}

// ---- Legacy statics ----                          tc39.es/proposal-regexp-legacy-features

// The magic of a getter is one of these, or the number of a group.
enum { STATIC_LAST_PAREN = -1, STATIC_LEFT = -2, STATIC_RIGHT = -3 };

// Returns the RegExpState.
static Value legacy_state(Context *cx, Value self) {
    if (self != from_cell(INTRINSIC(cx, regexp)))
        return throw_type_error(cx, "RegExp's legacy properties can be used only on RegExp itself");
    return from_cell(regexp_state(cx));
}

static Value regexp_get_input(Context *cx, Value self, const Args *args) {
    const RegExpState *state = (RegExpState *)as_cell(TRY(legacy_state(cx, self)));
    if (!is_hole(state->input))
        return state->input;
    return state->last_subject ? from_cell(state->last_subject) : ATOM(cx, empty);
}

static Value regexp_set_input(Context *cx, Value self, const Args *args) {
    RegExpState *state = (RegExpState *)as_cell(TRY(legacy_state(cx, self)));
    Value input = TRY(to_string(cx, arg(args, 0)));
    WRITE(cx, state, state->input, input);
    return VALUE_UNDEFINED;
}

static Value regexp_get_last_part(Context *cx, Value self, const Args *args) {
    const RegExpState *state = (RegExpState *)as_cell(TRY(legacy_state(cx, self)));
    if (!state->last_pattern)
        return ATOM(cx, empty);
    RegExpRun run;
    regexp_start_run(cx, &run, state->last_pattern, state->last_subject);
    TRY(regexp_run_quietly(cx, &run, as_int32(state->last_start)));

    int32_t part = args->callee->magic;
    if (part == STATIC_LEFT)
        return string_slice(cx, run.subject, 0, run.spans[0]);
    if (part == STATIC_RIGHT)
        return string_slice(cx, run.subject, run.spans[1], run.subject->length);
    uint32_t group = part == STATIC_LAST_PAREN ? MAX(run.group_count - 1, 1) : (uint32_t)part;
    Value text = group < run.group_count ? regexp_group_text(cx, run.subject, run.spans, group)
                                         : VALUE_UNDEFINED;
    return is_undefined(text) ? ATOM(cx, empty) : text;
}

// ---- The prototype ----

// RegExp.prototype.exec ( string )                                 #sec-regexp.prototype.exec
static Value regexp_exec_method(Context *cx, Value self, const Args *args) {
    if (unlikely(!is_kind(self, KIND_REGEXP)))
        return throw_incompatible_receiver(cx, self, args);
    return regexp_builtin_exec(cx, as_regexp(self), as_string(TRY(text_from(cx, arg(args, 0)))));
}

// RegExp.prototype.test ( S )                                      #sec-regexp.prototype.test
static Value regexp_test(Context *cx, Value self, const Args *args) {
    RegExpRun run;
    if (likely(is_string(arg(args, 0)) && regexp_is_plain(cx, self))) // the result would go unseen
        return regexp_run_plain(cx, &run, as_regexp(self), as_string(arg(args, 0)));
    TRY(regexp_require_object(cx, self, args));                   // 1-2
    String *s = as_string(TRY(text_from(cx, arg(args, 0))));      // 3
    return from_boolean(!is_null(TRY(regexp_exec(cx, self, s)))); // 4-5
}

// RegExp.prototype.compile ( pattern, flags )                   #sec-regexp.prototype.compile
static Value regexp_compile_method(Context *cx, Value self, const Args *args) {
    RegExp *regexp = as_regexp(TRY(builtin_this(cx, self, args, KIND_REGEXP)));
    if (regexp->legacy_home != cx)
        return throw_type_error(cx, "Cannot compile a RegExp of a subclass or of another realm");
    Value source = arg(args, 0), flags = arg(args, 1);
    if (is_kind(source, KIND_REGEXP) && !is_undefined(flags))
        return throw_type_error(cx, "Cannot supply flags when compiling one RegExp from another");
    RegExpPattern *pattern =
        is_kind(source, KIND_REGEXP)
            ? as_regexp(source)->pattern
            : (RegExpPattern *)as_cell(TRY(pattern_from_values(cx, source, flags)));
    WRITE(cx, regexp, regexp->pattern, pattern);
    TRY(set_property(cx, self, ATOM(cx, lastIndex), from_int32(0), true));
    return self;
}

// RegExpHasFlag ( R, codeUnit )                                            #sec-regexphasflag
static Value regexp_get_flag(Context *cx, Value self, const Args *args) {
    if (self == from_cell(INTRINSIC(cx, regexp_prototype)))
        return VALUE_UNDEFINED;
    const RegExp *regexp = as_regexp(TRY(builtin_this(cx, self, args, KIND_REGEXP)));
    return from_boolean(regexp->pattern->flags & args->callee->magic);
}

// get RegExp.prototype.flags                                  #sec-get-regexp.prototype.flags
static Value regexp_get_flags(Context *cx, Value self, const Args *args) {
#define X(name, letter, accessor) {letter, #accessor},
    static const struct {
        uint8_t letter;
        const char *accessor;
    } flags[] = {REGEXP_FLAGS(X)};
#undef X
    TRY(regexp_require_object(cx, self, args));
    bool is_plain = regexp_is_plain(cx, self);
    uint8_t letters[REGEXP_FLAG_COUNT];
    size_t count = 0;
    for (int i = 0; i < REGEXP_FLAG_COUNT; i++) {
        if (is_plain
                ? as_regexp(self)->pattern->flags >> i & 1
                : to_boolean(TRY(get_property(cx, self, key_from_ascii(cx, flags[i].accessor)))))
            letters[count++] = flags[i].letter;
    }
    return string_from_latin1(cx, letters, count);
}

// EscapeRegExpPattern ( P, F )                                       #sec-escaperegexppattern
static Value escape_source(Context *cx, const String *source) {
    StringBuilder result = {cx};
    bool is_in_class = false, is_escaped = false;
    for (uint32_t i = 0; i < source->length; i++) {
        uint16_t c = string_at(source, i);
        if (!is_escaped && (unicode_is_line_terminator(c) || (c == '/' && !is_in_class)))
            builder_add_unit(&result, '\\');
        if (c == 0x2028 || c == 0x2029)
            text_add_hex(&result, "u", c, 4, HEX_LOWER);
        else
            builder_add_unit(&result, c == '\n' ? 'n' : c == '\r' ? 'r' : c);
        if (!is_escaped && (c == '[' || c == ']'))
            is_in_class = c == '[';
        is_escaped = !is_escaped && c == '\\';
    }
    return builder_finish(&result);
}

// get RegExp.prototype.source                                #sec-get-regexp.prototype.source
static Value regexp_get_source(Context *cx, Value self, const Args *args) {
    if (self == from_cell(INTRINSIC(cx, regexp_prototype)))
        return string_from_ascii(cx, "(?:)");
    String *source = as_regexp(TRY(builtin_this(cx, self, args, KIND_REGEXP)))->pattern->source;
    if (source->length == 0)
        return string_from_ascii(cx, "(?:)");
    bool is_as_written = !string_is_wide(source) && !text_has_unit(source, '/') &&
                         !text_has_unit(source, '\n') && !text_has_unit(source, '\r');
    return is_as_written ? from_cell(source) : escape_source(cx, source);
}

// RegExp.prototype.toString ( )                                #sec-regexp.prototype.tostring
static Value regexp_to_string(Context *cx, Value self, const Args *args) {
    TRY(regexp_require_object(cx, self, args));
    Value source = TRY(to_string(cx, TRY(get_property(cx, self, ATOM(cx, source)))));
    Value flags = TRY(to_string(cx, TRY(get_property(cx, self, ATOM(cx, flags)))));
    StringBuilder result = {cx};
    builder_add_unit(&result, '/');
    builder_add_string(&result, as_string(source));
    builder_add_unit(&result, '/');
    builder_add_string(&result, as_string(flags));
    return builder_finish(&result);
}

// clang-format off
#define LAST_PART(name, part) GETTER(name, regexp_get_last_part, .magic = (part))

static const Builtin constructor_properties[] = {
    LINK_PROTOTYPE(regexp_prototype),
    METHOD("escape", 1, regexp_escape),
    SPECIES,
    ACCESSOR("input", regexp_get_input, regexp_set_input),
    ACCESSOR("$_",    regexp_get_input, regexp_set_input),
    LAST_PART("lastMatch",    0),                 LAST_PART("$&", 0),
    LAST_PART("lastParen",    STATIC_LAST_PAREN), LAST_PART("$+", STATIC_LAST_PAREN),
    LAST_PART("leftContext",  STATIC_LEFT),       LAST_PART("$`", STATIC_LEFT),
    LAST_PART("rightContext", STATIC_RIGHT),      LAST_PART("$'", STATIC_RIGHT),
    LAST_PART("$1", 1), LAST_PART("$2", 2), LAST_PART("$3", 3),
    LAST_PART("$4", 4), LAST_PART("$5", 5), LAST_PART("$6", 6),
    LAST_PART("$7", 7), LAST_PART("$8", 8), LAST_PART("$9", 9),
};

static const Builtin prototype_properties[] = {
    LINK_CONSTRUCTOR(regexp),
    //     name          length  function
    METHOD("exec",       1,      regexp_exec_method, .inlinable = INLINE_REGEXP_EXEC),
    METHOD("@@match",    1,      regexp_symbol_match),
    METHOD("@@matchAll", 1,      regexp_symbol_match_all),
    METHOD("@@replace",  2,      regexp_symbol_replace),
    METHOD("@@search",   1,      regexp_symbol_search),
    METHOD("@@split",    2,      regexp_symbol_split),
    GETTER("flags",              regexp_get_flags),
#define X(name, letter, accessor) GETTER(#accessor, regexp_get_flag, .magic = REGEXP_##name),
    REGEXP_FLAGS(X)
#undef X
    // No fast path relies on these four.
    GETTER("source",             regexp_get_source),
    METHOD("compile",    2,      regexp_compile_method),
    METHOD("test",       1,      regexp_test, .inlinable = INLINE_REGEXP_TEST),
    METHOD("toString",   0,      regexp_to_string),
};
// clang-format on

_Static_assert(COUNT_OF(prototype_properties) == REGEXP_CONSULTED_PROPERTY_COUNT + 4,
               "say whether a new property is consulted");

const BuiltinObject builtin_regexp = {
    .name = "RegExp",
    .native = regexp_constructor,
    .length = 2,
    .is_constructor = true,
    PROPERTIES(constructor_properties),
};

const BuiltinObject builtin_regexp_prototype = {PROPERTIES(prototype_properties)};
