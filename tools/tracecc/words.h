/* Command lines as lists of words. The words are never freed. */
#ifndef TPROF_TRACECC_WORDS_H
#define TPROF_TRACECC_WORDS_H
#include "common/base/alloc.h"

#include <stdio.h>

/* A list that is all zeros is empty. Once there is a word, `list.items` ends with NULL, as exec
 * wants it. */
struct words {
    ARRAY(const char *) list;
};

void words_add(struct words *words, const char *word);
void words_append(struct words *words, const struct words *more);

/* Adds the words of `text`, which is overwritten. Quotes and backslashes work as in a compiler's
 * response file. */
void words_split(struct words *words, char *text);

/* Prints one line that a shell reads as the same words. */
void words_print(const struct words *words, FILE *out);

#endif
