// builtin.c: from constant tables to objects.
//
// A context starts with only its global object and that object's prototype. Every other intrinsic
// is made when something first asks for it, and a link from one to another stays FIELD_DEFERRED
// until it is followed, so making one does not make the rest.
#include "builtins/builtin.h"

#include "interp/routine.h"
#include "object/elements.h"
#include "object/own_shape.h"

static const struct {
    const BuiltinObject *description;
    const char *global_name;
} intrinsics[INTRINSIC_COUNT] = {
#define X(name, global) [INTRINSIC_##name] = {&builtin_##name, global},
    INTRINSICS(X)
#undef X
};

Key builtin_key(Context *cx, const char *name) {
    if (name[0] != '@')
        return key_from_ascii(cx, name);
#define X(symbol)                       \
    if (strcmp(name + 2, #symbol) == 0) \
        return SYMBOL(cx, symbol);
    WELL_KNOWN_SYMBOLS(X)
#undef X
    UNREACHABLE();
}

static Value make_native(Context *cx, const Builtin *row, Native native, Value name,
                         uint32_t length) {
    NativeFunction *function = native_function_new(cx, native, name, length, 0);
    function->inlinable = native == row->native ? row->inlinable : INLINE_NONE;
    function->magic = row->magic;
    return from_cell(function);
}

// The Bytecode has no summary, which tells `compile_function` to start from the text.
static Value make_scripted(Context *cx, const Builtin *row, Key key) {
    Value name = from_cell(string_intern(cx, as_string(function_name_for_key(cx, key, NULL))));
    Source *source = source_new(cx, row->text, strlen(row->text), name);
    Bytecode *bytecode = heap_allocate(heap_of(cx), KIND_BYTECODE, sizeof(Bytecode));
    bytecode->source = source;
    bytecode->name = name;
    bytecode->flags = FUNCTION_STRICT | FUNCTION_BUILTIN;
    bytecode->length = row->length;
    return closure_new(cx, routine_new(cx, bytecode), VALUE_UNDEFINED);
}

static Value make_accessor(Context *cx, const Builtin *row, Key key) {
    Value getter = make_native(cx, row, row->native, function_name_for_key(cx, key, "get"), 0);
    Value setter = row->setter
                       ? make_native(cx, row, row->setter, function_name_for_key(cx, key, "set"), 1)
                       : VALUE_UNDEFINED;
    return accessor_new(cx, getter, setter);
}

static Value make_contents(Context *cx, Object *object, const Builtin *row, Key key) {
    switch ((BuiltinKind)row->kind) {
    case BUILTIN_METHOD:
        return make_native(cx, row, row->native, function_name_for_key(cx, key, NULL), row->length);
    case BUILTIN_SCRIPTED: return make_scripted(cx, row, key);
    case BUILTIN_ACCESSOR: return make_accessor(cx, row, key);
    case BUILTIN_NUMBER: return from_number(row->number);
    case BUILTIN_TEXT:
        return from_cell(string_intern(cx, as_string(string_from_ascii(cx, row->text))));
    case BUILTIN_INTRINSIC: return from_int32(row->intrinsic);
    case BUILTIN_ALIAS: return peek_property(cx, object, builtin_key(cx, row->text));
    }
    UNREACHABLE();
}

static void allow_deferred_fields(Context *cx, Object *object) {
    ObjectNotes *notes = object_notes(cx, object);
    WRITE(cx, notes, notes->object, object);
    WRITE(cx, notes, notes->realm, cx);
}

void builtin_install(Context *cx, Object *object, const Builtin *table, uint32_t count) {
    object_materialize(cx, object);
    object_take_own_shape(cx, object, count);
    for (const Builtin *row = table; row < table + count; row++) {
        Key key = builtin_key(cx, row->name);
        uint8_t attributes = row->attributes;
        if (row->kind == BUILTIN_ACCESSOR)
            attributes |= PROPERTY_ACCESSOR;
        if (row->kind == BUILTIN_INTRINSIC) {
            attributes |= FIELD_DEFERRED;
            allow_deferred_fields(cx, object);
        }
        object_add(cx, object, key, make_contents(cx, object, row, key), attributes);
    }
}

// Invariants.

// Every way of changing or removing the property fires its hint, and so the invariant.
static void guard_property(Context *cx, Object *object, Key key, Invariant invariant) {
    Field *field = shape_find(cx, object_shape(cx, object), key);
    watchpoint_add_dependent(cx, hint_watch(cx, field->owner, &field->hint),
                             &cx->invariants[invariant]->cell);
}

static void guard_against_elements(Context *cx, Object *prototype) {
    object_make_prototype(cx, prototype);
    ObjectNotes *notes = object_notes(cx, prototype);
    WRITE(cx, notes, notes->no_elements, cx->invariants[INVARIANT_NO_INHERITED_ELEMENTS]);
}

static void guard_against_return(Context *cx, Object *prototype) {
    ObjectNotes *notes = object_notes(cx, prototype);
    WRITE(cx, notes, notes->no_return, cx->invariants[INVARIANT_ARRAY_ITERATION]);
}

static void guard_invariants(Context *cx, IntrinsicId id, Object *object) {
    switch (id) {
    case INTRINSIC_object_prototype:
        object_notes(cx, object)->cell.flags |= NOTES_IMMUTABLE_PROTOTYPE;
        guard_against_elements(cx, object);
        guard_against_return(cx, object);
        break;
    case INTRINSIC_array_prototype:
        elements_make_sparse(cx, object); // so that no fast path can give it an element
        guard_against_elements(cx, object);
        guard_property(cx, object, SYMBOL(cx, iterator), INVARIANT_ARRAY_ITERATION);
        guard_property(cx, object, ATOM(cx, constructor), INVARIANT_ARRAY_SPECIES);
        break;
    case INTRINSIC_array:
        guard_property(cx, object, SYMBOL(cx, species), INVARIANT_ARRAY_SPECIES);
        break;
    case INTRINSIC_array_iterator_prototype:
        guard_property(cx, object, ATOM(cx, next), INVARIANT_ARRAY_ITERATION);
        guard_against_return(cx, object);
        break;
    case INTRINSIC_promise_prototype:
        guard_property(cx, object, ATOM(cx, constructor), INVARIANT_PROMISE_SPECIES);
        break;
    case INTRINSIC_promise:
        guard_property(cx, object, SYMBOL(cx, species), INVARIANT_PROMISE_SPECIES);
        break;
    case INTRINSIC_iterator_prototype: guard_against_return(cx, object); break;
    default: break;
    }
}

// Intrinsics.

static Object *parent_of(Context *cx, IntrinsicId id) {
    const BuiltinObject *description = intrinsics[id].description;
    if (description->parent)
        return context_intrinsic(cx, description->parent);
    if (id == INTRINSIC_object_prototype)
        return NULL;
    return description->native ? INTRINSIC(cx, function_prototype)
                               : INTRINSIC(cx, object_prototype);
}

static Object *allocate_function(Context *cx, const BuiltinObject *description, Object *parent) {
    Value name = key_from_ascii(cx, description->name);
    NativeFunction *f =
        native_function_with_shape(cx, shape_root(cx, KIND_NATIVE_FUNCTION, parent, 0),
                                   description->native, name, description->length, 0);
    f->function.object.cell.flags |= description->is_constructor ? OBJECT_CONSTRUCTOR : 0;
    f->inlinable = description->inlinable;
    f->magic = description->magic;
    return &f->function.object;
}

static Object *allocate(Context *cx, const BuiltinObject *description, Object *parent) {
    if (description->allocate)
        return description->allocate(cx, parent);
    if (description->native)
        return allocate_function(cx, description, parent);
    return object_allocate(cx, shape_root(cx, KIND_OBJECT, parent, 0), sizeof(Object));
}

Object *builtin_create_intrinsic(Context *cx, IntrinsicId id) {
    const BuiltinObject *description = intrinsics[id].description;
    Object *parent = parent_of(cx, id);
    if (cx->intrinsics[id]) // making its parent has made it
        return cx->intrinsics[id];
    Object *object = allocate(cx, description, parent);
    // Object.prototype's methods inherit from Function.prototype, which inherits from it. So those
    // two, which are made with the context, are registered before they are filled. Any other must
    // not be: memory may run out halfway.
    if (id == INTRINSIC_object_prototype || id == INTRINSIC_function_prototype)
        WRITE(cx, cx, cx->intrinsics[id], object);
    if (description->property_count)
        builtin_install(cx, object, description->properties, description->property_count);
    if (description->finish)
        description->finish(cx, object);
    guard_invariants(cx, id, object);
    WRITE(cx, cx, cx->intrinsics[id], object);
    return object;
}

void builtin_create_global(Context *cx) {
    Object *lexicals = object_new_of_kind(cx, KIND_GLOBAL, NULL, sizeof(Object));
    object_take_own_shape(cx, lexicals, 0);
    WRITE(cx, cx, cx->global_lexicals, lexicals);

    Object *global =
        object_new_of_kind(cx, KIND_GLOBAL, INTRINSIC(cx, object_prototype), sizeof(Object));
    object_take_own_shape(cx, global, INTRINSIC_COUNT / 2);
    WRITE(cx, cx, cx->global, global);
    allow_deferred_fields(cx, global);
    for (IntrinsicId id = INTRINSIC_NONE; id < INTRINSIC_COUNT; id++)
        if (intrinsics[id].global_name)
            object_add(cx, global, key_from_ascii(cx, intrinsics[id].global_name), from_int32(id),
                       PROPERTY_HIDDEN | FIELD_DEFERRED);
    object_add(cx, global, key_from_ascii(cx, "globalThis"), from_cell(global), PROPERTY_HIDDEN);
    object_add(cx, global, ATOM(cx, Infinity), from_double(INFINITY), 0);
    object_add(cx, global, ATOM(cx, NaN), VALUE_NAN, 0);
    object_add(cx, global, ATOM(cx, undefined), VALUE_UNDEFINED, 0);
}

Value builtin_return_this(Context *cx, Value self, const Args *args) { return self; }

Value throw_incompatible_receiver(Context *cx, Value self, const Args *args) {
    return throw_type_error(cx, "Method %s called on incompatible receiver %s",
                            string_to_utf8(cx, as_string(args->callee->name), NULL),
                            describe_value(cx, self));
}

Value throw_missing_new(Context *cx, const Args *args) {
    return throw_type_error(cx, "Constructor %s requires 'new'",
                            key_to_utf8(cx, args->callee->name));
}
