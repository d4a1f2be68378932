#include "libtrace/record/mapped_file.h"

#include "common/base/sys.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/side_task.h"
#include "libtrace/record/space.h"

#include <stdio.h>
#include <sys/mman.h>

static const char *mapped_path(const char *name)
{
    static char path[512];

    if (recorder.header->local_folder[0] == '\0')
        return process_path(name);
    snprintf(path, sizeof path, "%s/%s", recorder.header->local_folder, name);
    return path;
}

static int preallocate(int fd, size_t size)
{
    static const char zeros[4096];
    int error = size > space_file_size_limit() ? -EFBIG : (int)SYS(fallocate, fd, 0, 0, size);

    if (error != -EOPNOTSUPP)
        return error;
    error = 0;
    for (size_t done = 0; error == 0 && done < size; done += sizeof zeros)
        error = sys_write_at(fd, zeros, sizeof zeros, done);
    return error;
}

void mapped_file_remove(const char *name)
{
    SYS(unlinkat, AT_FDCWD, mapped_path(name), 0);
}

struct new_file {
    const char *name;
    size_t size;
    void *mapping;
};

static int create_and_map(void *argument)
{
    struct new_file *file = argument;
    int fd = result_create_file(mapped_path(file->name), O_RDWR | O_EXCL);
    int error = fd < 0 ? fd : preallocate(fd, file->size);

    if (error == 0) {
        long address = sys_map(fd, file->size, PROT_READ | PROT_WRITE, MAP_SHARED);

        if (address < 0)
            error = (int)address;
        else
            file->mapping = (void *)address;
    }
    if (fd >= 0)
        SYS(close, fd);
    if (fd >= 0 && error != 0)
        mapped_file_remove(file->name);
    return error;
}

int mapped_file_create(const char *name, size_t size, void **mapping)
{
    struct new_file file = {name, size, NULL};
    int error = with_descriptor(create_and_map, &file);

    *mapping = file.mapping;
    return error;
}

bool mapped_file_rename(const char *from, const char *to)
{
    static char path[2 * PATH_MAX];

    snprintf(path, sizeof path, "%s", mapped_path(from));
    return SYS(renameat2, AT_FDCWD, path, AT_FDCWD, mapped_path(to), 0) == 0;
}
