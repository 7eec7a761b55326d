// generate_class.c: defining a class, and the functions that give it and its instances fields.
#include "bytecode/generate.h"

#include "object/shape.h"

static Place place_of_class_variable(Generation *g, Name *name) {
    return place_by_name(g, g->scope_info, atom_of_name(g->compilation, name));
}

static bool is_brand(const Variable *variable) {
    return text_equals(variable->name->text, TEXT(HIDDEN_BRAND)) ||
           text_equals(variable->name->text, TEXT(HIDDEN_STATIC_BRAND));
}

// A brand is described by the first of its methods, for the message when an object lacks it.
static void make_private_names(Generation *g, const ScopeNode *scope) {
    Register symbol = new_register(E);
    Name *latest = NULL;
    for (const Variable *v = scope->variables; v; v = v->next) {
        if (v->declared >= DECLARED_PRIVATE_FIELD)
            latest = v->name;
        if (v->declared != DECLARED_PRIVATE_FIELD && !is_brand(v))
            continue;
        RUNTIME(g, symbol, new_private_name, CONSTANT(atom_of_name(g->compilation, latest)));
        Place place = place_of_variable(g, v);
        place_initialize(g, &place, symbol);
    }
    E->top = symbol;
}

static uint32_t count_fields(const FunctionNode *initializer) {
    uint32_t count = initializer ? initializer->adds_brand : 0;
    for (const Ast *field = initializer ? initializer->body : NULL; field; field = field->next)
        count++;
    return count;
}

// The constructor's home is the prototype, which is made after it.
static void make_constructor(Generation *g, const ClassNode *class, Register constructor,
                             Register prototype, Value name, Argument heritage,
                             Argument computed_name) {
    ScopeMark mark = scope_mark(g);
    Register home =
        class->constructor->traits & TRAIT_USES_HOME ? scope_enter_home(g) : NO_REGISTER;
    Bytecode *bytecode = generate_closure(g, class->constructor, constructor, name);
    bytecode->expected_properties += count_fields(class->instance_initializer);
    RUNTIME(g, prototype, make_class, IN(constructor), heritage, computed_name);
    if (home != NO_REGISTER)
        EMIT(E, SetScoped, home, 0, 0, prototype);
    scope_restore(g, mark);
}

static void define_member(Generation *g, Ast *member, Register home) {
    if (!member->key_holder) {
        generate_method_definition(g, member, home, PROPERTY_HIDDEN);
        return;
    }
    // A field's computed key, or a private method, waits in a variable.
    Register value = member->op == FORM_FIELD ? generate_key(g, member) : new_register(E);
    if (member->op != FORM_FIELD)
        generate_method(g, member, home, NO_REGISTER, value);
    Place place = place_of_class_variable(g, member->key_holder);
    place_initialize(g, &place, value);
    E->top = value;
}

static Register make_initializer(Generation *g, FunctionNode *initializer, Register home,
                                 Text name) {
    Register closure = new_register(E);
    ScopeMark mark = scope_mark(g);
    if (initializer->traits & TRAIT_USES_HOME)
        EMIT(E, SetScoped, scope_enter_home(g), 0, 0, home);
    generate_closure(g, initializer, closure, atom_of_text(g->compilation, name));
    scope_restore(g, mark);
    return closure;
}

static void finish_class(Generation *g, const ClassNode *class, Register constructor,
                         Register prototype) {
    if (class->instance_initializer) {
        Place place = place_of_hidden(g, g->scope_info, TEXT(HIDDEN_FIELDS));
        Text name = TEXT("<instance_members_initializer>");
        place_initialize(g, &place,
                         make_initializer(g, class->instance_initializer, prototype, name));
    }
    if (class->binding) {
        Place place = place_of_variable(g, class->binding);
        place_initialize(g, &place, constructor);
    }
    if (class->static_initializer) {
        Text name = TEXT("<static_initializer>");
        Register closure = make_initializer(g, class->static_initializer, constructor, name);
        emit_call_method(g, closure, closure, constructor);
    }
}

void generate_class(Generation *g, Ast *node, Register to, Value name, Register computed_name) {
    generate_check_depth(g); // a field's class comes here without passing `generate_into`
    const ClassNode *class = node->class_node;
    bool was_strict = g->is_strict;
    g->is_strict = true;
    ScopeMark mark = scope_enter(g, class->name_scope);
    Argument heritage = CONSTANT(VALUE_HOLE);
    if (class->heritage)
        heritage = IN(generate_value(g, class->heritage));
    scope_enter(g, class->body_scope);
    make_private_names(g, class->body_scope);
    Register constructor = new_register(E), prototype = new_register(E);
    set_position(g, class->heritage ? class->heritage : node);
    make_constructor(g, class, constructor, prototype,
                     class->name ? atom_of_name(g->compilation, class->name) : name, heritage,
                     computed_name == NO_REGISTER ? CONSTANT(VALUE_HOLE) : IN(computed_name));
    for (Ast *member = class->members; member; member = member->next)
        define_member(g, member, member->flags & AST_IS_STATIC ? constructor : prototype);
    set_position(g, node);
    finish_class(g, class, constructor, prototype);
    emit_move(E, to, constructor);
    scope_restore(g, mark);
    g->is_strict = was_strict;
}

// Initializers

// Each field and static block has a function scope, with `this` and new.target of its own.
static void enter_element_scope(Generation *g, ScopeNode *scope) {
    place_received_values(g, scope);
    scope_allocate(g, scope);
    store_received_values(g, scope);
    scope_make_functions(g, scope);
}

static void define_private(Generation *g, const Place *name, Register value) {
    EMIT(E, DefinePrivate, REGISTER_THIS, place_value(g, name), value,
         add_property_cache(E, VALUE_HOLE));
}

static void define_field(Generation *g, Ast *field) {
    Register key = NO_REGISTER;
    if (field->key_holder) {
        Place holder = place_of_class_variable(g, field->key_holder);
        key = place_value(g, &holder);
    }
    if (field->value)
        enter_element_scope(g, field->field_scope);
    Register value = new_register(E);
    if (field->value)
        generate_keyed_value(g, field, key, value);
    else
        emit_load(E, value, VALUE_UNDEFINED);
    set_position(g, field);
    if (key == NO_REGISTER && field->key->kind == AST_IDENTIFIER) {
        Place name = place_of_class_variable(g, field->key->name);
        define_private(g, &name, value);
    } else {
        generate_define(g, field, REGISTER_THIS, key, value);
    }
}

void generate_initializer_body(Generation *g) {
    ScopeMark mark = scope_mark(g);
    if (g->function->adds_brand) {
        bool is_static = function_is(g, TRAIT_STATIC);
        Place brand = place_of_hidden(g, g->scope_info,
                                      is_static ? TEXT(HIDDEN_STATIC_BRAND) : TEXT(HIDDEN_BRAND));
        define_private(g, &brand, load_temporary(g, VALUE_TRUE));
    }
    for (Ast *element = g->function->body; element; element = element->next) {
        scope_restore(g, mark);
        if (element->kind == AST_PROPERTY) {
            define_field(g, element);
        } else {
            enter_element_scope(g, element->scope);
            generate_scope_body(g, element->scope, element->body);
        }
    }
    scope_restore(g, mark);
}

void generate_field_initialization(Generation *g, const ScopeInfo *from, Register instance) {
    if (!function_is(g, TRAIT_CLASS_HAS_FIELDS))
        return;
    Place place = place_of_hidden(g, from, TEXT(HIDDEN_FIELDS));
    Register initializer = place_value(g, &place);
    emit_call_method(g, initializer, initializer, instance);
    E->top = initializer;
}
