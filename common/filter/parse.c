/* Parsing a filter's text into rules. */
#include "common/filter/rules.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define PATTERN_LIMIT 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum keyword {
    FILES_BEGIN,
    FILES_END,
    REGIONS_BEGIN,
    REGIONS_END,
    EXCLUDE,
    INCLUDE,
    MANGLED,
    DEMANGLED,
    NO_KEYWORD
};

static const char *const keywords[NO_KEYWORD] = {
    [FILES_BEGIN] = "SCOREP_FILE_NAMES_BEGIN",
    [FILES_END] = "SCOREP_FILE_NAMES_END",
    [REGIONS_BEGIN] = "SCOREP_REGION_NAMES_BEGIN",
    [REGIONS_END] = "SCOREP_REGION_NAMES_END",
    [EXCLUDE] = "EXCLUDE",
    [INCLUDE] = "INCLUDE",
    [MANGLED] = "MANGLED",
    [DEMANGLED] = "DEMANGLED",
};

struct parser {
    const char *path, *at, *end;
    unsigned line;
    char *error;
    size_t error_size;

    struct rules *rules;

    enum keyword block;  /* the keyword that began the present block, or NO_KEYWORD */
    enum keyword action; /* EXCLUDE, INCLUDE or NO_KEYWORD */
    bool in_capitals;    /* the action's keyword was written in capitals */
    bool mangled;
};

__attribute__((format(printf, 2, 3))) static bool fail(struct parser *parser, const char *format,
                                                       ...)
{
    char why[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    for (char *at = why; *at != '\0'; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    snprintf(parser->error, parser->error_size, "%s:%u: %s", parser->path, parser->line, why);
    return false;
}

/* Words */

static bool ends_line(char letter)
{
    return letter == '\n' || letter == '\r';
}

/* The length of the blank at the parser's place, or 0. Text pasted from a web page has no-break
 * spaces. */
static size_t blank_length(const struct parser *parser)
{
    if (parser->end - parser->at >= 2 && memcmp(parser->at, "\xc2\xa0", 2) == 0)
        return 2;
    return *parser->at != '\0' && strchr(" \t\n\r\f\v", *parser->at) != NULL;
}

/* Skips blanks and comments. Returns false at the end of the text. */
static bool find_word(struct parser *parser)
{
    bool in_comment = false;

    while (parser->at < parser->end) {
        const char *at = parser->at;
        size_t blank = blank_length(parser);

        in_comment = !ends_line(*at) && (in_comment || *at == '#');
        if (!in_comment && blank == 0)
            return true;
        parser->line += *at == '\n' || (*at == '\r' && (at + 1 == parser->end || at[1] != '\n'));
        parser->at += blank > 0 ? blank : 1;
    }
    return false;
}

/* Backslashes stay in the word, since fnmatch reads them in the same way. A no-break space after
 * one stands for a plain space. */
static bool copy_word(struct parser *parser, char *word)
{
    size_t length = 0;

    while (parser->at < parser->end && *parser->at != '#' && blank_length(parser) == 0) {
        if (*parser->at == '\\') {
            word[length++] = *parser->at++;
            if (parser->at == parser->end || ends_line(*parser->at))
                return fail(parser, "a line cannot end in a backslash; rules run on without one");
        }
        if (blank_length(parser) > 1) {
            parser->at += blank_length(parser);
            word[length++] = ' ';
        } else {
            word[length++] = *parser->at++;
        }
    }
    if (memchr(word, '\0', length) != NULL)
        return fail(parser, "a zero byte: save the filter as plain UTF-8 text");
    if (length > PATTERN_LIMIT)
        return fail(parser, "a pattern is longer than %d bytes", PATTERN_LIMIT);
    word[length] = '\0';
    return true;
}

/* Unlike strcasecmp, this does not depend on the traced program's locale. */
static bool spells(const char *word, const char *keyword)
{
    for (; *keyword != '\0'; word++, keyword++)
        if (*word != *keyword && !(*word >= 'a' && *word <= 'z' && *word - 'a' + 'A' == *keyword))
            return false;
    return *word == '\0';
}

static enum keyword keyword_of(const char *word)
{
    enum keyword keyword = 0;

    while (keyword < NO_KEYWORD && !spells(word, keywords[keyword]))
        keyword++;
    return keyword;
}

/* Grammar */

static bool add_rule(struct parser *parser, const char *pattern)
{
    struct rules *rules = parser->rules;

    if (parser->action == NO_KEYWORD)
        return fail(parser, "expected EXCLUDE or INCLUDE, not \"%.60s\"", pattern);
    if (strncmp(pattern, "SCOREP_", strlen("SCOREP_")) == 0 && strstr(pattern, "_NAME") != NULL)
        return fail(parser, "expected %s, not \"%.60s\"", keywords[parser->block + 1], pattern);

    enum subject region = parser->mangled ? SUBJECT_MANGLED : SUBJECT_NAME;

    rules_add(rules, pattern, parser->block == FILES_BEGIN ? SUBJECT_FILE : region,
              parser->action == EXCLUDE);
    rules->patterns_size += strlen(pattern) + 1;
    return true;
}

static bool take_rule_keyword(struct parser *parser, enum keyword keyword, const char *word)
{
    bool in_capitals = strcmp(word, keywords[keyword]) == 0;

    if (parser->action != NO_KEYWORD && parser->in_capitals && !in_capitals)
        return fail(parser, "write %s if \"%s\" is the keyword, or \\%s if it is a name",
                    keywords[keyword], word, word);
    if (keyword == EXCLUDE || keyword == INCLUDE) {
        parser->action = keyword;
        parser->in_capitals = in_capitals;
    } else if (parser->block == FILES_BEGIN || parser->action == NO_KEYWORD) {
        return fail(parser, "%s must follow EXCLUDE or INCLUDE in a block of region names", word);
    }
    parser->mangled = keyword == MANGLED;
    return true;
}

static bool take_word(struct parser *parser, const char *word)
{
    enum keyword keyword = keyword_of(word);

    if (parser->block == NO_KEYWORD) {
        if (keyword != FILES_BEGIN && keyword != REGIONS_BEGIN)
            return fail(parser, "expected %s or %s, not \"%.60s\"", keywords[REGIONS_BEGIN],
                        keywords[FILES_BEGIN], word);
        parser->block = keyword;
        parser->action = NO_KEYWORD;
        return true;
    }
    if (keyword == NO_KEYWORD)
        return add_rule(parser, word);
    if (keyword >= EXCLUDE)
        return take_rule_keyword(parser, keyword, word);
    if (keyword != parser->block + 1)
        return fail(parser, "expected %s before %s", keywords[parser->block + 1], word);
    parser->block = NO_KEYWORD;
    return true;
}

/* Memory */

/* Returns a power of two that is above the number of words, and so of rules. */
static uint32_t capacity_for(const char *text, size_t size)
{
    struct parser parser = {.at = text, .end = text + size};
    uint32_t words = 1, capacity = 16;

    /* Each word but the first follows a blank. Comments and escapes only lower their number. */
    for (bool follows_blank = false; parser.at < parser.end;) {
        size_t blank = blank_length(&parser);

        words += follows_blank && blank == 0;
        follows_blank = blank > 0;
        parser.at += blank > 0 ? blank : 1;
    }
    while (capacity <= words)
        capacity *= 2;
    return capacity;
}

size_t rules_room(const char *text, size_t size)
{
    return sizeof(struct rules) +
           capacity_for(text, size) * (sizeof(struct rule) + 2 * sizeof(uint32_t)) + size + 1;
}

static struct rules *lay_out(void *room, uint32_t capacity)
{
    struct rules *rules = room;

    rules->items = (struct rule *)(rules + 1);
    rules->buckets = (uint32_t *)(rules->items + capacity);
    rules->bucket_mask = capacity - 1;
    rules->matched = rules->buckets + capacity;
    rules->patterns = (char *)(rules->matched + capacity);
    return rules;
}

struct rules *rules_parse_in(void *room, const char *path, const char *text, size_t size,
                             char *error, size_t error_size)
{
    struct rules *rules = lay_out(room, capacity_for(text, size));
    struct parser parser = {.path = path,
                            .at = text,
                            .end = text + size,
                            .line = 1,
                            .error = error,
                            .error_size = error_size,
                            .rules = rules,
                            .block = NO_KEYWORD};

    if (size >= strlen(BYTE_ORDER_MARK) && !memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        parser.at += strlen(BYTE_ORDER_MARK);
    /* As in Score-P, the last block needs no end. */
    while (find_word(&parser)) {
        char *word = rules->patterns + rules->patterns_size;

        if (!copy_word(&parser, word) || !take_word(&parser, word))
            return NULL;
    }
    return rules;
}

void rules_explain_unreadable(const char *path, int cause, char *error, size_t error_size)
{
    if (cause == EFBIG)
        snprintf(error, error_size, "%s: a filter may hold at most %zu MiB", path,
                 RULES_FILE_LIMIT >> 20);
    else
        snprintf(error, error_size, "%s: cannot read the filter: %s", path, strerror(cause));
}
