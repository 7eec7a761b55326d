// builtin.h: built-in objects as constant tables, turned into objects on first use.
#pragma once

#include "object/inlinable.h"
#include "object/operations.h"

typedef enum {
    BUILTIN_METHOD,
    BUILTIN_SCRIPTED,
    BUILTIN_ACCESSOR,
    BUILTIN_NUMBER,
    BUILTIN_TEXT,
    BUILTIN_INTRINSIC,
    BUILTIN_ALIAS
} BuiltinKind;

// One property. A name that starts with "@@" is that well-known symbol.
typedef struct {
    const char *name;
    uint8_t kind, length, attributes;
    uint16_t inlinable;
    int32_t magic;
    union {
        Native native;
        const char *text;
        double number;
        IntrinsicId intrinsic;
    };
    Native setter;
} Builtin;

// clang-format off
// Further arguments set other members, as in `.inlinable = INLINE_ARRAY_PUSH`.
#define METHOD(name, length, function, ...) {name, BUILTIN_METHOD, length, PROPERTY_HIDDEN, .native = function, __VA_ARGS__}
#define FIXED_METHOD(name, length, function, attributes, ...) {name, BUILTIN_METHOD, length, attributes, .native = function, __VA_ARGS__}
// `source` is a plain method in JavaScript, whose free names are those of private_names.c.
#define SCRIPTED(name, length, source) {name, BUILTIN_SCRIPTED, length, PROPERTY_HIDDEN, .text = (source)}
#define GETTER(name, getter, ...) {name, BUILTIN_ACCESSOR, 0, PROPERTY_CONFIGURABLE, .native = getter, __VA_ARGS__}
#define ACCESSOR(name, getter, set, ...) {name, BUILTIN_ACCESSOR, 0, PROPERTY_CONFIGURABLE, .native = getter, .setter = set, __VA_ARGS__}
#define NUMBER(name, value) {name, BUILTIN_NUMBER, 0, 0, .number = (value)}
#define TEXT(name, value, attributes) {name, BUILTIN_TEXT, 0, attributes, .text = (value)}
#define TO_STRING_TAG(tag) TEXT("@@toStringTag", tag, PROPERTY_CONFIGURABLE)
// Another intrinsic, made only when the property is first looked up.
#define LINK(name, id, attributes) {name, BUILTIN_INTRINSIC, 0, attributes, .intrinsic = INTRINSIC_##id}
#define LINK_PROTOTYPE(id) LINK("prototype", id, 0)
#define LINK_CONSTRUCTOR(id) LINK("constructor", id, PROPERTY_HIDDEN)
// The same function as an earlier row.
#define ALIAS(name, earlier) {name, BUILTIN_ALIAS, 0, PROPERTY_HIDDEN, .text = (earlier)}
#define SPECIES GETTER("@@species", builtin_return_this)
#define PROPERTIES(table) .properties = (table), .property_count = COUNT_OF(table)
// clang-format on

typedef struct {
    // For a function: `length` and `name` come first among its properties.
    const char *name;
    Native native;
    uint8_t length;
    bool is_constructor; // then `native` also checks for a missing `new`
    uint16_t inlinable;
    int32_t magic;

    IntrinsicId parent; // its [[Prototype]]; by default Function.prototype or Object.prototype
    Object *(*allocate)(Context *cx, Object *parent); // for a class other than KIND_OBJECT
    const Builtin *properties;
    uint32_t property_count;
    void (*finish)(Context *cx, Object *object); // optional
} BuiltinObject;

#define X(name, global) extern const BuiltinObject builtin_##name;
INTRINSICS(X)
#undef X

Object *builtin_create_intrinsic(Context *cx, IntrinsicId id);
void builtin_install(Context *cx, Object *object, const Builtin *table, uint32_t count);
void builtin_create_global(Context *cx); // sets `cx->global` and `cx->global_lexicals`

Key builtin_key(Context *cx, const char *name); // of a row

Value builtin_return_this(Context *cx, Value self, const Args *args);

COLD Value throw_incompatible_receiver(Context *cx, Value self, const Args *args);
COLD Value throw_missing_new(Context *cx, const Args *args);

// `self` if it is of that kind; else a TypeError naming the method being called.
static inline Value builtin_this(Context *cx, Value self, const Args *args, CellKind kind) {
    return likely(is_kind(self, kind)) ? self : throw_incompatible_receiver(cx, self, args);
}
