// instruments.c: the library neither opens files nor handles signals, so the command does both for
// it.
#include "instruments.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "disassemble.h"
#include "embed.h"
#include "output.h"

EMBED(page_html, "graph-page/page.html");
EMBED(page_style, "graph-page/page.css");
EMBED(page_flow_script, "graph-page/flow.js");
EMBED(page_script, "graph-page/page.js");

enum { SAMPLE_PERIOD_NANOSECONDS = 1000000 };

static const Command *watched;
static fj_context *context;
static Profile *profile;
static timer_t sample_timer;
static FILE *cpu_profile;

static FILE *create(const char *path, int flags) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        output_refuse("cannot create %s: %s", path, strerror(errno));
    return file;
}

static void create_folder(const char *path) {
    struct stat status;
    if (mkdir(path, 0777) != 0 &&
        !(errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        output_refuse("cannot create the folder %s: %s", path, strerror(errno));
}

// perf looks in /tmp, where anyone may have left a link by this name.
static FILE *create_perf_map(void) {
    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    unlink(path);
    FILE *map = create(path, O_EXCL);
    setvbuf(map, NULL, _IOLBF, 0);
    return map;
}

// The engine appends the compilations.
static FILE *create_graph_page(const char *path) {
    FILE *page = create(path, O_TRUNC);
    fprintf(page, "%s<style>\n%s</style>\n<script>\n%s\n%s</script>\n", page_html, page_style,
            page_flow_script, page_script);
    return page;
}

void instruments_prepare(Command *command) {
    Options *options = &command->options;
    // Traces go to standard error, and are easier to follow in order with the output.
    if (options->trace_osr || options->trace_deopt || options->trace_jit)
        output_stop_buffering();
    if (options->dump_code)
        create_folder(options->dump_code);
    if (options->print_code || command->graph_page) {
        const char *problem = disassemble_prepare();
        if (problem && options->print_code)
            output_refuse("--print-code needs Capstone: %s", problem);
        options->disassemble = problem ? NULL : disassemble;
    }
    if (command->graph_page)
        options->graph_page = create_graph_page(command->graph_page);
    if (command->perf_map)
        options->perf_map = create_perf_map();
    if (command->cpu_profile)
        cpu_profile = create(command->cpu_profile, O_TRUNC);
}

static void take_sample(int signal, siginfo_t *information, void *interrupted) {
    diagnostics_profile_sample(profile, interrupted);
}

// Timers of processor time tick only as often as the scheduler does, so this one counts real time.
void instruments_start(const Command *command, fj_context *cx) {
    watched = command;
    context = cx;
    if (!command->options.stats && !cpu_profile)
        return;
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = gettid(); // timer_create(2)'s sigev_notify_thread_id, which glibc lacks
    struct timespec period = {0, SAMPLE_PERIOD_NANOSECONDS};
    profile = diagnostics_profile_new(fj_context_runtime(cx));
    if (!profile || sigaction(SIGPROF, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &sample_timer) != 0 ||
        timer_settime(sample_timer, 0, &(struct itimerspec){period, period}, NULL) != 0)
        output_refuse("cannot take samples: %s", strerror(errno));
}

static bool close_report(FILE *file, const char *path) {
    errno = EIO; // if it was an earlier write that failed
    bool has_failed = ferror(file);
    if (fclose(file) == 0 && !has_failed)
        return true;
    output_complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

static bool finish_profile(const Command *command, fj_context *cx) {
    if (!profile)
        return true;
    timer_delete(sample_timer);
    fj_set_memory_limit(fj_context_runtime(cx), 0);
    if (command->options.stats)
        diagnostics_write_statistics(profile, stderr);
    bool is_written = !cpu_profile ||
                      (!fj_is_exception(diagnostics_write_cpu_profile(cx, profile, cpu_profile)) &&
                       close_report(cpu_profile, command->cpu_profile));
    diagnostics_profile_free(profile);
    return is_written;
}

bool instruments_finish(void) {
    bool is_written = finish_profile(watched, context);
    if (watched->graph_page)
        is_written &= close_report(watched->options.graph_page, watched->graph_page);
    return is_written;
}
