#include "tools/tprof/diagnosis/advice.h"

#include "tools/tprof/map.h"
#include "tools/tprof/report/report.h"
#include "tools/tprof/sort.h"

#include <math.h>
#include <string.h>

/* Waits that all ranks cause alike may be the machine's noise, and MPI's own time may be needed, so
 * these are worth a word only from this share on. */
#define BEYOND_DOUBT 0.15
/* Fewer tiny messages or requests than this, for each rank, are no flood. */
#define FLOOD 1000
#define MOST_ADVICE 5
#define PATH_WORDS 3

struct adviser {
    const struct trace *trace;
    const struct overview *overview;
    const struct diagnosis *diagnosis;
    struct advice_list list;
};

static double mean_seconds(const struct adviser *adviser, double ticks)
{
    return trace_seconds(adviser->trace, ticks) / adviser->overview->ranks;
}

static bool reaches(const struct adviser *adviser, double seconds, double share)
{
    return seconds > 0 && seconds >= share * adviser->overview->window &&
           seconds >= NOTICEABLE * adviser->overview->elapsed;
}

static const char *label_of(const struct adviser *adviser, uint32_t function)
{
    return adviser->trace->functions.items[function].label;
}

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
    EACH (row, adviser->diagnosis->critical_paths)
        if (row->id == path)
            return trace_seconds(adviser->trace, critical_imbalance(row));
    return 0;
}

static char *explain_fault(const struct adviser *adviser, const struct fault *fault)
{
    const struct cause *cause = fault->largest;
    const struct place *places = adviser->diagnosis->places.items;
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
    const struct place *late = &adviser->diagnosis->places.items[cause->late_place];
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
    const struct wait_row *row = adviser->diagnosis->waits.items;

    if (adviser->diagnosis->waits.count == 0 || !reaches(adviser, seconds, BEYOND_DOUBT))
        return;

    const struct place *place = &adviser->diagnosis->places.items[row->place];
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

    EACH (cause, adviser->diagnosis->causes)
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

    EACH (place, adviser->diagnosis->places) {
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
    if (slowest != NULL && adviser->diagnosis->waits_are_whole &&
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
    EACH (place, adviser->diagnosis->places) {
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
                            xasprintf("Long in MPI: ranks stay in %s, which usually means that "
                                      "another rank is late. Compare the ranks' times.",
                                      where)};
        free(where);
    }
}

/* OpenMP */

static void advise_on_regions(struct adviser *adviser)
{
    EACH (region, adviser->overview->openmp->regions) {
        double gain = trace_seconds(adviser->trace, region->gain);

        if (!region->is_nested && reaches(adviser, gain, WORTH_A_WORD))
            *ARRAY_ADD(adviser->list) = (struct advice){
                "openmp_imbalance",
                "omp",
                gain,
                region->function,
                NONE,
                NONE,
                xasprintf("OpenMP imbalance: in %s, threads wait at barriers for %s of the time. "
                          "Share its work evenly, as with schedule(dynamic).",
                          label_of(adviser, region->function),
                          in_words(UNIT_FRACTION, region->imbalance / region->time).text)};
    }
}

static void advise_on_locks(struct adviser *adviser, double workers)
{
    const struct openmp *openmp = adviser->overview->openmp;

    EACH (lock, openmp->locks) {
        const struct function *function = &adviser->trace->functions.items[lock->function];
        const char *site = trace_site_text(adviser->trace, lock->site);
        double gain = mean_seconds(adviser, lock->wait) / workers;

        if (function->paradigm == OTF2_PARADIGM_OPENMP && reaches(adviser, gain, WORTH_A_WORD))
            *ARRAY_ADD(adviser->list) = (struct advice){
                "lock_contention",
                "omp",
                gain,
                lock->function,
                lock->site,
                NONE,
                xasprintf("Contention: threads wait for each other in %s%s%s. Hold the lock for "
                          "less time, or give each thread data of its own.",
                          function->label, site != NULL ? " at " : "",
                          site != NULL ? basename(site) : "")};
    }
}

static void advise_on_serial(struct adviser *adviser, double workers)
{
    const struct trace *trace = adviser->trace;
    const uint64_t *times = adviser->diagnosis->serial_time.items;
    uint32_t longest = NONE;
    double serial = 0;

    for (uint32_t path = 0; path < adviser->diagnosis->serial_time.count; path++) {
        const char *kind = function_kind(&trace->functions.items[trace_path(trace, path).function]);

        if (strcmp(kind, "io") == 0 || strcmp(kind, "gpu") == 0)
            continue;
        serial += mean_seconds(adviser, (double)times[path]);
        longest = longest == NONE || times[path] > times[longest] ? path : longest;
    }
    if (longest == NONE || !reaches(adviser, serial * (1 - 1 / workers), WORTH_A_WORD))
        return;

    uint32_t function = trace_path(trace, longest).function;
    char *where =
        is_root(&trace->functions.items[function])
            ? xstrdup(
                  "functions that were not recorded (tracecc or tracerun -c samples names them)")
            : trace_path_text(trace, longest, PATH_WORDS, NONE);

    *ARRAY_ADD(adviser->list) = (struct advice){
        "serial",
        "tree",
        serial * (1 - 1 / workers),
        function,
        NONE,
        NONE,
        xasprintf("Serial section: for %s only the main thread works, most of all in %s. Run that "
                  "in parallel too.",
                  in_words(UNIT_SECONDS, serial).text, where)};
    free(where);
}

static void advise_on_threads(struct adviser *adviser)
{
    double workers = 0;

    for (uint32_t i = 0; i < adviser->trace->locations.count; i++)
        workers += is_worker(adviser->trace, adviser->diagnosis, i);
    workers /= adviser->overview->ranks;
    if (workers <= 1)
        return;
    advise_on_regions(adviser);
    advise_on_locks(adviser, workers);
    if (!adviser->diagnosis->window_has_pause)
        advise_on_serial(adviser, workers);
}

/* Files */

static double small_ticks(const struct io_row *row)
{
    return (double)(row->totals.small_ticks[IO_READING] + row->totals.small_ticks[IO_WRITING]);
}

static double other_ticks(const struct io_row *row)
{
    return (double)io_ticks(&row->totals) - small_ticks(row);
}

/* Adds advice with the caller that spends most by `ticks_of`, and returns that place in words. */
static char *blame_caller(struct adviser *adviser, struct advice *advice,
                          double (*ticks_of)(const struct io_row *))
{
    const struct trace *trace = adviser->trace;
    const struct io_row *worst = adviser->overview->io->callers.items;

    EACH (row, adviser->overview->io->callers)
        worst = ticks_of(row) > ticks_of(worst) ? row : worst;

    struct io_key key = worst->key;
    bool has_caller = key.caller != NONE && !is_root(&trace->functions.items[key.caller]);
    const char *site = trace_site_text(trace, key.site);

    advice->function = has_caller ? key.caller : key.call;
    advice->site = key.site;
    return xasprintf(
        "%s%s%s%s%s%s on %s", has_caller ? label_of(adviser, key.caller) : "",
        has_caller ? " > " : "", key.call != NONE ? label_of(adviser, key.call) : "I/O",
        site != NULL ? " (" : "", site != NULL ? basename(site) : "", site != NULL ? ")" : "",
        key.file != NONE ? trace->files.items[key.file].path : "no file");
}

/* The others mostly wait for the slowest process, so its time is what there is to gain. */
static double slowest_by(const struct adviser *adviser, double (*ticks_of)(const struct io_row *))
{
    double ticks = 0;

    EACH (row, adviser->overview->io->processes)
        ticks = fmax(ticks, ticks_of(row));
    return fmin(trace_seconds(adviser->trace, ticks), adviser->overview->elapsed);
}

static void advise_on_files(struct adviser *adviser)
{
    const struct io_totals *all = &adviser->overview->io->all.totals;
    bool writes = all->small_ticks[IO_WRITING] >= all->small_ticks[IO_READING];
    double calls = (double)all->small_calls[writes ? IO_WRITING : IO_READING];
    double bytes = (double)all->small_bytes[writes ? IO_WRITING : IO_READING];
    struct advice small = {writes ? "tiny_writes" : "tiny_reads", "io",
                           slowest_by(adviser, small_ticks), .rank = NONE};
    struct advice other = {"file_io", "io", slowest_by(adviser, other_ticks), .rank = NONE};

    if (adviser->overview->io->callers.count == 0)
        return;
    if (calls >= FLOOD / 10.0 && reaches(adviser, small.gain, WORTH_A_WORD)) {
        char *where = blame_caller(adviser, &small, small_ticks);

        small.text = xasprintf("Many tiny %s: %s requests of %s on average, which cost most in %s. "
                               "Buffer them into larger ones.",
                               writes ? "writes" : "reads", in_words(UNIT_COUNT, calls).text,
                               in_words(UNIT_BYTES, bytes / calls).text, where);
        *ARRAY_ADD(adviser->list) = small;
        free(where);
    }
    if (reaches(adviser, other.gain, BEYOND_DOUBT)) {
        char *where = blame_caller(adviser, &other, other_ticks);

        other.text = xasprintf("Slow file I/O, most of all in %s. Move less data, or use a faster "
                               "file system.",
                               where);
        *ARRAY_ADD(adviser->list) = other;
        free(where);
    }
}

static void advise_on_devices(struct adviser *adviser)
{
    struct activity_totals devices = adviser->overview->devices;

    if (devices.devices == 0)
        return;
    if (devices.idle > devices.busy && reaches(adviser, devices.idle, WORTH_A_WORD))
        *ARRAY_ADD(adviser->list) = (struct advice){
            "device_idle",
            "gpu",
            devices.idle,
            NONE,
            NONE,
            NONE,
            xasprintf(
                "Idle device: it has nothing to do for %s of the time between its first and last "
                "command. Submit more work before waiting, or overlap the host's work with it.",
                in_words(UNIT_FRACTION, devices.idle / (devices.idle + devices.busy)).text)};
    if (devices.transfers > devices.kernels && reaches(adviser, devices.transfers, WORTH_A_WORD))
        *ARRAY_ADD(adviser->list) =
            (struct advice){"device_transfers",
                            "gpu",
                            devices.transfers,
                            NONE,
                            NONE,
                            NONE,
                            xasprintf("Device transfers: they take %s, and the kernels only %s. "
                                      "Keep the data on the device.",
                                      in_words(UNIT_SECONDS, devices.transfers).text,
                                      in_words(UNIT_SECONDS, devices.kernels).text)};
}

static int by_gain(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;

    return COMPARE(b->gain, a->gain) ?: strcmp(a->text, b->text);
}

struct advice_list find_advice(const struct trace *trace, const struct overview *overview)
{
    struct adviser adviser = {trace, overview, overview->diagnosis, {0}};

    if (overview->ranks == 0)
        return adviser.list;
    advise_on_waits(&adviser);
    advise_on_messages(&adviser);
    advise_on_other_calls(&adviser);
    advise_on_threads(&adviser);
    advise_on_files(&adviser);
    advise_on_devices(&adviser);
    SORT(adviser.list, by_gain);
    while (adviser.list.count > MOST_ADVICE)
        free(adviser.list.items[--adviser.list.count].text);
    return adviser.list;
}

void advice_free(struct advice_list *list)
{
    EACH (advice, *list)
        free(advice->text);
    free(list->items);
}
