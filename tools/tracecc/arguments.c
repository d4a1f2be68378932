#include "tools/tracecc/arguments.h"

#include "common/base/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define OWN_PREFIX "--tprof-"
#define RESPONSE_FILE_LIMIT ((size_t)1 << 30)
/* GCC's own limit on their number. It ends a cycle of response files that name each other. */
#define RESPONSE_FILES 2000

/* Each list holds shell patterns, with one space between them. */
static const char takes_value[] =
    "-[ABDFIJLTUelouxz] -M[FJQT] -Xassembler -Xclang -Xlinker -Xpreprocessor -Xopenmp-target "
    "-aux-info -dumpbase -dumpbase-ext -dumpdir -idirafter -imacros -imultilib -include "
    "-include-pch -iprefix -iquote -isysroot -isystem -iwithprefix -iwithprefixbefore -mllvm "
    "-fintrinsic-modules-path -rpath -soname -specs -target -wrapper --output --param --sysroot "
    "--serialize-diagnostics";
static const char queries[] = "--version --help --help=* --target-help -dumpversion -dumpmachine "
                              "-dumpfullversion -dumpspecs -print-* --print-*";
static const char makes_no_code[] = "-E -M -MM -fsyntax-only --analyze";
static const char stops_before_linking[] = "-c -S -r --compile --assemble --precompile";
/* The files with which Autoconf, CMake and Meson test a compiler. */
static const char build_test_files[] =
    "conftest conftest.* conftest[0-9]* conftst[0-9]* cmTC_* CMake*CompilerId.* sanitycheck*";
static const char build_test_paths[] = "*/cmTC_*.dir/* */meson-private/*";

enum input {
    INPUT_BY_SUFFIX,
    INPUT_C,
    INPUT_HEADER,
    INPUT_FORTRAN,
    INPUT_FOR_LINKER
};

struct argument_scan {
    struct arguments *arguments;
    enum input language; /* as set by -x */
    bool has_source, has_link_input, makes_no_code, stops;
};

static bool matches(const char *word, const char *patterns)
{
    while (*patterns != '\0') {
        char pattern[32];
        int length = (int)strcspn(patterns, " ");

        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, word, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static bool is_own(const char *word)
{
    return strncmp(word, OWN_PREFIX, strlen(OWN_PREFIX)) == 0;
}

static void read_own_option(struct arguments *arguments, const char *word)
{
    const char *option = word + strlen(OWN_PREFIX);

    if (strcmp(option, "functions=auto") == 0)
        arguments->functions = FUNCTIONS_AUTO;
    else if (strcmp(option, "functions=all") == 0)
        arguments->functions = FUNCTIONS_ALL;
    else if (strcmp(option, "functions=none") == 0)
        arguments->functions = FUNCTIONS_NONE;
    else if (strcmp(option, "show") == 0)
        arguments->show = true;
    else if (strcmp(option, "help") == 0)
        arguments->help = true;
    else if (strcmp(option, "version") == 0)
        arguments->version = true;
    else
        arguments->unknown_option = word;
}

/* Adds `word`, or the words of the response file that it names. */
static void expand(struct words *words, const char *word, int *files_left)
{
    char *text = NULL;
    struct words inner = {0};

    if (word[0] == '@' && (*files_left)-- > 0)
        text = read_file(word + 1, RESPONSE_FILE_LIMIT, NULL);
    if (text == NULL) {
        words_add(words, word);
        return;
    }
    words_split(&inner, text);
    for (size_t i = 0; i < inner.list.count; i++)
        expand(words, inner.list.items[i], files_left);
    free(inner.list.items);
}

static enum input input_of_language(const char *language)
{
    if (strcmp(language, "none") == 0)
        return INPUT_BY_SUFFIX;
    if (matches(language, "*-header"))
        return INPUT_HEADER;
    if (matches(language, "f77* f95*"))
        return INPUT_FORTRAN;
    return matches(language, "assembler* ir") ? INPUT_FOR_LINKER : INPUT_C;
}

static enum input input_of_name(const char *name)
{
    if (matches(name, "*.[cCi] *.cc *.cp *.cpp *.CPP *.cxx *.c++ *.ii *.cppm -"))
        return INPUT_C;
    if (matches(name, "*.[hH] *.hh *.hp *.hpp *.HPP *.hxx *.h++ *.tcc"))
        return INPUT_HEADER;
    if (matches(name, "*.[fF] *.[fF]9[05] *.[fF]0[38] *.for *.FOR *.ftn *.FTN *.fpp *.FPP"))
        return INPUT_FORTRAN;
    return INPUT_FOR_LINKER;
}

static void note_file(struct argument_scan *scan, const char *path)
{
    if (matches(basename(path), build_test_files) || matches(path, build_test_paths))
        scan->arguments->is_build_test = true;
}

static void note_input(struct argument_scan *scan, const char *path)
{
    enum input input = scan->language != INPUT_BY_SUFFIX ? scan->language : input_of_name(path);

    note_file(scan, path);
    scan->arguments->reads_c |= input == INPUT_C || input == INPUT_HEADER;
    scan->arguments->reads_fortran |= input == INPUT_FORTRAN;
    scan->has_source |= input != INPUT_FOR_LINKER;
    scan->has_link_input |= input != INPUT_HEADER;
}

/* `value` is the next word if the option takes it, else NULL. */
static void note_option(struct argument_scan *scan, const char *option, const char *value)
{
    if (strncmp(option, "-x", 2) == 0 && (value != NULL || matches(option, "-x[acfno]*")))
        scan->language = input_of_language(value != NULL ? value : option + 2);
    else if (strncmp(option, "-o", 2) == 0)
        note_file(scan, value != NULL ? value : option + 2);
    else if (strncmp(option, "-l", 2) == 0)
        scan->has_link_input = true;
    else if (matches(option, "-cc=* -cxx=* -CC=* -fc=* -f90=* -f77=*"))
        scan->arguments->mpich_compiler = option;
    scan->makes_no_code |= matches(option, makes_no_code);
    scan->stops |= matches(option, stops_before_linking);
    scan->arguments->is_query |= matches(option, queries);
    scan->arguments->is_static |= matches(option, "-static --static -static-pie --static-pie");
    scan->arguments->static_cxx_runtime |= strcmp(option, "-static-libstdc++") == 0;
}

static void scan_words(struct arguments *arguments, const struct words *words)
{
    struct argument_scan scan = {.arguments = arguments};

    for (size_t i = 0; i < words->list.count; i++) {
        const char *word = words->list.items[i];

        if (word[0] != '-' || word[1] == '\0')
            note_input(&scan, word);
        else if (!matches(word, takes_value))
            note_option(&scan, word, NULL);
        else if (++i < words->list.count)
            note_option(&scan, word, words->list.items[i]);
        else
            arguments->lacks_value = true;
    }
    arguments->makes_code = scan.has_source && !scan.makes_no_code;
    arguments->links = scan.has_link_input && !scan.makes_no_code && !scan.stops;
}

void arguments_read(struct arguments *arguments, char **argv)
{
    struct words all = {0};
    int files_left = RESPONSE_FILES;

    *arguments = (struct arguments){0};
    for (; *argv != NULL; argv++) {
        struct words expanded = {0}, kept = {0};

        expand(&expanded, *argv, &files_left);
        for (size_t i = 0; i < expanded.list.count; i++) {
            if (is_own(expanded.list.items[i]))
                read_own_option(arguments, expanded.list.items[i]);
            else
                words_add(&kept, expanded.list.items[i]);
        }
        /* A response file is passed on as it is, unless it holds options of ours. */
        if (kept.list.count == expanded.list.count)
            words_add(&arguments->compiler, *argv);
        else
            words_append(&arguments->compiler, &kept);
        words_append(&all, &kept);
        free(expanded.list.items);
        free(kept.list.items);
    }
    scan_words(arguments, &all);
    free(all.list.items);
}
