/* The checksum by which a report knows a source file for the one that was sampled. */
#ifndef TPROF_SYMBOLS_SOURCE_CHECKSUM_H
#define TPROF_SYMBOLS_SOURCE_CHECKSUM_H
#include "common/base/text.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The CRC-32 of `text` without a byte-order mark and with LF for each CRLF, so that it stays the
 * same when another system's editor or a checkout changes those. */
static inline uint32_t source_checksum(const char *text)
{
    uLong checksum = 0;

    if (starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    for (const char *end; (end = strstr(text, "\r\n")) != NULL; text = end + 1)
        checksum = crc32(checksum, (const Bytef *)text, (uInt)(end - text));
    return (uint32_t)crc32(checksum, (const Bytef *)text, (uInt)strlen(text));
}

#endif
