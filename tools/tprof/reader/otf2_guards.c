/* Guards around the OTF2 library, which trusts its input. */
#include "common/base/files.h"
#include "tools/tprof/reader/reader.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A chunk begins with this mark, a byte for its byte order and the numbers of its first and last
 * event. A whole file ends with the marks for the end of a file and of a buffer. */
enum {
    CHUNK_MARK = 0x03,
    CHUNK_HEADER = 18,
    LITTLE_ENDIAN_MARK = 0x42,
};
/* An anchor has fixed fields, then three texts, then the number of its properties. */
enum {
    ANCHOR_HEADER = 46,
    ANCHOR_TEXTS = 3,
    MAX_ANCHOR = 256 * 1024
};
static const unsigned char END_MARK[] = {0x02, 0x01};

static _Thread_local int system_error;

static void note_errno(void)
{
    if (system_error == 0 && !means_absent(errno))
        system_error = errno;
}

/* The library reports a failed system call here, before it turns that into some other error or
 * passes over it. The codes that it leaves out are also given to damaged records. */
static OTF2_ErrorCode catch_error(void *data, const char *file, uint64_t line, const char *function,
                                  OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (code >= OTF2_ERROR_E2BIG && code <= OTF2_ERROR_EXDEV && code != OTF2_ERROR_EINVAL &&
        code != OTF2_ERROR_ERANGE)
        note_errno();
    return code;
}

OTF2_ErrorCallback otf2_catch_errors(void)
{
    return OTF2_Error_RegisterCallback(catch_error, NULL);
}

void otf2_release_errors(OTF2_ErrorCallback previous)
{
    OTF2_Error_RegisterCallback(previous, NULL);
}

int otf2_take_error(void)
{
    int error = system_error;

    system_error = 0;
    return error;
}

OTF2_Reader *otf2_open(const char *anchor)
{
    OTF2_Reader *archive = OTF2_Reader_Open(anchor);

    if (archive != NULL && OTF2_Reader_SetSerialCollectiveCallbacks(archive) != OTF2_SUCCESS) {
        OTF2_Reader_Close(archive);
        return NULL;
    }
    return archive;
}

static uint64_t read_number(const unsigned char *bytes, size_t size, unsigned char order)
{
    uint64_t number = 0;

    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[order == LITTLE_ENDIAN_MARK ? size - 1 - i : i];
    return number;
}

/* The library takes the number of properties on trust, and would loop over billions. */
bool otf2_anchor_is_sane(const char *path)
{
    size_t size = 0, at = ANCHOR_HEADER;
    char *text = read_file(path, MAX_ANCHOR, &size);

    if (text == NULL) {
        if (errno != EFBIG)
            note_errno();
        return false;
    }

    const unsigned char *bytes = (const unsigned char *)text;
    bool plausible = size > ANCHOR_HEADER && bytes[0] == CHUNK_MARK &&
                     memcmp(text + 2, "OTF2", sizeof "OTF2") == 0;

    for (int i = 0; plausible && i < ANCHOR_TEXTS && at < size; i++)
        at += strlen(text + at) + 1;
    plausible = plausible && at + sizeof(uint32_t) <= size &&
                read_number(bytes + at, sizeof(uint32_t), bytes[1]) <= (size - at) / 2;
    free(text);
    return plausible;
}

static bool read_at(int file, void *bytes, size_t size, off_t offset)
{
    ssize_t count = pread(file, bytes, size, offset);

    if (count < 0)
        note_errno();
    return count == (ssize_t)size;
}

static uint64_t events_in_whole_chunks(int file, uint64_t size, uint64_t chunk)
{
    unsigned char header[CHUNK_HEADER];

    if (size < chunk ||
        !read_at(file, header, sizeof header, (off_t)((size / chunk - 1) * chunk)) ||
        header[0] != CHUNK_MARK)
        return 0;

    uint64_t last = read_number(header + CHUNK_HEADER - sizeof last, sizeof last, header[1]);

    return last < size ? last : 0;
}

enum file_state otf2_check_file(const char *path, uint64_t chunk, uint64_t *records)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    enum file_state state = FILE_MISSING;
    unsigned char end[sizeof END_MARK];
    struct stat status;

    *records = 0;
    if (file < 0) {
        note_errno();
        return state;
    }
    if (fstat(file, &status) != 0) {
        note_errno();
    } else if (S_ISREG(status.st_mode)) {
        bool whole = status.st_size >= CHUNK_HEADER + (off_t)sizeof end &&
                     read_at(file, end, sizeof end, status.st_size - (off_t)sizeof end) &&
                     memcmp(end, END_MARK, sizeof end) == 0;

        state = whole ? FILE_WHOLE : FILE_CUT;
        *records =
            whole ? (uint64_t)status.st_size : events_in_whole_chunks(file, status.st_size, chunk);
    }
    close(file);
    return state;
}
