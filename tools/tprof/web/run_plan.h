/* Turns the form of a new run into the command that records it. */
#ifndef TPROF_WEB_RUN_PLAN_H
#define TPROF_WEB_RUN_PLAN_H
#include <stdbool.h>
#include <stdint.h>

struct run_form {
    const char *launcher, *program; /* as they were typed (typed_words.h) */
    const char *folder;             /* a relative one starts from the server's own */
    uint32_t collectors;            /* one bit for each enum tprof_collector */
};

struct run_plan {
    char *folder;     /* absolute */
    char *result;     /* the absolute path of a result that does not exist yet */
    char **arguments; /* ends with NULL */
    char *line;       /* does the same in a shell */
};

/* The collectors that tracerun has on by default. */
uint32_t default_run_collectors(void);

/* Plans a run whose result lies in `results`. Returns NULL, or a sentence to free that says what is
 * wrong. Free the plan in either case. */
char *run_plan_make(struct run_plan *plan, const struct run_form *form, const char *results);
void run_plan_free(struct run_plan *plan);

#endif
