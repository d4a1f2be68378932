/* An input that stands for several files. Each starts with PART_SEPARATOR and a letter that chooses
 * its name. */
#ifndef TEST_FUZZ_PARTS_H
#define TEST_FUZZ_PARTS_H
#include "common/base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PART_SEPARATOR "@@FILE"

/* Gives `take` a copy of each part, which is aligned and which it may change. */
static inline void for_each_part(const uint8_t *data, size_t size, const char *folder,
                                 void (*take)(const char *folder, uint8_t letter, void *bytes,
                                              size_t size))
{
    const size_t gap = strlen(PART_SEPARATOR);
    const uint8_t *end = data + size, *part = memmem(data, size, PART_SEPARATOR, gap);

    while (part != NULL) {
        const uint8_t *start = part + gap;

        part = memmem(start, (size_t)(end - start), PART_SEPARATOR, gap);

        size_t length = (size_t)((part != NULL ? part : end) - start);

        if (length > 0) {
            void *bytes = xmemdup(start + 1, length - 1);

            take(folder, *start, bytes, length - 1);
            free(bytes);
        }
    }
}

/* Frees `path`. */
static inline void write_part(char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "w");

    if (file == NULL || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    free(path);
}

#endif
