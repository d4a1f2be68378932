/* Finishes a spool made of arbitrary bytes. The input has its files (parts.h), and the checksums of
 * their pieces are repaired. test/fuzz/run makes seeds from real runs. */
#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/format/layout.h"
#include "common/format/process.h"
#include "test/fuzz/parts.h"
#include "test/fuzz/pieces.h"
#include "test/fuzz/target.h"
#include "tools/convert/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIRST_OF_PIECES 14

static const char *const names[] = {
    "process",   "4294967295.buffer", "4294967295.spool", "0.buffer", "0.spool",
    "1.buffer",  "1.spool",           "2.buffer",         "2.spool",  "3.buffer",
    "3.spool",   "2147483648.buffer", "2147483648.spool", "digest",   "totals",
    "0.totals",  "0.windows",         "0.tail0",          "0.tail1",  "1.totals",
    "1.windows", "1.tail0",           "1.tail1",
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
static void take_part(const char *result, uint8_t letter, void *bytes, size_t size)
{
    size_t name = ((letter & 0x1f) + COUNT_OF(names) - 1) % COUNT_OF(names);

    if (is_huge_run(bytes, size))
        return;
    if (name >= FIRST_OF_PIECES)
        repair_pieces(bytes, size);
    write_part(xasprintf("%s/" SPOOL_PROCESSES "/%s/%s", result, letter & 0x20 ? "a.0" : "b.0",
                         names[name]),
               bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *result = make_scratch_folder(), *error;

    make_folder(result, SPOOL_FOLDER);
    make_folder(result, SPOOL_PROCESSES);
    make_folder(result, SPOOL_PROCESSES "/a.0");
    make_folder(result, SPOOL_PROCESSES "/b.0");
    for_each_part(data, size, result, take_part);

    /* The outcome must be an archive, or one line that says why there is none. */
    bool is_done = archive_finish((const char *[]){result}, 1, &error);

    if (is_done ? !file_exists(result, RESULT_ANCHOR) : error == NULL || strchr(error, '\n'))
        abort();
    free(error);
    remove_tree(result);
    free(result);
    return 0;
}
