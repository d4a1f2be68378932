/* tprof-watch, which the recorder starts beside a traced program: see common/format/watch.h. It
 * ends when the last of its processes has ended. */
#include "common/base/alloc.h"
#include "common/format/watch.h"
#include "tools/watch/watched.h"

#include <dirent.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static ARRAY(struct watched) processes;

/* The watcher must not keep the program's pipes, locks or folder in use. */
static void let_go_of_the_programs_files(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    struct rlimit limit;

    if (descriptors == NULL || chdir("/") != 0)
        exit(1);
    for (const struct dirent *entry; (entry = readdir(descriptors)) != NULL;) {
        int fd = (int)strtol(entry->d_name, NULL, 10);

        if (fd > STDOUT_FILENO && fd != dirfd(descriptors))
            close(fd);
    }
    closedir(descriptors);
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

/* A process that has called exec has an entry for each program, of which the last counts. */
static struct watched *find_process(uint32_t pid)
{
    for (size_t i = processes.count; i-- > 0;)
        if (processes.items[i].file.header.identity.pid == pid)
            return &processes.items[i];
    return NULL;
}

/* An exit leaves the last program to the converter. A forked child may have none, so the earlier
 * programs are saved once more. After an abort, all are saved. */
static void note_end(struct watched *last)
{
    last->has_exited = watched_has_exited(last);
    for (struct watched *process = processes.items; process <= last; process++) {
        if (process->file.header.identity.pid == last->file.header.identity.pid) {
            process->is_followed = last->has_exited && process != last;
            process->next_look_ns = process->next_save_ns = 0;
        }
    }
}

static void serve(const struct watch_request *request)
{
    struct watched *known = find_process(request->pid), added;

    if (request->kind == WATCH_END && known != NULL)
        note_end(known);
    else if (request->kind == WATCH_MODULE && known != NULL)
        binaries_add(&known->binaries, &request->module, request->path);
    else if (request->kind == WATCH_PROCESS &&
             (known == NULL || !watched_move(known, request->path)) &&
             watched_open(&added, request->path))
        *ARRAY_ADD(processes) = added;
}

static void serve_requests(void)
{
    const size_t head = offsetof(struct watch_request, path);
    struct watch_request request;

    while (read(STDIN_FILENO, &request, head) == (ssize_t)head) {
        size_t size = request.size - head;

        if (size == 0 || size > sizeof request.path ||
            read(STDIN_FILENO, request.path, size) != (ssize_t)size)
            exit(1);
        request.path[size - 1] = '\0';
        serve(&request);
    }
}

/* Sleeps until a request arrives, a process ends, or the next look at one is due. */
static void sleep_until_needed(void)
{
    struct pollfd *events = xcalloc(processes.count + 1, sizeof *events);
    int least = INT_MAX;

    events[processes.count] = (struct pollfd){STDIN_FILENO, POLLIN, 0};
    for (size_t i = 0; i < processes.count; i++) {
        int milliseconds = watched_next_look(&processes.items[i], &events[i]);

        least = milliseconds < least ? milliseconds : least;
    }
    poll(events, processes.count + 1, least);
    for (size_t i = 0; i < processes.count; i++)
        processes.items[i].has_news = events[i].revents != 0;
    free(events);
}

static void look_at_processes(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < processes.count; i++) {
        if (watched_look(&processes.items[i]))
            processes.items[kept++] = processes.items[i];
        else
            watched_close(&processes.items[i]);
    }
    processes.count = kept;
}

int main(void)
{
    let_go_of_the_programs_files();
    for (serve_requests(); processes.count > 0; serve_requests()) {
        sleep_until_needed();
        /* A process may have named a binary just before it died. */
        serve_requests();
        look_at_processes();
    }
    return 0;
}
