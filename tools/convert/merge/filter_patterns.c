#include "tools/convert/merge/filter_patterns.h"

#include "common/format/core.h"

#include <stdlib.h>
#include <string.h>

#define NAMED_PATTERNS 10

typedef ARRAY(uint32_t) text_numbers;

static void add_patterns(struct filter_patterns *patterns, const struct record *record,
                         text_numbers *of_rule)
{
    const char *text;

    of_rule->count = 0;
    for (size_t at = 0; *(text = record_text(record, at)) != '\0'; at += strlen(text) + 1) {
        uint32_t id = *ARRAY_ADD(*of_rule) = intern_text(&patterns->texts, text);

        if (id == patterns->has_matched.count)
            *ARRAY_ADD(patterns->has_matched) = false;
    }
}

static void add_matches(struct filter_patterns *patterns, const struct record *record,
                        const text_numbers *of_rule)
{
    const uint32_t *rules = record->data;

    for (size_t i = 0; i < record->size / sizeof *rules; i++)
        if (rules[i] > 0 && rules[i] <= of_rule->count)
            patterns->has_matched.items[of_rule->items[rules[i] - 1]] = true;
}

void filter_patterns_read(struct filter_patterns *patterns, const struct records *digest)
{
    text_numbers of_rule = {0};
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        if (record.kind == SPOOL_FILTER)
            add_patterns(patterns, &record, &of_rule);
        else if (record.kind == SPOOL_FILTER_MATCHES)
            add_matches(patterns, &record, &of_rule);
    }
    free(of_rule.items);
}

char *filter_patterns_note(const struct filter_patterns *patterns)
{
    char *names = xstrdup(""), *note = NULL;
    size_t count = 0;

    for (uint32_t id = 0; id < patterns->has_matched.count; id++)
        if (!patterns->has_matched.items[id] && count++ < NAMED_PATTERNS) {
            char *longer =
                xasprintf("%s %.200s", names, (const char *)intern_key(&patterns->texts, id));

            free(names);
            names = longer;
        }
    if (count > NAMED_PATTERNS)
        note = xasprintf("%zu patterns of the filter matched nothing in this run, among them:%s",
                         count, names);
    else if (count > 0)
        note = xasprintf("%s of the filter matched nothing in this run:%s",
                         count > 1 ? "These patterns" : "This pattern", names);
    free(names);
    return note;
}

void filter_patterns_free(struct filter_patterns *patterns)
{
    intern_free(&patterns->texts);
    free(patterns->has_matched.items);
}
