/* The tables of TAU's pprof, to the column. */
#ifndef TPROF_OUTPUT_PPROF_H
#define TPROF_OUTPUT_PPROF_H
#include <stdbool.h>
#include <stdio.h>

/* Times are microseconds. A sampled row has NAN for `calls` and `subrs`. */
struct pprof_row {
    const char *name;
    double calls, subrs, exclusive, inclusive;
    double deviation; /* of one call's exclusive time */
};

struct pprof_table {
    struct pprof_row *items;
    size_t count, capacity;
    double base; /* the inclusive time that is 100% */
};

struct pprof_style {
    char order; /* the letter of pprof's sort flag */
    bool reverse, plain;
    size_t rows; /* 0 for all */
};

/* These sort the table's rows. `who` is "0,0,0" for a thread, or "t" or "m" for total and mean. */
void pprof_print(FILE *out, struct pprof_table *table, const struct pprof_style *style);
void pprof_dump(FILE *out, struct pprof_table *table, const struct pprof_style *style,
                const char *who);

struct pprof_time {
    char text[48];
};
struct pprof_time pprof_time(double microseconds, bool plain);

#endif
