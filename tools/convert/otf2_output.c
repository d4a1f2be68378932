#include "tools/convert/otf2_output.h"

#include "common/base/alloc.h"
#include "tools/convert/failure.h"
#include "tools/convert/otf2_second_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define CHUNK_SIZE ((uint64_t)256 * 1024)

/* The archive that is open. */
static __thread struct open_archive {
    const char *folder, *name;
    OTF2_ErrorCallback former_callback;
    OTF2_ErrorCode refusal;
    /* The chunks that the latest writer of each type of file has begun. */
    struct chunk_count {
        uint64_t count, size;
    } chunks[OTF2_FILETYPE_SIONRANKMAP + 1];
} output;

/* libotf2 mixes this into an archive's id, along with the time and the process. The C library's
 * version looks up the host's address, and so waits for a name server that may never answer. */
__attribute__((visibility("default"))) long gethostid(void)
{
    char name[HOST_NAME_MAX + 1] = "";

    gethostname(name, sizeof name - 1);
    return (long)crc32(0, (const Bytef *)name, (uInt)strlen(name));
}

/* The codes up to OTF2_ERROR_EXDEV stand for values of errno. */
static bool is_from_system(OTF2_ErrorCode code)
{
    return code <= OTF2_ERROR_EXDEV || code == OTF2_ERROR_MEM_FAULT ||
           code == OTF2_ERROR_MEM_ALLOC_FAILED;
}

/* The library's function returns what this returns. A write that fails is made to succeed, because
 * libotf2 3.0 would otherwise free the file's buffer and go on using it. */
static OTF2_ErrorCode note_error(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)format, (void)arguments;
    if (code <= OTF2_SUCCESS || output.folder == NULL)
        return code;
    if (is_from_system(code))
        failure_note_errno("write in", output.folder);
    else if (output.refusal == OTF2_SUCCESS)
        output.refusal = code;
    return strcmp(function, "otf2_file_posix_write") == 0 ? OTF2_SUCCESS : code;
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
    (void)data, (void)location;
    if (*own == NULL) {
        *own = memset(xreallocarray(NULL, 1, sizeof(struct chunk) + size), 0, sizeof(struct chunk));
        output.chunks[type] = (struct chunk_count){.size = size};
    }

    struct chunk *chunk = *own;

    if (chunk->is_lent)
        return NULL;
    chunk->is_lent = true;
    output.chunks[type].count++;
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

static void stop_listening(void)
{
    if (output.refusal != OTF2_SUCCESS)
        failure_note("cannot write in %s (libotf2 says: %s)", output.folder,
                     OTF2_Error_GetDescription(output.refusal));
    OTF2_Error_RegisterCallback(output.former_callback, NULL);
    output = (struct open_archive){0};
}

static OTF2_Archive *open_archive(const char *folder, const char *name, uint64_t largest_definition,
                                  const OTF2_CollectiveCallbacks *collectives)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {lend_chunk, return_chunk};
    uint64_t chunk = (largest_definition / CHUNK_SIZE + 1) * CHUNK_SIZE;

    if (failure_is_noted())
        return NULL;
    output = (struct open_archive){.folder = folder, .name = name};
    output.former_callback = OTF2_Error_RegisterCallback(note_error, NULL);

    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, CHUNK_SIZE,
                          chunk < OTF2_CHUNK_SIZE_MAX ? chunk : OTF2_CHUNK_SIZE_MAX,
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);

    if (archive != NULL && OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL) == OTF2_SUCCESS &&
        OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL) == OTF2_SUCCESS &&
        (collectives != NULL
             ? OTF2_Archive_SetCollectiveCallbacks(archive, collectives, NULL, NULL, NULL)
             : OTF2_Archive_SetSerialCollectiveCallbacks(archive)) == OTF2_SUCCESS &&
        OTF2_Archive_OpenEvtFiles(archive) == OTF2_SUCCESS)
        return archive;
    stop_listening();
    failure_note("cannot start an archive in %s", folder);
    return NULL;
}

OTF2_Archive *otf2_output_open(const char *folder, const char *name, uint64_t largest_definition)
{
    return open_archive(folder, name, largest_definition, NULL);
}

OTF2_Archive *otf2_output_open_events(const char *folder)
{
    return open_archive(folder, ".", 0, &otf2_second_writer);
}

/* A whole file has all the chunks that its writer began, and ends with OTF2's end mark. Frees
 * `path`. */
static bool is_whole(char *path, OTF2_FileType type)
{
    static const char end_mark[] = {2, 1};
    const struct chunk_count *chunks = &output.chunks[type];
    int fd = failure_is_noted() ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    off_t last = fd < 0 ? -1 : lseek(fd, -(off_t)sizeof end_mark, SEEK_END);
    char end[sizeof end_mark] = "";

    if (last < 0 || read(fd, end, sizeof end) < 0)
        failure_note_errno("check", path);
    else if (memcmp(end, end_mark, sizeof end) != 0 || chunks->count == 0 ||
             ((uint64_t)last + 1) / chunks->size != chunks->count - 1)
        failure_note("%s was not written whole", path);
    if (fd >= 0)
        close(fd);
    free(path);
    return !failure_is_noted();
}

static char *path_of(OTF2_LocationRef location, const char *suffix)
{
    return xasprintf("%s/%s/%" PRIu64 ".%s", output.folder, output.name, location, suffix);
}

bool otf2_output_close_events(OTF2_Archive *archive, OTF2_EvtWriter *writer,
                              OTF2_LocationRef location)
{
    OTF2_Archive_CloseEvtWriter(archive, writer);
    return is_whole(path_of(location, "evt"), OTF2_FILETYPE_EVENTS);
}

bool otf2_output_close_definitions(OTF2_Archive *archive, OTF2_DefWriter *writer,
                                   OTF2_LocationRef location)
{
    OTF2_Archive_CloseDefWriter(archive, writer);
    return is_whole(path_of(location, "def"), OTF2_FILETYPE_LOCAL_DEFS);
}

bool otf2_output_take_refusal(void)
{
    bool is_refused = output.refusal != OTF2_SUCCESS;

    output.refusal = OTF2_SUCCESS;
    return is_refused;
}

bool otf2_output_close(OTF2_Archive *archive)
{
    OTF2_Archive_CloseEvtFiles(archive);
    OTF2_Archive_Close(archive);
    if (output.chunks[OTF2_FILETYPE_GLOBAL_DEFS].count > 0)
        is_whole(xasprintf("%s/%s.def", output.folder, output.name), OTF2_FILETYPE_GLOBAL_DEFS);
    stop_listening();
    return !failure_is_noted();
}
