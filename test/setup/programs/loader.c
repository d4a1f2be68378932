/* loader WORD...: loads each word that has a slash. "close" unloads the last library, "wait" makes
 * the file `ready` and waits to be killed, and a digit is the exit status. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    void *library = NULL;

    for (int i = 1; i < argc; i++) {
        if (strchr(argv[i], '/') != NULL) {
            library = dlopen(argv[i], RTLD_NOW);
            if (library == NULL)
                abort();
        } else if (strcmp(argv[i], "close") == 0 && library != NULL) {
            dlclose(library);
        } else if (strcmp(argv[i], "wait") == 0) {
            mknod("ready", S_IFREG | 0600, 0);
            pause();
        } else {
            return argv[i][0] - '0';
        }
    }
    return 0;
}
