/* Makes reports from arbitrary totals. The input has the index and the files of slices (parts.h),
 * which take the place of those in the summed result ./result. Their checksums are repaired. */
#include "common/format/totals.h"
#include "common/format/layout.h"
#include "test/fuzz/parts.h"
#include "test/fuzz/pieces.h"
#include "test/fuzz/target.h"
#include "tools/tprof/cli/command.h"

#include <zlib.h>

#define FOLDER "result/" RESULT_TOTALS

static const char *const names[] = {TOTALS_INDEX, "0", "1"};
static const char *const commands[] = {"summary", "tree",     "mpi",  "omp",     "io",
                                       "memory",  "hotspots", "info", "snapshot"};
static const struct view views[] = {{0}, {.from = 0.1, .to = 0.3}, {.phase = "solve"}};

static void take_part(const char *folder, uint8_t letter, void *bytes, size_t size)
{
    size_t name = (size_t)(letter - 'a') % COUNT_OF(names);

    if (name > 0)
        repair_pieces(bytes, size);
    else if (size >= sizeof(uint64_t))
        ((uint64_t *)bytes)[size / sizeof(uint64_t) - 1] =
            crc32_z(0, bytes, size - sizeof(uint64_t));
    write_part(xasprintf("%s/%s", folder, names[name]), bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Each input gets one report and one view, since all of them would take too long. */
    size_t choice = crc32_z(0, data, size);
    char *error = NULL;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_part(xasprintf(FOLDER "/%s", names[i]), "", 0);
    for_each_part(data, size, FOLDER, take_part);

    struct trace *trace = trace_open("result", &error);

    if (trace != NULL &&
        trace_set_view(trace, &views[choice / COUNT_OF(commands) % COUNT_OF(views)], &error))
        json_decref(command_json(commands[choice % COUNT_OF(commands)], trace, NULL));
    else if (error == NULL || strchr(error, '\n'))
        abort();
    trace_close(trace);
    free(error);
    return 0;
}
