#include "tools/tracecc/wrapper.h"

#include "common/base/install.h"
#include "config.h"
#include "tools/tracecc/child.h"
#include "tools/tracecc/hook_flags.h"
#include "tools/tracecc/link_flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Set in the compiler's environment. The compiler may call the wrapper again, as with
 * OMPI_CC=tracecc, and that second call must add nothing. */
#define NESTED_VARIABLE "TPROF_WRAPPER_ACTIVE"

struct build_plan {
    struct words command;
    struct hook_flags hooks;
};

static const char *default_compiler(const struct language *language)
{
    return *language->mpi_compiler != '\0' ? language->mpi_compiler : language->plain_compiler;
}

static void print_help(const struct language *language)
{
    printf("Usage: %s [--tprof-OPTION...] COMPILER-ARGUMENTS...\n"
           "Builds a program that records a trace whenever it runs. Read the trace with tprof.\n\n"
           "  --tprof-functions=auto  record the program's functions, but for trivial ones when\n"
           "                          optimising (the default)\n"
           "  --tprof-functions=all   also trivial functions and those of system headers\n"
           "  --tprof-functions=none  record MPI, OpenMP and I/O only\n"
           "  --tprof-show            print the command and run nothing\n"
           "  --tprof-help            print this text\n"
           "  --tprof-version         print tprof's version\n\n"
           "All else goes to the compiler: %s, unless %s names another.\n",
           language->wrapper, default_compiler(language), language->variable);
}

static void add_compiler(struct words *command, const struct language *language, bool nested)
{
    const char *name = nested ? language->plain_compiler : getenv(language->variable);

    if (name == NULL || name[strspn(name, " \t\r\n")] == '\0')
        name = default_compiler(language);
    /* A path may hold spaces; anything else is a command, such as "ccache gcc". */
    if (strchr(name, '/') != NULL && access(name, X_OK) == 0)
        words_add(command, name);
    else
        words_split(command, xstrdup(name));
}

/* The folders of <tprof.h> and of the Fortran module come last, so that they hide nothing. */
static void add_search_paths(struct words *command, const struct arguments *arguments)
{
    if (arguments->reads_c) {
        words_add(command, "-idirafter");
        words_add(command, install_include_path(""));
    }
    if (arguments->reads_fortran) {
        words_add(command, "-I");
        words_add(command, install_private_path("link"));
    }
}

static struct hook_flags choose_hooks(const struct words *command,
                                      const struct arguments *arguments)
{
    struct words compiler = {0};

    words_append(&compiler, command);
    if (arguments->mpich_compiler != NULL)
        words_add(&compiler, arguments->mpich_compiler);

    struct hook_flags hooks = hook_flags_choose(&compiler, arguments->functions);

    free(compiler.list.items);
    return hooks;
}

/* On entry, `plan->command` holds just the compiler. */
static void plan_traced_build(struct build_plan *plan, const struct arguments *arguments)
{
    if (arguments->links ? !arguments->is_static : arguments->makes_code)
        plan->hooks = choose_hooks(&plan->command, arguments);
    if (arguments->makes_code)
        words_append(&plan->command, &plan->hooks.flags);
    if (arguments->links)
        link_add_leading_flags(&plan->command, arguments);
    words_append(&plan->command, &arguments->compiler);
    add_search_paths(&plan->command, arguments);
    if (arguments->links)
        link_add_trailing_flags(&plan->command);
}

static int show(const struct build_plan *plan)
{
    words_print(&plan->command, stdout);
    if (plan->hooks.why_no_plugin != NULL)
        fprintf(stderr, "tprof: %s, so %s\n", plan->hooks.why_no_plugin,
                plan->hooks.in_inline_code
                    ? "trivial functions keep their hooks and cost time"
                    : "the C++ library gets hooks too, and throttled functions cost more");
    return 0;
}

static int run_plan(const struct build_plan *plan, bool links)
{
    char *messages;

    /* Hooks in inline code can make a link fail, which then needs explaining. */
    if (!links || !plan->hooks.in_inline_code)
        child_exec(&plan->command);
    int status = child_run(&plan->command, &messages);

    if (status != 0)
        link_explain_failure(messages);
    free(messages);
    return status;
}

static int build(const struct language *language, const struct arguments *arguments)
{
    static struct build_plan plan;
    bool nested = getenv(NESTED_VARIABLE) != NULL;
    bool traced =
        !nested && !arguments->is_query && !arguments->is_build_test && !arguments->lacks_value;

    setenv(NESTED_VARIABLE, "1", 1);
    add_compiler(&plan.command, language, nested);
    if (traced)
        plan_traced_build(&plan, arguments);
    else
        words_append(&plan.command, &arguments->compiler);
    if (traced && arguments->links && arguments->is_static)
        fputs("tprof: a static program cannot load the recorder and will not be traced: "
              "link it without -static\n",
              stderr);
    return arguments->show ? show(&plan) : run_plan(&plan, arguments->links);
}

int wrapper_main(const struct language *language, char **argv)
{
    static struct arguments arguments;

    arguments_read(&arguments, argv);
    if (arguments.unknown_option != NULL) {
        fprintf(stderr, "tprof: unknown option %s; %s --tprof-help lists the options\n",
                arguments.unknown_option, language->wrapper);
        return 2;
    }
    if (arguments.help)
        print_help(language);
    else if (arguments.version)
        printf("%s (tprof) " PACKAGE_VERSION "\n", language->wrapper);
    else
        return build(language, &arguments);
    return 0;
}
