// assembler.c: the matchers' machine, on x86-64 with SSE4.1.
#include "regexp/native/assembler.h"

#include "asm/x64_encoder.h"

// The first three stay where the System V convention passes them, as does M_LENGTH.
enum { MATCHER = RDI, UNITS = RSI, SLOTS = R8, TEMPORARY = RCX, TOP = R10, TABLES = R11 };

static const uint8_t registers[] = {
    [M_AT] = R9,       [M_LENGTH] = RDX, [M_UNIT] = RAX,
    [M_SCRATCH] = RBX, [M_FLOOR] = R12,  [M_LIMIT] = R13,
};

static const uint8_t conditions[] = {
    [IF_EQUAL] = X64_EQUAL, [IF_NOT_EQUAL] = X64_NOT_EQUAL,
    [IF_BELOW] = X64_BELOW, [IF_NOT_BELOW] = X64_ABOVE_EQUAL,
    [IF_ABOVE] = X64_ABOVE, [IF_NOT_ABOVE] = X64_BELOW_EQUAL,
};

static const uint8_t callee_saved[] = {RBX, R12, R13};

struct Masm {
    X64Assembler a;
    int unit_shift;
    Label tables, call_stub;
};

#define FIELD(name) x64_memory(MATCHER, offsetof(Matcher, name))

static X64Operand operand(MasmRegister reg) { return x64_register(registers[reg]); }

static X64Operand slot_operand(uint32_t slot) {
    return x64_memory(SLOTS, (int32_t)(slot * sizeof(int32_t)));
}

// ---- The function ----

uint32_t masm_detect_features(void) { return x64_detect_features(); }

CodeBuffer *masm_buffer(Masm *m) { return &m->a.buffer; }

Masm *masm_begin(Arena *arena, const Matcher *matcher, bool is_wide) {
    if (!(matcher->features & X64_SSE41))
        return NULL;
    Masm *m = ARENA_NEW(arena, Masm);
    X64Assembler *a = &m->a;
    x64_init(a, arena, matcher->features, 0, 0);
    m->unit_shift = is_wide;
    m->tables = code_buffer_label(&a->buffer);
    for (size_t i = 0; i < COUNT_OF(callee_saved); i++)
        x64_push(a, x64_register(callee_saved[i]));
    // The convention leaves the upper halves of 32-bit arguments undefined.
    x64_integer(a, X64_MOV, 4, registers[M_AT], x64_register(RCX));
    x64_integer(a, X64_MOV, 4, registers[M_LENGTH], operand(M_LENGTH));
    x64_integer(a, X64_LEA, 8, TOP, FIELD(first_entries));
    x64_integer(a, X64_LEA, 8, TABLES, x64_at_label(m->tables));
    return m;
}

void masm_return(Masm *m, MasmRegister outcome) {
    x64_integer(&m->a, X64_MOV, 4, RAX, operand(outcome));
    for (size_t i = COUNT_OF(callee_saved); i-- > 0;)
        x64_pop(&m->a, x64_register(callee_saved[i]));
    x64_return(&m->a);
}

// Calls the helper in TEMPORARY, with the operand in M_SCRATCH.
static void emit_call_stub(Masm *m) {
    X64Assembler *a = &m->a;
    const struct {
        int reg, size;
        X64Operand field;
    } saved[] = {
        {UNITS, 8, FIELD(saved.units)},
        {SLOTS, 8, FIELD(saved.registers)},
        {TOP, 8, FIELD(saved.top)},
        {registers[M_LENGTH], 4, FIELD(saved.length)},
        {registers[M_AT], 4, FIELD(saved.at)},
        {registers[M_UNIT], 4, FIELD(saved.unit)},
    };
    code_buffer_bind(&a->buffer, m->call_stub);
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        x64_store(a, saved[i].size, saved[i].field, saved[i].reg);
    x64_push(a, x64_register(MATCHER)); // which also aligns the stack
    x64_integer(a, X64_MOV, 8, RSI, operand(M_SCRATCH));
    x64_call_indirect(a, x64_register(TEMPORARY));
    x64_integer(a, X64_MOV, 4, registers[M_SCRATCH], x64_register(RAX));
    x64_pop(a, x64_register(MATCHER));
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        x64_integer(a, X64_MOV, saved[i].size, saved[i].reg, saved[i].field);
    x64_integer(a, X64_LEA, 8, TABLES, x64_at_label(m->tables));
    x64_return(a);
}

void masm_call(Masm *m, MasmHelper helper, uintptr_t helper_operand) {
    if (!m->call_stub)
        m->call_stub = code_buffer_label(&m->a.buffer);
    x64_move_immediate(&m->a, registers[M_SCRATCH], helper_operand);
    x64_move_immediate(&m->a, TEMPORARY, (uintptr_t)helper);
    x64_call(&m->a, m->call_stub);
}

void masm_end(Masm *m) {
    if (m->call_stub)
        emit_call_stub(m);
    code_buffer_bind(&m->a.buffer, m->tables);
}

// ---- Registers and memory ----

void masm_set(Masm *m, MasmRegister to, uint32_t value) {
    x64_move_immediate(&m->a, registers[to], value);
}

void masm_add(Masm *m, MasmRegister to, MasmRegister from, int32_t value) {
    if (value && to == from)
        x64_arithmetic_immediate(&m->a, X64_ADD, 4, operand(to), value);
    else if (value)
        x64_integer(&m->a, X64_LEA, 4, registers[to], x64_memory(registers[from], value));
    else if (to != from)
        x64_integer(&m->a, X64_MOV, 4, registers[to], operand(from));
}

void masm_or(Masm *m, MasmRegister to, MasmRegister from, uint32_t bit) {
    masm_add(m, to, from, 0);
    x64_arithmetic_immediate(&m->a, X64_OR, 4, operand(to), (int32_t)bit);
}

static X64Operand units_at(const Masm *m, int position, int32_t offset) {
    return x64_indexed(UNITS, position, m->unit_shift, offset * (1 << m->unit_shift));
}

void masm_load_units(Masm *m, MasmRegister to, MasmRegister position, int32_t offset, int count) {
    static const uint8_t loads[] = {[1] = X64_MOVZX8, [2] = X64_MOVZX16, [4] = X64_MOV};
    x64_integer(&m->a, loads[count << m->unit_shift], 4, registers[to],
                units_at(m, registers[position], offset));
}

void masm_load_slot(Masm *m, MasmRegister to, uint32_t slot) {
    x64_integer(&m->a, X64_MOV, 4, registers[to], slot_operand(slot));
}

void masm_store_slot(Masm *m, uint32_t slot, MasmRegister from) {
    x64_store(&m->a, 4, slot_operand(slot), registers[from]);
}

void masm_unset_pair(Masm *m, uint32_t slot) {
    x64_store_immediate(&m->a, 8, slot_operand(slot), -1);
}

// ---- Branches ----

void masm_jump(Masm *m, Label label) { x64_jump(&m->a, label); }

void masm_branch(Masm *m, MasmRegister a, MasmCondition condition, MasmRegister b, Label label) {
    x64_arithmetic(&m->a, X64_CMP, 4, registers[a], operand(b));
    x64_jump_if(&m->a, conditions[condition], label);
}

void masm_branch_on_value(Masm *m, MasmRegister a, MasmCondition condition, uint32_t value,
                          Label label) {
    x64_arithmetic_immediate(&m->a, X64_CMP, 4, operand(a), (int32_t)value);
    x64_jump_if(&m->a, conditions[condition], label);
}

void masm_branch_on_table(Masm *m, uint32_t offset, int bit, bool sense, Label label) {
    x64_test_immediate(&m->a, 1, x64_indexed(TABLES, registers[M_UNIT], 0, (int32_t)offset),
                       1 << bit);
    x64_jump_if(&m->a, sense ? X64_NOT_EQUAL : X64_EQUAL, label);
}

void masm_branch_if_interrupted(Masm *m, Label label) {
    x64_integer(&m->a, X64_MOV, 8, TEMPORARY, FIELD(host.stack_limit));
    x64_arithmetic(&m->a, X64_CMP, 8, RSP, x64_memory(TEMPORARY, 0));
    x64_jump_if(&m->a, X64_BELOW, label);
}

// ---- The backtrack stack, on which a label is its distance from the tables ----

void masm_push(Masm *m, Label label, MasmRegister value) {
    X64Assembler *a = &m->a;
    x64_integer(a, X64_LEA, 4, TEMPORARY, x64_at_label(label));
    x64_arithmetic(a, X64_SUB, 4, TEMPORARY, x64_register(TABLES));
    x64_store(a, 4, x64_memory(TOP, offsetof(Backtrack, tag)), TEMPORARY);
    x64_store(a, 4, x64_memory(TOP, offsetof(Backtrack, value)), registers[value]);
    x64_arithmetic_immediate(a, X64_ADD, 8, x64_register(TOP), sizeof(Backtrack));
}

void masm_pop(Masm *m, MasmRegister value) {
    x64_arithmetic_immediate(&m->a, X64_SUB, 8, x64_register(TOP), sizeof(Backtrack));
    x64_integer(&m->a, X64_MOV, 4, registers[value], x64_memory(TOP, offsetof(Backtrack, value)));
}

void masm_backtrack(Masm *m) {
    masm_pop(m, M_AT);
    x64_integer(&m->a, X64_MOVSX32, 8, TEMPORARY, x64_memory(TOP, offsetof(Backtrack, tag)));
    x64_arithmetic(&m->a, X64_ADD, 8, TEMPORARY, x64_register(TABLES));
    x64_jump_indirect(&m->a, x64_register(TEMPORARY));
}

void masm_get_height(Masm *m, MasmRegister to) {
    x64_integer(&m->a, X64_MOV, 4, registers[to], x64_register(TOP));
    x64_arithmetic(&m->a, X64_SUB, 4, registers[to], FIELD(stack));
}

void masm_set_height(Masm *m, MasmRegister from) {
    x64_integer(&m->a, X64_MOV, 8, TOP, FIELD(stack));
    x64_arithmetic(&m->a, X64_ADD, 8, TOP, operand(from));
}

void masm_branch_if_no_room(Masm *m, uint32_t entries, Label label) {
    x64_integer(&m->a, X64_LEA, 8, TEMPORARY,
                x64_memory(TOP, (int32_t)(entries * sizeof(Backtrack))));
    x64_arithmetic(&m->a, X64_CMP, 8, TEMPORARY, FIELD(stack_end));
    x64_jump_if(&m->a, X64_ABOVE, label);
}

void masm_branch_if_grown(Masm *m, Label label) {
    x64_integer(&m->a, X64_LEA, 8, TEMPORARY, FIELD(first_entries));
    x64_arithmetic(&m->a, X64_CMP, 8, TEMPORARY, FIELD(stack));
    x64_jump_if(&m->a, X64_NOT_EQUAL, label);
}

// ---- Scanning ----

enum { VECTOR_SIZE = 16 };

// Vector registers, after the one that each probe has.
enum { NIBBLES = MASM_MAX_PROBES, HIGH_NIBBLES, LOOKED_UP };

static X64Operand vector_of(Masm *m, const void *bytes) {
    return x64_at_label(code_buffer_constant(&m->a.buffer, bytes, VECTOR_SIZE));
}

static X64Operand vector_of_pairs(Masm *m, uint16_t pair) {
    return vector_of(m, (uint16_t[]){pair, pair, pair, pair, pair, pair, pair, pair});
}

static void apply(Masm *m, X64SseOp op, int to, X64Operand second) {
    x64_sse_binary(&m->a, op, false, to, to, second);
}

// Leaves in `to` a byte for each position: not zero if it passes, and 255 if by comparing.
static void emit_probe(Masm *m, const Probe *probe, int to) {
    X64Assembler *a = &m->a;
    int bytes = probe->uses_tables ? NIBBLES : to;
    x64_sse(a, X64_MOVDQU, false, bytes, units_at(m, registers[M_AT], probe->offset));
    if (m->unit_shift) {
        apply(m, X64_PMINUW, bytes, vector_of_pairs(m, 0xFF));
        apply(m, X64_PACKUSWB, bytes, x64_register(bytes));
    }
    if (!probe->uses_tables) {
        if (probe->ignored)
            apply(m, X64_POR, to, vector_of_pairs(m, probe->ignored * 0x101));
        apply(m, X64_PCMPEQB, to, vector_of_pairs(m, probe->byte * 0x101));
        return;
    }
    x64_sse(a, X64_MOVAPS, false, HIGH_NIBBLES, x64_register(NIBBLES));
    apply(m, X64_PSRLW, HIGH_NIBBLES, x64_wide_constant(a, 4));
    apply(m, X64_PAND, HIGH_NIBBLES, vector_of_pairs(m, 0x0F0F));
    apply(m, X64_PAND, NIBBLES, vector_of_pairs(m, 0x0F0F));
    x64_sse(a, X64_MOVAPS, false, to, vector_of(m, probe->low));
    apply(m, X64_PSHUFB, to, x64_register(NIBBLES));
    x64_sse(a, X64_MOVAPS, false, LOOKED_UP, vector_of(m, probe->high));
    apply(m, X64_PSHUFB, LOOKED_UP, x64_register(HIGH_NIBBLES));
    apply(m, X64_PAND, to, x64_register(LOOKED_UP));
}

// Leaves in M_UNIT a bit for each position that passes them all, and sets the flags by it.
static void emit_probes(Masm *m, const Probe *probes, int count) {
    bool uses_tables = false;
    for (int i = 0; i < count; i++) {
        uses_tables |= probes[i].uses_tables;
        emit_probe(m, &probes[i], i);
        if (i > 0)
            apply(m, X64_PMINUB, 0, x64_register(i));
    }
    if (uses_tables)
        apply(m, X64_PCMPEQB, 0, vector_of_pairs(m, 0));
    x64_sse(&m->a, X64_PMOVMSKB, false, registers[M_UNIT], x64_register(0));
    if (uses_tables)
        x64_unary(&m->a, X64_NOT, 4, operand(M_UNIT));
    x64_arithmetic_immediate(&m->a, X64_AND, 4, operand(M_UNIT), m->unit_shift ? 0xFF : 0xFFFF);
}

void masm_scan(Masm *m, const Probe *probes, int count, MasmRegister limit, Label none) {
    X64Assembler *a = &m->a;
    Label again = code_buffer_label(&a->buffer), found = code_buffer_label(&a->buffer);
    code_buffer_bind(&a->buffer, again);
    emit_probes(m, probes, count);
    x64_jump_if(a, X64_NOT_EQUAL, found);
    masm_add(m, M_AT, M_AT, VECTOR_SIZE >> m->unit_shift);
    masm_branch(m, M_AT, IF_BELOW, limit, again);
    masm_jump(m, none);

    code_buffer_bind(&a->buffer, found);
    x64_integer(a, X64_TZCNT, 4, registers[M_UNIT], operand(M_UNIT));
    x64_arithmetic(a, X64_ADD, 4, registers[M_AT], operand(M_UNIT));
    masm_branch(m, M_AT, IF_NOT_BELOW, limit, none);
}
