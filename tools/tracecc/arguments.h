/* What a compiler's command line asks for. */
#ifndef TPROF_TRACECC_ARGUMENTS_H
#define TPROF_TRACECC_ARGUMENTS_H
#include "tools/tracecc/words.h"

#include <stdbool.h>

/* The value of --tprof-functions. */
enum function_choice {
    FUNCTIONS_AUTO,
    FUNCTIONS_ALL,
    FUNCTIONS_NONE
};

struct arguments {
    struct words compiler;      /* the command line without the wrapper's own options */
    const char *unknown_option; /* a --tprof- option that does not exist, or NULL */
    const char *mpich_compiler; /* the option that tells MPICH's wrapper its compiler, or NULL */
    enum function_choice functions;
    bool show, help, version;

    bool is_query;      /* the compiler only prints something about itself */
    bool is_build_test; /* a build system is testing the compiler */
    bool lacks_value;   /* the last option would take the next word for its value */
    bool reads_c;       /* a source may include <tprof.h> */
    bool reads_fortran;
    bool makes_code; /* a source is compiled, not just preprocessed or checked */
    bool links;      /* a program or a shared library is linked */
    bool is_static;
    bool static_cxx_runtime;
};

/* `argv` starts after the program's name and ends with NULL. Response files are looked into. */
void arguments_read(struct arguments *arguments, char **argv);

#endif
