/* The view of OpenMP: parallel regions, and where threads wait. */
import { card, notes, tiles } from "tprof/widgets/cards.js";
import { columnChart, seriesOf } from "tprof/widgets/charts.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RowOf } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {RowOf<"omp", "threads">[]} threads */
function waitsByThread(threads) {
    const series = seriesOf(threads, [
        { title: "Barriers", colour: "sync", key: "barrier_wait_s" },
        { title: "Task waits", colour: "series-1", key: "task_wait_s" },
        { title: "Locks", colour: "series-2", key: "lock_wait_s" },
    ]);
    const labels = threads.map(({ rank, thread }) => `${rank}.${thread}`);
    return card(
        "Waiting on each thread",
        { id: "by-thread" },
        columnChart({ across: "Rank.thread", labels, series, unit: "seconds" }),
    );
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("omp");
    if (run.isEmpty("omp")) return emptyView(run, report, "No OpenMP to show");
    const hint =
        "Imbalance is the time that the mean thread waits at barriers, and Gain what perfect balance would save at most.";
    return [
        tiles(report.facts),
        tableCard(run, report.table("regions"), { hint }),
        waitsByThread(report.rows("threads")),
        tableCard(run, report.table("barriers"), { rows: 8 }),
        ...otherTables(run, report, ["regions", "barriers"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const openmpView = {
    title: "OpenMP",
    command: "omp",
    adviceLink: "See the parallel regions",
    draw,
};
