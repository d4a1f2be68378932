/* Turning spools into an OTF2 archive: the converter's face to its callers.
 * A function that fails returns false and one line in `*error`, which the caller frees. */
#ifndef TPROF_CONVERT_ARCHIVE_H
#define TPROF_CONVERT_ARCHIVE_H
#include <stdbool.h>
#include <stddef.h>

/* Whether `folder` holds a run's spool, and so is a result even without an anchor. */
bool archive_has_spool(const char *folder);

struct archive_view {
    char *anchor;  /* the file to read */
    char *scratch; /* the private folder that holds it, or NULL if it lies in the result */
    bool finished_now;
};

/* Makes the result in `folder` readable. If its processes are known to be gone it is finished in
 * place. If some may be alive, or the folder is read-only, it is left as it is and what has been
 * recorded so far is converted into a scratch folder, which archive_close deletes. */
bool archive_open(const char *folder, struct archive_view *view, char **error);
void archive_close(struct archive_view *view);

/* Takes the user's word that the run is over and finishes `folders[0]`. The other folders hold
 * further hosts' shares of the same run: they are joined into the first, and left as they are. */
bool archive_finish(const char *const *folders, size_t count, char **error);

/* For a process that ends normally: converts its spool, named `process`, and finishes the archive
 * if no other process is left to do so, which `*finished` then says. */
bool archive_leave(const char *folder, const char *process, bool *finished, char **error);

/* True for the first process of a run to ask, so that one fault gives one warning. */
bool archive_may_warn(const char *folder);

#endif
