/* Who waits for whom, and the critical path. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { columns, notes, noDataCard } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @param {import("tprof/data.js").Run} run */
export async function waitsView(run) {
    const report = await run.report("waits");
    if (run.about.empty.includes("mpi")) {
        return [
            noDataCard(
                "No waits between ranks",
                "They are found in the MPI calls of a run on two or more ranks, and this run made none.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    const path = tableCard(run, "waits", report.table("critical_path"), {
        hint: "The chain of work that sets the run's length. Imbalance is what spreading a function evenly could gain.",
    });
    if (report.rows("critical_path").length > 0) {
        const href = linkTo("timeline", { show: "waits,path" });
        path?.querySelector(".card-head > div")?.after(h("a", { href }, "In the timeline"));
    }
    return [
        columns(
            tableCard(run, "waits", report.table("causes"), { rows: 6 }),
            tableCard(run, "waits", report.table("kinds")),
        ),
        tableCard(run, "waits", report.table("waits")),
        path,
        ...otherTables(run, report, ["causes", "kinds", "waits", "critical_path"]),
        notes(run, report),
    ];
}
