/* Writes the global definitions of a built trace. */
#include "test/tprof/building.h"

#include <stdio.h>
#include <string.h>

/* Writes the string first if it is new. */
static uint32_t define(struct builder *builder, OTF2_GlobalDefWriter *out, const char *text)
{
    bool is_new;
    uint32_t id = intern(&builder->strings, text, strlen(text), &is_new);

    if (is_new)
        check(OTF2_GlobalDefWriter_WriteString(out, id, text));
    return id;
}

static void write_places(struct builder *builder, OTF2_GlobalDefWriter *out)
{
    uint32_t per_host = builder->options.ranks_per_host ?: builder->ranks;
    uint32_t machine = define(builder, out, "machine"), node = define(builder, out, "node");
    char name[32];

    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, machine, machine, UNDEFINED));
    for (uint32_t rank = 0; rank < builder->ranks; rank++) {
        snprintf(name, sizeof name, "host%u", rank / per_host);
        if (rank % per_host == 0)
            check(OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 1 + rank / per_host,
                                                           define(builder, out, name), node, 0));
        snprintf(name, sizeof name, "MPI Rank %u", rank);
        check(OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, define(builder, out, name),
                                                      OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                      1 + rank / per_host, UNDEFINED));
    }
    EACH (at, builder->threads)
        check(OTF2_GlobalDefWriter_WriteLocation(
            out, location_id(builder, at->rank, at->thread), define(builder, out, "Thread"),
            OTF2_LOCATION_TYPE_CPU_THREAD, at->events, at->rank));
}

static void write_regions(struct builder *builder, OTF2_GlobalDefWriter *out)
{
    static const struct kind {
        const char *prefix;
        OTF2_Paradigm paradigm;
        OTF2_RegionRole role;
    } KINDS[] = {{"MPI_File_", OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FILE_IO},
                 {"MPI_", OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FUNCTION},
                 {".application", OTF2_PARADIGM_MEASUREMENT_SYSTEM, OTF2_REGION_ROLE_ARTIFICIAL},
                 {"phase:", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_CODE},
                 {"!$omp parallel", OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_PARALLEL},
                 {"!$omp barrier", OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_BARRIER},
                 {"!$omp implicit", OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_IMPLICIT_BARRIER},
                 {"!$omp task", OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_TASK},
                 {"!$omp critical", OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_CRITICAL},
                 {"", OTF2_PARADIGM_COMPILER, OTF2_REGION_ROLE_FUNCTION}};

    EACH (region, builder->regions) {
        const char *name = intern_key(&builder->strings, region->name);
        const struct kind *kind = KINDS;

        while (strncmp(name, kind->prefix, strlen(kind->prefix)) != 0)
            kind++;
        check(OTF2_GlobalDefWriter_WriteRegion(
            out, region_id(builder, region - builder->regions.items), region->name, region->name, 0,
            kind->role, kind->paradigm, OTF2_REGION_FLAG_NONE, region->file, region->line, 0));
    }
}

static void write_comm_uses(struct builder *builder, OTF2_GlobalDefWriter *out, uint32_t id)
{
    const struct built_comm *comm = &builder->comms.items[id];
    uint32_t layer = define(builder, out, "MPI-IO"), path = define(builder, out, "/data");
    OTF2_CartDimensionRef dimensions[] = {2 * id, 2 * id + 1};

    check(OTF2_GlobalDefWriter_WriteRmaWin(out, id, 0, id, 0));
    check(OTF2_GlobalDefWriter_WriteIoParadigm(
        out, id, layer, layer, OTF2_IO_PARADIGM_CLASS_PARALLEL, 0, 0, NULL, NULL, NULL));
    check(OTF2_GlobalDefWriter_WriteIoRegularFile(out, id, path, 0));
    check(OTF2_GlobalDefWriter_WriteIoHandle(out, id, path, id, id, 0, id, UNDEFINED));
    check(OTF2_GlobalDefWriter_WriteCartDimension(out, dimensions[0], 0, comm->rows, false));
    check(OTF2_GlobalDefWriter_WriteCartDimension(out, dimensions[1], 0, comm->count / comm->rows,
                                                  true));
    check(OTF2_GlobalDefWriter_WriteCartTopology(out, id, 0, id, 2, dimensions));
}

/* Groups 0 and 1 list the locations of MPI and of OpenMP. */
static void write_comms(struct builder *builder, OTF2_GlobalDefWriter *out)
{
    size_t count = builder->threads.count;
    uint64_t *ids = xcalloc(count + builder->ranks, sizeof *ids);

    for (uint32_t rank = 0; rank < builder->ranks; rank++)
        ids[rank] = location_id(builder, rank, 0);
    check(OTF2_GlobalDefWriter_WriteGroup(out, 0, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                          OTF2_PARADIGM_MPI, 0,
                                          builder->options.without_mpi ? 0 : builder->ranks, ids));
    for (size_t i = 0; i < count; i++)
        ids[i] =
            location_id(builder, builder->threads.items[i].rank, builder->threads.items[i].thread);
    check(OTF2_GlobalDefWriter_WriteGroup(out, 1, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                          OTF2_PARADIGM_OPENMP, 0, count, ids));
    EACH (comm, builder->comms) {
        uint32_t id = comm - builder->comms.items;

        for (uint32_t i = 0; comm->is_team && i < comm->count; i++) {
            size_t index = 0;

            while (index < count && ids[index] != comm->members[i])
                index++;
            comm->members[i] = index;
        }
        check(OTF2_GlobalDefWriter_WriteGroup(
            out, GROUP_OF(id), 0, OTF2_GROUP_TYPE_COMM_GROUP,
            comm->is_team ? OTF2_PARADIGM_OPENMP : OTF2_PARADIGM_MPI,
            comm->is_team || builder->options.foreign ? 0 : OTF2_GROUP_FLAG_GLOBAL_MEMBERS,
            comm->count, comm->members));
        check(OTF2_GlobalDefWriter_WriteComm(out, id, 0, GROUP_OF(id), UNDEFINED, 0));
        if (comm->rows > 0)
            write_comm_uses(builder, out, id);
        free(comm->members);
    }
    free(ids);
}

static void write_extras(struct builder *builder, OTF2_GlobalDefWriter *out)
{
    check(OTF2_GlobalDefWriter_WriteAttribute(
        out, CALLS_ATTRIBUTE, define(builder, out, "TPROF::CALLS"), 0, OTF2_TYPE_UINT64));
    check(OTF2_GlobalDefWriter_WriteAttribute(out, SITE_ATTRIBUTE,
                                              define(builder, out, "TPROF::CALL_SITE"), 0,
                                              OTF2_TYPE_SOURCE_CODE_LOCATION));
    for (uint32_t id = 0; id < intern_count(&builder->sites); id++) {
        const uint32_t *key = intern_key(&builder->sites, id);

        check(OTF2_GlobalDefWriter_WriteSourceCodeLocation(out, id, key[0], key[1]));
    }
    for (uint32_t id = 0; id < intern_count(&builder->contexts); id++) {
        const uint32_t *key = intern_key(&builder->contexts, id);

        check(OTF2_GlobalDefWriter_WriteCallingContext(out, id, key[0], UNDEFINED, key[1]));
    }
    if (intern_count(&builder->contexts) > 0)
        check(OTF2_GlobalDefWriter_WriteInterruptGenerator(
            out, 0, 0, OTF2_INTERRUPT_GENERATOR_MODE_TIME, OTF2_BASE_DECIMAL, -3, 1));
    if (builder->has_counter) {
        check(OTF2_GlobalDefWriter_WriteMetricMember(
            out, 0, define(builder, out, "cycles"), 0, OTF2_METRIC_TYPE_OTHER,
            OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, 0));
        check(OTF2_GlobalDefWriter_WriteMetricClass(out, 0, 1, (OTF2_MetricMemberRef[]){0},
                                                    OTF2_METRIC_SYNCHRONOUS_STRICT,
                                                    OTF2_RECORDER_KIND_CPU));
    }
    EACH (own, builder->properties)
        check(own->of_thread ? OTF2_GlobalDefWriter_WriteLocationProperty(
                                   out, own->owner, own->name, own->type, own->value)
                             : OTF2_GlobalDefWriter_WriteLocationGroupProperty(
                                   out, own->owner, own->name, own->type, own->value));
}

void write_definitions(struct builder *builder)
{
    OTF2_GlobalDefWriter *out = OTF2_Archive_GetGlobalDefWriter(builder->archive);

    check(OTF2_GlobalDefWriter_WriteClockProperties(out, builder->options.ticks_per_second ?: 1000,
                                                    builder->options.offset, builder->end,
                                                    OTF2_UNDEFINED_TIMESTAMP));
    for (uint32_t id = 0; id < intern_count(&builder->strings); id++)
        check(OTF2_GlobalDefWriter_WriteString(out, id, intern_key(&builder->strings, id)));
    write_places(builder, out);
    write_regions(builder, out);
    write_comms(builder, out);
    write_extras(builder, out);
}
