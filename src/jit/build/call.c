// call.c: finding out what is called, and calling it as directly as that allows.
#include "jit/build/builder.h"

enum { MOST_TARGETS = 4, DEEPEST_CALL = 24 };

static bool constructs(Builder *b, const Invocation *call) {
    return call->new_target != undefined(b);
}

static Ref call_entries(Builder *b, Ref entries, Invocation call, uint32_t parameter_count) {
    if (!is_reachable(b))
        return b->g->dead;
    Ref *inputs = ARENA_ARRAY(b->arena, Ref, 6 + call.count);
    memcpy(inputs + 1, (Ref[]){state_after(b), entries, call.callee, call.self, call.new_target},
           5 * sizeof(Ref));
    for (uint32_t i = 0; i < call.count; i++)
        inputs[6 + i] = call.arguments[i];
    const CallInfo *info =
        call_info(b, (CallInfo){.flags = CALL_REENTERS, .padded_count = parameter_count});
    return finish_call(b, emit(b, IR_CallJs, (uintptr_t)info, 6 + call.count, inputs),
                       constructs(b, &call) ? TYPE_OBJECT : TYPE_VALUE);
}

static Ref call_closure(Builder *b, Routine *routine, Invocation call, const CallSite *site) {
    Ref result = try_inline(b, routine, call, site);
    if (result)
        return result;
    return call_entries(b, constant(b, from_cell(routine)), call,
                        routine->bytecode->code ? routine->bytecode->parameter_count : UINT32_MAX);
}

Ref call_native(Builder *b, const NativeFunction *native, Invocation call) {
    CallInfo info = {
        native->function.entries->entry, "native", "wvvvi", CALL_REENTERS, .array_position = 5,
        .array_count = call.count};
    Type type = constructs(b, &call) ? TYPE_OBJECT : TYPE_VALUE;
    return call_c_with_array(b, info, type,
                             REFS(address(b, b->cx), call.callee, call.self, call.new_target,
                                  int32(b, (int32_t)call.count)),
                             call.arguments);
}

static Ref call_bound(Builder *b, const BoundFunction *bound, Invocation call) {
    uint32_t count = bound->bound_arguments ? bound->bound_arguments->cell.count : 0;
    Ref *arguments = ARENA_ARRAY(b->arena, Ref, count + call.count);
    for (uint32_t i = 0; i < count + call.count; i++)
        arguments[i] =
            i < count ? constant(b, bound->bound_arguments->items[i]) : call.arguments[i - count];
    return build_call(b,
                      (Invocation){constant(b, bound->target), constant(b, bound->bound_this),
                                   call.new_target, arguments, count + call.count},
                      NULL);
}

static bool can_unbind(const BoundFunction *bound) {
    return !is_kind(bound->target, KIND_BOUND_FUNCTION) &&
           (!bound->bound_arguments ||
            bound->bound_arguments->cell.count <= MOST_INLINED_ARGUMENTS);
}

static Ref call_unknown(Builder *b, Invocation call) {
    Join miss = {0};
    require_type(b, &miss, call.callee, TEST_FUNCTION);
    if (constructs(b, &call)) {
        Ref flags = load(b, call.callee, FIELD(Cell, flags, UINT8, FLAGS), TYPE_UINT31);
        require(b, &miss, has_flag(b, flags, OBJECT_CONSTRUCTOR), EXIT_WRONG_TYPE);
    }
    Path callable = b->path;
    merge_paths(b, &miss);
    CALL_OUT(b, TYPE_VALUE, op_throw_not_callable, "vi", routine_constant(b),
             int32(b, (int32_t)b->activity->now.offset));
    build_unwinding(b);
    b->path = callable;
    return call_entries(
        b, load(b, call.callee, FIXED_FIELD(Function, entries, TAGGED, INTERNAL), TYPE_INTERNAL),
        call, UINT32_MAX);
}

static Ref call_known(Builder *b, Value callee, Invocation call, const CallSite *site) {
    if (!is_callable(callee) || (constructs(b, &call) && !is_constructor(callee)))
        return call_unknown(b, call);
    if (is_kind(callee, KIND_CLOSURE)) {
        if (site && site->private_copy && site->target == callee)
            call.callee = constant(b, callee = site->private_copy);
        return call_closure(b, as_closure(callee)->routine, call, site);
    }
    if (is_kind(callee, KIND_NATIVE_FUNCTION)) {
        const NativeFunction *native = (NativeFunction *)as_cell(callee);
        Ref result = native->inlinable && native->context == b->cx
                         ? try_intrinsic(b, native, call, site)
                         : NO_NODE;
        return result ? result : call_native(b, native, call);
    }
    if (is_kind(callee, KIND_BOUND_FUNCTION) && !constructs(b, &call) &&
        can_unbind((BoundFunction *)as_cell(callee)))
        return call_bound(b, (BoundFunction *)as_cell(callee), call);
    return call_unknown(b, call);
}

// The methods that a polymorphic look-up has found.
static bool is_choice_of_constants(const Builder *b, Ref callee) {
    const Graph *g = b->g;
    if (graph_op(g, callee) != IR_Phi || graph_op(g, graph_input(g, callee, 0)) != IR_Merge ||
        graph_input_count(g, callee) > 1 + MOST_TARGETS)
        return false;
    for (uint32_t i = 1; i < graph_input_count(g, callee); i++)
        if (!known_cell(b, graph_input(g, callee, i)))
            return false;
    return true;
}

// The test that led a look-up to one way into its merge, such as for a shape, passed if that way
// was taken.
static void assume_way(Builder *b, Ref way) {
    Graph *g = b->g;
    if (graph_op(g, way) == IR_IfTrue)
        known_assume(g, &b->path.memory, graph_input(g, graph_input(g, way, 0), 1));
    else if (graph_op(g, way) == IR_DeoptUnless)
        known_assume(g, &b->path.memory, graph_input(g, way, 2));
}

typedef struct {
    Ref callee;
    Ref way; // into the merge, or NO_NODE if several bring this callee
} Target;

// Switches on the number of the target. If nothing has happened since the look-up, opt/thread.c
// then joins each of its ways straight to the call.
static Ref call_each(Builder *b, Invocation call, const CallSite *site) {
    Graph *g = b->g;
    Ref merge = graph_input(g, call.callee, 0), numbers[MOST_TARGETS];
    uint32_t way_count = graph_input_count(g, merge), count = 0;
    Target targets[MOST_TARGETS];
    for (uint32_t i = 0; i < way_count; i++) {
        Ref callee = graph_input(g, call.callee, 1 + i);
        uint32_t n = 0;
        while (n < count && targets[n].callee != callee)
            n++;
        targets[n] = (Target){callee, n == count ? graph_input(g, merge, i) : NO_NODE};
        count += n == count;
        numbers[i] = int32(b, (int32_t)n);
    }
    CallSite share = {.count = site ? site->count / way_count : 0};
    Ref split = EMIT(b, IR_Switch, count - 1, NO_NODE, merge_values(b, merge, numbers, way_count));
    Path before = fork_path(b, split);
    Join done = {0};
    for (uint32_t n = 0; n < count; n++) {
        b->path = before;
        b->path.chain = GRAPH_ADD(g, IR_Case, n, split);
        if (targets[n].way)
            assume_way(b, targets[n].way);
        call.callee = targets[n].callee;
        leave(b, &done, call_known(b, known_cell(b, call.callee), call, site ? &share : NULL));
    }
    return arrive(b, &done, NO_NODE);
}

// The routine of a closure that this code has made, or one that feedback names and a guard
// confirms.
static Routine *find_routine(Builder *b, Ref callee, const CallSite *site) {
    Access field = FIXED_FIELD(Closure, routine, TAGGED, INTERNAL);
    if (graph_op(b->g, callee) == IR_Allocate && graph_is(b->g, callee, TYPE_CALLABLE) &&
        peek(b, callee, field))
        return (Routine *)as_cell(known_cell(b, peek(b, callee, field)));
    Routine *routine = site ? call_site_routine(site) : NULL;
    // What is known of another sort of object would pass for the closure's scope.
    if (!routine || !may_speculate(b) || !graph_may_be(b->g, callee, TYPE_CALLABLE))
        return NULL;
    require_type(b, NULL, callee, TEST_FUNCTION);
    guard_identity(b, load(b, callee, field, TYPE_INTERNAL), from_cell(routine));
    return routine;
}

static Ref call_as_known(Builder *b, Invocation call, const CallSite *site) {
    bool is_known = known_cell(b, call.callee) || graph_op(b->g, call.callee) == IR_Allocate;
    if (!is_known && site && site->state == CALLED_FUNCTION && may_speculate(b)) {
        Ref target = guard_identity(b, call.callee, site->target);
        call.new_target = call.new_target == call.callee ? target : call.new_target;
        call.callee = target;
    }
    if (known_cell(b, call.callee))
        return call_known(b, known_cell(b, call.callee), call, site);
    if (is_choice_of_constants(b, call.callee))
        return call_each(b, call, site);
    Routine *routine = find_routine(b, call.callee, site);
    if (routine && (!constructs(b, &call) || routine->closure_flags & OBJECT_CONSTRUCTOR))
        return call_closure(b, routine, call, site);
    return call_unknown(b, call);
}

// `call`, `apply` and bound functions can pass a call on to one another without end.
Ref build_call(Builder *b, Invocation call, const CallSite *site) {
    if (!is_reachable(b))
        return b->g->dead;
    if (b->call_depth == DEEPEST_CALL)
        return call_unknown(b, call);
    b->call_depth++;
    Ref result = call_as_known(b, call, site);
    b->call_depth--;
    return result;
}
