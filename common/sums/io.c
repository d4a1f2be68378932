#include "common/sums/summer.h"
void io_sum(struct sums *sums, const struct payload *record)
{
    (void)sums, (void)record;
}
void io_add_state(struct sums *sums)
{
    (void)sums;
}
void io_free_sums(struct sums *sums)
{
    (void)sums;
}
void io_add_charge(struct sums *sums, const struct open_path *path)
{
    (void)sums, (void)path;
}
