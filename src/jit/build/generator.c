// generator.c: suspending and resuming, which copy the live registers to the generator and back.
#include "jit/build/builder.h"

#define GENERATOR_FIELD(member) FIELD(Generator, member, TAGGED, INTERNAL)

static Access saved_item(uint32_t i) { return item_at(FIELD(Values, items, TAGGED, SCOPE), i); }

static void build_suspend(Builder *b, Ref generator) {
    const Bytecode *bytecode = b->activity->bytecode;
    SuspendPoint point = bytecode->suspensions->points[immediate(b, 1)];
    Ref saved = load(b, generator, GENERATOR_FIELD(saved), TYPE_INTERNAL);
    for (uint32_t i = 0; i < point.count; i++)
        store(b, saved, saved, NO_NODE, saved_item(i),
              get_register(b, bytecode->suspensions->registers[point.first + i]));
    store(b, NO_NODE, generator, NO_NODE, GENERATOR_FIELD(point),
          int32(b, (int32_t)immediate(b, 1)));
    build_return(b, operand(b, 0));
}

// A register comes back as what the interpreter has seen in it, so that its loop's phi is unboxed.
static Ref restore(Builder *b, Ref saved, uint32_t i, Seen seen) {
    Ref value = load(b, saved, saved_item(i), TYPE_VALUE | TYPE_HOLE | TYPE_INTERNAL);
    if (!seen || seen & ~SEEN_NUMBER || !may_speculate(b))
        return value;
    return seen == SEEN_INT32 ? checked_int32(b, value) : checked_number(b, value);
}

static void build_resume(Builder *b, Ref generator) {
    const Bytecode *bytecode = b->activity->bytecode;
    SuspendPoint point = bytecode->suspensions->points[immediate(b, 3)];
    const uint8_t *seen = b->activity->routine->saved_seen + point.first;
    if (point.count && !seen[0] && prune(b))
        return;
    Ref saved = load(b, generator, GENERATOR_FIELD(saved), TYPE_INTERNAL),
        *values = ARENA_ARRAY(b->arena, Ref, point.count);
    for (uint32_t i = 0; i < point.count; i++)
        values[i] = restore(b, saved, i, seen[i]);
    for (uint32_t i = 0; i < point.count; i++)
        set_register(b, bytecode->suspensions->registers[point.first + i], values[i]);
    set_register(b, immediate(b, 0), load(b, generator, GENERATOR_FIELD(sent), TYPE_VALUE));
    set_register(b, immediate(b, 1), load(b, generator, GENERATOR_FIELD(mode), TYPE_INT32));
    set_register(b, immediate(b, 2), int32(b, 0));
    store(b, NO_NODE, generator, NO_NODE, GENERATOR_FIELD(point), int32(b, 0));
}

void build_generator_instruction(Builder *b) {
    Ref generator = get_register(b, REGISTER_NEW_TARGET);
    switch (b->activity->now.opcode) {
    case OP_ResumeState: {
        Join done = {0};
        leave_if(b, is_value(b, generator, VALUE_UNDEFINED), HINT_NONE, &done, int32(b, 0));
        set_result(b, arrive(b, &done,
                             unary(b, IR_WordToI32,
                                   load(b, generator, GENERATOR_FIELD(point), TYPE_INT32))));
        break;
    }
    case OP_ResumeSwitch: build_switch(b, true); break;
    case OP_Suspend: build_suspend(b, generator); break;
    default: build_resume(b, generator);
    }
}
