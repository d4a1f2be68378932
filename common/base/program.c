#include "common/base/program.h"

#include "common/base/sys.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *search_path(void)
{
    return getenv("PATH") ?: "/bin:/usr/bin";
}

size_t program_path_size(const char *name)
{
    size_t longest = 0, length;

    for (const char *at = search_path(); *at != '\0'; at += length + (at[length] == ':')) {
        length = strcspn(at, ":");
        longest = length > longest ? length : longest;
    }
    return longest + strlen(name) + sizeof "/";
}

static bool is_runnable(const char *path)
{
    struct stat status;

    return SYS(newfstatat, AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
           SYS(faccessat, AT_FDCWD, path, X_OK) == 0;
}

char *program_find(const char *name, char *path)
{
    size_t size = strlen(name) + 1;

    for (const char *at = search_path(); strchr(name, '/') == NULL; at++) {
        size_t length = strcspn(at, ":");

        memcpy(path, at, length);
        path[length] = '/';
        memcpy(path + length + (length > 0), name, size);
        if (is_runnable(path))
            return path;
        at += length;
        if (*at == '\0')
            break;
    }
    return memcpy(path, name, size);
}

static bool read_at(int fd, void *into, size_t size, uint64_t offset)
{
    return SYS(pread64, fd, into, size, offset) == (long)size;
}

/* Like a static program, the dynamic loader has no interpreter. Its soname tells them apart. */
static bool has_soname(int fd, const Elf64_Phdr *dynamic)
{
    Elf64_Dyn entry = {0};

    for (uint64_t at = 0; at < dynamic->p_filesz; at += sizeof entry)
        if (!read_at(fd, &entry, sizeof entry, dynamic->p_offset + at) || entry.d_tag == DT_NULL ||
            entry.d_tag == DT_SONAME)
            break;
    return entry.d_tag == DT_SONAME;
}

static const char *elf_obstacle(int fd, const Elf64_Ehdr *elf)
{
    Elf64_Phdr segment = {0};

    if (elf->e_ident[EI_CLASS] != ELFCLASS64)
        return " is a 32-bit program, so it runs untraced; build it for 64 bits";
    for (size_t i = 0; i < elf->e_phnum; i++)
        if (!read_at(fd, &segment, sizeof segment, elf->e_phoff + i * sizeof segment) ||
            segment.p_type == PT_INTERP ||
            (segment.p_type == PT_DYNAMIC && has_soname(fd, &segment)))
            return NULL;
    return " is statically linked, so it runs untraced; link it without -static";
}

static bool gains_privileges(const char *path, const struct stat *status)
{
    return ((status->st_mode & S_ISUID) && status->st_uid != getuid()) ||
           ((status->st_mode & S_ISGID) && status->st_gid != getgid()) ||
           (getuid() != 0 && SYS(getxattr, path, "security.capability", NULL, 0) > 0);
}

const char *program_obstacle(const char *path)
{
    struct stat status = {0};
    Elf64_Ehdr elf = {0};
    const char *obstacle = NULL;

    if (SYS(newfstatat, AT_FDCWD, path, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return NULL;

    int fd = sys_open(path, O_RDONLY);
    bool is_elf = read_at(fd, &elf, sizeof elf, 0) && memcmp(elf.e_ident, ELFMAG, SELFMAG) == 0;

    /* The kernel ignores the set-uid bits of a script. */
    if ((fd < 0 || is_elf) && gains_privileges(path, &status))
        obstacle =
            " is set-uid or otherwise privileged, so it runs untraced; trace a plain copy of it";
    else if (is_elf)
        obstacle = elf_obstacle(fd, &elf);
    SYS(close, fd);
    return obstacle;
}
