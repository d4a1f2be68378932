/* Counting events through PAPI. The PAPI library is started by the first call that needs it. */
#ifndef TPROF_SAMPLER_COUNTER_PAPI_H
#define TPROF_SAMPLER_COUNTER_PAPI_H
#include "libtrace/sampler/counter_events.h"

/* Why PAPI can count nothing here, or NULL. */
const char *papi_obstacle(void);

bool papi_find(const char *name, struct counted_event *event);

/* Calls `visit` for each of the presets, or of the processor's native events. */
void papi_each(bool presets, void (*visit)(const struct counted_event *event, const char *help));

/* Starts the list's PAPI events on this thread. Returns NULL, or else the reason for a
 * failure, after which nothing needs stopping. */
const char *papi_start(const struct event_list *list, int *set);
bool papi_read(int set, long long *values);
void papi_stop(int set);
/* A thread calls this as it ends. Otherwise PAPI would mistake a later thread for it. */
void papi_leave_thread(void);

#endif
