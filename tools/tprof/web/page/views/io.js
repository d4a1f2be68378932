/* The view of file I/O: the files, the sizes of requests, and the time on each rank. */
import { roundBytes } from "tprof/format.js";
import { card, columns, noDataCard, notes, tiles } from "tprof/widgets/cards.js";
import { columnChart, seriesOf } from "tprof/widgets/charts.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RowOf } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {RowOf<"io", "sizes">[]} rows */
function sizesCard(rows) {
    const labels = rows.map((row) => roundBytes(row.min_bytes));
    const series = seriesOf(rows, [
        { key: "reads", title: "Reads" },
        { key: "writes", title: "Writes" },
    ]);
    const chart = columnChart({ across: "Size from", labels, series, unit: "count" });
    return rows.length > 0 && card("Request sizes", { id: "sizes" }, chart);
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
    return card(
        "Time on each rank",
        {},
        columnChart({ across: "Rank", labels, series, unit: "seconds" }),
    );
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("io");
    if (report.rows("files").length === 0 && report.rows("metadata").length === 0) {
        const how =
            "POSIX, stdio and MPI-IO calls on files are recorded by default, unless --collect takes them away.";
        return [
            noDataCard("No file I/O was recorded", how, "tracerun --collect io ./program"),
            notes(run, report),
        ];
    }
    return [
        tiles(report.facts),
        tableCard(run, report.table("files")),
        columns(sizesCard(report.rows("sizes")), ranksCard(report.rows("ranks"))),
        ...otherTables(run, report, ["files", "sizes"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const ioView = { title: "I/O", command: "io", adviceLink: "See the files", draw };
