#include "tools/convert/merge/merge.h"

#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/attributes.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/families/family.h"
#include "tools/convert/merge/core_definitions.h"
#include "tools/convert/merge/cost.h"
#include "tools/convert/merge/locations.h"
#include "tools/convert/merge/properties.h"
#include "tools/convert/merge/setup.h"
#include "tools/convert/merge/totals_index.h"
#include "tools/convert/merge/write_archive.h"

#include <errno.h>
#include <stdlib.h>

/* OTF2 wants a group that lists the location of each MPI rank. */
static void define_rank_locations(struct merged_run *run)
{
    uint64_t *main_threads = xcalloc(run->world_size, sizeof *main_threads);

    for (uint32_t rank = 0; rank < run->world_size; rank++)
        main_threads[rank] = run->processes.items[rank].locations.items[0].ref;
    if (run->world_size > 0)
        define_group(&run->definitions, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                     OTF2_GROUP_FLAG_NONE, main_threads, run->world_size);
    free(main_threads);
}

static void unify_process(struct merged_run *run, struct process *process, struct run_setup *setup)
{
    struct spool_process header;
    struct records digest = process->digest;

    if (process->folder == NULL)
        return;
    process->digest = (struct records){0};
    if (digest.words.items == NULL && !digest_read(process->folder, &header, &digest)) {
        failure_note("%s changed while it was read", process->folder);
        return;
    }
    core_definitions_unify(run, process, &digest);
    properties_from_digest(run, process, &digest);
    run_setup_add_process(setup, run, process, &digest);
    cost_add_words(run, process, &digest);
    totals_index_read(run, process, &digest);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_process != NULL)
            families[i]->unify_process(run->family_states[i], run, process, &digest);
    records_free(&digest);
}

static void unify(struct merged_run *run)
{
    struct run_setup setup = {0};

    clocks_build(run);
    attributes_define_core(&run->definitions);
    define_rank_locations(run);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_begin != NULL)
            run->family_states[i] = families[i]->unify_begin(run);
    EACH (process, run->processes)
        unify_process(run, process, &setup);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->unify_end != NULL)
            families[i]->unify_end(run->family_states[i], run);
    clocks_finish(run);
    run_setup_add_compilers(&setup, run);
    run_setup_free(&setup);
}

/* Names are looked up only once, so an archive that is kept must not lack them by bad luck. */
static void check_symbols(const struct merged_run *run)
{
    const char *path;

    errno = symbols_passing_error(run->symbols, &path);
    if (errno != 0)
        failure_note_errno("read the symbols of", path);
}

bool merge_processes(struct merge *merge)
{
    struct merged_run run = {.symbols = symbols_new()};
    char *copies = xasprintf("%s/" SPOOL_MODULES, merge->result);
    bool is_done = false;

    symbols_use_copies(run.symbols, copies);
    merge->unreadable += locations_read(&run, merge->folders.items, merge->folders.count);
    if (run.processes.count == 0) {
        failure_note(merge->unreadable > 0
                         ? "its spool is too damaged to read; run the program again"
                         : "no process has recorded anything in it");
    } else if (!failure_is_noted()) {
        unify(&run);
        if (!merge->is_temporary)
            check_symbols(&run);
        properties_of_run(&run, merge->result, merge->unreadable);
        totals_index_add_note(&run);
        cost_add_merge(&run);
        is_done = write_archive(&run, merge->target) && totals_index_write(&run, merge->target);
        for (int i = 0; i < TPROF_FAMILIES; i++)
            if (families[i] != NULL && families[i]->release != NULL)
                families[i]->release(run.family_states[i]);
    }
    merged_run_free(&run);
    free(copies);
    return is_done;
}
