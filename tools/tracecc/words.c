#include "tools/tracecc/words.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

void words_add(struct words *words, const char *word)
{
    ARRAY_RESERVE(words->list, words->list.count + 2);
    words->list.items[words->list.count++] = word;
}

void words_append(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->list.count; i++)
        words_add(words, more->list.items[i]);
}

/* Unquotes the word at `from` in place, and returns where the rest of the text starts. */
static char *cut_word(char *from)
{
    char *to = from, quote = 0;

    for (; *from != '\0' && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1] != '\0')
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    char *rest = *from != '\0' ? from + 1 : from;

    *to = '\0';
    return rest;
}

void words_split(struct words *words, char *text)
{
    while (*text != '\0') {
        if (isspace((unsigned char)*text)) {
            text++;
        } else {
            words_add(words, text);
            text = cut_word(text);
        }
    }
}

static bool needs_quotes(const char *word)
{
    for (const char *at = word; *at != '\0'; at++)
        if (!isalnum((unsigned char)*at) && strchr("+,-./:=@_", *at) == NULL)
            return true;
    return *word == '\0';
}

static void print_quoted(const char *word, FILE *out)
{
    fputc('\'', out);
    for (; *word != '\0'; word++) {
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    }
    fputc('\'', out);
}

void words_print(const struct words *words, FILE *out)
{
    for (size_t i = 0; i < words->list.count; i++) {
        if (needs_quotes(words->list.items[i]))
            print_quoted(words->list.items[i], out);
        else
            fputs(words->list.items[i], out);
        fputc(i + 1 < words->list.count ? ' ' : '\n', out);
    }
}
