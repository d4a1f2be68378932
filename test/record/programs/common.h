/* Helpers for the programs in this folder, which are built as C and as C++. Each takes the name of
 * a scenario as its first argument. */
#ifndef COMMON_H
#define COMMON_H
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A function that is recorded, under the same name in both languages. */
#ifdef __cplusplus
#define TRACED extern "C" __attribute__((noinline))
#else
#define TRACED __attribute__((noinline))
#endif
#define UNTRACED static __attribute__((no_instrument_function, unused))

/* Keeps a call from being optimised away, or from becoming a jump. */
#define WORK() __asm__ volatile("" ::: "memory")
#define LEAF(name)                                                                                 \
    TRACED void name(void)                                                                         \
    {                                                                                              \
        WORK();                                                                                    \
    }

struct scenario {
    const char *name;
    void (*play)(void);
};

static char **arguments;

UNTRACED int play(char **argv, const struct scenario *scenario)
{
    arguments = argv;
    setvbuf(stdout, NULL, _IONBF, 0);
    while (scenario->name != NULL && (argv[1] == NULL || strcmp(scenario->name, argv[1]) != 0))
        scenario++;
    if (scenario->name == NULL)
        return 127;
    scenario->play();
    puts("done");
    return 0;
}

UNTRACED int asks_for(const char *word)
{
    return arguments[2] != NULL && strcmp(arguments[2], word) == 0;
}

UNTRACED void await(pid_t child)
{
    int status = -1;

    waitpid(child, &status, 0);
    printf("child %d\n", status);
}

#endif
