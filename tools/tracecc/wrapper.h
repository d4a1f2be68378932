/* The program behind tracecc, tracecxx and tracefc. */
#ifndef TPROF_TRACECC_WRAPPER_H
#define TPROF_TRACECC_WRAPPER_H

struct language {
    const char *wrapper;      /* the command's name */
    const char *variable;     /* the environment variable that names another compiler */
    const char *mpi_compiler; /* as configured; empty without MPI */
    const char *plain_compiler;
};

int wrapper_main(const struct language *language, char **argv);

#endif
