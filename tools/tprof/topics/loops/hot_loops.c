#include "tools/tprof/topics/loops/hot_loops.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/loops/versions.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Widths are powers of two below 2 to this. */
#define WIDTHS 16
/* With this share of its time in code of unknown width, a loop's vector share is unknown. */
#define MAX_UNKNOWN_SHARE 0.25

struct loop_sums {
    uint32_t leader;    /* the version with most time */
    uint32_t last_node; /* whose time was last added to the total, plus 1 */
    double unknown, vector, by_width[WIDTHS];
};

/* The state while one binary is read. */
struct reading {
    const struct stacks *stacks;
    const struct spots *all;
    struct spot *spots; /* of this binary */
    size_t count;
    struct binary binary;
    version_array versions;
    uint32_t *loop_of; /* for each version */
    ARRAY(struct hot_loop) loops;
    ARRAY(struct loop_sums) sums; /* beside `loops` */
};

static bool is_wanted(const struct reading *reading, const struct spot *spot,
                      struct reading_limit limit)
{
    const double *times =
        limit.counts_callees ? reading->all->routine_totals : reading->all->routine_work;

    return times[spot->routine - reading->stacks->routines.items] >=
           limit.share * reading->stacks->seconds;
}

static void add_problem(struct hot_loops *found, char *sentence)
{
    EACH (problem, found->problems)
        if (strcmp(*problem, sentence) == 0) {
            free(sentence);
            return;
        }
    *ARRAY_ADD(found->problems) = sentence;
}

static void read_functions(struct reading *reading, struct reading_limit limit,
                           struct hot_loops *found)
{
    for (struct spot *spot = reading->spots; spot < reading->spots + reading->count; spot++) {
        if (spot->is_read || !is_wanted(reading, spot, limit))
            continue;
        if (versions_add_function(&reading->versions, &reading->binary, reading->spots,
                                  reading->count, spot))
            found->has_read_any = true;
        else if (spot->self > 0)
            add_problem(found,
                        xasprintf("The machine code of %s cannot be decoded, or has no known "
                                  "bounds, so its loops are left out.",
                                  spot->routine->name));
    }
}

static void start_loop(struct reading *reading, uint32_t leader)
{
    const struct version *version = &reading->versions.items[leader];
    bool has_lines = version->lines.file != NULL;

    *ARRAY_ADD(reading->sums) = (struct loop_sums){.leader = leader};
    *ARRAY_ADD(reading->loops) =
        (struct hot_loop){.function = xstrdup(version->function),
                          .file = has_lines ? xstrdup(version->lines.file) : NULL,
                          .producer = version->producer != NULL ? xstrdup(version->producer) : NULL,
                          .routine = version->routine,
                          .first_line = has_lines ? version->lines.first : NONE,
                          .last_line = has_lines ? version->lines.last : NONE,
                          .address = version->address,
                          .round = version->round,
                          .is_innermost = version->height == 0};
}

static void join_loop(struct hot_loop *loop, const struct version *version)
{
    loop->versions++;
    if (version->round.vector.share >= PARTLY_VECTOR_SHARE &&
        version->round.vector.bits > loop->widest_bits)
        loop->widest_bits = version->round.vector.bits;
    if (version->lines.file != NULL && version->lines.first < loop->first_line)
        loop->first_line = version->lines.first;
    if (version->lines.file != NULL && version->lines.last > loop->last_line)
        loop->last_line = version->lines.last;
}

static int by_falling_seconds(const void *left, const void *right, void *context)
{
    const struct version *versions = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return COMPARE(versions[b].seconds, versions[a].seconds) ?: COMPARE(a, b);
}

static void group_versions(struct reading *reading)
{
    const struct version *versions = reading->versions.items;
    index_array order = {0};

    reading->loop_of = xcalloc(reading->versions.count, sizeof *reading->loop_of);
    for (uint32_t i = 0; i < reading->versions.count; i++)
        *ARRAY_ADD(order) = i;
    SORT_WITH(order, by_falling_seconds, versions);
    EACH (index, order) {
        uint32_t loop = versions[*index].lines.file != NULL ? 0 : reading->loops.count;

        while (loop < reading->loops.count &&
               !is_same_source_loop(&versions[reading->sums.items[loop].leader], &versions[*index]))
            loop++;
        if (loop == reading->loops.count)
            start_loop(reading, *index);
        join_loop(&reading->loops.items[loop], &versions[*index]);
        reading->loop_of[*index] = loop;
    }
    free(order.items);
}

static void add_own_time(struct reading *reading, const struct spot *spot)
{
    struct hot_loop *loop = &reading->loops.items[reading->loop_of[spot->version]];
    struct loop_sums *sums = &reading->sums.items[reading->loop_of[spot->version]];

    loop->self += spot->self;
    loop->kernel += spot->kernel;
    loop->math += spot->math;
    if (isnan(spot->vector.share)) {
        sums->unknown += spot->self;
    } else if (spot->vector.bits > 0) {
        sums->vector += spot->self * spot->vector.share;
        sums->by_width[__builtin_ctz(spot->vector.bits)] += spot->self * spot->vector.share;
    }
}

static struct vector_use vector_use_by_time(const struct hot_loop *loop,
                                            const struct loop_sums *sums)
{
    struct vector_use use = loop->round.vector;
    int most = 0;

    for (int i = 0; i < WIDTHS; i++)
        most = sums->by_width[i] > sums->by_width[most] ? i : most;
    if (loop->self > 0 && sums->unknown >= MAX_UNKNOWN_SHARE * loop->self)
        use.share = NAN;
    else if (loop->self > 0)
        use = (struct vector_use){fmin(1, sums->vector / (loop->self - sums->unknown)), 1 << most};
    return (struct vector_use){use.share, use.share >= PARTLY_VECTOR_SHARE ? use.bits : 0};
}

/* The version in which the frame of `node` was, or NONE if that is none of this binary's. */
static uint32_t version_at(const struct reading *reading, uint32_t node)
{
    uint32_t index = node != NONE ? reading->all->spot_of[node] : NONE;
    const struct spot *spot = index != NONE ? &reading->all->list.items[index] : NULL;

    return spot != NULL && spot >= reading->spots && spot < reading->spots + reading->count
               ? spot->version
               : NONE;
}

/* A recursion counts once. */
static void add_total_time(struct reading *reading, uint32_t node)
{
    EACH_FRAME (frame, reading->stacks, node, true)
        for (uint32_t version = version_at(reading, frame); version != NONE;
             version = reading->versions.items[version].parent) {
            uint32_t loop = reading->loop_of[version];

            if (reading->sums.items[loop].last_node != node + 1)
                reading->loops.items[loop].total += reading->stacks->nodes.items[node].self;
            reading->sums.items[loop].last_node = node + 1;
        }
}

static void add_callee(struct reading *reading, uint32_t index)
{
    const struct stack_node *node = &reading->stacks->nodes.items[index];
    const struct routine *routine = &reading->stacks->routines.items[node->routine];
    uint32_t version = version_at(reading, stacks_shown(reading->stacks, node->parent, true));

    if (node->is_inlined || version == NONE || reading->all->node_totals[index] == 0)
        return;

    struct hot_loop *loop = &reading->loops.items[reading->loop_of[version]];

    EACH (callee, loop->callees)
        if (callee->routine == routine) {
            callee->seconds += reading->all->node_totals[index];
            return;
        }
    *ARRAY_ADD(loop->callees) = (struct loop_callee){routine, reading->all->node_totals[index]};
}

static void add_times(struct reading *reading)
{
    for (const struct spot *spot = reading->spots; spot < reading->spots + reading->count; spot++)
        if (spot->version != NONE)
            add_own_time(reading, spot);
    for (uint32_t node = 0; node < reading->stacks->nodes.count; node++) {
        /* The barrier that follows a loop has the loop's line. */
        if (stacks_routine(reading->stacks, node)->library == LIBRARY_OPENMP)
            continue;
        if (reading->stacks->nodes.items[node].self > 0)
            add_total_time(reading, node);
        add_callee(reading, node);
    }
}

static void free_loop(struct hot_loop *loop)
{
    free(loop->function);
    free(loop->file);
    free(loop->producer);
    free(loop->callees.items);
}

static int by_callee_time(const void *left, const void *right)
{
    const struct loop_callee *a = left, *b = right;

    return compare_seconds(b->seconds, a->seconds) ?: strcmp(a->routine->name, b->routine->name);
}

static void keep_sampled_loops(struct reading *reading, struct hot_loops *found)
{
    EACH (loop, reading->loops) {
        loop->vector = vector_use_by_time(loop, &reading->sums.items[loop - reading->loops.items]);
        SORT(loop->callees, by_callee_time);
        if (loop->total > 0)
            *ARRAY_ADD(found->list) = *loop;
        else
            free_loop(loop);
    }
}

static void read_binary(struct reading *reading, struct reading_limit limit,
                        struct hot_loops *found)
{
    const struct routine *routine = reading->spots->routine;
    const char *problem = binary_open(&reading->binary, routine->module, routine->build_id,
                                      reading->stacks->trace->realtime / 1000000000);

    if (problem != NULL) {
        add_problem(found,
                    xasprintf("%s %s, so its loops are left out.", routine->module, problem));
    } else {
        read_functions(reading, limit, found);
        group_versions(reading);
        add_times(reading);
        keep_sampled_loops(reading, found);
    }
    free(reading->loops.items);
    free(reading->sums.items);
    free(reading->loop_of);
    versions_free(&reading->versions);
    binary_close(&reading->binary);
}

static int by_own_time(const void *left, const void *right)
{
    const struct hot_loop *a = left, *b = right;

    return compare_seconds(b->self, a->self) ?: compare_seconds(b->total, a->total) ?: strcmp(a->routine->module, b->routine->module) ?: COMPARE(a->address, b->address);
}

struct hot_loops hot_loops_find(const struct stacks *stacks, struct reading_limit limit)
{
    struct spots spots = spots_find(stacks);
    struct hot_loops found = {.has_addresses = spots.list.count > 0};

    for (size_t first = 0; first < spots.list.count;) {
        struct reading reading = {
            .stacks = stacks, .all = &spots, .spots = &spots.list.items[first]};
        bool has_wanted = false;

        while (first + reading.count < spots.list.count &&
               compare_binaries(reading.spots->routine, reading.spots[reading.count].routine) == 0)
            has_wanted |= is_wanted(&reading, &reading.spots[reading.count++], limit);
        if (has_wanted)
            read_binary(&reading, limit, &found);
        first += reading.count;
    }
    SORT(found.list, by_own_time);
    spots_free(&spots);
    return found;
}

void hot_loops_free(struct hot_loops *loops)
{
    EACH (loop, loops->list)
        free_loop(loop);
    EACH (problem, loops->problems)
        free(*problem);
    free(loops->list.items);
    free(loops->problems.items);
}

char *hot_loop_place(const struct hot_loop *loop)
{
    if (loop->file == NULL)
        return xasprintf("%s+0x%" PRIx64, basename(loop->routine->module), loop->address);
    if (loop->first_line == loop->last_line)
        return xasprintf("%s:%" PRIu32, basename(loop->file), loop->first_line);
    return xasprintf("%s:%" PRIu32 "-%" PRIu32, basename(loop->file), loop->first_line,
                     loop->last_line);
}
