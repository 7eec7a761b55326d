// repl.c: an entry is a script that may await. The parser itself says when one is unfinished.
#include "repl.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "bounds.h"
#include "editor.h"
#include "loop.h"
#include "output.h"
#include "report.h"
#include "scripts.h"

static const char help[] =
    "Tab completes a name, Up and Ctrl-R recall a line, and _ is the last result.\n"
    "Ctrl-C stops the running code, or drops what has been typed.\n"
    "Ctrl-D or .exit leaves.\n";

static fj_context *session;

// While the prompt waits

static bool wait_for_key(void) {
    for (;;) {
        if (fj_is_exception(fj_check_interrupt(session))) {
            fj_catch(session);
            return false;
        }
        fj_value outcome = loop_run_ready(session);
        bool is_interrupted =
            fj_is_exception(outcome) && fj_failure_kind(session) == FJ_INTERRUPTED;
        report_outcome(session, outcome);
        if (is_interrupted) // libedit has stopped editing, and starts again only with a new line
            return false;
        if (!editor_refresh())
            return false;
        if (loop_sleep(session, STDIN_FILENO))
            return true;
    }
}

static const char *complete(const char *before, size_t size) {
    if (size == 0 || isspace((unsigned char)before[size - 1]))
        return "  "; // indentation, perhaps pasted
    fj_value line = fj_string(session, before, size);
    fj_value answer = scripts_call(session, "complete", 1, &line);
    const char *insertion = fj_to_utf8(session, fj_get_index(session, answer, 0), NULL);
    const char *choices = fj_to_utf8(session, fj_get_index(session, answer, 1), NULL);
    if (!insertion || !choices) {
        fj_catch(session);
        return "";
    }
    if (*choices)
        output_text(STREAM_OUTPUT, choices);
    return insertion;
}

// Entries

typedef struct {
    fj_value source; // compiled, or else what the compiler threw
    bool is_compiled, awaits, is_unfinished;
} Entry;

static char *join(const char *first, const char *second, const char *third) {
    char *joined;
    if (asprintf(&joined, "%s%s%s", first, second, third) < 0)
        output_refuse("out of memory");
    return joined;
}

static Entry compile(fj_context *cx, const char *opening, const char *text, const char *closing) {
    char *whole = join(opening, text, closing);
    Entry entry = {fj_source(cx, whole, FJ_STRLEN, "[repl]")};
    free(whole);
    entry.is_compiled =
        !fj_is_exception(diagnostics_compile_entry(cx, entry.source, &entry.awaits));
    if (!entry.is_compiled) {
        entry.source = fj_catch(cx);
        entry.is_unfinished = diagnostics_is_unfinished(cx, entry.source);
    }
    return entry;
}

// What starts with a brace is an object if it can be, and otherwise a block.
static Entry compile_entry(fj_context *cx, const char *text) {
    if (text[strspn(text, " \t\n")] != '{')
        return compile(cx, "", text, "");
    Entry object = compile(cx, "(", text, ")");
    if (object.is_compiled)
        return object;
    Entry block = compile(cx, "", text, "");
    block.is_unfinished |= !block.is_compiled && compile(cx, "(", text, "").is_unfinished;
    return block;
}

static fj_value run_entry(fj_context *cx, Entry entry) {
    if (!entry.is_compiled)
        return fj_throw_value(cx, entry.source);
    fj_value result = CHECKED(fj_run_script(cx, entry.source));
    if (entry.awaits)
        result = CHECKED(loop_await(cx, result));
    CHECKED(scripts_call(cx, "showResult", 1, &result));
    return fj_run_jobs(cx);
}

// Returns whether the text is finished with.
static bool handle(fj_context *cx, const char *text) {
    if (strcmp(text, ".help\n") == 0) {
        output_text(STREAM_OUTPUT, help);
    } else if (text[strspn(text, " \t\n")]) {
        Entry entry = compile_entry(cx, text);
        if (entry.is_unfinished)
            return false;
        bounds_start_clock();
        report_outcome(cx, run_entry(cx, entry));
        bounds_stop_clock();
    }
    return true;
}

fj_value repl_run(fj_context *cx) {
    static const EditorClient client = {wait_for_key, complete};
    session = cx;
    bounds_stop_clock();
    bounds_catch_interrupts();
    output_stop_buffering();
    const char *problem = editor_open(&client);
    if (problem)
        output_refuse("the prompt needs libedit: %s", problem);
    printf("Fanjet %s. Type .help for help.\n", fj_version());

    char *text = NULL; // the lines of an unfinished entry
    for (const char *line; (line = editor_read_line(text ? "... " : "> "));) {
        if (strcmp(line, ".exit\n") == 0)
            break;
        char *longer = *line ? join(text ? text : "", line, "") : NULL;
        free(text);
        text = longer;
        if (text && handle(cx, text)) {
            free(text);
            text = NULL;
        }
    }
    free(text);
    return fj_undefined();
}
