/* A topic is one subject of the reports, such as file I/O, and is one folder here. The folder has
 * the topic's analysis and its command, which registers itself (cli/command.h). Its `struct topic`
 * gives all else that it adds to tprof: lines in the snapshot, advice, and data for the web page.
 */
#ifndef TPROF_TOPICS_TOPIC_H
#define TPROF_TOPICS_TOPIC_H
#include "tools/tprof/cli/command.h"
#include "tools/tprof/topics/adviser.h"
#include "tools/tprof/topics/snapshot.h"

/* A command whose report is embedded in the page. */
struct page_report {
    const char *command;
    const char *main_table; /* if this table is empty, the page dims the command's tab; or NULL */
    struct given_option options[2];
    const char *name; /* of the part; NULL for the command's */
};

/* Further data for the page, which no command prints. */
struct page_data {
    const char *name;
    /* Returns about as much JSON as `rows` rows of a table. If that is too large for the page, it
     * is called again with fewer. */
    json_t *(*make)(struct trace *trace, size_t rows);
    bool quotes_source; /* it is left out unless the page may show the program's source code */
};

/* Any member may be left out. */
struct topic {
    /* What `snapshot` and `advise` read. One pass over the events serves all topics. */
    const struct analysis *analysis;
    void (*snapshot[SNAPSHOT_SECTIONS])(const struct snapshot *snapshot);
    void (*advise)(struct adviser *adviser);

    struct page_report page_reports[3];
    struct page_data page_data;
};

/* All topics, in the order of their lines within a section of the snapshot. It ends with NULL. */
extern const struct topic *const TOPICS[];

#endif
