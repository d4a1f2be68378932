/* The view of the devices, their kernels and their transfers. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { notes, tiles } from "tprof/widgets/cards.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { nameElement } from "tprof/widgets/name.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("gpu");
    if (run.isEmpty("gpu")) return emptyView(run, report, "No device to show");
    const kernels = tableCard(run, report.table("kernels"), {
        hint: "Choose a kernel to find it in the timeline.",
        cells: {
            name: ({ name }) =>
                h(
                    "a",
                    { href: linkTo("timeline", { find: name }), class: "marked" },
                    nameElement(name),
                ),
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
