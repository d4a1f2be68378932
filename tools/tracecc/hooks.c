#include "tools/tracecc/hooks.h"

#include "base/install.h"
#include "config.h"
#include "tools/tracecc/child.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum family {
    FAMILY_OTHER,
    FAMILY_CLANG,
    FAMILY_GCC,
    FAMILY_GCC_OF_PLUGIN
};

static enum family family_of(const struct words *compiler)
{
    /* Starting Clang to ask it takes as long as compiling a small file. */
    for (size_t i = 0; i < compiler->list.count; i++)
        if (strncmp(basename(compiler->list.items[i]), "clang", strlen("clang")) == 0)
            return FAMILY_CLANG;

    struct words question = {0};
    enum family family = FAMILY_OTHER;

    words_append(&question, compiler);
    words_add(&question, "-v");
    char *answer = child_output(&question);

    if (strstr(answer, "clang version ") != NULL || strstr(answer, "oneAPI DPC++") != NULL)
        family = FAMILY_CLANG;
    else if (strstr(answer, "\ngcc version " PLUGIN_GCC_VERSION " ") != NULL &&
             strstr(answer, "\nTarget: " PLUGIN_GCC_TARGET "\n") != NULL)
        family = FAMILY_GCC_OF_PLUGIN;
    else if (strstr(answer, "\ngcc version ") != NULL)
        family = FAMILY_GCC;
    free(answer);
    free(question.list.items);
    return family;
}

static const char *add_gcc_flags(struct words *command, enum family family)
{
    char *plugin = install_private_path("tprof_gcc.so");
    const char *lack = NULL;

    if (access(plugin, R_OK) != 0)
        lack = "tprof was installed without its GCC plugin";
    else if (family != FAMILY_GCC_OF_PLUGIN)
        lack = "tprof's plugin is for GCC " PLUGIN_GCC_VERSION " on " PLUGIN_GCC_TARGET;
    /* The list matches any part of a path, so its entries are long enough to be unmistakable. */
    words_add(command, lack == NULL ? xasprintf("-fplugin=%s", plugin)
                                    : "-finstrument-functions-exclude-file-list="
                                      "/usr/include/,/include/c++/,/lib/gcc/,/lib64/gcc/,"
                                      "ompi/mpi/cxx/,/mpicxx.h");
    free(plugin);
    return lack;
}

const char *hooks_add_flags(struct words *command, const struct words *compiler,
                            enum functions functions)
{
    if (functions == FUNCTIONS_NONE)
        return NULL;
    if (functions == FUNCTIONS_ALL) {
        words_add(command, "-finstrument-functions");
        return NULL;
    }
    enum family family = family_of(compiler);

    if (family == FAMILY_CLANG) {
        words_add(command, "-finstrument-functions-after-inlining");
        return NULL;
    }
    words_add(command, "-finstrument-functions");
    return family == FAMILY_OTHER ? "the compiler is neither GCC nor Clang"
                                  : add_gcc_flags(command, family);
}
