/* What the snapshot says of a run without advice, and of an untuned BLAS. */
#include "test/advice/scenes.h"

static const char *why_not(const json_t *snapshot, const char *what)
{
    const json_t *row = find_row(snapshot, "not_examined", "what", what);

    return row != NULL ? text_at(row, "why") : NULL;
}

Test(advice_verdict, it_names_what_was_not_examined)
{
    build_scenes();

    const json_t *snapshot = play_undisturbed(1, "env TPROF_COLLECT=-io " BUILT, "sound_output");

    assert_contains(why_not(snapshot, "file I/O") ?: "", "not recorded");
    assert_contains(why_not(snapshot, "the program's own code") ?: "", "no samples");
    cr_assert_null(why_not(snapshot, "MPI"));
    cr_assert_null(why_not(snapshot, "the sharing of CPUs"));
    assert_contains(run_ok("tprof snapshot result"), "- file I/O: it was not recorded");
}

Test(advice_verdict, a_run_whose_waits_were_not_recorded_is_not_healthy)
{
    static const char *const COMMANDS[] = {"tracerun -o result -c -mpi ./plain",
                                           "tracerun -o result --paused ./plain"};

    build_scenes();
    for (size_t i = 0; i < 2; i++) {
        const json_t *snapshot = play_undisturbed(2, COMMANDS[i], "barrier");

        cr_assert_not(json_is_true(value_at(snapshot, "healthy")), "%s", COMMANDS[i]);
        cr_assert(why_not(snapshot, "MPI") ?: why_not(snapshot, "a part of the run"));
        assert_lacks(run_ok("tprof snapshot result"), "healthy");
        assert_lacks(run_ok("tprof snapshot result"), "Asleep:");
    }
}

static const json_t *blas_advice(const char *library)
{
    run_ok("rm -rf result; gcc -O2 \"$SRC/test/advice/programs/blas/multiply.c\" %s -o multiply\n"
           "tracerun -o result ./multiply",
           library);

    const json_t *snapshot = report("snapshot result");

    assert_contains(text_at(snapshot, "hotspots.0.name"), "dgemm_");
    return length_at(snapshot, "advice") > 0
               ? find_row(snapshot, "advice", "kind", "reference_blas")
               : NULL;
}

Test(advice_verdict, the_reference_blas_is_advice_and_a_tuned_one_is_not)
{
    static const char *const REFERENCES[] = {
        "/usr/lib/*/blas/libblas.so.3 -Wl,-rpath,$(echo /usr/lib/*/blas)",
        "/usr/lib/*/blas/libblas.a -lgfortran"};

    for (size_t i = 0; i < 2; i++) {
        const json_t *advice = blas_advice(REFERENCES[i]);

        cr_assert_not_null(advice, "%s", REFERENCES[i]);
        cr_assert_str_eq(text_at(advice, "function"), "dgemm_");
    }
    run_ok("gcc -O2 -fno-optimize-sibling-calls -shared -fPIC "
           "\"$SRC/test/advice/programs/blas/tuned.c\" -o libblas.so.3");
    cr_assert_null(blas_advice("$PWD/libblas.so.3"));
}

Test(advice_verdict, an_unchanged_binary_without_samples_is_blamed_by_its_lines)
{
    build_scenes();

    const json_t *snapshot =
        play_undisturbed(2, "tracerun -c -samples -o result ./plain", "receive");

    assert_contains(text_at(find_row(snapshot, "advice", "kind", "late_sender"), "text"),
                    "rank 0 works longer before MPI_Send (ranks.c:");
}

Test(advice_verdict, a_run_that_failed_is_not_healthy)
{
    run_expecting(1, "tracerun -o result sha256sum missing");

    const json_t *snapshot = report("snapshot result");

    cr_assert_not(json_is_true(value_at(snapshot, "healthy")));
    assert_contains(why_not(snapshot, "the work that was left undone") ?: "", "has failed");
}

Test(advice_verdict, a_mutex_is_advice_if_it_was_recorded_and_else_not_examined)
{
    build_scenes();
    cr_assert_not_null(
        why_not(play_undisturbed(1, UNCHANGED, "one_mutex"), "locks outside OpenMP"));

    const json_t *snapshot =
        play_undisturbed(1, "tracerun -c locks -o result ./plain", "one_mutex");

    assert_contains(text_at(find_row(snapshot, "advice", "kind", "lock_contention"), "text"),
                    "pthread_mutex_lock at threads.c:");
}
