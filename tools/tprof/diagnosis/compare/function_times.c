#include "tools/tprof/diagnosis/compare/function_times.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>

/* A function's seconds on one thread or lane. */
struct thread_time {
    double alone;  /* outside parallel regions */
    double shared; /* within them, divided by the size of each team */
    double all;
};

/* Sums for one function, from the innermost loop to the outermost. */
struct function_sums {
    struct thread_time lane;
    double rank_alone, rank_shared;
    double sum_of_ranks, max, total;
    bool is_in_lane, is_in_rank, is_in_run, is_sampled;
};

struct list_sums {
    struct function_sums *functions;
    ARRAY(uint32_t) in_lane, in_rank;
};

/* One parallel region of one rank. */
struct team {
    double calls, most_calls;    /* on all lanes, and on the lane with the most */
    double ticks, most_ticks;    /* likewise */
    double own_calls, own_ticks; /* of `lane` */
    uint32_t lane;
};

struct teams {
    struct map index;
    ARRAY(struct team) all;
};

struct timing {
    struct trace *trace;
    const struct region_times *regions;
    const struct stacks *stacks; /* or NULL */
    struct thread_time *thread;  /* by function, for the thread that is being added */
    struct list_sums lists[FUNCTION_LISTS];
};

static const struct thread_regions *regions_of(const struct timing *timing,
                                               const struct lane_thread *thread)
{
    return &timing->regions->threads.items[thread->profile->location];
}

static void add_to_team(struct teams *teams, const struct region_time *time, uint32_t lane)
{
    uint32_t index = map_number(&teams->index, time->region);
    struct team *team = index < teams->all.count ? &teams->all.items[index] : ARRAY_ADD(teams->all);
    double calls = time->function == time->region ? (double)time->calls : 0;

    if (team->lane != lane)
        team->own_calls = team->own_ticks = 0;
    team->lane = lane;
    team->calls += calls;
    team->ticks += (double)time->ticks;
    team->most_calls = fmax(team->most_calls, team->own_calls += calls);
    team->most_ticks = fmax(team->most_ticks, team->own_ticks += (double)time->ticks);
}

/* The calls give the size exactly unless it varies, or a view has cut them off. The times then
 * give its mean, but for the moments that a worker needs to wake up. */
static double team_size(const struct teams *teams, uint32_t region)
{
    uint32_t index = map_get(&teams->index, region);

    if (index >= teams->all.count)
        return 1;

    const struct team *team = &teams->all.items[index];

    return fmax(1, fmax(team->calls / team->most_calls, team->ticks / team->most_ticks));
}

static void add_time(struct list_sums *list, uint32_t function, struct thread_time time,
                     double factor)
{
    struct function_sums *sums = &list->functions[function];

    if (!sums->is_in_lane)
        *ARRAY_ADD(list->in_lane) = function;
    sums->is_in_lane = sums->is_in_run = true;
    sums->lane.alone += factor * time.alone;
    sums->lane.shared += factor * time.shared;
    sums->lane.all += factor * time.all;
}

/* A sample lies in and outside teams in the same proportion as its recorded call. */
static void add_samples(struct timing *timing, const struct thread_profile *profile)
{
    struct thread_division thread = divide_thread(timing->trace, timing->stacks, profile);
    struct list_sums *sampled = &timing->lists[LIST_SAMPLED], *merged = &timing->lists[LIST_MERGED];

    for (size_t i = 0; i < hit_count(thread.samples); i++) {
        struct divided_hit hit = divide_hit(&thread, hit_at(thread.samples, i));

        if (hit.seconds == 0)
            continue;

        struct thread_time whole =
            hit.call != NONE ? timing->thread[hit.call] : (struct thread_time){1, 0, 1};
        double share = whole.all > 0 ? hit.seconds / whole.all : 0;

        add_time(sampled, hit.function, whole, share);
        add_time(merged, hit.function, whole, share);
        sampled->functions[hit.function].is_sampled = true;
        merged->functions[hit.function].is_sampled = true;
        if (hit.call != NONE) {
            add_time(merged, hit.call, whole, -share);
            merged->functions[hit.call].is_sampled = true;
        }
    }
    division_free(&thread.division);
}

static void add_thread(struct timing *timing, const struct teams *teams,
                       const struct lane_thread *thread)
{
    const struct thread_regions *regions = regions_of(timing, thread);

    EACH (time, regions->times) {
        double seconds = trace_seconds(timing->trace, (double)time->ticks);
        struct thread_time *own = &timing->thread[time->function];

        own->all += seconds;
        if (time->region == NONE)
            own->alone += seconds;
        else
            own->shared += seconds / team_size(teams, time->region);
    }
    if (timing->stacks != NULL)
        add_samples(timing, thread->profile);
    EACH (time, regions->times) {
        add_time(&timing->lists[LIST_RECORDED], time->function, timing->thread[time->function], 1);
        add_time(&timing->lists[LIST_MERGED], time->function, timing->thread[time->function], 1);
        timing->thread[time->function] = (struct thread_time){0};
    }
}

static void end_lane(struct list_sums *list)
{
    EACH (function, list->in_lane) {
        struct function_sums *sums = &list->functions[*function];

        if (!sums->is_in_rank)
            *ARRAY_ADD(list->in_rank) = *function;
        sums->rank_alone = fmax(sums->rank_alone, sums->lane.alone);
        sums->rank_shared += sums->lane.shared;
        sums->max = fmax(sums->max, sums->lane.all);
        sums->total += sums->lane.all;
        sums->lane = (struct thread_time){0};
        sums->is_in_lane = false;
        sums->is_in_rank = true;
    }
    list->in_lane.count = 0;
}

static void end_rank(struct list_sums *list)
{
    EACH (function, list->in_rank) {
        struct function_sums *sums = &list->functions[*function];

        sums->sum_of_ranks += sums->rank_alone + sums->rank_shared;
        sums->max = fmax(sums->max, sums->rank_alone + sums->rank_shared);
        sums->rank_alone = sums->rank_shared = 0;
        sums->is_in_rank = false;
    }
    list->in_rank.count = 0;
}

static void add_rank(struct timing *timing, const struct rank_threads *rank)
{
    const struct lane_thread *last = &rank->threads.items[rank->threads.count - 1];
    struct teams teams = {0};

    EACH (thread, rank->threads)
        EACH (time, regions_of(timing, thread)->times)
            if (time->region != NONE)
                add_to_team(&teams, time, thread->lane);
    EACH (thread, rank->threads) {
        add_thread(timing, &teams, thread);
        for (int list = 0; list < FUNCTION_LISTS; list++)
            if (thread == last || thread[1].lane != thread->lane)
                end_lane(&timing->lists[list]);
    }
    for (int list = 0; list < FUNCTION_LISTS; list++)
        end_rank(&timing->lists[list]);
    map_free(&teams.index);
    free(teams.all.items);
}

/* What is left of a time that samples have divided may be a rounding error, on either side of 0. */
static double bounded(double seconds, double elapsed)
{
    return seconds < 1e-12 * elapsed ? 0 : fmin(seconds, elapsed);
}

static function_time_array list_functions(const struct timing *timing, enum function_list list,
                                          const struct profile_row *recorded, double elapsed)
{
    const struct trace *trace = timing->trace;
    double ranks = fmax(trace_selected_ranks(trace), 1);
    function_time_array times = {0};

    for (uint32_t i = 0; i < trace->functions.count; i++) {
        const struct function *function = &trace->functions.items[i];
        const struct function_sums *sums = &timing->lists[list].functions[i];
        struct profile_row row = list != LIST_SAMPLED ? recorded[i] : (struct profile_row){0};

        if (!sums->is_in_run || (row.calls == 0 && row.inclusive == 0 && !sums->is_sampled))
            continue;
        *ARRAY_ADD(times) = (struct function_time){
            .name = xstrdup(function->name),
            .file = xstrdup(function->file),
            .file_in_name = function->file_in_name,
            .paradigm = function->paradigm,
            .role = function->role,
            .kind = call_kind_of(function),
            .throttled = function->throttled && list != LIST_SAMPLED,
            .is_sampled = sums->is_sampled,
            .calls = row.calls,
            .mean = bounded(sums->sum_of_ranks / ranks, elapsed),
            .max = bounded(sums->max, elapsed),
            .total = fmax(sums->total, 0),
            .inclusive = fmax(sums->total, trace_seconds(trace, (double)row.inclusive))};
    }
    return times;
}

static struct profile_row *sum_profile(struct trace *trace)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    struct profile_totals totals = profile_totals(profile, trace);
    struct profile_row *rows = xcalloc(trace->functions.count, sizeof *rows);

    EACH (total, totals)
        rows[total->sum.function] = total->sum;
    profile_totals_free(&totals);
    return rows;
}

struct function_times time_functions(struct trace *trace, const rank_threads_array *ranks,
                                     double elapsed)
{
    const struct stacks *stacks = unsampled_rank(trace) == NULL ? stacks_with_calls(trace) : NULL;
    struct timing timing = {trace, trace_result(trace, &region_times_analysis), stacks,
                            .thread = xcalloc(trace->functions.count, sizeof *timing.thread)};
    struct function_times times = {.has_samples = stacks != NULL,
                                   .sample_interval = stacks != NULL ? stacks->interval : 0};
    struct profile_row *recorded = sum_profile(trace);

    for (int list = 0; list < FUNCTION_LISTS; list++)
        timing.lists[list].functions =
            xcalloc(trace->functions.count, sizeof(struct function_sums));
    EACH (rank, *ranks)
        add_rank(&timing, rank);
    for (int list = 0; list < FUNCTION_LISTS; list++) {
        times.lists[list] = list_functions(&timing, list, recorded, elapsed);
        free(timing.lists[list].functions);
        free(timing.lists[list].in_lane.items);
        free(timing.lists[list].in_rank.items);
    }
    free(recorded);
    free(timing.thread);
    return times;
}

void function_times_free(struct function_times *times)
{
    for (int list = 0; list < FUNCTION_LISTS; list++) {
        EACH (time, times->lists[list]) {
            free(time->name);
            free(time->file);
        }
        free(times->lists[list].items);
    }
}
