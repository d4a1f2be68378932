/* set_room BYTES NANOSECONDS BUFFER...: adds a definition to each of a spool's buffers of
 * definitions, so that its process is converted as if it had had that room. The run began at
 * NANOSECONDS. */
#include "common/format/core.h"
#include "common/format/process.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct spool_detail detail = {strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10), 0, 0};
    uint64_t word = (uint64_t)sizeof detail << 32 | SPOOL_DETAIL;

    for (int i = 3; i < argc; i++) {
        FILE *buffer = fopen(argv[i], "r+");
        struct spool_stream header;

        if (buffer == NULL || fread(&header, sizeof header, 1, buffer) != 1)
            return 1;
        fseek(buffer, (long)((header.written - header.spooled) * sizeof word), SEEK_CUR);
        fwrite(&word, sizeof word, 1, buffer);
        fwrite(&detail, sizeof detail, 1, buffer);
        header.written += 1 + sizeof detail / sizeof word;
        fseek(buffer, 0, SEEK_SET);
        fwrite(&header, sizeof header, 1, buffer);
        if (fclose(buffer) != 0)
            return 1;
    }
    return 0;
}
