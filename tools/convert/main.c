/* tprof-convert, which the recorder starts when a traced process ends. */
#include "common/base/alloc.h"
#include "common/format/layout.h"
#include "tools/convert/archive.h"
#include "tools/convert/result/summary.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The program may have closed the standard descriptors. They are opened on /dev/null, so that none
 * of our files gets one of their numbers. */
static void fill_standard_descriptors(void)
{
    int fd;

    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

static const char *relative_to_cwd(const char *path)
{
    char *here = getcwd(NULL, 0);
    size_t length = here != NULL ? strlen(here) : 0;
    bool is_below = length > 1 && strncmp(path, here, length) == 0 && path[length] == '/';

    free(here);
    return is_below ? path + length + 1 : path;
}

/* The converter was started by its full path. */
static void print_summary(const char *result, const char *converter)
{
    char *copy = xstrdup(converter);
    char *tprof = xasprintf("%s/" PRIVATE_TO_BIN "/tprof", dirname(copy));
    char *text = summary_of(relative_to_cwd(result), tprof);

    fputs(text, stderr);
    free(text);
    free(tprof);
    free(copy);
}

static void announce(const char *result)
{
    char *anchor = xasprintf("%s/" RESULT_ANCHOR, result);
    double share = archive_detail_share(result);
    char *detail = share == 0 ? xstrdup(". It has totals of the whole run, and no time with single "
                                        "events; --detail all keeps every event")
                   : share < 1
                       ? xasprintf(". Totals cover the whole run, and single events %.*f%% of "
                                   "it; --detail all keeps every event",
                                   share < 0.0995 ? share < 0.00095 ? 3 : 1 : 0,
                                   share < 0.99 ? 100 * share : 99)
                       : xstrdup("");

    fprintf(stderr, "tprof: the result is in %s; `tprof -s` prints its profile%s%s\n",
            relative_to_cwd(result),
            access(anchor, F_OK) == 0 ? "" : ", and `tprof finish` writes its " RESULT_ANCHOR,
            detail);
    free(anchor);
    free(detail);
}

int main(int argc, char **argv)
{
    bool finished;
    char *error;

    if (argc != 4) {
        fputs("usage: tprof-convert RESULT PROCESS summary|loud|quiet|silent\n", stderr);
        return 2;
    }
    fill_standard_descriptors();
    signal(SIGXFSZ, SIG_IGN);

    bool is_done = archive_leave(argv[1], argv[2], &finished, &error);

    if (!is_done && strcmp(argv[3], "silent") != 0 && archive_may_warn(argv[1]))
        fprintf(stderr, "tprof: %s; what was recorded is kept, and tprof can read it\n", error);
    if (finished && strcmp(argv[3], "summary") == 0)
        print_summary(argv[1], argv[0]);
    if (finished && (strcmp(argv[3], "summary") == 0 || strcmp(argv[3], "loud") == 0))
        announce(argv[1]);
    free(error);
    return !is_done;
}
