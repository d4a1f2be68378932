/* The "user events" from which ParaProf makes its communication matrix: the sizes of the messages
 * that a process sent to each rank, in all and from each call path. */
#ifndef TPROF_EXPORT_TAU_MESSAGES_H
#define TPROF_EXPORT_TAU_MESSAGES_H
#include "tools/tprof/export/tau/text.h"
#include "tools/tprof/reader/analysis.h"

/* The result of the analysis starts with this. */
struct tau_messages {
    uint32_t receivers;  /* 1 + the highest rank that was sent anything */
    bool is_approximate; /* only numbers and means of all paths together are sure to be exact */
};

extern const struct analysis tau_messages_analysis;

/* Adds the events of all threads of a process, since ParaProf looks only at its first. */
void tau_add_messages(tau_lines *lines, struct trace *trace, uint32_t process);

#endif
