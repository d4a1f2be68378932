/* The paths that one process's metadata calls have named. Each becomes an absolute path with the
 * links among its folders resolved, so that it matches the name of the same file when it is open.
 */
#ifndef TPROF_CONVERT_FAMILIES_IO_PATHS_H
#define TPROF_CONVERT_FAMILIES_IO_PATHS_H
#include "common/base/intern.h"
#include "common/format/io.h"
#include "common/format/process.h"
#include "tools/convert/records.h"

struct path_entry {
    char *text;
    uint32_t folder; /* the process's id of the path that it is relative to, or IO_NO_PATH */
    uint32_t file;   /* its number in `files`, or IO_NO_PATH until it is first used */
};

struct path_table {
    struct map ids; /* from the process's id to the index in `entries` */
    ARRAY(struct path_entry) entries;
    struct intern files;        /* the resolved paths that were used */
    struct intern folders;      /* the folders as they were written */
    ARRAY(char *) real_folders; /* by the number in `folders` */
    uint64_t start_ns;          /* when the process began, on the wall clock */
};

void path_table_read(struct path_table *table, const struct records *digest,
                     const struct spool_process *header);
/* Returns the number in `files` of the path with that id, or IO_NO_PATH if it is not defined. */
uint32_t path_table_file(struct path_table *table, uint32_t id);
void path_table_free(struct path_table *table);

#endif
