#include "tools/tprof/diagnosis/compare/lasting_names.h"

#include "common/symbols/demangle.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

const char *place_in_source(const struct function_time *function)
{
    static const char *const KINDS[] = {"omp parallel ", "omp loop ",     "omp for ",
                                        "omp single ",   "omp sections ", "omp implicit barrier "};

    for (size_t i = 0; function->paradigm == OTF2_PARADIGM_OPENMP && i < COUNT_OF(KINDS); i++) {
        const char *kind = strstr(function->name, KINDS[i]);

        if (kind != NULL)
            return kind + strlen(KINDS[i]);
    }
    return function->name;
}

/* The "@file:line" that ends the name of an OpenMP construct, or NULL. */
static const char *construct_line(const struct function_time *function)
{
    const char *at = strchr(function->name, '@'), *colon = strrchr(function->name, ':');

    return function->paradigm == OTF2_PARADIGM_OPENMP && at != NULL && colon != NULL &&
                   colon > at && colon[1] != '\0' && colon[1 + strspn(colon + 1, DIGITS)] == '\0'
               ? at
               : NULL;
}

/* Compilers number what has no name in the order of the source: "{lambda(int)#2}" is GCC's and
 * "$_1" Clang's, and LLVM's demangler writes "'lambda0'". */
static void drop_numbers(char *name)
{
    static const char *const BEFORE_NUMBERS[] = {"#", "$_", "'lambda", "'unnamed"};

    for (size_t i = 0; i < COUNT_OF(BEFORE_NUMBERS); i++)
        for (char *at = name; (at = strstr(at, BEFORE_NUMBERS[i])) != NULL;) {
            at += strlen(BEFORE_NUMBERS[i]);

            const char *rest = at + strspn(at, DIGITS);

            memmove(at, rest, strlen(rest) + 1);
        }
}

static void cut_at(char *name, const char *part)
{
    char *found = strstr(name, part);

    if (found != NULL)
        *found = '\0';
}

/* Without debug information a construct has an offset, or the symbol of its body. Other tools
 * keep the suffixes of clones. The address that names a stripped function is all that it has. */
static char *bare_name(const struct function_time *function)
{
    const char *line = construct_line(function);
    char *name = xstrdup(function->name), *outlined;

    if (line != NULL)
        name[line - function->name] = '\0';
    else if (function->paradigm == OTF2_PARADIGM_OPENMP)
        cut_at(name, "+0x");
    else
        name[strlen(name) - function->file_in_name] = '\0';
    drop_numbers(name);
    cut_at(name, " [clone .");
    if ((outlined = strstr(name, ".omp_outlined")) != NULL)
        *outlined = '\0';
    if (strchr(name, '.') == NULL || strchr(name, '@') != NULL)
        return name;

    char *plain = symbols_without_suffix(name);

    free(name);
    return plain;
}

static const char *end_of_path(const char *path, int folders)
{
    const char *end = strchr(path, '\0');

    while (end > path && (end[-1] != '/' || folders-- > 0))
        end--;
    return end;
}

char *lasting_name(const struct function_time *function, enum agreement agreement, int folders)
{
    const char *line = construct_line(function);

    if (agreement == SAME_NAME)
        return xstrdup(function->name);
    if (agreement == SAME_LINE)
        return line != NULL ? xasprintf("%d %s", function->role, basename(line + 1)) : NULL;

    if (folders > 0 && *function->file == '\0')
        return NULL;

    char *name = bare_name(function);

    if (agreement == SAME_FUNCTION)
        return name;

    /* A construct's name has its file, but not the folders. */
    char *path = without_detours(line != NULL && folders == 0 ? line + 1 : function->file);
    const char *file = end_of_path(path, folders);
    char *both = xasprintf("%s\n%.*s", name, (int)(strchrnul(basename(file), ':') - file), file);

    free(path);
    free(name);
    return both;
}
