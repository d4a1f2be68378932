#include "io/site.h"

#include "libtrace/adapter.h"
#include "libtrace/unwind/unwind.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

#define MAX_RUNTIMES 8

/* The code of the run-time libraries that the program started with, which are never unloaded. */
static struct code_range {
    uintptr_t start, size;
} runtimes[MAX_RUNTIMES];
static _Atomic int runtime_count;

static bool is_runtime(const char *path)
{
    static const char *const names[] = {"libstdc++.", "libc++.",  "libgfortran",
                                        "libifcore",  "libflang", "libnvf."};
    const char *name = basename(path);

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncmp(name, names[i], strlen(names[i])) == 0)
            return true;
    }
    return false;
}

static int note_runtime(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < object->dlpi_phnum && runtime_count < MAX_RUNTIMES; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            is_runtime(object->dlpi_name)) {
            runtimes[runtime_count] =
                (struct code_range){object->dlpi_addr + segment->p_vaddr, segment->p_memsz};
            runtime_count++;
        }
    }
    return 0;
}

__attribute__((constructor)) static void find_runtimes(void)
{
    dl_iterate_phdr(note_runtime, NULL);
}

static bool is_in_runtime(uintptr_t address)
{
    for (int i = 0; i < runtime_count; i++) {
        if (address - runtimes[i].start < runtimes[i].size)
            return true;
    }
    return false;
}

__attribute__((noinline)) static const void *beyond_runtime(const void *site)
{
    struct call_stack stack;
    uint32_t frame = 0;

    unwind(&stack, THIS_CALLER);
    while (frame < stack.depth && stack.frames[frame] != (uintptr_t)site)
        frame++;
    while (frame < stack.depth && is_in_runtime(stack.frames[frame]))
        frame++;
    return frame < stack.depth ? (const void *)stack.frames[frame] : site;
}

const void *site_in_program(const void *site)
{
    return is_in_runtime((uintptr_t)site) ? beyond_runtime(site) : site;
}

static bool is_in_executable(const void *address)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
    size_t count = getauxval(AT_PHNUM);
    uintptr_t offset = (uintptr_t)address;

    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_PHDR)
            offset -= (uintptr_t)segments - segments[i].p_vaddr;
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    }
    return false;
}

bool site_is_mpi_library(const void *site)
{
    return tprof_mpi_context != TPROF_OUTSIDE_MPI && !is_in_executable(site);
}
