#include "tools/tracerun/program.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Like a static program, the dynamic loader has no interpreter. Its soname tells them apart. */
static bool has_soname(Elf *elf, const GElf_Phdr *dynamic)
{
    Elf_Data *data =
        elf_getdata_rawchunk(elf, (int64_t)dynamic->p_offset, dynamic->p_filesz, ELF_T_DYN);
    GElf_Dyn entry;

    for (int i = 0; data != NULL && gelf_getdyn(data, i, &entry) != NULL; i++)
        if (entry.d_tag == DT_SONAME)
            return true;
    return false;
}

static const char *elf_obstacle(Elf *elf)
{
    GElf_Phdr segment;

    if (elf_kind(elf) != ELF_K_ELF)
        return NULL;
    if (gelf_getclass(elf) != ELFCLASS64)
        return "is a 32-bit program, so it runs untraced; build it for 64 bits";
    for (int i = 0; gelf_getphdr(elf, i, &segment) != NULL; i++)
        if (segment.p_type == PT_INTERP ||
            (segment.p_type == PT_DYNAMIC && has_soname(elf, &segment)))
            return NULL;
    return "is statically linked, so it runs untraced; link it without -static";
}

static bool gains_privileges(const char *path, const struct stat *status)
{
    return ((status->st_mode & S_ISUID) && status->st_uid != getuid()) ||
           ((status->st_mode & S_ISGID) && status->st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

const char *program_obstacle(const char *name)
{
    struct stat status;
    char *path = find_program(name);
    const char *obstacle = NULL;

    if (stat(path, &status) != 0) {
        free(path);
        return NULL;
    }

    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    elf_version(EV_CURRENT);

    Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ, NULL) : NULL;

    /* The kernel ignores the set-uid bits of a script. */
    if ((fd < 0 || elf_kind(elf) == ELF_K_ELF) && gains_privileges(path, &status))
        obstacle =
            "is set-uid or otherwise privileged, so it runs untraced; trace a plain copy of it";
    else if (elf != NULL)
        obstacle = elf_obstacle(elf);
    elf_end(elf);
    if (fd >= 0)
        close(fd);
    free(path);
    return obstacle;
}
