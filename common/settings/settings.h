/* The recorder's settings. One table drives the variables, tracerun's options, its help and its
 * man page. Nothing here allocates. */
#ifndef TPROF_SETTINGS_SETTINGS_H
#define TPROF_SETTINGS_SETTINGS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A "collector" is one sort of data that --collect can turn on or off. */
enum tprof_collector {
    TPROF_COLLECT_FUNCTIONS,
    TPROF_COLLECT_MPI,
    TPROF_COLLECT_OPENMP,
    TPROF_COLLECT_THREADS,
    TPROF_COLLECT_IO,
    TPROF_COLLECT_LOCKS,
    TPROF_COLLECT_SAMPLES,
    TPROF_COLLECT_MEMORY,
    TPROF_COLLECT_GPU,
    TPROF_COLLECTORS
};

/* This collector and those after it are off by default, except for samples under tracerun. */
#define TPROF_FIRST_OPTIONAL_COLLECTOR TPROF_COLLECT_LOCKS
#define TPROF_COUNTERS_LIBRARY "libtrace-counters.so"

/* The values of all settings; setting_table explains each. A text that was not given is NULL, and
 * the others point into the environment. */
struct tprof_settings {
    const char *dir;
    const char *ranks;
    const char *filter;
    const char *counters;
    const char *buffer_dir;
    uint64_t max_size; /* bytes; 0 for no limit */
    uint64_t detail;   /* bytes, or UINT64_MAX for all; only if `has_detail` */
    uint64_t detail_from_ns, detail_for_ns;
    bool has_detail, has_detail_from;
    uint32_t collect;     /* one bit for each enum tprof_collector */
    uint32_t sample_rate; /* samples a second */
    /* Samples were asked for, by name or by a rate. Otherwise their rate falls with time. */
    bool samples_are_steady;
    bool samples_are_refused; /* by -samples */
    bool quiet;
    bool summary;
    bool throttle;
    bool paused;
    bool monotonic;
    bool omp_swap, omp_swap_forced;
};

/* The description of one setting. */
struct setting {
    const char *option;
    char letter; /* the short option, or 0 */
    const char *variable;
    const char *argument; /* NULL for an option that takes none and means "1" */
    const char *help;
    /* Returns NULL, or what is wrong with `value`, in which case `settings` is unchanged. */
    const char *(*parse)(struct tprof_settings *settings, const char *value);
};

struct collector {
    const char *name;
    const char *library; /* the adapter to preload for it, or NULL */
    bool needs_preload;  /* false if the recorder can load that adapter later */
    const char *help;
};

/* setting_table ends with an entry whose option is NULL. */
extern const struct setting setting_table[];
extern const struct collector collector_table[TPROF_COLLECTORS];

/* The only variables whose values a result stores. Both lists end with NULL. Of the second, the
 * first that is set counts. */
extern const char *const tuning_variables[];
extern const char *const job_id_variables[];

/* The first traced process of a run puts the result's path into this variable, for the processes
 * that it starts. An empty value means that it does not record. */
#define TPROF_RUN_VARIABLE "TPROF_RUN"

/* The value of an environment variable, or NULL. */
const char *settings_variable(const char *name);

/* The text of --run-key, or NULL. It is needed before the other settings. */
const char *settings_run_key(void);

/* Reads the environment. A wrong value is passed to `complain` and keeps its default. */
void settings_read(struct tprof_settings *settings,
                   void (*complain)(const struct setting *, const char *value, const char *why));

#endif
