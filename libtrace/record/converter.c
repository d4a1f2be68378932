#include "libtrace/record/converter.h"

#include "common/base/sys.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

#define CONVERTER_DESCRIPTORS 32
#define NAP_NS 50000000

static char converter[PATH_MAX];
/* The converter gets none of the program's environment but this, which may lead it to libotf2. */
static char library_path[PATH_MAX];

void converter_locate(void)
{
    const char *inherited_path = settings_variable("LD_LIBRARY_PATH");

    tprof_private_path(converter, sizeof converter, "tprof-convert");
    if (inherited_path != NULL)
        snprintf(library_path, sizeof library_path, "LD_LIBRARY_PATH=%s", inherited_path);
}

/* The program may have used up its descriptors. It has finished, so the converter can have some of
 * their numbers. */
static void free_descriptors_on_exec(void)
{
    for (int fd = STDERR_FILENO + 1; fd < CONVERTER_DESCRIPTORS; fd++)
        SYS(fcntl, fd, F_SETFD, FD_CLOEXEC);
}

static int spawn(pid_t *child)
{
    char *verbosity = !messages_are_possible()    ? "silent"
                      : recorder.settings.summary ? "summary"
                      : recorder.settings.quiet   ? "quiet"
                                                  : "loud";
    char *arguments[] = {converter, recorder.result, recorder.process_folder, verbosity, NULL};
    char *environment[] = {library_path[0] != '\0' ? library_path : NULL, NULL};
    static posix_spawnattr_t attributes;

    free_descriptors_on_exec();
    /* A new set of attributes has an empty signal mask. */
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    return posix_spawn(child, converter, NULL, &attributes, arguments, environment);
}

/* Untraced, the program would be gone by now, so no signal may change its status. One that asks the
 * process to end stops the converter instead, and the spool is converted when it is first read. */
static int wait_for(pid_t child)
{
    uint64_t awaited =
        SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGTERM) | SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGHUP);
    int status = 0;

    while (SYS(wait4, child, &status, WNOHANG, NULL) == 0) {
        siginfo_t got = {0};
        /* A thread that could not be suspended may take the SIGCHLD, so the wait is limited. */
        long number = SYS(rt_sigtimedwait, &awaited, &got, &(struct timespec){.tv_nsec = NAP_NS},
                          sizeof awaited);

        if (number > 0 && number != SIGCHLD && got.si_code != SI_TIMER)
            SYS(kill, child, number);
    }
    return status;
}

static bool is_request_to_end(int number)
{
    return number == SIGTERM || number == SIGINT || number == SIGHUP;
}

void converter_run(void)
{
    pid_t child;
    int error = spawn(&child), status = error == 0 ? wait_for(child) : 0;

    if (error != 0)
        message("cannot start %s (%s); `tprof finish %s` completes the result", converter,
                error_text(-error), recorder.result);
    if (WIFSIGNALED(status) && !is_request_to_end(WTERMSIG(status)))
        message("converting ended with signal %d; `tprof finish %s` tries again", WTERMSIG(status),
                recorder.result);
}
