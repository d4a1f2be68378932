#include "libtrace/record/observers.h"

#include "common/base/compiler.h"
#include "libtrace/record/lock.h"

#include <errno.h>
#include <string.h>

#define MAX_OBSERVERS 16

static const struct tprof_observer *observers[MAX_OBSERVERS];
static size_t observer_count;

void tprof_observe(const struct tprof_observer *observer)
{
    recorder_lock();
    if (observer_count < MAX_OBSERVERS) {
        observers[observer_count] = observer;
        STORE(observer_count, observer_count + 1);
    }
    recorder_unlock();
}

void observers_notify(enum observed moment)
{
    int saved = errno;

    for (size_t i = 0, count = LOAD(observer_count); i < count; i++) {
        void (*callback)(void);

        memcpy(&callback, (const char *)observers[i] + moment, sizeof callback);
        if (callback != NULL)
            callback();
    }
    errno = saved;
}

void observers_notify_site(uint32_t region)
{
    int saved = errno;

    for (size_t i = 0, count = LOAD(observer_count); i < count; i++)
        if (observers[i]->new_site != NULL)
            observers[i]->new_site(region);
    errno = saved;
}
