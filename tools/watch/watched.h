/* One process that the watcher looks after. */
#ifndef TPROF_WATCH_WATCHED_H
#define TPROF_WATCH_WATCHED_H
#include "common/format/watch.h"
#include "tools/watch/binaries.h"
#include "tools/watch/buffers.h"
#include "tools/watch/starvation.h"

#include <poll.h>

struct watched {
    char *folder;       /* its folder in the spool */
    int header_fd;      /* the file that it has mapped as its header */
    int pidfd;          /* -1 before Linux 5.3; its end is then noticed at the next look */
    bool has_exited;    /* its converter takes over */
    bool is_followed;   /* a later program of the same process has exited */
    bool has_last_copy; /* its buffers were saved after its death */
    bool has_news;      /* `pidfd` has reported something */
    uint64_t next_look_ns, next_save_ns, next_check_ns, gone_since_ns;
    uint64_t saved_end; /* the `end_time` of its header at the last copy, if that was whole */
    struct spool_process_file file;
    struct binaries binaries;
    struct buffers buffers;
    struct starvation starvation;
};

/* Returns false if `folder` has no process's header. */
bool watched_open(struct watched *process, const char *folder);

/* Returns whether `folder` is the process's own under a new name, and then takes that name. */
bool watched_move(struct watched *process, const char *folder);

/* Whether its header says by now that it has exited. */
bool watched_has_exited(const struct watched *process);

/* Returns the milliseconds until the next look is due, and sets what to wait for meanwhile. */
int watched_next_look(const struct watched *process, struct pollfd *event);

/* Does what is due. Returns false when nothing more is to be done for the process. */
bool watched_look(struct watched *process);

void watched_close(struct watched *process);

#endif
