/* Matching a function against the rules of a filter. */
#include "common/filter/rule_list.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A name, and a shorter form by which people also know it. */
struct spelling {
    const char *whole;
    const char *shorter; /* or NULL */
};

/* Returns "ns::f" for "ns::f(int) const", to be freed, or NULL if the name lists no parameters. */
static char *without_parameters(const char *name)
{
    const char *at = strrchr(name, ')');

    for (int depth = 0; at != NULL && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return strndup(name, (size_t)(at - name));
    }
    return NULL;
}

static bool matches(const char *pattern, const struct spelling *spelling)
{
    return fnmatch(pattern, spelling->whole, 0) == 0 ||
           (spelling->shorter != NULL && fnmatch(pattern, spelling->shorter, 0) == 0);
}

/* The last rule that matches decides. A subject whose spelling is NULL is not looked at. */
static bool excludes(const struct rules *rules, const struct spelling *spellings)
{
    for (size_t i = rules->count; i-- > 0;) {
        const struct rule *rule = &rules->items[i];

        if (spellings[rule->subject].whole != NULL &&
            matches(rule->pattern, &spellings[rule->subject]))
            return rule->excludes;
    }
    return false;
}

bool rules_name_files(const struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        if (rules->items[i].subject == SUBJECT_FILE)
            return true;
    return false;
}

bool rules_exclude(const struct rules *rules, const char *name, const char *mangled,
                   const char *file)
{
    char *bare_name = without_parameters(name);
    const struct spelling by_file[SUBJECTS] = {
        [SUBJECT_FILE] = {file, file != NULL ? basename(file) : NULL}};
    const struct spelling by_name[SUBJECTS] = {
        [SUBJECT_NAME] = {name, bare_name}, [SUBJECT_MANGLED] = {mangled, NULL}};
    bool excluded = excludes(rules, by_file) || excludes(rules, by_name);

    free(bare_name);
    return excluded;
}
