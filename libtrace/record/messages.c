#include "libtrace/record/messages.h"

#include "common/base/sys.h"
#include "libtrace/record/lock.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define PREFIX "tprof: "

static struct stat standard_error;

void messages_start(void)
{
    SYS(fstat, STDERR_FILENO, &standard_error);
}

bool messages_are_possible(void)
{
    struct stat now = {0};

    return SYS(fstat, STDERR_FILENO, &now) == 0 && now.st_dev == standard_error.st_dev &&
           now.st_ino == standard_error.st_ino;
}

void message(const char *format, ...)
{
    static char line[PATH_MAX + 512] = PREFIX;
    va_list arguments;

    recorder_lock();
    va_start(arguments, format);
    vsnprintf(line + strlen(PREFIX), sizeof line - strlen(PREFIX) - 1, format, arguments);
    va_end(arguments);

    size_t length = strlen(line);

    for (size_t i = 0; i < length; i++)
        if ((unsigned char)line[i] < ' ' || line[i] == '\x7f')
            line[i] = '?';
    line[length] = '\n';
    if (messages_are_possible())
        sys_take_back_signal(SYS(write, STDERR_FILENO, line, length + 1));
    recorder_unlock();
}

const char *error_text(int error)
{
    switch (-error) {
    case ENOSPC:
        return "No space left on device";
    case EDQUOT:
        return "Disk quota exceeded";
    case EACCES:
    case EPERM:
        return "Permission denied";
    case EROFS:
        return "Read-only file system";
    case ENOENT:
        return "No such file or directory";
    case ENOTDIR:
        return "Not a directory";
    case ENAMETOOLONG:
        return "File name too long";
    case EFBIG:
        return "File size limit exceeded";
    case EMFILE:
    case ENFILE:
        return "Too many open files";
    case ENOMEM:
        return "Out of memory";
    case EEXIST:
        return "Every name for it is taken";
    default:
        return "Input/output error";
    }
}
