#include "test/elapsed/scenes.h"

void build_scenes(const char *program)
{
    build("forbid_perf");
    run_ok("gcc " FLAGS
           " -O1 -freorder-blocks-and-partition -I\"$SRC\" -I\"$SRC/libtrace/user\" " SCENES
           "/%s.c -o %s",
           program, program);
}

json_t *play(const char *launcher, const char *program, const char *scene)
{
    build_scenes(program);

    const char *out = run_ok("%s ./%s %s", launcher, program, scene);
    json_t *told = json_loads(out, 0, NULL);

    cr_assert_not_null(told, "the scene printed %s", out);
    assert_samples_valid("result");
    return told;
}

double sampled_figure(const json_t *summary, const char *name, const char *key)
{
    rows_at(summary, "sampled");

    const json_t *row = find_row(summary, "sampled", "name", name);

    return row != NULL ? number_at(row, key) : 0;
}

void assert_slept(const json_t *summary, const char *name, double asked, double took,
                  double tolerance)
{
    double asleep = sampled_figure(summary, name, "asleep_s");

    cr_assert(asleep > asked - tolerance && asleep < took + tolerance,
              "%s slept for %g s, but asked for %g s and took %g s", name, asleep, asked, took);
}

/* A sample without the attribute has one period, which is a millisecond. */
struct weights main_weights(void)
{
    const char *out =
        run_ok("otf2-print -L 0 result/samples.otf2 | awk '"
               "/^CALLING_CONTEXT_SAMPLE/ { count++; periods++ }"
               "match($0, /PERIODS[^;]*; UINT64; /) { periods += substr($0, RSTART + RLENGTH) - 1 }"
               "END { print count, periods / 1000 }'");

    return (struct weights){number_in(out), number_in(strchr(out, ' ') + 1)};
}

void assert_adds_up(double seconds)
{
    double sampled = main_weights().seconds;
    double life = number_at(report("snapshot result"), "elapsed_s");

    cr_assert(sampled > 0.97 * seconds - 0.02 && sampled < life + 0.005,
              "the samples have %g s, the scene %g s and the process %g s", sampled, seconds, life);
}
