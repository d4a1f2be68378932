/* A command's report as the page gets it: the JSON that the command prints, and beside it the
 * titles and units with which it prints text, so that the page names and orders nothing a second
 * time. page/report.js describes the JSON. */
#ifndef TPROF_WEB_REPORT_JSON_H
#define TPROF_WEB_REPORT_JSON_H
#include "tools/tprof/output/report.h"

/* A table keeps its first `rows` rows, and a tree its largest nodes. */
json_t *page_report_json(struct report *report, size_t rows, uint32_t rank_count);

/* Whether the report's JSON has an array `key` that is not empty. */
bool report_has_rows(const struct report *report, const char *key);

#endif
