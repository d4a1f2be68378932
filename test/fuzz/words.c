/* Gives arbitrary text to the splitter of typed words. The words of a text that it accepts must
 * come back from the line that quotes them. */
#include "test/fuzz/target.h"
#include "tools/tprof/web/typed_words.h"

#include <stdlib.h>
#include <string.h>

static void check_round_trip(const struct words *words)
{
    struct words again = {0};
    char *line;
    size_t size;
    FILE *out = open_memstream(&line, &size);

    words_print(words, out);
    fclose(out);
    if (split_typed_words(&again, line) != NULL || again.list.count != words->list.count)
        abort();
    for (size_t i = 0; i < again.list.count; i++)
        if (strcmp(again.list.items[i], words->list.items[i]) != 0)
            abort();
    free(again.list.items);
    free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct words words = {0};

    if (split_typed_words(&words, text) == NULL)
        check_round_trip(&words);
    free(words.list.items);
    free(text);
    return 0;
}
