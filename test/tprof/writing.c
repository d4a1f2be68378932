/* Tests that a failed write is an error, and leaves nothing that looks whole. */
#include "test/tprof/support.h"

static const char *const TO_FILE[] = {"html", "export --to perfetto", "export --to folded",
                                      "export --to pprof"};

static void assert_fails(const char *command, const char *why)
{
    const char *message = run_expecting(1, "%s", command).err;

    cr_assert_eq(count_of(message, "cannot write"), 1, "%s: %s", command, message);
    assert_contains(message, why);
}

static void assert_stdout_fails(const char *arguments)
{
    char *full = xasprintf(TPROF "%s >/dev/full", arguments);
    char *closed = xasprintf(TPROF "%s >&-", arguments);

    assert_fails(full, "No space left");
    assert_fails(closed, "Bad file descriptor");
    free(closed);
    free(full);
}

Test(writing, a_full_or_closed_standard_output_is_an_error)
{
    static const char *const CALLS[] = {"-s r",
                                        "-l r",
                                        "summary r",
                                        "summary --format json r",
                                        "summary --format csv r",
                                        "diff r r",
                                        "help",
                                        "--version",
                                        "html -o - r",
                                        "export --to folded -o - r",
                                        "export --to pprof -o - r"};

    write_two_ranks("r", (struct build_options){0});
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        assert_stdout_fails(CALLS[i]);
    run_ok(TPROF "html -o page.html r >&-; tail -n1 page.html | grep '</html>'");
    cr_assert_str_empty(run_expecting(0, TPROF "html -o - r | true").err);
}

Test(writing, one_failed_write_among_many_is_an_error)
{
    enter_test_folder();
    run_ok("\"$BUILD/bench/reading/generate\" r 16 20000");
    assert_fails("strace -o calls -e inject=write:error=EIO:when=2 tprof r >out", "Input/output");
}

Test(writing, a_failed_file_leaves_the_earlier_one)
{
    write_two_ranks("r", (struct build_options){0});
    run_ok("mkdir out");
    for (size_t i = 0; i < COUNT_OF(TO_FILE); i++) {
        /* The message must not go to a file, which has the same limit. */
        char *command =
            xasprintf("prlimit --fsize=20 tprof %s -o out/new r 2>&1 | cat >&2", TO_FILE[i]);

        assert_fails(command, "File too large");
        cr_assert_str_empty(run_ok("ls out"));
        run_ok("echo earlier >out/new; chmod 640 out/new");
        assert_fails(command, "File too large");
        cr_assert_str_eq(run_ok("cat out/*"), "earlier\n");
        cr_assert_str_eq(run_ok(TPROF "%s -o out/new r; stat -c '%%n %%a' out/*", TO_FILE[i]),
                         "out/new 640\n");
        run_ok("mv out/new target; ln -s ../target out/new");
        assert_fails(command, "File too large");
        cr_assert_str_empty(run_ok("test -L out/new; cat target; rm out/new"));
        free(command);
    }
}

Test(writing, an_interrupted_export_leaves_only_the_earlier_file)
{
    static const char *const SIGNALS[] = {"INT", "TERM", "HUP"};

    write_two_ranks("r", (struct build_options){0});
    run_ok("mkdir out; echo earlier >out/new");
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        run_ok("env --default-signal strace -o calls -e inject=write:signal=%s "
               "tprof %s -o out/new r & wait $! || grep 'killed by SIG%s' calls",
               SIGNALS[i], TO_FILE[i], SIGNALS[i]);
        cr_assert_str_eq(run_ok("ls out; cat out/new"), "new\nearlier\n");
    }
    run_ok("env --ignore-signal=HUP strace -o calls -e inject=write:signal=HUP "
           "tprof html -o out/new r; tail -n1 out/new | grep '</html>'");
}

Test(writing, a_failed_tau_export_leaves_no_profile)
{
    write_two_ranks("r", (struct build_options){0});
    assert_fails(
        "strace -o calls -e inject=write:error=ENOSPC:when=2 tprof export --to tau -o out r",
        "No space left");
    cr_assert_str_empty(run_ok("ls out"));
    assert_contains(run_expecting(2, TPROF "export --to tau -o - r").err, "is a folder");
    cr_assert_str_eq(run_ok("tprof export --to tau -o out r; ls out"),
                     "profile.0.0.0\nprofile.1.0.0\n");
}
