/* The cards of tprof course: how the time divided, and the resident memory, slice by slice. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { pointInTime, seconds } from "tprof/format.js";
import { card, columns } from "tprof/widgets/cards.js";
import { columnChart, seriesOf } from "tprof/widgets/charts.js";

/** @import { RowOf } from "tprof/types/report.js" */
/** @typedef {RowOf<"course", "slices">} Slice */

const PARTS = /** @type {const} */ ([
    { key: "mpi_s", title: "MPI", colour: "mpi" },
    { key: "io_s", title: "File I/O", colour: "io" },
    { key: "openmp_s", title: "Parallel regions", colour: "openmp" },
]);
/** The ranks' clocks differ a little, which must not raise a column above 100%. */
const FULL = 0.999999;

/** @param {Slice} slice */
function spreadOf(slice) {
    return (slice.mpi_max_s ?? 0) - (slice.mpi_min_s ?? 0);
}

/**
 * A short last slice gets a lower column.
 * @param {Slice} slice
 * @param {Slice} before the slice before it, or itself
 * @param {(typeof PARTS)[number]["key"]} key
 */
function shareOf(slice, before, key) {
    const sum = PARTS.reduce((a, part) => a + (slice[part.key] ?? 0), 0);
    const time = slice[key];
    const full = Math.max(slice.to_s - slice.from_s, before.to_s - before.from_s, sum / FULL);
    return time === null ? null : time / full;
}

/**
 * Names the slice in which the ranks differ most.
 * @param {Slice[]} slices
 * @param {string[]} labels
 */
function spreadLine(slices, labels) {
    const widest = slices.reduce((a, b) => (spreadOf(b) > spreadOf(a) ? b : a));
    const href = linkTo("timeline", { from: String(widest.from_s), to: String(widest.to_s) });
    return (
        spreadOf(widest) > 0 &&
        h(
            "p",
            { class: "hint" },
            `The ranks differ most in the slice from ${labels[slices.indexOf(widest)]}: rank ` +
                `${widest.mpi_min_rank} spends ${seconds(widest.mpi_min_s ?? 0)} in MPI, and rank ` +
                `${widest.mpi_max_rank} ${seconds(widest.mpi_max_s ?? 0)}. `,
            h("a", { href }, "In the timeline"),
        )
    );
}

/** @param {Slice[]} slices */
export function courseCards(slices) {
    if (slices.length === 0) return false;
    const end = slices[slices.length - 1].to_s;
    const step = (end - slices[0].from_s) / slices.length;
    const labels = slices.map(({ from_s: from }) => pointInTime(from, step, end));
    const across = "Slice from";
    const shares = PARTS.map(({ key, title, colour }) => ({
        title,
        colour,
        values: slices.map((slice, i) => shareOf(slice, slices[i - 1] ?? slice, key)),
    })).filter(({ values }) => values.some(Boolean));
    const memory = seriesOf(slices, [{ key: "rss_bytes", title: "Resident memory" }]);

    return columns(
        shares.length > 0 &&
            card(
                "Time over the run",
                { id: "course", hint: "Of a rank's main thread, as a mean over ranks." },
                columnChart({ across, labels, series: shares, unit: "fraction" }),
                spreadLine(slices, labels),
            ),
        memory[0].values.some(Boolean) &&
            card(
                "Memory over the run",
                { id: "resident", hint: "The resident memory of the largest rank." },
                columnChart({ across, labels, series: memory, unit: "bytes" }),
            ),
    );
}
