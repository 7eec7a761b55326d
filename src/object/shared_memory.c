// shared_memory.c: counted memory, and the critical section of Atomics.wait and Atomics.notify.
#include "object/shared_memory.h"

#include <stdlib.h>
#include <time.h>

SharedMemory *shared_memory_new(uint32_t byte_length, uint32_t max_byte_length, bool growable) {
    SharedMemory *memory = calloc(1, sizeof *memory + max_byte_length);
    if (!memory)
        return NULL;
    memory->references = 1;
    memory->byte_length = byte_length;
    memory->max_byte_length = max_byte_length;
    memory->growable = growable;
    memory->waiters.previous = memory->waiters.next = &memory->waiters;
    pthread_mutex_init(&memory->lock, NULL);
    return memory;
}

void shared_memory_retain(SharedMemory *memory) { atomic_fetch_add(&memory->references, 1); }

void shared_memory_release(SharedMemory *memory) {
    if (atomic_fetch_sub(&memory->references, 1) != 1)
        return;
    pthread_mutex_destroy(&memory->lock);
    free(memory);
}

bool shared_memory_grow(SharedMemory *memory, uint32_t byte_length) {
    uint32_t current = memory->byte_length;
    while (current <= byte_length)
        if (atomic_compare_exchange_weak(&memory->byte_length, &current, byte_length))
            return true;
    return false;
}

bool shared_memory_add_waiter(SharedMemory *memory, Waiter *waiter, int64_t expected, size_t size) {
    pthread_mutex_lock(&memory->lock);
    int64_t found = size == 4 ? __atomic_load_n((const int32_t *)waiter->address, __ATOMIC_SEQ_CST)
                              : __atomic_load_n((const int64_t *)waiter->address, __ATOMIC_SEQ_CST);
    if (found == expected) {
        waiter->next = &memory->waiters;
        waiter->previous = memory->waiters.previous;
        waiter->next->previous = waiter->previous->next = waiter;
    }
    pthread_mutex_unlock(&memory->lock);
    return found == expected;
}

static void unlink_waiter(Waiter *waiter) {
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
}

bool shared_memory_remove_waiter(SharedMemory *memory, Waiter *waiter) {
    pthread_mutex_lock(&memory->lock);
    bool notified = waiter->notified;
    if (!notified)
        unlink_waiter(waiter);
    pthread_mutex_unlock(&memory->lock);
    return notified;
}

void shared_memory_sleep(SharedMemory *memory, Waiter *waiter, long nanoseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += nanoseconds;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&memory->lock);
    while (!waiter->notified)
        if (pthread_cond_timedwait(waiter->wake, &memory->lock, &until) != 0)
            break;
    pthread_mutex_unlock(&memory->lock);
}

uint32_t shared_memory_notify(SharedMemory *memory, const void *address, double count,
                              const void *owner, Waiter **own) {
    uint32_t woken = 0;
    pthread_mutex_lock(&memory->lock);
    for (Waiter *waiter = memory->waiters.next; waiter != &memory->waiters && woken < count;
         waiter = waiter->next) {
        if (waiter->address != address)
            continue;
        unlink_waiter(waiter);
        if (waiter->owner == owner) {
            *own = waiter;
            own = &waiter->next;
        }
        waiter->notified = true;
        if (waiter->wake)
            pthread_cond_signal(waiter->wake);
        woken++;
    }
    *own = NULL;
    pthread_mutex_unlock(&memory->lock);
    return woken;
}
