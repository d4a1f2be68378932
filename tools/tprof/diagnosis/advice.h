/* What to look at first: the faults that a run shows, by the time that mending each could gain. */
#ifndef TPROF_DIAGNOSIS_ADVICE_H
#define TPROF_DIAGNOSIS_ADVICE_H
#include "tools/tprof/diagnosis/overview.h"

/* A fault is worth a word if it costs the first share of the window, and the second of the elapsed
 * time, most of which a short run spends starting up. */
#define WORTH_A_WORD 0.05
#define NOTICEABLE 0.02

struct advice {
    const char *kind;              /* a key, such as "late_sender" */
    const char *command;           /* the command of tprof that shows more */
    double gain;                   /* seconds */
    uint32_t function, site, rank; /* each may be NONE */
    char *text;
};

struct advice_list {
    struct advice *items; /* the largest gain first */
    size_t count, capacity;
};

struct advice_list find_advice(const struct trace *trace, const struct overview *overview);
void advice_free(struct advice_list *list);

#endif
