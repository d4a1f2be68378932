/* Tests what the converter makes of definitions that do not fit into a chunk of libotf2. */
#include "test/support/run.h"
#include "tools/convert/failure.h"
#include "tools/convert/families/family.h"
#include "tools/convert/merge/write_archive.h"
#include "tools/convert/otf2_output.h"

#include <stdlib.h>

/* Each takes five bytes in a table, so that they pass the largest chunk. */
#define HANDLES 3400000
#define FIRST_HANDLE (1U << 24)

static void write_event_file(void)
{
    OTF2_Archive *archive = otf2_output_open(".", "process", 0);
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, 0);

    OTF2_EvtWriter_IoDuplicateHandle(writer, NULL, 1, 0, HANDLES - 1, 0);
    cr_assert(otf2_output_close_events(archive, writer, 0) && otf2_output_close(archive));
}

Test(chunks, a_mapping_table_that_is_too_long_still_maps)
{
    struct merged_run run = {.symbols = symbols_new()};
    struct process *process = ARRAY_ADD(run.processes);

    enter_test_folder();
    write_event_file();
    process->folder = xstrdup("process");
    *ARRAY_ADD(process->locations) = (struct location){.kind = SPOOL_THREAD, .events = 1};
    *ARRAY_ADD(run.clocks) = (struct clock){.ticks_per_second = 1e9};
    for (uint32_t handle = 0; handle < HANDLES; handle++)
        process_map(process, OTF2_MAPPING_IO_HANDLE, handle, FIRST_HANDLE + handle);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_begin != NULL)
            run.family_states[i] = families[i]->unify_begin(&run);
    cr_assert(write_archive(&run, "result"), "%s", failure_take());
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->release != NULL)
            families[i]->release(run.family_states[i]);
    merged_run_free(&run);

    const char *events = run_ok("otf2-print result/traces.otf2");

    assert_contains(events, "<16777216>");
    assert_contains(events, "<20177215>");
}

Test(chunks, a_refused_definition_is_a_failure)
{
    enum {
        MEMBERS = 100000
    };
    uint64_t *members = xcalloc(MEMBERS, sizeof *members);

    enter_test_folder();
    for (size_t i = 0; i < MEMBERS; i++)
        members[i] = UINT32_MAX + i;

    OTF2_Archive *archive = otf2_output_open(".", "traces", 0);

    OTF2_GlobalDefWriter_WriteGroup(OTF2_Archive_GetGlobalDefWriter(archive), 0, 0,
                                    OTF2_GROUP_TYPE_LOCATIONS, OTF2_PARADIGM_NONE,
                                    OTF2_GROUP_FLAG_NONE, MEMBERS, members);
    cr_assert_not(otf2_output_close(archive));

    char *failure = failure_take();

    assert_contains(failure, "libotf2 says");
    free(failure);
    free(members);
}
