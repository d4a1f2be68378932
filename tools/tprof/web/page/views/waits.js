/* The view of who waits for whom, and the critical path. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { columns, noDataCard, notes } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("waits");
    if (run.isEmpty("mpi")) {
        return [
            noDataCard(
                "No waits between ranks",
                "They are found in the MPI calls of a run on two or more ranks, and this run made none.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    const path = tableCard(run, report.table("critical_path"), {
        hint: "The chain of work that sets the run's length. Imbalance is what spreading a function evenly could gain.",
    });
    if (report.rows("critical_path").length > 0) {
        const href = linkTo("timeline", { show: "waits,path" });
        path?.querySelector(".card-head > div")?.after(h("a", { href }, "In the timeline"));
    }
    return [
        columns(
            tableCard(run, report.table("causes"), { rows: 6 }),
            tableCard(run, report.table("kinds")),
        ),
        tableCard(run, report.table("waits")),
        path,
        ...otherTables(run, report, ["causes", "kinds", "waits", "critical_path"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const waitsView = { title: "Waits", command: "waits", adviceLink: "See the waits", draw };
