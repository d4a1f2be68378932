#include "tools/tracecc/hook_flags.h"

#include "common/base/install.h"
#include "config.h"
#include "tools/tracecc/compiler_kind.h"

#include <stdlib.h>
#include <unistd.h>

struct plugin {
    const char *file, *option;
    const char *if_missing, *if_other_compiler; /* the texts for `why_no_plugin` */
};

static const struct plugin gcc_plugin = {
    "tprof_gcc.so", "-fplugin", "tprof was installed without its GCC plugin",
    "tprof's plugin is for GCC " PLUGIN_GCC_VERSION " on " PLUGIN_GCC_TARGET};
static const struct plugin clang_plugin = {"tprof_clang.so", "-fpass-plugin",
                                           "tprof was installed without its Clang plugin",
                                           "tprof's plugin is for " PLUGIN_CLANG_VERSION};

static void add_plugin(struct hook_flags *hooks, const struct plugin *plugin, bool fits)
{
    char *path = install_private_path(plugin->file);

    if (access(path, R_OK) != 0)
        hooks->why_no_plugin = plugin->if_missing;
    else if (!fits)
        hooks->why_no_plugin = plugin->if_other_compiler;
    else
        words_add(&hooks->flags, xasprintf("%s=%s", plugin->option, path));
    free(path);
}

static void choose_automatically(struct hook_flags *hooks, enum compiler_kind kind)
{
    if (kind == COMPILER_CLANG || kind == COMPILER_CLANG_OF_PLUGIN) {
        words_add(&hooks->flags, "-finstrument-functions-after-inlining");
        add_plugin(hooks, &clang_plugin, kind == COMPILER_CLANG_OF_PLUGIN);
        return;
    }
    words_add(&hooks->flags, "-finstrument-functions");
    if (kind == COMPILER_OTHER)
        hooks->why_no_plugin = "the compiler is neither GCC nor Clang";
    else
        add_plugin(hooks, &gcc_plugin, kind == COMPILER_GCC_OF_PLUGIN);
    hooks->in_inline_code = hooks->why_no_plugin != NULL;
    /* The list matches any part of a path, so its entries are long enough to be unmistakable. */
    if (hooks->why_no_plugin != NULL && kind != COMPILER_OTHER)
        words_add(&hooks->flags, "-finstrument-functions-exclude-file-list="
                                 "/usr/include/,/include/c++/,/lib/gcc/,/lib64/gcc/,"
                                 "ompi/mpi/cxx/,/mpicxx.h");
}

struct hook_flags hook_flags_choose(const struct words *compiler, enum function_choice functions)
{
    struct hook_flags hooks = {.in_inline_code = functions == FUNCTIONS_ALL};

    if (functions == FUNCTIONS_ALL)
        words_add(&hooks.flags, "-finstrument-functions");
    else if (functions == FUNCTIONS_AUTO)
        choose_automatically(&hooks, compiler_kind_of(compiler));
    return hooks;
}
