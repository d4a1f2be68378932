/* tprof loops on real runs, against the compilers' own reports of what they vectorised. */
#include "test/loops/marks.h"
#include "test/samples/sampled.h"

/* Without AVX2, the wider tests repeat the narrower ones with other unrolling. */
static const char *wider_flags(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return "-mavx2 -mfma";
#endif
    return "-funroll-loops";
}

static json_t *row_of(const json_t *loops, const struct mark *mark)
{
    json_t *row, *found = NULL;
    size_t i;

    json_array_foreach (array_at(loops, "loops"), i, row) {
        const char *file = json_string_value(json_object_get(row, "file"));

        if (file != NULL && strcmp(basename(file), mark->file) == 0 && flag_at(row, "innermost") &&
            number_at(row, "first_line") <= mark->last_line &&
            number_at(row, "last_line") >= mark->first_line) {
            cr_assert_null(found, "%s has several rows", mark->function);
            found = row;
        }
    }
    cr_assert_not_null(found, "%s has no row", mark->function);
    return found;
}

static void assert_row(const json_t *row, const struct mark *mark)
{
    /* An OpenMP loop may start at its directive. */
    int slack = strcmp(mark->function, "parallel") == 0;

    cr_assert_str_eq(text_at(row, "function"), mark->function);
    assert_near(number_at(row, "first_line"), mark->first_line, slack);
    assert_number(row, "last_line", mark->last_line);
    assert_number(row, "vector_bits", mark->reported_bits);
    cr_assert(mark->reported_bits > 0 ? number_at(row, "vector_share") > 0.5
                                      : number_at(row, "vector_share") == 0,
              "%s", json_dumps(row, 0));
}

/* Returns the report. Fortran is always built by GCC. */
static json_t *assert_agreement(const char *compiler, const char *flags)
{
    struct mark marks[MAX_MARKS];
    size_t vectorised = 0;

    run_ok("%s -O3 -g -fopenmp %s -c " LOOP_PROGRAMS "/{kernels.c,containers.cc} 2>report;"
           "gfortran -O3 -g -fopt-info-vec %s -c " LOOP_PROGRAMS "/arrays.f90 2>>report;"
           "%s -fopenmp -O1 " LOOP_PROGRAMS "/driver.c *.o -lm -lstdc++ -o app;" SAMPLED
           "--sample-rate 4000 ./app",
           compiler, flags, flags, compiler);

    size_t count = read_marks("kernels.c containers.cc arrays.f90", "report", marks);
    json_t *loops = report("loops result");

    cr_assert_eq(count, 21);
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        assert_row(row_of(loops, mark), mark);
        vectorised += mark->reported_bits > 0;
    }
    cr_assert(vectorised >= 10 && count - vectorised >= 6);
    return loops;
}

Test(verdicts, gcc_with_narrow_vectors)
{
    json_t *loops = assert_agreement("gcc -fopt-info-vec", "");
    json_t *triad = find_row(loops, "loops", "function", "triad");
    json_t *quotient = find_row(loops, "loops", "function", "quotient");

    assert_number(triad, "vector_bits", 128);
    assert_number(triad, "loads", 2);
    assert_number(triad, "stores", 1);
    assert_number(triad, "flops", 2 * 2);
    assert_number(triad, "calls", 0);
    assert_number(quotient, "flops", 3 * 4);
    assert_number(quotient, "divisions", 1);
    assert_number(find_row(loops, "loops", "function", "whole"), "square_roots", 1);
    assert_number(find_row(loops, "loops", "function", "powers"), "calls", 1);
}

Test(verdicts, gcc_with_wide_vectors)
{
    assert_agreement("gcc -fopt-info-vec", wider_flags());
}

Test(verdicts, clang_with_narrow_vectors)
{
    assert_agreement("clang -Rpass=loop-vectorize", "");
}

Test(verdicts, clang_with_wide_vectors)
{
    assert_agreement("clang -Rpass=loop-vectorize", wider_flags());
}
