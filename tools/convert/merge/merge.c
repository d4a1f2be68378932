#include "tools/convert/merge/merge.h"

#include "common/format/names.h"
#include "tools/convert/digest.h"
#include "tools/convert/families/family.h"
#include "tools/convert/merge/core_definitions.h"
#include "tools/convert/merge/locations.h"
#include "tools/convert/merge/properties.h"
#include "tools/convert/merge/write_archive.h"
#include "tools/convert/otf2_output.h"

#include <stdlib.h>

static void define_basics(struct assembly *assembly)
{
    struct definitions *definitions = &assembly->definitions;
    uint64_t *main_threads = xcalloc(assembly->world_size, sizeof *main_threads);

    /* In the order of their fixed ids. */
    define_attribute(definitions, ATTRIBUTE_CALLS, "The number of calls that this one stands for",
                     OTF2_TYPE_UINT64);
    define_attribute(definitions, ATTRIBUTE_CALL_SITE, "Where the call was made",
                     OTF2_TYPE_SOURCE_CODE_LOCATION);
    for (uint32_t rank = 0; rank < assembly->world_size; rank++)
        main_threads[rank] = assembly->processes.items[rank].locations.items[0].ref;
    if (assembly->world_size > 0)
        define_group(definitions, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                     OTF2_GROUP_FLAG_NONE, main_threads, assembly->world_size);
    free(main_threads);
}

static void unify_process(struct assembly *assembly, struct process *process)
{
    struct spool_process header;
    struct records digest;

    if (process->folder == NULL || !digest_read(process->folder, &header, &digest))
        return;
    naming_unify(assembly, process, &digest);
    properties_from_digest(assembly, process, &digest);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_process != NULL)
            families[i]->unify_process(assembly->family_states[i], assembly, process, &digest);
    records_free(&digest);
}

static void unify(struct assembly *assembly)
{
    clocks_build(assembly);
    define_basics(assembly);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_begin != NULL)
            assembly->family_states[i] = families[i]->unify_begin(assembly);
    for (size_t i = 0; i < assembly->processes.count; i++)
        unify_process(assembly, &assembly->processes.items[i]);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_end != NULL)
            families[i]->unify_end(assembly->family_states[i], assembly);
    clocks_settle(assembly, &assembly->first_time, &assembly->last_time);
}

bool assemble(char *const *folders, size_t count, size_t unreadable, const char *target,
              char **error)
{
    struct assembly assembly = {.symbols = symbols_new()};
    bool is_done = false;

    unreadable += roster_read(&assembly, folders, count);
    if (assembly.processes.count == 0) {
        *error = xstrdup(unreadable > 0 ? "its spool is too damaged to read; run the program again"
                                        : "no process has recorded anything in it");
    } else {
        unify(&assembly);
        properties_of_run(&assembly, unreadable);
        is_done = publish(&assembly, target);
        if (!is_done)
            *error = output_failure(target);
        for (int i = 0; i < TPROF_FAMILIES; i++)
            if (families[i] != NULL && families[i]->release != NULL)
                families[i]->release(assembly.family_states[i]);
    }
    assembly_free(&assembly);
    return is_done;
}
