/* The compiler wrapper for C++. */
#include "config.h"
#include "tools/tracecc/wrapper.h"

int main(int argc, char **argv)
{
    static const struct language language = {"tracecxx", "TPROF_CXX", WRAPPED_MPICXX, "c++"};

    return argc > 0 ? wrapper_main(&language, argv + 1) : 2;
}
