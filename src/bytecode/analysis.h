// analysis.h: liveness and loops, for the optimizing compiler and for what a Suspend saves.
#pragma once

#include "base/bitset.h"
#include "bytecode/bytecode.h"

typedef struct BytecodeLoop {
    uint32_t header, end; // `end` is the offset of its Loop instruction
    struct BytecodeLoop *parent;
    uint32_t depth;  // 1 for an outermost loop
    BitSet assigned; // the registers written in it; all of them if it holds a Resume
} BytecodeLoop;

typedef struct BytecodeAnalysis BytecodeAnalysis;

BytecodeAnalysis *bytecode_analyze(Arena *arena, const Bytecode *bytecode);

// The registers live before the instruction at `offset`, and after it. For one that can throw,
// both include those that its handler needs. Suspend reads the registers that it saves, and Resume
// writes every register but REGISTER_CALLEE, _NEW_TARGET and _SCOPE. The sets are not to be
// changed.
BitSet analysis_live_before(BytecodeAnalysis *analysis, uint32_t offset);
BitSet analysis_live_after(BytecodeAnalysis *analysis, uint32_t offset);

// The innermost loop that holds `offset`, or NULL, in constant time.
const BytecodeLoop *analysis_loop_at(const BytecodeAnalysis *analysis, uint32_t offset);

// Sets `saved` to the registers that the Suspend at `offset` must keep for its Resume.
void analysis_saved_registers(const BytecodeAnalysis *analysis, uint32_t offset, BitSet saved);

const DecodedInstruction *analysis_instruction(const BytecodeAnalysis *analysis, uint32_t offset);
