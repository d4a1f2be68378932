/* forkers ROUNDS: in each round, three short-lived threads fork teams that make tasks. Then the
 * main thread does. Prints what the teams saw, and fails if the process keeps gaining threads. */
#define _GNU_SOURCE 1
#include <dirent.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define FORKERS 3

struct forker {
    pthread_t thread;
    int number;
    char seen[100];
};

static int own_number;
#pragma omp threadprivate(own_number)

/* The forking thread makes the tasks, and leaves them to the workers. */
static void hand_out_tasks(void)
{
    atomic_int done = 0;

    for (int i = 0; i < 2; i++) {
#pragma omp task shared(done) depend(inout : done)
        done++;
    }
    while (done < 2)
        sched_yield();
}

static int is_in_own_place(void)
{
    int place = omp_get_place_num();
    int processors[place >= 0 ? omp_get_place_num_procs(place) : 1];
    cpu_set_t allowed;

    if (place < 0)
        return 1;
    omp_get_place_proc_ids(place, processors);
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_ISSET(processors[0], &allowed);
}

static void fork_teams(struct forker *self)
{
#pragma omp parallel
    {
        own_number = self->number;
#pragma omp master
        hand_out_tasks();
    }
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        omp_sched_t kind;
        int chunk;

        omp_get_schedule(&kind, &chunk);
        sprintf(self->seen, "team %d, schedule %d,%d, levels %d, placed %d", omp_get_num_threads(),
                kind, chunk, omp_get_max_active_levels(), is_in_own_place());
    } else if (own_number != self->number) {
        abort();
    }
}

/* Some change their settings, which the next must not inherit. Some fork from within a task. */
static void *run_forker(void *data)
{
    struct forker *self = data;

    if (self->number % 2 == 0) {
        omp_set_num_threads(3);
        omp_set_schedule(omp_sched_guided, self->number + 1);
        omp_set_max_active_levels(4);
    }
    if (self->number % 5 == 0) {
#pragma omp task
        fork_teams(self);
    } else {
        fork_teams(self);
    }
    return NULL;
}

static int count_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    int count = 0;

    for (struct dirent *entry; (entry = readdir(threads)) != NULL;)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

int main(int argc, char **argv)
{
    struct forker forkers[FORKERS], first = {0};

    (void)argc;
    /* Whoever reads memory that was freed finds no usable pointer there. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_PERTURB, 0x55);
    for (int round = 0, rounds = atoi(argv[1]); round < rounds; round++) {
        for (int i = 0; i < FORKERS; i++) {
            forkers[i].number = round * FORKERS + i;
            pthread_create(&forkers[i].thread, NULL, run_forker, &forkers[i]);
        }
        for (int i = 0; i < FORKERS; i++) {
            pthread_join(forkers[i].thread, NULL);
            puts(forkers[i].seen);
        }
    }
    fork_teams(&first);
    puts(first.seen);
    return count_threads() > 10 * FORKERS;
}
