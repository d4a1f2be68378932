/* Tests that packed tables give back what was added, with Jansson as the judge. */
#include "test/support/random.h"
#include "tools/tprof/output/report.h"

#include <criterion/criterion.h>
#include <math.h>

/* Few distinct values, so that a cell often is or begins like the one above it. */
static json_t *random_value(uint64_t *seed, int depth)
{
    static const char *const TEXTS[] = {"", "main", "a \"b\"\\", "\xc3\xa9"};
    static const json_int_t INTEGERS[] = {0, 127, 128, -1, INT64_MAX, INT64_MIN};
    uint64_t kind = random_below(seed, depth > 0 ? 8 : 5);

    if (kind == 0)
        return random_below(seed, 3) == 0 ? json_null() : json_boolean(random_below(seed, 2));
    if (kind == 1)
        return json_integer(INTEGERS[random_below(seed, COUNT_OF(INTEGERS))]);
    if (kind == 2)
        return json_real(ldexp((double)random_below(seed, 3) / 3, (int)random_below(seed, 2) * 90));
    if (kind <= 4)
        return json_string(TEXTS[random_below(seed, COUNT_OF(TEXTS))]);

    json_t *value = kind == 5 ? json_object() : json_array();

    for (uint64_t left = random_below(seed, 4); left > 0; left--)
        if (kind == 5)
            json_object_set_new(value, TEXTS[left], random_value(seed, depth - 1));
        else
            json_array_append_new(value, random_value(seed, depth - 1));
    return value;
}

/* Returns the rows as JSON should show them. */
static json_t *add_random_table(struct report *report, const char *key, uint64_t *seed)
{
    static const struct column COLUMNS[] = {
        {"a", NULL, UNIT_TEXT}, {NULL, "Only in text", UNIT_TEXT}, {"b", NULL, UNIT_TEXT}, {0}};
    struct table *table = report_table(report, key, NULL, COLUMNS);
    json_t *rows = json_array();

    for (uint64_t left = random_below(seed, 30); left > 0; left--) {
        json_t *a = random_value(seed, 2), *b = random_value(seed, 2);
        json_t *expected = json_pack("{so so}", "a", json_deep_copy(a), "b", json_deep_copy(b));
        json_t *row = TABLE_ADD(table, a, random_value(seed, 1), b);

        if (random_below(seed, 3) == 0) {
            json_t *more = random_value(seed, 2);

            json_object_set_new(expected, "more", json_deep_copy(more));
            json_object_set_new(row, "more", more);
        }
        json_array_append_new(rows, expected);
    }
    return rows;
}

static int append(const char *bytes, size_t size, void *file)
{
    return fwrite(bytes, 1, size, file) == size ? 0 : -1;
}

static void assert_dumped(struct report *report, const json_t *expected, size_t flags)
{
    char *text, *judged = json_dumps(expected, flags);
    size_t size;
    FILE *out = open_memstream(&text, &size);

    report_dump_json(report, flags, append, out);
    fclose(out);
    cr_assert_str_eq(text, judged);
    free(judged);
    free(text);
}

Test(rows, random_tables_come_back_as_they_were_added)
{
    for (uint64_t round = 0; round < 300; round++) {
        struct report *report = report_new();
        uint64_t seed = round;
        json_t *first = add_random_table(report, "first", &seed);
        json_t *second = add_random_table(report, "in.second", &seed);
        json_t *expected =
            json_pack("{so s{so} s[]}", "first", first, "in", "second", second, "notes");

        assert_dumped(report, expected, JSON_INDENT(1));
        assert_dumped(report, expected, JSON_COMPACT);
        cr_assert(json_equal(report_json(report), expected), "round %lu", round);
        json_decref(expected);
        report_free(report);
    }
}

Test(rows, text_keeps_its_columns_after_a_long_cell_and_marks_a_note_once)
{
    static const struct column COLUMNS[] = {
        {"name", "Name", UNIT_TEXT}, {"calls", "Calls", UNIT_COUNT}, {0}};
    struct report *report = report_new();
    struct table *table = report_table(report, "t", NULL, COLUMNS);
    char *text, *expected = xasprintf("  Name  Calls\n  f         1\n  %070d\n           22\n\n"
                                      "Warning: slow.\nNote: Paused.\n",
                                      0);
    size_t size;
    FILE *out = open_memstream(&text, &size);

    TABLE_ADD(table, cell_text("f"), cell_count(1));
    TABLE_ADD(table, cell_format("%070d", 0), cell_count(22));
    report_note(report, "Warning: slow.");
    report_note(report, "Paused.");
    report_print_text(report, -1, out);
    fclose(out);
    cr_assert_str_eq(text, expected);
    free(expected);
    free(text);
    report_free(report);
}
