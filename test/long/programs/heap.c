/* heap STEPS [wait|pauses]: holds 10 MiB, and in each step 1 MiB more in the phase "assembly". The
 * middle step has three more phases, with 100, 50 and 30 MiB more. With "wait" it waits to be
 * killed after the last step. "pauses" does so too, and also pauses the recording in each step. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <tprof.h>
#include <unistd.h>

#define MIB (1 << 20)

static void *volatile kept, *volatile block;
static volatile int sink;

static __attribute__((noinline)) void work(void)
{
    for (int i = 0; i < 100; i++)
        sink = i;
}

static void solve(void)
{
    tprof_begin("solve");
    for (int i = 0; i < 10; i++)
        work();
    tprof_end("solve");
}

static __attribute__((noinline)) void assemble(void)
{
    tprof_begin("assembly");
    block = malloc(MIB);
    work();
    free(block);
    tprof_end("assembly");
}

static __attribute__((noinline)) void once(void)
{
    tprof_begin("allocates");
    block = malloc(100 * MIB);
    free(block);
    tprof_end("allocates");

    block = malloc(30 * MIB);
    tprof_begin("lasts");
    usleep(200000);
    tprof_end("lasts");
    free(block);

    block = malloc(50 * MIB);
    tprof_begin("brief");
    tprof_end("brief");
    free(block);
}

int main(int argc, char **argv)
{
    long steps = strtol(argv[1], NULL, 10);
    int pauses = argc > 2 && strcmp(argv[2], "pauses") == 0;

    kept = malloc(10 * MIB);
    for (long step = 0; step < steps; step++) {
        assemble();
        solve();
        if (step == steps / 2)
            once();
        if (pauses) {
            tprof_pause();
            tprof_resume();
        }
    }
    if (argc > 2 && creat("waiting", 0600) >= 0)
        pause();
    return 0;
}
