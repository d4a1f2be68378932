/* Keeping copies of a process's binaries in the spool. Functions get their names only when the
 * archive is written, and by then the user may have rebuilt the program. */
#ifndef TPROF_WATCH_BINARIES_H
#define TPROF_WATCH_BINARIES_H
#include "common/base/alloc.h"
#include "common/base/intern.h"
#include "common/format/core.h"
#include "common/symbols/copy_name.h"
#include "tools/watch/copy.h"

struct binary {
    int fd; /* -1 once it needs no more work */
    char name[COPY_NAME_SIZE];
    off_t size;
    struct copy copy;
};

struct binaries {
    ARRAY(struct binary) all;
    /* The ranks mostly run the same binaries. So those after the first wait twice as long, and then
     * learn from one listing which have a copy. */
    bool follows;
    struct intern listed;
    uint64_t next_listing_ns;
};

/* Opens the binary, which then stays within reach if a linker replaces it. */
void binaries_add(struct binaries *binaries, const struct spool_module *module, const char *path);

/* Copies a part of a binary whose turn has come, for the process with this `folder` and age.
 * Returns whether more is to be done at once. */
bool binaries_save_some(struct binaries *binaries, const char *folder, uint64_t age_ns);

void binaries_save_all(struct binaries *binaries, const char *folder);

void binaries_free(struct binaries *binaries);

#endif
