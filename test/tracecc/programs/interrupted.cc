/* A signal handler that is first called inside the program's malloc, on a small stack of its own,
 * and functions that are first called on a small thread. The allocator ends the program with status
 * 3 if it is entered twice. The program prints whether the handler kept to a few kilobytes. */
#include <clocale>
#include <cstdio>
#include <cstring>
#include <pthread.h>
#include <signal.h>
#include <tprof.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define UNSEEN __attribute__((no_instrument_function))

extern "C" void *__libc_malloc(size_t size);
extern "C" void *__libc_calloc(size_t count, size_t size);
extern "C" void *__libc_realloc(void *memory, size_t size);

static volatile bool is_armed, is_allocating;
static volatile int calls;
static char signal_stack[256 * 1024];
static char *volatile handler_frame;

UNSEEN static void enter_allocator()
{
    if (is_allocating)
        _exit(3);
    if (!is_armed)
        return;
    is_armed = false;
    is_allocating = true;
    raise(SIGUSR1);
    is_allocating = false;
}

extern "C" UNSEEN void *malloc(size_t size)
{
    enter_allocator();
    return __libc_malloc(size);
}

extern "C" UNSEEN void *calloc(size_t count, size_t size)
{
    enter_allocator();
    return __libc_calloc(count, size);
}

extern "C" UNSEEN void *realloc(void *memory, size_t size)
{
    enter_allocator();
    return __libc_realloc(memory, size);
}

/* The demangler needs stack in proportion to the length of a name. */
template <int depth> struct nested {
    template <class inner> struct with_a_long_name_of_its_own {
    };
    using type = with_a_long_name_of_its_own<typename nested<depth - 1>::type>;
};
template <> struct nested<0> {
    using type = int;
};

template <class type> KEEP void kept(type)
{
    calls = calls + 1;
}

template <class type> KEEP void dropped(type)
{
    calls = calls + 1;
}

template <int depth> KEEP void work()
{
    tprof_begin(depth % 2 ? "dropped phase" : "kept phase");
    kept(typename nested<depth>::type());
    dropped(typename nested<depth>::type());
    tprof_end(depth % 2 ? "dropped phase" : "kept phase");
}

UNSEEN static void handle(int)
{
    handler_frame = (char *)__builtin_frame_address(0);
    work<14>();
}

static void *run_thread(void *)
{
    work<15>();
    return nullptr;
}

int main()
{
    stack_t stack = {signal_stack, 0, sizeof signal_stack};
    struct sigaction action = {};
    pthread_attr_t small;
    pthread_t thread;

    setlocale(LC_ALL, "C.UTF-8");
    memset(signal_stack, 'x', sizeof signal_stack - 1);
    action.sa_handler = handle;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, nullptr);
    sigaction(SIGUSR1, &action, nullptr);
    is_armed = true;
    void *volatile memory = malloc(1);

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 16384);
    pthread_create(&thread, &small, run_thread, memory);
    pthread_join(thread, nullptr);

    long used = handler_frame - (signal_stack + strspn(signal_stack, "x"));

    printf("%d calls on %s stack\n", calls, used < 4096 ? "little" : "much");
}
