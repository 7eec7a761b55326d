// tables.h: what compiled code must remember in order to be left.
//
// Few exits are ever taken, so the tables favour size. Each frame of a state is described once, as
// a stream of numbers, and the frames inlined in it refer to that. A variable has one home for the
// whole function, so an exit adds only which variables are in registers, and a call adds nothing.
//
//     held       variable, register; and so on, until a 0
//     frame      its caller's place, routine, offset, count, and each register's number and value
//     value      VARIABLE, representation, variable
//              | CONSTANT, representation, index
//              | OBJECT, id, size, header's index, count, fields
//              | ALIAS, id
//              | OPERATION, representation, operator, value, value
//     field      offset, type, addend, value
#pragma once

#include "asm/code_buffer.h"
#include "jit/graph/graph.h"

typedef enum {
    STATE_VARIABLE,
    STATE_CONSTANT,
    STATE_OBJECT,
    STATE_ALIAS,
    STATE_OPERATION
} StateTag;
typedef enum { HOME_NONE, HOME_SLOT, HOME_INTERPRETER } HomeKind;

// A number and its tag or kind are written as number * this + tag.
enum { STATE_TAG_COUNT = STATE_OPERATION + 1, HOME_KIND_COUNT = HOME_INTERPRETER + 1 };

// The stream starts with a 0.
enum { NO_FRAME = 0, NONE_HELD = 0 };

typedef enum { EXIT_KIND_GUARD, EXIT_KIND_FORCED, EXIT_KIND_CALL } ExitKind;

typedef struct {
    uint32_t return_offset; // in the code, just after its call; a Label until the end
    uint32_t frame, held;   // in the stream; the frame is the innermost
    uint32_t site_routine;  // among the constants
    uint32_t site_offset;
    uint8_t kind, reason;
    uint8_t result; // the Representation of a call's
} Exit;

// One block of memory, with the arrays after it.
typedef struct {
    size_t size;
    uint32_t exit_count, cell_count;
    const void **cells; // that the code keeps alive
    uint64_t *constants;
    Exit *exits;     // in the order of the code
    uint32_t *homes; // by variable
    uint8_t *stream;
} Tables;

// An exit may build its frames so far past the stack's limit.
enum { EXIT_SPARE_STACK = 16 << 10 };

// The stack that code must find free below its own frame before it begins. An exit that found too
// little could not run the function's handlers.
static inline uint32_t exit_room_needed(const Graph *g) {
    return g->exit_stack > EXIT_SPARE_STACK / 2 ? g->exit_stack : 0;
}

// Gives the variable that stands for a node's value.
typedef uint32_t (*VariableNamer)(void *data, Ref node);

typedef struct {
    const Graph *graph;
    VariableNamer name_variable;
    void *namer_data;
    VECTOR(uint8_t) stream;
    VECTOR(uint64_t) constants;
    uint32_t *constant_table; // a cache, by hash: an index in `constants` plus one
    VECTOR(Exit) exits;
    VECTOR(uint32_t) homes;
    VECTOR(uint32_t) objects;             // the ids that the present frame has described
    uint32_t last_held, last_held_length; // of the latest list that was not empty
} TableBuilder;

void tables_begin(TableBuilder *builder, const Graph *g, VariableNamer namer, void *data);

// Never 0.
uint32_t tables_add_variable(TableBuilder *builder);
void tables_set_home(TableBuilder *builder, uint32_t variable, HomeKind kind, uint32_t index);

// Returns the place of a FrameState's description, given that of its caller's or NO_FRAME.
uint32_t tables_describe_frame(TableBuilder *builder, Ref state, uint32_t caller);

// Exits are added in the order of the code. `node` is the guard or the call.
void tables_begin_exit(TableBuilder *builder, ExitKind kind, Label after_call, uint32_t frame,
                       Ref node);
void tables_add_held(TableBuilder *builder, uint32_t variable, int reg);
void tables_end_exit(TableBuilder *builder);

Tables *tables_finish(const TableBuilder *builder, const CodeBuffer *buffer, Memory *memory);

// NULL if no exit returns there.
const Exit *tables_find_exit(const Tables *tables, uint32_t return_offset);

static inline uint32_t tables_read(const uint8_t **cursor) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline Routine *tables_routine(const Tables *tables, uint32_t index) {
    return (Routine *)(uintptr_t)tables->constants[index];
}

typedef struct {
    uint32_t caller; // its place, or NO_FRAME
    Routine *routine;
    uint32_t offset;
    const uint8_t *registers; // the rest of its description
} DescribedFrame;

static inline DescribedFrame tables_frame(const Tables *tables, uint32_t place) {
    DescribedFrame frame = {.registers = tables->stream + place};
    frame.caller = tables_read(&frame.registers);
    frame.routine = tables_routine(tables, tables_read(&frame.registers));
    frame.offset = tables_read(&frame.registers);
    return frame;
}
