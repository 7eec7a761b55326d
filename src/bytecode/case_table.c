// case_table.c: an open-addressed table of pairs, each a literal and the number of its case.
//
// Values are hashed and compared by their bits, once those that are strictly equal have been given
// the same ones. Atoms do not move, so that serves for strings too.
#include "bytecode/case_table.h"

#include "object/string.h"

static Value canonical(Context *cx, Value value) {
    if (is_string(value))
        return from_cell(string_intern(cx, as_string(value)));
    return is_double(value) ? from_number(as_double(value) + 0.0) : value; // -0 === 0
}

// The index of the pair that has `key`, or of the empty one where it belongs.
static uint32_t find_pair(const Values *table, Value key) {
    uint32_t mask = table->cell.count - 2;
    uint32_t i = (uint32_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> 32) & mask;
    while (table->items[i] != key && !is_hole(table->items[i]))
        i = (i + 2) & mask;
    return i;
}

Values *case_table_new(Context *cx, uint32_t case_count) {
    uint32_t capacity = 1;
    while (capacity <= 2 * case_count)
        capacity *= 2;
    return values_new(cx, 2 * capacity);
}

void case_table_add(Context *cx, Values *table, Value literal, int32_t number) {
    Value key = canonical(cx, literal), *pair = &table->items[find_pair(table, key)];
    if (is_hole(pair[0])) {
        pair[0] = key;
        pair[1] = from_int32(number);
    }
}

int32_t case_table_find(Context *cx, const Values *table, Value subject) {
    const Value *pair = &table->items[find_pair(table, canonical(cx, subject))];
    return is_hole(pair[0]) ? NO_CASE : as_int32(pair[1]);
}
