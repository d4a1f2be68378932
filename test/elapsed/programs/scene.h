/* A program plays the scene that its argument names. It prints what its own clocks say of some
 * calls, as JSON, and the tests compare tprof's figures with that. */
#ifndef SCENE_H
#define SCENE_H
#include "test/samples/programs/spin.h"

#include <stdio.h>
#include <string.h>

struct scene {
    const char *name;
    void (*play)(void);
};

static inline double wall_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct spent {
    double wall, cpu;
};

#define ADD_TIME(spent, call)                                                                      \
    do {                                                                                           \
        double wall = wall_seconds(), cpu = thread_seconds();                                      \
                                                                                                   \
        call;                                                                                      \
        (spent).cpu += thread_seconds() - cpu;                                                     \
        (spent).wall += wall_seconds() - wall;                                                     \
    } while (0)

static inline void tell(const char *name, struct spent spent)
{
    printf("\"%s\": {\"wall\": %f, \"cpu\": %f},\n", name, spent.wall, spent.cpu);
}

#define TELL(function)                                                                             \
    do {                                                                                           \
        struct spent once = {0};                                                                   \
                                                                                                   \
        ADD_TIME(once, function());                                                                \
        tell(#function, once);                                                                     \
    } while (0)

static inline int play(const struct scene *scenes, const char *name)
{
    struct spent all = {0};

    while (scenes->name != NULL && strcmp(scenes->name, name) != 0)
        scenes++;
    if (scenes->name == NULL)
        return 2;
    puts("{");
    ADD_TIME(all, scenes->play());
    tell("all", all);
    puts("\"end\": 0}");
    return 0;
}

#endif
