// flags.c: one table gives each flag's spelling, effect and help. Flags end at the first word that
// is not one, so that what follows the file belongs to the script.
#include "flags.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "output.h"

typedef enum { SWITCH, TEXT, OUTPUT, COUNT, SIZE, DURATION, JIT_MODE, INCLUDE } FlagKind;

typedef struct {
    const char *name;
    char letter;
    const char *operand;
    FlagKind kind;
    size_t offset; // in Command
    const char *help;
    uint32_t preset;     // a JIT_MODE's mode, or the default of a COUNT that may be left out
    const char *heading; // starts a section of the help
} Flag;

#define AT(member) offsetof(Command, member)

// clang-format off
static const Flag flags[] = {
    {"eval",    'e', "CODE",       TEXT,    AT(code),       "run CODE instead of a file", .heading = "Running"},
    {"print",   'p', "EXPRESSION", TEXT,    AT(expression), "run EXPRESSION and show its value"},
    {"include", 'I', "FILE",       INCLUDE, 0,              "run the script FILE first; may repeat"},
    {"module",  0,   NULL,         SWITCH,  AT(module),     "run the code as a module (the default for .mjs)"},
    {"script",  0,   NULL,         SWITCH,  AT(script),     "run the code as a script (the default otherwise)"},
    {"strict",  0,   NULL,         SWITCH,  AT(strict),     "run the script as if it began with \"use strict\""},
    {"check",   0,   NULL,         SWITCH,  AT(check),      "only check the syntax, of every FILE given"},
    {"help",    'h', NULL,         SWITCH,  AT(help),       "show this text"},
    {"version", 'v', NULL,         SWITCH,  AT(version),    "show the version"},

    {"memory-limit", 0, "SIZE", SIZE,     AT(bounds.memory), "stop if the program needs more memory, such as 64M", .heading = "Limits"},
    {"time-limit",   0, "TIME", DURATION, AT(bounds.time),   "stop if it runs for longer, such as 2s or 200ms"},
    {"stack-size",   0, "SIZE", SIZE,     AT(bounds.stack),  "how deep it may recurse, such as 1M (default 8M)"},

    {"no-jit",     0, NULL, JIT_MODE, 0, "use the interpreter alone, and no executable memory", JIT_OFF, "Compiling"},
    {"jit-eager",  0, NULL, JIT_MODE, 0, "compile at the third call or iteration", JIT_EAGER},
    {"jit-always", 0, NULL, JIT_MODE, 0, "compile everything before its first run", JIT_ALWAYS},
    {"jit-sync",   0, NULL, SWITCH, AT(options.jit_sync), "compile without a helper thread"},

    {"trace-osr",      0, NULL,  SWITCH, AT(options.trace_osr),      "show each entry into a running loop", .heading = "Watching, on standard error"},
    {"trace-deopt",    0, NULL,  SWITCH, AT(options.trace_deopt),    "show each exit, and each compilation abandoned"},
    {"trace-jit",      0, NULL,  SWITCH, AT(options.trace_jit),      "show each compilation"},
    {"print-bytecode", 0, NULL,  SWITCH, AT(options.print_bytecode), "show each function's bytecode"},
    {"print-graph",    0, NULL,  SWITCH, AT(options.print_graph),    "show the graph after each pass"},
    {"print-code",     0, NULL,  SWITCH, AT(options.print_code),     "show the machine code (needs Capstone)"},
    {"dump-code",      0, "DIR", OUTPUT, AT(options.dump_code),      "write the machine code as DIR/FUNCTION.N.bin"},
    {"graph-html",     0, "FILE", OUTPUT, AT(graph_page),             "write a page that follows each function through the compiler"},
    {"show-only",      0, "F,G", TEXT,   AT(options.show_only),      "print or dump only the functions with these names"},
    {"perf-map",       0, NULL,  SWITCH, AT(perf_map),               "name compiled code for perf, in /tmp/perf-PID.map"},
    {"stats",          0, NULL,  SWITCH, AT(options.stats),          "at the end, show where the time went"},
    {"cpu-prof",       0, "FILE", OUTPUT, AT(cpu_profile),            "write a sampling profile, for Chrome or speedscope"},

    {"stress-deopt",     0, "N",     COUNT,  AT(options.stress_deopt),     "fail every Nth guard (default 10)", 10, "Testing"},
    {"stress-gc",        0, "N",     COUNT,  AT(options.stress_gc),        "collect at every Nth allocation (default 1)", 1},
    {"verify-heap",      0, NULL,    SWITCH, AT(options.verify_heap),      "check the write barriers at each collection"},
    {"disable-passes",   0, "A,B",   TEXT,   AT(options.disabled_passes),  "skip these optional passes"},
    {"compile-only",     0, "F,G",   TEXT,   AT(options.compile_only),     "compile only the functions with these names"},
    {"compile-hash",     0, "BITS",  TEXT,   AT(options.compile_hash),     "compile only those whose hash starts so, to bisect"},
    {"max-compilations", 0, "N",     COUNT,  AT(options.max_compilations), "stop compiling after the first N, to bisect"},
    {"host-hooks",       0, NULL,    SWITCH, AT(host_hooks),               "define test262's host object, $262"},
    {"test262",          0, NULL,    SWITCH, AT(test262),                  "define $262, and ignore unhandled rejections"},
    {"no-blocking",      0, NULL,    SWITCH, AT(options.cannot_block),     "make Atomics.wait throw"},
};
// clang-format on

enum { FIRST_LONG_CODE = 256 }; // what getopt returns for flags[0]

static bool has_default(const Flag *flag) { return flag->kind == COUNT && flag->preset; }

static void print_help(void) {
    fputs(
        "usage: fanjet [FLAG...] FILE [ARG...]\n"
        "       fanjet [FLAG...] -e CODE | -p EXPRESSION [ARG...]\n"
        "With no FILE: a prompt at a terminal. Otherwise, or if FILE is -, runs standard input.\n",
        stdout);
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->heading)
            printf("\n%s:\n", flag->heading);
        int width = flag->letter ? printf("  -%c, --%s", flag->letter, flag->name)
                                 : printf("  --%s", flag->name);
        if (flag->operand)
            width += printf(has_default(flag) ? "[=%s]" : "=%s", flag->operand);
        printf("%*s%s\n", 26 - width, "", flag->help);
    }
}

static uint32_t parse_count(const Flag *flag, const char *text) {
    char *end;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    if (errno || *end || count < 1 || count > INT32_MAX)
        output_refuse("--%s takes a positive whole number, not '%s'", flag->name, text);
    return (uint32_t)count;
}

typedef struct {
    const char *name;
    double amount;
} Unit;

// 0 unless the text is a plain decimal number and then one of the units.
static uint64_t parse_amount(const char *text, const Unit *units) {
    char *end;
    double number = strtod(text, &end);
    for (const Unit *unit = units; unit->name && end == text + strspn(text, "0123456789."); unit++)
        if (strcasecmp(end, unit->name) == 0 && number * unit->amount < 0x1p53)
            return (uint64_t)(number * unit->amount);
    return 0;
}

static Quantity parse_size(const Flag *flag, const char *text) {
    enum { SMALLEST = 64 << 10 };
    static const Unit units[] = {{"", 1},        {"K", 0x1p10}, {"KB", 0x1p10}, {"M", 0x1p20},
                                 {"MB", 0x1p20}, {"G", 0x1p30}, {"GB", 0x1p30}, {0}};
    uint64_t bytes = parse_amount(text, units);
    if (bytes < SMALLEST)
        output_refuse("--%s takes a size of at least 64K, such as 64M or 1.5G, not '%s'",
                      flag->name, text);
    return (Quantity){bytes, text};
}

static Quantity parse_duration(const Flag *flag, const char *text) {
    static const Unit units[] = {{"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"h", 3600e6}, {0}};
    uint64_t microseconds = parse_amount(text, units);
    if (microseconds == 0)
        output_refuse("--%s takes a time with its unit, such as 200ms, 2s, 5m or 1h, not '%s'",
                      flag->name, text);
    return (Quantity){microseconds, text};
}

// It must follow an equals sign, or `--cpu-prof main.js` would overwrite the script.
static const char *parse_output(const Flag *flag, const char *text) {
    if (!text || !*text)
        output_refuse("--%s needs to be told where to write: --%s=%s", flag->name, flag->name,
                      flag->operand);
    return text;
}

static void apply(Command *command, const Flag *flag, const char *operand) {
    void *member = (char *)command + flag->offset;
    switch (flag->kind) {
    case SWITCH: *(bool *)member = true; break;
    case TEXT: *(const char **)member = operand; break;
    case OUTPUT: *(const char **)member = parse_output(flag, operand); break;
    case COUNT: *(uint32_t *)member = operand ? parse_count(flag, operand) : flag->preset; break;
    case SIZE: *(Quantity *)member = parse_size(flag, operand); break;
    case DURATION: *(Quantity *)member = parse_duration(flag, operand); break;
    case JIT_MODE: command->options.jit = flag->preset; break;
    case INCLUDE: command->includes[command->include_count++] = operand; break;
    }
}

enum { LONGEST_NAME = 32 };

// Levenshtein's distance, but a word that is the start of the name is only one step from it.
static size_t distance(const char *word, size_t length, const char *name) {
    size_t row[LONGEST_NAME + 1], size = strlen(name);
    for (size_t j = 0; j <= size; j++)
        row[j] = j;
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replaced = diagonal + (word[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return length > 2 && strncmp(word, name, length) == 0 ? MIN(row[size], (size_t)1) : row[size];
}

// getopt would accept any abbreviation, which a new flag could later make ambiguous.
static void check_spelling(const char *argument) {
    if (argument[0] != '-' || !argument[strspn(argument, "-")])
        return;
    bool is_long = argument[1] == '-';
    const char *word = argument + 1 + is_long;
    size_t length = strcspn(word, "="), least = length / 3 + 2;
    const Flag *nearest = NULL;
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (is_long ? strlen(flag->name) == length && strncmp(word, flag->name, length) == 0
                    : *word == flag->letter && (flag->operand || !word[1]))
            return;
    }
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        size_t steps = distance(word, length, flag->name);
        nearest = steps < least ? flag : nearest;
        least = MIN(steps, least);
    }
    int shown = (int)(word + length - argument);
    if (nearest)
        output_refuse("there is no flag %.*s; did you mean --%s?", shown, argument, nearest->name);
    output_refuse("there is no flag %.*s; try 'fanjet --help'", shown, argument);
}

static void read_flags(Command *command, int argc, char **argv) {
    struct option long_options[COUNT_OF(flags) + 1] = {0};
    char letters[2 * COUNT_OF(flags) + 2] = "+", *next_letter = letters + 1;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const Flag *flag = &flags[i];
        int takes = has_default(flag) || flag->kind == OUTPUT ? optional_argument
                    : flag->operand                           ? required_argument
                                                              : no_argument;
        long_options[i] = (struct option){flag->name, takes, NULL, FIRST_LONG_CODE + (int)i};
        if (flag->letter)
            *next_letter++ = flag->letter;
        if (flag->letter && flag->operand)
            *next_letter++ = ':';
    }
    while (optind < argc) {
        check_spelling(argv[optind]);
        int code = getopt_long(argc, argv, letters, long_options, NULL);
        if (code == -1)
            break;
        if (code == '?') // getopt has said what is wrong
            output_refuse("try 'fanjet --help'");
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            if (code == flags[i].letter || code == long_options[i].val)
                apply(command, &flags[i], optarg);
    }
}

static void check_bisection(const Options *options) {
    const char *hash = options->compile_hash;
    if (hash && hash[strspn(hash, "01")])
        output_refuse("--compile-hash takes binary digits, not '%s'", hash);
    if (!options->disabled_passes)
        return;
    char known[1024] = "", *end = known;
    for (uint32_t i = 0; diagnostics_optional_pass(i); i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), diagnostics_optional_pass(i));
    for (const char *item = options->disabled_passes; *item; item += *item == ',') {
        char name[64];
        size_t length = strcspn(item, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, item);
        if (!options_list_has(known, name))
            output_refuse("there is no optional pass '%s'; the passes are %s", name, known);
        item += length;
    }
}

static void choose_input(Command *command) {
    command->is_interactive =
        !command->argument_count && !command->check && !command->module && isatty(STDIN_FILENO);
    if (command->is_interactive)
        return;
    command->path = command->argument_count ? command->arguments[0] : "-";
}

bool flags_is_module(const Command *command, const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    return command->module || (!command->script && extension && strcmp(extension, ".mjs") == 0);
}

void flags_parse(Command *command, int argc, char **argv) {
    *command = (Command){.includes = calloc(argc, sizeof(const char *))};
    if (!command->includes)
        output_refuse("out of memory");
    argv[0] = "fanjet"; // for getopt's messages
    read_flags(command, argc, argv);
    command->arguments = argv + optind;
    command->argument_count = argc - optind;

    if (command->help)
        print_help();
    else if (command->version)
        printf("fanjet %s\n", fj_version());
    if (command->help || command->version) {
        output_flush_stdio();
        exit(EXIT_SUCCESS);
    }
    check_bisection(&command->options);
    if (command->code && command->expression)
        output_refuse("-e and -p cannot be used together");
    if (command->module && (command->script || command->expression))
        output_refuse("--module cannot be used with %s", command->script ? "--script" : "-p");
    if (!command->code && !command->expression)
        choose_input(command);
}
