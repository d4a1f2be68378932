#include "common/settings/settings.h"

#include "common/base/ranks.h"

#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define RUN_KEY_VARIABLE "TPROF_RUN_KEY"

const struct collector collector_table[TPROF_COLLECTORS] = {
    [TPROF_COLLECT_FUNCTIONS] = {"functions", NULL, false, "functions that were built with hooks"},
    [TPROF_COLLECT_MPI] = {"mpi", "libtrace-mpi.so", true, "MPI calls and messages"},
    [TPROF_COLLECT_OPENMP] = {"openmp", "libtrace-omp.so", true, "OpenMP regions, tasks and locks"},
    [TPROF_COLLECT_THREADS] = {"threads", "libtrace-omp.so", true, "POSIX threads"},
    [TPROF_COLLECT_IO] = {"io", "libtrace-io.so", true, "file I/O"},
    [TPROF_COLLECT_LOCKS] = {"locks", "libtrace-locks.so", true,
                             "time blocked on mutexes, condition variables and barriers"},
    [TPROF_COLLECT_SAMPLES] = {"samples", "libtrace-samples.so", false,
                               "call stacks, for hot functions and lines"},
    [TPROF_COLLECT_MEMORY] = {"memory", "libtrace-memory.so", true,
                              "heap objects by allocation site"},
    [TPROF_COLLECT_GPU] = {"gpu", "libtrace-gpu.so", true, "OpenCL calls, kernels and transfers"},
};

const char *const tuning_variables[] = {"OMP_NUM_THREADS",   "OMP_PROC_BIND",
                                        "OMP_PLACES",        "OMP_SCHEDULE",
                                        "OMP_DYNAMIC",       "OMP_WAIT_POLICY",
                                        "GOMP_CPU_AFFINITY", "GOMP_SPINCOUNT",
                                        "KMP_AFFINITY",      "KMP_BLOCKTIME",
                                        "MKL_NUM_THREADS",   "OPENBLAS_NUM_THREADS",
                                        "BLIS_NUM_THREADS",  NULL};

const char *const job_id_variables[] = {
    "SLURM_JOB_ID",      "SLURM_JOBID", "PBS_JOBID", "LSB_JOBID",
    "FLUX_ENCLOSING_ID", "FLUX_JOB_ID", NULL};

/* Whether the `length` bytes at `text` are `word`, apart from blanks around it and letter case.
 * strncasecmp would follow the program's locale, in which I need not be the capital of i. */
static bool span_equals_word(const char *text, size_t length, const char *word)
{
    for (; length > 0 && strchr(BLANKS, *text) != NULL; length--)
        text++;
    while (length > 0 && strchr(BLANKS, text[length - 1]) != NULL)
        length--;
    if (length != strlen(word))
        return false;
    for (size_t i = 0; i < length; i++)
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != word[i])
            return false;
    return true;
}

static bool equals_word(const char *text, const char *word)
{
    return span_equals_word(text, strlen(text), word);
}

static const char *parse_switch(bool *setting, const char *value)
{
    if (equals_word(value, "1") || equals_word(value, "on") || equals_word(value, "yes") ||
        equals_word(value, "true"))
        *setting = true;
    else if (equals_word(value, "0") || equals_word(value, "off") || equals_word(value, "no") ||
             equals_word(value, "false"))
        *setting = false;
    else
        return "expected on or off";
    return NULL;
}

/* Reads digits with an optional decimal point, in any locale. Returns what follows, or NULL. */
static const char *read_decimal(const char *text, double *number)
{
    double scale = 1;
    bool has_point = false, has_digit = false;

    *number = 0;
    for (text += strspn(text, BLANKS);; text++) {
        if (*text >= '0' && *text <= '9') {
            *number = *number * 10 + (*text - '0');
            scale *= has_point ? 10 : 1;
            has_digit = true;
        } else if (*text == '.' && !has_point) {
            has_point = true;
        } else {
            *number /= scale;
            return has_digit ? text : NULL;
        }
    }
}

static const char *parse_size(uint64_t *setting, const char *value)
{
    static const char *const units[][3] = {
        {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"},
        {"g", "gb", "gib"}, {"t", "tb", "tib"},
    };
    double size;
    const char *unit = read_decimal(value, &size);

    for (size_t i = 0; unit != NULL && i < sizeof units / sizeof *units; i++, size *= 1024) {
        if (!equals_word(unit, units[i][0]) && !equals_word(unit, units[i][1]) &&
            !equals_word(unit, units[i][2]))
            continue;
        if (!(size >= 0x1p16 && size <= 0x1p60))
            return "the size must lie between 64K and 1048576T";
        *setting = (uint64_t)size;
        return NULL;
    }
    return "expected a size such as 500M or 1.5G";
}

static const char *parse_max_size(struct tprof_settings *settings, const char *value)
{
    return parse_size(&settings->max_size, value);
}

static const char *parse_detail(struct tprof_settings *settings, const char *value)
{
    if (equals_word(value, "all") || equals_word(value, "none"))
        settings->detail = equals_word(value, "all") ? UINT64_MAX : 0;
    else if (parse_size(&settings->detail, value) != NULL)
        return "expected all, none, or a size of at least 64K, such as 500M or 1.5G";
    settings->has_detail = true;
    return NULL;
}

static const char *parse_time(uint64_t *setting, const char *value)
{
    static const struct {
        double ns;
        const char *words[5];
    } units[] = {{1e6, {"ms", "msec"}},
                 {1e9, {"", "s", "sec", "second", "seconds"}},
                 {6e10, {"m", "min", "minute", "minutes"}},
                 {36e11, {"h", "hour", "hours"}}};
    double time;
    const char *unit = read_decimal(value, &time);

    for (size_t i = 0; unit != NULL && i < sizeof units / sizeof *units; i++) {
        for (size_t k = 0; k < 5 && units[i].words[k] != NULL; k++) {
            if (!equals_word(unit, units[i].words[k]))
                continue;
            if (!(time * units[i].ns <= 36e15))
                return "the time must be at most 10000h";
            *setting = (uint64_t)(time * units[i].ns);
            return NULL;
        }
    }
    return "expected a time such as 200ms, 5s, 30min or 1.5h";
}

/* The table has --detail before the two options that ask this. */
static const char *refuse_with_none(const struct tprof_settings *settings)
{
    return settings->has_detail && settings->detail == 0 ? "--detail none keeps no stretch" : NULL;
}

static const char *parse_detail_from(struct tprof_settings *settings, const char *value)
{
    const char *problem =
        refuse_with_none(settings) ?: parse_time(&settings->detail_from_ns, value);

    settings->has_detail_from |= problem == NULL;
    return problem;
}

static const char *parse_detail_for(struct tprof_settings *settings, const char *value)
{
    uint64_t ns = 0;
    const char *problem = refuse_with_none(settings) ?: parse_time(&ns, value);

    if (problem == NULL && ns == 0)
        return "the time must be above 0; --detail none keeps no single events";
    settings->detail_for_ns = problem == NULL ? ns : settings->detail_for_ns;
    return problem;
}

static const char *parse_sample_rate(struct tprof_settings *settings, const char *value)
{
    double rate;
    const char *unit = read_decimal(value, &rate);

    if (unit == NULL || !(equals_word(unit, "") || equals_word(unit, "hz")) ||
        strchr(value, '.') != NULL || rate < 1 || rate > 20000)
        return "expected a whole number from 1 to 20000";
    settings->sample_rate = (uint32_t)rate;
    settings->samples_are_steady = true;
    return NULL;
}

static const char *parse_collect(struct tprof_settings *settings, const char *value)
{
    uint32_t collect = settings->collect;
    bool names_samples = false, refuses_samples = settings->samples_are_refused;

    for (value += strspn(value, "," BLANKS); *value != '\0'; value += strspn(value, "," BLANKS)) {
        bool remove = *value == '-';
        int found = 0;

        value += remove || *value == '+';

        size_t length = strcspn(value, "," BLANKS);

        while (found < TPROF_COLLECTORS &&
               !span_equals_word(value, length, collector_table[found].name))
            found++;
        if (found == TPROF_COLLECTORS)
            return "no such collector; `tracerun --list` names them";
        collect = remove ? collect & ~(1U << found) : collect | 1U << found;
        names_samples |= found == TPROF_COLLECT_SAMPLES && !remove;
        refuses_samples = found == TPROF_COLLECT_SAMPLES ? remove : refuses_samples;
        value += length;
    }
    settings->collect = collect;
    settings->samples_are_steady |= names_samples;
    settings->samples_are_refused = refuses_samples;
    return NULL;
}

static const char *parse_clock(struct tprof_settings *settings, const char *value)
{
    if (!equals_word(value, "monotonic") && !equals_word(value, "auto"))
        return "expected auto or monotonic";
    settings->monotonic = equals_word(value, "monotonic");
    return NULL;
}

static const char *parse_omp_swap(struct tprof_settings *settings, const char *value)
{
    bool is_forced = equals_word(value, "force");

    if (parse_switch(&settings->omp_swap, is_forced ? "on" : value) != NULL)
        return "expected on, off or force";
    settings->omp_swap_forced = is_forced;
    return NULL;
}

static const char *parse_ranks(struct tprof_settings *settings, const char *value)
{
    const char *problem = ranks_check(value);

    if (problem == NULL)
        settings->ranks = value;
    return problem;
}

/* Any text will do. settings_run_key returns it. */
static const char *parse_run_key(struct tprof_settings *settings, const char *value)
{
    (void)settings;
    (void)value;
    return NULL;
}

#define TEXT_PARSER(field)                                                                         \
    static const char *parse_##field(struct tprof_settings *settings, const char *value)           \
    {                                                                                              \
        settings->field = value;                                                                   \
        return NULL;                                                                               \
    }
#define SWITCH_PARSER(field)                                                                       \
    static const char *parse_##field(struct tprof_settings *settings, const char *value)           \
    {                                                                                              \
        return parse_switch(&settings->field, value);                                              \
    }

TEXT_PARSER(dir)
TEXT_PARSER(filter)
TEXT_PARSER(counters)
TEXT_PARSER(buffer_dir)
SWITCH_PARSER(quiet)
SWITCH_PARSER(summary)
SWITCH_PARSER(throttle)
SWITCH_PARSER(paused)

const struct setting setting_table[] = {
    {"output", 'o', "TPROF_DIR", "DIR",
     "The result directory. The default is a new tprof-PROGRAM-KEY in the starting directory. An "
     "earlier result is never overwritten: the run takes a name beside it.",
     parse_dir},
    {"quiet", 'q', "TPROF_QUIET", NULL, "Print no notices, only errors.", parse_quiet},
    {"summary", 0, "TPROF_SUMMARY", NULL,
     "When the run ends, print a short snapshot of it on standard error, even with --quiet.",
     parse_summary},
    {"ranks", 0, "TPROF_RANKS", "LIST", "Record these ranks only, such as 1,4-6,10.", parse_ranks},
    {"collect", 'c', "TPROF_COLLECT", "LIST",
     "Add collectors to the default (functions, mpi, openmp, threads, io, and under tracerun "
     "samples): memory, locks, gpu. A minus takes one away, as in -io. Naming samples keeps their "
     "rate steady.",
     parse_collect},
    {"counters", 0, "TPROF_COUNTERS", "LIST", "Count these perf or PAPI events for each function.",
     parse_counters},
    {"sample-rate", 0, "TPROF_SAMPLE_RATE", "HZ",
     "Take this many samples, steadily, for each second of a thread's processor time. By default "
     "the rate starts at 250 and falls as the run goes on.",
     parse_sample_rate},
    {"throttle", 0, "TPROF_THROTTLE", "on|off",
     "With off, record every call, also of functions that are very frequent and very short. It "
     "implies --detail all, unless --detail or --max-size is given.",
     parse_throttle},
    {"filter", 0, "TPROF_FILTER", "FILE",
     "Include and exclude functions by rules in Score-P's filter syntax.", parse_filter},
    {"paused", 0, "TPROF_PAUSED", NULL, "Record nothing before tprof_resume() or MPI_Pcontrol(1).",
     parse_paused},
    {"omp-swap", 0, "TPROF_OMP_SWAP", "on|off|force",
     "Whether a program built with GCC runs on libomp, whose parallel regions can be recorded, "
     "where that is safe. With force, so does one that may load libraries later.",
     parse_omp_swap},
    {"clock", 0, "TPROF_CLOCK", "auto|monotonic",
     "With monotonic, use clock_gettime in place of the processor's counter.", parse_clock},
    {"detail", 0, "TPROF_DETAIL", "SIZE|all|none",
     "The room in the archive for one process's single events. The default is 32M, and less beyond "
     "128 ranks. A run that needs more keeps its beginning, its end and windows between them. The "
     "totals always cover the whole run.",
     parse_detail},
    {"detail-from", 0, "TPROF_DETAIL_FROM", "TIME",
     "Spend that room on one stretch, which begins this long after the run does, such as 30min.",
     parse_detail_from},
    {"detail-for", 0, "TPROF_DETAIL_FOR", "TIME",
     "End that stretch after this time, such as 5s, unless the room is used up earlier.",
     parse_detail_for},
    {"max-size", 0, "TPROF_MAX_SIZE", "SIZE",
     "What one process may write, such as 2G. It is also the room for single events, unless "
     "--detail gives less.",
     parse_max_size},
    {"buffer-dir", 0, "TPROF_BUFFER_DIR", "DIR",
     "Keep the threads' buffers in a private folder under this node-local one. By default they lie "
     "in the result, or under /dev/shm if that is on a network file system.",
     parse_buffer_dir},
    {"run-key", 0, RUN_KEY_VARIABLE, "TEXT",
     "Under a launcher that tprof does not know, a text that the ranks of one launch share and no "
     "other launch has. They then write one result.",
     parse_run_key},
    {0},
};

/* This avoids getenv, which bash replaces with a function that does not work before main. */
const char *settings_variable(const char *name)
{
    size_t length = strlen(name);

    for (char **entry = environ; entry != NULL && *entry != NULL; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

const char *settings_run_key(void)
{
    const char *key = settings_variable(RUN_KEY_VARIABLE);

    return key != NULL && !equals_word(key, "") ? key : NULL;
}

/* tracerun turns samples on by preloading the sampler. */
static uint32_t default_collectors(void)
{
    const char *preloaded = settings_variable("LD_PRELOAD") ?: "";
    bool has_sampler = strstr(preloaded, collector_table[TPROF_COLLECT_SAMPLES].library) != NULL;

    return ((1U << TPROF_FIRST_OPTIONAL_COLLECTOR) - 1) | has_sampler << TPROF_COLLECT_SAMPLES;
}

void settings_read(struct tprof_settings *settings,
                   void (*complain)(const struct setting *, const char *value, const char *why))
{
    *settings = (struct tprof_settings){
        .collect = default_collectors(),
        .sample_rate = 1000,
        .throttle = true,
        .omp_swap = true,
    };
    for (const struct setting *setting = setting_table; setting->option != NULL; setting++) {
        const char *value = settings_variable(setting->variable);
        const char *why =
            value == NULL || equals_word(value, "") ? NULL : setting->parse(settings, value);

        if (why != NULL)
            complain(setting, value, why);
    }
}
