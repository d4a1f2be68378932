/* The wrapper of pthread_setname_np. A thread's name is read when the thread ends, which it never
 * does if the run is killed. */
#include "libtrace/record/location.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/process.h"
#include "libtrace/record/wrap.h"

#include <pthread.h>

DECLARE_REAL(pthread_setname_np)

TPROF_EXPORT int pthread_setname_np(pthread_t thread, const char *name)
{
    int error = REAL(pthread_setname_np)(thread, name);
    clockid_t clock;

    if (error == 0 && pthread_getcpuclockid(thread, &clock) == 0 && !tprof_in_vfork_child()) {
        recorder_lock();
        location_rename(clock, name);
        recorder_unlock();
    }
    return error;
}
