/* Who waits for whom, and the critical path. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { columns, notes, nothing } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @param {import("tprof/data.js").Run} run */
export async function waitsView(run) {
    const sheet = await run.sheet("waits");
    if (run.about.empty.includes("mpi")) {
        return [
            nothing(
                "No waits between ranks",
                "They are found in the MPI calls of a run on two or more ranks, and this run made none.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    const path = tableCard(run, "waits", sheet.table("critical_path"), {
        hint: "The chain of work that sets the run's length. Imbalance is what spreading a function evenly could gain.",
    });
    if (sheet.rows("critical_path").length > 0) {
        const href = linkTo("timeline", { show: "waits,path" });
        path?.querySelector(".card-head > div")?.after(h("a", { href }, "In the timeline"));
    }
    return [
        columns(
            tableCard(run, "waits", sheet.table("causes"), { rows: 6 }),
            tableCard(run, "waits", sheet.table("kinds")),
        ),
        tableCard(run, "waits", sheet.table("waits")),
        path,
        ...otherTables(run, sheet, ["causes", "kinds", "waits", "critical_path"]),
        notes(run, sheet),
    ];
}
