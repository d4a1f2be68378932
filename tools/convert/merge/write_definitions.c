#include "tools/convert/merge/write_definitions.h"

#include "common/base/sort.h"
#include "tools/convert/families/family.h"

static const struct {
    const char *name;
    OTF2_Paradigm paradigm;
    OTF2_ParadigmClass class;
} paradigms[] = {
    {"MPI", OTF2_PARADIGM_MPI, OTF2_PARADIGM_CLASS_PROCESS},
    {"OpenMP", OTF2_PARADIGM_OPENMP, OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN},
    {"Pthread", OTF2_PARADIGM_PTHREAD, OTF2_PARADIGM_CLASS_THREAD_CREATE_WAIT},
    {"OpenCL", OTF2_PARADIGM_OPENCL, OTF2_PARADIGM_CLASS_ACCELERATOR},
};

/* All strings are written first, so those that are looked up while writing must exist by then. */
static void define_own_strings(struct merged_run *run)
{
    define_string(&run->definitions, "machine");
    define_string(&run->definitions, "node");
    for (size_t i = 0; i < COUNT_OF(paradigms); i++)
        define_string(&run->definitions, paradigms[i].name);
    for (uint32_t host = 0; host < intern_count(&run->hosts); host++)
        define_string(&run->definitions, intern_key(&run->hosts, host));
}

static void write_clock(const struct merged_run *run, OTF2_GlobalDefWriter *writer)
{
    const struct clock *clock = &run->clocks.items[0];
    double lead = (double)(clock_correct(clock, clock->anchor_time) - run->first_time) /
                  clock->ticks_per_second;

    OTF2_GlobalDefWriter_WriteClockProperties(writer, (uint64_t)clock->ticks_per_second,
                                              run->first_time, run->last_time - run->first_time,
                                              clock->anchor_wall_ns -
                                                  (lead < 1e9 ? (uint64_t)(lead * 1e9) : 0));
}

static void write_system(struct merged_run *run, OTF2_GlobalDefWriter *writer)
{
    OTF2_StringRef machine = define_string(&run->definitions, "machine");
    OTF2_StringRef node = define_string(&run->definitions, "node");

    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t host = 0; host < intern_count(&run->hosts); host++) {
        OTF2_GlobalDefWriter_WriteSystemTreeNode(
            writer, host + 1, define_string(&run->definitions, intern_key(&run->hosts, host)), node,
            0);
        OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer, host + 1,
                                                       OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
    for (size_t i = 0; i < run->groups.count; i++) {
        const struct location_group *group = &run->groups.items[i];

        OTF2_GlobalDefWriter_WriteLocationGroup(writer, (OTF2_LocationGroupRef)i, group->name,
                                                group->type, group->host, group->creator);
    }
}

static void write_locations(const struct process *process, bool is_samples,
                            OTF2_GlobalDefWriter *writer)
{
    EACH (location, process->locations) {
        const struct location *events = process_events(process, location, is_samples);

        if (process_lists(process, location, is_samples))
            OTF2_GlobalDefWriter_WriteLocation(
                writer, location->ref, location->name,
                location->kind == SPOOL_DEVICE ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                               : OTF2_LOCATION_TYPE_CPU_THREAD,
                events != NULL ? events->events : 0, location->group);
    }
}

static void write_properties(const struct merged_run *run, bool is_samples,
                             OTF2_GlobalDefWriter *writer)
{
    EACH (property, run->properties) {
        if (property->location == OTF2_UNDEFINED_LOCATION)
            OTF2_GlobalDefWriter_WriteLocationGroupProperty(writer, property->group, property->name,
                                                            property->type, property->value);
        else if (!is_samples)
            OTF2_GlobalDefWriter_WriteLocationProperty(writer, property->location, property->name,
                                                       property->type, property->value);
    }
}

static void write_families(const struct merged_run *run, bool is_samples, bool is_last,
                           OTF2_GlobalDefWriter *writer)
{
    for (int i = 0; i < TPROF_FAMILIES; i++) {
        const struct family *family = families[i];
        void (*write)(void *, OTF2_GlobalDefWriter *) = NULL;

        if (family != NULL && !is_samples)
            write = is_last ? family->write_last : family->write_first;
        else if (family != NULL && is_last)
            write = family->write_samples;
        if (write != NULL)
            write(run->family_states[i], writer);
    }
}

void write_definitions(struct merged_run *run, bool is_samples, OTF2_GlobalDefWriter *writer)
{
    struct definitions *definitions = &run->definitions;

    define_own_strings(run);
    write_clock(run, writer);
    definitions_write_strings(definitions, writer);
    for (size_t i = 0; i < COUNT_OF(paradigms); i++)
        OTF2_GlobalDefWriter_WriteParadigm(writer, paradigms[i].paradigm,
                                           define_string(definitions, paradigms[i].name),
                                           paradigms[i].class);
    write_families(run, is_samples, false, writer);
    definitions_write_attributes(definitions, writer);
    write_system(run, writer);
    EACH (process, run->processes)
        write_locations(process, is_samples, writer);
    definitions_write_tables(definitions, !is_samples, writer);
    write_families(run, is_samples, true, writer);
    write_properties(run, is_samples, writer);
}
