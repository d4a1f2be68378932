/* embed LIBRARY ROUNDS: starts an interpreter, computes in it for 0.1 s and ends it, ROUNDS times.
 * Unless it is LINKED, the library is loaded at a new address each time. With no rounds, the
 * library is used for something that runs no Python code. */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#define SCRIPT                                                                                     \
    "import time\n"                                                                                \
    "def embedded():\n"                                                                            \
    "    end = time.thread_time() + 0.1\n"                                                         \
    "    while time.thread_time() < end:\n"                                                        \
    "        for _ in range(10000): pass\n"                                                        \
    "embedded()\n"
#define CALL(library, type, name) ((type(*)())dlsym(library, #name))

#ifdef LINKED
/* Naming the type gives the program its own copy of it. */
extern char PyCode_Type[];
char *volatile code_type;
#endif

static int run_script(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    Dl_info place;

    if (library == NULL || !dladdr(dlsym(library, "Py_Initialize"), &place))
        return 1;
    CALL(library, void, Py_Initialize)();

    int status = ((int (*)(const char *))dlsym(library, "PyRun_SimpleString"))(SCRIPT);

    CALL(library, void, Py_Finalize)();
    dlclose(library);
#ifdef LINKED
    code_type = PyCode_Type;
#else
    if (mmap(place.dli_fbase, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
        place.dli_fbase)
        return 2;
#endif
    return status;
}

static void ask_for_version(const char *path)
{
    const char *(*version)() = CALL(dlopen(path, RTLD_NOW), const char *, Py_GetVersion);

    while (clock() < CLOCKS_PER_SEC / 10)
        for (int i = 0; i < 10000; i++)
            version();
}

int main(int argc, char **argv)
{
    long rounds = argc == 3 ? strtol(argv[2], NULL, 10) : -1;
    int status = 0;

    if (rounds == 0)
        ask_for_version(argv[1]);
    for (long i = 0; i < rounds && status == 0; i++)
        status = run_script(argv[1]);
    return status;
}
