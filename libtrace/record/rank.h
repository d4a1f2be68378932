/* This process's rank in an MPI job, and which ranks --ranks selects for recording. */
#ifndef TPROF_RECORD_RANK_H
#define TPROF_RECORD_RANK_H
#include <stdbool.h>
#include <stdint.h>

bool rank_is_selected(uint32_t rank);

/* Whether any of the launcher's slots is selected. True if their number is not known. */
bool rank_any_is_selected(void);

/* Whether no slot before this process's is selected. Only that process reports a problem that the
 * whole run has. */
bool rank_is_first_selected(void);

#endif
