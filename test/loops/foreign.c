/* The whole analysis on real compiler output for processors that this machine need not have. The
 * samples are made up, at addresses that llvm-objdump gives. */
#include "common/base/sort.h"
#include "test/loops/marks.h"
#include "test/support/run.h"
#include "tools/tprof/topics/loops/compiler.h"
#include "tools/tprof/topics/loops/hot_loops.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void cross_compile(const char *source, const char *flags)
{
    run_ok("clang -O3 -g -fopenmp-simd -Rpass=loop-vectorize -fPIC -shared "
           "-nostdlib -fuse-ld=lld %s " LOOP_PROGRAMS "/%s -o code.so 2>report",
           flags, source);
}

static struct trace no_trace;
static struct routine routine = {.name = "frame", .bare_name = "frame", .build_id = ""};

/* Gives a second to each instruction whose text matches `pattern`. */
static struct hot_loops sample_at(const char *pattern)
{
    const char *text =
        run_ok("llvm-objdump -d --no-show-raw-insn --mattr=+sve code.so 2>/dev/null | "
               "grep -E '^ +[0-9a-f]+:' | grep -E '%s' | cut -d: -f1",
               pattern);
    struct stacks stacks = {.trace = &no_trace, .routines = {&routine, 1, 1}};
    char *end;

    routine.module = run_ok("printf %%s \"$PWD/code.so\"");
    for (uint64_t address; (address = strtoull(text, &end, 16)) != 0; text = end)
        *ARRAY_ADD(stacks.nodes) =
            (struct stack_node){.parent = NONE, .site = NONE, .address = address, .self = 1};
    stacks.seconds = (double)stacks.nodes.count;

    struct hot_loops loops = hot_loops_find(&stacks, (struct reading_limit){0, true});

    free(stacks.nodes.items);
    return loops;
}

static const struct hot_loop *loop_of(const struct hot_loops *loops, const struct mark *mark)
{
    const struct hot_loop *found = NULL;

    EACH (loop, loops->list)
        if (loop->is_innermost && (int)loop->first_line <= mark->last_line &&
            (int)loop->last_line >= mark->first_line) {
            cr_assert_null(found, "%s has several rows", mark->function);
            found = loop;
        }
    cr_assert_not_null(found, "%s has no row", mark->function);
    return found;
}

static void assert_agreement(const char *flags, int widest)
{
    struct mark marks[MAX_MARKS];
    int vectorised = 0;

    cross_compile("kernels.c", flags);

    size_t count = read_marks("kernels.c", "report", marks);
    struct hot_loops loops = sample_at(".");

    cr_assert_geq(count, 12);
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        const struct hot_loop *loop = loop_of(&loops, mark);

        cr_expect_eq(loop->widest_bits, mark->reported_bits, "%s has %d bits, not %d",
                     mark->function, loop->widest_bits, mark->reported_bits);
        cr_expect_eq((int)loop->last_line, mark->last_line, "%s ends at %u", mark->function,
                     loop->last_line);
        vectorised += loop->widest_bits == widest;
    }
    cr_assert_geq(vectorised, 6);
    hot_loops_free(&loops);
}

Test(foreign, neon_agrees_with_clangs_report)
{
    assert_agreement("--target=aarch64-linux-gnu", 128);
}

Test(foreign, avx512_agrees_with_clangs_report)
{
    assert_agreement("--target=x86_64-linux-gnu -march=skylake-avx512 -mprefer-vector-width=512",
                     512);
}

static struct hot_loop quotient_sampled_at(const char *pattern)
{
    struct mark marks[MAX_MARKS];
    struct hot_loops loops = sample_at(pattern);

    cr_assert_gt(read_marks("kernels.c", "report", marks), 2);
    cr_assert_str_eq(marks[2].function, "quotient");

    struct hot_loop loop = *loop_of(&loops, &marks[2]);

    hot_loops_free(&loops);
    return loop;
}

Test(foreign, the_vector_share_follows_the_time)
{
    cross_compile("kernels.c", "--target=aarch64-linux-gnu -fno-unroll-loops");

    struct hot_loop body = quotient_sampled_at("fdiv.v"), remainder = quotient_sampled_at("fdiv.s");
    struct hot_loop both = quotient_sampled_at("fdiv");

    cr_assert(body.vector.share == 1 && body.vector.bits == 128 && body.versions == 2);
    cr_assert(body.round.loads == 1 && body.round.stores == 1 && body.round.flops == 3 * 4 &&
              body.round.divisions == 1);
    cr_assert(remainder.vector.share == 0 && remainder.vector.bits == 0 &&
              remainder.widest_bits == 128);
    cr_assert_eq(remainder.round.flops, 3);
    cr_assert(both.self == 2 && both.vector.share == 0.5 && both.vector.bits == 128);
}

Test(foreign, sve_is_vector_code_of_unknown_width)
{
    cross_compile(
        "kernels.c",
        "--target=aarch64-linux-gnu -march=armv8-a+sve -msve-vector-bits=512 -fno-unroll-loops");

    struct hot_loop loop = quotient_sampled_at("fdivr?.z");

    cr_assert(loop.vector.share == 1 && loop.vector.bits == SCALABLE_BITS &&
              isnan(loop.round.flops));
    cr_assert(loop.round.loads == 1 && loop.round.stores == 1 && loop.round.divisions == 1);
}

Test(foreign, a_stripped_loop_runs_through_its_cold_part)
{
    write_text("code.s", ".cfi_startproc\n cold: sqrtsd %xmm0, %xmm0; jmp back\n .cfi_endproc\n"
                         ".cfi_startproc\n nop\n top: divsd %xmm1, %xmm0; jz cold\n"
                         "back: dec %rcx; jnz top; ret\n .cfi_endproc\n");
    run_ok("clang --target=x86_64-linux-gnu -shared -nostdlib -fuse-ld=lld -s code.s -o code.so");

    struct hot_loops loops = sample_at("sqrtsd|divsd");

    cr_assert_eq(loops.list.count, 1);
    cr_assert(loops.list.items[0].self == 2 && loops.list.items[0].file == NULL);
    cr_assert(loops.list.items[0].round.roots == 1 && loops.list.items[0].round.divisions == 1);
    hot_loops_free(&loops);
}

Test(foreign, each_compiler_gets_its_own_option)
{
    static const char *const CASES[][2] = {
        {"GNU C17 12.2.0 -mtune=generic -march=x86-64 -g", "without optimisation"},
        {"GNU C17 12.2.0 -march=x86-64 -O3 -g -O2",
         "few loops or none: use -O3. It builds for the oldest"},
        {"GNU Fortran2008 12.2.0 -march=znver3 -mmmx -mavx2 -O3",
         "with -march=znver3 -O3. With -fopt-info-vec-missed"},
        {"Debian clang version 14.0.6", "Clang, which recorded no flags. With -Rpass-analysis"},
        {"flang version 19.1.0", "Flang"},
        {"clang based Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0", "-qopt-report"},
        {"nvfortran 23.1-0", "-Minfo=vect"},
        {"Cray Fortran : Version 15.0.1", "-h list=m"},
        {"Cray clang version 15.0.1", "-fsave-loopmark"},
        {NULL, "Build with -g"}};

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[1000];
        FILE *out = fmemopen(text, sizeof text, "w");

        describe_compiler(out, CASES[i][0]);
        fclose(out);
        assert_contains(text, CASES[i][1]);
    }
}
