/* File I/O: the files, the sizes of requests, and the time on each rank. */
import { bytes } from "tprof/format.js";
import { card, columns, notes, noDataCard, tiles } from "tprof/widgets/cards.js";
import { columnChart, seriesColour } from "tprof/widgets/charts.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Row } from "tprof/report.js" */

/**
 * @param {Row[]} rows
 * @param {Record<string, string>} titles by key
 */
function seriesOf(rows, titles) {
    return Object.entries(titles).map(([key, title], i) => ({
        title,
        colour: seriesColour(i),
        values: rows.map((row) => row[key]),
    }));
}

/** @param {Row[]} rows */
function sizesCard(rows) {
    const labels = rows.map((row) => bytes(row.min_bytes).replace(/\.0+/, ""));
    const series = seriesOf(rows, { reads: "Reads", writes: "Writes" });
    const chart = columnChart({ across: "Size from", labels, series, unit: "count" });
    return rows.length > 0 && card("Request sizes", { id: "sizes" }, chart);
}

/** @param {Row[]} rows */
function ranksCard(rows) {
    const labels = rows.map(({ rank }) => String(rank));
    const series = seriesOf(rows, {
        read_s: "Reading",
        write_s: "Writing",
        flush_s: "Flushing",
        metadata_s: "Opening, closing and seeking",
    });
    return card(
        "Time on each rank",
        {},
        columnChart({ across: "Rank", labels, series, unit: "seconds" }),
    );
}

/** @param {import("tprof/data.js").Run} run */
export async function ioView(run) {
    const report = await run.report("io");
    if (report.rows("files").length === 0) {
        const how =
            "POSIX, stdio and MPI-IO calls on files are recorded by default, unless --collect takes them away.";
        return [
            noDataCard("No file I/O was recorded", how, "tracerun --collect io ./program"),
            notes(run, report),
        ];
    }
    return [
        tiles(report.facts),
        tableCard(run, "io", report.table("files")),
        columns(sizesCard(report.rows("sizes")), ranksCard(report.rows("ranks"))),
        ...otherTables(run, report, ["files", "sizes"]),
        notes(run, report),
    ];
}
