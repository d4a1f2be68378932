/* Whole-file and whole-folder operations for the tools and the converter. */
#ifndef TPROF_BASE_FILES_H
#define TPROF_BASE_FILES_H
#include <stdbool.h>
#include <stddef.h>

/* Returns a regular file's bytes, followed by a zero byte, or NULL with errno set: EFBIG if it is
 * larger than `limit`. `size` may be NULL. */
char *read_file(const char *path, size_t limit, size_t *size);

bool file_exists(const char *folder, const char *name);

/* Whether that value of errno says nothing about the file, so that another try may succeed. */
bool is_passing_error(int error);

/* The path of the program that execvp would start for `name`, or else `name` itself. */
char *find_program(const char *name);

/* Gives the file `from` the further name `to`, or copies it to another file system. */
bool link_or_copy(const char *from, const char *to);

/* Deletes `path` and all below it, following no link. True if it is gone. A signal handler may
 * call it. */
bool remove_tree(const char *path);

/* Makes a folder with an unpredictable name, for this user only, under TMPDIR. NULL on failure. */
char *make_scratch_folder(void);

#endif
