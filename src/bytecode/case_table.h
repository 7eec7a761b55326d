// case_table.h: from a value to the first case of a long `switch` that it is strictly equal to.
#pragma once

#include "object/storage.h"

enum { NO_CASE = -1 };

Values *case_table_new(Context *cx, uint32_t case_count);
// `literal` is an atom or a number. The heap must be paused.
void case_table_add(Context *cx, Values *table, Value literal, int32_t number);
int32_t case_table_find(Context *cx, const Values *table, Value subject);
