/* The keeper is a process beside the server that starts a run, passes its output on and stops it.
 * It outlives a server that is killed, in order to end the run. And as it is forked before the
 * server has threads and sockets, a run inherits none of that. */
#ifndef TPROF_WEB_KEEPER_H
#define TPROF_WEB_KEEPER_H
#include <stdbool.h>
#include <sys/types.h>

/* A run that has been asked to end is killed after this time. */
#define STOP_SECONDS 10
/* The most bytes of a command with its folder, and of one piece of output. */
#define KEEPER_MAX_TEXT 65536

struct keeper {
    pid_t pid;
    int socket;
};

/* Call this while the process has one thread. Returns false with errno set. */
bool keeper_start(struct keeper *keeper);

/* Starts a run, which is allowed only after the end of the last. Returns false with errno set. */
bool keeper_run(const struct keeper *keeper, const char *folder, char *const *arguments);
/* The first call asks all of the run's processes to end, and the second kills them. */
void keeper_stop_run(const struct keeper *keeper);

struct keeper_news {
    bool is_end; /* of all of the run's processes; else this is a piece of output */
    int status;  /* at the end, what wait gave for the command */
    size_t size;
    char output[KEEPER_MAX_TEXT];
};

/* Waits for what happens next. Returns false once the keeper has gone. */
bool keeper_listen(const struct keeper *keeper, struct keeper_news *news);

/* Has the keeper stop the run and end, and waits for that. Another thread must be listening. */
void keeper_end(const struct keeper *keeper);

#endif
