/* The cards of tprof course: how the time divided, and the resident memory, slice by slice. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { inWords, pointInTime } from "tprof/format.js";
import { card, figure } from "tprof/widgets/cards.js";
import { columnChart, seriesOf } from "tprof/widgets/charts.js";

/** @import { RowOf, Table } from "tprof/types/report.js" */
/** @typedef {RowOf<"course", "slices">} Slice */

const PARTS = /** @type {const} */ ([
    { key: "mpi_s", title: "MPI", colour: "mpi" },
    { key: "io_s", title: "File I/O", colour: "io" },
    { key: "openmp_s", title: "Parallel regions", colour: "openmp" },
    { key: "other_s", title: "All else", colour: "user" },
    { key: "paused_s", title: "Paused", colour: "strong-line" },
]);
/** The ranks' clocks differ a little, which must not raise a column above 100%. */
const FULL = 0.999999;

/** @param {Slice} slice */
function spreadOf(slice) {
    return (slice.mpi_max_s ?? 0) - (slice.mpi_min_s ?? 0);
}

/**
 * @param {Slice} slice
 * @param {(typeof PARTS)[number]["key"]} key
 */
function heightOf(slice, key) {
    const sum = PARTS.reduce((a, part) => a + (slice[part.key] ?? 0), 0);
    const time = slice[key];
    const full = Math.max(slice.to_s - slice.from_s, sum / FULL);
    return time === null ? null : time / full;
}

/** @param {Slice} slice */
function inTimeline(slice) {
    return linkTo("timeline", { from: String(slice.from_s), to: String(slice.to_s) });
}

/**
 * Names the slice in which the ranks differ most.
 * @param {Table<Slice>} table
 */
function spreadLine(table) {
    const widest = table.rows.reduce((a, b) => (spreadOf(b) > spreadOf(a) ? b : a));
    const of = figure(table, widest);
    return (
        spreadOf(widest) > 0 && [
            " The ranks differ most ",
            h("a", { href: inTimeline(widest) }, "at ", of("from_s")),
            ...[": ", of("mpi_min_s"), " in MPI on rank ", of("mpi_min_rank")],
            ...[", and ", of("mpi_max_s"), " on rank ", of("mpi_max_rank"), "."],
        ]
    );
}

/**
 * What both charts have in common.
 * @param {Slice[]} slices
 */
function overTime(slices) {
    const end = slices[slices.length - 1].to_s;
    const step = slices[0].to_s - slices[0].from_s;
    return {
        across: "Slice from",
        labels: slices.map(({ from_s: from }) => pointInTime(from, step, end)),
        lengths: slices.map((slice) => slice.to_s - slice.from_s),
        addressOf: (/** @type {number} */ i) => inTimeline(slices[i]),
    };
}

/** @param {Table<Slice>} table */
export function courseCard(table) {
    const slices = table.rows;
    const series = PARTS.map(({ key, title, colour }) => ({
        title,
        colour,
        values: slices.map((slice) => heightOf(slice, key)),
        texts: slices.map((slice) => inWords(slice[key], "seconds")),
    })).filter(({ values }) => values.some(Boolean));
    if (series.length === 0) return null;

    const hint = ["Click a slice for its timeline.", ...(spreadLine(table) || [])];
    const chart = columnChart({ ...overTime(slices), series, unit: "fraction" });
    return card("Time over the run", { id: "course", hint }, chart);
}

/** @param {Table<Slice>} table */
export function residentCard({ rows: slices }) {
    const series = seriesOf(slices, [{ key: "rss_bytes", title: "Resident memory" }]);
    return (
        series[0].values.some(Boolean) &&
        card(
            "Memory over the run",
            { id: "resident", hint: "The resident memory of the largest rank." },
            columnChart({ ...overTime(slices), series, unit: "bytes" }),
        )
    );
}
