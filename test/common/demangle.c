#include "common/symbols/demangle.h"

#include "common/base/alloc.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static void assert_readable(const char *symbol, const char *expected)
{
    char *name = symbols_readable(symbol);

    cr_expect_str_eq(name, expected, "%s gives %s", symbol, name);
    free(name);
}

Test(demangle, a_compilers_suffixes_go)
{
    static const char *const symbols[] = {
        "f.constprop.0.isra.0", "f.part.0.cold",    "f._omp_fn.1",    "f.lto_priv.0",
        "f.localalias",         "f.llvm.1234567",   "f.cold.1",       "f.1",
        "f.0._omp_fn.0",        "f.avx2",           "f.sse4.2.1",     "f.sse4_2",
        "f.default.4",          "f.arch_haswell.2", "f@@GLIBC_2.2.5", "f.omp_outlined.3"};

    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        assert_readable(symbols[i], "f");
    assert_readable("_Z1fi.any.suffix.7", "f(int)");
    assert_readable("__solver_MOD_step._omp_fn.0", "solver::step");
    assert_readable("solver.heavy.constprop.0", "solver.heavy");
}

Test(demangle, other_dots_stay)
{
    static const char *const names[] = {
        "solver.heavy",        "main.(*Grid).step", "main.main.func1.1", "main.init.0",
        "main.part",           "main.resume",       "main.sseHandler",   "main.coldStart",
        "runtime.goexit.abi0", ".omp_outlined..2"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_readable(names[i], names[i]);
    assert_readable("__solver.inner_MOD_step", "solver.inner::step");
}

Test(demangle, the_body_of_a_coroutine_has_its_name)
{
    assert_readable("_Z3fooPZ3fooiE13_Z3fooi.Frame.actor.cold", "foo(int)");
    assert_readable("_ZN1n1S3barEPZNS0_3barEvE19_ZN1n1S3barEv.Frame.destroy", "n::S::bar()");
    assert_readable("_Z3fooi.resume", "foo(int)");
}

Test(demangle, a_path_of_rust_reads_as_in_its_source)
{
    assert_readable(
        "_ZN43_$LT$r..A$u20$as$u20$core..fmt..Display$GT$3fmt17hae8de609366f6eb0E.llvm.5",
        "<r::A as core::fmt::Display>::fmt");
}

Test(demangle, a_damaged_symbol_still_has_a_name)
{
    static const char *const symbols[] = {"_Z3fooPZ3fooiE13_Z3fooi.Frame.actor",
                                          "_ZN13_$LT$a..$u20$17hae8de609366f6eb0E.part.0"};
    uint64_t seed = 3;

    for (int round = 0; round < 3000; round++) {
        char *symbol = xstrdup(symbols[round % 2]);

        symbol[1 + random_below(&seed, strlen(symbol) - 1)] = "$._9:E\0"[random_below(&seed, 7)];

        char *name = symbols_readable(symbol);

        cr_assert_str_not_empty(name, "%s", symbol);
        free(name);
        free(symbol);
    }
}
