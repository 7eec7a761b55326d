// main.c: the fanjet command. It exits with 1 if the program fails, and 2 if it cannot be started.
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "console.h"
#include "files.h"
#include "globals.h"
#include "instruments.h"
#include "loop.h"
#include "modules.h"
#include "output.h"
#include "repl.h"
#include "report.h"

// What cannot be read is a mistake on the command line. What cannot be decoded is the program's.
static fj_value read_or_refuse(fj_context *cx, const char *path, const char *name) {
    fj_value source = files_read_source(cx, path, name);
    if (!fj_is_exception(source) || fj_failure_kind(cx) != FJ_THROWN)
        return source;
    fj_value thrown = fj_catch(cx);
    if (fj_to_bool(fj_has(cx, thrown, "code")))
        output_refuse("%s", fj_describe_error(cx, thrown).message);
    return fj_throw_value(cx, thrown);
}

// `path` is NULL for the code of -e or -p.
static fj_value read_source(fj_context *cx, const Command *command, const char *path) {
    if (!path)
        return fj_source(cx, command->code ? command->code : command->expression, FJ_STRLEN,
                         "[eval]");
    if (strcmp(path, "-") == 0)
        return read_or_refuse(cx, path, "[stdin]");
    char real_path[PATH_MAX];
    bool is_resolved = flags_is_module(command, path) && realpath(path, real_path);
    return read_or_refuse(cx, path, is_resolved ? real_path : path);
}

static fj_value compile(fj_context *cx, const Command *command, const char *path) {
    fj_value source = CHECKED(read_source(cx, command, path));
    if (flags_is_module(command, path))
        return fj_compile_module(cx, source);
    return fj_compile_script(cx, command->strict ? diagnostics_make_strict(cx, source) : source);
}

static fj_value check(fj_context *cx, const Command *command) {
    CHECKED(compile(cx, command, command->path));
    for (size_t i = 1; command->path && i < command->argument_count; i++)
        CHECKED(compile(cx, command, command->arguments[i]));
    return fj_undefined();
}

static fj_value run_main(fj_context *cx, const Command *command) {
    fj_value source = CHECKED(compile(cx, command, command->path));
    fj_value result =
        CHECKED(flags_is_module(command, command->path) ? loop_await(cx, fj_run_module(cx, source))
                                                        : fj_run_script(cx, source));
    CHECKED(loop_run(cx));
    return command->expression ? console_log(cx, 1, &result) : result;
}

static fj_value run(fj_context *cx, const Command *command) {
    if (command->check)
        return check(cx, command);
    CHECKED(globals_define(cx, command));
    if (command->host_hooks || command->test262)
        CHECKED(diagnostics_define_262(cx));
    if (!command->test262)
        report_rejections(fj_context_runtime(cx));
    for (size_t i = 0; i < command->include_count; i++)
        CHECKED(fj_run_script(cx, read_or_refuse(cx, command->includes[i], command->includes[i])));
    return command->is_interactive ? repl_run(cx) : run_main(cx, command);
}

// The command leaves its runtime for the exit to free, so LeakSanitizer has nothing to tell.
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }

__attribute__((noreturn)) static void run_and_exit(const Command *command) {
    fj_runtime *runtime = diagnostics_runtime_new(&command->options);
    fj_context *cx = fj_context_new(runtime);
    if (!cx)
        output_refuse("out of memory");
    modules_install_loader(runtime, command);
    instruments_start(command, cx);
    bounds_apply(&command->bounds, runtime);
    bounds_start_clock();
    report_exit(report_outcome(cx, run(cx, command)) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static sigset_t usual_signals;

static void *run_on_thread(void *command) {
    pthread_sigmask(SIG_SETMASK, &usual_signals, NULL);
    run_and_exit(command);
}

// The first thread's stack was sized before the command began, so a size asks for a new thread.
// Every signal then goes to that one.
static void run_with_stack(Command *command) {
    enum { FOR_THE_COMMAND = 1 << 20 };
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual_signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, command->bounds.stack.amount + FOR_THE_COMMAND);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, run_on_thread, command);
    if (error)
        output_refuse("cannot make a stack of %s: %s", command->bounds.stack.text, strerror(error));
    pthread_join(thread, NULL);
}

// A closed standard stream's number would go to the next file opened, and libuv aborts when it has
// one of those to close. Each is opened the wrong way round, so that using it still fails.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    static Command command;
    occupy_closed_streams();
    flags_parse(&command, argc, argv);
    instruments_prepare(&command);
    if (command.bounds.stack.text)
        run_with_stack(&command);
    else
        run_and_exit(&command);
}
