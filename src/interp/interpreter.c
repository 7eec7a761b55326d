// interpreter.c: the dispatch loop.
//
// Each instruction ends in its own indirect jump, which the processor predicts separately. What is
// common is done here, with its feedback; everything else is a call, so that the loop's few
// variables stay in registers and its C frame stays small. A call of a function is a call of this
// one C function, whose frame holds the JavaScript registers too.
//
// `R(n)` is the register named by the instruction's n-th unit, and `WIDE(n)` the two-unit operand
// there. See opcodes.h for each instruction's operands.

#include <alloca.h>

#include "interp/arguments.h"
#include "interp/cache.h"
#include "interp/instructions.h"
#include "interp/keyed.h"
#include "interp/quick.h"
#include "interp/slow.h"

static const uint8_t instruction_lengths[OPCODE_COUNT] = {
#define X(name, operands, flags) INSTRUCTION_LENGTH(operands),
    OPCODES(X)
#undef X
};

// The branches here serve every function, and so predict badly. Most calls take none.
static ALWAYS_INLINE void frame_fill(Frame *frame, size_t size, size_t count, const Value *argv) {
    typedef Value Pair __attribute__((vector_size(16), aligned(8)));
    static const Value missing[] = {VALUE_UNDEFINED, VALUE_UNDEFINED, VALUE_UNDEFINED};
    Value *parameters = frame->registers + REGISTER_FIRST_PARAMETER;
    Pair *pair = (Pair *)parameters;
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < REGISTER_GROUP / 2; i++)
            *pair++ = (Pair){VALUE_UNDEFINED, VALUE_UNDEFINED};
    } while (unlikely((char *)pair < (char *)frame + size));
#pragma GCC unroll 3
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        const Value *from = i < count ? argv : missing;
        __asm__("" : "+r"(from)); // or the compiler branches
        parameters[i] = from[i];
    }
    for (size_t i = COUNT_OF(missing); unlikely(i < count); i++)
        parameters[i] = argv[i];
}

static ALWAYS_INLINE Scope *scope_out(Value scope, uint32_t depth) {
    for (; unlikely(depth); depth--)
        scope = ((Scope *)as_cell(scope))->parent;
    return (Scope *)as_cell(scope);
}

static ALWAYS_INLINE void count_call(CallSite *site) { site->count += site->count != UINT32_MAX; }

static ALWAYS_INLINE void note_target(Routine *routine, CallSite *site, Value target) {
    count_call(site);
    if (unlikely(target != site->target) && site->state != CALLED_MANY)
        slow_note_target(routine, site, target);
}

// Returns what to call, or the hole if `callee` is not callable.
static ALWAYS_INLINE Value note_callee(Routine *routine, CallSite *site, Value callee) {
    count_call(site);
    if (likely(callee == site->target))
        return unlikely(site->private_copy) ? site->private_copy : callee;
    if (unlikely(!is_callable(callee))) {
        slow_note_target(routine, site, VALUE_UNDEFINED);
        return VALUE_HOLE;
    }
    if (site->state == CALLED_MANY || from_cell(as_closure(callee)->routine) == site->target)
        return callee;
    return slow_note_callee(routine, site, callee);
}

static ALWAYS_INLINE Entry entry_of(Value function) {
    return ((Function *)as_cell(function))->entries->entry;
}

// The case that `v` selects, which is out of range if there is none.
static ALWAYS_INLINE uint64_t switch_case(Site site, Value v, int32_t lowest) {
    if (unlikely(!is_int32(v))) {
        site_see(site, value_seen(v));
        v = is_number(v) ? from_number(as_double(v) + 0.0) : v; // -0 === 0
        if (!is_int32(v))
            return UINT64_MAX;
    }
    return (uint64_t)((int64_t)as_int32(v) - lowest);
}

static ALWAYS_INLINE const Values *as_values(Value v) { return (const Values *)as_cell(v); }

// clang-format off
#define R(n)        frame->registers[pc[n]]
#define WIDE(n)     wide_operand(pc + (n))
#define INDEX(n)    ((uint32_t)WIDE(n))
#define CONSTANT(n) routine->constants[INDEX(n)]
#define CACHE(n)    (&routine->property_caches[INDEX(n)])
#define CALLS(n)    (&routine->call_sites[INDEX(n)])
#define SITE        ((Site){routine, pc, SEEN_ANY})
#define INT_SITE    ((Site){routine, pc, 0})

#define OP(name)    name: length = instruction_lengths[OP_##name];
#define DISPATCH()  goto *table[*pc]
#define NEXT()      do { pc += length; DISPATCH(); } while (0)
#define JUMP(by)    do { pc += (by); DISPATCH(); } while (0)

// Ends an instruction that has a result, or a branch, whose last operands are its sense and jump.
#define GIVE(value) do { Value given_ = (value); R(1) = given_; NEXT(); } while (0)
#define BRANCH(test) do { if ((test) == pc[length - 3]) { JUMP(WIDE(length - 2)); } NEXT(); } while (0)

// The value of a call that can throw.
#define ATTEMPT(call) ({ frame->pc = pc; Value attempted_ = (call); \
                         if (unlikely(is_exception(attempted_))) { goto unwind; } attempted_; })
#define THROW(call) do { frame->pc = pc; (call); goto unwind; } while (0)

#define BINARY(name, quick) \
    OP(name)      { Value v; if (likely(quick(SITE, R(2), R(3), &v))) { GIVE(v); } goto binary; } \
    OP(name##Int) { Value v; if (likely(quick(INT_SITE, R(2), from_int32(WIDE(3)), &v))) { GIVE(v); } goto binary_int; }

// An operator that is a binary one with a constant, on numbers.
#define UNARY(name, quick, constant) \
    OP(name) { Value v; if (likely(quick(INT_SITE, R(2), from_int32(constant), &v))) { GIVE(v); } goto unary; }

#define COMPARISON(name, quick) \
    OP(name)          { bool b; if (likely(quick(SITE, R(2), R(3), &b))) { GIVE(from_boolean(b)); } goto compare; } \
    OP(If##name)      { bool b; if (likely(quick(SITE, R(1), R(2), &b))) { BRANCH(b); } goto branch; } \
    OP(If##name##Int) { bool b; if (likely(quick(INT_SITE, R(1), from_int32(WIDE(2)), &b))) { BRANCH(b); } goto branch_int; }

// With the hole for `callee`, `argv` is a frame to go on with: see `interp_resume`.
Value interp_entry(Context *cx, Value callee, Value self, Value new_target, uint32_t argc,
                   const Value *argv) {
    static const void *const handlers[OPCODE_COUNT] = {
#define X(name, ...) &&name,
        OPCODES(X)
#undef X
    };
    const void *const *table = handlers;
    __asm__("" : "+r"(table)); // or position-independent code works the address out at every jump
    Routine *routine;
    Frame *frame;
    const CodeUnit *pc;
    size_t length; // of the instruction; a constant in each handler
    Value result;

    if (unlikely(is_hole(callee))) {
        frame = (Frame *)argv;
        routine = frame->routine;
        pc = frame->pc;
        DISPATCH();
    }

    routine = as_closure(callee)->routine;
    cx = routine->context;
    size_t size = routine->frame_size;
    if (unlikely(--routine->call_budget <= 0 ||
                 (uintptr_t)__builtin_frame_address(0) - size < stack_limit(cx->runtime)))
        return slow_call(cx, callee, self, new_target, argc, argv);
    routine->call_count += routine->call_count != UINT32_MAX;

    frame = alloca(size);
    frame->activation = (Activation){cx->runtime->activation, NULL};
    frame->routine = routine;
    frame->pc = pc = routine->instructions;
    frame->argv = argv;
    frame->argc = argc;
    frame->registers[REGISTER_CALLEE] = callee;
    frame->registers[REGISTER_THIS] = self;
    frame->registers[REGISTER_NEW_TARGET] = new_target;
    frame->registers[REGISTER_SCOPE] = as_closure(callee)->scope;
    frame_fill(frame, size, MIN(argc, routine->parameter_count), argv);
    atomic_signal_fence(memory_order_release); // a profiler may read it as soon as it is linked
    cx->runtime->activation = &frame->activation;
    DISPATCH();

    // ---- Registers, scopes and globals ----

    OP(Nop)          NEXT();
    OP(Move)         GIVE(R(2));
    OP(LoadInt)      GIVE(from_int32(WIDE(2)));
    OP(LoadSpecial)  GIVE(pc[2]);
    OP(LoadConstant) GIVE(CONSTANT(2));
    OP(CheckInitialized) {
        if (unlikely(is_hole(R(1))))
            THROW(op_throw_uninitialized(cx, CONSTANT(2)));
        NEXT();
    }

    OP(NewScope)  GIVE(from_cell(scope_new(cx, R(2), INDEX(3))));
    OP(CopyScope) GIVE(op_copy_scope(cx, R(2)));
    OP(GetScoped) GIVE(scope_out(R(2), pc[3])->slots[INDEX(4)]);
    OP(GetFixed)  GIVE(scope_out(R(2), pc[3])->slots[INDEX(4)]);
    OP(SetScoped) {
        Scope *scope = scope_out(R(1), pc[2]);
        WRITE(cx, scope, scope->slots[INDEX(3)], R(5));
        NEXT();
    }
    OP(GetBinding) GIVE(((Binding *)as_cell(R(2)))->value);
    OP(SetBinding) {
        binding_store(cx, (Binding *)as_cell(R(1)), R(2));
        NEXT();
    }
    OP(GetGlobalForTypeof)
    OP(GetGlobal) {
        const Binding *binding = routine->global_caches[INDEX(2)].binding;
        if (likely(binding && !is_hole(binding->value)))
            GIVE(binding->value);
        GIVE(ATTEMPT(op_get_global(cx, routine, INDEX(2), *pc == OP_GetGlobalForTypeof)));
    }
    OP(SetGlobal) {
        Binding *binding = routine->global_caches[INDEX(1)].binding;
        if (likely(binding && !is_hole(binding->value) && hint_admits(&binding->hint, R(3))))
            WRITE(cx, binding, binding->value, R(3));
        else
            ATTEMPT(op_set_global(cx, routine, INDEX(1), R(3)));
        NEXT();
    }

    // ---- Properties ----

    OP(GetNamed) {
        Value v;
        if (likely(cache_try_load(CACHE(3), R(2), &v)))
            GIVE(v);
        GIVE(ATTEMPT(op_get_named(cx, R(2), CACHE(3))));
    }
    OP(SetNamed) {
        if (unlikely(!cache_try_store(cx, CACHE(3), R(1), R(2))))
            ATTEMPT(op_set_named(cx, R(1), R(2), CACHE(3), routine));
        NEXT();
    }
    OP(DefineNamed) {
        if (unlikely(!cache_try_store(cx, CACHE(3), R(1), R(2))))
            ATTEMPT(op_define_named(cx, R(1), R(2), CACHE(3)));
        NEXT();
    }
    OP(GetSuper) GIVE(ATTEMPT(op_get_super(cx, R(2), R(3), CACHE(4))));
    OP(GetElement) {
        Value v;
        if (likely(is_int32(R(3)) && element_try_load(CACHE(4), R(2), (uint32_t)R(3), &v)))
            GIVE(v);
        GIVE(ATTEMPT(op_get_element(cx, R(2), R(3), CACHE(4))));
    }
    OP(SetElement) {
        if (unlikely(!is_int32(R(2)) || !element_try_store(cx, CACHE(4), R(1), (uint32_t)R(2), R(3))))
            ATTEMPT(op_set_element(cx, R(1), R(2), R(3), CACHE(4), routine));
        NEXT();
    }
    OP(HasElement) GIVE(ATTEMPT(op_has_element(cx, R(2), R(3), CACHE(4))));
    OP(GetPrivate) {
        Value v;
        if (likely(CACHE(4)->key == R(3) && cache_try_load(CACHE(4), R(2), &v)))
            GIVE(v);
        GIVE(ATTEMPT(op_get_private(cx, R(2), R(3), CACHE(4))));
    }
    OP(SetPrivate) {
        if (unlikely(CACHE(4)->key != R(2) || !cache_try_store(cx, CACHE(4), R(1), R(3))))
            ATTEMPT(op_set_private(cx, R(1), R(2), R(3), CACHE(4)));
        NEXT();
    }
    OP(DefinePrivate) {
        ATTEMPT(op_define_private(cx, R(1), R(2), R(3), CACHE(4)));
        NEXT();
    }
    OP(GetPrototype) GIVE(op_get_prototype(cx, R(2)));

    // ---- Literals ----

    OP(NewObject) {
        Shape *shape = (Shape *)routine->literal_sites[INDEX(6)];
        if (unlikely(!shape))
            shape = op_literal_shape(cx, routine, INDEX(6), as_values(CONSTANT(4)));
        GIVE(op_new_object(cx, shape, &R(2)));
    }
    OP(NewArray)     GIVE(ATTEMPT(slow_new_array(frame)));
    OP(CopyArray)    GIVE(op_copy_array(cx, as_values(CONSTANT(2))));
    OP(NewClosure)   GIVE(closure_new(cx, routine_child(cx, routine, INDEX(3)), R(2)));
    OP(NewRegExp)    GIVE(ATTEMPT(op_new_regexp(cx, routine, INDEX(6), CONSTANT(2), CONSTANT(4))));
    OP(GetTemplate)  GIVE(op_get_template(cx, routine, INDEX(4), as_values(CONSTANT(2))));
    OP(NewArguments) GIVE(op_new_arguments(cx, frame->registers[REGISTER_CALLEE], frame->argc, frame->argv));
    OP(NewMappedArguments) {
        GIVE(op_new_mapped_arguments(cx, frame->registers[REGISTER_CALLEE], frame->argc,
                                     frame->argv, R(2), as_values(CONSTANT(3))));
    }
    OP(NewRest) GIVE(op_new_rest(cx, frame->argc, frame->argv, INDEX(2)));

    // ---- Operators ----

    BINARY(Add,                quick_add)
    BINARY(Subtract,           quick_subtract)
    BINARY(Multiply,           quick_multiply)
    BINARY(Divide,             quick_divide)
    BINARY(Remainder,          quick_remainder)
    BINARY(Power,              quick_power)
    BINARY(And,                quick_and)
    BINARY(Or,                 quick_or)
    BINARY(Xor,                quick_xor)
    BINARY(ShiftLeft,          quick_shift_left)
    BINARY(ShiftRight,         quick_shift_right)
    BINARY(ShiftRightUnsigned, quick_shift_right_unsigned)
binary:
    length = instruction_lengths[OP_Add];
    GIVE(ATTEMPT(slow_binary(frame)));
binary_int:
    length = instruction_lengths[OP_AddInt];
    GIVE(ATTEMPT(slow_binary(frame)));

    UNARY(Negate,    quick_multiply, -1)
    UNARY(BitNot,    quick_xor,      -1)
    UNARY(Increment, quick_add,      1)
    UNARY(Decrement, quick_subtract, 1)
    UNARY(ToNumber,  quick_subtract, 0) // not + 0, which would lose the sign of -0
    UNARY(ToNumeric, quick_subtract, 0)
    OP(ToKey) {
        if (likely(is_int32(R(2))))
            GIVE(R(2));
        goto unary;
    }
    OP(ToText)
    OP(ToAddend)
    if (likely(is_string(R(2)) || is_number(R(2)))) {
        site_see(SITE, is_cell(R(2)) ? SEEN_STRING : SEEN_NUMBER);
        GIVE(R(2));
    }
unary:
    length = instruction_lengths[OP_ToText];
    GIVE(ATTEMPT(slow_unary(frame)));

    OP(Not)    GIVE(from_boolean(!test_truth(SITE, R(2))));
    OP(TypeOf) GIVE(type_of(cx, R(2)));
    OP(Concat) GIVE(ATTEMPT(string_concat_all(cx, &R(2), pc[3])));
    OP(InstanceOf) {
        note_target(routine, CALLS(4), R(3));
        GIVE(ATTEMPT(op_instance_of(cx, R(2), R(3))));
    }

    // ---- Comparisons and jumps ----

    COMPARISON(Equal,        quick_equal)
    COMPARISON(StrictEqual,  quick_strict_equal)
    COMPARISON(Less,         quick_less)
    COMPARISON(LessEqual,    quick_less_equal)
    COMPARISON(Greater,      quick_greater)
    COMPARISON(GreaterEqual, quick_greater_equal)
compare:
    length = instruction_lengths[OP_Equal];
    GIVE(ATTEMPT(slow_compare(frame)));
branch:
    length = instruction_lengths[OP_IfEqual];
    BRANCH(as_boolean(ATTEMPT(slow_compare(frame))));
branch_int:
    length = instruction_lengths[OP_IfEqualInt];
    BRANCH(as_boolean(ATTEMPT(slow_compare(frame))));

    OP(IfTruthy)      BRANCH(test_truth(SITE, R(1)));
    OP(IfSpecial)     BRANCH(R(1) == pc[2]);
    OP(IfNullish)     BRANCH(is_nullish(R(1)));
    OP(IfLooselyNull) BRANCH(is_nullish(R(1)) || is_html_dda(R(1)));
    OP(IfTypeOf)      BRANCH(test_type(R(1), pc[2]));
    OP(Jump)          JUMP(WIDE(1));
    OP(Loop) {
        // Not a test of the stack: an exit may have built this frame past the limit.
        if (unlikely(stack_limit(cx->runtime) == STACK_LIMIT_INTERRUPT))
            THROW(throw_value(cx, VALUE_TERMINATION));
        pc += WIDE(1);
        if (likely(--routine->loop_budget > 0))
            DISPATCH();
        frame->pc = pc;
        result = slow_hot_loop(frame);
        if (result != VALUE_RESUME)
            goto leave;
        pc = frame->pc;
        DISPATCH();
    }
    OP(ResumeSwitch)
    OP(Switch) {
        uint64_t n = switch_case(SITE, R(1), WIDE(2));
        if (n < pc[6])
            JUMP(routine->bytecode->jump_tables[INDEX(4) + n]);
        NEXT();
    }

    // ---- Calls and exceptions ----

    OP(Call) {
        Value f = note_callee(routine, CALLS(5), R(2));
        if (unlikely(is_hole(f)))
            goto not_callable;
        GIVE(ATTEMPT(entry_of(f)(cx, f, VALUE_UNDEFINED, VALUE_UNDEFINED, pc[4], &R(3))));
    }
    OP(CallMethod) {
        Value f = note_callee(routine, CALLS(6), R(2));
        if (unlikely(is_hole(f)))
            goto not_callable;
        GIVE(ATTEMPT(entry_of(f)(cx, f, R(3), VALUE_UNDEFINED, pc[5], &R(4))));
    }
    OP(Construct) {
        note_target(routine, CALLS(6), R(2));
        if (unlikely(!is_constructor(R(2))))
            goto not_callable;
        GIVE(ATTEMPT(entry_of(R(2))(cx, R(2), VALUE_UNDEFINED, R(3), pc[5], &R(4))));
    }
not_callable:
    THROW(op_throw_not_callable(cx, routine, pc - routine->bytecode->code));

    OP(Runtime) GIVE(ATTEMPT(runtime_functions[pc[2]](cx, &R(3), pc[4])));
    OP(CreateThis) {
        if (!site_test(SITE, !is_undefined(R(2))))
            NEXT();
        note_target(routine, CALLS(3), R(2));
        GIVE(ATTEMPT(op_create_this(cx, routine, R(2), CACHE(5))));
    }
    OP(CoerceThis) {
        if (likely(is_object(R(1)))) {
            site_see(SITE, SEEN_OBJECT);
            NEXT();
        }
        site_see(SITE, value_seen(R(1)));
        GIVE(op_coerce_this(cx, R(1)));
    }
    OP(ReturnOrThis) {
        result = is_undefined(R(3)) || is_object(R(1)) ? R(1) : R(2);
        goto leave;
    }
    OP(Return) {
        result = R(1);
        goto leave;
    }
    OP(Throw) THROW(throw_value(cx, R(1)));
    OP(Catch) GIVE(catch_exception(cx));

    // ---- Iteration and generators ----

    OP(IfPlainArray) BRANCH(site_test(SITE, iterates_as_plain_array(cx, R(1))));
    OP(IfIndex)      BRANCH(site_test(SITE, is_int32(R(1))));
    OP(IfArrayDone)  BRANCH(as_number(R(2)) >= as_array(R(1))->elements.length);
    OP(CloseIterator) {
        site_see(SITE, value_seen(R(2)));
        ATTEMPT(op_close_iterator(cx, R(1), R(2)));
        NEXT();
    }
    OP(ForInStart)  GIVE(ATTEMPT(op_for_in_start(cx, R(2))));
    OP(IfForInDone) BRANCH((uint32_t)R(2) >= as_cell(R(1))->count);
    OP(ForInKey) {
        const Values *enumerator = as_values(R(3));
        if (site_test(SITE, from_cell(object_shape(cx, as_object(R(2)))) == enumerator->items[0]))
            GIVE(enumerator->items[(uint32_t)R(4)]);
        GIVE(ATTEMPT(op_for_in_key(cx, R(2), enumerator, (uint32_t)R(4))));
    }

    OP(ResumeState) {
        Value generator = frame->registers[REGISTER_NEW_TARGET];
        GIVE(is_undefined(generator) ? from_int32(0) : ((Generator *)as_cell(generator))->point);
    }
    OP(Suspend) {
        frame->pc = pc;
        result = slow_suspend(frame);
        goto leave;
    }
    OP(Resume) {
        frame->pc = pc;
        slow_resume(frame);
        NEXT();
    }

unwind:
    if (slow_unwind(frame)) {
        pc = frame->pc;
        DISPATCH();
    }
    result = VALUE_EXCEPTION;
leave:
    cx->runtime->activation = frame->activation.previous;
    return result;
}
// clang-format on

Value interp_resume(Frame *frame) {
    Context *cx = frame->routine->context;
    Activation *innermost = cx->runtime->activation;
    Value result =
        interp_entry(cx, VALUE_HOLE, VALUE_UNDEFINED, VALUE_UNDEFINED, 0, (Value *)frame);
    cx->runtime->activation = innermost;
    return result;
}
