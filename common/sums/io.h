/* What the sums of io keep from one event to the next. */
#ifndef TPROF_SUMS_IO_H
#define TPROF_SUMS_IO_H
#include <stdbool.h>
#include <stdint.h>

struct sums;
struct open_path;

struct io_sums {
    bool is_used;
};

/* Adds to the state what gives `path`, which the state has just opened, its charge again. */
void io_add_charge(struct sums *sums, const struct open_path *path);

#endif
