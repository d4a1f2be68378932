#include "tools/tprof/topics/loops/compiler.h"

#include "common/base/alloc.h"
#include "tools/tprof/topics/loops/code/disassembler.h"

#include <string.h>

#define MAX_FLAG 80

struct compiler {
    const char *mark; /* a part of its producer */
    const char *name;
    const char *report_option;
    const char *native_option; /* NULL if its defaults are not known to leave vectors unused */
};

/* The first match counts, since vendors' compilers name the Clang that they are made from. */
static const struct compiler COMPILERS[] = {
    {"Intel", "Intel's compiler", "-qopt-report=3", NULL},
    {"Cray Fortran", "Cray Fortran", "-h list=m", NULL},
    {"Cray", "Cray's compiler", "-fsave-loopmark", NULL},
    {"NVC", "NVHPC", "-Minfo=vect", NULL},
    {"nvc", "NVHPC", "-Minfo=vect", NULL},
    {"NVF", "NVHPC", "-Minfo=vect", NULL},
    {"nvfortran", "NVHPC", "-Minfo=vect", NULL},
    {"PGF", "NVHPC", "-Minfo=vect", NULL},
    {"PGC", "NVHPC", "-Minfo=vect", NULL},
    {"flang", "Flang", "-Rpass-analysis=loop-vectorize", "-march=native"},
    {"Flang", "Flang", "-Rpass-analysis=loop-vectorize", "-march=native"},
    {"clang", "Clang", "-Rpass-analysis=loop-vectorize", "-march=native"},
    {"GNU ", "GCC", "-fopt-info-vec-missed", "-march=native"}};

static const struct compiler *compiler_of(const char *producer)
{
    const char *flags = strstr(producer, " -");

    for (const struct compiler *each = COMPILERS; each < COMPILERS + COUNT_OF(COMPILERS); each++) {
        const char *found = strstr(producer, each->mark);

        if (found != NULL && (flags == NULL || found < flags))
            return each;
    }
    return NULL;
}

/* Copies the next flag that is one of `flags`, and returns where to go on. NULL if there is none.
 */
static const char *next_flag(const char *text, const char *flags, char flag[MAX_FLAG])
{
    char word[MAX_FLAG];

    while (text != NULL && (text = strstr(text, " -")) != NULL) {
        text++;
        snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " "), text);
        if (is_one_of(word, flags)) {
            memcpy(flag, word, sizeof word);
            return text;
        }
    }
    return NULL;
}

bool was_built_with(const char *producer, const char *flags)
{
    char flag[MAX_FLAG];

    return next_flag(producer, flags, flag) != NULL;
}

/* Whether the last flag among `flags` is one of `wanted`. If there is none, it counts as "none". */
static bool is_last_flag(const char *producer, const char *flags, const char *wanted)
{
    char flag[MAX_FLAG] = "none";

    while (producer != NULL)
        producer = next_flag(producer, flags, flag);
    return is_one_of(flag, wanted);
}

/* GCC spells -march=native out as a hundred flags, which are left out. */
static void list_flags(FILE *out, const char *producer)
{
    static const char SHOWN[] =
        "-O* -march=* -mcpu=* -x* -tp* -ffast-math -fno-math-errno -fopenmp* "
        "-ftree-vectorize -fno-tree-* -fno-vectorize -fcheck* -fbounds-check "
        "-fsanitize=* -ffp-model* -fp-model*";
    const char *before = " with";
    char flag[MAX_FLAG];

    while ((producer = next_flag(producer, SHOWN, flag)) != NULL) {
        fprintf(out, "%s %s", before, flag);
        before = "";
    }
}

static void suggest_flags(FILE *out, const char *producer, const struct compiler *compiler)
{
    if (was_built_with(producer, "-fno-tree-vectorize -fno-tree-loop-vectorize -fno-vectorize"))
        fputs(" These flags turn vectorising off.", out);
    else if (is_last_flag(producer, "-O*", "none -O0"))
        fputs(" That is without optimisation: use -O3.", out);
    else if (is_last_flag(producer, "-O*", "-O -O1 -Og -Os -Oz") ||
             (strcmp(compiler->name, "GCC") == 0 && is_last_flag(producer, "-O*", "-O2") &&
              !was_built_with(producer, "-ftree-vectorize")))
        fputs(" At that level it vectorises few loops or none: use -O3.", out);
    if (is_last_flag(producer, "-march=* -mcpu=* -mavx*",
                     "none -march=x86-64 -march=armv8-a -march=nocona"))
        fprintf(out, " It builds for the oldest processors unless you add %s.",
                compiler->native_option);
}

void describe_compiler(FILE *out, const char *producer)
{
    const struct compiler *compiler = producer != NULL ? compiler_of(producer) : NULL;

    if (producer == NULL) {
        fputs(" Build with -g to see its lines and flags. GCC says why it is scalar with "
              "-fopt-info-vec-missed, and Clang with -Rpass-analysis=loop-vectorize.",
              out);
        return;
    }
    if (compiler == NULL) {
        fprintf(out, " It was built by %.80s, whose vectorisation report may say why.", producer);
        return;
    }
    fprintf(out, " It was built by %s", compiler->name);
    list_flags(out, producer);
    if (!was_built_with(producer, "-*"))
        fputs(", which recorded no flags", out);
    fputc('.', out);
    if (was_built_with(producer, "-*") && compiler->native_option != NULL)
        suggest_flags(out, producer, compiler);
    fprintf(out, " With %s the compiler says why the loop is scalar.", compiler->report_option);
}
