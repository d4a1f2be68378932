/* Tests that a program which an earlier release has linked still runs after an upgrade. Such a
 * program holds the names below, so none of them may ever be changed or removed. */
#include "common/base/alloc.h"
#include "test/support/run.h"

/* The program's RUNPATH names this folder. */
#define LIBRARY_DIR "'" TEST_LIB_DIR "/tprof'"

Test(upgrade, each_needed_library_keeps_its_name_and_place)
{
    static const char *const needed[] = {"libtrace-mpi.so", "libtrace-omp.so", "libtrace-io.so",
                                         "libtrace.so"};

    for (size_t i = 0; i < COUNT_OF(needed); i++)
        run_ok("readelf -d " LIBRARY_DIR "/%s | grep -F 'Library soname: [%s]'", needed[i],
               needed[i]);
}

Test(upgrade, the_recorder_keeps_each_function_that_a_program_calls)
{
    static const char *const functions[] = {
        /* Every traced function calls these hooks. */
        "__cyg_profile_func_enter", "__cyg_profile_func_exit",
        /* A C++ program calls this when it catches an exception. */
        "tprof_caught",
        /* <tprof.h> refers to these weakly, so their loss would not even give an error. */
        "tprof_begin", "tprof_end", "tprof_pause", "tprof_resume",
        /* The Fortran module finds these with dlsym, and the previous two as well. */
        "tprof_begin_padded", "tprof_end_padded"};

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        run_ok("nm -D --defined-only " LIBRARY_DIR "/libtrace.so | grep ' [TW] %s$'", functions[i]);
}
