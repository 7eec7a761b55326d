// access.c: how a named property is reached from every object of one shape.
#include "object/access.h"

#include "object/named.h"

static const AccessPlan generic = {ACCESS_GENERIC};

// A typed array takes every key that spells a number for an element.
static bool may_spell_number(Context *cx, Key key) {
    if (!is_string(key) || !as_string(key)->length)
        return false;
    uint16_t first = string_at(as_string(key), 0);
    return first == '-' || (first >= '0' && first <= '9') || key == ATOM(cx, Infinity) ||
           key == ATOM(cx, NaN);
}

// Whether the shape's fields tell if its objects have the key.
static bool fields_decide(Context *cx, const Shape *shape, Key key) {
    switch (shape->object_kind) {
    case KIND_ARRAY:
    case KIND_STRING_OBJECT: return key != ATOM(cx, length);
    case KIND_TYPED_ARRAY: return !may_spell_number(cx, key);
    case KIND_MODULE_NAMESPACE:
    case KIND_PROXY:
    case KIND_CALLABLE_PROXY: return key_is_private(key);
    default: return !(shape->cell.flags & SHAPE_LAZY) || !key_is_lazy(cx, key);
    }
}

static AccessPlan plan_for_field(const Shape *shape, Field *field, AccessKind kind) {
    bool is_inline = field->slot < shape->inline_capacity;
    return (AccessPlan){kind, field, .is_inline = is_inline,
                        .index = is_inline ? field->slot : field->slot - shape->inline_capacity};
}

static AccessPlan plan_own(Context *cx, Shape *shape, Key key) {
    if (shape->cell.flags & SHAPE_RETIRED || !fields_decide(cx, shape, key))
        return generic;
    Field *field = shape_find(cx, shape, key);
    if (!field)
        return (AccessPlan){ACCESS_MISSING};
    if (field->attributes & FIELD_BINDING)
        return generic;
    return plan_for_field(shape, field,
                          field->attributes & PROPERTY_ACCESSOR ? ACCESS_ACCESSOR : ACCESS_DATA);
}

static AccessPlan plan_inherited(Context *cx, Object *prototype, Key key) {
    AccessPlan plan = {ACCESS_MISSING};
    if (key_is_private(key)) // it is never inherited, and reading one that is missing throws
        return generic;
    if (!prototype)
        return plan;
    Watchpoint *chain = prototype_watch_chain(cx, prototype);
    if (!chain)
        return generic;
    uint32_t links = 0;
    for (Object *holder = prototype; holder; holder = object_shape(cx, holder)->prototype) {
        note_link(cx, &links);
        plan = plan_own(cx, object_shape(cx, holder), key);
        if (plan.kind == ACCESS_GENERIC)
            return generic;
        if (plan.kind != ACCESS_MISSING) {
            plan.holder = holder;
            break;
        }
    }
    plan.chain = chain;
    return plan;
}

static AccessPlan observed(Shape *shape, AccessPlan plan) {
    return plan.kind != ACCESS_GENERIC && shape_observe(shape) ? plan : generic;
}

AccessPlan access_plan_get(Context *cx, uint32_t shape_id, Key key) {
    if (shape_id == SHAPE_ID_NONE || key_is_index(key))
        return generic;
    if (shape_id == SHAPE_ID_STRING && key == ATOM(cx, length))
        return (AccessPlan){ACCESS_STRING_LENGTH};
    if (shape_id < SHAPE_ID_FIRST_OBJECT)
        return plan_inherited(cx, primitive_prototype(cx, shape_id), key);
    Shape *shape = cx->runtime->shapes[shape_id];
    if (shape->object_kind == KIND_ARRAY && key == ATOM(cx, length))
        return observed(shape, (AccessPlan){ACCESS_ARRAY_LENGTH});
    AccessPlan plan = plan_own(cx, shape, key);
    if (plan.kind == ACCESS_MISSING)
        plan = plan_inherited(cx, shape->prototype, key);
    return observed(shape, plan);
}

static AccessPlan plan_add(Context *cx, Shape *shape, Key key, Watchpoint *chain) {
    if (shape_is_own(shape) ||
        (shape->cell.flags & SHAPE_LAZY && shape->slot_count == MAX_LAZY_FIELDS) ||
        (!shape_is_extensible(shape) && !key_is_private(key)))
        return generic;
    Shape *next = shape_add_field(cx, shape, key, PROPERTY_DEFAULT);
    if (!next)
        return generic;
    AccessPlan plan = plan_for_field(next, &next->added, ACCESS_ADD);
    plan.next = next;
    plan.chain = chain;
    return plan;
}

static bool is_read_only(const AccessPlan *plan) {
    return plan->kind == ACCESS_DATA && !(plan->field->attributes & PROPERTY_WRITABLE);
}

AccessPlan access_plan_set(Context *cx, uint32_t shape_id, Key key) {
    if (shape_id < SHAPE_ID_FIRST_OBJECT || key_is_index(key))
        return generic;
    Shape *shape = cx->runtime->shapes[shape_id];
    if (shape->object_kind >= KIND_FIRST_CALLABLE && key == ATOM(cx, prototype))
        return generic; // `field_store` may keep the hint constant
    AccessPlan plan = plan_own(cx, shape, key);
    if (plan.kind != ACCESS_MISSING)
        return is_read_only(&plan) ? generic : observed(shape, plan);
    plan = plan_inherited(cx, shape->prototype, key);
    if (plan.kind == ACCESS_ACCESSOR)
        return observed(shape, plan);
    if (plan.kind == ACCESS_GENERIC || is_read_only(&plan))
        return generic;
    return plan_add(cx, shape, key, plan.chain);
}

AccessPlan access_plan_define(Context *cx, uint32_t shape_id, Key key) {
    if (shape_id < SHAPE_ID_FIRST_OBJECT || key_is_index(key))
        return generic;
    Shape *shape = cx->runtime->shapes[shape_id];
    AccessPlan plan = plan_own(cx, shape, key);
    if (plan.kind == ACCESS_MISSING)
        return plan_add(cx, shape, key, NULL);
    bool overwrites = plan.kind == ACCESS_DATA && plan.field->attributes == PROPERTY_DEFAULT &&
                      !key_is_private(key) && !shape_is_own(shape);
    return overwrites ? plan : generic;
}
