#include "omp/runtime.h"
#include "config.h"
#include "libtrace/adapter.h"
#include "omp/swap/swap.h"

#include <errno.h>
#include <stdatomic.h>

struct loaded_object observed_runtime;
static const char *observed_version;

#ifdef HAVE_OMPT
static const char *other_reason =
    "its runtime does not report through OMPT, or OMP_TOOL forbids it";
#else
static const char *other_reason = "tprof was built without omp-tools.h, which libomp-dev has";
#endif

void runtime_observe(const void *code, const char *version)
{
    observed_runtime = object_at(code);
    observed_version = version;
}

void runtime_decline(const char *reason)
{
    other_reason = reason;
}

bool tprof_omp_is_runtime(const void *address)
{
    return object_holds(&observed_runtime, address);
}

void runtime_report_use(void)
{
    tprof_keep_process();
    tprof_property(PROPERTY_OPENMP_RUNTIME, "%s", observed_version);
    if (swap_is_done())
        tprof_note("The program was built for libgomp, which cannot be observed, and ran on LLVM's "
                   "libomp instead; --omp-swap off (TPROF_OMP_SWAP=off) keeps libgomp.");
}

static void report_missing(enum runtime runtime)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    const char *preface = "", *reason = other_reason;

    if (atomic_flag_test_and_set(&reported))
        return;
    if (!tprof_collects(TPROF_COLLECT_OPENMP)) {
        reason = "it was left out with --collect (TPROF_COLLECT)";
    } else if (runtime == RUNTIME_GNU) {
        preface = "the program ran on libgomp, which cannot be observed. "
                  "It was not moved to LLVM's libomp because ";
        reason = swap_obstacle();
    }
    tprof_property(PROPERTY_OPENMP_MISSING, "%s%s", preface, reason);
    tprof_note("OpenMP constructs were not recorded: %s%s.", preface, reason);
}

void runtime_check_thread(const void *start_routine)
{
    struct loaded_object object = object_at(start_routine);

    if (object_runtime(&object) != RUNTIME_NONE) {
        tprof_keep_process();
        report_missing(object_runtime(&object));
    }
}

/* runtime_check_thread misses a program that ran on one thread, so the check is repeated at
 * exit. */
__attribute__((destructor)) static void report_at_exit(void)
{
    int saved_errno = errno;

    if (swap_was_wanted() && !runtime_is_observed())
        report_missing(RUNTIME_GNU);
    else if (swap_is_done() && swap_proved_unsafe())
        tprof_warn("the program ran on libomp in place of libgomp, but %s. It was loaded too late "
                   "to be checked and may have misbehaved: run again with TPROF_OMP_SWAP=off",
                   swap_obstacle());
    errno = saved_errno;
}
