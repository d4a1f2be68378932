/* A parsed filter, as parse.c builds it and match.c reads it. */
#ifndef TPROF_FILTER_RULE_LIST_H
#define TPROF_FILTER_RULE_LIST_H
#include "common/filter/rules.h"

/* What a rule's pattern is matched against. */
enum subject {
    SUBJECT_FILE,
    SUBJECT_NAME,
    SUBJECT_MANGLED,
    SUBJECTS
};

struct rule {
    const char *pattern; /* for fnmatch; points into `patterns` */
    enum subject subject;
    bool excludes;
};

struct rules {
    struct rule *items; /* in the order of the file */
    size_t count;
    char *patterns;
};

#endif
