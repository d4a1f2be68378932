/* The OMPT callbacks, and what they share. */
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

/* Where a construct stands in the program. `reported` is the runtime's answer; where that is
 * missing or points into the runtime, the enclosing construct's place stands in. */
const void *construct_site(struct omp_thread *self, const void *reported);
/* The same for a parallel region. */
const void *region_site(struct omp_thread *self, const void *reported);

/* The region of a construct. `name` is a literal. */
uint32_t construct_region(const char *name, const void *site, enum tprof_role role);

/* Ends the untied tasks whose end went unreported, given that `running` is the current task. */
void tasks_return_to(struct omp_thread *self, const ompt_data_t *running);

#endif
