#include "tools/convert/otf2_output.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define CHUNK_SIZE ((uint64_t)256 * 1024)

static OTF2_ErrorCallback former_callback;
static int first_errno;

/* libotf2 mixes this into an archive's id, along with the time and the process. The C library's
 * version looks up the host's address, and so waits for a name server that may never answer. */
__attribute__((visibility("default"))) long gethostid(void)
{
    char name[HOST_NAME_MAX + 1] = "";

    gethostname(name, sizeof name - 1);
    return (long)crc32(0, (const Bytef *)name, (uInt)strlen(name));
}

static OTF2_ErrorCode note_error(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (first_errno == 0 && code > OTF2_SUCCESS)
        first_errno = errno;
    return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final)
{
    (void)data, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

/* Each writer gets only one chunk of memory. When we refuse it a second, the library writes the
 * first to disk and reuses it. */
struct chunk {
    bool is_lent;
    uint64_t bytes[];
};

static void *lend_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **own,
                        uint64_t size)
{
    (void)data, (void)type, (void)location;
    if (*own == NULL)
        *own = memset(xreallocarray(NULL, 1, sizeof(struct chunk) + size), 0, sizeof(struct chunk));

    struct chunk *chunk = *own;

    if (chunk->is_lent)
        return NULL;
    chunk->is_lent = true;
    return chunk->bytes;
}

static void return_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **own,
                         bool is_final)
{
    (void)data, (void)type, (void)location;
    if (*own != NULL)
        ((struct chunk *)*own)->is_lent = false;
    if (is_final) {
        free(*own);
        *own = NULL;
    }
}

OTF2_Archive *otf2_output_open(const char *folder, const char *name, uint64_t largest_definition)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {lend_chunk, return_chunk};
    uint64_t chunk = (largest_definition / CHUNK_SIZE + 1) * CHUNK_SIZE;

    first_errno = 0;
    former_callback = OTF2_Error_RegisterCallback(note_error, NULL);

    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, CHUNK_SIZE,
                          chunk < OTF2_CHUNK_SIZE_MAX ? chunk : OTF2_CHUNK_SIZE_MAX,
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);

    if (archive != NULL && OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL) == OTF2_SUCCESS &&
        OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL) == OTF2_SUCCESS &&
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) == OTF2_SUCCESS &&
        OTF2_Archive_OpenEvtFiles(archive) == OTF2_SUCCESS)
        return archive;
    OTF2_Error_RegisterCallback(former_callback, NULL);
    return NULL;
}

bool otf2_output_close(OTF2_Archive *archive)
{
    OTF2_Archive_CloseEvtFiles(archive);

    bool is_closed = OTF2_Archive_Close(archive) == OTF2_SUCCESS;

    OTF2_Error_RegisterCallback(former_callback, NULL);
    return is_closed && !otf2_output_has_failed();
}

bool otf2_output_has_failed(void)
{
    return first_errno == ENOSPC || first_errno == EDQUOT || first_errno == EFBIG ||
           first_errno == EIO;
}

bool otf2_output_is_whole(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    char mark[2] = "";

    if (fd < 0)
        return false;

    bool is_whole =
        lseek(fd, -2, SEEK_END) >= 0 && read(fd, mark, 2) == 2 && mark[0] == 2 && mark[1] == 1;

    close(fd);
    return is_whole;
}

char *otf2_output_failure(const char *folder)
{
    int cause = first_errno != 0 ? first_errno : errno != 0 ? errno : EIO;

    first_errno = 0;
    return xasprintf("cannot write in %s (%s)", folder, strerror(cause));
}
