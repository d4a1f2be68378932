#include "tools/watch/watched.h"

#include "common/base/sys.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "common/format/usage.h"
#include "tools/watch/readings.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define MILLISECOND UINT64_C(1000000)
/* The time between two looks is a part of the process's age, within these bounds. */
#define LOOKS_PER_AGE 16
#define LEAST_GAP_NS (20 * MILLISECOND)
#define MOST_GAP_NS (500 * MILLISECOND)
/* So is the time between two copies of node-local buffers. */
#define SAVES_PER_AGE 8
#define MOST_SAVE_GAP_NS (2000 * MILLISECOND)
/* The time between two questions to the result's file system whether a header still exists. */
#define CHECK_GAP_NS (60000 * MILLISECOND)
/* The kernel tells how a process ended only once its parent has waited for it. */
#define PARENT_WAIT_NS (500 * MILLISECOND)

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

/* PIDFD_GET_INFO with PIDFD_INFO_EXIT, from the headers of Linux 6.15. */
struct exit_query {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t status;
};
#define EXIT_QUERY _IOWR(0xff, 11, struct exit_query)
#define HAS_EXIT_STATUS 8

static int open_header(const char *folder, int flags)
{
    char *path = xasprintf("%s/" SPOOL_HEADER, folder);
    int fd = open(path, flags);

    free(path);
    return fd;
}

static bool read_header(int fd, struct spool_process *header)
{
    return pread(fd, header, sizeof *header, 0) == sizeof *header && header->magic == SPOOL_MAGIC &&
           header->version == SPOOL_VERSION;
}

/* Opens the header that the process keeps current, which may be a node-local one. */
static int open_mapped_header(const char *folder, struct spool_process *header)
{
    int fd = open_header(folder, O_RDWR);

    if (read_header(fd, header) && header->local_folder[0] != '\0') {
        close(fd);
        fd = open_header(header->local_folder, O_RDWR);
    }
    if (read_header(fd, header))
        return fd;
    close(fd);
    return -1;
}

static bool is_gone(const struct watched *process)
{
    const struct spool_identity *identity = &process->file.header.identity;

    return identity_liveness(identity, identity) == IS_GONE;
}

static void set_next_look(struct watched *process, uint64_t now)
{
    uint64_t gap = (now - process->file.header.first.monotonic_ns) / LOOKS_PER_AGE;

    process->next_look_ns = now + (gap < LEAST_GAP_NS  ? LEAST_GAP_NS
                                   : gap > MOST_GAP_NS ? MOST_GAP_NS
                                                       : gap);
}

bool watched_open(struct watched *process, const char *folder)
{
    struct spool_identity self;

    *process = (struct watched){0};
    process->header_fd = open_mapped_header(folder, &process->file.header);
    if (process->header_fd < 0)
        return false;
    process->folder = xstrdup(folder);
    process->binaries.follows = process->file.header.slot != 0;
    process->next_check_ns = clock_ns(CLOCK_MONOTONIC) + CHECK_GAP_NS;
    /* The recorder may not have named its watcher in the header yet. */
    identity_of_self(&self);
    process->file.pulse.watcher_pid = self.pid;
    process->file.pulse.watcher_start_time = self.start_time;
    process->file.pulse.usable_cpus = usable_cpus();
    process->pidfd = (int)SYS(pidfd_open, process->file.header.identity.pid, 0);
    /* The id of a process that has gone may be another's by now. */
    if (is_gone(process))
        process->gone_since_ns = clock_ns(CLOCK_MONOTONIC);
    else
        set_next_look(process, clock_ns(CLOCK_MONOTONIC));
    return true;
}

bool watched_move(struct watched *process, const char *folder)
{
    struct spool_process header;

    /* After an exec, the folder is another one. */
    if (strcmp(folder, process->folder) == 0)
        return true;

    int fd = open_mapped_header(folder, &header);

    if (fd < 0)
        return false;
    close(fd);
    if (header.first.ticks != process->file.header.first.ticks)
        return false;
    free(process->folder);
    process->folder = xstrdup(folder);
    return true;
}

bool watched_has_exited(const struct watched *process)
{
    struct spool_process header;

    return read_header(process->header_fd, &header) && header.state == SPOOL_EXITED;
}

int watched_next_look(const struct watched *process, struct pollfd *event)
{
    uint64_t now = clock_ns(CLOCK_MONOTONIC), due = process->next_look_ns;

    /* A pidfd becomes readable at the end, and hangs up when the parent has waited. */
    *event = (struct pollfd){process->pidfd, process->gone_since_ns == 0 ? POLLIN : 0, 0};
    return due > now ? (int)((due - now + MILLISECOND - 1) / MILLISECOND) : 0;
}

static void write_pulse(const struct watched *process)
{
    const size_t start = offsetof(struct spool_process_file, pulse.alive);

    sys_write_at(process->header_fd, (const char *)&process->file + start,
                 sizeof process->file - start, start);
}

static void take_memory(const char *status, uint64_t age_ms, struct spool_pulse *pulse)
{
    uint64_t peak = usage_bytes(status, USAGE_PEAK_RSS);
    uint64_t bytes = peak > pulse->peak_rss_bytes ? peak : usage_bytes(status, USAGE_RSS);

    readings_add(&pulse->rss, (struct spool_reading){age_ms, bytes});
    pulse->peak_rss_bytes = peak;
    pulse->peak_virtual_bytes = usage_bytes(status, USAGE_PEAK_VIRTUAL);
}

/* Any thread shows the memory of the process, except a main thread that has left before the others.
 */
static void read_memory(uint32_t pid, uint64_t age_ms, struct spool_pulse *pulse)
{
    char path[32 + NAME_MAX], status[4096];

    snprintf(path, sizeof path, "/proc/%u/task", pid);

    DIR *threads = opendir(path);

    if (threads == NULL)
        return;
    for (const struct dirent *thread; (thread = readdir(threads)) != NULL;) {
        if (thread->d_name[0] == '.')
            continue;
        snprintf(path, sizeof path, "/proc/%u/task/%s/status", pid, thread->d_name);
        sys_read_text(path, status, sizeof status);
        if (usage_bytes(status, USAGE_PEAK_RSS) != 0) {
            take_memory(status, age_ms, pulse);
            break;
        }
    }
    closedir(threads);
}

/* Returns whether the process still lived after the readings, which are then its own. */
static bool take_pulse(struct watched *process)
{
    const struct spool_process *header = &process->file.header;
    struct spool_pulse pulse = process->file.pulse;
    clockid_t clock;

    pulse.alive = clock_anchor(header->is_monotonic);

    uint64_t age_ms = (pulse.alive.monotonic_ns - header->first.monotonic_ns) / MILLISECOND;

    if (starvation_look(&process->starvation, header->identity.pid, pulse.alive.monotonic_ns))
        readings_add(&pulse.starved, (struct spool_reading){age_ms, 1 + process->starvation.ns});
    read_memory(header->identity.pid, age_ms, &pulse);
    if (clock_getcpuclockid((pid_t)header->identity.pid, &clock) == 0)
        pulse.cpu_ns = clock_ns(clock) ?: pulse.cpu_ns;
    if (is_gone(process))
        return false;
    process->file.pulse = pulse;
    return true;
}

/* Returns SPOOL_NOT_ENDED if it is worth asking again. */
static enum spool_ending ask_for_ending(struct watched *process, uint64_t now)
{
    struct exit_query query = {.mask = HAS_EXIT_STATUS};

    if (ioctl(process->pidfd, EXIT_QUERY, &query) != 0)
        return SPOOL_ENDED_SOMEHOW;
    if ((query.mask & HAS_EXIT_STATUS) == 0)
        return now < process->gone_since_ns + PARENT_WAIT_NS ? SPOOL_NOT_ENDED
                                                             : SPOOL_ENDED_SOMEHOW;
    process->file.pulse.exit_status =
        WIFEXITED(query.status) ? WEXITSTATUS(query.status) : -WTERMSIG(query.status);
    return WIFEXITED(query.status) ? SPOOL_ENDED_BY_EXIT : SPOOL_ENDED_BY_SIGNAL;
}

static bool is_node_local(const struct watched *process)
{
    return process->file.header.local_folder[0] != '\0';
}

/* An exec that fails lets the program run on, and the next one gives it another end. */
static bool is_saved_as_replaced(const struct watched *process)
{
    const struct spool_process *header = &process->file.header;

    return header->state == SPOOL_REPLACED && process->saved_end == header->end_time;
}

static void save_buffers(struct watched *process, uint64_t now)
{
    uint64_t gap = (now - process->file.header.first.monotonic_ns) / SAVES_PER_AGE;
    bool has_gone = process->gone_since_ns != 0;
    bool is_due = has_gone || process->is_followed ||
                  (now >= process->next_save_ns && !is_saved_as_replaced(process));

    if (!is_node_local(process) || !is_due)
        return;

    bool is_whole = buffers_save(&process->buffers, process->folder, process->header_fd,
                                 &process->file, has_gone);

    process->saved_end = is_whole ? process->file.header.end_time : 0;
    buffers_save_pulse(&process->buffers, &process->file, has_gone);
    process->next_save_ns = now + (gap < MOST_SAVE_GAP_NS ? gap : MOST_SAVE_GAP_NS);
}

/* Whether the process was converted or left out, or its result deleted. A node-local header may
 * also have gone because its folder was emptied, and the buffers are then still to be saved. */
static bool has_lost_its_files(struct watched *process, uint64_t now)
{
    struct stat status;

    if (!is_node_local(process) && process->gone_since_ns == 0 && now < process->next_check_ns)
        return false;
    process->next_check_ns = now + CHECK_GAP_NS;
    if (fstat(process->header_fd, &status) == 0 && status.st_nlink > 0)
        return false;

    char *header = xasprintf("%s/" SPOOL_HEADER, process->folder);
    char *digest = xasprintf("%s/" SPOOL_DIGEST, process->folder);
    bool is_lost = access(header, F_OK) != 0 || access(digest, F_OK) == 0;

    free(header);
    free(digest);
    return is_lost;
}

/* Returns false once all is done for a process that has ended without converting its spool. */
static bool look_after_death(struct watched *process, uint64_t now)
{
    struct spool_process_file *file = &process->file;
    enum spool_ending ending = ask_for_ending(process, now);

    /* A scheduler may be about to kill the watcher too, so the most valuable comes first. */
    write_pulse(process);
    if (!process->has_last_copy)
        save_buffers(process, now);
    process->has_last_copy = true;
    binaries_save_all(&process->binaries, process->folder);
    process->next_look_ns = process->gone_since_ns + PARENT_WAIT_NS;
    file->pulse.ending = ending;
    if (ending == SPOOL_NOT_ENDED)
        return true;
    buffers_save_pulse(&process->buffers, file, true);
    write_pulse(process);
    return false;
}

static void note_death(struct watched *process, uint64_t now)
{
    process->gone_since_ns = now;
    /* The pidfd has woken us at the very moment, unless we were held up ourselves. */
    if (process->has_news && now < process->next_look_ns + MOST_GAP_NS)
        process->file.pulse.alive = clock_anchor(process->file.header.is_monotonic);
}

bool watched_look(struct watched *process)
{
    const struct spool_process *header = &process->file.header;
    uint64_t now = clock_ns(CLOCK_MONOTONIC);

    if (process->has_exited)
        return false;
    if (!process->has_news && now < process->next_look_ns)
        return true;
    if (process->gone_since_ns == 0 && !take_pulse(process))
        note_death(process, now);

    /* The header is read after the pulse, which is of another program if there was an exec. */
    if (!read_header(process->header_fd, &process->file.header) || header->state == SPOOL_EXITED ||
        has_lost_its_files(process, now))
        return false;
    if (process->gone_since_ns != 0 && header->state != SPOOL_REPLACED)
        return look_after_death(process, now);
    if (header->state == SPOOL_RUNNING)
        write_pulse(process);
    save_buffers(process, now);
    if (process->gone_since_ns != 0 || process->is_followed)
        return false;
    set_next_look(process, now);
    if (binaries_save_some(&process->binaries, process->folder, now - header->first.monotonic_ns))
        process->next_look_ns = now;
    return true;
}

void watched_close(struct watched *process)
{
    binaries_free(&process->binaries);
    buffers_free(&process->buffers);
    free(process->starvation.threads.items);
    close(process->header_fd);
    close(process->pidfd);
    free(process->folder);
}
