/* Turns arbitrary bytes into the properties of a hang, and has them explained. Eight bytes make a
 * property: which one, whose it is, and six numbers. */
#include "common/base/sort.h"
#include "test/fuzz/target.h"
#include "test/hang/small_trace.h"
#include "tools/tprof/diagnosis/hang/explanation.h"
#include "tools/tprof/diagnosis/hang/places.h"

#include <inttypes.h>
#include <stdio.h>

/* Most bytes give small numbers, so that they refer to something. */
static void write_numbers(char *text, size_t size, const uint8_t *bytes, bool has_times)
{
    static const char *const rare[] = {"4294967295", "18446744073709551615", "-1", "x", "11", "99"};
    size_t used = 0;

    for (int i = 0; i < 6; i++)
        if (bytes[i] >= 256 - 4 * COUNT_OF(rare))
            used += (size_t)snprintf(text + used, size - used, "%s ", rare[(255 - bytes[i]) / 4]);
        else if (has_times && (i == 1 || i == 2))
            used += (size_t)snprintf(text + used, size - used, "%d ",
                                     (bytes[i] % 4 + 8 * (i - 1)) * 1000000);
        else
            used +=
                (size_t)snprintf(text + used, size - used, "%d ", bytes[i] % (1 + bytes[i] / 32));
}

static void add(struct trace *trace, const uint8_t *bytes)
{
    static const char *const names[] = {PROPERTY_STANDING,           PROPERTY_STANDING_CALL,
                                        PROPERTY_STANDING_SITE,      PROPERTY_LAST_FUNCTION,
                                        PROPERTY_STANDING_OPERATION, PROPERTY_STANDING_UNRECEIVED,
                                        PROPERTY_STANDING_REACHED,   PROPERTY_STANDING_COUNTED,
                                        PROPERTY_STANDING_SIGNAL,    PROPERTY_STATE};
    size_t which = bytes[0] % COUNT_OF(names), location = bytes[1] % trace->locations.count;
    char text[160];

    write_numbers(text, sizeof text, bytes + 2, which == 0);
    add_property(which < 4 ? &trace->locations.items[location].properties
                           : &trace->processes.items[location / 2].properties,
                 names[which], bytes[2] % 4 != 0 ? 0 : bytes[3] % 6, "%s",
                 which + 1 < COUNT_OF(names) ? text
                 : bytes[2] % 4 != 0         ? "died"
                                             : "exited");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace *trace = small_trace();

    for (size_t at = 0; at + 8 <= size; at += 8)
        add(trace, data + at);

    struct hang *hang = judge(standings_read(trace, NULL, NULL), NULL);
    place_array places = find_places(hang);

    EACH (place, places)
        free(place_need_text(hang, place));
    if (hang->verdict != VERDICT_NONE)
        free(explain_hang(hang).text);
    places_free(&places);
    hang_free(hang);
    return 0;
}
