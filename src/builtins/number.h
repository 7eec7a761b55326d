// number.h: what other built-ins share with Number's methods.
#pragma once

#include "object/operations.h"

static inline bool is_integral_number(Value v) {
    return is_int32(v) ||
           (is_number(v) && isfinite(as_double(v)) && trunc(as_double(v)) == as_double(v));
}

// The argument of toString, as an int32 from 2 to 36.
Value number_to_radix(Context *cx, Value radix);

// Of a number or a BigInt.
Value number_to_locale_text(Context *cx, Value number, Value options);
