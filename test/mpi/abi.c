/* Tests that an adapter serves every library with its ABI, whatever its name and its release. */
#include "common/base/alloc.h"
#include "test/mpi/launch.h"

#define RING_OF_2 "0 1 100 400\n1 0 100 400\n"

/* Sets $name and $path to those of the MPI library that $program loads, by default ./app. */
#define FIND_LIBRARY                                                                               \
    "read -r name path < <(ldd ${program:-app} | "                                                 \
    "awk '$1 ~ /^libmpi(ch|_abi)?[.]so/ { print $1, $3 }')\n"

/* Gives a copy of the library another soname of the same length, which `program` then needs. The
 * script `with_copy` runs a command where the loader finds that copy. */
static void rename_library(const char *program)
{
    run_ok("program=%s\n" FIND_LIBRARY "other=${name/libmpi/libxyz}\n"
           "sed \"s/$name/$other/g\" \"$path\" >$other; sed -i \"s/$name/$other/g\" $program\n"
           "readelf -d $other | grep -F \"[$other]\"\n"
           "echo \"LD_LIBRARY_PATH='$PWD:${path%%/*}' exec \\\"\\$@\\\"\" >with_copy",
           program);
}

/* Cray's MPICH has names such as libmpi_gnu_123.so.12, and IBM's Open MPI is libmpi_ibm.so.3. */
Test(mpi_mpich, a_library_with_any_soname)
{
    build_app("mpich", "ring");
    rename_library("app");
    trace_app("mpich", 2, "sh with_copy ./app");
    cr_assert_str_eq(matrix_of("result"), RING_OF_2);

    /* The adapter must not bring the library that it was built for. */
    const char *libraries = json_dumps(value_at(report("info result"), "setup.libraries"), 0);

    assert_contains(libraries, "libxyz");
    assert_lacks(libraries, "libmpi");
    run_ok("rm libxyz*");
}

/* Open MPI's plug-ins ask for the library by its first name, which a link then leads to the copy.
 * Its handles must be found although it is not in the global scope. */
Test(mpi_openmpi, a_library_with_any_soname)
{
    run_ok("mpicc.openmpi -shared -fPIC " PROGRAMS "/ring.c -o ring.so");
    rename_library("ring.so");
    run_ok("other=$(echo libxyz*); ln -s $other ${other/libxyz/libmpi}");
    trace_app(
        "openmpi", 2,
        "sh with_copy /usr/bin/python3 -c 'import ctypes; ctypes.CDLL(\"./ring.so\").main()'");
    cr_assert_str_eq(matrix_of("result"), RING_OF_2);
    run_ok("rm libxyz*");
}

/* The mpi.h of Open MPI 4 has no MPI_Allreduce_init, so the adapter's own declaration is used. */
TEST_BOTH(a_persistent_collective)
{
    build_app(mpi, "persistent");
    trace_app(mpi, 2, "./app");
    assert_matched("result");

    json_t *calls = report("mpi result");

    assert_number(rank_call(calls, 1, "MPI_Allreduce_init"), "calls", 1);
    assert_number(rank_call(calls, 1, "MPI_Start"), "bytes_sent", 3 * 2 * 5 * sizeof(int));
    assert_lacks(run_ok("tprof info result"), "know");
}

/* In this copy of the library, tprof cannot see the function that makes the request. */
Test(mpi_openmpi, an_unknown_request_is_named)
{
    build_app("openmpi", "persistent");
    run_ok(FIND_LIBRARY "sed 's/PMPIX_Allreduce_init/QMPIX_Allreduce_init/g' \"$path\" >$name");
    trace_app("openmpi", 2, "sh -c 'LD_LIBRARY_PATH=$PWD exec ./app'");
    assert_contains(run_ok("rm libmpi*; tprof info result"), "a request of an unknown kind");
}

static void trace_later_release(const char *flags)
{
    run_ok("cc -shared -fPIC -DLIBRARY %s " PROGRAMS "/later_release.c -o liblater.so\n"
           "cc " PROGRAMS "/later_release.c ./liblater.so -o app; rm -rf result",
           flags);
    cr_assert_str_empty(assert_same_run("./app", "tracerun -q -o result ./app").err);
}

Test(mpi_abi, a_function_that_the_adapter_lacks_is_timed_and_noted)
{
    static const char *const flags[] = {"-Wl,--hash-style=gnu", "-Wl,--hash-style=sysv"};

    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        trace_later_release(flags[i]);

        const char *info = run_ok("tprof info result");

        cr_assert_eq(calls_of(report("summary result"), "MPI_Teleport"), 3);
        cr_assert_eq(count_of(info, "does not know"), 1, "%s", info);
        assert_contains(info, "does not know MPI_Teleport");
    }
}

Test(mpi_abi, such_a_function_may_be_called_at_the_top_of_a_stack)
{
    trace_later_release("");
    assert_same_run("./app guarded", "tracerun -q -o guarded ./app guarded");
    cr_assert_eq(calls_of(report("summary guarded"), "MPIX_Unused"), 1);
}

Test(mpi_abi, too_many_such_functions_are_noted)
{
    run_ok("seq 400 | sed 's/.*/DEFINE(MPIX_Filler_&, (void), 0)/' >more.h");
    trace_later_release("-I. -DMORE='<more.h>'");
    assert_contains(run_ok("tprof info result"), "has 82 more functions than tprof can follow");
}

/* A library with the standard ABI differs from MPICH in its handles, so it must never get MPICH's
 * adapter, even under its soname. */
Test(mpi_abi, a_soname_does_not_decide)
{
    run_ok(
        "echo 'DEFINE(MPI_Abi_get_version, (void), 0) DEFINE(MPI_Comm_rank, (void), 0)' >more.h\n"
        "cc -shared -fPIC -DLIBRARY -DMPIR_Dup_fn=other -I. -DMORE='<more.h>' " PROGRAMS
        "/later_release.c -Wl,-soname,libmpich.so.12 -o libmpich.so.12\n"
        "cc " PROGRAMS "/later_release.c ./libmpich.so.12 -Wl,-rpath,\"$PWD\" -o app");
    assert_lacks(run_ok("LD_DEBUG=files tracerun -q -o result ./app 2>&1"), "libtrace-for-mpich");
}

/* What is derived for an mpi.h of MPI 3 must equal what MPICH's own mpi.h declares. */
Test(mpi_abi, newer_functions_have_the_declarations_of_mpi_4)
{
    run_ok("plain() { sed 's/MPI_Aint/MPI_Count/g; s/ @\\[\\]/ * @/g; s/const //g' | sort; }\n"
           "of_4=$BUILD/mpi/for-mpich/declared\n"
           "cut -d'|' -f1 \"$SRC/mpi/newer.table\" | sed -n 's/^[A-Z].*/^&|/p' >listed\n"
           "grep -v -f listed \"$of_4\" | grep -Ev '^[^|]*_c[|]' |\n"
           "  awk -F'|' '$1 !~ /_init$/ || $1 ~ /^(.?[Ss]end|Recv)_init/' >of_3\n"
           "awk -f \"$SRC/mpi/generate/newer.awk\" of_3 \"$SRC/mpi/newer.table\" |\n"
           "  grep -vxFf of_3 | plain >derived\n"
           "plain <\"$of_4\" >real");
    cr_assert_str_eq(run_ok("grep -v '^Info_create_env' derived | comm -23 - real"), "");
    /* No function that moves data is left out. */
    cr_assert_str_eq(run_ok("plain() { cut -d'|' -f1 \"$@\" | sort; }\n"
                            "comm -13 <(plain of_3 derived) <(plain real) | sed -E "
                            "'/^(Type_|Get_(count|elem)|Status_|(Pack|Unpack)|Op_|Reduce_local|"
                            "Register_|File_get|Win_shared|.*[Bb]uffer_|Buffer_|.*_buffer)/d'"),
                     "");
}

TEST_BOTH(every_function_is_wrapped)
{
    build_app(mpi, "ring");
    run_ok(FIND_LIBRARY
           "nm -D --defined-only \"$path\" | sed -n 's/.* PMPI_\\([A-Za-z_0-9]*\\).*/\\1/p' | "
           "grep '[a-z]' | sort >library");
    run_ok("strings \"$BUILD/mpi/.libs/libtrace-mpi.so\" | sed -n 's/^PMPI_//p' | sort -u >stub");
    run_ok("nm -D --defined-only \"$BUILD/mpi/libtrace-for-%s.so\" | sed -n 's/.* MPI_//p' | "
           "sort >adapter",
           mpi);
    cr_assert_str_eq(run_ok("comm -23 library stub; comm -23 library adapter"), "");
    cr_assert_gt(number_in(run_ok("wc -l <library")), 400);
    /* Whatever MPI_VERSION says. */
    run_ok("grep -x Session_finalize adapter; grep -x Send_c adapter");
}

/* The build's own command links the adapter, once whole and once without one of its files. */
Test(mpi_abi, an_adapter_that_would_not_load_is_not_built)
{
    run_ok("make -C \"$BUILD\" -sn V=1 -o Makefile -o config.status -o mpi/libtrace-mpi.la "
           "-W mpi/for-openmpi/world.o mpi/libtrace-for-openmpi.so |\n"
           "  sed -n '/-o mpi.libtrace-for-openmpi.so/,/[^\\\\]$/p' |\n"
           "  sed \"s|-o mpi/libtrace-for-openmpi.so|-o $PWD/adapter.so|\" >link\n"
           "env -C \"$BUILD\" sh -e \"$PWD/link\"; rm adapter.so\n"
           "sed -i 's|mpi/for-openmpi/world.o||' link");
    assert_contains(run_expecting(1, "env -C \"$BUILD\" sh -e \"$PWD/link\"").err,
                    "undefined reference to `session_end'");
}
