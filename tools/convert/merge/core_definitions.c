#include "tools/convert/merge/core_definitions.h"

#include "common/format/core.h"
#include "tools/convert/merge/code_names.h"

#include <stdlib.h>
#include <string.h>

/* For each of our paradigms: OTF2's, and the file name that its regions get if they have no source.
 * Viewers group such regions by that name. */
static const struct {
    OTF2_Paradigm paradigm;
    const char *file;
} paradigms[TPROF_PARADIGMS] = {
    [TPROF_PARADIGM_NONE] = {OTF2_PARADIGM_NONE, NULL},
    [TPROF_PARADIGM_TRACER] = {OTF2_PARADIGM_MEASUREMENT_SYSTEM, NULL},
    [TPROF_PARADIGM_COMPILER] = {OTF2_PARADIGM_COMPILER, NULL},
    [TPROF_PARADIGM_USER] = {OTF2_PARADIGM_USER, NULL},
    [TPROF_PARADIGM_MPI] = {OTF2_PARADIGM_MPI, "MPI"},
    [TPROF_PARADIGM_OPENMP] = {OTF2_PARADIGM_OPENMP, "OMP"},
    [TPROF_PARADIGM_PTHREAD] = {OTF2_PARADIGM_PTHREAD, "PTHREAD"},
    [TPROF_PARADIGM_OPENCL] = {OTF2_PARADIGM_OPENCL, "OPENCL"},
};

#define ROLE(name) [TPROF_ROLE_##name] = OTF2_REGION_ROLE_##name
static const OTF2_RegionRole roles[TPROF_ROLES] = {
    ROLE(FUNCTION),
    ROLE(ARTIFICIAL),
    ROLE(CODE),
    ROLE(WRAPPER),
    ROLE(POINT2POINT),
    ROLE(BARRIER),
    ROLE(COLL_ONE2ALL),
    ROLE(COLL_ALL2ONE),
    ROLE(COLL_ALL2ALL),
    ROLE(COLL_OTHER),
    ROLE(RMA),
    ROLE(FILE_IO),
    ROLE(FILE_IO_METADATA),
    ROLE(PARALLEL),
    ROLE(LOOP),
    ROLE(SECTIONS),
    ROLE(SINGLE),
    ROLE(MASTER),
    ROLE(WORKSHARE),
    ROLE(CRITICAL),
    ROLE(CRITICAL_SBLOCK),
    ROLE(ORDERED),
    ROLE(ATOMIC),
    ROLE(IMPLICIT_BARRIER),
    ROLE(TASK),
    ROLE(TASK_UNTIED),
    ROLE(TASK_CREATE),
    ROLE(TASK_WAIT),
    ROLE(THREAD_CREATE),
    ROLE(THREAD_WAIT),
    ROLE(DATA_TRANSFER),
};

static void unify_region(struct merged_run *run, struct process *process,
                         const struct spool_region *local, const char *text)
{
    unsigned paradigm = local->paradigm < TPROF_PARADIGMS ? local->paradigm : TPROF_PARADIGM_NONE;
    struct region_definition region = {
        .name = text,
        .symbol = text,
        .file = paradigms[paradigm].file,
        .paradigm = paradigms[paradigm].paradigm,
        .role = local->role < TPROF_ROLES ? roles[local->role] : OTF2_REGION_ROLE_FUNCTION,
    };
    const struct symbol *symbol = NULL;
    char *name = NULL;

    if (local->form == SPOOL_FUNCTION) {
        symbol = merged_run_symbol(run, process, local->address);
        region.name = symbol->name;
        region.symbol = symbol->mangled;
    } else if (local->form == SPOOL_CONSTRUCT) {
        symbol = code_names_caller(run, process, local->address);
        region.name = region.symbol = name =
            code_names_construct(run, process, text, local->address);
    }
    if (symbol != NULL && symbol->file != NULL) {
        region.file = symbol->file;
        region.line = symbol->line;
    }
    process_map(process, OTF2_MAPPING_REGION, local->id, define_region(&run->definitions, &region));
    free(name);
}

/* A call site's id is mapped twice: as a region, and as the source location in an Enter's
 * attribute. */
static void unify_call_site(struct merged_run *run, struct process *process,
                            const struct spool_region *local)
{
    process_map(process, OTF2_MAPPING_REGION, local->id,
                process_mapped(process, OTF2_MAPPING_REGION, local->base));
    process_map(process, OTF2_MAPPING_SOURCE_CODE_LOCATION, local->id,
                code_names_call_site(run, process, local->address));
}

static void unify_module(struct merged_run *run, struct process *process,
                         const struct record *record)
{
    const struct spool_module *module = RECORD_AS(record, struct spool_module);

    if (module != NULL && module->number == process->modules.count &&
        module->build_id_size <= sizeof module->build_id)
        *ARRAY_ADD(process->modules) =
            symbols_add_module(run->symbols, record_text(record, sizeof *module), module->build_id,
                               module->build_id_size);
}

static void unify_metric(struct merged_run *run, struct process *process,
                         const struct record *record)
{
    const struct spool_metric *metric = RECORD_AS(record, struct spool_metric);
    struct metric_member members[TPROF_MAX_COUNTERS];
    size_t offset = sizeof *metric;

    if (metric == NULL || metric->members > TPROF_MAX_COUNTERS ||
        metric->id != process->maps[OTF2_MAPPING_METRIC].count)
        return;
    for (uint32_t i = 0; i < metric->members; i++) {
        members[i].name = record_text(record, offset);
        offset += strlen(members[i].name) + 1;
        members[i].unit = record_text(record, offset);
        offset += strlen(members[i].unit) + 1;
        members[i].mode =
            metric->is_gauge ? OTF2_METRIC_ABSOLUTE_POINT : OTF2_METRIC_ACCUMULATED_START;
    }
    process_map(
        process, OTF2_MAPPING_METRIC, metric->id,
        define_metric(&run->definitions,
                      metric->is_gauge ? OTF2_METRIC_ASYNCHRONOUS : OTF2_METRIC_SYNCHRONOUS_STRICT,
                      members, (uint8_t)metric->members));
}

void core_definitions_unify(struct merged_run *run, struct process *process,
                            const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct spool_region *region = RECORD_AS(&record, struct spool_region);

        if (record.kind == SPOOL_MODULE) {
            unify_module(run, process, &record);
        } else if (record.kind == SPOOL_METRIC) {
            unify_metric(run, process, &record);
        } else if (record.kind == SPOOL_REGION && region != NULL && region->id <= cursor) {
            if (region->form == SPOOL_CALL_SITE)
                unify_call_site(run, process, region);
            else
                unify_region(run, process, region, record_text(&record, sizeof *region));
        }
    }
}
