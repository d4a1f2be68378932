#include "tools/tracecc/family.h"

#include "base/files.h"
#include "config.h"
#include "tools/tracecc/child.h"

#include <stdlib.h>
#include <string.h>

static bool is_named_clang(const char *path)
{
    return strncmp(basename(path), "clang", strlen("clang")) == 0;
}

/* FAMILY_OTHER if the name is not Clang's, or is a link to something else, such as ccache. */
static enum family family_by_name(const char *name)
{
    if (!is_named_clang(name))
        return FAMILY_OTHER;

    char *path = find_program(name), *real = realpath(path, NULL);
    enum family family = FAMILY_OTHER;

    if (real != NULL && is_named_clang(real))
        family = strcmp(real, PLUGIN_CLANG_PATH) == 0 ? FAMILY_CLANG_OF_PLUGIN : FAMILY_CLANG;
    free(real);
    free(path);
    return family;
}

static bool has_line_beginning(const char *answer, const char *line)
{
    const char *found = strstr(answer, line);

    return found != NULL && (found == answer || found[-1] == '\n');
}

static enum family family_by_answer(const char *answer)
{
    if (strstr(answer, "clang version ") != NULL || strstr(answer, "oneAPI DPC++") != NULL)
        return has_line_beginning(answer, PLUGIN_CLANG_VERSION "\n") ? FAMILY_CLANG_OF_PLUGIN
                                                                     : FAMILY_CLANG;
    if (has_line_beginning(answer, "gcc version " PLUGIN_GCC_VERSION " ") &&
        has_line_beginning(answer, "Target: " PLUGIN_GCC_TARGET "\n"))
        return FAMILY_GCC_OF_PLUGIN;
    return has_line_beginning(answer, "gcc version ") ? FAMILY_GCC : FAMILY_OTHER;
}

enum family family_of(const struct words *compiler)
{
    struct words question = {0};
    enum family family = FAMILY_OTHER;

    /* Starting Clang to ask it takes as long as compiling a small file. */
    for (size_t i = 0; i < compiler->list.count && family == FAMILY_OTHER; i++)
        family = family_by_name(compiler->list.items[i]);
    if (family != FAMILY_OTHER)
        return family;
    words_append(&question, compiler);
    words_add(&question, "-v");

    char *answer = child_output(&question);

    family = family_by_answer(answer);
    free(answer);
    free(question.list.items);
    return family;
}
