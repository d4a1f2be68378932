#include "common/sums/summer.h"
void devices_sum(struct sums *sums, const struct payload *record)
{
    (void)sums, (void)record;
}
void devices_add_state(struct sums *sums)
{
    (void)sums;
}
void devices_enter(struct sums *sums)
{
    (void)sums;
}
void devices_leave(struct sums *sums, uint64_t ticks)
{
    (void)sums, (void)ticks;
}
