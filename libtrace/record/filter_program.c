/* A process that has called exec always sends SIGCHLD to its parent. So tprof-filter is the child
 * of a go-between, which calls no exec and sends no signal. The go-between shares the program's
 * memory, but has a stack and descriptors of its own. The calling thread sleeps until it ends. */
#include "libtrace/record/filter_program.h"

#include "common/base/sys.h"
#include "common/settings/settings.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/module_search.h"

#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define STACK_SIZE ((size_t)128 * 1024)
#define LIBRARY_PATH "LD_LIBRARY_PATH"
/* The go-between closes these descriptors, so its socket pair gets them. */
#define OWN_END STDIN_FILENO
#define FILTER_END STDOUT_FILENO

/* ThreadSanitizer takes a call of `clone` for a fork. This is the C library's other name for it. */
int plain_clone(int (*run)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

struct exchange {
    struct filter_request request;
    const char *module_path, *text;
    char *stacks; /* that of tprof-filter until its exec, then that of the go-between */
    struct verdicts *verdicts;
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

static struct verdicts *read_verdicts(void)
{
    struct verdicts head = {0}, *verdicts;

    if (!transfer(SYS_read, &head, sizeof head) ||
        (verdicts = pages_new(verdicts_size(&head))) == NULL)
        return NULL;
    *verdicts = head;
    if (transfer(SYS_read, verdicts->functions, verdicts_size(&head) - sizeof head))
        return verdicts;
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

    int child = plain_clone(exec_filter, exchange->stacks + STACK_SIZE,
                            CLONE_VM | CLONE_VFORK | SIGCHLD, exchange);

    SYS(close, FILTER_END);
    if (child < 0)
        return 1;
    if (transfer(SYS_write, &exchange->request, sizeof exchange->request) &&
        transfer(SYS_write, exchange->text, exchange->request.text_size))
        exchange->verdicts = read_verdicts();
    SYS(close, OWN_END);
    SYS(wait4, child, NULL, 0, NULL);
    return 0;
}

const struct verdicts *filter_program_run(const struct module *module, const char *text,
                                          size_t size)
{
    struct module_search search = {.address = module->start};

    module_search_run(&search);

    struct exchange exchange = {
        {search.definition, size}, module->path, text, pages_new(2 * STACK_SIZE), NULL};

    if (exchange.stacks == NULL)
        return NULL;

    int child = plain_clone(go_between, exchange.stacks + 2 * STACK_SIZE, CLONE_VM | CLONE_VFORK,
                            &exchange);

    if (child > 0)
        SYS(wait4, child, NULL, __WCLONE, NULL);
    pages_free(exchange.stacks, 2 * STACK_SIZE);
    return exchange.verdicts;
}
