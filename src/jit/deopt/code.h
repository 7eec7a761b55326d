// code.h: installed code, and the frames that run it.
#pragma once

#include "asm/code_space.h"
#include "heap/trace.h"
#include "jit/backend/backend.h"
#include "jit/backend/target.h"
#include "jit/deopt/tables.h"

struct Backend {
    HeapHook roots; // first, so that the hook is the Backend
    Runtime *runtime;
    BackendClient client;
    CodeSpace space;
    uint32_t features;
    bool knows_features;
    uint64_t exits[EXIT_REASON_COUNT]; // how many there have been, but for forced ones
};

struct Code {
    Cell cell;
    Backend *backend;
    Routine *routine;
    Tables *tables;
    uint8_t *start;
    uint32_t size;
    uint32_t osr_offset;
    uint32_t frame_size; // in bytes, from the stack pointer to the frame pointer
    uint32_t exit_room;  // see `exit_room_needed`
    uint32_t lazy_exit;  // the offset that an invalidated frame is made to return to
    bool keeps_arguments;
    bool is_retired, is_invalidated;
};

// Keeps alive the code that some frame returns into.
void code_trace_running(HeapHook *hook, Tracer *tracer);

// Called by the exit stub, which has recorded the frame in the innermost Activation. `registers`
// is indexed by register number. Returns what the frame is to return.
Value deoptimize(Runtime *runtime, const uint64_t *registers);

// Innermost first, until the visitor returns false.
bool exit_visit_frames(const Tables *tables, const Exit *exit, FrameVisitor visit, void *data);

// A compiled frame, known by its stack pointer at a call.
typedef struct {
    Code *code; // NULL past the last of its Activation
    uint64_t *stack_pointer;
} CompiledFrame;

CompiledFrame compiled_frame_innermost(Backend *backend, const Activation *activation);

static inline uint64_t *compiled_frame_pointer(CompiledFrame frame) {
    return frame.stack_pointer + frame.code->frame_size / sizeof(uint64_t);
}

static inline uint32_t compiled_frame_return_offset(CompiledFrame frame) {
    return frame.stack_pointer[-1] - (uintptr_t)frame.code->start;
}
