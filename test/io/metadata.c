/* Tests the recording of the calls that move no data. */
#include "test/io/files.h"

static json_t *play(const char *scene)
{
    run_ok("mkdir -p real && touch real/file && ln -sfn real link");
    return trace_program("metadata", "", scene);
}

static void build(void)
{
    run_ok("gcc -D_GNU_SOURCE -g -pthread " PROGRAMS "/metadata.c -o program");
}

static json_t *call_row(const json_t *io, const char *name)
{
    json_t *row = find_row(io, "metadata", "name", name);

    cr_assert_not_null(row, "%s is missing from %s", name, json_dumps(value_at(io, "metadata"), 0));
    return row;
}

static json_t *path_row(const json_t *io, const char *name)
{
    json_t *row = find_row(io, "metadata_paths", "path", full_path(name));

    cr_assert_not_null(row, "%s is missing from %s", name,
                       json_dumps(value_at(io, "metadata_paths"), 0));
    return row;
}

Test(io_metadata, a_run_of_such_calls_is_io_time_and_gets_advice)
{
    double elapsed, processor;
    char *rest;
    json_t *io, *snapshot;

    build();
    elapsed = strtod(run_ok("tracerun -q -o result ./program rounds | cat"), &rest);
    processor = number_in(rest);
    assert_valid("result");
    io = report("io result");
    snapshot = report("snapshot result");
    assert_number(call_row(io, "rename"), "calls", 40000);
    assert_number(path_row(io, "step"), "calls", 20001);
    assert_number(path_row(io, "done"), "calls", 20020);
    cr_assert_gt(number_at(io, "metadata_s"), processor / 2);
    cr_assert_lt(number_at(io, "metadata_s"), elapsed * 1.01);
    cr_assert_gt(number_at(snapshot, "io.time_s"), processor / 2);
    cr_assert_not(flag_at(snapshot, "healthy"));
    assert_contains(text_at(find_row(snapshot, "advice", "kind", "file_metadata"), "text"),
                    "rename (metadata.c:");
    assert_contains(run_ok("tprof io result"), "Metadata calls by path");
    assert_contains(run_ok("tprof io --format csv --table metadata result"), ",40000,0,1,rename");
}

static void assert_each_call(const char *flags)
{
    static const char *const names[] = {
        "open",          "fstat",   "fchmod",   "futimens",  "posix_fallocate", "ftruncate",
        "posix_fadvise", "flock",   "fcntl",    "lockf",     "close",           "stat",
        "lstat",         "fstatat", "statvfs",  "statx",     "access",          "faccessat",
        "chmod",         "chown",   "utimes",   "utimensat", "truncate",        "realpath",
        "link",          "symlink", "readlink", "rename",    "unlink",          "remove",
        "unlinkat",      "mkdir",   "rmdir"};
    json_t *io = trace_program("metadata", flags, "each_call");

    cr_assert_eq(length_at(io, "metadata"), COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_number(call_row(io, names[i]), "calls", 1);
        assert_number(call_row(io, names[i]), "failures", 0);
        assert_contains(text_at(find_row(io, "callers", "name", names[i]), "site"), "metadata.c:");
    }
    assert_number(path_row(io, "file"), "calls", 25);
    assert_number(path_row(io, "soft"), "calls", 3);
    assert_file_count(io, 1);
    assert_number(file_row(io, "file"), "metadata_calls", 25);
    assert_number(file_row(io, "file"), "opens", 1);
}

Test(io_metadata, each_call_counts_once_in_every_form)
{
    json_t *io;

    assert_each_call("-O0");
    assert_each_call("-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64");
    assert_contains(run_ok("nm -u program"), "lstat64");
    io = play("old_forms");
    assert_number(call_row(io, "stat"), "calls", 1);
    assert_number(call_row(io, "fstat"), "calls", 1);
}

Test(io_metadata, all_spellings_of_a_path_share_its_row)
{
    json_t *io = play("spellings");

    /* The file is also opened and resolved. */
    assert_number(path_row(io, "real/file"), "calls", 7 + 2);
    assert_number(path_row(io, "real"), "calls", 1);
    assert_number(path_row(io, "link"), "calls", 1);
    cr_assert_eq(length_at(io, "metadata_paths"), 3);
}

/* Python's realpath says where each random path leads. */
Test(io_metadata, random_paths_are_resolved_as_the_kernel_resolves_them)
{
    write_text("walk.py", "import os, random\n"
                          "random.seed(7)\n"
                          "for n in range(300):\n"
                          "    folder = 'a/b'\n"
                          "    for _ in range(random.randrange(8)):\n"
                          "        names = sorted(os.listdir(folder)) + ['.', '']\n"
                          "        names += ['..'] * (not os.path.samefile(folder, 'a'))\n"
                          "        folder += '/' + random.choice(names)\n"
                          "    os.access(f'{folder}/leaf{n}', os.F_OK)\n"
                          "    print(f'{os.path.realpath(folder)}/leaf{n}')\n");
    run_ok(
        "mkdir -p a/b/c a/d && ln -s ../../d a/b/c/across && ln -s \"$PWD\"/a/b/c a/d/absolute && "
        "ln -s d/absolute/across a/chain && ln -s . a/b/self");
    run_ok("tracerun -q -o result /usr/bin/python3 walk.py | sort >expected");
    cr_assert_eq(number_in(run_ok("wc -l <expected")), 300);
    run_ok(
        "tprof io --format csv --table metadata_paths result | tr -d '\\r' | grep -o '/.*leaf.*' | "
        "sort | diff - expected");
}

Test(io_metadata, a_link_that_the_run_makes_is_not_followed)
{
    run_ok("mkdir first second && tracerun -q -o result /usr/bin/python3 -c \"import os, time; "
           "time.sleep(0.1); os.symlink('first', 'link'); os.access('link/x', 0); "
           "os.unlink('link'); os.symlink('second', 'link')\"");
    assert_number(path_row(report("io result"), "link/x"), "calls", 1);
}

Test(io_metadata, a_folder_is_listed_and_flushed)
{
    json_t *io = play("listing");

    assert_number(call_row(io, "readdir"), "calls", 4);
    assert_number(call_row(io, "fsync"), "calls", 1);
    assert_number(path_row(io, "real"), "calls", 7);
    assert_file_count(io, 0);
}

Test(io_metadata, failures_are_counted_and_keep_errno)
{
    json_t *io = play("failures");

    assert_number(path_row(io, "missing"), "calls", 4);
    assert_number(path_row(io, "missing"), "failures", 4);
    assert_number(call_row(io, "ftruncate"), "failures", 1);
    assert_number(call_row(io, "access"), "calls", 1);
    assert_number(file_row(io, "file"), "metadata_failures", 1);
    assert_number(file_row(io, "file"), "failures", 0);
}

Test(io_metadata, what_is_on_no_disk_is_left_out)
{
    cr_assert_eq(length_at(play("no_disk"), "metadata"), 0);
    assert_number(report("io result"), "time_s", 0);
}

static void assert_many_paths(const json_t *io, int askers)
{
    cr_assert_eq(length_at(io, "metadata_paths"), 3000);
    for (int i = 0; i < 3000; i += 7)
        assert_number(path_row(io, xasprintf("missing/%d", i)), "failures", askers * (1 + i % 3));
}

Test(io_metadata, a_path_is_defined_once)
{
    build();
    run_expecting(KILLED, "tracerun -q -o result ./program many_paths");
    cr_assert_eq(
        number_in(run_ok("find result -type f -exec cat {} + | grep -ao 'missing/2999' | wc -l")),
        1);
    assert_many_paths(report("io result"), 1);
}

Test(io_metadata, threads_and_a_child_name_the_same_paths)
{
    run_ok("TPROF_CC=gcc tracecc -D_GNU_SOURCE -pthread " PROGRAMS "/metadata.c -o program && "
           "TPROF_DIR=result ./program threads_and_child");
    assert_valid("result");
    assert_many_paths(report("io result"), 4);
}

Test(io_metadata, a_run_that_dies_in_a_lock_names_the_file)
{
    build();
    run_expecting(KILLED, "tracerun -q -o result ./program stuck_in_lock");
    assert_number(call_row(report("io result"), "flock"), "calls", 2);
    assert_number(path_row(report("io result"), "lock"), "calls", 4);
    assert_valid_partial("result");
}

Test(io_metadata, a_shells_search_for_a_command_gives_it_no_row)
{
    build();
    run_ok("tracerun -q -o result sh -ec 'test ! -e none; mkdir made; ./program each_call; true' | "
           "cat");
    cr_assert_eq(length_at(report("io result"), "ranks"), 1);
    assert_number(path_row(report("io result"), "file"), "calls", 25);

    run_ok("tracerun -q -o alone rmdir made");
    assert_number(call_row(report("io alone"), "rmdir"), "calls", 1);

    assert_contains(run_ok("tracerun -q -o idle sh -ec 'mkdir made; true'; tprof io idle"),
                    "only a few metadata calls");
}

Test(io_metadata, find_is_counted_as_strace_counts_it)
{
    json_t *io;
    const char *command = "find tree -size -1 -name 'f*'";

    run_ok("mkdir -p tree/{a,b}/{c,d} && touch tree/{a,b}/{c,d}/f{1..5}");
    assert_same_run(command, xasprintf("tracerun -q -o result %s", command));
    run_ok("strace -e trace=%%%%stat -o calls %s", command);
    io = report("io result");
    assert_number(path_row(io, "tree/a/d/f3"), "calls",
                  number_in(run_ok("grep -c '\"f3\"' calls")) / 4);
}

Test(io_metadata, shells_and_python_behave_as_untraced)
{
    enter_test_folder();
    write_text("script.sh",
               "mkdir -p a/b; cd a; touch b/c; ln -s b d; test -f d/c; echo */*\n"
               "test -e none || ls none 2>&1; cp -a b e; mv e f; ls -R; cd ..; rm -r a\n");
    write_text("script.py", "import json, os, pathlib, shutil, subprocess, tempfile\n"
                            "top = pathlib.Path(tempfile.mkdtemp(dir='.'))\n"
                            "(top / 'a').mkdir()\n"
                            "(top / 'a' / 'b').write_text('text')\n"
                            "print(subprocess.check_output(['ls'], cwd=top / 'a'))\n"
                            "print([files for _, _, files in os.walk(top)])\n"
                            "shutil.rmtree(top)\n"
                            "print(top.exists(), json.dumps(os.path.isfile('script.py')))\n");
    assert_same_run("bash script.sh", "tracerun -q -o bash bash script.sh");
    assert_same_run("dash script.sh", "tracerun -q -o dash dash script.sh");
    assert_same_run("/usr/bin/python3 script.py",
                    "tracerun -q -o result /usr/bin/python3 script.py");
    assert_valid("result");
    cr_assert_gt(number_at(call_row(report("io result"), "stat"), "calls"), 20);
}
