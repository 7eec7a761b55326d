// selector.c: the walk over the schedule, operands, and the operators of control.
#include "jit/backend/selector.h"

static RegisterBank bank_of(const Selector *s, Ref ref) {
    Representation rep = graph_rep(s->graph, ref);
    return rep == REP_FLOAT64 || rep == REP_VECTOR ? BANK_FLOAT : BANK_GENERAL;
}

bool selector_can_cover(const Selector *s, Ref input) {
    const Placement *place = &s->schedule->places[input];
    return place->block == s->block && place->use_count == 1 &&
           (!graph_has(s->graph, input, IS_CHAINED) ||
            place->effects == s->schedule->places[s->node].effects);
}

bool selector_constant(const Selector *s, Ref ref, uint64_t *bits) {
    const Node *node = graph_node(s->graph, ref);
    bool is_narrow = node->rep == REP_INT32 || node->rep == REP_UINT32 || node->rep == REP_BIT;
    *bits = is_narrow ? (uint32_t)node->bits : node->bits;
    return node->op == IR_Constant;
}

// The register that receives a parameter has one virtual register, however many nodes name it.
static VirtualId *place_for_virtual(Selector *s, Ref ref) {
    const Node *node = graph_node(s->graph, ref);
    if (s->graph->osr_offset == NOT_OSR) {
        if (node->op == IR_Parameter && node->index < COUNT_OF(s->parameters))
            return &s->parameters[node->index];
        if (node->op == IR_ArgumentCount)
            return &s->argument_count;
    }
    return &s->selections[ref].id;
}

VirtualId selector_virtual(Selector *s, Ref ref) {
    ASSERT(selector_op(s, ref) != IR_Constant);
    VirtualId *id = place_for_virtual(s, ref);
    if (!*id) {
        *id = instructions_add_virtual(s->list, bank_of(s, ref));
        s->list->virtuals.items[*id].is_vector = graph_rep(s->graph, ref) == REP_VECTOR;
    }
    return *id;
}

// A constant is defined at the top of the block that uses it or has it, or before that block's
// loop. The allocator loads it when and where that pays.
static VirtualId virtual_for_constant(Selector *s, Ref ref, uint64_t bits) {
    const MachineBlock *owner = s->schedule->places[ref].block ?: s->block, *loop = owner->loop;
    if (loop && loop->is_cold == owner->is_cold)
        owner = loop->dominator;
    Selection *selection = &s->selections[ref];
    if (selection->owner != owner) {
        selection->owner = owner;
        selection->id = instructions_add_virtual(s->list, bank_of(s, ref));
        s->list->virtuals.items[selection->id].home = instructions_add_constant(s->list, bits);
        VECTOR_PUSH(s->list->arena, &s->constants[owner->index], selection->id);
    }
    return selection->id;
}

Operand selector_use(Selector *s, Ref ref, OperandPolicy policy) {
    uint64_t bits;
    if (!selector_constant(s, ref, &bits))
        return operand_virtual(selector_virtual(s, ref), policy, 0);
    if (policy == POLICY_REGISTER || policy == POLICY_LATE_REGISTER)
        return operand_virtual(virtual_for_constant(s, ref, bits), policy, 0);
    Operand constant = instructions_add_constant(s->list, bits);
    constant.policy = policy;
    return constant;
}

Operand selector_use_fixed(Selector *s, Ref ref, int reg) {
    Operand operand = selector_use(s, ref, POLICY_FIXED);
    operand.detail = reg;
    return operand;
}

Operand selector_define(Selector *s, Ref ref, OperandPolicy policy, int detail) {
    return operand_virtual(selector_virtual(s, ref), policy, detail);
}

void selector_add_temporary(Selector *s, Draft *draft, RegisterBank bank) {
    draft->temporaries[draft->instruction.temporary_count++] =
        operand_virtual(instructions_add_virtual(s->list, bank), POLICY_REGISTER, 0);
}

void selector_add_clobber(Selector *s, Draft *draft, int reg) {
    RegisterBank bank = reg >= FIRST_FLOAT_REGISTER ? BANK_FLOAT : BANK_GENERAL;
    draft->temporaries[draft->instruction.temporary_count++] =
        operand_virtual(instructions_add_virtual(s->list, bank), POLICY_FIXED, reg);
}

static uint32_t name_variable(void *selector, Ref node) {
    Selector *s = selector;
    VirtualId id = selector_virtual(s, node);
    Virtual *value = &s->list->virtuals.items[id];
    if (!value->variable)
        value->variable = tables_add_variable(s->tables);
    VECTOR_PUSH(s->list->arena, &s->named, id);
    return value->variable;
}

static StateValues *state_values(Selector *s, Ref node) {
    if (!node || s->selections[node].state)
        return s->selections[node].state;
    StateValues *caller = state_values(s, graph_input(s->graph, node, 0));
    StateValues *state = s->selections[node].state = ARENA_NEW(s->list->arena, StateValues);
    s->named.count = 0;
    state->caller = caller;
    state->description =
        tables_describe_frame(s->tables, node, caller ? caller->description : NO_FRAME);
    state->values.count = s->named.count;
    state->values.items = arena_reserve(s->list->arena, s->named.count * sizeof(VirtualId));
    for (uint32_t i = 0; i < s->named.count; i++)
        state->values.items[i] = s->named.items[i];
    return state;
}

StateUse *selector_exit(Selector *s, Ref ref) {
    StateUse *exit = ARENA_NEW(s->list->arena, StateUse);
    exit->state = state_values(s, graph_input(s->graph, ref, 1));
    return exit;
}

void selector_continue(Selector *s, Draft *draft, const Continuation *continuation,
                       Condition condition) {
    Instruction *instruction = &draft->instruction;
    instruction->flags_mode = continuation->mode;
    instruction->condition = continuation->is_negated ? condition_negate(condition) : condition;
    instruction->is_control = continuation->mode == FLAGS_BRANCH;
    if (continuation->mode == FLAGS_DEOPTIMIZE)
        instruction->exit = selector_exit(s, continuation->node);
}

void selector_emit_operands(Selector *s, Instruction instruction) {
    instruction.origin = s->node;
    VECTOR_PUSH(s->list->arena, &s->list->instructions, instruction);
}

void selector_emit(Selector *s, const Draft *draft) {
    Instruction instruction = draft->instruction;
    size_t count = instruction.output_count + instruction.input_count + instruction.temporary_count;
    instruction.operands = arena_reserve(s->list->arena, count * sizeof(Operand));
    memcpy(instruction.operands, draft->outputs, instruction.output_count * sizeof(Operand));
    memcpy(instruction_inputs(&instruction), draft->inputs,
           instruction.input_count * sizeof(Operand));
    memcpy(instruction_temporaries(&instruction), draft->temporaries,
           instruction.temporary_count * sizeof(Operand));
    selector_emit_operands(s, instruction);
}

// Control

static void select_test(Selector *s, Ref ref, uint32_t input, FlagsMode mode, bool is_negated) {
    target_select_test(s, selector_input(s, ref, input), &(Continuation){mode, is_negated, ref});
}

static void select_terminator(Selector *s, Ref ref) {
    Draft draft = {0};
    switch (selector_op(s, ref)) {
    case IR_Branch: select_test(s, ref, 1, FLAGS_BRANCH, false); return;
    case IR_Switch:
        draft.instruction.opcode = MACHINE_SWITCH;
        draft_input(&draft, selector_use(s, selector_input(s, ref, 1), POLICY_REGISTER));
        selector_add_temporary(s, &draft, BANK_GENERAL);
        selector_add_temporary(s, &draft, BANK_GENERAL);
        break;
    case IR_Return:
        draft.instruction.opcode = MACHINE_RETURN;
        draft_input(&draft, selector_use_fixed(s, selector_input(s, ref, 1),
                                               target_convention.results[BANK_GENERAL]));
        break;
    default:
        draft.instruction.opcode = MACHINE_DEOPTIMIZE;
        draft.instruction.exit = selector_exit(s, ref);
    }
    draft.instruction.is_control = true;
    selector_emit(s, &draft);
}

static void select_keep_alive(Selector *s, Ref ref) {
    Draft draft = draft_of(MACHINE_NOTHING, 0, 0);
    draft_input(&draft, selector_use(s, selector_input(s, ref, 1), POLICY_ANY));
    selector_emit(s, &draft);
}

// Vector instructions name their destination apart from their sources on every target, so one
// selection serves them all.
static void select_vector(Selector *s, Ref ref) {
    const Graph *g = s->graph;
    IrOp op = selector_op(s, ref);
    Draft draft = draft_of(MACHINE_VECTOR, 0, 0);
    if (graph_rep(g, ref) != REP_NONE)
        draft_output(&draft, selector_define(s, ref, POLICY_REGISTER, 0));
    for (uint32_t i = graph_has(g, ref, IS_CHAINED); i < graph_input_count(g, ref); i++) {
        Ref input = selector_input(s, ref, i);
        bool stays_constant = op == IR_VectorSplat && selector_op(s, input) == IR_Constant;
        if (input)
            draft_input(&draft,
                        selector_use(s, input, stays_constant ? POLICY_ANY : POLICY_REGISTER));
    }
    if (op == IR_VectorMulHigh)
        selector_add_temporary(s, &draft, BANK_FLOAT);
    s->list->has_vectors = true;
    selector_emit(s, &draft);
}

static void select_node(Selector *s, Ref ref) {
    if (graph_has(s->graph, ref, IS_TERMINATOR)) {
        select_terminator(s, ref);
        return;
    }
    if (s->stresses_guards && graph_has(s->graph, ref, DEOPTS))
        selector_emit_operands(
            s, (Instruction){.opcode = MACHINE_STRESS_DEOPTIMIZE, .exit = selector_exit(s, ref)});
    switch (selector_op(s, ref)) {
    case IR_DeoptUnless: select_test(s, ref, 2, FLAGS_DEOPTIMIZE, true); break;
    case IR_Select: select_test(s, ref, 0, FLAGS_SELECT, false); break;
    case IR_StackCheck: selector_emit_operands(s, (Instruction){.opcode = MACHINE_POLL}); break;
    case IR_KeepAlive: select_keep_alive(s, ref); break;
    case IR_Call: select_call(s, ref); break;
    case IR_CallJs: select_js_call(s, ref); break;
    case IR_Parameter:
    case IR_OsrValue:
    case IR_ArgumentCount:
    case IR_ArgumentVector: select_parameter(s, ref); break;
    default:
        ASSERT(!graph_has(s->graph, ref, HIGH_LEVEL));
        if (ir_is_vector(selector_op(s, ref)))
            select_vector(s, ref);
        else if (ir_op_info[selector_op(s, ref)].result == REP_BIT)
            target_select_test(s, ref, &(Continuation){FLAGS_SET, false, ref});
        else
            target_select(s, ref);
    }
}

// The walk

static bool is_needed(const Selector *s, Ref ref) {
    const Node *node = graph_node(s->graph, ref);
    if (s->selections[ref].id)
        return true;
    if (node->op == IR_Call)
        return !(node->call->flags & CALL_REMOVABLE);
    return graph_has(s->graph, ref, IS_CHAINED) && !graph_is_removable(s->graph, ref);
}

// The list is built backward, but the instructions of one node are emitted forward.
static void reverse_from(InstructionList *list, uint32_t first) {
    REVERSE(list->instructions.items, first, list->instructions.count);
}

static void select_phis(Selector *s, const MachineBlock *block) {
    VECTOR_FOR_EACH (ref, &s->schedule->cfg->blocks.items[block->id]->phis) {
        uint32_t count = block->predecessors.count;
        MachinePhi phi = {selector_virtual(s, *ref), ARENA_ARRAY(s->list->arena, Operand, count)};
        for (uint32_t i = 0; i < count; i++)
            phi.inputs[i] = selector_use(s, selector_input(s, *ref, i + 1), POLICY_ANY);
        VECTOR_PUSH(s->list->arena, &instructions_of(s->list, block)->phis, phi);
    }
}

static void select_block(Selector *s) {
    const RefVector *nodes = &s->schedule->nodes[s->block->index];
    s->node = NO_NODE;
    if (!nodes->count || !graph_has(s->graph, VECTOR_LAST(nodes), IS_TERMINATOR))
        selector_emit_operands(s, (Instruction){.opcode = MACHINE_JUMP, .is_control = true});
    for (uint32_t i = nodes->count; i-- > 0;) {
        s->node = nodes->items[i];
        if (!is_needed(s, s->node))
            continue;
        uint32_t first = s->list->instructions.count;
        select_node(s, s->node);
        reverse_from(s->list, first);
    }
    s->node = NO_NODE;
    VECTOR_FOR_EACH (id, &s->constants[s->block->index]) {
        Draft draft = draft_of(MACHINE_NOTHING, 0, 0);
        draft_output(&draft, operand_virtual(*id, POLICY_AT_HOME, 0));
        selector_emit(s, &draft);
    }
    if (s->block->index == 0)
        select_entry(s);
}

void select_instructions(Selector *s) {
    InstructionList *list = s->list;
    const MachineBlocks *blocks = &list->flow->blocks;
    tables_begin(s->tables, s->graph, name_variable, s);
    s->selections = ARENA_ARRAY(list->arena, Selection, s->graph->nodes.count);
    s->constants = arena_allocate(list->arena, blocks->count * sizeof *s->constants);
    uint32_t estimate = blocks->count;
    for (uint32_t i = 0; i < blocks->count; i++)
        estimate += s->schedule->nodes[i].count;
    list->instructions.items = arena_reserve(list->arena, estimate * sizeof(Instruction));
    list->instructions.capacity = estimate;
    // A phi may use a value from a block that is visited before its own.
    VECTOR_FOR_EACH (block, blocks)
        select_phis(s, *block);
    for (uint32_t i = blocks->count; i-- > 0;) {
        s->block = blocks->items[i];
        list->code[i].end = list->instructions.count;
        select_block(s);
        list->code[i].first = list->instructions.count;
    }
    reverse_from(list, 0);
    for (uint32_t i = 0; i < blocks->count; i++) {
        list->code[i].first = list->instructions.count - list->code[i].first;
        list->code[i].end = list->instructions.count - list->code[i].end;
    }
}
