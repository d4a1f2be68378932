/* A chart of how many messages or requests have each class of size. */
import { roundBytes } from "tprof/format.js";
import { columnChart, seriesColour } from "tprof/widgets/charts.js";

/**
 * A command lists only the classes that occur. The chart leaves a gap for each of the others.
 * @template {string} Key
 * @param {(Record<NoInfer<Key>, number> & {min_bytes: number})[]} rows by rising size
 * @param {number} factor between the least sizes of two classes. The first two are 0 and 1.
 * @param {readonly {key: Key, title: string}[]} columns
 */
export function sizesChart(rows, factor, columns) {
    const bySize = new Map(rows.map((row) => [row.min_bytes, row]));
    /** @type {number[]} */
    const sizes = [];
    for (let size = rows[0].min_bytes; size <= rows[rows.length - 1].min_bytes;) {
        sizes.push(size);
        size = size * factor || 1;
    }
    const series = columns.map(({ key, title }, i) => ({
        title,
        colour: seriesColour(i),
        values: sizes.map((size) => bySize.get(size)?.[key] ?? 0),
    }));
    return columnChart({
        across: "Size from",
        labels: sizes.map(roundBytes),
        series,
        unit: "count",
    });
}
