#include "tools/tprof/web/typed_words.h"

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n"

static bool is_one_of(char character, const char *list)
{
    return character != '\0' && strchr(list, character) != NULL;
}

/* Unquotes the word at `*text` in place, and moves `*text` past it. */
static const char *cut_word(char **text)
{
    char *from = *text, *to = from, quote = '\0';

    for (; *from != '\0' && (quote != '\0' || !is_one_of(*from, BLANKS)); from++) {
        if (*from == '\\' && quote == '\0' && from[1] == '\0')
            return "ends in a backslash";
        if (*from == '\\' && (quote == '\0' || (quote == '"' && is_one_of(from[1], "\"\\$`"))))
            *to++ = *++from;
        else if (*from == quote)
            quote = '\0';
        else if (quote == '\0' && is_one_of(*from, "\"'"))
            quote = *from;
        else
            *to++ = *from;
    }
    if (quote != '\0')
        return quote == '"' ? "has a \" that is not closed" : "has a ' that is not closed";
    *text = from + (*from != '\0');
    *to = '\0';
    return NULL;
}

const char *split_typed_words(struct words *words, char *text)
{
    const char *problem = NULL;

    while (problem == NULL && *(text += strspn(text, BLANKS)) != '\0') {
        words_add(words, text);
        problem = cut_word(&text);
    }
    return problem;
}
