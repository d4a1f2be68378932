/* The parsers of /proc/cpuinfo and of a compiler's DW_AT_producer. */
#include "common/symbols/compilers.h"
#include "libtrace/record/setup/cpuinfo.h"
#include "test/fuzz/target.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define ARM(implementer, part)                                                                     \
    "processor\t: 0\nBogoMIPS\t: 2100.00\nFeatures\t: fp asimd\nCPU implementer\t: " implementer   \
    "\nCPU architecture: 8\nCPU variant\t: 0x1\nCPU part\t: " part "\nCPU revision\t: 1\n\n"

Test(cpuinfo, names_the_first_processor_of_each_architecture)
{
    static const char *const CASES[][2] = {
        {"processor\t: 0\ncpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Xeon 6148\ncpu MHz\t: 1\n",
         "Xeon 6148"},
        {ARM("0x41", "0xd40") ARM("0x41", "0xd0c"), "Arm Neoverse V1"},
        {"model name\t: ARMv8 Processor rev 0 (v8l)\n" ARM("0x46", "0x001"), "Fujitsu A64FX"},
        {ARM("0x99", "0x012"), "Arm implementer 0x99, part 0x012"},
        {"processor\t: 0\ncpu\t\t: POWER9, altivec supported\n", "POWER9, altivec supported"},
        {"processor\t: 0\ncpu family", ""},
        {"", ""}};
    char model[64];

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        cpuinfo_model(CASES[i][0], model, sizeof model);
        cr_assert_str_eq(model, CASES[i][1]);
    }
}

Test(producer, keeps_the_name_and_the_flags_that_choose_code)
{
    static const char *const CASES[][3] = {
        {"GNU C17 12.2.0 -march=x86-64 -g -O2 -O2 -finstrument-functions -frandom-seed=x",
         "GNU C17 12.2.0", " -march=x86-64 -g -O2"},
        {"GNU Fortran2008 12.2.0 -Ofast -fintrinsic-modules-path /usr/f -fpre-include=/usr/m.h",
         "GNU Fortran2008 12.2.0", " -Ofast"},
        {"clang version 14.0.6 /bin/clang -D X=a\\ -fb -DY=\"a -fc\" -ffile-prefix-map=a=b -O1 a.c",
         "clang version 14.0.6", " -O1"},
        {"clang -DW=it's -O3 -fopt-info-vec=acme.log -fsanitize-ignorelist=acme.txt "
         "-fopenmp=libomp "
         "-frandomize-layout-seed=1234 -falign-loops=32 -fplugin=acme.so",
         "clang", " -O3 -fopenmp=libomp -falign-loops=32"},
        {"clang version 17.0.0 (https://me:key@host/llvm 12ab)", "clang version 17.0.0", ""}};

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct compilers compilers = {0};
        char flags[256] = "";

        compilers_add_producer(&compilers, CASES[i][0]);
        cr_assert_str_eq(intern_key(&compilers.names, 0), CASES[i][1]);
        for (uint32_t k = 0; k < intern_count(&compilers.flags); k++)
            snprintf(flags + strlen(flags), sizeof flags - strlen(flags), " %s",
                     (const char *)intern_key(&compilers.flags, k));
        cr_assert_str_eq(flags, CASES[i][2]);
        compilers_free(&compilers);
    }
}

Test(parsers, take_any_mix_of_their_words)
{
    static const char *const WORDS[] = {
        " ", " ",  "\n", "\t", ":", "\\",  "\"",       "'",
        "/", "-f", "-D", "-O", "x", "cpu", "CPU part", "CPU implementer"};
    uint64_t seed = 1;

    for (int round = 0; round < 20000; round++) {
        char text[512], *end = text;

        for (uint64_t words = random_below(&seed, 24); words > 0; words--)
            end = stpcpy(end, WORDS[random_below(&seed, COUNT_OF(WORDS))]);
        cr_assert_eq(LLVMFuzzerTestOneInput((const uint8_t *)text, (size_t)(end - text)), 0);
    }
}
