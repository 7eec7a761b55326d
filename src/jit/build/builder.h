// builder.h: the state of the walk over bytecode, shared by the files of this folder.
//
// Speculation, inlining, folding and value numbering all happen as the graph is built. The
// environment is a Path (the chain, and what is known along it) and a node for each register of
// each function being walked. Scopes are among those registers.
#pragma once

#include "bytecode/analysis.h"
#include "interp/instructions.h"
#include "jit/build/build.h"
#include "jit/graph/known_memory.h"
#include "jit/graph/reduce.h"
#include "object/operations.h"

typedef struct Activity Activity;

// A state that guards may go back to, for as long as nothing since has had an effect.
typedef struct {
    Ref state;
    const Activity *owner;
    BitSet live;
} Checkpoint;

typedef struct {
    Ref chain; // Dead where the code is unreachable, and all that is emitted is then dropped
    KnownMemory memory;
    const Checkpoint *checkpoint;
    bool committed; // the current instruction has had an effect, so it is too late for a guard
} Path;

// Paths that will meet, each perhaps with a value. A zeroed one is empty.
typedef struct {
    Path path;
    Ref value;
} Arm;
typedef VECTOR(Arm) Join;

typedef struct {
    const BytecodeLoop *info;
    Ref node;
    Ref *phis; // by register, or NO_NODE
} OpenLoop;

typedef struct {
    Ref callee, self, new_target;
    const Ref *arguments;
    uint32_t count;
} Invocation;

// One function being walked: the outermost, or one inlined into it.
struct Activity {
    Routine *routine;
    const Bytecode *bytecode;
    BytecodeAnalysis *analysis;
    DecodedInstruction now;
    Ref *registers;
    struct Edge **waiting; // by offset: the jumps to it
    VECTOR(OpenLoop) loops;
    bool has_feedback;

    Activity *caller;
    Ref caller_state;
    Invocation invocation;
    Join returns;
    double frequency; // its calls for each of the outermost function's
    uint32_t depth;
};

typedef struct {
    Ref key, enumerator, index;
} EnumeratedKey;

typedef struct {
    Graph *g;
    Context *cx;
    Arena *arena;
    const BuildRequest *request;
    Path path;
    Activity *activity;
    VECTOR(Activity *) first_activities; // one for each Bytecode, whose analysis the others share
    bool seeks_osr_entry;                // the header is still ahead, so no path may be folded away
    uint32_t osr_depth;
    uint32_t inlined_size; // in code units, counting the copies that OSR will make
    uint32_t call_depth;   // of the calls being built, one within another
    VECTOR(EnumeratedKey) enumerated;
    Ref last_text;  // the latest value compared as a string that need not be an atom
    Join last_join; // for a branch on its phi to skip
    Ref last_join_phi;
} Builder;

#define REFS(...) \
    COUNT_OF(((Ref[]){__VA_ARGS__})), (Ref[]) { __VA_ARGS__ }

// path.c: nodes on the chain, and control flow within an instruction.
static inline bool is_reachable(const Builder *b) { return b->path.chain != b->g->dead; }
static inline Path nowhere(const Builder *b) { return (Path){b->g->dead}; }
static inline void commit(Builder *b) {
    b->path.checkpoint = NULL;
    b->path.committed = true;
}
Ref emit(Builder *b, IrOp op, uint64_t bits, uint32_t count, const Ref *inputs);
#define EMIT(b, op, bits, ...) emit(b, op, bits, REFS(__VA_ARGS__))
void end_path(Builder *b, IrOp terminator, uint64_t bits, Ref input);
Path fork_path(Builder *b, Ref head); // a copy of the path that goes on from `head`
Path branch(Builder *b, Ref condition, BranchHint hint); // goes on as true, and returns false
Path final_branch(Builder *b, Ref condition); // the same, once the operands are needed no more
// In these, `hint` tells how likely the leaving is.
void leave(Builder *b, Join *join, Ref value);
void leave_if(Builder *b, Ref condition, BranchHint hint, Join *join, Ref value);
void leave_unless(Builder *b, Ref condition, BranchHint hint, Join *join, Ref value);
Ref arrive(Builder *b, Join *join, Ref value); // the current path too; returns the merged value
Ref merge_paths(Builder *b, const Join *join);
Ref merge_values(Builder *b, Ref merge, const Ref *values, uint32_t count);

static inline Ref pure(Builder *b, IrOp op, Ref x, Ref y) { return graph_pure(b->g, op, x, y); }
static inline Ref unary(Builder *b, IrOp op, Ref x) { return graph_pure(b->g, op, x, NO_NODE); }
static inline Ref int32(Builder *b, int32_t n) { return graph_int32(b->g, n); }
static inline Ref undefined(Builder *b) { return graph_immediate(b->g, VALUE_UNDEFINED); }
static inline Ref address(Builder *b, const void *pointer) {
    return graph_word(b->g, (uintptr_t)pointer);
}
static inline Ref is_value(Builder *b, Ref x, Value special) {
    return pure(b, IR_WordEqual, x, graph_immediate(b->g, special));
}
static inline Ref equals(Builder *b, Ref x, int32_t n) {
    return pure(b, IR_I32Equal, x, int32(b, n));
}
static inline Ref has_flag(Builder *b, Ref flags, int32_t flag) {
    return graph_not(b->g, equals(b, pure(b, IR_I32And, flags, int32(b, flag)), 0));
}

// memory.c: the heap, as the compiler reads it and as the code will.
Ref constant(Builder *b, Value value);
static inline Ref routine_constant(Builder *b) {
    return constant(b, from_cell(b->activity->routine));
}
Value known_cell(const Builder *b, Ref ref); // or the hole
// For what the bytecode keeps in a scope. After a guard that cannot pass, one closure's variable
// may be taken for another's.
static inline Value known_of_type(const Builder *b, Ref ref, Type type) {
    return graph_is(b->g, ref, type) ? known_cell(b, ref) : VALUE_HOLE;
}
void rely_on(Builder *b, Watchpoint *watchpoint);
#define FIELD(Struct, member, memory, class) \
    ((Access){offsetof(Struct, member), MEMORY_##memory, .alias = ALIAS_##class})
#define FIXED_FIELD(Struct, member, memory, class) \
    ((Access){offsetof(Struct, member), MEMORY_##memory, .immutable = true, .alias = ALIAS_##class})
static inline Access item_at(Access first, uint32_t i) {
    first.offset += (int32_t)(i * sizeof(Value));
    return first;
}
Ref load(Builder *b, Ref base, Access access, Type type);
Ref load_indexed(Builder *b, Ref base, Ref index, Access access, Type type);
Ref peek(Builder *b, Ref base, Access access); // what `load` would give without loading, or NO_NODE
// `owner` takes the write barrier, if there is one.
void store(Builder *b, Ref owner, Ref base, Ref index, Access access, Ref value);
void store_unseen(Builder *b, Ref cell, Access access, Ref value); // so a guard may still follow
void initialize(Builder *b, Ref cell, Access access, Ref value);
Ref allocate(Builder *b, Cell header, size_t size, Type type);

// speculate.c: guards, and the record of those that failed.
static inline const uint8_t *site_bytes(const Builder *b) {
    return &b->activity->routine->sites[b->activity->now.offset];
}
static inline Seen seen_here(const Builder *b) { return site_bytes(b)[SITE_SEEN]; }
uint64_t exit_site(Builder *b, uint32_t offset, ExitReason reason);
bool has_failed_at(const Builder *b, uint32_t offset, ExitReason reason);
bool may_assume(const Builder *b, ExitReason reason); // no such guard has failed here
bool may_speculate(const Builder *b); // there is feedback, and it has proved true enough
bool prune(Builder *b); // the instruction has never run: leaves for the interpreter, if it may
void guard(Builder *b, Ref condition, ExitReason reason);
// A guard, or with `miss` a jump to the general case.
void require(Builder *b, Join *miss, Ref condition, ExitReason reason);
Ref checked(Builder *b, IrOp op, ExitReason reason, Ref x, Ref y);
Ref checked_int32(Builder *b, Ref value);
Ref checked_number(Builder *b, Ref value);
Ref checked_truncate(Builder *b, Ref value);
Ref guard_identity(Builder *b, Ref value, Value expected); // returns the constant
Ref guard_seen(Builder *b, Ref value, Seen seen);          // for the sets that a Hint can hold

// type_tests.c: each test returns a bit, and may branch to find it.
Ref load_kind(Builder *b, Ref cell);
Ref load_shape(Builder *b, Ref cell, bool is_stable);
Ref in_range(Builder *b, Ref x, int32_t first, int32_t last);
Ref test_type(Builder *b, Ref value, TypeTest test);
Ref test_nullish(Builder *b, Ref value);
Ref test_truthy(Builder *b, Ref value, Seen seen);
void require_type(Builder *b, Join *miss, Ref value, TypeTest test);
void require_cell(Builder *b, Join *miss, Ref value);
uint32_t known_shape_id(Builder *b, Ref value); // or SHAPE_ID_NONE
void require_shape(Builder *b, Join *miss, Ref value, uint32_t shape_id);

// environment.c: registers, frame states, jumps, loops and exceptions.
static inline Ref get_register(const Builder *b, uint32_t r) { return b->activity->registers[r]; }
static inline uint32_t immediate(const Builder *b, uint32_t i) {
    return (uint32_t)b->activity->now.operands[i];
}
static inline Ref operand(const Builder *b, uint32_t i) { return get_register(b, immediate(b, i)); }
static inline const Ref *operand_list(const Builder *b, uint32_t i) {
    return &b->activity->registers[immediate(b, i)];
}
static inline Value constant_operand(const Builder *b, uint32_t i) {
    return b->activity->bytecode->constants->items[immediate(b, i)];
}
void set_register(Builder *b, uint32_t r, Ref value);
static inline void set_result(Builder *b, Ref value) { set_register(b, immediate(b, 0), value); }
Ref state_before(Builder *b);
Ref state_after(Builder *b);
void jump_to(Builder *b, uint32_t target);
void jump_if(Builder *b, Ref condition, bool sense, uint32_t target);
// The sense and the target are a branch's last two operands.
static inline void build_branch(Builder *b, Ref condition, uint32_t sense) {
    jump_if(b, condition, immediate(b, sense), immediate(b, sense + 1));
}
void join_waiting_edges(Builder *b);
void build_loop_header(Builder *b, const BytecodeLoop *info);
void build_back_edge(Builder *b);
void build_return(Builder *b, Ref value);
const Handler *current_handler(const Activity *a);
bool has_handler(const Builder *b);
void build_unwinding(Builder *b); // an exception is pending

// osr_entry.c
bool encloses_osr_entry(const Builder *b, const BytecodeLoop *loop);
void build_osr_entry(Builder *b, OpenLoop *loop);

// walk.c
Activity *activity_new(Builder *b, Routine *routine);
bool walk_function(Builder *b); // false if it gave up, as only the outermost function's may

// c_calls.c. A signature has a letter for each argument, as in IR_OPS.
Ref call_c(Builder *b, CallInfo info, Representation rep, Type type, uint32_t count,
           const Ref *inputs);
// With `values` as the info's array.
Ref call_c_with_array(Builder *b, CallInfo info, Type type, uint32_t count, const Ref *inputs,
                      const Ref *values);
Ref finish_call(Builder *b, Ref call, Type type); // routes its exception
CallInfo *call_info(Builder *b, CallInfo info);
// `function(cx, ...)`, which may do anything. Its result must be the instruction's.
#define CALL_OUT(b, type, function, signature, ...)                                            \
    call_c(b, (CallInfo){function, #function, "w" signature, CALL_REENTERS}, REP_TAGGED, type, \
           REFS(address(b, (b)->cx), __VA_ARGS__))
// `function(...)`, which cannot throw, run JavaScript or fire a watchpoint. Making an intrinsic or
// a known shape can fire one, so the builder asks first for those that the function uses.
#define CALL_LEAF(b, flags, rep, type, function, signature, ...) \
    call_c(b, (CallInfo){function, #function, signature, flags}, rep, type, REFS(__VA_ARGS__))

// arithmetic.c, compare.c and instance_of.c. `op` is the form with two registers.
Ref build_binary(Builder *b, Opcode op, Ref x, Ref y);
Ref build_power(Builder *b, Ref x, Ref y); // of doubles
Ref build_unary(Builder *b, Opcode op, Ref x);
Ref build_comparison(Builder *b, Opcode op, Ref x, Ref y);
bool are_numeric(const Builder *b, Ref x, Ref y);
bool are_int32(const Builder *b, Ref x, Ref y);
Ref number_operand(Builder *b, Ref value);
Ref build_strict_equality(Builder *b, Ref x, Ref y);
Ref build_instance_of(Builder *b, Ref value, Ref target, const CallSite *site);

// property.c. Each `try` returns NO_NODE, or false, if it built nothing.
Ref try_get_named(Builder *b, Ref base, Ref receiver, Key key, const PropertyCache *cache);
bool try_set_named(Builder *b, Ref base, Key key, Ref value, const PropertyCache *cache,
                   bool defines);
Ref try_has_named(Builder *b, Ref base, Key key, const PropertyCache *cache);
Value known_property(Builder *b, Ref object,
                     Key key); // of a constant, guarded if need be; or the hole
Access property_access(const Field *field, bool is_inline, uint32_t index, bool is_shared);
Ref load_slots(Builder *b, Ref object);
Type hint_type(Builder *b, Cell *owner, Hint *hint);
void build_property_instruction(Builder *b);

// variables.c
Ref closure_scope(Builder *b, Ref closure);
void build_variable_instruction(Builder *b);
Ref try_get_global_property(Builder *b, Ref base, Key key);
bool try_set_global_property(Builder *b, Ref base, Key key, Ref value);

// element_load.c and element_store.c
Ref build_get_element(Builder *b, Ref base, Ref key, PropertyCache *cache);
Ref build_has_element(Builder *b, Ref base, Ref key, PropertyCache *cache);
void build_set_element(Builder *b, Ref base, Ref key, Ref value, PropertyCache *cache);

// string.c
Ref load_string_length(Builder *b, Ref string);
Ref load_code_unit(Builder *b, Ref string, Ref index);
Ref build_character(Builder *b, Ref code_unit);
Ref build_text(Builder *b, Ref value); // of a string or a number, which it guards
bool text_admits_number(const Builder *b, Ref value);
Ref build_concatenation(Builder *b, Ref x, Ref y);
Ref build_concat_all(Builder *b, const Ref *pieces, uint32_t count);
Ref known_code_unit(Builder *b, Ref string); // of a one-character string, or NO_NODE

// literals.c
Ref build_scope(Builder *b, Ref parent, uint32_t count, Ref original);
Ref build_array(Builder *b, ElementsKind kind, const Ref *values, uint32_t count);
Ref build_array_of(Builder *b, const RefVector *values); // of whatever kind their types allow
Ref build_storage(Builder *b, ElementsKind kind, const Ref *values, uint32_t count,
                  uint32_t capacity);
Ref build_array_object(Builder *b, Cell header, Ref data, Ref length, Ref capacity);
Ref allocate_object(Builder *b, const Shape *shape);
Ref allocate_slots(Builder *b, uint32_t used);
Ref build_literal(Builder *b, Opcode op);

// receiver.c
void build_create_this(Builder *b);
Ref build_coerce_this(Builder *b, Ref self);

// arguments.c
Ref build_from_arguments(Builder *b, Opcode op);
Ref try_get_mapped_argument(Builder *b, Ref base, Ref key);
// The elements of an array or arguments object that this code has made, if they are all known.
bool peek_elements(Builder *b, Ref list, RefVector *values);

// call.c, inlining.c and intrinsics/. `site` may be NULL.
enum { MOST_INLINED_ARGUMENTS = 32 };
Ref try_inline(Builder *b, Routine *routine, Invocation call, const CallSite *site);
Ref build_call(Builder *b, Invocation call, const CallSite *site);
Ref call_native(Builder *b, const NativeFunction *native, Invocation call);
Ref build_regexp(Builder *b, Cell *pattern);
Ref try_intrinsic(Builder *b, const NativeFunction *native, Invocation call, const CallSite *site);

// runtime_calls.c
void build_runtime_call(Builder *b);

// iteration.c, generator.c and switch.c
void build_iteration_instruction(Builder *b);
// If a for-in loop gave `key`, and `object` has the shape that it listed, leaves for `found` with
// the property's value or, for `only_asks`, with true.
void find_enumerated(Builder *b, Ref object, Ref key, bool only_asks, Join *found);
bool rely_on_array_iteration(Builder *b);
void build_generator_instruction(Builder *b);
void build_switch(Builder *b, bool resumes);
