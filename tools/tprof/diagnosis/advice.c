/* Advice on threads, files and devices, and the order of all advice. */
#include "tools/tprof/diagnosis/adviser.h"

#include <math.h>
#include <string.h>

#define MOST_ADVICE 5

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
    const uint64_t *times = adviser->waits->serial_time.items;
    uint32_t longest = NONE;
    double serial = 0;

    for (uint32_t path = 0; path < adviser->waits->serial_time.count; path++) {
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
        workers += is_worker(adviser->trace, adviser->waits, i);
    workers /= adviser->overview->ranks;
    if (workers <= 1)
        return;
    advise_on_regions(adviser);
    advise_on_locks(adviser, workers);
    if (!adviser->waits->window_has_pause)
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
    struct device_totals devices = adviser->overview->devices;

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
    struct adviser adviser = {trace, overview, overview->waits, {0}};

    if (overview->ranks == 0)
        return adviser.list;
    advise_on_mpi(&adviser);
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
