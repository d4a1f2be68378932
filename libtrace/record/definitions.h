/* The stream of this process's definitions: the regions, modules, communicators and other things
 * that events refer to by number. Every function needs the lock. */
#ifndef TPROF_RECORD_DEFINITIONS_H
#define TPROF_RECORD_DEFINITIONS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Opens the stream, and writes the definitions that were remembered so far. */
bool definitions_open(void);

/* Writes a definition whose payload is `head` and then `tail`. Does nothing unless the process has
 * its files. */
void define(uint16_t kind, const void *head, size_t head_size, const void *tail, size_t tail_size);

/* The same into another stream of definitions. */
struct stream;
void define_in(struct stream *into, uint16_t kind, const void *head, size_t head_size,
               const void *tail, size_t tail_size);

/* Like define, and keeps a copy in memory for definitions_open. That is for a definition that may
 * come before the process has files, or that the child of a fork needs because it uses the same
 * ids. */
void define_and_remember(uint16_t kind, const void *head, size_t head_size, const void *tail,
                         size_t tail_size);

/* stream_flush, stream_trim and stream_forget for this stream. */
void definitions_flush(void);
void definitions_trim(void);
void definitions_forget(void);

#endif
