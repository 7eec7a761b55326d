// walk.c: one forward walk over a function's bytecode.
//
// At each offset: join the jumps that wait there, build the loop header and the OSR entry, then the
// instruction, whose exceptions go to the handler for that offset. With no path, it is unreachable.
#include "jit/build/builder.h"
#include "jit/graph/journal.h"

static void build_invocation(Builder *b, Ref self, Ref new_target, uint32_t list) {
    Invocation call = {operand(b, 1), self, new_target, operand_list(b, list),
                       immediate(b, list + 1)};
    const CallSite *site = &b->activity->routine->call_sites[immediate(b, list + 2)];
    // What never ran is pruned even if its callee is known: its neighbours have no feedback either.
    if (site->state != CALLED_NOTHING || !prune(b))
        set_result(b, build_call(b, call, site));
}

// A super call passes on a new.target that is, in most classes, the running constructor itself.
static Ref guess_new_target(Builder *b) {
    Ref new_target = operand(b, 2);
    Value running = known_cell(b, get_register(b, REGISTER_CALLEE));
    bool is_passed_on = graph_op(b->g, new_target) == IR_Parameter &&
                        graph_node(b->g, new_target)->index == REGISTER_NEW_TARGET;
    if (!is_passed_on || new_target == operand(b, 1) || !running ||
        !may_assume(b, EXIT_WRONG_VALUE))
        return new_target;
    return guard_identity(b, new_target, running);
}

static Access pending_exception(void) { return FIELD(Runtime, exception, TAGGED, INTERNAL); }

static void build_catch(Builder *b) {
    Ref runtime = address(b, b->cx->runtime);
    Ref thrown = load(b, runtime, pending_exception(), TYPE_VALUE | TYPE_SENTINEL);
    Path caught = branch(b, is_value(b, thrown, VALUE_TERMINATION), HINT_FALSE);
    end_path(b, IR_Return, 0, graph_immediate(b->g, VALUE_EXCEPTION));
    b->path = caught;
    store(b, NO_NODE, runtime, NO_NODE, pending_exception(), graph_immediate(b->g, VALUE_HOLE));
    set_result(b, thrown);
}

static void build_return_or_this(Builder *b) {
    Join done = {0};
    leave_if(b, is_value(b, operand(b, 2), VALUE_UNDEFINED), HINT_NONE, &done, operand(b, 0));
    leave_if(b, test_type(b, operand(b, 0), TEST_ANY_OBJECT), HINT_NONE, &done, operand(b, 0));
    build_return(b, arrive(b, &done, operand(b, 1)));
}

static bool is_between(Opcode op, Opcode first, Opcode last) { return op >= first && op <= last; }

static bool build_operator(Builder *b, Opcode op) {
    if (is_between(op, OP_Add, OP_ShiftRightUnsigned))
        set_result(b, build_binary(b, op, operand(b, 1), operand(b, 2)));
    else if (is_between(op, OP_AddInt, OP_ShiftRightUnsignedInt))
        set_result(b, build_binary(b, op - OP_AddInt + OP_Add, operand(b, 1),
                                   int32(b, (int32_t)immediate(b, 2))));
    else if (is_between(op, OP_Negate, OP_TypeOf))
        set_result(b, build_unary(b, op, operand(b, 1)));
    else if (op == OP_Concat)
        set_result(b, build_concat_all(b, operand_list(b, 1), immediate(b, 2)));
    else if (is_between(op, OP_Equal, OP_GreaterEqual))
        set_result(b, build_comparison(b, op, operand(b, 1), operand(b, 2)));
    else if (is_between(op, OP_IfEqual, OP_IfGreaterEqual))
        build_branch(
            b, build_comparison(b, op - OP_IfEqual + OP_Equal, operand(b, 0), operand(b, 1)), 2);
    else if (is_between(op, OP_IfEqualInt, OP_IfGreaterEqualInt))
        build_branch(b,
                     build_comparison(b, op - OP_IfEqualInt + OP_Equal, operand(b, 0),
                                      int32(b, (int32_t)immediate(b, 1))),
                     2);
    else
        return false;
    return true;
}

static bool build_group(Builder *b, Opcode op) {
    if (is_between(op, OP_CheckInitialized, OP_SetGlobal))
        build_variable_instruction(b);
    else if (is_between(op, OP_GetNamed, OP_GetPrototype))
        build_property_instruction(b);
    else if (is_between(op, OP_NewObject, OP_NewRest))
        set_result(b, build_literal(b, op));
    else if (is_between(op, OP_IfPlainArray, OP_ForInKey))
        build_iteration_instruction(b);
    else if (is_between(op, OP_ResumeState, OP_Resume))
        build_generator_instruction(b);
    else
        return build_operator(b, op);
    return true;
}

static void build_instruction(Builder *b) {
    Activity *a = b->activity;
    if (build_group(b, a->now.opcode))
        return;
    switch (a->now.opcode) {
    case OP_Nop: break;
    case OP_Move: set_result(b, operand(b, 1)); break;
    case OP_LoadInt: set_result(b, int32(b, (int32_t)immediate(b, 1))); break;
    case OP_LoadSpecial: set_result(b, constant(b, immediate(b, 1))); break;
    case OP_LoadConstant: set_result(b, constant(b, constant_operand(b, 1))); break;
    case OP_InstanceOf:
        set_result(b, build_instance_of(b, operand(b, 1), operand(b, 2),
                                        &a->routine->call_sites[immediate(b, 3)]));
        break;
    case OP_IfTruthy: build_branch(b, test_truthy(b, operand(b, 0), seen_here(b)), 1); break;
    case OP_IfSpecial: build_branch(b, is_value(b, operand(b, 0), immediate(b, 1)), 2); break;
    case OP_IfNullish:
    case OP_IfLooselyNull: build_branch(b, test_nullish(b, operand(b, 0)), 1); break;
    case OP_IfTypeOf: build_branch(b, test_type(b, operand(b, 0), immediate(b, 1)), 2); break;
    case OP_Jump: jump_to(b, immediate(b, 0)); break;
    case OP_Loop: build_back_edge(b); break;
    case OP_Switch: build_switch(b, false); break;
    case OP_Call: build_invocation(b, undefined(b), undefined(b), 2); break;
    case OP_CallMethod: build_invocation(b, operand(b, 2), undefined(b), 3); break;
    case OP_Construct: build_invocation(b, undefined(b), guess_new_target(b), 3); break;
    case OP_Runtime: build_runtime_call(b); break;
    case OP_CreateThis: build_create_this(b); break;
    case OP_CoerceThis: set_result(b, build_coerce_this(b, operand(b, 0))); break;
    case OP_Return: build_return(b, operand(b, 0)); break;
    case OP_ReturnOrThis: build_return_or_this(b); break;
    case OP_Throw:
        store(b, NO_NODE, address(b, b->cx->runtime), NO_NODE, pending_exception(), operand(b, 0));
        build_unwinding(b);
        break;
    case OP_Catch: build_catch(b); break;
    default: UNREACHABLE();
    }
}

// Speculation may remove every way to a handler, and the loop to be entered may lie in that
// handler.
static void keep_handler_reachable(Builder *b) {
    Activity *a = b->activity;
    const Handler *handler = current_handler(a);
    if (handler && !a->waiting[handler->target])
        jump_if(b, graph_bit(b->g, false), true, handler->target);
}

// Each frame state lists what is live, and so does each set of the analysis. With thousands of
// variables, both grow as the square of the function's length.
static bool has_room(const Builder *b, size_t wanted) {
    return b->arena->memory->used + wanted <= b->request->most_memory;
}

bool walk_function(Builder *b) {
    Activity *a = b->activity;
    for (uint32_t offset = 0; offset < a->bytecode->code_length; offset = a->now.next) {
        if (!a->caller && !has_room(b, 0))
            return false;
        a->now = *analysis_instruction(a->analysis, offset);
        journal_note_origin(b->g, a->bytecode, offset);
        join_waiting_edges(b);
        b->path.committed = false;
        const BytecodeLoop *loop = analysis_loop_at(a->analysis, offset);
        if (loop && loop->header == offset && is_reachable(b))
            build_loop_header(b, loop);
        if (b->seeks_osr_entry && !a->caller)
            keep_handler_reachable(b);
        if (is_reachable(b))
            build_instruction(b);
        if (a->loops.count && VECTOR_LAST(&a->loops).info->end == offset)
            a->loops.count--;
    }
    return true;
}

static BytecodeAnalysis *analysis_of(Builder *b, const Bytecode *bytecode) {
    VECTOR_FOR_EACH (walked, &b->first_activities) {
        if ((*walked)->bytecode == bytecode)
            return (*walked)->analysis;
    }
    return NULL;
}

static void note_exit_stack(Builder *b, const Bytecode *innermost) {
    size_t size = frame_size(innermost);
    for (const Activity *a = b->activity; a; a = a->caller)
        size += frame_size(a->bytecode);
    b->g->exit_stack = MAX(b->g->exit_stack, (uint32_t)size);
}

Activity *activity_new(Builder *b, Routine *routine) {
    Activity *a = ARENA_NEW(b->arena, Activity);
    const Bytecode *bytecode = routine->bytecode;
    *a = (Activity){routine, bytecode, analysis_of(b, bytecode), .frequency = 1};
    if (!a->analysis) {
        a->analysis = bytecode_analyze(b->arena, bytecode);
        VECTOR_PUSH(b->arena, &b->first_activities, a);
    }
    a->registers = ARENA_ARRAY(b->arena, Ref, bytecode->register_count);
    a->waiting = ARENA_ARRAY(b->arena, struct Edge *, bytecode->code_length);
    a->has_feedback = routine->call_count > (b->cx->runtime->options.jit == JIT_ALWAYS) ||
                      (b->request->frame && !b->activity);
    Ref nothing = undefined(b);
    for (uint32_t r = 0; r < bytecode->register_count; r++)
        a->registers[r] = nothing;
    constant(b, from_cell(routine));
    note_exit_stack(b, bytecode);
    return a;
}

static Ref parameter(Builder *b, uint32_t r, Type type) {
    Ref ref = graph_add(b->g, IR_Parameter, r, 0, NULL);
    graph_node(b->g, ref)->type = type;
    return ref;
}

// While a function has only one closure, that closure and its scope are constants.
static void bind_parameters(Builder *b) {
    Routine *routine = b->activity->routine;
    Ref *registers = b->activity->registers;
    for (uint32_t r = 0; r < REGISTER_FIRST_PARAMETER + routine->bytecode->parameter_count; r++)
        if (r != REGISTER_SCOPE)
            registers[r] = parameter(b, r, r == REGISTER_CALLEE ? TYPE_CALLABLE : TYPE_VALUE);

    if (routine->only_closure && is_cell(routine->only_closure)) {
        if (!routine->only_closure_watchpoint)
            WRITE(b->cx, routine, routine->only_closure_watchpoint, watchpoint_new(b->cx));
        rely_on(b, routine->only_closure_watchpoint);
        registers[REGISTER_CALLEE] = constant(b, routine->only_closure);
    }
    bool is_in_frame = b->request->frame && !known_cell(b, registers[REGISTER_CALLEE]);
    registers[REGISTER_SCOPE] = is_in_frame
                                    ? parameter(b, REGISTER_SCOPE, TYPE_INTERNAL | TYPE_UNDEFINED)
                                    : closure_scope(b, registers[REGISTER_CALLEE]);
}

// Instructions are a few units long, and each may need a set with a bit for every register.
static size_t liveness_size(const Bytecode *bytecode) {
    return (size_t)(bytecode->code_length / 2) * (bytecode->register_count / 8);
}

// Each register at each point of suspension is stored, loaded and checked.
static size_t suspensions_size(const Bytecode *bytecode) {
    enum { BYTES_PER_SAVED_REGISTER = 4096 }; // by the end of the compilation
    const SuspensionPlan *plan = bytecode->suspensions;
    return plan ? (size_t)plan->register_count * BYTES_PER_SAVED_REGISTER : 0;
}

Graph *build_graph(Arena *arena, const BuildRequest *request) {
    Graph *g = graph_new(arena);
    Routine *routine = g->routine = request->routine;
    g->context = routine->context;
    g->journal = request->journal;
    g->capabilities = request->capabilities;

    Builder b = {g, g->context, arena, request, {g->start}, .osr_depth = 1};
    if (request->frame)
        g->osr_offset = (uint32_t)(request->frame->pc - routine->bytecode->code);
    if (!has_room(&b, liveness_size(routine->bytecode) + suspensions_size(routine->bytecode)))
        return g;
    b.activity = activity_new(&b, routine);
    if (request->frame) {
        const BytecodeLoop *loop = analysis_loop_at(b.activity->analysis, g->osr_offset);
        ASSERT(loop && loop->header == g->osr_offset);
        b.osr_depth = loop->depth;
        b.seeks_osr_entry = true;
        EMIT(&b, IR_OsrNormalEntry, 0, NO_NODE);
    }
    if (request->permit)
        rely_on(&b, request->permit);
    bind_parameters(&b);
    g->is_built = walk_function(&b);
    ASSERT(!g->is_built || !b.seeks_osr_entry);
    return g;
}
