/* Advice on the code that makes a rank late, so that others wait for it. */
#include "common/base/map.h"
#include "tools/tprof/diagnosis/advice/sources.h"

#include <math.h>

static bool is_mpi(const struct adviser *adviser, uint32_t function)
{
    return adviser->trace->functions.items[function].paradigm == OTF2_PARADIGM_MPI;
}

/* The waits that one piece of code causes, on whichever rank. */
struct fault {
    const struct cause *largest;
    double time;
    uint32_t ranks, worst_rank; /* that cause any, and the one that causes most */
    double worst_time;
    double least_time;
};

struct fault_share {
    uint32_t fault, rank;
    double time;
};

struct faults {
    bool by_function; /* one for each function, and not for each call path */
    struct map index, share_index;
    ARRAY(struct fault) all;
    ARRAY(struct fault_share) shares;
    double passed_on; /* waits for ranks that were themselves kept waiting */
};

static bool is_unnamed(const struct adviser *adviser, const struct cause *cause)
{
    return cause->late_place != NONE && is_root(&adviser->trace->functions.items[cause->function]);
}

static void add_cause(struct faults *faults, const struct adviser *adviser,
                      const struct cause *cause)
{
    double waited = (double)(cause->time - cause->latency_time), time = waited * cause->explained;

    if (cause->function == NONE || is_mpi(adviser, cause->function)) {
        faults->passed_on += waited;
        return;
    }

    uint64_t key = map_key(faults->by_function ? cause->function : cause->path,
                           is_unnamed(adviser, cause) ? cause->late_place : NONE);
    uint32_t index = map_number(&faults->index, key);
    uint32_t share = map_number(&faults->share_index, map_key(index, cause->rank));

    if (index >= faults->all.count)
        *ARRAY_ADD(faults->all) = (struct fault){.largest = cause, .least_time = INFINITY};
    if (share >= faults->shares.count)
        *ARRAY_ADD(faults->shares) = (struct fault_share){index, cause->rank, 0};
    faults->shares.items[share].time += time;
    faults->all.items[index].time += time;
    faults->passed_on += waited - time;
    if (cause->time > faults->all.items[index].largest->time)
        faults->all.items[index].largest = cause;
}

static double critical_gain(const struct adviser *adviser, uint32_t path)
{
    EACH (row, waits_of(adviser)->critical_paths)
        if (row->id == path)
            return trace_seconds(adviser->trace, critical_imbalance(row));
    return 0;
}

static const char *advice_kind(enum wait_kind kind)
{
    return kind <= LATE_RECEIVER || kind == LOCK_CONTENTION ? wait_kind_key(kind)
                                                            : "load_imbalance";
}

static char *explain_lock(const struct fault *fault, bool has_name, const char *late,
                          const char *waiting)
{
    return xasprintf("Lock contention: rank %u holds a window's lock %s %s, so that others wait in "
                     "%s. Do that work outside the lock, or take a shared one.",
                     fault->worst_rank, has_name ? "while it is in" : "for long before", late,
                     waiting);
}

static char *explain_delay(const struct fault *fault, bool has_name, const char *late,
                           const char *waiting)
{
    enum wait_kind kind = fault->largest->kind;
    bool takes_turns = fault->worst_time < 0.6 * fault->time;

    return xasprintf("%s: %s %u%s %s %s, so that others wait in %s. Spread that work evenly%s.",
                     kind == LATE_SENDER     ? "Late sender"
                     : kind == LATE_RECEIVER ? "Late receiver"
                                             : "Load imbalance",
                     takes_turns ? "one rank after another, most often rank" : "rank",
                     fault->worst_rank, takes_turns ? "," : "",
                     has_name ? "spends longer in" : "works longer before", late, waiting,
                     kind <= LATE_RECEIVER ? ", or communicate before it"
                     : kind == WAIT_FOR_PROGRESS
                         ? ", or call MPI during it: this library serves a window only then"
                         : "");
}

static char *explain_fault(const struct adviser *adviser, const struct fault *fault)
{
    const struct cause *cause = fault->largest;
    const struct place *places = waits_of(adviser)->places.items;
    bool has_name = !is_unnamed(adviser, cause);
    char *waiting = place_text(adviser, &places[cause->place]);
    char *late = has_name ? trace_path_text(adviser->trace, cause->path, NAMED_PATH_DEPTH, NONE)
                          : place_text(adviser, &places[cause->late_place]);
    char *text = (cause->kind == LOCK_CONTENTION ? explain_lock : explain_delay)(fault, has_name,
                                                                                 late, waiting);

    free(late);
    free(waiting);
    return text;
}

static void advise_on_fault(struct adviser *adviser, const struct fault *fault, double passed_on)
{
    const struct cause *cause = fault->largest;
    struct place late = late_place_of(waits_of(adviser), cause);
    uint32_t ranks = adviser->trace->rank_count;
    double own = mean_seconds(adviser, fault->time);
    /* Waits that all ranks cause alike may be noise, but not those for a lock. */
    double common = fault->ranks == ranks && cause->kind != LOCK_CONTENTION
                        ? mean_seconds(adviser, fault->least_time * ranks)
                        : 0;
    /* Waiting spreads from neighbour to neighbour, which the critical path takes into account. */
    double gain = fmax(
        own, fmin(critical_gain(adviser, cause->path), own + mean_seconds(adviser, passed_on)));

    if (is_worth_advice(adviser, gain - common, MINOR_SHARE) ||
        is_worth_advice(adviser, gain, MAJOR_SHARE))
        *ARRAY_ADD(adviser->list) = (struct advice){
            .kind = advice_kind(cause->kind),
            .command = "waits",
            .gain = gain,
            .function = is_unnamed(adviser, cause) ? maker_of(adviser, &late) : cause->function,
            .site = is_unnamed(adviser, cause) ? late.site : NONE,
            .rank = fault->worst_rank,
            .text = explain_fault(adviser, fault),
            .rests_on_waiting = true};
}

/* For long waits that no function of the program explains. */
static void advise_on_chain(struct adviser *adviser, double seconds)
{
    const struct wait_row *row = waits_of(adviser)->rows.items;

    if (waits_of(adviser)->rows.count == 0 || !is_worth_advice(adviser, seconds, MAJOR_SHARE))
        return;

    const struct place *place = &waits_of(adviser)->places.items[row->place];
    char *where = place_text(adviser, place);

    advise_on_place(
        adviser, place, "dependencies", "waits", seconds, row->rank,
        xasprintf("Chained waiting: ranks wait for ranks that are in MPI themselves, most of all "
                  "in %s. Start the messages together, with non-blocking calls.",
                  where));
    free(where);
}

/* Returns the waits that no function explains. */
static double advise_on_faults(struct adviser *adviser, bool by_function)
{
    struct faults faults = {.by_function = by_function};
    double total = 0;

    EACH (cause, waits_of(adviser)->causes)
        add_cause(&faults, adviser, cause);
    EACH (share, faults.shares) {
        struct fault *fault = &faults.all.items[share->fault];

        total += share->time;
        fault->least_time = fmin(fault->least_time, share->time);
        if (fault->ranks++ == 0 || share->time > fault->worst_time) {
            fault->worst_time = share->time;
            fault->worst_rank = share->rank;
        }
    }
    EACH (fault, faults.all)
        if (fault->time > 0)
            advise_on_fault(adviser, fault, faults.passed_on * fault->time / total);
    map_free(&faults.index);
    map_free(&faults.share_index);
    free(faults.all.items);
    free(faults.shares.items);
    return faults.passed_on;
}

void advise_on_late_ranks(struct adviser *adviser)
{
    double passed_on = advise_on_faults(adviser, false);

    /* A function that is called from many places may cost little at each. */
    if (adviser->list.count == 0)
        advise_on_faults(adviser, true);
    if (adviser->list.count == 0)
        advise_on_chain(adviser, mean_seconds(adviser, passed_on));
}
