// assembler.h: the small machine that matchers are generated for. Each target's folder fills it in.
//
// It has a few 32-bit registers, and knows where the subject, the program's registers (here called
// slots), the backtrack stack and the tables are. A position is an index into the subject. No
// operation changes a register that it does not name.
#pragma once

#include "asm/code_buffer.h"
#include "regexp/matcher_internal.h"

typedef enum {
    M_AT,     // the position
    M_LENGTH, // of the subject
    M_UNIT,   // the unit being tested
    M_SCRATCH,
    M_FLOOR, // how far a repeat may give back
    M_LIMIT, // how far a repeat or a search may go
} MasmRegister;

// Comparisons are unsigned. Flipping the low bit negates.
typedef enum {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_ABOVE,
    IF_NOT_ABOVE
} MasmCondition;

// A larger matcher would not repay its making.
enum { MASM_MAX_CODE_SIZE = 1 << 20 };

typedef struct Masm Masm;

uint32_t masm_detect_features(void);

// Starts a RegExpEntry, with `start` in M_AT and an empty stack. Returns NULL if the processor
// lacks what the code needs.
Masm *masm_begin(Arena *arena, const Matcher *matcher, bool is_wide);
CodeBuffer *masm_buffer(Masm *m);
// Ends the instructions. What the buffer is given after this are the tables.
void masm_end(Masm *m);
void masm_return(Masm *m, MasmRegister outcome);

void masm_set(Masm *m, MasmRegister to, uint32_t value);
void masm_add(Masm *m, MasmRegister to, MasmRegister from, int32_t value);
void masm_or(Masm *m, MasmRegister to, MasmRegister from, uint32_t bit);

// Loads `count` units that lie `offset` past a position, and take 1, 2 or 4 bytes.
void masm_load_units(Masm *m, MasmRegister to, MasmRegister position, int32_t offset, int count);
void masm_load_slot(Masm *m, MasmRegister to, uint32_t slot);
void masm_store_slot(Masm *m, uint32_t slot, MasmRegister from);
void masm_unset_pair(Masm *m, uint32_t slot); // this and the next become -1

void masm_jump(Masm *m, Label label);
void masm_branch(Masm *m, MasmRegister a, MasmCondition condition, MasmRegister b, Label label);
void masm_branch_on_value(Masm *m, MasmRegister a, MasmCondition condition, uint32_t value,
                          Label label);
// Branches if a bit of the byte at `offset` + M_UNIT in the tables equals `sense`.
void masm_branch_on_table(Masm *m, uint32_t offset, int bit, bool sense, Label label);

// A push does not check for room. To backtrack is to pop a value to M_AT and jump to its label.
void masm_push(Masm *m, Label label, MasmRegister value);
void masm_pop(Masm *m, MasmRegister value);
void masm_backtrack(Masm *m);
void masm_get_height(Masm *m, MasmRegister to); // which stays valid if the stack is moved
void masm_set_height(Masm *m, MasmRegister from);
void masm_branch_if_no_room(Masm *m, uint32_t entries, Label label);
void masm_branch_if_grown(Masm *m, Label label);

// Branches if the stack pointer is below the host's limit.
void masm_branch_if_interrupted(Masm *m, Label label);

// A helper finds the machine's state in `matcher->saved`, and may change it. Its result goes to
// M_SCRATCH.
typedef uint32_t (*MasmHelper)(Matcher *matcher, uintptr_t operand);
void masm_call(Masm *m, MasmHelper helper, uintptr_t operand);

// A test that a vector of bytes can be put to. A unit past Latin-1 is tested as the byte 255.
typedef struct {
    int32_t offset; // from the position; at least -1
    bool uses_tables;
    uint8_t ignored, byte;     // it passes if (unit | ignored) == byte,
    uint8_t low[16], high[16]; // or with tables, if low[unit & 15] & high[unit >> 4]
} Probe;

enum { MASM_MAX_PROBES = 4 };

// Advances M_AT to the first position below `limit` at which every probe passes. If there is none,
// it jumps to `none` with anything in M_AT. M_AT starts below `limit`. Changes M_UNIT.
void masm_scan(Masm *m, const Probe *probes, int count, MasmRegister limit, Label none);
