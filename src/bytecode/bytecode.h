// bytecode.h: a function as compiled from source, for any context to run.
#pragma once

#include "bytecode/opcodes.h"
#include "bytecode/runtime_calls.h"
#include "object/storage.h"
#include "object/string.h"

// A KIND_RECORD.
typedef struct Source {
    Cell cell;
    Bytes *text;       // WTF-8, NUL-terminated; its `cell.count` is the size
    Value name;        // a string
    Bytes *milestones; // Locations at even distances, made on first use
    Value referrer;    // what an `import()` here is relative to: a string, or undefined
} Source;

Source *source_new(Context *cx, const char *text, size_t size, Value name);

// Both count from 1, the column in UTF-16 units.
typedef struct {
    uint32_t line, column;
} Location;
Location source_locate(Context *cx, Source *source, uint32_t position);

typedef enum {
    FUNCTION_STRICT = 1,
    FUNCTION_ARROW = 2,
    FUNCTION_GENERATOR = 4,
    FUNCTION_ASYNC = 8,
    FUNCTION_CONSTRUCTOR = 16,       // has [[Construct]]
    FUNCTION_CLASS_CONSTRUCTOR = 32, // make_class gives it `prototype`; its code refuses a call
    FUNCTION_TOP_LEVEL = 64,         // a script, a module or eval code
    FUNCTION_SIMPLE_PARAMETERS = 128,
    FUNCTION_BUILTIN = 256, // hides its source and frames; has feedback for each call site
} FunctionFlags;

// A table of these is in order, and no two ranges overlap.
typedef struct {
    uint32_t start, end, target;
} Handler;

// The registers that Suspend saves, in order: `registers[first]` and on.
typedef struct {
    uint32_t first, count;
    uint32_t offset; // of its Suspend
} SuspendPoint;

// A KIND_BYTES. Point 0 is unused.
typedef struct {
    Cell cell;
    const uint16_t *registers; // they follow the points
    uint32_t register_count, most_saved;
    SuspendPoint points[];
} SuspensionPlan;

// A KIND_BYTES, which holds these arrays and the code. Most functions are never compiled, so what
// is seldom read stands here and not in their Bytecode.
typedef struct {
    Cell cell;
    const uint8_t *positions; // compressed; see bytecode_position
    const struct PositionMark *position_marks;
    uint32_t positions_size, position_mark_count;
    uint8_t data[];
} BytecodeStorage;

typedef struct Bytecode {
    Cell cell;

    // Known from the first parse.
    Source *source;
    Value name;             // an atom, which is empty for an anonymous function
    uint32_t start, end;    // of its text
    uint16_t flags;         // FunctionFlags
    uint16_t length;        // the `length` property
    uint32_t handler_count; // zero until `compile_function`
    Cell *summary;          // what the parser needs to compile it later

    // The rest is zero until `compile_function`. The arrays that are not cells lie in `storage`.
    BytecodeStorage *storage;
    const CodeUnit *code;
    uint32_t code_length;
    uint32_t parameter_count, register_count; // the latter counts all of a frame's
    uint32_t expected_properties;             // how many `this.x =` and fields it has
    Values *constants;
    Values *children;      // Bytecodes
    Values *property_keys; // for each PropertyCache its Key, or the hole if the key is an operand
    Values *global_names;  // for each GlobalCache
    uint32_t call_site_count, literal_site_count;
    const Handler *handlers;
    const int32_t *jump_tables;  // in units from the Switch
    SuspensionPlan *suspensions; // made by `bytecode_plan_suspensions`, if it can suspend
} Bytecode;

// The source position of the instruction at `offset`.
uint32_t bytecode_position(const Bytecode *bytecode, uint32_t offset);
// How the source spells what the instruction at `offset` calls or constructs, for a message.
const char *bytecode_describe_callee(Context *cx, const Bytecode *bytecode, uint32_t offset);
const char *bytecode_describe_constructor(Context *cx, const Bytecode *bytecode, uint32_t offset);
const Handler *bytecode_find_handler(const Bytecode *bytecode, uint32_t offset);
void bytecode_plan_suspensions(Context *cx, Bytecode *bytecode);
// Its name in traces and in the lists of Options: its own, "anonymous" or "top-level".
const char *bytecode_label(Context *cx, const Bytecode *bytecode);
bool bytecode_is_shown(Context *cx, const Bytecode *bytecode); // by `Options.show_only`
void bytecode_print(Context *cx, const Bytecode *bytecode, FILE *out);
