#include "io/paths.h"

/* This calls no function of the C library, as scratch.h requires. */
static bool is_in_folder(const char *path, const char *folder)
{
    while (*folder != '\0' && *path == *folder)
        path++, folder++;
    return *folder == '\0' && (*path == '/' || *path == '\0');
}

bool is_kernel_path(const char *path)
{
    return is_in_folder(path, "/proc") || is_in_folder(path, "/sys") || is_in_folder(path, "/dev");
}
