// typed_array.c: making typed arrays: %TypedArray%, and the twelve constructors below it.
#include "builtins/typed_array.h"

#include "builtins/array.h"

Value typed_array_require(Context *cx, Value v) {
    if (likely(is_kind(v, KIND_TYPED_ARRAY)))
        return v;
    return throw_type_error(cx, "%s is not a typed array", describe_value(cx, v));
}

Value typed_array_validate(Context *cx, Value v) {
    TypedArray *array = as_typed_array(TRY(typed_array_require(cx, v)));
    if (unlikely(array->out_of_bounds))
        return throw_type_error(cx, array->buffer->detached ? "The typed array's buffer is detached"
                                                            : "The typed array is out of bounds");
    return from_int64(typed_array_length(array));
}

Value typed_array_check_content(Context *cx, ElementsKind a, ElementsKind b) {
    if (elements_are_bigints(a) == elements_are_bigints(b))
        return VALUE_UNDEFINED;
    return throw_type_error(cx, "Cannot mix BigInt and other types, use explicit conversions");
}

Value typed_array_create(Context *cx, Value constructor, double length) {
    Value argument = from_number(length);
    Value result = TRY(construct(cx, constructor, constructor, 1, &argument));
    if (as_int32(TRY(typed_array_validate(cx, result))) < length)
        return throw_type_error(
            cx, "Derived TypedArray constructor created an array which was too small");
    return result;
}

Value typed_array_species_create(Context *cx, TypedArray *exemplar, uint32_t length) {
    ElementsKind kind = typed_array_kind(exemplar);
    IntrinsicId usual = typed_element_intrinsic(kind);
    Value constructor = TRY(species_constructor(cx, &exemplar->object, usual));
    if (constructor == from_cell(cx->intrinsics[usual]))
        return typed_array_new(cx, kind, NULL, length);
    Value result = TRY(typed_array_create(cx, constructor, length));
    TRY(typed_array_check_content(cx, kind, typed_array_kind(as_typed_array(result))));
    return result;
}

// InitializeTypedArrayFromArrayBuffer                   #sec-initializetypedarrayfromarraybuffer
static Value from_buffer(Context *cx, ElementsKind kind, Object *prototype, ArrayBuffer *buffer,
                         Value offset_value, Value length_value) {
    const char *name = typed_element_class_name(kind);
    uint32_t shift = typed_element_shift(kind), size = 1U << shift;
    uint64_t offset = (uint64_t)as_number(TRY(to_index(cx, offset_value)));
    if (offset & (size - 1))
        return throw_range_error(cx, "start offset of %s should be a multiple of %u", name, size);
    uint64_t length = (uint64_t)as_number(TRY(to_index(cx, length_value)));
    if (buffer->detached)
        return throw_type_error(cx, "Cannot make a %s on a detached ArrayBuffer", name);
    uint32_t available = array_buffer_length(buffer);
    if (offset > available)
        return throw_range_error(cx, "Start offset %.0f is outside the bounds of the buffer",
                                 (double)offset);
    if (offset + (length << shift) > available)
        return throw_range_error(cx, "Invalid typed array length: %.0f", (double)length);
    int32_t count = (int32_t)length;
    if (is_undefined(length_value)) {
        if (!buffer->resizable && available & (size - 1))
            return throw_range_error(cx, "byte length of %s should be a multiple of %u", name,
                                     size);
        count = buffer->resizable ? -1 : (int32_t)((available - offset) >> shift);
    }
    return from_cell(typed_array_new_view(cx, kind, prototype, buffer, (uint32_t)offset, count));
}

Value typed_array_species_view(Context *cx, TypedArray *exemplar, uint32_t byte_offset,
                               int32_t length) {
    ElementsKind kind = typed_array_kind(exemplar);
    IntrinsicId usual = typed_element_intrinsic(kind);
    Value constructor = TRY(species_constructor(cx, &exemplar->object, usual));
    ArrayBuffer *buffer = typed_array_buffer(cx, exemplar);
    const Value list[] = {from_cell(buffer), from_int64(byte_offset),
                          length < 0 ? VALUE_UNDEFINED : from_int32(length)};
    if (constructor == from_cell(cx->intrinsics[usual]))
        return from_buffer(cx, kind, NULL, buffer, list[1], list[2]);
    Value result = TRY(construct(cx, constructor, constructor, length < 0 ? 2 : 3, list));
    TRY(typed_array_validate(cx, result));
    TRY(typed_array_check_content(cx, kind, typed_array_kind(as_typed_array(result))));
    return result;
}

Value typed_array_copy_from(Context *cx, TypedArray *target, uint32_t offset, Value source,
                            uint32_t count) {
    bool takes_numbers = !elements_are_bigints(typed_array_kind(target));
    for (uint32_t i = 0; i < count; i++) {
        Value value = elements_get_dense(as_object(source), i);
        if (takes_numbers && is_number(value) && offset + i < target->length) {
            typed_array_store(target, offset + i, value);
            continue;
        }
        TRY(check_stack(cx));
        TRY(typed_array_set_element(cx, target, offset + i, TRY(get_index(cx, source, i))));
    }
    return from_cell(target);
}

// InitializeTypedArrayFromTypedArray                     #sec-initializetypedarrayfromtypedarray
static Value from_typed_array(Context *cx, ElementsKind kind, Object *prototype,
                              TypedArray *source) {
    uint32_t length = as_int32(TRY(typed_array_validate(cx, from_cell(source))));
    Value result = TRY(typed_array_new(cx, kind, prototype, length));
    TRY(typed_array_check_content(cx, kind, typed_array_kind(source)));
    typed_elements_copy(kind, as_typed_array(result)->data, typed_array_kind(source), source->data,
                        length);
    keep_alive(source);
    return result;
}

// Converting these runs no JavaScript, so they need not be listed first.
static bool is_plain_list_of_numbers(Context *cx, Value v) {
    return iterates_as_plain_array(cx, v) &&
           (as_cell(v)->elements == ELEMENTS_INT32 || as_cell(v)->elements == ELEMENTS_DOUBLE);
}

static Value from_object(Context *cx, ElementsKind kind, Object *prototype, Value source) {
    if (!is_plain_list_of_numbers(cx, source)) {
        Value method = TRY(get_method(cx, source, SYMBOL(cx, iterator)));
        if (!is_undefined(method))
            source = TRY(array_from_iterable(cx, source, method));
    }
    double length = as_number(TRY(length_of_array_like(cx, source)));
    Value result = TRY(typed_array_new(cx, kind, prototype, length));
    return typed_array_copy_from(cx, as_typed_array(result), 0, source, (uint32_t)length);
}

// TypedArray ( ...args )                                                         #sec-typedarray
static Value typed_constructor(Context *cx, Value self, const Args *args) {
    ElementsKind kind = args->callee->magic;
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    Value first = arg(args, 0);
    double length = is_object(first) ? 0 : as_number(TRY(to_index(cx, first)));
    Object *prototype = NULL;
    if (args->new_target != from_cell(args->callee))
        prototype = as_object(TRY(
            prototype_from_constructor(cx, args->new_target, typed_element_intrinsic(kind) + 1)));
    if (!is_object(first))
        return typed_array_new(cx, kind, prototype, length);
    if (is_kind(first, KIND_TYPED_ARRAY))
        return from_typed_array(cx, kind, prototype, as_typed_array(first));
    if (is_kind(first, KIND_ARRAY_BUFFER) || is_kind(first, KIND_SHARED_ARRAY_BUFFER))
        return from_buffer(cx, kind, prototype, as_array_buffer(first), arg(args, 1), arg(args, 2));
    return from_object(cx, kind, prototype, first);
}

static Value abstract_constructor(Context *cx, Value self, const Args *args) {
    return throw_type_error(cx, "Abstract class TypedArray not directly constructable");
}

// %TypedArray%.of ( ...items )                                              #sec-%typedarray%.of
static Value typed_of(Context *cx, Value self, const Args *args) {
    Value result = TRY(typed_array_create(cx, self, args->count));
    for (uint32_t i = 0; i < args->count; i++)
        TRY(typed_array_set_element(cx, as_typed_array(result), i, args->values[i]));
    return result;
}

// clang-format off
// %TypedArray%.from ( source [ , mapper [ , thisArg ] ] )                 #sec-%typedarray%.from
static const char from_source[] =
    "from(source, f, thisArg) {"
    "    if (!isConstructor(this)) throwNotConstructor(this);"
    "    if (f !== undefined && !isCallable(f)) throwNotCallable(f);"
    "    const method = getIteratorMethod(source, iteratorSymbol);"
    "    const o = method === undefined ? toObject(source) : iterableToArray(source, method);"
    "    const n = toLength(o.length), result = typedArrayCreate(this, n);"
    "    if (f === undefined) return typedArrayCopyFrom(result, o, n);"
    "    for (let k = 0; k < n; k++) {"
    "        const v = o[k];"
    "        result[k] = " CALL_BACK("v, k") ";"
    "    }"
    "    return result;"
    "}";

static const Builtin abstract_statics[] = {
    LINK_PROTOTYPE(typed_array_prototype),
    SCRIPTED("from", 1, from_source),
    METHOD("of",     0, typed_of),
    SPECIES,
};

const BuiltinObject builtin_typed_array = {
    .name = "TypedArray", .native = abstract_constructor, .is_constructor = true,
    PROPERTIES(abstract_statics)};

#define UINT8_STATICS \
    METHOD("fromBase64",    1, uint8_array_from_base64), \
    METHOD("fromHex",       1, uint8_array_from_hex)
#define UINT8_METHODS \
    METHOD("setFromBase64", 1, uint8_array_set_from_base64), \
    METHOD("setFromHex",    1, uint8_array_set_from_hex), \
    METHOD("toBase64",      0, uint8_array_to_base64), \
    METHOD("toHex",         0, uint8_array_to_hex)

#define TYPED_CLASS(id, class_name, kind, size, statics, methods) \
    static const Builtin id##_statics[] = { \
        LINK_PROTOTYPE(id##_prototype), NUMBER("BYTES_PER_ELEMENT", size), statics}; \
    static const Builtin id##_methods[] = { \
        LINK_CONSTRUCTOR(id), NUMBER("BYTES_PER_ELEMENT", size), methods}; \
    const BuiltinObject builtin_##id = { \
        .name = class_name, .native = typed_constructor, .length = 3, .is_constructor = true, \
        .magic = ELEMENTS_##kind, .parent = INTRINSIC_typed_array, PROPERTIES(id##_statics)}; \
    const BuiltinObject builtin_##id##_prototype = { \
        .parent = INTRINSIC_typed_array_prototype, PROPERTIES(id##_methods)};

//          intrinsic            name                 kind           size  further rows
TYPED_CLASS(int8_array,          "Int8Array",         INT8,          1,    , )
TYPED_CLASS(uint8_array,         "Uint8Array",        UINT8,         1,    UINT8_STATICS, UINT8_METHODS)
TYPED_CLASS(uint8_clamped_array, "Uint8ClampedArray", UINT8_CLAMPED, 1,    , )
TYPED_CLASS(int16_array,         "Int16Array",        INT16,         2,    , )
TYPED_CLASS(uint16_array,        "Uint16Array",       UINT16,        2,    , )
TYPED_CLASS(int32_array,         "Int32Array",        TYPED_INT32,   4,    , )
TYPED_CLASS(uint32_array,        "Uint32Array",       UINT32,        4,    , )
TYPED_CLASS(float16_array,       "Float16Array",      FLOAT16,       2,    , )
TYPED_CLASS(float32_array,       "Float32Array",      FLOAT32,       4,    , )
TYPED_CLASS(float64_array,       "Float64Array",      FLOAT64,       8,    , )
TYPED_CLASS(bigint64_array,      "BigInt64Array",     BIGINT64,      8,    , )
TYPED_CLASS(biguint64_array,     "BigUint64Array",    BIGUINT64,     8,    , )
// clang-format on
