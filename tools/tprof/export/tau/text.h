/* The text of TAU's profiles: lines, names and metadata. */
#ifndef TPROF_EXPORT_TAU_TEXT_H
#define TPROF_EXPORT_TAU_TEXT_H
#include "tools/tprof/reader/trace.h"

#include <stdio.h>

/* TAU's own name for the call that stands for a whole thread. */
#define TAU_THREAD_ROOT ".TAU application"
#define TAU_ARROW " => "
/* TAU's pprof reads a line into 64 KiB, so longer paths are left out. */
#define TAU_MAX_NAME 60000

/* Lines without their line feed. The list owns them. */
typedef ARRAY(char *) tau_lines;

/* Sorts the lines from number `first` on. */
void tau_lines_sort(tau_lines *lines, size_t first);
/* Writes and frees the lines. */
void tau_lines_write(tau_lines *lines, FILE *out);

/* A function's name as a row has it, to free: no quote may end it, and no "=>" make it a path. */
char *tau_name(const char *prefix, const char *name);

/* Writes the XML that follows the heading on line 2. `process` is NULL for a rank that is left out.
 */
void tau_write_metadata(FILE *out, const struct trace *trace, const struct process *process);

#endif
