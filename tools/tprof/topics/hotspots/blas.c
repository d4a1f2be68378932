/* A file's name does not tell which BLAS it is: libblas.so.3 may be any of them, and many programs
 * have a copy of the reference inside. But in the reference, a routine such as dgemm_ does all its
 * work itself, while in a tuned library it only chooses a kernel. */
#include "tools/tprof/topics/hotspots/blas.h"

#include "tools/tprof/topics/hotspots/flat.h"

#include <string.h>

/* The share of a routine's time that must be its own. */
#define OWN_SHARE 0.8
#define LEAST_SAMPLES 20

/* The routines without their first letter, which gives the type. A tuned BLAS is guessed to save
 * `saved` of their time: products of matrices reuse the cache, and the others wait for memory. */
static const struct {
    const char *names;
    double saved;
} LEVELS[] = {
    {" gemm_ symm_ hemm_ syrk_ herk_ syr2k_ her2k_ trmm_ trsm_ ", 0.8},
    {" gemv_ gbmv_ symv_ hemv_ spmv_ hpmv_ trmv_ trsv_ ger_ geru_ gerc_ syr_ syr2_ her_ her2_ "
     "axpy_ dot_ dotc_ dotu_ scal_ rot_ nrm2_ asum_ ",
     0.4},
};

/* 0 for any other function. */
static double saved_share(const char *name)
{
    char word[16];

    if (strlen(name) + 2 > sizeof word || strspn(name, "sdcz") == 0)
        return 0;
    snprintf(word, sizeof word, " %s%s ", name + 1, name[strlen(name) - 1] == '_' ? "" : "_");
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++)
        if (strstr(LEVELS[i].names, word) != NULL)
            return LEVELS[i].saved;
    return 0;
}

void advise_on_blas(struct adviser *adviser)
{
    const struct stacks *stacks = stacks_of(adviser->trace, LIBRARIES_CLOSED);

    if (stacks == NULL || stacks->samples < LEAST_SAMPLES)
        return;

    hot_functions called = flat_functions(stacks, true);
    bool calls_blas = false;

    /* Opening the libraries reads the samples again, which most programs can be spared. */
    EACH (function, called)
        calls_blas |= saved_share(function->routine->bare_name) > 0 ||
                      (function->routine->library == LIBRARY_OTHER ||
                       function->routine->library == LIBRARY_PYTHON);
    free(called.items);
    if (!calls_blas)
        return;
    stacks = stacks_of(adviser->trace, LIBRARIES_OPEN);

    hot_functions functions = flat_functions(stacks, true);
    const struct routine *hottest = NULL;
    double share = 0, saved = 0;

    EACH (function, functions) {
        double part = saved_share(function->routine->bare_name);

        if (part == 0 || function->self < OWN_SHARE * function->total)
            continue;
        hottest = hottest ?: function->routine;
        share += function->self / stacks->seconds;
        saved += function->self / stacks->seconds * part;
    }
    free(functions.items);

    double seconds = mean_sampled_seconds(adviser, stacks->seconds);

    if (hottest == NULL || !is_worth_advice(adviser, share * seconds, MAJOR_SHARE))
        return;
    *ARRAY_ADD(adviser->list) = (struct advice){
        .kind = "reference_blas",
        .command = "hotspots",
        .gain = saved * seconds,
        .function = stacks_with_calls(adviser->trace) != NULL ? hottest->function : NONE,
        .site = NONE,
        .rank = NONE,
        .text =
            xasprintf("Reference BLAS: %s of the sampled time is in plain, untuned BLAS "
                      "routines, most of all in %s of %s. Link or install a tuned library, such "
                      "as OpenBLAS, BLIS or MKL. The gain is a rough estimate.",
                      in_words(UNIT_FRACTION, share).text, hottest->name, hottest->module)};
}
