// backend.c: the back end's pipeline, and installing what it makes.
#include "jit/backend/backend.h"

#include "jit/backend/generator.h"
#include "jit/backend/register_allocator.h"
#include "jit/backend/selector.h"
#include "jit/deopt/code.h"
#include "jit/graph/journal.h"
#include "object/watchpoint.h"

struct MachineCode {
    CodeGenerator generator;
    TableBuilder tables;
};

Backend *backend_new(Runtime *runtime, const BackendClient *client) {
    Backend *backend = memory_allocate(&runtime->memory, sizeof *backend);
    backend->runtime = runtime;
    backend->client = *client;
    backend->space.memory = &runtime->memory;
    backend->roots.trace = code_trace_running;
    heap_add_hook(&runtime->heap, &backend->roots);
    runtime->backend = backend;
    runtime->direct_fallback = runtime->native_entry.direct = runtime->bound_entry.direct =
        runtime->proxy_entry.direct = target_direct_fallback;
    runtime->stress_deopt_countdown = runtime->options.stress_deopt;
    return backend;
}

void backend_free(Backend *backend) {
    code_space_destroy(&backend->space);
    memory_free(&backend->runtime->memory, backend, sizeof *backend);
}

// Asking the processor is slow in a virtual machine, so a runtime that compiles nothing does not.
// `backend_prepare` asks before the compiler's thread can, which therefore only reads.
static uint32_t features_of(Backend *backend) {
    if (!backend->knows_features) {
        backend->features = target_detect_features();
        backend->knows_features = true;
    }
    return backend->features;
}

Capabilities backend_capabilities(Backend *backend) {
    return target_capabilities(features_of(backend));
}

void backend_enter_thread(void) { target_discard_fetched_instructions(); }

bool backend_prepare(Backend *backend) {
    features_of(backend);
    return code_space_reserve(&backend->space);
}

MachineCode *backend_generate(Backend *backend, Graph *g) {
    MachineCode *result = ARENA_NEW(g->arena, MachineCode);
    Schedule *schedule = schedule_graph(g);
    journal_note(g, "schedule");
    InstructionList *list = instructions_new(schedule->flow);
    Selector selector = {g,
                         schedule,
                         list,
                         &result->tables,
                         features_of(backend),
                         backend->runtime->options.stress_deopt != 0};
    select_instructions(&selector);
    journal_note(g, "select instructions");
    allocate_registers(list, target_convention.allocatable);
    journal_note(g, "allocate registers");
    result->generator = (CodeGenerator){g,
                                        list,
                                        &result->tables,
                                        selector.features,
                                        backend->space.base,
                                        selector.uses_argument_vector};
    generate_code(&result->generator);
    journal_note_code(g, "emit", result->generator.buffer, result->generator.instructions_end);
    return result;
}

static bool write_code(Backend *backend, Code *code, const CodeBuffer *buffer) {
    code->start = code_space_allocate(&backend->space, buffer->size, code);
    code->size = buffer->size;
    return code->start &&
           code_space_write(&backend->space, code->start,
                            code_buffer_link(buffer, (uintptr_t)code->start), buffer->size);
}

static Code *install(Backend *backend, Graph *g, const MachineCode *machine_code) {
    const CodeGenerator *generator = &machine_code->generator;
    const CodeBuffer *buffer = generator->buffer;
    Code *code = heap_allocate(&backend->runtime->heap, KIND_CODE, sizeof *code);
    code->backend = backend;
    code->routine = g->routine;
    code->osr_offset = g->osr_offset;
    code->frame_size = generator->frame_size;
    code->exit_room = exit_room_needed(g);
    code->keeps_arguments = generator->keeps_arguments;
    code->lazy_exit = code_buffer_position(buffer, generator->lazy_exit);
    heap_needs_finalizer(&backend->runtime->heap, &code->cell);
    code->tables = tables_finish(&machine_code->tables, buffer, &backend->runtime->memory);
    if (!write_code(backend, code, buffer))
        return NULL;
    VECTOR_FOR_EACH (watchpoint, &g->watchpoints)
        watchpoint_add_dependent(g->context, *watchpoint, &code->cell);
    return code;
}

// With the heap paused the new cell stays young, and so needs no barrier.
Code *backend_install(Backend *backend, Graph *g, const MachineCode *machine_code) {
    heap_pause(&backend->runtime->heap);
    journal_resume(g);
    Code *code = install(backend, g, machine_code);
    journal_note(g, "install");
    heap_resume(&backend->runtime->heap);
    return code;
}
