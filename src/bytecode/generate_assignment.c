// generate_assignment.c: assignments, updates, and binding values to patterns.
#include "bytecode/generate.h"

// Each of a swap's values takes a register, so its size is bounded.
enum { LONGEST_SWAP_PATTERN = 120 };

static bool is_pattern(const Ast *node) {
    return node->kind == AST_ARRAY || node->kind == AST_OBJECT;
}

// The variable, if storing to the target is just writing its register.
static const Variable *plain_variable(const Generation *g, const Ast *target, BindMode mode) {
    if (mode == BIND_INITIALIZE) {
        const Variable *variable = target->kind == AST_IDENTIFIER ? target->variable : NULL;
        return variable && !variable->is_captured && !is_outer_var(g, variable) ? variable : NULL;
    }
    const Variable *variable = register_variable(g, target);
    if (!variable || variable->declared == DECLARED_CONST ||
        variable->declared == DECLARED_FUNCTION_NAME)
        return NULL;
    return variable;
}

static void generate_for_target(Generation *g, const Ast *target, Ast *value, Register to) {
    if (target->kind != AST_IDENTIFIER || target->flags & AST_IS_PARENTHESIZED ||
        !is_anonymous_definition(value))
        generate_into(g, value, to);
    else if (text_equals(target->name->text, TEXT(HIDDEN_DEFAULT)))
        generate_named(g, value, to, ATOM(g->cx, default));
    else
        generate_named(g, value, to, atom_of_name(g->compilation, target->name));
}

static Register generate_value_for_target(Generation *g, const Ast *target, Ast *value) {
    if (!is_anonymous_definition(value))
        return generate_value(g, value);
    Register to = new_register(E);
    generate_for_target(g, target, value, to);
    return to;
}

// Patterns

// A target whose reference has been evaluated, before its value is fetched.
typedef struct {
    Ast *node, *fallback;
    Target target;
    BindMode mode;
} Receiver;

static Receiver prepare_receiver(Generation *g, Ast *element, BindMode mode) {
    Receiver receiver = {element, .mode = mode};
    if (element->kind == AST_ASSIGN) {
        receiver.node = element->left;
        receiver.fallback = element->right;
    }
    if (mode == BIND_ASSIGN && !is_pattern(receiver.node))
        receiver.target = target_evaluate(g, receiver.node, element->end, NO_REGISTER);
    return receiver;
}

// Where to fetch the value: the variable itself, if nothing comes between.
static Register register_for(Generation *g, const Receiver *receiver) {
    const Variable *variable = plain_variable(g, receiver->node, receiver->mode);
    bool is_unseen = variable && receiver->mode == BIND_INITIALIZE && !variable->is_checked;
    return variable && (!receiver->fallback || is_unseen) ? variable->index : new_register(E);
}

static void bind_pattern(Generation *g, Ast *pattern, Register value, BindMode mode,
                         const Ast *subject);

static void deliver(Generation *g, const Receiver *receiver, Register value) {
    if (receiver->fallback) {
        Label present = {0};
        BRANCH(E, &present, IfSpecial, value, VALUE_UNDEFINED, false);
        generate_for_target(g, receiver->node, receiver->fallback, value);
        bind_label(E, &present);
    }
    if (is_pattern(receiver->node)) {
        bind_pattern(g, receiver->node, value, receiver->mode, NULL);
    } else if (receiver->mode == BIND_ASSIGN) {
        target_store(g, &receiver->target, value);
    } else {
        Place place = place_of_variable(g, receiver->node->variable);
        place_initialize(g, &place, value);
    }
}

void generate_bind_element(Generation *g, Ast *element, Register value, BindMode mode) {
    Register top = E->top;
    Receiver receiver = prepare_receiver(g, element, mode);
    deliver(g, &receiver, value);
    E->top = top;
}

// `kept_key` is where a rest element will find the key, or NO_REGISTER.
static void bind_property(Generation *g, Ast *property, Register object, Register kept_key,
                          BindMode mode) {
    Register top = E->top, key = kept_key;
    Key name = property->flags & AST_IS_COMPUTED ? VALUE_HOLE : literal_key(g, property->key);
    bool is_named = !is_hole(name) && !key_is_index(name);
    if (!is_named && key == NO_REGISTER)
        key = new_register(E);
    if (key != NO_REGISTER)
        generate_into(g, property->key, key);
    if (is_hole(name))
        EMIT(E, ToKey, key, key);
    Receiver receiver = prepare_receiver(g, property->value, mode);
    Register value = register_for(g, &receiver);
    set_position(g, property);
    if (is_named)
        emit_get_named(g, value, object, name);
    else
        EMIT(E, GetElement, value, object, key, add_property_cache(E, VALUE_HOLE));
    deliver(g, &receiver, value);
    E->top = top;
}

// `arguments` has room for the new object and the source, and then holds the keys.
static void bind_rest_of_object(Generation *g, Ast *rest, Register object, Register arguments,
                                int32_t key_count, BindMode mode) {
    Receiver receiver = prepare_receiver(g, rest->operand, mode);
    generate_object(g, &(Ast){AST_OBJECT}, arguments);
    emit_move(E, arguments + 1, object);
    EMIT(E, Runtime, arguments + 1, RUNTIME_copy_data_properties, arguments, 2 + key_count);
    deliver(g, &receiver, arguments);
}

// If the first thing a pattern does is read a property, that reports a missing object.
static bool starts_by_reading(const Generation *g, const Ast *pattern, BindMode mode) {
    const Ast *first = pattern->list;
    return first && first->kind == AST_PROPERTY && !(first->flags & AST_IS_COMPUTED) &&
           (mode == BIND_INITIALIZE || register_variable(g, first->value));
}

static void bind_object_pattern(Generation *g, Ast *pattern, Register object, BindMode mode) {
    if (!starts_by_reading(g, pattern, mode)) {
        Label present = {0};
        BRANCH(E, &present, IfNullish, object, false);
        const Ast *first = pattern->list;
        bool is_named = first && first->kind == AST_PROPERTY && !(first->flags & AST_IS_COMPUTED);
        RUNTIME(g, NO_REGISTER, require_coercible, IN(object),
                CONSTANT(is_named ? literal_key(g, first->key) : VALUE_UNDEFINED));
        bind_label(E, &present);
    }
    bool has_rest = pattern->flags & AST_HAS_SPREAD;
    Register arguments = has_rest ? new_registers(E, 2) : NO_REGISTER;
    int32_t count = 0;
    for (Ast *item = pattern->list; item; item = item->next, count++) {
        if (item->kind == AST_SPREAD)
            bind_rest_of_object(g, item, object, arguments, count, mode);
        else
            bind_property(g, item, object, has_rest ? new_register(E) : NO_REGISTER, mode);
    }
}

// Whether nothing but the iterator can throw, so that it never needs closing on the way out.
static bool has_only_plain_names(const Generation *g, const Ast *pattern, BindMode mode) {
    for (const Ast *item = pattern->list; item; item = item->next) {
        bool is_plain = mode == BIND_INITIALIZE ? item->kind == AST_IDENTIFIER
                                                : plain_variable(g, item, mode) != NULL;
        if (!is_plain && item->kind != AST_HOLE)
            return false;
    }
    return true;
}

// When the iterator runs out, control joins a second run that binds undefined to the rest.
static void bind_plain_names(Generation *g, Ast *pattern, const Iteration *iteration,
                             BindMode mode) {
    Register top = E->top;
    Label end = {0};
    VECTOR(Label) ran_out = {0};
    for (Ast *item = pattern->list; item; item = item->next, E->top = top) {
        VECTOR_PUSH(E->arena, &ran_out, (Label){0});
        if (item->kind == AST_HOLE) {
            iteration_step(g, iteration, NO_REGISTER, &VECTOR_LAST(&ran_out));
            continue;
        }
        Receiver receiver = prepare_receiver(g, item, mode);
        Register value = register_for(g, &receiver);
        iteration_step(g, iteration, value, &VECTOR_LAST(&ran_out));
        deliver(g, &receiver, value);
    }
    iteration_close(g, iteration);
    emit_jump(E, &end);
    Label *label = ran_out.items;
    for (Ast *item = pattern->list; item; item = item->next, E->top = top) {
        bind_label(E, label++);
        if (item->kind != AST_HOLE)
            generate_bind_element(g, item, load_temporary(g, VALUE_UNDEFINED), mode);
    }
    bind_label(E, &end);
}

// An iterator that throws is not closed, so it counts as done while it runs.
static void step_unless_done(Generation *g, const Iteration *iteration, Register to) {
    Label ran_out = {0}, end = {0};
    BRANCH(E, &ran_out, IfTruthy, iteration->done, true);
    emit_load(E, iteration->done, VALUE_TRUE);
    iteration_step(g, iteration, to, &ran_out);
    emit_load(E, iteration->done, VALUE_FALSE);
    emit_jump(E, &end);
    bind_label(E, &ran_out);
    if (to != NO_REGISTER)
        emit_load(E, to, VALUE_UNDEFINED);
    bind_label(E, &end);
}

static void collect_rest(Generation *g, const Iteration *iteration, Register to) {
    Label end = {0};
    EMIT(E, NewArray, to, 0, 0);
    BRANCH(E, &end, IfTruthy, iteration->done, true);
    emit_load(E, iteration->done, VALUE_TRUE);
    RUNTIME(g, NO_REGISTER, append_rest, IN(to), IN(iteration->iterator), IN(iteration->next));
    bind_label(E, &end);
}

static void bind_next_element(Generation *g, Ast *item, const Iteration *iteration, BindMode mode) {
    if (item->kind == AST_HOLE) {
        step_unless_done(g, iteration, NO_REGISTER);
        return;
    }
    Register top = E->top;
    bool is_rest = item->kind == AST_SPREAD;
    Receiver receiver = prepare_receiver(g, is_rest ? item->operand : item, mode);
    Register value = is_rest ? new_register(E) : register_for(g, &receiver);
    if (is_rest)
        collect_rest(g, iteration, value);
    else
        step_unless_done(g, iteration, value);
    deliver(g, &receiver, value);
    E->top = top;
}

static void bind_array_pattern(Generation *g, Ast *pattern, Register iterable, BindMode mode,
                               const Ast *subject) {
    Iteration iteration = iteration_new(g, false);
    iteration_open(g, &iteration, iterable, subject);
    if (has_only_plain_names(g, pattern, mode)) {
        bind_plain_names(g, pattern, &iteration, mode);
        return;
    }
    iteration.done = load_temporary(g, VALUE_FALSE);
    Control region;
    begin_region(g, &region);
    for (Ast *item = pattern->list; item; item = item->next)
        bind_next_element(g, item, &iteration, mode);
    end_region(g, &region);
    iteration_close(g, &iteration);
    iteration_close_on_exits(g, &iteration, &region);
}

static void bind_pattern(Generation *g, Ast *pattern, Register value, BindMode mode,
                         const Ast *subject) {
    generate_check_depth(g);
    Register top = E->top;
    set_position(g, pattern);
    if (pattern->kind == AST_ARRAY)
        bind_array_pattern(g, pattern, value, mode, subject);
    else
        bind_object_pattern(g, pattern, value, mode);
    E->top = top;
}

// Any other target could run a script, which could give array iterators a `return` to be called.
static bool is_swap(const Generation *g, const Ast *pattern, const Ast *value, BindMode mode) {
    if (pattern->kind != AST_ARRAY || value->kind != AST_ARRAY ||
        (pattern->flags | value->flags) & AST_HAS_SPREAD ||
        pattern->end - pattern->start > LONGEST_SWAP_PATTERN ||
        !has_only_plain_names(g, pattern, mode))
        return false;
    const Ast *target = pattern->list, *item = value->list;
    for (; target && item; target = target->next, item = item->next) {
        if (item->kind == AST_HOLE || target->kind == AST_HOLE)
            return false;
    }
    return !target && !item;
}

// [a, b] = [b, a]: while arrays iterate as built, the values go straight to their targets. The
// array is then only tested, and the optimizing compiler does not make it.
static void generate_swap(Generation *g, Ast *pattern, Ast *value, BindMode mode) {
    Register first = E->top;
    for (Ast *item = value->list; item; item = item->next)
        generate_into(g, item, new_register(E));
    Register array = new_register(E), next = first;
    Label observable = {0}, end = {0};
    EMIT(E, NewArray, array, first, array - first);
    BRANCH(E, &observable, IfPlainArray, array, false);
    for (Ast *target = pattern->list; target; target = target->next)
        generate_bind_element(g, target, next++, mode);
    emit_jump(E, &end);
    bind_label(E, &observable);
    bind_pattern(g, pattern, array, mode, NULL);
    bind_label(E, &end);
}

// Assignments

static void assign_to_variable(Generation *g, const Ast *target, Ast *value, BindMode mode) {
    const Variable *variable = target->variable;
    Register outer = g->initializing;
    if (mode == BIND_INITIALIZE && !variable->is_checked)
        g->initializing = variable->index;
    generate_for_target(g, target, value, variable->index);
    g->initializing = outer;
}

// Returns where the value is.
static Register assign(Generation *g, Ast *target, Ast *value, BindMode mode) {
    if (is_pattern(target)) {
        Register subject = generate_operand(g, value, target->start, target->end, NO_REGISTER);
        bind_pattern(g, target, subject, mode, value);
        return subject;
    }
    if (plain_variable(g, target, mode)) {
        assign_to_variable(g, target, value, mode);
        return target->variable->index;
    }
    Receiver receiver = {target, .mode = mode};
    if (mode == BIND_ASSIGN)
        receiver.target = target_evaluate(g, target, value->end, NO_REGISTER);
    Register result = generate_value_for_target(g, target, value);
    deliver(g, &receiver, result);
    return result;
}

void generate_binding(Generation *g, Ast *target, Ast *value, BindMode mode) {
    Register top = E->top;
    if (is_swap(g, target, value, mode))
        generate_swap(g, target, value, mode);
    else
        assign(g, target, value, mode);
    E->top = top;
}

static bool is_logical_assignment(const Ast *node) {
    return node->op == TOKEN_AND || node->op == TOKEN_OR || node->op == TOKEN_COALESCE;
}

static Register assign_compound_to_variable(Generation *g, Ast *node, const Variable *variable) {
    if (is_logical_assignment(node)) {
        Label end = {0};
        generate_short_circuit(g, node->op, variable->index, &end);
        generate_for_target(g, node->left, node->right, variable->index);
        bind_label(E, &end);
    } else {
        Register old = generate_operand(g, node->left, node->left->end, node->end, NO_REGISTER);
        generate_operation(g, node, old, variable->index);
    }
    return variable->index;
}

static Register assign_compound(Generation *g, Ast *node) {
    const Variable *variable = plain_variable(g, node->left, BIND_ASSIGN);
    if (variable)
        return assign_compound_to_variable(g, node, variable);
    Label end = {0};
    Target target = target_evaluate(g, node->left, node->end, NO_REGISTER);
    target_convert_key(g, &target);
    Register value = new_register(E);
    target_load(g, &target, value);
    if (is_logical_assignment(node)) {
        generate_short_circuit(g, node->op, value, &end);
        generate_for_target(g, node->left, node->right, value);
    } else {
        generate_operation(g, node, value, value);
    }
    target_store(g, &target, value);
    bind_label(E, &end);
    return value;
}

void generate_assignment(Generation *g, Ast *node, Register to) {
    if (node->op == TOKEN_ASSIGN && to == NO_REGISTER) {
        generate_binding(g, node->left, node->right, BIND_ASSIGN);
        return;
    }
    Register value = node->op == TOKEN_ASSIGN ? assign(g, node->left, node->right, BIND_ASSIGN)
                                              : assign_compound(g, node);
    if (to != NO_REGISTER)
        emit_move(E, to, value);
}

// Steps `value` in place. Returns where the expression's own value is.
static Register step_value(Generation *g, const Ast *node, Register value, Register to) {
    Register result = value;
    set_position(g, node);
    if (to != NO_REGISTER && !(node->flags & AST_IS_PREFIX)) {
        result = scratch_for(g, to);
        EMIT(E, ToNumeric, result, value);
    }
    EMIT_OPCODE(E, node->op == TOKEN_INCREMENT ? OP_Increment : OP_Decrement, value, result);
    return result;
}

void generate_update(Generation *g, Ast *node, Register to) {
    const Variable *variable = plain_variable(g, node->operand, BIND_ASSIGN);
    Register result;
    if (variable) {
        result = step_value(g, node, variable->index, to);
    } else {
        Target target = target_evaluate(g, node->operand, node->end, NO_REGISTER);
        target_convert_key(g, &target);
        Register value = new_register(E);
        target_load(g, &target, value);
        result = step_value(g, node, value, to);
        target_store(g, &target, value);
    }
    if (to != NO_REGISTER)
        emit_move(E, to, result);
}
