// math.h: Math.random, for compiled code to call as well.
#pragma once

#include "object/runtime.h"

// xorshift128+ (Vigna), on a state that is not all zero.
double math_random(Context *cx);
