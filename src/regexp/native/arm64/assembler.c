// assembler.c: the matchers' machine, on arm64.
#include "regexp/native/assembler.h"

#include "asm/arm64_encoder.h"

// The first three stay where the procedure call standard passes them, as do M_LENGTH and M_AT. A
// callee may change all of these, and those of `registers`.
enum { MATCHER = 0, UNITS = 1, SLOTS = 4, TOP = 5, TABLES = 6, TEMPORARY = 11, SPARE = 12 };

static const uint8_t registers[] = {
    [M_AT] = 3, [M_LENGTH] = 2, [M_UNIT] = 7, [M_SCRATCH] = 8, [M_FLOOR] = 9, [M_LIMIT] = 10,
};

static const uint8_t conditions[] = {
    [IF_EQUAL] = ARM64_EQ,     [IF_NOT_EQUAL] = ARM64_NE, [IF_BELOW] = ARM64_LO,
    [IF_NOT_BELOW] = ARM64_HS, [IF_ABOVE] = ARM64_HI,     [IF_NOT_ABOVE] = ARM64_LS,
};

struct Masm {
    Arm64Assembler a;
    int unit_shift;
    Label tables, call_stub;
};

#define FIELD(name) arm64_memory(MATCHER, offsetof(Matcher, name))

static Arm64Operand operand(MasmRegister reg) { return arm64_register(registers[reg]); }

static Arm64Address slot_address(uint32_t slot) {
    return arm64_memory(SLOTS, (int32_t)(slot * sizeof(int32_t)));
}

// ---- The function ----

uint32_t masm_detect_features(void) { return arm64_detect_features(); }

CodeBuffer *masm_buffer(Masm *m) { return &m->a.buffer; }

Masm *masm_begin(Arena *arena, const Matcher *matcher, bool is_wide) {
    Masm *m = ARENA_NEW(arena, Masm);
    Arm64Assembler *a = &m->a;
    arm64_init(a, arena, matcher->features);
    m->unit_shift = is_wide;
    m->tables = code_buffer_label(&a->buffer);
    arm64_access_pair(a, ARM64_STR_X, ARM64_FP, ARM64_LR, arm64_pre_index(ARM64_SP, -16));
    arm64_move(a, 8, ARM64_FP, ARM64_SP);
    // The standard leaves the upper halves of 32-bit arguments undefined.
    arm64_move(a, 4, registers[M_AT], registers[M_AT]);
    arm64_move(a, 4, registers[M_LENGTH], registers[M_LENGTH]);
    arm64_add_immediate(a, 8, TOP, MATCHER, offsetof(Matcher, first_entries));
    arm64_address_of(a, TABLES, m->tables);
    return m;
}

void masm_return(Masm *m, MasmRegister outcome) {
    arm64_move(&m->a, 4, 0, registers[outcome]);
    arm64_access_pair(&m->a, ARM64_LDR_X, ARM64_FP, ARM64_LR, arm64_post_index(ARM64_SP, 16));
    arm64_return(&m->a);
}

// Calls the helper in TEMPORARY, with the operand in M_SCRATCH.
static void emit_call_stub(Masm *m) {
    Arm64Assembler *a = &m->a;
    const struct {
        int reg, size;
        Arm64Address field;
    } saved[] = {
        {UNITS, 8, FIELD(saved.units)},
        {SLOTS, 8, FIELD(saved.registers)},
        {TOP, 8, FIELD(saved.top)},
        {registers[M_LENGTH], 4, FIELD(saved.length)},
        {registers[M_AT], 4, FIELD(saved.at)},
        {registers[M_UNIT], 4, FIELD(saved.unit)},
    };
    int floor = registers[M_FLOOR], limit = registers[M_LIMIT];
    code_buffer_bind(&a->buffer, m->call_stub);
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        arm64_access(a, saved[i].size == 8 ? ARM64_STR_X : ARM64_STR_W, saved[i].reg,
                     saved[i].field);
    arm64_access_pair(a, ARM64_STR_X, MATCHER, ARM64_LR, arm64_pre_index(ARM64_SP, -32));
    arm64_access_pair(a, ARM64_STR_X, floor, limit, arm64_memory(ARM64_SP, 16));
    arm64_move(a, 8, 1, registers[M_SCRATCH]);
    arm64_call_register(a, TEMPORARY);
    arm64_move(a, 4, registers[M_SCRATCH], 0);
    arm64_access_pair(a, ARM64_LDR_X, floor, limit, arm64_memory(ARM64_SP, 16));
    arm64_access_pair(a, ARM64_LDR_X, MATCHER, ARM64_LR, arm64_post_index(ARM64_SP, 32));
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        arm64_access(a, saved[i].size == 8 ? ARM64_LDR_X : ARM64_LDR_W, saved[i].reg,
                     saved[i].field);
    arm64_address_of(a, TABLES, m->tables);
    arm64_return(a);
}

void masm_call(Masm *m, MasmHelper helper, uintptr_t helper_operand) {
    if (!m->call_stub)
        m->call_stub = code_buffer_label(&m->a.buffer);
    arm64_move_immediate(&m->a, registers[M_SCRATCH], helper_operand);
    arm64_move_immediate(&m->a, TEMPORARY, (uintptr_t)helper);
    arm64_call(&m->a, m->call_stub);
}

void masm_end(Masm *m) {
    if (m->call_stub)
        emit_call_stub(m);
    code_buffer_bind(&m->a.buffer, m->tables);
}

// ---- Registers and memory ----

void masm_set(Masm *m, MasmRegister to, uint32_t value) {
    arm64_move_immediate(&m->a, registers[to], value);
}

void masm_add(Masm *m, MasmRegister to, MasmRegister from, int32_t value) {
    if (value || to != from)
        arm64_add_immediate(&m->a, 4, registers[to], registers[from], value);
}

void masm_or(Masm *m, MasmRegister to, MasmRegister from, uint32_t bit) {
    arm64_logical(&m->a, ARM64_ORR, 4, registers[to], registers[from], arm64_immediate(bit));
}

static void load_from_subject(Masm *m, Arm64Access op, int to, int position, int32_t offset) {
    if (offset == 0 && (op == ARM64_LDRH || !m->unit_shift)) {
        arm64_access(&m->a, op, to, arm64_indexed(UNITS, position, ARM64_LSL, m->unit_shift));
        return;
    }
    arm64_arithmetic(&m->a, ARM64_ADD, 8, SPARE, UNITS,
                     arm64_modified(position, ARM64_LSL, m->unit_shift));
    arm64_access(&m->a, op, to, arm64_memory(SPARE, offset * (1 << m->unit_shift)));
}

void masm_load_units(Masm *m, MasmRegister to, MasmRegister position, int32_t offset, int count) {
    static const uint8_t loads[] = {[1] = ARM64_LDRB, [2] = ARM64_LDRH, [4] = ARM64_LDR_W};
    load_from_subject(m, loads[count << m->unit_shift], registers[to], registers[position], offset);
}

void masm_load_slot(Masm *m, MasmRegister to, uint32_t slot) {
    arm64_access(&m->a, ARM64_LDR_W, registers[to], slot_address(slot));
}

void masm_store_slot(Masm *m, uint32_t slot, MasmRegister from) {
    arm64_access(&m->a, ARM64_STR_W, registers[from], slot_address(slot));
}

void masm_unset_pair(Masm *m, uint32_t slot) {
    arm64_move_immediate(&m->a, TEMPORARY, UINT64_MAX);
    arm64_access(&m->a, ARM64_STR_X, TEMPORARY, slot_address(slot));
}

// ---- Branches ----

void masm_jump(Masm *m, Label label) { arm64_jump(&m->a, label); }

void masm_branch(Masm *m, MasmRegister a, MasmCondition condition, MasmRegister b, Label label) {
    arm64_compare(&m->a, 4, registers[a], operand(b));
    arm64_jump_if(&m->a, conditions[condition], label);
}

void masm_branch_on_value(Masm *m, MasmRegister a, MasmCondition condition, uint32_t value,
                          Label label) {
    if (value == 0 && condition <= IF_NOT_EQUAL) {
        arm64_jump_on_register(&m->a, conditions[condition], 4, registers[a], label);
        return;
    }
    arm64_compare(&m->a, 4, registers[a], arm64_immediate((int32_t)value));
    arm64_jump_if(&m->a, conditions[condition], label);
}

void masm_branch_on_table(Masm *m, uint32_t offset, int bit, bool sense, Label label) {
    Arm64Address entry = arm64_indexed(TABLES, registers[M_UNIT], ARM64_LSL, 0);
    entry.offset = (int32_t)offset;
    arm64_access(&m->a, ARM64_LDRB, TEMPORARY, entry);
    arm64_jump_on_bit(&m->a, sense ? ARM64_NE : ARM64_EQ, TEMPORARY, bit, label);
}

void masm_branch_if_interrupted(Masm *m, Label label) {
    arm64_access(&m->a, ARM64_LDR_X, TEMPORARY, FIELD(host.stack_limit));
    arm64_access(&m->a, ARM64_LDR_X, TEMPORARY, arm64_memory(TEMPORARY, 0));
    arm64_compare(&m->a, 8, ARM64_SP, arm64_register(TEMPORARY));
    arm64_jump_if(&m->a, ARM64_LO, label);
}

// ---- The backtrack stack, on which a label is its distance from the tables ----

void masm_push(Masm *m, Label label, MasmRegister value) {
    arm64_address_of(&m->a, TEMPORARY, label);
    arm64_arithmetic(&m->a, ARM64_SUB, 4, TEMPORARY, TEMPORARY, arm64_register(TABLES));
    arm64_access_pair(&m->a, ARM64_STR_W, TEMPORARY, registers[value],
                      arm64_post_index(TOP, sizeof(Backtrack)));
}

void masm_pop(Masm *m, MasmRegister value) {
    arm64_access_pair(&m->a, ARM64_LDR_W, TEMPORARY, registers[value],
                      arm64_pre_index(TOP, -(int32_t)sizeof(Backtrack)));
}

void masm_backtrack(Masm *m) {
    masm_pop(m, M_AT);
    arm64_arithmetic(&m->a, ARM64_ADD, 8, TEMPORARY, TABLES,
                     arm64_modified(TEMPORARY, ARM64_SXTW, 0));
    arm64_jump_register(&m->a, TEMPORARY);
}

void masm_get_height(Masm *m, MasmRegister to) {
    arm64_access(&m->a, ARM64_LDR_X, TEMPORARY, FIELD(stack));
    arm64_arithmetic(&m->a, ARM64_SUB, 4, registers[to], TOP, arm64_register(TEMPORARY));
}

void masm_set_height(Masm *m, MasmRegister from) {
    arm64_access(&m->a, ARM64_LDR_X, TOP, FIELD(stack));
    arm64_arithmetic(&m->a, ARM64_ADD, 8, TOP, TOP, operand(from));
}

static void branch_on_field(Masm *m, Arm64Condition condition, Arm64Address field, Label label) {
    arm64_access(&m->a, ARM64_LDR_X, SPARE, field);
    arm64_compare(&m->a, 8, TEMPORARY, arm64_register(SPARE));
    arm64_jump_if(&m->a, condition, label);
}

void masm_branch_if_no_room(Masm *m, uint32_t entries, Label label) {
    arm64_add_immediate(&m->a, 8, TEMPORARY, TOP, (int64_t)(entries * sizeof(Backtrack)));
    branch_on_field(m, ARM64_HI, FIELD(stack_end), label);
}

void masm_branch_if_grown(Masm *m, Label label) {
    arm64_add_immediate(&m->a, 8, TEMPORARY, MATCHER, offsetof(Matcher, first_entries));
    branch_on_field(m, ARM64_NE, FIELD(stack), label);
}

// ---- Scanning ----

enum { VECTOR_SIZE = 16 };

// Vector registers. Each probe has one from 0 and two from CONSTANTS: a callee must keep v8 to v15.
enum { HIGH_NIBBLES = MASM_MAX_PROBES, NIBBLE_MASK, CONSTANTS = 16 };

static void on_bytes(Masm *m, Arm64VectorOp op, int to, int left, int right) {
    arm64_vector(&m->a, op, 0, to, left, right);
}

static void load_vector(Masm *m, int to, const void *bytes) {
    arm64_load_literal(&m->a, ARM64_LDR_Q, to,
                       code_buffer_constant(&m->a.buffer, bytes, VECTOR_SIZE));
}

static void load_constants(Masm *m, const Probe *probe, int constants) {
    uint8_t bytes[VECTOR_SIZE];
    if (probe->uses_tables) {
        load_vector(m, constants, probe->low);
        load_vector(m, constants + 1, probe->high);
        load_vector(m, NIBBLE_MASK, memset(bytes, 15, sizeof bytes));
        return;
    }
    load_vector(m, constants, memset(bytes, probe->byte, sizeof bytes));
    if (probe->ignored)
        load_vector(m, constants + 1, memset(bytes, probe->ignored, sizeof bytes));
}

// Leaves in `to` a byte for each position: 255 if it passes, or else 0.
static void emit_probe(Masm *m, const Probe *probe, int to) {
    int constants = CONSTANTS + 2 * to;
    load_from_subject(m, ARM64_LDR_Q, to, registers[M_AT], probe->offset);
    if (m->unit_shift)
        on_bytes(m, ARM64_V_UQXTN, to, to, 0);
    if (!probe->uses_tables) {
        if (probe->ignored)
            on_bytes(m, ARM64_V_ORR, to, to, constants + 1);
        on_bytes(m, ARM64_V_CMEQ, to, to, constants);
        return;
    }
    on_bytes(m, ARM64_V_USHR, HIGH_NIBBLES, to, 4);
    on_bytes(m, ARM64_V_AND, to, to, NIBBLE_MASK);
    on_bytes(m, ARM64_V_TBL, HIGH_NIBBLES, constants + 1, HIGH_NIBBLES);
    on_bytes(m, ARM64_V_TBL, to, constants, to);
    on_bytes(m, ARM64_V_CMTST, to, to, HIGH_NIBBLES);
}

// Leaves in M_UNIT four bits for each position, set if it passes them all. Of a wide subject, only
// the lower half of the register counts.
static void emit_probes(Masm *m, const Probe *probes, int count) {
    for (int i = 0; i < count; i++) {
        emit_probe(m, &probes[i], i);
        if (i > 0)
            on_bytes(m, ARM64_V_AND, 0, 0, i);
    }
    on_bytes(m, ARM64_V_SHRN, 0, 0, 4); // keeps a nibble of each byte
    arm64_unary(&m->a, ARM64_FMOV_TO_BITS, 8, registers[M_UNIT], 0);
}

void masm_scan(Masm *m, const Probe *probes, int count, MasmRegister limit, Label none) {
    Arm64Assembler *a = &m->a;
    int at = registers[M_AT], mask = registers[M_UNIT];
    int lanes = VECTOR_SIZE >> m->unit_shift, mask_size = lanes / 2;
    Label again = code_buffer_label(&a->buffer), found = code_buffer_label(&a->buffer);
    for (int i = 0; i < count; i++)
        load_constants(m, &probes[i], CONSTANTS + 2 * i);

    code_buffer_bind(&a->buffer, again);
    emit_probes(m, probes, count);
    arm64_jump_on_register(a, ARM64_NE, mask_size, mask, found);
    masm_add(m, M_AT, M_AT, lanes);
    masm_branch(m, M_AT, IF_BELOW, limit, again);
    masm_jump(m, none);

    code_buffer_bind(&a->buffer, found);
    arm64_unary(a, ARM64_RBIT, mask_size, mask, mask);
    arm64_unary(a, ARM64_CLZ, mask_size, mask, mask);
    arm64_arithmetic(a, ARM64_ADD, 4, at, at, arm64_modified(mask, ARM64_LSR, 2));
    masm_branch(m, M_AT, IF_NOT_BELOW, limit, none);
}
