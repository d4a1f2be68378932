/* A process that has called exec always sends SIGCHLD to its parent. So tprof-filter is the child
 * of a go-between, a side task that calls no exec and sends no signal. */
#include "libtrace/record/filter_program.h"

#include "common/base/sys.h"
#include "common/settings/settings.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/side_task.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY_PATH "LD_LIBRARY_PATH"
/* The go-between closes these descriptors, so its socket pair gets them. */
#define OWN_END STDIN_FILENO
#define FILTER_END STDOUT_FILENO
/* This holds the verdicts on ten million functions. */
#define SHARED_ROOM ((size_t)256 << 20)

struct exchange {
    struct filter_request request;
    const char *module_path, *text;
    struct verdicts *verdicts;
    bool is_shared; /* it lies in shared memory, and the verdicts follow it there */
};

static char program[PATH_MAX];
/* tprof-filter gets none of the program's environment but this, which may lead it to libdw. */
static char *library_path;

void filter_program_locate(void)
{
    /* Unlike tprof_private_path, this takes no lock of the loader. */
    struct module_search search = {.address = (uintptr_t)filter_program_locate};
    const char *recorder = module_search_run(&search) ? search.module.loader_name : "";
    const char *inherited = settings_variable(LIBRARY_PATH);
    size_t folder = (size_t)(basename(recorder) - recorder);

    if (folder + sizeof FILTER_PROGRAM <= sizeof program)
        memcpy(mempcpy(program, recorder, folder), FILTER_PROGRAM, sizeof FILTER_PROGRAM);
    if (inherited != NULL)
        library_path = alloc_text_copy(inherited - strlen(LIBRARY_PATH "="));
}

/* `call` is SYS_read or SYS_write. */
static bool transfer(long call, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        long moved = sys_call(call, OWN_END, (long)bytes + (long)done, (long)(size - done), 0, 0);

        if (moved <= 0)
            return false;
        done += (size_t)moved;
    }
    return true;
}

static struct verdicts *room_for(struct exchange *exchange, size_t size)
{
    if (!exchange->is_shared)
        return pages_new(size);
    return size <= SHARED_ROOM - sizeof *exchange ? (struct verdicts *)(exchange + 1) : NULL;
}

static struct verdicts *read_verdicts(struct exchange *exchange)
{
    struct verdicts head = {0}, *verdicts;

    if (!transfer(SYS_read, &head, sizeof head) ||
        (verdicts = room_for(exchange, verdicts_size(&head))) == NULL)
        return NULL;
    *verdicts = head;
    if (transfer(SYS_read, verdicts->functions, verdicts_size(&head) - sizeof head))
        return verdicts;
    if (!exchange->is_shared)
        pages_free(verdicts, verdicts_size(&head));
    return NULL;
}

static int exec_filter(void *data)
{
    const struct exchange *exchange = data;
    const char *arguments[] = {program, exchange->module_path, NULL};
    const char *environment[] = {library_path, NULL};

    SYS(dup3, FILTER_END, STDIN_FILENO, 0);
    SYS(execve, program, arguments, environment);
    return 127;
}

static int go_between(void *data)
{
    struct exchange *exchange = data;
    int ends[2];

    SYS(close, OWN_END);
    SYS(close, FILTER_END);
#ifdef SYS_close_range
    SYS(close_range, 0, UINT_MAX, 0);
#endif
    if (SYS(socketpair, AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return 1;

    int child = side_task_run(exec_filter, exchange, SIGCHLD);

    SYS(close, FILTER_END);
    if (child < 0)
        return 1;
    if (transfer(SYS_write, &exchange->request, sizeof exchange->request) &&
        transfer(SYS_write, exchange->text, exchange->request.text_size))
        exchange->verdicts = read_verdicts(exchange);
    SYS(close, OWN_END);
    SYS(wait4, child, NULL, 0, NULL);
    return 0;
}

/* Under valgrind the go-between has only a copy of the program's private memory. */
static struct exchange *share(struct exchange *exchange)
{
    struct exchange *shared = mmap(NULL, SHARED_ROOM, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (shared == MAP_FAILED)
        return exchange;
    *shared = *exchange;
    shared->is_shared = true;
    return shared;
}

static void trim(struct exchange *shared)
{
    size_t page = (size_t)getpagesize();
    size_t used = sizeof *shared + (shared->verdicts != NULL ? verdicts_size(shared->verdicts) : 0);

    used = (used + page - 1) / page * page;
    pages_free((char *)shared + used, SHARED_ROOM - used);
}

const struct verdicts *filter_program_run(const struct module *module, const char *text,
                                          size_t size)
{
    struct module_search search = {.address = module->start};

    module_search_run(&search);

    struct exchange own = {{search.definition, size}, module->path, text, NULL, false};
    struct exchange *exchange = recorder.is_under_valgrind ? share(&own) : &own;

    recorder_lock();
    side_task_run_unseen(go_between, exchange);
    recorder_unlock();
    if (exchange->is_shared)
        trim(exchange);
    return exchange->verdicts;
}
