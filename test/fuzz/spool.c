/* Finishes a spool made of arbitrary bytes. The input is a sequence of files, each starting with
 * SEPARATOR and a letter that chooses its name; test/fuzz/run makes seeds from real runs. */
#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/format/layout.h"
#include "common/format/process.h"
#include "test/fuzz/target.h"
#include "tools/convert/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SEPARATOR "@@FILE"

static const char *const names[] = {
    "process", "4294967295.buffer", "4294967295.spool", "0.buffer", "0.spool", "1.buffer",
    "1.spool", "2.buffer",          "2.spool",          "3.buffer", "3.spool", "digest",
};

static void make_folder(const char *result, const char *name)
{
    char *path = xasprintf("%s/%s", result, name);

    mkdir(path, 0700);
    free(path);
}

/* A run of a million ranks with two of them recorded is valid, but too slow for fuzzing. */
static bool is_huge_run(const uint8_t *bytes, size_t size)
{
    struct spool_process header = {0};

    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
    return header.world_size > 64 && header.world_check == ~(uint64_t)header.world_size;
}

/* Lower-case letters name the first process's files, capitals the second's. */
static void write_part(const char *result, const uint8_t *part, size_t size)
{
    char *path = xasprintf("%s/" SPOOL_PROCESSES "/%s/%s", result, *part & 0x20 ? "a.0" : "b.0",
                           names[((*part & 0x1f) + COUNT_OF(names) - 1) % COUNT_OF(names)]);
    FILE *file = fopen(path, "w");

    if (file == NULL || fwrite(part + 1, 1, size - 1, file) != size - 1 || fclose(file) != 0)
        abort();
    free(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t gap = strlen(SEPARATOR);
    const uint8_t *end = data + size, *part = memmem(data, size, SEPARATOR, gap);
    char *result = make_scratch_folder(), *error;

    make_folder(result, SPOOL_FOLDER);
    make_folder(result, SPOOL_PROCESSES);
    make_folder(result, SPOOL_PROCESSES "/a.0");
    make_folder(result, SPOOL_PROCESSES "/b.0");
    while (part != NULL) {
        const uint8_t *start = part + gap;

        part = memmem(start, (size_t)(end - start), SEPARATOR, gap);

        size_t length = (size_t)((part != NULL ? part : end) - start);

        if (length > 0 && !is_huge_run(start + 1, length - 1))
            write_part(result, start, length);
    }

    /* The outcome must be an archive, or one line that says why there is none. */
    bool is_done = archive_finish((const char *[]){result}, 1, &error);

    if (is_done ? !file_exists(result, RESULT_ANCHOR) : error == NULL || strchr(error, '\n'))
        abort();
    free(error);
    remove_tree(result);
    free(result);
    return 0;
}
