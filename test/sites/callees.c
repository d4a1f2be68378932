/* The decoding of calls, on the files of real compilers and linkers and on random bytes. */
#include "common/symbols/callee.h"
#include "test/support/random.h"
#include "test/support/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOURCE "\"$SRC/test/sites/programs/calls.c\""

struct linked {
    struct stripped_functions stripped;
    struct callees callees;
    uint32_t caller, library, named; /* `named` is the caller with all its symbols */
};

static struct linked *open_linked(void)
{
    struct linked *files = xcalloc(1, sizeof *files);
    struct symbols *symbols = symbols_new();

    files->callees = (struct callees){.symbols = symbols, .stripped = &files->stripped};
    files->caller = symbols_add_module(symbols, "caller", NULL, 0);
    files->library = symbols_add_module(symbols, "library", NULL, 0);
    files->named = symbols_add_module(symbols, "named", NULL, 0);
    return files;
}

static void close_linked(struct linked *files)
{
    callees_free(&files->callees);
    stripped_functions_free(&files->stripped);
    symbols_free(files->callees.symbols);
    free(files);
}

/* Asks for each byte of a function, and returns the last answer that tells anything. */
static struct callee callee_in(struct linked *files, const char *name)
{
    struct function_symbol function;
    struct callee found = {0};
    size_t index = 0;

    do
        cr_assert(symbols_function(files->callees.symbols, files->named, index++, &function));
    while (strcmp(function.mangled, name) != 0);
    for (uint64_t address = function.start; address < function.end; address++) {
        struct callee callee = callee_find(&files->callees, files->caller, address, files->library);

        found = callee.symbol != NULL || callee.jump_count > 0 ? callee : found;
    }
    return found;
}

/* `expected` has the functions that pass the call on, and then the callee or a question mark. */
static void assert_way(struct linked *files, const char *function, const char *expected)
{
    struct callee callee = callee_in(files, function);
    char way[256] = "", *end = way;

    for (size_t i = 0; i < callee.jump_count; i++)
        end += sprintf(end, "%s ",
                       symbols_find(files->callees.symbols, files->named, callee.jumps[i])->name);
    sprintf(end, "%s", callee.symbol != NULL ? callee.symbol : "?");
    cr_assert_str_eq(way, expected, "%s leads to \"%s\", not \"%s\"", function, way, expected);
}

/* With sections of their own, functions are not joined by short jumps. */
static void build(const char *compiler, const char *strip)
{
    run_ok("c='%s -O2 -fPIC -ffunction-sections -fasynchronous-unwind-tables -shared -nostdlib'; "
           "$c -DLIBRARY " SOURCE " -o library; $c " SOURCE " -o named; cp named caller; %s caller",
           compiler, strip);
}

static void assert_calls_are_decoded(const char *compiler, const char *strip)
{
    build(compiler, strip);

    struct linked *files = open_linked();

    assert_way(files, "calls_first", "first");
    assert_way(files, "calls_second", "second");
    assert_way(files, "calls_foreign", "?");
    assert_way(files, "calls_pointer", "?");
    assert_way(files, "calls_passes", "passes first");
    assert_way(files, "calls_passes_again", "passes_again passes first");
    assert_way(files, "calls_chooses", "chooses ?");
    close_linked(files);
}

Test(callees, are_found_through_stubs)
{
    assert_calls_are_decoded("gcc", "true");
}

Test(callees, are_found_without_symbols)
{
    assert_calls_are_decoded("gcc", "strip");
}

#ifdef __x86_64__
Test(callees, are_found_through_stubs_that_guard_their_entry)
{
    assert_calls_are_decoded("gcc -fcf-protection -Wl,-z,ibtplt", "true");
}

Test(callees, are_found_without_stubs)
{
    assert_calls_are_decoded("gcc -fno-plt", "true");
}
#endif

Test(callees, are_found_for_aarch64)
{
    assert_calls_are_decoded("clang --target=aarch64-linux-gnu -fuse-ld=lld", "true");
    assert_calls_are_decoded(
        "clang --target=aarch64-linux-gnu -fuse-ld=lld -mbranch-protection=standard -Wl,-z,pac-plt",
        "true");
}

Test(callees, a_damaged_file_is_read_within_its_bounds)
{
    uint64_t seed = 1;
    int decoded = 0;
    static char image[1 << 16];

    build("gcc -Wl,-z,noseparate-code", "true");
    for (int round = 0; round < 300; round++) {
        FILE *file = fopen("named", "r");
        size_t size = fread(image, 1, sizeof image, file);

        fclose(file);
        for (int i = 0; i < 20; i++)
            image[random_below(&seed, size)] = (char)random_below(&seed, 256);
        file = fopen("caller", "w");
        fwrite(image, 1, size, file);
        fclose(file);

        struct linked *files = open_linked();

        decoded += callee_in(files, "calls_passes_again").symbol != NULL;
        close_linked(files);
    }
    cr_assert(decoded > 0 && decoded < 300, "%d of the files could be decoded", decoded);
}

/* The bytes are those with which the known instructions start, so that many are cut off. */
Test(callees, no_instruction_is_read_past_the_code)
{
    static const uint8_t likely[] = {0xe8, 0xe9, 0xff, 0x15, 0x25, 0x0f, 0x84,
                                     0xf2, 0x41, 0xbb, 0x94, 0x14, 0x90, 0x10};
    uint64_t seed = 2, slot;
    int decoded = 0, outside = 0;

    for (int round = 0; round < 20000; round++) {
        size_t size = 1 + random_below(&seed, 12);
        uint8_t *bytes = xcalloc(size, 1);
        struct machine_code code = {round % 2 ? EM_X86_64 : EM_AARCH64, random_below(&seed, 3) * 4,
                                    bytes, size};
        struct branch branch;

        for (size_t i = 0; i < size; i++)
            bytes[i] = likely[random_below(&seed, sizeof likely)];
        for (uint64_t offset = -8; offset != size + 8; offset++) {
            int found = branch_of_call(&code, code.address + offset, &branch) +
                        branch_of_jump(&code, code.address + offset, &branch) +
                        branch_of_stub(&code, code.address + offset, &slot);

            outside += offset < size ? 0 : found;
            decoded += found;
        }
        free(bytes);
    }
    cr_assert_gt(decoded, 1000);
    cr_assert_eq(outside, 0);
}
