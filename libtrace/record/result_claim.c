#include "libtrace/record/result_claim.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_name.h"
#include "libtrace/record/result_paths.h"

#include <inttypes.h>
#include <string.h>

#define MAX_GENERATIONS 100000

/* Beside 0 and an error, an attempt may return this: the directory belongs to another run. */
#define TAKEN 1

/* The entries of the folder with which a process offers a text. */
#define OFFERED_TEXT "/text"
#define OFFER_FILLER "/filler"

static char offer[2 * PATH_MAX];

static const char *in_offer(const char *name)
{
    static char path[sizeof offer + sizeof OFFER_FILLER];

    return PRINT_INTO(path, "%s%s", offer, name);
}

static void remove_offer(void)
{
    SYS(unlinkat, AT_FDCWD, in_offer(OFFERED_TEXT), 0);
    SYS(unlinkat, AT_FDCWD, in_offer(OFFER_FILLER), AT_REMOVEDIR);
    SYS(unlinkat, AT_FDCWD, offer, AT_REMOVEDIR);
}

static int make_offer(const char *text)
{
    uint64_t now = recorder.header->first.wall_ns;
    struct timespec start = {(time_t)(now / 1000000000), (long)(now % 1000000000)};

    sys_mkdir(PRINT_INTO(offer, "%s", result_entry_path(SPOOL_FOLDER, recorder.token)));

    int fd = sys_open(in_offer(OFFERED_TEXT), O_WRONLY | O_CREAT | O_TRUNC);

    if (fd < 0)
        return fd;

    int error = sys_write_at(fd, text, strlen(text), 0);

    /* A file server's own clock may be far from those of the hosts. */
    SYS(utimensat, fd, NULL, ((struct timespec[]){start, start}), 0);

    int close_error = (int)SYS(close, fd);

    return error ?: close_error ?: sys_mkdir(in_offer(OFFER_FILLER));
}

static const char *accepted_offer(const char *name)
{
    static char path[sizeof offer];

    return PRINT_INTO(path, "%s" SPOOL_ACCEPTED, result_path(name));
}

/* Returns 0 if the file `name` holds `text`, TAKEN if it holds another, and otherwise an error. */
static int compare_text(const char *name, const char *text)
{
    char found[64];
    int fd = sys_open(result_path(name), O_RDONLY | O_NONBLOCK);
    long length = fd < 0 ? fd : SYS(read, fd, found, sizeof found - 1);

    if (fd >= 0)
        SYS(close, fd);
    if (length < 0)
        return length != -ENOENT && sys_exists(result_path(name)) ? TAKEN : (int)length;
    found[length] = '\0';
    return strcmp(found, text) == 0 ? 0 : TAKEN;
}

/* Creates the file `name` with `text` in it, unless another process is faster. No reader sees it
 * half written. Returns as compare_text does, and sets `*is_ours`, unless NULL, if this call gave
 * the text.
 *
 * Not every file system has hard links, or can rename a file without replacing another. But a
 * folder never replaces one that has entries, so only the first offer is accepted. Any process then
 * moves its text into place, so that none waits for one that is slow or dead. */
static int write_once(const char *name, const char *text, bool *is_ours)
{
    int error =
        make_offer(text) ?: (int)SYS(renameat2, AT_FDCWD, offer, AT_FDCWD, accepted_offer(name), 0);

    if (is_ours != NULL)
        *is_ours = error == 0;
    if (error != 0)
        remove_offer();
    if (error != 0 && error != -ENOTEMPTY && error != -EEXIST)
        return error;
    snprintf(offer, sizeof offer, "%s", accepted_offer(name));
    SYS(renameat2, AT_FDCWD, in_offer(OFFERED_TEXT), AT_FDCWD, result_path(name), 0);
    return compare_text(name, text);
}

/* Most processes come late, and only read the file. */
static int agree_on(const char *name, const char *text, bool *is_ours)
{
    int error = compare_text(name, text);

    return error == -ENOENT ? write_once(name, text, is_ours) : error;
}

/* Creates claims/WHAT-SLOT, which only one process can. */
static int claim_number(const char *what)
{
    char name[32];
    int error = sys_create(result_entry_path(
        SPOOL_CLAIMS, PRINT_INTO(name, "%s-%" PRIu32, what, recorder.launcher.slot)));

    return error == -EEXIST ? TAKEN : error;
}

static bool holds_archive(void)
{
    return sys_exists(result_path(RESULT_ANCHOR)) || sys_exists(result_path("traces.def")) ||
           sys_exists(result_path("traces")) ||
           ((recorder.settings.collect >> TPROF_COLLECT_SAMPLES & 1) &&
            sys_exists(result_path("samples")));
}

static int take_token(void)
{
    int error = sys_create(result_entry_path(SPOOL_LIVE, recorder.token));

    /* The last process to finish may remove the folder between these two calls. */
    for (int tries = 0; tries < 8 && error == -ENOENT; tries++) {
        sys_mkdir(result_path(SPOOL_LIVE));
        error = sys_create(result_entry_path(SPOOL_LIVE, recorder.token));
    }
    if (error == 0 && sys_exists(result_path(SPOOL_CLOSED))) {
        claim_drop_token();
        return TAKEN;
    }
    return error == -EEXIST ? 0 : error;
}

bool claim_holds_token(void)
{
    return sys_exists(result_entry_path(SPOOL_LIVE, recorder.token));
}

void claim_drop_token(void)
{
    SYS(unlinkat, AT_FDCWD, result_entry_path(SPOOL_LIVE, recorder.token), 0);
}

/* Like mkdir -p. */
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

/* Makes recorder.result this launch's, and then sets `*is_first`, or finds that it already is. */
static int claim_for_launch(bool *is_first)
{
    int error = compare_text(SPOOL_KEY, recorder.launcher.key);

    if (error >= 0)
        return error;
    if (holds_archive() && !sys_exists(result_path(SPOOL_KEY)))
        return TAKEN;
    error = make_folders(recorder.result);
    if (error == 0)
        error = sys_mkdir(result_path(SPOOL_FOLDER));
    if (error == 0 || error == -EEXIST)
        error = agree_on(SPOOL_KEY, recorder.launcher.key, is_first);
    /* Another run may have finished here, and removed its key, since the first look. */
    if (error == 0 && *is_first && holds_archive() && !sys_exists(result_path(SPOOL_CLAIMS))) {
        SYS(unlinkat, AT_FDCWD, result_path(SPOOL_KEY), 0);
        snprintf(offer, sizeof offer, "%s", accepted_offer(SPOOL_KEY));
        remove_offer();
        SYS(unlinkat, AT_FDCWD, result_path(SPOOL_FOLDER), AT_REMOVEDIR);
        return TAKEN;
    }
    return error;
}

/* Two launches may have the same key. So a process never joins an MPI job that has ended, nor a
 * result in which its slot has already run. Without MPI, an empty live/ proves nothing, because the
 * ranks may then run one after the other. */
static int claim_slot(void)
{
    if (sys_exists(result_path(SPOOL_JOB)) && !sys_exists(result_path(SPOOL_LIVE)))
        return TAKEN;

    int error = recorder.launcher.awaits_rank ? -ENOENT : claim_number("slot");

    /* In this order, whoever finds the second folder has the first too. */
    if (error == -ENOENT) {
        sys_mkdir(result_path(SPOOL_PROCESSES));
        sys_mkdir(result_path(SPOOL_CLAIMS));
        error = recorder.launcher.awaits_rank ? 0 : claim_number("slot");
    }
    if (error == 0 && recorder.settings.ranks != NULL)
        agree_on(SPOOL_SELECTION, recorder.settings.ranks, NULL);
    return error == 0 ? take_token() : error == -ENOENT ? TAKEN : error;
}

static int try_to_enter(int (*enter)(void), bool *is_first)
{
    int error = claim_for_launch(is_first);

    error = error == 0 ? claim_slot() : error;
    error = error == 0 ? enter() : error;
    /* The result may have been finished, and its spool deleted, in the meantime. */
    return error == -ENOENT && holds_archive() ? TAKEN : error;
}

int claim_first_free_name(const char *base, unsigned generation, int (*enter)(void))
{
    if (*result_name_wanted() != '/')
        return -ENOENT;
    if (strlen(result_name_wanted()) >= MAX_RESULT_LENGTH)
        return -ENAMETOOLONG;
    for (; generation < MAX_GENERATIONS; generation++) {
        bool is_first = false;

        result_name_try(base, generation);

        int error = try_to_enter(enter, &is_first);

        if (error == 0 && is_first && base != NULL && generation > 0 && !recorder.settings.quiet)
            message("%s holds another run; this one goes to %s", base, recorder.result);
        if (error != 0)
            result_name_abandon();
        if (error != TAKEN)
            return error;
    }
    return -EEXIST;
}

static int claim_rank(void)
{
    int error = agree_on(SPOOL_JOB, recorder.launcher.key, NULL);

    error = error == 0 ? claim_number("rank") : error;
    /* A root has had its token since it claimed its slot. */
    return error == 0 && !recorder.header->is_root ? take_token() : error;
}

static char former_result[PATH_MAX];

static int move_from_former_result(void)
{
    static char former[2 * PATH_MAX];
    int error = claim_rank();

    if (error != 0)
        return error;
    snprintf(former, sizeof former, "%s/" SPOOL_PROCESSES "/%s", former_result,
             recorder.process_folder);
    error = (int)SYS(renameat2, AT_FDCWD, former, AT_FDCWD,
                     result_entry_path(SPOOL_PROCESSES, recorder.process_folder), 0);
    if (error == 0)
        SYS(unlinkat, AT_FDCWD,
            PRINT_INTO(former, "%s/" SPOOL_LIVE "/%s", former_result, recorder.token), 0);
    return error;
}

int claim_job(void)
{
    int error = claim_rank();

    if (error != TAKEN)
        return error;
    memcpy(former_result, recorder.result, sizeof former_result);
    error = claim_first_free_name(former_result, 1, move_from_former_result);
    if (error != 0)
        memcpy(recorder.result, former_result, sizeof former_result);
    return error;
}
