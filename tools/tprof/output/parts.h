/* A report's parts in the order in which they were added, for the files that print it. */
#ifndef TPROF_OUTPUT_PARTS_H
#define TPROF_OUTPUT_PARTS_H
#include "common/base/intern.h"
#include "common/base/sort.h"
#include "tools/tprof/output/report.h"

enum part_kind {
    PART_FACT,
    PART_TABLE,
    PART_HEADING,
    PART_PARAGRAPH,
    PART_DRAWING,
};

struct part {
    enum part_kind kind;
    char *key, *text, *remark;
    enum unit unit;
    json_t *value;
    struct table *table;
};

struct report {
    ARRAY(struct part) parts;
    json_t *json, *notes;
    struct intern texts; /* of the tables' packed rows */
    bool prefers_facts;
};

/* The report's JSON object but for its tables, for the caller to release. */
json_t *report_json_without_tables(struct report *report);

/* A cell as text shows it, to free. */
char *cell_in_words(const json_t *cell, enum unit unit);
/* Joins an array's texts and whole numbers, into a text to free. */
char *join_cells(const json_t *cells, const char *between);

#endif
