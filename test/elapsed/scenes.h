/* Playing a scene of a program in programs/ into ./result, and reading what tprof says of it. */
#ifndef TEST_ELAPSED_SCENES_H
#define TEST_ELAPSED_SCENES_H
#include "test/samples/sampled.h"

#define SCENES "\"$SRC/test/elapsed/programs\""

/* The ways to start a program, each of which leads to other timers. setarch makes the kernel claim
 * the version 2.6. */
#define TICKS "tracerun -q -o result"
#define PERF_AND_TICKS TICKS " -c samples"
#define TICKS_FOR_PERF "./forbid_perf " PERF_AND_TICKS
#define PERF_ALONE "setarch --uname-2.6 " TICKS

void build_scenes(const char *program);

/* Builds and runs the program. Returns what it has measured itself. */
json_t *play(const char *launcher, const char *program, const char *scene);

/* Returns a figure of a sampled function in `tprof summary`, or 0 if it has no row. */
double sampled_figure(const json_t *summary, const char *name, const char *key);

/* The function must have slept for as long as it asked. If it took longer, the rest may count as
 * asleep too, since no clock tells a sleep from the delay of a virtual machine's timer. */
void assert_slept(const json_t *summary, const char *name, double asked, double took,
                  double tolerance);

/* The main thread's samples, as OTF2's own reader prints them: their number, and their time. */
struct weights {
    double count, seconds;
};
struct weights main_weights(void);

/* The weights must add up to the time that the scene took, and a little for the start and end. */
void assert_adds_up(double seconds);

#endif
