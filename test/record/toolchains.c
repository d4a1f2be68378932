#include "test/record/toolchains.h"

#include "common/base/alloc.h"
#include "common/format/watch.h"

#include <stdio.h>
#include <stdlib.h>

/* These are Open MPI's wrappers, because some programs use MPI. The linker drops the library from
 * the other programs. */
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
           "if ! [[ $built -nt $source && $built -nt $(command -v tracecc) ]]; then\n"
           "  %s -O2 -g -pthread -Wl,--as-needed \"$source\" -o \"$built.$$\"\n"
           "  mv \"$built.$$\" \"$built\"\n"
           "fi\n"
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

struct outcome trace_expecting(int status, const struct toolchain *toolchain, const char *program,
                               const char *arguments)
{
    char *plain = xasprintf("plain/%s %s", program, arguments);
    char *traced = xasprintf("TPROF_DIR=result TPROF_THROTTLE=off ./%s %s", program, arguments);

    build(toolchain, program);

    struct outcome outcome = assert_same_run_expecting(status, plain, traced);

    free(plain);
    free(traced);
    return outcome;
}

struct outcome trace(const struct toolchain *toolchain, const char *program, const char *arguments)
{
    return trace_expecting(0, toolchain, program, arguments);
}

bool is_complete(const json_t *info)
{
    return flag_at(info, "complete");
}

size_t process_count(const json_t *info)
{
    return length_at(info, "ranks") + length_at(info, "processes");
}

bool kernel_tells_endings(void)
{
    return run("uname -r | cat <(echo 6.15) - | sort -VC").status == 0;
}

const char *until_watched(const char *result, int processes)
{
    static char command[300];

    snprintf(command, sizeof command,
             "until for file in %s/traces.spool/processes/*/process; do\n"
             "  od -An -tu8 -j%zu -N8 $file 2>/dev/null || true\n"
             "done | awk '$1 > 0 { seen++ } END { exit seen < %d }'; do sleep 0.01; done",
             result, offsetof(struct spool_process_file, pulse.alive.ticks), processes);
    return command;
}
