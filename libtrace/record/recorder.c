#include "libtrace/record/recorder.h"

struct recorder recorder;
struct epoch epoch;

void recorder_new_epoch(void)
{
    static uint32_t latest;

    STORE(epoch.value, ++latest);
}
