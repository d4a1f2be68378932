/* The converter's operations on files. Each notes its failure (failure.h). For those that only
 * look, a file that does not exist is no failure. */
#ifndef TPROF_CONVERT_CHECKED_FILES_H
#define TPROF_CONVERT_CHECKED_FILES_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdio.h>

bool checked_exists(const char *folder, const char *name);

/* Opens a file for reading, or returns -1. */
int checked_open(const char *folder, const char *name);

/* Like read_file. */
char *checked_read(const char *folder, const char *name, size_t limit, size_t *size);

/* Closes a file that was opened for writing, or is NULL. Returns whether all of it is written. */
bool checked_close(FILE *file, const char *path, bool is_written);

/* Returns the names in a folder, without those that start with a dot. */
typedef ARRAY(char *) name_array;
name_array checked_list(const char *folder);
void names_free(name_array *names);

/* Each makes an empty folder or file, unless it exists. */
bool checked_make_folder(const char *parent, const char *name);
bool checked_make_marker(const char *folder, const char *name);

/* Each gives the entry `name` of the folder `from` the same name in the folder `to`. */
bool checked_move(const char *from, const char *to, const char *name);
bool checked_copy(const char *from, const char *to, const char *name);

#endif
