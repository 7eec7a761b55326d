// proxy.c: the Proxy constructor.                            #sec-proxy-constructor
#include "object/proxy.h"

#include "builtins/builtin.h"

static Value proxy_constructor(Context *cx, Value self, const Args *args) {
    if (is_undefined(args->new_target))
        return throw_missing_new(cx, args);
    return proxy_new(cx, arg(args, 0), arg(args, 1));
}

static Value revoke(Context *cx, Value self, const Args *args) {
    Value *proxy = &args->callee->data[0];
    if (!is_null(*proxy))
        as_proxy(*proxy)->target = as_proxy(*proxy)->handler = VALUE_NULL;
    *proxy = VALUE_NULL;
    return VALUE_UNDEFINED;
}

// Proxy.revocable ( target, handler )                        #sec-proxy.revocable
static Value proxy_revocable(Context *cx, Value self, const Args *args) {
    Value proxy = TRY(proxy_new(cx, arg(args, 0), arg(args, 1)));
    NativeFunction *revoker = native_function_new(cx, revoke, ATOM(cx, empty), 0, 1);
    revoker->data[0] = proxy;
    Object *result = object_new(cx);
    object_add(cx, result, key_from_ascii(cx, "proxy"), proxy, PROPERTY_DEFAULT);
    object_add(cx, result, key_from_ascii(cx, "revoke"), from_cell(revoker), PROPERTY_DEFAULT);
    return from_cell(result);
}

// clang-format off
static const Builtin proxy_properties[] = {
    METHOD("revocable", 2, proxy_revocable),
};

const BuiltinObject builtin_proxy = {"Proxy", proxy_constructor, 2, .is_constructor = true, PROPERTIES(proxy_properties)};
// clang-format on
