// array_buffer.c: ArrayBuffer and SharedArrayBuffer.
//
// The two classes share most of their functions, and `magic` is the kind of cell that each takes.
#include "object/array_buffer.h"

#include "builtins/builtin.h"

static Value buffer_this(Context *cx, Value self, const Args *args) {
    return builtin_this(cx, self, args, args->callee->magic);
}

static Value throw_detached(Context *cx) { return throw_type_error(cx, "ArrayBuffer is detached"); }

// GetArrayBufferMaxByteLengthOption ( options ), with -1 for none.
static Value max_length_option(Context *cx, Value options) {
    if (!is_object(options))
        return from_int32(-1);
    Value max = TRY(get_property(cx, options, key_from_ascii(cx, "maxByteLength")));
    return is_undefined(max) ? from_int32(-1) : to_index(cx, max);
}

// ArrayBuffer ( length [ , options ] )                                   #sec-arraybuffer-length
static Value buffer_constructor(Context *cx, Value self, const Args *args) {
    bool shared = args->callee->magic == KIND_SHARED_ARRAY_BUFFER;
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    double length = as_number(TRY(to_index(cx, arg(args, 0))));
    double max = as_number(TRY(max_length_option(cx, arg(args, 1))));
    if (max >= 0 && length > max)
        return throw_range_error(cx, "Invalid array buffer max length");
    Object *prototype = as_object(TRY(prototype_from_constructor(
        cx, args->new_target,
        shared ? INTRINSIC_shared_array_buffer_prototype : INTRINSIC_array_buffer_prototype)));
    return shared ? shared_array_buffer_new(cx, prototype, length, max)
                  : array_buffer_new(cx, prototype, length, max);
}

static Value buffer_is_view(Context *cx, Value self, const Args *args) {
    return from_boolean(is_kind(arg(args, 0), KIND_TYPED_ARRAY) ||
                        is_kind(arg(args, 0), KIND_DATA_VIEW));
}

static Value buffer_byte_length(Context *cx, Value self, const Args *args) {
    return from_int64(array_buffer_length(as_array_buffer(TRY(buffer_this(cx, self, args)))));
}

static Value buffer_max_byte_length(Context *cx, Value self, const Args *args) {
    return from_int64(as_array_buffer(TRY(buffer_this(cx, self, args)))->max_byte_length);
}

static Value buffer_resizable(Context *cx, Value self, const Args *args) {
    return from_boolean(as_array_buffer(TRY(buffer_this(cx, self, args)))->resizable);
}

static Value buffer_detached(Context *cx, Value self, const Args *args) {
    return from_boolean(as_array_buffer(TRY(buffer_this(cx, self, args)))->detached);
}

// ArrayBuffer.prototype.resize ( newLength )                   #sec-arraybuffer.prototype.resize
// SharedArrayBuffer.prototype.grow ( newLength )           #sec-sharedarraybuffer.prototype.grow
static Value buffer_resize(Context *cx, Value self, const Args *args) {
    ArrayBuffer *buffer = as_array_buffer(TRY(buffer_this(cx, self, args)));
    if (!buffer->resizable)
        return throw_type_error(cx, "The buffer's length is fixed");
    double length = as_number(TRY(to_index(cx, arg(args, 0))));
    if (buffer->detached)
        return throw_detached(cx);
    if (length > buffer->max_byte_length)
        return throw_range_error(cx, "Invalid length: %.0f is above maxByteLength", length);
    if (!buffer->shared)
        TRY(array_buffer_resize(cx, buffer, (uint32_t)length));
    else if (!shared_memory_grow(buffer->shared, (uint32_t)length))
        return throw_range_error(cx, "Invalid length: a SharedArrayBuffer cannot shrink");
    return VALUE_UNDEFINED;
}

static Value buffer_species_create(Context *cx, ArrayBuffer *buffer, uint32_t length) {
    Value constructor = TRY(species_constructor(cx, &buffer->object,
                                                buffer->shared ? INTRINSIC_shared_array_buffer
                                                               : INTRINSIC_array_buffer));
    Value argument = from_int64(length);
    Value created = TRY(construct(cx, constructor, constructor, 1, &argument));
    if (!is_kind(created, buffer->object.cell.kind))
        return throw_type_error(cx, "The species constructor returned no buffer of this class");
    const ArrayBuffer *result = as_array_buffer(created);
    if (result->detached)
        return throw_detached(cx);
    if (result == buffer || (buffer->shared && result->shared == buffer->shared))
        return throw_type_error(cx, "The species constructor returned the same buffer");
    if (array_buffer_length(result) < length)
        return throw_type_error(cx, "The species constructor returned too short a buffer");
    return created;
}

// ArrayBuffer.prototype.slice ( start, end )                    #sec-arraybuffer.prototype.slice
static Value buffer_slice(Context *cx, Value self, const Args *args) {
    ArrayBuffer *buffer = as_array_buffer(TRY(buffer_this(cx, self, args)));
    if (buffer->detached)
        return throw_detached(cx);
    uint32_t length = array_buffer_length(buffer);
    uint32_t start = as_int32(TRY(to_relative_index(cx, arg(args, 0), length, 0)));
    uint32_t end = as_int32(TRY(to_relative_index(cx, arg(args, 1), length, length)));
    Value result = TRY(buffer_species_create(cx, buffer, MAX(start, end) - start));
    if (buffer->detached)
        return throw_detached(cx);
    length = array_buffer_length(buffer); // it may have shrunk
    end = MIN(end, length);
    if (start < end)
        memcpy(as_array_buffer(result)->data, buffer->data + start, end - start);
    return result;
}

// ArrayBufferCopyAndDetach                                         #sec-arraybuffercopyanddetach
static Value copy_and_detach(Context *cx, Value self, const Args *args, bool may_be_resizable) {
    ArrayBuffer *buffer = as_array_buffer(TRY(buffer_this(cx, self, args)));
    double length = buffer->byte_length;
    if (!is_undefined(arg(args, 0)))
        length = as_number(TRY(to_index(cx, arg(args, 0))));
    if (buffer->detached)
        return throw_detached(cx);
    return array_buffer_transfer(cx, buffer, length, may_be_resizable && buffer->resizable);
}

static Value buffer_transfer(Context *cx, Value self, const Args *args) {
    return copy_and_detach(cx, self, args, true);
}

static Value buffer_transfer_to_fixed_length(Context *cx, Value self, const Args *args) {
    return copy_and_detach(cx, self, args, false);
}

// clang-format off
#define PLAIN  .magic = KIND_ARRAY_BUFFER
#define SHARED .magic = KIND_SHARED_ARRAY_BUFFER

static const Builtin plain_statics[] = {
    LINK_PROTOTYPE(array_buffer_prototype),
    METHOD("isView", 1, buffer_is_view),
    SPECIES,
};

static const Builtin plain_prototype[] = {
    LINK_CONSTRUCTOR(array_buffer),
    GETTER("byteLength",               buffer_byte_length,              PLAIN),
    GETTER("detached",                 buffer_detached,                 PLAIN),
    GETTER("maxByteLength",            buffer_max_byte_length,          PLAIN),
    GETTER("resizable",                buffer_resizable,                PLAIN),
    METHOD("resize",                1, buffer_resize,                   PLAIN),
    METHOD("slice",                 2, buffer_slice,                    PLAIN),
    METHOD("transfer",              0, buffer_transfer,                 PLAIN),
    METHOD("transferToFixedLength", 0, buffer_transfer_to_fixed_length, PLAIN),
    TO_STRING_TAG("ArrayBuffer"),
};

static const Builtin shared_statics[] = {
    LINK_PROTOTYPE(shared_array_buffer_prototype),
    SPECIES,
};

static const Builtin shared_prototype[] = {
    LINK_CONSTRUCTOR(shared_array_buffer),
    GETTER("byteLength",    buffer_byte_length,     SHARED),
    GETTER("growable",      buffer_resizable,       SHARED),
    GETTER("maxByteLength", buffer_max_byte_length, SHARED),
    METHOD("grow",  1,      buffer_resize,          SHARED),
    METHOD("slice", 2,      buffer_slice,           SHARED),
    TO_STRING_TAG("SharedArrayBuffer"),
};
// clang-format on

const BuiltinObject builtin_array_buffer = {.name = "ArrayBuffer",
                                            .native = buffer_constructor,
                                            .length = 1,
                                            .is_constructor = true,
                                            PLAIN,
                                            PROPERTIES(plain_statics)};
const BuiltinObject builtin_array_buffer_prototype = {PROPERTIES(plain_prototype)};
const BuiltinObject builtin_shared_array_buffer = {.name = "SharedArrayBuffer",
                                                   .native = buffer_constructor,
                                                   .length = 1,
                                                   .is_constructor = true,
                                                   SHARED,
                                                   PROPERTIES(shared_statics)};
const BuiltinObject builtin_shared_array_buffer_prototype = {PROPERTIES(shared_prototype)};
