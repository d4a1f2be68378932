/* The compiler wrapper for Fortran. */
#include "config.h"
#include "tools/tracecc/wrapper.h"

int main(int argc, char **argv)
{
    static const struct language language = {"tracefc", "TPROF_FC", WRAPPED_MPIFC, "gfortran"};

    return argc > 0 ? wrapper_main(&language, argv + 1) : 2;
}
