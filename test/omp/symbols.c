/* Tests the reader of dynamic symbols against nm, and on damaged files. */
#include "omp/swap/symbols.h"
#include "common/base/files.h"
#include "config.h"
#include "test/support/random.h"
#include "test/support/run.h"

#include <stdio.h>
#include <string.h>

Test(omp_symbols, agree_with_nm)
{
    struct symbol_file file;
    FILE *imports;

    enter_test_folder();
    cr_assert(symbol_file_open(&file, LIBOMP_PATH));
    imports = fopen("imports", "w");
    for (size_t i = 1; i < file.count; i++) {
        const char *name = symbol_file_import(&file, i), *version = symbol_file_version(&file, i);

        if (name != NULL)
            fprintf(imports, version != NULL ? "%s@%s\n" : "%s\n", name, version);
    }
    fclose(imports);
    run_ok("nm -Dpuj " LIBOMP_PATH " | diff - imports");

    cr_assert(symbol_file_exports(&file, "GOMP_parallel", "GOMP_4.0"));
    cr_assert(symbol_file_exports(&file, "GOMP_parallel", NULL));
    cr_assert_not(symbol_file_exports(&file, "GOMP_parallel", "GOMP_1.0"));
    cr_assert_not(symbol_file_exports(&file, "pthread_create", NULL));
    symbol_file_close(&file);
}

static size_t read_all_names(const struct symbol_file *file)
{
    size_t letters = symbol_file_exports(file, "absent", NULL);

    for (size_t i = 0; i < file->count; i++)
        letters +=
            strlen(symbol_file_import(file, i) ?: "") + strlen(symbol_file_version(file, i) ?: "");
    return letters;
}

/* The tables are at the start of a file, and the section headers at its end. */
Test(omp_symbols, damaged_files_are_refused_or_read_in_bounds)
{
    enum {
        ROUNDS = 300,
        SPAN = 2000
    };
    uint64_t seed = 3;
    int readable = 0;

    run_ok("echo 'int puts(char *); int f(void) { return puts(0); }' | "
           "gcc -w -shared -fPIC -Wl,--default-symver -x c - -o whole.so");
    for (int round = 0; round < ROUNDS; round++) {
        size_t size;
        char *bytes = read_file("whole.so", SIZE_MAX, &size);
        FILE *damaged = fopen("damaged.so", "w");
        struct symbol_file file;

        for (int i = 0; i < 30; i++) {
            size_t offset = random_below(&seed, SPAN);

            bytes[i % 2 ? offset : size - 1 - offset] = (char)random_below(&seed, 256);
        }
        fwrite(bytes, 1, round % 10 == 0 ? random_below(&seed, size) : size, damaged);
        fclose(damaged);
        free(bytes);
        if (symbol_file_open(&file, "damaged.so"))
            readable += read_all_names(&file) > 0;
        symbol_file_close(&file);
    }
    cr_assert(readable > 0 && readable < ROUNDS, "%d were readable", readable);
}
