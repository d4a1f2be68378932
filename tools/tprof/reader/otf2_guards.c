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

static OTF2_ErrorCode keep_quiet(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    return code;
}

static void silence_library(void)
{
    OTF2_Error_RegisterCallback(keep_quiet, NULL);
}

OTF2_Reader *otf2_open(const char *anchor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, silence_library);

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

static uint64_t events_in_whole_chunks(int file, uint64_t size, uint64_t chunk)
{
    unsigned char header[CHUNK_HEADER];

    if (size < chunk ||
        pread(file, header, sizeof header, (off_t)((size / chunk - 1) * chunk)) != sizeof header ||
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
    if (file < 0)
        return state;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        bool whole = status.st_size >= CHUNK_HEADER + (off_t)sizeof end &&
                     pread(file, end, sizeof end, status.st_size - (off_t)sizeof end) > 0 &&
                     memcmp(end, END_MARK, sizeof end) == 0;

        state = whole ? FILE_WHOLE : FILE_CUT;
        *records =
            whole ? (uint64_t)status.st_size : events_in_whole_chunks(file, status.st_size, chunk);
    }
    close(file);
    return state;
}
