/* A command in a session of its own. That holds all of its process groups, of which Open MPI makes
 * one for each rank. It does not hold tprof's watchers, which must see the others die. */
#ifndef TPROF_WEB_SESSION_H
#define TPROF_WEB_SESSION_H
#include <stdbool.h>
#include <sys/types.h>

/* The exit statuses of a command that could not be started, as a shell has them. */
#define CANNOT_RUN 126
#define NOT_FOUND 127

struct session {
    pid_t leader;
    int output;   /* gives what the session prints, and never blocks */
    int terminal; /* the other end, which is held open so that `output` never hangs up */
};

/* Starts a command in `folder`, without a shell and with default signals. It keeps the caller's
 * standard input. It prints to a terminal, to which programs write line by line, and there it says
 * why it cannot be run. Returns false with errno set. */
bool session_start(struct session *session, const char *folder, char *const *arguments);

void session_signal(const struct session *session, int number);

/* Whether the command and all other processes of the session have ended. */
bool session_has_ended(const struct session *session);

/* For a session that has ended: sets `leader` to 0, and returns the command's status from wait. */
int session_close(struct session *session);

#endif
