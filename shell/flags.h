// flags.h: the command line.
#pragma once

#include "api/diagnostics.h"
#include "bounds.h"

typedef struct {
    Options options;
    Bounds bounds;
    const char **includes;
    size_t include_count;
    const char *code, *expression; // of -e and -p
    const char *path; // if there is neither: the file, "-" for standard input, or NULL at a prompt
    char **arguments; // all that follows the flags
    size_t argument_count;
    bool module, script, strict, check, is_interactive;
    bool host_hooks, test262;
    bool perf_map;
    const char *cpu_profile, *graph_page;
    bool help, version;
} Command;

// Exits if there is nothing to run: after the help, the version, or a mistake.
void flags_parse(Command *command, int argc, char **argv);

// `path` is NULL for the code of -e or -p.
bool flags_is_module(const Command *command, const char *path);
