#include "common/symbols/shorten.h"

#include "common/base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Each outermost pair of these brackets is replaced, with all that it holds. */
static const struct {
    const char *opening, *closing, *replacement;
} RULES[] = {[SHORTEN_TEMPLATES] = {"<", ">", "<...>"}, [SHORTEN_TO_NAME] = {"<(", ">)", ""}};

char *shorten_name(const char *name, enum shortening how)
{
    char *text = xcalloc(strlen(name) + 1, 1 + strlen(RULES[how].replacement)), *end = text;
    int depth = 0;

    for (const char *at = name; *at != '\0' && depth >= 0; at++) {
        if (strchr(RULES[how].opening, *at) != NULL)
            end = stpcpy(end, depth++ == 0 ? RULES[how].replacement : "");
        else if (strchr(RULES[how].closing, *at) != NULL)
            depth--;
        else if (depth == 0)
            *end++ = *at;
    }
    if (depth == 0 && end > text)
        return text;
    free(text);
    return xstrdup(name);
}
