/* Finds the function that a user means by a name. */
#include "common/base/text.h"
#include "common/symbols/shorten.h"
#include "tools/tprof/reader/reader.h"
#include "tools/tprof/reader/safe_text.h"

#include <string.h>

#define NAMED_CANDIDATES 8

/* How well a name fits a function. Only the functions that fit best are candidates. */
enum fit {
    FIT_NONE,
    FIT_UNQUALIFIED, /* bare, and without its namespace, class or return type */
    FIT_BARE,        /* without its parameters, template arguments or file */
    FIT_AS_PRINTED,  /* as some report or export writes it */
    FIT_EXACT,
};

/* CSV may put an apostrophe first, and the exports replace semicolons and quotes. */
static bool is_escaped_form(const char *given, const char *name)
{
    given += *given == '\'' && *name != '\'' && *name != '"';
    for (; *name != '\0'; given++, name++)
        if (*given != *name && *given != (*name == ';' ? ':' : *name == '"' ? '\'' : *name))
            return false;
    return given[strspn(given, " ")] == '\0';
}

static bool lacks_only_parameters(const char *given, const char *name)
{
    size_t length = strlen(given);

    return strncmp(name, given, length) == 0 &&
           (name[length] == '(' || strncmp(name + length, " (", 2) == 0);
}

/* `bare` has no brackets, but may go on after the name, as in "void Grid::relax const". */
static bool lacks_only_scope(const char *given, const char *bare)
{
    size_t length = strlen(given);

    for (const char *at = bare; length > 0 && (at = strstr(at, given)) != NULL; at++)
        if ((at == bare || at[-1] == ':' || at[-1] == ' ') &&
            (at[length] == '\0' || at[length] == ' '))
            return true;
    return false;
}

static enum fit fit_of(const char *given, const struct function *function)
{
    const char *name = function->name;

    if (strcmp(given, name) == 0)
        return FIT_EXACT;
    if (is_escaped_form(given, name) || is_escaped_form(given, function->label))
        return FIT_AS_PRINTED;
    /* A phase is named by the user, and has no parts that could be left out. */
    if (function->paradigm == OTF2_PARADIGM_USER)
        return FIT_NONE;

    char *shorter = shorten_name(name, SHORTEN_TEMPLATES);
    char *bare = shorten_name(name, SHORTEN_TO_NAME);
    enum fit fit = FIT_NONE;

    if (strcmp(given, shorter) == 0)
        fit = FIT_AS_PRINTED;
    else if (strcmp(given, bare) == 0 || lacks_only_parameters(given, name))
        fit = FIT_BARE;
    else if (strpbrk(name, "(:") != NULL && lacks_only_scope(given, bare))
        fit = FIT_UNQUALIFIED;
    free(bare);
    free(shorter);
    return fit;
}

static char *name_candidates(const struct trace *trace, const char *given,
                             const uint32_t *candidates, size_t count)
{
    char *text = xasprintf("'%s' fits %zu functions; give one of them in full:", given, count);

    for (size_t i = 0; i < count && i < NAMED_CANDIDATES; i++) {
        char *longer = xasprintf("%s '%s'%s", text, trace->functions.items[candidates[i]].name,
                                 i + 1 == count              ? ""
                                 : i + 1 == NAMED_CANDIDATES ? ", or another that tprof -l lists"
                                                             : ",");

        free(text);
        text = longer;
    }
    return text;
}

static uint32_t find_among(const struct trace *trace, const char *name, bool of_samples,
                           char **error)
{
    char *given = safe_text(name);
    ARRAY(uint32_t) candidates = {0};
    enum fit best = FIT_UNQUALIFIED;

    for (uint32_t i = 0; i < trace->functions.count; i++) {
        const struct function *function = &trace->functions.items[i];
        bool is_sampled = function->paradigm == OTF2_PARADIGM_SAMPLING;
        enum fit fit = is_sampled == of_samples ? fit_of(given, function) : FIT_NONE;

        if (fit > best) {
            best = fit;
            candidates.count = 0;
        }
        if (fit == best)
            *ARRAY_ADD(candidates) = i;
    }

    uint32_t found = candidates.count == 1 ? candidates.items[0] : NONE;

    if (candidates.count > 1)
        *error = name_candidates(trace, given, candidates.items, candidates.count);
    free(candidates.items);
    free(given);
    return found;
}

uint32_t trace_find_function(const struct trace *trace, const char *name, char **error)
{
    bool has_prefix = starts_with(name, SAMPLE_PREFIX);
    uint32_t found = find_among(trace, name, false, error);

    if (found != NONE || *error != NULL)
        return found;
    return find_among(trace, name + (has_prefix ? strlen(SAMPLE_PREFIX) : 0), true, error);
}
