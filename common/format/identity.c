#include "common/format/identity.h"

#include "common/base/sys.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

struct process_status {
    char state;
    uint64_t parent, threads, start_time;
};

/* Reads fields 3, 4, 20 and 22 of /proc/PID/stat. The program's name, which comes before them, may
 * hold blanks and brackets. */
static bool read_status(const char *path, struct process_status *status)
{
    char text[512];
    uint64_t fields[23] = {0};

    sys_read_text(path, text, sizeof text);

    const char *at = strrchr(text, ')');

    if (at == NULL || at[1] == '\0')
        return false;
    status->state = at[2];
    at += 2;
    for (int field = 4; field <= 22 && (at = strchr(at, ' ')) != NULL; field++)
        fields[field] = strtoull(++at, NULL, 10);
    status->parent = fields[4];
    status->threads = fields[20];
    status->start_time = fields[22];
    return true;
}

static bool read_status_of(uint32_t pid, struct process_status *status)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/%" PRIu32 "/stat", pid);
    return read_status(path, status);
}

static uint64_t namespace_of(const char *path)
{
    struct stat status = {0};

    SYS(newfstatat, AT_FDCWD, path, &status, 0);
    return status.st_ino;
}

void identity_of_self(struct spool_identity *identity)
{
    struct process_status status = {0};
    struct utsname names = {0};

    *identity = (struct spool_identity){
        .pid = (uint32_t)SYS(getpid, 0),
        .parent_pid = (uint32_t)SYS(getppid, 0),
        .pid_namespace = namespace_of("/proc/self/ns/pid"),
        .time_namespace = namespace_of("/proc/self/ns/time"),
    };
    SYS(uname, &names);
    memcpy(identity->host, names.nodename, sizeof names.nodename);
    sys_read_text("/proc/sys/kernel/random/boot_id", identity->boot, 37);
    read_status("/proc/self/stat", &status);
    identity->start_time = status.start_time;
}

void identity_of_other(uint32_t pid, struct spool_identity *identity)
{
    struct process_status status = {0};

    read_status_of(pid, &status);
    identity->pid = pid;
    identity->parent_pid = (uint32_t)status.parent;
    identity->start_time = status.start_time;
}

void identity_token(const struct spool_identity *identity, char *token)
{
    snprintf(token, IDENTITY_TOKEN_SIZE, "%.13s-%" PRIx64 "-%" PRIu64 "-%" PRIu32, identity->boot,
             identity->pid_namespace, identity->start_time, identity->pid);
}

bool identity_from_token(const char *token, struct spool_identity *identity)
{
    char prefix[IDENTITY_TOKEN_SIZE], *rest;
    int length = snprintf(prefix, sizeof prefix, "%.13s-%" PRIx64 "-", identity->boot,
                          identity->pid_namespace);

    if (strncmp(token, prefix, (size_t)length) != 0)
        return false;
    identity->start_time = strtoull(token + length, &rest, 10);
    identity->pid = *rest == '-' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    return true;
}

bool identity_shares_clocks(const struct spool_identity *a, const struct spool_identity *b)
{
    return strcmp(a->host, b->host) == 0 && strcmp(a->boot, b->boot) == 0 &&
           a->time_namespace == b->time_namespace;
}

bool identity_proc_is_own(void)
{
    char link[16] = "";

    SYS(readlinkat, AT_FDCWD, "/proc/self", link, sizeof link - 1);
    return strtol(link, NULL, 10) == SYS(getpid, 0);
}

enum liveness identity_liveness(const struct spool_identity *other,
                                const struct spool_identity *self)
{
    struct process_status status;

    if (strcmp(other->boot, self->boot) != 0)
        return strcmp(other->host, self->host) == 0 ? IS_GONE : MAY_BE_ALIVE;
    if (other->pid_namespace != self->pid_namespace)
        return MAY_BE_ALIVE;
    if (other->pid == 0 || other->pid > INT32_MAX || SYS(kill, other->pid, 0) == -ESRCH)
        return IS_GONE;
    if (!identity_proc_is_own() || !read_status_of(other->pid, &status))
        return SYS(kill, other->pid, 0) == -ESRCH ? IS_GONE : MAY_BE_ALIVE;
    /* A start time is shown in the reader's time namespace. */
    if (other->time_namespace == self->time_namespace && status.start_time != other->start_time)
        return IS_GONE;
    /* A main thread that has left before the others is a zombie too. */
    return (status.state == 'Z' || status.state == 'X') && status.threads <= 1 ? IS_GONE : IS_ALIVE;
}

uint32_t identity_parent(uint32_t pid)
{
    struct process_status status;

    return read_status_of(pid, &status) ? (uint32_t)status.parent : 0;
}
