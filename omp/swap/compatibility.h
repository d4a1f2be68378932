/* Checks what the loaded objects import from libgomp, and whether libomp can serve it. */
#ifndef TPROF_OMP_SWAP_COMPATIBILITY_H
#define TPROF_OMP_SWAP_COMPATIBILITY_H
#include <stdbool.h>

struct compatibility {
    bool forks_teams;                /* some object has a parallel, teams or target construct */
    bool loads_plugins;              /* the program's own file calls dlopen */
    const char *conflicting_library; /* a second OpenMP runtime or a sanitizer, or NULL */
    char obstacle[400];              /* a clause that says what libomp cannot serve, or "" */
};

/* Fills in `compatibility`. It needs no constructor to have run, and reads no file unless libgomp
 * is loaded. */
void compatibility_check(struct compatibility *compatibility, const char *libomp_path);

#endif
