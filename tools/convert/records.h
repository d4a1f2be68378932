/* The form in which the converter holds a record of the spool, which is an event or a definition,
 * and a list of definitions. */
#ifndef TPROF_CONVERT_RECORDS_H
#define TPROF_CONVERT_RECORDS_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

struct record {
    uint16_t kind;
    size_t size;      /* exact for a definition; rounded up to 8, with zeros, for an event */
    const void *data; /* aligned to 8 bytes */
};

/* The payload as a `const type *`, or NULL if it is too short for one. */
#define RECORD_AS(record, type)                                                                    \
    ((record)->size >= sizeof(type) ? (const __typeof__(type) *)(record)->data : NULL)

/* The text that starts `offset` bytes into the payload, or "" if it has no terminating zero. */
const char *record_text(const struct record *record, size_t offset);

/* A sequence of definitions, in the spool's own encoding. All zeros is empty. */
struct records {
    ARRAY(uint64_t) words;
};

/* Reads the record at `*cursor`, which starts at 0, and moves the cursor on. The record's data
 * stays valid until the next records_add. */
bool records_next(const struct records *records, size_t *cursor, struct record *record);

/* Appends a record whose payload is `head` followed by `tail`. */
void records_add(struct records *records, uint16_t kind, const void *head, size_t head_size,
                 const void *tail, size_t tail_size);
void records_free(struct records *records);

#endif
