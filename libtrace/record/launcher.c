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

/* How far below Hydra's proxy a rank may run, behind scripts. */
#define MAX_ANCESTORS 16

struct token {
    char text[1024];
};

static bool add_text(struct token *token, const char *text)
{
    size_t used = strlen(token->text);

    if (text != NULL)
        snprintf(token->text + used, sizeof token->text - used, "%s|", text);
    return text != NULL;
}

static bool add_variable(struct token *token, const char *name)
{
    return add_text(token, settings_variable(name));
}

/* Hydra's proxy has "--control-port HOST:PORT" among its arguments, and "--pgid N" to tell a
 * spawned job from its parent. */
static bool add_hydra(struct token *token)
{
    uint32_t pid = (uint32_t)SYS(getppid, 0);

    for (int level = 0; level < MAX_ANCESTORS && pid > 1; level++, pid = identity_parent(pid)) {
        char path[32], words[2048] = "";
        bool found = false;

        snprintf(path, sizeof path, "/proc/%" PRIu32 "/cmdline", pid);

        const char *end = words + sys_read_text(path, words, sizeof words - 1);

        for (const char *word = words; word < end; word += strlen(word) + 1)
            if (strcmp(word, "--control-port") == 0 || (found && strcmp(word, "--pgid") == 0))
                found = add_text(token, word + strlen(word) + 1);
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

static bool add_slurm(struct token *token)
{
    return (add_variable(token, "SLURM_STEP_ID") || add_variable(token, "SLURM_STEPID")) &&
           (add_variable(token, "SLURM_JOB_ID") || add_variable(token, "SLURM_JOBID"));
}

static void read_slurm_size(struct launcher *launcher)
{
    if (!read_number("SLURM_STEP_NUM_TASKS", &launcher->slots))
        read_number("SLURM_NTASKS", &launcher->slots);
}

/* In this order, because mpirun may itself run under Slurm, whose variables then describe it. */
static bool identify(struct launcher *launcher, struct token *token)
{
    if (read_number("OMPI_COMM_WORLD_RANK", &launcher->slot)) {
        read_number("OMPI_COMM_WORLD_SIZE", &launcher->slots);
        add_variable(token, "OMPI_MCA_orte_precondition_transports");
        add_variable(token, "PMIX_NAMESPACE");
        if (token->text[0] != '\0')
            return true;
    }
    if (read_number("PMI_RANK", &launcher->slot) && add_hydra(token))
        return read_number("PMI_SIZE", &launcher->slots), true;
    if (read_number("PMIX_RANK", &launcher->slot) && add_variable(token, "PMIX_NAMESPACE"))
        return read_slurm_size(launcher), true;
    if (read_number("SLURM_PROCID", &launcher->slot) && add_slurm(token))
        return read_slurm_size(launcher), true;
    return false;
}

void launcher_random_key(char key[12])
{
    uint32_t bits = (uint32_t)clock_ns(CLOCK_REALTIME);

    SYS(getrandom, &bits, sizeof bits, GRND_NONBLOCK);
    snprintf(key, 12, "%08" PRIx32, bits);
}

void launcher_read(struct launcher *launcher)
{
    struct token token = {""};
    unsigned hash;

    *launcher = (struct launcher){0};
    if (identify(launcher, &token)) {
        launcher->is_known = true;
        HASH_VALUE(token.text, strlen(token.text), hash);
        /* Where a token repeats, a larger run must not fill the free slots of a dead one. */
        snprintf(launcher->key, sizeof launcher->key, "%08x", hash + launcher->slots);
    } else {
        *launcher = (struct launcher){.slots = 1};
        launcher_random_key(launcher->key);
    }
}
