// data_view.c: DataView. An accessor's `magic` is the kind of element that it reads or writes.
#include "builtins/builtin.h"
#include "object/array_buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are stored low byte first");

static Value throw_out_of_bounds(Context *cx, const TypedArray *view) {
    return throw_type_error(cx, view->buffer->detached ? "The DataView's buffer is detached"
                                                       : "The DataView is out of bounds");
}

static Value check_range(Context *cx, const ArrayBuffer *buffer, double offset, double length) {
    if (buffer->detached)
        return throw_type_error(cx, "Cannot make a DataView on a detached ArrayBuffer");
    if (offset > array_buffer_length(buffer))
        return throw_range_error(cx, "Start offset %.0f is outside the bounds of the buffer",
                                 offset);
    if (offset + length > array_buffer_length(buffer))
        return throw_range_error(cx, "Invalid DataView length %.0f", length);
    return VALUE_UNDEFINED;
}

// DataView ( buffer [ , byteOffset [ , byteLength ] ] )  #sec-dataview-buffer-byteoffset-bytelength
static Value view_constructor(Context *cx, Value self, const Args *args) {
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    if (!is_kind(arg(args, 0), KIND_ARRAY_BUFFER) &&
        !is_kind(arg(args, 0), KIND_SHARED_ARRAY_BUFFER))
        return throw_type_error(cx,
                                "First argument to DataView constructor must be an ArrayBuffer");
    ArrayBuffer *buffer = as_array_buffer(arg(args, 0));
    double offset = as_number(TRY(to_index(cx, arg(args, 1))));
    TRY(check_range(cx, buffer, offset, 0));
    double available = array_buffer_length(buffer) - offset;
    double length = buffer->resizable ? -1 : available;
    if (!is_undefined(arg(args, 2))) {
        length = as_number(TRY(to_index(cx, arg(args, 2))));
        if (length > available)
            return throw_range_error(cx, "Invalid DataView length %.0f", length);
    }
    Value parent =
        TRY(prototype_from_constructor(cx, args->new_target, INTRINSIC_data_view_prototype));
    TRY(check_range(cx, buffer, offset, length));
    return from_cell(typed_array_new_view(cx, ELEMENTS_NONE, as_object(parent), buffer,
                                          (uint32_t)offset, (int32_t)length));
}

static Value view_this(Context *cx, Value self, const Args *args) {
    return builtin_this(cx, self, args, KIND_DATA_VIEW);
}

static Value view_buffer(Context *cx, Value self, const Args *args) {
    return from_cell(as_typed_array(TRY(view_this(cx, self, args)))->buffer);
}

static Value view_byte_length(Context *cx, Value self, const Args *args) {
    TypedArray *view = as_typed_array(TRY(view_this(cx, self, args)));
    return view->out_of_bounds ? throw_out_of_bounds(cx, view)
                               : from_int64(typed_array_length(view));
}

static Value view_byte_offset(Context *cx, Value self, const Args *args) {
    const TypedArray *view = as_typed_array(TRY(view_this(cx, self, args)));
    return view->out_of_bounds ? throw_out_of_bounds(cx, view) : from_int64(view->byte_offset);
}

static Value check_access(Context *cx, TypedArray *view, double index, size_t size) {
    if (likely(index + (double)size <= typed_array_length(view)))
        return VALUE_UNDEFINED;
    return view->out_of_bounds
               ? throw_out_of_bounds(cx, view)
               : throw_range_error(cx, "Offset is outside the bounds of the DataView");
}

// Each case is a single move, where a variable size would be a call.
static ALWAYS_INLINE void copy_element(void *to, const void *from, size_t size) {
    switch (size) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8); break;
    }
}

static uint64_t order_bytes(uint64_t bits, size_t size, Value little_endian) {
    return to_boolean(little_endian) ? bits : __builtin_bswap64(bits) >> (64 - 8 * size);
}

// GetViewValue                                                                 #sec-getviewvalue
static Value view_get(Context *cx, Value self, const Args *args) {
    TypedArray *view = as_typed_array(TRY(view_this(cx, self, args)));
    ElementsKind kind = args->callee->magic;
    size_t size = (size_t)1 << typed_element_shift(kind);
    double index = as_number(TRY(to_index(cx, arg(args, 0))));
    TRY(check_access(cx, view, index, size));
    uint64_t bits = 0;
    copy_element(&bits, view->data + (size_t)index, size);
    bits = order_bytes(bits, size, arg(args, 1));
    return typed_element_load(cx, kind, &bits);
}

// SetViewValue                                                                 #sec-setviewvalue
static Value view_set(Context *cx, Value self, const Args *args) {
    TypedArray *view = as_typed_array(TRY(view_this(cx, self, args)));
    ElementsKind kind = args->callee->magic;
    size_t size = (size_t)1 << typed_element_shift(kind);
    double index = as_number(TRY(to_index(cx, arg(args, 0))));
    uint64_t bits = 0;
    typed_element_store(kind, &bits, TRY(typed_element_convert(cx, kind, arg(args, 1))));
    TRY(check_access(cx, view, index, size));
    bits = order_bytes(bits, size, arg(args, 2));
    copy_element(view->data + (size_t)index, &bits, size);
    return VALUE_UNDEFINED;
}

// clang-format off
#define GET_AND_SET(type, kind) \
    METHOD("get" type, 1, view_get, .magic = ELEMENTS_##kind, .inlinable = INLINE_VIEW_GET), \
    METHOD("set" type, 2, view_set, .magic = ELEMENTS_##kind, .inlinable = INLINE_VIEW_SET)

static const Builtin statics[] = {LINK_PROTOTYPE(data_view_prototype)};

static const Builtin prototype[] = {
    LINK_CONSTRUCTOR(data_view),
    GETTER("buffer",     view_buffer),
    GETTER("byteLength", view_byte_length),
    GETTER("byteOffset", view_byte_offset),
    GET_AND_SET("Int8",      INT8),
    GET_AND_SET("Uint8",     UINT8),
    GET_AND_SET("Int16",     INT16),
    GET_AND_SET("Uint16",    UINT16),
    GET_AND_SET("Int32",     TYPED_INT32),
    GET_AND_SET("Uint32",    UINT32),
    GET_AND_SET("Float16",   FLOAT16),
    GET_AND_SET("Float32",   FLOAT32),
    GET_AND_SET("Float64",   FLOAT64),
    GET_AND_SET("BigInt64",  BIGINT64),
    GET_AND_SET("BigUint64", BIGUINT64),
    TO_STRING_TAG("DataView"),
};
// clang-format on

const BuiltinObject builtin_data_view = {.name = "DataView",
                                         .native = view_constructor,
                                         .length = 1,
                                         .is_constructor = true,
                                         PROPERTIES(statics)};
const BuiltinObject builtin_data_view_prototype = {PROPERTIES(prototype)};
