/* Declares what the files with OMPT callbacks share. OMPT is OpenMP's interface for tools. */
#ifndef TPROF_OMP_CALLBACKS_H
#define TPROF_OMP_CALLBACKS_H
#include "omp/ompt/frames.h"

#include <omp-tools.h>

/* Registers a callback, after checking that it has the type that OMPT gives it. */
#define SET_CALLBACK(set, event, type, function)                                                   \
    (set)(ompt_callback_##event, (ompt_callback_t)(ompt_callback_##type##_t){function})

void teams_register(ompt_set_callback_t set);
void tasks_register(ompt_set_callback_t set);
void constructs_register(ompt_set_callback_t set);

/* Returns a construct's site: its place in the program, as a return address. `reported` is the
 * runtime's answer. If that is missing or points into the runtime, the enclosing construct's site
 * is used. */
const void *construct_site(struct omp_thread *self, const void *reported);
/* The same for a parallel region. */
const void *region_site(struct omp_thread *self, const void *reported);

/* The region of a construct. `name` is a literal. */
uint32_t construct_region(const char *name, const void *site, enum tprof_role role);

/* Ends the untied tasks whose end went unreported, given that `running` is the current task. */
void tasks_return_to(struct omp_thread *self, const ompt_data_t *running);

#endif
