// output.c: a buffer for standard output that is flushed on every way out.
//
// Fatal signals are among those ways, and their handler cannot call stdio. So the buffer is our
// own, and its count grows only after the bytes are in it.
#include "output.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bounds.h"

static char buffer[1 << 16];
static atomic_size_t buffered;
static enum { UNDECIDED, BUFFERED, DIRECT } mode;
static bool is_prompt_shown;

static void fail(Stream stream, int error) {
    if (error == EPIPE) { // as it would have been, had the signal not been ignored
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    } else if (stream == STREAM_OUTPUT) {
        fprintf(stderr, "fanjet: cannot write the output: %s\n", strerror(error));
    }
    exit(EXIT_FAILURE);
}

// Returns 0 or an error number. A reader that has stalled does not outlast the time limit.
static int write_all(Stream stream, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write((int)stream, bytes, size);
        if (count >= 0) {
            bytes += count;
            size -= count;
        } else if (errno != EAGAIN && errno != EINTR) {
            return errno;
        } else if (bounds_time_is_up()) {
            break;
        } else {
            poll(&(struct pollfd){(int)stream, POLLOUT}, 1, -1);
        }
    }
    return 0;
}

static void write_or_fail(Stream stream, const char *bytes, size_t size) {
    int error = write_all(stream, bytes, size);
    if (error)
        fail(stream, error);
}

void output_flush(void) { write_or_fail(STREAM_OUTPUT, buffer, atomic_exchange(&buffered, 0)); }

static void flush_and_die(int number) {
    signal(SIGALRM, SIG_DFL);
    alarm(1); // in case nothing is reading
    write_all(STREAM_OUTPUT, buffer, atomic_exchange(&buffered, 0));
    raise(number);
}

static void start_buffering(void) {
    static const int fatal[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT,
                                SIGSEGV, SIGBUS, SIGILL,  SIGFPE,  SIGTRAP};
    struct sigaction action = {.sa_handler = flush_and_die, .sa_flags = SA_RESETHAND | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
    mode = BUFFERED;
}

void output_stop_buffering(void) {
    output_flush();
    mode = DIRECT;
}

bool output_set_prompt_shown(bool is_shown) {
    bool was_shown = is_prompt_shown;
    is_prompt_shown = is_shown;
    return was_shown;
}

void output_write(Stream stream, const char *bytes, size_t size) {
    if (output_set_prompt_shown(false))
        write_or_fail(STREAM_OUTPUT, "\n", 1);
    if (mode == UNDECIDED && isatty(STREAM_OUTPUT))
        mode = DIRECT;
    else if (mode == UNDECIDED)
        start_buffering();
    // The two streams may lead to one file.
    if (stream != STREAM_OUTPUT || size > sizeof buffer - buffered)
        output_flush();
    if (stream != STREAM_OUTPUT || mode == DIRECT || size > sizeof buffer) {
        write_or_fail(stream, bytes, size);
        return;
    }
    memcpy(buffer + buffered, bytes, size);
    atomic_store_explicit(&buffered, buffered + size, memory_order_release);
}

void output_text(Stream stream, const char *text) { output_write(stream, text, strlen(text)); }

void output_flush_stdio(void) {
    if (fflush(stdout) != 0)
        fail(STREAM_OUTPUT, errno);
}

PRINTF_LIKE(1, 0) static void complain(const char *format, va_list arguments) {
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    output_text(STREAM_ERRORS, "fanjet: ");
    output_text(STREAM_ERRORS, message);
    output_text(STREAM_ERRORS, "\n");
}

void output_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

void output_refuse(const char *format, ...) {
    enum { EXIT_USAGE = 2 };
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

// See https://no-color.org.
bool output_has_colours(Stream stream) {
    static enum { UNKNOWN, NO, YES } answers[STREAM_ERRORS + 1];
    if (answers[stream] == UNKNOWN) {
        const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
        bool is_refused = (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
        answers[stream] = !is_refused && isatty((int)stream) ? YES : NO;
    }
    return answers[stream] == YES;
}
