/* Tests the module file with Environment Modules. */
#include "config.h"
#include "test/support/run.h"

/* Starts a script that has `module`, and no tprof on its PATH. */
#define WITH_MODULES                                                                               \
    "PATH=/usr/bin:/bin; unset MANPATH; module() { code=$(modulecmd bash \"$@\"); eval "           \
    "\"$code\"; }; "

#define MAKE "env -u MAKEFLAGS make -s -C \"$BUILD\" -o Makefile "

Test(module_file, a_moved_installation_loads_and_unloads)
{
    run_ok(WITH_MODULES "export MODULEPATH='" TEST_MODULE_DIR "'; module load tprof; "
                        "test \"$(command -v tracerun)\" -ef '" TEST_BIN_DIR "/tracerun'; "
                        "module unload tprof; test $PATH = /usr/bin:/bin");
}

Test(module_file, man_finds_our_pages_and_the_systems)
{
    const char *pages = run_ok(WITH_MODULES "export MODULEPATH='" TEST_MODULE_DIR "'; "
                                            "(module load tprof; man -w tracerun); "
                                            "(module load tprof; man -w man >/dev/null); "
                                            "export MANPATH=/usr/share/man; module load tprof; "
                                            "man -w tracerun");

    cr_assert_eq(count_of(pages, "/test/stage/"), 2, "%s", pages);
}

Test(module_file, a_copy_in_a_centres_tree_names_the_folder_without_destdir)
{
    run_ok("mkdir -p 'my [apps]/bin' centre; touch 'my [apps]/bin/tprof'; " MAKE
           "install-module-file DESTDIR=$PWD/staged bindir=\"$PWD/my [apps]/bin\" "
           "modulefiledir=/modules; "
           "cp -r staged/modules/tprof centre");
    run_ok(WITH_MODULES "export MODULEPATH=$PWD/centre; module load tprof/" PACKAGE_VERSION "; "
                        "test \"$PATH\" = \"$PWD/my [apps]/bin:/usr/bin:/bin\"");
}

Test(module_file, uninstalling_leaves_other_versions)
{
    run_ok(MAKE "install-module-file modulefiledir=$PWD; touch tprof/0.0.1");
    cr_assert_str_eq(run_ok("ls tprof"), "0.0.1\n" PACKAGE_VERSION "\n");
    run_ok(MAKE "uninstall-module-file modulefiledir=$PWD");
    cr_assert_str_eq(run_ok("ls tprof"), "0.0.1\n");
}
