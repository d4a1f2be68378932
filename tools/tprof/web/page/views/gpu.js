/* The view of the devices, their kernels and their transfers. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { noDataCard, notes, tiles } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("gpu");
    if (run.isEmpty("gpu")) {
        const how =
            "This view shows OpenCL kernels and transfers with their times on the device, which also gets rows in the timeline.";
        return [noDataCard("No device was recorded", how, "tracerun --collect gpu ./program")];
    }
    const kernels = tableCard(run, report.table("kernels"), {
        hint: "Choose a kernel to find it in the timeline.",
        cells: {
            name: ({ name }) =>
                h("a", { href: linkTo("timeline", { find: name }), class: "marked" }, name),
        },
    });
    return [
        tiles(report.facts),
        kernels,
        ...otherTables(run, report, ["kernels"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const gpuView = { title: "GPU", command: "gpu", adviceLink: "See the kernels", draw };
