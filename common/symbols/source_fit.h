/* Tells whether a source file can be the one that was compiled. GCC stores no checksum of it, and a
 * newer time may be a mere touch. But the line table has a line and a column for each statement,
 * and once lines have moved, some of those lie in the blank. */
#ifndef TPROF_SYMBOLS_SOURCE_FIT_H
#define TPROF_SYMBOLS_SOURCE_FIT_H
#include <elfutils/libdw.h>
#include <stdbool.h>

/* Whether `text` has code wherever `unit` says that the file `path` has some. `path` is as
 * symbols_source_path gives it. */
bool source_fits(Dwarf_Die *unit, const char *path, const char *text);

#endif
