// watch.c: the traces, listings and dumps of a compilation.
#include "jit/watch/watch.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/os.h"
#include "jit/deopt/code.h"
#include "jit/graph/print.h"
#include "jit/watch/filter.h"
#include "jit/watch/page.h"
#include "jit/watch/tally.h"

Journal *watch_begin(Arena *arena, const Routine *routine) {
    const Options *options = &routine->context->runtime->options;
    if (!options->trace_jit && !options->trace_deopt && !options->print_graph &&
        !options->print_code && !options->dump_code && !options->perf_map && !options->stats &&
        !options->graph_page)
        return NULL;
    Journal *journal = ARENA_NEW(arena, Journal);
    journal->options = options;
    journal->is_shown = bytecode_is_shown(routine->context, routine->bytecode);
    journal->is_for_page = journal->is_shown && options->graph_page;
    journal->step_start = os_thread_nanoseconds();
    return journal;
}

void watch_pass(Graph *g, const char *pass) {
    journal_note(g, pass);
    if (!g->journal || !g->journal->is_shown)
        return;
    if (g->journal->options->print_graph) {
        fprintf(stderr, "graph of %s after %s\n", g->name, pass);
        graph_print(g, stderr);
    }
    if (g->journal->is_for_page)
        VECTOR_LAST(&g->journal->steps).graph = page_take_snapshot(g);
    g->origin = 0;
    journal_resume(g);
}

static void trace_compilation(const Graph *g, uint32_t number) {
    uint64_t nanoseconds = 0;
    VECTOR_FOR_EACH (step, &g->journal->steps)
        nanoseconds += step->nanoseconds;
    char hash[FILTER_HASH_DIGITS + 1];
    filter_spell_hash(g->routine->bytecode, hash);
    fprintf(stderr, "compiled %s%s: number %u, hash %s, %u units, %u nodes, %.2f ms\n", g->name,
            g->osr_offset == NOT_OSR ? "" : " (osr)", number, hash,
            g->routine->bytecode->code_length, g->nodes.count, (double)nanoseconds / 1e6);
}

static void print_instruction(void *data, uint32_t offset, const char *mnemonic,
                              const char *operands) {
    fprintf(stderr, "  %5x  %-10s %s\n", offset, mnemonic, operands);
}

static void print_code(const Graph *g, const Code *code) {
    size_t size = g->journal->instructions_size;
    fprintf(stderr, "code for %s", g->name);
    if (g->osr_offset != NOT_OSR)
        fprintf(stderr, ", entered at %u", g->osr_offset);
    fprintf(stderr, ": %zu bytes at %p, frame of %u\n", size, (const void *)code->start,
            code->frame_size);
    if (g->journal->options->disassemble)
        g->journal->options->disassemble(code->start, size, print_instruction, NULL);
}

static void dump_code(const Graph *g, uint32_t number, const Code *code) {
    char name[128], path[4096];
    snprintf(name, sizeof name, "%s", g->name);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '$')
            *c = '_';
    snprintf(path, sizeof path, "%s/%s.%u.bin", g->journal->options->dump_code, name, number);
    size_t size = g->journal->instructions_size;
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(code->start, 1, size, file) == size;
    if ((file && fclose(file) != 0) || !written)
        perror(path);
}

// The format is in Linux's tools/perf/Documentation/jit-interface.txt: a line for each range, in
// which the name is all the rest. The stubs need none, being symbols of the program itself.
static void add_to_perf_map(const Graph *g, const Code *code) {
    const Bytecode *bytecode = g->routine->bytecode;
    const char *file = string_to_utf8(g->context, as_string(bytecode->source->name), NULL);
    const char *slash = strrchr(file, '/');
    char name[256];
    snprintf(name, sizeof name, "%s%s %s:%u", g->name, g->osr_offset == NOT_OSR ? "" : " (osr)",
             slash ? slash + 1 : file,
             source_locate(g->context, bytecode->source, bytecode->start).line);
    for (char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    fprintf(g->journal->options->perf_map, "%" PRIxPTR " %x JS:%s\n", (uintptr_t)code->start,
            code->size, name);
}

void watch_end(const Graph *g, uint32_t number, const Code *code, const char *failure) {
    if (!g->journal)
        return;
    const Options *options = g->journal->options;
    tally_compilation(g, code);
    if (options->trace_jit)
        trace_compilation(g, number);
    if (g->journal->is_for_page)
        page_write(g, number, code);
    if (!code) {
        if (options->trace_deopt)
            fprintf(stderr, "abandoned %s: %s\n", g->name, failure);
        return;
    }
    if (options->perf_map)
        add_to_perf_map(g, code);
    if (options->print_code && g->journal->is_shown)
        print_code(g, code);
    if (options->dump_code && g->journal->is_shown)
        dump_code(g, number, code);
}
