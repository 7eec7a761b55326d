// switch.c: jump tables, for `switch` and for the resumption of a generator.
#include "jit/build/builder.h"

static Ref switch_selector(Builder *b, Ref value, int32_t first, uint32_t count) {
    if (graph_is(b->g, value, TYPE_INT32) || (!seen_here(b) && may_assume(b, EXIT_NOT_INT32)))
        return pure(b, IR_I32Sub, checked_int32(b, value), int32(b, first));
    Join done = {0};
    Ref none = int32(b, (int32_t)count);
    leave_if(b, unary(b, IR_IsInt32, value), HINT_NONE, &done,
             pure(b, IR_I32Sub, unary(b, IR_WordToI32, value), int32(b, first)));
    leave_unless(b, unary(b, IR_IsNumber, value), HINT_NONE, &done, none);
    Ref number = unary(b, IR_UnboxNumber, value), integer = unary(b, IR_F64Truncate, number);
    leave_unless(b, pure(b, IR_F64Equal, integer, number), HINT_NONE, &done, none);
    return arrive(b, &done, pure(b, IR_I32Sub, integer, int32(b, first)));
}

// On its way to a Resume, a generator has nothing in its registers that Resume will not replace.
// Saying so keeps that path from deciding how the phis of the loops it passes are held.
static void take_case(Builder *b, uint32_t target, bool resumes) {
    Activity *a = b->activity;
    Ref *registers = a->registers;
    if (resumes) {
        Ref unused = graph_number(b->g, graph_add(b->g, IR_Unused, 0, 0, NULL));
        a->registers = ARENA_ARRAY(b->arena, Ref, a->bytecode->register_count);
        for (uint32_t r = 0; r < a->bytecode->register_count; r++)
            a->registers[r] =
                r == immediate(b, 0) || (r < REGISTER_FIRST_PARAMETER && r != REGISTER_THIS)
                    ? registers[r]
                    : unused;
    }
    jump_to(b, target);
    a->registers = registers;
}

void build_switch(Builder *b, bool resumes) {
    Activity *a = b->activity;
    uint32_t count = immediate(b, 3);
    const int32_t *table = &a->bytecode->jump_tables[immediate(b, 2)];
    Ref value = operand(b, 0);
    Join running = {0};
    if (resumes) {
        value = may_speculate(b) || graph_is(b->g, value, TYPE_INT32)
                    ? checked_int32(b, value)
                    : unary(b, IR_WordToI32, value);
        leave_if(b, equals(b, value, 0), a->loops.count ? HINT_TRUE : HINT_NONE, &running, NO_NODE);
    }
    Ref selector = switch_selector(b, value, (int32_t)immediate(b, 1), count);
    if (graph_is_constant(b->g, selector) && !b->seeks_osr_entry) {
        if ((uint32_t)graph_int32_of(b->g, selector) < count)
            take_case(b, a->now.offset + (uint32_t)table[graph_int32_of(b->g, selector)], resumes);
    } else if (is_reachable(b)) {
        Ref split = EMIT(b, IR_Switch, count, NO_NODE, selector);
        Path before = fork_path(b, split);
        for (uint32_t n = 0; n <= count; n++) {
            b->path = before;
            b->path.chain = GRAPH_ADD(b->g, IR_Case, n, split);
            uint32_t target = n < count ? a->now.offset + (uint32_t)table[n] : a->now.next;
            if (target != a->now.next)
                take_case(b, target, resumes);
            else
                leave(b, &running, NO_NODE);
        }
    }
    arrive(b, &running, NO_NODE);
}
