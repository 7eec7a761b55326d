// generate_switch.c: finding the case of a `switch`.
//
// Integers that lie close together index a jump table. A great many other literals are looked up
// in a hash table, whose answer indexes the jump table. Anything else is compared case by case.
#include "bytecode/case_table.h"
#include "bytecode/generate.h"

enum { FEWEST_TABLE_CASES = 4, MOST_TABLE_ENTRIES_PER_CASE = 8, FEWEST_HASHED_CASES = 64 };

typedef enum { BY_COMPARING, BY_INDEXING, BY_HASHING } Method;

typedef struct {
    Method method;
    uint32_t offset; // of the Switch, unless it is by comparing
} Dispatch;

// Returns how many entries a jump table for the cases needs, or 0 if they do not suit one.
static uint32_t measure_jump_table(const Ast *cases, int32_t *least) {
    int64_t greatest = INT32_MIN, count = 0;
    *least = INT32_MAX;
    for (const Ast *item = cases; item; item = item->next) {
        int32_t value;
        if (!item->test)
            continue;
        if (!is_int32_literal(item->test, &value))
            return 0;
        *least = MIN(*least, value);
        greatest = MAX(greatest, value);
        count++;
    }
    int64_t size = greatest - *least + 1;
    bool is_dense = size <= count * MOST_TABLE_ENTRIES_PER_CASE && size <= UINT16_MAX;
    return count >= FEWEST_TABLE_CASES && is_dense ? (uint32_t)size : 0;
}

// Returns how many cases a hash table would hold, or 0 if they do not suit one.
static uint32_t measure_hash_table(const Ast *cases) {
    uint32_t count = 0;
    for (const Ast *item = cases; item; item = item->next) {
        if (item->test && item->test->kind != AST_STRING && item->test->kind != AST_NUMBER)
            return 0;
        count += item->test != NULL;
    }
    return count >= FEWEST_HASHED_CASES && count <= UINT16_MAX ? count : 0;
}

static uint32_t emit_hashed_switch(Generation *g, const Ast *cases, Register subject,
                                   uint32_t count) {
    Values *table = case_table_new(g->cx, count);
    int32_t number = 0;
    for (const Ast *item = cases; item; item = item->next) {
        if (item->test)
            case_table_add(g->cx, table, literal_value(g, item->test), number++);
    }
    Register found = new_register(E);
    RUNTIME(g, found, find_case, IN(subject), CONSTANT(from_cell(table)));
    E->top = found;
    return emit_switch(E, found, 0, count);
}

static Dispatch dispatch_by_table(Generation *g, const Ast *cases, Register subject) {
    if (!E->is_reachable)
        return (Dispatch){BY_COMPARING};
    int32_t least;
    uint32_t size = measure_jump_table(cases, &least);
    if (size)
        return (Dispatch){BY_INDEXING, emit_switch(E, subject, least, size)};
    size = measure_hash_table(cases);
    if (size)
        return (Dispatch){BY_HASHING, emit_hashed_switch(g, cases, subject, size)};
    return (Dispatch){BY_COMPARING};
}

void generate_cases(Generation *g, Ast *cases, Register subject) {
    Dispatch dispatch = dispatch_by_table(g, cases, subject);
    VECTOR(Label) labels = {0};
    Label fallback = {0};
    for (Ast *item = cases; item; item = item->next) {
        VECTOR_PUSH(E->arena, &labels, (Label){0});
        if (item->test && dispatch.method == BY_COMPARING)
            generate_case_test(g, subject, item->test, &VECTOR_LAST(&labels));
    }
    emit_jump(E, &fallback);
    if (dispatch.method != BY_COMPARING)
        mark_offset(E); // the jump stays, since the table's gaps lead to it
    Label *label = labels.items;
    int32_t number = 0;
    for (Ast *item = cases; item; item = item->next, label++) {
        if (!item->test)
            bind_label(E, &fallback);
        else if (dispatch.method == BY_COMPARING)
            bind_label(E, label);
        else if (dispatch.method == BY_INDEXING)
            bind_switch_case(E, dispatch.offset, (int32_t)item->test->number);
        else
            bind_switch_case(E, dispatch.offset, number++);
        generate_statements(g, item->body);
    }
    bind_label(E, &fallback);
}
