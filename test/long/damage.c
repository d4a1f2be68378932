/* A summed result whose totals are missing, cut or changed never gives wrong figures in silence. */
#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/format/layout.h"
#include "test/long/long.h"
#include "test/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TOTALS "result/" RESULT_TOTALS "/"
#define ROUNDS 24

/* The first reads each thread's one slice for the whole run, and the second all its others. */
static const char *const commands[] = {"summary", "tree --phase main"};
static const char *intact[COUNT_OF(commands)];

static void record(const char *result)
{
    run_ok("[ -e steps ] || tracecc -O1 -g -fopenmp " LONG_PROGRAMS "/steps.c -o steps\n"
           "OMP_WAIT_POLICY=passive TPROF_DETAIL=none TPROF_DIR=%s mpirun -n 2 ./steps 300",
           result);
}

static void record_intact(void)
{
    record("result");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        intact[i] = run_ok("tprof %s result", commands[i]);
    cr_assert(flag_at(report("info result"), "complete"));
}

static bool says_damage(struct outcome outcome)
{
    if (outcome.status == 0)
        return count_of(outcome.out, "is damaged") > 0;
    return outcome.status == 1 && count_of(outcome.err, "\n") == 1 &&
           count_of(outcome.err, "totals") > 0;
}

static void assert_damage_is_said(const char *what)
{
    struct outcome outcome = run("tprof info result");

    cr_assert(says_damage(outcome), "%s: %s%s", what, outcome.out, outcome.err);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        outcome = run("tprof %s result", commands[i]);
        cr_assert(says_damage(outcome) || strcmp(outcome.out, intact[i]) == 0, "%s, %s: %s%s", what,
                  commands[i], outcome.out, outcome.err);
    }
}

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");

    cr_assert(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

Test(damaged_totals, are_reported)
{
    static const char *const paths[] = {TOTALS "index", TOTALS "0", TOTALS "1"};
    uint64_t seed = 15;

    record_intact();
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *path = paths[round % COUNT_OF(paths)];
        size_t size, kind = round / COUNT_OF(paths);
        char *bytes = read_file(path, SIZE_MAX / 2, &size), *changed = xmemdup(bytes, size);
        size_t at = kind == 3 ? 0 : kind == 4 ? size - 1 : random_below(&seed, size);
        char *what = xasprintf("%s, kind %zu at %zu", path, kind, at);

        changed[at] = (char)(changed[at] ^ 1 << random_below(&seed, 8));
        if (kind == 0)
            cr_assert_eq(unlink(path), 0);
        else
            write_bytes(path, changed, kind <= 2 ? at : size);
        assert_damage_is_said(what);
        write_bytes(path, bytes, size);
        free(what);
        free(changed);
        free(bytes);
    }
}

Test(damaged_totals, include_the_files_of_another_process_or_run)
{
    record_intact();
    run_ok("mv " TOTALS "0 first; cat " TOTALS "1 " TOTALS "1 " TOTALS "1 >" TOTALS "0");
    assert_damage_is_said("another rank's file");
    record("other");
    run_ok("rm -r " TOTALS "; mv other/" RESULT_TOTALS " result");
    assert_damage_is_said("another run's folder");
}

Test(damaged_totals, include_the_highest_bit_of_any_word)
{
    size_t size;

    record_intact();

    char *bytes = read_file(TOTALS "0", SIZE_MAX / 2, &size);

    for (size_t at = 103; at < 103 + 4 * 8; at += 8) {
        bytes[at] = (char)(bytes[at] ^ 0x80);
        write_bytes(TOTALS "0", bytes, size);
        assert_damage_is_said("a highest bit");
        bytes[at] = (char)(bytes[at] ^ 0x80);
    }
    free(bytes);
}
