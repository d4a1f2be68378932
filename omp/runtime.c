#include "omp/runtime.h"
#include "common/base/text.h"
#include "config.h"
#include "libtrace/adapter.h"
#include "omp/swap/swap.h"
#include "omp/swap/symbols.h"

#include <errno.h>
#include <stdatomic.h>

struct loaded_object observed_runtime, swap_library;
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

bool tprof_omp_is_runtime(const void *address)
{
    return object_holds(&observed_runtime, address);
}

/* `context` is the number of objects that were visited before. The first is the program. */
static bool offloads(const struct loaded_object *object, void *context)
{
    size_t *visited = context;
    struct symbol_file file;
    bool is_found = false;

    if (!symbol_file_open(&file, (*visited)++ > 0 ? object->path : "/proc/self/exe"))
        return false;
    for (size_t i = 0; i < file.count && !is_found; i++)
        is_found = starts_with(symbol_file_import(&file, i) ?: "", "__tgt_target");
    symbol_file_close(&file);
    return is_found;
}

static void report_unseen(void)
{
    static const char text[] =
        "The program has OpenMP target constructs. Their transfers and their "
        "time on a device were not recorded, and count as work of the host.";
    int saved_errno = errno;

    if (objects_visit(offloads, &(size_t){0})) {
        tprof_property(PROPERTY_OPENMP_UNSEEN, "%s", text);
        tprof_note(text);
    }
    errno = saved_errno;
}

void runtime_report_use(void)
{
    tprof_keep_process();
    tprof_property(PROPERTY_OPENMP_RUNTIME, "%s", observed_version);
    if (swap_is_done())
        tprof_note("The program was built for libgomp, which cannot be observed, and ran on LLVM's "
                   "libomp instead; --omp-swap off (TPROF_OMP_SWAP=off) keeps libgomp.");
    else
        report_unseen();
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

void runtime_decline(const char *reason)
{
    other_reason = reason;
    tprof_keep_process();
    report_missing(RUNTIME_OTHER);
}

void runtime_report_paused_fork(void)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;

    if (atomic_flag_test_and_set(&reported))
        return;
    tprof_property(PROPERTY_OPENMP_PAUSED_FORK, "yes");
    tprof_note("Recording was resumed inside a parallel region that began in a pause. That region "
               "was not recorded, though the constructs in it were.");
}

void runtime_check_thread(const void *start_routine)
{
    enum runtime runtime = runtime_at(start_routine);

    if (runtime != RUNTIME_NONE) {
        tprof_keep_process();
        report_missing(runtime);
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
