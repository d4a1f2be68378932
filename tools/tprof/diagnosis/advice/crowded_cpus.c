/* Advice on ranks that were kept off a processor, and on what that explains of the other advice. */
#include "common/base/sort.h"
#include "common/base/text.h"
#include "tools/tprof/diagnosis/advice/sources.h"

#include <math.h>
#include <string.h>

/* Crowded CPUs are full if they were at least this busy. */
#define BUSY_SHARE 0.8

/* How to say things to a launcher. A number follows each option that ends in "=" or ":". */
static const struct launcher_options {
    const char *launcher;
    const char *cores_of_rank, *core_each, *unbound;
} LAUNCHERS[] = {
    {"slurm", "srun --cpu-bind=cores --cpus-per-task=", "srun --cpu-bind=cores",
     "srun --cpu-bind=none"},
    {"hydra", "mpiexec -bind-to core:", "mpiexec -bind-to core", "mpiexec -bind-to none"},
    {"intel", "mpirun -genv I_MPI_PIN_DOMAIN=", "mpirun -genv I_MPI_PIN_DOMAIN=core",
     "mpirun -genv I_MPI_PIN=off"},
    /* gforker binds no rank, so the advice names the launcher that MPICH has for that. */
    {"gforker", "mpiexec.hydra -bind-to core:", "mpiexec.hydra -bind-to core",
     "mpiexec.hydra -bind-to none"},
    {"flux", "flux run -o cpu-affinity=per-task --cores-per-task=",
     "flux run -o cpu-affinity=per-task", "flux run -o cpu-affinity=off"},
    {"pals", "mpiexec --cpu-bind depth --depth=", "mpiexec --cpu-bind core",
     "mpiexec --cpu-bind none"},
    {"jsrun", "jsrun --tasks_per_rs=1 --bind=rs --cpu_per_rs=", "jsrun --bind=packed:1",
     "jsrun --bind=none"},
    {NULL, "mpirun --bind-to core --map-by slot:PE=", "mpirun --map-by core --bind-to core",
     "mpirun --bind-to none"},
};

static const struct launcher_options *options_for(const struct process *process)
{
    const char *name = property_text(&process->properties, PROPERTY_LAUNCHER) ?: "";
    const struct launcher_options *options = LAUNCHERS;

    while (options->launcher != NULL && strcmp(options->launcher, name) != 0)
        options++;
    return options;
}

/* A variable by which an OpenMP runtime binds threads, with its value; or NULL. */
static const char *binding_variable(const struct process *process)
{
    static const char *const NAMES[] = {
        "OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY=", "KMP_AFFINITY="};

    EACH (property, process->properties)
        for (size_t i = 0; i < COUNT_OF(NAMES); i++)
            if (strcmp(property->name, PROPERTY_VARIABLE) == 0 &&
                starts_with(property->text, NAMES[i]))
                return property->text;
    return NULL;
}

static char *remedy_for_crowding(const struct trace *trace, const struct crowding *crowding)
{
    const struct process *process = &trace->processes.items[crowding->process];
    const struct launcher_options *options = options_for(process);
    double usable = property_number(&process->properties, PROPERTY_USABLE_CPUS);
    const char *variable = binding_variable(process);
    uint32_t team = (crowding->host_threads + crowding->host_ranks - 1) / crowding->host_ranks;

    if (usable < crowding->host_ranks)
        return xasprintf("The job has only %.0f there: start at most %.0f rank%s on each host "
                         "(-n %.0f for one host), or ask for more CPUs.",
                         usable, usable, plural((uint32_t)usable), usable);
    if (usable < crowding->host_threads)
        return xasprintf("The job has only %.0f there: use fewer threads, as with "
                         "OMP_NUM_THREADS=%u, or fewer ranks, or ask for more CPUs.",
                         usable, (uint32_t)usable / crowding->host_ranks);
    if (property_text(&process->properties, PROPERTY_LAUNCHER) == NULL)
        return xasprintf("Widen the binding that %s has set.",
                         variable ?: "taskset, numactl or the program");
    if (team == 1)
        return xasprintf("Give each rank a core of its own, as with %s.", options->core_each);
    if (variable == NULL)
        return xasprintf("Give each rank a core for each of its threads, as with %s%u.",
                         options->cores_of_rank, team);
    return xasprintf("Give each rank a core for each of its threads, as with %s%u, and see that %s "
                     "does not put them together.",
                     options->cores_of_rank, team, variable);
}

static char *explain_crowding(const struct trace *trace, const struct crowding *crowding)
{
    char *remedy = remedy_for_crowding(trace, crowding);
    char *text = xasprintf("On %s%s, %u working threads of %s share %u CPU%s (%s). %s",
                           trace->hosts.items[crowding->host],
                           crowding->crowded_hosts > 1 ? " and other hosts" : "", crowding->threads,
                           crowding->ranks, crowding->cpu_count, plural(crowding->cpu_count),
                           crowding->cpus, remedy);

    free(remedy);
    return text;
}

/* Two launches on one host bind their ranks to the same cores, however many others are idle. */
static char *explain_intruders(const struct trace *trace, const struct process *process)
{
    double usable = property_number(&process->properties, PROPERTY_USABLE_CPUS);
    bool is_bound = bound_cpus(&trace->locations.items[process->first]) < usable &&
                    property_text(&process->properties, PROPERTY_LAUNCHER) != NULL;

    return xasprintf("On %s, other processes or a CPU quota took that time. Stop them, or take a "
                     "node of your own, as with sbatch --exclusive.%s%s%s",
                     process->host != NONE ? trace->hosts.items[process->host] : "its host",
                     is_bound ? " If other cores are idle, use " : "",
                     is_bound ? options_for(process)->unbound : "", is_bound ? "." : "");
}

/* While one thread is kept off its processor, all others may wait for it. Advice stays only if that
 * explains less than half of it. Returns whether any was taken away. */
static bool excuse_waits(struct adviser *adviser, double seconds, bool lowers_gains)
{
    size_t count = adviser->list.count, kept = 0;

    EACH (advice, adviser->list) {
        if (advice->rests_on_waiting && advice->gain <= 2 * seconds) {
            free(advice->text);
            continue;
        }
        if (advice->rests_on_waiting && lowers_gains)
            advice->gain -= seconds;
        adviser->list.items[kept++] = *advice;
    }
    adviser->list.count = kept;
    return kept < count;
}

/* Threads that sleep while they wait take turns on such CPUs without standing in a queue. */
static bool are_full(const struct adviser *adviser, const struct crowding *crowding)
{
    struct span window = waits_of(adviser)->window;

    return crowding->cpus != NULL &&
           crowding->cpu_seconds >=
               BUSY_SHARE * crowding->cpu_count *
                   trace_seconds(adviser->trace, (double)(window.end - window.begin));
}

static bool has_advice_on_waiting(const struct adviser *adviser)
{
    EACH (advice, adviser->list)
        if (advice->rests_on_waiting)
            return true;
    return false;
}

static char *describe_loss(const struct adviser *adviser, const struct contention *contention,
                           double seconds)
{
    struct words share = in_words(UNIT_FRACTION, seconds / adviser->window);

    if (contention->loser == NONE)
        return xasprintf("threads were kept off a processor for an estimated %s", share.text);
    return xasprintf(contention->held_up > 1 ? "%s were kept off a processor for up to %s"
                                             : "%s was kept off a processor for %s",
                     contention->ranks, share.text);
}

void advise_on_crowded_cpus(struct adviser *adviser, const struct overview *overview)
{
    const struct trace *trace = adviser->trace;
    const struct contention *contention = &overview->contention;
    const struct crowding *crowding = &overview->crowding;
    bool is_measured = contention->loser != NONE, is_full = are_full(adviser, crowding);
    double seconds = is_measured ? contention->most_lost
                     : is_full
                         ? (1 - (double)crowding->cpu_count / crowding->threads) * adviser->window
                         : 0;
    bool is_major = is_worth_advice(adviser, seconds, HELD_UP_SHARE);
    bool explains_advice = excuse_waits(adviser, fmax(seconds, contention->all_lost), is_major);
    bool bars_advice = is_full && has_advice_on_waiting(adviser);

    adviser->must_mend_cpus_first = is_major || bars_advice;
    if (is_major || explains_advice || bars_advice) {
        const struct process *worst =
            &trace->processes.items[is_measured ? contention->loser : crowding->process];
        char *loss = describe_loss(adviser, contention, seconds);
        char *cause = crowding->cpus != NULL ? explain_crowding(trace, crowding)
                                             : explain_intruders(trace, worst);

        *ARRAY_ADD(adviser->list) = (struct advice){
            .kind = ADVICE_CPU_CONTENTION,
            .command = "info",
            .gain = seconds,
            .function = NONE,
            .site = NONE,
            .rank = worst->rank,
            .text =
                xasprintf("CPU contention: %s of the time. %s %s", loss, cause,
                          bars_advice ? "Until then the CPUs are full, and less waiting would "
                                        "gain nothing."
                                      : "The waits that this causes are no fault of the program.")};
        free(loss);
        free(cause);
    }
}
