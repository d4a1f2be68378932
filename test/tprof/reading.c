/* Tests that no command passes over a file that is missing or cut, or over a read that fails. */
#include "test/support/random.h"
#include "test/tprof/support.h"

#include <string.h>

static void write_sampled_run(const char *name)
{
    write_two_ranks(name, (struct build_options){0});

    struct builder *samples = start_trace(name, 2, (struct build_options){.name = "samples"});

    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(samples, rank, 0);
        for (uint64_t time = 1; time <= 8; time++)
            build_sample(samples, time, (const char *[]){"main", "hot", NULL});
    }
    build_close(samples);
}

static void assert_noticed(const char *command, const char *harm, const char *file)
{
    struct outcome outcome = run("tprof %s r", command);
    int marks = count_of(outcome.out, "Incomplete: ") + count_of(outcome.err, "Incomplete: ");

    cr_assert(outcome.status == 0 ? marks == 1
                                  : outcome.status == 1 && count_of(outcome.err, "\n") == 1,
              "%s after %s %s: status %d\n%s%s", command, harm, file, outcome.status, outcome.out,
              outcome.err);
    cr_assert_eq(count_of(outcome.out, "\"complete\": true"), 0);
    cr_assert_eq(count_of(outcome.out, "\"state\": \"ended\""), 0);
}

Test(reading, every_command_notices_any_missing_or_cut_file)
{
    static const char *const FILES[] = {"traces.otf2",   "traces.def",   "traces/1.evt",
                                        "traces/1.def",  "samples.otf2", "samples.def",
                                        "samples/1.evt", "samples/1.def"};
    static const char *const HARMS[] = {"rm", "truncate -s -9"};
    static const char *const COMMANDS[] = {"info --format json", "summary --ranks 0", "-s",
                                           "hotspots", "export --to folded -o out"};

    write_sampled_run("whole");
    cr_assert(flag_at(ask("info whole"), "complete"));
    for (size_t file = 0; file < COUNT_OF(FILES); file++)
        for (size_t harm = 0; harm < COUNT_OF(HARMS); harm++) {
            run_ok("rm -rf r; cp -r whole r; %s r/%s", HARMS[harm], FILES[file]);
            for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
                assert_noticed(COMMANDS[i], HARMS[harm], FILES[file]);
        }
    run_ok("rm r/samples.def");
    cr_assert_str_eq(text_at(ask("info r"), "state"), "damaged");
    assert_contains(run_expecting(1, TPROF "export --to folded --stacks samples -o - r").err,
                    "the samples of r are damaged");
}

/* One core makes one thread read, so that the calls have a fixed order. */
#define STRACE                                                                                     \
    "taskset -c $(taskset -pc $$ | grep -o '[0-9]*$') strace -o calls $(find \"$PWD/r\" -type f "  \
    "-printf '-P %%p ') "

/* Makes some of the command's calls of `function` fail, each in a run of its own. */
static void fail_in_turn(const char *command, const char *function, const char *error,
                         uint64_t *seed)
{
    const char *rounds = getenv("TPROF_TEST_ROUNDS");
    const char *whole = run_ok(STRACE "-e trace=%s tprof %s \"$PWD/r\"", function, command);
    uint64_t calls = (uint64_t)number_in(run_ok("grep -c '^%s(' calls", function));

    for (uint64_t round = 0; round < (rounds != NULL ? calls : 2); round++) {
        uint64_t call = 1 + (rounds != NULL ? round : random_below(seed, calls));
        struct outcome outcome =
            run("rm -rf out; " STRACE "-e inject=%s:error=%s:when=%lu tprof %s \"$PWD/r\"",
                function, error, call, command);

        cr_assert(outcome.status == 1 && count_of(outcome.err, "\n") == 1 &&
                      count_of(outcome.err, "cannot read") == 1,
                  "%s with %s at %s %lu: status %d\n%s", command, error, function, call,
                  outcome.status, outcome.err);
        assert_lacks(outcome.err, "damaged");
        cr_assert_str_empty(outcome.out);
        run_ok("test ! -e out");
    }
    cr_assert_str_eq(run_ok("rm -rf out; tprof %s \"$PWD/r\"; rm -rf out", command), whole);
}

/* Set TPROF_TEST_ROUNDS to make every call fail in turn. */
Test(reading, a_failed_read_is_an_error_and_no_figure)
{
    static const char *const COMMANDS[] = {"-s",
                                           "info",
                                           "summary --phase a",
                                           "snapshot",
                                           "hotspots",
                                           "diff \"$PWD/r\"",
                                           "html -o out",
                                           "export --to perfetto -o out",
                                           "export --to tau -o out"};
    uint64_t seed = 1;

    write_sampled_run("r");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        fail_in_turn(COMMANDS[i], "openat", "EMFILE", &seed);
        fail_in_turn(COMMANDS[i], "read", "EIO", &seed);
        fail_in_turn(COMMANDS[i], "pread64", "ESTALE", &seed);
    }
}
