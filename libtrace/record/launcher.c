#include "libtrace/record/launcher.h"

#include "common/base/sys.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/settings/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <uthash.h>

/* Scripts may stand between Hydra's proxy and a rank, so this many ancestors are searched. */
#define MAX_ANCESTORS 16

/* The values that tell one launch from another, joined. The launch's key is a hash of them. */
struct launch_id {
    char text[1024];
};

static bool add_text(struct launch_id *id, const char *text)
{
    size_t used = strlen(id->text);

    if (text != NULL)
        snprintf(id->text + used, sizeof id->text - used, "%s|", text);
    return text != NULL;
}

static bool add_variable(struct launch_id *id, const char *name)
{
    return add_text(id, settings_variable(name));
}

/* Hydra's proxy has "--control-port HOST:PORT" among its arguments, and "--pgid N" to tell a
 * spawned job from its parent. */
static bool add_hydra(struct launch_id *id)
{
    uint32_t pid = (uint32_t)SYS(getppid, 0);

    for (int level = 0; level < MAX_ANCESTORS && pid > 1; level++, pid = identity_parent(pid)) {
        char path[32], words[2048] = "";
        bool found = false;

        snprintf(path, sizeof path, "/proc/%" PRIu32 "/cmdline", pid);

        const char *end = words + sys_read_text(path, words, sizeof words - 1);

        for (const char *word = words; word < end; word += strlen(word) + 1)
            if (strcmp(word, "--control-port") == 0 || (found && strcmp(word, "--pgid") == 0))
                found = add_text(id, word + strlen(word) + 1);
        if (found)
            return true;
    }
    return false;
}

static bool read_number(const char *name, uint32_t *number)
{
    const char *text = settings_variable(name);

    if (text == NULL || *text < '0' || *text > '9')
        return false;
    *number = (uint32_t)strtoul(text, NULL, 10);
    return true;
}

static bool add_slurm(struct launch_id *id)
{
    return (add_variable(id, "SLURM_STEP_ID") || add_variable(id, "SLURM_STEPID")) &&
           (add_variable(id, "SLURM_JOB_ID") || add_variable(id, "SLURM_JOBID"));
}

static void read_slurm_size(struct launcher *launcher)
{
    if (!read_number("SLURM_STEP_NUM_TASKS", &launcher->slots))
        read_number("SLURM_NTASKS", &launcher->slots);
}

/* Slurm is tried last, because mpirun may itself run under Slurm, whose variables then describe
 * mpirun and not the ranks. */
static bool identify(struct launcher *launcher, struct launch_id *id)
{
    if (read_number("OMPI_COMM_WORLD_RANK", &launcher->slot)) {
        read_number("OMPI_COMM_WORLD_SIZE", &launcher->slots);
        add_variable(id, "OMPI_MCA_orte_precondition_transports");
        add_variable(id, "PMIX_NAMESPACE");
        launcher->name = "openmpi";
        if (id->text[0] != '\0')
            return true;
    }
    if (read_number("PMI_RANK", &launcher->slot) && add_hydra(id)) {
        read_number("PMI_SIZE", &launcher->slots);
        launcher->name = "hydra";
        return true;
    }
    if (read_number("PMIX_RANK", &launcher->slot) && add_variable(id, "PMIX_NAMESPACE")) {
        launcher->name = settings_variable("SLURM_STEP_ID") != NULL ? "slurm" : "pmix";
        read_slurm_size(launcher);
        return true;
    }
    if (read_number("SLURM_PROCID", &launcher->slot) && add_slurm(id)) {
        launcher->name = "slurm";
        read_slurm_size(launcher);
        return true;
    }
    return false;
}

void launcher_random_key(char key[LAUNCHER_KEY_SIZE])
{
    uint32_t bits = (uint32_t)clock_ns(CLOCK_REALTIME);

    SYS(getrandom, &bits, sizeof bits, GRND_NONBLOCK);
    snprintf(key, LAUNCHER_KEY_SIZE, "%08" PRIx32, bits);
}

void launcher_read(struct launcher *launcher)
{
    struct launch_id id = {""};
    unsigned hash;

    *launcher = (struct launcher){0};
    if (identify(launcher, &id)) {
        launcher->is_known = true;
        HASH_VALUE(id.text, strlen(id.text), hash);
        /* The size is part of the key, so that a larger run with the same id does not fill the
         * free slots of a dead one. */
        snprintf(launcher->key, sizeof launcher->key, "%08x", hash + launcher->slots);
    } else {
        *launcher = (struct launcher){.slots = 1};
        launcher_random_key(launcher->key);
    }
}
