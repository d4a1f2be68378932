/* Charts with two axes: stacked columns, and step curves over time. */
import { h } from "tprof/dom.js";
import { inWords, pointInTime, roundStep } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { BOTTOM, drawAxes, LEFT } from "tprof/widgets/axes.js";
import { Canvas, label } from "tprof/widgets/canvas.js";
import { legend } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Unit } from "tprof/format.js" */
/**
 * @typedef {{title: string, colour: string, values: (number | null)[], texts?: string[]}} Series
 *     a tip shows `texts` in place of the values
 */
/** @typedef {{title: string, colour: string | null, points: [time: number, value: number][]}} Curve */

const WIDEST_COLUMN = 56;
const GREY = "strong-line";
const TIP_LINES = 8;
export const SERIES_COLOURS = 6;

/**
 * The colour of a chart's series, which are numbered from 0.
 * @param {number} number
 */
export function seriesColour(number) {
    return `series-${(number % SERIES_COLOURS) + 1}`;
}

/**
 * Makes a series of each of some columns of a table.
 * @template {string} Key
 * @param {Record<NoInfer<Key>, number | null>[]} rows
 * @param {{key: Key, title: string, colour?: string}[]} columns
 * @returns {Series[]}
 */
export function seriesOf(rows, columns) {
    return columns.map((column, i) => ({
        title: column.title,
        colour: column.colour ?? seriesColour(i),
        values: rows.map((row) => row[column.key]),
    }));
}

/**
 * @param {Canvas} canvas
 * @param {{title: string, colour: string}[]} entries
 * @param {boolean} namesOnlyEntry
 */
export function withLegend(canvas, entries, namesOnlyEntry = false) {
    return h(
        "div",
        { class: "chart" },
        canvas.element,
        (namesOnlyEntry || entries.length > 1) && legend(entries),
    );
}

/**
 * @param {object} chart
 * @param {string} chart.across names what the labels are, such as "Rank"
 * @param {string[]} chart.labels
 * @param {Series[]} chart.series
 * @param {Unit} chart.unit
 * @param {number[]} [chart.lengths] of time. The columns are then as wide as that and touch, and a
 *     label stands where its column begins.
 * @param {(column: number) => string} [chart.addressOf] where a click on a column leads
 */
export function columnChart({ across, labels, series, unit, lengths, addressOf }) {
    const isOverTime = lengths !== undefined;
    const edges = [0];
    labels.forEach((_, i) => edges.push(edges[i] + (lengths?.[i] ?? 1)));
    /** @type {(edge: number, width: number) => number} */
    const xOf = (edge, width) => LEFT + (edges[edge] / edges[labels.length]) * (width - LEFT);
    const heights = labels.map((_, i) =>
        series.reduce((sum, { values }) => sum + (values[i] ?? 0), 0),
    );
    const most = heights.reduce((a, b) => Math.max(a, b), 0);
    const titles = series.map(({ title }) => title).join(", ");

    const canvas = new Canvas(`${titles}, by ${across.toLowerCase()}`, (context, width, height) => {
        const title = isOverTime ? "" : across;
        const place = drawAxes(context, { width, height, most, unit, across: title });
        const pitch = (width - LEFT) / labels.length;
        const gap = isOverTime || pitch < 4 ? 0 : Math.max(pitch / 4, pitch - WIDEST_COLUMN);
        const widest = labels.reduce((a, text) => Math.max(a, text.length), 0) * 6.5 + 12;
        const every = isOverTime
            ? roundStep(widest / pitch, "count")
            : 2 ** Math.max(0, Math.ceil(Math.log2(widest / pitch)));

        labels.forEach((text, i) => {
            const left = Math.round(xOf(i, width) + gap / 2);
            const right = Math.max(left + 1, Math.round(xOf(i + 1, width) - gap / 2));
            const x = isOverTime ? left : (left + right) / 2;
            let below = 0;
            for (const { values, colour: name } of series) {
                const top = place(below + (values[i] ?? 0));
                context.fillStyle = colour(name);
                context.fillRect(left, top, right - left, place(below) - top);
                below += values[i] ?? 0;
            }
            if (i % every === 0 && x + widest / 2 - 6 <= width)
                label(context, text, x, place(0) + 13, "center");
        });
    });
    const columnAt = (/** @type {MouseEvent} */ { offsetX }) =>
        edges.findLastIndex((_, i) => xOf(i, canvas.element.clientWidth) <= offsetX);

    addTip(canvas.element, (event) => {
        const i = columnAt(event);
        if (labels[i] === undefined) return null;
        return {
            title: `${across} ${labels[i]}`,
            lines: series.map(({ title, values, texts }) => [
                title,
                texts?.[i] ?? inWords(values[i], unit),
            ]),
        };
    });
    if (addressOf) {
        canvas.element.classList.add("leads");
        canvas.element.addEventListener("click", (event) => {
            if (labels[columnAt(event)] !== undefined) location.assign(addressOf(columnAt(event)));
        });
    }
    return withLegend(canvas, series, unit === "fraction");
}

/**
 * @param {Curve[]} curves each value holds until the next point
 * @param {Unit} unit
 * @param {string} others what the legend calls the curves without a colour, which are grey
 */
export function stepChart(curves, unit, others) {
    const grey = curves.filter((curve) => curve.colour === null);
    const coloured = curves.flatMap(({ colour: name, ...curve }) =>
        name === null ? [] : [{ ...curve, colour: name }],
    );
    const points = curves.flatMap((curve) => curve.points);
    const most = points.reduce((a, [, value]) => Math.max(a, value), 0);
    const end = points.reduce((a, [time]) => Math.max(a, time), 0) || 1;

    const canvas = new Canvas("A curve over time for each rank", (context, width, height) => {
        const place = drawAxes(context, { width, height, most, unit, across: "Time" });
        const xOf = (/** @type {number} */ time) => LEFT + (time / end) * (width - LEFT);
        const step = roundStep((end * 90) / width);

        for (let time = 0; xOf(time) < width - 20; time += step) {
            label(context, pointInTime(time, step, end), xOf(time), height - BOTTOM + 13, "center");
        }
        for (const curve of [...grey, ...coloured]) {
            let level = 0;
            context.lineWidth = curve.colour === null ? 1 : 1.75;
            context.strokeStyle = colour(curve.colour ?? GREY);
            context.beginPath();
            for (const [time, value] of curve.points) {
                context.lineTo(xOf(time), place(level));
                context.lineTo(xOf(time), place((level = value)));
            }
            context.stroke();
        }
    });
    addTip(canvas.element, ({ offsetX }) => {
        const time = ((offsetX - LEFT) / (canvas.element.clientWidth - LEFT)) * end;
        const now = curves.map(({ title, points: own }) => ({
            title,
            value: own.findLast(([at]) => at <= time)?.[1] ?? 0,
        }));
        const highest = now.sort((a, b) => b.value - a.value).slice(0, TIP_LINES);
        if (time < 0) return null;
        return {
            title: `At ${inWords(time, "seconds")}`,
            lines: highest.map(({ title, value }) => [title, inWords(value, unit)]),
        };
    });
    return withLegend(canvas, [
        ...coloured,
        ...(grey.length > 0 ? [{ title: others, colour: GREY }] : []),
    ]);
}
