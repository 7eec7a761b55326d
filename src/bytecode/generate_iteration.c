// generate_iteration.c: the iterator protocol, and the expressions that suspend.
//
// The protocol is spelled out in ordinary calls and property reads, so that the optimizing
// compiler can inline an iterator like any other code. A plain array is walked by index.
#include "bytecode/generate.h"

enum { LONGEST_QUOTED_SUBJECT = 60 };

static void check_result(Generation *g, Register result) {
    emit_type_error_unless(g, result, TEST_ANY_OBJECT, "Iterator result is not an object");
}

Iteration iteration_new(Generation *g, bool is_async) {
    Register first = new_registers(E, 2);
    return (Iteration){first, first + 1, NO_REGISTER, is_async};
}

Value not_iterable_message(Generation *g, const Ast *subject) {
    Text text = TEXT("The value");
    if (subject && subject->end - subject->start <= LONGEST_QUOTED_SUBJECT &&
        !g->compilation->is_builtin)
        text = (Text){(const char *)g->compilation->source->text->data + subject->start,
                      subject->end - subject->start};
    return atom_printf(g, "%.*s is not iterable", (int)text.length, text.bytes);
}

// Calls the method that is in `next`.                            #sec-getiteratorfrommethod
static void call_iterator_method(Generation *g, const Iteration *iteration, Register iterable,
                                 const Ast *subject, Label *not_iterable) {
    Label is_callable = {0}, has_next = {0};
    BRANCH(E, &is_callable, IfTypeOf, iteration->next, TEST_FUNCTION, true);
    bind_label(E, not_iterable);
    emit_throw(g, INTRINSIC_type_error_prototype, not_iterable_message(g, subject));
    bind_label(E, &is_callable);
    emit_call_method(g, iteration->iterator, iteration->next, iterable);
    emit_type_error_unless(g, iteration->iterator, TEST_ANY_OBJECT,
                           "Result of the Symbol.iterator method is not an object");
    emit_get_named(g, iteration->next, iteration->iterator, ATOM(g->cx, next));
    // A `next` that is no function is an error only once it is called.
    BRANCH(E, &has_next, IfTypeOf, iteration->next, TEST_FUNCTION, true);
    emit_runtime(g, iteration->next, RUNTIME_missing_next, NULL, 0);
    bind_label(E, &has_next);
}

static void open_sync(Generation *g, const Iteration *iteration, Register iterable,
                      const Ast *subject) {
    Label not_iterable = {0};
    BRANCH(E, &not_iterable, IfNullish, iterable, true);
    emit_get_named(g, iteration->next, iterable, SYMBOL(g->cx, iterator));
    call_iterator_method(g, iteration, iterable, subject, &not_iterable);
}

static void open_async(Generation *g, const Iteration *iteration, Register iterable,
                       const Ast *subject) {
    Label is_sync = {0}, end = {0};
    emit_get_named(g, iteration->next, iterable, SYMBOL(g->cx, asyncIterator));
    BRANCH(E, &is_sync, IfNullish, iteration->next, true);
    call_iterator_method(g, iteration, iterable, subject, &(Label){0});
    emit_jump(E, &end);
    bind_label(E, &is_sync);
    open_sync(g, iteration, iterable, subject);
    RUNTIME(g, iteration->iterator, async_from_sync, IN(iteration->iterator), IN(iteration->next));
    emit_get_named(g, iteration->next, iteration->iterator, ATOM(g->cx, next));
    bind_label(E, &end);
}

void iteration_open(Generation *g, const Iteration *iteration, Register iterable,
                    const Ast *subject) {
    if (iteration->is_async) {
        open_async(g, iteration, iterable, subject);
        return;
    }
    Label is_array = {0}, end = {0};
    BRANCH(E, &is_array, IfPlainArray, iterable, true);
    open_sync(g, iteration, iterable, subject);
    emit_jump(E, &end);
    bind_label(E, &is_array);
    emit_move(E, iteration->iterator, iterable);
    emit_load(E, iteration->next, from_int32(0));
    bind_label(E, &end);
}

static void step_iterator(Generation *g, const Iteration *iteration, Register to, Label *if_done) {
    Register result = new_register(E), done = new_register(E);
    emit_call_method(g, result, iteration->next, iteration->iterator);
    if (iteration->is_async)
        generate_await(g, result, result);
    check_result(g, result);
    emit_get_named(g, done, result, ATOM(g->cx, done));
    BRANCH(E, if_done, IfTruthy, done, true);
    if (to != NO_REGISTER)
        emit_get_named(g, to, result, ATOM(g->cx, value));
}

static void step_array(Generation *g, const Iteration *iteration, Register to, Label *if_done) {
    BRANCH(E, if_done, IfArrayDone, iteration->iterator, iteration->next, true);
    // Even a value that is skipped is read: it may have a getter.
    EMIT(E, GetElement, to == NO_REGISTER ? new_register(E) : to, iteration->iterator,
         iteration->next, add_property_cache(E, VALUE_HOLE));
    EMIT(E, Increment, iteration->next, iteration->next);
}

void iteration_step(Generation *g, const Iteration *iteration, Register to, Label *if_done) {
    Register top = E->top;
    Label is_array = {0}, end = {0};
    if (!iteration->is_async)
        BRANCH(E, &is_array, IfIndex, iteration->next, true);
    step_iterator(g, iteration, to, if_done);
    emit_jump(E, &end);
    bind_label(E, &is_array);
    if (!iteration->is_async)
        step_array(g, iteration, to, if_done);
    bind_label(E, &end);
    E->top = top;
}

// Returns what the iterator's `return` gave, having jumped if it has no such method.
static Register call_return(Generation *g, const Iteration *iteration, Label *if_missing) {
    Register result = new_register(E);
    emit_get_named(g, result, iteration->iterator, ATOM(g->cx, return ));
    BRANCH(E, if_missing, IfNullish, result, true);
    emit_call_method(g, result, result, iteration->iterator);
    if (iteration->is_async)
        generate_await(g, result, result);
    E->top = result;
    return result;
}

static void skip_if_done(Generation *g, const Iteration *iteration, Label *label) {
    if (iteration->done != NO_REGISTER)
        BRANCH(E, label, IfTruthy, iteration->done, true);
}

void iteration_close(Generation *g, const Iteration *iteration) {
    Label end = {0};
    skip_if_done(g, iteration, &end);
    if (iteration->is_async)
        check_result(g, call_return(g, iteration, &end));
    else
        EMIT(E, CloseIterator, iteration->iterator, iteration->next);
    bind_label(E, &end);
}

static void close_quietly(Generation *g, const Iteration *iteration) {
    Label end = {0};
    skip_if_done(g, iteration, &end);
    if (iteration->is_async) {
        uint32_t start = mark_offset(E);
        Register ignored = call_return(g, iteration, &end);
        uint32_t stop = mark_offset(E);
        emit_jump(E, &end);
        emit_catch(E, start, stop, ignored);
    } else {
        RUNTIME(g, NO_REGISTER, close_iterator_quietly, IN(iteration->iterator),
                IN(iteration->next));
    }
    bind_label(E, &end);
}

void iteration_close_on_exits(Generation *g, const Iteration *iteration, Control *region) {
    Label end = {0};
    emit_jump(E, &end);
    VECTOR_FOR_EACH (exit, &region->exits) {
        bind_label(E, &exit->label);
        iteration_close(g, iteration);
        generate_exit(g, exit->kind, exit->target, region->value);
    }
    emit_catch(E, region->start, region->end, region->value);
    close_quietly(g, iteration);
    EMIT(E, Throw, region->value);
    bind_label(E, &end);
}

// Suspension. The Generator is in REGISTER_NEW_TARGET.

void generate_await(Generation *g, Register value, Register to) {
    Register top = E->top, sent = scratch_for(g, to), mode = new_register(E);
    Label fulfilled = {0};
    RUNTIME(g, sent, await, IN(REGISTER_NEW_TARGET), IN(value));
    emit_suspend(E, sent, sent, mode);
    BRANCH(E, &fulfilled, IfStrictEqualInt, mode, RESUME_NEXT, true);
    EMIT(E, Throw, sent);
    bind_label(E, &fulfilled);
    emit_move(E, to, sent);
    E->top = top;
}

static bool is_async(const Generation *g) { return function_is(g, TRAIT_ASYNC); }

// Suspends with `result`, and then acts on next(), throw() or return().
void generate_yield_point(Generation *g, Register result, Register to) {
    Register top = E->top, sent = scratch_for(g, to), mode = new_register(E);
    Label go_on = {0}, is_return = {0};
    emit_suspend(E, result, sent, mode);
    BRANCH(E, &go_on, IfStrictEqualInt, mode, RESUME_NEXT, true);
    BRANCH(E, &is_return, IfStrictEqualInt, mode, RESUME_RETURN, true);
    EMIT(E, Throw, sent);
    bind_label(E, &is_return);
    if (is_async(g))
        generate_await(g, sent, sent);
    generate_exit(g, EXIT_RETURN, NULL, sent);
    bind_label(E, &go_on);
    emit_move(E, to, sent);
    E->top = top;
}

void generate_yield(Generation *g, Ast *node, Register to) {
    Register value =
        node->operand ? generate_value(g, node->operand) : load_temporary(g, VALUE_UNDEFINED);
    set_position(g, node);
    if (is_async(g)) {
        Register awaited = new_register(E);
        generate_await(g, value, awaited);
        RUNTIME(g, awaited, async_yield, IN(REGISTER_NEW_TARGET), IN(awaited));
        value = awaited;
    }
    generate_yield_point(g, value, to);
}

typedef struct {
    Iteration iteration;
    Register sent, mode, result;
} Delegation;

// Puts in `result` the inner iterator's method for the way that the generator was resumed.
static void choose_delegate_method(Generation *g, const Delegation *d) {
    Label chosen = {0}, is_return = {0}, cannot_throw = {0};
    emit_move(E, d->result, d->iteration.next);
    BRANCH(E, &chosen, IfStrictEqualInt, d->mode, RESUME_NEXT, true);
    BRANCH(E, &is_return, IfStrictEqualInt, d->mode, RESUME_RETURN, true);
    emit_get_named(g, d->result, d->iteration.iterator, ATOM(g->cx, throw));
    BRANCH(E, &chosen, IfNullish, d->result, false);
    check_result(g, call_return(g, &d->iteration, &cannot_throw));
    bind_label(E, &cannot_throw);
    emit_throw(g, INTRINSIC_type_error_prototype,
               atom_printf(g, "The iterator does not provide a 'throw' method"));

    bind_label(E, &is_return);
    emit_get_named(g, d->result, d->iteration.iterator, ATOM(g->cx, return ));
    BRANCH(E, &chosen, IfNullish, d->result, false);
    if (is_async(g))
        generate_await(g, d->sent, d->sent);
    generate_exit(g, EXIT_RETURN, NULL, d->sent);
    bind_label(E, &chosen);
}

// Jumps, with the inner generator's result in `result`, if that has been stepped already.
static void accept_step(Generation *g, const Delegation *d, Label *has_result) {
    Label has_not_failed = {0}, is_not_stepped = {0};
    BRANCH(E, &has_not_failed, IfStrictEqualInt, d->mode, RESUME_FAILED, false);
    EMIT(E, Throw, d->sent);
    bind_label(E, &has_not_failed);
    BRANCH(E, &is_not_stepped, IfStrictEqualInt, d->mode, RESUME_STEPPED, false);
    emit_move(E, d->result, d->sent);
    emit_jump(E, has_result);
    bind_label(E, &is_not_stepped);
}

// A value given to return() is awaited, and a rejection goes to the inner iterator's `throw`.
static void yield_from_async_delegate(Generation *g, const Delegation *d) {
    Label resumed = {0};
    emit_get_named(g, d->result, d->result, ATOM(g->cx, value));
    RUNTIME(g, d->result, async_yield, IN(REGISTER_NEW_TARGET), IN(d->result));
    emit_suspend(E, d->result, d->sent, d->mode);
    BRANCH(E, &resumed, IfStrictEqualInt, d->mode, RESUME_RETURN, false);
    uint32_t start = mark_offset(E);
    generate_await(g, d->sent, d->sent);
    uint32_t end = mark_offset(E);
    emit_jump(E, &resumed);
    emit_catch(E, start, end, d->sent);
    emit_load(E, d->mode, from_int32(RESUME_THROW));
    bind_label(E, &resumed);
}

// yield* AssignmentExpression
void generate_yield_star(Generation *g, Ast *node, Register to) {
    Delegation d = {iteration_new(g, is_async(g)), new_register(E), new_register(E),
                    new_register(E)};
    Register done = new_register(E), iterable = generate_value(g, node->operand);
    Label has_result = {0}, finished = {0}, go_on = {0};
    set_position(g, node);
    (is_async(g) ? open_async : open_sync)(g, &d.iteration, iterable, node->operand);
    emit_load(E, d.sent, VALUE_UNDEFINED);
    emit_load(E, d.mode, from_int32(RESUME_NEXT));

    OpenLoop loop = begin_loop(E, true);
    if (!is_async(g))
        accept_step(g, &d, &has_result);
    choose_delegate_method(g, &d);
    EMIT(E, CallMethod, d.result, d.result, d.iteration.iterator, d.sent, 1, add_call_site(E));
    if (is_async(g))
        generate_await(g, d.result, d.result);
    bind_label(E, &has_result);
    check_result(g, d.result);
    emit_get_named(g, done, d.result, ATOM(g->cx, done));
    BRANCH(E, &finished, IfTruthy, done, true);
    if (is_async(g)) {
        yield_from_async_delegate(g, &d);
    } else {
        RUNTIME(g, d.result, delegate_result, IN(REGISTER_NEW_TARGET), IN(d.iteration.iterator),
                IN(d.iteration.next), IN(d.result));
        emit_suspend(E, d.result, d.sent, d.mode);
    }
    end_loop(E, loop);

    bind_label(E, &finished);
    emit_get_named(g, d.result, d.result, ATOM(g->cx, value));
    BRANCH(E, &go_on, IfStrictEqualInt, d.mode, RESUME_RETURN, false);
    generate_exit(g, EXIT_RETURN, NULL, d.result);
    bind_label(E, &go_on);
    emit_move(E, to, d.result);
}
