/* Tests the tracking of the heap in real programs, and `tprof memory`. */
#include "common/base/alloc.h"
#include "test/support/result.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAMS "\"$SRC\"/test/memory/programs/"
#define MIB (1 << 20)
#define TRACK "tracerun -q --collect memory -o result "

/* Returns the object that is allocated on the line of `source` whose comment is `name`, or NULL. */
static json_t *find_object(const json_t *memory, const char *source, const char *name)
{
    int line = (int)number_in(run_ok("grep -nF '/* %s */' " PROGRAMS "%s", name, source));
    json_t *object;
    size_t i;

    json_array_foreach (rows_at(memory, "objects"), i, object) {
        const char *file = json_string_value(json_object_get(object, "file"));

        if (file != NULL && strcmp(basename(file), source) == 0 &&
            number_at(object, "line") == line)
            return object;
    }
    return NULL;
}

static json_t *assert_object(const json_t *memory, const char *source, const char *name,
                             double count, double bytes, double never_freed)
{
    json_t *object = find_object(memory, source, name);

    cr_assert_not_null(object, "%s: %s", name, json_dumps(json_object_get(memory, "objects"), 0));
    assert_number(object, "count", count);
    assert_number(object, "bytes", bytes);
    assert_number(object, "never_freed_bytes", never_freed);
    return object;
}

static void assert_peak(const json_t *memory, double least, double slack)
{
    double peak = number_at(memory, "peak_bytes");

    cr_assert(peak >= least && peak < least + slack, "%.0f", peak);
}

static void assert_c_objects(const json_t *memory)
{
    json_t *grid = assert_object(memory, "objects.c", "grid", 1, 30 * MIB, 0);

    cr_assert_str_eq(text_at(grid, "function"), "build_peak");
    cr_assert_float_eq(number_at(grid, "peak_share"), 0.75, 0.01);
    assert_number(assert_object(memory, "objects.c", "halo", 1, 10 * MIB, 0), "peak_bytes",
                  10 * MIB);
    assert_number(assert_object(memory, "objects.c", "churn", 40000, 4000000, 0), "peak_bytes", 0);
    assert_object(memory, "objects.c", "grown", 4, 10000, 4000);
    assert_object(memory, "objects.c", "copied", 1, 8, 8);
    cr_assert_null(find_object(memory, "objects.c", "refused"));
    assert_peak(memory, 40 * MIB, 100000);
}

/* Returns the seconds for which the size of the heap is at least `bytes`. */
static double time_above(const json_t *memory, double bytes)
{
    json_t *curve = rows_at(memory, "heap");
    double seconds = 0;

    for (size_t i = 1; i < json_array_size(curve); i++) {
        json_t *before = json_array_get(curve, i - 1);

        if (number_at(before, "bytes") >= bytes)
            seconds += number_at(json_array_get(curve, i), "time_s") - number_at(before, "time_s");
    }
    return seconds;
}

Test(memory, c_sites_peak_leaks_and_curve)
{
    json_t *memory;

    run_ok("gcc -O2 -g -pthread " PROGRAMS "objects.c -o program");
    assert_same_run("./program", TRACK "./program");
    assert_valid("result");
    memory = report("memory result");
    assert_c_objects(memory);
    cr_assert_str_eq(text_at(assert_object(memory, "objects.c", "aligned", 1, 640, 0), "via"),
                     "posix_memalign");
    cr_assert_geq(time_above(memory, 40 * MIB), 0.019);
    cr_assert_geq(time_above(memory, 0) - time_above(memory, MIB), 0.019);
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "ABSOLUTE_POINT");
    assert_contains(run_ok("tprof memory result"), "40.0 MiB |");

    run_ok("tracerun -q -o untracked ./program");
    cr_assert(json_is_null(json_object_get(report("memory untracked"), "peak_bytes")));
    assert_contains(run_ok("tprof memory untracked"), "not tracked");
}

Test(memory, a_killed_run_keeps_its_peak)
{
    json_t *memory;

    run_ok("gcc -g -pthread " PROGRAMS "objects.c -o program");
    run_expecting(KILLED, TRACK "./program die");
    memory = report("memory result");
    assert_valid_partial("result");
    assert_peak(memory, 100 * MIB, 100000);
    assert_object(memory, "objects.c", "fatal", 1, 100 * MIB, 100 * MIB);
    assert_object(memory, "objects.c", "churn", 40000, 4000000, 0);
}

Test(memory, children_of_a_busy_process_have_heaps_of_their_own)
{
    json_t *memory;

    run_ok("TPROF_CC=gcc tracecc -g -pthread " PROGRAMS "objects.c -o program && " TRACK
           "./program fork");
    memory = report("memory result");
    assert_object(memory, "objects.c", "child", 20, 20 * 77, 20 * 77);
    assert_object(memory, "objects.c", "churn", 40000, 4000000, 0);
}

Test(memory, cxx_containers_are_charged_to_the_programs_lines)
{
    static const char *const compilers[] = {"g++ -g -O0", "g++ -g -O2", "clang++ -g -O2"};
    json_t *memory;

    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        run_ok("rm -rf result; %s " PROGRAMS "containers.cpp -o program && " TRACK "./program",
               compilers[i]);
        memory = report("memory result");
        assert_contains(
            text_at(assert_object(memory, "containers.cpp", "field", 1, 8000000, 0), "function"),
            "fill");
        assert_object(memory, "containers.cpp", "table", 1000, 40000, 0);
        assert_object(memory, "containers.cpp", "leak", 1, 12345, 12345);
        assert_object(memory, "containers.cpp", "caught", 1, 5, 5);
    }
    run_ok("rm -rf result; g++ " PROGRAMS "containers.cpp -o program && " TRACK "./program");
    assert_number(find_row(report("memory result"), "objects", "function", "fill()"), "bytes",
                  8000000 + 40000 + 12345);
}

Test(memory, fortran_arrays_on_two_ranks)
{
    json_t *memory;

    run_ok("mpifort -g -O1 " PROGRAMS "arrays.f90 -o program && mpirun -n 2 " TRACK "./program");
    assert_valid("result");
    memory = report("memory result");
    assert_object(memory, "arrays.f90", "field", 2, 96e6, 0);
    assert_number(memory, "peak_rank", 1);
    assert_peak(memory, 64e6, 16e6);
    assert_peak(report("memory --ranks 0 result"), 32e6, 16e6);
}

Test(memory, an_allocator_may_open_files_as_it_starts_and_be_instrumented)
{
    struct outcome outcome;

    write_text("options", "some options\n");
    run_ok("gcc -fno-builtin -finstrument-functions -shared -fPIC " PROGRAMS "allocator.c "
           "-o liballocator.so && gcc -g -pthread " PROGRAMS "objects.c -o program "
           "-Wl,--no-as-needed ./liballocator.so");
    assert_same_run("./program", TRACK "./program");
    assert_valid("result");
    assert_c_objects(report("memory result"));
    cr_assert_gt(calls_of(report("summary result"), "malloc"), 0);

    run_ok("rm -r result; TPROF_CC=gcc tracecc -fno-builtin -pthread " PROGRAMS
           "objects.c " PROGRAMS "allocator.c -o program");
    outcome = assert_same_run("TPROF_DIR=alone ./program", TRACK "./program");
    assert_contains(outcome.err, "malloc of its own");
    assert_valid("result");
}

static double peak_in(const char *view)
{
    return number_at(report("memory %s result", view), "peak_bytes");
}

/* The MPI library holds a few MiB of its own. */
static void check_spike(const char *way)
{
    json_t *memory;

    run_ok("rm -rf result; mpirun -n 1 " TRACK "./program %s", way);
    assert_valid("result");
    cr_assert_geq(peak_in("--phase spike"), 210 * MIB, "%s", way);
    cr_assert_float_eq(peak_in("--phase before"), 20 * MIB, 10 * MIB, "%s", way);
    cr_assert_float_eq(peak_in("--phase after"), 20 * MIB, 10 * MIB, "%s", way);
    memory = report("memory result");
    cr_assert_geq(time_above(memory, 200 * MIB), 0.04);
    cr_assert_geq(time_above(memory, 10 * MIB) - time_above(memory, 200 * MIB), 0.5);
}

/* Returns the time at which the heap first has at least `bytes`. */
static double time_of_rise(const json_t *memory, double bytes)
{
    json_t *point;
    size_t i;

    json_array_foreach (rows_at(memory, "heap"), i, point)
        if (number_at(point, "bytes") >= bytes)
            return number_at(point, "time_s");
    cr_assert_fail("the heap never has %.0f bytes", bytes);
    return 0;
}

Test(memory, a_spike_is_short_and_only_in_its_own_span)
{
    json_t *memory;
    char view[100];
    double rise;

    run_ok("mpicc -g -I\"$SRC\"/libtrace/user " PROGRAMS "spike.c -o program");
    check_spike("inside");
    check_spike("");
    rise = time_of_rise(report("memory result"), 200 * MIB);
    snprintf(view, sizeof view, "--to %f", rise - 0.1);
    cr_assert_float_eq(peak_in(view), 20 * MIB, 10 * MIB);
    /* The heap does not change within this window. */
    snprintf(view, sizeof view, "--from %f --to %f", rise + 0.01, rise + 0.02);
    cr_assert_geq(peak_in(view), 210 * MIB);
    memory = report("memory %s result", view);
    cr_assert(json_is_null(json_object_get(memory, "allocations")));
    cr_assert(json_is_null(json_object_get(memory, "never_freed_bytes")));
    cr_assert_eq(length_at(memory, "objects"), 0);

    /* A process that starts late has its sizes at the right time too. */
    run_ok("rm -r result; mpirun -n 1 " TRACK "./program : -n 1 sh -c 'sleep 1; exec " TRACK
           "./program'");
    cr_assert_gt(time_of_rise(report("memory --ranks 1 result"), 200 * MIB),
                 time_of_rise(report("memory --ranks 0 result"), 200 * MIB) - 0.5);
}

Test(memory, a_busy_heap_keeps_the_sizes_that_last)
{
    run_ok("mpicc -g -I\"$SRC\"/libtrace/user " PROGRAMS "spike.c -o program");
    run_ok("MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=1000000000 mpirun -n 1 " TRACK
           "./program busy");
    cr_assert_float_eq(peak_in("--phase after"), 20 * MIB, 10 * MIB);
    assert_contains(run_ok("tprof memory --phase after result"), "too often");
}

static void assert_operators(const json_t *memory)
{
    assert_object(memory, "operators.cpp", "one", 1, sizeof(long), 0);
    assert_object(memory, "operators.cpp", "many", 1, 1001, 1001);
    assert_object(memory, "operators.cpp", "aligned", 1, 512, 0);
    assert_object(memory, "operators.cpp", "quiet", 1, 3000, 0);
    assert_object(memory, "operators.cpp", "plain", 1, 5000, 0);
}

Test(memory, another_allocator_serves_the_program_and_is_tracked)
{
    run_ok("g++ -g " PROGRAMS "operators.cpp -o program && g++ -g " PROGRAMS
           "operators.cpp -Wl,--no-as-needed -l:libjemalloc.so.2 -o linked");
    cr_assert_str_neq(run_ok("./program"), run_ok("./linked"));
    assert_same_run("./linked", "LD_PRELOAD=libjemalloc.so.2 " TRACK "./program");
    assert_operators(report("memory result"));
    assert_object(report("memory result"), "operators.cpp", "caught", 1, 77, 77);
    assert_same_run("./linked", "rm -r result; " TRACK "./linked");
    assert_operators(report("memory result"));
}

Test(memory, a_plugin_of_a_c_program_keeps_its_own_operator_new)
{
    write_text("host.c", "#include <dlfcn.h>\n"
                         "int main(void) {\n"
                         "  return ((int (*)(void))dlsym(dlopen(\"./plugin.so\", 2), \"run\"))();\n"
                         "}\n");
    run_ok("gcc host.c -o host && g++ -g -DPLUGIN -shared -fPIC " PROGRAMS
           "operators.cpp -o plugin.so");
    assert_same_run("./host", TRACK "./host");
    assert_object(report("memory result"), "operators.cpp", "aligned", 1, 512, 0);
}
