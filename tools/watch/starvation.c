#include "tools/watch/starvation.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "common/base/sys.h"
#include "common/format/clock.h"

#include <dirent.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

/* The looks take at most this part of a processor. */
#define COST_PART 200
/* A thread that ran less than this part of the busiest one's time is a helper, or has a low
 * priority. The program does not wait for it. */
#define WORKING_PART 10

static int by_id(const void *left, const void *right)
{
    const struct scheduled_thread *a = left, *b = right;

    return COMPARE(a->id, b->id);
}

/* The file has the two times and the number of turns. A kernel that does not count shows zeros. */
static void add_thread(scheduled_threads *threads, uint32_t pid, const char *id)
{
    char path[48 + NAME_MAX], text[96], *rest;

    snprintf(path, sizeof path, "/proc/%u/task/%s/schedstat", pid, id);
    sys_read_text(path, text, sizeof text);

    uint64_t running = strtoull(text, &rest, 10), ready = strtoull(rest, &rest, 10);

    if (strtoull(rest, NULL, 10) > 0)
        *ARRAY_ADD(*threads) =
            (struct scheduled_thread){(uint32_t)strtoul(id, NULL, 10), running, ready};
}

static scheduled_threads read_threads(uint32_t pid)
{
    scheduled_threads threads = {0};
    char path[32];

    snprintf(path, sizeof path, "/proc/%u/task", pid);

    DIR *folder = opendir(path);

    if (folder == NULL)
        return threads;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (entry->d_name[0] != '.')
            add_thread(&threads, pid, entry->d_name);
    closedir(folder);
    SORT(threads, by_id);
    return threads;
}

/* A thread whose times have fallen is a new one with an old id. */
static struct scheduled_thread since(const scheduled_threads *earlier, struct scheduled_thread now)
{
    const struct scheduled_thread *then =
        bsearch(&now, earlier->items, earlier->count, sizeof now, by_id);

    if (then != NULL && then->running_ns <= now.running_ns && then->ready_ns <= now.ready_ns) {
        now.running_ns -= then->running_ns;
        now.ready_ns -= then->ready_ns;
    }
    return now;
}

static uint64_t longest_delay(const scheduled_threads *earlier, const scheduled_threads *now)
{
    uint64_t busiest = 0, longest = 0;

    EACH (thread, *now) {
        uint64_t running = since(earlier, *thread).running_ns;

        busiest = running > busiest ? running : busiest;
    }
    EACH (thread, *now) {
        struct scheduled_thread gained = since(earlier, *thread);

        if (gained.running_ns >= busiest / WORKING_PART && gained.ready_ns > longest)
            longest = gained.ready_ns;
    }
    return longest;
}

void starvation_plan(struct starvation *starvation, uint64_t now_ns, uint64_t cost_ns)
{
    starvation->next_look_ns = now_ns + COST_PART * least_of(cost_ns, starvation->last_cost_ns);
    starvation->last_cost_ns = cost_ns;
}

bool starvation_look(struct starvation *starvation, uint32_t pid, uint64_t now_ns)
{
    if (now_ns < starvation->next_look_ns)
        return false;

    uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    scheduled_threads threads = read_threads(pid);

    if (threads.count == 0)
        return false;
    if (starvation->threads.count > 0)
        starvation->ns += longest_delay(&starvation->threads, &threads);
    free(starvation->threads.items);
    starvation->threads = threads;
    starvation_plan(starvation, now_ns, clock_ns(CLOCK_THREAD_CPUTIME_ID) - start);
    return true;
}

/* The kernel cuts a request for all CPUs down to those that are online and in the job's cpuset. */
uint32_t usable_cpus(void)
{
    cpu_set_t own, all;

    memset(&all, 0xff, sizeof all);
    if (sched_getaffinity(0, sizeof own, &own) != 0 || sched_setaffinity(0, sizeof all, &all) != 0)
        return 0;

    bool is_known = sched_getaffinity(0, sizeof all, &all) == 0;

    sched_setaffinity(0, sizeof own, &own);
    return is_known ? (uint32_t)CPU_COUNT(&all) : 0;
}
