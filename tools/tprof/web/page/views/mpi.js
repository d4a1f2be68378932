/* The view of MPI: calls by rank, sizes, communicators, the matrix, and the ranks' hosts. */
import { h } from "tprof/dom.js";
import { roundBytes } from "tprof/format.js";
import { card, columns, noDataCard, notes } from "tprof/widgets/cards.js";
import { columnChart, seriesColour, seriesOf } from "tprof/widgets/charts.js";
import { heatmapCard } from "tprof/widgets/heatmap.js";
import { hostsCard } from "tprof/widgets/hosts.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { MessageSize } from "tprof/types/mpi.js" */
/** @import { RankTimes } from "tprof/types/profile.js" */
/** @import { Table } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

const STACKED_CALLS = 6;
/** The report has these tables only if the run made an MPI call. */
const MPI_TABLES = /** @type {const} */ ([
    "functions",
    "ranks",
    "longest_calls",
    "communicators",
    "collectives",
    "collective_sizes",
    "sizes",
    "matrix",
    "rma_sizes",
    "rma_matrix",
]);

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

/** @param {Table<MessageSize>} table */
function sizesCard(table) {
    if (table.rows.length === 0) return null;
    const labels = table.rows.map((row) => roundBytes(row.min_bytes));
    const series = seriesOf(table.rows, [{ key: "messages", title: "Messages" }]);
    const hint = "Messages from each size to below twice that size.";
    return card(
        table.title ?? "",
        { hint, id: `${table.key}` },
        columnChart({ across: "Size", labels, series, unit: "count" }),
    );
}

/** @param {Run} run */
async function draw(run) {
    const [report, info, rankTimes] = await Promise.all([
        run.report("mpi"),
        run.report("info"),
        run.part("rank_times"),
    ]);
    const tables = report.optionalTables(MPI_TABLES);
    if (!tables) {
        return [
            noDataCard(
                "No MPI call was recorded",
                "MPI is recorded by default, in a program that is built with tracecc or started with tracerun.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    return [
        columns(callsByRank(run, rankTimes), sizesCard(tables.sizes)),
        tableCard(run, tables.functions, { rows: 8 }),
        columns(
            heatmapCard(tables.matrix),
            h(
                "div",
                { class: "stack" },
                hostsCard(info.rows("ranks"), tables.ranks.rows),
                tableCard(run, tables.ranks, { rows: 8 }),
            ),
        ),
        tableCard(run, tables.communicators, { rows: 8 }),
        tableCard(run, tables.collectives, { rows: 8 }),
        tableCard(run, tables.collective_sizes, { rows: 8 }),
        columns(heatmapCard(tables.rma_matrix), sizesCard(tables.rma_sizes)),
        ...otherTables(run, report, MPI_TABLES),
        tableCard(run, report.table("calls"), { title: "Each rank's calls" }),
        notes(run, report),
    ];
}

/** @type {View} */
export const mpiView = { title: "MPI", command: "mpi", adviceLink: "See the MPI calls", draw };
