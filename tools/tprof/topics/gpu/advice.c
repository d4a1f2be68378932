#include "tools/tprof/topics/gpu/advice.h"

#include "tools/tprof/topics/gpu/devices.h"

void advise_on_devices(struct adviser *adviser)
{
    struct device_totals devices =
        device_totals(trace_result(adviser->trace, &devices_analysis), adviser->trace);

    if (devices.devices == 0)
        return;
    if (devices.idle > devices.busy && is_worth_advice(adviser, devices.idle, MINOR_SHARE))
        *ARRAY_ADD(adviser->list) = (struct advice){
            .kind = "device_idle",
            .command = "gpu",
            .gain = devices.idle,
            .function = NONE,
            .site = NONE,
            .rank = NONE,
            .text = xasprintf(
                "Idle device: it has nothing to do for %s%s of the time between its first and last "
                "command. Submit more work before waiting, or overlap the host's work with it.",
                devices.is_idle_estimated ? "an estimated " : "",
                in_words(UNIT_FRACTION, devices.idle / (devices.idle + devices.busy)).text)};
    if (devices.transfers > devices.kernels &&
        is_worth_advice(adviser, devices.transfers, MINOR_SHARE))
        *ARRAY_ADD(adviser->list) = (struct advice){
            .kind = "device_transfers",
            .command = "gpu",
            .gain = devices.transfers,
            .function = NONE,
            .site = NONE,
            .rank = NONE,
            .text = xasprintf("Device transfers: they take %s, and the kernels only %s. "
                              "Keep the data on the device.",
                              in_words(UNIT_SECONDS, devices.transfers).text,
                              in_words(UNIT_SECONDS, devices.kernels).text)};
}
