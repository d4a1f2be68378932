#include "libtrace/record/watcher.h"

#include "common/base/sys.h"
#include "common/base/text.h"
#include "common/format/watch.h"
#include "libtrace/record/environment.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/side_task.h"

#include <inttypes.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>

static char program[PATH_MAX];
static struct spool_identity watcher; /* its pid is 0 if there is none */
static bool is_barred; /* a watcher that this process started would disturb it or an ancestor */
static struct watch_request request;

/* The first process of a PID namespace adopts orphans too. */
static bool adopts_orphans(void)
{
    int is_reaper = 0;

    SYS(prctl, PR_GET_CHILD_SUBREAPER, &is_reaper);
    return is_reaper || recorder.header->identity.pid == 1;
}

void watcher_locate(void)
{
    const char *token = settings_variable(WATCH_VARIABLE);
    static struct spool_identity inherited;

    if (program[0] != '\0')
        return;
    tprof_private_path(program, sizeof program, "tprof-watch");
    inherited = recorder.header->identity;
    if (token != NULL && identity_from_token(token, &inherited)) {
        watcher = inherited;
        is_barred = watcher.pid == 0;
    }
    is_barred |= adopts_orphans();
}

static bool fill_request(enum watch_request_kind kind, const char *path)
{
    size_t size = strlen(path) + 1;

    if (size > sizeof request.path)
        return false;
    request.size = (uint32_t)(offsetof(struct watch_request, path) + size);
    request.kind = kind;
    request.pid = recorder.header->identity.pid;
    memcpy(request.path, path, size);
    return true;
}

/* The pipe is opened for reading too, so that the write raises no signal if the watcher has just
 * ended. A stopped watcher cannot hold the program up, since a full pipe drops the request. */
static int send_request(void *unused)
{
    static char path[32];

    (void)unused;
    if (watcher.pid == 0 || identity_liveness(&watcher, &recorder.header->identity) == IS_GONE)
        return -ESRCH;

    int fd = sys_open(PRINT_INTO(path, "/proc/%" PRIu32 "/fd/0", watcher.pid), O_RDWR | O_NONBLOCK);

    if (fd < 0)
        return fd;
    SYS(write, fd, &request, request.size);
    return (int)SYS(close, fd);
}

/* The watcher inherits the lock's signal mask, so only SIGKILL ends it early. */
static int exec_watcher(void *has_failed)
{
    char *arguments[] = {program, NULL}, *environment[] = {NULL};

    SYS(execve, program, arguments, environment);
    *(bool *)has_failed = true;
    return 1;
}

/* This process stands between the program and the watcher, and ends at once. The watcher is then no
 * child of the program, whose calls of wait would find it. */
static int start_orphan(void *unused)
{
    bool has_failed = false;
    int ends[2];

    (void)unused;
    SYS(setsid, 0);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        SYS(close, fd);
    /* The pipe's ends get the numbers 0 and 1. */
    if (SYS(pipe2, ends, O_NONBLOCK) != 0 || SYS(write, ends[1], &request, request.size) < 0)
        return 1;

    int pid = side_task_run(exec_watcher, &has_failed, SIGCHLD);

    if (pid > 0 && !has_failed) {
        watcher = recorder.header->identity;
        identity_of_other((uint32_t)pid, &watcher);
    }
    return 0;
}

/* The first child in a new PID namespace takes the namespace with it when it ends. Until there is
 * one, the link leads nowhere. */
static bool has_children_in_other_namespace(void)
{
    static const char link[] = "/proc/thread-self/ns/pid_for_children";
    struct stat status = {0};

    return SYS(newfstatat, AT_FDCWD, link, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           (SYS(newfstatat, AT_FDCWD, link, &status, 0) != 0 ||
            status.st_ino != recorder.header->identity.pid_namespace);
}

static void start_watcher(void)
{
    watcher.pid = 0;
    is_barred |= adopts_orphans();
    if (!is_barred && !recorder.is_under_valgrind && !has_children_in_other_namespace())
        side_task_run_unseen(start_orphan, NULL);
}

void watcher_add_process(void)
{
    struct spool_pulse *pulse = &((struct spool_process_file *)recorder.header)->pulse;
    bool can_be_seen = identity_proc_is_own();

    watcher_locate();
    pulse->exits_unseen = module_search_program_is_go();
    /* Across PID namespaces, the watcher's id would lead to the input of some other process. */
    if (watcher.pid_namespace != recorder.header->identity.pid_namespace || !can_be_seen)
        watcher.pid = 0;
    if (!can_be_seen || !fill_request(WATCH_PROCESS, process_path("")))
        return;
    if (with_descriptor(send_request, NULL) != 0)
        start_watcher();
    pulse->watcher_start_time = watcher.start_time;
    pulse->watcher_pid = watcher.pid;
}

static bool is_part_of_system(const char *path)
{
    return starts_with(path, "/lib") || starts_with(path, "/usr/lib") ||
           starts_with(path, "/usr/bin/");
}

void watcher_add_module(const struct spool_module *module, const char *path)
{
    request.module = *module;
    if (recorder_has_files() && !is_part_of_system(path) && fill_request(WATCH_MODULE, path))
        with_descriptor(send_request, NULL);
}

void watcher_note_end(void)
{
    if (fill_request(WATCH_END, ""))
        with_descriptor(send_request, NULL);
}

void watcher_export(void)
{
    static char token[IDENTITY_TOKEN_SIZE];

    if (watcher.pid == 0 && !is_barred)
        return;
    if (watcher.pid == 0) {
        watcher = recorder.header->identity;
        watcher.pid = 0;
    }
    identity_token(&watcher, token);
    environment_set(WATCH_VARIABLE, token);
}
