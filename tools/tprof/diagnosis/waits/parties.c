#include "tools/tprof/diagnosis/waits/parties.h"

#include "common/base/bounds.h"

/* The whole view says nothing about a cause with less than this share of all that its rank causes.
 */
#define MINOR 0.1

/* Returns the longest waits of a cause's kind and place on another rank, or NULL. `longest` has the
 * longest row there, and `second` the longest of another rank than that. */
static const struct wait_row *waiting_row(const struct waits *waits, const struct cause *cause,
                                          const struct map *longest, const struct map *second)
{
    uint32_t row = map_get(longest, map_key(cause->kind, cause->place));

    if (row != NONE && waits->rows.items[row].rank == cause->rank)
        row = map_get(second, map_key(cause->kind, cause->place));
    return row != NONE ? &waits->rows.items[row] : NULL;
}

/* A cause that no window saw has no chosen waits, and is taken to be between main threads. */
struct parties *find_parties(const struct mpi_run *run)
{
    const struct waits *waits = &run->waits;
    const struct process *processes = run->trace->processes.items;
    struct parties *parties = xcalloc(waits->causes.count, sizeof *parties);
    double *caused = xcalloc(run->trace->processes.count, sizeof *caused);
    struct map longest = {0}, second = {0};

    EACH (cause, waits->causes)
        caused[cause->rank] += (double)cause->time;
    for (uint32_t i = waits->rows.count; i-- > 0;) {
        uint64_t key = map_key(waits->rows.items[i].kind, waits->rows.items[i].place);

        if (map_get(&longest, key) != NONE)
            map_set(&second, key, map_get(&longest, key));
        map_set(&longest, key, i);
    }
    EACH (cause, waits->causes) {
        const struct wait_row *row = waiting_row(waits, cause, &longest, &second);

        parties[cause - waits->causes.items] =
            (struct parties){processes[cause->rank].first, row ? processes[row->rank].first : NONE,
                             row ? least_of(row->time, cause->time) : 0, false};
    }
    map_free(&longest);
    map_free(&second);
    EACH (wait, run->samples) {
        parties[wait->cause].late = wait->late;
        parties[wait->cause].waiter = wait->waiter;
    }
    for (uint32_t i = 0; i < waits->causes.count; i++) {
        const struct cause *cause = &waits->causes.items[i];

        parties[i].is_major =
            parties[i].waiter != NONE && (double)cause->time >= MINOR * caused[cause->rank];
    }
    free(caused);
    return parties;
}
