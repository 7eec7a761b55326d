// job.h: one compilation, in three steps. The first and the last use the runtime. The one between
// touches only the job, and so may run on any thread.
#pragma once

#include <setjmp.h>

#include "jit/backend/backend.h"
#include "jit/build/build.h"

// It lies in its own arena. Until it is closed, its owner must keep `cells` alive.
typedef struct Job {
    Memory memory;    // what the arena takes after building; first, so that it leads to the job
    size_t allowance; // the most of that, if the host has set a limit
    jmp_buf on_exhaustion;
    Backend *backend;
    Graph *graph;
    const void *const *cells;
    uint32_t cell_count, number;
    const MachineCode *machine_code;
    const char *failure;
    bool is_stale; // was cut short, and may be made again
} Job;

Job *job_build(Backend *backend, const BuildRequest *request, uint32_t number);
void job_generate(Job *job);

// Closes the job. Without code, `*may_retry` says whether that is only because the heap has
// changed.
Code *job_install(Job *job, bool *may_retry);
void job_abandon(Job *job);
