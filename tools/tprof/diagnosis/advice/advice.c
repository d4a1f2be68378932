#include "tools/tprof/diagnosis/advice/advice.h"

#include "tools/tprof/diagnosis/advice/sources.h"
#include "tools/tprof/topics/topic.h"

#include <string.h>

#define MAX_ADVICE 5

static int by_gain(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;
    bool a_is_last = strcmp(a->kind, ADVICE_ASLEEP) == 0;
    bool b_is_last = strcmp(b->kind, ADVICE_ASLEEP) == 0;

    return COMPARE(a_is_last, b_is_last) ?: COMPARE(b->gain, a->gain) ?: strcmp(a->text, b->text);
}

void find_advice(struct adviser *adviser)
{
    if (adviser->ranks == 0)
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
