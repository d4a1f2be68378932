/* How the life of a rank's main thread divides. */
import { h } from "tprof/dom.js";
import { card, figure, swatch } from "tprof/widgets/cards.js";

/** @import { RowOf, Table } from "tprof/types/report.js" */

/** @type {Record<string, string>} by the part's key */
const COLOURS = {
    other: "user",
    compute: "user",
    kernel: "kernel",
    mpi: "mpi",
    openmp: "sync",
    io: "io",
    asleep: "root",
    starved: "wait",
    paused: "strong-line",
};

/** @param {Table<RowOf<"snapshot", "time_parts">>} table */
export function timePartsCard(table) {
    if (table.rows.length === 0) return null;
    const pieces = table.rows.map(({ part, share }) =>
        h("i", { style: `flex: ${share}; background: var(--${COLOURS[part]})` }),
    );
    const lines = table.rows.flatMap((row) => {
        const mark = row.estimated && h("small", { class: "mark" }, " estimated");
        const of = figure(table, row);
        return [
            h("dt", {}, swatch(COLOURS[row.part]), row.title, mark),
            h("dd", {}, of("time_s")),
            h("dd", { class: "value" }, of("share")),
        ];
    });
    const hint = [
        "The mean rank's main thread",
        table.rows.some(({ part }) => part === "mpi") ? ", with MPI_Finalize." : ".",
    ];
    return card(
        "How the time divides",
        { id: "time-parts", hint },
        h("div", { class: "whole", "aria-hidden": "true" }, pieces),
        h("dl", { class: "parts" }, lines),
    );
}
