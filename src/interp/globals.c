// globals.c: the global environment: top-level lexical declarations, then the global object.
//
// Both keep each variable in a Binding, which a site caches. A Binding that stops being the right
// one holds the hole, so a cached access tests nothing else.

#include "interp/instructions.h"
#include "object/operations.h"

static Binding *find_binding(Context *cx, Object *holder, Key name) {
    Shape *shape = object_shape(cx, holder);
    const Field *field = shape_find(cx, shape, name);
    if (!field || !(field->attributes & FIELD_BINDING))
        return NULL;
    return (Binding *)as_cell(*object_slot(shape, holder, field->slot));
}

static Binding *find_lexical(Context *cx, Key name) {
    return find_binding(cx, cx->global_lexicals, name);
}

Binding *global_property_binding(Context *cx, Key name, bool for_store) {
    const Field *field = shape_find(cx, object_shape(cx, cx->global), name);
    return field && (!for_store || field->attributes & PROPERTY_WRITABLE)
               ? find_binding(cx, cx->global, name)
               : NULL;
}

Value op_throw_uninitialized(Context *cx, Value name) {
    const char *text = string_to_utf8(cx, as_string(name), NULL);
    if (strcmp(text, "this") == 0)
        return throw_reference_error(cx, "Must call super constructor in derived class before "
                                         "accessing 'this' or returning from derived constructor");
    return throw_reference_error(cx, "Cannot access '%s' before initialization", text);
}

static Value throw_undefined(Context *cx, Key name) {
    return throw_reference_error(cx, "%s is not defined", key_to_utf8(cx, name));
}

static Binding *binding_to_read(Context *cx, const Routine *routine, Key name) {
    if (routine->bytecode->flags & FUNCTION_BUILTIN)
        return binding_new(cx, cx->runtime->upcalls.private_name(cx, name), BINDING_READ_ONLY);
    Binding *lexical = find_lexical(cx, name);
    return lexical ? lexical : find_binding(cx, cx->global, name);
}

Value op_get_global(Context *cx, Routine *routine, uint32_t index, bool for_typeof) {
    GlobalCache *cache = &routine->global_caches[index];
    Key name = routine->bytecode->global_names->items[index];
    if (!cache->binding || is_hole(cache->binding->value))
        WRITE(cx, routine, cache->binding, binding_to_read(cx, routine, name));
    cache->has_run = true;
    if (cache->binding)
        return is_hole(cache->binding->value) ? op_throw_uninitialized(cx, name)
                                              : cache->binding->value;
    if (!as_boolean(TRY(object_has(cx, cx->global, name))))
        return for_typeof ? VALUE_UNDEFINED : throw_undefined(cx, name);
    return object_get(cx, cx->global, name, from_cell(cx->global));
}

static Value set_global_property(Context *cx, Key name, Value value, bool strict) {
    if (!as_boolean(TRY(object_has(cx, cx->global, name))) && strict)
        return throw_undefined(cx, name);
    return set_property(cx, from_cell(cx->global), name, value, strict);
}

static Value require_assignable(Context *cx, const Binding *lexical, Key name) {
    if (is_hole(lexical->value))
        return op_throw_uninitialized(cx, name);
    if (lexical->cell.flags & BINDING_READ_ONLY)
        return throw_type_error(cx, "Assignment to constant variable.");
    return VALUE_UNDEFINED;
}

Value op_set_global(Context *cx, Routine *routine, uint32_t index, Value value) {
    GlobalCache *cache = &routine->global_caches[index];
    Key name = routine->bytecode->global_names->items[index];
    cache->has_run = true;
    if (!cache->binding || is_hole(cache->binding->value)) {
        Binding *lexical = find_lexical(cx, name);
        if (lexical)
            TRY(require_assignable(cx, lexical, name));
        WRITE(cx, routine, cache->binding,
              lexical ? lexical : global_property_binding(cx, name, true));
    }
    if (!cache->binding)
        return set_global_property(cx, name, value, routine->bytecode->flags & FUNCTION_STRICT);
    binding_store(cx, cache->binding, value);
    return VALUE_UNDEFINED;
}

Value runtime_set_global_strictly(Context *cx, const Value *arguments, uint32_t count) {
    Binding *lexical = find_lexical(cx, arguments[0]);
    if (!lexical)
        return set_global_property(cx, arguments[0], arguments[1], true);
    TRY(require_assignable(cx, lexical, arguments[0]));
    binding_store(cx, lexical, arguments[1]);
    return VALUE_UNDEFINED;
}

// ---- Declarations                                      #sec-globaldeclarationinstantiation ----

static bool is_lexical(GlobalDeclaration kind) {
    return kind == DECLARE_LET || kind == DECLARE_CONST;
}

static bool find_property(Context *cx, Key name, Descriptor *found) {
    return as_boolean(ordinary_get_own(cx, cx->global, name, found));
}

static bool is_redeclaration(Context *cx, Key name, GlobalDeclaration kind) {
    Descriptor found;
    if (kind != DECLARE_ANNEX_B && find_lexical(cx, name))
        return true;
    return is_lexical(kind) && find_property(cx, name, &found) &&
           !(found.attributes & PROPERTY_CONFIGURABLE);
}

// CanDeclareGlobalVar and CanDeclareGlobalFunction.
static bool can_declare(Context *cx, Key name, GlobalDeclaration kind) {
    Descriptor found;
    if (!find_property(cx, name, &found))
        return shape_is_extensible(object_shape(cx, cx->global));
    return kind != DECLARE_FUNCTION || found.attributes & PROPERTY_CONFIGURABLE ||
           (!descriptor_is_accessor(&found) && found.attributes & PROPERTY_WRITABLE &&
            found.attributes & PROPERTY_ENUMERABLE);
}

static uint8_t variable_attributes(Value is_eval) {
    return as_boolean(is_eval) ? PROPERTY_DEFAULT : PROPERTY_WRITABLE | PROPERTY_ENUMERABLE;
}

static void declare_lexical(Context *cx, Key name, bool is_constant) {
    Binding *binding = binding_new(cx, VALUE_HOLE, is_constant ? BINDING_READ_ONLY : 0);
    // First, so that running out of memory leaves no site reading a property that is hidden.
    if (find_binding(cx, cx->global, name))
        global_shadow(cx, cx->global, name);
    object_add(cx, cx->global_lexicals, name, from_cell(binding), PROPERTY_DEFAULT | FIELD_BINDING);
}

static void declare_variable(Context *cx, Key name, uint8_t attributes) {
    Descriptor found;
    if (find_property(cx, name, &found) || find_lexical(cx, name) ||
        !can_declare(cx, name, DECLARE_VAR))
        return;
    Binding *binding = binding_new(cx, VALUE_UNDEFINED, BINDING_UNSET);
    object_add(cx, cx->global, name, from_cell(binding), attributes | FIELD_BINDING);
}

Value runtime_declare_globals(Context *cx, const Value *arguments, uint32_t count) {
    const Values *pairs = (const Values *)as_cell(arguments[1]);
    const Value *first = pairs->items, *end = first + pairs->cell.count;
    for (const Value *pair = first; pair < end; pair += 2) {
        if (is_redeclaration(cx, pair[0], as_int32(pair[1])))
            return throw_syntax_error(cx, "Identifier '%s' has already been declared",
                                      key_to_utf8(cx, pair[0]));
    }
    for (const Value *pair = first; pair < end; pair += 2) {
        GlobalDeclaration kind = as_int32(pair[1]);
        if ((kind == DECLARE_VAR || kind == DECLARE_FUNCTION) && !can_declare(cx, pair[0], kind))
            return throw_type_error(cx, "Cannot declare global %s '%s'",
                                    kind == DECLARE_VAR ? "variable" : "function",
                                    key_to_utf8(cx, pair[0]));
    }
    for (const Value *pair = first; pair < end; pair += 2) {
        if (is_lexical(as_int32(pair[1])))
            declare_lexical(cx, pair[0], as_int32(pair[1]) == DECLARE_CONST);
        else
            declare_variable(cx, pair[0], variable_attributes(arguments[0]));
    }
    return VALUE_UNDEFINED;
}

// CreateGlobalFunctionBinding
Value runtime_define_global_function(Context *cx, const Value *arguments, uint32_t count) {
    Key name = arguments[0];
    Descriptor found, change = data_descriptor(arguments[1], variable_attributes(arguments[2]));
    if (find_property(cx, name, &found) && !(found.attributes & PROPERTY_CONFIGURABLE))
        change = (Descriptor){.value = arguments[1]};
    return define_property_or_throw(cx, cx->global, name, &change);
}

Value runtime_initialize_global(Context *cx, const Value *arguments, uint32_t count) {
    binding_store(cx, find_lexical(cx, arguments[0]), arguments[1]);
    return VALUE_UNDEFINED;
}

Value runtime_set_annex_b_global(Context *cx, const Value *arguments, uint32_t count) {
    if (find_lexical(cx, arguments[0]))
        return VALUE_UNDEFINED;
    return set_global_property(cx, arguments[0], arguments[1], false);
}

Value runtime_delete_global(Context *cx, const Value *arguments, uint32_t count) {
    return find_lexical(cx, arguments[0]) ? VALUE_FALSE
                                          : object_delete(cx, cx->global, arguments[0]);
}
