#include "omp/ompt/frames.h"
#include "common/format/threads.h"
#include "omp/ompt/throttle.h"
#include "omp/runtime.h"

#include <errno.h>
#include <sys/mman.h>

/* Processors fetch cache lines of 64 bytes in pairs. */
#define CACHE_ALIGNMENT 128
#define FIRST_CAPACITY 64

TPROF_THREAD_LOCAL struct omp_thread *known_omp_thread;
static atomic_flag is_announced = ATOMIC_FLAG_INIT;

void *alloc_cache_aligned(size_t size)
{
    char *memory = tprof_alloc((size + CACHE_ALIGNMENT - 1) / CACHE_ALIGNMENT * CACHE_ALIGNMENT +
                               CACHE_ALIGNMENT);

    return memory != NULL ? memory + -(uintptr_t)memory % CACHE_ALIGNMENT : NULL;
}

/* A thread that goes on in another's location also goes on with its series. */
static struct omp_thread *first_use(void)
{
    struct tprof_thread *location = tprof_thread();
    void *none = NULL, **state = location != NULL ? tprof_openmp_state(location) : &none;

    if (!atomic_flag_test_and_set(&is_announced))
        runtime_report_use();
    if (*state == NULL)
        *state = alloc_cache_aligned(sizeof *known_omp_thread);
    return known_omp_thread = *state;
}

struct omp_thread *omp_thread(void)
{
    struct omp_thread *self = known_omp_thread != NULL ? known_omp_thread : first_use();

    if (self == NULL)
        return NULL;
    self->location = tprof_thread();
    if (self->counted_sites != 0 && is_recording(self))
        throttle_record_uses(self);
    return self;
}

void omp_thread_release(struct omp_thread *self)
{
    if (self->frames != NULL)
        munmap(self->frames, self->capacity * sizeof *self->frames);
    self->frames = NULL;
    self->depth = self->capacity = self->team = 0;
}

void omp_thread_give_up(void)
{
    if (known_omp_thread != NULL)
        omp_thread_release(known_omp_thread);
    known_omp_thread = NULL;
}

void omp_thread_forget(void)
{
    omp_thread_give_up();
    atomic_flag_clear(&is_announced);
}

static bool grow(struct omp_thread *self)
{
    int saved_errno = errno;
    size_t size = self->capacity * sizeof *self->frames;
    uint32_t capacity = size > 0 ? 2 * self->capacity : FIRST_CAPACITY;
    void *frames = size > 0 ? mremap(self->frames, size, 2 * size, MREMAP_MAYMOVE)
                            : mmap(NULL, capacity * sizeof *self->frames, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    errno = saved_errno;
    if (frames == MAP_FAILED)
        return false;
    self->frames = frames;
    self->capacity = capacity;
    return true;
}

struct omp_frame *frames_push(struct omp_thread *self, enum frame_kind kind, const void *site)
{
    if (self->depth == self->capacity && !grow(self)) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        return NULL;
    }
    self->frames[self->depth] = (struct omp_frame){.kind = kind, .site = site};
    return &self->frames[self->depth++];
}

struct omp_frame *frames_find(struct omp_thread *self, enum frame_kind kind)
{
    for (uint32_t depth = self->depth; depth > 0; depth--) {
        struct omp_frame *frame = &self->frames[depth - 1];

        if (frame->kind == kind)
            return frame;
        if (frame->kind <= FRAME_TASK)
            break;
    }
    return NULL;
}

static void record_end(struct tprof_thread *location, const struct omp_frame *frame, uint16_t kind)
{
    /* Under GCC, a single ends only when the next construct begins. If that construct is in a
     * function that was called since, leaving the single now would end that function too. The
     * single is then left to end with the function that contains it. */
    if (frame->kind == FRAME_SINGLE && !tprof_is_innermost(location, frame->region))
        return;
    if (frame->region != TPROF_NO_REGION)
        tprof_leave(location, frame->region);
    if (frame->has_records)
        tprof_record(location, kind, NULL, 0);
}

static void pop_top(struct omp_thread *self, uint16_t task_end)
{
    const struct omp_frame *frame = &self->frames[--self->depth];

    if (frame->kind == FRAME_TEAM)
        self->team = frame->team.outer;
    if (self->location != NULL)
        record_end(self->location, frame,
                   frame->kind == FRAME_FORK   ? THREADS_JOIN
                   : frame->kind == FRAME_TEAM ? THREADS_TEAM_END
                                               : task_end);
}

void frames_pop_inside(struct omp_thread *self, const struct omp_frame *frame)
{
    while (frames_top(self) != frame)
        pop_top(self, THREADS_TASK_FINISH);
}

void frames_pop(struct omp_thread *self, const struct omp_frame *frame)
{
    frames_pop_inside(self, frame);
    pop_top(self, THREADS_TASK_FINISH);
}

void frames_suspend(struct omp_thread *self, const struct omp_frame *task)
{
    frames_pop_inside(self, task);
    pop_top(self, THREADS_TASK_SUSPEND);
}
