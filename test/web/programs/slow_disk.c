/* Preloaded, this holds up the opening of a file in a folder named slow: it makes the folder
 * `held`, and waits until that has been removed. It does so once. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *fopen(const char *path, const char *mode)
{
    static bool has_held;
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");

    if (strstr(path, "/slow/") != NULL && !has_held) {
        has_held = mkdir("held", 0777) == 0;
        while (access("held", F_OK) == 0)
            usleep(10000);
    }
    return real(path, mode);
}
