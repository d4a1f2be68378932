/* The table of programs with one planted fault each, and of sound ones. */
#include "common/base/alloc.h"
#include "test/advice/scenes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Even a test that runs alone may be disturbed. Only then does a scene get another try. */
#define TRIES 6
#define DISTURBED_SHARE 0.03
#define GAIN_TOLERANCE 0.25

static const struct row {
    const char *scene;
    int ranks;
    const char *kind;     /* of the first advice; NULL for a sound program */
    const char *function; /* a part of the name that it gives */
    int rank;             /* that it blames, or -1 for any */
    bool has_fix;         /* whose gain must be the promised one */
} TABLE[] = {
    {"barrier", 2, "load_imbalance", "refine", 1, true},
    {"allreduce", 2, "load_imbalance", "refine", 0, true},
    {"moving_load", 2, "load_imbalance", "refine", -1, true},
    {"receive", 2, "late_sender", "refine", 0, true},
    {"large_send", 2, "late_receiver", "refine", 1, true},
    {"halo", 2, "late_sender", "refine", 1, true},
    {"broadcast", 2, "load_imbalance", "refine", 0, true},
    {"reduce", 2, "load_imbalance", "refine", 1, true},
    {"probe", 2, "late_sender", "refine", 0, true},
    {"polling", 2, "late_sender", "refine", 1, true},
    {"iallreduce", 2, "load_imbalance", "refine", 1, true},
    {"neighbours", 2, "load_imbalance", "refine", 0, true},
    {"scan", 2, "load_imbalance", "refine", 0, true},
    {"fence", 2, "load_imbalance", "refine", 1, true},
    {"late_writer", 2, "load_imbalance", "refine", 1, true},
    {"taking_turns", 2, "dependencies", "taking_turns", -1, true},
    {"send_each_cell", 2, "tiny_messages", "send_each_cell", -1, false},
    {"send_everything", 2, "transfer", "send_everything", -1, false},
    {"triangle", 1, "openmp_imbalance", "triangle", -1, true},
    {"one_long_task", 1, "openmp_imbalance", "one_long_task", -1, true},
    {"serial_part", 1, "serial", "refine", -1, true},
    {"one_lock", 1, "lock_contention", "one_lock", -1, true},
    {"write_each_value", 1, "tiny_writes", "write_each_value", -1, false},
    {"read_each_value", 1, "tiny_reads", "read_each_value", -1, false},
    {"look_for_input", 1, "file_metadata", "look_for_input", -1, false},
    {"sound_sum", 2, .kind = NULL},
    {"sound_halo", 2, .kind = NULL},
    {"sound_coupled", 2, .kind = NULL},
    {"sound_loop", 1, .kind = NULL},
    {"sound_pthreads", 1, .kind = NULL},
    {"sound_output", 1, .kind = NULL},
};

static const char *const COMMANDS[] = {BUILT, UNCHANGED};

static bool is_own_fault(const struct row *row, const json_t *advice)
{
    const char *function = json_string_value(value_at(advice, "function"));

    return row->kind != NULL && strcmp(text_at(advice, "kind"), row->kind) == 0 &&
           function != NULL && strstr(function, row->function) != NULL &&
           (row->rank < 0 || number_at(advice, "rank") == row->rank);
}

static bool is_contention(const json_t *advice)
{
    return strcmp(text_at(advice, "kind"), "cpu_contention") == 0;
}

static const json_t *first_advice(const json_t *snapshot)
{
    return json_array_get(array_at(snapshot, "advice"), 0);
}

/* The time that the host of a virtual machine has taken, in the kernel's ticks. */
static double stolen(void)
{
    return number_in(run_ok("awk '$1 == \"cpu\" { print $9 }' /proc/stat"));
}

static bool is_near(double promised, double gained)
{
    return fabs(promised - gained) <= GAIN_TOLERANCE * gained;
}

/* `fixed` is the shortest time of the mended program so far. Returns NULL, or what is wrong. */
static char *judge(const struct row *row, const json_t *snapshot, double seconds, double *fixed)
{
    const json_t *advice = first_advice(snapshot);

    if (advice == NULL)
        return row->kind == NULL && flag_at(snapshot, "healthy")
                   ? NULL
                   : xstrdup(text_at(snapshot, "verdict"));
    if (!is_own_fault(row, advice))
        return json_dumps(advice, 0);
    if (!row->has_fix)
        return NULL;

    double promised = number_at(advice, "gain_s");
    char *mended = xasprintf("%s fixed", row->scene);

    for (int try = 0; try < TRIES && !is_near(promised, seconds - *fixed); try++)
        *fixed = fmin(*fixed, play("", launch_of(row->ranks), UNTRACED, mended));
    free(mended);
    fprintf(stderr, "%-16s promises %.3f s, gains %.3f s\n", row->scene, promised,
            seconds - *fixed);
    return is_near(promised, seconds - *fixed)
               ? NULL
               : xasprintf("it promises %.3f s, and gains %.3f s", promised, seconds - *fixed);
}

static void check_row(const struct row *row, const char *command, double *fixed)
{
    bool is_disturbed = true;
    char *wrong = NULL;

    for (int try = 0; try < TRIES && (try == 0 || (wrong != NULL && is_disturbed)); try++) {
        double before = stolen(), seconds = play("", launch_of(row->ranks), command, row->scene);
        const json_t *snapshot = report("snapshot result");
        const json_t *starved = value_at(snapshot, "contention.time_s");

        /* The watcher measures none if it is held up itself. */
        is_disturbed = stolen() > before || json_is_null(starved) ||
                       json_number_value(starved) > DISTURBED_SHARE * seconds;
        free(wrong);
        wrong = judge(row, snapshot, seconds, fixed);
    }
    cr_expect_null(wrong, "%s %s: %s", command, row->scene, wrong);
    free(wrong);
}

Test(advice_table, each_fault_is_the_first_advice_and_a_sound_program_gets_none)
{
    build_scenes();
    for (const struct row *row = TABLE; row < TABLE + COUNT_OF(TABLE); row++) {
        double fixed = NAN;

        for (size_t way = 0; way < COUNT_OF(COMMANDS); way++)
            check_row(row, COMMANDS[way], &fixed);
    }
}

/* The two ways to record take turns, unless ADVICE_BOTH_WAYS is set. */
Test(advice_table, beside_two_busy_processes_it_is_that_fault_or_the_contention)
{
    size_t ways = getenv("ADVICE_BOTH_WAYS") != NULL ? COUNT_OF(COMMANDS) : 1;

    build_scenes();
    for (size_t i = 0; i < COUNT_OF(TABLE) * ways; i++) {
        const struct row *row = &TABLE[i / ways];
        const char *command = COMMANDS[i % COUNT_OF(COMMANDS)];

        play(TWO_BUSY_PROCESSES, launch_of(row->ranks), command, row->scene);

        const json_t *advice = first_advice(report("snapshot result"));

        cr_expect(advice != NULL && (is_contention(advice) || is_own_fault(row, advice)),
                  "%s %s: %s", command, row->scene, json_dumps(advice, 0));
    }
}
