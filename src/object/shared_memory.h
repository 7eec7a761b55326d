// shared_memory.h: the bytes of a SharedArrayBuffer, which runtimes on any threads may hold.
//
// The memory is counted, never moves, and keeps its own list of the agents that wait on it.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/basics.h"

typedef struct Waiter Waiter;

// All but `notified` belongs to the memory's lock while the waiter is in its list.
struct Waiter {
    Waiter *previous, *next;
    const void *address;
    const void *owner;    // NULL if a thread sleeps on it
    pthread_cond_t *wake; // NULL if no thread sleeps on it
    _Atomic bool notified;
};

typedef struct SharedMemory {
    _Atomic size_t references;
    _Atomic uint32_t byte_length;
    uint32_t max_byte_length;
    bool growable;
    pthread_mutex_t lock;
    Waiter waiters; // the head of a ring, oldest first
    _Alignas(16) uint8_t data[];
} SharedMemory;

// With one reference, or NULL if the system has no room for `max_byte_length`.
SharedMemory *shared_memory_new(uint32_t byte_length, uint32_t max_byte_length, bool growable);
void shared_memory_retain(SharedMemory *memory);
void shared_memory_release(SharedMemory *memory);

// False if the memory is already longer.
bool shared_memory_grow(SharedMemory *memory, uint32_t byte_length);

// Lists the waiter, unless the `size` bytes (4 or 8) at its address differ from `expected`.
bool shared_memory_add_waiter(SharedMemory *memory, Waiter *waiter, int64_t expected, size_t size);
// Ends a wait, and tells whether it was notified first.
bool shared_memory_remove_waiter(SharedMemory *memory, Waiter *waiter);
// Sleeps until the waiter is notified, or for at most `nanoseconds`, which is under a second.
void shared_memory_sleep(SharedMemory *memory, Waiter *waiter, long nanoseconds);
// Returns how many were woken. Those of `owner` are chained from `*own` by `next`, oldest first.
uint32_t shared_memory_notify(SharedMemory *memory, const void *address, double count,
                              const void *owner, Waiter **own);
