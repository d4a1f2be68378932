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
static const struct symbol *caller_of(struct assembly *assembly, const struct process *process,
                                      uint64_t code_address)
{
    return assembly_resolve(assembly, process, code_address - 1);
}

static char *place_without_line(const struct symbol *symbol)
{
    return symbol->is_named ? xasprintf("%s+0x%" PRIx64, symbol->name, symbol->offset + 1)
                            : xstrdup(symbol->name);
}

OTF2_SourceCodeLocationRef naming_call_site(struct assembly *assembly,
                                            const struct process *process, uint64_t code_address)
{
    const struct symbol *symbol = caller_of(assembly, process, code_address);
    uint64_t address = code_address - 1;
    uint32_t module = process_module(process, &address);
    struct own_line own;

    if (own_line_find(&assembly->scopes, assembly->symbols, module, address, &own))
        return define_place(&assembly->definitions, own.place.file, own.place.line);
    if (symbol->file != NULL)
        return define_place(&assembly->definitions, symbol->file, symbol->line);

    char *text = place_without_line(symbol);
    OTF2_SourceCodeLocationRef place = define_place(&assembly->definitions, text, 0);

    free(text);
    return place;
}

/* Clang calls an outlined body ".omp_outlined.", whatever function it came from: that is the last
 * one declared before its line. */
char *naming_author(struct assembly *assembly, const struct process *process, uint64_t address,
                    const struct symbol *symbol)
{
    uint32_t module = process_module(process, &address);
    const char *author =
        *symbol->name != '.'
            ? NULL
            : scopes_declared_before(&assembly->scopes, assembly->symbols, module, address,
                                     (struct source_place){symbol->file, symbol->line});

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
static char *author_of_construct(struct assembly *assembly, const struct process *process,
                                 uint64_t code_address, const struct symbol *symbol)
{
    struct function_scope chain[MAX_SCOPES];
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    size_t depth = is_from_clang(assembly->symbols, module, address)
                       ? scopes_at(&assembly->scopes, assembly->symbols, module, address, chain)
                       : 0;
    const char *inlined = depth > 1 ? chain[depth - 1].symbol : NULL;

    return inlined != NULL && *inlined != '.'
               ? symbols_readable(inlined)
               : naming_author(assembly, process, code_address, symbol);
}

static char *construct_name(struct assembly *assembly, const struct process *process,
                            const char *prefix, uint64_t address)
{
    const struct symbol *symbol = caller_of(assembly, process, address);
    char *where = symbol->file != NULL ? author_of_construct(assembly, process, address - 1, symbol)
                  : strchr(symbol->mangled, '.') != NULL && symbol->offset == 0
                      ? xstrdup(symbol->mangled)
                      : place_without_line(symbol);
    char *name = symbol->file != NULL ? xasprintf("%s %s@%s:%" PRIu32, prefix, where,
                                                  basename(symbol->file), symbol->line)
                                      : xasprintf("%s %s", prefix, where);

    free(where);
    return name;
}

static void unify_region(struct assembly *assembly, struct process *process,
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
        symbol = assembly_resolve(assembly, process, local->address);
        region.name = symbol->name;
        region.symbol = symbol->mangled;
    } else if (local->form == SPOOL_CONSTRUCT) {
        symbol = caller_of(assembly, process, local->address);
        region.name = region.symbol = name =
            construct_name(assembly, process, text, local->address);
    }
    if (symbol != NULL && symbol->file != NULL) {
        region.file = symbol->file;
        region.line = symbol->line;
    }
    process_map(process, OTF2_MAPPING_REGION, local->id,
                define_region(&assembly->definitions, &region));
    free(name);
}

static void unify_call_site(struct assembly *assembly, struct process *process,
                            const struct spool_region *local)
{
    process_map(process, OTF2_MAPPING_REGION, local->id,
                process_mapped(process, OTF2_MAPPING_REGION, local->base));
    process_map(process, OTF2_MAPPING_SOURCE_CODE_LOCATION, local->id,
                naming_call_site(assembly, process, local->address));
}

static void unify_module(struct assembly *assembly, struct process *process,
                         const struct record *record)
{
    const struct spool_module *module = RECORD_AS(record, struct spool_module);

    if (module != NULL && module->number == process->modules.count &&
        module->build_id_size <= sizeof module->build_id)
        *ARRAY_ADD(process->modules) =
            symbols_add_module(assembly->symbols, record_text(record, sizeof *module),
                               module->build_id, module->build_id_size);
}

static void unify_metric(struct assembly *assembly, struct process *process,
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
        define_metric(&assembly->definitions,
                      metric->is_gauge ? OTF2_METRIC_ASYNCHRONOUS : OTF2_METRIC_SYNCHRONOUS_STRICT,
                      members, (uint8_t)metric->members));
}

void naming_unify(struct assembly *assembly, struct process *process, const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct spool_region *region = RECORD_AS(&record, struct spool_region);

        if (record.kind == SPOOL_MODULE) {
            unify_module(assembly, process, &record);
        } else if (record.kind == SPOOL_METRIC) {
            unify_metric(assembly, process, &record);
        } else if (record.kind == SPOOL_REGION && region != NULL && region->id <= cursor) {
            if (region->form == SPOOL_CALL_SITE)
                unify_call_site(assembly, process, region);
            else
                unify_region(assembly, process, region, record_text(&record, sizeof *region));
        }
    }
}
