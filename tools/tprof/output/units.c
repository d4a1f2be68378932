/* Numbers and cells as text, with their units. */
#include "tools/tprof/output/parts.h"

#include <math.h>
#include <string.h>

/* Three significant digits, or more before the point. */
static int decimals_for(double value)
{
    return fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
}

static void write_count(struct words *words, double count)
{
    char digits[24], *out = words->text;
    int length = snprintf(digits, sizeof digits, "%.0f", count);

    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0 && digits[i - 1] != '-')
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
}

static void write_seconds(struct words *words, double seconds, bool with_sign)
{
    static const char *const UNITS[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;

    /* What a difference leaves by rounding would read as -0.00 ns. */
    seconds = fabs(seconds) < 5e-12 ? 0 : seconds;
    for (; seconds != 0 && fabs(seconds) < 0.9995 && unit + 1 < COUNT_OF(UNITS); unit++)
        seconds *= 1000;
    snprintf(words->text, sizeof words->text, "%s%.*f %s", with_sign && seconds > 0 ? "+" : "",
             seconds == 0 ? 0 : decimals_for(seconds), seconds, UNITS[unit]);
}

static void write_bytes(struct words *words, double bytes, const char *suffix)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;

    for (; fabs(bytes) >= 1023.5 && unit + 1 < COUNT_OF(UNITS); unit++)
        bytes /= 1024;
    snprintf(words->text, sizeof words->text, "%.*f %s%s", unit == 0 ? 0 : decimals_for(bytes),
             bytes, UNITS[unit], suffix);
}

struct words in_words(enum unit unit, double value)
{
    struct words words = {"n/a"};

    if (!isfinite(value))
        return words;
    if (fabs(value) >= 1e20)
        snprintf(words.text, sizeof words.text, "%.3g", value);
    else if (unit == UNIT_COUNT)
        write_count(&words, value);
    else if (unit == UNIT_SECONDS || unit == UNIT_CHANGE)
        write_seconds(&words, value, unit == UNIT_CHANGE);
    else if (unit == UNIT_BYTES || unit == UNIT_RATE)
        write_bytes(&words, value, unit == UNIT_RATE ? "/s" : "");
    else if (unit == UNIT_FRACTION)
        snprintf(words.text, sizeof words.text, "%.1f%%", 100 * value);
    else
        snprintf(words.text, sizeof words.text, "%.*f",
                 unit == UNIT_NUMBER ? decimals_for(value) : 0, value);
    return words;
}

char *join_cells(const json_t *cells, const char *between)
{
    ARRAY(char) joined = {0};

    for (size_t i = 0; i < json_array_size(cells); i++) {
        char *item = cell_in_words(json_array_get(cells, i), UNIT_ID);

        ARRAY_RESERVE(joined, joined.count + strlen(between) + strlen(item) + 1);
        joined.count += sprintf(joined.items + joined.count, "%s%s", i > 0 ? between : "", item);
        free(item);
    }
    return joined.items != NULL ? joined.items : xstrdup("");
}

char *cell_in_words(const json_t *cell, enum unit unit)
{
    if (json_is_string(cell))
        return xstrdup(json_string_value(cell));
    if (json_is_boolean(cell))
        return xstrdup(json_is_true(cell) ? "yes" : "no");
    if (json_is_array(cell))
        return join_cells(cell, unit == UNIT_PATH ? " > " : ", ");
    return xstrdup(in_words(unit, json_is_number(cell) ? json_number_value(cell) : NAN).text);
}
