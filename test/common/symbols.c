/* Tests the look-up of names and lines in binaries that real compilers have made. */
#include "common/base/alloc.h"
#include "common/symbols/copy_name.h"
#include "common/symbols/scopes.h"
#include "test/support/run.h"

#include <stdlib.h>
#include <unistd.h>

#define BUILD_ID "\x0a\xbc\xde\xf0"
#define WITH_BUILD_ID " -Wl,--build-id=0x0abcdef0 "

/* The label `place` is in code of `inner`, on line 3. */
static const char source[] = "static inline __attribute__((always_inline)) void inner(void)\n"
                             "{\n"
                             "    __asm__ volatile(\".fill 32, 4, 0; place: .fill 8, 4, 0\");\n"
                             "}\n"
                             "void outer(void) { inner(); }\n";

static struct {
    struct symbols *symbols;
    struct scopes scopes;
    uint64_t place;
} test;

static void build(const char *compiler)
{
    write_text("lib.c", source);
    run_ok("%s -O2 -g -fPIC -shared lib.c -o lib.so", compiler);
    test.place = strtoull(run_ok("nm lib.so | grep ' place$'"), NULL, 16);
}

static void forget(void)
{
    if (test.symbols != NULL) {
        scopes_free(&test.scopes);
        symbols_free(test.symbols);
    }
    test.scopes = (struct scopes){0};
}

static char *own_path(void)
{
    static char path[4096];

    cr_assert_not_null(getcwd(path, sizeof path - sizeof "/lib.so"));
    memcpy(path + strlen(path), "/lib.so", sizeof "/lib.so");
    return path;
}

static const struct symbol *look_up(size_t build_id_size)
{
    forget();
    test.symbols = symbols_new();
    symbols_use_copies(test.symbols, "copies");
    symbols_add_module(test.symbols, own_path(), BUILD_ID, build_id_size);
    return symbols_find(test.symbols, 0, test.place);
}

static void assert_is_in_inner(const struct symbol *symbol)
{
    struct function_scope chain[MAX_SCOPES];

    cr_assert_str_eq(symbol->name, "outer");
    cr_assert_str_eq(symbol->module, own_path());
    cr_assert_eq(symbol->line, 3, "the line is %u", symbol->line);
    cr_assert_eq(scopes_at(&test.scopes, test.symbols, 0, test.place, chain), 2);
    cr_assert_str_eq(chain[1].symbol, "inner");
    assert_contains(chain[1].declared.file, "/lib.c");
    cr_assert_eq(chain[1].called.line, 5);
    cr_assert_null(symbols_problem(test.symbols, 0));
}

TestSuite(symbols, .fini = forget);

Test(symbols, split_debug_information_gives_inlined_functions)
{
    static const char *const compilers[] = {
        "gcc -gsplit-dwarf -gdwarf-4", "gcc -gsplit-dwarf -gdwarf-5",
        "clang -gsplit-dwarf -gdwarf-4", "clang -gsplit-dwarf -gdwarf-5"};
    struct function_scope chain[MAX_SCOPES];

    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(compilers[i]);
        assert_is_in_inner(look_up(0));
        run_ok("rm *.dwo");
        cr_assert_eq(look_up(0)->line, 3);
        cr_assert_eq(scopes_at(&test.scopes, test.symbols, 0, test.place, chain), 0);
        assert_contains(symbols_problem(test.symbols, 0), ".dwo");
    }
}

Test(symbols, the_lines_of_a_dropped_function_do_not_hide_real_ones)
{
    write_text("lib.c", source);
    run_ok("{ echo 'volatile int v; __attribute__((visibility(\"hidden\"))) void dropped(void) {'\n"
           "  seq -f 'v = %%g;' 1000; echo '}'; } >>lib.c\n"
           "gcc -O2 -g -fPIC -shared -ffunction-sections -Wl,--gc-sections lib.c -o lib.so");
    test.place = strtoull(run_ok("nm lib.so | grep ' place$'"), NULL, 16);
    assert_is_in_inner(look_up(0));
}

Test(symbols, debug_information_that_cannot_be_read_is_reported)
{
    build("gcc");
    run_ok("objcopy --remove-section .debug_info --remove-section .debug_line lib.so bare.so\n"
           "objcopy --compress-debug-sections=zlib-gabi lib.so\n"
           "place=$(objdump -h lib.so | awk '$2 == \".debug_info\" { print $6 }')\n"
           "printf '\\177' | dd of=lib.so bs=1 conv=notrunc status=none seek=$((0x$place))");
    cr_assert_str_eq(look_up(0)->name, "outer");
    assert_contains(symbols_problem(test.symbols, 0), "cannot read the debug information");
    run_ok("strip -g bare.so -o lib.so");
    cr_assert_str_eq(look_up(0)->name, "outer");
    cr_assert_null(symbols_problem(test.symbols, 0));
}

Test(symbols, a_copy_stands_in_for_a_module_that_is_gone_or_rebuilt)
{
    build("gcc -gsplit-dwarf" WITH_BUILD_ID);
    run_ok("objcopy --only-keep-debug lib.so lib.debug; strip lib.so\n"
           "objcopy --add-gnu-debuglink=lib.debug lib.so; mkdir copies; mv lib.so copies/0abcdef0");
    assert_is_in_inner(look_up(4));
    run_ok("gcc -shared -x c /dev/null -o lib.so");
    assert_is_in_inner(look_up(4));
    cr_assert_str_eq(symbols_file(test.symbols, 0), "copies/0abcdef0");
    run_ok("cp lib.so copies/0abcdef0");
    cr_assert_not(look_up(4)->is_named);
    assert_contains(symbols_problem(test.symbols, 0), "has been rebuilt");
}

Test(symbols, the_copy_of_a_module_without_a_build_id_is_preferred)
{
    char name[COPY_NAME_SIZE];

    build("gcc -Wl,--build-id=none");
    module_copy_name(name, own_path(), NULL, 0);
    run_ok("mkdir copies; mv lib.so copies/%s; gcc -shared -x c /dev/null -o lib.so", name);
    assert_is_in_inner(look_up(0));
}
