// journal.c: timing a compilation's steps, and tracing nodes and code back to their bytecode.
#include "jit/graph/journal.h"

#include "base/os.h"

void journal_resume(const Graph *g) {
    if (g->journal)
        g->journal->step_start = os_thread_nanoseconds();
}

void journal_note(const Graph *g, const char *step) {
    Journal *journal = g->journal;
    if (!journal)
        return;
    uint64_t now = os_thread_nanoseconds();
    VECTOR_PUSH(g->arena, &journal->steps, (Step){step, now - journal->step_start});
    journal->step_start = now;
}

void journal_note_code(const Graph *g, const char *step, const CodeBuffer *code,
                       Label instructions_end) {
    if (!g->journal)
        return;
    journal_note(g, step);
    g->journal->code = code;
    g->journal->instructions_size = code_buffer_position(code, instructions_end);
}

void journal_note_origin(Graph *g, const Bytecode *bytecode, uint32_t offset) {
    Journal *journal = g->journal;
    if (!journal || !journal->is_for_page)
        return;
    VECTOR_PUSH(g->arena, &journal->origins, (Origin){bytecode, offset});
    g->origin = journal->origins.count <= UINT16_MAX ? journal->origins.count : 0;
}

void journal_note_node(const Graph *g, CodeBuffer *code, Ref node) {
    if (!g->journal || !g->journal->is_for_page)
        return;
    CodeMark mark = {code_buffer_label(code), node};
    code_buffer_bind(code, mark.label);
    VECTOR_PUSH(g->arena, &g->journal->marks, mark);
}
