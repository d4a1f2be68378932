/* Gathers a run's set-up from the properties of its processes. */
#include "tools/tprof/diagnosis/info/setup.h"

#include "common/base/sort.h"

#include <string.h>

const char *const SETUP_TITLES[SETUP_ASPECTS] = {
    [SETUP_CPU] = "Processor",        [SETUP_MPI] = "MPI library",
    [SETUP_LAUNCHER] = "Launcher",    [SETUP_COMPILERS] = "Compiler",
    [SETUP_FLAGS] = "Compiler flags", [SETUP_VARIABLES] = "Variable",
    [SETUP_LIBRARIES] = "Library"};

static const struct {
    const char *property;
    const char *separator; /* if the property holds a list */
} SOURCES[SETUP_ASPECTS] = {[SETUP_CPU] = {PROPERTY_PROCESSOR},
                            [SETUP_MPI] = {PROPERTY_MPI_LIBRARY},
                            [SETUP_LAUNCHER] = {PROPERTY_LAUNCHER},
                            [SETUP_COMPILERS] = {PROPERTY_COMPILER},
                            [SETUP_FLAGS] = {PROPERTY_COMPILER_FLAGS, " "},
                            [SETUP_VARIABLES] = {PROPERTY_VARIABLE},
                            [SETUP_LIBRARIES] = {PROPERTY_LIBRARIES, LIBRARIES_SEPARATOR}};

static void add_value(struct setup *setup, enum setup_aspect aspect, uint32_t process,
                      const char *text, size_t length)
{
    bool is_new;
    uint32_t id = intern(&setup->values[aspect], text, length, &is_new);

    if (is_new)
        *ARRAY_ADD(setup->holders[aspect]) = (setup_holders){0};

    setup_holders *holders = &setup->holders[aspect].items[id];

    if (is_new || holders->items[holders->count - 1] != process)
        *ARRAY_ADD(*holders) = process;
}

static void add_values(struct setup *setup, enum setup_aspect aspect, uint32_t process,
                       const char *text)
{
    const char *separator = SOURCES[aspect].separator;

    while (*text != '\0') {
        const char *end = separator != NULL ? strstr(text, separator) : NULL;
        size_t length = end != NULL ? (size_t)(end - text) : strlen(text);

        if (length > 0)
            add_value(setup, aspect, process, text, length);
        text += length + (end != NULL ? strlen(separator) : 0);
    }
}

static void add_process(struct setup *setup, const struct properties *properties, uint32_t process)
{
    /* A recorder that lists the libraries has looked for the variables too, and may find none. */
    bool has_looked = property_text(properties, PROPERTY_LIBRARIES) != NULL;

    for (enum setup_aspect aspect = 0; aspect < SETUP_ASPECTS; aspect++) {
        bool is_known = aspect == SETUP_VARIABLES && has_looked;

        EACH (property, *properties) {
            if (strcmp(property->name, SOURCES[aspect].property) != 0)
                continue;
            add_values(setup, aspect, process, property->text);
            is_known = true;
        }
        setup->known[aspect] += is_known;
    }
}

struct setup setup_read(const struct trace *trace)
{
    struct setup setup = {0};
    bool has_ranks = trace_selected_ranks(trace) > 0;

    EACH (process, trace->processes)
        if (has_ranks ? is_selected_rank(process) : process->selected)
            add_process(&setup, &process->properties, (uint32_t)(process - trace->processes.items));
    return setup;
}

void setup_free(struct setup *setup)
{
    for (enum setup_aspect aspect = 0; aspect < SETUP_ASPECTS; aspect++) {
        intern_free(&setup->values[aspect]);
        EACH (holders, setup->holders[aspect])
            free(holders->items);
        free(setup->holders[aspect].items);
    }
}
