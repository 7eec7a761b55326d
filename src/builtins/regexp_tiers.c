// regexp_tiers.c: when a pattern is interpreted, and when it gets machine code.
//
// A pattern is interpreted until that has cost about what generating code would. Each width of
// subject has its own count and its own code, which lives as long as the pattern.
#include <ctype.h>
#include <inttypes.h>

#include "builtins/regexp.h"
#include "object/cell_methods.h"

// Work is counted in units of the subject passed over.
enum { WORK_PER_MATCH = 16, WORK_BEFORE_COMPILING = 4000, WORK_PER_PROGRAM_BYTE = 2 };

// Not `check_stack`: making its RangeError could unwind past the matcher, which needs no more
// stack.
static bool is_interrupted(void *context) {
    Context *cx = context;
    return cx->runtime->stack_limit == STACK_LIMIT_INTERRUPT &&
           is_exception(throw_value(cx, VALUE_TERMINATION));
}

void regexp_create_matcher(Runtime *runtime) {
    runtime->matcher = regexp_matcher_new(
        (RegExpHost){&runtime->memory, is_interrupted, .stack_limit = &runtime->stack_limit});
}

void regexp_pattern_trace(Tracer *tracer, Cell *cell) {
    const RegExpPattern *pattern = (RegExpPattern *)cell;
    trace_cell(tracer, pattern->source);
    trace_cell(tracer, pattern->program);
    trace_cell(tracer, pattern->group_names);
    trace_cell(tracer, pattern->groups_shape);
}

void regexp_pattern_finalize(Runtime *runtime, Cell *cell) {
    for (int is_wide = 0; is_wide <= 1; is_wide++)
        regexp_free_code(runtime->matcher, ((RegExpPattern *)cell)->code[is_wide]);
}

static void print_instruction(void *data, uint32_t offset, const char *mnemonic,
                              const char *operands) {
    fprintf(stderr, "%6x  %s %s\n", offset, mnemonic, operands);
}

// For the flags that watch the compilers.
static void show_code(Context *cx, const RegExpPattern *pattern, RegExpCode code) {
    const Options *options = &cx->runtime->options;
    if (!options->trace_jit && !options->print_code && !options->perf_map)
        return;
    char name[80];
    snprintf(name, sizeof name, "/%.76s/", string_to_utf8(cx, pattern->source, NULL));
    for (char *c = name; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    if (options->trace_jit)
        fprintf(stderr, "compiled regexp %s: %u bytes\n", name, code.size);
    if (options->perf_map)
        fprintf(options->perf_map, "%" PRIxPTR " %x RegExp:%s\n", (uintptr_t)code.entry, code.size,
                name);
    if (options->print_code && !options->show_only && options->disassemble) {
        fprintf(stderr, "code for regexp %s: %u bytes\n", name, code.size);
        options->disassemble((const uint8_t *)code.entry, code.instructions_size, print_instruction,
                             NULL);
    }
}

static bool may_compile(const Runtime *runtime, const RegExpPattern *pattern, bool is_wide) {
    return FANJET_JIT && runtime->options.jit != JIT_OFF && !pattern->was_compiled[is_wide];
}

static void compile(Context *cx, RegExpPattern *pattern, bool is_wide) {
    if (!pattern->was_compiled[!is_wide])
        heap_needs_finalizer(heap_of(cx), &pattern->cell);
    pattern->was_compiled[is_wide] = true;
#if FANJET_JIT
    pattern->code[is_wide] =
        regexp_generate(cx->runtime->matcher, pattern_program(pattern), is_wide);
#endif
    if (pattern->code[is_wide].entry)
        show_code(cx, pattern, pattern->code[is_wide]);
}

static bool is_hot(const Runtime *runtime, const RegExpPattern *pattern, bool is_wide) {
    uint64_t size = regexp_program_size(pattern_program(pattern));
    return runtime->options.jit != JIT_DEFAULT ||
           pattern->work[is_wide] >= WORK_BEFORE_COMPILING + size * WORK_PER_PROGRAM_BYTE;
}

RegExpOutcome regexp_match_without_code(Context *cx, RegExpPattern *pattern, const String *s,
                                        uint32_t start, int32_t *spans) {
    Runtime *runtime = cx->runtime;
    const RegExpProgram *program = pattern_program(pattern);
    RegExpSubject subject = {s->characters, s->length, string_is_wide(s)};
    bool is_wide = subject.is_wide;
    if (!may_compile(runtime, pattern, is_wide))
        return regexp_interpret(runtime->matcher, program, subject, start, spans, false);

    if (!is_hot(runtime, pattern, is_wide)) {
        RegExpOutcome outcome =
            regexp_interpret(runtime->matcher, program, subject, start, spans, true);
        uint32_t end = outcome == REGEXP_MATCHED       ? (uint32_t)spans[1]
                       : regexp_has_one_start(program) ? start
                                                       : s->length;
        pattern->work[is_wide] += WORK_PER_MATCH + (MAX(end, start) - start);
        if (outcome != REGEXP_GAVE_UP)
            return outcome;
        start = spans[0];
    }
    compile(cx, pattern, is_wide);
    RegExpEntry entry = pattern->code[is_wide].entry;
    return entry ? entry(runtime->matcher, s->characters, s->length, start, spans)
                 : regexp_interpret(runtime->matcher, program, subject, start, spans, false);
}
