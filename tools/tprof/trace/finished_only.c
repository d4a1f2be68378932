/* Until the converter is linked in, tprof reads finished archives only. */
#include "base/alloc.h"
#include "libtrace/archive/archive.h"

bool archive_has_spool(const char *folder)
{
    (void)folder;
    return false;
}

bool archive_open(const char *folder, struct archive_view *view, char **error)
{
    (void)view;
    return archive_finish(&folder, 1, error);
}

void archive_close(struct archive_view *view)
{
    (void)view;
}

bool archive_finish(const char *const *folders, size_t count, char **error)
{
    (void)count;
    *error = xasprintf("%s: this build has no converter", folders[0]);
    return false;
}
