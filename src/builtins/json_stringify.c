// json_stringify.c: from values to JSON text.
//
// Everything goes straight into one builder. A member's value is resolved (toJSON, the replacer,
// unwrapping) before its key is written, so one that turns out to have no text leaves no trace.
#include "builtins/json.h"

#include "object/access.h"
#include "object/elements.h"
#include "object/enumerate.h"

enum { MAX_GAP = 10 };

// An array or object that is being written.
typedef struct OpenContainer {
    Value value;
    uint32_t depth; // 1 for the outermost
    const struct OpenContainer *outer;
} OpenContainer;

typedef struct {
    Context *cx;
    StringBuilder out;
    Value replacer; // a function, or the hole
    bool has_key_list;
    ValueList key_list;
    String *gap; // or NULL
    const OpenContainer *open;
    Key key; // of the member being written
    JsonState *state;
} JsonWriter;

static Value write_other_value(JsonWriter *writer, Value value);

// ---- Primitives ----

static ALWAYS_INLINE void store_unit(const StringBuilder *out, size_t i, char c, bool wide) {
    if (wide)
        ((uint16_t *)out->characters)[i] = (uint8_t)c;
    else
        ((char *)out->characters)[i] = c;
}

static ALWAYS_INLINE void write_char(JsonWriter *writer, char c) {
    StringBuilder *out = &writer->out;
    if (likely(builder_reserve(out, 1)))
        store_unit(out, out->length++, c, out->wide);
}

static void write_escape(JsonWriter *writer, uint32_t c) {
    static const char letters[] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                   ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    if (c < sizeof letters && letters[c]) {
        write_char(writer, '\\');
        write_char(writer, letters[c]);
    } else if (c > 0xFFFF) {
        builder_add_code_point(&writer->out, c);
    } else {
        text_add_hex(&writer->out, "\\u", c, 4, HEX_LOWER);
    }
}

// The first position from `i` on that ends a flat string, or holds what may need an escape.
static uint32_t skip_plain_text(const String *s, uint32_t i) {
    for (bool wide = string_is_wide(s); i < s->length; i += VECTOR_BYTES >> wide) {
        uint64_t special =
            wide ? json_special_lanes(string_utf16(s) + i, true) |
                       LANE_MASK((load_units8(string_utf16(s) + i) & 0xF800) == 0xD800)
                 : json_special_lanes(string_latin1(s) + i, false);
        if (special)
            return MIN(i + (first_lane(special) >> wide), s->length);
    }
    return s->length;
}

// QuoteJSONString ( value )                                              #sec-quotejsonstring
static NEVER_INLINE void write_any_string(JsonWriter *writer, String *s) {
    if (writer->out.overflowed) // the builder allocates no more, so it would miss an interrupt
        return;
    string_flat(writer->cx, s);
    write_char(writer, '"');
    for (uint32_t i = 0; i < s->length;) {
        uint32_t start = i;
        i = skip_plain_text(s, start);
        builder_add_slice(&writer->out, s, start, i);
        if (i < s->length)
            write_escape(writer, text_next_code_point(s, &i));
    }
    write_char(writer, '"');
}

// Copies Latin-1 text while checking it, and returns false if it needs an escape.
static ALWAYS_INLINE bool try_plain_string(StringBuilder *out, const String *s, bool wide) {
    const uint8_t *from = string_latin1(s);
    size_t at = out->length, length = s->length;
    char *to = (char *)out->characters + ((at + 1) << wide);
    for (size_t i = 0; i < length; i += VECTOR_BYTES) {
        uint64_t special = json_special_lanes(from + i, false);
        if (unlikely(i + (special ? first_lane(special) : length) < length))
            return false;
        if (wide)
            store_widened(to + i * 2, load_bytes16(from + i));
        else
            *(Bytes16 *)(to + i) = load_bytes16(from + i);
    }
    store_unit(out, at, '"', wide);
    store_unit(out, at + 1 + length, '"', wide);
    out->length = at + length + 2;
    return true;
}

static ALWAYS_INLINE void write_string(JsonWriter *writer, String *s) {
    StringBuilder *out = &writer->out;
    bool is_simple = s->characters && !string_is_wide(s) &&
                     s->length + 2 + VECTOR_BYTES <= out->capacity - out->length;
    if (unlikely(!is_simple) ||
        unlikely(out->wide ? !try_plain_string(out, s, true) : !try_plain_string(out, s, false)))
        write_any_string(writer, s);
}

// SerializeJSONProperty, steps 5-11, for a resolved value. Undefined is written as in an array.
static ALWAYS_INLINE Value write_value(JsonWriter *writer, Value value) {
    if (is_string(value))
        write_string(writer, as_string(value));
    else if (is_int32(value) || (is_number(value) && isfinite(as_double(value))))
        builder_add_number(&writer->out, value);
    else
        return write_other_value(writer, value);
    return VALUE_UNDEFINED;
}

// ---- Resolving a member ----

static PlainShape *plain_shape_entry(const JsonWriter *writer, uint32_t id) {
    return &writer->state->plain_shapes[id % COUNT_OF(writer->state->plain_shapes)];
}

static ALWAYS_INLINE bool lacks_to_json(const JsonWriter *writer, const Object *o) {
    const PlainShape *known = plain_shape_entry(writer, o->cell.shape);
    return known->shape == object_shape(writer->cx, o) &&
           (!known->chain || watchpoint_holds(known->chain));
}

static Value find_to_json(JsonWriter *writer, Value value) {
    Context *cx = writer->cx;
    const Shape *shape = is_object(value) ? object_shape(cx, as_object(value)) : NULL;
    if (shape && lacks_to_json(writer, as_object(value)))
        return VALUE_UNDEFINED;
    if (shape && !shape_is_own(shape)) {
        AccessPlan plan = access_plan_get(cx, shape->id, ATOM(cx, toJSON));
        if (plan.kind == ACCESS_MISSING) {
            *plain_shape_entry(writer, shape->id) = (PlainShape){shape, plan.chain};
            heap_barrier_all(heap_of(cx), writer->state);
        }
    }
    return get_property(cx, value, ATOM(cx, toJSON));
}

static Value unwrap(Context *cx, Value value) {
    switch (as_cell(value)->kind) {
    case KIND_NUMBER_OBJECT: return to_number(cx, value);
    case KIND_STRING_OBJECT: return to_string(cx, value);
    case KIND_BOOLEAN_OBJECT:
    case KIND_BIGINT_OBJECT: return ((Wrapper *)as_cell(value))->value;
    default: return value;
    }
}

// SerializeJSONProperty, steps 2-4. Returns undefined for a value that has no text.
static NEVER_INLINE Value resolve_slowly(JsonWriter *writer, Value holder, Key key, Value value) {
    Context *cx = writer->cx;
    if (is_object(value) || is_bigint(value)) { // 2
        Value to_json = TRY(find_to_json(writer, value));
        if (is_callable(to_json))
            value = TRY(CALL(cx, to_json, value, key_to_value(cx, key)));
    }
    if (!is_hole(writer->replacer)) // 3
        value = TRY(CALL(cx, writer->replacer, holder, key_to_value(cx, key), value));
    if (is_symbol(value) || is_callable(value))
        return VALUE_UNDEFINED;
    return is_object(value) ? unwrap(cx, value) : value; // 4
}

static ALWAYS_INLINE Value resolve(JsonWriter *writer, Value holder, Key key, Value value) {
    bool is_itself = !is_cell(value) || is_string(value) ||
                     ((is_kind(value, KIND_OBJECT) || is_kind(value, KIND_ARRAY)) &&
                      lacks_to_json(writer, as_object(value)));
    return likely(is_itself && is_hole(writer->replacer))
               ? value
               : resolve_slowly(writer, holder, key, value);
}

// ---- Containers ----

static NEVER_INLINE void write_indentation(JsonWriter *writer, uint32_t depth) {
    write_char(writer, '\n');
    while (depth-- > 0)
        builder_add_string(&writer->out, writer->gap);
}

static ALWAYS_INLINE void write_line_break(JsonWriter *writer, uint32_t depth) {
    if (writer->gap)
        write_indentation(writer, depth);
}

// Returns whether the container has any member so far.
static ALWAYS_INLINE Value write_member(JsonWriter *writer, Key key, Value value,
                                        bool follows_another) {
    value = TRY(resolve(writer, writer->open->value, key, value));
    if (is_undefined(value))
        return from_boolean(follows_another);
    if (follows_another)
        write_char(writer, ',');
    write_line_break(writer, writer->open->depth);
    write_string(writer, as_string(key_is_index(key) ? key_to_value(writer->cx, key) : key));
    write_char(writer, ':');
    if (writer->gap)
        write_char(writer, ' ');
    writer->key = key;
    TRY(write_value(writer, value));
    return VALUE_TRUE;
}

// These three return whether they wrote any member.

// While the object keeps the shared shape that `listed` is of, its slots are its properties.
static Value write_enumerated(JsonWriter *writer, Object *o, const Enumeration *listed) {
    const Shape *shape = object_shape(writer->cx, o);
    const Values *keys = listed->keys, *slots = listed->slots;
    bool is_plain = listed->cell.flags & ENUMERATION_PLAIN_DATA && !shape_is_own(shape);
    Value any = VALUE_FALSE;
    for (uint32_t i = 0; i < keys->cell.count; i++) {
        Value value = likely(is_plain && o->cell.shape == shape->id)
                          ? *object_slot(shape, o, as_int32(slots->items[i]))
                          : TRY(get_property(writer->cx, from_cell(o), keys->items[i]));
        any = TRY(write_member(writer, keys->items[i], value, as_boolean(any)));
    }
    return any;
}

// SerializeJSONObject ( state, value ), steps 5-8                    #sec-serializejsonobject
static Value write_properties(JsonWriter *writer, Object *o) {
    Context *cx = writer->cx;
    ValueList keys = writer->key_list;
    if (!writer->has_key_list) {
        const Enumeration *listed = object_enumeration(cx, o);
        if (listed)
            return write_enumerated(writer, o, listed);
        TRY(enumerable_own_keys(cx, o, &keys));
    }
    Value any = VALUE_FALSE;
    for (uint32_t i = 0; i < value_list_count(&keys); i++) {
        Key key = value_list_items(&keys)[i];
        Value value = TRY(get_property(cx, from_cell(o), key));
        any = TRY(write_member(writer, key, value, as_boolean(any)));
    }
    return any;
}

// SerializeJSONArray ( state, value ), steps 6-8                      #sec-serializejsonarray
static Value write_elements(JsonWriter *writer, Value array) {
    Context *cx = writer->cx;
    double length = is_kind(array, KIND_ARRAY) ? as_array(array)->elements.length
                                               : as_number(TRY(length_of_array_like(cx, array)));
    if (2 * length > STRING_MAX_LENGTH)
        return throw_range_error(cx, "Invalid string length");
    for (uint32_t i = 0; i < length && !writer->out.overflowed; i++) {
        TRY(check_stack(cx));
        Value value = elements_get_dense(as_object(array), i);
        if (is_hole(value))
            value = TRY(get_index(cx, array, i));
        value = TRY(resolve(writer, array, key_from_index(i), value));
        if (i > 0)
            write_char(writer, ',');
        write_line_break(writer, writer->open->depth);
        writer->key = key_from_index(i);
        TRY(write_value(writer, value));
    }
    return from_boolean(length > 0);
}

static Value write_container(JsonWriter *writer, Value value) {
    Context *cx = writer->cx;
    TRY(check_stack(cx));
    if (writer->out.overflowed)
        return builder_finish(&writer->out); // which throws
    bool as_list = !is_kind(value, KIND_OBJECT) && as_boolean(TRY(is_array(cx, value)));
    for (const OpenContainer *open = writer->open; open; open = open->outer) {
        if (open->value == value)
            return throw_type_error(
                cx, "Converting circular structure to JSON: property '%s' closes the circle",
                key_to_utf8(cx, writer->key));
    }
    OpenContainer container = {value, writer->open ? writer->open->depth + 1 : 1, writer->open};
    writer->open = &container;
    write_char(writer, as_list ? '[' : '{');
    Value any =
        as_list ? write_elements(writer, value) : write_properties(writer, as_object(value));
    writer->open = container.outer;
    if (as_boolean(TRY(any)))
        write_line_break(writer, container.depth - 1);
    write_char(writer, as_list ? ']' : '}');
    return VALUE_UNDEFINED;
}

static Value write_other_value(JsonWriter *writer, Value value) {
    if (is_kind(value, KIND_RAW_JSON))
        builder_add_string(&writer->out, as_string(((Wrapper *)as_cell(value))->value));
    else if (is_object(value))
        return write_container(writer, value);
    else if (is_bigint(value))
        return throw_type_error(writer->cx, "Do not know how to serialize a BigInt");
    else
        builder_add_string(&writer->out, as_string(!is_boolean(value)  ? ATOM(writer->cx, null)
                                                   : as_boolean(value) ? ATOM(writer->cx, true)
                                                                       : ATOM(writer->cx, false)));
    return VALUE_UNDEFINED;
}

// ---- The arguments ----

// Step 5.b.ii.
static Value read_key_list(JsonWriter *writer, Value list) {
    Context *cx = writer->cx;
    Object *seen = object_new(cx);
    uint64_t length = (uint64_t)as_number(TRY(length_of_array_like(cx, list)));
    for (uint64_t i = 0; i < length; i++) {
        TRY(check_stack(cx));
        Value item = TRY(get_index(cx, list, i));
        if (!is_string(item) && !is_number(item) && !is_kind(item, KIND_STRING_OBJECT) &&
            !is_kind(item, KIND_NUMBER_OBJECT))
            continue;
        Key key = key_from_string(cx, as_string(TRY(to_string(cx, item))));
        if (as_boolean(TRY(has_own_property(cx, seen, key))))
            continue;
        TRY(create_data_property(cx, seen, key, VALUE_TRUE));
        value_list_push(cx, NULL, &writer->key_list, key);
    }
    writer->has_key_list = true;
    return VALUE_UNDEFINED;
}

// Steps 6-9.
static Value read_gap(JsonWriter *writer, Value space) {
    Context *cx = writer->cx;
    if (is_object(space))
        space = TRY(unwrap(cx, space));
    if (is_number(space)) {
        uint32_t count = as_int32(TRY(text_position(cx, space, MAX_GAP, 0)));
        space = string_from_latin1(cx, (const uint8_t *)"          ", count);
    }
    if (is_string(space) && as_string(space)->length > 0)
        writer->gap = as_string(
            string_slice(cx, as_string(space), 0, MIN(as_string(space)->length, MAX_GAP)));
    return VALUE_UNDEFINED;
}

// JSON.stringify ( value [ , replacer [ , space ] ] )                     #sec-json.stringify
Value json_stringify(Context *cx, Value self, const Args *args) {
    BuilderRoom room;
    JsonWriter writer = {cx, builder_in(cx, &room), .state = json_state(cx)};
    Value holder = VALUE_UNDEFINED;  // which only a replacer can see
    if (is_callable(arg(args, 1))) { // 5.a, 10-11
        writer.replacer = arg(args, 1);
        holder = from_cell(object_new(cx));
        object_add(cx, as_object(holder), ATOM(cx, empty), arg(args, 0), PROPERTY_DEFAULT);
    } else if (as_boolean(TRY(is_array(cx, arg(args, 1))))) { // 5.b
        TRY(read_key_list(&writer, arg(args, 1)));
    }
    if (args->count > 2)
        TRY(read_gap(&writer, arg(args, 2)));
    Value value = TRY(resolve(&writer, holder, ATOM(cx, empty), arg(args, 0))); // 13
    if (is_undefined(value))
        return VALUE_UNDEFINED;
    TRY(write_value(&writer, value));
    return builder_finish(&writer.out);
}
