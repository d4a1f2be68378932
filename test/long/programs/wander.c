/* wander SEED STEPS NANOSECONDS [DEPTH]: a random program with a clock of its own, so that two runs
 * with one seed have the same events at the same times, and hours can pass in a moment. A step
 * takes about NANOSECONDS, and calls `leaf` once at the end of a random chain of calls, phases and
 * pauses, up to DEPTH long. The file `count` has the number of recorded calls of `leaf` that have
 * returned. The program stops itself when that is $STOP_AT. Record it with TPROF_CLOCK=monotonic.
 */
#define _GNU_SOURCE 1
#include "own_clock.h"
#include "test/support/random.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <tprof.h>
#include <unistd.h>

static uint64_t seed, step_ns, stop_at;
static volatile uint64_t *count;
static jmp_buf top;
static int phases, deepest = 4;

/* Events often share a tick, and a few lie very far apart. */
UNTRACED static void take_time(void)
{
    uint64_t kind = random_below(&seed, 20000);

    passed_ns += kind == 0 ? 1000 * step_ns : kind % 4 == 0 ? 0 : random_below(&seed, step_ns / 4);
}

static void leaf(void)
{
    take_time();
}

static void go_on(int depth);

#define LINK(name)                                                                                 \
    static void name(int depth)                                                                    \
    {                                                                                              \
        take_time();                                                                               \
        go_on(depth + 1);                                                                          \
        take_time();                                                                               \
    }

LINK(north)
LINK(south)
LINK(east)

UNTRACED static void in_phase(int depth)
{
    phases++;
    tprof_begin("solve");
    north(depth);
    tprof_end("solve");
    phases--;
}

UNTRACED static void go_on(int depth)
{
    static void (*const links[])(int) = {north, south, east, in_phase};
    uint64_t choice = random_below(&seed, 6);

    if (depth < deepest - 4 || (choice < 4 && depth < deepest)) {
        links[choice % 4](depth);
        return;
    }
    leaf();
    if (++*count == stop_at)
        raise(SIGSTOP);
    if (random_below(&seed, 3000) == 0) {
        tprof_pause();
        leaf();
        tprof_resume();
    }
    if (phases == 0 && random_below(&seed, 100) == 0)
        longjmp(top, 1);
}

int main(int argc, char **argv)
{
    int file = open("count", O_RDWR | O_CREAT, 0666);

    if (argc < 4 || ftruncate(file, sizeof *count) != 0)
        return 2;
    count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    *count = 0;
    seed = strtoull(argv[1], NULL, 10);
    step_ns = strtoull(argv[3], NULL, 10);
    deepest = argc > 4 ? (int)strtol(argv[4], NULL, 10) : deepest;
    stop_at = strtoull(getenv("STOP_AT") ?: "0", NULL, 10);
    setjmp(top);
    while (*count < strtoull(argv[2], NULL, 10))
        go_on(0);
    return 0;
}
