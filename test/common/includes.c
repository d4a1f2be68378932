/* scripts/check-includes, on trees of one file. */
#include "common/base/alloc.h"
#include "test/support/run.h"

static struct outcome check(const char *file, const char *line)
{
    write_text("line", line);
    run_ok("rm -rf tree; install -D line tree/%s", file);
    return run("\"$SRC\"/scripts/check-includes tree");
}

Test(includes, allows_the_own_folder_and_earlier_ones)
{
    static const char *const allowed[][2] = {
        {"mpi/stub/a.c", "#include \"mpi/call.h\"\n#include <mpi.h>\n"},
        {"io/a.c", "#include \"libtrace/adapter.h\"\n#include \"libtrace/unwind/unwind.h\"\n"},
        {"tools/tprof/cli/result.c", "#include \"tools/convert/archive.h\"\n"},
        {"tools/tprof/topics/new/a.c", "#include \"tools/tprof/topics/profile/profile.h\"\n"},
        {"tools/tprof/topics/new/a.c", "#include \"tools/tprof/topics/topic.h\"\n"},
        {"common/format/names.h", "#define NAME_PREFIX \"TPROF::\"\n"}};

    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        struct outcome outcome = check(allowed[i][0], allowed[i][1]);

        cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
    }
}

Test(includes, refuses_what_goes_against_the_order)
{
    static const char *const refused[][3] = {
        {"libtrace/record/a.c", "#include \"tools/convert/archive.h\"\n", "does not come before"},
        {"mpi/a.c", "#include \"io/handles.h\"\n", "io does not come before mpi"},
        {"io/a.c", "#  include <mpi/call.h>\n", "mpi does not come before io"},
        {"io/a.c", "#include \"../mpi/call.h\"\n", "from the root"},
        {"io/a.c", "#include \"libtrace/record/thread.h\"\n", "through libtrace/adapter.h"},
        {"tools/tracecc/gcc/a.cc", "#include \"libtrace/adapter.h\"\n", "traced process"},
        {"tools/tprof/reader/a.h", "#include \"tools/convert/archive.h\"\n", "cli/result.h"},
        {"tools/tprof/topics/io/a.c", "#include \"tools/tprof/topics/gpu/a.h\"\n", "not come"},
        {"tools/tprof/topics/a.c", "#include \"tools/tprof/topics/gpu/a.h\"\n", "not come"},
        {"tools/tprof/topics/io/a.c", "#include \"tools/tprof/diagnosis/a.h\"\n", "not come"},
        {"tools/tprof/cli/a.h", "#include \"tools/convert/archive.h\"\n", "cli/result.h"},
        {"tools/tprof/cli/a.c", "#include \"tools/tprof/reader/reader.h\"\n", "private"},
        {"tools/tprof/cli/a.c", "#include \"tools/tprof/cli/../web/page.h\"\n", "from the root"},
        {"libtrace/user/a.c", "#include \"libtrace/record/emit.h\"\n", "libtrace/adapter.h"},
        {"libtrace/record/a.c", "#include <mpi.h>\n", "no MPI"},
        {"io/a.c", "#include <otf2/otf2.h>\n", "OTF2"},
        {"io/a.c", "#include \"test/support/run.h\"\n", "no test"},
        {"mpi/a.awk", "BEGIN { print \"#include \\\"io/site.h\\\"\" }\n", "io does not come"},
        {"shmem/a.c", "\n", "is not in the order"},
        {"io/a.c", "const char *name = \"TPROF::BYTES\";\n", "common/format/names.h"}};

    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        struct outcome outcome = check(refused[i][0], refused[i][1]);

        cr_assert_eq(outcome.status, 1, "%s may have %s", refused[i][0], refused[i][1]);
        assert_contains(outcome.out, refused[i][0]);
        assert_contains(outcome.out, refused[i][2]);
    }
}
