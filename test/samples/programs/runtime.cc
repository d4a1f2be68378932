// Keeps the loader, the allocator and the C++ unwinder busy on several threads.
#include "spin.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static std::atomic<int> destroyed;

struct Counted {
    ~Counted()
    {
        destroyed++;
    }
};

static KEPT void thrower()
{
    Counted counted;

    SPIN(1000);
    throw 1;
}

static void call_plugin(const char *path, const char *name, long steps)
{
    void *plugin = dlopen(path, RTLD_NOW);

    reinterpret_cast<void (*)(long)>(dlsym(plugin, name))(steps);
    dlclose(plugin);
}

static void churn(bool is_odd)
{
    for (int i = 0; i < 1000; i++) {
        void *volatile memory = malloc(1 + 997 * i);

        call_plugin(is_odd ? "./first.so" : "./second.so", is_odd ? "first" : "second", 1000);
        free(memory);
        try {
            thrower();
        } catch (int) {
        }
    }
}

static void *cancelled(void *)
{
    Counted counted;

    for (;;) {
        SPIN(100000);
        pthread_testcancel();
    }
}

static void stress()
{
    std::vector<std::thread> threads;
    pthread_t victim;
    Dl_info unwinder;
    int failures = 0, status;

    pthread_create(&victim, nullptr, cancelled, nullptr);
    threads.reserve(4);
    for (int i = 0; i < 4; i++)
        threads.emplace_back(churn, i % 2);
    for (int i = 0; i < 20; i++) {
        if (fork() == 0) {
            SPIN(2000000);
            _exit(0);
        }
        failures += wait(&status) < 0 || status != 0;
    }
    pthread_cancel(victim);
    pthread_join(victim, nullptr);
    for (auto &thread : threads)
        thread.join();
    dladdr(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"), &unwinder);
    printf("%d destroyed, %d failures, by %s\n", destroyed.load(), failures,
           basename(unwinder.dli_fname));
}

int main(int argc, char **)
{
    if (argc == 1) {
        stress();
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        call_plugin("./first.so", "first", 60000000);
        call_plugin("./second.so", "second", 20000000);
    }
}
