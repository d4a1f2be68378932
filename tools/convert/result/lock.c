#include "tools/convert/result/lock.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "tools/convert/failure.h"
#include "tools/convert/result/spool_scan.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOCK_FOLDER SPOOL_FOLDER "/finisher"
/* With a holder's name appended, this is the folder for its drafts. It lies outside the lock,
 * because libotf2 makes all the folders of a path, and would so revive a holder's entry. */
#define WORK_FOLDER SPOOL_FOLDER "/work-"

#define POLL_MICROSECONDS 20000
/* A rename may fail because of a holder that has left by the time we look for it. After this many
 * such failures in a row, something else is in the way. */
#define MAX_VAIN_TRIES 100

struct contender {
    const char *result;
    char *folder; /* the lock */
    enum finisher finisher;
    struct spool_identity self;
};

/* A holder's name is TOKEN.FINISHER.THREAD. */
static char *name_of(const struct contender *contender)
{
    char token[IDENTITY_TOKEN_SIZE];

    identity_token(&contender->self, token);
    return xasprintf("%s.%d.%ld", token, contender->finisher, syscall(SYS_gettid));
}

static bool must_yield_to(const struct contender *contender, const char *holder)
{
    struct spool_identity identity = contender->self;
    enum liveness liveness = identity_from_token(holder, &identity)
                                 ? identity_liveness(&identity, &contender->self)
                                 : MAY_BE_ALIVE;
    const char *dot = strchr(holder, '.');

    if (contender->finisher == FINISHER_REPORT)
        return liveness != IS_GONE;
    return liveness == IS_ALIVE && dot != NULL && strtol(dot + 1, NULL, 10) >= contender->finisher;
}

static void evict(const struct contender *contender, const char *holder)
{
    char *held = xasprintf("%s/%s", contender->folder, holder);
    char *work = xasprintf("%s/" WORK_FOLDER "%s", contender->result, holder);
    char *evicted = xasprintf("%s.evicted", work);

    if (rename(held, evicted) == 0) {
        remove_tree(evicted);
        remove_tree(work);
    } else {
        failure_note_unless_absent("move", held);
    }
    free(evicted);
    free(work);
    free(held);
}

/* Empties the lock if we may. Returns false if its holder stays. */
static bool clear_lock(const struct contender *contender)
{
    name_array holders = checked_list(contender->folder);
    bool is_clear = true;

    EACH (holder, holders) {
        if (must_yield_to(contender, *holder))
            is_clear = false;
        else
            evict(contender, *holder);
    }
    /* Some file systems cannot rename a folder over an empty one. */
    if (is_clear)
        rmdir(contender->folder);
    names_free(&holders);
    return is_clear;
}

static bool move_into_place(const struct contender *contender, const char *offer)
{
    for (int vain_tries = 0; rename(offer, contender->folder) != 0;) {
        if ((errno != ENOTEMPTY && errno != EEXIST) || vain_tries++ == MAX_VAIN_TRIES) {
            failure_note_unless_absent("lock", contender->folder);
            return false;
        }

        bool is_clear = clear_lock(contender);

        if (failure_is_noted() || (!is_clear && contender->finisher == FINISHER_REPORT))
            return false;
        if (!is_clear) {
            vain_tries = 0;
            usleep(POLL_MICROSECONDS);
        }
    }
    return true;
}

/* What another user writes in the folder gets the spool's group, and so stays open to the owner. */
static void inherit_group(const char *folder, const char *result)
{
    char *path = xasprintf("%s/" SPOOL_FOLDER, result);
    struct stat spool;

    if (stat(path, &spool) == 0 && spool.st_uid != geteuid() &&
        chown(folder, (uid_t)-1, spool.st_gid) == 0)
        chmod(folder, (spool.st_mode & ACCESSPERMS) | S_ISGID);
    free(path);
}

static bool take(struct result_lock *lock, const struct contender *contender, const char *name)
{
    if (mkdir(lock->work, 0777) != 0) {
        failure_note_unless_absent("write", lock->work);
        return false;
    }
    inherit_group(lock->work, contender->result);

    char *offer = xasprintf("%s/offer", lock->work);
    bool is_taken = checked_make_folder(offer, "") && checked_make_folder(offer, name) &&
                    move_into_place(contender, offer);

    free(offer);
    return is_taken;
}

bool lock_take(struct result_lock *lock, const char *result, enum finisher finisher)
{
    struct contender contender = {.result = result, .finisher = finisher};

    *lock = (struct result_lock){0};
    if (!spool_read_own_identity(&contender.self))
        return false;

    char *name = name_of(&contender);

    contender.folder = xasprintf("%s/" LOCK_FOLDER, result);
    lock->work = xasprintf("%s/" WORK_FOLDER "%s", result, name);
    lock->draft = xasprintf("%s/draft", lock->work);
    if (take(lock, &contender, name))
        lock->held = xasprintf("%s/%s", contender.folder, name);
    free(contender.folder);
    free(name);
    return lock->held != NULL;
}

bool lock_confirm(const struct result_lock *lock)
{
    return !failure_is_noted() &&
           (access(lock->held, F_OK) == 0 || failure_note_errno("find the lock", lock->held));
}

bool lock_is_lost(const struct result_lock *lock)
{
    return lock->held != NULL && access(lock->held, F_OK) != 0 && errno == ENOENT;
}

static void remove_with_empty_parent(char *folder)
{
    if (folder == NULL)
        return;
    remove_tree(folder);
    *strrchr(folder, '/') = '\0';
    rmdir(folder);
    free(folder);
}

/* The parent of `work` is empty only if libotf2 has made it again after the spool was deleted. */
void lock_release(struct result_lock *lock)
{
    remove_with_empty_parent(lock->held);
    remove_with_empty_parent(lock->work);
    free(lock->draft);
    *lock = (struct result_lock){0};
}
