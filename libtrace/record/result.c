#include "libtrace/record/result.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/environment.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_claim.h"
#include "libtrace/record/result_name.h"
#include "libtrace/record/result_paths.h"

#include <sys/stat.h>

static bool is_inherited, has_fork_mark;
static unsigned permissions;

bool result_is_inherited(void)
{
    return is_inherited;
}

bool result_locate(void)
{
    const char *inherited = settings_variable(TPROF_RUN_VARIABLE);

    result_name_start();
    is_inherited = inherited != NULL;
    if (is_inherited)
        snprintf(recorder.result, MAX_RESULT_LENGTH, "%s", inherited);
    return !is_inherited || *inherited != '\0';
}

void result_export(void)
{
    is_inherited = true;
    if (settings_variable(TPROF_RUN_VARIABLE) == NULL)
        environment_set(TPROF_RUN_VARIABLE, recorder.result);
}

int result_create_file(const char *path, int flags)
{
    return (int)SYS(openat, AT_FDCWD, path, flags | O_CREAT | O_CLOEXEC, permissions & 0666);
}

/* Takes the first free name of the form TOKEN.IMAGE. */
static int make_process_folder(void)
{
    struct stat spool = {.st_mode = 0700};
    int error = -EEXIST;

    SYS(newfstatat, AT_FDCWD, result_path(SPOOL_FOLDER), &spool, 0);
    permissions = spool.st_mode & 0777;

    for (unsigned image = 0; error == -EEXIST; image++) {
        const char *name = PRINT_INTO(recorder.process_folder, "%s.%u", recorder.token, image);

        error = (int)SYS(mkdirat, AT_FDCWD, result_entry_path(SPOOL_PROCESSES, name), permissions);
    }
    return error;
}

bool result_has_predecessor(void)
{
    char first[sizeof recorder.process_folder];

    return sys_exists(
        result_entry_path(SPOOL_PROCESSES, PRINT_INTO(first, "%s.0", recorder.token)));
}

/* Returns -ENOENT if the result is finished. The marker of a closed spool goes with the spool, so
 * its absence counts only if this process's folder is still there afterwards. */
static int enter_inherited(void)
{
    int error = make_process_folder();

    if (error != 0 || (!sys_exists(result_path(SPOOL_CLOSED)) && sys_exists(process_path(""))))
        return error;
    SYS(unlinkat, AT_FDCWD, process_path(""), AT_REMOVEDIR);
    return -ENOENT;
}

int result_enter(bool may_claim, bool *is_root)
{
    int error = is_inherited ? enter_inherited() : -ENOENT;

    *is_root = error == -ENOENT && may_claim;
    if (*is_root)
        error = result_name_is_given()
                    ? claim_first_free_name(result_name_wanted(), 0, make_process_folder)
                    : claim_first_free_name(NULL, 1, make_process_folder);
    if (error != 0)
        recorder.result[0] = '\0';
    return error;
}

static const char *fork_mark(void)
{
    char name[sizeof recorder.process_folder];

    return result_entry_path(SPOOL_PROCESSES, PRINT_INTO(name, "%s" SPOOL_FORKED, recorder.token));
}

void result_mark_fork(void)
{
    has_fork_mark = sys_create(fork_mark()) == 0;
}

void result_unmark_fork(void)
{
    if (has_fork_mark)
        SYS(unlinkat, AT_FDCWD, fork_mark(), 0);
    has_fork_mark = false;
}

void result_abandon(void)
{
    if (recorder.result[0] != '\0') {
        SYS(unlinkat, AT_FDCWD, process_path(""), AT_REMOVEDIR);
        claim_drop_token();
    }
    recorder.result[0] = '\0';
}
