/* Comparing texts without the C library, whose functions a sanitizer would watch. */
#ifndef TPROF_BASE_TEXT_H
#define TPROF_BASE_TEXT_H
#include <stdbool.h>
#include <stdint.h>

static inline bool starts_with(const char *text, const char *start)
{
    while (*start != '\0' && *text == *start)
        text++, start++;
    return *start == '\0';
}

/* The 64-bit FNV-1a hash. Names of stored files depend on it. */
static inline uint64_t text_fnv(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    while (*text != '\0')
        hash = (hash ^ (unsigned char)*text++) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
