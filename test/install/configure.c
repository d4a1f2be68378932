/* Tests what configure tells someone who lacks libraries. scripts/platforms/packages goes on to
 * build and run such an installation. */
#include "test/support/run.h"

/* pkg-config sees only the files in ./pc. */
#define CONFIGURE "PKG_CONFIG_LIBDIR=$PWD/pc PKG_CONFIG_PATH= \"$SRC/configure\" --quiet "

Test(configure, names_all_missing_libraries_at_once)
{
    const char *said = run_expecting(1, CONFIGURE).err;

    assert_contains(said, "install libdw-dev");
    assert_contains(said, "install libjansson-dev");
    assert_contains(said, "install zlib1g-dev");
    assert_contains(said, "PKG_CONFIG_PATH");
    assert_lacks(said, "uthash");
}

Test(configure, refuses_a_prefix_with_a_blank)
{
    assert_contains(run_expecting(1, CONFIGURE "--prefix='/opt/my tools'").err, "blank");
}

Test(configure, says_what_is_left_out_and_keeps_the_path_of_a_library_at_home)
{
    run_ok("mkdir pc; for name in otf2 libdw libelf jansson zlib; do "
           "printf 'Name: a\\nDescription: a\\nVersion: 3.0\\nLibs: -L/home/me/%%s -la\\n' $name "
           ">pc/$name.pc; done");

    const char *said = run_ok(CONFIGURE "--without-mpi --disable-gcc-plugin --disable-clang-plugin "
                                        "| tr '\\n' ' ' | tr -s ' '");

    assert_contains(said, "Left out: make check, MPI, GCC plugin, Clang plugin, ");
    assert_contains(said, "tprof serve. The rest of tprof works");
    assert_contains(said, "will record no MPI call");
    assert_contains(run_ok("grep '^OTF2_LIBS =' Makefile"), " -R/home/me/otf2");
    assert_contains(run_ok("grep '^JANSSON_LIBS =' Makefile"), " -R/home/me/jansson");
}
