// output.h: standard output and standard error.
#pragma once

#include "api/diagnostics.h"

typedef enum { STREAM_OUTPUT = 1, STREAM_ERRORS = 2 } Stream; // their descriptors

// Output that cannot be written ends the program: quietly for a closed pipe, or else with a
// message.
void output_write(Stream stream, const char *bytes, size_t size);
void output_text(Stream stream, const char *text);
void output_flush(void);
void output_flush_stdio(void); // for what was written with printf
void output_stop_buffering(void);

// Writes "fanjet: " and the message, as a line on standard error.
void output_complain(const char *format, ...) PRINTF_LIKE(1, 2);
// The same, when the program cannot be started: a wrong flag, say. Exits with 2.
__attribute__((noreturn)) void output_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

bool output_has_colours(Stream stream);

// While a prompt is shown, the next write starts a new line. Returns whether none has come since.
bool output_set_prompt_shown(bool is_shown);
