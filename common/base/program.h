/* Finding a program, and telling whether a library can be preloaded into it. Nothing here
 * allocates, so the recorder may use it too. */
#ifndef TPROF_BASE_PROGRAM_H
#define TPROF_BASE_PROGRAM_H
#include <stddef.h>

/* The bytes that program_find may need for `name`. */
size_t program_path_size(const char *name);

/* Writes the file that execvp would run for `name` into `path`, or else `name` itself. Returns
 * `path`. */
char *program_find(const char *name, char *path);

/* Returns NULL if the program can be traced, or else the words that follow its name in a message.
 */
const char *program_obstacle(const char *path);

#endif
