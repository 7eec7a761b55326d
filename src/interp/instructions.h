// instructions.h: instructions in full generality, for both tiers to call.
// Those with a cache use it and keep it up to date, and none needs an interpreter frame.
#pragma once

#include "interp/routine.h"

Value op_get_named(Context *cx, Value base, PropertyCache *cache);
Value op_set_named(Context *cx, Value base, Value value, PropertyCache *cache, Routine *routine);
Value op_define_named(Context *cx, Value base, Value value, PropertyCache *cache);
Value op_get_super(Context *cx, Value start, Value receiver, PropertyCache *cache);
Value op_get_element(Context *cx, Value base, Value key, PropertyCache *cache);
Value op_set_element(Context *cx, Value base, Value key, Value value, PropertyCache *cache,
                     Routine *routine);
Value op_has_element(Context *cx, Value base, Value key, PropertyCache *cache);
Value op_get_private(Context *cx, Value base, Value name, PropertyCache *cache);
Value op_set_private(Context *cx, Value base, Value name, Value value, PropertyCache *cache);
Value op_define_private(Context *cx, Value base, Value name, Value value, PropertyCache *cache);
Value op_get_prototype(Context *cx, Value object);
Value throw_nullish_base(Context *cx, Value base, Value key, bool is_store); // of `base[key]`

Binding *global_property_binding(Context *cx, Key name, bool for_store); // or NULL
// `index` is that of the GlobalCache.
Value op_get_global(Context *cx, Routine *routine, uint32_t index, bool for_typeof);
Value op_set_global(Context *cx, Routine *routine, uint32_t index, Value value);
Value op_throw_uninitialized(Context *cx, Value name);

// `site` is the index of the LiteralSite.
Shape *op_literal_shape(Context *cx, Routine *routine, uint32_t site, const Values *keys);
Value op_new_object(Context *cx, Shape *shape, const Value *values);
Value op_copy_array(Context *cx, const Values *items);
Value op_new_regexp(Context *cx, Routine *routine, uint32_t site, Value pattern, Value flags);
Value op_get_template(Context *cx, Routine *routine, uint32_t site, const Values *strings);
Value op_new_scope(Context *cx, Value parent, uint32_t count);
Value op_copy_scope(Context *cx, Value scope);

Value op_instance_of(Context *cx, Value value, Value target);
Value op_inherits_from(Context *cx, Value value, Value prototype); // the end of `instanceof`
Value op_to_text(Context *cx, Value value);
Value op_to_addend(Context *cx, Value value);
Value op_to_key(Context *cx, Value value);
Value op_create_this(Context *cx, Routine *routine, Value new_target, PropertyCache *cache);
Value op_coerce_this(Context *cx, Value self);
Value op_close_iterator(Context *cx, Value iterator, Value next);
Value op_for_in_start(Context *cx, Value object);
Value op_for_in_key(Context *cx, Value object, const Values *enumerator, uint32_t index);

// For the call or construction at `offset`.
Value throw_bad_callee(Context *cx, const Bytecode *bytecode, uint32_t offset, bool constructs);
Value op_throw_not_callable(Context *cx, Routine *routine, uint32_t offset);

typedef Value (*RuntimeFunction)(Context *cx, const Value *arguments, uint32_t count);
extern const RuntimeFunction runtime_functions[RUNTIME_CALL_COUNT];

// Those that need generators, promises or modules are defined with them, among the built-ins.
#define X(name) Value runtime_##name(Context *cx, const Value *arguments, uint32_t count);
RUNTIME_CALLS(X)
#undef X

// A named read for compiled code at a megamorphic site: the shared cache, then the long way.
Value megamorphic_get(Context *cx, Value base, Key key);
