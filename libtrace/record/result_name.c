#include "libtrace/record/result_name.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/recorder.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

static char wanted[PATH_MAX];
static bool is_given;

void result_name_start(void)
{
    const char *dir = recorder.settings.dir;
    size_t length = 0;

    is_given = dir != NULL;
    if ((!is_given || *dir != '/') && SYS(getcwd, wanted, sizeof wanted) > 0)
        length = strlen(wanted);
    if (is_given)
        snprintf(wanted + length, sizeof wanted - length, "%s%s", length > 1 ? "/" : "", dir);
    for (length = strlen(wanted); length > 1 && wanted[length - 1] == '/'; length--)
        wanted[length - 1] = '\0';
}

const char *result_name_wanted(void)
{
    return wanted;
}

bool result_name_is_given(void)
{
    return is_given;
}

static void program_name(char *name, size_t size)
{
    const char *path = (const char *)getauxval(AT_EXECFN);
    const char *called = program_invocation_short_name;

    snprintf(name, size, "%s", called != NULL && *called ? called : basename(path ? path : ""));
    for (char *at = name; *at != '\0'; at++)
        if ((unsigned char)*at <= ' ' || (unsigned char)*at >= 0x7f)
            *at = '_';
}

/* The path of the link that this process made for the present candidate, or an empty text. */
static char own_link[2 * PATH_MAX];

/* The ranks of a launch may run different programs, but need one name for their result. The first
 * rank to create a symbolic link puts its program's name there, and the others read it. */
static void agree_on_program(char *program, size_t size, const char *suffix)
{
    long length;

    snprintf(own_link, sizeof own_link, "%s/" RESULT_NAME_LINK "%s", wanted, suffix);
    if (SYS(symlinkat, program, AT_FDCWD, own_link) != -EEXIST)
        return;
    length = SYS(readlinkat, AT_FDCWD, own_link, program, size - 1);
    own_link[0] = '\0';
    if (length > 0)
        program[length] = '\0';
    if (strchr(program, '/') != NULL)
        program_name(program, size);
}

void result_name_try(const char *base, unsigned generation)
{
    char suffix[32], program[48];

    own_link[0] = '\0';
    snprintf(suffix, sizeof suffix, generation > 1 ? "%s-%u" : "%s", recorder.launcher.key,
             generation);
    if (base != NULL) {
        snprintf(recorder.result, PATH_MAX, generation > 0 ? "%.*s-%s" : "%.*s", MAX_RESULT_LENGTH,
                 base, suffix);
        return;
    }
    program_name(program, sizeof program);
    if (recorder.launcher.slots != 1)
        agree_on_program(program, sizeof program, suffix);
    snprintf(recorder.result, PATH_MAX, "%.*s/tprof-%s-%s", MAX_RESULT_LENGTH, wanted, program,
             suffix);
}

void result_name_abandon(void)
{
    SYS(unlinkat, AT_FDCWD, own_link, 0);
}
