/* Each explicit task has a stack of its own. While it runs, that lies on top of its thread's; when
 * it is suspended, its calls are left, and entered again where it resumes.
 *
 * In another tool's trace a task may resume on a different thread. Locations are read separately,
 * so an extra pass, the task scan, first notes how each run of a task changes its stack. */
#include "tools/tprof/reader/stream.h"

#include <string.h>

/* A time for which a task ran without a break, and in which its stack changed. */
struct task_run {
    uint32_t process, location;
    struct task_id task;
    uint64_t begin, end, switches;
    uint32_t left;        /* calls from before it that it leaves */
    uint32_t bottom, top; /* links of the calls that it leaves open, or NONE */
};

struct stack_link {
    uint32_t region, below;
};

struct task_runs {
    ARRAY(struct task_run) all;
    ARRAY(struct stack_link) links;
};

static void note_task_run(struct stream *stream, const struct team_level *team)
{
    struct reader *reader = stream->trace->reader;
    const struct cursor *at = &stream->all.at;
    struct task_run run = {at->location->process, at->index,     team->task, team->since, at->time,
                           stream->task_switches, team->unknown, NONE,       NONE};

    pthread_mutex_lock(&reader->lock);
    for (size_t i = team->base; i < at->depth; i++) {
        *ARRAY_ADD(reader->task_runs->links) = (struct stack_link){at->frames[i].region, run.top};
        run.top = reader->task_runs->links.count - 1;
        if (i == team->base)
            run.bottom = run.top;
    }
    *ARRAY_ADD(reader->task_runs->all) = run;
    pthread_mutex_unlock(&reader->lock);
}

static void keep_stack(struct stream *stream, const struct team_level *team)
{
    const struct cursor *at = &stream->all.at;
    uint32_t index = intern(&stream->suspended, &team->task, sizeof team->task, NULL);
    region_stack *stack = &ARRAY_RESERVE(stream->suspended_stacks, index + 1)[index];

    stack->count = 0;
    for (size_t i = team->base; i < at->depth; i++)
        *ARRAY_ADD(*stack) = at->frames[i].region;
}

void suspend_task(struct stream *stream)
{
    struct team_level *team = innermost_team(stream);
    bool has_calls = stream->all.at.depth > team->base;

    if (!team->in_task)
        return;
    if (stream->is_task_scan && (has_calls || team->unknown > 0))
        note_task_run(stream, team);
    else if (has_calls && stream->trace->reader->task_runs == NULL)
        keep_stack(stream, team);
    while (stream->all.at.depth > team->base)
        stream_pop(stream);
    team->in_task = false;
}

static void reenter(struct stream *stream, uint32_t region)
{
    if (stream->all.at.depth < MAX_DEPTH)
        stream_push(
            stream,
            (struct frame){.region = region,
                           .function = stream->trace->regions.items[region].function,
                           .site = NONE,
                           .path = NONE,
                           .starts_task = stream->all.at.depth == innermost_team(stream)->base});
}

static void restore_own_stack(struct stream *stream, struct task_id task)
{
    uint32_t index;

    if (intern_remove(&stream->suspended, &task, sizeof task, &index))
        EACH (region, stream->suspended_stacks.items[index])
            reenter(stream, *region);
}

static int by_task(const struct task_run *a, const struct task_run *b)
{
    return COMPARE(a->process, b->process) ?: memcmp(&a->task, &b->task, sizeof a->task);
}

static int by_task_and_time(const void *left, const void *right)
{
    const struct task_run *a = left, *b = right;

    return by_task(a, b) ?: COMPARE(a->begin, b->begin) ?: COMPARE(a->end, b->end) ?:
           COMPARE(a->switches, b->switches);
}

/* Whether a run of the same task ended before the one that `now` begins. */
static bool precedes(const struct task_run *run, const struct task_run *now)
{
    return run->location == now->location ? run->switches < now->switches : run->end <= now->begin;
}

static void restore_scanned_stack(struct stream *stream, struct task_id id)
{
    const struct task_runs *task_runs = stream->trace->reader->task_runs;
    const struct cursor *at = &stream->all.at;
    struct task_run now = {.process = at->location->process,
                           .location = at->index,
                           .task = id,
                           .begin = at->time,
                           .switches = stream->task_switches};
    size_t low = 0, high = task_runs->all.count;
    region_stack regions = {0};

    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = by_task(&task_runs->all.items[middle], &now);

        if (order < 0 || (order == 0 && precedes(&task_runs->all.items[middle], &now)))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || by_task(&task_runs->all.items[low - 1], &now) != 0)
        return;
    for (uint32_t link = task_runs->all.items[low - 1].top; link != NONE;
         link = task_runs->links.items[link].below)
        *ARRAY_ADD(regions) = task_runs->links.items[link].region;
    while (regions.count > 0)
        reenter(stream, regions.items[--regions.count]);
    free(regions.items);
}

void resume_task(struct stream *stream, struct task_id task)
{
    stream->task_switches++;
    /* Generation 0 is the thread's implicit task, whose calls never left the stack. */
    if (task.generation == 0)
        return;
    *innermost_team(stream) =
        (struct team_level){true, task, stream->all.at.depth, stream->all.at.time, 0};
    if (stream->trace->reader->task_runs == NULL)
        restore_own_stack(stream, task);
    else if (!stream->is_task_scan)
        restore_scanned_stack(stream, task);
}

void complete_task(struct stream *stream, struct task_id task)
{
    const struct team_level *team = innermost_team(stream);

    if (!team->in_task || memcmp(&team->task, &task, sizeof task) != 0)
        return;
    while (stream->all.at.depth > team->base)
        stream_pop(stream);
    suspend_task(stream);
}

void begin_team(struct stream *stream)
{
    if (stream->teams.count < MAX_DEPTH)
        *ARRAY_ADD(stream->teams) = (struct team_level){0};
}

void end_team(struct stream *stream)
{
    if (stream->teams.count > 1) {
        suspend_task(stream);
        stream->teams.count--;
    }
}

void free_tasks(struct stream *stream)
{
    for (uint32_t i = 0; i < intern_count(&stream->suspended); i++)
        free(stream->suspended_stacks.items[i].items);
    free(stream->suspended_stacks.items);
    intern_free(&stream->suspended);
    free(stream->teams.items);
}

bool begin_task_scan(struct trace *trace)
{
    bool has_tasks = false;

    EACH (region, trace->regions)
        has_tasks |=
            region->role == OTF2_REGION_ROLE_TASK || region->role == OTF2_REGION_ROLE_TASK_UNTIED;
    if (!has_tasks || trace->reader->is_own || trace->reader->task_runs != NULL)
        return false;
    trace->reader->task_runs = xcalloc(1, sizeof(struct task_runs));
    return true;
}

/* Puts each run's calls on top of what the run before it left open, so that `top` leads to the
 * task's whole stack. */
void end_task_scan(struct trace *trace)
{
    struct task_runs *task_runs = trace->reader->task_runs;

    SORT(task_runs->all, by_task_and_time);
    EACH (run, task_runs->all) {
        uint32_t below =
            run > task_runs->all.items && by_task(run - 1, run) == 0 ? run[-1].top : NONE;

        for (uint32_t i = 0; i < run->left && below != NONE; i++)
            below = task_runs->links.items[below].below;
        if (run->bottom != NONE)
            task_runs->links.items[run->bottom].below = below;
        else
            run->top = below;
    }
}

void free_task_runs(struct task_runs *task_runs)
{
    if (task_runs != NULL) {
        free(task_runs->all.items);
        free(task_runs->links.items);
    }
    free(task_runs);
}
