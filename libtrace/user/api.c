/* The recorder's side of <tprof.h> and of the Fortran module. */
#define TPROF_DEFINING_CALLS_
#include "libtrace/user/tprof.h"

#include "libtrace/adapter.h"

#include <stdatomic.h>
#include <string.h>
#include <uthash.h>

#define BUCKETS 1024

/* A program names a phase anew at every call, so its region is found without the recorder's lock.
 * Entries are never removed. Two threads may each add one for the same name, which is harmless. */
struct phase {
    struct phase *next;
    uint32_t region;
    size_t length;
    char name[];
};

static _Atomic(struct phase *) buckets[BUCKETS];

static uint32_t add_phase(_Atomic(struct phase *) *bucket, const char *name, size_t length)
{
    struct phase *phase = tprof_alloc(sizeof *phase + length + 1);

    if (phase == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, 1);
        return TPROF_NO_REGION;
    }
    memcpy(phase->name, name, length);
    phase->length = length;
    tprof_keep_process();
    phase->region = tprof_region(phase->name, TPROF_PARADIGM_USER, TPROF_ROLE_CODE);
    phase->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &phase->next, phase))
        continue;
    return phase->region;
}

static uint32_t region_of(const char *name, size_t length)
{
    unsigned hash;

    HASH_FNV(name, length, hash);
    _Atomic(struct phase *) *bucket = &buckets[hash % BUCKETS];

    for (const struct phase *phase = atomic_load(bucket); phase != NULL; phase = phase->next)
        if (phase->length == length && memcmp(phase->name, name, length) == 0)
            return phase->region;
    return add_phase(bucket, name, length);
}

static size_t without_padding(const char *name, size_t length)
{
    while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\0'))
        length--;
    return length;
}

/* These two take a name as Fortran holds it: with a length, and perhaps padded with blanks. */
TPROF_EXPORT void tprof_begin_padded(const char *name, size_t length)
{
    length = without_padding(name, length);
    if (length == 0 || tprof_thread() == NULL)
        return;
    uint32_t region = region_of(name, length);
    struct tprof_thread *thread = tprof_call_begin(region, NULL);

    if (thread != NULL)
        tprof_outlive_caller(thread);
}

TPROF_EXPORT void tprof_end_padded(const char *name, size_t length)
{
    struct tprof_thread *thread = tprof_thread();

    length = without_padding(name, length);
    if (length == 0 || thread == NULL)
        return;
    uint32_t region = region_of(name, length);

    if (region != TPROF_NO_REGION)
        tprof_call_end(thread, region);
}

void tprof_begin(const char *name)
{
    tprof_begin_padded(name, name != NULL ? strlen(name) : 0);
}

void tprof_end(const char *name)
{
    tprof_end_padded(name, name != NULL ? strlen(name) : 0);
}

void tprof_pause(void)
{
    tprof_set_paused(true);
}

void tprof_resume(void)
{
    tprof_set_paused(false);
}
