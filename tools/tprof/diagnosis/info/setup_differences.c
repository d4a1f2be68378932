/* How the set-ups of two runs differ. */
#include "tools/tprof/diagnosis/info/setup.h"
#include "tools/tprof/output/parts.h"

#include <ctype.h>
#include <string.h>

/* A library's name without its folder and version, so that two versions of it share a row. */
static char *library_name(const char *path)
{
    const char *name = basename(path);
    size_t length = strcspn(name, ".");

    for (size_t i = 1; i < length; i++)
        if (name[i] == '-' && isdigit((unsigned char)name[i + 1 + (name[i + 1] == 'r')]))
            length = i;
    return xasprintf("%.*s", (int)length, name);
}

/* The name of the row in which a value is compared, to free. */
static char *row_of(enum setup_aspect aspect, const char *value)
{
    if (aspect == SETUP_VARIABLES)
        return xasprintf("%.*s", (int)strcspn(value, "="), value);
    return aspect == SETUP_LIBRARIES ? library_name(value) : xstrdup(SETUP_TITLES[aspect]);
}

/* A row shows all its values of both runs, but of the many flags only those that differ. */
struct comparison {
    json_t *values[2]; /* of each run: for each row's name, an array */
    json_t *differing; /* its keys are the names of the rows that differ */
};

static void add_side(struct comparison *comparison, enum setup_aspect aspect,
                     const struct setup sides[2], int side)
{
    for (uint32_t i = 0, id; i < setup_count(&sides[side], aspect); i++) {
        const char *value = setup_value(&sides[side], aspect, i);
        bool is_shared = intern_find(&sides[!side].values[aspect], value, strlen(value), &id);
        char *row = row_of(aspect, value);

        if (json_object_get(comparison->values[side], row) == NULL)
            json_object_set_new(comparison->values[side], row, json_array());
        if (aspect == SETUP_VARIABLES)
            value += strlen(row) + (value[strlen(row)] == '=');
        if (!is_shared || aspect != SETUP_FLAGS)
            json_array_append_new(json_object_get(comparison->values[side], row), cell_text(value));
        if (!is_shared)
            json_object_set_new(comparison->differing, row, json_true());
        free(row);
    }
}

static json_t *side_in_words(const json_t *values, enum setup_aspect aspect)
{
    if (json_array_size(values) == 0)
        return cell_text(aspect == SETUP_VARIABLES   ? "(not set)"
                         : aspect == SETUP_LIBRARIES ? "(not loaded)"
                                                     : "(none)");

    char *text = join_cells(values, aspect == SETUP_FLAGS ? " " : "; ");
    json_t *cell = cell_text(text);

    free(text);
    return cell;
}

static void compare_aspect(struct table *table, enum setup_aspect aspect,
                           const struct setup sides[2])
{
    struct comparison comparison = {{json_object(), json_object()}, json_object()};

    add_side(&comparison, aspect, sides, 0);
    add_side(&comparison, aspect, sides, 1);
    for (void *at = json_object_iter(comparison.differing); at != NULL;
         at = json_object_iter_next(comparison.differing, at)) {
        const char *row = json_object_iter_key(at);

        TABLE_ADD(table, cell_text(row),
                  side_in_words(json_object_get(comparison.values[0], row), aspect),
                  side_in_words(json_object_get(comparison.values[1], row), aspect));
    }
    json_decref(comparison.values[0]);
    json_decref(comparison.values[1]);
    json_decref(comparison.differing);
}

struct table *report_setup_differences(struct report *report, const char *key,
                                       const struct trace *before, const struct trace *after)
{
    struct setup sides[2] = {setup_read(before), setup_read(after)};
    struct table *table = report_table(report, key, "What the runs ran on, where it differs",
                                       (const struct column[]){{"what", "What", UNIT_TEXT},
                                                               {"before", "Before", UNIT_TEXT},
                                                               {"after", "After", UNIT_TEXT},
                                                               {0}});

    table->text_rows = 12;
    for (enum setup_aspect aspect = 0; aspect < SETUP_ASPECTS; aspect++)
        if (sides[0].known[aspect] > 0 && sides[1].known[aspect] > 0)
            compare_aspect(table, aspect, sides);
    setup_free(&sides[0]);
    setup_free(&sides[1]);
    return table;
}
