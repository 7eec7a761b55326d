// page.c: each compilation becomes one script element of JSON, which the page's own script draws.
//
// The host has written that script first, so the file is a whole page after each compilation, even
// if the next one crashes. The record's members are listed in shell/graph-page/page.js.
#include "jit/watch/page.h"

#include <stdlib.h>

#include "base/json_text.h"
#include "jit/deopt/code.h"
#include "jit/graph/print.h"

// What a printer wrote to a FILE.
typedef struct {
    char *bytes;
    size_t size;
} Printed;

struct Snapshot {
    Printed text;      // a line for each node
    uint16_t *origins; // of each line
    uint32_t count;
};

static FILE *open_printed(const Graph *g, Printed *printed) {
    FILE *stream = open_memstream(&printed->bytes, &printed->size);
    if (!stream)
        g->arena->memory->exhausted(g->arena->memory);
    return stream;
}

static void close_printed(const Graph *g, Printed *printed, FILE *stream) {
    fclose(stream);
    char *bytes = printed->bytes;
    printed->bytes = memcpy(arena_reserve(g->arena, printed->size), bytes, printed->size);
    free(bytes);
}

Snapshot *page_take_snapshot(Graph *g) {
    Snapshot *snapshot = ARENA_NEW(g->arena, Snapshot);
    FILE *stream = open_printed(g, &snapshot->text);
    graph_print(g, stream);
    close_printed(g, &snapshot->text, stream);
    RefVector order = graph_order(g);
    snapshot->origins = ARENA_ARRAY(g->arena, uint16_t, order.count);
    VECTOR_FOR_EACH (ref, &order)
        snapshot->origins[snapshot->count++] = graph_node(g, *ref)->origin;
    return snapshot;
}

static void write_text(FILE *out, const char *member, const char *text, size_t size) {
    fprintf(out, "\"%s\":", member);
    json_text_write(out, text, size);
}

static void write_name(FILE *out, const char *member, const char *text) {
    write_text(out, member, text, strlen(text));
}

static const char *comma_unless(bool is_first) { return is_first ? "" : ","; }

static uint32_t line_of(const Graph *g, const Bytecode *bytecode, uint32_t position) {
    return source_locate(g->context, bytecode->source, position).line;
}

static void write_function(FILE *out, const Graph *g, const Bytecode *bytecode) {
    Printed listing;
    FILE *stream = open_printed(g, &listing);
    bytecode_print(g->context, bytecode, stream);
    close_printed(g, &listing, stream);
    fprintf(out, "{\"line\":%u,", line_of(g, bytecode, bytecode->start));
    write_name(out, "name", bytecode_label(g->context, bytecode));
    fputc(',', out);
    write_name(out, "file", string_to_utf8(g->context, as_string(bytecode->source->name), NULL));
    fputc(',', out);
    write_text(out, "source", (const char *)bytecode->source->text->data + bytecode->start,
               bytecode->end - bytecode->start);
    fputc(',', out);
    write_text(out, "bytecode", listing.bytes, listing.size);
    fputc('}', out);
}

static void write_origins(FILE *out, const Graph *g) {
    VECTOR(const Bytecode *) functions = {0};
    VECTOR_PUSH(g->arena, &functions, g->routine->bytecode);
    fputs(",\"origins\":[null", out);
    VECTOR_FOR_EACH (origin, &g->journal->origins) {
        const Bytecode *bytecode = origin->bytecode;
        uint32_t index = 0;
        while (index < functions.count && functions.items[index] != bytecode)
            index++;
        if (index == functions.count)
            VECTOR_PUSH(g->arena, &functions, bytecode);
        fprintf(out, ",[%u,%u,%u]", index, origin->offset,
                line_of(g, bytecode, bytecode_position(bytecode, origin->offset)));
    }
    fputs("],\"functions\":[", out);
    for (uint32_t i = 0; i < functions.count; i++) {
        fputs(comma_unless(i == 0), out);
        write_function(out, g, functions.items[i]);
    }
    fputc(']', out);
}

static bool is_same(const Snapshot *a, const Snapshot *b) {
    return a && a->text.size == b->text.size &&
           memcmp(a->text.bytes, b->text.bytes, a->text.size) == 0;
}

static void write_passes(FILE *out, const Journal *journal) {
    const Snapshot *previous = NULL;
    fputs(",\"passes\":[", out);
    VECTOR_FOR_EACH (step, &journal->steps) {
        const Snapshot *graph = step->graph;
        if (!graph)
            continue;
        fprintf(out, "%s{", comma_unless(!previous));
        write_name(out, "name", step->name);
        if (!is_same(previous, graph)) {
            fputc(',', out);
            write_text(out, "text", graph->text.bytes, graph->text.size);
            fputs(",\"origins\":[", out);
            for (uint32_t i = 0; i < graph->count; i++)
                fprintf(out, "%s%u", comma_unless(i == 0), graph->origins[i]);
            fputc(']', out);
        }
        fputc('}', out);
        previous = graph;
    }
    fputs("],\"chained\":[\"End\"", out);
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (ir_op_info[op].properties & IS_CHAINED)
            fprintf(out, ",\"%s\"", ir_op_info[op].name);
    fputc(']', out);
}

typedef struct {
    FILE *out;
    const Journal *journal;
    uint32_t marks_passed;
} Listing;

static void write_instruction(void *data, uint32_t offset, const char *mnemonic,
                              const char *operands) {
    Listing *listing = data;
    const Journal *journal = listing->journal;
    const CodeMark *marks = journal->marks.items;
    while (listing->marks_passed < journal->marks.count &&
           code_buffer_position(journal->code, marks[listing->marks_passed].label) <= offset)
        listing->marks_passed++;
    char text[256];
    snprintf(text, sizeof text, "%5x  %-8s %s", offset, mnemonic, operands);
    fprintf(listing->out, "%s{\"node\":%u,", comma_unless(offset == 0),
            listing->marks_passed ? marks[listing->marks_passed - 1].node : NO_NODE);
    write_name(listing->out, "text", text);
    fputc('}', listing->out);
}

void page_write(const Graph *g, uint32_t number, const Code *code) {
    const Options *options = g->journal->options;
    FILE *out = options->graph_page;
    fprintf(out, "<script type=\"application/json\" data-number=\"%u\">{\"osr\":%s", number,
            g->osr_offset == NOT_OSR ? "false" : "true");
    write_origins(out, g);
    write_passes(out, g->journal);
    fputs(",\"code\":[", out);
    if (code && options->disassemble)
        options->disassemble(code->start, g->journal->instructions_size, write_instruction,
                             &(Listing){out, g->journal});
    fputs("]}</script>\n", out);
    fflush(out);
}
