#include "tools/tprof/output/terminal.h"

#include "common/base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define LINE_WIDTH 100

void print_wrapped(FILE *out, const char *text, int column, int indent)
{
    for (bool first = true; *text != '\0'; first = false) {
        int length = (int)strcspn(text, " ");

        if (!first && column + 1 + length > LINE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        else if (!first)
            column += fprintf(out, " ");
        column += fprintf(out, "%.*s", length, text);
        text += length + strspn(text + length, " ");
    }
    fputc('\n', out);
}

char *shell_word(const char *text)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@";

    if (*text != '\0' && text[strspn(text, PLAIN)] == '\0')
        return xstrdup(text);

    char *word = xcalloc(4 * strlen(text) + 3, 1), *end = stpcpy(word, "'");

    for (; *text != '\0'; text++) {
        if (*text == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *text;
    }
    *end = '\'';
    return word;
}

bool terminal_has_colour(void)
{
    const char *terminal = getenv("TERM"), *refused = getenv("NO_COLOR");

    /* mpirun gives its processes a terminal that is not theirs, and may copy it into a file. */
    return tcgetsid(STDOUT_FILENO) == getsid(0) && terminal != NULL &&
           strcmp(terminal, "dumb") != 0 && (refused == NULL || *refused == '\0');
}
