/* Tests that the wrappers fit into a program: its stack and its sanitizer. */
#include "test/io/files.h"

#include <string.h>

/* The most that a wrapper, and the recorder below it, may add to a call's use of the stack. */
#define EXTRA_STACK 1536

Test(io_unchanged, a_call_takes_little_more_stack)
{
    const char *plain, *traced;
    int calls = 0;

    run_ok("gcc -D_GNU_SOURCE -pthread -Wl,-z,now " PROGRAMS "/stack_use.c -o program");
    plain = run_ok("./program | cat");
    traced = run_ok("tracerun -q -o result ./program | cat");
    for (; *plain != '\0'; calls++) {
        cr_assert_leq(number_in(strchr(traced, ' ')), number_in(strchr(plain, ' ')) + EXTRA_STACK,
                      "%s", traced);
        plain = strchr(plain, '\n') + 1;
        traced = strchr(traced, '\n') + 1;
    }
    cr_assert_eq(calls, 16);
    assert_bytes(report("io result"), "inherited", 0, 1);
}

static void assert_no_report(const char *compiler)
{
    json_t *io;

    run_ok("%s -g -pthread " PROGRAMS "/shared_files.c -o program", compiler);
    cr_assert_str_empty(run_ok("rm -rf result; setarch -R "
                               "tracerun -q -o result ./program 2>&1"));
    io = report("io result");
    assert_bytes(io, "stream", 0, 3 * 20000);
    assert_bytes(io, "descriptor", 0, 3 * 100);
}

Test(io_unchanged, gccs_sanitizers_report_nothing)
{
    assert_no_report("gcc -fsanitize=thread");
    assert_no_report("gcc -fsanitize=address");
}

Test(io_unchanged, clangs_sanitizers_report_nothing)
{
    assert_no_report("clang -fsanitize=thread");
    assert_no_report("clang -fsanitize=address");
}
