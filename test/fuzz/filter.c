/* Gives arbitrary bytes to the parser of filter files. They must give either rules that can be
 * applied, or a one-line error that names the file. */
#include "common/filter/rules.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char error[512] = "";
    struct rules *rules = rules_parse("fuzz", (const char *)data, size, error, sizeof error);

    if (rules != NULL)
        rules_exclude(rules, "ns::f<int>(char (*)[2]) const", "_ZNK2ns1fIiEEvPA2_c", "/src/f.cc");
    else if (strncmp(error, "fuzz:", strlen("fuzz:")) != 0 || strchr(error, '\n') != NULL)
        abort();
    rules_free(rules);
    return 0;
}
