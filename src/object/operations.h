// operations.h: the specification's abstract operations, under its names.
// All that return a Value or a Key may return VALUE_EXCEPTION.
#pragma once

#include "object/error.h"
#include "object/function.h"

#define MAX_SAFE_INTEGER (0x1p53 - 1)

static inline bool is_nan_value(Value v) { return is_double(v) && isnan(as_double(v)); }
static inline bool is_html_dda(Value v) {
    return is_object(v) && as_cell(v)->flags & OBJECT_HTML_DDA;
}

// Conversions (convert.c).
typedef enum { PREFER_DEFAULT, PREFER_NUMBER, PREFER_STRING } PreferredType;
Value to_primitive(Context *cx, Value v, PreferredType preferred);
Value ordinary_to_primitive(Context *cx, Object *o, PreferredType preferred);
bool to_boolean(Value v);
Value to_number(Context *cx, Value v);
Value to_numeric(Context *cx, Value v);
Value to_integer_or_infinity(Context *cx, Value v);
Value to_int32(Context *cx, Value v); // ToUint32 is the same bits
Value to_length(Context *cx, Value v);
Value to_index(Context *cx, Value v);
Value to_string(Context *cx, Value v);
Value to_flat_string(Context *cx, Value v);
Value to_object(Context *cx, Value v);
Key to_key(Context *cx, Value v);
// A position given from the start or, if negative, from the end, clamped to 0..length.
Value to_relative_index(Context *cx, Value v, double length, double if_undefined);
Value type_of(Context *cx, Value v);

// Comparison (compare.c).
bool same_value(Context *cx, Value a, Value b);
bool same_value_zero(Context *cx, Value a, Value b);
bool strictly_equal(Context *cx, Value a, Value b);
Value loosely_equal(Context *cx, Value a, Value b);
Value is_array(Context *cx, Value v);
Value instance_of(Context *cx, Value v, Value target);
Value ordinary_has_instance(Context *cx, Value constructor, Value v);

// The language's operators, on any values (operators.c).
Value operator_add(Context *cx, Value a, Value b);
Value operator_subtract(Context *cx, Value a, Value b);
Value operator_multiply(Context *cx, Value a, Value b);
Value operator_divide(Context *cx, Value a, Value b);
Value operator_remainder(Context *cx, Value a, Value b);
Value operator_power(Context *cx, Value a, Value b);
Value operator_and(Context *cx, Value a, Value b);
Value operator_or(Context *cx, Value a, Value b);
Value operator_xor(Context *cx, Value a, Value b);
Value operator_shift_left(Context *cx, Value a, Value b);
Value operator_shift_right(Context *cx, Value a, Value b);
Value operator_shift_right_unsigned(Context *cx, Value a, Value b);
Value operator_less(Context *cx, Value a, Value b);
Value operator_less_equal(Context *cx, Value a, Value b);
Value operator_greater(Context *cx, Value a, Value b);
Value operator_greater_equal(Context *cx, Value a, Value b);
Value operator_negate(Context *cx, Value a);
Value operator_bit_not(Context *cx, Value a);
Value operator_increment(Context *cx, Value a);
Value operator_decrement(Context *cx, Value a);
Value operator_in(Context *cx, Value key, Value object);
double number_power(double base, double exponent);
double number_remainder(double a, double b);

// Properties (property.c). `base` may be a primitive; null and undefined throw.
Value get_property(Context *cx, Value base, Key key);
Value get_index(Context *cx, Value base, uint64_t index);
Value get_method(Context *cx, Value base, Key key);
// Runs no JavaScript: undefined if the search meets a proxy, and the hole for an accessor.
Value peek_property(Context *cx, Object *o, Key key);
Value set_property(Context *cx, Value base, Key key, Value value, bool strict);
Value set_index(Context *cx, Value base, uint64_t index, Value value); // strict
Value has_own_property(Context *cx, Object *o, Key key);
Value create_data_property(Context *cx, Object *o, Key key, Value value);
Value create_data_property_or_throw(Context *cx, Object *o, Key key, Value value);
Value define_property_or_throw(Context *cx, Object *o, Key key, const Descriptor *descriptor);
Value delete_property_or_throw(Context *cx, Object *o, Key key);
Value copy_data_properties(Context *cx, Object *target, Value source);
Value enumerable_own_keys(Context *cx, Object *o, ValueList *keys); // Keys, without symbols
Value set_integrity_level(Context *cx, Object *o, bool frozen);
Value invoke(Context *cx, Value base, Key key, uint32_t argc, const Value *argv);
Value length_of_array_like(Context *cx, Value object);
Value list_from_array_like(Context *cx, Value object); // a Values
Value call_with_array_like(Context *cx, Value callee, Value self, Value object);
Value require_prototype(Context *cx, Value prototype); // an object or null
Value species_constructor(Context *cx, Object *o, IntrinsicId fallback);
Value prototype_from_constructor(Context *cx, Value new_target, IntrinsicId fallback);
// OrdinaryCreateFromConstructor.
Value create_from_constructor(Context *cx, Value new_target, IntrinsicId fallback, CellKind kind,
                              size_t size);
// `prefix` is "get", say, or NULL.
Value function_name_for_key(Context *cx, Key key, const char *prefix);
void set_function_name(Context *cx, Object *function, Key name, const char *prefix);

// Iteration (iteration.c).
typedef struct {
    Value iterator, next;
    bool done;
} IteratorRecord;

Value get_iterator(Context *cx, Value iterable, IteratorRecord *record);
Value get_iterator_from_method(Context *cx, Value iterable, Value method, IteratorRecord *record);
Value get_iterator_direct(Context *cx, Value iterator, IteratorRecord *record);
Value iterator_step_value(Context *cx, IteratorRecord *record); // the hole when done
// Returns `completion`, which may be VALUE_EXCEPTION, unless closing throws and it did not.
Value iterator_close(Context *cx, Value iterator, Value completion);
Value iterable_to_list(Context *cx, Value iterable, ValueList *list);
Value iterator_result_new(Context *cx, Value value, bool done);

typedef struct {
    Object object;
    Value target; // the hole once it has ended
    Value index, iteration;
} ArrayIterator;

Value array_iterator_new(Context *cx, Value object, IterationKind iteration);

// Whether iterating `v` just reads an array's elements, with nothing to call or close.
static inline bool iterates_as_plain_array(Context *cx, Value v) {
    return is_cell(v) && cx->known_shapes[SHAPE_ARRAY] &&
           as_cell(v)->shape == cx->known_shapes[SHAPE_ARRAY]->id &&
           invariant_holds(cx, INVARIANT_ARRAY_ITERATION);
}
