#include "tools/tracecc/hook_flags.h"

#include "common/base/install.h"
#include "config.h"
#include "tools/tracecc/compiler_kind.h"

#include <stdlib.h>
#include <unistd.h>

struct plugin {
    const char *file, *option;
    const char *if_missing, *if_foreign;
};

static const struct plugin gcc_plugin = {
    "tprof_gcc.so", "-fplugin", "tprof was installed without its GCC plugin",
    "tprof's plugin is for GCC " PLUGIN_GCC_VERSION " on " PLUGIN_GCC_TARGET};
static const struct plugin clang_plugin = {"tprof_clang.so", "-fpass-plugin",
                                           "tprof was installed without its Clang plugin",
                                           "tprof's plugin is for " PLUGIN_CLANG_VERSION};

static void add_plugin(struct hooks *hooks, const struct plugin *plugin, bool fits)
{
    char *path = install_private_path(plugin->file);

    if (access(path, R_OK) != 0)
        hooks->lack = plugin->if_missing;
    else if (!fits)
        hooks->lack = plugin->if_foreign;
    else
        words_add(&hooks->flags, xasprintf("%s=%s", plugin->option, path));
    free(path);
}

static void choose_automatically(struct hooks *hooks, enum family family)
{
    if (family == FAMILY_CLANG || family == FAMILY_CLANG_OF_PLUGIN) {
        words_add(&hooks->flags, "-finstrument-functions-after-inlining");
        add_plugin(hooks, &clang_plugin, family == FAMILY_CLANG_OF_PLUGIN);
        return;
    }
    words_add(&hooks->flags, "-finstrument-functions");
    if (family == FAMILY_OTHER)
        hooks->lack = "the compiler is neither GCC nor Clang";
    else
        add_plugin(hooks, &gcc_plugin, family == FAMILY_GCC_OF_PLUGIN);
    hooks->reach_inline_code = hooks->lack != NULL;
    /* The list matches any part of a path, so its entries are long enough to be unmistakable. */
    if (hooks->lack != NULL && family != FAMILY_OTHER)
        words_add(&hooks->flags, "-finstrument-functions-exclude-file-list="
                                 "/usr/include/,/include/c++/,/lib/gcc/,/lib64/gcc/,"
                                 "ompi/mpi/cxx/,/mpicxx.h");
}

struct hooks hooks_choose(const struct words *compiler, enum functions functions)
{
    struct hooks hooks = {.reach_inline_code = functions == FUNCTIONS_ALL};

    if (functions == FUNCTIONS_ALL)
        words_add(&hooks.flags, "-finstrument-functions");
    else if (functions == FUNCTIONS_AUTO)
        choose_automatically(&hooks, family_of(compiler));
    return hooks;
}
