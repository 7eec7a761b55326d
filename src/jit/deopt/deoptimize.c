// deoptimize.c: leave a compiled frame, and finish its work in the interpreter.
//
// The interpreter's frames are built on the stack below the compiled one, which stays only to
// return their result. OSR code instead writes its outermost frame back to the interpreter that
// entered it, so cycles of entering and leaving do not grow the stack.
#include <alloca.h>
#include <stdio.h>

#include "jit/deopt/code.h"
#include "object/error.h"

typedef struct {
    uint32_t id;
    Cell *cell;
    bool is_filled; // several frames may describe it, and the innermost is right
} RebuiltObject;

typedef struct {
    Context *cx;
    const Tables *tables;
    const uint64_t *registers, *frame_pointer;
    const uint8_t *held, *state;
    Arena *arena; // opened for the first object
    VECTOR(RebuiltObject) objects;
    bool is_filling; // the first reading only allocates, since objects may refer to later ones
} Reader;

typedef struct {
    uint64_t bits;
    Representation rep;
} RawValue;

static Value box(RawValue value) {
    switch (value.rep) {
    case REP_INT32: return from_int32((int32_t)value.bits);
    case REP_UINT32: return from_int64((uint32_t)value.bits);
    case REP_BIT: return from_boolean((uint8_t)value.bits);
    case REP_FLOAT64: {
        double number = double_from_bits(value.bits);
        return isnan(number) ? VALUE_NAN : from_number(number);
    }
    case REP_NONE: return VALUE_UNDEFINED;
    default: return value.bits;
    }
}

static uint64_t read_variable(Reader *r) {
    uint32_t variable = tables_read(&r->state);
    const uint8_t *held = r->held;
    for (uint32_t other; (other = tables_read(&held)) != 0;) {
        uint32_t reg = tables_read(&held);
        if (other == variable)
            return r->registers[reg];
    }
    uint32_t home = r->tables->homes[variable], index = home / HOME_KIND_COUNT;
    ASSERT(home != HOME_NONE);
    if (home % HOME_KIND_COUNT == HOME_SLOT)
        return r->frame_pointer[FRAME_FIRST_SLOT - (int64_t)index];
    return ((const uint64_t *)r->frame_pointer[FRAME_INCOMING])[index];
}

static RebuiltObject *find_object(const Reader *r, uint32_t id) {
    VECTOR_FOR_EACH (object, &r->objects)
        if (object->id == id)
            return object;
    ASSERT(!r->is_filling);
    return NULL;
}

static RebuiltObject *allocate_object(Reader *r, uint32_t id, uint32_t size, uint64_t header) {
    if (!r->arena)
        r->arena = arena_open(&r->cx->runtime->memory);
    Cell *cell = heap_allocate(heap_of(r->cx), KIND_BYTES, size);
    memcpy(cell, &header, sizeof header);
    VECTOR_PUSH(r->arena, &r->objects, (RebuiltObject){id, cell});
    return &VECTOR_LAST(&r->objects);
}

static void store_field(void *field, MemoryType type, RawValue value, uint32_t addend) {
    uint64_t bits = value.bits;
    if (type == MEMORY_TAGGED)
        bits = box(value);
    else if (type == MEMORY_FLOAT64 && value.rep != REP_FLOAT64)
        bits = double_to_bits(as_number(box(value)));
    bits += addend;
    ASSERT(type != MEMORY_FLOAT32);
    memcpy(field, &bits, (size_t)1 << memory_type_shift(type)); // every target is little-endian
}

static RawValue read_value(Reader *r);

static Cell *read_object(Reader *r, uint32_t id) {
    uint32_t size = tables_read(&r->state);
    uint64_t header = r->tables->constants[tables_read(&r->state)];
    RebuiltObject *object = find_object(r, id) ?: allocate_object(r, id, size, header);
    Cell *cell = object->cell;
    bool fills = r->is_filling && !object->is_filled;
    object->is_filled |= fills;
    for (uint32_t count = tables_read(&r->state); count > 0; count--) {
        uint32_t offset = tables_read(&r->state), type = tables_read(&r->state);
        uint32_t addend = tables_read(&r->state);
        RawValue value = read_value(r);
        if (fills)
            store_field((char *)cell + offset, type, value, addend);
    }
    return cell;
}

static uint64_t read_operation(Reader *r) {
    IrOp op = tables_read(&r->state);
    RawValue left = read_value(r), right = read_value(r);
    uint32_t x = left.bits, y = right.bits;
    switch (op) {
    case IR_F64Add: return double_to_bits(as_number(box(left)) + as_number(box(right)));
    case IR_F64Sub: return double_to_bits(as_number(box(left)) - as_number(box(right)));
    case IR_F64Mul: return double_to_bits(as_number(box(left)) * as_number(box(right)));
    case IR_I32Mul: return (uint32_t)(x * y);
    case IR_I32And: return x & y;
    case IR_I32Xor: return x ^ y;
    case IR_I32Shl: return x << (y & 31);
    case IR_I32Sar: return (uint32_t)((int32_t)x >> (y & 31));
    case IR_I32Shr: return x >> (y & 31);
    default: UNREACHABLE();
    }
}

static RawValue read_value(Reader *r) {
    uint32_t first = tables_read(&r->state), number = first / STATE_TAG_COUNT;
    switch (first % STATE_TAG_COUNT) {
    case STATE_VARIABLE: return (RawValue){read_variable(r), number};
    case STATE_CONSTANT: return (RawValue){r->tables->constants[tables_read(&r->state)], number};
    case STATE_OPERATION: return (RawValue){read_operation(r), number};
    case STATE_OBJECT: return (RawValue){from_cell(read_object(r, number)), REP_TAGGED};
    default:
        return (RawValue){r->is_filling ? from_cell(find_object(r, number)->cell) : 0, REP_TAGGED};
    }
}

// `frames` is innermost first.
static void read_registers(Reader *r, const Exit *exit, Frame **frames) {
    heap_pause(heap_of(r->cx));
    for (int reading = 0; reading < (r->arena ? 2 : 1); reading++) {
        r->is_filling = reading == 1;
        for (uint32_t i = 0, place = exit->frame; place != NO_FRAME; i++) {
            DescribedFrame described = tables_frame(r->tables, place);
            place = described.caller;
            r->state = described.registers;
            for (uint32_t count = tables_read(&r->state); count > 0; count--) {
                uint32_t index = tables_read(&r->state);
                frames[i]->registers[index] = box(read_value(r));
            }
        }
    }
    heap_resume(heap_of(r->cx));
    if (r->arena)
        arena_close(r->arena);
}

static void start_frame(Frame *frame, Routine *routine, uint32_t offset) {
    *frame = (Frame){.routine = routine, .pc = routine->bytecode->code + offset};
    for (uint32_t i = 0; i < routine->bytecode->register_count; i++)
        frame->registers[i] = VALUE_UNDEFINED;
}

static void trace_exit(const Code *code, const Exit *exit, const Frame *frame) {
    Context *cx = frame->routine->context;
    const Bytecode *bytecode = frame->routine->bytecode;
    uint32_t offset = frame->pc - bytecode->code;
    Location at = source_locate(cx, bytecode->source, bytecode_position(bytecode, offset));
    const char *name = string_to_utf8(cx, as_string(bytecode->name), NULL);
    fprintf(stderr, "deopt %s at %u (line %u)", *name ? name : "(anonymous)", offset, at.line);
    if (frame->routine != code->routine)
        fprintf(stderr, ", inlined in %s",
                string_to_utf8(cx, as_string(code->routine->bytecode->name), NULL));
    fprintf(stderr, ": %s\n",
            exit->kind == EXIT_KIND_FORCED ? "forced" : exit_reason_text[exit->reason]);
}

static void report_exit(Code *code, const Exit *exit, const Frame *innermost) {
    Runtime *runtime = code->backend->runtime;
    if (runtime->options.trace_deopt)
        trace_exit(code, exit, innermost);
    if (exit->kind == EXIT_KIND_FORCED)
        runtime->stress_deopt_countdown = runtime->options.stress_deopt;
    else
        code->backend->exits[exit->reason]++;
    if (exit->kind == EXIT_KIND_GUARD) {
        ExitSite site = {tables_routine(code->tables, exit->site_routine), exit->site_offset,
                         exit->reason};
        code->backend->client.guard_failed(code->routine->context, code, &site);
    }
}

// Runs the frames, innermost first. If `is_completing`, the first is in a call that gave `*result`.
static void run_frames(Runtime *runtime, Frame **frames, uint32_t count, bool is_completing,
                       Value *result) {
    for (uint32_t i = count; i-- > 0;) {
        frames[i]->activation.previous = runtime->activation;
        runtime->activation = &frames[i]->activation;
    }
    for (uint32_t i = 0; i < count; i++) {
        if ((i == 0 && !is_completing) || interp_complete(frames[i], *result))
            *result = interp_resume(frames[i]);
        runtime->activation = frames[i]->activation.previous;
    }
}

static Value finish_function(CompiledFrame compiled, Frame **frames, uint32_t count,
                             bool is_completing, Value result) {
    const uint64_t *frame_pointer = compiled_frame_pointer(compiled);
    if (compiled.code->keeps_arguments) {
        frames[count - 1]->argc = frame_pointer[FRAME_INCOMING];
        frames[count - 1]->argv = frame_pointer + FRAME_ARGUMENTS;
    }
    run_frames(compiled.code->backend->runtime, frames, count, is_completing, &result);
    return result;
}

static Value finish_loop(CompiledFrame compiled, Frame **frames, uint32_t count, bool is_completing,
                         Value result) {
    Frame *entered = (Frame *)compiled_frame_pointer(compiled)[FRAME_INCOMING];
    memcpy(entered->registers, frames[count - 1]->registers,
           entered->routine->bytecode->register_count * sizeof(Value));
    entered->pc = frames[count - 1]->pc;
    run_frames(compiled.code->backend->runtime, frames, count - 1, is_completing, &result);
    if ((is_completing || count > 1) && !interp_complete(entered, result))
        return VALUE_EXCEPTION;
    return VALUE_RESUME;
}

static const Exit *exit_taken(CompiledFrame compiled) {
    const Tables *tables = compiled.code->tables;
    uint32_t offset = compiled_frame_return_offset(compiled);
    if (offset > compiled.code->lazy_exit)
        return &tables->exits[compiled_frame_pointer(compiled)[FRAME_PENDING_EXIT]];
    return tables_find_exit(tables, offset);
}

// Only small functions that check nothing, and exit one inside another, can come to the end of
// this.
static bool has_room(const Runtime *runtime, const void *top, size_t size) {
    return (uintptr_t)top - size + EXIT_SPARE_STACK >= runtime->real_stack_limit;
}

static bool count_frame(void *count, Routine *routine, uint32_t offset) {
    ++*(uint32_t *)count;
    return true;
}

Value deoptimize(Runtime *runtime, const uint64_t *registers) {
    CompiledFrame compiled = compiled_frame_innermost(runtime->backend, runtime->activation);
    Code *code = compiled.code;
    const Exit *exit = exit_taken(compiled);
    Reader reader = {code->routine->context, code->tables, registers,
                     compiled_frame_pointer(compiled), code->tables->stream + exit->held};
    uint32_t count = 0;
    exit_visit_frames(code->tables, exit, count_frame, &count);
    Frame **frames = alloca(count * sizeof *frames);
    const void *top = frames;
    for (uint32_t i = 0, place = exit->frame; i < count; i++) {
        DescribedFrame described = tables_frame(code->tables, place);
        size_t size = frame_size(described.routine->bytecode);
        if (!has_room(runtime, top, size))
            return throw_range_error(reader.cx, "Maximum call stack size exceeded");
        top = frames[i] = alloca(size);
        start_frame(frames[i], described.routine, described.offset);
        place = described.caller;
    }
    read_registers(&reader, exit, frames);
    report_exit(code, exit, frames[0]);

    RegisterBank bank = exit->result == REP_FLOAT64 ? BANK_FLOAT : BANK_GENERAL;
    Value result = box((RawValue){registers[target_convention.results[bank]], exit->result});
    bool is_completing = exit->kind == EXIT_KIND_CALL;
    return code->osr_offset == NOT_OSR
               ? finish_function(compiled, frames, count, is_completing, result)
               : finish_loop(compiled, frames, count, is_completing, result);
}
