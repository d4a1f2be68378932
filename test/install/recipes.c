/* Tests that the Spack recipe and debian/ keep step with configure. */
#include "config.h"
#include "test/support/run.h"

#define RECIPE "\"$SRC/packaging/spack/spack_repo/tprof/packages/tprof/package.py\""

Test(recipes, have_this_version)
{
    cr_assert_str_eq(run_ok("dpkg-parsechangelog -l \"$SRC/debian/changelog\" -S Version"),
                     PACKAGE_VERSION "\n");
    assert_contains(run_ok("cat " RECIPE), "version(\"" PACKAGE_VERSION "\"");
    assert_contains(run_ok("cat " RECIPE), "/tprof-" PACKAGE_VERSION ".tar.gz");
}

Test(recipes, configure_has_an_option_for_each_variant)
{
    const char *options =
        run_ok("python3 -m ast " RECIPE " >/dev/null; \"$SRC/configure\" --help >help; "
               "for name in $(sed -n 's/^ *variant(\"\\([^\"]*\\)\".*/\\1/p' " RECIPE "); do "
               "grep -E -e \"^  --with(out)?-$name\\b\" help; done");

    assert_contains(options, "--with-mpi");
}
