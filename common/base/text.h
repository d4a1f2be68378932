/* Comparing texts without the C library, whose functions a sanitizer would watch. */
#ifndef TPROF_BASE_TEXT_H
#define TPROF_BASE_TEXT_H
#include <stdbool.h>

static inline bool starts_with(const char *text, const char *start)
{
    while (*start != '\0' && *text == *start)
        text++, start++;
    return *start == '\0';
}

#endif
