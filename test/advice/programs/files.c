/* Scenes of file I/O on one rank. A fault goes on for a fixed processor time, so that it weighs the
 * same on any file system. */
#include "scenes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPEAT_FOR(milliseconds)                                                                   \
    for (double end = milliseconds_run() + (milliseconds); milliseconds_run() < end;)              \
        for (int round = 0; round < 50; round++)

static char data[1 << 16];

static void check(bool has_worked)
{
    if (!has_worked)
        abort();
}

KEPT static void write_each_value(void)
{
    int file = open("data", O_WRONLY | O_CREAT | O_APPEND, 0600);

    advance(8);
    REPEAT_FOR(15)
    check(write(file, data, 8) == 8);
    close(file);
}

KEPT static void read_each_value(void)
{
    int file = open("data", O_RDWR | O_CREAT, 0600);

    check(write(file, data, sizeof data) == sizeof data);
    advance(8);
    REPEAT_FOR(15)
    check(pread(file, data, 8, 8L * round) == 8);
    close(file);
}

KEPT static void look_for_input(void)
{
    struct stat status;

    advance(8);
    REPEAT_FOR(15)
    {
        close(open("data", O_RDONLY | O_CREAT, 0600));
        check(stat("data", &status) == 0);
    }
}

static void sound_output(void)
{
    int file = open("data", O_WRONLY | O_CREAT | O_APPEND, 0600);

    advance(30);
    check(write(file, data, sizeof data) == sizeof data);
    close(file);
}

const struct scene FILE_SCENES[] = {SCENE(write_each_value),
                                    SCENE(read_each_value),
                                    SCENE(look_for_input),
                                    SCENE(sound_output),
                                    {0}};
