/* The converter's interface: it turns a run's spool into an OTF2 archive.
 *
 * A result is the folder that a run writes. Its spool is the subfolder in which each process stores
 * its events, in the recorder's own format. The anchor is the archive's main file, traces.otf2. The
 * work has two steps, which may run in different processes:
 *
 *  process/   converts the spool of one process into OTF2 event files and a digest (digest.h);
 *  merge/     joins the digests of all processes into the archive's definitions.
 *
 * result/ decides when each step runs, and families/ has what is special to MPI, threads, I/O and
 * so on in both steps.
 *
 * A function that fails returns false and one line in `*error`, which the caller frees. Nothing is
 * lost then, and it can be called again. failure.h says how failures are passed on within. */
#ifndef TPROF_CONVERT_ARCHIVE_H
#define TPROF_CONVERT_ARCHIVE_H
#include "common/format/glance.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether `folder` holds a run's spool, and so is a result even without an anchor. */
bool archive_has_spool(const char *folder);

/* Looks at the spool in `folder`, without converting or changing anything. */
bool archive_glance(const char *folder, struct spool_glance *glance, char **error);

struct archive_view {
    char *anchor;  /* the file to read */
    char *scratch; /* the private folder that holds it, or NULL if it lies in the result */
};

/* Makes the result in `folder` readable. If it is this user's and its processes are known to be
 * gone, it is finished in place. Otherwise, or if that fails, what has been recorded so far is
 * converted into a scratch folder, which archive_close deletes. */
bool archive_open(const char *folder, struct archive_view *view, char **error);
void archive_close(struct archive_view *view);

/* Takes the user's word that the run is over, and finishes `folders[0]`. The other folders hold
 * further hosts' parts of the same run. They are copied into the first, and not changed. */
bool archive_finish(const char *const *folders, size_t count, char **error);

/* Called for a process that ends normally; `process` is the name of its folder in the spool.
 * Converts that process and, if it is the last one, finishes the archive. `*finished` says whether
 * the result got its first archive that way, or has ended and leaves that to its first reader. */
bool archive_leave(const char *folder, const char *process, bool *finished, char **error);

/* The part of a finished run that has single events: 1, unless the result has totals. */
double archive_detail_share(const char *folder);

/* True for the first process of a run to ask, so that one fault gives one warning. */
bool archive_may_warn(const char *folder);

#endif
