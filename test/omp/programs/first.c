/* A library with a constructor that must run once. Linked with -z initfirst, it takes from tprof
 * the right to start first, as libpthread does before glibc 2.34. */
#include <unistd.h>

__attribute__((constructor)) static void say(void)
{
    if (write(STDOUT_FILENO, "library\n", 8) != 8)
        _exit(1);
}
