#include "tools/tprof/diagnosis/advice/advice.h"

#include "tools/tprof/diagnosis/advice/sources.h"
#include "tools/tprof/diagnosis/hang/hang.h"
#include "tools/tprof/topics/topic.h"

#include <string.h>

#define MAX_ADVICE 5

static bool is_guess(const struct advice *advice)
{
    return strcmp(advice->kind, ADVICE_ASLEEP) == 0 ||
           strcmp(advice->kind, ADVICE_SCALAR_LOOP) == 0;
}

static int by_gain(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;

    return COMPARE(is_guess(a), is_guess(b)) ?: COMPARE(b->gain, a->gain) ?: strcmp(a->text, b->text);
}

void find_advice(struct adviser *adviser)
{
    if (adviser->ranks == 0 || advise_on_hang(adviser))
        return;
    advise_on_late_ranks(adviser);
    advise_on_mpi_costs(adviser);
    advise_on_serial_time(adviser);
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->advise != NULL)
            (*topic)->advise(adviser);
    SORT(adviser->list, by_gain);
    while (adviser->list.count > MAX_ADVICE)
        free(adviser->list.items[--adviser->list.count].text);
}

void advice_free(struct adviser *adviser)
{
    EACH (advice, adviser->list)
        free(advice->text);
    free(adviser->list.items);
}
