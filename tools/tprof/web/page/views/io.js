/* The view of file I/O: the files and their layers, the sizes of requests, and the time on each rank. */
import { card, columns, notes, tiles } from "tprof/widgets/cards.js";
import { columnChart, seriesOf } from "tprof/widgets/charts.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { sizesChart } from "tprof/widgets/sizes.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RowOf } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {RowOf<"io", "sizes">[]} rows */
function sizesCard(rows) {
    const series = /** @type {const} */ ([
        { key: "reads", title: "Reads" },
        { key: "writes", title: "Writes" },
    ]);
    const hint = "From each size to below four times that size.";
    return (
        rows.length > 0 && card("Request sizes", { id: "sizes", hint }, sizesChart(rows, 4, series))
    );
}

/** @param {RowOf<"io", "ranks">[]} rows */
function ranksCard(rows) {
    const labels = rows.map(({ rank }) => String(rank));
    const series = seriesOf(rows, [
        { key: "read_s", title: "Reading" },
        { key: "write_s", title: "Writing" },
        { key: "flush_s", title: "Flushing" },
        { key: "metadata_s", title: "Metadata calls" },
    ]);
    return (
        rows.length > 1 &&
        card(
            "Time on each rank",
            { id: "by-rank" },
            columnChart({ across: "Rank", labels, series, unit: "seconds" }),
        )
    );
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("io");
    if (run.isEmpty("io")) return emptyView(run, report, "No files to show");
    return [
        tiles(report.facts),
        tableCard(run, report.table("files"), {
            hint: "Layer is the interface through which the program uses a file.",
        }),
        tableCard(run, report.table("lower_calls")),
        columns(
            sizesCard(report.rows("sizes")),
            ranksCard([...report.rows("ranks")].sort((a, b) => a.rank - b.rank)),
        ),
        ...otherTables(run, report, ["files", "lower_calls", "sizes"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const ioView = { title: "I/O", command: "io", adviceLink: "See the files", draw };
