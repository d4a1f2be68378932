#include "libtrace/record/result.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_name.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define MAX_GENERATIONS 100000

/* What an attempt on one directory may give besides 0 and an error. */
#define TAKEN 1

static bool is_inherited, has_fork_mark;
static unsigned permissions;

#define FORMAT(buffer, ...) (snprintf(buffer, sizeof(buffer), __VA_ARGS__) < 0 ? "" : (buffer))

const char *result_path(const char *name)
{
    static char path[2 * PATH_MAX];

    return FORMAT(path, "%s/%s", recorder.result, name);
}

static const char *entry_path(const char *folder, const char *name)
{
    static char path[2 * PATH_MAX];

    return FORMAT(path, "%s/%s/%s", recorder.result, folder, name);
}

const char *process_path(const char *name)
{
    static char path[2 * PATH_MAX];

    return FORMAT(path, "%s/" SPOOL_PROCESSES "/%s/%s", recorder.result, recorder.process, name);
}

bool result_is_inherited(void)
{
    return is_inherited;
}

bool result_locate(void)
{
    const char *inherited = settings_variable(TPROF_RUN_VARIABLE);

    name_locate();
    is_inherited = inherited != NULL;
    if (is_inherited)
        snprintf(recorder.result, MAX_RESULT_LENGTH, "%s", inherited);
    return !is_inherited || *inherited != '\0';
}

void result_hand_down(void)
{
    static char variable[PATH_MAX + 16];
    size_t count = 0;

    is_inherited = true;
    snprintf(variable, sizeof variable, TPROF_RUN_VARIABLE "=%s", recorder.result);
    if (environ == NULL || settings_variable(TPROF_RUN_VARIABLE) != NULL)
        return;
    while (environ[count] != NULL)
        count++;

    /* Not setenv, which allocates, and which a shell may replace with its own. */
    char **extended = tprof_alloc((count + 2) * sizeof *extended);

    if (extended != NULL) {
        memcpy(extended, environ, count * sizeof *extended);
        extended[count] = variable;
        environ = extended;
    }
}

/* Whoever finishes the archive holds this lock alone, so a process that enters under it is either
 * seen by the finisher or finds the spool gone. The wait is bounded: the program comes first. */
static int lock_spool(void)
{
    int fd = sys_open(result_path(SPOOL_LOCK), O_RDWR | O_CREAT);

    for (int tries = 0; tries < 3000 && SYS(flock, fd, LOCK_SH | LOCK_NB) == -EWOULDBLOCK; tries++)
        SYS(nanosleep, &(struct timespec){.tv_nsec = 10000000}, NULL);
    return fd;
}

/* Gives the file `name` the content `text` unless it exists; nobody sees it half written.
 * Returns 0 if it now holds `text`, else TAKEN or an error. */
static int publish(const char *name, const char *text, bool *is_ours)
{
    char found[64];

    if (!sys_exists(result_path(name))) {
        const char *draft = entry_path(SPOOL_FOLDER, recorder.token);
        int fd = sys_open(draft, O_WRONLY | O_CREAT | O_TRUNC);
        int error = fd < 0 ? fd : sys_write_at(fd, text, strlen(text), 0);

        SYS(close, fd);
        if (error == 0)
            error = (int)SYS(linkat, AT_FDCWD, draft, AT_FDCWD, result_path(name), 0);
        SYS(unlinkat, AT_FDCWD, draft, 0);
        if (is_ours != NULL)
            *is_ours = error == 0;
        if (error != -EEXIST)
            return error;
    }
    sys_read_text(result_path(name), found, sizeof found);
    return strcmp(found, text) == 0 ? 0 : TAKEN;
}

static int claim(const char *what)
{
    char name[32];
    int error = sys_create(
        entry_path(SPOOL_CLAIMS, FORMAT(name, "%s-%" PRIu32, what, recorder.launcher.slot)));

    return error == -EEXIST ? TAKEN : error;
}

static int take_token(void)
{
    int error = -ENOENT;

    /* The last one out may remove the folder between the two calls. */
    for (int tries = 0; tries < 8 && error == -ENOENT; tries++) {
        sys_mkdir(result_path(SPOOL_LIVE));
        error = sys_create(entry_path(SPOOL_LIVE, recorder.token));
    }
    return error == -EEXIST ? 0 : error;
}

bool result_holds_token(void)
{
    return sys_exists(entry_path(SPOOL_LIVE, recorder.token));
}

static bool holds_archive(void)
{
    return sys_exists(result_path(RESULT_ANCHOR)) || sys_exists(result_path("traces.def")) ||
           sys_exists(result_path("traces")) ||
           ((recorder.settings.collect >> TPROF_COLLECT_SAMPLES & 1) &&
            sys_exists(result_path("samples")));
}

static int make_folders(char *path)
{
    int error = sys_mkdir(path);
    char *slash = path;

    while (error == -ENOENT && (slash = strchr(slash + 1, '/')) != NULL) {
        *slash = '\0';
        sys_mkdir(path);
        *slash = '/';
        error = sys_mkdir(path);
    }
    return error == -EEXIST ? 0 : error;
}

/* Makes recorder.result this launch's, or finds that it is. */
static int own_result(bool *is_first)
{
    if (holds_archive() && !sys_exists(result_path(SPOOL_KEY)))
        return TAKEN;

    int error = make_folders(recorder.result);

    if (error == 0)
        error = sys_mkdir(result_path(SPOOL_FOLDER));
    if (error == 0 || error == -EEXIST)
        error = publish(SPOOL_KEY, recorder.launcher.key, is_first);
    /* The run that owned it may have finished since the first look. */
    if (error == 0 && *is_first && holds_archive() && !sys_exists(result_path(SPOOL_CLAIMS))) {
        SYS(unlinkat, AT_FDCWD, result_path(SPOOL_KEY), 0);
        SYS(unlinkat, AT_FDCWD, result_path(SPOOL_FOLDER), AT_REMOVEDIR);
        return TAKEN;
    }
    return error == -ENOENT && holds_archive() ? TAKEN : error;
}

/* Launchers repeat their tokens, so an MPI job that has ended is never joined, nor one in which
 * this rank has already run. Ranks without MPI may come one after the other. */
static int take_slot(void)
{
    if (sys_exists(result_path(SPOOL_JOB)) && !sys_exists(result_path(SPOOL_LIVE)))
        return TAKEN;
    sys_mkdir(result_path(SPOOL_CLAIMS));
    sys_mkdir(result_path(SPOOL_PROCESSES));

    int error = claim("slot");

    if (error == 0 && recorder.settings.ranks != NULL)
        publish(SPOOL_SELECTION, recorder.settings.ranks, NULL);
    return error == 0 ? take_token() : error == -ENOENT ? TAKEN : error;
}

unsigned result_permissions(void)
{
    return permissions;
}

static int make_process_folder(void)
{
    struct stat spool = {.st_mode = 0700};
    int error = -EEXIST;

    SYS(newfstatat, AT_FDCWD, result_path(SPOOL_FOLDER), &spool, 0);
    permissions = spool.st_mode & 0777;

    for (unsigned image = 0; error == -EEXIST; image++)
        error = (int)SYS(
            mkdirat, AT_FDCWD,
            entry_path(SPOOL_PROCESSES, FORMAT(recorder.process, "%s.%u", recorder.token, image)),
            permissions);
    return error;
}

bool result_has_predecessor(void)
{
    char first[sizeof recorder.process];

    return sys_exists(entry_path(SPOOL_PROCESSES, FORMAT(first, "%s.0", recorder.token)));
}

/* Tries one name after the other. `settle` runs under the spool's lock. */
static int join_launch(const char *base, unsigned generation, int (*settle)(void))
{
    if (*name_wanted() != '/')
        return -ENOENT;
    if (strlen(name_wanted()) >= MAX_RESULT_LENGTH)
        return -ENAMETOOLONG;
    for (; generation < MAX_GENERATIONS; generation++) {
        bool is_first = false;

        name_candidate(base, generation);

        int error = own_result(&is_first);

        if (error == 0) {
            int lock = lock_spool();

            error = take_slot();
            error = error == 0 ? settle() : error;
            SYS(close, lock);
        }
        if (error == 0 && is_first && base != NULL && generation > 0 && !recorder.settings.quiet)
            message("%s holds another run; this one goes to %s", base, recorder.result);
        if (error != 0)
            name_withdraw();
        if (error != TAKEN)
            return error;
    }
    return -EEXIST;
}

int result_enter(bool may_claim, bool *is_root)
{
    int error = -ENOENT;

    if (is_inherited) {
        int lock = lock_spool();

        error = make_process_folder();
        SYS(close, lock);
    }
    *is_root = error == -ENOENT && may_claim;
    if (*is_root)
        error = name_is_given() ? join_launch(name_wanted(), 0, make_process_folder)
                                : join_launch(NULL, 1, make_process_folder);
    if (error != 0)
        recorder.result[0] = '\0';
    return error;
}

static const char *fork_mark(void)
{
    char name[sizeof recorder.process];

    return entry_path(SPOOL_PROCESSES, FORMAT(name, "%s" SPOOL_FORKED, recorder.token));
}

void result_announce_fork(void)
{
    has_fork_mark = sys_create(fork_mark()) == 0;
}

void result_forget_fork(void)
{
    if (has_fork_mark)
        SYS(unlinkat, AT_FDCWD, fork_mark(), 0);
    has_fork_mark = false;
}

void result_withdraw(void)
{
    if (recorder.result[0] != '\0') {
        SYS(unlinkat, AT_FDCWD, process_path(""), AT_REMOVEDIR);
        SYS(unlinkat, AT_FDCWD, entry_path(SPOOL_LIVE, recorder.token), 0);
    }
    recorder.result[0] = '\0';
}

static int claim_rank(void)
{
    int error = publish(SPOOL_JOB, recorder.launcher.key, NULL);

    error = error == 0 ? claim("rank") : error;
    return error == 0 ? take_token() : error;
}

static char former_result[PATH_MAX];

static int move_in(void)
{
    static char former[2 * PATH_MAX];
    int error = claim_rank();

    if (error != 0)
        return error;
    snprintf(former, sizeof former, "%s/" SPOOL_PROCESSES "/%s", former_result, recorder.process);
    error = (int)SYS(renameat2, AT_FDCWD, former, AT_FDCWD,
                     entry_path(SPOOL_PROCESSES, recorder.process), 0);
    if (error == 0)
        SYS(unlinkat, AT_FDCWD,
            FORMAT(former, "%s/" SPOOL_LIVE "/%s", former_result, recorder.token), 0);
    return error;
}

int result_enter_job(void)
{
    int error = claim_rank();

    if (error != TAKEN)
        return error;
    memcpy(former_result, recorder.result, sizeof former_result);
    error = join_launch(former_result, 1, move_in);
    if (error != 0)
        memcpy(recorder.result, former_result, sizeof former_result);
    return error;
}
