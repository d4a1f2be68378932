#include "libtrace/record/converter.h"

#include "common/base/sys.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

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

/* The program has finished, so a timer that it left running must not kill it during the wait and
 * change its exit status. */
static void ignore_timer_signals(void)
{
    static const int timers[] = {SIGALRM, SIGVTALRM, SIGPROF};

    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++)
        signal(timers[i], SIG_IGN);
}

void converter_run(void)
{
    char *verbosity = !messages_are_possible()  ? "silent"
                      : recorder.settings.quiet ? "quiet"
                                                : "loud";
    char *arguments[] = {converter, recorder.result, recorder.process_folder, verbosity, NULL};
    char *environment[] = {library_path[0] != '\0' ? library_path : NULL, NULL};
    int status = 0;
    pid_t child;

    ignore_timer_signals();

    int error = posix_spawn(&child, converter, NULL, NULL, arguments, environment);

    if (error != 0)
        message("cannot start %s (%s); `tprof finish %s` completes the result", converter,
                error_text(-error), recorder.result);
    while (error == 0 && SYS(wait4, child, &status, 0, NULL) == -EINTR)
        continue;
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM && WTERMSIG(status) != SIGINT)
        message("converting ended with signal %d; `tprof finish %s` tries again", WTERMSIG(status),
                recorder.result);
}
