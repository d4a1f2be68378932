#include "tools/convert/result/owner.h"

#include "common/base/alloc.h"
#include "common/format/layout.h"
#include "tools/convert/failure.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool owner_is_us(const char *result)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, result);
    struct stat status;
    bool is_ours = stat(spool, &status) == 0 && status.st_uid == geteuid() &&
                   access(spool, W_OK) == 0 && access(result, W_OK) == 0;

    free(spool);
    return is_ours;
}

struct own_rights owner_adopt(const char *result)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, result);
    struct stat status = {.st_mode = S_IRWXU, .st_uid = geteuid()};

    if (stat(spool, &status) != 0)
        failure_note_unless_absent("read", spool);

    struct own_rights rights = {.umask = umask(~status.st_mode & ACCESSPERMS),
                                .group = getegid(),
                                .was_root = geteuid() == 0 && status.st_uid != 0};

    /* EINVAL means that the owner has no id in this container. */
    if (rights.was_root && (setegid(status.st_gid) != 0 || seteuid(status.st_uid) != 0) &&
        errno != EINVAL)
        failure_note_errno("act as the owner of", spool);
    free(spool);
    return rights;
}

void owner_restore(struct own_rights rights)
{
    umask(rights.umask);
    if (rights.was_root && (seteuid(0) != 0 || setegid(rights.group) != 0))
        failure_note_errno("become", "root again");
}
