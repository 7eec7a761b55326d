// cell.h: the header that everything in the heap begins with.
#pragma once

#include "base/basics.h"

// clang-format off
// Cells that are not objects. Each row names the function that traces the cell's references
// (`void f(Tracer *, Cell *)`) and the one that releases what it holds outside the heap
// (`void f(Runtime *, Cell *)`), or NONE.
//    kind             trace                 finalize
#define PLAIN_CELL_KINDS(X) \
    X(FREE,            NONE,                 NONE) /* zeroed memory */ \
    X(STRING,          string_trace,         NONE) \
    X(SYMBOL,          symbol_trace,         NONE) \
    X(BIGINT,          NONE,                 NONE) \
    X(BYTES,           NONE,                 NONE) /* characters, doubles, tables */ \
    X(VALUES,          values_trace,         NONE) \
    X(SLOTS,           slots_trace,          NONE) \
    X(SPARSE,          sparse_trace,         NONE) \
    X(WEAK_TABLE,      weak_table_trace,     NONE) \
    X(REGISTRATION,    registration_trace,   NONE) /* in a FinalizationRegistry */ \
    X(ASYNC_WAITER,    NONE,                 async_waiter_finalize) \
    X(SHAPE,           shape_trace,          shape_finalize) \
    X(FIELD_TABLE,     field_table_trace,    NONE) \
    X(WATCHPOINT,      watchpoint_trace,     NONE) \
    X(BINDING,         binding_trace,        NONE) \
    X(RECORD,          values_trace,         NONE) /* a struct whose every word is a Value or cell */ \
    X(SCOPE,           scope_trace,          NONE) \
    X(CONTEXT,         context_trace,        NONE) \
    X(BYTECODE,        bytecode_trace,       NONE) \
    X(ROUTINE,         routine_trace,        NONE) \
    X(REGEXP_PATTERN,  regexp_pattern_trace, regexp_pattern_finalize) \
    X(CODE,            code_trace,           code_finalize)

// Classes of object. The collector traces shape, slots and elements, then the row's function.
// `fields` stands for a class whose every word after `Object` is a Value, a cell or zero.
#define OBJECT_CELL_KINDS(X) \
    X(OBJECT,                  object_trace_inline_slots, NONE) \
    X(ARRAY,                   array_trace,               NONE) \
    X(ARGUMENTS,               array_trace,               NONE) /* unmapped, or with nothing to map */ \
    X(MAPPED_ARGUMENTS,        fields_trace,              NONE) \
    X(GLOBAL,                  fields_trace,              NONE) \
    X(ERROR,                   fields_trace,              NONE) \
    X(BOOLEAN_OBJECT,          fields_trace,              NONE) \
    X(NUMBER_OBJECT,           fields_trace,              NONE) \
    X(STRING_OBJECT,           fields_trace,              NONE) \
    X(SYMBOL_OBJECT,           fields_trace,              NONE) \
    X(BIGINT_OBJECT,           fields_trace,              NONE) \
    X(DATE,                    fields_trace,              NONE) \
    X(REGEXP,                  fields_trace,              NONE) \
    X(RAW_JSON,                fields_trace,              NONE) \
    X(MAP,                     fields_trace,              NONE) \
    X(SET,                     fields_trace,              NONE) \
    X(WEAK_MAP,                fields_trace,              NONE) \
    X(WEAK_SET,                fields_trace,              NONE) \
    X(WEAK_REF,                weak_ref_trace,            NONE) \
    X(FINALIZATION_REGISTRY,   fields_trace,              NONE) \
    X(ARRAY_BUFFER,            array_buffer_trace,        array_buffer_finalize) \
    X(SHARED_ARRAY_BUFFER,     array_buffer_trace,        array_buffer_finalize) \
    X(TYPED_ARRAY,             typed_array_trace,         NONE) \
    X(DATA_VIEW,               typed_array_trace,         NONE) \
    X(PROMISE,                 fields_trace,              NONE) \
    X(GENERATOR,               fields_trace,              NONE) \
    X(ASYNC_GENERATOR,         fields_trace,              NONE) \
    X(ASYNC_ACTIVATION,        fields_trace,              NONE) \
    X(ASYNC_FROM_SYNC,         fields_trace,              NONE) \
    X(ARRAY_ITERATOR,          fields_trace,              NONE) \
    X(STRING_ITERATOR,         fields_trace,              NONE) \
    X(REGEXP_STRING_ITERATOR,  fields_trace,              NONE) \
    X(MAP_ITERATOR,            fields_trace,              NONE) \
    X(SET_ITERATOR,            fields_trace,              NONE) \
    X(ITERATOR_HELPER,         fields_trace,              NONE) \
    X(ITERATOR_WRAPPER,        fields_trace,              NONE) \
    X(DISPOSABLE_STACK,        fields_trace,              NONE) \
    X(ASYNC_DISPOSABLE_STACK,  fields_trace,              NONE) \
    X(MODULE_NAMESPACE,        fields_trace,              NONE) \
    X(HOST_SOURCE,             fields_trace,              NONE) \
    X(HOST_INSTANCE,           instance_trace,            instance_finalize) \
    X(PROXY,                   proxy_trace,               NONE) \
    /* From here on, objects are callable, and begin with `Function`. */ \
    X(CALLABLE_PROXY,          proxy_trace,               NONE) \
    X(BOUND_FUNCTION,          bound_function_trace,      NONE) \
    X(NATIVE_FUNCTION,         native_function_trace,     NONE) \
    X(CLOSURE,                 fields_trace,              NONE)
// clang-format on

#define X(kind, ...) KIND_##kind,
typedef enum { PLAIN_CELL_KINDS(X) OBJECT_CELL_KINDS(X) KIND_COUNT } CellKind;
#undef X

enum { KIND_FIRST_OBJECT = KIND_OBJECT, KIND_FIRST_CALLABLE = KIND_CALLABLE_PROXY };

// The barrier's byte. An OLD cell must be remembered before it points at a YOUNG one.
typedef enum {
    AGE_YOUNG,
    AGE_OLD,
    AGE_REMEMBERED,
    AGE_AWAITED, // only while marking: the key of an ephemeron that waits for it
} CellAge;

typedef struct Cell {
    union {
        uint32_t shape; // of a cell that a script can hold: see ShapeId
        uint32_t count; // of any other: how many items follow
    };
    uint8_t kind;     // CellKind
    uint8_t elements; // ElementsKind; ELEMENTS_NONE in all but objects
    uint8_t flags;    // the kind's own
    uint8_t age;      // CellAge
} Cell;

_Static_assert(sizeof(Cell) == 8, "a header is one word");
