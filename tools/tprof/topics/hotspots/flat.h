/* Sampled time by function, line and module. With `folds_inlined`, an inlined function counts as
 * part of the one that it lies in. Each list is hottest first; the caller frees the items. */
#ifndef TPROF_TOPICS_HOTSPOTS_FLAT_H
#define TPROF_TOPICS_HOTSPOTS_FLAT_H
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct hot_function {
    const struct routine *routine;
    double self, total; /* a recursion counts once in `total` */
    double kernel;      /* a part of `self` */
    bool is_inlined;    /* wherever it was seen */
};
typedef ARRAY(struct hot_function) hot_functions;

hot_functions flat_functions(const struct stacks *stacks, bool folds_inlined);

struct hot_line {
    const struct site *site;
    const struct routine *routine; /* the one with most of `self` */
    double self, total;
    double routine_self;
};
typedef ARRAY(struct hot_line) hot_lines;

/* The lines that have time of their own; or, if `only` is not NULL, all lines of that routine. */
hot_lines flat_lines(const struct stacks *stacks, bool folds_inlined, const struct routine *only);

struct hot_module {
    const char *path;
    double self;
};
typedef ARRAY(struct hot_module) hot_modules;

/* With `as_called`, what one library has another do counts for the first. */
hot_modules flat_modules(const struct stacks *stacks, bool as_called);

/* The routine with most of a thread's own time. */
const struct routine *flat_hottest(const struct stacks *stacks, bool folds_inlined,
                                   const struct sampled_thread *thread);

#endif
