/* The manual as make install leaves it. */
#include "test/support/run.h"

Test(manual, is_installed_whole)
{
    run_ok("diff -r \"$SRC\"/doc '" TEST_DOC_DIR "/doc'");
    run_ok("cd '" TEST_DOC_DIR "'\n"
           "cmp {\"$SRC\"/,}examples/halo/halo.c\n"
           "cmp {\"$SRC\"/,}examples/hybrid/plate.f90");
    run_ok("cmp \"$SRC\"/README.md '" TEST_DOC_DIR "/README.md'");
}

Test(manual, links_only_to_installed_files)
{
    const char *links =
        run_ok("cd '" TEST_DOC_DIR "'\n"
               "grep -oP '\\]\\(\\K[^):#]+(?=[)#])' *.md doc/*.md examples/*/*.md |\n"
               "while IFS=: read -r page link; do\n"
               "    realpath -e \"$(dirname \"$page\")/$link\"\n"
               "done");

    assert_contains(links, "/doc/tutorial.md\n");
    assert_contains(links, "/doc/report.png\n");
}
