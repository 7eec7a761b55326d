// positions.c: writing and searching the table from instructions back to the source.
#include "bytecode/positions.h"

#include "bytecode/bytecode.h"

static uint8_t *write_number(uint8_t *cursor, uint32_t number) {
    for (; number >= 0x80; number >>= 7)
        *cursor++ = (uint8_t)(number | 0x80);
    *cursor++ = (uint8_t)number;
    return cursor;
}

static uint32_t read_number(const uint8_t **cursor) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (byte & 0x7FU) << shift;
        if (byte < 0x80)
            return number;
    }
}

uint32_t position_encode(uint8_t *entry, uint32_t code_distance, int32_t source_distance) {
    uint32_t folded = (uint32_t)source_distance << 1 ^ (uint32_t)(source_distance >> 31);
    return (uint32_t)(write_number(write_number(entry, code_distance), folded) - entry);
}

// The last mark at or before `offset`, or the start of the table.
static PositionMark find_mark(const BytecodeStorage *storage, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = storage->position_mark_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (storage->position_marks[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? storage->position_marks[low - 1] : (PositionMark){0};
}

uint32_t bytecode_position(const Bytecode *bytecode, uint32_t offset) {
    const BytecodeStorage *storage = bytecode->storage;
    if (!storage)
        return bytecode->start;
    PositionMark mark = find_mark(storage, offset);
    const uint8_t *cursor = storage->positions + mark.next_entry;
    const uint8_t *end = storage->positions + storage->positions_size;
    uint32_t reached = mark.offset, position = mark.position;
    while (cursor < end && (reached += read_number(&cursor)) <= offset) {
        uint32_t folded = read_number(&cursor);
        position += folded >> 1 ^ -(folded & 1);
    }
    return MAX(position, bytecode->start);
}
