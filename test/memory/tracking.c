/* Tests the tracking of the heap in real programs, and `tprof memory`. */
#include "common/base/alloc.h"
#include "test/support/result.h"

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
