/* Loads plugins by bare names that only its own RUNPATH leads to. */
#include "common.h"

#include <dlfcn.h>

UNTRACED void *call(const char *library, const char *name, int times)
{
    void *plugin = dlopen(library, RTLD_NOW);

    if (plugin == NULL) {
        puts(dlerror());
        exit(127);
    }

    void *function = dlsym(plugin, name);

    while (times-- > 0)
        ((void (*)(void))function)();
    dlclose(plugin);
    return function;
}

int main(void)
{
    void *first = call("liba.so", "from_a", 2), *second = call("libb.so", "from_b", 3);

    call("liba.so", "from_a", 5);
    printf("same address: %d\n", first == second);
    return 0;
}
