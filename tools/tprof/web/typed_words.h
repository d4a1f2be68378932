/* Splits what a user types into words, with a shell's quotes and nothing else of a shell. */
#ifndef TPROF_WEB_TYPED_WORDS_H
#define TPROF_WEB_TYPED_WORDS_H
#include "tools/tracecc/words.h"

/* Adds the words of `text`, which is overwritten and holds them. Blanks part words. Single quotes
 * keep all that is between them, and so do double quotes, but for a backslash before one of "\$`.
 * Outside quotes a backslash keeps the next character. Returns NULL, or what is wrong, in words
 * that follow the name of the text. */
const char *split_typed_words(struct words *words, char *text);

#endif
