// ast.h: the tree of one function, with its names resolved.
//
// A tree holds the body of only the function being compiled. An inner function is a summary, and
// a name that the function does not declare has no variable: the generator finds it by name.
// A pattern is the literal that it looks like, with an assignment for each default value.
#pragma once

#include "base/vector.h"
#include "syntax/name.h"

typedef struct Ast Ast;
typedef struct ScopeNode ScopeNode;
typedef struct FunctionNode FunctionNode;
typedef struct ClassNode ClassNode;

// Variables that no program can name. `this` is a keyword, and so is safe too.
#define HIDDEN_THIS "this"
#define HIDDEN_NEW_TARGET "new.target"
#define HIDDEN_CALLEE "<callee>" // the constructor whose parent super() calls
#define HIDDEN_HOME "<home>"     // the object whose prototype super.x reads
#define HIDDEN_FIELDS "<fields>" // the function that gives an instance its fields
#define HIDDEN_BRAND "<brand>"   // marks objects that have a class's private methods
#define HIDDEN_STATIC_BRAND "<static brand>"
#define HIDDEN_DEFAULT "*default*" // a module's unnamed default export
#define HIDDEN_MODULE "<module>"
#define HIDDEN_SETTER_SUFFIX '=' // the setter of #x is in #x=

typedef enum {
    DECLARED_VAR,
    DECLARED_FUNCTION, // at the top of a function or script
    DECLARED_PARAMETER,
    DECLARED_HIDDEN,
    DECLARED_FUNCTION_NAME, // a function expression's name for itself
    DECLARED_CATCH,         // a plain catch parameter, which a var may pass
    // No var may pass those from here on.
    DECLARED_SLOPPY_FUNCTION, // in a block, where it may be repeated
    DECLARED_LEXICAL_FUNCTION,
    DECLARED_LET,
    DECLARED_CONST,
    DECLARED_IMPORT,
    DECLARED_PRIVATE_FIELD,
    DECLARED_PRIVATE_METHOD,
    DECLARED_PRIVATE_GETTER,
    DECLARED_PRIVATE_SETTER,
    DECLARED_PRIVATE_ACCESSOR, // both
} Declared;

struct Variable {
    Name *name;
    ScopeNode *scope;
    Variable *next;     // in its scope
    Variable *shadowed; // the next declaration of the name, outward
    uint8_t declared;   // a Declared
    bool is_static;     // a private name
    bool is_captured;   // by an inner function, an eval, a mapped arguments object or an export
    bool is_assigned;   // anywhere but in its one initialization
    bool is_initialized;
    bool is_referenced;
    bool is_checked;        // some use may come before its initialization
    bool is_captured_early; // such a use is in an inner function
    bool is_only_measured;  // every use is `.length`
    bool is_linked;         // a module imports or exports it
    bool is_annex_b_only;   // a var that only a function in a block declares
    // Code that starts in this range of the source runs after its initialization.
    uint32_t safe_start, safe_end;
    uint32_t position;       // of its last declaration
    VECTOR(uint32_t) writes; // the positions in its own function that assign it, ascending
    Ast *first_value;        // for a var, the parameter of the same name
    bool is_placed;          // the generator's: it lives in a register that the caller filled
    int32_t index;           // the generator's: a register or a slot
};

typedef enum {
    BLOCK_SCOPE,
    WITH_SCOPE,
    // Those from here on hold vars.
    FUNCTION_SCOPE,
    BODY_SCOPE, // of a function whose parameters contain expressions
    TOP_SCOPE,  // of a script, eval or module
} ScopeNodeKind;

struct ScopeNode {
    ScopeNode *parent; // only while parsing
    Variable *variables, *last_variable;
    Ast *functions, *last_function; // declared here, and made on entry
    uint8_t kind;                   // a ScopeNodeKind
    bool shares_names_with_parent;  // a catch block or a function's body
    bool contains_eval;             // here or in any scope inside
    bool receives_eval_vars;        // a sloppy eval may add to it
    bool has_using, has_await_using;
    uint32_t depth;
    uint32_t start;
    uint32_t first_reference, first_candidate; // of those pending while it is open
    // Declared on demand, and given their values on entry.
    Variable *this_value, *new_target, *callee, *arguments, *function_name;
    // The generator's.
    int32_t scope_register;
    uint32_t dynamic_count;
};

enum {
    // What a function is.
    TRAIT_ARROW = 1 << 0,
    TRAIT_ASYNC = 1 << 1, // also a module with top-level await
    TRAIT_GENERATOR = 1 << 2,
    TRAIT_METHOD = 1 << 3, // accessors, class constructors and initializers are methods too
    TRAIT_GETTER = 1 << 4,
    TRAIT_SETTER = 1 << 5,
    TRAIT_CLASS_CONSTRUCTOR = 1 << 6,
    TRAIT_DEFAULT_CONSTRUCTOR = 1 << 7,
    TRAIT_INITIALIZER = 1 << 8, // the instance fields of a class, or its static fields and blocks
    TRAIT_SCRIPT = 1 << 9,
    TRAIT_EVAL = 1 << 10,
    TRAIT_DIRECT_EVAL = 1 << 11,
    TRAIT_MODULE = 1 << 12,
    TRAIT_DECLARATION = 1 << 13,
    TRAIT_NO_IN = 1 << 14,  // an arrow in the head of a for statement
    TRAIT_STATIC = 1 << 15, // an initializer
    // What was found in it.
    TRAIT_COMPLEX_PARAMETERS = 1 << 16,
    TRAIT_USES_HOME = 1 << 17,
    TRAIT_CONTAINS_EVAL = 1 << 18,
    // What every inner function inherits.
    TRAIT_STRICT = 1 << 19,
    TRAIT_IN_MODULE = 1 << 20,
    // What an arrow or a direct eval also inherits.
    TRAIT_IN_FUNCTION = 1 << 21,
    TRAIT_IN_METHOD = 1 << 22,
    TRAIT_IN_DERIVED_CONSTRUCTOR = 1 << 23,
    TRAIT_IN_INITIALIZER = 1 << 24,
    TRAIT_CLASS_HAS_FIELDS = 1 << 25, // known only once the class has ended
    // A script that may await, as a module may.
    TRAIT_PROMPT_ENTRY = 1 << 26,

    TRAITS_INHERITED = TRAIT_STRICT | TRAIT_IN_MODULE,
    TRAITS_LEXICAL = TRAITS_INHERITED | TRAIT_IN_FUNCTION | TRAIT_IN_METHOD |
                     TRAIT_IN_DERIVED_CONSTRUCTOR | TRAIT_IN_INITIALIZER | TRAIT_CLASS_HAS_FIELDS,
    TRAITS_TOP = TRAIT_SCRIPT | TRAIT_EVAL | TRAIT_MODULE,
    TRAITS_RESUMABLE = TRAIT_GENERATOR | TRAIT_ASYNC | TRAIT_MODULE,
    // These have no text of their own to parse again, so they are compiled with their class.
    TRAITS_SYNTHETIC = TRAIT_INITIALIZER | TRAIT_DEFAULT_CONSTRUCTOR,
};

struct FunctionNode {
    uint32_t traits;
    uint32_t start, end;      // the text that toString gives
    uint32_t summary;         // its index in the outline
    uint32_t length;          // the parameters before the first with a default
    uint32_t parameter_count; // a rest parameter is not counted
    Name *name;
    // Only in a function that is being compiled.
    bool maps_arguments;
    bool adds_brand; // an initializer, in a class with private methods
    Ast *parameters, *body;
    ScopeNode *scope, *body_scope;
};

struct ClassNode {
    Name *name;
    Variable *binding;
    ScopeNode *name_scope, *body_scope;
    Ast *heritage;
    Ast *members; // properties: the methods, and the fields whose keys are computed
    FunctionNode *constructor, *instance_initializer, *static_initializer;
};

// clang-format off
typedef enum {
    // Expressions       the fields that they use
    AST_NUMBER,          // number
    AST_BIGINT,          // text
    AST_STRING,          // text, and `spelling` if it was written as a name
    AST_REGEXP,          // text, regexp_flags
    AST_NULL,
    AST_TRUE,
    AST_FALSE,
    AST_TEMPLATE,        // list: strings alternate with expressions
    AST_TEMPLATE_OBJECT, // list: strings with `raw`; the first argument of a tag
    AST_IDENTIFIER,      // name, variable; also `this`, new.target and private names
    AST_ARRAY,           // list
    AST_HOLE,
    AST_SPREAD,          // operand
    AST_OBJECT,          // list of properties and spreads
    AST_PROPERTY,        // op: a PropertyForm; key, value, and for a field key_holder, field_scope
    AST_FUNCTION,        // function
    AST_CLASS,           // class_node
    AST_UNARY,           // op, operand
    AST_UPDATE,          // op, operand
    AST_BINARY,          // op, left, right
    AST_LOGICAL,         // op, left, right
    AST_PRIVATE_IN,      // left, right
    AST_ASSIGN,          // op: TOKEN_ASSIGN or the operator; left, right
    AST_CONDITIONAL,     // test, body, otherwise
    AST_SEQUENCE,        // list
    AST_MEMBER,          // object, property
    AST_INDEX,           // object, index
    AST_PRIVATE_MEMBER,  // object, index
    AST_SUPER,           // this_value, home; only as the object of a member or index
    AST_CALL,            // callee, arguments
    AST_NEW,             // callee, arguments
    AST_SUPER_CALL,      // callee (the running constructor), arguments, new_target, bound_this
    AST_OPTIONAL_CHAIN,  // operand
    AST_YIELD,           // operand or NULL
    AST_YIELD_STAR,      // operand
    AST_AWAIT,           // operand
    AST_IMPORT_CALL,     // left, right or NULL
    AST_IMPORT_META,
    // Statements
    AST_EMPTY,
    AST_EXPRESSION,      // operand
    AST_DECLARATION,     // op: a DeclarationForm; list of assignments, whose right may be NULL
    AST_FUNCTION_DECLARATION, // function, binding, annex_b, next_hoisted
    AST_BLOCK,           // scope, body
    AST_IF,              // test, body, otherwise
    AST_WHILE,           // test, body
    AST_DO_WHILE,        // test, body
    AST_FOR,             // scope, head, test, update, body; any but the body may be NULL
    AST_FOR_IN,          // scope, head, subject, body
    AST_FOR_OF,          // scope, head, subject, body
    AST_SWITCH,          // scope, subject, body: the cases
    AST_CASE,            // test or NULL, body
    AST_LABELLED,        // body
    AST_BREAK,           // target
    AST_CONTINUE,        // target
    AST_RETURN,          // operand or NULL
    AST_THROW,           // operand
    AST_TRY,             // body; scope, head (the parameter) and handler; finalizer
    AST_WITH,            // scope, subject, body
} AstKind;
// clang-format on

typedef enum {
    FORM_VALUE,
    FORM_PROTOTYPE, // __proto__: value
    FORM_METHOD,
    FORM_GETTER,
    FORM_SETTER,
    FORM_FIELD,
} PropertyForm;

typedef enum { FORM_VAR, FORM_LET, FORM_CONST, FORM_USING, FORM_AWAIT_USING } DeclarationForm;

enum {
    AST_IS_PARENTHESIZED = 1 << 0,
    AST_IS_WRITTEN = 1 << 1,      // an identifier that is assigned
    AST_IS_INITIALIZED = 1 << 2,  // a var's identifier in a declaration that runs at most once
    AST_IS_CHECKED = 1 << 3,      // an identifier that may be used before its initialization
    AST_IS_MEASURED = 1 << 4,     // the identifier in a read of `arguments.length`
    AST_IS_OPTIONAL = 1 << 5,     // a member, index or call after ?.
    AST_IS_COMPUTED = 1 << 6,     // a property
    AST_IS_STATIC = 1 << 7,       // a property
    AST_IS_PREFIX = 1 << 8,       // an update
    AST_IS_AWAITED = 1 << 9,      // for await
    AST_HAS_SPREAD = 1 << 10,     // an array, object or call
    AST_IS_DIRECT_EVAL = 1 << 11, // a call, if its callee turns out to be the built-in
    AST_HAS_TRAILING_COMMA = 1 << 12,
    AST_IS_TAGGED = 1 << 13,   // a call
    AST_MAY_SUSPEND = 1 << 14, // a loop
};

struct Ast {
    uint8_t kind, op;
    uint16_t flags;
    uint32_t start, end;
    uint32_t position; // where an error in it is reported
    Ast *next;         // in a list
    union {
        double number;
        Ast *operand, *list, *target;
        ClassNode *class_node;
        struct {
            Text text;
            union {
                Name *spelling;
                Text regexp_flags, raw;
            };
        };
        struct {
            Name *name;
            Variable *variable;
        };
        struct {
            Ast *left, *right;
        };
        struct {
            Ast *key, *value;
            Name *key_holder; // the hidden variable that keeps a computed key
            ScopeNode *field_scope;
        };
        struct {
            Ast *object, *index;
            Name *property;
        };
        struct {
            Ast *this_value, *home;
        };
        struct {
            Ast *callee, *arguments, *new_target, *bound_this;
        };
        struct {
            FunctionNode *function;
            Variable *binding;
            Variable *annex_b; // the var that also gets the function, when control reaches it
            Ast *next_hoisted;
        };
        struct {
            ScopeNode *scope;
            Ast *head, *body;
            union {
                Ast *test, *subject, *handler;
            };
            union {
                Ast *update, *otherwise, *finalizer;
            };
        };
    };
};

typedef struct {
    Text key, value;
} AttributeNode;

typedef struct {
    Text specifier;
    VECTOR(AttributeNode) attributes;
    uint32_t position;
} RequestNode;

enum { NO_REQUEST = -1 };

// An import, or an export. Absent names are NULL.
typedef struct {
    int32_t request; // NO_REQUEST in an export of the module's own variable
    Name *imported;  // absent for the whole namespace
    Name *local;     // absent in an export that is passed through
    Name *exported;  // absent in an import, and in `export *`
    Variable *variable;
    uint32_t position;
} LinkNode;

typedef struct {
    VECTOR(RequestNode) requests; // in source order, repeats included
    VECTOR(LinkNode) imports, exports;
} ModuleNode;

// Whether the variable is assigned between two positions of its own function.
bool variable_is_written_between(const Variable *variable, uint32_t start, uint32_t end);
