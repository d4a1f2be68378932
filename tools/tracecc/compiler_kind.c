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

/* COMPILER_OTHER if the name is not Clang's, or is a link to something else, such as ccache. */
static enum compiler_kind kind_by_name(const char *name)
{
    if (!is_named_clang(name))
        return COMPILER_OTHER;

    char *path = find_program(name), *real = realpath(path, NULL);
    enum compiler_kind kind = COMPILER_OTHER;

    if (real != NULL && is_named_clang(real))
        kind = strcmp(real, PLUGIN_CLANG_PATH) == 0 ? COMPILER_CLANG_OF_PLUGIN : COMPILER_CLANG;
    free(real);
    free(path);
    return kind;
}

static bool has_line_beginning(const char *answer, const char *line)
{
    const char *found = strstr(answer, line);

    return found != NULL && (found == answer || found[-1] == '\n');
}

static enum compiler_kind kind_by_answer(const char *answer)
{
    if (strstr(answer, "clang version ") != NULL || strstr(answer, "oneAPI DPC++") != NULL)
        return has_line_beginning(answer, PLUGIN_CLANG_VERSION "\n") ? COMPILER_CLANG_OF_PLUGIN
                                                                     : COMPILER_CLANG;
    if (has_line_beginning(answer, "gcc version " PLUGIN_GCC_VERSION " ") &&
        has_line_beginning(answer, "Target: " PLUGIN_GCC_TARGET "\n"))
        return COMPILER_GCC_OF_PLUGIN;
    return has_line_beginning(answer, "gcc version ") ? COMPILER_GCC : COMPILER_OTHER;
}

static enum compiler_kind kind_by_words(const struct words *command)
{
    enum compiler_kind kind = COMPILER_OTHER;

    for (size_t i = 0; i < command->list.count && kind == COMPILER_OTHER; i++)
        if (command->list.items[i][0] != '-')
            kind = kind_by_name(command->list.items[i]);
    return kind;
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

/* This is only a hint, because an MPI wrapper obeys just one of these variables. */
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

static enum compiler_kind kind_behind_mpi(const struct words *compiler)
{
    char *answer = ask(compiler, "-show");
    struct words shown = {0};

    words_split(&shown, answer);

    enum compiler_kind kind =
        shown.list.count > 0 ? kind_by_name(shown.list.items[0]) : COMPILER_OTHER;

    free(shown.list.items);
    free(answer);
    return kind;
}

enum compiler_kind compiler_kind_of(const struct words *compiler)
{
    /* Names are tried first, since starting Clang takes as long as compiling a small file. */
    enum compiler_kind kind = kind_by_words(compiler);

    if (kind == COMPILER_OTHER && may_be_mpi_with_clang(compiler))
        kind = kind_behind_mpi(compiler);
    if (kind == COMPILER_OTHER) {
        char *answer = ask(compiler, "-v");

        kind = kind_by_answer(answer);
        free(answer);
    }
    return kind;
}
