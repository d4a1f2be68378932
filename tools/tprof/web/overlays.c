#include "tools/tprof/web/overlays.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/output/report.h"

/* A timeline shows one message for this many segments. A message takes the bytes of about four
 * segments, so the messages get a fifth as much room. */
#define SEGMENTS_PER_MESSAGE 20

struct messages {
    ARRAY(struct message_arrow) kept;
    size_t most;
    uint64_t seen;
    unsigned short random[3]; /* with a fixed seed, so that a trace always gives the same page */
};

/* Puts each message at a random place in the list, and drops what falls beyond `most`. So every
 * prefix of the list is a fair sample. */
static void keep_message(void *context, const struct message_arrow *message)
{
    struct messages *messages = context;
    size_t place = (size_t)(erand48(messages->random) * (double)++messages->seen);

    if (messages->kept.count < messages->most) {
        struct message_arrow *last = ARRAY_ADD(messages->kept);

        *last = messages->kept.items[place];
    }
    if (place < messages->kept.count)
        messages->kept.items[place] = *message;
}

struct messages *messages_want(struct trace *trace, size_t most)
{
    struct messages *messages = xcalloc(1, sizeof *messages);

    *messages = (struct messages){.most = most, .random = {1, 2, 3}};
    waits_visit_messages(trace, keep_message, messages);
    return messages;
}

void messages_free(struct messages *messages)
{
    if (messages != NULL)
        free(messages->kept.items);
    free(messages);
}

static bool has_location(const struct timeline_window *window, uint32_t location)
{
    return location >= window->first && location < window->end;
}

void add_messages(json_t *json, const struct messages *messages,
                  const struct timeline_window *window)
{
    json_t *items = json_array();
    size_t found = 0;

    EACH (message, messages->kept) {
        const json_int_t numbers[] = {message->from, (json_int_t)(message->sent - window->from),
                                      message->to, (json_int_t)(message->received - message->sent),
                                      (json_int_t)message->bytes};

        if (message->received < window->from || message->sent > window->to ||
            !(has_location(window, message->from) || has_location(window, message->to)) ||
            found++ >= window->segments / SEGMENTS_PER_MESSAGE)
            continue;
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            json_array_append_new(items, json_integer(numbers[i]));
    }

    double stands_for = found > 0 ? (double)messages->seen / (double)messages->kept.count : 0;

    json_object_set_new(json, "messages",
                        json_pack("{so so}", "total",
                                  cell_count((uint64_t)((double)found * stands_for + 0.5)), "items",
                                  items));
}

/* A strip, and the time up to which it is filled. Its values are numbers from 0, or NONE. */
struct overlay {
    struct strip strip;
    uint64_t reached;
};

static uint32_t number_from_one(void *unused, uint32_t value)
{
    (void)unused;
    return value == NONE ? 0 : value + 1;
}

static void add_span(struct overlay *overlay, uint64_t begin, uint64_t end, uint32_t value)
{
    if (begin > overlay->reached)
        strip_add(&overlay->strip, overlay->reached = begin, NONE);
    if (end > overlay->reached)
        strip_add(&overlay->strip, overlay->reached = end, value);
}

static uint32_t number_cause(struct map *numbers, json_t *causes, const struct trace *trace,
                             const struct single_wait *wait)
{
    uint32_t location = wait->cause_location;
    uint32_t rank = location != NONE ? trace->locations.items[location].rank : NONE;
    uint32_t number = map_number(numbers, map_key(wait->kind, rank));

    if (number == json_array_size(causes))
        json_array_append_new(causes, json_pack("{ss so}", "kind", wait_kind_name(wait->kind),
                                                "rank", cell_id(rank)));
    return number;
}

void add_waits(json_t *json, struct trace *trace, const struct timeline *timeline,
               const struct timeline_window *window, struct track pattern)
{
    const struct waits *waits = trace_result(trace, &waits_analysis);
    json_t *tracks = json_array(), *causes = json_array();
    struct overlay overlay = {0};
    struct map numbers = {0};

    for (size_t i = 0; i < waits->singles.count; i++) {
        const struct single_wait *wait = &waits->singles.items[i];

        if (!has_location(window, wait->location))
            continue;
        if (i == 0 || wait[-1].location != wait->location)
            overlay = (struct overlay){timeline_strip(timeline, wait->location, pattern), 0};
        add_span(&overlay, wait->begin, wait->end, number_cause(&numbers, causes, trace, wait));
        if (i + 1 < waits->singles.count && wait[1].location == wait->location)
            continue;

        json_t *own = strip_json(&overlay.strip, number_from_one, NULL);

        json_object_set_new(own, "location", cell_id(wait->location));
        json_array_append_new(tracks, own);
    }
    json_object_update_new(json, json_pack("{so so so so}", "waits", tracks, "causes", causes,
                                           "wait_count", cell_count(waits->single_count),
                                           "kept_waits", cell_count(waits->singles.count)));
    map_free(&numbers);
}

struct step {
    struct span span;
    uint32_t location;
};

static int by_begin(const void *left, const void *right)
{
    return COMPARE(((const struct step *)left)->span.begin,
                   ((const struct step *)right)->span.begin);
}

void add_critical_path(json_t *json, struct trace *trace, const struct timeline *timeline,
                       struct track pattern)
{
    const struct waits *waits = trace_result(trace, &waits_analysis);
    struct overlay overlay = {timeline_strip(timeline, NONE, pattern), 0};
    ARRAY(struct step) steps = {0};

    for (uint32_t i = 0; i < waits->location_count; i++)
        EACH (span, waits->critical[i])
            if (trace->has_mpi && span->end > pattern.from && span->begin < pattern.to)
                *ARRAY_ADD(steps) = (struct step){*span, i};
    SORT(steps, by_begin);
    EACH (step, steps)
        add_span(&overlay, step->span.begin, step->span.end, step->location);

    json_t *path = strip_json(&overlay.strip, number_from_one, NULL);

    json_object_set(json, "critical_path", steps.count > 0 ? path : json_null());
    json_decref(path);
    free(steps.items);
}
