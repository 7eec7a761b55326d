// jobs.h: the queue of jobs that run when no script is running.
#pragma once

#include "heap/trace.h"
#include "object/object.h"

// Each argument is a Value, a cell or zero.
typedef Value (*Job)(Context *cx, Value a, Value b, Value c);

void jobs_enqueue(Context *cx, Job job, Value a, Value b, Value c);
void jobs_enqueue_call(Context *cx, Value function); // queueMicrotask
bool jobs_pending(const Runtime *runtime);

// Runs jobs until none is left, and then lets go of what WeakRefs have kept alive. If a job
// throws, it returns VALUE_EXCEPTION at once, and the rest stay queued.
Value jobs_run(Runtime *runtime);

void jobs_discard(Runtime *runtime);

// The queue is made on first use. Call this after `heap_destroy`.
void jobs_destroy(Runtime *runtime);

// The rest is for the built-ins that keep their state with the queue.

typedef struct {
    Job job;
    Value context, a, b, c;
} QueuedJob;

// A job that the collector has found a need for. It cannot allocate, so the cell is its own link.
typedef struct Cleanup {
    Cell cell;
    struct Cleanup *next;
    Value (*run)(struct Cleanup *cleanup);
} Cleanup;

typedef struct JobQueue {
    HeapHook hook;
    QueuedJob *ring;
    size_t head, tail, capacity; // positions count up for ever, and are masked on use
    size_t traced;               // jobs before this position have survived a collection
    Cleanup *cleanups;
    ValueList kept_alive; // by WeakRefs, until the queue is next empty
    uint64_t times_emptied;
    ValueList rejected; // promises that had no handler at the time
    uint32_t rejected_taken;
    uint32_t terminations; // calls that an interrupt or exhausted memory has ended
} JobQueue;

JobQueue *jobs_queue(Runtime *runtime);

// A C function as a number, which the collector leaves alone.
#define BOX_FUNCTION(function) (NUMBER_TAG | (uintptr_t)(function))
#define UNBOX_FUNCTION(Type, boxed) ((Type)(uintptr_t)((boxed) & ~NUMBER_TAG))
