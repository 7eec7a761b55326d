// backend.h: from a lowered graph to code that runs.
//
// The direct convention passes callee, this, new.target, the argument count and the first few
// arguments in registers, padded with undefined; the caller leaves room on the stack for all the
// arguments, so that a callee can lay them side by side. The prologue checks the stack.
#pragma once

#include "interp/frame.h"
#include "jit/graph/graph.h"

typedef struct Backend Backend;         // a runtime's stubs and executable memory
typedef struct MachineCode MachineCode; // in the graph's arena
typedef struct Code Code;               // KIND_CODE

// What the back end tells the compiler's driver.
typedef struct {
    // A guard has failed, and not by --stress-deopt. Called before the interpreter takes over.
    void (*guard_failed)(Context *cx, Code *code, const ExitSite *site);
    // The code must not be entered again: its Routine has to forget it.
    void (*code_invalidated)(Runtime *runtime, Code *code);
} BackendClient;

// Cheap: maps nothing until the first compilation. Sets `runtime->direct_fallback`.
Backend *backend_new(Runtime *runtime, const BackendClient *client);
void backend_free(Backend *backend);
Capabilities backend_capabilities(Backend *backend);

// Lets this thread run the code that another has installed.
void backend_enter_thread(void);

// Call before generating. False if the system refuses room for code.
bool backend_prepare(Backend *backend);

// Schedules, selects, allocates registers and emits. Changes nothing outside the graph's arena.
MachineCode *backend_generate(Backend *backend, Graph *g);

// Makes the code executable and a dependent of the graph's watchpoints. NULL if executable memory
// is refused.
Code *backend_install(Backend *backend, Graph *g, const MachineCode *machine_code);

Routine *code_routine(const Code *code);
uint32_t code_osr_offset(const Code *code);
bool code_is_valid(const Code *code);

// Points the Routine's two entries at function code.
void code_set_entries(Code *code);

// Runs OSR code on the frame, as Tier's `loop_is_hot` does. After a failed EXIT_OSR_ENTRY guard
// too, the frame is written back and the result is VALUE_RESUME.
Value code_enter_loop(Backend *backend, Code *code, Frame *frame);

// Tells the client, and makes the frames now on the stack leave when their calls return.
void code_invalidate(Backend *backend, Code *code);

// Tells the client but lets those frames run on: the code is still right, only no longer wanted.
// A watchpoint that fires later still reaches them.
void code_retire(Backend *backend, Code *code);

bool backend_walk_frames(Backend *backend, const Activation *activation, FrameVisitor visit,
                         void *data);
