/* wander SEED STEPS NANOSECONDS [DEPTH]: a random program with a clock of its own, so that two runs
 * with one seed have the same events at the same times, and hours can pass in a moment. A step
 * takes about NANOSECONDS, and calls `leaf` once at the end of a random chain of calls, phases and
 * pauses, up to DEPTH long. The file `count` has the number of recorded calls of `leaf` that have
 * returned. Record it with TPROF_CLOCK=monotonic. */
#define _GNU_SOURCE
#include "test/support/random.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <tprof.h>
#include <unistd.h>

#define UNTRACED __attribute__((no_instrument_function))

static uint64_t seed, passed_ns, step_ns;
static volatile uint64_t *count;
static jmp_buf top;
static int phases, deepest = 4;

/* The recorder gets this one in place of the C library's. */
UNTRACED int clock_gettime(clockid_t clock, struct timespec *now)
{
    static struct timespec starts[CLOCK_MONOTONIC + 1];

    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, now);
    if (starts[clock].tv_sec == 0)
        syscall(SYS_clock_gettime, clock, &starts[clock]);

    uint64_t ns = (uint64_t)starts[clock].tv_nsec + passed_ns;

    *now = (struct timespec){starts[clock].tv_sec + (time_t)(ns / 1000000000),
                             (long)(ns % 1000000000)};
    return 0;
}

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
    ++*count;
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
    setjmp(top);
    while (*count < strtoull(argv[2], NULL, 10))
        go_on(0);
    return 0;
}
