/* The wrappers of the calls that make, remove and list folders. */
#include "io/descriptors.h"
#include "io/handles.h"
#include "io/path_call.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/types.h>

ON_PATH(int, mkdir, mkdir, (const char *path, mode_t mode), (path, mode))
ON_PATH_AT(int, mkdirat, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode))
ON_PATH_WITH(char *, mkdtemp, mkdtemp, (char *path), (path), AT_FDCWD, path,
             result == NULL ? errno : 0)
ON_PATH(int, rmdir, rmdir, (const char *path), (path))

WRAPPER(DIR *, opendir, opendir, FILE_IO_METADATA, (const char *path))
{
    struct io_call call = TIMED_CALL(opendir);
    DIR *folder = CALL_PENDING(call, opendir, (path));

    handle_opened(&call, (struct open_result){folder != NULL ? dirfd(folder) : -1, AT_FDCWD, path,
                                              O_RDONLY, IO_POSIX, IO_NO_HANDLE});
    return folder;
}

/* glibc's closedir accepts NULL, and fails. */
WRAPPER(int, closedir, closedir, FILE_IO_METADATA, (DIR * folder))
{
    struct closing closing =
        closing_begin(THIS_CALL(closedir), folder != NULL ? dirfd(folder) : -1);
    int result = REAL(closedir)(folder);

    closing_end(&closing);
    return result;
}

static void note_walk(void)
{
    if (!io_is_hidden() && tprof_mpi_context == TPROF_OUTSIDE_MPI &&
        tprof_collects(TPROF_COLLECT_IO))
        tprof_note(IO_UNRECORDED "by which ftw or nftw walks through folders was not recorded.");
}

/* readdir returns NULL at the end of a folder too, so it is never counted as failed. */
#define LIST_FAMILY(bits)                                                                          \
    ON_DESCRIPTOR_WITH(void *, readdir##bits, readdir, (DIR * folder), (folder), dirfd(folder), 0) \
    ON_DESCRIPTOR_WITH(int, readdir##bits##_r, readdir_r,                                          \
                       (DIR * folder, void *entry, void *found), (folder, entry, found),           \
                       dirfd(folder), result)                                                      \
    ON_PATH(int, scandir##bits, scandir,                                                           \
            (const char *path, void *list, void *filter, void *compare),                           \
            (path, list, filter, compare))                                                         \
    ON_PATH_AT(int, scandirat##bits, scandirat,                                                    \
               (int at, const char *path, void *list, void *filter, void *compare),                \
               (at, path, list, filter, compare))

LIST_FAMILY()
LIST_FAMILY(64)

/* fts_read is charged to the current folder, which by default is the one that it reads. The time of
 * ftw cannot be told from that of the function that it calls for each file. */
#define WALK_FAMILY(bits)                                                                          \
    ON_PATH_WITH(void *, fts##bits##_read, fts_read, (void *walk), (walk), AT_FDCWD, NULL, 0)      \
    WRAPPER(int, ftw##bits, ftw, FILE_IO_METADATA, (const char *path, void *visit, int most))      \
    {                                                                                              \
        note_walk();                                                                               \
        return REAL(ftw##bits)(path, visit, most);                                                 \
    }                                                                                              \
    WRAPPER(int, nftw##bits, nftw, FILE_IO_METADATA,                                               \
            (const char *path, void *visit, int most, int flags))                                  \
    {                                                                                              \
        note_walk();                                                                               \
        return REAL(nftw##bits)(path, visit, most, flags);                                         \
    }

WALK_FAMILY()
WALK_FAMILY(64)

#if __GLIBC_PREREQ(2, 30)
ON_DESCRIPTOR(ssize_t, getdents64, getdents64, (int fd, void *entries, size_t size),
              (fd, entries, size))
#endif
