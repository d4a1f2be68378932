#include "test/long/long.h"

#include "common/base/alloc.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/process.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Appends a definition to a process's buffer. The last one of its kind counts. */
static void define_detail(const char *path, struct spool_detail detail)
{
    struct {
        uint64_t word;
        struct spool_detail detail;
    } definition = {(uint64_t)sizeof detail << 32 | SPOOL_DETAIL, detail};
    struct spool_stream header;
    int file = open(path, O_RDWR);

    cr_assert_eq(pread(file, &header, sizeof header, 0), (ssize_t)sizeof header);
    cr_assert_eq(pwrite(file, &definition, sizeof definition,
                        (off_t)(sizeof header + (header.written - header.spooled) * 8)),
                 (ssize_t)sizeof definition);
    header.written += sizeof definition / 8;
    cr_assert_eq(pwrite(file, &header, sizeof header, 0), (ssize_t)sizeof header);
    close(file);
}

static void set_room(uint64_t room)
{
    struct stat key;
    glob_t buffers;

    cr_assert_eq(stat("summed/" SPOOL_KEY, &key), 0);
    cr_assert_eq(glob("summed/" SPOOL_FOLDER "/processes/*/4294967295.buffer", 0, NULL, &buffers),
                 0);
    for (size_t i = 0; i < buffers.gl_pathc; i++)
        define_detail(
            buffers.gl_pathv[i],
            (struct spool_detail){.room = room,
                                  .origin_wall_ns = (uint64_t)key.st_mtim.tv_sec * 1000000000 +
                                                    (uint64_t)key.st_mtim.tv_nsec});
    globfree(&buffers);
}

void record_both_ways(int status, uint64_t room, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);

    /* An installation without a converter leaves the spool. */
    run_ok("rm -rf whole summed keeping; cp -al '" TEST_BIN_DIR "/..' keeping\n"
           "ln -sf /bin/true \"$(find keeping -name tprof-convert)\"");
    run_expecting(status,
                  "export TPROF_DETAIL=all TPROF_DIR=$PWD/whole PATH=$PWD/keeping/bin:$PATH\n"
                  "export LD_LIBRARY_PATH=$(find \"$PWD/keeping\" -name libtrace.so ! -path "
                  "'*/link/*' -printf %%h)\n%s",
                  command);
    run_ok("cp -a whole summed");
    set_room(room);
    run_ok("tprof finish whole; tprof finish summed; test -d summed/" RESULT_TOTALS);
}

static void assert_same_at(const json_t *whole, const json_t *summed, const char *path)
{
    const char *key;
    json_t *value;
    size_t index;

    cr_assert_not_null(summed, "%s is missing", path);
    if (json_is_object(whole) && json_object_size(whole) == json_object_size(summed)) {
        json_object_foreach ((json_t *)whole, key, value) {
            char *longer = xasprintf("%s.%s", path, key);

            if (strcmp(key, "notes") != 0 && strcmp(key, "result") != 0)
                assert_same_at(value, json_object_get(summed, key), longer);
            free(longer);
        }
    } else if (json_is_array(whole) && json_is_array(summed) &&
               json_array_size(whole) == json_array_size(summed)) {
        json_array_foreach (whole, index, value) {
            char *longer = xasprintf("%s.%zu", path, index);

            assert_same_at(value, json_array_get(summed, index), longer);
            free(longer);
        }
    } else if (!json_is_real(whole) || !json_is_real(summed) ||
               fabs(json_real_value(whole) - json_real_value(summed)) >
                   1e-8 * fabs(json_real_value(whole))) {
        cr_assert(json_equal(whole, summed), "%s is %.2000s when whole, but %.2000s when summed",
                  path, json_dumps(whole, JSON_ENCODE_ANY), json_dumps(summed, JSON_ENCODE_ANY));
    }
}

void assert_same_json(const json_t *whole, const json_t *summed)
{
    assert_same_at(whole, summed, "");
}

json_t *assert_same_figures(const char *arguments)
{
    json_t *summed = report("%s summed", arguments);

    assert_same_at(report("%s whole", arguments), summed, arguments);
    return summed;
}
