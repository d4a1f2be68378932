#include "omp/swap/roots.h"

#include "omp/swap/work.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>

struct root {
    void *handle; /* the value of libomp's key on the thread that uses this root */
    struct root *next_spare;
};

/* What a thread can set for the teams that it forks. */
struct controls {
    int threads, is_dynamic, levels, device, chunk_size;
    unsigned schedule;
};

int omp_get_level(void);
int omp_get_max_threads(void);
int omp_get_dynamic(void);
int omp_get_max_active_levels(void);
int omp_get_default_device(void);
void omp_get_schedule(unsigned *kind, int *chunk_size);
void omp_set_num_threads(int threads);
void omp_set_dynamic(int is_dynamic);
void omp_set_max_active_levels(int levels);
void omp_set_default_device(int device);
void omp_set_schedule(unsigned kind, int chunk_size);
int omp_get_place_num(void);
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int *processors);

static pthread_key_t root_key, libomp_key;
static bool has_keys;
static struct root *spares;
static mutex_word spares_mutex;

static void lock_spares(void)
{
    if (!mutex_try(&spares_mutex, ANY_HOLDER))
        tprof_mutex_wait(&spares_mutex, ANY_HOLDER);
}

/* This runs before libomp's destructor, which frees the root that it finds in its key. */
static void give_up_root(void *held)
{
    struct root *root = held;

    lock_spares();
    if (pthread_getspecific(libomp_key) == root->handle)
        pthread_setspecific(libomp_key, NULL);
    root->next_spare = spares;
    spares = root;
    tprof_mutex_release(&spares_mutex);
}

/* glibc hands out the lowest free key, and runs destructors in the order of their keys. So libomp
 * gets the key that is deleted here. */
void roots_prepare(void)
{
    if (has_keys)
        pthread_key_delete(root_key);
    spares = NULL;
    spares_mutex = 0;
    has_keys = pthread_key_create(&root_key, give_up_root) == 0 &&
               pthread_key_create(&libomp_key, NULL) == 0 && pthread_key_delete(libomp_key) == 0;
}

void roots_confirm(void)
{
    has_keys = has_keys && pthread_getspecific(libomp_key) != NULL;
}

static struct controls get_controls(void)
{
    struct controls controls = {.threads = omp_get_max_threads(),
                                .is_dynamic = omp_get_dynamic(),
                                .levels = omp_get_max_active_levels(),
                                .device = omp_get_default_device()};

    omp_get_schedule(&controls.schedule, &controls.chunk_size);
    return controls;
}

static void set_controls(const struct controls *controls)
{
    /* This call would dismiss the workers beyond that number. */
    if (controls->threads != omp_get_max_threads())
        omp_set_num_threads(controls->threads);
    omp_set_dynamic(controls->is_dynamic);
    omp_set_max_active_levels(controls->levels);
    omp_set_default_device(controls->device);
    omp_set_schedule(controls->schedule, controls->chunk_size);
}

/* libomp places the workers around the place of the root, and believes its thread to be there. */
static void move_to_place(int place)
{
    int count = omp_get_place_num_procs(place);
    int processors[count + 1];
    cpu_set_t all;

    omp_get_place_proc_ids(place, processors);
    CPU_ZERO(&all);
    for (int i = 0; i < count; i++)
        CPU_SET(processors[i], &all);
    sched_setaffinity(0, sizeof all, &all);
}

/* Returns a spare, or else the thread's own root. */
static struct root *take_root(void *own)
{
    int saved_errno = errno;
    struct root *root;

    lock_spares();
    root = spares;
    if (root != NULL)
        spares = root->next_spare;
    tprof_mutex_release(&spares_mutex);
    if (root == NULL) {
        root = allocate_or_exit(sizeof *root);
        root->handle = own;
    } else if (omp_get_place_num() >= 0) {
        /* That call has made libomp bind the thread for its own root, which it does only once. */
        pthread_setspecific(libomp_key, root->handle);
        move_to_place(omp_get_place_num());
        pthread_setspecific(libomp_key, own);
    }
    pthread_setspecific(root_key, root);
    errno = saved_errno;
    return root;
}

void *roots_enter(void)
{
    void *own = has_keys && omp_get_level() == 0 ? pthread_getspecific(libomp_key) : NULL;

    if (own == NULL)
        return NULL;

    const struct root *root = pthread_getspecific(root_key) ?: take_root(own);

    if (root->handle == own)
        return NULL;

    struct controls controls = get_controls();

    pthread_setspecific(libomp_key, root->handle);
    set_controls(&controls);
    return own;
}

void roots_leave(void *own)
{
    if (own != NULL)
        pthread_setspecific(libomp_key, own);
}
