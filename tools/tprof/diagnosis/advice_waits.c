/* Advice on MPI. */
#include "common/base/map.h"
#include "tools/tprof/diagnosis/adviser.h"

#include <math.h>
#include <string.h>

static bool is_mpi(const struct adviser *adviser, uint32_t function)
{
    return adviser->trace->functions.items[function].paradigm == OTF2_PARADIGM_MPI;
}

static char *place_text(const struct adviser *adviser, const struct place *place)
{
    return trace_path_text(adviser->trace, place->path, PATH_WORDS, place->site);
}

/* The function of the program that makes a call, or else the call. */
static uint32_t maker_of(const struct adviser *adviser, const struct place *place)
{
    uint32_t caller = place_caller(adviser->trace, place);

    return caller != NONE && !is_root(&adviser->trace->functions.items[caller])
               ? caller
               : place_function(adviser->trace, place);
}

/* Late ranks */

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
    struct map index, share_index;
    ARRAY(struct fault) all;
    ARRAY(struct fault_share) shares;
    double passed_on; /* waits for ranks that were themselves kept waiting */
};

static bool is_unnamed(const struct adviser *adviser, const struct cause *cause)
{
    return is_root(&adviser->trace->functions.items[cause->function]);
}

static void add_cause(struct faults *faults, const struct adviser *adviser,
                      const struct cause *cause)
{
    double waited = (double)(cause->time - cause->latency_time), time = waited * cause->explained;

    if (cause->function == NONE || is_mpi(adviser, cause->function)) {
        faults->passed_on += waited;
        return;
    }

    uint64_t key = map_key(cause->path, is_unnamed(adviser, cause) ? cause->late_place : NONE);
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
    EACH (row, adviser->waits->critical_paths)
        if (row->id == path)
            return trace_seconds(adviser->trace, critical_imbalance(row));
    return 0;
}

static char *explain_fault(const struct adviser *adviser, const struct fault *fault)
{
    const struct cause *cause = fault->largest;
    const struct place *places = adviser->waits->places.items;
    bool is_message = cause->kind == LATE_SENDER || cause->kind == LATE_RECEIVER;
    char *waiting = place_text(adviser, &places[cause->place]), *text;
    char *late = is_unnamed(adviser, cause)
                     ? place_text(adviser, &places[cause->late_place])
                     : trace_path_text(adviser->trace, cause->path, PATH_WORDS, NONE);

    text = xasprintf(
        "%s: %s %u%s %s %s, so that others wait in %s. Spread that work evenly%s.",
        cause->kind == LATE_SENDER     ? "Late sender"
        : cause->kind == LATE_RECEIVER ? "Late receiver"
                                       : "Load imbalance",
        fault->worst_time < 0.6 * fault->time ? "one rank after another, most often rank" : "rank",
        fault->worst_rank, fault->worst_time < 0.6 * fault->time ? "," : "",
        is_unnamed(adviser, cause) ? "works longer before" : "spends longer in", late, waiting,
        is_message ? ", or communicate before it" : "");
    free(late);
    free(waiting);
    return text;
}

static void advise_on_fault(struct adviser *adviser, const struct fault *fault, double passed_on)
{
    const struct cause *cause = fault->largest;
    const struct place *late = &adviser->waits->places.items[cause->late_place];
    uint32_t ranks = adviser->trace->rank_count;
    double own = mean_seconds(adviser, fault->time);
    double common = fault->ranks == ranks ? mean_seconds(adviser, fault->least_time * ranks) : 0;
    /* Waiting spreads from neighbour to neighbour, which the critical path takes into account. */
    double gain = fmax(
        own, fmin(critical_gain(adviser, cause->path), own + mean_seconds(adviser, passed_on)));

    if (reaches(adviser, gain - common, WORTH_A_WORD) || reaches(adviser, gain, BEYOND_DOUBT))
        *ARRAY_ADD(adviser->list) = (struct advice){
            cause->kind <= LATE_RECEIVER ? wait_kind_key(cause->kind) : "load_imbalance",
            "waits",
            gain,
            is_unnamed(adviser, cause) ? maker_of(adviser, late) : cause->function,
            is_unnamed(adviser, cause) ? late->site : NONE,
            fault->worst_rank,
            explain_fault(adviser, fault)};
}

/* For long waits that no function of the program explains. */
static void advise_on_chain(struct adviser *adviser, double seconds)
{
    const struct wait_row *row = adviser->waits->rows.items;

    if (adviser->waits->rows.count == 0 || !reaches(adviser, seconds, BEYOND_DOUBT))
        return;

    const struct place *place = &adviser->waits->places.items[row->place];
    char *where = place_text(adviser, place);

    *ARRAY_ADD(adviser->list) = (struct advice){
        "dependencies",
        "waits",
        seconds,
        maker_of(adviser, place),
        place->site,
        row->rank,
        xasprintf("Chained waiting: ranks wait for ranks that are in MPI themselves, most of all "
                  "in %s. Start the messages together, with non-blocking calls.",
                  where)};
    free(where);
}

static void advise_on_waits(struct adviser *adviser)
{
    struct faults faults = {0};
    double total = 0;

    EACH (cause, adviser->waits->causes)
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
    if (adviser->list.count == 0)
        advise_on_chain(adviser, mean_seconds(adviser, faults.passed_on));
    map_free(&faults.index);
    map_free(&faults.share_index);
    free(faults.all.items);
    free(faults.shares.items);
}

/* The cost of MPI itself */

/* In a flood of messages, chained waiting is only a symptom. */
static void drop_chain(struct adviser *adviser)
{
    if (strcmp(adviser->list.items[0].kind, "dependencies") == 0) {
        free(adviser->list.items[0].text);
        adviser->list.items[0] = adviser->list.items[--adviser->list.count];
    }
}

static void advise_on_messages(struct adviser *adviser)
{
    const struct place *tiniest = NULL, *slowest = NULL;
    double tiny_time = 0, tiny_messages = 0, transfer_time = 0;

    EACH (place, adviser->waits->places) {
        tiny_time += mean_seconds(adviser, (double)place->tiny_time);
        tiny_messages += (double)place->tiny_messages;
        transfer_time += mean_seconds(adviser, (double)place->transfer_time);
        tiniest = tiniest == NULL || place->tiny_time > tiniest->tiny_time ? place : tiniest;
        slowest =
            slowest == NULL || place->transfer_time > slowest->transfer_time ? place : slowest;
    }
    if (tiniest != NULL && tiny_messages >= (double)FLOOD * adviser->overview->ranks &&
        reaches(adviser, tiny_time, WORTH_A_WORD)) {
        char *where = place_text(adviser, tiniest);

        *ARRAY_ADD(adviser->list) = (struct advice){
            "tiny_messages",
            "mpi",
            tiny_time,
            maker_of(adviser, tiniest),
            tiniest->site,
            NONE,
            xasprintf("Many tiny messages: %s carry less than 1 KiB each, and cost most in %s. "
                      "Gather them into fewer, larger ones.",
                      in_words(UNIT_COUNT, tiny_messages).text, where)};
        drop_chain(adviser);
        free(where);
    }
    if (slowest != NULL && adviser->waits->are_complete &&
        reaches(adviser, transfer_time, BEYOND_DOUBT)) {
        char *where = place_text(adviser, slowest);

        *ARRAY_ADD(adviser->list) = (struct advice){
            "transfer",
            "mpi",
            transfer_time,
            maker_of(adviser, slowest),
            slowest->site,
            NONE,
            xasprintf(
                "Slow transfers: apart from waiting, moving data takes long, most of all in %s. "
                "Send less, or overlap it with work.",
                where)};
        free(where);
    }
}

static void advise_on_other_calls(struct adviser *adviser)
{
    EACH (place, adviser->waits->places) {
        const struct function *call =
            &adviser->trace->functions.items[place_function(adviser->trace, place)];
        double seconds = mean_seconds(adviser, (double)place->other_time);

        if (strncmp(call->name, "MPI_File", strlen("MPI_File")) == 0 ||
            !reaches(adviser, seconds, BEYOND_DOUBT))
            continue;

        char *where = place_text(adviser, place);

        *ARRAY_ADD(adviser->list) =
            (struct advice){"mpi_call",
                            "mpi",
                            seconds,
                            maker_of(adviser, place),
                            place->site,
                            NONE,
                            xasprintf("Long in MPI: ranks stay in %s. Call it less often, or "
                                      "compare the ranks' times to see whether one is late.",
                                      where)};
        free(where);
    }
}

void advise_on_mpi(struct adviser *adviser)
{
    advise_on_waits(adviser);
    advise_on_messages(adviser);
    advise_on_other_calls(adviser);
}
