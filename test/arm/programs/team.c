/* Runs five parallel regions of three threads. */
#include <unistd.h>

__attribute__((noipa)) void member(void)
{
    usleep(1000);
}

int main(void)
{
    for (int i = 0; i < 5; i++) {
#pragma omp parallel num_threads(3)
        member();
    }
    return 0;
}
