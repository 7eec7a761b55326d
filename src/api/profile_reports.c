// profile_reports.c: a profile as statistics for people, and as a .cpuprofile for their tools.
#include <inttypes.h>

#include "api/diagnostics.h"
#include "api/profile.h"
#include "base/json_text.h"
#include "jit/watch/tally.h"

// Statistics

static double milliseconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e6; }
static double megabytes(size_t bytes) { return (double)bytes / (1 << 20); }

static void write_tiers(const Profile *profile, FILE *out) {
#define X(name, text) text,
    static const char *const names[] = {TIERS(X)};
#undef X
    uint64_t total = 0;
    for (int tier = 0; tier < TIER_COUNT; tier++)
        total += profile->tier_nanoseconds[tier];
    fprintf(out, "Processor time: %.1f ms, in %u samples\n", milliseconds(total),
            profile->sample_count);
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        uint64_t share = profile->tier_nanoseconds[tier];
        fprintf(out, "  %-38s %9.1f ms %5.1f%%\n", names[tier], milliseconds(share),
                100 * (double)share / (double)MAX(total, 1));
    }
}

static void write_collections(const Heap *heap, FILE *out) {
    static const char *const names[] = {[COLLECT_MINOR] = "minor", [COLLECT_FULL] = "full"};
    HeapStatistics statistics = heap_statistics(heap);
    fprintf(out, "\nCollections: %8s %14s %14s %14s\n", "count", "total", "mean pause",
            "longest pause");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t count = statistics.pauses[i].count, total = statistics.pauses[i].total_nanoseconds;
        fprintf(out, "  %-10s %8" PRIu64 " %11.1f ms %11.2f ms %11.2f ms\n", names[i], count,
                milliseconds(total), milliseconds(total / MAX(count, 1)),
                milliseconds(statistics.pauses[i].longest_nanoseconds));
    }
    fprintf(out, "  heap of %.1f MB: %.1f MB live, a nursery of %.1f MB; %.1f MB outside it\n",
            megabytes(statistics.block_bytes), megabytes(statistics.live_bytes),
            megabytes(statistics.nursery_bytes), megabytes(statistics.external_bytes));
}

void diagnostics_write_statistics(const Profile *profile, FILE *out) {
    write_tiers(profile, out);
    write_collections(&profile->runtime->heap, out);
#if FANJET_JIT
    tally_write(profile->runtime, out);
#endif
}

// The Profile type of the Chrome DevTools Protocol. Ids count from 1, lines and columns from 0.

static void write_string(Context *cx, Value string, FILE *out) {
    size_t size;
    const char *text = string_to_utf8(cx, as_string(string), &size);
    json_text_write(out, text, size);
}

static void write_call_frame(Context *cx, const CallNode *node, FILE *out) {
    // The viewers know the root, the collector and the program by these names.
    static const char *const pseudonyms[TIER_COUNT] = {[0] = "(root)",
                                                       [TIER_PARSER] = "(parser)",
                                                       [TIER_COMPILER] = "(compiler)",
                                                       [TIER_COLLECTOR] = "(garbage collector)",
                                                       [TIER_HOST] = "(program)"};
    const Bytecode *bytecode = node->bytecode;
    fputs("{\"scriptId\":\"0\",\"functionName\":", out);
    if (bytecode)
        write_string(cx, bytecode->name, out);
    else
        fprintf(out, "\"%s\"", pseudonyms[node->tier]);
    Location at = {0};
    fputs(",\"url\":", out);
    if (bytecode && !(bytecode->flags & FUNCTION_BUILTIN)) {
        at = source_locate(cx, bytecode->source, bytecode->start);
        write_string(cx, bytecode->source->name, out);
    } else {
        fputs("\"\"", out);
    }
    fprintf(out, ",\"lineNumber\":%d,\"columnNumber\":%d}", (int)at.line - 1, (int)at.column - 1);
}

static Value write_profile(Context *cx, const Profile *profile, FILE *out) {
    const CallNode *nodes = profile->nodes;
    fputs("{\"nodes\":[", out);
    for (uint32_t i = 0; i < profile->node_count; i++) {
        fprintf(out, "%s\n{\"id\":%u,\"callFrame\":", i ? "," : "", i + 1);
        write_call_frame(cx, &nodes[i], out);
        fputs(",\"children\":[", out);
        for (uint32_t child = nodes[i].first_child; child; child = nodes[child].next_sibling)
            fprintf(out, "%u%s", child + 1, nodes[child].next_sibling ? "," : "");
        fputs("]}", out);
    }
    fprintf(out, "],\n\"startTime\":%" PRIu64 ",\"endTime\":%" PRIu64 ",\n\"samples\":[",
            profile->first_microseconds, profile->last_microseconds);
    for (uint32_t i = 0; i < profile->sample_count; i++)
        fprintf(out, "%s%u", i ? "," : "", profile->samples[i].node + 1);
    fputs("],\n\"timeDeltas\":[", out);
    for (uint32_t i = 0; i < profile->sample_count; i++)
        fprintf(out, "%s%u", i ? "," : "", profile->samples[i].microseconds);
    fputs("]}\n", out);
    return VALUE_UNDEFINED;
}

fj_value diagnostics_write_cpu_profile(fj_context *cx, const Profile *profile, FILE *out) {
    return GUARD_IN(cx, write_profile(context_of(cx), profile, out));
}
