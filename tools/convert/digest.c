#include "tools/convert/digest.h"

#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/names.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_DIGEST_BYTES ((size_t)1 << 34)

/* The file is the process's header, the definitions, and a CRC-32 of both in one word. */
static uint64_t checksum(const struct spool_process *header, const void *words, size_t size)
{
    uLong sum = crc32_z(0, (const Bytef *)header, sizeof *header);

    return size > 0 ? crc32_z(sum, words, size) : sum;
}

void digest_add_property(struct records *digest, const char *name, const char *text)
{
    name += strlen(NAME_PREFIX);
    records_add(digest, SPOOL_PROPERTY, name, strlen(name) + 1, text, strlen(text) + 1);
}

bool digest_exists(const char *folder)
{
    return checked_exists(folder, SPOOL_DIGEST);
}

bool digest_write(const char *folder, const struct spool_process *header,
                  const struct records *digest)
{
    char *path = xasprintf("%s/" SPOOL_DIGEST, folder);
    size_t size = digest->words.count * sizeof(uint64_t);
    uint64_t sum = checksum(header, digest->words.items, size);
    FILE *file = fopen(path, "we");
    /* For a buffer, stdio would ask the file system for its size of blocks. */
    bool is_written = file != NULL && setvbuf(file, NULL, _IONBF, 0) == 0 &&
                      fwrite(header, sizeof *header, 1, file) == 1 &&
                      (size == 0 || fwrite(digest->words.items, size, 1, file) == 1) &&
                      fwrite(&sum, sizeof sum, 1, file) == 1;

    is_written = checked_close(file, path, is_written);
    free(path);
    return is_written;
}

bool digest_read(const char *folder, struct spool_process *header, struct records *digest)
{
    size_t size = 0;
    char *bytes = checked_read(folder, SPOOL_DIGEST, MAX_DIGEST_BYTES, &size);
    uint64_t sum;

    *digest = (struct records){0};
    if (bytes == NULL || size < sizeof *header + sizeof sum || size % sizeof sum != 0) {
        free(bytes);
        return false;
    }
    size -= sizeof *header + sizeof sum;
    memcpy(header, bytes, sizeof *header);
    memcpy(&sum, bytes + sizeof *header + size, sizeof sum);
    digest->words.items = memmove(bytes, bytes + sizeof *header, size);
    digest->words.count = digest->words.capacity = size / sizeof sum;
    if (header->version <= SPOOL_VERSION && checksum(header, bytes, size) == sum)
        return true;
    records_free(digest);
    return false;
}
