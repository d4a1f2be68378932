#include "common/base/alloc.h"
#include "common/filter/load.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define REGIONS(rules) "SCOREP_REGION_NAMES_BEGIN\n" rules "\nSCOREP_REGION_NAMES_END\n"
#define FILES(rules) "SCOREP_FILE_NAMES_BEGIN\n" rules "\nSCOREP_FILE_NAMES_END\n"

static char error[512];

static struct rules *parse(const char *text, size_t size)
{
    return rules_parse("my.filter", text, size, error, sizeof error);
}

static bool excludes(const char *text, const char *name, const char *mangled, const char *file)
{
    struct rules *rules = parse(text, strlen(text));

    cr_assert_not_null(rules, "%s", error);
    struct rule_matches matches = {0};
    char *copy = xstrdup(name);

    rules_match_name(rules, copy, &matches);
    rules_match(rules, SUBJECT_MANGLED, mangled, &matches);
    if (file != NULL)
        rules_match_file(rules, file, &matches);
    bool excluded = rules_exclude(rules, matches);

    free(copy);
    rules_free(rules);
    return excluded;
}

static bool excludes_name(const char *text, const char *name)
{
    return excludes(text, name, name, NULL);
}

Test(filter_rules, the_last_matching_rule_decides)
{
    const char *text = REGIONS("EXCLUDE *\nINCLUDE solve* main\nEXCLUDE solve_[0-9] solve?");

    cr_assert(excludes_name(text, "other"));
    cr_assert_not(excludes_name(text, "main"));
    cr_assert_not(excludes_name(text, "solve_all"));
    cr_assert(excludes_name(text, "solve_3"));
    cr_assert(excludes_name(text, "solver"));
    cr_assert_not(excludes_name("", "main"));
}

Test(filter_rules, no_region_rule_brings_back_an_excluded_file)
{
    const char *text = FILES("EXCLUDE */lib/* util.c INCLUDE */lib/core.c") REGIONS("INCLUDE *");

    cr_assert(excludes(text, "f", "f", "/src/lib/deep/x.c"));
    cr_assert(excludes(text, "f", "f", "/src/util.c"));
    cr_assert_not(excludes(text, "f", "f", "/src/lib/core.c"));
    cr_assert_not(excludes(FILES("EXCLUDE *"), "f", "f", NULL));
}

Test(filter_rules, mangled_holds_until_the_next_keyword)
{
    const char *text = REGIONS("EXCLUDE MANGLED _Z1fi DEMANGLED g(*) MANGLED _Z1hv EXCLUDE _Z1kv");

    cr_assert(excludes(text, "f(int)", "_Z1fi", NULL));
    cr_assert_not(excludes(text, "f(long)", "_Z1fl", NULL));
    cr_assert(excludes(text, "g(int)", "_Z1gi", NULL));
    cr_assert(excludes(text, "h()", "_Z1hv", NULL));
    cr_assert_not(excludes(text, "k()", "_Z1kv", NULL));
}

Test(filter_rules, a_name_matches_without_its_parameters)
{
    const char *text = REGIONS("EXCLUDE ns::f Grid::operator()");

    cr_assert(excludes_name(text, "ns::f(void (*)(int)) const"));
    cr_assert(excludes_name(text, "Grid::operator()(int, int)"));
    cr_assert_not(excludes_name(text, "ns::f2(int)"));
}

Test(filter_rules, a_name_with_square_brackets_matches_itself)
{
    const char *text = REGIONS("EXCLUDE Grid::operator[](int) f[abi:cxx11](int,\\ int) g");

    cr_assert(excludes_name(text, "Grid::operator[](int)"));
    cr_assert(excludes_name(text, "f[abi:cxx11](int, int)"));
    cr_assert(excludes_name(text, "g[abi:cxx11](int)"));
    cr_assert_not(excludes_name(text, "f[abi:cxx11](int)"));
}

static void add_random_pieces(char *text, uint64_t *seed, size_t kinds)
{
    static const char *const pieces[] = {"a", "b", "c", "*", "?", "[ab]", "[!a]", "\\a", "\\*"};

    for (uint64_t count = 1 + random_below(seed, 4); count > 0; count--)
        text = stpcpy(text, pieces[random_below(seed, kinds)]);
}

Test(filter_rules, the_index_finds_every_rule_that_fnmatch_accepts)
{
    uint64_t seed = 11;

    for (int round = 0; round < 500; round++) {
        char text[1024] = "SCOREP_REGION_NAMES_BEGIN EXCLUDE", patterns[30][20], name[20];
        char *end = text + strlen(text);
        struct rule_matches matches = {0};
        uint32_t last = 0;

        for (size_t i = 0; i < COUNT_OF(patterns); i++) {
            add_random_pieces(patterns[i], &seed, 9);
            end = stpcpy(stpcpy(end, " "), patterns[i]);
        }
        add_random_pieces(name, &seed, 4);
        struct rules *rules = parse(text, strlen(text));

        rules_match(rules, SUBJECT_NAME, name, &matches);
        for (uint32_t i = 0; i < COUNT_OF(patterns); i++) {
            bool is_match = fnmatch(patterns[i], name, 0) == 0;

            cr_assert_eq(rules->items[i + 1].has_matched, is_match, "%s %s", patterns[i], name);
            last = is_match ? i + 1 : last;
        }
        cr_assert_eq(matches.of_region, last);
        rules_free(rules);
    }
}

Test(filter_rules, backslashes_escape_and_comments_end_with_the_line)
{
    const char *text = REGIONS("EXCLUDE f(int,\\ char\\*) a\\#1 b# c\n\\include # d \\\n e");

    cr_assert(excludes_name(text, "f(int, char*)"));
    cr_assert_not(excludes_name(text, "f(int, char const)"));
    cr_assert(excludes_name(text, "a#1"));
    cr_assert(excludes_name(text, "b"));
    cr_assert_not(excludes_name(text, "c"));
    cr_assert(excludes_name(text, "include"));
    cr_assert(excludes_name(text, "e"));
    cr_assert(excludes_name(REGIONS("EXCLUDE phase\\\xc2\xa0x"), "phase x"));
}

Test(filter_rules, other_ways_of_typing_mean_the_same)
{
    static const char *const texts[] = {
        "\xef\xbb\xbfSCOREP_REGION_NAMES_BEGIN\r\n\r\nEXCLUDE *\r\nINCLUDE f\r\n",
        "# old Mac\rSCOREP_REGION_NAMES_BEGIN\rEXCLUDE *\rINCLUDE f\rSCOREP_REGION_NAMES_END",
        "scorep_region_names_begin\texclude * Include f scorep_region_names_end",
        REGIONS("\xc2\xa0 EXCLUDE\xc2\xa0*") REGIONS("INCLUDE f"),
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_assert(excludes_name(texts[i], "g") && !excludes_name(texts[i], "f"), "%s", texts[i]);
}

Test(filter_rules, an_error_gives_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"\r\n# why\r\nEXCLUDE f", "my.filter:3: expected SCOREP_REGION_NAMES_BEGIN or"},
        {REGIONS("EXCLUDED f"), "my.filter:2: expected EXCLUDE or INCLUDE, not \"EXCLUDED\""},
        {REGIONS("EXCLUDE f\ninclude g"), "my.filter:3: write INCLUDE if"},
        {REGIONS("EXCLUDE f \\\n g"), "my.filter:2: a line cannot end in a backslash"},
        {REGIONS("MANGLED f"), "my.filter:2: MANGLED must follow"},
        {FILES("EXCLUDE MANGLED f"), "my.filter:2: MANGLED must follow"},
        {REGIONS(FILES("")), "my.filter:2: expected SCOREP_REGION_NAMES_END before"},
        {REGIONS("EXCLUDE f\nSCOREP_REGION_NAME_END"), "my.filter:3: expected SCOREP_REGION_NAMES"},
        {"\033[2J", "not \"?[2J\""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_null(parse(cases[i][0], strlen(cases[i][0])), "%s", cases[i][0]);
        cr_assert_not_null(strstr(error, cases[i][1]), "%s", error);
    }
    cr_assert_null(parse("\xff\xfeS\0C\0", 6));
    cr_assert_not_null(strstr(error, "UTF-8"));
    cr_assert_null(rules_load("no/such.filter", error, sizeof error));
    cr_assert_str_eq(error, "no/such.filter: cannot read the filter: No such file or directory");
}

Test(filter_rules, random_rules_agree_with_applying_them_in_turn)
{
    static const char *const blanks[] = {" ", "\n", "\r\n", "\t", " # INCLUDE *\n"};
    uint64_t seed = 5;

    for (int round = 0; round < 300; round++) {
        char text[2048] = "SCOREP_REGION_NAMES_BEGIN ";
        bool excluded[4][4] = {0};

        for (uint64_t rules = random_below(&seed, 20); rules > 0; rules--) {
            bool action = random_below(&seed, 2);
            uint64_t letter = random_below(&seed, 5), digit = random_below(&seed, 5);
            size_t used = strlen(text);

            snprintf(text + used, sizeof text - used, "%s %c%c%s", action ? "EXCLUDE" : "INCLUDE",
                     "abcd?"[letter], "0123*"[digit], blanks[random_below(&seed, 5)]);
            for (uint64_t i = 0; i < 16; i++)
                if ((letter == 4 || letter == i / 4) && (digit == 4 || digit == i % 4))
                    excluded[i / 4][i % 4] = action;
        }
        for (int i = 0; i < 16; i++)
            cr_assert_eq(excludes_name(text, (char[]){'a' + i / 4, '0' + i % 4, 0}),
                         excluded[i / 4][i % 4], "%s", text);
    }
}

Test(filter_rules, damaged_text_is_rules_or_an_error)
{
    static const char clean[] = FILES("EXCLUDE *.h") REGIONS("EXCLUDE MANGLED a\\ b # c");
    uint64_t seed = 7;

    for (int round = 0; round < 3000; round++) {
        size_t size = 1 + random_below(&seed, sizeof clean - 1);
        char *text = xmemdup(clean, size);

        text[random_below(&seed, size)] = "\\#\r\n \0\xc2["[random_below(&seed, 8)];
        error[0] = '\0';
        struct rules *rules = parse(text, size);

        cr_assert_eq(rules == NULL, strncmp(error, "my.filter:", strlen("my.filter:")) == 0);
        rules_free(rules);
        free(text);
    }
}
