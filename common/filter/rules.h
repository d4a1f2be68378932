/* A filter: the user's rules on which functions to leave out, in Score-P's syntax. doc/overhead.md
 * describes that syntax. Nothing here allocates, so a hook may use it. load.h is for the tools. */
#ifndef TPROF_FILTER_RULES_H
#define TPROF_FILTER_RULES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RULES_FILE_LIMIT ((size_t)16 << 20)

/* What a rule's pattern is matched against. */
enum subject {
    SUBJECT_FILE,
    SUBJECT_NAME,
    SUBJECT_MANGLED
};

/* Rules are numbered from 1, in the order of the file. The number 0 stands for none. */
struct rule {
    const char *pattern; /* for fnmatch; points into the rules' `patterns` */
    enum subject subject;
    bool excludes, has_matched;
    uint32_t hash; /* of the pattern's plain start, which ends at its first wildcard */
    uint32_t next; /* the rule before it in its bucket */
};

struct rules {
    struct rule *items; /* by number */
    uint32_t count;
    uint32_t *buckets, bucket_mask; /* the last rule of each hash */
    uint32_t *matched; /* the rules that have matched, in the order in which they did */
    uint32_t matched_count;
    char *patterns; /* the pattern of each rule, with its zero byte */
    size_t patterns_size;
};

/* Returns how many bytes the rules of this text need. */
size_t rules_room(const char *text, size_t size);

/* Builds the rules in `room`, which must be zeroed. Returns NULL if they are wrong, with a message
 * in `error` that names `path` and the line. */
struct rules *rules_parse_in(void *room, const char *path, const char *text, size_t size,
                             char *error, size_t error_size);

/* For the parser: appends a rule. */
void rules_add(struct rules *rules, const char *pattern, enum subject subject, bool excludes);

/* Writes why the file `path` could not be read. `cause` is an errno. */
void rules_explain_unreadable(const char *path, int cause, char *error, size_t error_size);

/* Whether any rule is about source files. */
bool rules_name_files(const struct rules *rules);

/* The last rules that have matched any spelling of one function or phase. It starts as zeros. */
struct rule_matches {
    uint32_t of_file, of_region;
};

/* These add the rules that match one more spelling. The locale must be "C". */
void rules_match(struct rules *rules, enum subject subject, const char *text,
                 struct rule_matches *matches);
/* Tries the whole path and its last component. */
void rules_match_file(struct rules *rules, const char *path, struct rule_matches *matches);
/* Tries the name with and without its parameters and its ABI tags, and overwrites it. */
void rules_match_name(struct rules *rules, char *name, struct rule_matches *matches);

bool rules_exclude(const struct rules *rules, struct rule_matches matches);

/* Adds a rule to `matched`, unless it is there or there is no such rule. */
void rules_mark_matched(struct rules *rules, uint32_t number);

#endif
