/* Matching a name against the rules of a filter.
 *
 * A generated filter has thousands of rules, and a program has thousands of functions. So a rule is
 * found by the hash of its plain start, and a name is tried only against the rules that begin as it
 * does. */
#include "common/filter/rules.h"

#include <fnmatch.h>
#include <string.h>

#define ABI_TAG "[abi:"

/* This is FNV-1a, which gives the hash of each start of a text on the way. */
#define EMPTY_HASH UINT32_C(0x811c9dc5)

static uint32_t hash_with(uint32_t hash, char letter)
{
    return (hash ^ (unsigned char)letter) * UINT32_C(0x01000193);
}

void rules_add(struct rules *rules, const char *pattern, enum subject subject, bool excludes)
{
    uint32_t hash = EMPTY_HASH;

    for (const char *at = pattern; strchr("*?[", *at) == NULL; at++) {
        at += *at == '\\';
        hash = hash_with(hash, *at);
    }

    uint32_t *bucket = &rules->buckets[hash & rules->bucket_mask];

    rules->items[++rules->count] = (struct rule){pattern, subject, excludes, false, hash, *bucket};
    *bucket = rules->count;
}

/* A name such as "operator[](int)" does not match itself as a pattern, but users copy it from a
 * report. */
static bool is_same_text(const char *pattern, const char *text)
{
    for (; *pattern != '\0'; pattern++, text++) {
        pattern += *pattern == '\\';
        if (*pattern != *text)
            return false;
    }
    return *text == '\0';
}

void rules_mark_matched(struct rules *rules, uint32_t number)
{
    if (number == 0 || number > rules->count || rules->items[number].has_matched)
        return;
    rules->items[number].has_matched = true;
    rules->matched[rules->matched_count++] = number;
}

static void match_bucket(struct rules *rules, uint32_t hash, enum subject subject, const char *text,
                         uint32_t *last)
{
    for (uint32_t number = rules->buckets[hash & rules->bucket_mask]; number != 0;
         number = rules->items[number].next) {
        const struct rule *rule = &rules->items[number];

        if (rule->hash != hash || rule->subject != subject ||
            (number <= *last && rule->has_matched))
            continue;
        if (is_same_text(rule->pattern, text) || fnmatch(rule->pattern, text, 0) == 0) {
            rules_mark_matched(rules, number);
            *last = number > *last ? number : *last;
        }
    }
}

void rules_match(struct rules *rules, enum subject subject, const char *text,
                 struct rule_matches *matches)
{
    uint32_t *last = subject == SUBJECT_FILE ? &matches->of_file : &matches->of_region;
    uint32_t hash = EMPTY_HASH;

    match_bucket(rules, hash, subject, text, last);
    for (const char *at = text; *at != '\0'; at++) {
        hash = hash_with(hash, *at);
        match_bucket(rules, hash, subject, text, last);
    }
}

void rules_match_file(struct rules *rules, const char *path, struct rule_matches *matches)
{
    rules_match(rules, SUBJECT_FILE, path, matches);
    rules_match(rules, SUBJECT_FILE, basename(path), matches);
}

/* Makes "ns::f" of "ns::f(int) const". Returns false if the name lists no parameters. */
static bool cut_parameters(char *name)
{
    char *at = strrchr(name, ')');

    for (int depth = 0; at != NULL && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return true;
        }
    }
    return false;
}

/* Makes "f" of "f[abi:cxx11]". Returns false if the name has no such tag. */
static bool cut_abi_tags(char *name)
{
    bool is_cut = false;

    for (char *tag, *end; (tag = strstr(name, ABI_TAG)) && (end = strchr(tag, ']')); is_cut = true)
        memmove(tag, end + 1, strlen(end + 1) + 1);
    return is_cut;
}

void rules_match_name(struct rules *rules, char *name, struct rule_matches *matches)
{
    rules_match(rules, SUBJECT_NAME, name, matches);
    if (cut_parameters(name))
        rules_match(rules, SUBJECT_NAME, name, matches);
    if (cut_abi_tags(name))
        rules_match(rules, SUBJECT_NAME, name, matches);
}

/* The unused rule 0 excludes nothing. */
bool rules_exclude(const struct rules *rules, struct rule_matches matches)
{
    return rules->items[matches.of_file].excludes || rules->items[matches.of_region].excludes;
}

bool rules_name_files(const struct rules *rules)
{
    for (uint32_t number = 1; number <= rules->count; number++)
        if (rules->items[number].subject == SUBJECT_FILE)
            return true;
    return false;
}
