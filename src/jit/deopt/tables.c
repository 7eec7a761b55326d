// tables.c: writing the tables.
#include "jit/deopt/tables.h"

enum { CONSTANT_TABLE_BITS = 8 };

static inline void write_number(TableBuilder *b, uint32_t number) {
    for (; number >= 0x80; number >>= 7)
        VECTOR_PUSH(b->graph->arena, &b->stream, number | 0x80);
    VECTOR_PUSH(b->graph->arena, &b->stream, number);
}

static void write_tagged(TableBuilder *b, StateTag tag, uint32_t number) {
    write_number(b, number * STATE_TAG_COUNT + tag);
}

// A collision costs only a repeated entry.
static uint32_t constant_index(TableBuilder *b, uint64_t bits) {
    uint32_t *entry = &b->constant_table[bits * 0x9E3779B97F4A7C15 >> (64 - CONSTANT_TABLE_BITS)];
    if (!*entry || b->constants.items[*entry - 1] != bits) {
        VECTOR_PUSH(b->graph->arena, &b->constants, bits);
        *entry = b->constants.count;
    }
    return *entry - 1;
}

static void describe_value(TableBuilder *b, Ref ref);

static void describe_object(TableBuilder *b, Ref ref) {
    const VirtualLayout *layout = graph_node(b->graph, ref)->layout;
    VECTOR_FOR_EACH (id, &b->objects) {
        if (*id == layout->id) {
            write_tagged(b, STATE_ALIAS, layout->id);
            return;
        }
    }
    VECTOR_PUSH(b->graph->arena, &b->objects, layout->id);
    write_tagged(b, STATE_OBJECT, layout->id);
    write_number(b, layout->size);
    write_number(b, constant_index(b, layout->header));
    write_number(b, graph_input_count(b->graph, ref));
    for (uint32_t i = 0; i < graph_input_count(b->graph, ref); i++) {
        write_number(b, layout->fields[i].offset);
        write_number(b, layout->fields[i].type);
        write_number(b, layout->fields[i].addend);
        describe_value(b, graph_input(b->graph, ref, i));
    }
}

static void describe_value(TableBuilder *b, Ref ref) {
    Representation rep = graph_node(b->graph, ref)->rep;
    Ref source = graph_bits_of(b->graph, ref);
    const Node *node = graph_node(b->graph, source);
    switch (node->op) {
    case IR_VirtualObject: describe_object(b, source); break;
    case IR_VirtualAlias: write_tagged(b, STATE_ALIAS, node->index); break;
    case IR_Deferred:
        write_tagged(b, STATE_OPERATION, rep);
        write_number(b, node->index);
        describe_value(b, graph_input(b->graph, source, 0));
        describe_value(b, graph_input(b->graph, source, 1));
        break;
    case IR_Constant:
        write_tagged(b, STATE_CONSTANT, rep);
        write_number(b, constant_index(b, node->bits));
        break;
    default:
        write_tagged(b, STATE_VARIABLE, rep);
        write_number(b, b->name_variable(b->namer_data, source));
    }
}

void tables_begin(TableBuilder *b, const Graph *g, VariableNamer namer, void *data) {
    *b = (TableBuilder){g, namer, data};
    b->constant_table = ARENA_ARRAY(g->arena, uint32_t, 1 << CONSTANT_TABLE_BITS);
    write_number(b, 0);
    tables_add_variable(b);
}

uint32_t tables_add_variable(TableBuilder *b) {
    VECTOR_PUSH(b->graph->arena, &b->homes, HOME_NONE);
    return b->homes.count - 1;
}

void tables_set_home(TableBuilder *b, uint32_t variable, HomeKind kind, uint32_t index) {
    b->homes.items[variable] = index * HOME_KIND_COUNT + kind;
}

uint32_t tables_describe_frame(TableBuilder *b, Ref state, uint32_t caller) {
    const FrameInfo *frame = graph_node(b->graph, state)->frame;
    uint32_t start = b->stream.count, count = graph_input_count(b->graph, state) - 1;
    write_number(b, caller);
    write_number(b, constant_index(b, (uintptr_t)frame->routine));
    write_number(b, frame->offset);
    write_number(b, count);
    b->objects.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        write_number(b, frame->registers[i]);
        describe_value(b, graph_input(b->graph, state, i + 1));
    }
    return start;
}

void tables_begin_exit(TableBuilder *b, ExitKind kind, Label after_call, uint32_t frame, Ref node) {
    Exit exit = {after_call, frame, b->stream.count, .kind = kind, .reason = EXIT_INVALIDATED};
    if (kind == EXIT_KIND_CALL) {
        exit.result = graph_node(b->graph, node)->rep;
    } else {
        const ExitSite *site = graph_node(b->graph, node)->exit;
        exit.site_routine = constant_index(b, (uintptr_t)site->routine);
        exit.site_offset = site->offset;
        exit.reason = site->reason;
    }
    VECTOR_PUSH(b->graph->arena, &b->exits, exit);
}

void tables_add_held(TableBuilder *b, uint32_t variable, int reg) {
    write_number(b, variable);
    write_number(b, reg);
}

// Guards in a row mostly find the same values in the same registers.
void tables_end_exit(TableBuilder *b) {
    Exit *exit = &VECTOR_LAST(&b->exits);
    if (b->stream.count == exit->held) {
        exit->held = NONE_HELD;
        return;
    }
    write_number(b, 0);
    const uint8_t *stream = b->stream.items;
    uint32_t length = b->stream.count - exit->held;
    if (length == b->last_held_length &&
        memcmp(stream + b->last_held, stream + exit->held, length) == 0) {
        b->stream.count = exit->held;
        exit->held = b->last_held;
    }
    b->last_held = exit->held;
    b->last_held_length = length;
}

static void *append(char **cursor, const void *items, size_t size) {
    void *start = *cursor;
    if (size)
        memcpy(start, items, size);
    *cursor += size;
    return start;
}

#define SIZE_OF(vector) ((vector).count * sizeof *(vector).items)

Tables *tables_finish(const TableBuilder *b, const CodeBuffer *buffer, Memory *memory) {
    const Graph *g = b->graph;
    size_t size = sizeof(Tables) + SIZE_OF(g->cells) + SIZE_OF(b->constants) + SIZE_OF(b->exits) +
                  SIZE_OF(b->homes) + SIZE_OF(b->stream);
    Tables *tables = memory_allocate(memory, size);
    char *cursor = (char *)(tables + 1);
    *tables = (Tables){size, b->exits.count, g->cells.count};
    tables->cells = append(&cursor, g->cells.items, SIZE_OF(g->cells));
    tables->constants = append(&cursor, b->constants.items, SIZE_OF(b->constants));
    tables->exits = append(&cursor, b->exits.items, SIZE_OF(b->exits));
    tables->homes = append(&cursor, b->homes.items, SIZE_OF(b->homes));
    tables->stream = append(&cursor, b->stream.items, SIZE_OF(b->stream));
    for (Exit *exit = tables->exits; exit < tables->exits + tables->exit_count; exit++)
        exit->return_offset = code_buffer_position(buffer, exit->return_offset);
    return tables;
}

const Exit *tables_find_exit(const Tables *tables, uint32_t return_offset) {
    uint32_t low = 0, high = tables->exit_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (tables->exits[middle].return_offset == return_offset)
            return &tables->exits[middle];
        if (tables->exits[middle].return_offset < return_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
