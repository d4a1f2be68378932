/* The wrappers of the functions that end a process without calling the handlers of exit. */
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/record/shutdown.h"
#include "libtrace/record/wrap.h"

#include <stdlib.h>
#include <unistd.h>

DECLARE_REAL(_exit)
DECLARE_REAL(quick_exit)

TPROF_EXPORT void _exit(int status)
{
    shutdown_process(status);
    REAL(_exit)(status);
    __builtin_unreachable();
}

TPROF_EXPORT void _Exit(int status)
{
    _exit(status);
}

static int use_null_for_standard_streams(void)
{
    int fd = (int)SYS(openat, AT_FDCWD, "/dev/null", O_RDWR);

    if (fd < 0) {
        errno = -fd;
        return -1;
    }
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(fd, standard);
    if (fd > STDERR_FILENO)
        SYS(close, fd);
    return 0;
}

/* The C library's daemon would end the parent without passing the wrapper of _exit. */
TPROF_EXPORT int daemon(int keeps_folder, int keeps_streams)
{
    pid_t child = fork();

    if (child > 0)
        _exit(0);
    if (child < 0 || setsid() < 0)
        return -1;
    if (!keeps_folder)
        SYS(chdir, "/");
    return keeps_streams ? 0 : use_null_for_standard_streams();
}

TPROF_EXPORT void quick_exit(int status)
{
    shutdown_note_quick_exit(status);
    REAL(quick_exit)(status);
    __builtin_unreachable();
}
