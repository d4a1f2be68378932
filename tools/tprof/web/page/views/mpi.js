/* The view of MPI: calls by rank, sizes, communicators, the matrix, and the ranks' hosts. */
import { card, columns, factsInLine, notes } from "tprof/widgets/cards.js";
import { columnChart, SERIES_COLOURS, seriesColour } from "tprof/widgets/charts.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { heatmapCard } from "tprof/widgets/heatmap.js";
import { hostsCard } from "tprof/widgets/hosts.js";
import { sizesChart } from "tprof/widgets/sizes.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { MessageSize } from "tprof/types/mpi.js" */
/** @import { RankTimes } from "tprof/types/profile.js" */
/** @import { Table } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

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
    const series = calls.slice(0, SERIES_COLOURS).map(({ name, exclusive_s: values }, i) => ({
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
    const chart = sizesChart(table.rows, 2, [{ key: "messages", title: "Messages" }]);
    const hint = "Messages from each size to below twice that size.";
    return card(table.title ?? "", { hint, id: `${table.key}` }, chart);
}

/** @param {Run} run */
async function draw(run) {
    const [report, info, rankTimes] = await Promise.all([
        run.report("mpi"),
        run.report("info"),
        run.part("rank_times"),
    ]);
    const tables = report.optionalTables(MPI_TABLES);
    if (!tables) return emptyView(run, report, "No MPI calls");

    const rows = 8;
    const pairs = (/** @type {typeof tables.matrix} */ table) =>
        columns(heatmapCard(table), tableCard(run, table, { title: "The pairs of ranks", rows }));
    return [
        columns(callsByRank(run, rankTimes), sizesCard(tables.sizes)),
        tableCard(run, tables.functions, { rows }),
        tableCard(run, tables.communicators, { rows, hint: factsInLine(report.facts) }),
        pairs(tables.matrix),
        columns(
            tableCard(run, tables.ranks, { rows }),
            hostsCard(info.rows("ranks"), tables.ranks.rows),
        ),
        tableCard(run, tables.collectives, { rows }),
        tableCard(run, tables.collective_sizes, { rows }),
        pairs(tables.rma_matrix),
        sizesCard(tables.rma_sizes),
        ...otherTables(run, report, MPI_TABLES),
        tableCard(run, report.table("calls"), { title: "Each rank's calls" }),
        notes(run, report),
    ];
}

/** @type {View} */
export const mpiView = { title: "MPI", command: "mpi", adviceLink: "See the MPI calls", draw };
