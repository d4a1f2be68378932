#include "common/symbols/demangle.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* From the C++ runtime. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

#define NUMBER "+([0-9])"
#define COROUTINE_FRAME ".Frame"
#define RUST_HASH_LENGTH 16

/* What GCC and Clang append to a function's symbol for its clones, its parts and its versions for
 * certain processors. These are patterns for fnmatch. */
static const char *const SUFFIXES[] = {
    ".@(constprop|isra|part|clone|lto_priv|simdclone|artificial_thunk)." NUMBER,
    ".@(_omp_fn|_omp_cpyfn|_loopfn|llvm|__uniq|__part|specialized)." NUMBER,
    ".@(cold|localalias|internalized|omp_outlined|omp_outlined_debug__)?(." NUMBER ")",
    ".@(default|resolver|ifunc|mmx|popcnt|pclmul|fma?(4)|bmi?(2)|arch_+([-a-z0-9_]))?(." NUMBER ")",
    ".@(avx?([0-9]*([a-z0-9_]))|?(s)sse?([2-4]?(a|[._][12])))?(." NUMBER ")",
};

static bool is_cxx(const char *symbol)
{
    return strncmp(symbol, "_Z", 2) == 0;
}

static bool is_known_suffix(const char *suffix)
{
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (fnmatch(SUFFIXES[i], suffix, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

/* Returns false if the symbol ends in no known suffix. */
static bool cut_known_suffix(char *symbol)
{
    for (char *dot = strchr(symbol, '.'); dot != NULL; dot = strchr(dot + 1, '.'))
        if (is_known_suffix(dot)) {
            *dot = '\0';
            return true;
        }
    return false;
}

static void cut_plain_suffixes(char *symbol)
{
    while (cut_known_suffix(symbol))
        continue;

    /* A nested or a renamed function gets a bare number. In a name with more dots, such as Go's
     * "main.init.0", the number is part of the name. */
    char *dot = strchr(symbol, '.');

    if (dot != NULL && fnmatch("." NUMBER, dot, FNM_EXTMATCH) == 0)
        *dot = '\0';
}

/* A mangled name may hold dots of its own. The suffix starts at the first dot that follows a whole
 * name. */
static void cut_cxx_suffixes(char *symbol)
{
    for (char *dot = strchr(symbol, '.'); dot != NULL; dot = strchr(dot + 1, '.')) {
        *dot = '\0';

        char *name = __cxa_demangle(symbol, NULL, NULL, NULL);
        bool is_whole = name != NULL;

        free(name);
        if (is_whole)
            return;
        *dot = '.';
    }
    cut_plain_suffixes(symbol);
}

/* GCC puts a coroutine's body into a function whose parameter has the type "SYMBOL.Frame", which
 * is mangled as its length and its text. This replaces such a function's symbol by SYMBOL. */
static void keep_coroutine(char *symbol)
{
    char *frame = strstr(symbol, COROUTINE_FRAME);

    for (char *digits = symbol; frame != NULL && digits < frame; digits++) {
        char *start;
        size_t length = strtoul(digits, &start, 10);

        if (start < frame && is_cxx(start) &&
            length == (size_t)(frame - start) + strlen(COROUTINE_FRAME)) {
            *frame = '\0';
            memmove(symbol, start, strlen(start) + 1);
            return;
        }
    }
}

char *symbols_without_suffix(const char *mangled)
{
    char *symbol = xstrdup(mangled);

    /* Clang's own functions, such as ".omp_outlined..2", have no other name. */
    if (*symbol == '.')
        return symbol;
    symbol[strcspn(symbol, "@")] = '\0';
    if (is_cxx(symbol)) {
        keep_coroutine(symbol);
        cut_cxx_suffixes(symbol);
    } else {
        cut_plain_suffixes(symbol);
    }
    return symbol;
}

/* Decodes an escape such as "$LT$" or "$u20$" into `letter`. Returns its length, or 0. */
static size_t read_rust_escape(const char *at, char *letter)
{
    static const char *const escapes[] = {"$SP$", "$BP$", "$RF$", "$LT$",
                                          "$GT$", "$LP$", "$RP$", "$C$"};

    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (starts_with(at, escapes[i])) {
            *letter = "@*&<>(),"[i];
            return strlen(escapes[i]);
        }
    if (*at != '$' || fnmatch("$u[2-7][0-9a-f]$*", at, 0) != 0)
        return 0;
    *letter = (char)strtoul(at + 2, NULL, 16);
    return strlen("$u20$");
}

/* Rust mangles a path as C++ does, with escapes for its punctuation and a hash as its last part.
 * This decodes such a path in place, and leaves any other name alone. */
static void decode_rust(char *name)
{
    char *hash = strrchr(name, ':'), *out = name;

    if (hash == NULL || hash == name || hash[1] != 'h' || strlen(hash + 2) != RUST_HASH_LENGTH ||
        strspn(hash + 2, "0123456789abcdef") != RUST_HASH_LENGTH)
        return;
    hash[-1] = '\0';
    for (const char *at = name; *at != '\0'; out++) {
        /* A part that starts with an escape has an underscore before it. */
        at += strncmp(at, "_$", 2) == 0 && (out == name || out[-1] == ':');

        size_t length = read_rust_escape(at, out);

        if (length > 0) {
            at += length;
        } else if (strncmp(at, "..", 2) == 0) {
            *out++ = ':';
            *out = ':';
            at += 2;
        } else {
            *out = *at++;
        }
    }
    *out = '\0';
}

/* Returns NULL if the symbol is not mangled. gfortran's "__solver_MOD_step" is "solver::step", as a
 * debugger shows it. */
static char *demangle(const char *symbol)
{
    const char *separator = strncmp(symbol, "__", 2) == 0 ? strstr(symbol + 2, "_MOD_") : NULL;

    if (separator != NULL)
        return xasprintf("%.*s::%s", (int)(separator - symbol - 2), symbol + 2, separator + 5);

    char *name = is_cxx(symbol) ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;

    if (name != NULL)
        decode_rust(name);
    return name;
}

char *symbols_readable(const char *mangled)
{
    char *plain = symbols_without_suffix(mangled), *demangled = demangle(plain);

    if (demangled == NULL)
        return plain;
    free(plain);
    return demangled;
}
