// compile.c: parse, generate, and turn what goes wrong into an exception.
//
// The heap is paused for the length of a compilation, so cells may be kept in arenas and stored
// in one another without barriers. The parser and the generator both leave by longjmp.
#include "bytecode/compile.h"

#include "bytecode/generate.h"
#include "object/cell_methods.h"
#include "object/error.h"

// Positions are 32 bits, and a string literal must fit in a string.
enum { LARGEST_SOURCE = STRING_MAX_LENGTH };

enum { USUAL_MEMORY_PER_BYTE = 32 };

typedef struct Job Job;

struct Job {
    ParseRequest request;
    Value (*finish)(Compilation *compilation, const Job *job);
    ScopeInfo *scope;
    Bytecode *bytecode;               // the one to fill in, if it exists
    const Surroundings *surroundings; // of a function that is parsed again
    bool is_builtin;
};

// An outline's cell holds these counts, and then the three arrays.
typedef struct {
    uint32_t summary_count, capture_count, names_size;
} OutlineHeader;

static Bytes *store_outline(Context *cx, Outline outline) {
    if (outline.summary_count == 0)
        return NULL;
    OutlineHeader header = {outline.summary_count, outline.capture_count, outline.names_size};
    const void *parts[] = {&header, outline.summaries, outline.captures, outline.names};
    size_t sizes[] = {sizeof header, header.summary_count * sizeof(Summary),
                      header.capture_count * sizeof(Capture), header.names_size};
    Bytes *bytes = bytes_new(cx, sizes[0] + sizes[1] + sizes[2] + sizes[3]);
    for (size_t i = 0, offset = 0; i < COUNT_OF(parts); offset += sizes[i++]) {
        if (sizes[i] > 0)
            memcpy(bytes->data + offset, parts[i], sizes[i]);
    }
    return bytes;
}

static Outline view_outline(const Bytes *bytes) {
    const OutlineHeader *header = (const OutlineHeader *)bytes->data;
    const Summary *summaries = (const Summary *)(header + 1);
    const Capture *captures = (const Capture *)(summaries + header->summary_count);
    return (Outline){summaries,
                     captures,
                     (const char *)(captures + header->capture_count),
                     header->summary_count,
                     header->capture_count,
                     header->names_size};
}

// Errors

// A SyntaxError that points into a source. Others are smaller cells.
typedef struct {
    Object object;
    Source *source;
    Value position;
} PlacedError;

static Value throw_parse_error(Context *cx, Source *source, ParseError error) {
    if (!error.message)
        return VALUE_EXCEPTION;
    if (error.is_too_deep)
        return throw_range_error(cx, "%s", error.message);
    Value message = TRY(string_from_utf8(cx, error.message, strlen(error.message)));
    PlacedError *thrown = (PlacedError *)object_new_of_kind(
        cx, KIND_ERROR, INTRINSIC(cx, syntax_error_prototype), sizeof *thrown);
    thrown->source = source;
    thrown->position = from_int32((int32_t)error.offset);
    error_initialize(cx, &thrown->object, message, VALUE_UNDEFINED);
    return throw_value(cx, from_cell(thrown));
}

bool syntax_error_location(Context *cx, Value error, Source **source, uint32_t *position) {
    if (!is_kind(error, KIND_ERROR) || heap_cell_size(as_cell(error)) < sizeof(PlacedError))
        return false;
    const PlacedError *placed = (const PlacedError *)as_cell(error);
    *source = placed->source;
    *position = (uint32_t)as_int32(placed->position);
    return placed->source != NULL;
}

// Running a job

// Only text that came from a string may hold lone surrogates.
static void check_text(Compilation *compilation, const ParseRequest *request) {
    if (request->source.length > LARGEST_SOURCE)
        compilation_fail(compilation, (ParseError){"the source is too large", 0, true});
    bool is_from_string = request->traits & TRAIT_EVAL || request->goal == GOAL_FUNCTION;
    uint32_t offset = lexer_find_malformed(request->source, is_from_string);
    if (offset < request->source.length)
        compilation_fail(compilation, (ParseError){"the source is not valid UTF-8", offset});
}

static void parse(Compilation *compilation, const Job *job) {
    const Surroundings *surroundings = job->surroundings;
    if (surroundings) {
        compilation->outline = surroundings->outline;
        compilation->parsed =
            parse_function_again(&job->request, view_outline(surroundings->outline),
                                 (uint32_t)as_int32(surroundings->summary));
    } else {
        check_text(compilation, &job->request);
        compilation->parsed = parse_source(&job->request);
        compilation->outline = store_outline(compilation->cx, compilation->parsed.outline);
    }
    if (!compilation->parsed.function)
        compilation_fail(compilation, compilation->parsed.error);
}

static NEVER_INLINE Value try_job(Compilation *compilation, const Job *job) {
    if (setjmp(compilation->on_error))
        return throw_parse_error(compilation->cx, compilation->source, compilation->error);
    parse(compilation, job);
    return job->finish(compilation, job);
}

static Value run_job(Context *cx, Source *source, Job *job) {
    Runtime *runtime = cx->runtime;
    ParseRequest *request = &job->request;
    request->source = (Text){(const char *)source->text->data, source->text->cell.count};
    request->stack_limit = runtime->real_stack_limit;
    size_t size =
        job->bytecode ? job->bytecode->end - job->bytecode->start : request->source.length;
    heap_expect(heap_of(cx), size * USUAL_MEMORY_PER_BYTE);
    request->lasting = arena_open(&runtime->memory);
    request->tree = arena_open(&runtime->memory);
    Compilation compilation = {cx, source, request->tree, .is_builtin = job->is_builtin};
    heap_pause(heap_of(cx));
    if (job->bytecode) // before the stores, since memory may run out between them
        heap_barrier_all(heap_of(cx), job->bytecode);
    Phase outer = runtime->phase;
    runtime->phase = PHASE_PARSING;
    Value result = try_job(&compilation, job);
    runtime->phase = outer;
    heap_resume(heap_of(cx));
    arena_close(request->tree);
    arena_close(request->lasting);
    return result;
}

// Scripts and eval

static void check_private_names(Compilation *compilation, const ScopeInfo *scope) {
    for (const Ast *node = compilation->parsed.outer_private_names; node; node = node->next) {
        SlotInfo info;
        if (!scope_info_resolve(scope, atom_of_name(compilation, node->name), &info))
            compilation_fail(
                compilation,
                (ParseError){"no enclosing class declares this private name", node->start});
    }
}

static Value finish_top_level(Compilation *compilation, const Job *job) {
    const FunctionNode *top = compilation->parsed.function;
    check_private_names(compilation, job->scope);
    Bytecode *bytecode = bytecode_declare(compilation, top, ATOM(compilation->cx, empty), NULL);
    generate_function(compilation, top, bytecode, job->scope);
    return from_cell(bytecode);
}

Value compile_script(Context *cx, Source *source) {
    return run_job(cx, source, &(Job){{.traits = TRAIT_SCRIPT}, finish_top_level});
}

Value compile_prompt_entry(Context *cx, Source *source) {
    ParseRequest request = {.traits = TRAIT_SCRIPT | TRAIT_PROMPT_ENTRY};
    return run_job(cx, source, &(Job){request, finish_top_level});
}

Value compile_eval(Context *cx, Source *source, Cell *site) {
    Job job = {{.traits = TRAIT_EVAL}, finish_top_level};
    if (site) {
        const Surroundings *surroundings = (const Surroundings *)site;
        // Eval code is a script, even inside a module.
        uint32_t inherited = (uint32_t)as_int32(surroundings->traits) & ~(uint32_t)TRAIT_IN_MODULE;
        job.request.traits |= TRAIT_DIRECT_EVAL | inherited;
        job.scope = surroundings->scope;
    }
    return run_job(cx, source, &job);
}

// Functions

static Value finish_lone_function(Compilation *compilation, const Job *job) {
    const FunctionNode *function = compilation->parsed.function->body->function;
    if (!job->bytecode)
        return from_cell(bytecode_declare(compilation, function, VALUE_HOLE, NULL));
    bytecode_describe(compilation, job->bytecode, function, NULL);
    return from_cell(job->bytecode);
}

Value compile_dynamic_function(Context *cx, Source *source, uint32_t parameters_end) {
    ParseRequest request = {GOAL_FUNCTION, .traits = TRAIT_SCRIPT,
                            .parameters_end = parameters_end};
    return run_job(cx, source, &(Job){request, finish_lone_function});
}

static Value summarize_builtin(Context *cx, Bytecode *stub) {
    ParseRequest request = {GOAL_METHOD, .traits = TRAIT_SCRIPT | TRAIT_STRICT};
    return run_job(cx, stub->source,
                   &(Job){request, finish_lone_function, .bytecode = stub, .is_builtin = true});
}

static Value finish_function(Compilation *compilation, const Job *job) {
    generate_function(compilation, compilation->parsed.function, job->bytecode, job->scope);
    job->bytecode->summary = NULL;
    return from_cell(job->bytecode);
}

Value compile_function(Context *cx, Bytecode *bytecode) {
    if (bytecode->code)
        return from_cell(bytecode);
    if (!bytecode->summary) // a built-in that has not been looked at
        TRY(summarize_builtin(cx, bytecode));
    const Surroundings *surroundings = (const Surroundings *)bytecode->summary;
    Job job = {{.traits = (uint32_t)as_int32(surroundings->traits)},
               finish_function,
               surroundings->scope,
               bytecode,
               surroundings,
               bytecode->flags & FUNCTION_BUILTIN};
    return run_job(cx, bytecode->source, &job);
}

// Modules

static void add_request(Compilation *compilation, ModuleInfo *info, const RequestNode *request) {
    Context *cx = compilation->cx;
    Values *attributes = values_new(cx, 2 * request->attributes.count);
    Value *next = attributes->items;
    VECTOR_FOR_EACH (attribute, &request->attributes) {
        *next++ = atom_of_text(compilation, attribute->key);
        *next++ = atom_of_text(compilation, attribute->value);
    }
    value_list_push(cx, info, &info->requests, atom_of_text(compilation, request->specifier));
    value_list_push(cx, info, &info->requests, from_cell(attributes));
}

// Every list has its members in this order, and leaves out those that it has no use for.
static void add_link(Compilation *compilation, ModuleInfo *info, ValueList *list,
                     const LinkNode *link) {
    Context *cx = compilation->cx;
    if (link->exported)
        value_list_push(cx, info, list, atom_of_name(compilation, link->exported));
    if (link->request != NO_REQUEST)
        value_list_push(cx, info, list, from_int32(link->request));
    if (link->request != NO_REQUEST && list != &info->star_exports)
        value_list_push(cx, info, list,
                        link->imported ? atom_of_name(compilation, link->imported) : VALUE_HOLE);
    if (link->variable) {
        value_list_push(cx, info, list, from_int32(link->variable->index));
        info->binding_count =
            from_int32(MAX(as_int32(info->binding_count), link->variable->index + 1));
    }
}

static Value finish_module(Compilation *compilation, const Job *job) {
    ModuleNode *module = &compilation->parsed.module;
    ModuleInfo *info = RECORD_NEW(compilation->cx, ModuleInfo);
    info->bytecode = (Bytecode *)as_cell(finish_top_level(compilation, job));
    info->binding_count = from_int32(0);
    VECTOR_FOR_EACH (request, &module->requests)
        add_request(compilation, info, request);
    VECTOR_FOR_EACH (link, &module->imports)
        add_link(compilation, info, &info->imports, link);
    VECTOR_FOR_EACH (link, &module->exports) {
        ValueList *passed = link->exported ? &info->indirect_exports : &info->star_exports;
        add_link(compilation, info, link->variable ? &info->local_exports : passed, link);
    }
    return from_cell(info);
}

Value compile_module(Context *cx, Source *source) {
    ParseRequest request = {.traits = TRAIT_MODULE | TRAIT_IN_MODULE | TRAIT_STRICT};
    return run_job(cx, source, &(Job){request, finish_module});
}

void bytecode_trace(Tracer *tracer, Cell *cell) {
    const Bytecode *bytecode = (const Bytecode *)cell;
    const void *cells[] = {bytecode->source,       bytecode->summary,    bytecode->storage,
                           bytecode->constants,    bytecode->children,   bytecode->property_keys,
                           bytecode->global_names, bytecode->suspensions};
    trace_value(tracer, bytecode->name);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        trace_cell(tracer, cells[i]);
}
