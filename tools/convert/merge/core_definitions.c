#include "tools/convert/merge/core_definitions.h"

#include "common/format/core.h"
#include "common/symbols/own_line.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* OTF2's paradigm, and the file string by which viewers group calls that have no source. */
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

/* A return address lies just past its call, possibly on the next line. */
static const struct symbol *caller_of(struct merged_run *run, const struct process *process,
                                      uint64_t code_address)
{
    return merged_run_symbol(run, process, code_address - 1);
}

static char *place_without_line(const struct symbol *symbol)
{
    return symbol->is_named ? xasprintf("%s+0x%" PRIx64, symbol->name, symbol->offset + 1)
                            : xstrdup(symbol->name);
}

OTF2_SourceCodeLocationRef
code_names_call_site(struct merged_run *run, const struct process *process, uint64_t code_address)
{
    const struct symbol *symbol = caller_of(run, process, code_address);
    uint64_t address = code_address - 1;
    uint32_t module = process_module(process, &address);
    struct own_line own;

    if (own_line_find(&run->scopes, run->symbols, module, address, &own))
        return define_source_location(&run->definitions, own.location.file, own.location.line);
    if (symbol->file != NULL)
        return define_source_location(&run->definitions, symbol->file, symbol->line);

    char *text = place_without_line(symbol);
    OTF2_SourceCodeLocationRef place = define_source_location(&run->definitions, text, 0);

    free(text);
    return place;
}

/* Clang calls an outlined body ".omp_outlined.", whatever function it came from: that is the last
 * one declared before its line. */
char *code_names_source_function(struct merged_run *run, const struct process *process,
                                 uint64_t address, const struct symbol *symbol)
{
    uint32_t module = process_module(process, &address);
    const char *author =
        *symbol->name != '.'
            ? NULL
            : scopes_declared_before(&run->scopes, run->symbols, module, address,
                                     (struct source_location){symbol->file, symbol->line});

    return author != NULL ? symbols_readable(author) : xstrdup(symbol->name);
}

static bool is_from_clang(struct symbols *symbols, uint32_t module, uint64_t address)
{
    Dwarf_Attribute attribute;
    Dwarf_Die unit;
    const char *producer = symbols_unit(symbols, module, &address, &unit)
                               ? dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute))
                               : NULL;

    return producer != NULL && strstr(producer, "clang") != NULL;
}

/* A construct may have been inlined into another function. Only Clang says so reliably: GCC gives
 * its calls of the runtime the place of whatever came before. */
static char *author_of_construct(struct merged_run *run, const struct process *process,
                                 uint64_t code_address, const struct symbol *symbol)
{
    struct function_scope chain[MAX_SCOPES];
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    size_t depth = is_from_clang(run->symbols, module, address)
                       ? scopes_at(&run->scopes, run->symbols, module, address, chain)
                       : 0;
    const char *inlined = depth > 1 ? chain[depth - 1].symbol : NULL;

    return inlined != NULL && *inlined != '.'
               ? symbols_readable(inlined)
               : code_names_source_function(run, process, code_address, symbol);
}

static char *construct_name(struct merged_run *run, const struct process *process,
                            const char *prefix, uint64_t address)
{
    const struct symbol *symbol = caller_of(run, process, address);
    char *where = symbol->file != NULL ? author_of_construct(run, process, address - 1, symbol)
                  : strchr(symbol->mangled, '.') != NULL && symbol->offset == 0
                      ? xstrdup(symbol->mangled)
                      : place_without_line(symbol);
    char *name = symbol->file != NULL ? xasprintf("%s %s@%s:%" PRIu32, prefix, where,
                                                  basename(symbol->file), symbol->line)
                                      : xasprintf("%s %s", prefix, where);

    free(where);
    return name;
}

static void unify_region(struct merged_run *run, struct process *process,
                         const struct spool_region *local, const char *text)
{
    unsigned paradigm = local->paradigm < TPROF_PARADIGMS ? local->paradigm : TPROF_PARADIGM_NONE;
    struct region_definition region = {text,
                                       text,
                                       paradigms[paradigm].file,
                                       0,
                                       paradigms[paradigm].paradigm,
                                       local->role < TPROF_ROLES ? roles[local->role]
                                                                 : OTF2_REGION_ROLE_FUNCTION};
    const struct symbol *symbol = NULL;
    char *name = NULL;

    if (local->form == SPOOL_FUNCTION) {
        symbol = merged_run_symbol(run, process, local->address);
        region.name = symbol->name;
        region.symbol = symbol->mangled;
    } else if (local->form == SPOOL_CONSTRUCT) {
        symbol = caller_of(run, process, local->address);
        region.name = region.symbol = name = construct_name(run, process, text, local->address);
    }
    if (symbol != NULL && symbol->file != NULL) {
        region.file = symbol->file;
        region.line = symbol->line;
    }
    process_map(process, OTF2_MAPPING_REGION, local->id, define_region(&run->definitions, &region));
    free(name);
}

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
