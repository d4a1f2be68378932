/* Telling the libraries that a program merely uses from its own code. */
#ifndef TPROF_BASE_LIBRARIES_H
#define TPROF_BASE_LIBRARIES_H
#include <stdbool.h>

enum library_kind {
    LIBRARY_NONE,        /* the program, or a library that is taken for a part of it */
    LIBRARY_C,           /* the C library and the loader */
    LIBRARY_RUNTIME,     /* of another language */
    LIBRARY_OPENMP,      /* an OpenMP runtime */
    LIBRARY_INTERPRETER, /* Python */
    LIBRARY_PYTHON,      /* an installed Python package, or Python's standard library */
    LIBRARY_MPI,         /* an MPI library, or what it rests on */
    LIBRARY_OTHER,       /* for numerics, data formats and so on */
};

/* Goes by the file's name, because a packaged program may have all its own code in a library under
 * /usr/lib, and a centre's BLAS may lie anywhere. It calls nothing of the C library, so it is safe
 * in a signal handler and unseen by a sanitizer. */
enum library_kind library_kind_of(const char *path);

bool library_is_tprof(const char *path);

#endif
