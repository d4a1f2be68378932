/* The first step of the I/O family: turns a process's I/O records into OTF2's events. */
#ifndef TPROF_CONVERT_FAMILIES_IO_EVENTS_H
#define TPROF_CONVERT_FAMILIES_IO_EVENTS_H
#include "tools/convert/families/family.h"

/* A definition that this step adds to the digest, with a struct io_reference: the handle is used,
 * but the record of its opening was lost. */
#define IO_OPENED_UNSEEN TPROF_KIND(TPROF_FAMILY_IO, 128)
/* Another, with a text: the path of a file that the events refer to. They count these from 0. */
#define IO_NAMED_FILE TPROF_KIND(TPROF_FAMILY_IO, 129)
/* Another, with a struct io_duplicate: the next handle is a copy of a shared one (handles.h). */
#define IO_COPIED_HANDLE TPROF_KIND(TPROF_FAMILY_IO, 130)

void *io_convert_begin(struct conversion *conversion);
void io_convert_record(void *state, struct timeline *timeline, const struct record *record);
void io_convert_thread_end(void *state, struct timeline *timeline);
void io_convert_slice(void *state, struct totals_slice *slice);
void io_convert_gap(void *state, struct timeline *timeline);
void io_convert_end(void *state, struct conversion *conversion);

#endif
