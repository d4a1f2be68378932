/* Which compilers built a binary, and with which flags. */
#ifndef TPROF_SYMBOLS_COMPILERS_H
#define TPROF_SYMBOLS_COMPILERS_H
#include "common/base/intern.h"

#include <elfutils/libdw.h>

/* The distinct texts of all its source files. All zeros is empty. */
struct compilers {
    struct intern names; /* such as "GNU C17 12.2.0" */
    struct intern flags;
};

/* Adds what a DW_AT_producer says. Of the flags, it keeps those that choose how code is made. It
 * drops tracecc's own, and all that may hold a path, a macro or other private text. */
void compilers_add_producer(struct compilers *compilers, const char *producer);

/* Reads the debug information or, where `dwarf` is NULL or names no compiler, the section .comment.
 * That has no flags, and also names the compiler of the start-up files. */
void compilers_read(struct compilers *compilers, Elf *elf, Dwarf *dwarf);

void compilers_free(struct compilers *compilers);

#endif
