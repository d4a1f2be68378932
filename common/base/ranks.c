#include "common/base/ranks.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

static const char *const EXPECTED = "expected numbers and ranges, such as 1,4-6,10";

static const char *read_number(const char **cursor, uint32_t *number)
{
    const char *at = *cursor + strspn(*cursor, BLANKS);
    uint64_t value = 0;

    if (*at < '0' || *at > '9')
        return EXPECTED;
    for (; *at >= '0' && *at <= '9'; at++) {
        value = value * 10 + (uint64_t)(*at - '0');
        if (value > INT32_MAX)
            return "a rank is at most 2147483647";
    }
    *number = (uint32_t)value;
    *cursor = at + strspn(at, BLANKS);
    return NULL;
}

/* Reads "N" or "N-M" and the comma after it. */
static const char *read_range(const char **cursor, uint32_t *first, uint32_t *last)
{
    const char *problem = read_number(cursor, first);

    if (problem != NULL)
        return problem;
    *last = *first;
    if (**cursor == '-') {
        ++*cursor;
        problem = read_number(cursor, last);
        if (problem != NULL)
            return problem;
        if (*last < *first)
            return "a range runs from the lower rank to the higher, such as 4-6";
    }
    if (**cursor == ',')
        *cursor += 1 + strspn(*cursor + 1, BLANKS);
    else if (**cursor != '\0')
        return EXPECTED;
    return NULL;
}

const char *ranks_check(const char *list)
{
    const char *problem;
    uint32_t first, last;

    do
        problem = read_range(&list, &first, &last);
    while (problem == NULL && *list != '\0');
    return problem;
}

bool ranks_contain(const char *list, uint32_t rank)
{
    uint32_t first, last;

    while (read_range(&list, &first, &last) == NULL)
        if (first <= rank && rank <= last)
            return true;
    return false;
}

uint32_t ranks_print(char *list, size_t size, const bool *chosen, uint32_t count)
{
    uint32_t named = 0;
    size_t length = 0;

    *list = '\0';
    for (uint32_t last = 0; last < count && length + RANKS_RANGE_SIZE <= size; last++) {
        uint32_t first = last;

        if (!chosen[first])
            continue;
        while (last + 1 < count && chosen[last + 1])
            last++;
        length += snprintf(list + length, size - length, first < last ? "%s%u-%u" : "%s%u",
                           length > 0 ? "," : "", first, last);
        named += last - first + 1;
    }
    return named;
}
