/* Where a command's output goes. Every failed write is remembered until the end, and a file gets
 * its name only once it is whole. */
#ifndef TPROF_OUTPUT_FILE_H
#define TPROF_OUTPUT_FILE_H
#include <stdbool.h>
#include <stdio.h>

/* Call this before anything is opened or printed. */
void stdout_begin(void);
/* Flushes stdout. Returns 0, or the errno of its first failed write. A pipe that nobody reads any
 * more, as after `head`, is no failure. */
int stdout_error(void);

struct output_file;

/* A `path` of "-" is standard output. NULL with errno set on failure. Only one file may be open at
 * a time. */
struct output_file *output_open(const char *path, bool compressed);
FILE *output_stream(const struct output_file *file);

/* Returns 0, or an errno as stdout_error does. After an error or with `keep` false, what was
 * written is thrown away, and an earlier file of that name stays if it can. */
int output_close(struct output_file *file, bool keep);

#endif
