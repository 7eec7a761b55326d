// bigint.c: the BigInt constructor and its prototype.                         #sec-bigint-objects
#include "object/bigint.h"

#include "builtins/builtin.h"
#include "builtins/number.h"

// BigInt ( value )                                           #sec-bigint-constructor-number-value
static Value bigint_constructor(Context *cx, Value self, const Args *args) {
    if (!is_undefined(args->new_target)) // 1
        return throw_type_error(cx, "BigInt is not a constructor");
    Value primitive = TRY(to_primitive(cx, arg(args, 0), PREFER_NUMBER)); // 2
    if (!is_number(primitive))                                            // 4
        return to_bigint(cx, primitive);
    if (!is_integral_number(primitive)) // 3
        return throw_range_error(
            cx, "The number %s cannot be converted to a BigInt because it is not an integer",
            describe_value(cx, primitive));
    return bigint_from_double(cx, as_number(primitive));
}

// BigInt.asIntN ( bits, bigint ) and BigInt.asUintN                            #sec-bigint.asintn
static Value bigint_as_n(Context *cx, Value self, const Args *args) {
    if (likely(is_int32(arg(args, 0)) && as_int32(arg(args, 0)) >= 0 && is_bigint(arg(args, 1))))
        return bigint_wrap(cx, as_bigint(arg(args, 1)), as_int32(arg(args, 0)),
                           args->callee->magic);
    double bits = as_number(TRY(to_index(cx, arg(args, 0))));           // 1
    BigInt *value = as_bigint(TRY(to_bigint(cx, arg(args, 1))));        // 2
    return bigint_wrap(cx, value, (uint64_t)bits, args->callee->magic); // 3-4
}

// BigInt.prototype.valueOf ( ), which is ThisBigIntValue                     #sec-thisbigintvalue
static Value bigint_value_of(Context *cx, Value self, const Args *args) {
    if (is_bigint(self))
        return self;
    return ((Wrapper *)as_cell(TRY(builtin_this(cx, self, args, KIND_BIGINT_OBJECT))))->value;
}

// BigInt.prototype.toString ( [ radix ] )                          #sec-bigint.prototype.tostring
static Value bigint_prototype_to_string(Context *cx, Value self, const Args *args) {
    BigInt *value = as_bigint(TRY(bigint_value_of(cx, self, args))); // 1
    int radix = as_int32(TRY(number_to_radix(cx, arg(args, 0))));    // 2-4
    return bigint_to_string(cx, value, radix);                       // 5
}

// BigInt.prototype.toLocaleString ( [ locales [ , options ] ] )
//                                                            #sec-bigint.prototype.tolocalestring
static Value bigint_to_locale_string(Context *cx, Value self, const Args *args) {
    return number_to_locale_text(cx, TRY(bigint_value_of(cx, self, args)), arg(args, 1));
}

// clang-format off
static const Builtin bigint_properties[] = {
    LINK_PROTOTYPE(bigint_prototype),
    METHOD("asIntN",  2, bigint_as_n, .magic = true),
    METHOD("asUintN", 2, bigint_as_n, .magic = false),
};

static const Builtin bigint_prototype_properties[] = {
    LINK_CONSTRUCTOR(bigint),
    METHOD("toLocaleString", 0, bigint_to_locale_string),
    METHOD("toString",       0, bigint_prototype_to_string),
    METHOD("valueOf",        0, bigint_value_of),
    TO_STRING_TAG("BigInt"),
};
// clang-format on

const BuiltinObject builtin_bigint = {"BigInt", bigint_constructor, 1, .is_constructor = true,
                                      PROPERTIES(bigint_properties)};
const BuiltinObject builtin_bigint_prototype = {PROPERTIES(bigint_prototype_properties)};
