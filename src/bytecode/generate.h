// generate.h: what the files of the bytecode generator share.
//
// The generator walks one function's tree once. An expression is generated in one of four ways:
// into a given register, into whichever register suits it (a variable's own, if that is all it
// is), as a branch, or for its effect alone.
//
// A destination that is a variable is written only by the last instruction, since the expression
// may read the variable or throw. `scratch_for` gives a register for the steps before that.
// Functions that return a register leave it allocated; those given one free all that they take.
#pragma once

#include "bytecode/emitter.h"
#include "bytecode/scope_info.h"
#include "syntax/parser.h"

// What a function that has not been compiled, or a direct eval, needs for its compilation.
// A KIND_RECORD.
typedef struct {
    Cell cell;
    ScopeInfo *scope;
    Value traits;
    Bytes *outline; // not for an eval
    Value summary;
} Surroundings;

// One parse, and the functions generated from it. The heap is paused throughout.
typedef struct {
    Context *cx;
    Source *source;
    Arena *arena;
    ParseResult parsed;
    Bytes *outline;
    bool is_builtin;
    ParseError error; // with no message, an exception has been thrown
    jmp_buf on_error;
} Compilation;

typedef struct Control Control;

typedef struct {
    Emitter emitter;
    Compilation *compilation;
    Context *cx;
    const FunctionNode *function;
    Bytecode *bytecode;
    bool is_strict; // in a class, it may be where the function is not

    ScopeInfo *scope_info, *outer_info; // here, and outside the function
    VECTOR(Register) scope_registers;   // of the function's own scopes, outermost first
    Register variable_top;              // no variable is in a register from here on
    Register initializing;              // a variable that nothing can read yet
    Register resources;                 // what `using` adds to

    Control *control;
    Label *chain_exit;   // of the optional chain being generated
    Register completion; // the value of the last statement, if it is wanted
    Register result;     // what a derived constructor brings to its `epilogue`
    Label epilogue;
    VECTOR(Ast *) spine; // operators that wait for their left operands
} Generation;

// The emitter is the first member, so every emitter function is given `E`.
#define E (&g->emitter)

static inline bool function_is(const Generation *g, uint32_t traits) {
    return g->function->traits & traits;
}

static inline void set_position(Generation *g, const Ast *node) { E->position = node->position; }

static inline bool is_temporary(const Generation *g, Register r) {
    return r >= g->variable_top || r == g->initializing;
}

static inline Register scratch_for(Generation *g, Register destination) {
    return is_temporary(g, destination) ? destination : new_register(E);
}

// generate_support.c

_Noreturn void compilation_fail(Compilation *compilation, ParseError error);
_Noreturn void generate_fail_too_large(Generation *g, const char *what);
Value atom_of_text(Compilation *compilation, Text text);
Value atom_of_name(Compilation *compilation, Name *name);
Value atom_printf(Generation *g, const char *format, ...) PRINTF_LIKE(2, 3);

static ALWAYS_INLINE void generate_check_depth(Generation *g) {
    if (unlikely((uintptr_t)__builtin_frame_address(0) < g->cx->runtime->real_stack_limit))
        generate_fail_too_large(g, "the source is nested too deeply");
}

// An argument of a runtime call: a register, or else a constant.
typedef struct {
    Register in;
    Value constant;
} Argument;
#define IN(r) ((Argument){r, VALUE_HOLE})
#define CONSTANT(value) ((Argument){NO_REGISTER, value})

// `to` may be NO_REGISTER.
void emit_runtime(Generation *g, Register to, RuntimeCall runtime_call, const Argument *arguments,
                  uint32_t count);
#define RUNTIME(g, to, name, ...)                                        \
    emit_runtime(g, to, RUNTIME_##name, (const Argument[]){__VA_ARGS__}, \
                 sizeof((const Argument[]){__VA_ARGS__}) / sizeof(Argument))

void emit_throw(Generation *g, IntrinsicId prototype, Value message);
void emit_type_error_unless(Generation *g, Register value, TypeTest test, const char *message);
void emit_get_named(Generation *g, Register to, Register object, Key key);
void emit_call_method(Generation *g, Register to, Register callee, Register self);
Register load_temporary(Generation *g, Value value);

// generate_scope.c

typedef struct {
    Register top, variable_top;
    ScopeInfo *info;
    uint32_t scope_count;
} ScopeMark;

typedef enum { PLACE_REGISTER, PLACE_SLOT, PLACE_GLOBAL } PlaceKind;

// Where a name leads, if none of the innermost `dynamic_count` objects has it.
typedef struct {
    PlaceKind kind;
    Value name;
    Register base; // the variable, or a scope
    uint32_t hops;
    SlotInfo info;
    uint32_t dynamic_count;
    const ScopeInfo *found_in; // if it was found by name
} Place;

ScopeMark scope_mark(const Generation *g);
void scope_restore(Generation *g, ScopeMark mark);
// Gives the variables their places, and their first values; `scope_enter` also makes its functions.
void scope_allocate(Generation *g, ScopeNode *scope);
void scope_make_functions(Generation *g, const ScopeNode *scope);
ScopeMark scope_enter(Generation *g, ScopeNode *scope);
Register scope_enter_home(Generation *g);
void scope_copy_for_iteration(Generation *g, const ScopeNode *scope);
Register current_scope(const Generation *g);
bool is_outer_var(const Generation *g, const Variable *variable);

Place place_of_variable(Generation *g, const Variable *variable);
Place place_of_identifier(Generation *g, const Ast *identifier);
Place place_by_name(Generation *g, const ScopeInfo *from, Value name);
Place place_of_hidden(Generation *g, const ScopeInfo *from, Text name);
Place place_of_scope_object(const Generation *g, const ScopeInfo *scope);
void place_load_unchecked(Generation *g, const Place *place, Register to);
void place_load(Generation *g, const Place *place, Register to);
Register place_value(Generation *g, const Place *place);
void place_initialize(Generation *g, const Place *place, Register value);
void place_assign(Generation *g, const Place *place, Register value);
// The variable, if the identifier is certain to mean one in a register.
const Variable *register_variable(const Generation *g, const Ast *identifier);
bool is_global_named(Generation *g, const Ast *node, Word word);

// generate_reference.c

typedef enum {
    TARGET_VARIABLE,
    TARGET_NAMED,
    TARGET_ELEMENT,
    TARGET_PRIVATE,
    TARGET_SUPER,
} TargetKind;

// The specification's Reference, with its parts evaluated.
typedef struct {
    TargetKind kind;
    const Ast *node;
    Place place;     // of a variable or private name
    Register object; // for a variable, the dynamic scope's object that has it, or undefined
    Register self;   // what a call passes as `this`, or NO_REGISTER
    Register key;    // or NO_REGISTER, and `name` is the key
    Key name;
} Target;

// Its registers keep their values while the source up to `end` runs. `hint` may be NO_REGISTER.
Target target_evaluate(Generation *g, Ast *node, uint32_t end, Register hint);
void target_convert_key(Generation *g, Target *target); // before both reading and writing it
void target_load(Generation *g, const Target *target, Register to);
void target_store(Generation *g, const Target *target, Register value);
void generate_typeof_operand(Generation *g, Ast *operand, Register to);
void generate_delete(Generation *g, Ast *operand, Register to);
void generate_private_in(Generation *g, Ast *node, Register to);

// generate_expression.c

void generate_into(Generation *g, Ast *node, Register to);
Register generate_value(Generation *g, Ast *node);
// A value that stays while the source from `start` to `end` runs, in `hint` if it needs a register.
Register generate_operand(Generation *g, Ast *node, uint32_t start, uint32_t end, Register hint);
void generate_effect(Generation *g, Ast *node);
// Gives an anonymous function or class the name; any other expression ignores it.
void generate_named(Generation *g, Ast *node, Register to, Value name);
bool is_anonymous_definition(const Ast *node);
void generate_optional_test(Generation *g, const Ast *node, Register value);
void finish_optional_chain(Generation *g, Label *exit, Register to, Value if_nullish);

// generate_operator.c

void generate_binary(Generation *g, Ast *node, Register to);
void generate_operation(Generation *g, const Ast *node, Register left, Register to);
void generate_logical(Generation *g, Ast *node, Register to);
void generate_short_circuit(Generation *g, TokenKind op, Register value, Label *label);
void generate_unary(Generation *g, Ast *node, Register to);
// Jumps if the node's truth is `sense`.
void generate_branch(Generation *g, Ast *node, bool sense, Label *label);
void generate_case_test(Generation *g, Register subject, Ast *test, Label *label);
bool is_int32_literal(const Ast *node, int32_t *value);

// generate_assignment.c

typedef enum { BIND_ASSIGN, BIND_INITIALIZE } BindMode;

// `to` may be NO_REGISTER in these two.
void generate_assignment(Generation *g, Ast *node, Register to);
void generate_update(Generation *g, Ast *node, Register to);
void generate_binding(Generation *g, Ast *target, Ast *value, BindMode mode);
// The target may have a default, which overwrites `value`.
void generate_bind_element(Generation *g, Ast *element, Register value, BindMode mode);

// generate_literal.c

Value literal_value(Generation *g, const Ast *node); // of a primitive literal
Key literal_key(Generation *g, const Ast *key);
// Puts a spread's operand in a new register, and in the next the message if it is not iterable.
void generate_spread_operand(Generation *g, const Ast *spread);
void generate_array(Generation *g, Ast *elements, Register to);
void generate_object(Generation *g, Ast *node, Register to);
// If `node` and the next on the spine above `base` add to a string, generates them and the sums
// that follow. `left` holds the left side, or is NO_REGISTER if that is yet to be generated. The
// result goes to `to` if it ends the spine, or else to `partial`.
bool generate_concatenation(Generation *g, Ast *node, uint32_t base, Register left,
                            Register partial, Register to);
void generate_template(Generation *g, Ast *node, Register to);
void generate_template_object(Generation *g, const Ast *node, Register to);
void generate_regexp(Generation *g, const Ast *node, Register to);
Register generate_key(Generation *g, Ast *property);
void generate_keyed_value(Generation *g, Ast *property, Register key, Register to);
void generate_method(Generation *g, Ast *property, Register home, Register key, Register to);
void generate_method_definition(Generation *g, Ast *property, Register home, int attributes);
void generate_define(Generation *g, Ast *property, Register object, Register key, Register value);

// generate_call.c

void generate_call(Generation *g, Ast *node, Register to);
void generate_new(Generation *g, Ast *node, Register to);
void generate_super_call(Generation *g, Ast *node, Register to);

// generate_class.c

// `computed_name` is a register or NO_REGISTER.
void generate_class(Generation *g, Ast *node, Register to, Value name, Register computed_name);
void generate_initializer_body(Generation *g);
void generate_field_initialization(Generation *g, const ScopeInfo *from, Register instance);

// generate_control.c

typedef enum { EXIT_BREAK, EXIT_CONTINUE, EXIT_RETURN } ExitKind;

typedef struct {
    ExitKind kind;
    const Ast *target;
    Label label;
} Exit;

// Either the destination of one kind of jump, or a region that has work to do when it is left.
struct Control {
    Control *outer;
    bool is_region;
    Exit destination;
    VECTOR(Exit) exits;
    uint32_t start, end; // of the code that it protects
    Register value;      // what is being returned or thrown
    Register token;      // in a finalizer: what to do after it
};

void begin_destination(Generation *g, Control *control, ExitKind kind, const Ast *statement);
void end_destination(Generation *g, Control *control);
void begin_region(Generation *g, Control *region);
void end_region(Generation *g, Control *region);
void generate_exit(Generation *g, ExitKind kind, const Ast *target, Register value);
Label *direct_destination(Generation *g, const Ast *statement);
void begin_finalizer(Generation *g, Control *region);
void end_finalizer(Generation *g, Control *region);

typedef struct {
    Control region;
    const ScopeNode *scope;
    Register outer_resources;
} Disposal;

// These do nothing unless the scope has a `using`.
void begin_disposal(Generation *g, Disposal *disposal, const ScopeNode *scope);
void end_disposal(Generation *g, Disposal *disposal);

// generate_iteration.c

typedef struct {
    Register iterator, next; // adjacent
    Register done;           // a boolean, or NO_REGISTER if it is never done when it is closed
    bool is_async;
} Iteration;

Iteration iteration_new(Generation *g, bool is_async);
// In these two, `subject` is the expression to quote in the message, and may be NULL.
Value not_iterable_message(Generation *g, const Ast *subject);
void iteration_open(Generation *g, const Iteration *iteration, Register iterable,
                    const Ast *subject);
// `to` is NO_REGISTER to skip the value.
void iteration_step(Generation *g, const Iteration *iteration, Register to, Label *if_done);
void iteration_close(Generation *g, const Iteration *iteration);
// After a region has ended: closes the iteration on each way out of it but the ordinary one.
void iteration_close_on_exits(Generation *g, const Iteration *iteration, Control *region);
void generate_await(Generation *g, Register value, Register to);
void generate_yield_point(Generation *g, Register result, Register to);
void generate_yield(Generation *g, Ast *node, Register to);
void generate_yield_star(Generation *g, Ast *node, Register to);

// generate_statement.c

void generate_statement(Generation *g, Ast *node);
void generate_statements(Generation *g, Ast *list);
void generate_scope_body(Generation *g, const ScopeNode *scope, Ast *list);

// generate_switch.c

void generate_cases(Generation *g, Ast *cases, Register subject);

// generate_function.c

// Makes the Bytecode of a function whose body has been dropped.
Bytecode *bytecode_declare(Compilation *compilation, const FunctionNode *function, Value name,
                           ScopeInfo *scope);
void bytecode_describe(Compilation *compilation, Bytecode *bytecode, const FunctionNode *function,
                       ScopeInfo *scope);
void generate_function(Compilation *compilation, const FunctionNode *function, Bytecode *bytecode,
                       ScopeInfo *outer);
Bytecode *generate_closure(Generation *g, FunctionNode *function, Register to, Value name);
// Before and after `scope_allocate`, for `this` and the other values that a call brings.
void place_received_values(Generation *g, const ScopeNode *scope);
void store_received_values(Generation *g, const ScopeNode *scope);
void make_generator(Generation *g);
void emit_return(Generation *g, Register value);
// Returns undefined. In an async function, what the code from `start` on throws is a rejection.
void finish_body(Generation *g, uint32_t start);

// generate_top_level.c

void generate_top_level(Generation *g);
void generate_annex_b_assignment(Generation *g, const Ast *declaration);
