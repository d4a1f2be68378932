#include "libtrace/record/launcher.h"

#include "common/base/sys.h"
#include "common/format/clock.h"
#include "common/settings/settings.h"
#include "libtrace/record/ancestors.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <uthash.h>

/* The values that tell one launch from another, hashed together. */
struct launch_id {
    uint32_t hash;
};

static bool add_text(struct launch_id *id, const char *text)
{
    unsigned hash;

    if (text == NULL || *text == '\0')
        return false;
    HASH_VALUE(text, strlen(text), hash);
    id->hash = id->hash * 31 + hash;
    return true;
}

static bool add_variable(struct launch_id *id, const char *name)
{
    return add_text(id, settings_variable(name));
}

static bool has_variable(const char *name)
{
    return settings_variable(name) != NULL;
}

static bool read_number(const char *name, uint32_t *number)
{
    const char *text = name != NULL ? settings_variable(name) : NULL;

    if (text == NULL || *text < '0' || *text > '9')
        return false;
    *number = (uint32_t)strtoul(text, NULL, 10);
    return true;
}

/* Each of the following adds to the id what all ranks of one launch have in common, on all hosts.
 * It returns false if that is missing. */

/* The namespace is a small number, which the next job uses again. */
static bool identify_jsrun(struct launch_id *id)
{
    add_variable(id, "LSB_JOBID");
    return add_variable(id, "PMIX_NAMESPACE");
}

static bool identify_open_mpi(struct launch_id *id)
{
    bool has_secret = add_variable(id, "OMPI_MCA_orte_precondition_transports");

    return add_variable(id, "PMIX_NAMESPACE") || has_secret;
}

static bool identify_intel(struct launch_id *id)
{
    add_variable(id, "PMI_SPAWNED");
    return add_variable(id, "I_MPI_HYDRA_UUID");
}

/* Hydra's proxy has "--control-port HOST:PORT" among its arguments, and "--pgid N" to tell a
 * spawned job from its parent. */
static bool identify_hydra(struct launch_id *id)
{
    char value[288];

    if (!ancestors_option("--control-port", value, sizeof value))
        return false;
    add_text(id, value);
    if (ancestors_option("--pgid", value, sizeof value))
        add_text(id, value);
    return true;
}

/* gforker starts all ranks itself, on its own host. It gives them a socket or its port. */
static bool identify_gforker(struct launch_id *id)
{
    char token[IDENTITY_TOKEN_SIZE];
    uint32_t fd;

    if (!has_variable("MPI_APPNUM"))
        return false;
    add_variable(id, "PMI_SPAWNED");
    return add_variable(id, "PMI_PORT") ||
           (read_number("PMI_FD", &fd) && ancestors_maker_of_socket((int)fd, token) &&
            add_text(id, token));
}

/* A job's id is unique only within one instance of Flux, and each batch job has its own. */
static bool identify_flux(struct launch_id *id)
{
    add_variable(id, "FLUX_JOB_ID_PATH");
    return add_variable(id, "FLUX_JOB_ID");
}

/* A job that is queued again keeps its id. */
static bool identify_slurm(struct launch_id *id)
{
    add_variable(id, "SLURM_CLUSTER_NAME");
    add_variable(id, "SLURM_RESTART_COUNT");
    return (add_variable(id, "SLURM_STEP_ID") || add_variable(id, "SLURM_STEPID")) &&
           (add_variable(id, "SLURM_JOB_ID") || add_variable(id, "SLURM_JOBID"));
}

/* srun --mpi=cray_shasta imitates PALS, with the id JOB.STEP where that has a UUID. */
static bool identify_pals(struct launch_id *id)
{
    const char *application = settings_variable("PALS_APID") ?: "";

    return !(has_variable("SLURM_STEP_ID") && strchr(application, '.') != NULL) &&
           add_text(id, application);
}

/* Under srun --mpi=pmix, Slurm's own variables say more. */
static bool identify_pmix(struct launch_id *id)
{
    const char *space = settings_variable("PMIX_NAMESPACE") ?: "";

    return !(has_variable("SLURM_PROCID") && strstr(space, "slurm.") == space) &&
           add_text(id, space);
}

/* A launcher may run under another, and its ranks then inherit the outer one's variables. So those
 * that are usually the inner ones come first, and those that set others' variables before these. */
static const struct kind {
    const char *name;
    const char *rank, *sizes[2]; /* variables */
    bool (*identify)(struct launch_id *id);
    const char *daemons[3]; /* how the names of the processes that start its ranks begin */
    bool is_outer;          /* it is often used to start the daemons of another launcher */
} KINDS[] = {
    {"jsrun", "JSM_NAMESPACE_RANK", {"JSM_NAMESPACE_SIZE"}, identify_jsrun, {"jsmd"}, true},
    {"openmpi",
     "OMPI_COMM_WORLD_RANK",
     {"OMPI_COMM_WORLD_SIZE"},
     identify_open_mpi,
     {"orte", "prte", "mpi"},
     false},
    {"intel", "PMI_RANK", {"PMI_SIZE"}, identify_intel, {"hydra_pmi", "pmi_proxy"}, false},
    /* With a port in place of a socket, neither of these two tells the size. */
    {"hydra", "PMI_ID", {NULL}, identify_hydra, {"hydra_pmi"}, false},
    {"gforker", "PMI_ID", {NULL}, identify_gforker, {"mpiexec"}, false},
    {"hydra", "PMI_RANK", {"PMI_SIZE"}, identify_hydra, {"hydra_pmi"}, false},
    {"gforker", "PMI_RANK", {"PMI_SIZE"}, identify_gforker, {"mpiexec"}, false},
    {"flux", "FLUX_TASK_RANK", {"FLUX_JOB_SIZE"}, identify_flux, {"flux-shell"}, true},
    {"pals", "PALS_RANKID", {"PMI_SIZE"}, identify_pals, {"palsd"}, true},
    {"pmix", "PMIX_RANK", {NULL}, identify_pmix, {"prte"}, false},
    {"slurm",
     "SLURM_PROCID",
     {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"},
     identify_slurm,
     {"slurmstepd"},
     true},
};
#define KIND_COUNT (sizeof KINDS / sizeof *KINDS)

static bool is_daemon_of(const struct kind *kind, const struct starter *starter)
{
    for (size_t i = 0; i < sizeof kind->daemons / sizeof *kind->daemons; i++)
        if (kind->daemons[i] != NULL && strstr(starter->name, kind->daemons[i]) == starter->name)
            return true;
    return false;
}

/* Of the launchers whose variables are there, returns the one whose daemon started this process,
 * else the first, or NULL. A run key says that an unknown launcher is at work, so an outer one then
 * counts only by its daemon. */
static const struct kind *find_kind(bool has_run_key, struct launch_id *found_id)
{
    const struct kind *found = NULL;
    struct launch_id ids[KIND_COUNT] = {0};
    bool is_there[KIND_COUNT];
    size_t count = 0;
    uint32_t slot;

    for (size_t i = 0; i < KIND_COUNT; i++)
        count += is_there[i] = read_number(KINDS[i].rank, &slot) && KINDS[i].identify(&ids[i]);

    struct starter starter =
        count + has_run_key > 1 ? ancestors_starter() : (struct starter){"", ""};

    for (size_t i = 0; i < KIND_COUNT; i++) {
        bool is_starter = is_daemon_of(&KINDS[i], &starter);

        if (!is_there[i] || (!is_starter && (found != NULL || (has_run_key && KINDS[i].is_outer))))
            continue;
        found = &KINDS[i];
        *found_id = ids[i];
        if (is_starter)
            break;
    }
    return found;
}

static void read_job_id(struct launcher *launcher)
{
    const char *id = NULL;

    for (const char *const *name = job_id_variables; *name != NULL && (id == NULL || !*id); name++)
        id = settings_variable(*name);
    snprintf(launcher->job_id, sizeof launcher->job_id, "%s", id ?: "");
}

void launcher_random_key(char key[LAUNCHER_KEY_SIZE])
{
    uint32_t bits = (uint32_t)clock_ns(CLOCK_REALTIME);

    SYS(getrandom, &bits, sizeof bits, GRND_NONBLOCK);
    snprintf(key, LAUNCHER_KEY_SIZE, "%08" PRIx32, bits);
}

/* The size is part of the key, so that a larger run with the same id does not fill the free slots
 * of a dead one. */
static void write_key(struct launcher *launcher, uint32_t hash)
{
    snprintf(launcher->key, sizeof launcher->key, "%08" PRIx32, hash + launcher->slots);
}

void launcher_read(struct launcher *launcher)
{
    const char *run_key = settings_run_key();
    struct launch_id id = {0};
    const struct kind *kind = find_kind(run_key != NULL, &id);

    *launcher =
        (struct launcher){.is_known = kind != NULL, .awaits_rank = kind == NULL && run_key != NULL};
    read_job_id(launcher);
    if (kind != NULL) {
        launcher->name = kind->name;
        read_number(kind->rank, &launcher->slot);
        if (!read_number(kind->sizes[0], &launcher->slots))
            read_number(kind->sizes[1], &launcher->slots);
    }
    if (add_text(&id, run_key) || kind != NULL) {
        write_key(launcher, id.hash);
    } else {
        launcher->slots = 1;
        launcher_random_key(launcher->key);
    }
}

void launcher_set_rank(struct launcher *launcher, uint32_t rank, uint32_t world_size)
{
    launcher->awaits_rank = false;
    launcher->slot = rank;
    launcher->slots = world_size;
    write_key(launcher, (uint32_t)strtoul(launcher->key, NULL, 16));
}
