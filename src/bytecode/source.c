// source.c: a source's text, and what messages take from it: lines, columns and callees.
#include "bytecode/bytecode.h"

#include <stdio.h>

enum { LONGEST_CALLEE = 80, MILESTONE_DISTANCE = 256 };

Source *source_new(Context *cx, const char *text, size_t size, Value name) {
    Bytes *bytes = bytes_new(cx, size + 1);
    if (size > 0)
        memcpy(bytes->data, text, size);
    bytes->cell.count = (uint32_t)size;
    Source *source = RECORD_NEW(cx, Source);
    source->text = bytes;
    source->name = name;
    source->referrer = VALUE_UNDEFINED;
    return source;
}

// The Location of the byte at `to`, given that of the byte at `from`.
static Location move_location(const uint8_t *text, Location at, uint32_t from, uint32_t to) {
    if (from == 0 && strncmp((const char *)text, "\uFEFF", 3) == 0)
        from = 3; // a byte-order mark takes no column
    for (uint32_t i = from; i < to; i++) {
        uint8_t byte = text[i];
        bool ends_separator = (byte & 0xFE) == 0xA8 && i >= 2 && text[i - 1] == 0x80 &&
                              text[i - 2] == 0xE2; // U+2028 or U+2029
        if (byte == '\n' || (byte == '\r' && text[i + 1] != '\n') || ends_separator)
            at = (Location){at.line + 1, 1};
        else
            at.column += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
    }
    return at;
}

static const Location *milestones(Context *cx, Source *source) {
    if (!source->milestones) {
        uint32_t count = source->text->cell.count / MILESTONE_DISTANCE + 1;
        WRITE(cx, source, source->milestones, bytes_new(cx, count * sizeof(Location)));
        Location *table = (Location *)source->milestones->data;
        table[0] = (Location){1, 1};
        for (uint32_t i = 1; i < count; i++)
            table[i] = move_location(source->text->data, table[i - 1], (i - 1) * MILESTONE_DISTANCE,
                                     i * MILESTONE_DISTANCE);
    }
    return (const Location *)source->milestones->data;
}

Location source_locate(Context *cx, Source *source, uint32_t position) {
    uint32_t nearest = position / MILESTONE_DISTANCE;
    return move_location(source->text->data, milestones(cx, source)[nearest],
                         nearest * MILESTONE_DISTANCE, position);
}

static bool is_name_byte(uint8_t byte) {
    return (byte | 0x20U) - 'a' < 26 || byte - (unsigned)'0' < 10 || byte == '_' || byte == '$' ||
           byte == '#' || byte >= 0x80;
}

// Steps back over names, dots and bracketed text, as far as the start of the line.
static uint32_t start_of_chain(const uint8_t *text, uint32_t position) {
    uint32_t start = position, depth = 0;
    for (uint32_t i = position; i > 0 && position - i < LONGEST_CALLEE; i--) {
        uint8_t byte = text[i - 1];
        bool is_dot = byte == '.' || (byte == '?' && text[i] == '.');
        if (byte == ')' || byte == ']')
            depth++;
        else if (depth > 0 && (byte == '(' || byte == '['))
            depth--;
        else if (byte < ' ' || (depth == 0 && !is_dot && !is_name_byte(byte)))
            break;
        if (depth == 0 && (byte & 0xC0) != 0x80)
            start = i - 1;
    }
    return start;
}

// The text from `start` to the end of the names and dots at `end`.
static const char *quote_chain(Context *cx, const uint8_t *text, uint32_t start, uint32_t end) {
    while (is_name_byte(text[end]) || text[end] == '.')
        end++;
    const char *unnamed = start == end || text[start] == '.' ? "(intermediate value)" : "";
    size_t size = strlen(unnamed) + (end - start) + 1;
    char *description = (char *)bytes_new(cx, size)->data;
    (void)snprintf(description, size, "%s%.*s", unnamed, (int)(end - start), text + start);
    return description;
}

// A call's position is that of its callee's last name, or else of its parenthesis.
const char *bytecode_describe_callee(Context *cx, const Bytecode *bytecode, uint32_t offset) {
    const uint8_t *text = bytecode->source->text->data;
    uint32_t position = bytecode_position(bytecode, offset);
    return quote_chain(cx, text, start_of_chain(text, position), position);
}

// A construction's is that of its `new`. Any other is a super(), written or implied.
const char *bytecode_describe_constructor(Context *cx, const Bytecode *bytecode, uint32_t offset) {
    const char *text = (const char *)bytecode->source->text->data;
    uint32_t start = bytecode_position(bytecode, offset);
    if (strncmp(text + start, "new", strlen("new")) != 0)
        return "super";
    start += strlen("new");
    start += strspn(text + start, " \t\r\n");
    return quote_chain(cx, (const uint8_t *)text, start, start);
}
