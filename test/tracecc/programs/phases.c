/* Phases and pauses. The comments say what the trace should hold. */
#include <stdio.h>
#include <tprof.h>

#define RECORDED __attribute__((noinline)) static

static volatile int steps;

RECORDED void step(void)
{
    steps++;
}

RECORDED void pausing(void)
{
    tprof_pause();
    step(); /* nothing */
}

RECORDED void resuming(void)
{
    tprof_resume();
    step(); /* main/resuming/step */
}

RECORDED void starting(void)
{
    tprof_begin("by helpers");
}

RECORDED void stopping(void)
{
    tprof_end("by helpers");
}

int main(void)
{
    char name[16];

    for (int i = 0; i < 4; i++) {
        snprintf(name, sizeof name, "phase %d", i % 2);
        tprof_begin(name);
        step(); /* main/phase 0/step and main/phase 1/step, twice each */
        tprof_end(name);
    }
    tprof_end("never begun");
    tprof_begin(NULL);
    starting();
    step(); /* main/by helpers/step */
    stopping();

    tprof_begin("ends in the pause");
    pausing();
    tprof_end("ends in the pause");
    tprof_begin("within the pause");
    tprof_end("within the pause");
    resuming();
    step(); /* main/step */
    printf("%d\n", steps);
    return 0;
}
