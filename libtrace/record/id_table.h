/* Finds the id that a path was given. The table keeps a hash of the path and not its text. It has
 * no lock, so threads that race may lose an entry. That path is then defined again, and the
 * converter joins the two ids. */
#ifndef TPROF_RECORD_ID_TABLE_H
#define TPROF_RECORD_ID_TABLE_H
#include <stddef.h>
#include <stdint.h>

#define ID_ABSENT UINT32_MAX

/* The hash of a number and a path. It stops at PATH_MAX, because the kernel has checked no more of
 * the text than that. */
uint64_t id_table_key(uint64_t number, const char *path, size_t *length);

uint32_t id_table_find(uint64_t hash);
void id_table_add(uint64_t hash, uint32_t id);
void id_table_forget(void);

#endif
