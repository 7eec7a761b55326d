// code.c: the life of installed code: entering it, finding its frames, invalidating and freeing it.
//
// A frame names its code only by its return address, and the code says how large the frame is. So
// a call pays nothing for the walk, and invalidation has only to change return addresses.
#include "jit/deopt/code.h"

#include "object/cell_methods.h"

Routine *code_routine(const Code *code) { return code->routine; }

uint32_t code_osr_offset(const Code *code) { return code->osr_offset; }

bool code_is_valid(const Code *code) { return !code->is_retired; }

void code_set_entries(Code *code) {
    ASSERT(code->osr_offset == NOT_OSR);
    code->routine->entries.entry = target_enter_function;
    code->routine->entries.direct = code->start;
}

// OSR code does not check the stack itself, since an overflow there could not reach a handler in
// the frame that it takes over.
Value code_enter_loop(Backend *backend, Code *code, Frame *frame) {
    if ((uintptr_t)__builtin_frame_address(0) - code->frame_size - code->exit_room <
        backend->runtime->real_stack_limit)
        return VALUE_RESUME;
    frame->pc = NULL;
    return target_enter_loop(backend->runtime, code->start, frame);
}

// Frames

static CompiledFrame frame_at(Backend *backend, uint64_t *stack_pointer, Code *likely_code) {
    // The call itself is in the code even where the address after it is not.
    const uint8_t *call = (const uint8_t *)stack_pointer[-1] - 1;
    if (likely_code && (uintptr_t)call - (uintptr_t)likely_code->start < likely_code->size)
        return (CompiledFrame){likely_code, stack_pointer};
    return (CompiledFrame){code_space_find(&backend->space, call), stack_pointer};
}

CompiledFrame compiled_frame_innermost(Backend *backend, const Activation *activation) {
    return activation->compiled_frame ? frame_at(backend, activation->compiled_frame, NULL)
                                      : (CompiledFrame){0};
}

static CompiledFrame caller_of(CompiledFrame frame) {
    return frame_at(frame.code->backend, compiled_frame_pointer(frame) + FRAME_ARGUMENTS,
                    frame.code);
}

#define FOR_EACH_FRAME(frame, backend, activation)                                        \
    for (CompiledFrame frame = compiled_frame_innermost(backend, activation); frame.code; \
         frame = caller_of(frame))

// NULL if the frame is in a call that has no state, or has been handed to the interpreter.
static const Exit *pending_call(CompiledFrame frame) {
    const Tables *tables = frame.code->tables;
    uint32_t offset = compiled_frame_return_offset(frame);
    if (offset == frame.code->lazy_exit)
        return &tables->exits[compiled_frame_pointer(frame)[FRAME_PENDING_EXIT]];
    const Exit *exit = tables_find_exit(tables, offset);
    return exit && exit->kind == EXIT_KIND_CALL ? exit : NULL;
}

bool exit_visit_frames(const Tables *tables, const Exit *exit, FrameVisitor visit, void *data) {
    for (uint32_t place = exit->frame; place != NO_FRAME;) {
        DescribedFrame frame = tables_frame(tables, place);
        if (!visit(data, frame.routine, frame.offset))
            return false;
        place = frame.caller;
    }
    return true;
}

bool backend_walk_frames(Backend *backend, const Activation *activation, FrameVisitor visit,
                         void *data) {
    FOR_EACH_FRAME (frame, backend, activation) {
        const Exit *call = pending_call(frame);
        if (call && !exit_visit_frames(frame.code->tables, call, visit, data))
            return false;
    }
    return true;
}

void code_retire(Backend *backend, Code *code) {
    if (code->is_retired)
        return;
    code->is_retired = true;
    backend->client.code_invalidated(backend->runtime, code);
}

static inline bool has_exited(CompiledFrame frame) {
    uint32_t offset = compiled_frame_return_offset(frame);
    return offset > frame.code->lazy_exit || tables_find_exit(frame.code->tables, offset);
}

// A frame in a call that has no state could not be stopped, so no such call may fire a watchpoint.
void code_invalidate(Backend *backend, Code *code) {
    if (code->is_invalidated)
        return;
    code->is_invalidated = true;
    code_retire(backend, code);
    for (const Activation *link = backend->runtime->activation; link; link = link->previous) {
        FOR_EACH_FRAME (frame, backend, link) {
            const Exit *call = frame.code == code ? pending_call(frame) : NULL;
            ASSERT(frame.code != code || call || has_exited(frame));
            if (!call)
                continue;
            compiled_frame_pointer(frame)[FRAME_PENDING_EXIT] = call - code->tables->exits;
            frame.stack_pointer[-1] = (uintptr_t)code->start + code->lazy_exit;
        }
    }
}

// The collector

void code_trace_running(HeapHook *hook, Tracer *tracer) {
    Backend *backend = (Backend *)hook;
    for (const Activation *link = backend->runtime->activation; link; link = link->previous) {
        FOR_EACH_FRAME (frame, backend, link)
            trace_cell(tracer, frame.code);
    }
}

void code_trace(Tracer *tracer, Cell *cell) {
    const Code *code = (const Code *)cell;
    trace_cell(tracer, code->routine);
    for (uint32_t i = 0; code->tables && i < code->tables->cell_count; i++)
        trace_cell(tracer, code->tables->cells[i]);
}

void code_finalize(Runtime *runtime, Cell *cell) {
    Code *code = (Code *)cell;
    if (code->start)
        code_space_free(&code->backend->space, code->start);
    if (code->tables)
        memory_free(&runtime->memory, code->tables, code->tables->size);
}
