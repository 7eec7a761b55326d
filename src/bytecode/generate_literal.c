// generate_literal.c: arrays, objects, templates, and the properties that classes share.
//
// An array or object is made in one instruction from as long a run of its first items as can be
// evaluated before it exists. The rest are added one by one.
#include "bytecode/generate.h"

#include "object/bigint.h"
#include "object/shape.h"

enum { LONGEST_ELEMENT_RUN = 64, SHORTEST_COPIED_ARRAY = 3 };

static Value bigint_literal(Generation *g, Text text) {
    int radix = 10;
    if (text.length > 2 && text.bytes[1] > '9') {
        char letter = (char)(text.bytes[1] | 0x20);
        radix = letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
        text = (Text){text.bytes + 2, text.length - 2};
    }
    Value value = bigint_from_digits(g->cx, text.bytes, text.length, radix);
    if (is_exception(value))
        compilation_fail(g->compilation, (ParseError){0});
    return value;
}

static bool is_primitive_literal(const Ast *node) {
    return node->kind <= AST_FALSE && node->kind != AST_REGEXP;
}

Value literal_value(Generation *g, const Ast *node) {
    switch (node->kind) {
    case AST_NUMBER: return from_number(node->number);
    case AST_BIGINT: return bigint_literal(g, node->text);
    case AST_STRING:
        return node->spelling ? atom_of_name(g->compilation, node->spelling)
                              : atom_of_text(g->compilation, node->text);
    case AST_NULL: return VALUE_NULL;
    default: return from_boolean(node->kind == AST_TRUE);
    }
}

static Value key_text(Generation *g, const Ast *key) {
    if (key->kind == AST_IDENTIFIER)
        return atom_of_name(g->compilation, key->name);
    Value value = literal_value(g, key);
    if (key->kind == AST_STRING)
        return value;
    value = key->kind == AST_NUMBER ? string_from_number(g->cx, key->number)
                                    : bigint_to_string(g->cx, as_bigint(value), 10);
    if (is_exception(value))
        compilation_fail(g->compilation, (ParseError){0});
    return from_cell(string_intern(g->cx, as_string(value)));
}

Key literal_key(Generation *g, const Ast *key) {
    return key_from_string(g->cx, as_string(key_text(g, key)));
}

void generate_regexp(Generation *g, const Ast *node, Register to) {
    set_position(g, node);
    EMIT(E, NewRegExp, to, add_constant(E, atom_of_text(g->compilation, node->text)),
         add_constant(E, atom_of_text(g->compilation, node->regexp_flags)), add_literal_site(E));
}

// Templates, and sums of strings

typedef struct {
    Register first;
    uint32_t count;
} Pieces;

// Returns the register for one more piece. A full list is first joined into its own first piece.
static Register next_piece(Generation *g, Pieces *pieces) {
    if (pieces->count == MOST_CONCATENATED) {
        EMIT(E, Concat, pieces->first, pieces->first, pieces->count);
        pieces->count = 1;
    }
    E->top = pieces->first + pieces->count++;
    return new_register(E);
}

static void add_piece(Generation *g, Pieces *pieces, Ast *part, Opcode conversion,
                      uint32_t position) {
    if (part->kind == AST_STRING && part->text.length == 0)
        return;
    Register piece = next_piece(g, pieces), value = generate_operand(g, part, 0, 0, piece);
    E->position = position;
    if (part->kind != AST_STRING && part->kind != AST_TEMPLATE)
        EMIT_OPCODE(E, conversion, piece, value);
}

void generate_template(Generation *g, Ast *node, Register to) {
    if (!node->list->next) {
        generate_into(g, node->list, to);
        return;
    }
    Pieces pieces = {E->top};
    for (Ast *part = node->list; part; part = part->next)
        add_piece(g, &pieces, part, OP_ToText, part->start);
    EMIT(E, Concat, to, pieces.first, pieces.count);
}

static bool is_text(const Ast *node) {
    return node->kind == AST_STRING || node->kind == AST_TEMPLATE;
}

// Once a sum is a string, each later operand is converted as soon as it is evaluated. So is the
// one before a literal, since evaluating that has no effects to come first.
bool generate_concatenation(Generation *g, Ast *node, uint32_t base, Register left,
                            Register partial, Register to) {
    bool starts_text = left == NO_REGISTER ? is_text(node->left) || node->right->kind == AST_STRING
                                           : node->right->kind == AST_STRING;
    if (!starts_text || node->op != TOKEN_PLUS || g->spine.count == base ||
        VECTOR_LAST(&g->spine)->op != TOKEN_PLUS)
        return false;
    Register top = E->top;
    Pieces pieces = {top};
    set_position(g, node);
    if (left == NO_REGISTER)
        add_piece(g, &pieces, node->left, OP_ToAddend, E->position);
    else
        EMIT(E, ToAddend, next_piece(g, &pieces), left);
    for (;; node = VECTOR_POP(&g->spine)) {
        set_position(g, node);
        add_piece(g, &pieces, node->right, OP_ToAddend, E->position);
        if (g->spine.count == base || VECTOR_LAST(&g->spine)->op != TOKEN_PLUS)
            break;
    }
    EMIT(E, Concat, g->spine.count == base ? to : partial, pieces.first, pieces.count);
    E->top = top;
    return true;
}

static uint32_t count_items(const Ast *list) {
    uint32_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

void generate_template_object(Generation *g, const Ast *node, Register to) {
    uint32_t count = count_items(node->list), i = 0;
    Values *strings = values_new(g->cx, 2 * count);
    for (const Ast *part = node->list; part; part = part->next, i++) {
        strings->items[i] =
            part->text.bytes ? atom_of_text(g->compilation, part->text) : VALUE_UNDEFINED;
        strings->items[count + i] = atom_of_text(g->compilation, part->raw);
    }
    EMIT(E, GetTemplate, to, add_constant(E, from_cell(strings)), add_literal_site(E));
}

// Arrays

static bool generate_constant_array(Generation *g, const Ast *elements, Register to) {
    uint32_t count = 0;
    for (const Ast *item = elements; item; item = item->next, count++) {
        if (!is_primitive_literal(item))
            return false;
    }
    if (count < SHORTEST_COPIED_ARRAY)
        return false;
    Values *values = values_new(g->cx, count);
    for (Value *next = values->items; elements; elements = elements->next)
        *next++ = literal_value(g, elements);
    EMIT(E, CopyArray, to, add_constant(E, from_cell(values)));
    return true;
}

// Evaluates elements into new registers, up to a spread. Returns the first that it left.
// Holes come last, so that no suspension or loop hides one from the optimizing compiler.
static Ast *generate_element_run(Generation *g, Ast *first) {
    Register start = E->top;
    Ast *item = first;
    for (int count = 0; item && item->kind != AST_SPREAD && count < LONGEST_ELEMENT_RUN; count++) {
        Register element = new_register(E);
        if (item->kind != AST_HOLE)
            generate_into(g, item, element);
        item = item->next;
    }
    for (Register element = start; first != item; first = first->next, element++) {
        if (first->kind == AST_HOLE)
            generate_into(g, first, element);
    }
    return item;
}

void generate_spread_operand(Generation *g, const Ast *spread) {
    generate_into(g, spread->operand, new_register(E));
    load_temporary(g, not_iterable_message(g, spread->operand));
    set_position(g, spread->operand);
}

void generate_array(Generation *g, Ast *elements, Register to) {
    if (generate_constant_array(g, elements, to))
        return;
    Register array = E->top;
    Ast *item = generate_element_run(g, elements);
    int32_t count = E->top - array;
    E->top = array;
    EMIT(E, NewArray, item ? new_register(E) : to, array, count);
    if (!item)
        return;
    for (; item; E->top = array + 1) {
        if (item->kind == AST_SPREAD) {
            generate_spread_operand(g, item);
            EMIT(E, Runtime, array + 1, RUNTIME_append_spread, array, 3);
            item = item->next;
        } else {
            item = generate_element_run(g, item);
            EMIT(E, Runtime, array + 1, RUNTIME_append, array, E->top - array);
        }
    }
    emit_move(E, to, array);
    E->top = array;
}

// Properties. A key's register is NO_REGISTER unless the key is computed.

Register generate_key(Generation *g, Ast *property) {
    if (!(property->flags & AST_IS_COMPUTED))
        return NO_REGISTER;
    Register key = new_register(E);
    generate_into(g, property->key, key);
    set_position(g, property);
    EMIT(E, ToKey, key, key);
    return key;
}

static Argument key_argument(Generation *g, const Ast *property, Register key) {
    return key == NO_REGISTER ? CONSTANT(key_text(g, property->key)) : IN(key);
}

static void generate_named_function(Generation *g, const Ast *property, Register key, Register to) {
    FunctionNode *function = property->value->function;
    Value prefix = VALUE_UNDEFINED, name = ATOM(g->cx, empty);
    if (property->op == FORM_GETTER || property->op == FORM_SETTER)
        prefix = property->op == FORM_GETTER ? ATOM(g->cx, get) : ATOM(g->cx, set);
    if (key == NO_REGISTER)
        name = key_text(g, property->key);
    if (key == NO_REGISTER && !is_undefined(prefix)) {
        StringBuilder builder = {g->cx};
        builder_add_string(&builder, as_string(prefix));
        builder_add_unit(&builder, ' ');
        builder_add_string(&builder, as_string(name));
        name = from_cell(string_intern(g->cx, as_string(builder_finish(&builder))));
    }
    generate_closure(g, function, to, name);
    if (key != NO_REGISTER)
        RUNTIME(g, NO_REGISTER, set_function_name, IN(to), IN(key), CONSTANT(prefix));
}

void generate_keyed_value(Generation *g, Ast *property, Register key, Register to) {
    Ast *value = property->value;
    if (!is_anonymous_definition(value))
        generate_into(g, value, to);
    else if (value->kind == AST_FUNCTION)
        generate_named_function(g, property, key, to);
    else
        generate_class(g, value, to,
                       key == NO_REGISTER ? key_text(g, property->key) : ATOM(g->cx, empty), key);
}

static bool uses_home(const Ast *property) {
    return property->op != FORM_VALUE && property->value->function->traits & TRAIT_USES_HOME;
}

void generate_method(Generation *g, Ast *property, Register home, Register key, Register to) {
    ScopeMark mark = scope_mark(g);
    if (uses_home(property))
        EMIT(E, SetScoped, scope_enter_home(g), 0, 0, home);
    generate_named_function(g, property, key, to);
    scope_restore(g, mark);
}

void generate_define(Generation *g, Ast *property, Register object, Register key, Register value) {
    Key name = key == NO_REGISTER ? literal_key(g, property->key) : VALUE_HOLE;
    set_position(g, property);
    if (key == NO_REGISTER && !key_is_index(name))
        EMIT(E, DefineNamed, object, value, add_property_cache(E, name));
    else
        RUNTIME(g, NO_REGISTER, define_element, IN(object), key_argument(g, property, key),
                IN(value));
}

void generate_method_definition(Generation *g, Ast *property, Register home, int attributes) {
    Register top = E->top, key = generate_key(g, property), method = new_register(E);
    generate_method(g, property, home, key, method);
    RuntimeCall define = RUNTIME_define_method;
    if (property->op != FORM_METHOD) {
        define = property->op == FORM_GETTER ? RUNTIME_define_getter : RUNTIME_define_setter;
        attributes &= ~PROPERTY_WRITABLE;
    }
    const Argument arguments[] = {IN(home), key_argument(g, property, key), IN(method),
                                  CONSTANT(from_int32(attributes))};
    set_position(g, property);
    if (attributes == PROPERTY_DEFAULT)
        generate_define(g, property, home, key, method);
    else
        emit_runtime(g, NO_REGISTER, define, arguments, COUNT_OF(arguments));
    E->top = top;
}

// Objects

// The key, if the property can be one of those that NewObject is given; otherwise the hole.
static Key leading_key(Generation *g, const Ast *property, const Key *earlier, uint32_t count) {
    if (property->kind != AST_PROPERTY || property->flags & AST_IS_COMPUTED ||
        (property->op != FORM_VALUE && property->op != FORM_METHOD) || uses_home(property))
        return VALUE_HOLE;
    Key key = literal_key(g, property->key);
    for (uint32_t i = 0; i < count; i++) {
        if (earlier[i] == key)
            return VALUE_HOLE;
    }
    return key_is_index(key) ? VALUE_HOLE : key;
}

static NEVER_INLINE Values *leading_keys(Generation *g, const Ast *property) {
    Key keys[MAX_INLINE_CAPACITY];
    uint32_t count = 0;
    for (; property && count < MAX_INLINE_CAPACITY; property = property->next, count++) {
        Key key = leading_key(g, property, keys, count);
        if (is_hole(key))
            break;
        keys[count] = key;
    }
    Values *values = values_new(g->cx, count);
    memcpy(values->items, keys, count * sizeof(Key));
    return values;
}

static void add_property(Generation *g, Ast *property, Register object) {
    Register top = E->top;
    if (property->kind == AST_SPREAD) {
        Register source = generate_value(g, property->operand);
        set_position(g, property);
        RUNTIME(g, NO_REGISTER, copy_data_properties, IN(object), IN(source));
    } else if (property->op == FORM_PROTOTYPE) {
        Register prototype = generate_value(g, property->value);
        RUNTIME(g, NO_REGISTER, set_literal_prototype, IN(object), IN(prototype));
    } else if (property->op == FORM_VALUE) {
        Register key = generate_key(g, property), value = new_register(E);
        generate_keyed_value(g, property, key, value);
        generate_define(g, property, object, key, value);
    } else {
        generate_method_definition(g, property, object, PROPERTY_DEFAULT);
    }
    E->top = top;
}

// These two make the object with its first properties, and return those that are left.
static Ast *start_with_spread(Generation *g, Ast *spread, Register object) {
    Register source = generate_value(g, spread->operand);
    set_position(g, spread);
    RUNTIME(g, object, spread_object, IN(source));
    return spread->next;
}

static Ast *start_with_values(Generation *g, Ast *property, const Values *keys, Register object) {
    Register first = E->top;
    for (uint32_t i = 0; i < keys->cell.count; i++, property = property->next)
        generate_keyed_value(g, property, NO_REGISTER, new_register(E));
    EMIT(E, NewObject, object, first, (int32_t)keys->cell.count, add_constant(E, from_cell(keys)),
         add_literal_site(E));
    return property;
}

void generate_object(Generation *g, Ast *node, Register to) {
    const Values *keys = leading_keys(g, node->list);
    Ast *property = node->list;
    for (uint32_t i = 0; i < keys->cell.count; i++)
        property = property->next;
    Register first = E->top, object = property ? scratch_for(g, to) : to, top = E->top;
    property = node->list && node->list->kind == AST_SPREAD
                   ? start_with_spread(g, node->list, object)
                   : start_with_values(g, node->list, keys, object);
    E->top = top;
    for (; property; property = property->next)
        add_property(g, property, object);
    emit_move(E, to, object);
    E->top = first;
}
