/* Loads each library that it is given outside the global scope, and runs its main function. The
 * first argument is "lazy", "now" or "deep". */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int mode = strcmp(argv[1], "lazy") == 0  ? RTLD_LAZY
               : strcmp(argv[1], "now") == 0 ? RTLD_NOW
                                             : RTLD_NOW | RTLD_DEEPBIND;

    for (int i = 2; i < argc; i++) {
        void *library = dlopen(argv[i], mode);
        int (*run)(int, char **) = library != NULL ? dlsym(library, "main") : NULL;

        if (library == NULL)
            printf("cannot load %s\n", argv[i]);
        else if (run == NULL)
            dlclose(library);
        else if (run(1, argv) != 0)
            return 1;
    }
    return 0;
}
