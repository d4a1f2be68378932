/* The wrappers of the calls that ask about, name, size and lock files. A call with two paths is
 * charged to the one that it renames, or to the link that it makes. */
#include "io/descriptors.h"
#include "io/path_call.h"

#include <fcntl.h>
#include <sys/types.h>

/* Status. `bits` is empty or 64. */

#define STAT_FAMILY(bits)                                                                          \
    ON_PATH(int, stat##bits, stat, (const char *path, void *status), (path, status))               \
    ON_PATH(int, lstat##bits, lstat, (const char *path, void *status), (path, status))             \
    ON_DESCRIPTOR(int, fstat##bits, fstat, (int fd, void *status), (fd, status))                   \
    ON_PATH_AT(int, fstatat##bits, fstatat, (int at, const char *path, void *status, int flags),   \
               (at, path, status, flags))

/* A program that was built with glibc 2.32 or older calls these instead. */
#define OLD_STAT_FAMILY(bits)                                                                      \
    ON_PATH(int, __xstat##bits, stat, (int form, const char *path, void *status),                  \
            (form, path, status))                                                                  \
    ON_PATH(int, __lxstat##bits, lstat, (int form, const char *path, void *status),                \
            (form, path, status))                                                                  \
    ON_DESCRIPTOR(int, __fxstat##bits, fstat, (int form, int fd, void *status),                    \
                  (form, fd, status))                                                              \
    ON_PATH_AT(int, __fxstatat##bits, fstatat,                                                     \
               (int form, int at, const char *path, void *status, int flags),                      \
               (form, at, path, status, flags))

#if __GLIBC_PREREQ(2, 33)
STAT_FAMILY()
STAT_FAMILY(64)
#endif

/* dlsym cannot find them in glibc 2.33. */
#if __GLIBC__ != 2 || __GLIBC_MINOR__ != 33
OLD_STAT_FAMILY()
OLD_STAT_FAMILY(64)
#endif

#if __GLIBC_PREREQ(2, 28)
ON_PATH_AT(int, statx, statx, (int at, const char *path, int flags, unsigned mask, void *status),
           (at, path, flags, mask, status))
#endif

#define FILE_SYSTEM_STATUS(name, bits)                                                             \
    ON_PATH(int, name##bits, name, (const char *path, void *status), (path, status))               \
    ON_DESCRIPTOR(int, f##name##bits, f##name, (int fd, void *status), (fd, status))

FILE_SYSTEM_STATUS(statfs, )
FILE_SYSTEM_STATUS(statfs, 64)
FILE_SYSTEM_STATUS(statvfs, )
FILE_SYSTEM_STATUS(statvfs, 64)

ON_PATH(int, access, access, (const char *path, int mode), (path, mode))
ON_PATH(int, eaccess, eaccess, (const char *path, int mode), (path, mode))
ON_PATH(int, euidaccess, euidaccess, (const char *path, int mode), (path, mode))
ON_PATH_AT(int, faccessat, faccessat, (int at, const char *path, int mode, int flags),
           (at, path, mode, flags))

/* Names */

ON_PATH(int, unlink, unlink, (const char *path), (path))
ON_PATH(int, remove, remove, (const char *path), (path))
ON_PATH_AT(int, unlinkat, unlinkat, (int at, const char *path, int flags), (at, path, flags))
ON_PATH(int, rename, rename, (const char *path, const char *to), (path, to))
ON_PATH_AT(int, renameat, renameat, (int at, const char *path, int to_at, const char *to),
           (at, path, to_at, to))
#if __GLIBC_PREREQ(2, 28)
ON_PATH_AT(int, renameat2, renameat2,
           (int at, const char *path, int to_at, const char *to, unsigned flags),
           (at, path, to_at, to, flags))
#endif
ON_PATH(int, link, link, (const char *target, const char *path), (target, path))
ON_PATH_AT(int, linkat, linkat,
           (int target_at, const char *target, int at, const char *path, int flags),
           (target_at, target, at, path, flags))
ON_PATH(int, symlink, symlink, (const char *target, const char *path), (target, path))
ON_PATH_AT(int, symlinkat, symlinkat, (const char *target, int at, const char *path),
           (target, at, path))
ON_PATH(int, mkfifo, mkfifo, (const char *path, mode_t mode), (path, mode))
ON_PATH_AT(int, mkfifoat, mkfifoat, (int at, const char *path, mode_t mode), (at, path, mode))

/* A program may read a link's target over the link's name, which then has no end. */
#define READS_LINK(symbol, name, parameters, arguments, at)                                        \
    ON_PATH_WITH(ssize_t, symbol, name, parameters, arguments, at,                                 \
                 result > 0 && target == path ? NULL : path, error_of(result))

READS_LINK(readlink, readlink, (const char *path, char *target, size_t size), (path, target, size),
           AT_FDCWD)
READS_LINK(__readlink_chk, readlink, (const char *path, char *target, size_t size, size_t room),
           (path, target, size, room), AT_FDCWD)
READS_LINK(readlinkat, readlinkat, (int at, const char *path, char *target, size_t size),
           (at, path, target, size), at)
READS_LINK(__readlinkat_chk, readlinkat,
           (int at, const char *path, char *target, size_t size, size_t room),
           (at, path, target, size, room), at)

#define RESOLVES(symbol, name, parameters, arguments)                                              \
    ON_PATH_WITH(char *, symbol, name, parameters, arguments, AT_FDCWD, path,                      \
                 result == NULL ? errno : 0)

RESOLVES(realpath, realpath, (const char *path, char *real), (path, real))
RESOLVES(__realpath_chk, realpath, (const char *path, char *real, size_t room), (path, real, room))
RESOLVES(canonicalize_file_name, canonicalize_file_name, (const char *path), (path))

/* Modes, owners and times */

ON_PATH(int, chmod, chmod, (const char *path, mode_t mode), (path, mode))
ON_DESCRIPTOR(int, fchmod, fchmod, (int fd, mode_t mode), (fd, mode))
ON_PATH_AT(int, fchmodat, fchmodat, (int at, const char *path, mode_t mode, int flags),
           (at, path, mode, flags))
ON_PATH(int, chown, chown, (const char *path, uid_t user, gid_t group), (path, user, group))
ON_PATH(int, lchown, lchown, (const char *path, uid_t user, gid_t group), (path, user, group))
ON_DESCRIPTOR(int, fchown, fchown, (int fd, uid_t user, gid_t group), (fd, user, group))
ON_PATH_AT(int, fchownat, fchownat, (int at, const char *path, uid_t user, gid_t group, int flags),
           (at, path, user, group, flags))
ON_PATH(int, utime, utime, (const char *path, const void *times), (path, times))
ON_PATH(int, utimes, utimes, (const char *path, const void *times), (path, times))
ON_PATH(int, lutimes, lutimes, (const char *path, const void *times), (path, times))
ON_DESCRIPTOR(int, futimes, futimes, (int fd, const void *times), (fd, times))
ON_DESCRIPTOR(int, futimens, futimens, (int fd, const void *times), (fd, times))
ON_PATH_AT(int, utimensat, utimensat, (int at, const char *path, const void *times, int flags),
           (at, path, times, flags))

/* Extended attributes. `prefix` is empty, l or f. */

#define ATTRIBUTE_FAMILY(ON, prefix, type, file)                                                   \
    ON(ssize_t, prefix##getxattr, prefix##getxattr,                                                \
       (type file, const char *key, void *value, size_t size), (file, key, value, size))           \
    ON(int, prefix##setxattr, prefix##setxattr,                                                    \
       (type file, const char *key, const void *value, size_t size, int flags),                    \
       (file, key, value, size, flags))                                                            \
    ON(ssize_t, prefix##listxattr, prefix##listxattr, (type file, char *keys, size_t size),        \
       (file, keys, size))                                                                         \
    ON(int, prefix##removexattr, prefix##removexattr, (type file, const char *key), (file, key))

ATTRIBUTE_FAMILY(ON_PATH, , const char *, path)
ATTRIBUTE_FAMILY(ON_PATH, l, const char *, path)
ATTRIBUTE_FAMILY(ON_DESCRIPTOR, f, int, fd)

/* Sizes, hints and locks. The calls that begin with posix_ return their error. */

#define RANGE_FAMILY(bits)                                                                         \
    ON_PATH(int, truncate##bits, truncate, (const char *path, off##bits##_t size), (path, size))   \
    ON_DESCRIPTOR(int, ftruncate##bits, ftruncate, (int fd, off##bits##_t size), (fd, size))       \
    ON_DESCRIPTOR(int, fallocate##bits, fallocate,                                                 \
                  (int fd, int mode, off##bits##_t from, off##bits##_t size),                      \
                  (fd, mode, from, size))                                                          \
    ON_DESCRIPTOR_WITH(int, posix_fallocate##bits, posix_fallocate,                                \
                       (int fd, off##bits##_t from, off##bits##_t size), (fd, from, size), fd,     \
                       result)                                                                     \
    ON_DESCRIPTOR_WITH(int, posix_fadvise##bits, posix_fadvise,                                    \
                       (int fd, off##bits##_t from, off##bits##_t size, int advice),               \
                       (fd, from, size, advice), fd, result)                                       \
    ON_DESCRIPTOR(int, lockf##bits, lockf, (int fd, int command, off##bits##_t size),              \
                  (fd, command, size))

RANGE_FAMILY()
RANGE_FAMILY(64)
ON_DESCRIPTOR(ssize_t, readahead, readahead, (int fd, off64_t from, size_t size), (fd, from, size))
ON_DESCRIPTOR(int, flock, flock, (int fd, int operation), (fd, operation))
