#include "tools/tracecc/compiler_kind.h"

#include "common/base/files.h"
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

static enum family family_by_words(const struct words *command)
{
    enum family family = FAMILY_OTHER;

    for (size_t i = 0; i < command->list.count && family == FAMILY_OTHER; i++)
        if (command->list.items[i][0] != '-')
            family = family_by_name(command->list.items[i]);
    return family;
}

static char *ask(const struct words *compiler, const char *option)
{
    struct words question = {0};

    words_append(&question, compiler);
    words_add(&question, option);

    char *answer = child_output(&question);

    free(question.list.items);
    return answer;
}

/* Only a hint: each MPI and each language heeds one of these. */
static bool may_be_mpi_with_clang(const struct words *compiler)
{
    static const char *const choices[] = {"OMPI_CC", "OMPI_CXX", "MPICH_CC", "MPICH_CXX"};
    bool names_clang = false;

    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *choice = getenv(choices[i]);

        names_clang |= choice != NULL && strstr(choice, "clang") != NULL;
    }
    return names_clang && strncmp(basename(compiler->list.items[0]), "mpi", strlen("mpi")) == 0;
}

static enum family family_behind_mpi(const struct words *compiler)
{
    char *answer = ask(compiler, "-show");
    struct words shown = {0};

    words_split(&shown, answer);

    enum family family = shown.list.count > 0 ? family_by_name(shown.list.items[0]) : FAMILY_OTHER;

    free(shown.list.items);
    free(answer);
    return family;
}

enum family family_of(const struct words *compiler)
{
    /* Starting Clang to ask it takes as long as compiling a small file. */
    enum family family = family_by_words(compiler);

    if (family == FAMILY_OTHER && may_be_mpi_with_clang(compiler))
        family = family_behind_mpi(compiler);
    if (family == FAMILY_OTHER) {
        char *answer = ask(compiler, "-v");

        family = family_by_answer(answer);
        free(answer);
    }
    return family;
}
