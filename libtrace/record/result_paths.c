#include "libtrace/record/result_paths.h"

#include "common/format/layout.h"
#include "libtrace/record/recorder.h"

const char *result_path(const char *name)
{
    static char path[2 * PATH_MAX];

    return PRINT_INTO(path, "%s/%s", recorder.result, name);
}

const char *result_entry_path(const char *folder, const char *name)
{
    static char path[2 * PATH_MAX];

    return PRINT_INTO(path, "%s/%s/%s", recorder.result, folder, name);
}

const char *process_path(const char *name)
{
    static char path[2 * PATH_MAX];

    return PRINT_INTO(path, "%s/" SPOOL_PROCESSES "/%s/%s", recorder.result,
                      recorder.process_folder, name);
}
