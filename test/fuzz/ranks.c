/* Gives arbitrary text to the parser of rank lists. A list that it accepts must contain its first
 * number. */
#include "common/base/ranks.h"

#include "test/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *list = strndup((const char *)data, size);
    bool has_first = ranks_contain(list, (uint32_t)strtoul(list, NULL, 10));

    if (ranks_check(list) == NULL && (!has_first || ranks_contain(list, UINT32_MAX)))
        abort();
    free(list);
    return 0;
}
