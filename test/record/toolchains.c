#include "test/record/toolchains.h"

#include "common/base/alloc.h"

#include <stdlib.h>

/* Open MPI's wrappers, so that one program may use MPI; the linker drops it from the others. */
const struct toolchain toolchains[] = {
    {"gcc", "mpicc.openmpi", "TPROF_CC=mpicc.openmpi tracecc", false},
    {"g++", "mpicxx.openmpi -x c++", "TPROF_CXX=mpicxx.openmpi tracecxx -x c++", true},
    {"clang", "OMPI_CC=clang mpicc.openmpi", "OMPI_CC=clang TPROF_CC=mpicc.openmpi tracecc", false},
    {"clang++", "OMPI_CXX=clang++ mpicxx.openmpi -x c++",
     "OMPI_CXX=clang++ TPROF_CXX=mpicxx.openmpi tracecxx -x c++", true},
    {0},
};

static void compile(const char *compiler, const char *program, const char *toolchain,
                    const char *kind, const char *link)
{
    run_ok("built=\"$BUILD\"/test/scratch/record-programs/%s/%s/%s source=" PROGRAMS "/%s.c\n"
           "mkdir -p \"${built%%/*}\" plain\n"
           "[[ $built -nt $source && $built -nt $(command -v tracecc) ]] ||\n"
           "  { %s -O2 -g -pthread -Wl,--as-needed \"$source\" -o \"$built.$$\" &&\n"
           "    mv \"$built.$$\" \"$built\"; } &&\n"
           "ln -sf \"$built\" %s",
           toolchain, kind, program, program, compiler, link);
}

void build(const struct toolchain *toolchain, const char *program)
{
    cr_log_info("with %s", toolchain->name);
    compile(toolchain->plain, program, toolchain->name, "plain", "plain");
    compile(toolchain->traced, program, toolchain->name, "traced", ".");
    run_ok("rm -rf result");
}

struct outcome trace(const struct toolchain *toolchain, const char *program, const char *arguments)
{
    char *plain = xasprintf("plain/%s %s; exit", program, arguments);
    char *traced =
        xasprintf("TPROF_DIR=result TPROF_THROTTLE=off ./%s %s; exit", program, arguments);

    build(toolchain, program);

    struct outcome outcome = assert_same_run(plain, traced);

    free(plain);
    free(traced);
    return outcome;
}

bool is_complete(const json_t *info)
{
    cr_assert(json_is_boolean(json_object_get(info, "complete")));
    return json_is_true(json_object_get(info, "complete"));
}

size_t process_count(const json_t *info)
{
    return json_array_size(json_object_get(info, "ranks")) +
           json_array_size(json_object_get(info, "processes"));
}

const char *process_text(const json_t *info, size_t process, const char *key)
{
    const json_t *row = json_array_get(json_object_get(info, "ranks"), process);
    const char *text = json_string_value(json_object_get(row, key));

    cr_assert_not_null(row, "there is no process %zu", process);
    return text != NULL ? text : "";
}
