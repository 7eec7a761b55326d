// runtime_calls.h: operations too rare or too large for an opcode of their own.
// Each is `Value runtime_<name>(Context *, const Value *arguments, uint32_t count)`.
#pragma once

// A key here is any value, converted by the callee. A flag is a boolean.
// clang-format off
#define RUNTIME_CALLS(X) \
    X(throw_error)            /* IntrinsicId of the error's prototype, message */ \
    X(refuse_derived_result)  /* whether the constructor returned a primitive, or else never bound `this` */ \
    X(find_case)              /* value, a table as in case_table.h => the number of its case */ \
    X(to_object)              /* value */ \
    X(require_coercible)      /* value, the first key or undefined: for destructuring */ \
    X(delete_property)        /* base, key, strict */ \
    X(set_property)           /* base, key, value, strict: where that differs from the function's */ \
    X(set_global_strictly)    /* name, value: in a class, where the function is not strict */ \
    X(get_super_element)      /* start, key, this */ \
    X(set_super)              /* start, key, value, this, strict */ \
    X(has_private)            /* object, private name */ \
    X(new_private_name)       /* description */ \
    X(define_element)         /* object, key, value: CreateDataPropertyOrThrow */ \
    X(define_method)          /* object, key, function, Attributes */ \
    X(define_getter)          /* the same */ \
    X(define_setter)          /* the same */ \
    X(set_function_name)      /* function, key, prefix or undefined */ \
    X(set_literal_prototype)  /* object, value */ \
    X(spread_object)          /* source => `{...source}` */ \
    X(copy_data_properties)   /* target, source, excluded keys... */ \
    X(append)                 /* array, values...: holes too */ \
    X(append_spread)          /* array, iterable, the message if it is not one */ \
    X(append_rest)            /* array, the two registers of an iteration */ \
    X(spread_list)            /* iterable, message => a packed array of its values, which may be the iterable */ \
    X(call_spread)            /* callee, this, array */ \
    X(construct_spread)       /* callee, new.target, array */ \
    X(make_class)             /* constructor, heritage or the hole, name key or the hole => the prototype */ \
    X(missing_next)           /* => a function that complains, in place of an iterator's `next` */ \
    X(close_iterator_quietly) /* the two registers of an iteration: after a throw, ignoring errors */ \
    X(call_maybe_eval)        /* callee, this, array of arguments, scope, the cell that compile_eval takes */ \
    X(has_with_binding)       /* object, name: honours Symbol.unscopables */ \
    X(new_variable_object)    /* => an object with no prototype, for a sloppy eval's variables */ \
    X(declare_globals)        /* is eval, a Values of names, each with its GlobalDeclaration: checks all, then declares */ \
    X(define_global_function) /* name, function, is eval */ \
    X(initialize_global)      /* name, value: of a let, const or class */ \
    X(set_annex_b_global)     /* name, function: unless a global lexical has the name */ \
    X(delete_global)          /* name */ \
    X(new_generator)          /* callee => a Generator of the function's sort */ \
    X(delegate_result)        /* generator, inner iterator, its `next`, its result => what the Suspend of a `yield*` returns */ \
    X(await)                  /* generator, value => what the Suspend that follows returns */ \
    X(async_resolve)          /* generator, value => an async function's promise, to return */ \
    X(async_reject)           /* generator, error => the same */ \
    X(async_yield)            /* generator, value (awaited already) => what the Suspend returns */ \
    X(async_from_sync)        /* iterator, next => an async iterator */ \
    X(module_binding)         /* module, index into its ModuleInfo's bindings => the Binding */ \
    X(import_meta)            /* module */ \
    X(import_dynamic)         /* callee, specifier, options */ \
    X(suppress_error)         /* error, the earlier one => a SuppressedError */ \
    X(add_resource)           /* array of resources, value, is async: appends value, method, is async */

#define X(name) RUNTIME_##name,
typedef enum { RUNTIME_CALLS(X) RUNTIME_CALL_COUNT } RuntimeCall;
#undef X
// clang-format on

typedef enum {
    DECLARE_VAR,
    DECLARE_FUNCTION,
    DECLARE_ANNEX_B,
    DECLARE_LET,
    DECLARE_CONST
} GlobalDeclaration;
