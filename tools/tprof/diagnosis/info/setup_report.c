/* A run's set-up in tprof info. */
#include "common/base/libraries.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "tools/tprof/diagnosis/info/setup.h"
#include "tools/tprof/output/parts.h"
#include "tools/tprof/reader/gaps.h"

#include <string.h>

/* -march=native stands for about a hundred flags, which text only counts. */
#define MAX_MACHINE_FLAGS 8
/* Each rank may have values of its own, and naming the ranks of one takes a pass over all. */
#define MAX_UNSHARED 64

/* Null if the aspect is not known. */
static json_t *list_of(const struct setup *setup, enum setup_aspect aspect)
{
    json_t *list = setup->known[aspect] > 0 ? json_array() : json_null();

    for (uint32_t i = 0; i < setup_count(setup, aspect); i++)
        json_array_append_new(list, cell_text(setup_value(setup, aspect, i)));
    return list;
}

/* Takes over `list`. */
static json_t *joined(json_t *list, const char *between)
{
    char *text = json_is_array(list) ? join_cells(list, between) : NULL;
    json_t *cell = cell_text(text);

    free(text);
    json_decref(list);
    return cell;
}

static bool is_machine_flag(const char *flag)
{
    return (starts_with(flag, "-m") && strchr(flag, '=') == NULL) || starts_with(flag, "--param");
}

static json_t *flags_in_words(const struct setup *setup)
{
    json_t *others = json_array();

    for (uint32_t i = 0; i < setup_count(setup, SETUP_FLAGS); i++)
        if (!is_machine_flag(setup_value(setup, SETUP_FLAGS, i)))
            json_array_append_new(others, cell_text(setup_value(setup, SETUP_FLAGS, i)));

    size_t machine_flags = setup_count(setup, SETUP_FLAGS) - json_array_size(others);

    if (machine_flags <= MAX_MACHINE_FLAGS) {
        json_decref(others);
        return joined(list_of(setup, SETUP_FLAGS), " ");
    }
    json_array_append_new(others,
                          cell_format("and %zu on the processor's features", machine_flags));
    return joined(others, " ");
}

/* An object of names and values. Where the ranks differ, it has the first one's value. */
static json_t *variables_of(const struct setup *setup)
{
    json_t *variables = setup->known[SETUP_VARIABLES] > 0 ? json_object() : json_null();

    for (uint32_t i = 0; i < setup_count(setup, SETUP_VARIABLES); i++) {
        char *name = xstrdup(setup_value(setup, SETUP_VARIABLES, i)), *value = name;

        strsep(&value, "=");
        if (json_object_get(variables, name) == NULL)
            json_object_set_new(variables, name, cell_text(value));
        free(name);
    }
    return variables;
}

static void add_facts(struct report *report, const struct setup *setup)
{
    static const char *const KEYS[] = {[SETUP_CPU] = "setup.cpu",
                                       [SETUP_MPI] = "setup.mpi",
                                       [SETUP_LAUNCHER] = "setup.launcher",
                                       [SETUP_COMPILERS] = "setup.compiler"};
    bool has_no_variable =
        setup->known[SETUP_VARIABLES] > 0 && setup_count(setup, SETUP_VARIABLES) == 0;

    report_heading(report, "What it ran on");
    for (enum setup_aspect aspect = 0; aspect < COUNT_OF(KEYS); aspect++)
        report_fact(report, KEYS[aspect], SETUP_TITLES[aspect], UNIT_TEXT,
                    joined(list_of(setup, aspect), "; "), NULL);
    report_fact(report, NULL, SETUP_TITLES[SETUP_FLAGS], UNIT_TEXT, flags_in_words(setup), NULL);
    report_fact(report, "setup.compiler_flags", NULL, UNIT_TEXT, list_of(setup, SETUP_FLAGS), NULL);
    report_fact(report, NULL, "Tuning variables", UNIT_TEXT,
                has_no_variable ? cell_text("none is set")
                                : joined(list_of(setup, SETUP_VARIABLES), " "),
                NULL);
    report_set(report, "setup.variables", variables_of(setup));
    report_set(report, "setup.libraries", list_of(setup, SETUP_LIBRARIES));
}

/* The libraries that a user may have chosen come first: 0 is the most telling. */
static int dullness_of(const char *path)
{
    enum library_kind kind = library_kind_of(path);
    bool is_of_system = starts_with(path, "/usr/lib") || starts_with(path, "/lib");

    if (kind == LIBRARY_OTHER || kind == LIBRARY_OPENMP || (kind == LIBRARY_NONE && !is_of_system))
        return 0;
    return kind == LIBRARY_NONE || starts_with(basename(path), "mca_") ? 2 : 1;
}

static void add_libraries(struct report *report, const struct setup *setup)
{
    struct table *table = report_table(report, "libraries", "Loaded libraries",
                                       (const struct column[]){{"path", "Path", UNIT_TEXT}, {0}});

    table->text_rows = 6;
    table->not_in_json = true;
    for (int dullness = 0; dullness <= 2; dullness++)
        for (uint32_t i = 0; i < setup_count(setup, SETUP_LIBRARIES); i++)
            if (dullness_of(setup_value(setup, SETUP_LIBRARIES, i)) == dullness)
                TABLE_ADD(table, cell_text(setup_value(setup, SETUP_LIBRARIES, i)));
}

static json_t *ranks_in_words(const struct trace *trace, const setup_holders *holders)
{
    bool *chosen = xcalloc(trace->processes.count, sizeof *chosen);

    EACH (process, *holders)
        chosen[*process] = true;

    char *names = name_ranks(trace, chosen);
    json_t *cell = cell_text(names);

    free(names);
    free(chosen);
    return cell;
}

static void add_unshared(struct report *report, const struct trace *trace,
                         const struct setup *setup)
{
    struct table *table = report_table(report, "unshared_setup", "What only some ranks ran on",
                                       (const struct column[]){{"what", "What", UNIT_TEXT},
                                                               {"ranks", "Who", UNIT_TEXT},
                                                               {"value", "Value", UNIT_TEXT},
                                                               {0}});

    table->text_rows = 12;
    for (enum setup_aspect aspect = 0; aspect < SETUP_ASPECTS; aspect++) {
        uint32_t count = 0;

        for (uint32_t i = 0; i < setup_count(setup, aspect); i++) {
            const setup_holders *holders = &setup->holders[aspect].items[i];

            if (holders->count < setup->known[aspect] && count++ < MAX_UNSHARED)
                TABLE_ADD(table, cell_text(SETUP_TITLES[aspect]), ranks_in_words(trace, holders),
                          cell_text(setup_value(setup, aspect, i)));
        }
        if (count > MAX_UNSHARED)
            TABLE_ADD(table, cell_text(SETUP_TITLES[aspect]), cell_text("others"),
                      cell_format("%u more; --ranks shows them", count - MAX_UNSHARED));
    }
}

void report_setup(struct report *report, const struct trace *trace)
{
    struct setup setup = setup_read(trace);

    add_facts(report, &setup);
    add_unshared(report, trace, &setup);
    add_libraries(report, &setup);
    setup_free(&setup);
}
