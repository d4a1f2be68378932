/* Has a parallel region, and a construct that libomp cannot run for GCC. A macro selects it. */
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>

int compute(void)
{
    int sum = 0;

#pragma omp parallel num_threads(2) reduction(+ : sum)
    sum++;
#if defined TARGET
#pragma omp target teams distribute reduction(+ : sum) map(tofrom : sum)
    for (int i = 0; i < 10; i++)
        sum++;
#elif defined DETACH
    omp_event_handle_t event;

#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task detach(event)
        omp_fulfill_event(event);
    }
#elif defined SCAN
    int partial[10];

#pragma omp parallel for num_threads(2) reduction(inscan, + : sum)
    for (int i = 0; i < 10; i++) {
        sum += i;
#pragma omp scan inclusive(sum)
        partial[i] = sum;
    }
    sum += partial[4];
#elif defined HOST
    int (*plugin)(void) = (int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "compute");

    sum += plugin();
#endif
    return sum;
}

#ifndef LIBRARY
int main(void)
{
    printf("%d\n", compute());
    return 0;
}
#endif
