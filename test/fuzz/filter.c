/* Gives arbitrary bytes to the parser of filter files. They must give either rules that can be
 * applied, or a one-line error that names the file. */
#include "common/filter/load.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char error[512] = "";
    struct rules *rules = rules_parse("fuzz", (const char *)data, size, error, sizeof error);
    char name[] = "ns::f[abi:cxx11]<int>(char (*)[2]) const";
    struct rule_matches matches = {0};

    if (rules != NULL) {
        rules_match_name(rules, name, &matches);
        rules_match(rules, SUBJECT_MANGLED, "_ZNK2ns1fIiEEvPA2_c", &matches);
        rules_match_file(rules, "/src/f.cc", &matches);
        rules_exclude(rules, matches);
    } else if (strncmp(error, "fuzz:", strlen("fuzz:")) != 0 || strchr(error, '\n') != NULL) {
        abort();
    }
    rules_free(rules);
    return 0;
}
