// journal.h: what one compilation records about itself, for those who watch the compiler.
//
// A journal lies in its compilation's arena, and watch/watch.h opens and closes it. These notes
// touch no runtime, so they may be taken on any thread. Each does nothing without a journal.
#pragma once

#include "asm/code_buffer.h"
#include "jit/graph/graph.h"

typedef struct Snapshot Snapshot;

typedef struct {
    const char *name;
    uint64_t nanoseconds;
    const Snapshot *graph; // as a pass left it
} Step;

typedef struct {
    const Bytecode *bytecode;
    uint32_t offset;
} Origin;

// The code from here to the next mark is that node's.
typedef struct {
    Label label;
    Ref node;
} CodeMark;

typedef struct Journal {
    const Options *options;
    bool is_shown; // --show-only does not leave it out
    uint64_t step_start;
    VECTOR(Step) steps;
    const CodeBuffer *code;
    size_t instructions_size; // of that code, without the data that follows them

    bool is_for_page;       // or else there are no snapshots, origins or marks
    VECTOR(Origin) origins; // numbered from 1
    VECTOR(CodeMark) marks;
} Journal;

// The next step starts now: the time since the last one was spent waiting.
void journal_resume(const Graph *g);

// The step of this name has just ended. The second is for the one that has laid the code out.
void journal_note(const Graph *g, const char *step);
void journal_note_code(const Graph *g, const char *step, const CodeBuffer *code,
                       Label instructions_end);

// The nodes added next are built for this bytecode.
void journal_note_origin(Graph *g, const Bytecode *bytecode, uint32_t offset);
// The code emitted next is for this node, which may be NO_NODE.
void journal_note_node(const Graph *g, CodeBuffer *code, Ref node);
