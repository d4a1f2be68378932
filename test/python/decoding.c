/* Tests the parts that decode the interpreter's memory, against what Python itself says. */
#include "libtrace/sampler/python/exports.h"
#include "libtrace/sampler/python/line_table.h"
#include "libtrace/sampler/python/text.h"
#include "test/python/pythons.h"
#include "test/support/random.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

static unsigned long next_number(char **row)
{
    return strtoul(*row, row, 10);
}

/* The row is one that line_tables.py prints. Returns how many instructions it has. */
static size_t check_table(char *row)
{
    unsigned long format = next_number(&row);
    struct line_table table = {.first_line = next_number(&row)};
    uint8_t *bytes = malloc(table.size = next_number(&row));
    size_t offset = 0;

    for (size_t i = 0; i < table.size; i++)
        bytes[i] = next_number(&row);
    table.bytes = bytes;
    while (*row == ' ') {
        unsigned long end = next_number(&row), expected = next_number(&row);

        for (; offset < end; offset += INSTRUCTION_SIZE) {
            uint32_t line = format == 6    ? line_in_3_6_table(&table, offset)
                            : format == 10 ? line_in_3_10_table(&table, offset)
                                           : line_in_3_11_table(&table, offset);

            if (line != expected)
                cr_assert_fail("format %lu gives line %u at %zu, not %lu", format, line, offset,
                               expected);
        }
    }
    free(bytes);
    return offset / INSTRUCTION_SIZE;
}

static size_t check_tables(const char *path)
{
    FILE *file = fopen(path, "r");
    size_t size = 0, instructions = 0;
    char *row = NULL;

    cr_assert_not_null(file);
    while (getline(&row, &size, file) > 0)
        instructions += check_table(row);
    free(row);
    fclose(file);
    return instructions;
}

static void check_lines(const char *python)
{
    run_ok("%s " SCRIPTS "/line_tables.py argparse asyncio.tasks json.decoder >tables", python);
    cr_assert_gt(check_tables("tables"), 5000);
}

Test(python_decoding, each_instruction_has_the_line_that_python_gives)
{
    for_each_python(check_lines);
}

/* No other version has this format, so the file keeps what line_tables.py prints under 3.10. */
Test(python_decoding, the_stored_tables_of_3_10_give_their_lines)
{
    cr_assert_gt(check_tables(TEST_SOURCE_DIR "/test/python/line_tables_3.10.txt"), 300);
}

static void check_layout(const char *python)
{
    run_ok("headers=$(%s -c 'import sysconfig; print(sysconfig.get_path(\"include\"))'); "
           "gcc -I\"$SRC\" -I\"$headers\" " SCRIPTS "/layout.c "
           "\"$SRC\"/libtrace/sampler/python/{layouts,line_table}.c -o layout; ./layout",
           python);
}

Test(python_decoding, the_layouts_are_those_of_the_headers)
{
    for_each_python(check_layout);
}

Test(python_decoding, random_bytes_are_decoded_within_their_bounds)
{
    for (uint64_t round = 0, seed = 1; round < 20000; round++) {
        size_t size = 8 + random_below(&seed, 64);
        uint8_t *bytes = malloc(size);

        for (size_t i = 0; i < size; i++)
            bytes[i] = random_below(&seed, 3) == 0 ? 0 : random_below(&seed, 256);
        cr_assert_eq(LLVMFuzzerTestOneInput(bytes, size), 0);
        free(bytes);
    }
}

static const char *encoded(const void *characters, size_t length, unsigned width, size_t room)
{
    static char text[64];

    python_text_encode(&(struct python_text){characters, length, width}, text, room);
    return text;
}

Test(python_decoding, texts_become_utf_8_and_are_cut_between_characters)
{
    cr_assert_str_eq(encoded("a\xe9\0z", 4, 1, 64), "aé?z");
    cr_assert_str_eq(encoded(u"λ計", 2, 2, 64), "λ計");
    cr_assert_str_eq(encoded(U"a𠀀", 2, 4, 6), "a𠀀");
    cr_assert_str_eq(encoded(U"a𠀀", 2, 4, 5), "a");
    cr_assert_str_eq(encoded((uint32_t[]){0xdcff, 0xd800, 0x110000}, 3, 4, 64), "\xff??");
}

Test(python_decoding, memory_that_cannot_be_read_gives_zero)
{
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uintptr_t edge = (uintptr_t)pages + page;
    struct checked_memory memory = {0};

    memset(pages, 'x', 2 * page);
    cr_assert_eq(mprotect(pages + page, page, PROT_NONE), 0);
    cr_assert_eq(checked_u32(&memory, edge - 4), 0x78787878);
    cr_assert_eq(checked_u32(&memory, edge - 2), 0);
    cr_assert_eq(checked_word(&memory, edge), 0);
    cr_assert_eq(checked_word(&memory, 8), 0);
    cr_assert_eq(checked_byte(&memory, UINTPTR_MAX), 0);
    cr_assert(checked_is_readable(&memory, edge - page, page));
    cr_assert_not(checked_is_readable(&memory, edge - page, page + 1));
    cr_assert_not(checked_is_readable(&memory, edge - 8, SIZE_MAX));
    cr_assert(checked_equals(&memory, edge - 2, "xxx", 2));
    cr_assert_not(checked_equals(&memory, edge - 2, "xxx", 3));
}

Test(python_decoding, exports_are_found_where_the_loader_finds_them)
{
    static const char *const NAMES[] = {"json_object", "json_array_size", "json_dumps",
                                        "json_true"};
    void *library = dlopen("libjansson.so.4", RTLD_NOW), *map;
    struct checked_memory memory = {0};

    cr_assert_eq(dlinfo(library, RTLD_DI_LINKMAP, &map), 0);

    struct exports exports = exports_of(&memory, (uintptr_t)map), none = exports_of(&memory, 16);

    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        cr_assert_eq(exports_find(&exports, NAMES[i]).address, (uintptr_t)dlsym(library, NAMES[i]));
    cr_assert_eq(exports_find(&exports, "json_obj").address, 0);
    cr_assert_eq(exports_find(&exports, "malloc").address, 0, "it is only imported");
    cr_assert_eq(exports_find(&none, "json_object").address, 0);
}
