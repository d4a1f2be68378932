/* What the list of results shows of one: its state, command, ranks, start and elapsed time. */
#ifndef TPROF_WEB_RESULT_FACTS_H
#define TPROF_WEB_RESULT_FACTS_H
#include <jansson.h>
#include <stdbool.h>

/* Reads definitions and headers but no events, and changes nothing. `*is_lasting` says whether the
 * answer holds until the files change. page/types/server.d.ts describes the JSON. */
json_t *result_facts(const char *path, bool *is_lasting);

#endif
