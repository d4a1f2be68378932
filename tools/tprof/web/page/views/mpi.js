/* MPI: calls by rank, message sizes, the matrix, and the ranks' hosts. */
import { h } from "tprof/dom.js";
import { bytes } from "tprof/format.js";
import { card, columns, notes, noDataCard } from "tprof/widgets/cards.js";
import { columnChart, seriesColour } from "tprof/widgets/charts.js";
import { heatmapCard } from "tprof/widgets/heatmap.js";
import { hostsCard } from "tprof/widgets/hosts.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Table } from "tprof/report.js" */
/** @import { RankTimes } from "tprof/views/functions.js" */

const STACKED_CALLS = 6;

/**
 * @param {Run} run
 * @param {RankTimes} rankTimes
 */
function callsByRank(run, rankTimes) {
    const calls = rankTimes.functions.filter(({ name }) => run.kindOf(name) === "mpi");
    const series = calls.slice(0, STACKED_CALLS).map(({ name, exclusive_s: values }, i) => ({
        title: name,
        colour: seriesColour(i),
        values,
    }));
    const chart = columnChart({
        across: "Rank",
        labels: rankTimes.ranks.map(String),
        series,
        unit: "seconds",
    });
    return (
        series.length > 0 &&
        card(
            "Calls by rank",
            { hint: "Exclusive time of the largest MPI functions.", id: "by-rank" },
            chart,
        )
    );
}

/** @param {Table | undefined} table */
function sizesCard(table) {
    if (!table || table.rows.length === 0) return null;
    const labels = table.rows.map((row) => bytes(row.min_bytes).replace(/\.0+/, ""));
    const series = [
        { title: "Messages", colour: "series-1", values: table.rows.map((row) => row.messages) },
    ];
    const hint = "Messages from each size to below twice that size.";
    return card(
        table.title ?? "",
        { hint, id: `${table.key}` },
        columnChart({ across: "Size", labels, series, unit: "count" }),
    );
}

/** @param {Run} run */
export async function mpiView(run) {
    const [report, info, rankTimes] = await Promise.all([
        run.report("mpi"),
        run.report("info"),
        run.part("spread"),
    ]);
    if (report.rows("functions").length === 0) {
        return [
            noDataCard(
                "No MPI call was recorded",
                "MPI is recorded by default, in a program that is built with tracecc or started with tracerun.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    const drawn = ["sizes", "matrix", "rma_sizes", "rma_matrix", "longest_calls"];
    return [
        columns(callsByRank(run, rankTimes), sizesCard(report.table("sizes"))),
        tableCard(run, "mpi", report.table("functions"), { rows: 8 }),
        columns(
            heatmapCard(report.table("matrix")),
            h(
                "div",
                { class: "stack" },
                hostsCard(info.rows("ranks"), report.rows("ranks")),
                tableCard(run, "mpi", report.table("ranks"), { rows: 8 }),
            ),
        ),
        columns(heatmapCard(report.table("rma_matrix")), sizesCard(report.table("rma_sizes"))),
        ...otherTables(run, report, ["functions", "ranks", ...drawn]),
        tableCard(run, "mpi", report.table("calls"), { title: "Each rank's calls" }),
        notes(run, report),
    ];
}
