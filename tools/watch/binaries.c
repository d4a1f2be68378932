#include "tools/watch/binaries.h"

#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/layout.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A copy is made only once it is cheap beside the run so far: after a second, and another for each
 * 20 MB. */
#define FIRST_COPY_NS 1000000000
#define NS_PER_BYTE 50
/* A copy may take this part of the disk's free space. */
#define FREE_SPACE_DIVISOR 20

void binaries_add(struct binaries *binaries, const struct spool_module *module, const char *path)
{
    struct binary binary = {.fd = open(path, O_RDONLY | O_NONBLOCK)};
    struct stat status;

    /* What the user cannot replace, such as a centre's libraries, needs no copy. */
    if (fstat(binary.fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_uid != geteuid() && access(path, W_OK) != 0) ||
        module->build_id_size > sizeof module->build_id) {
        close(binary.fd);
        return;
    }
    module_copy_name(binary.name, path, module->build_id, module->build_id_size);
    binary.size = status.st_size;
    *ARRAY_ADD(binaries->all) = binary;
}

static bool has_room(const char *folder, off_t size)
{
    struct statvfs disk;

    return statvfs(folder, &disk) == 0 &&
           (disk.f_blocks == 0 ||
            (uint64_t)size < (uint64_t)disk.f_bavail * disk.f_frsize / FREE_SPACE_DIVISOR);
}

static bool is_listed(const struct binaries *binaries, const char *name)
{
    uint32_t unused;

    return intern_find(&binaries->listed, name, strlen(name), &unused);
}

/* A copy that is under way counts too. */
static bool is_copied_by_another(struct binaries *binaries, const char *modules, const char *name)
{
    uint64_t now = clock_ns(CLOCK_MONOTONIC);

    if (is_listed(binaries, name) || now < binaries->next_listing_ns)
        return is_listed(binaries, name);
    binaries->next_listing_ns = now + FIRST_COPY_NS;

    DIR *copies = opendir(modules);

    if (copies == NULL)
        return false;
    for (const struct dirent *entry; (entry = readdir(copies)) != NULL;) {
        size_t length = strlen(entry->d_name), suffix = strlen(COPY_DRAFT);

        if (length > suffix && strcmp(entry->d_name + length - suffix, COPY_DRAFT) == 0)
            length -= suffix;
        intern(&binaries->listed, entry->d_name, length, NULL);
    }
    closedir(copies);
    return is_listed(binaries, name);
}

/* Of the watchers that try, the first makes the copy. */
static bool begin_copy(struct binaries *binaries, struct binary *binary, const char *folder)
{
    char *modules = xasprintf("%s/../../../" SPOOL_MODULES, folder);
    char *path = xasprintf("%s/%s", modules, binary->name);
    bool has_begun = false;

    if (!(binaries->follows && is_copied_by_another(binaries, modules, binary->name)) &&
        access(path, F_OK) != 0 && has_room(folder, binary->size)) {
        mkdir(modules, 0777);
        has_begun = copy_begin(&binary->copy, binary->fd, path);
    }
    free(modules);
    free(path);
    return has_begun;
}

static void save_part(struct binaries *binaries, struct binary *binary, const char *folder)
{
    if ((binary->copy.draft == NULL && !begin_copy(binaries, binary, folder)) ||
        !copy_step(&binary->copy)) {
        close(binary->fd);
        binary->fd = -1;
    }
}

static bool is_due(const struct binary *binary, uint64_t age_ns)
{
    struct stat status;

    return binary->copy.draft != NULL ||
           age_ns >= FIRST_COPY_NS + (uint64_t)binary->size * NS_PER_BYTE ||
           fstat(binary->fd, &status) != 0 || status.st_nlink == 0;
}

bool binaries_save_some(struct binaries *binaries, const char *folder, uint64_t age_ns)
{
    EACH (binary, binaries->all) {
        if (binary->fd >= 0 && is_due(binary, binaries->follows ? age_ns / 2 : age_ns)) {
            save_part(binaries, binary, folder);
            return true;
        }
    }
    return false;
}

void binaries_save_all(struct binaries *binaries, const char *folder)
{
    EACH (binary, binaries->all)
        while (binary->fd >= 0)
            save_part(binaries, binary, folder);
}

void binaries_free(struct binaries *binaries)
{
    EACH (binary, binaries->all) {
        copy_cancel(&binary->copy);
        close(binary->fd);
    }
    free(binaries->all.items);
    intern_free(&binaries->listed);
}
