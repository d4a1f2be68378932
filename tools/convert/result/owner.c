#include "tools/convert/result/owner.h"

#include "common/base/alloc.h"
#include "common/format/layout.h"
#include "tools/convert/failure.h"

#include <linux/securebits.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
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
                                .is_root = geteuid() == 0 && status.st_uid != 0};

    /* With this bit, root can still read the binaries and buffers that the owner cannot. */
    if (rights.is_root) {
        rights.secure_bits = prctl(PR_GET_SECUREBITS);
        prctl(PR_SET_SECUREBITS, (unsigned long)rights.secure_bits | SECBIT_NO_SETUID_FIXUP);
        setfsgid(status.st_gid);
        setfsuid(status.st_uid);
    }
    free(spool);
    return rights;
}

void owner_restore(struct own_rights rights)
{
    umask(rights.umask);
    if (rights.is_root) {
        setfsuid(geteuid());
        setfsgid(getegid());
        prctl(PR_SET_SECUREBITS, (unsigned long)rights.secure_bits);
    }
}
