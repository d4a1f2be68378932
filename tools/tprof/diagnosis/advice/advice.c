#include "tools/tprof/diagnosis/advice/advice.h"

#include "tools/tprof/diagnosis/advice/examined.h"
#include "tools/tprof/diagnosis/advice/sources.h"
#include "tools/tprof/diagnosis/hang/hang.h"
#include "tools/tprof/topics/topic.h"

#include <string.h>

#define MAX_ADVICE 5

/* A cause comes before its symptoms, and a guessed gain after the measured ones. */
static int tier_of(const struct adviser *adviser, const struct advice *advice)
{
    if (strcmp(advice->kind, ADVICE_CPU_CONTENTION) == 0 && adviser->must_mend_cpus_first)
        return 0;
    return strcmp(advice->kind, ADVICE_ASLEEP) == 0 || strcmp(advice->kind, ADVICE_SCALAR_LOOP) == 0
               ? 2
               : 1;
}

static int by_gain(const void *left, const void *right, void *adviser)
{
    const struct advice *a = left, *b = right;

    return COMPARE(tier_of(adviser, a), tier_of(adviser, b)) ?: COMPARE(b->gain, a->gain) ?: strcmp(a->text, b->text);
}

static void list_file_waits(struct adviser *adviser)
{
    const struct waits *waits = waits_of(adviser);

    EACH (row, waits->rows)
        if (row->kind == WAIT_AT_FILE)
            *ARRAY_ADD(adviser->file_waits) = (struct file_wait){
                row->rank, place_function(adviser->trace, &waits->places.items[row->place]),
                row->time};
}

void find_advice(struct adviser *adviser, const struct overview *overview, const struct hang *hang)
{
    if (adviser->ranks == 0 || advise_on_hang(adviser, hang))
        return;

    struct callers callers = callers_make(adviser->trace);

    adviser->callers = &callers;
    advise_on_late_ranks(adviser);
    advise_on_mpi_costs(adviser, are_mpi_costs_known(overview->waits, hang));
    advise_on_serial_time(adviser);
    list_file_waits(adviser);
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->advise != NULL)
            (*topic)->advise(adviser);
    advise_on_crowded_cpus(adviser, overview);
    adviser->callers = NULL;
    callers_free(&callers);
    SORT_WITH(adviser->list, by_gain, adviser);
    while (adviser->list.count > MAX_ADVICE)
        free(adviser->list.items[--adviser->list.count].text);
}

void advice_free(struct adviser *adviser)
{
    EACH (advice, adviser->list)
        free(advice->text);
    free(adviser->list.items);
    free(adviser->file_waits.items);
}
