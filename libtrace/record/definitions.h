/* The stream of this process's definitions. */
#ifndef TPROF_RECORD_DEFINITIONS_H
#define TPROF_RECORD_DEFINITIONS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Opens the stream and writes the lasting definitions. All these need the lock. */
bool definitions_open(void);
void definitions_forget(void);
void definitions_trim(void);
/* For a split storage, where events in the spool need their definitions there too. */
void definitions_flush(void);

/* Writes a definition if the process has its files. */
void define(uint16_t kind, const void *head, size_t head_size, const void *tail, size_t tail_size);

/* Also keeps it in memory: it may come before the process has files, and a child of a fork uses
 * the same ids. */
void define_lasting(uint16_t kind, const void *head, size_t head_size, const void *tail,
                    size_t tail_size);

#endif
