/* Spends a quarter of its time in each of FFTW, pow and memcpy, and in a memset that a function
 * reaches by a jump. */
#include "test/samples/programs/spin.h"

#include <fftw3.h>
#include <math.h>
#include <string.h>

#define POINTS 4096
#define BYTES (1 << 20)
#define REPEAT(times)                                                                              \
    for (double until = thread_seconds() + 0.15; thread_seconds() < until;)                        \
        for (int i = 0; i < (times); i++)

static fftw_complex signal[POINTS], spectrum[POINTS];
static volatile double power, exponent = 1.3;
static volatile size_t size = BYTES;
char from[BYTES], to[BYTES];

KEPT void clear(char *bytes, size_t count)
{
    memset(bytes, 0, count); /* CLEARS */
}

int main(void)
{
    fftw_plan plan = fftw_plan_dft_1d(POINTS, signal, spectrum, FFTW_FORWARD, FFTW_ESTIMATE);

    REPEAT(50)
    {
        fftw_execute(plan); /* TRANSFORMS */
    }
    REPEAT(50000)
    {
        power = pow(i + 2, exponent); /* RAISES */
    }
    REPEAT(20)
    {
        memcpy(to, from, size); /* COPIES */
    }
    REPEAT(20)
    {
        clear(to, size);
    }
    return 0;
}
