#include "tools/tprof/reader/safe_text.h"

#include "common/base/alloc.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);

    json_decref(string);
    return string != NULL;
}

/* U+0080 to U+009F are control characters too. */
static bool starts_high_control(const unsigned char *at)
{
    return at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f;
}

char *safe_text(const char *text)
{
    const unsigned char *start = (const unsigned char *)text;
    char *copy = xcalloc(4 * strlen(text) + 1, 1), *end = copy;
    bool utf8 = is_utf8(text);

    for (const unsigned char *at = start; *at != '\0'; at++) {
        bool high = starts_high_control(at) || (at > start && starts_high_control(at - 1));

        if (*at < ' ' || *at == 0x7f || high || (*at >= 0x80 && !utf8))
            end += sprintf(end, "\\x%02x", *at);
        else
            *end++ = (char)*at;
    }
    return xreallocarray(copy, end - copy + 1, 1);
}

char *safe_format(const char *format, va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0)
        return xstrdup(format);

    char *safe = safe_text(text);

    free(text);
    return safe;
}
