/* moving FIRST SECOND [displace]: touches 2000 pages on one processor, then 3000 on another. */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((no_instrument_function)) static void touch(const char *processor, size_t pages)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory =
        mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(atoi(processor), &set);
    if (sched_setaffinity(0, sizeof set, &set) != 0)
        exit(1);
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        memory[i * page] = 1;
}

void first(const char *processor)
{
    touch(processor, 2000);
}

void second(const char *processor)
{
    touch(processor, 3000);
}

int main(int argc, char **argv)
{
    first(argv[1]);
    if (argc > 3)
        close(creat("displaced", 0666));
    second(argv[2]);
    return 0;
}
