/* scenes NAME [fixed]: plays a scene, and prints how many seconds its steps took. */
#include "scenes.h"

#include <stdio.h>
#include <string.h>

int rank, size, step;
bool is_fixed;

KEPT void advance(double milliseconds){WORK(milliseconds)}

KEPT void refine(double milliseconds)
{
    WORK(milliseconds)
}

static const struct scene *find_scene(const char *name)
{
    const struct scene *const lists[] = {RANK_SCENES, THREAD_SCENES, FILE_SCENES};

    for (size_t i = 0; i < 3; i++)
        for (const struct scene *scene = lists[i]; scene->name != NULL; scene++)
            if (strcmp(scene->name, name) == 0)
                return scene;
    return NULL;
}

int main(int argc, char **argv)
{
    const struct scene *scene = argc > 1 ? find_scene(argv[1]) : NULL;
    int provided;

    if (scene == NULL)
        return 2;
    is_fixed = argc > 2;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);

    double start = MPI_Wtime(), seconds;

    for (step = 0; step < STEPS; step++)
        scene->step();
    seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    if (rank == 0)
        printf("%f\n", seconds);
    MPI_Finalize();
    return 0;
}
