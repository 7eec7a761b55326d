// streams.c: the memory that a loop walks through, and when its order does not matter.
//
// A step of the vector loop makes all its loads, then all its stores. Accesses to one element by
// one expression are a stream's own affair: a load sees what the iteration has stored. Between
// streams, which may be any views of one buffer, the addresses are compared ahead of the loop.
#include "jit/opt/vectorize/vectorizer.h"
#include "object/runtime.h"

enum { FURTHEST_OFFSET = 1 << 20 }; // in elements, so that it can go in an instruction

static bool is_stored_by_loops(Access access) {
    return access.alias == ALIAS_TYPED_ELEMENT || access.alias == ALIAS_DOUBLE_ELEMENT;
}

static int32_t element_size(const Stream *stream) {
    return 1 << memory_type_shift(stream->access.type);
}

static int32_t unit_size(const Stream *stream) { return 1 << memory_type_shift(stream->unit); }
static uint32_t unit_elements(const Stream *stream) { return MAX(stream->step, 1); }

// What a load gives after this value has been stored.
static Ref as_loaded(Graph *g, MemoryType type, Ref value) {
    Ref spare_bits = graph_int32(g, 32 - (8 << memory_type_shift(type)));
    switch (type) {
    case MEMORY_UINT8: return graph_pure(g, IR_I32And, value, graph_int32(g, UINT8_MAX));
    case MEMORY_UINT16: return graph_pure(g, IR_I32And, value, graph_int32(g, UINT16_MAX));
    case MEMORY_INT8:
    case MEMORY_INT16:
        return graph_pure(g, IR_I32Sar, graph_pure(g, IR_I32Shl, value, spare_bits), spare_bits);
    case MEMORY_FLOAT32: return graph_pure(g, IR_F64Fround, value, NO_NODE);
    default: return value;
    }
}

static Stream *add_stream(Vectorizer *v, Stream stream) {
    Graph *g = v->g;
    if (v->stream_count == MOST_STREAMS ||
        v->element_count + unit_elements(&stream) > MOST_ELEMENTS) {
        vectorizer_fail(v);
        return NULL;
    }
    stream.first_element = v->element_count;
    v->element_count += unit_elements(&stream);
    // This stands for the unit in the flat body. Its offset is the stream's number.
    Node load = {.access = {(int32_t)v->stream_count, stream.unit}};
    stream.loaded = GRAPH_ADD(g, IR_Load, load.bits, g->start, stream.base, NO_NODE);
    graph_set_rep(g, stream.loaded, memory_type_representation(stream.unit));
    vectorizer_mark_varying(v, stream.loaded, 0);
    v->streams[v->stream_count] = stream;
    return &v->streams[v->stream_count++];
}

void streams_note_hoisted(Vectorizer *v, Access access, Ref base, Ref index) {
    if (is_stored_by_loops(access))
        add_stream(
            v, (Stream){base, affine_of(v, index ?: graph_int32(v->g, 0)), 0, access, access.type});
}

static bool can_follow(const Vectorizer *v, Access access, int32_t step) {
    bool is_packed = (step == 2 || step == 4) && step << memory_type_shift(access.type) <= 4;
    if (access.type == MEMORY_TAGGED || access.type == MEMORY_WORD ||
        !(abs(step) == 1 || is_packed))
        return false;
    for (uint32_t i = 0; i < v->stream_count; i++)
        if (v->streams[i].step * step < 0)
            return false;
    return true;
}

// Returns the stream that an access belongs to, and sets which of its unit's elements that is.
static Stream *find_stream(Vectorizer *v, Access access, Ref base, Ref flat, uint32_t *element) {
    Affine index = flat ? affine_of(v, flat) : (Affine){0};
    int32_t step;
    if (vectorizer_varies(v, base) || !affine_has_steady_step(v, index, &step) ||
        !can_follow(v, access, step) ||
        !vectorizer_note(v, graph_bits_of(v->g, flat))->is_bounded ||
        index.offset < -FURTHEST_OFFSET || index.offset > FURTHEST_OFFSET) {
        vectorizer_fail(v);
        return NULL;
    }
    *element = index.offset & (abs(step) - 1);
    index.offset -= (int32_t)*element;
    for (Stream *stream = v->streams; stream < v->streams + v->stream_count; stream++) {
        if (stream->base == base && stream->index.symbol == index.symbol &&
            stream->index.offset == index.offset && stream->step == step &&
            stream->access.offset == access.offset && stream->access.type == access.type)
            return stream;
    }
    v->descends = step < 0;
    bool is_pair_of_bytes = step * (1 << memory_type_shift(access.type)) == 2;
    MemoryType unit = step < 2 ? access.type : is_pair_of_bytes ? MEMORY_UINT16 : MEMORY_INT32;
    return add_stream(v, (Stream){base, index, step, access, unit});
}

static Ref shift_of(Graph *g, const Stream *stream, uint32_t element) {
    return graph_int32(g, (int32_t)element * 8 * element_size(stream));
}

static Ref untouched(Graph *g, const Stream *stream, uint32_t element) {
    if (stream->step < 2)
        return stream->loaded;
    return as_loaded(g, stream->access.type,
                     graph_pure(g, IR_I32Shr, stream->loaded, shift_of(g, stream, element)));
}

Ref streams_untouched(Vectorizer *v, uint32_t element) {
    const Stream *stream = &v->streams[v->stream_count - 1];
    while (stream->first_element > element)
        stream--;
    return untouched(v->g, stream, element - stream->first_element);
}

Ref streams_load(Vectorizer *v, const Ref *elements, Access access, Ref base, Ref index) {
    uint32_t element;
    Stream *stream = find_stream(v, access, base, index, &element);
    if (!stream)
        return NO_NODE;
    stream->last_load = ++v->access_count;
    Ref stored = elements[stream->first_element + element];
    return stored ? as_loaded(v->g, access.type, stored) : untouched(v->g, stream, element);
}

void streams_store(Vectorizer *v, Ref *elements, Access access, Ref base, Ref index, Ref value) {
    uint32_t element;
    Stream *stream =
        is_stored_by_loops(access) ? find_stream(v, access, base, index, &element) : NULL;
    if (!stream) {
        vectorizer_fail(v);
        return;
    }
    stream->first_store = stream->first_store ?: ++v->access_count;
    elements[stream->first_element + element] = value;
}

// What is stored

static bool may_be(Vectorizer *v, Ref value, Ref old, int depth) {
    enum { DEEPEST = 8 };
    if (value == old || graph_op(v->g, value) != IR_Select || !vectorizer_varies(v, value))
        return value == old;
    return depth == DEEPEST || may_be(v, graph_input(v->g, value, 1), old, depth + 1) ||
           may_be(v, graph_input(v->g, value, 2), old, depth + 1);
}

// To write back what an element already holds could undo another agent's store.
static void require_unshared(Vectorizer *v) {
    Graph *g = v->g;
    Node load = {.access = {0, MEMORY_UINT8, .alias = ALIAS_VOLATILE}};
    Ref flag = graph_word(g, (uintptr_t)&g->context->runtime->shares_memory);
    v->preheader = GRAPH_ADD(g, IR_Load, load.bits, v->preheader, flag, NO_NODE);
    graph_node(g, v->preheader)->rep = REP_INT32;
    graph_node(g, v->preheader)->type = TYPE_UINT31;
    preheader_require(v, graph_not(g, v->preheader));
}

static Ref assemble_unit(Graph *g, const Stream *stream, const Ref *elements) {
    uint32_t element_mask = (1U << 8 * element_size(stream)) - 1, kept = 0;
    Ref unit = graph_int32(g, 0);
    for (uint32_t i = 0; i < unit_elements(stream); i++) {
        if (!elements[i]) {
            kept |= element_mask << i * 8 * element_size(stream);
            continue;
        }
        Ref bits = graph_pure(g, IR_I32And, elements[i], graph_int32(g, (int32_t)element_mask));
        unit =
            graph_pure(g, IR_I32Or, unit, graph_pure(g, IR_I32Shl, bits, shift_of(g, stream, i)));
    }
    return graph_pure(g, IR_I32Or, unit,
                      graph_pure(g, IR_I32And, stream->loaded, graph_int32(g, (int32_t)kept)));
}

void streams_finish(Vectorizer *v, const Ref *all_elements) {
    Graph *g = v->g;
    bool writes_back = false, is_packed = false;
    for (Stream *stream = v->streams; stream < v->streams + v->stream_count; stream++) {
        const Ref *elements = &all_elements[stream->first_element];
        // A unit's other elements have had no bounds check. The next iteration's covers the end.
        if (stream->step > 1)
            preheader_require(v, graph_pure(g, IR_I32LessEqual, graph_int32(g, 0),
                                            affine_start(v, stream->index)));
        is_packed |= stream->step > 1;
        if (!stream->first_store)
            continue;
        for (uint32_t i = 0; i < unit_elements(stream); i++)
            writes_back |= !elements[i] || may_be(v, elements[i], untouched(g, stream, i), 0);
        stream->stored = stream->step > 1 ? assemble_unit(g, stream, elements) : elements[0];
        // An ordinary array's NaNs must be told from its holes.
        if (stream->access.alias == ALIAS_DOUBLE_ELEMENT)
            VECTOR_PUSH(g->arena, &v->hazards,
                        graph_not(g, graph_pure(g, IR_F64Equal, stream->stored, stream->stored)));
    }
    v->spares_last |= is_packed;
    if (writes_back)
        require_unshared(v);
}

// Overlap

// Addresses are taken modulo 2**32, which can only make two streams seem nearer than they are.
// Walking downward is the mirror image of walking upward.
static Ref distance(Vectorizer *v, const Stream *from, const Stream *to) {
    Graph *g = v->g;
    const Stream *ends[] = {from, to};
    Ref addresses[2];
    uint32_t offsets[2];
    for (int i = 0; i < 2; i++) {
        Ref size = graph_int32(g, element_size(ends[i]));
        addresses[i] = graph_pure(g, IR_I32Add, graph_pure(g, IR_WordToI32, ends[i]->base, NO_NODE),
                                  graph_pure(g, IR_I32Mul, ends[i]->index.symbol, size));
        offsets[i] = (uint32_t)ends[i]->index.offset * element_size(ends[i]) +
                     ends[i]->access.offset + (v->descends ? unit_size(ends[i]) : 0);
    }
    int far = !v->descends;
    return graph_pure(g, IR_I32Add, graph_pure(g, IR_I32Sub, addresses[far], addresses[!far]),
                      graph_int32(g, (int32_t)(offsets[far] - offsets[!far])));
}

static void require_outside(Vectorizer *v, Ref distance, int32_t low, int32_t high) {
    Graph *g = v->g;
    preheader_require(v, graph_pure(g, IR_U32Less, graph_int32(g, high - low),
                                    graph_pure(g, IR_I32Sub, distance, graph_int32(g, low))));
}

// Streams of one speed keep their distance. A store may lie behind a load, or a whole step ahead.
static void require_distance(Vectorizer *v, const Stream *store, const Stream *other) {
    int32_t reach = (int32_t)v->lane_count * unit_size(store) - 1;
    int32_t low = other->stored                           ? -reach
                  : other->last_load > store->first_store ? 1 - unit_size(store)
                                                          : 1;
    require_outside(v, distance(v, other, store), low, reach);
}

// Runs only the iterations before `from` comes to where `to` begins.
static void stop_short(Vectorizer *v, const Stream *from, const Stream *to) {
    Graph *g = v->g;
    Ref gap = distance(v, from, to), size = graph_int32(g, unit_size(from));
    preheader_require(v, graph_pure(g, IR_U32LessEqual, size, gap));
    if (from->step)
        preheader_limit(v, graph_pure(g, IR_I32Sub, gap, size), unit_size(from));
}

void streams_require_independence(Vectorizer *v) {
    const Stream *end = v->streams + v->stream_count;
    for (const Stream *store = v->streams; store < end; store++) {
        for (const Stream *other = v->streams; other < end && store->stored; other++) {
            if (other->access.alias != store->access.alias || (other->stored && other >= store))
                continue;
            if (other->step && unit_size(other) == unit_size(store)) {
                require_distance(v, store, other);
            } else {
                stop_short(v, store, other);
                stop_short(v, other, store);
            }
        }
    }
}
