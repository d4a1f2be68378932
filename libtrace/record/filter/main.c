/* tprof-filter MODULE applies a filter to every function of one module: see verdicts.h.
 *
 * It is a process of its own because reading symbols and demangling them needs a heap and a large
 * stack, and a hook may have neither. */
#include "common/base/alloc.h"
#include "common/filter/load.h"
#include "common/symbols/shorten.h"
#include "common/symbols/symbols.h"
#include "libtrace/record/filter/verdicts.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct judge {
    struct rules *rules;
    struct symbols *symbols;
    uint32_t module;
    ARRAY(struct verdict) verdicts;
};

/* gfortran appends an underscore to the name of a routine that is in no module. Only debug
 * information can tell such a routine from a C function whose name ends in one. */
static bool is_fortran_routine(const struct judge *judge, const char *name, uint64_t address)
{
    size_t length = strlen(name);
    Dwarf_Die unit;

    if (length < 2 || *name == '_' || name[length - 1] != '_' ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return false;
    if (!symbols_unit(judge->symbols, judge->module, &address, &unit) ||
        !symbols_whole_unit(judge->symbols, judge->module, &unit))
        return true;

    int language = dwarf_srclang(&unit);

    return language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99 &&
           language != DW_LANG_C11 && language != DW_LANG_C_plus_plus &&
           language != DW_LANG_C_plus_plus_11 && language != DW_LANG_C_plus_plus_14;
}

static void match_symbol(const struct judge *judge, const struct function_symbol *symbol,
                         struct rule_matches *matches)
{
    char *plain = symbols_without_suffix(symbol->mangled);
    char *name = symbols_readable(symbol->mangled);

    rules_match(judge->rules, SUBJECT_MANGLED, symbol->mangled, matches);
    if (strcmp(plain, symbol->mangled) != 0)
        rules_match(judge->rules, SUBJECT_MANGLED, plain, matches);
    if (is_fortran_routine(judge, name, symbol->start)) {
        plain[strlen(plain) - 1] = '\0';
        rules_match(judge->rules, SUBJECT_NAME, plain, matches);
    }
    if (strchr(name, '<') != NULL) {
        char *shortened = shorten_name(name, SHORTEN_TEMPLATES);

        rules_match_name(judge->rules, shortened, matches);
        free(shortened);
    }
    rules_match_name(judge->rules, name, matches);
    free(name);
    free(plain);
}

/* A function may have several symbols, as a C++ constructor has. The last rule that matches any of
 * them decides. */
static void judge_functions(struct judge *judge)
{
    bool needs_files = rules_name_files(judge->rules);
    struct rule_matches matches = {0};
    struct function_symbol symbol, next;

    for (size_t i = 0; symbols_function(judge->symbols, judge->module, i, &symbol); i++) {
        match_symbol(judge, &symbol, &matches);
        if (symbols_function(judge->symbols, judge->module, i + 1, &next) &&
            next.start == symbol.start)
            continue;

        const char *file =
            needs_files ? symbols_find(judge->symbols, judge->module, symbol.start)->file : NULL;

        if (file != NULL)
            rules_match_file(judge->rules, file, &matches);
        *ARRAY_ADD(judge->verdicts) =
            (struct verdict){.start = symbol.start,
                             .end = symbol.end,
                             .is_excluded = rules_exclude(judge->rules, matches),
                             .lacks_file = needs_files && file == NULL};
        matches = (struct rule_matches){0};
    }
}

static struct rules *read_request(struct filter_request *request)
{
    char error[256];

    if (fread(request, sizeof *request, 1, stdin) != 1 || request->text_size > RULES_FILE_LIMIT ||
        request->module.build_id_size > sizeof request->module.build_id)
        return NULL;

    size_t size = request->text_size;
    char *text = xcalloc(size, 1);
    struct rules *rules = fread(text, 1, size, stdin) == size
                              ? rules_parse("", text, size, error, sizeof error)
                              : NULL;

    free(text);
    return rules;
}

static bool write_verdicts(const struct judge *judge)
{
    struct verdicts head = {(uint32_t)judge->verdicts.count, judge->rules->matched_count,
                            symbols_file(judge->symbols, judge->module) != NULL};

    fwrite(&head, sizeof head, 1, stdout);
    if (head.function_count > 0)
        fwrite(judge->verdicts.items, sizeof(struct verdict), head.function_count, stdout);
    fwrite(judge->rules->matched, sizeof(uint32_t), head.matched_count, stdout);
    return fflush(stdout) == 0 && !ferror(stdout);
}

int main(int count, char **arguments)
{
    struct filter_request request;
    struct judge judge = {.rules = count == 2 ? read_request(&request) : NULL};

    if (judge.rules == NULL) {
        fputs("tprof: " FILTER_PROGRAM " is started by the recorder only\n", stderr);
        return 2;
    }
    judge.symbols = symbols_new();
    judge.module = symbols_add_module(judge.symbols, arguments[1], request.module.build_id,
                                      request.module.build_id_size);
    judge_functions(&judge);

    bool is_written = write_verdicts(&judge);

    free(judge.verdicts.items);
    symbols_free(judge.symbols);
    rules_free(judge.rules);
    return is_written ? 0 : 1;
}
