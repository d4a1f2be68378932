/* Google's pprof: the message Profile of its profile.proto, before compression. */
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"

#include <math.h>
#include <string.h>

/* The numbers of the fields, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
};
enum {
    TYPE_NAME = 1,
    TYPE_UNIT = 2
};
enum {
    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE = 2
};
enum {
    LOCATION_ID = 1,
    LOCATION_LINE = 4
};
enum {
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2
};
enum {
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4
};

struct message {
    unsigned char *items;
    size_t count, capacity;
};

static void put_varint(struct message *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *ARRAY_ADD(*message) = value | 0x80;
    *ARRAY_ADD(*message) = value;
}

static void put_number(struct message *message, unsigned field, uint64_t value)
{
    put_varint(message, field << 3);
    put_varint(message, value);
}

static void put_bytes(struct message *message, unsigned field, const void *bytes, size_t size)
{
    put_varint(message, field << 3 | 2);
    put_varint(message, size);
    memcpy(ARRAY_RESERVE(*message, message->count + size) + message->count, bytes, size);
    message->count += size;
}

/* Empties `inner` for its next use. */
static void put_message(struct message *message, unsigned field, struct message *inner)
{
    put_bytes(message, field, inner->items, inner->count);
    inner->count = 0;
}

struct encoder {
    struct message profile, part, line;
    struct intern strings, functions, locations;
};

static void put_type(struct encoder *encoder, const char *name, const char *unit)
{
    put_number(&encoder->part, TYPE_NAME, intern_text(&encoder->strings, name));
    put_number(&encoder->part, TYPE_UNIT, intern_text(&encoder->strings, unit));
    put_message(&encoder->profile, PROFILE_SAMPLE_TYPE, &encoder->part);
}

/* Ids count from 1. A function has no system name, or pprof would shorten overloads to one. */
static uint32_t function_id(struct encoder *encoder, const struct export_node *node)
{
    uint32_t key[] = {intern_text(&encoder->strings, node->name),
                      intern_text(&encoder->strings, node->file)};
    bool is_new;
    uint32_t id = intern(&encoder->functions, key, sizeof key, &is_new) + 1;

    if (is_new) {
        put_number(&encoder->part, FUNCTION_ID, id);
        put_number(&encoder->part, FUNCTION_NAME, key[0]);
        put_number(&encoder->part, FUNCTION_FILE, key[1]);
        put_message(&encoder->profile, PROFILE_FUNCTION, &encoder->part);
    }
    return id;
}

static uint32_t location_id(struct encoder *encoder, const struct export_node *node)
{
    uint32_t key[] = {function_id(encoder, node), node->line};
    bool is_new;
    uint32_t id = intern(&encoder->locations, key, sizeof key, &is_new) + 1;

    if (is_new) {
        put_number(&encoder->line, LINE_FUNCTION, key[0]);
        put_number(&encoder->line, LINE_NUMBER, key[1]);
        put_number(&encoder->part, LOCATION_ID, id);
        put_message(&encoder->part, LOCATION_LINE, &encoder->line);
        put_message(&encoder->profile, PROFILE_LOCATION, &encoder->part);
    }
    return id;
}

static uint64_t nanoseconds(double seconds)
{
    return (uint64_t)fmin(round(seconds * 1e9), 0x1p62);
}

/* A message is just its fields one after the other, so they can be written as they come. */
static void flush(struct encoder *encoder, FILE *out)
{
    fwrite(encoder->profile.items, 1, encoder->profile.count, out);
    encoder->profile.count = 0;
}

void write_pprof(FILE *out, const struct stack_table *stacks, const struct trace *trace)
{
    uint32_t *ids = xcalloc(stacks->count, sizeof *ids);
    struct encoder encoder = {0};

    intern_text(&encoder.strings, "");
    put_type(&encoder, stacks->is_sampled ? "samples" : "calls", "count");
    put_type(&encoder, stacks->is_sampled ? "cpu" : "wall", "nanoseconds");
    put_number(&encoder.profile, PROFILE_TIME, trace->realtime);
    put_number(&encoder.profile, PROFILE_DURATION,
               nanoseconds(trace_seconds(trace, (double)trace->length)));
    for (uint32_t i = 0; i < stacks->count; i++) {
        const struct export_node *node = &stacks->items[i];

        ids[i] = location_id(&encoder, node);
        if (node->count == 0 && node->seconds == 0)
            continue;
        for (uint32_t at = i; at != NONE; at = stacks->items[at].parent)
            put_number(&encoder.part, SAMPLE_LOCATION, ids[at]);
        put_number(&encoder.part, SAMPLE_VALUE, node->count);
        put_number(&encoder.part, SAMPLE_VALUE, nanoseconds(node->seconds));
        put_message(&encoder.profile, PROFILE_SAMPLE, &encoder.part);
        flush(&encoder, out);
    }
    for (uint32_t i = 0; i < intern_count(&encoder.strings); i++)
        put_bytes(&encoder.profile, PROFILE_STRING, intern_key(&encoder.strings, i),
                  intern_size(&encoder.strings, i));
    flush(&encoder, out);
    intern_free(&encoder.strings);
    intern_free(&encoder.functions);
    intern_free(&encoder.locations);
    free(encoder.profile.items);
    free(encoder.part.items);
    free(encoder.line.items);
    free(ids);
}
