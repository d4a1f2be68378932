/* Copying a file into the spool, a part at a time. The copy has its name only once it is whole. */
#ifndef TPROF_WATCH_COPY_H
#define TPROF_WATCH_COPY_H
#include <stdbool.h>
#include <sys/types.h>

/* Ends the name of a copy until then. */
#define COPY_DRAFT ".part"

struct copy {
    char *path, *draft; /* NULL unless it is under way */
    int from, to;
    off_t done;
};

/* Returns false if the copy cannot be made, or if another watcher is making it. */
bool copy_begin(struct copy *copy, int from, const char *path);

/* Copies the next part. Returns false when the copy has ended, whole or not. */
bool copy_step(struct copy *copy);

/* Gives up a copy, if it is under way. */
void copy_cancel(struct copy *copy);

#endif
