/* Lets a test program run the function that its argument names. */
#ifndef SCENES_H
#define SCENES_H
#include <string.h>

struct scene {
    const char *name;
    void (*play)(void);
};

#define SCENE(function)                                                                            \
    {                                                                                              \
        .name = #function, .play = (function)                                                      \
    }

/* `scenes` ends with {0}. Returns the program's status. */
static inline int play(const struct scene *scenes, int count, char **arguments)
{
    for (; count > 1 && scenes->name != NULL; scenes++) {
        if (strcmp(arguments[1], scenes->name) == 0) {
            scenes->play();
            return 0;
        }
    }
    return 2;
}

#endif
