/* The routes that plan, start, follow and stop a run. They need `served->runs`. */
#ifndef TPROF_WEB_RUN_ROUTES_H
#define TPROF_WEB_RUN_ROUTES_H
#include "tools/tprof/web/answer.h"

/* What the form of a new run offers: the default folder, and the collectors. */
json_t *run_choices_json(void);

/* These take the form, and answer with the command line or with what is wrong. */
struct answer answer_run_plan(const struct served *served, const json_t *form);
struct answer answer_run_start(const struct served *served, const json_t *form);

/* Takes the run's `number`. */
struct answer answer_run_stop(const struct served *served, const json_t *body);
/* The query may have the `number` of a run and the byte `from` which its output is wanted. */
struct answer answer_run(const struct served *served, const json_t *query);

#endif
