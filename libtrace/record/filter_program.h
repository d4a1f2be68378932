/* Running tprof-filter from a hook. This uses no heap, no lock, no descriptor of the program and
 * little of its stack, and the program sees no child and no SIGCHLD. */
#ifndef TPROF_RECORD_FILTER_PROGRAM_H
#define TPROF_RECORD_FILTER_PROGRAM_H
#include "libtrace/record/filter/verdicts.h"
#include "libtrace/record/modules.h"

/* Notes the program's path and environment, before the traced program can change them. */
void filter_program_locate(void);

/* Returns the verdicts of the filter `text` on the functions of `module`, or NULL. They are never
 * freed. All signals must be blocked. */
const struct verdicts *filter_program_run(const struct module *module, const char *text,
                                          size_t size);

#endif
