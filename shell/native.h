// native.h: conveniences for the functions that the command gives to scripts.
#pragma once

#include "api/diagnostics.h"

// Declares an fj_native.
#define NATIVE(name) \
    fj_value name(fj_context *cx, fj_value self, size_t argc, const fj_value *argv, void *data)

#define ARG(index) fj_arg(argc, argv, index)

// The value of `call`, unless that is an exception, which is returned at once.
#define CHECKED(call)                  \
    ({                                 \
        fj_value checked_ = (call);    \
        if (fj_is_exception(checked_)) \
            return checked_;           \
        checked_;                      \
    })

typedef struct {
    const char *name;
    fj_native native;
    const void *data;
} NamedNative;

// Returns `object`, or the exception.
static inline fj_value native_add_all(fj_context *cx, fj_value object, const NamedNative *table,
                                      size_t count) {
    for (const NamedNative *row = table; row < table + count; row++)
        object = fj_set(cx, object, row->name,
                        fj_function(cx, row->name, row->native, (void *)row->data));
    return object;
}

static inline fj_value native_text(fj_context *cx, const char *text) {
    return fj_string(cx, text, FJ_STRLEN);
}

// An array of strings.
static inline fj_value native_words(fj_context *cx, char **words, size_t count) {
    fj_value array = fj_array(cx, NULL, 0);
    for (size_t i = 0; i < count; i++)
        array = fj_set_index(cx, array, i, native_text(cx, words[i]));
    return array;
}

// A Uint8Array with a copy of the bytes.
static inline fj_value native_bytes(fj_context *cx, const void *bytes, size_t size) {
    return fj_typed_array(cx, FJ_UINT8, fj_buffer(cx, bytes, size), 0, size);
}
