#include "tools/convert/result/install.h"

#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/format/layout.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* With the name of one of the archive's files or folders appended, this is an empty marker file
 * which says that tprof wrote the file of that name. */
#define INSTALLED SPOOL_FOLDER "/installed-"

/* A `traces` or `samples` file or folder without our marker file belongs to the user or to the
 * program: move it aside. Only our own is deleted. */
static bool make_way_for(const char *result, const char *part)
{
    char *path = xasprintf("%s/%s", result, part), *aside = xasprintf("%s.moved", path);
    char *marker = xasprintf("%s/" INSTALLED "%s", result, part);
    bool is_clear =
        access(marker, F_OK) == 0
            ? remove_tree(path)
            : (access(path, F_OK) != 0 || (access(aside, F_OK) != 0 && rename(path, aside) == 0)) &&
                  mknod(marker, S_IFREG | 0666, 0) == 0;

    free(path);
    free(aside);
    free(marker);
    return is_clear;
}

/* The anchor file is removed first and put in place last, so that a reader never finds an anchor
 * beside the files of another archive. */
bool install_archive(const char *result, const char *draft)
{
    static const char *const parts[] = {"samples", "samples.def", "samples.otf2",
                                        "traces",  "traces.def",  RESULT_ANCHOR};
    bool is_done = true;

    for (size_t i = COUNT_OF(parts); is_done && i-- > 0;)
        is_done = !file_exists(draft, parts[i]) || make_way_for(result, parts[i]);
    for (size_t i = 0; is_done && i < COUNT_OF(parts); i++) {
        char *from = xasprintf("%s/%s", draft, parts[i]),
             *to = xasprintf("%s/%s", result, parts[i]);

        is_done = rename(from, to) == 0 || errno == ENOENT;
        free(from);
        free(to);
    }
    return is_done;
}
