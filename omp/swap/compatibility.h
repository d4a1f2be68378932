/* What the loaded objects ask of libgomp, and whether libomp can give it. */
#ifndef TPROF_OMP_SWAP_COMPATIBILITY_H
#define TPROF_OMP_SWAP_COMPATIBILITY_H
#include <stdbool.h>

struct survey {
    bool forks_teams;     /* some object has a parallel region for libgomp to run */
    bool loads_plugins;   /* the program's own file calls dlopen */
    const char *intruder; /* a second OpenMP runtime or a sanitizer that is loaded, or NULL */
    char obstacle[400];   /* what libomp cannot serve, as a clause, or "" */
};

/* It needs no constructor to have run, and reads no file unless libgomp is loaded. */
void survey_objects(struct survey *survey, const char *libomp_path);

#endif
