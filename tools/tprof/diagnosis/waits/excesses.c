#include "tools/tprof/diagnosis/waits/excesses.h"

#include <stdlib.h>

void add_excess(struct excesses *excesses, uint64_t key, double ticks)
{
    uint32_t index = map_number(&excesses->index, key);

    if (index == excesses->all.count)
        ARRAY_ADD(excesses->all)->key = key;
    excesses->all.items[index].ticks += ticks;
}

void excesses_free(struct excesses *excesses)
{
    map_free(&excesses->index);
    free(excesses->all.items);
}
