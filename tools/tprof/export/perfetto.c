/* The Trace Event format in JSON, which Perfetto and Chrome read. It is written as the events come,
 * so Jansson only quotes the names. A rank is a process, and a thread's id is its location's index
 * plus one, as Perfetto gives 0 a meaning; the sampled stacks of a thread are a further track. */
#include "common/base/sort.h"
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/reader/summed.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

/* A sampled stack is drawn up to the next sample, but for no more than this many times the time
 * that it stands for. */
#define SAMPLE_REACH 2
/* Perfetto drops slices beyond a depth of 255 or 512, depending on its version. Deeper calls go on
 * further tracks. */
#define TRACK_DEPTH 255
#define GAP_NAME "(summed: no single events)"

struct writer {
    FILE *out;
    const struct trace *trace;
    char **names; /* of the functions, quoted */
    uint32_t first_track, next_track;
    ARRAY(uint32_t) deep_tracks; /* of the thread that is being written */
    uint64_t flows;
    const char *between;

    ARRAY(uint32_t) drawn, wanted; /* functions: the open slices, and a sample from its top */
    uint64_t drawn_until;

    /* A gap follows each of the thread's stretches but the last. */
    struct stretches stretches; /* from the one before the next gap on */
    uint64_t gap_end;           /* of the last one that was passed */
};

static char *quote(const char *text)
{
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);

    json_decref(string);
    return quoted;
}

static uint64_t nanoseconds(const struct writer *writer, uint64_t ticks)
{
    return (uint64_t)fminl(ticks * 1e9L / writer->trace->ticks_per_second + 0.5L, 0x1p63L);
}

/* Leaves the event's object open. `tier` is 0, or the number of a further track for deep calls. */
static void start_on_tier(struct writer *writer, char phase, uint32_t location, size_t tier,
                          uint64_t time)
{
    uint32_t track =
        tier > 0 ? writer->deep_tracks.items[tier - 1] : writer->first_track + location;

    fprintf(writer->out, "%s{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u",
            writer->between, phase, writer->trace->locations.items[location].rank, track,
            time / 1000, (unsigned)(time % 1000));
    writer->between = ",\n";
}

static void start_event(struct writer *writer, char phase, uint32_t location, uint64_t time)
{
    start_on_tier(writer, phase, location, 0, time);
}

static void name_track(struct writer *writer, uint32_t location, size_t tier, const char *what,
                       char *name)
{
    char *quoted = quote(name);

    start_on_tier(writer, 'M', location, tier, 0);
    fprintf(writer->out, ",\"name\":\"%s\",\"args\":{\"name\":%s}}", what, quoted);
    free(quoted);
    free(name);
}

static void begin_location(struct writer *writer, const struct cursor *at)
{
    writer->deep_tracks.count = 0;
    writer->stretches = location_stretches(at->trace, at->index);
    writer->gap_end = 0;
}

static void *begin_thread(void *state, const struct cursor *at)
{
    const struct location *location = at->location;
    const struct process *process = &at->trace->processes.items[location->process];

    begin_location(state, at);
    if (location->thread == 0)
        name_track(state, at->index, 0, "process_name",
                   xasprintf("%s %u", process->is_rank ? "Rank" : "Process", process->rank));
    name_track(state, at->index, 0, "thread_name",
               location->kind == LOCATION_THREAD
                   ? xasprintf("Thread %u", location->thread)
                   : xasprintf("%s %s", location->device, location->name));
    return state;
}

/* `outer` is the number of open slices around this one. */
static void begin_slice(struct writer *writer, uint32_t location, size_t outer, uint64_t time,
                        uint32_t function)
{
    size_t tier = outer / TRACK_DEPTH;

    if (tier > writer->deep_tracks.count) {
        *ARRAY_ADD(writer->deep_tracks) = writer->next_track++;
        name_track(writer, location, tier, "thread_name",
                   xasprintf("Thread %u%s, from depth %zu",
                             writer->trace->locations.items[location].thread,
                             writer->first_track > 1 ? ", sampled" : "", outer + 1));
    }
    start_on_tier(writer, 'B', location, tier, nanoseconds(writer, time));
    fprintf(writer->out, ",\"cat\":\"%s\",\"name\":%s",
            function_kind(&writer->trace->functions.items[function]), writer->names[function]);
}

static void end_slice(struct writer *writer, uint32_t location, size_t outer, uint64_t time)
{
    start_on_tier(writer, 'E', location, outer / TRACK_DEPTH, nanoseconds(writer, time));
    fputc('}', writer->out);
}

static void undraw(struct writer *writer, uint32_t location, size_t depth, uint64_t time)
{
    for (; writer->drawn.count > depth; writer->drawn.count--)
        end_slice(writer, location, writer->drawn.count - 1, time);
}

/* Begins a slice for each of the outermost `depth` calls that has none. */
static void draw_calls(struct writer *writer, const struct cursor *at, size_t depth)
{
    while (writer->drawn.count < depth) {
        const struct frame *frame = &at->frames[writer->drawn.count];
        bool is_resumed = frame->enter < writer->gap_end;

        begin_slice(writer, at->index, writer->drawn.count,
                    is_resumed ? writer->gap_end : frame->enter, frame->function);
        if (is_resumed || frame->calls != 1)
            fprintf(writer->out, ",\"args\":{\"calls\":%" PRIu64 "}",
                    is_resumed ? 0 : frame->calls);
        fputc('}', writer->out);
        *ARRAY_ADD(writer->drawn) = frame->function;
    }
}

/* When the next gap begins, or UINT64_MAX. */
static uint64_t next_gap(const struct writer *writer)
{
    return writer->stretches.count > 1 ? writer->stretches.items->end : UINT64_MAX;
}

/* Draws what the view has of a gap. */
static void mark_gap(struct writer *writer, uint32_t location, uint64_t begin, uint64_t end)
{
    const struct trace *trace = writer->trace;
    double rate = (double)trace->ticks_per_second;
    double from = fmax((double)begin, round(trace->view.from * rate));
    double to = fmin((double)end, trace->view.to > 0 ? round(trace->view.to * rate) : 0x1p63);

    if (from >= to)
        return;
    start_event(writer, 'B', location,
                nanoseconds(writer, from > (double)begin ? (uint64_t)from : begin));
    fputs(",\"cat\":\"summed\",\"name\":\"" GAP_NAME "\"}", writer->out);
    end_slice(writer, location, 0, to < (double)end ? (uint64_t)to : end);
}

/* Marks the gaps that begin before `time`. The `depth` calls that are open, as the root region is,
 * end at each. */
static void pass_gaps(struct writer *writer, const struct cursor *at, size_t depth, uint64_t time)
{
    for (uint64_t begin; (begin = next_gap(writer)) < time;) {
        if (depth > 0 && begin > writer->gap_end && begin > at->frames[depth - 1].enter)
            draw_calls(writer, at, depth);
        undraw(writer, at->index, 0, begin);
        writer->stretches.count--;
        writer->gap_end = (++writer->stretches.items)->begin;
        mark_gap(writer, at->index, begin, writer->gap_end);
    }
}

static void enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct writer *writer = state;

    (void)frame;
    pass_gaps(writer, at, at->depth - 1, at->time);
    if (at->time >= writer->gap_end)
        draw_calls(writer, at, at->depth);
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct writer *writer = state;

    (void)frame;
    pass_gaps(writer, at, at->depth, at->time);
    if (at->time > writer->gap_end)
        draw_calls(writer, at, at->depth);
    undraw(writer, at->index, at->depth - 1, at->time);
}

static void end_thread(void *result, void *state, const struct cursor *at)
{
    (void)result;
    pass_gaps(state, at, 0, UINT64_MAX);
}

/* Counters that are read at every call belong in the profile; gauges make a track. */
static void see_gauges(void *state, const struct cursor *at, const struct event *event)
{
    struct writer *writer = state;

    for (uint32_t i = 0; i < event->metric.count; i++) {
        const struct metric *metric = &at->trace->metrics.items[event->metric.members[i]];

        if (metric->is_counter || !isfinite(event->metric.values[i]))
            continue;

        char *name = quote(metric->name);

        start_event(writer, 'C', at->index, nanoseconds(writer, at->time));
        fprintf(writer->out, ",\"name\":%s,\"args\":{\"value\":%.17g}}", name,
                event->metric.values[i]);
        free(name);
    }
}

static const struct analysis slice_analysis = {.reads = READS_EVENTS,
                                               .events = EVENTS_METRICS,
                                               .in_order = true,
                                               .begin = begin_thread,
                                               .enter = enter,
                                               .leave = leave,
                                               .event = see_gauges,
                                               .merge = end_thread};

static bool is_in_view(const struct trace *trace, uint32_t index, uint64_t time)
{
    const struct location *location = &trace->locations.items[index];

    return trace_selects(trace, location) &&
           trace_event_time_in_view(trace, location->process, time, time + 1) > 0;
}

/* A flow binds to the slices around its ends, so it ends just before the receive does. */
static void draw_arrow(void *state, const struct message_arrow *message)
{
    struct writer *writer = state;
    uint64_t sent = nanoseconds(writer, message->sent),
             received = nanoseconds(writer, message->received);

    if (message->received == 0 || !is_in_view(writer->trace, message->from, message->sent) ||
        !is_in_view(writer->trace, message->to, message->received - 1))
        return;
    writer->flows++;
    start_event(writer, 's', message->from, sent);
    fprintf(writer->out,
            ",\"cat\":\"mpi\",\"name\":\"message\",\"id\":%" PRIu64 ",\"args\":{\"bytes\":%" PRIu64
            "}}",
            writer->flows, message->bytes);
    start_event(writer, 'f', message->to, received > sent ? received - 1 : sent);
    fprintf(writer->out, ",\"cat\":\"mpi\",\"name\":\"message\",\"id\":%" PRIu64 ",\"bp\":\"e\"}",
            writer->flows);
}

static void *begin_samples(void *state, const struct cursor *at)
{
    begin_location(state, at);
    name_track(state, at->index, 0, "thread_name",
               xasprintf("Thread %u, sampled", at->location->thread));
    return state;
}

static void see_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct writer *writer = state;
    const struct trace *trace = at->trace;
    double period =
        trace->samplers.items[event->sample.sampler].period * (double)event->sample.count;
    size_t same = 0;

    if (at->time > writer->drawn_until)
        undraw(writer, at->index, 0, writer->drawn_until);
    pass_gaps(writer, at, 0, at->time);
    writer->wanted.count = 0;
    for (uint32_t context = event->sample.context; context != NONE;
         context = trace->contexts.items[context].parent)
        *ARRAY_ADD(writer->wanted) =
            trace->regions.items[trace->contexts.items[context].region].function;
    while (same < writer->drawn.count && same < writer->wanted.count &&
           writer->drawn.items[same] == writer->wanted.items[writer->wanted.count - 1 - same])
        same++;
    undraw(writer, at->index, same, at->time);
    for (; same < writer->wanted.count; same++) {
        uint32_t function = *ARRAY_ADD(writer->drawn) =
            writer->wanted.items[writer->wanted.count - 1 - same];

        begin_slice(writer, at->index, same, at->time, function);
        fputc('}', writer->out);
    }
    writer->drawn_until =
        at->time + (uint64_t)(fmin(SAMPLE_REACH * period, 1e6) * (double)trace->ticks_per_second);
    if (writer->drawn_until > next_gap(writer))
        writer->drawn_until = next_gap(writer);
}

static void end_samples(void *result, void *state, const struct cursor *at)
{
    struct writer *writer = state;

    undraw(writer, at->index, 0, writer->drawn_until);
    end_thread(result, state, at);
}

static const struct analysis sample_analysis = {.reads = READS_EVENTS,
                                                .events = EVENTS_SAMPLES,
                                                .in_order = true,
                                                .begin = begin_samples,
                                                .event = see_sample,
                                                .merge = end_samples};

static void write_tracks(struct writer *writer, struct trace *trace,
                         const struct analysis *analysis)
{
    writer->trace = trace;
    writer->names = xcalloc(trace->functions.count, sizeof *writer->names);
    for (size_t i = 0; i < trace->functions.count; i++)
        writer->names[i] = quote(trace->functions.items[i].label);
    trace_want_into(trace, analysis, writer);
    trace_read(trace);
    for (size_t i = 0; i < trace->functions.count; i++)
        free(writer->names[i]);
    free(writer->names);
}

void write_perfetto(FILE *out, struct trace *trace)
{
    struct writer writer = {.out = out, .first_track = 1, .between = "\n"};
    struct trace *samples = trace_samples(trace);

    writer.next_track =
        1 + trace->locations.count + (samples != NULL ? samples->locations.count : 0);
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    write_tracks(&writer, trace, &slice_analysis);
    if (trace->has_mpi)
        visit_messages(trace, draw_arrow, &writer);
    writer.first_track += trace->locations.count;
    if (samples != NULL)
        write_tracks(&writer, samples, &sample_analysis);
    fputs("\n]}\n", out);
    free(writer.deep_tracks.items);
    free(writer.drawn.items);
    free(writer.wanted.items);
}
