// globals.h: what the command gives a script beyond the language.
#pragma once

#include "flags.h"

fj_value globals_define(fj_context *cx, const Command *command);
