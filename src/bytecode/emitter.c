// emitter.c: encoding, labels, and the dispatch that resumes a generator.
#include "bytecode/emitter.h"

enum { FIRST_CONSTANT_BUCKETS = 16, NO_HEADER = UINT32_MAX };

// Where the operands of a Switch or ResumeSwitch are, in units from its opcode.
enum { SWITCH_FIRST = 2, SWITCH_TABLE = 4, SWITCH_COUNT = 6, SWITCH_LENGTH = 7 };

void emitter_init(Emitter *e, Context *cx, Arena *arena, uint32_t parameter_count) {
    *e = (Emitter){cx, arena, .is_reachable = true, .innermost_header = NO_HEADER};
    new_registers(e, REGISTER_FIRST_PARAMETER + parameter_count);
}

static void store_wide(CodeUnit *unit, int32_t value) {
    unit[0] = (CodeUnit)value;
    unit[1] = (CodeUnit)((uint32_t)value >> 16);
}

static void note_position(Emitter *e) {
    if (e->position == e->noted_position)
        return;
    while (e->positions.count + LONGEST_POSITION_ENTRY > e->positions.capacity)
        e->positions.items = vector_grow(e->arena, e->positions.items, &e->positions.capacity, 1);
    e->positions.count +=
        position_encode(e->positions.items + e->positions.count, e->code.count - e->noted_offset,
                        (int32_t)(e->position - e->noted_position));
    e->noted_offset = e->code.count;
    e->noted_position = e->position;
    if (e->positions.count / POSITION_MARK_DISTANCE > e->position_marks.count)
        VECTOR_PUSH(e->arena, &e->position_marks,
                    (PositionMark){e->code.count, e->position, e->positions.count});
}

void emit_instruction(Emitter *e, Opcode opcode, const int32_t *operands, Label *label) {
    if (!e->is_reachable)
        return;
    const OpcodeInfo *info = &opcode_info[opcode];
    if (info->flags & OP_THROWS || opcode == OP_Loop)
        note_position(e);
    uint32_t offset = e->code.count;
    e->code.count += info->length;
    while (e->code.count > e->code.capacity)
        e->code.items = vector_grow(e->arena, e->code.items, &e->code.capacity, sizeof(CodeUnit));
    CodeUnit *unit = e->code.items + offset;
    *unit++ = opcode;
    for (const char *kind = info->operands; *kind; unit += OPERAND_UNITS(*kind), kind++) {
        if (*kind == 'j' && label) {
            store_wide(unit, (int32_t)label->last_jump);
            label->last_jump = offset + 1;
        } else if (*kind == 'l') {
            unit[0] = (CodeUnit)(operands[1] ? operands[0] : 0);
            unit[1] = (CodeUnit)operands[1];
            operands += 2;
        } else if (OPERAND_UNITS(*kind) == 1) {
            *unit = (CodeUnit)*operands++;
        } else {
            store_wide(unit, *operands++);
        }
    }
    e->is_reachable = !(info->flags & OP_ENDS);
}

void emit_jump(Emitter *e, Label *label) { BRANCH(e, label, Jump, 0); }

uint32_t mark_offset(Emitter *e) { return e->last_marked = e->code.count; }

static void drop_jump_to_next(Emitter *e, Label *label) {
    uint32_t offset = label->last_jump - 1;
    const CodeUnit *jump = e->code.items + offset;
    if (*jump == OP_Jump && offset + opcode_info[OP_Jump].length == e->code.count &&
        e->last_marked <= offset) {
        label->last_jump = (uint32_t)wide_operand(jump + 1);
        e->code.count = offset;
    }
}

void bind_label(Emitter *e, Label *label) {
    if (!label->last_jump)
        return;
    drop_jump_to_next(e, label);
    uint32_t target = mark_offset(e);
    while (label->last_jump) {
        uint32_t offset = label->last_jump - 1;
        CodeUnit *operand = e->code.items + offset + opcode_info[e->code.items[offset]].length - 2;
        label->last_jump = (uint32_t)wide_operand(operand);
        store_wide(operand, (int32_t)(target - offset));
    }
    e->is_reachable = true;
}

void emit_move(Emitter *e, Register to, Register from) {
    if (to != from)
        EMIT(e, Move, to, from);
}

void emit_load(Emitter *e, Register to, Value value) {
    if (is_int32(value))
        EMIT(e, LoadInt, to, as_int32(value));
    else if (value <= VALUE_UNDEFINED)
        EMIT(e, LoadSpecial, to, (int32_t)value);
    else
        EMIT(e, LoadConstant, to, add_constant(e, value));
}

// Tables

static uint32_t *find_constant(const Emitter *e, Value value) {
    for (uint32_t i = (uint32_t)((value ^ value >> 32) * 0x9E3779B97F4A7C15ULL >> 32);; i++) {
        uint32_t *bucket = &e->constant_buckets[i & e->constant_mask];
        if (!*bucket || e->constants.items[*bucket - 1] == value)
            return bucket;
    }
}

static void grow_constant_buckets(Emitter *e) {
    uint32_t count = MAX(FIRST_CONSTANT_BUCKETS, (e->constant_mask + 1) * 4);
    e->constant_buckets = ARENA_ARRAY(e->arena, uint32_t, count);
    e->constant_mask = count - 1;
    for (uint32_t i = 0; i < e->constants.count; i++)
        *find_constant(e, e->constants.items[i]) = i + 1;
}

int32_t add_constant(Emitter *e, Value value) {
    if (e->constants.count >= e->constant_mask / 2)
        grow_constant_buckets(e);
    uint32_t *bucket = find_constant(e, value);
    if (!*bucket) {
        VECTOR_PUSH(e->arena, &e->constants, value);
        *bucket = e->constants.count;
    }
    return (int32_t)*bucket - 1;
}

int32_t add_property_cache(Emitter *e, Key key) {
    VECTOR_PUSH(e->arena, &e->property_keys, key);
    return (int32_t)e->property_keys.count - 1;
}

int32_t add_global_cache(Emitter *e, Value name) {
    VECTOR_PUSH(e->arena, &e->global_names, name);
    return (int32_t)e->global_names.count - 1;
}

int32_t add_child(Emitter *e, Bytecode *child) {
    VECTOR_PUSH(e->arena, &e->children, from_cell(child));
    return (int32_t)e->children.count - 1;
}

void emit_catch(Emitter *e, uint32_t start, uint32_t end, Register exception) {
    ASSERT(!e->is_reachable);
    if (start == end)
        return;
    VECTOR_PUSH(e->arena, &e->handlers, (Handler){start, end, mark_offset(e)});
    e->is_reachable = true;
    EMIT(e, Catch, exception);
}

uint32_t emit_switch(Emitter *e, Register subject, int32_t first, uint32_t count) {
    ASSERT(e->is_reachable);
    uint32_t offset = e->code.count;
    EMIT(e, Switch, subject, first, (int32_t)e->jump_tables.count, (int32_t)count);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(e->arena, &e->jump_tables, SWITCH_LENGTH);
    return offset;
}

void bind_switch_case(Emitter *e, uint32_t switch_offset, int32_t value) {
    const CodeUnit *instruction = e->code.items + switch_offset;
    int32_t *entry = e->jump_tables.items + wide_operand(instruction + SWITCH_TABLE) +
                     (value - wide_operand(instruction + SWITCH_FIRST));
    if (*entry != SWITCH_LENGTH) // an earlier case has the same value
        return;
    *entry = (int32_t)(mark_offset(e) - switch_offset);
    e->is_reachable = true;
}

// Loops and suspension

static OpenLoop open_region(Emitter *e, bool may_suspend) {
    OpenLoop region = {mark_offset(e), e->innermost_header, e->resume_targets.count,
                       may_suspend && e->is_reachable};
    if (region.has_resume_switch)
        EMIT(e, ResumeSwitch, e->resume_state, (int32_t)region.first_point + 1, 0, 0);
    return region;
}

// Fills in the region's switch. From outside, its points are now reached through its header.
static void close_region(Emitter *e, OpenLoop region) {
    if (!region.has_resume_switch) {
        ASSERT(e->resume_targets.count == region.first_point);
        return;
    }
    CodeUnit *instruction = e->code.items + region.header;
    store_wide(instruction + SWITCH_TABLE, (int32_t)e->jump_tables.count);
    instruction[SWITCH_COUNT] = (CodeUnit)(e->resume_targets.count - region.first_point);
    for (uint32_t i = region.first_point; i < e->resume_targets.count; i++) {
        VECTOR_PUSH(e->arena, &e->jump_tables,
                    (int32_t)(e->resume_targets.items[i] - region.header));
        e->resume_targets.items[i] = region.header;
    }
}

OpenLoop begin_loop(Emitter *e, bool may_suspend) {
    if (e->code.count == e->innermost_header)
        EMIT(e, Nop, 0);
    OpenLoop loop = open_region(e, may_suspend);
    e->innermost_header = loop.header;
    return loop;
}

void end_loop(Emitter *e, OpenLoop loop) {
    EMIT(e, Loop, (int32_t)(loop.header - e->code.count));
    close_region(e, loop);
    e->innermost_header = loop.outer_header;
}

OpenLoop begin_resumable(Emitter *e) {
    e->resume_state = new_register(e);
    EMIT(e, ResumeState, e->resume_state);
    return open_region(e, true);
}

void end_resumable(Emitter *e, OpenLoop function) { close_region(e, function); }

void emit_suspend(Emitter *e, Register result, Register sent, Register mode) {
    if (!e->is_reachable)
        return;
    int32_t point = (int32_t)e->resume_targets.count + 1;
    EMIT(e, Suspend, result, point);
    VECTOR_PUSH(e->arena, &e->resume_targets, mark_offset(e));
    e->is_reachable = true;
    EMIT(e, Resume, sent, mode, e->resume_state, point);
}

// Finishing

static Values *copy_values(Context *cx, const Value *items, uint32_t count) {
    Values *values = values_new(cx, count);
    if (count > 0)
        memcpy(values->items, items, count * sizeof(Value));
    return values;
}

static const void *pack(uint8_t **cursor, const void *items, size_t size) {
    uint8_t *start = *cursor;
    if (size > 0)
        memcpy(start, items, size);
    *cursor += size;
    return start;
}

// Cuts the ranges, which were listed innermost first, into pieces that do not overlap.
static void separate_handlers(Emitter *e) {
    uint32_t *targets = ARENA_ARRAY(e->arena, uint32_t, e->code.count);
    while (e->handlers.count > 0) {
        Handler handler = e->handlers.items[--e->handlers.count];
        note_work(e->cx, handler.end - handler.start);
        for (uint32_t i = handler.start; i < handler.end; i++)
            targets[i] = handler.target;
    }
    for (uint32_t start = 0, end = 0; start < e->code.count; start = end) {
        while (end < e->code.count && targets[end] == targets[start])
            end++;
        if (targets[start])
            VECTOR_PUSH(e->arena, &e->handlers, (Handler){start, end, targets[start]});
    }
}

#define SIZE_OF_ITEMS(vector) ((vector).count * sizeof *(vector).items)

void emitter_finish(Emitter *e, Bytecode *bytecode) {
    Context *cx = e->cx;
    ASSERT(!e->is_reachable);
    if (e->handlers.count > 1)
        separate_handlers(e);
    bytecode->constants = copy_values(cx, e->constants.items, e->constants.count);
    bytecode->children = copy_values(cx, e->children.items, e->children.count);
    bytecode->property_keys = copy_values(cx, e->property_keys.items, e->property_keys.count);
    bytecode->global_names = copy_values(cx, e->global_names.items, e->global_names.count);
    bytecode->storage = (BytecodeStorage *)bytes_new(
        cx, sizeof(BytecodeStorage) - sizeof(Bytes) + SIZE_OF_ITEMS(e->handlers) +
                SIZE_OF_ITEMS(e->jump_tables) + SIZE_OF_ITEMS(e->position_marks) +
                SIZE_OF_ITEMS(e->code) + SIZE_OF_ITEMS(e->positions));
    uint8_t *cursor = bytecode->storage->data;
    bytecode->handlers = pack(&cursor, e->handlers.items, SIZE_OF_ITEMS(e->handlers));
    bytecode->jump_tables = pack(&cursor, e->jump_tables.items, SIZE_OF_ITEMS(e->jump_tables));
    bytecode->storage->position_marks =
        pack(&cursor, e->position_marks.items, SIZE_OF_ITEMS(e->position_marks));
    bytecode->code = pack(&cursor, e->code.items, SIZE_OF_ITEMS(e->code));
    bytecode->storage->positions = pack(&cursor, e->positions.items, SIZE_OF_ITEMS(e->positions));
    bytecode->handler_count = e->handlers.count;
    bytecode->code_length = e->code.count;
    bytecode->storage->positions_size = e->positions.count;
    bytecode->storage->position_mark_count = e->position_marks.count;
    bytecode->register_count = (uint32_t)e->register_count;
    bytecode->call_site_count = e->call_site_count;
    bytecode->literal_site_count = e->literal_site_count;
}
